// bytecode/instruction.h: what an instruction's row in the table means for that instruction.
//
// Apart from dog_instruction_is_well_formed, these need a well-formed instruction.
#ifndef DOG_BYTECODE_INSTRUCTION_H
#define DOG_BYTECODE_INSTRUCTION_H

#include "bytecode/module.h"

// Whether `type`, `part`, `index` and the operand counts are what the operation takes.
bool dog_instruction_is_well_formed(const DogModule *module, const DogFunction *function,
                                    const DogInstruction *instruction);

// Fills `types` with the type that each operand is read or written as; NULL for a label. The input
// of `resume` gets a `Coroutine` that is in no table: use it only for its layout and dog_type_fits.
void dog_instruction_operand_types(const DogModule *module, const DogFunction *function,
                                   const DogInstruction *instruction, const DogType **types);

// Which of an instruction's `type`, `part` and `index` its operation uses. The rest mean nothing.
enum { DOG_USES_TYPE = 1, DOG_USES_PART = 2, DOG_USES_INDEX = 4 };
unsigned dog_op_uses(DogOp op);

// Whether `index` is one of the module's functions.
static inline bool dog_op_names_function(DogOp op) {
    return op == DOG_OP_CALL || op == DOG_OP_BIND || op == DOG_OP_SPAWN;
}

// The signature of what a call, or a spawn, runs, without the closure or the interface's receiver.
const DogSignature *dog_instruction_callee(const DogModule *module,
                                           const DogInstruction *instruction);

// Whether a function of this signature can be called as an `on` handler or a watcher of the field,
// once `skipped` parameters have been given.
bool dog_signature_hears(const DogSignature *signature, uint32_t skipped, const DogField *field);

// Whether `whole` is `rest` with more parameters before its own.
bool dog_signature_ends_with(const DogSignature *whole, const DogSignature *rest);

// Whether it is one of the four calls, whose results the callee writes.
static inline bool dog_op_is_call(DogOp op) { return op >= DOG_OP_CALL && op <= DOG_OP_CALL_HOST; }

static inline bool dog_op_enters_unit(DogOp op) {
    return op == DOG_OP_PUSH_AND_GOTO || op == DOG_OP_INTERRUPT_INTO;
}

// The operation's effects, with those of its operands. Reading through A or T reads, and a file's
// variable may throw. Writing through them writes. A store to a property or a file's variable may
// run anything; the places cannot tell a set from a class, so `stores_to_set` says which it is.
unsigned dog_instruction_effects(const DogInstruction *instruction, bool stores_to_set);

#endif
