// tests/fuzz/mutate_module.h: small changes to a module's structure.
#ifndef DOG_TESTS_FUZZ_MUTATE_MODULE_H
#define DOG_TESTS_FUZZ_MUTATE_MODULE_H

#include "bytecode/module.h"
#include "tests/dice.h"

// Makes one change, after which the module can still be written. New parts come from `arena`.
void mutate_module(DogModule *module, DogArena *arena, Dice *dice);

#endif
