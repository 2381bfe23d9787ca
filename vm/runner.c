// vm/runner.c: the ways into the runner's loop from C.
#include "vm/runner.h"

#include "vm/faults.h"
#include "vm/handlers.h"
#include "vm/object.h"
#include "vm/stack.h"

bool dog_callback_open(DogVm *vm, DogCallback *callback, DogRoutine *routine,
                       const DogClosure *closure) {
    if (DOG_UNLIKELY(vm->nesting > DOG_NESTING_LIMIT)) {
        dog_throw_nesting(vm);
        return false;
    }
    const DogCode *code = dog_routine_code(vm, routine);
    DogFrame *top = vm->run->frame;
    DogFrame *frame = code == NULL ? NULL : dog_frame_push(vm, top, code, NULL);
    if (frame == NULL) return false;
    vm->nesting++;
    dog_frame_set_base(&callback->base, top);
    frame->caller = &callback->base;
    callback->frame = frame;
    callback->closure = closure;
    callback->inputs = frame->slots + (closure == NULL ? 0 : closure->bound_slots);
    callback->outputs = callback->room;
    return true;
}

// A native function needs no loop. Its caller counts the step, since it may count none itself.
DOG_INLINE bool run_called(DogVm *vm, DogFrame *frame) {
    const DogCode *code = frame->code;
    if (code->kind != DOG_CODE_GATE || vm->fuel <= 0) return dog_handlers_run(vm, frame);
    vm->fuel--;
    return code->native(vm, code->links, frame) != NULL;
}

bool dog_callback_run(DogVm *vm, DogCallback *callback) {
    DogFrame *frame = callback->frame;
    const DogClosure *closure = callback->closure;
    if (closure != NULL) dog_slots_copy(frame->slots, closure->bound, closure->bound_slots);
    frame->step = frame->code->steps - 1;
    frame->outputs = callback->outputs;
    bool finished = run_called(vm, frame);
    vm->run->frame = callback->base.caller;
    return finished;
}

void dog_callback_close(DogVm *vm, DogCallback *callback) {
    (void)callback;
    vm->nesting--;
}

bool dog_runner_finish(DogVm *vm, DogFrame *top, DogFrame *frame) {
    DogFrame base;
    dog_frame_set_base(&base, top);
    DogFrame *lowest = frame;
    while (lowest->caller != top) lowest = lowest->caller;
    lowest->caller = &base;
    vm->nesting++;
    bool finished = dog_handlers_run(vm, frame);
    vm->nesting--;
    vm->run->frame = top;
    return finished;
}

static DogStatus status_of(const DogVm *vm, bool finished) {
    if (vm->halt != DOG_OK) return vm->halt;
    return finished ? DOG_OK : DOG_THROWN;
}

// The stack of the host's outermost call. A function that has one is kept out of line, so that
// nested calls do not each reserve its room.
typedef struct HostStack {
    DogRun run;
    DogSlot room[DOG_HOST_STACK_BYTES / sizeof(DogSlot)];
} HostStack;

// Returns the base frame. The stack starts with the chunk that the last one left.
DOG_INLINE DogFrame *open_stack(DogVm *vm, HostStack *stack) {
    DogFrame *base = (DogFrame *)stack->room;
    vm->run = &stack->run;
    vm->error = NULL;
    vm->halt = DOG_OK;
    stack->run = (DogRun){.frame = base, .context = vm->host_context, .chunks = vm->spare_chunk};
    vm->spare_chunk = NULL;
    dog_native_open_stack(&vm->native);
    dog_frame_set_base(base, NULL);
    base->budget = vm->call_depth * DOG_BUDGET_CALL + sizeof stack->room;
    return base;
}

DOG_INLINE DogStatus close_stack(DogVm *vm, HostStack *stack, bool finished) {
    vm->run = NULL;
    if (DOG_UNLIKELY(stack->run.chunks != NULL)) dog_run_leave_spare(vm, &stack->run);
    return status_of(vm, finished);
}

static __attribute__((noinline)) DogStatus
enter_outermost(DogVm *vm, bool (*work)(DogVm *vm, void *context), void *context) {
    HostStack stack;
    open_stack(vm, &stack);
    return close_stack(vm, &stack, work(vm, context));
}

DogStatus dog_runner_enter(DogVm *vm, bool (*work)(DogVm *vm, void *context), void *context) {
    if (vm->run == NULL) return enter_outermost(vm, work, context);
    if (vm->halt != DOG_OK) return vm->halt;
    DogSlot saved = {.context = vm->run->context};
    DogRoot root;
    dog_root_push_objects(vm, &root, &saved, 1);
    vm->run->context = vm->host_context;
    bool finished = work(vm, context);
    vm->run->context = saved.context;
    dog_root_pop(vm, &root);
    return status_of(vm, finished);
}

typedef struct Call {
    DogRoutine *routine;
    const DogSlot *inputs;
    DogSlot *outputs;
} Call;

static bool run_call(DogVm *vm, void *context) {
    const Call *call = context;
    DogCallback callback;
    // The inputs have no root until they are in the frame.
    vm->heap.holds++;
    bool opened = dog_callback_open(vm, &callback, call->routine, NULL);
    vm->heap.holds--;
    if (!opened) return false;
    dog_slots_copy(callback.inputs, call->inputs, call->routine->input_slots);
    callback.outputs = call->outputs;
    bool finished = dog_callback_run(vm, &callback);
    dog_callback_close(vm, &callback);
    return finished;
}

DogStatus dog_runner_call_anywhere(DogVm *vm, DogRoutine *routine, const DogSlot *inputs,
                                   DogSlot *outputs) {
    Call call = {routine, inputs, outputs};
    dog_ring_note_inputs(&vm->ring, &routine->type->signature, inputs);
    dog_ring_note_call(&vm->ring, DOG_RING_HOST_CALL, dog_vm_site(vm), routine, NULL, 0);
    return dog_runner_enter(vm, run_call, &call);
}

__attribute__((noinline)) DogStatus dog_runner_call_outermost(DogVm *vm, const DogRoutine *routine,
                                                              const DogSlot *inputs,
                                                              DogSlot *outputs) {
    HostStack stack;
    DogFrame *base = open_stack(vm, &stack), *frame = base + 1;
    const DogCode *code = routine->code;
    *frame = (DogFrame){.caller = base,
                        .step = code->steps - 1,
                        .code = code,
                        .outputs = outputs,
                        .budget = base->budget - sizeof *base - DOG_BUDGET_CALL};
    dog_slots_copy(frame->slots, inputs, routine->input_slots);
    dog_ring_note_call(&vm->ring, DOG_RING_HOST_CALL, NULL, routine, inputs, routine->input_slots);
    vm->nesting = 1;
    bool finished = run_called(vm, frame);
    vm->nesting = 0;
    return close_stack(vm, &stack, finished);
}

const DogCode *dog_runner_event_code(DogVm *vm, uint32_t slot_count, bool is_scalar) {
    DogCode *code = dog_arena_take(&vm->arena, 1, sizeof(DogCode) + sizeof(DogStep));
    code->size = code->need = (uint32_t)(sizeof(DogFrame) + slot_count * sizeof(DogSlot));
    code->kind = DOG_CODE_EVENT;
    code->steps[0].handler =
        dog_step_handler(is_scalar ? DOG_STEP_advance_scalar_nnn : DOG_STEP_advance_event_nnn);
    return code;
}
