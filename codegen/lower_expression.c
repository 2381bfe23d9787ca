// codegen/lower_expression.c: operators, conversions and choices, and the table of all expressions.
//
// Each kind has a function of its own, reached through the table, so that a level of nesting costs
// the C stack only what that one kind needs.
#include "codegen/lower.h"

static DogIrOperand lower_operand(DogLowerer *lowerer, const DogExpression *node, uint32_t which) {
    return dog_lower_expression(lowerer, node->operands[which]);
}

DogIrOperand *dog_lower_operands(DogLowerer *lowerer, const DogExpression *node, uint32_t lead) {
    DogIrOperand *operands = dog_lower_new_operands(lowerer, lead + node->operand_count);
    for (uint32_t i = 0; i < node->operand_count; i++) {
        operands[lead + i] = lower_operand(lowerer, node, i);
    }
    return operands;
}

const DogExpression *dog_lower_to_last_link(DogLowerer *lowerer, const DogExpression *expression) {
    while (expression->kind == DOG_EXPRESSION_CHAIN) {
        uint32_t last = expression->operand_count - 1;
        for (uint32_t i = 0; i < last; i++) {
            lowerer->previous = lower_operand(lowerer, expression, i);
        }
        expression = expression->operands[last];
    }
    return expression;
}

static DogIrOperand lower_constant(DogLowerer *lowerer, const DogExpression *node) {
    return dog_ir_constant(lowerer->build.program, *node->constant);
}

static DogIrOperand lower_chain(DogLowerer *lowerer, const DogExpression *node) {
    return dog_lower_expression(lowerer, dog_lower_to_last_link(lowerer, node));
}

static DogIrOperand lower_previous(DogLowerer *lowerer, const DogExpression *) {
    return lowerer->previous;
}

static DogIrOperand lower_result(DogLowerer *lowerer, const DogExpression *node) {
    return lowerer->results[node->index];
}

// ---- Single instructions ----

DogIrOperand dog_lower_operate(DogLowerer *lowerer, const DogExpression *node,
                               const DogIrOperand *values) {
    DogIrOperand inputs[2];
    for (uint32_t i = 0; i < node->operand_count; i++) {
        inputs[node->operation.is_swapped ? 1 - i : i] = values[i];
    }
    DogRecipe recipe = {.op = node->operation.op, .offset = node->offset};
    if (recipe.op == DOG_OP_EQ || recipe.op == DOG_OP_NE) recipe.type = node->operands[0]->type;
    if (recipe.op == DOG_OP_INT_TO_ENUM) recipe.type = node->type;
    return dog_build_value(&lowerer->build, &recipe, node->type,
                           (DogInputs){inputs, node->operand_count});
}

static DogIrOperand lower_operation(DogLowerer *lowerer, const DogExpression *node) {
    DogIrOperand values[2];
    for (uint32_t i = 0; i < node->operand_count; i++) values[i] = lower_operand(lowerer, node, i);
    return dog_lower_operate(lowerer, node, values);
}

static DogIrOperand lower_unary(DogLowerer *lowerer, const DogExpression *node, DogOp op,
                                const DogType *type) {
    DogIrOperand value = lower_operand(lowerer, node, 0);
    DogRecipe recipe = {.op = op, .offset = node->offset, .type = type};
    return dog_build_value(&lowerer->build, &recipe, node->type, (DogInputs){&value, 1});
}

static DogIrOperand lower_retype(DogLowerer *lowerer, const DogExpression *node) {
    return lower_operand(lowerer, node, 0);
}

static DogIrOperand lower_wrap(DogLowerer *lowerer, const DogExpression *node) {
    DogIrOperand value = lower_operand(lowerer, node, 0);
    return dog_build_wrap(&lowerer->build, node->offset, node->type, value);
}

static DogIrOperand lower_to_any(DogLowerer *lowerer, const DogExpression *node) {
    return lower_unary(lowerer, node, DOG_OP_TO_ANY, node->operands[0]->type);
}

static DogIrOperand lower_cast(DogLowerer *lowerer, const DogExpression *node) {
    return lower_unary(lowerer, node, DOG_OP_CAST, node->type);
}

static DogIrOperand lower_is_nil(DogLowerer *lowerer, const DogExpression *node) {
    return lower_unary(lowerer, node, DOG_OP_IS_NIL, node->operands[0]->type);
}

static DogIrOperand lower_unwrap(DogLowerer *lowerer, const DogExpression *node) {
    return lower_unary(lowerer, node, DOG_OP_UNWRAP, node->operands[0]->type);
}

static DogIrOperand lower_new_error(DogLowerer *lowerer, const DogExpression *node) {
    return lower_unary(lowerer, node, DOG_OP_NEW_ERROR, node->error_kind);
}

static DogIrOperand lower_bypass(DogLowerer *lowerer, const DogExpression *node) {
    DogOp op = node->kind == DOG_EXPRESSION_BYPASS ? DOG_OP_BYPASS : DOG_OP_UNBYPASS;
    DogRecipe recipe = {.op = op, .offset = node->offset, .type = node->error_kind};
    dog_build_effect(&lowerer->build, &recipe, DOG_NO_INPUTS);
    return (DogIrOperand){};
}

// ---- Conditions ----

// Tests the operands of an AND or an OR, and goes to `decided` at the first that settles it.
// Returns the last, which is left to lower.
static const DogExpression *test_all_but_last(DogLowerer *lowerer, const DogExpression *logic,
                                              DogIrBlock *decided) {
    bool is_or = logic->kind == DOG_EXPRESSION_OR;
    uint32_t last = logic->operand_count - 1;
    for (uint32_t i = 0; i < last; i++) {
        DogIrBlock *rest = dog_build_new_block(&lowerer->build);
        dog_lower_test(lowerer, logic->operands[i], is_or ? decided : rest, is_or ? rest : decided);
        dog_build_begin(&lowerer->build, rest);
    }
    return logic->operands[last];
}

void dog_lower_test(DogLowerer *lowerer, const DogExpression *condition, DogIrBlock *if_true,
                    DogIrBlock *if_false) {
    DogBuilder *build = &lowerer->build;
    DogExpressionKind kind = condition->kind;
    if (kind == DOG_EXPRESSION_OPERATION && condition->operation.op == DOG_OP_NOT_BOOL) {
        // NOLINTNEXTLINE(readability-suspicious-call-argument): the swap is the negation
        dog_lower_test(lowerer, condition->operands[0], if_false, if_true);
    } else if (kind == DOG_EXPRESSION_AND || kind == DOG_EXPRESSION_OR) {
        DogIrBlock *decided = kind == DOG_EXPRESSION_OR ? if_true : if_false;
        dog_lower_test(lowerer, test_all_but_last(lowerer, condition, decided), if_true, if_false);
    } else {
        DogIrOperand value = dog_lower_expression(lowerer, condition);
        dog_build_branch(build, condition->offset, value, if_true, if_false);
    }
}

// ---- Choices ----

// Each branch writes `result` as the last thing that it does, and goes to `end`.
typedef struct Choice {
    DogIrOperand result;
    DogIrBlock *end;
} Choice;

static void lower_branches(DogLowerer *lowerer, const DogExpression *node, const Choice *choice);

static void finish_branch(DogLowerer *lowerer, uint32_t offset, DogIrOperand value,
                          const Choice *choice) {
    dog_build_assign(&lowerer->build, offset, choice->result, value);
    dog_build_goto(&lowerer->build, choice->end);
}

// The last operand is the value unless an earlier one decides it.
static void lower_logic(DogLowerer *lowerer, const DogExpression *node, const Choice *choice) {
    DogBuilder *build = &lowerer->build;
    bool is_or = node->kind == DOG_EXPRESSION_OR;
    DogIrBlock *decided = dog_build_new_block(build);
    lower_branches(lowerer, test_all_but_last(lowerer, node, decided), choice);
    dog_build_begin(build, decided);
    finish_branch(lowerer, node->offset, dog_ir_integer(build->program, &dog_type_bool, is_or),
                  choice);
}

static void lower_conditional(DogLowerer *lowerer, const DogExpression *node,
                              const Choice *choice) {
    DogIrBlock *if_true = dog_build_new_block(&lowerer->build);
    DogIrBlock *if_false = dog_build_new_block(&lowerer->build);
    dog_lower_test(lowerer, node->operands[0], if_true, if_false);
    dog_build_begin(&lowerer->build, if_true);
    lower_branches(lowerer, node->operands[1], choice);
    dog_build_begin(&lowerer->build, if_false);
    lower_branches(lowerer, node->operands[2], choice);
}

// Lowers the node's first operand, and goes on only if that is not nil.
static DogIrOperand lower_present(DogLowerer *lowerer, const DogExpression *node,
                                  DogIrBlock *if_nil) {
    DogBuilder *build = &lowerer->build;
    DogIrOperand value = lower_operand(lowerer, node, 0);
    DogIrBlock *present = dog_build_new_block(build);
    DogIrOperand is_nil = dog_build_is_nil(build, node->offset, node->operands[0]->type, value);
    dog_build_branch(build, node->offset, is_nil, if_nil, present);
    dog_build_begin(build, present);
    return value;
}

// Whether it is `table.get(key) ?? constant`, where only a missing key can give nil.
static bool is_lookup_with_default(const DogExpression *node) {
    const DogExpression *lookup = node->operands[0];
    while (lookup->kind == DOG_EXPRESSION_CHAIN) {
        lookup = lookup->operands[lookup->operand_count - 1];
    }
    return lookup->kind == DOG_EXPRESSION_CALL_BUILTIN &&
           lookup->call.builtin == DOG_BUILTIN_table_get && node->type != lookup->type &&
           node->type == lookup->operands[0]->type->element &&
           node->operands[1]->kind == DOG_EXPRESSION_CONSTANT;
}

static DogIrOperand lower_lookup_with_default(DogLowerer *lowerer, const DogExpression *node) {
    const DogExpression *lookup = dog_lower_to_last_link(lowerer, node->operands[0]);
    const DogIrOperand *inputs = dog_lower_operands(lowerer, lookup, 0);
    DogRecipe get = {
        .op = DOG_OP_GET_OR_TABLE, .offset = lookup->offset, .type = lookup->operands[0]->type};
    return dog_build_value(&lowerer->build, &get, node->type,
                           DOG_INPUTS(inputs[0], inputs[1], lower_operand(lowerer, node, 1)));
}

static void lower_coalesce(DogLowerer *lowerer, const DogExpression *node, const Choice *choice) {
    if (is_lookup_with_default(node)) {
        finish_branch(lowerer, node->offset, lower_lookup_with_default(lowerer, node), choice);
        return;
    }
    const DogType *optional = node->operands[0]->type;
    DogIrBlock *if_nil = dog_build_new_block(&lowerer->build);
    DogIrOperand value = lower_present(lowerer, node, if_nil);
    if (node->type != optional) {
        value = dog_build_unwrap(&lowerer->build, node->offset, optional, value);
    }
    finish_branch(lowerer, node->offset, value, choice);
    dog_build_begin(&lowerer->build, if_nil);
    lower_branches(lowerer, node->operands[1], choice);
}

static void lower_if_present(DogLowerer *lowerer, const DogExpression *node, const Choice *choice) {
    DogBuilder *build = &lowerer->build;
    DogIrBlock *if_nil = node->type == NULL ? choice->end : dog_build_new_block(build);
    DogIrOperand value = lower_present(lowerer, node, if_nil);
    lowerer->previous = dog_build_unwrap(build, node->offset, node->operands[0]->type, value);
    value = lower_operand(lowerer, node, 1);
    if (node->type == NULL) return;
    finish_branch(lowerer, node->offset, value, choice);
    dog_build_begin(build, if_nil);
    finish_branch(lowerer, node->offset, dog_build_nil(build, node->type), choice);
}

static void lower_plain_branch(DogLowerer *lowerer, const DogExpression *node,
                               const Choice *choice) {
    finish_branch(lowerer, node->offset, dog_lower_expression(lowerer, node), choice);
}

// Choices that are each other's branches write one result.
static void lower_branches(DogLowerer *lowerer, const DogExpression *node, const Choice *choice) {
    void (*lower)(DogLowerer *, const DogExpression *, const Choice *) = lower_plain_branch;
    if (node->kind == DOG_EXPRESSION_AND || node->kind == DOG_EXPRESSION_OR) lower = lower_logic;
    if (node->kind == DOG_EXPRESSION_CONDITIONAL) lower = lower_conditional;
    if (node->kind == DOG_EXPRESSION_COALESCE) lower = lower_coalesce;
    if (node->kind == DOG_EXPRESSION_IF_PRESENT) lower = lower_if_present;
    lower(lowerer, node, choice);
}

static DogIrOperand lower_choice(DogLowerer *lowerer, const DogExpression *node) {
    Choice choice = {.end = dog_build_new_block(&lowerer->build)};
    if (node->type != NULL) choice.result = dog_build_temporary(&lowerer->build, node->type);
    lower_branches(lowerer, node, &choice);
    dog_build_begin(&lowerer->build, choice.end);
    return choice.result;
}

DogIrOperand dog_lower_expression(DogLowerer *lowerer, const DogExpression *expression) {
    static DogIrOperand (*const by_kind[])(DogLowerer *, const DogExpression *) = {
        [DOG_EXPRESSION_CONSTANT] = lower_constant,
        [DOG_EXPRESSION_CHAIN] = lower_chain,
        [DOG_EXPRESSION_PREVIOUS] = lower_previous,
        [DOG_EXPRESSION_RESULT] = lower_result,
        [DOG_EXPRESSION_LOCAL] = dog_lower_read,
        [DOG_EXPRESSION_FILE_VARIABLE] = dog_lower_read,
        [DOG_EXPRESSION_FIELD] = dog_lower_read,
        [DOG_EXPRESSION_ELEMENT] = dog_lower_read,
        [DOG_EXPRESSION_ENTRY] = dog_lower_read,
        [DOG_EXPRESSION_PART] = dog_lower_read,
        [DOG_EXPRESSION_OPERATION] = lower_operation,
        [DOG_EXPRESSION_AND] = lower_choice,
        [DOG_EXPRESSION_OR] = lower_choice,
        [DOG_EXPRESSION_CONDITIONAL] = lower_choice,
        [DOG_EXPRESSION_RETYPE] = lower_retype,
        [DOG_EXPRESSION_WRAP] = lower_wrap,
        [DOG_EXPRESSION_TO_ANY] = lower_to_any,
        [DOG_EXPRESSION_CAST] = lower_cast,
        [DOG_EXPRESSION_IS_NIL] = lower_is_nil,
        [DOG_EXPRESSION_UNWRAP] = lower_unwrap,
        [DOG_EXPRESSION_COALESCE] = lower_choice,
        [DOG_EXPRESSION_IF_PRESENT] = lower_choice,
        [DOG_EXPRESSION_ARRAY] = dog_lower_array,
        [DOG_EXPRESSION_REPEAT] = dog_lower_repeat,
        [DOG_EXPRESSION_TABLE] = dog_lower_table,
        [DOG_EXPRESSION_CONSTRUCT] = dog_lower_record,
        [DOG_EXPRESSION_NEW_ERROR] = lower_new_error,
        [DOG_EXPRESSION_FUNCTION] = dog_lower_function_value,
        [DOG_EXPRESSION_INTERFACE_METHOD] = dog_lower_function_value,
        [DOG_EXPRESSION_EXTERN] = dog_lower_function_value,
        [DOG_EXPRESSION_CLOSURE] = dog_lower_function_value,
        [DOG_EXPRESSION_CALL] = dog_lower_single_call,
        [DOG_EXPRESSION_CALL_VALUE] = dog_lower_single_call,
        [DOG_EXPRESSION_CALL_INTERFACE] = dog_lower_single_call,
        [DOG_EXPRESSION_CALL_EXTERN] = dog_lower_single_call,
        [DOG_EXPRESSION_CALL_BUILTIN] = dog_lower_builtin,
        [DOG_EXPRESSION_SPAWN] = dog_lower_spawn,
        [DOG_EXPRESSION_WATCH] = dog_lower_watch,
        [DOG_EXPRESSION_BYPASS] = lower_bypass,
        [DOG_EXPRESSION_UNBYPASS] = lower_bypass,
    };
    return by_kind[expression->kind](lowerer, expression);
}
