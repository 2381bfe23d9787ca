// codegen/lower_builtin.c: the built-ins that become instructions.
#include "codegen/lower.h"

#include "bytecode/instruction.h"

// Returns the operation that a built-in is, with its arguments as the inputs, or DOG_OP_COUNT.
static DogOp operation_of(const DogCall *call) {
    switch (call->builtin) {
    case DOG_BUILTIN_abs:
    case DOG_BUILTIN_min:
    case DOG_BUILTIN_max:
    case DOG_BUILTIN_math_sqrt: return call->op;
    case DOG_BUILTIN_array_len: return DOG_OP_LENGTH_ARRAY;
    case DOG_BUILTIN_array_push: return DOG_OP_PUSH_ARRAY;
    case DOG_BUILTIN_array_pop: return DOG_OP_POP_ARRAY;
    case DOG_BUILTIN_table_len: return DOG_OP_LENGTH_TABLE;
    case DOG_BUILTIN_table_get: return DOG_OP_FIND_TABLE;
    case DOG_BUILTIN_table_get_or: return DOG_OP_GET_OR_TABLE;
    case DOG_BUILTIN_table_has: return DOG_OP_HAS_TABLE;
    case DOG_BUILTIN_table_remove: return DOG_OP_REMOVE_TABLE;
    case DOG_BUILTIN_string_len: return DOG_OP_LENGTH_STRING;
    case DOG_BUILTIN_coroutine_resume: return DOG_OP_RESUME;
    case DOG_BUILTIN_coroutine_value: return DOG_OP_YIELDED;
    default: return DOG_OP_COUNT;
    }
}

static DogIrOperand lower_operation(DogLowerer *lowerer, const DogExpression *call) {
    DogInputs inputs = {dog_lower_operands(lowerer, call, 0), call->operand_count};
    DogRecipe recipe = {.op = operation_of(&call->call), .offset = call->offset};
    unsigned uses = dog_op_uses(recipe.op);
    if (uses & DOG_USES_TYPE) recipe.type = call->operands[0]->type;
    if (uses & DOG_USES_PART) recipe.part = call->type;
    if (call->type != NULL) return dog_build_value(&lowerer->build, &recipe, call->type, inputs);
    dog_build_effect(&lowerer->build, &recipe, inputs);
    return (DogIrOperand){};
}

static DogIrOperand lower_clamp(DogLowerer *lowerer, const DogExpression *call) {
    DogBuilder *build = &lowerer->build;
    const DogIrOperand *inputs = dog_lower_operands(lowerer, call, 0);
    DogIrOperand raised =
        dog_build_operation(build, call->call.inner_op, call->offset, inputs[0], inputs[1]);
    return dog_build_operation(build, call->call.op, call->offset, raised, inputs[2]);
}

static DogIrOperand lower_map_or_filter(DogLowerer *lowerer, const DogExpression *call) {
    DogBuilder *build = &lowerer->build;
    const DogIrOperand *inputs = dog_lower_operands(lowerer, call, 0);
    DogRecipe make = {.op = DOG_OP_NEW_ARRAY, .offset = call->offset, .type = call->type};
    DogIrOperand result = dog_build_value(build, &make, call->type, DOG_NO_INPUTS);

    DogCountedLoop loop =
        dog_lower_begin_array(lowerer, call->offset, call->operands[0]->type, inputs[0], NULL);
    DogIrOperand element = dog_lower_current_element(lowerer, &loop);
    DogRecipe ask = {
        .op = DOG_OP_CALL_VALUE, .offset = call->offset, .type = call->operands[1]->type};
    DogIrOperand answer = dog_build_value(build, &ask, ask.type->signature.results[0],
                                          DOG_INPUTS(inputs[1], element));
    DogIrBlock *step = dog_build_new_block(build);
    bool is_filter = call->call.builtin == DOG_BUILTIN_array_filter;
    if (is_filter) {
        DogIrBlock *keep = dog_build_new_block(build);
        dog_build_branch(build, call->offset, answer, keep, step);
        dog_build_begin(build, keep);
    }
    DogRecipe push = {.op = DOG_OP_PUSH_ARRAY, .offset = call->offset, .type = call->type};
    dog_build_effect(build, &push, DOG_INPUTS(result, is_filter ? element : answer));
    dog_build_begin(build, step);
    dog_lower_end_count(lowerer, &loop);
    return result;
}

DogIrOperand dog_lower_builtin(DogLowerer *lowerer, const DogExpression *call) {
    static DogIrOperand (*const special[DOG_BUILTIN_COUNT])(DogLowerer *, const DogExpression *) = {
        [DOG_BUILTIN_interpolate] = dog_lower_interpolation,
        [DOG_BUILTIN_assert] = dog_lower_assert,
        [DOG_BUILTIN_assert_message] = dog_lower_assert,
        [DOG_BUILTIN_clamp] = lower_clamp,
        [DOG_BUILTIN_array_map] = lower_map_or_filter,
        [DOG_BUILTIN_array_filter] = lower_map_or_filter,
    };
    DogBuiltinId id = call->call.builtin;
    if (special[id] != NULL) return special[id](lowerer, call);
    return dog_builtins[id].is_intrinsic ? lower_operation(lowerer, call)
                                         : dog_lower_single_call(lowerer, call);
}

DogIrOperand dog_lower_watch(DogLowerer *lowerer, const DogExpression *node) {
    const DogExpression *property = dog_lower_to_last_link(lowerer, node->operands[0]);
    DogRecipe recipe = {
        .op = DOG_OP_WATCH, .offset = node->offset, .part = node->operands[1]->type};
    DogIrOperand inputs[2];
    uint32_t count = 0;
    if (property->kind == DOG_EXPRESSION_FIELD) {
        recipe.type = property->operands[0]->type;
        recipe.index = (uint32_t)(property->member.field - recipe.type->fields);
        inputs[count++] = dog_lower_expression(lowerer, property->operands[0]);
    } else {
        recipe.type = lowerer->program->files.items[property->variable.file].variables;
        recipe.index = property->variable.field;
        // Watching a variable is using it, and a read is what throws if that is too early.
        dog_lower_read(lowerer, property);
    }
    inputs[count++] = dog_lower_expression(lowerer, node->operands[1]);
    return dog_build_value(&lowerer->build, &recipe, node->type, (DogInputs){inputs, count});
}
