// vm/native_run.c: what native code leaves to the runtime: growth, events, calls of routines that
// it does not know, and the ends of coroutines.
//
// Frames of native code and of events are driven from here. The runner's loop is entered only for a
// frame of expanded code.
#include "vm/array.h"
#include "vm/handlers.h"
#include "vm/native_event.h"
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

bool dog_native_insert(DogVm *vm, DogFrame *frame, DogTable *table, const DogSlot *key,
                       const DogSlot *value) {
    vm->run->frame = frame;
    return dog_table_insert(vm, table, key, value);
}

DogFrame *dog_native_push_far(DogVm *vm, DogFrame *top, const DogCode *code, const DogSlot *live,
                              const char *kinds, uint32_t count) {
    DogLayout layout = {count, true, (const uint8_t *)kinds};
    DogRoot root;
    dog_root_push(vm, &root, &layout, live, count != 0);
    vm->run->frame = top;
    DogFrame *frame = dog_frame_take_far(vm, top, code);
    dog_root_pop(vm, &root);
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

// Runs what a store gave to its end. A store that found no fuel in generated code comes here too.
static bool finish_store(DogVm *vm, DogFrame *top, DogFrame *frame) {
    return frame != NULL && dog_native_finish(vm, top, frame);
}

bool dog_native_store(DogVm *vm, DogFrame *top, DogSet *set, uint32_t property, uint32_t offset,
                      const DogType *part, const DogSlot *value) {
    vm->run->frame = top;
    return finish_store(
        vm, top,
        dog_event_store(vm, top, set, dog_set_property(set, property), offset, part, value));
}

bool dog_native_store_key(DogVm *vm, DogFrame *top, DogTable *table, DogSlot key,
                          const DogSlot *value) {
    DogSlot removed;
    vm->run->frame = top;
    return finish_store(vm, top,
                        value != NULL ? dog_event_set_key(vm, top, table, &key, value)
                                      : dog_event_remove_key(vm, top, table, &key, &removed));
}

bool dog_native_hand_over(DogVm *vm, DogFrame *top, const DogSlot *change) {
    const DogEvent *begun = vm->event;
    const DogProperty *property = begun->property;
    vm->event = begun->outer;
    vm->run->frame = top;
    DogFrame *frame = dog_frame_push(vm, top, property->event_code, NULL);
    if (frame == NULL) return false;
    DogEvent *event = dog_event_of(frame);
    *event = (DogEvent){.outer = begun->outer,
                        .set = begun->set,
                        .property = property,
                        .rounds = (uint8_t)((property->handler_count != 0) + begun->is_hearing),
                        .is_stored = begun->is_stored,
                        .is_hearing = begun->is_hearing,
                        .next_watch = begun->next_watch,
                        .last_watch = begun->is_hearing ? begun->last_watch : NULL};
    size_t width = dog_event_value_slots(property, false);
    dog_slots_copy(dog_event_value(event, DOG_MOMENT_KNOWN, false), change, width);
    dog_slots_copy(dog_event_value(event, DOG_MOMENT_OLD, false), change,
                   2 * width + property->key_slots);
    vm->event = event;
    return dog_native_finish(vm, top, frame);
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
