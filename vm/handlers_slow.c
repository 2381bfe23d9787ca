// vm/handlers_slow.c: what steps leave to others: errors, growth, events, and the loop's exits.
#include "vm/code_map.h"
#include "vm/event.h"
#include "vm/stack.h"
#include "vm/step_work.h"
#include "vm/unwind.h"

// Defines a handler from an inline function that gives the next one.
#define SLOW_HANDLER(name)                                                                         \
    DOG_INLINE DogHandler *handle_##name(DogMachine *m);                                           \
    bool dog_slow_##name(DOG_MACHINE_PARAMETERS) {                                                 \
        DOG_MACHINE_ENTER(m);                                                                      \
        DOG_MACHINE_JUMP(m, handle_##name(&m));                                                    \
    }                                                                                              \
    DOG_INLINE DogHandler *handle_##name(DogMachine *m)

// Calls that need the address of a local stay out of line, so that their handler's jump stays one.
#define OUT_OF_LINE static DOG_NO_INLINE

DOG_INLINE DogHandler *next_step(DogMachine *m) {
    m->step++;
    return dog_machine_dispatch(m);
}

DOG_INLINE DogHandler *next_step_unless_failed(DogMachine *m, bool finished) {
    m->fuel = m->vm->fuel;
    return finished ? next_step(m) : dog_slow_fail;
}

// The machine has been saved, and the VM holds the error or the halt.
DOG_NO_INLINE bool dog_slow_fail(DOG_MACHINE_PARAMETERS) {
    DOG_MACHINE_ENTER(m);
    DogFrame *landing = dog_unwind(vm);
    if (landing == NULL) return false;
    DOG_MACHINE_JUMP(m, dog_machine_go_on(&m, landing));
}

// `detail` is the DogFault.
SLOW_HANDLER(fault) {
    dog_machine_save(m);
    dog_throw_fault(m->vm, (DogFault)m->detail.integer);
    return dog_slow_fail;
}

// `detail` is the DogCheck, and `word` its number.
SLOW_HANDLER(check) {
    dog_machine_save(m);
    dog_throw_check(m->vm, (DogCheck)m->detail.integer, m->word.integer);
    return dog_slow_fail;
}

// `word` is the index, and `detail` the length.
SLOW_HANDLER(index) {
    dog_machine_save(m);
    dog_throw_index(m->vm, m->word.integer, m->detail.bits);
    return dog_slow_fail;
}

// The key may have lived in an accumulator alone, so it needs a root while it is quoted.
OUT_OF_LINE void throw_missing_word(DogVm *vm, const DogTable *table, DogSlot key) {
    DogRoot root;
    dog_root_push(vm, &root, &dog_object_type(&table->object)->key->value, &key, 1);
    dog_throw_missing_key(vm, table, &key);
    dog_root_pop(vm, &root);
}

// In both, `detail` is the table. A key of one slot is in `word`.
SLOW_HANDLER(missing_word) {
    dog_machine_save(m);
    throw_missing_word(m->vm, m->detail.table, m->word);
    return dog_slow_fail;
}

SLOW_HANDLER(missing_wide) {
    dog_machine_save(m);
    dog_throw_missing_key(m->vm, m->detail.table, dog_slot_at(m->frame, m->step->c));
    return dog_slow_fail;
}

DOG_INLINE bool charge_string(DogMachine *m, const DogString *string) {
    return dog_machine_charge(m, string->length / DOG_BYTES_A_STEP);
}

// In these two, `detail` is the table and `word` a long string.
SLOW_HANDLER(find_long) {
    if (!charge_string(m, m->word.string)) return dog_slow_fail;
    m->word.address = dog_table_find_string(m->vm, m->detail.table, m->word.string);
    return next_step(m);
}

SLOW_HANDLER(need_long) {
    if (!charge_string(m, m->word.string)) return dog_slow_fail;
    const DogSlot *found = dog_table_find_string(m->vm, m->detail.table, m->word.string);
    m->vm->detail = m->detail;
    if (found == NULL) return dog_slow_missing_word;
    m->word.address = found;
    return next_step(m);
}

// The strings are `detail` and `word`. Storing a result that nobody reads does no harm.
SLOW_HANDLER(equal_long) {
    const DogString *left = m->detail.string, *right = m->word.string;
    if (left != right && left->length == right->length && !charge_string(m, left))
        return dog_slow_fail;
    dog_give_int(m, (DogModes){.result = DOG_MODE_r}, dog_string_equal(left, right));
    return next_step(m);
}

// The step has not begun. An event frame's own `step` must stay where it is.
SLOW_HANDLER(refuel) {
    const DogStep *resting = m->frame->step;
    dog_machine_save(m);
    if (m->frame->code->kind != DOG_CODE_SCRIPT) m->frame->step = resting;
    bool has_fuel = dog_vm_refuel(m->vm);
    m->fuel = m->vm->fuel;
    return has_fuel ? dog_machine_dispatch(m) : dog_slow_fail;
}

// The step is done, and `detail` is the reference that it overwrote.
SLOW_HANDLER(barrier) {
    dog_heap_mark(m->vm, m->detail.object);
    return next_step(m);
}

static const DogInstruction *instruction_at(const DogFrame *frame, const DogStep *step) {
    const DogCode *code = frame->code;
    return &code->routine->function->instructions[code->map->origins[step - code->steps]];
}

// `detail` is the address to store at.
SLOW_HANDLER(store_many) {
    const DogInstruction *instruction = instruction_at(m->frame, m->step);
    const DogType *type = instruction->op == DOG_OP_SET_ARRAY ? instruction->part
                          : instruction->op == DOG_OP_MOVE    ? instruction->type
                                                              : &dog_type_int128;
    dog_object_store(m->vm, &type->value, (DogSlot *)m->detail.address, dog_slot_a(m));
    return next_step(m);
}

// The set and the value may have lived in accumulators alone.
OUT_OF_LINE DogFrame *store_word(DogVm *vm, DogFrame *top, DogSlot set, const DogProperty *property,
                                 DogSlot value) {
    DogRoot set_root;
    DogRoot value_root;
    dog_root_push_objects(vm, &set_root, &set, 1);
    dog_root_push(vm, &value_root, &property->type->value, &value, 1);
    DogFrame *next =
        dog_event_store(vm, top, set.set, property, property->offset, property->type, &value);
    dog_root_pop(vm, &set_root);
    return next;
}

DOG_INLINE const DogProperty *stored_property(const DogMachine *m) {
    return &dog_vm_type(dog_object_type(m->detail.object))->properties[m->step->c];
}

// In these, `detail` is the set, and `word` the value for the whole of its property `c`.
SLOW_HANDLER(store_property) {
    DogSlot set = m->detail;
    dog_machine_save(m);
    DogHandler *next =
        dog_machine_go_on(m, store_word(m->vm, m->frame, set, stored_property(m), m->word));
    m->word = set;
    return next;
}

DOG_INLINE DogHandler *go_on_without_event(DogMachine *m) {
    m->word = m->detail;
    return next_step(m);
}

// Goes on with what the quick form of an event gave.
DOG_INLINE DogHandler *follow_event(DogMachine *m, DogFrame *next) {
    dog_machine_forget(m);
    if (DOG_UNLIKELY(next == NULL)) return dog_slow_advance;
    dog_machine_enter_frame(m, next);
    return dog_machine_count(m);
}

// Unless the property is a double, the step has seen that the store is a change.
DOG_INLINE DogHandler *store_scalar(DogMachine *m, const DogProperty *property) {
    DogFrame *top = m->frame;
    DogSet *set = m->detail.set;
    if (DOG_UNLIKELY(property->is_double) &&
        !dog_double_changes(set->fields[property->offset], m->word)) {
        return go_on_without_event(m);
    }
    top->step = m->step;
    DogFrame *frame = dog_event_open(m->vm, top, set, property, NULL, true);
    if (DOG_UNLIKELY(frame == NULL)) return dog_slow_store_property;
    int64_t old = set->fields[property->offset].integer;
    dog_event_store_word(m->vm, m->step, set, property, m->word);
    if (DOG_UNLIKELY(frame == top)) return go_on_without_event(m);
    DogSlot *values = dog_event_of(frame)->values;
    values[DOG_MOMENT_KNOWN].integer = values[DOG_MOMENT_OLD].integer = old;
    values[DOG_MOMENT_NOW].integer = m->word.integer;
    m->frame = frame;
    if (property->handler_count == 0) return dog_slow_step_event;
    return follow_event(m, dog_event_call_handler(m->vm, frame, true));
}

SLOW_HANDLER(other_property) {
    const DogProperty *property = stored_property(m);
    return property->is_scalar ? store_scalar(m, property) : dog_slow_store_property;
}

// The usual property has a copy to itself, in which its number of handlers is a constant.
SLOW_HANDLER(property) {
    const DogProperty *property = stored_property(m);
    if (!property->is_scalar || property->handler_count != 1) return dog_slow_other_property;
    return store_scalar(m, property);
}

SLOW_HANDLER(step_event) {
    DogFrame *next = dog_event_step(m->vm, m->frame, true);
    if (next != m->frame->caller) return follow_event(m, next);
    m->word.set = dog_event_of(m->frame)->set;
    dog_machine_enter_frame(m, next);
    return dog_machine_dispatch(m);
}

SLOW_HANDLER(advance) { return dog_do_advance_event_nnn(m); }

SLOW_HANDLER(new_object) {
    dog_machine_save(m);
    m->word.object = dog_heap_new(m->vm, m->step->k.type, (size_t)m->step->b);
    return next_step_unless_failed(m, m->word.object != NULL);
}

OUT_OF_LINE bool push(DogVm *vm, DogArray *array, DogSlot value) {
    return dog_array_push(vm, array, &value);
}

// `detail` is the array, which is full, and `word` the value.
SLOW_HANDLER(push) {
    dog_machine_save(m);
    return next_step_unless_failed(m, push(m->vm, m->detail.array, m->word));
}

SLOW_HANDLER(insert) {
    dog_machine_save(m);
    bool finished =
        dog_table_insert(m->vm, dog_slot_at(m->frame, m->step->b)->table,
                         dog_slot_at(m->frame, m->step->d), dog_slot_at(m->frame, m->step->c));
    m->fuel = m->vm->fuel;
    dog_machine_forget(m);
    return finished ? dog_machine_jump(m, DOG_MODE_j, m->step->a) : dog_slow_fail;
}

// Takes a frame the general way, and moves to it what the call wrote ahead.
DOG_INLINE DogHandler *call_far(DogMachine *m, DogRoutine *routine, const DogClosure *closure) {
    dog_machine_save(m);
    const DogFrame *ahead = dog_next_frame(m);
    const DogCode *code = dog_routine_code(m->vm, routine);
    DogFrame *callee = code == NULL ? NULL : dog_frame_push(m->vm, m->frame, code, ahead->outputs);
    if (callee == NULL) return dog_slow_fail;
    size_t bound = closure == NULL ? 0 : closure->bound_slots;
    if (closure != NULL) dog_slots_copy(callee->slots, closure->bound, bound);
    dog_slots_copy(callee->slots + bound, ahead->slots, routine->input_slots - bound);
    m->fuel = m->vm->fuel;
    dog_machine_enter_frame(m, callee);
    return dog_machine_count(m);
}

SLOW_HANDLER(call) {
    DogProgram *program = m->frame->code->routine->program;
    DogRoutine *routine = program->callees[instruction_at(m->frame, m->step)->index];
    DogStep *call = (DogStep *)m->step;
    DogHandler *next = call_far(m, routine, NULL);
    call->k.address = routine->code;
    return next;
}

SLOW_HANDLER(call_value) {
    const DogClosure *closure = dog_called_closure(m);
    return call_far(m, closure->routine, closure);
}

// `detail` is the method's routine.
SLOW_HANDLER(call_method) { return call_far(m, (DogRoutine *)m->detail.address, NULL); }

SLOW_HANDLER(resume) {
    DogCoroutine *coroutine = dog_slot_at(m->frame, m->step->b)->coroutine;
    dog_machine_save(m);
    if (coroutine->state != DOG_COROUTINE_DONE) {
        return dog_coroutine_admit(m->vm, coroutine) ? dog_switch_to(m, coroutine) : dog_slow_fail;
    }
    dog_coroutine_drop_value(m->vm, coroutine);
    m->word.integer = false;
    return next_step(m);
}

// `detail` is a coroutine that was closed while it ran, and has just yielded to `frame`.
SLOW_HANDLER(close) {
    m->vm->fuel = m->fuel;
    m->step = m->frame->step;
    m->word.integer = false;
    return next_step_unless_failed(m, dog_coroutine_close(m->vm, m->detail.coroutine));
}

SLOW_HANDLER(observe) {
    dog_machine_save(m);
    return dog_machine_go_on(m, dog_instrument_observe(m->vm, m->frame) ? m->frame : NULL);
}

static bool leave_loop(DOG_MACHINE_PARAMETERS) {
    DOG_MACHINE_ENTER(m);
    m.vm->fuel = m.fuel;
    return true;
}

static bool end_coroutine(DOG_MACHINE_PARAMETERS) {
    DOG_MACHINE_ENTER(m);
    dog_machine_enter_frame(&m, dog_coroutine_end_running(vm));
    m.word.integer = false;
    DOG_MACHINE_JUMP(m, dog_machine_dispatch(&m));
}

const DogCode dog_code_base = {.size = sizeof(DogFrame),
                               .need = sizeof(DogFrame),
                               .kind = DOG_CODE_BASE,
                               .steps = {{0}, {.handler = (DogAnyHandler *)leave_loop}}};

static const DogStep coroutine_end[] = {{0}, {.handler = (DogAnyHandler *)end_coroutine}};

const DogFrame dog_coroutine_base = {.step = coroutine_end, .code = &dog_code_base};
