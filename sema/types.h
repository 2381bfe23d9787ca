// sema/types.h: from written types to interned ones.
#ifndef DOG_SEMA_TYPES_H
#define DOG_SEMA_TYPES_H

#include "sema/checker.h"

const DogType *dog_check_type(DogChecker *checker, const DogAstType *ast);

// Resolves a name in a `catch`.
const DogType *dog_check_error_kind(DogChecker *checker, const DogAstQualified *name);

// The signature that a function spells out. A parameter with no type takes it from `expected` if
// that is not NULL, and is otherwise an error. Its parts may be invalid.
DogSignature dog_check_signature(DogChecker *checker, const DogAstFunction *ast,
                                 const DogSignature *expected);

// Reports a type that cannot be a table's key. Returns false if it did.
bool dog_check_key(DogChecker *checker, const DogType *key, DogSpan span);

// These give the invalid type if a part is invalid.
const DogType *dog_sema_array(DogChecker *checker, const DogType *element);
const DogType *dog_sema_table(DogChecker *checker, const DogType *key, const DogType *element);
const DogType *dog_sema_optional(DogChecker *checker, const DogType *element);
const DogType *dog_sema_function_type(DogChecker *checker, const DogSignature *signature);

#endif
