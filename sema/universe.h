// sema/universe.h: symbols for the built-in types, functions, methods and standard modules.
#ifndef DOG_SEMA_UNIVERSE_H
#define DOG_SEMA_UNIVERSE_H

#include "sema/symbol.h"

void dog_universe_declare(DogChecker *checker);

// The members of a standard module, or of an owner of methods such as "Array"; or NULL.
DogNamespace *dog_universe_members(const DogChecker *checker, const char *owner);

#endif
