// bytecode/instruction.h: what an instruction's row in the table means for that instruction.
//
// Apart from dog_instruction_is_well_formed, these need a well-formed instruction.
#ifndef DOG_BYTECODE_INSTRUCTION_H
#define DOG_BYTECODE_INSTRUCTION_H

#include "bytecode/module.h"

// Whether `type`, `part`, `index` and the operand counts are what the operation takes.
bool dog_instruction_is_well_formed(const DogModule *module, const DogFunction *function,
                                    const DogInstruction *instruction);

// Fills `types` with the type that each operand is read or written as; NULL for a label.
void dog_instruction_operand_types(const DogModule *module, const DogFunction *function,
                                   const DogInstruction *instruction, const DogType **types);

// Whether it is one of the four calls, whose results the callee writes.
static inline bool dog_op_is_call(DogOp op) { return op >= DOG_OP_CALL && op <= DOG_OP_CALL_HOST; }

// The operation's effects, with those of its operands. Reading through A or T reads, and a file's
// variable may throw. Writing through them writes. A store to a property or a file's variable may
// run anything; the places cannot tell a set from a class, so `stores_to_set` says which it is.
unsigned dog_instruction_effects(const DogInstruction *instruction, bool stores_to_set);

#endif
