// sema/node.c: constructors for checked expressions and statements.
#include "sema/node.h"

static void measure(DogExpression *node) {
    node->height = 1;
    for (uint32_t i = 0; i < node->operand_count; i++) {
        if (node->operands[i]->height >= node->height) node->height = node->operands[i]->height + 1;
    }
}

DogExpressions dog_node_operands(DogChecker *checker, uint32_t capacity) {
    return (DogExpressions){DOG_NEW_ARRAY(checker->program->bodies, DogExpression *, capacity), 0,
                            capacity};
}

DogExpressions dog_node_copy_operands(DogChecker *checker, DogExpression *const *items,
                                      uint32_t count) {
    return (DogExpressions){dog_arena_copy(checker->program->bodies, items, count, sizeof *items),
                            count, count};
}

DogExpression *dog_node_leaf(DogChecker *checker, DogExpressionKind kind, const DogType *type,
                             uint32_t offset) {
    DogExpression *node = DOG_NEW(checker->program->bodies, DogExpression);
    node->kind = kind;
    node->type = type;
    node->offset = offset;
    node->height = 1;
    return node;
}

DogExpression *dog_node_list(DogChecker *checker, DogExpressionKind kind, const DogType *type,
                             uint32_t offset, DogExpressions operands) {
    DogExpression *node = dog_node_leaf(checker, kind, type, offset);
    node->operand_count = operands.count;
    node->operands = operands.items;
    measure(node);
    return node;
}

DogExpression *dog_node_unary(DogChecker *checker, DogExpressionKind kind, const DogType *type,
                              uint32_t offset, DogExpression *operand) {
    return dog_node_list(checker, kind, type, offset, DOG_OPERANDS(checker, operand));
}

DogExpression *dog_node_binary(DogChecker *checker, DogExpressionKind kind, const DogType *type,
                               uint32_t offset, DogExpression *first, DogExpression *second) {
    return dog_node_list(checker, kind, type, offset, DOG_OPERANDS(checker, first, second));
}

DogExpression *dog_node_operation(DogChecker *checker, DogOp op, const DogType *type,
                                  uint32_t offset, DogExpression *left, DogExpression *right) {
    DogExpression *node =
        right == NULL
            ? dog_node_unary(checker, DOG_EXPRESSION_OPERATION, type, offset, left)
            : dog_node_binary(checker, DOG_EXPRESSION_OPERATION, type, offset, left, right);
    node->operation.op = op;
    return node;
}

DogExpression *dog_node_constant(DogChecker *checker, const DogConstant *constant,
                                 uint32_t offset) {
    DogExpression *node = dog_node_leaf(checker, DOG_EXPRESSION_CONSTANT, constant->type, offset);
    node->constant = dog_arena_copy(checker->program->bodies, constant, 1, sizeof *constant);
    return node;
}

DogExpression *dog_node_zero(DogChecker *checker, const DogType *type, uint32_t offset) {
    DogConstant zero = {.type = type, .wide = 0};
    if (type == &dog_type_string) zero.string = dog_text_of("");
    return dog_node_constant(checker, &zero, offset);
}

DogExpression *dog_node_local(DogChecker *checker, DogLocal *local, uint32_t offset) {
    DogExpression *node = dog_node_leaf(checker, DOG_EXPRESSION_LOCAL, local->type, offset);
    node->local = local;
    return node;
}

DogExpression *dog_node_call(DogChecker *checker, DogExpressionKind kind, const DogType *signature,
                             uint32_t offset, DogExpressions operands) {
    if (dog_sema_is_invalid(signature)) return dog_node_invalid(checker);
    const DogSignature *parts = &signature->signature;
    const DogType *type = parts->result_count == 1 ? parts->results[0] : NULL;
    DogExpression *node = dog_node_list(checker, kind, type, offset, operands);
    node->call.signature = signature;
    return node;
}

DogExpression *dog_node_invalid(DogChecker *checker) {
    return dog_node_zero(checker, &dog_type_invalid, 0);
}

uint32_t dog_node_result_count(const DogExpression *node) {
    if (node->type != NULL) return 1;
    bool is_call = node->kind >= DOG_EXPRESSION_CALL && node->kind <= DOG_EXPRESSION_CALL_BUILTIN;
    return is_call ? node->call.signature->signature.result_count : 0;
}

DogValues dog_node_spread(DogChecker *checker, DogExpression *call) {
    const DogSignature *signature = &call->call.signature->signature;
    DogValues values = {.call = call, .items = dog_node_operands(checker, signature->result_count)};
    for (uint32_t i = 0; i < signature->result_count; i++) {
        DogExpression *result =
            dog_node_leaf(checker, DOG_EXPRESSION_RESULT, signature->results[i], call->offset);
        result->index = i;
        values.items.items[values.items.count++] = result;
    }
    return values;
}

// Whether the node is tall, and simply starts by evaluating its first operand.
static bool can_be_link(const DogExpression *node) {
    enum { SHORT_HEIGHT = 8 };
    return node->height > SHORT_HEIGHT && node->kind != DOG_EXPRESSION_CHAIN &&
           node->kind != DOG_EXPRESSION_SPAWN && node->kind != DOG_EXPRESSION_WATCH;
}

static DogExpression *chain_from(DogChecker *checker, DogExpression *last) {
    uint32_t count = 1;
    for (const DogExpression *node = last; can_be_link(node); node = node->operands[0]) count++;
    if (count <= 2) return last;
    DogExpressions links = dog_node_operands(checker, count);
    links.count = count;
    DogExpression *node = last;
    while (--count > 0) {
        DogExpression *first = node->operands[0];
        node->operands[0] =
            dog_node_leaf(checker, DOG_EXPRESSION_PREVIOUS, first->type, first->offset);
        measure(node);
        links.items[count] = node;
        node = first;
    }
    links.items[0] = node;
    return dog_node_list(checker, DOG_EXPRESSION_CHAIN, last->type, last->offset, links);
}

void dog_node_flatten(DogChecker *checker, DogExpression *node) {
    enum { TALL_HEIGHT = 24 };
    if (node->height <= TALL_HEIGHT || !can_be_link(node)) return;
    DogExpression *below = node->operands[0];
    if (!can_be_link(below)) return;
    below->operands[0] = chain_from(checker, below->operands[0]);
    measure(below);
    measure(node);
}

DogStatement *dog_node_statement(DogChecker *checker, DogBlock *block, DogStatementKind kind,
                                 uint32_t offset) {
    DogStatement *statement = DOG_NEW(checker->program->bodies, DogStatement);
    statement->kind = kind;
    statement->offset = offset;
    DOG_PUSH(checker->program->bodies, block, statement);
    return statement;
}

void dog_node_declare(DogChecker *checker, DogBlock *block, DogLocal *local, DogExpression *value) {
    DogStatement *statement =
        dog_node_statement(checker, block, DOG_STATEMENT_DECLARE, local->offset);
    DOG_PUSH(checker->program->bodies, &statement->declare.locals, local);
    DOG_PUSH(checker->program->bodies, &statement->declare.values.items, value);
}

void dog_node_return(DogChecker *checker, DogBlock *block, DogExpression *value) {
    DogStatement *statement =
        dog_node_statement(checker, block, DOG_STATEMENT_RETURN, value->offset);
    DOG_PUSH(checker->program->bodies, &statement->values.items, value);
}
