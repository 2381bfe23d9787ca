// sema/construct.h: making values of a type, by calling its name or by default.
#ifndef DOG_SEMA_CONSTRUCT_H
#define DOG_SEMA_CONSTRUCT_H

#include "sema/symbol.h"

// `Type(...)`: a record, an error or a conversion.
DogExpression *dog_check_construction(DogChecker *checker, const DogSymbol *symbol,
                                      const DogAstSuffix *call);

// A struct must have been laid out.
bool dog_sema_has_default(const DogChecker *checker, const DogType *type);

// The default for the variable `name`. Reports a type that has none.
DogExpression *dog_check_default(DogChecker *checker, const DogType *type, DogAstName name);

// Gives a body to each function that was made to stand for a struct's default.
void dog_sema_finish_defaults(DogChecker *checker);

#endif
