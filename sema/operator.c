// sema/operator.c: resolves each operator to the operation for its operands' type.
//
// One level of nesting can recurse through here once for each precedence. So the work around the
// recursion is kept from being inlined into it, where it would take C stack at every level.
#include "sema/operator.h"

#include "sema/convert.h"
#include "sema/expression.h"
#include "sema/literal.h"
#include "sema/node.h"
#include "sema/types.h"
#include "support/utf8.h"

// No operator is a move, so that marks the types that an operator does not take.
#define NO_OPERATION DOG_OP_MOVE
static_assert(NO_OPERATION == 0, "a column that a row leaves out must mean no operation");

#define INTEGERS(NAME) DOG_OP_##NAME##_INT, DOG_OP_##NAME##_INT128
#define NUMBERS(NAME) INTEGERS(NAME), DOG_OP_##NAME##_DOUBLE

enum { FOR_INT, FOR_INT128, FOR_DOUBLE, FOR_STRING, FOR_OTHERS, COLUMN_COUNT };

static const DogOp operations[DOG_OPERATOR_OR + 1][COLUMN_COUNT] = {
    [DOG_OPERATOR_NEGATE] = {NUMBERS(NEG)},
    [DOG_OPERATOR_COMPLEMENT] = {INTEGERS(NOT)},
    [DOG_OPERATOR_MULTIPLY] = {NUMBERS(MUL)},
    [DOG_OPERATOR_DIVIDE] = {NUMBERS(DIV)},
    [DOG_OPERATOR_REMAINDER] = {NUMBERS(MOD)},
    [DOG_OPERATOR_WRAPPING_MULTIPLY] = {INTEGERS(MUL_WRAP)},
    [DOG_OPERATOR_ADD] = {NUMBERS(ADD), DOG_OP_CONCAT},
    [DOG_OPERATOR_SUBTRACT] = {NUMBERS(SUB)},
    [DOG_OPERATOR_WRAPPING_ADD] = {INTEGERS(ADD_WRAP)},
    [DOG_OPERATOR_WRAPPING_SUBTRACT] = {INTEGERS(SUB_WRAP)},
    [DOG_OPERATOR_SHIFT_LEFT] = {INTEGERS(SHL)},
    [DOG_OPERATOR_SHIFT_RIGHT] = {INTEGERS(SHR)},
    [DOG_OPERATOR_SHIFT_RIGHT_UNSIGNED] = {INTEGERS(USHR)},
    [DOG_OPERATOR_BIT_AND] = {INTEGERS(AND)},
    [DOG_OPERATOR_BIT_XOR] = {INTEGERS(XOR)},
    [DOG_OPERATOR_BIT_OR] = {INTEGERS(OR)},
    [DOG_OPERATOR_EQUAL] = {NUMBERS(EQ), DOG_OP_EQ_STRING, DOG_OP_EQ},
    [DOG_OPERATOR_NOT_EQUAL] = {NUMBERS(NE), DOG_OP_NE_STRING, DOG_OP_NE},
    [DOG_OPERATOR_LESS] = {NUMBERS(LT), DOG_OP_LT_STRING},
    [DOG_OPERATOR_LESS_EQUAL] = {NUMBERS(LE), DOG_OP_LE_STRING},
    [DOG_OPERATOR_GREATER] = {NUMBERS(LT), DOG_OP_LT_STRING},
    [DOG_OPERATOR_GREATER_EQUAL] = {NUMBERS(LE), DOG_OP_LE_STRING},
};

static bool is_equality(DogOperator op) {
    return op == DOG_OPERATOR_EQUAL || op == DOG_OPERATOR_NOT_EQUAL;
}

static DogOp operation_for(DogOperator op, const DogType *type) {
    const DogOp *row = operations[op];
    switch (type->kind) {
    case DOG_TYPE_INT: return row[FOR_INT];
    case DOG_TYPE_INT128: return row[FOR_INT128];
    case DOG_TYPE_DOUBLE: return row[FOR_DOUBLE];
    case DOG_TYPE_STRING: return row[FOR_STRING];
    case DOG_TYPE_ENUM: return dog_operator_is_comparison(op) ? row[FOR_INT] : NO_OPERATION;
    case DOG_TYPE_BOOL: return is_equality(op) ? row[FOR_INT] : NO_OPERATION;
    default: return dog_type_has_equal(type) ? row[FOR_OTHERS] : NO_OPERATION;
    }
}

static DogExpression *report_operand(DogChecker *checker, DogOperator op, DogSpan op_span,
                                     const DogType *type, DogSpan operand_span) {
    const char *text = dog_sema_type_text(checker, type);
    const DogType *content = dog_type_content(type);
    if (!is_equality(op)) {
        dog_sema_error(checker, op_span, "'%s' does not take '%s'", dog_operator_text(op), text);
    } else if (content->kind == DOG_TYPE_STRUCT) {
        dog_sema_error(checker, op_span, "'%s' does not compare: it holds a function or an 'any'",
                       text);
    } else {
        dog_sema_error(checker, op_span, "'%s' compares only with nil", text);
    }
    if (type == &dog_type_any || operation_for(op, content) != NO_OPERATION) {
        dog_sema_advise_unwrapping(checker, type, operand_span);
    } else if (type == &dog_type_bool && op >= DOG_OPERATOR_BIT_AND && op <= DOG_OPERATOR_BIT_OR) {
        dog_sema_advise(checker, "bools combine with '&&', '||' and '!='");
    } else if (type == &dog_type_double && op == DOG_OPERATOR_BIT_XOR) {
        dog_sema_advise(checker, "for a power, use 'math.pow'");
    } else if (type->kind == DOG_TYPE_ARRAY && op == DOG_OPERATOR_ADD) {
        dog_sema_advise(checker, "'a.extend(b)' appends one array to another");
    }
    return dog_node_invalid(checker);
}

DogExpression *dog_check_unary(DogChecker *checker, const DogAstExpression *ast,
                               const DogType *hint) {
    if (dog_sema_is_integer_literal(ast)) return dog_check_literal(checker, ast, hint);
    const DogAstExpression *inner = ast->unary.operand;
    uint32_t offset = ast->span.start;
    if (ast->unary.op == DOG_OPERATOR_NOT) {
        DogExpression *truth = dog_check_as(checker, inner, &dog_type_bool);
        return dog_node_operation(checker, DOG_OP_NOT_BOOL, truth->type, offset, truth, NULL);
    }
    DogExpression *operand = dog_check_value(checker, inner, NULL);
    if (dog_node_is_invalid(operand)) return operand;
    DogOp op = operation_for(ast->unary.op, operand->type);
    if (op == NO_OPERATION) {
        return report_operand(checker, ast->unary.op, dog_sema_point(offset), operand->type,
                              inner->span);
    }
    if (inner->kind == DOG_AST_DOUBLE) {
        DogConstant negative = {.type = &dog_type_double, .real = -inner->real};
        return dog_node_constant(checker, &negative, offset);
    }
    return dog_node_operation(checker, op, operand->type, offset, operand, NULL);
}

// Of two unequal types, whether advice should turn the first into the second.
static bool should_give_way(const DogType *type, const DogType *other) {
    if (dog_type_can_be_nil(type) || dog_type_can_be_nil(other)) return dog_type_can_be_nil(type);
    return other == &dog_type_double || other == &dog_type_string ||
           (type == &dog_type_int && other == &dog_type_int128);
}

// As in `c == "a"`, where `c` is most likely a byte or a code point.
static bool stands_for_character(const DogExpression *value, const DogType *other) {
    return other == &dog_type_int && value->kind == DOG_EXPRESSION_CONSTANT &&
           value->type == &dog_type_string && dog_utf8_count(value->constant->string) == 1;
}

// Returns false if the operands are not a character and a string.
static bool advise_character(DogChecker *checker, const DogExpression *left, DogOperator op,
                             const DogExpression *right) {
    if (dog_operator_is_comparison(op) &&
        (stands_for_character(left, right->type) || stands_for_character(right, left->type))) {
        dog_sema_advise(checker, "a byte or a code point is an 'int': compare it with a character "
                                 "in single quotes, like 'a'");
        return true;
    }
    return dog_sema_advise_byte(checker, left, right->type) ||
           dog_sema_advise_byte(checker, right, left->type);
}

static DogExpression *report_unequal(DogChecker *checker, const DogExpression *first,
                                     DogSpan left_span, const DogExpression *second,
                                     const DogAstLink *link) {
    const DogType *left = first->type;
    const DogType *right = second->type;
    if (is_equality(link->op) && left == &dog_type_any) {
        return report_operand(checker, link->op, link->op_span, left, left_span);
    }
    dog_sema_error(checker, link->op_span, "'%s' needs operands of one type, found '%s' and '%s'",
                   dog_operator_text(link->op), dog_sema_type_text(checker, left),
                   dog_sema_type_text(checker, right));
    if (advise_character(checker, first, link->op, second)) return dog_node_invalid(checker);
    // In `x += y`, a conversion of `x` could not be assigned to.
    bool is_number_target = first->kind == DOG_EXPRESSION_PREVIOUS && dog_type_is_number(left);
    if (link->op == DOG_OPERATOR_MULTIPLY && left == &dog_type_string) {
        dog_sema_advise(checker, "'text.repeat(count)' repeats a string");
    } else if (!is_number_target && should_give_way(left, right)) {
        dog_sema_advise_conversion(checker, left, right, left_span);
    } else {
        dog_sema_advise_conversion(checker, right, left, link->operand->span);
    }
    return dog_node_invalid(checker);
}

static DOG_NO_INLINE DogExpression *combine(DogChecker *checker, DogExpression *left,
                                            DogSpan left_span, const DogAstLink *link,
                                            DogExpression *right) {
    if (dog_node_is_invalid(left)) return left;
    if (dog_node_is_invalid(right)) return right;
    if (is_equality(link->op) && left->type != &dog_type_any) {
        if (dog_sema_converts(right->type, left->type)) {
            right = dog_check_conversion(checker, right, left->type, link->operand->span);
        } else if (dog_sema_converts(left->type, right->type)) {
            left = dog_check_conversion(checker, left, right->type, left_span);
            left_span = link->operand->span;
        }
    }
    if (left->type != right->type && !dog_operator_is_shift(link->op)) {
        return report_unequal(checker, left, left_span, right, link);
    }
    DogOp op = operation_for(link->op, left->type);
    if (op == NO_OPERATION) {
        return report_operand(checker, link->op, link->op_span, left->type, left_span);
    }
    const DogType *type = dog_operator_is_comparison(link->op) ? &dog_type_bool : left->type;
    DogExpression *node = dog_node_operation(checker, op, type, link->op_span.start, left, right);
    node->operation.is_swapped =
        link->op == DOG_OPERATOR_GREATER || link->op == DOG_OPERATOR_GREATER_EQUAL;
    return node;
}

static DOG_NO_INLINE DogExpression *test_for_nil(DogChecker *checker, DogExpression *value,
                                                 DogSpan span, const DogAstLink *link) {
    if (dog_node_is_invalid(value)) return value;
    if (value->type->kind == DOG_TYPE_FUNCTION) {
        value = dog_check_conversion(checker, value, dog_sema_optional(checker, value->type), span);
    }
    if (!dog_type_can_be_nil(value->type)) {
        dog_sema_error(checker, link->op_span,
                       "'%s' is never nil, so it cannot be compared with nil",
                       dog_sema_type_text(checker, value->type));
        dog_sema_advise(checker, "only an optional, written with '?', can be nil");
        return dog_node_invalid(checker);
    }
    uint32_t offset = link->op_span.start;
    DogExpression *is_nil =
        dog_node_unary(checker, DOG_EXPRESSION_IS_NIL, &dog_type_bool, offset, value);
    if (link->op == DOG_OPERATOR_EQUAL) return is_nil;
    return dog_node_operation(checker, DOG_OP_NOT_BOOL, &dog_type_bool, offset, is_nil, NULL);
}

static bool is_nil_test(const DogAstLink *link, const DogAstExpression *operand) {
    return is_equality(link->op) && dog_ast_ungroup(operand)->kind == DOG_AST_NIL;
}

DOG_INLINE DogExpression *check_link(DogChecker *checker, DogExpression *left, DogSpan left_span,
                                     const DogAstLink *link) {
    if (is_nil_test(link, link->operand)) return test_for_nil(checker, left, left_span, link);
    DogExpression *right = dog_operator_is_shift(link->op)
                               ? dog_check_as(checker, link->operand, &dog_type_int)
                               : dog_check_value(checker, link->operand, left->type);
    return combine(checker, left, left_span, link, right);
}

DogExpression *dog_check_link(DogChecker *checker, DogExpression *left, DogSpan left_span,
                              const DogAstLink *link) {
    return check_link(checker, left, left_span, link);
}

// Only at the first link can the left operand be a literal, which takes its type from the right.
static bool is_right_first(const DogAstExpression *first, const DogAstLink *link) {
    DogFlexibility flexibility = dog_sema_flexibility(first);
    return flexibility != DOG_FIRM && !dog_operator_is_shift(link->op) &&
           flexibility > dog_sema_flexibility(link->operand);
}

static DOG_NO_INLINE DogExpression *combine_literal(DogChecker *checker,
                                                    const DogAstExpression *first,
                                                    const DogAstLink *link, DogExpression *right) {
    if (is_nil_test(link, first)) return test_for_nil(checker, right, link->operand->span, link);
    return combine(checker, dog_check_value(checker, first, right->type), first->span, link, right);
}

static DOG_NO_INLINE DogExpression *check_logic(DogChecker *checker, const DogAstExpression *ast) {
    const DogAstLink *links = ast->binary.links.items;
    DogExpressions operands = dog_node_operands(checker, ast->binary.links.count + 1);
    const DogType *type = &dog_type_bool;
    for (uint32_t i = 0; i <= ast->binary.links.count; i++) {
        DogExpression *operand = dog_check_as(
            checker, i == 0 ? ast->binary.first : links[i - 1].operand, &dog_type_bool);
        if (dog_node_is_invalid(operand)) type = operand->type;
        operands.items[operands.count++] = operand;
    }
    DogExpressionKind kind = links->op == DOG_OPERATOR_AND ? DOG_EXPRESSION_AND : DOG_EXPRESSION_OR;
    return dog_node_list(checker, kind, type, links->op_span.start, operands);
}

DogExpression *dog_check_binary(DogChecker *checker, const DogAstExpression *ast) {
    const DogAstExpression *first = ast->binary.first;
    const DogAstLink *links = ast->binary.links.items;
    if (links->op == DOG_OPERATOR_AND || links->op == DOG_OPERATOR_OR) {
        return check_logic(checker, ast);
    }
    bool is_reversed = is_right_first(first, links);
    DogExpression *value = dog_check_value(checker, is_reversed ? links->operand : first, NULL);
    if (is_reversed) value = combine_literal(checker, first, links, value);
    for (uint32_t i = is_reversed; i < ast->binary.links.count; i++) {
        DogSpan so_far =
            i == 0 ? first->span : dog_span_join(ast->span, links[i - 1].operand->span);
        value = check_link(checker, value, so_far, &links[i]);
    }
    dog_node_flatten(checker, value);
    return value;
}
