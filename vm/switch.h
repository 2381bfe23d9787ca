// vm/switch.h: swapping a coroutine's stack in and out. None of this makes a call.
#ifndef DOG_VM_SWITCH_H
#define DOG_VM_SWITCH_H

#include "vm/object.h"

// Whether it may be switched in as it is. If not, dog_coroutine_admit has more to say or do.
DOG_INLINE bool dog_switch_is_ready(const DogVm *vm, const DogCoroutine *coroutine) {
    return coroutine->state < DOG_COROUTINE_RUNNING && vm->nesting <= DOG_NESTING_LIMIT &&
           !dog_barrier_needs_scan(vm, coroutine);
}

// Leaves `top` as the top of the running stack, and returns the coroutine's.
DOG_INLINE DogFrame *dog_switch_in_quietly(DogVm *vm, DogFrame *top, DogCoroutine *coroutine) {
    DogRun *resumer = vm->run;
    resumer->frame = top;
    coroutine->run.resumer = resumer;
    coroutine->state = DOG_COROUTINE_RUNNING;
    vm->run = &coroutine->run;
    vm->nesting++;
    return coroutine->run.frame;
}

// Leaves the running coroutine suspended at `top`, and returns its resumer's top frame.
DOG_INLINE DogFrame *dog_switch_out_quietly(DogVm *vm, DogCoroutine *coroutine, DogFrame *top) {
    DogRun *resumer = coroutine->run.resumer;
    coroutine->run.frame = top;
    coroutine->state = DOG_COROUTINE_YIELDED;
    vm->run = resumer;
    vm->nesting--;
    return resumer->frame;
}

// Notes what the frame at `site` does to the coroutine. Returns the entry's index.
DOG_INLINE size_t dog_switch_note(DogVm *vm, DogRingKind kind, const DogStep *site,
                                  const DogCoroutine *coroutine) {
    return dog_ring_note_pair(&vm->ring, kind, site, coroutine, dog_coroutine_code(coroutine));
}

// The same two for a resume and a yield, which the ring hears of. `top` has its step up to date.
DOG_INLINE DogFrame *dog_switch_in(DogVm *vm, DogFrame *top, DogCoroutine *coroutine) {
    const DogStep *site = top->step;
    DogFrame *frame = dog_switch_in_quietly(vm, top, coroutine);
    dog_switch_note(vm, DOG_RING_RESUME, site, coroutine);
    return frame;
}

DOG_INLINE DogFrame *dog_switch_out(DogVm *vm, DogCoroutine *coroutine, DogFrame *top) {
    dog_ring_note(&vm->ring, DOG_RING_YIELD, top->step);
    return dog_switch_out_quietly(vm, coroutine, top);
}

#endif
