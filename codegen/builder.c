// codegen/builder.c: appends instructions and blocks to the function being lowered.
#include "codegen/builder.h"

// Neighbouring instructions mostly share a line, so the last one found is tried first.
static uint32_t line_at(DogBuilder *builder, uint32_t offset) {
    if (offset < builder->line_span.start || offset >= builder->line_span.end) {
        builder->line = dog_source_line(builder->source, offset);
        builder->line_span = dog_source_line_span(builder->source, builder->line);
    }
    return builder->line;
}

static void add_variables(DogBuilder *builder, const DogType *const *types, const char **names,
                          uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        DogIrOperand variable = dog_build_temporary(builder, types[i]);
        builder->function->variables.items[variable.index].name = names[i];
    }
}

DogBuilder dog_build_function(DogIrProgram *program, DogSource *source, DogFunction header,
                              uint32_t offset) {
    DogIrFunction *function = DOG_NEW(program->arena, DogIrFunction);
    DogBuilder builder = {.program = program, .function = function, .source = source};
    function->header = header;
    function->header.line = line_at(&builder, offset);
    function->entry = builder.current = builder.latest = dog_build_new_block(&builder);
    DOG_PUSH(program->arena, &function->units, DOG_UNIT_MAIN);
    const DogSignature *signature = &header.type->signature;
    add_variables(&builder, signature->parameters, header.parameter_names,
                  signature->parameter_count);
    add_variables(&builder, signature->results, header.result_names, signature->result_count);
    return builder;
}

void dog_build_open_scope(DogBuilder *builder, uint32_t variable) {
    DogIrFunction *function = builder->function;
    // A shared variable lasts to the function's end as it is.
    if (function->variables.items[variable].is_shared) return;
    DOG_PUSH(builder->program->arena, &function->scopes, (DogIrScope){variable, builder->scope});
    builder->scope = function->variables.items[variable].scope = function->scopes.count;
}

DogIrInstruction *dog_build(DogBuilder *builder, const DogRecipe *recipe, uint32_t result_count,
                            DogInputs inputs) {
    if (builder->current == NULL) dog_build_begin(builder, dog_build_new_block(builder));
    DogIrInstruction *instruction =
        dog_ir_new_instruction(builder->program, recipe->op, result_count,
                               result_count + inputs.count, line_at(builder, recipe->offset));
    instruction->type = recipe->type;
    instruction->part = recipe->part;
    instruction->index = recipe->index;
    instruction->scope = builder->scope;
    for (uint32_t i = 0; i < inputs.count; i++) {
        instruction->operands[result_count + i] = inputs.items[i];
        if (inputs.items[i].place == DOG_IR_LABEL) inputs.items[i].block->is_targeted = true;
    }
    dog_ir_insert(builder->current, NULL, instruction);
    if (dog_operations[recipe->op].effects & DOG_EFFECT_ENDS) builder->current = NULL;
    return instruction;
}

void dog_build_effect(DogBuilder *builder, const DogRecipe *recipe, DogInputs inputs) {
    dog_build(builder, recipe, 0, inputs);
}

DogIrOperand dog_build_value(DogBuilder *builder, const DogRecipe *recipe, const DogType *type,
                             DogInputs inputs) {
    DogIrOperand result = dog_build_temporary(builder, type);
    dog_build(builder, recipe, 1, inputs)->operands[0] = result;
    return result;
}

DogIrOperand dog_build_operation(DogBuilder *builder, DogOp op, uint32_t offset, DogIrOperand left,
                                 DogIrOperand right) {
    const DogType *type = dog_operation_letter_type(dog_operations[op].operands[0]);
    return dog_build_value(builder, &(DogRecipe){.op = op, .offset = offset}, type,
                           DOG_INPUTS(left, right));
}

void dog_build_move(DogBuilder *builder, uint32_t offset, DogIrOperand to, DogIrOperand from) {
    DogRecipe move = {.op = DOG_OP_MOVE, .offset = offset, .type = to.type};
    dog_build(builder, &move, 1, DOG_INPUTS(from))->operands[0] = to;
}

DogIrOperand dog_build_copy(DogBuilder *builder, uint32_t offset, DogIrOperand value) {
    DogIrOperand copy = dog_build_temporary(builder, value.type);
    dog_build_move(builder, offset, copy, value);
    return copy;
}

bool dog_build_is_temporary(const DogBuilder *builder, DogIrOperand operand) {
    return dog_ir_is_whole(builder->function, operand) &&
           builder->function->variables.items[operand.index].name == NULL;
}

void dog_build_assign(DogBuilder *builder, uint32_t offset, DogIrOperand to, DogIrOperand value) {
    DogIrInstruction *maker = builder->current == NULL ? NULL : builder->current->last;
    // The optimiser knows an object's class only from a variable of that type.
    bool hides_class = to.type->kind == DOG_TYPE_INTERFACE && value.type != to.type;
    if (to.place != DOG_IR_VARIABLE || hides_class || maker == NULL || maker->result_count != 1 ||
        !dog_ir_same_operand(maker->operands[0], value) ||
        !dog_build_is_temporary(builder, value)) {
        dog_build_move(builder, offset, to, value);
        return;
    }
    maker->operands[0] = to;
    if (value.index == builder->function->variables.count - 1) builder->function->variables.count--;
}

DogIrOperand dog_build_hold(DogBuilder *builder, uint32_t offset, DogIrOperand value) {
    bool may_change = value.place == DOG_IR_VARIABLE &&
                      builder->function->variables.items[value.index].is_assigned;
    return may_change ? dog_build_copy(builder, offset, value) : value;
}

DogIrOperand dog_build_is_nil(DogBuilder *builder, uint32_t offset, const DogType *type,
                              DogIrOperand value) {
    DogRecipe test = {.op = DOG_OP_IS_NIL, .offset = offset, .type = type};
    return dog_build_value(builder, &test, &dog_type_bool, DOG_INPUTS(value));
}

DogIrOperand dog_build_unwrap(DogBuilder *builder, uint32_t offset, const DogType *type,
                              DogIrOperand value) {
    DogRecipe unwrap = {.op = DOG_OP_UNWRAP, .offset = offset, .type = type};
    return dog_build_value(builder, &unwrap, dog_type_content(type), DOG_INPUTS(value));
}

DogIrOperand dog_build_wrap(DogBuilder *builder, uint32_t offset, const DogType *type,
                            DogIrOperand value) {
    if (dog_type_fits(value.type, type)) return value;
    DogRecipe wrap = {.op = DOG_OP_WRAP, .offset = offset, .type = type};
    return dog_build_value(builder, &wrap, type, DOG_INPUTS(value));
}

DogIrOperand dog_build_string(DogBuilder *builder, const char *string) {
    DogConstant constant = {.type = &dog_type_string, .string = dog_text_of(string)};
    return dog_ir_constant(builder->program, constant);
}

void dog_build_begin(DogBuilder *builder, DogIrBlock *block) {
    dog_build_goto(builder, block);
    block->handler = builder->handler;
    block->unit = builder->unit;
    block->is_cold = builder->is_cold;
    block->is_out_of_line = builder->is_out_of_line;
    builder->latest->later = block;
    builder->latest = builder->current = block;
}

void dog_build_begin_at(DogBuilder *builder, uint32_t offset, DogIrBlock *block) {
    dog_build_begin(builder, block);
    block->line = line_at(builder, offset);
    block->inlined = DOG_NONE;
}

void dog_build_join(DogBuilder *builder, DogIrBlock *block) {
    if (builder->current != NULL || block->is_targeted) dog_build_begin(builder, block);
}

void dog_build_goto(DogBuilder *builder, DogIrBlock *target) {
    if (builder->current == NULL) return;
    target->is_targeted = true;
    builder->current->next = target;
    builder->current = NULL;
}

void dog_build_branch(DogBuilder *builder, uint32_t offset, DogIrOperand condition,
                      DogIrBlock *if_true, DogIrBlock *if_false) {
    const DogConstant *known = dog_ir_constant_of(builder->program, condition);
    if (known != NULL) {
        dog_build_goto(builder, known->integer != 0 ? if_true : if_false);
        return;
    }
    dog_build_effect(builder, &(DogRecipe){.op = DOG_OP_JUMP_IF, .offset = offset},
                     DOG_INPUTS(condition, dog_ir_label(if_true)));
    dog_build_goto(builder, if_false);
}

void dog_build_dead_end(DogBuilder *builder) {
    if (builder->current == NULL) return;
    DogIrBlock *end = dog_build_new_block(builder);
    dog_build_begin(builder, end);
    dog_build_goto(builder, end);
}
