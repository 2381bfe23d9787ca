// vm/stack.h: the ends of a register stack: the frames at its base, and its heap chunks.
#ifndef DOG_VM_STACK_H
#define DOG_VM_STACK_H

#include "vm/frame.h"

// A base frame has no slots and is at its first step. Going on with it leaves the runner's loop,
// and an error stops there, so it marks where C code is waiting.
extern const DogCode dog_code_base;

// Lies under every coroutine. Going on with it ends the running one.
extern const DogFrame dog_coroutine_base;

// Nothing is pushed on such a frame, so it may live on the C stack.
static inline void dog_frame_set_base(DogFrame *base, DogFrame *top) {
    base->caller = top;
    base->step = dog_code_base.steps;
    base->code = &dog_code_base;
}

// Frees the chunks above the top frame's; all of them if the run has no frame.
void dog_run_trim(DogVm *vm, DogRun *run);

// Takes a coroutine that is about to be freed off the list of those that hold chunks.
void dog_run_forget(DogVm *vm, const DogCoroutine *coroutine);

// Frees all but the first of the host's chunks. It returns `status`, so that it can be a tail call.
DogStatus dog_host_stack_trim(DogVm *vm, DogStatus status);

#endif
