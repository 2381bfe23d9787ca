// cli/review/compare.h: the differences between two modules.
#ifndef DOG_CLI_REVIEW_COMPARE_H
#define DOG_CLI_REVIEW_COMPARE_H

#include "bytecode/module.h"

// Appends each declaration and function that differs, and so nothing if the modules are the same.
// Runs as protected work in `arena`.
void dog_compare_modules(DogArena *arena, const DogModule *old, const DogModule *new,
                         DogBuffer *out);

#endif
