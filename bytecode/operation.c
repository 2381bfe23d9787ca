// bytecode/operation.c: operations.def as an array.
#include "bytecode/operation.h"

const DogOperation dog_operations[DOG_OP_COUNT] = {
#define DOG_OP(ID, name, type, forms, operands, effects, meaning)                                  \
    {#name, #type, operands, meaning, DOG_FORMS_##forms, DOG_EFFECTS_##effects},
#include "bytecode/operations.def"
#undef DOG_OP
};
