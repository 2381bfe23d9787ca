// codegen/aliases.h: which instructions can affect each other.
//
// Memory is divided by static type into 64 kinds: the slots of records and of files' variables, and
// the elements and lengths of arrays and tables. Unrelated things may share a kind, which only
// loses a chance to optimise. Whatever may run unknown script code changes every kind.
#ifndef DOG_CODEGEN_ALIASES_H
#define DOG_CODEGEN_ALIASES_H

#include "codegen/pass.h"

#define DOG_ALIASES_ALL UINT64_MAX

// The memory that holds the length of an array of this type.
DogAliases dog_aliases_of_length(const DogType *array);

// What an instruction may change. `uses` are the function's.
DogAliases dog_aliases_changed(const DogOptimiser *optimiser, const DogIrUses *uses,
                               const DogIrInstruction *instruction);

// Whether an instruction does nothing but compute a result, or throw, from at most two inputs and
// from memory. If so, `read` is set to that memory.
bool dog_aliases_is_expression(const DogOptimiser *optimiser, const DogIrInstruction *instruction,
                               DogAliases *read);

// Like dog_ir_effects, but without the errors that cannot happen, such as in a division by 2.
unsigned dog_aliases_effects(const DogOptimiser *optimiser, const DogIrInstruction *instruction);

// The variable in which a FILE operand lies.
DogFileVariable *dog_aliases_file_variable(const DogOptimiser *optimiser, DogIrOperand place);

#endif
