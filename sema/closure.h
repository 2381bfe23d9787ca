// sema/closure.h: closures, local functions, and the variables that they capture.
#ifndef DOG_SEMA_CLOSURE_H
#define DOG_SEMA_CLOSURE_H

#include "sema/symbol.h"

DogExpression *dog_check_closure(DogChecker *checker, const DogAstFunction *ast,
                                 const DogType *hint);

// The argument of `map`, whose parameter is expected to be `element` and whose result is its own.
DogExpression *dog_check_mapping_closure(DogChecker *checker, const DogAstFunction *ast,
                                         const DogType *element);

void dog_check_local_function(DogChecker *checker, const DogAstFunction *ast, DogBlock *block);

// Names a local variable at `span`, capturing it if it belongs to an enclosing function.
DogExpression *dog_check_local(DogChecker *checker, DogSymbol *symbol, DogSpan span);

// Once every assignment is known: decides which variables live in cells, and so what each closure's
// function takes.
void dog_sema_finish_closures(DogChecker *checker);

#endif
