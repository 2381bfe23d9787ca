// sema/global.h: a module's constants and variables.
#ifndef DOG_SEMA_GLOBAL_H
#define DOG_SEMA_GLOBAL_H

#include "sema/symbol.h"

// Brackets the work on one file: first declare, then check.
void dog_global_start(DogChecker *checker);
void dog_global_declare(DogChecker *checker, const DogAstDeclaration *ast);

// Works out every constant's value and every variable's type, and makes the file's initialiser.
void dog_check_globals(DogChecker *checker);

// Whether a constant's value, or a variable's type, is known yet.
bool dog_global_is_ready(DogChecker *checker, const DogSymbol *symbol);

// The same for a variable whose name is called, and which may hide nothing.
bool dog_global_is_ready_for_call(DogChecker *checker, const DogSymbol *symbol);

// Notes that a call went past this symbol, to one of the same name further out. If it is a variable
// of a type not yet known, and that proves to be a function, the call is an error.
void dog_global_pass_over(DogChecker *checker, const DogSymbol *symbol, DogSpan span);

// Names any constant, or a module's variable, at `span`.
DogExpression *dog_check_global_use(DogChecker *checker, const DogSymbol *symbol, DogSpan span);

// Whether it is a module's constant or variable whose declaration ends after `offset`.
bool dog_global_is_declared_after(const DogSymbol *symbol, uint32_t offset);

// In a snippet: initialises the variables that are declared before `offset`, and still wait.
void dog_global_initialise_up_to(DogChecker *checker, uint32_t offset, DogBlock *block);

#endif
