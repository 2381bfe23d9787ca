// codegen/ir.c: making and asking about the IR's constants, imports, instructions and blocks.
#include "codegen/ir.h"

DogIrOperand dog_ir_new_temporary(DogIrProgram *program, DogIrFunction *function,
                                  const DogType *type) {
    DOG_PUSH(program->arena, &function->variables,
             (DogIrVariable){.type = type, .inlined = DOG_NONE});
    return dog_ir_variable(function, function->variables.count - 1);
}

// Returns the place that holds the constant's index plus one, or zero if it is new.
static DogMapValue *enter_constant(DogIrProgram *program, const DogConstant *constant) {
    if (constant->type == &dog_type_string) {
        return dog_map_enter_text(program->arena, &program->string_indexes, constant->string);
    }
    uint64_t key[3] = {constant->type->id};
    bool is_wide = constant->type == &dog_type_int128;
    memcpy(&key[1], &constant->wide, is_wide ? sizeof constant->wide : sizeof constant->integer);
    return dog_map_enter_text(program->arena, &program->constant_indexes,
                              (DogText){(const char *)key, sizeof key});
}

DogIrOperand dog_ir_constant(DogIrProgram *program, DogConstant constant) {
    if (constant.type->kind == DOG_TYPE_OPTIONAL || constant.type == &dog_type_any) {
        constant.wide = 0;
    }
    DogMapValue *entry = enter_constant(program, &constant);
    if (entry->number == 0) {
        DOG_PUSH(program->arena, &program->constants, constant);
        entry->number = program->constants.count;
    }
    return (DogIrOperand){DOG_IR_CONSTANT, 0, (uint32_t)entry->number - 1, {constant.type}};
}

DogIrOperand dog_ir_integer(DogIrProgram *program, const DogType *type, int64_t integer) {
    return dog_ir_constant(program, (DogConstant){.type = type, .integer = integer});
}

uint32_t dog_ir_import(DogIrProgram *program, const char *name, const DogBuiltin *builtin,
                       const DogType *type) {
    DogArena *arena = program->arena;
    // Externs are told apart by name, so each name gets a number after those of the built-ins.
    uint64_t callee = builtin == NULL ? 0 : dog_builtin_id(builtin);
    if (builtin == NULL) {
        DogMapValue *named = dog_map_enter_text(arena, &program->extern_numbers, dog_text_of(name));
        if (named->number == 0) named->number = DOG_BUILTIN_COUNT + program->extern_numbers.count;
        callee = named->number;
    }
    DogMapValue *entry =
        dog_map_enter_word(arena, &program->import_indexes, callee << 32 | type->id);
    if (entry->number == 0) {
        DOG_PUSH(arena, &program->imports, (DogIrImport){{name, type, builtin == NULL}, builtin});
        entry->number = program->imports.count;
    }
    return (uint32_t)entry->number - 1;
}

static size_t instruction_size(uint32_t operand_count) {
    return sizeof(DogIrInstruction) + operand_count * sizeof(DogIrOperand);
}

DogIrInstruction *dog_ir_new_instruction(DogIrProgram *program, DogOp op, uint32_t result_count,
                                         uint32_t operand_count, uint32_t line) {
    DogIrInstruction *instruction =
        dog_arena_take(program->arena, 1, instruction_size(operand_count));
    instruction->op = (uint16_t)op;
    instruction->result_count = (uint16_t)result_count;
    instruction->operand_count = operand_count;
    instruction->line = line;
    instruction->inlined = DOG_NONE;
    return instruction;
}

DogIrInstruction *dog_ir_new_move(DogIrProgram *program, DogIrOperand to, DogIrOperand from,
                                  const DogIrInstruction *origin) {
    DogIrInstruction *move = dog_ir_new_instruction(program, DOG_OP_MOVE, 1, 2, origin->line);
    move->inlined = origin->inlined;
    move->scope = origin->scope;
    move->type = to.type;
    move->operands[0] = to;
    move->operands[1] = from;
    return move;
}

DogIrInstruction *dog_ir_copy_instruction(DogIrProgram *program, const DogIrInstruction *original) {
    return dog_arena_copy(program->arena, original, 1, instruction_size(original->operand_count));
}

void dog_ir_insert(DogIrBlock *block, DogIrInstruction *before, DogIrInstruction *instruction) {
    DogIrInstruction **backward = before == NULL ? &block->last : &before->previous;
    instruction->previous = *backward;
    instruction->next = before;
    *(*backward == NULL ? &block->first : &(*backward)->next) = instruction;
    *backward = instruction;
}

void dog_ir_remove(DogIrBlock *block, DogIrInstruction *instruction) {
    DogIrInstruction *previous = instruction->previous;
    DogIrInstruction *next = instruction->next;
    *(previous == NULL ? &block->first : &previous->next) = next;
    *(next == NULL ? &block->last : &next->previous) = previous;
}

static unsigned builtin_effects(const DogBuiltin *builtin) {
    switch (builtin->effects) {
    case DOG_BUILTIN_TOTAL: return DOG_EFFECTS_PURE;
    case DOG_BUILTIN_PURE: return DOG_EFFECT_THROWS | DOG_EFFECT_ALLOCATES;
    case DOG_BUILTIN_READS: return DOG_EFFECTS_FETCHES | DOG_EFFECT_ALLOCATES;
    case DOG_BUILTIN_WRITES: return DOG_EFFECTS_STORES | DOG_EFFECT_ALLOCATES;
    case DOG_BUILTIN_RUNS: break;
    }
    return DOG_EFFECTS_RUNS;
}

static unsigned memory_effects(const DogIrFunction *function, DogIrOperand operand, bool is_store) {
    if (operand.place == DOG_IR_FILE) return is_store ? DOG_EFFECTS_RUNS : DOG_EFFECTS_FETCHES;
    if (!is_store) return DOG_EFFECT_READS;
    bool is_set = function->variables.items[operand.index].type->kind == DOG_TYPE_PROPS;
    return is_set ? DOG_EFFECTS_RUNS : DOG_EFFECT_WRITES;
}

unsigned dog_ir_effects(const DogIrProgram *program, const DogIrFunction *function,
                        const DogIrInstruction *instruction) {
    const DogOperation *operation = &dog_operations[instruction->op];
    unsigned effects = operation->effects;
    if (instruction->op == DOG_OP_INITIALISE) return effects | DOG_EFFECT_WRITES;
    if (instruction->op == DOG_OP_CALL_HOST) {
        const DogBuiltin *builtin = program->imports.items[instruction->index].builtin;
        return builtin == NULL ? effects : builtin_effects(builtin);
    }
    if (operation->forms > DOG_FORMS_COMPARISON) return effects;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        DogIrOperand operand = instruction->operands[i];
        if (dog_ir_is_memory(operand)) effects |= memory_effects(function, operand, i == 0);
    }
    return effects;
}

DogIrBlock *dog_ir_new_block(DogIrProgram *program, DogIrBlock *after) {
    DogIrBlock *block = DOG_NEW(program->block_arena, DogIrBlock);
    block->handler = after->handler;
    block->unit = after->unit;
    block->is_cold = after->is_cold;
    block->is_out_of_line = after->is_out_of_line;
    block->later = after->later;
    after->later = block;
    return block;
}

void dog_ir_append_block(DogIrBlock *block, const DogIrBlock *later) {
    block->next = later->next;
    if (later->first == NULL) return;
    later->first->previous = block->last;
    *(block->last == NULL ? &block->first : &block->last->next) = later->first;
    block->last = later->last;
}

void dog_ir_append_copy(DogIrProgram *program, DogIrBlock *block, const DogIrBlock *later) {
    for (const DogIrInstruction *at = later->first; at != NULL; at = at->next) {
        dog_ir_insert(block, NULL, dog_ir_copy_instruction(program, at));
    }
    block->next = later->next;
}

// A switch has a label for each operand but its first, and any other branch ends in its one label.
static uint32_t label_count(const DogIrBlock *block) {
    if (block->last == NULL || !dog_ir_branches(block->last)) return 0;
    return block->last->op == DOG_OP_SWITCH ? block->last->operand_count - 1 : 1;
}

uint32_t dog_ir_successor_count(const DogIrBlock *block) {
    return label_count(block) + (block->next != NULL);
}

DogIrBlock **dog_ir_successor(DogIrBlock *block, uint32_t which) {
    uint32_t labels = label_count(block);
    if (which == labels) return &block->next;
    return &block->last->operands[block->last->operand_count - labels + which].block;
}

void dog_ir_number_blocks(DogIrFunction *function) {
    uint32_t count = 0;
    for (DogIrBlock *block = function->entry; block != NULL; block = block->later) {
        block->number = count++;
    }
    function->block_count = count;
}

static void count_instruction(const DogIrFunction *function, DogIrUses *uses, DogIrBlock *block,
                              DogIrInstruction *instruction) {
    uint32_t written = dog_ir_written_count(instruction);
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        DogIrOperand operand = instruction->operands[i];
        if (!dog_ir_names_variable(operand)) continue;
        DogIrUses *entry = &uses[operand.index];
        if (i >= instruction->result_count || !dog_ir_is_whole(function, operand)) entry->reads++;
        if (i < written && operand.place == DOG_IR_VARIABLE) {
            entry->writes++;
            entry->writer = instruction;
            entry->block = block;
        }
    }
}

DogIrUses *dog_ir_count_uses(const DogIrFunction *function, DogArena *scratch) {
    DogIrUses *uses = DOG_NEW_ARRAY(scratch, DogIrUses, function->variables.count);
    for (uint32_t i = 0; i < function->variables.count; i++) {
        bool is_shared = function->variables.items[i].is_shared;
        uses[i].reads = is_shared || dog_ir_is_output(function, i);
        uses[i].writes = is_shared || i < dog_ir_parameter_count(function);
    }
    for (DogIrBlock *block = function->entry; block != NULL; block = block->later) {
        for (DogIrInstruction *at = block->first; at != NULL; at = at->next) {
            count_instruction(function, uses, block, at);
        }
    }
    return uses;
}
