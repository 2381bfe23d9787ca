// sema/statement.h: checking statements.
//
// Each function appends the checked code to `block`, and returns whether that code can complete.
#ifndef DOG_SEMA_STATEMENT_H
#define DOG_SEMA_STATEMENT_H

#include "sema/checker.h"

bool dog_check_statement(DogChecker *checker, const DogAstStatement *ast, DogBlock *block);

// Declares what they declare in the scope that is open.
bool dog_check_statements(DogChecker *checker, const DogAstStatements *asts, DogBlock *block);

// Opens a scope for them.
bool dog_check_scope(DogChecker *checker, const DogAstScope *ast, DogBlock *block);

// Checks a condition, and the body that runs if it holds.
bool dog_check_branch(DogChecker *checker, const DogAstBranch *ast, DogBranch *branch);

#endif
