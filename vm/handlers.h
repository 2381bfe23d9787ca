// vm/handlers.h: the runner's loop, as the rest of the VM sees it.
#ifndef DOG_VM_HANDLERS_H
#define DOG_VM_HANDLERS_H

#include "vm/frame.h"
#include "vm/step.h"

// Runs from `step` until control reaches a base frame. Returns false if an error or a halt did.
bool dog_handlers_run_at(DogVm *vm, DogFrame *frame, const DogStep *step);

// The same, after the frame's own step, which a caller that has just set it need not load.
DOG_INLINE bool dog_handlers_run(DogVm *vm, DogFrame *frame) {
    return dog_handlers_run_at(vm, frame, frame->step + 1);
}

typedef void DogAnyHandler(void);

DogAnyHandler *dog_step_handler(DogStepKind kind);

// A fused handler does the work of several steps in a row. They all keep their operands and their
// own handlers, so a jump may land among them, and an error is charged to the right one.
enum { DOG_LONGEST_FUSION = 4 };

// Returns the handler that runs `length` steps of these kinds, or NULL if there is none.
DogAnyHandler *dog_fused_handler(const uint16_t *kinds, uint32_t length);

#endif
