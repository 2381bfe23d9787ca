// sema/choice.h: the operators that choose between two values, `?:` and `??`.
#ifndef DOG_SEMA_CHOICE_H
#define DOG_SEMA_CHOICE_H

#include "sema/checker.h"

DogExpression *dog_check_conditional(DogChecker *checker, const DogAstExpression *ast,
                                     const DogType *hint);
DogExpression *dog_check_coalesce(DogChecker *checker, const DogAstExpression *ast);

// Passes on an optional, an any or an invalid node. Reports anything else, which `what` cannot
// take.
DogExpression *dog_check_optional(DogChecker *checker, DogExpression *value, DogSpan span,
                                  const char *what);

#endif
