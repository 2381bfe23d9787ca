// stdlib/stdlib.c: from a row of the built-in table to its C function.
#include "stdlib/stdlib.h"

static DogHostCall *const functions[DOG_BUILTIN_COUNT] = {
#define DOG_BUILTIN(id, ...) [DOG_BUILTIN_##id] = dog_builtin_##id,
#define DOG_INTRINSIC(...)
#define DOG_MATH_CONSTANT(...)
#include "bytecode/builtins.def"
};

DogHostCall *dog_stdlib_function(const DogBuiltin *builtin) {
    return functions[dog_builtin_id(builtin)];
}
