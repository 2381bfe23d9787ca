// vm/coroutine.h: coroutines, each with a small register stack of its own.
//
// A suspended coroutine has no state on the C stack. These work inside a host's call, and return
// false or NULL after a throw or a halt.
#ifndef DOG_VM_COROUTINE_H
#define DOG_VM_COROUTINE_H

#include "vm/frame.h"

typedef enum DogCoroutineState {
    DOG_COROUTINE_YIELDED,
    DOG_COROUTINE_NEW,
    DOG_COROUTINE_RUNNING,
    DOG_COROUTINE_DONE,
} DogCoroutineState;

struct DogCoroutine {
    DogObject object;
    DogRun run;     // `frame` is NULL once it is done
    uint8_t state;  // a DogCoroutineState
    bool has_value; // the last resume yielded
    bool must_close;
    uint8_t scanned; // the collector's: the cycle in which it last marked this coroutine's insides
    uint32_t first_frame; // where the bottom frame starts, in `slots`
    DogSlot slots[];      // the yielded value, the dropped results, and the stack's first room
};

// The caller then writes the inputs to the bottom frame, `run.frame`, before anything allocates.
DogCoroutine *dog_coroutine_new(DogVm *vm, const DogType *type, DogRoutine *routine);

bool dog_coroutine_resume(DogVm *vm, DogCoroutine *coroutine, bool *yielded);
bool dog_coroutine_close(DogVm *vm, DogCoroutine *coroutine);
bool dog_coroutine_interrupt(DogVm *vm, DogCoroutine *coroutine, DogText name, bool *found);

// Of the function that it was spawned with, even once it is done.
static inline const DogCode *dog_coroutine_code(const DogCoroutine *coroutine) {
    return ((const DogFrame *)(coroutine->slots + coroutine->first_frame))->code;
}

// The coroutine whose stack this is.
static inline DogCoroutine *dog_run_coroutine(DogRun *run) {
    return (DogCoroutine *)((char *)run - offsetof(DogCoroutine, run));
}

// For the runner. The first readies one that is not done to be switched in, or throws. The second
// ends the running one and returns its resumer's top frame.
bool dog_coroutine_admit(DogVm *vm, DogCoroutine *coroutine);
DogFrame *dog_coroutine_end_running(DogVm *vm);
void dog_coroutine_drop_value(DogVm *vm, DogCoroutine *coroutine);

// For the collector: marks its stack and value, and frees its chunks when it is swept.
void dog_coroutine_mark(DogVm *vm, DogCoroutine *coroutine);
void dog_coroutine_release(DogVm *vm, DogCoroutine *coroutine);

#endif
