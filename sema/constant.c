// sema/constant.c: evaluates checked expressions, with the VM's own arithmetic.
#include "sema/constant.h"

#include "bytecode/evaluate.h"
#include "sema/expression.h"
#include "sema/node.h"

typedef struct Evaluation {
    DogChecker *checker;
    DogConstant previous;
    const char *failure; // why it stopped
    uint32_t failure_offset;
    // The latest joined string, with room after it, so that a long chain of `+` copies little.
    char *joined;
    size_t joined_length, joined_capacity;
} Evaluation;

static bool is_constant_type(const DogType *type) {
    return dog_type_has_order(type) || type == &dog_type_bool;
}

// Returns the first part that a constant cannot have, or NULL.
static const DogExpression *find_obstacle(const DogExpression *node) {
    switch (node->kind) {
    case DOG_EXPRESSION_OPERATION:
        if (node->operation.op == DOG_OP_GET_STRING) return node;
        break;
    case DOG_EXPRESSION_CONSTANT:
    case DOG_EXPRESSION_CHAIN:
    case DOG_EXPRESSION_PREVIOUS:
    case DOG_EXPRESSION_AND:
    case DOG_EXPRESSION_OR:
    case DOG_EXPRESSION_CONDITIONAL:
    case DOG_EXPRESSION_RETYPE: break;
    default: return node;
    }
    for (uint32_t i = 0; i < node->operand_count; i++) {
        const DogExpression *obstacle = find_obstacle(node->operands[i]);
        if (obstacle != NULL) return obstacle;
    }
    return is_constant_type(node->type) ? NULL : node;
}

static bool fail(Evaluation *evaluation, const DogExpression *node, const char *reason) {
    evaluation->failure = reason;
    evaluation->failure_offset = node->offset;
    return false;
}

static bool join(Evaluation *evaluation, const DogExpression *node, DogText *left, DogText right) {
    size_t length = left->length + right.length;
    if (right.length == 0) return true;
    if (left->bytes != evaluation->joined || left->length != evaluation->joined_length ||
        length > evaluation->joined_capacity) {
        evaluation->joined_capacity = evaluation->joined == NULL ? length : 2 * length;
        // Each line can double a string, so a short source could otherwise take all memory.
        evaluation->checker->joined_bytes += evaluation->joined_capacity;
        if (evaluation->checker->joined_bytes > (size_t)4 * DOG_MAX_SOURCE_BYTES) {
            return fail(evaluation, node, "too much text is joined");
        }
        evaluation->joined =
            DOG_NEW_ARRAY(evaluation->checker->arena, char, evaluation->joined_capacity);
        if (left->length > 0) memcpy(evaluation->joined, left->bytes, left->length);
    }
    memcpy(evaluation->joined + left->length, right.bytes, right.length);
    evaluation->joined_length = length;
    *left = (DogText){evaluation->joined, length};
    return true;
}

// Replaces `left` with the result. `right` is NULL for a unary operation.
static bool operate(Evaluation *evaluation, const DogExpression *node, DogConstant *left,
                    const DogConstant *right) {
    DogOp op = node->operation.op;
    if (op == DOG_OP_CONCAT && right != NULL) {
        return join(evaluation, node, &left->string, right->string);
    }
    if (op == DOG_OP_INT_TO_ENUM) {
        return (uint64_t)left->integer < node->type->field_count ||
               fail(evaluation, node, "the enum has no name with that number");
    }
    DogConstant result = {};
    DogFault fault = node->operation.is_swapped ? dog_evaluate(op, right, left, &result)
                                                : dog_evaluate(op, left, right, &result);
    *left = result;
    return fault == DOG_FAULT_NONE || fail(evaluation, node, dog_fault_message(fault));
}

static bool evaluate(Evaluation *evaluation, const DogExpression *node, DogConstant *value);

// Goes on from the value of the node's first operand.
static bool evaluate_rest(Evaluation *evaluation, const DogExpression *node, DogConstant *value) {
    DogExpression *const *operands = node->operands;
    if (node->kind == DOG_EXPRESSION_CONDITIONAL) {
        return evaluate(evaluation, operands[value->integer != 0 ? 1 : 2], value);
    }
    if (node->kind == DOG_EXPRESSION_OPERATION) {
        if (node->operand_count == 1) return operate(evaluation, node, value, NULL);
        DogConstant right = {};
        return evaluate(evaluation, operands[1], &right) &&
               operate(evaluation, node, value, &right);
    }
    for (uint32_t i = 1; i < node->operand_count; i++) {
        if (node->kind == DOG_EXPRESSION_AND && value->integer == 0) break;
        if (node->kind == DOG_EXPRESSION_OR && value->integer != 0) break;
        evaluation->previous = *value;
        if (!evaluate(evaluation, operands[i], value)) return false;
    }
    return true;
}

static bool evaluate(Evaluation *evaluation, const DogExpression *node, DogConstant *value) {
    if (node->operand_count == 0) {
        *value = node->kind == DOG_EXPRESSION_PREVIOUS ? evaluation->previous : *node->constant;
        return !dog_node_is_invalid(node);
    }
    if (!evaluate(evaluation, node->operands[0], value) ||
        !evaluate_rest(evaluation, node, value)) {
        return false;
    }
    value->type = node->type;
    return true;
}

static const char *describe_obstacle(const DogExpression *node) {
    switch (node->kind) {
    case DOG_EXPRESSION_LOCAL:
    case DOG_EXPRESSION_FILE_VARIABLE: return "a variable";
    case DOG_EXPRESSION_FIELD:
    case DOG_EXPRESSION_PART: return "a field";
    case DOG_EXPRESSION_OPERATION:
    case DOG_EXPRESSION_ELEMENT:
    case DOG_EXPRESSION_ENTRY: return "indexing";
    case DOG_EXPRESSION_COALESCE: return "'?\?'";
    case DOG_EXPRESSION_CALL_BUILTIN:
        return node->call.builtin == DOG_BUILTIN_interpolate ? "'${}'" : "a call";
    case DOG_EXPRESSION_CALL:
    case DOG_EXPRESSION_CALL_VALUE:
    case DOG_EXPRESSION_CALL_INTERFACE:
    case DOG_EXPRESSION_CALL_EXTERN: return "a call";
    default: return "a value of this kind";
    }
}

static bool check_is_constant(DogChecker *checker, const DogExpression *node, DogSpan span) {
    if (!is_constant_type(node->type)) {
        dog_sema_error(checker, span,
                       "a constant is a number, a bool, a string or an enum, not '%s'",
                       dog_sema_type_text(checker, node->type));
        dog_sema_advise(checker, "declare other values with 'let'");
        return false;
    }
    const DogExpression *obstacle = find_obstacle(node);
    if (obstacle == NULL) return true;
    if (dog_node_is_invalid(obstacle)) return false;
    dog_sema_error(checker, dog_sema_point(obstacle->offset), "a constant cannot use %s",
                   describe_obstacle(obstacle));
    dog_sema_advise(checker, "it is made of literals, other constants, operators and conversions");
    return false;
}

const DogConstant *dog_check_constant(DogChecker *checker, const DogAstExpression *ast,
                                      const DogType *type) {
    static const DogConstant invalid = {.type = &dog_type_invalid};
    const DogExpression *node =
        type == NULL ? dog_check_value(checker, ast, NULL) : dog_check_as(checker, ast, type);
    if (dog_node_is_invalid(node) || dog_sema_is_invalid(type) ||
        !check_is_constant(checker, node, ast->span)) {
        return &invalid;
    }
    if (node->kind == DOG_EXPRESSION_CONSTANT) return node->constant;
    Evaluation evaluation = {.checker = checker};
    DogConstant *value = DOG_NEW(checker->arena, DogConstant);
    if (evaluate(&evaluation, node, value)) return value;
    if (evaluation.failure != NULL) {
        dog_sema_error(checker, dog_sema_point(evaluation.failure_offset), "%s in a constant",
                       evaluation.failure);
    }
    return &invalid;
}

DogExpression *dog_sema_fold_initialiser(DogChecker *checker, DogExpression *value) {
    bool is_converted = value->kind == DOG_EXPRESSION_WRAP || value->kind == DOG_EXPRESSION_TO_ANY;
    const DogExpression *inner = is_converted ? value->operands[0] : value;
    if (inner->kind == DOG_EXPRESSION_CONSTANT) return value;
    Evaluation evaluation = {.checker = checker};
    DogConstant constant = {};
    if (find_obstacle(inner) != NULL || !evaluate(&evaluation, inner, &constant)) return NULL;
    DogExpression *folded = dog_node_constant(checker, &constant, value->offset);
    return is_converted ? dog_node_unary(checker, value->kind, value->type, value->offset, folded)
                        : folded;
}
