// codegen/lower_call.c: calls, functions as values, and spawning.
//
// A closure is a partial application: `bind` gives a function its first inputs, which are its
// captures or its receiver.
#include "codegen/lower.h"

static uint32_t import_builtin(DogLowerer *lowerer, DogBuiltinId id, const DogType *type) {
    return dog_ir_import(lowerer->build.program, dog_builtins[id].name, &dog_builtins[id], type);
}

static uint32_t import_extern(DogLowerer *lowerer, const DogImport *import) {
    return dog_ir_import(lowerer->build.program, import->name, NULL, import->type);
}

// A function that names itself passes on the captures that it was given.
static void pass_captures(DogLowerer *lowerer, const DogCheckedFunction *function,
                          DogIrOperand *inputs) {
    for (uint32_t i = 0; i < function->capture_count; i++) {
        const DogLocal *capture = function->parameters.items[i];
        inputs[i] =
            dog_lower_register(lowerer, function == lowerer->function ? capture : capture->outer);
    }
}

static DogRecipe recipe_of(DogLowerer *lowerer, const DogExpression *node) {
    const DogCall *call = &node->call;
    DogRecipe recipe = {.op = DOG_OP_CALL_HOST, .offset = node->offset};
    if (node->kind == DOG_EXPRESSION_CALL) {
        recipe.op = DOG_OP_CALL;
        recipe.index = call->function->index;
    } else if (node->kind == DOG_EXPRESSION_CALL_VALUE) {
        recipe.op = DOG_OP_CALL_VALUE;
        recipe.type = call->signature;
    } else if (node->kind == DOG_EXPRESSION_CALL_INTERFACE) {
        recipe.op = DOG_OP_CALL_METHOD;
        recipe.type = node->operands[0]->type;
        recipe.index = call->method;
    } else if (node->kind == DOG_EXPRESSION_CALL_EXTERN) {
        recipe.index = import_extern(lowerer, call->import);
    } else {
        recipe.index = import_builtin(lowerer, call->builtin, call->signature);
    }
    return recipe;
}

static DogInputs lower_inputs(DogLowerer *lowerer, const DogExpression *node) {
    uint32_t lead = node->kind == DOG_EXPRESSION_CALL ? node->call.function->capture_count : 0;
    DogIrOperand *inputs = dog_lower_operands(lowerer, node, lead);
    if (lead > 0) pass_captures(lowerer, node->call.function, inputs);
    return (DogInputs){inputs, lead + node->operand_count};
}

static const DogIrOperand *build_call(DogBuilder *build, const DogRecipe *recipe,
                                      const DogSignature *signature, DogInputs inputs) {
    DogIrInstruction *call = dog_build(build, recipe, signature->result_count, inputs);
    for (uint32_t i = 0; i < signature->result_count; i++) {
        call->operands[i] = dog_build_temporary(build, signature->results[i]);
    }
    return call->operands;
}

const DogIrOperand *dog_lower_call(DogLowerer *lowerer, const DogExpression *call) {
    DogInputs inputs = lower_inputs(lowerer, call);
    DogRecipe recipe = recipe_of(lowerer, call);
    return build_call(&lowerer->build, &recipe, &call->call.signature->signature, inputs);
}

DogIrOperand dog_lower_single_call(DogLowerer *lowerer, const DogExpression *call) {
    const DogIrOperand *results = dog_lower_call(lowerer, call);
    return call->type == NULL ? (DogIrOperand){} : results[0];
}

DogIrOperand dog_lower_host_call(DogLowerer *lowerer, DogBuiltinId builtin, uint32_t offset,
                                 DogSignature signature, DogIrOperand *inputs) {
    const DogType *type = dog_type_function(lowerer->build.program->types, &signature);
    DogRecipe recipe = {
        .op = DOG_OP_CALL_HOST, .offset = offset, .index = import_builtin(lowerer, builtin, type)};
    const DogIrOperand *results = build_call(&lowerer->build, &recipe, &signature,
                                             (DogInputs){inputs, signature.parameter_count});
    return signature.result_count == 0 ? (DogIrOperand){} : results[0];
}

// ---- Functions as values ----

static const char **no_names(DogArena *arena, uint32_t count) {
    const char **names = DOG_NEW_ARRAY(arena, const char *, count);
    for (uint32_t i = 0; i < count; i++) names[i] = "";
    return names;
}

// Makes a function that hands its inputs to an extern, and its outputs too.
static DogIrFunction *make_wrapper(DogLowerer *lowerer, const DogExpression *node) {
    DogIrProgram *program = lowerer->build.program;
    const DogSignature *signature = &node->import->type->signature;
    DogFunction header = {
        .name = node->import->name,
        .kind = DOG_FUNCTION_CLOSURE,
        .file = lowerer->function->file,
        .type = node->import->type,
        .parameter_names = no_names(program->arena, signature->parameter_count),
        .result_names = no_names(program->arena, signature->result_count),
    };
    DogBuilder build = dog_build_function(program, lowerer->build.source, header, node->offset);
    DogIrOperand *inputs = dog_lower_new_operands(lowerer, signature->parameter_count);
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        inputs[i] = dog_ir_variable(build.function, i);
    }
    DogRecipe recipe = {.op = DOG_OP_CALL_HOST,
                        .offset = node->offset,
                        .index = import_extern(lowerer, node->import)};
    DogIrInstruction *call = dog_build(&build, &recipe, signature->result_count,
                                       (DogInputs){inputs, signature->parameter_count});
    for (uint32_t i = 0; i < signature->result_count; i++) {
        call->operands[i] = dog_ir_variable(build.function, signature->parameter_count + i);
    }
    dog_build_effect(&build, &(DogRecipe){.op = DOG_OP_RETURN, .offset = node->offset},
                     DOG_NO_INPUTS);
    dog_ir_number_blocks(build.function);
    return build.function;
}

static uint32_t wrapper_of(DogLowerer *lowerer, const DogExpression *node) {
    DogIrProgram *program = lowerer->build.program;
    DogMapValue *wrapper = dog_map_enter_word(program->arena, lowerer->extern_wrappers,
                                              import_extern(lowerer, node->import));
    if (wrapper->number == 0) {
        DOG_PUSH(program->arena, &program->functions, make_wrapper(lowerer, node));
        wrapper->number = program->functions.count;
    }
    return (uint32_t)wrapper->number - 1;
}

DogIrOperand dog_lower_function_value(DogLowerer *lowerer, const DogExpression *node) {
    DogRecipe recipe = {.op = DOG_OP_BIND, .offset = node->offset, .type = node->type};
    uint32_t lead = node->kind == DOG_EXPRESSION_CLOSURE ? node->function->capture_count : 0;
    DogIrOperand *inputs = dog_lower_operands(lowerer, node, lead);
    if (lead > 0) pass_captures(lowerer, node->function, inputs);
    if (node->kind == DOG_EXPRESSION_INTERFACE_METHOD) {
        recipe.op = DOG_OP_BIND_METHOD;
        recipe.type = node->operands[0]->type;
        recipe.index = node->index;
    } else if (node->kind == DOG_EXPRESSION_EXTERN) {
        recipe.index = wrapper_of(lowerer, node);
    } else {
        recipe.index = node->function->index;
    }
    return dog_build_value(&lowerer->build, &recipe, node->type,
                           (DogInputs){inputs, lead + node->operand_count});
}

DogIrOperand dog_lower_spawn(DogLowerer *lowerer, const DogExpression *node) {
    DogBuilder *build = &lowerer->build;
    const DogExpression *call = dog_lower_to_last_link(lowerer, node->operands[0]);
    DogInputs inputs = lower_inputs(lowerer, call);
    DogRecipe recipe = recipe_of(lowerer, call);
    if (recipe.op == DOG_OP_CALL_METHOD) {
        recipe.op = DOG_OP_BIND_METHOD;
        inputs.items[0] =
            dog_build_value(build, &recipe, call->call.signature, (DogInputs){inputs.items, 1});
        recipe.type = call->call.signature;
    }
    recipe.op = recipe.op == DOG_OP_CALL ? DOG_OP_SPAWN : DOG_OP_SPAWN_VALUE;
    recipe.part = node->type;
    return dog_build_value(build, &recipe, node->type, inputs);
}
