// vm/switch.h: swapping a coroutine's stack in and out. None of this makes a call.
#ifndef DOG_VM_SWITCH_H
#define DOG_VM_SWITCH_H

#include "vm/object.h"

// Whether it may be switched in as it is. If not, dog_coroutine_admit has more to say or do.
DOG_INLINE bool dog_switch_is_ready(const DogVm *vm, const DogCoroutine *coroutine) {
    return coroutine->state < DOG_COROUTINE_RUNNING && vm->nesting < DOG_NESTING_LIMIT &&
           !dog_barrier_needs_scan(vm, coroutine);
}

// Leaves `top` as the top of the running stack, and returns the coroutine's.
DOG_INLINE DogFrame *dog_switch_in(DogVm *vm, DogFrame *top, DogCoroutine *coroutine) {
    DogRun *resumer = vm->run;
    resumer->frame = top;
    coroutine->run.resumer = resumer;
    coroutine->state = DOG_COROUTINE_RUNNING;
    vm->run = &coroutine->run;
    vm->nesting++;
    return coroutine->run.frame;
}

// Leaves the running coroutine suspended at `top`, and returns its resumer's top frame.
DOG_INLINE DogFrame *dog_switch_out(DogVm *vm, DogCoroutine *coroutine, DogFrame *top) {
    DogRun *resumer = coroutine->run.resumer;
    coroutine->run.frame = top;
    coroutine->state = DOG_COROUTINE_YIELDED;
    vm->run = resumer;
    vm->nesting--;
    return resumer->frame;
}

#endif
