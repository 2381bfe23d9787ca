// stdlib/stdlib.h: the C function behind each DOG_BUILTIN row of bytecode/builtins.def.
//
// Each is a DogHostCall. Its inputs are unboxed, so a generic or variadic one reads their types
// from `self->signature`. A result is written last, because the collector does not see the outputs.
#ifndef DOG_STDLIB_STDLIB_H
#define DOG_STDLIB_STDLIB_H

#include "vm/program.h"

#define DOG_BUILTIN(id, ...) DogHostCall dog_builtin_##id;
#define DOG_INTRINSIC(...)
#define DOG_MATH_CONSTANT(...)
#include "bytecode/builtins.def"
#undef DOG_BUILTIN
#undef DOG_INTRINSIC
#undef DOG_MATH_CONSTANT

// Starts the definition of a built-in. Few use all four parameters.
#define DOG_DEFINE_BUILTIN(id)                                                                     \
    bool dog_builtin_##id([[maybe_unused]] DogVm *vm, [[maybe_unused]] const DogSlot *inputs,      \
                          [[maybe_unused]] DogSlot *outputs,                                       \
                          [[maybe_unused]] const DogHostRoutine *self)

// Returns the function for a row of dog_builtins, or NULL if the row is an intrinsic.
DogHostCall *dog_stdlib_function(const DogBuiltin *builtin);

#endif
