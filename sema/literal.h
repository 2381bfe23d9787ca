// sema/literal.h: literals, and how they take the expected type.
#ifndef DOG_SEMA_LITERAL_H
#define DOG_SEMA_LITERAL_H

#include "sema/checker.h"

// How much an expression's type depends on what is expected. Of two that must have one type, the
// firmer is checked first, and its type is the other's hint.
typedef enum DogFlexibility {
    DOG_FIRM,
    DOG_FLEXIBLE_COLLECTION, // an array or table literal, whose elements can convert
    DOG_FLEXIBLE_NUMBER,     // an integer literal, or a collection that starts with one
    DOG_TYPELESS,            // nil, [], [:], or a closure that leaves out a parameter's type
} DogFlexibility;

DogFlexibility dog_sema_flexibility(const DogAstExpression *ast);

// Whether it is an integer literal, with or without `-`.
bool dog_sema_is_integer_literal(const DogAstExpression *ast);

// Also takes an integer literal with a `-`.
DogExpression *dog_check_literal(DogChecker *checker, const DogAstExpression *ast,
                                 const DogType *hint);

#endif
