// sema/loop.h: loops, `break` and `continue`.
#ifndef DOG_SEMA_LOOP_H
#define DOG_SEMA_LOOP_H

#include "sema/checker.h"

// Checks a `while` or a `for`, and returns whether it can complete.
bool dog_check_loop(DogChecker *checker, const DogAstStatement *ast, DogBlock *block);

void dog_check_loop_exit(DogChecker *checker, const DogAstStatement *ast, DogBlock *block);

#endif
