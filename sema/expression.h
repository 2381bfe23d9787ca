// sema/expression.h: checking expressions.
//
// A `hint` is the type that is expected, or NULL. Literals and closures adapt to it, but it
// converts nothing, so the result may have another type. An invalid hint means that the expected
// type was lost to an error, and that what needs one should keep quiet.
#ifndef DOG_SEMA_EXPRESSION_H
#define DOG_SEMA_EXPRESSION_H

#include "sema/checker.h"

// The result may give no value, or several.
DogExpression *dog_check_expression(DogChecker *checker, const DogAstExpression *ast,
                                    const DogType *hint);

// Requires exactly one value.
DogExpression *dog_check_value(DogChecker *checker, const DogAstExpression *ast,
                               const DogType *hint);

// Requires one value, and converts it to `type`.
DogExpression *dog_check_as(DogChecker *checker, const DogAstExpression *ast, const DogType *type);

// Reports an expression that does not give exactly one value, and then gives an invalid node.
DogExpression *dog_check_single(DogChecker *checker, DogExpression *node, DogSpan span);

// Requires a call, whose results will be dropped.
DogExpression *dog_check_effect(DogChecker *checker, const DogAstExpression *ast);

// Checks a right side that fills `count` places. Each value is converted to its type in `types`,
// or keeps its own where that is NULL. `what` is one place, such as "variable". The result always
// has `count` items.
DogValues dog_check_values(DogChecker *checker, const DogAstExpressions *asts,
                           const DogType *const *types, uint32_t count, const char *what);

#endif
