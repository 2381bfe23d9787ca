// vm/coroutine.c: making, ending, closing and interrupting coroutines.
//
// The runner's own resume and yield only swap stacks; vm/switch.h has that part.
#include "vm/coroutine.h"

#include "vm/code_map.h"
#include "vm/context.h"
#include "vm/faults.h"
#include "vm/handlers.h"
#include "vm/stack.h"
#include "vm/string.h"
#include "vm/switch.h"
#include "vm/unwind.h"

static DogFrame *first_frame(DogCoroutine *coroutine) {
    return (DogFrame *)(coroutine->slots + coroutine->first_frame);
}

DogCoroutine *dog_coroutine_new(DogVm *vm, const DogType *type, DogRoutine *routine) {
    const DogCode *code = dog_routine_code(vm, routine);
    if (code == NULL || !dog_vm_charge(vm, code->need / DOG_STACK_BYTES_A_STEP)) return NULL;
    const DogType *yielded = routine->type->signature.yield_type;
    uint32_t value_slots = yielded == NULL ? 0 : yielded->value.slot_count;
    uint32_t head_slots = value_slots + routine->output_slots;
    DogCoroutine *coroutine =
        dog_object_new(vm, type, sizeof(DogCoroutine) + head_slots * sizeof(DogSlot) + code->need);
    if (coroutine == NULL) return NULL;
    *coroutine = (DogCoroutine){.object = coroutine->object,
                                .run.context = vm->run->context,
                                .state = DOG_COROUTINE_NEW,
                                .first_frame = head_slots};
    coroutine->run.frame = first_frame(coroutine);
    *coroutine->run.frame = (DogFrame){.caller = (DogFrame *)&dog_coroutine_base,
                                       .step = code->steps - 1,
                                       .code = code,
                                       .outputs = coroutine->slots + value_slots,
                                       .budget = vm->call_depth * DOG_BUDGET_CALL + code->need};
    return coroutine;
}

static void end(DogVm *vm, DogCoroutine *coroutine) {
    coroutine->state = DOG_COROUTINE_DONE;
    coroutine->must_close = false;
    coroutine->run.frame = NULL;
    coroutine->run.context = NULL;
    dog_run_trim(vm, &coroutine->run);
}

DogFrame *dog_coroutine_end_running(DogVm *vm) {
    DogCoroutine *coroutine = dog_run_coroutine(vm->run);
    dog_switch_note(vm, DOG_RING_FINISH, NULL, coroutine);
    DogFrame *resumer = dog_switch_out_quietly(vm, coroutine, NULL);
    end(vm, coroutine);
    return resumer;
}

bool dog_coroutine_admit(DogVm *vm, DogCoroutine *coroutine) {
    if (coroutine->state == DOG_COROUTINE_RUNNING) {
        return dog_vm_throw(vm, DOG_ERROR_BAD_STATE, "the coroutine is already running");
    }
    if (vm->nesting > DOG_NESTING_LIMIT) return dog_throw_nesting(vm);
    dog_barrier_coroutine(vm, coroutine);
    return true;
}

// Makes an admitted coroutine the running one, such that the loop returns to C when it stops.
static DogFrame *switch_in_from_c(DogVm *vm, DogCoroutine *coroutine, DogFrame *base,
                                  DogRingKind why) {
    dog_switch_note(vm, why, vm->run->frame->step, coroutine);
    dog_frame_set_base(base, vm->run->frame);
    return dog_switch_in_quietly(vm, base, coroutine);
}

bool dog_coroutine_resume(DogVm *vm, DogCoroutine *coroutine, bool *yielded) {
    *yielded = false;
    if (coroutine->state == DOG_COROUTINE_DONE) {
        dog_coroutine_drop_value(vm, coroutine);
        return true;
    }
    if (!dog_coroutine_admit(vm, coroutine)) return false;
    coroutine->has_value = false;
    DogFrame base;
    bool finished = dog_handlers_run(vm, switch_in_from_c(vm, coroutine, &base, DOG_RING_RESUME));
    vm->run->frame = base.caller;
    *yielded = finished && coroutine->state == DOG_COROUTINE_YIELDED;
    return finished;
}

void dog_coroutine_drop_value(DogVm *vm, DogCoroutine *coroutine) {
    dog_barrier_coroutine(vm, coroutine);
    coroutine->has_value = false;
}

// Closing throws a signal from where the coroutine is suspended. Each finally block passes it on,
// or replaces it with an error of its own.
static bool run_finally_blocks(DogVm *vm, DogCoroutine *coroutine, DogError *signal) {
    DogFrame base;
    switch_in_from_c(vm, coroutine, &base, DOG_RING_CLOSE);
    DogClosing closing = {.outer = vm->closing, .run = &coroutine->run};
    vm->closing = &closing;
    vm->error = signal;
    DogFrame *landing = dog_unwind(vm);
    bool finished = landing != NULL && dog_handlers_run(vm, landing);
    vm->closing = closing.outer;
    vm->run->frame = base.caller;
    end(vm, coroutine);
    if (finished || vm->halt != DOG_OK || vm->error != signal) return finished;
    vm->error = NULL;
    return true;
}

bool dog_coroutine_close(DogVm *vm, DogCoroutine *coroutine) {
    if (coroutine->state == DOG_COROUTINE_RUNNING) {
        coroutine->must_close = true;
        return true;
    }
    if (coroutine->state != DOG_COROUTINE_YIELDED) {
        dog_barrier_coroutine(vm, coroutine);
        end(vm, coroutine);
        return true;
    }
    DogSlot signal = {
        .error = dog_error_new(vm, &dog_type_error_kinds[DOG_ERROR_FAILURE], dog_string_empty(vm))};
    if (signal.error == NULL || !dog_coroutine_admit(vm, coroutine)) return false;
    signal.error->sites = dog_string_empty(vm); // it needs no trace
    coroutine->must_close = false;
    DogRoot root;
    dog_root_push_objects(vm, &root, &signal, 1);
    bool closed = run_finally_blocks(vm, coroutine, signal.error);
    dog_root_pop(vm, &root);
    return closed;
}

static const DogLabel *find_interrupt(const DogFunction *function, DogText name) {
    for (uint32_t i = 0; i < function->label_count; i++) {
        const DogLabel *label = &function->labels[i];
        if (label->is_interrupt && dog_text_equal(dog_text_of(label->name), name)) {
            return label;
        }
    }
    return NULL;
}

static void copy_shared_registers(DogFrame *to, const DogFrame *from) {
    const DogFunction *function = from->code->routine->function;
    for (uint32_t i = 0; i < function->variable_count; i++) {
        const DogVariable *variable = &function->variables[i];
        if (!variable->is_shared || variable->place != DOG_PLACE_REGISTER) continue;
        dog_slots_copy(to->slots + variable->slot, from->slots + variable->slot,
                       variable->type->value.slot_count);
    }
}

// The spawned function's frame may have callees right above it, where an interrupt's own calls
// would go. So the interrupt runs in a stand-in at the top of the stack, which hands the shared
// variables back when it ends. Nothing else can look at them meanwhile, as the coroutine counts as
// running.
static bool run_interrupt(DogVm *vm, DogFrame *bottom, uint32_t entry) {
    const DogCode *code = bottom->code;
    DogFrame *top = vm->run->frame;
    DogFrame *stand_in = dog_frame_push(vm, top, code, bottom->outputs);
    if (stand_in == NULL) return false;
    copy_shared_registers(stand_in, bottom);
    dog_instrument_stand_in(stand_in, bottom);
    uint32_t unit = dog_function_unit_at(code->routine->function, entry);
    *dog_frame_unit(stand_in, unit) = (DogUnitState){dog_code_base.steps, vm->run->context};
    if (code->map->context_slot != DOG_NONE) {
        stand_in->slots[code->map->context_slot].context = vm->run->context;
    }
    stand_in->step = code->steps + code->map->starts[entry] - 1;
    DogFrame base;
    dog_frame_set_base(&base, top);
    stand_in->caller = &base;
    bool finished = dog_handlers_run(vm, stand_in);
    vm->run->frame = top;
    copy_shared_registers(bottom, stand_in);
    return finished;
}

static bool inject_interrupt(DogVm *vm, DogCoroutine *coroutine, uint32_t entry) {
    DogContext *callers = vm->run->context;
    DogSlot own = {.context = coroutine->run.context};
    DogRoot root;
    dog_root_push_objects(vm, &root, &own, 1);
    DogFrame *top = dog_switch_in_quietly(vm, vm->run->frame, coroutine);
    bool finished = dog_context_overlay(vm, &coroutine->run.context, callers) &&
                    run_interrupt(vm, first_frame(coroutine), entry);
    coroutine->run.context = own.context;
    dog_switch_out_quietly(vm, coroutine, top);
    dog_root_pop(vm, &root);
    if (vm->halt != DOG_OK) end(vm, coroutine);
    return finished;
}

// A close that was asked for during an interrupt comes after it; an error from it is the later one.
static bool close_after_interrupt(DogVm *vm, DogCoroutine *coroutine, bool finished) {
    DogSlot pending = {.error = finished ? NULL : vm->error};
    DogRoot root;
    dog_root_push_objects(vm, &root, &pending, 1);
    bool closed = dog_coroutine_close(vm, coroutine);
    dog_root_pop(vm, &root);
    if (closed) vm->error = pending.error;
    return closed && finished;
}

bool dog_coroutine_interrupt(DogVm *vm, DogCoroutine *coroutine, DogText name, bool *found) {
    *found = false;
    if (coroutine->state == DOG_COROUTINE_DONE) return true;
    if (!dog_coroutine_admit(vm, coroutine)) return false;
    const DogLabel *entry = find_interrupt(first_frame(coroutine)->code->routine->function, name);
    if (entry == NULL) return true;
    if (coroutine->state == DOG_COROUTINE_NEW) {
        return dog_vm_throw(vm, DOG_ERROR_BAD_STATE,
                            "the coroutine cannot be interrupted before its first resume");
    }
    *found = true;
    size_t noted = dog_switch_note(vm, DOG_RING_INTERRUPT, vm->run->frame->step, coroutine);
    vm->ring.words[2][noted].address = entry->name;
    bool finished = inject_interrupt(vm, coroutine, entry->instruction);
    return coroutine->must_close ? close_after_interrupt(vm, coroutine, finished) : finished;
}

void dog_coroutine_mark(DogVm *vm, DogCoroutine *coroutine) {
    dog_run_mark(vm, &coroutine->run);
    const DogType *yielded = dog_object_type(&coroutine->object)->element;
    if (coroutine->has_value && yielded != NULL) {
        dog_heap_mark_values(vm, &yielded->value, coroutine->slots, 1);
    }
}

void dog_coroutine_release(DogVm *vm, DogCoroutine *coroutine) {
    dog_run_forget(vm, coroutine);
    end(vm, coroutine);
}
