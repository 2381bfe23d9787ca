// sema/snippet.h: the statements that stand directly in a snippet, outside any function.
#ifndef DOG_SEMA_SNIPPET_H
#define DOG_SEMA_SNIPPET_H

#include "sema/checker.h"

// Makes them the initialiser of the file in hand, after `start`. They are checked with the other
// bodies.
void dog_snippet_define(DogChecker *checker, DogBlock start);

// Returns false if the statement has no rule of its own in a snippet.
bool dog_check_loose_statement(DogChecker *checker, const DogAstStatement *ast, DogBlock *block);

#endif
