// sema/node.h: making the nodes of the checked program.
#ifndef DOG_SEMA_NODE_H
#define DOG_SEMA_NODE_H

#include "sema/checker.h"

// Keeps `operands`, which must be in the arena.
DogExpression *dog_node_list(DogChecker *checker, DogExpressionKind kind, const DogType *type,
                             uint32_t offset, DogExpressions operands);

DogExpression *dog_node_leaf(DogChecker *checker, DogExpressionKind kind, const DogType *type,
                             uint32_t offset);
DogExpression *dog_node_unary(DogChecker *checker, DogExpressionKind kind, const DogType *type,
                              uint32_t offset, DogExpression *operand);
DogExpression *dog_node_binary(DogChecker *checker, DogExpressionKind kind, const DogType *type,
                               uint32_t offset, DogExpression *first, DogExpression *second);

// `right` is NULL for a unary operation.
DogExpression *dog_node_operation(DogChecker *checker, DogOp op, const DogType *type,
                                  uint32_t offset, DogExpression *left, DogExpression *right);

// Copies the constant.
DogExpression *dog_node_constant(DogChecker *checker, const DogConstant *constant, uint32_t offset);

// Zero, false, "", an enum's first name, or nil.
DogExpression *dog_node_zero(DogChecker *checker, const DogType *type, uint32_t offset);

DogExpression *dog_node_local(DogChecker *checker, DogLocal *local, uint32_t offset);

// A call of any kind, whose callee is for the caller to fill in.
DogExpression *dog_node_call(DogChecker *checker, DogExpressionKind kind, const DogType *signature,
                             uint32_t offset, DogExpressions operands);

// Stands for an expression whose error has been reported.
DogExpression *dog_node_invalid(DogChecker *checker);

static inline bool dog_node_is_invalid(const DogExpression *node) {
    return dog_sema_is_invalid(node->type);
}

// How many values it gives.
uint32_t dog_node_result_count(const DogExpression *node);

// Each result of a call that has several.
DogValues dog_node_spread(DogChecker *checker, DogExpression *call);

// If the node has grown tall through its first operands, turns them into a flat chain. Its top two
// levels keep their shape, so that it can still be a target, or be spawned or watched.
void dog_node_flatten(DogChecker *checker, DogExpression *node);

// An empty list with room for `capacity` operands.
DogExpressions dog_node_operands(DogChecker *checker, uint32_t capacity);

// A list of just these operands.
#define DOG_OPERANDS(checker, ...)                                                                 \
    dog_node_copy_operands(checker, (DogExpression *[]){__VA_ARGS__},                              \
                           DOG_COUNT(((DogExpression *[]){__VA_ARGS__})))
DogExpressions dog_node_copy_operands(DogChecker *checker, DogExpression *const *items,
                                      uint32_t count);

// Appends a statement of this kind to `block`, for the caller to fill in.
DogStatement *dog_node_statement(DogChecker *checker, DogBlock *block, DogStatementKind kind,
                                 uint32_t offset);

// Appends `let local = value`.
void dog_node_declare(DogChecker *checker, DogBlock *block, DogLocal *local, DogExpression *value);

// Appends `return value`.
void dog_node_return(DogChecker *checker, DogBlock *block, DogExpression *value);

#endif
