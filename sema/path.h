// sema/path.h: names, and the members, indexes, calls and `!` that follow them.
#ifndef DOG_SEMA_PATH_H
#define DOG_SEMA_PATH_H

#include "sema/symbol.h"

// What a name and some suffixes stand for. That is a value; or a symbol that is not yet one, such
// as a module, a type or a function; or both, for a method and its receiver.
typedef struct DogPath {
    DogExpression *value;
    DogSymbol *symbol;
    DogSpan span;
} DogPath;

DogPath dog_check_path(DogChecker *checker, const DogAstExpression *ast);

// Checks a name, `self` or a postfix expression, which may give no value, or several.
DogExpression *dog_check_path_value(DogChecker *checker, const DogAstExpression *ast,
                                    const DogType *hint);

DogExpression *dog_check_spawn(DogChecker *checker, const DogAstExpression *ast);

#endif
