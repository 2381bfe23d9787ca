// vm/operation_calls.h: operations that are too long or too rare to have steps of their own.
//
// Each is called as a built-in is: with its inputs packed in order, and room for its result. One
// that may start an event leaves the frame to go on with in `vm->run->frame`.
#ifndef DOG_VM_OPERATION_CALLS_H
#define DOG_VM_OPERATION_CALLS_H

#include "vm/set.h"

typedef struct DogOperationCall {
    DogHostRoutine routine; // whose `builtin` and `signature` are NULL, and whose `data` is a name
    const DogType *type, *part; // the instruction's, as the VM knows them
    uint32_t index;
    uint32_t input_slots;
    DogProgram *program;
    DogSet *variables; // of the file that an operand or a watch names
    const DogProperty *property;
} DogOperationCall;

// Returns NULL for an operation that steps always do.
DogHostCall *dog_operation_function(DogOp op);

// Describes the call that does an instruction, whose operands have these types.
DogOperationCall *dog_operation_call_new(DogArena *arena, DogProgram *program,
                                         const DogInstruction *instruction,
                                         const DogType *const *types);

// Throws unless `property` of `variables` is initialised. Takes no inputs.
DogHostCall dog_operation_check_variable;

// Takes a set and a `part`, and stores it at slot `index`, inside `property`.
DogHostCall dog_operation_store_property;

#endif
