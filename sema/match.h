// sema/match.h: the `match` statement.
#ifndef DOG_SEMA_MATCH_H
#define DOG_SEMA_MATCH_H

#include "sema/checker.h"

// Returns whether it can complete.
bool dog_check_match(DogChecker *checker, const DogAstStatement *ast, DogBlock *block);

#endif
