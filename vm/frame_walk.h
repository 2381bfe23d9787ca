// vm/frame_walk.h: looking at a VM's calls, their variables, and its coroutines.
//
// Nothing here allocates or changes anything, so it may be used wherever the frames are saved: in
// an observer, in a host's function, and between the host's calls.
#ifndef DOG_VM_FRAME_WALK_H
#define DOG_VM_FRAME_WALK_H

#include "vm/code_map.h"
#include "vm/coroutine.h"
#include "vm/error.h"

// The calls on one stack as the source has them, innermost first, with the inlined ones:
//
//     for (DogCallWalk walk = dog_call_walk(run); dog_call_walk_next(&walk);) { ... }
//
// `vm->run` is the running stack. While a coroutine runs, its `resumer` is the next one out.
typedef struct DogCallWalk {
    DogFrame *frame;
    uint32_t instruction;
    DogSourceCall call;
    DogFrame *next_frame;
} DogCallWalk;

static inline DogCallWalk dog_call_walk(const DogRun *run) {
    return (DogCallWalk){.next_frame = run->frame};
}

bool dog_call_walk_next(DogCallWalk *walk);

// The variables of one call that have a name and are alive where it is, in the order of the table:
//
//     for (DogVariableWalk at = {}; dog_variable_walk_next(&at, &walk);) { ... }
//
// A captured variable is given as its value, not as its cell.
typedef struct DogVariableWalk {
    const DogVariable *variable;
    const DogType *type;  // the VM's
    const DogSlot *slots; // NULL if it is optimised out, or is the result of a call under way
    uint32_t next;
} DogVariableWalk;

bool dog_variable_walk_next(DogVariableWalk *walk, const DogCallWalk *call);

// Describes one variable of a frame, which must be alive and stored.
DogVariableWalk dog_frame_read_variable(DogFrame *frame, const DogVariable *variable);

// Visits each coroutine that is not done. It takes time in proportion to the heap, and may find
// some that are unreachable but not yet collected. `visit` must not use the VM's heap or allocator.
void dog_vm_visit_coroutines(DogVm *vm, void (*visit)(void *context, DogCoroutine *coroutine),
                             void *context);

// What a coroutine was spawned with.
static inline const DogRoutine *dog_coroutine_routine(const DogCoroutine *coroutine) {
    return dog_coroutine_code(coroutine)->routine;
}

#endif
