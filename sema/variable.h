// sema/variable.h: statements that declare variables and constants.
#ifndef DOG_SEMA_VARIABLE_H
#define DOG_SEMA_VARIABLE_H

#include "sema/checker.h"

// `let` or `var`.
void dog_check_variables(DogChecker *checker, const DogAstStatement *ast, DogBlock *block);
void dog_check_local_constant(DogChecker *checker, const DogAstVariables *ast);
void dog_check_inject(DogChecker *checker, const DogAstStatement *ast, DogBlock *block);

// Checks the value of an `if let` or its like, and sets `*type` to what the binder takes.
DogExpression *dog_check_unwrapping(DogChecker *checker, const DogAstBinder *binder,
                                    const DogAstExpression *ast, const DogType **type);

// The default for a `var` with no value. `type` is its declared type, or NULL.
DogExpression *dog_check_missing_value(DogChecker *checker, const DogAstBinder *binder,
                                       const DogType *type);

#endif
