// vm/native_run.c: what native code leaves to the runtime: growth, events, calls of routines that
// it does not know, and the ends of coroutines.
//
// Frames of native code and of events are driven from here. The runner's loop is entered only for a
// frame of expanded code.
#include "vm/array.h"
#include "vm/event_state.h"
#include "vm/handlers.h"
#include "vm/native.h"
#include "vm/runner.h"
#include "vm/stack.h"
#include "vm/unwind.h"

void *dog_native_new(DogVm *vm, DogFrame *frame, const DogType *type, size_t size) {
    vm->run->frame = frame;
    return dog_heap_new(vm, type, size);
}

bool dog_native_grow(DogVm *vm, DogFrame *frame, DogArray *array) {
    vm->run->frame = frame;
    return dog_array_grow(vm, array, 1);
}

DogFrame *dog_native_push_far(DogVm *vm, DogFrame *top, const DogCode *code) {
    // With no call left, this throws, and then the inputs are needed no more.
    uint32_t hold = top->budget >= DOG_BUDGET_CALL;
    vm->run->frame = top;
    vm->heap.holds += hold;
    DogFrame *frame = dog_frame_take_far(vm, top, code);
    vm->heap.holds -= hold;
    return frame == NULL ? NULL : dog_frame_link(frame, top, code);
}

DogFrame *dog_native_open_slowly(DogVm *vm, DogFrame *top, DogRoutine *routine, DogSlot *outputs) {
    vm->run->frame = top;
    const DogCode *code = dog_routine_code(vm, routine);
    return code == NULL ? NULL : dog_frame_push(vm, top, code, outputs);
}

// Ends the events among the frames above `top`.
static bool abandon(DogVm *vm, DogFrame *top, const DogFrame *frame) {
    for (; frame != top; frame = frame->caller) {
        if (frame->code->kind == DOG_CODE_EVENT) dog_event_abandon(vm, frame);
    }
    vm->run->frame = top;
    return false;
}

// The allowance of C stack bounds this, so it does not count toward the limit on nesting.
static bool finish_in_runner(DogVm *vm, DogFrame *top, DogFrame *frame) {
    vm->nesting--;
    bool finished = dog_runner_finish(vm, top, frame);
    vm->nesting++;
    return finished;
}

bool dog_native_finish(DogVm *vm, DogFrame *top, DogFrame *frame) {
    if (DOG_UNLIKELY(--vm->fuel < 0 || dog_stack_pointer() < vm->native.stack_limit)) {
        vm->run->frame = top;
        if (!dog_native_check_stack(vm) || !dog_vm_refuel(vm)) return abandon(vm, top, frame);
    }
    while (frame != top) {
        const DogCode *code = frame->code;
        DogFrame *next = NULL;
        if (code->kind == DOG_CODE_GATE) {
            next = code->native(vm, code->links, frame);
        } else if (code->kind == DOG_CODE_EVENT) {
            vm->run->frame = frame;
            next = dog_event_advance(vm, frame);
        } else {
            return finish_in_runner(vm, top, frame);
        }
        if (DOG_UNLIKELY(next == NULL)) return abandon(vm, top, frame);
        frame = next;
    }
    return true;
}

bool dog_native_store(DogVm *vm, DogFrame *top, DogSet *set, uint32_t property, uint32_t offset,
                      const DogType *part, const DogSlot *value) {
    vm->run->frame = top;
    DogFrame *frame =
        dog_event_store(vm, top, set, dog_set_property(set, property), offset, part, value);
    return frame == top || (frame != NULL && dog_native_finish(vm, top, frame));
}

// Steps an event in its quick form for as long as its hearers are native.
DOG_INLINE bool settle_scalar(DogVm *vm, DogFrame *top, DogFrame *event) {
    for (;;) {
        DogFrame *next = dog_event_step(vm, event, true);
        if (next == top) return true;
        if (next == event) continue;
        if (DOG_UNLIKELY(next == NULL)) return dog_native_finish(vm, top, event);
        const DogCode *code = next->code;
        if (DOG_UNLIKELY(code->kind != DOG_CODE_GATE || --vm->fuel < 0)) {
            return dog_native_finish(vm, top, next);
        }
        if (DOG_UNLIKELY(code->native(vm, code->links, next) == NULL)) {
            return abandon(vm, top, event);
        }
    }
}

bool dog_native_store_scalar(DogVm *vm, DogFrame *top, DogSet *set, uint32_t index, DogSlot value) {
    const DogProperty *property = dog_set_property(set, index);
    DogSlot *place = set->fields + property->offset;
    if (DOG_UNLIKELY(property->is_double) && !dog_double_changes(*place, value)) {
        *place = value;
        return true;
    }
    bool has_stack = dog_stack_pointer() >= vm->native.stack_limit;
    DogFrame *event = has_stack ? dog_event_open(vm, top, set, property, NULL, true) : NULL;
    if (DOG_UNLIKELY(event == NULL)) {
        DogSlot copy = value;
        return dog_native_store(vm, top, set, index, property->offset, property->type, &copy);
    }
    dog_event_store_word(vm, top->step, set, property, value);
    if (event == top) return true;
    *dog_event_value(dog_event_of(event), DOG_MOMENT_NOW, true) = value;
    return settle_scalar(vm, top, event);
}

int dog_native_resume_slowly(DogVm *vm, DogFrame *top, DogCoroutine *coroutine) {
    vm->run->frame = top;
    bool yielded = false;
    if (!dog_native_check_stack(vm) || !dog_coroutine_resume(vm, coroutine, &yielded)) return -1;
    return yielded;
}

int dog_native_take_over(DogVm *vm, DogFrame *frame) {
    if (frame == &dog_coroutine_base) {
        dog_coroutine_end_running(vm);
        return 0;
    }
    DogCoroutine *coroutine = dog_run_coroutine(vm->run);
    DogRun *resumer = vm->run->resumer;
    DogFrame base;
    dog_frame_set_base(&base, resumer->frame);
    resumer->frame = &base;
    if (frame == NULL) frame = dog_unwind(vm);
    bool finished = frame != NULL && dog_handlers_run(vm, frame);
    resumer->frame = base.caller;
    return finished ? coroutine->state == DOG_COROUTINE_YIELDED : -1;
}

int dog_native_close(DogVm *vm, DogCoroutine *coroutine) {
    return dog_coroutine_close(vm, coroutine) ? 0 : -1;
}
