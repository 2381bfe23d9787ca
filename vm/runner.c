// vm/runner.c: the ways into the runner's loop from C.
#include "vm/runner.h"

#include "vm/faults.h"
#include "vm/host_stack.h"
#include "vm/object.h"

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

bool dog_callback_run(DogVm *vm, DogCallback *callback) {
    DogFrame *frame = callback->frame;
    const DogClosure *closure = callback->closure;
    if (closure != NULL) dog_slots_copy(frame->slots, closure->bound, closure->bound_slots);
    frame->step = frame->code->steps - 1;
    frame->outputs = callback->outputs;
    bool finished = dog_runner_run_called(vm, frame);
    vm->run->frame = callback->base.caller;
    return finished;
}

void dog_callback_close(DogVm *vm) { vm->nesting--; }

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

DogStatus dog_runner_enter(DogVm *vm, bool (*work)(DogVm *vm, void *context), void *context) {
    if (vm->run == NULL) {
        dog_host_stack_open(vm);
        return dog_host_stack_close(vm, work(vm, context));
    }
    if (vm->halt != DOG_OK) return vm->halt;
    DogSlot saved = {.context = vm->run->context};
    DogRoot root;
    dog_root_push_objects(vm, &root, &saved, 1);
    vm->run->context = vm->host_context;
    bool finished = work(vm, context);
    vm->run->context = saved.context;
    dog_root_pop(vm, &root);
    return dog_runner_status(vm, finished);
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
    dog_callback_close(vm);
    return finished;
}

DogStatus dog_runner_call(DogVm *vm, DogRoutine *routine, const DogSlot *inputs, DogSlot *outputs) {
    if (vm->run == NULL && dog_host_stack_fits(routine->code)) {
        dog_slots_copy(dog_host_stack_inputs(vm), inputs, routine->input_slots);
        return dog_host_stack_call(vm, routine->code, outputs);
    }
    Call call = {routine, inputs, outputs};
    dog_ring_note_inputs(&vm->ring, &routine->type->signature, inputs);
    dog_ring_note_call(&vm->ring, DOG_RING_HOST_CALL, dog_vm_site(vm), routine, NULL, 0);
    return dog_runner_enter(vm, run_call, &call);
}

const DogCode *dog_runner_event_code(DogVm *vm, uint32_t slot_count, bool is_scalar) {
    DogCode *code = dog_arena_take(&vm->arena, 1, sizeof(DogCode) + sizeof(DogStep));
    code->size = code->need = (uint32_t)(sizeof(DogFrame) + slot_count * sizeof(DogSlot));
    code->kind = DOG_CODE_EVENT;
    code->steps[0].handler =
        dog_step_handler(is_scalar ? DOG_STEP_advance_scalar_nnn : DOG_STEP_advance_event_nnn);
    return code;
}
