// vm/unwind.h: carrying an error to its handler.
#ifndef DOG_VM_UNWIND_H
#define DOG_VM_UNWIND_H

#include "vm/frame.h"

// A coroutine that is being closed. Its pending catches are skipped, but not those that its finally
// blocks enter, so this marks where the one kind ends and the other begins.
typedef struct DogClosing {
    struct DogClosing *outer;
    const DogRun *run;
    const DogFrame *frame; // that runs the current finally block; NULL before the first
    uint32_t handler;      // the one that comes after that block
} DogClosing;

// Drops frames, events and coroutines from the top of `vm->run` until a handler takes `vm->error`,
// and returns its frame, ready to go on. Returns NULL on reaching a base frame; a halt always does.
DogFrame *dog_unwind(DogVm *vm);

// Whether a catch would take `vm->error` before it reached the host or a function of the host's,
// if every finally block on the way passed it on. Changes nothing.
bool dog_unwind_is_caught(DogVm *vm);

#endif
