// sema/constant.h: expressions whose value is worked out while compiling.
#ifndef DOG_SEMA_CONSTANT_H
#define DOG_SEMA_CONSTANT_H

#include "sema/checker.h"

// Checks the value of a `const` or a pattern, converting it to `type` unless that is NULL. If it is
// faulty, is not constant or would throw, that is reported, and the result's type is invalid.
const DogConstant *dog_check_constant(DogChecker *checker, const DogAstExpression *ast,
                                      const DogType *type);

// If a variable's initialiser is nil, or is constant and does not throw, returns its folded form.
// Otherwise returns NULL, and reports nothing.
DogExpression *dog_sema_fold_initialiser(DogChecker *checker, DogExpression *value);

#endif
