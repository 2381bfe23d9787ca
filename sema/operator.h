// sema/operator.h: unary and binary operators.
#ifndef DOG_SEMA_OPERATOR_H
#define DOG_SEMA_OPERATOR_H

#include "sema/checker.h"

DogExpression *dog_check_unary(DogChecker *checker, const DogAstExpression *ast,
                               const DogType *hint);
DogExpression *dog_check_binary(DogChecker *checker, const DogAstExpression *ast);

// Checks the link's operand, and applies its operator to `left` and that. An arithmetic, shift or
// bit operator gives an OPERATION of exactly those two operands, or an invalid node.
DogExpression *dog_check_link(DogChecker *checker, DogExpression *left, DogSpan left_span,
                              const DogAstLink *link);

#endif
