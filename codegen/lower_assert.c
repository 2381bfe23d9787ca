// codegen/lower_assert.c: `assert`, which in a test keeps both sides of a comparison for its error.
#include "codegen/lower.h"

// The sides of a comparison, as they are written.
typedef struct Sides {
    const DogType *types[2]; // NULL if there is nothing to show
    DogIrOperand values[2];
} Sides;

static DogIrOperand lower_comparison(DogLowerer *lowerer, const DogExpression *node, Sides *sides) {
    const DogIrOperand *values = dog_lower_operands(lowerer, node, 0);
    *sides = (Sides){{node->operands[0]->type, node->operands[1]->type}, {values[0], values[1]}};
    return dog_lower_operate(lowerer, node, values);
}

static DogIrOperand lower_nil_test(DogLowerer *lowerer, const DogExpression *node, Sides *sides) {
    const DogType *type = node->operands[0]->type;
    DogIrOperand value = dog_lower_expression(lowerer, node->operands[0]);
    DogIrOperand nil = dog_build_nil(&lowerer->build, type);
    *sides = (Sides){{type, type}, {nil, nil}};
    sides->values[node->operands[0]->offset > node->offset] = value;
    return dog_build_is_nil(&lowerer->build, node->offset, type, value);
}

static bool is_comparison(const DogExpression *truth) {
    if (truth->kind != DOG_EXPRESSION_OPERATION) return truth->kind == DOG_EXPRESSION_IS_NIL;
    // The two nodes of `x != nil` share their operator, unlike those of `!(x == nil)`.
    const DogExpression *first = truth->operands[0];
    return truth->operand_count == 2 ||
           (first->kind == DOG_EXPRESSION_IS_NIL && first->offset == truth->offset);
}

static DogIrOperand lower_keeping_sides(DogLowerer *lowerer, const DogExpression *node,
                                        Sides *sides) {
    if (node->kind == DOG_EXPRESSION_IS_NIL) return lower_nil_test(lowerer, node, sides);
    if (node->operand_count == 2) return lower_comparison(lowerer, node, sides);
    DogIrOperand is_nil = lower_nil_test(lowerer, node->operands[0], sides);
    return dog_lower_operate(lowerer, node, &is_nil);
}

static void lower_failure(DogLowerer *lowerer, uint32_t offset, DogIrOperand message,
                          const Sides *sides) {
    DogBuilder *build = &lowerer->build;
    DogRecipe make = {.op = DOG_OP_NEW_ERROR,
                      .offset = offset,
                      .type = &dog_type_error_kinds[DOG_ERROR_ASSERT_FAILED]};
    DogIrOperand error = dog_build_value(build, &make, &dog_type_error, DOG_INPUTS(message));
    if (sides->types[0] != NULL) {
        const DogType *types[] = {&dog_type_error, sides->types[0], sides->types[1]};
        DogIrOperand inputs[] = {error, sides->values[0], sides->values[1]};
        DogSignature signature = {.parameter_count = DOG_COUNT(types), .parameters = types};
        dog_lower_host_call(lowerer, DOG_BUILTIN_explain, offset, signature, inputs);
    }
    dog_build_effect(build, &(DogRecipe){.op = DOG_OP_THROW, .offset = offset}, DOG_INPUTS(error));
}

// A message is evaluated whether or not it is wanted, so only a constant one can wait.
DogIrOperand dog_lower_assert(DogLowerer *lowerer, const DogExpression *call) {
    DogBuilder *build = &lowerer->build;
    DogIrBlock *holds = dog_build_new_block(build);
    DogIrBlock *fails = dog_build_new_block(build);
    const DogExpression *condition = call->operands[0];
    const DogExpression *given = call->operand_count == 1 ? NULL : call->operands[1];
    DogIrOperand message =
        given == NULL ? dog_build_string(build, "assertion failed") : (DogIrOperand){};
    Sides sides = {};
    if (lowerer->program->explains_asserts && is_comparison(condition)) {
        DogIrOperand truth = lower_keeping_sides(lowerer, condition, &sides);
        if (given != NULL) message = dog_lower_expression(lowerer, given);
        dog_build_branch(build, call->offset, truth, holds, fails);
    } else if (given == NULL || given->kind == DOG_EXPRESSION_CONSTANT) {
        dog_lower_test(lowerer, condition, holds, fails);
        if (given != NULL) message = dog_lower_expression(lowerer, given);
    } else {
        const DogIrOperand *inputs = dog_lower_operands(lowerer, call, 0);
        dog_build_branch(build, call->offset, inputs[0], holds, fails);
        message = inputs[1];
    }
    dog_build_begin(build, fails);
    fails->is_cold = true;
    lower_failure(lowerer, call->offset, message, &sides);
    dog_build_begin(build, holds);
    return (DogIrOperand){};
}
