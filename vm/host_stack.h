// vm/host_stack.h: the stack of the host's outermost call.
//
// It lives in the VM and keeps its base frame and one chunk between calls, so the call that a game
// makes every frame has little to set up. All of that call is inline.
#ifndef DOG_VM_HOST_STACK_H
#define DOG_VM_HOST_STACK_H

#include "vm/runner.h"
#include "vm/stack.h"

DOG_INLINE DogFrame *dog_host_stack_base(DogVm *vm) { return (DogFrame *)vm->host_stack.room; }

// Sets the limit on the depth of calls too. It comes before the first call, as it drops any chunk.
static inline void dog_host_stack_init(DogVm *vm, uint32_t call_depth) {
    DogFrame *base = dog_host_stack_base(vm);
    vm->call_depth = call_depth;
    vm->host_stack.run = (DogRun){.frame = base};
    dog_frame_set_base(base, NULL);
    base->budget = call_depth * DOG_BUDGET_CALL + sizeof vm->host_stack.room;
}

DOG_INLINE void dog_host_stack_open(DogVm *vm) {
    vm->run = &vm->host_stack.run;
    vm->run->frame = dog_host_stack_base(vm);
    vm->run->context = vm->host_context;
    vm->error = NULL;
    vm->halt = DOG_OK;
    dog_native_open_stack(&vm->native);
}

DOG_INLINE DogStatus dog_host_stack_close(DogVm *vm, bool finished) {
    vm->run = NULL;
    DogStatus status = dog_runner_status(vm, finished);
    if (DOG_UNLIKELY(vm->host_stack.run.chunks != NULL)) return dog_host_stack_trim(vm, status);
    return status;
}

// Whether the code is expanded and its frame fits the room. Between calls nothing can then fail or
// collect before it starts, so the caller may write its inputs in place and use the call below.
DOG_INLINE bool dog_host_stack_fits(const DogCode *code) {
    return code->need <= DOG_HOST_STACK_BYTES - sizeof(DogFrame);
}

DOG_INLINE DogSlot *dog_host_stack_inputs(DogVm *vm) { return dog_host_stack_base(vm)[1].slots; }

// As dog_runner_call.
DOG_INLINE DogStatus dog_host_stack_call(DogVm *vm, const DogCode *code, DogSlot *outputs) {
    const DogRoutine *routine = code->routine;
    DogFrame *base = dog_host_stack_base(vm), *frame = dog_frame_link(base + 1, base, code);
    frame->outputs = outputs;
    frame->budget = base->budget - sizeof *base - DOG_BUDGET_CALL;
    dog_ring_note_call(&vm->ring, DOG_RING_HOST_CALL, NULL, routine, frame->slots,
                       routine->input_slots);
    dog_host_stack_open(vm);
    vm->nesting = 1;
    bool finished = dog_runner_run_called(vm, frame);
    vm->nesting = 0;
    return dog_host_stack_close(vm, finished);
}

#endif
