// vm/runner.h: calling script code from C.
//
// A host's call returns a status. Inside one, a built-in calls back and gets a bool, with the error
// or the halt left in the VM to pass on.
#ifndef DOG_VM_RUNNER_H
#define DOG_VM_RUNNER_H

#include "vm/handlers.h"
#include "vm/vm.h"

DOG_INLINE DogStatus dog_runner_status(const DogVm *vm, bool finished) {
    if (DOG_UNLIKELY(vm->halt != DOG_OK)) return vm->halt;
    return DOG_LIKELY(finished) ? DOG_OK : DOG_THROWN;
}

// Runs a frame that C code has just made. A native function needs no loop, but its step is counted
// here, since it may count none itself.
DOG_INLINE bool dog_runner_run_called(DogVm *vm, DogFrame *frame) {
    const DogCode *code = frame->code;
    if (DOG_LIKELY(code->kind != DOG_CODE_GATE) || vm->fuel <= 0) {
        return dog_handlers_run(vm, frame);
    }
    vm->fuel--;
    return code->native(vm, code->links, frame) != NULL;
}

// Runs `work` as one call from the host: on the host's stack if it is the outermost, and starting
// with what the host provided. After DOG_THROWN the error is `vm->error` until the next call.
DogStatus dog_runner_enter(DogVm *vm, bool (*work)(DogVm *vm, void *context), void *context);

// One call from the host. The inputs need no other root; the outputs have none afterwards.
DogStatus dog_runner_call(DogVm *vm, DogRoutine *routine, const DogSlot *inputs, DogSlot *outputs);

// Calls one routine any number of times from inside a host's call:
//
//     DogCallback less;
//     if (!dog_callback_open(vm, &less, closure->routine, closure)) return false;
//     ... write less.inputs; ok = dog_callback_run(vm, &less); read less.outputs ...
//     dog_callback_close(vm);
//
// Nothing may allocate between writing the inputs and the run, nor between the run and using the
// outputs. The routine does not yield.
typedef struct DogCallback {
    DogSlot *inputs, *outputs;
    DogFrame *frame;
    const DogClosure *closure; // which the caller roots; NULL if the inputs are all given
    DogSlot room[2];           // `outputs` starts here; point it elsewhere for wider results
    DogFrame base;
} DogCallback;

bool dog_callback_open(DogVm *vm, DogCallback *callback, DogRoutine *routine,
                       const DogClosure *closure);
bool dog_callback_run(DogVm *vm, DogCallback *callback);
void dog_callback_close(DogVm *vm);

// Runs the frames that were just pushed on `top`, of which `frame` is the highest, until they
// return.
bool dog_runner_finish(DogVm *vm, DogFrame *top, DogFrame *frame);

// The code of an event frame with room for `slot_count` slots: each time the frame goes on, the
// runner advances its event. Allocates from the VM's arena, so needs protection.
const DogCode *dog_runner_event_code(DogVm *vm, uint32_t slot_count, bool is_scalar);

#endif
