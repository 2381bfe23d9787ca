// vm/handlers_slow.c: what steps leave to others: errors, growth, events, and the loop's exits.
#include "vm/code_map.h"
#include "vm/event.h"
#include "vm/stack.h"
#include "vm/step_work.h"
#include "vm/unwind.h"

// Defines a handler from an inline function that gives the next one.
#define SLOW_HANDLER(name)                                                                         \
    DOG_INLINE DogHandler *handle_##name(DogMachine *machine);                                     \
    bool dog_slow_##name(DOG_MACHINE_PARAMETERS) {                                                 \
        DOG_MACHINE_ENTER(machine);                                                                \
        DOG_MACHINE_JUMP(machine, handle_##name(&machine));                                        \
    }                                                                                              \
    DOG_INLINE DogHandler *handle_##name(DogMachine *machine)

// Calls that need the address of a local stay out of line, so that their handler's jump stays one.
#define OUT_OF_LINE static DOG_NO_INLINE

DOG_INLINE DogHandler *next_step(DogMachine *machine) {
    machine->step++;
    return dog_machine_dispatch(machine);
}

DOG_INLINE DogHandler *next_step_unless_failed(DogMachine *machine, bool finished) {
    machine->fuel = machine->vm->fuel;
    return finished ? next_step(machine) : dog_slow_fail;
}

// The machine has been saved, and the VM holds the error or the halt.
DOG_NO_INLINE bool dog_slow_fail(DOG_MACHINE_PARAMETERS) {
    DOG_MACHINE_ENTER(machine);
    DogFrame *landing = dog_unwind(vm);
    if (landing == NULL) return false;
    DOG_MACHINE_JUMP(machine, dog_machine_go_on(&machine, landing));
}

// `detail` is the DogFault.
SLOW_HANDLER(fault) {
    dog_machine_save(machine);
    dog_throw_fault(machine->vm, (DogFault)machine->detail.integer);
    return dog_slow_fail;
}

// `detail` is the DogCheck, and `word` its number.
SLOW_HANDLER(check) {
    dog_machine_save(machine);
    dog_throw_check(machine->vm, (DogCheck)machine->detail.integer, machine->word.integer);
    return dog_slow_fail;
}

// `word` is the index, and `detail` the length.
SLOW_HANDLER(index) {
    dog_machine_save(machine);
    dog_throw_index(machine->vm, machine->word.integer, machine->detail.bits);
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
    dog_machine_save(machine);
    throw_missing_word(machine->vm, machine->detail.table, machine->word);
    return dog_slow_fail;
}

SLOW_HANDLER(missing_wide) {
    dog_machine_save(machine);
    dog_throw_missing_key(machine->vm, machine->detail.table,
                          dog_slot_at(machine->frame, machine->step->c));
    return dog_slow_fail;
}

DOG_INLINE bool charge_string(DogMachine *machine, const DogString *string) {
    return dog_machine_charge(machine, string->length / DOG_BYTES_A_STEP);
}

// In these two, `detail` is the table and `word` a long string.
SLOW_HANDLER(find_long) {
    if (!charge_string(machine, machine->word.string)) return dog_slow_fail;
    machine->word.address =
        dog_table_find_string(machine->vm, machine->detail.table, machine->word.string);
    return next_step(machine);
}

SLOW_HANDLER(need_long) {
    if (!charge_string(machine, machine->word.string)) return dog_slow_fail;
    const DogSlot *found =
        dog_table_find_string(machine->vm, machine->detail.table, machine->word.string);
    machine->vm->detail = machine->detail;
    if (found == NULL) return dog_slow_missing_word;
    machine->word.address = found;
    return next_step(machine);
}

// The strings are `detail` and `word`. Storing a result that nobody reads does no harm.
SLOW_HANDLER(equal_long) {
    const DogString *left = machine->detail.string, *right = machine->word.string;
    if (left != right && left->length == right->length && !charge_string(machine, left)) {
        return dog_slow_fail;
    }
    dog_give_int(machine, (DogModes){.result = DOG_MODE_r}, dog_string_equal(left, right));
    return next_step(machine);
}

// The step has not begun. An event frame's own `step` must stay where it is.
SLOW_HANDLER(refuel) {
    const DogStep *resting = machine->frame->step;
    dog_machine_save(machine);
    if (machine->frame->code->kind != DOG_CODE_SCRIPT) machine->frame->step = resting;
    bool has_fuel = dog_vm_refuel(machine->vm);
    machine->fuel = machine->vm->fuel;
    return has_fuel ? dog_machine_dispatch(machine) : dog_slow_fail;
}

// The step is done, and `detail` is the reference that it overwrote.
SLOW_HANDLER(barrier) {
    dog_heap_mark(machine->vm, machine->detail.object);
    return next_step(machine);
}

static const DogInstruction *instruction_at(const DogFrame *frame, const DogStep *step) {
    const DogCode *code = frame->code;
    return &code->routine->function->instructions[code->map->origins[step - code->steps]];
}

// `detail` is the address to store at.
SLOW_HANDLER(store_many) {
    const DogInstruction *instruction = instruction_at(machine->frame, machine->step);
    const DogType *type = instruction->op == DOG_OP_SET_ARRAY ? instruction->part
                          : instruction->op == DOG_OP_MOVE    ? instruction->type
                                                              : &dog_type_int128;
    dog_object_store(machine->vm, &type->value, (DogSlot *)machine->detail.address,
                     dog_slot_a(machine));
    return next_step(machine);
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

DOG_INLINE const DogProperty *stored_property(const DogMachine *machine) {
    return &dog_vm_type(dog_object_type(machine->detail.object))->properties[machine->step->c];
}

// In these, `detail` is the set, and `word` the value for the whole of its property `c`.
SLOW_HANDLER(store_property) {
    DogSlot set = machine->detail;
    dog_machine_save(machine);
    DogHandler *next =
        dog_machine_go_on(machine, store_word(machine->vm, machine->frame, set,
                                              stored_property(machine), machine->word));
    machine->word = set;
    return next;
}

DOG_INLINE DogHandler *go_on_without_event(DogMachine *machine) {
    machine->word = machine->detail;
    return next_step(machine);
}

// Goes on with what the quick form of an event gave.
DOG_INLINE DogHandler *follow_event(DogMachine *machine, DogFrame *next) {
    dog_machine_forget(machine);
    if (DOG_UNLIKELY(next == NULL)) return dog_slow_advance;
    dog_machine_enter_frame(machine, next);
    return dog_machine_count(machine);
}

DOG_INLINE DogHandler *store_scalar(DogMachine *machine, const DogProperty *property) {
    DogFrame *top = machine->frame;
    DogSet *set = machine->detail.set;
    DogSlot held = set->fields[property->offset];
    if (!dog_scalar_changes(property, held, machine->word)) return go_on_without_event(machine);
    top->step = machine->step;
    DogFrame *frame = dog_event_open(machine->vm, top, set, property, NULL, true);
    if (DOG_UNLIKELY(frame == NULL)) return dog_slow_store_property;
    int64_t old = set->fields[property->offset].integer;
    dog_event_store_word(machine->vm, machine->step, set, property, machine->word);
    if (DOG_UNLIKELY(frame == top)) return go_on_without_event(machine);
    DogSlot *values = dog_event_of(frame)->values;
    values[DOG_MOMENT_KNOWN].integer = values[DOG_MOMENT_OLD].integer = old;
    values[DOG_MOMENT_NOW].integer = machine->word.integer;
    machine->frame = frame;
    if (property->handler_count == 0) return dog_slow_step_event;
    return follow_event(machine, dog_event_call_handler(machine->vm, frame, true));
}

SLOW_HANDLER(other_property) {
    const DogProperty *property = stored_property(machine);
    return property->is_scalar ? store_scalar(machine, property) : dog_slow_store_property;
}

// The usual property has a copy to itself, in which its number of handlers is a constant.
SLOW_HANDLER(property) {
    const DogProperty *property = stored_property(machine);
    if (!property->is_scalar || property->handler_count != 1) return dog_slow_other_property;
    return store_scalar(machine, property);
}

SLOW_HANDLER(step_event) {
    DogFrame *next = dog_event_step(machine->vm, machine->frame, true);
    if (next != machine->frame->caller) return follow_event(machine, next);
    machine->word.set = dog_event_of(machine->frame)->set;
    dog_machine_enter_frame(machine, next);
    return dog_machine_dispatch(machine);
}

SLOW_HANDLER(advance) { return dog_do_advance_event_nnn(machine); }

SLOW_HANDLER(new_object) {
    dog_machine_save(machine);
    machine->word.object =
        dog_heap_new(machine->vm, machine->step->k.type, (size_t)machine->step->b);
    return next_step_unless_failed(machine, machine->word.object != NULL);
}

OUT_OF_LINE bool push(DogVm *vm, DogArray *array, DogSlot value) {
    return dog_array_push(vm, array, &value);
}

// `detail` is the array, which is full, and `word` the value.
SLOW_HANDLER(push) {
    dog_machine_save(machine);
    return next_step_unless_failed(machine,
                                   push(machine->vm, machine->detail.array, machine->word));
}

// Adds the key of a `put`, and jumps as that would have.
SLOW_HANDLER(insert) {
    dog_machine_save(machine);
    bool finished =
        dog_table_insert(machine->vm, dog_slot_at(machine->frame, machine->step->b)->table,
                         dog_slot_at(machine->frame, machine->step->d),
                         dog_slot_at(machine->frame, machine->step->c));
    machine->fuel = machine->vm->fuel;
    dog_machine_forget(machine);
    return finished ? dog_machine_jump(machine, DOG_MODE_j, machine->step->a) : dog_slow_fail;
}

// Takes a frame the general way, and moves to it what the call wrote ahead.
DOG_INLINE DogHandler *call_far(DogMachine *machine, DogRoutine *routine,
                                const DogClosure *closure) {
    dog_machine_save(machine);
    const DogFrame *ahead = dog_next_frame(machine);
    const DogCode *code = dog_routine_code(machine->vm, routine);
    DogFrame *callee =
        code == NULL ? NULL : dog_frame_push(machine->vm, machine->frame, code, ahead->outputs);
    if (callee == NULL) return dog_slow_fail;
    size_t bound = closure == NULL ? 0 : closure->bound_slots;
    if (closure != NULL) dog_slots_copy(callee->slots, closure->bound, bound);
    dog_slots_copy(callee->slots + bound, ahead->slots, routine->input_slots - bound);
    machine->fuel = machine->vm->fuel;
    dog_machine_enter_frame(machine, callee);
    return dog_machine_count(machine);
}

SLOW_HANDLER(call) {
    DogProgram *program = machine->frame->code->routine->program;
    DogRoutine *routine = program->callees[instruction_at(machine->frame, machine->step)->index];
    DogStep *call = (DogStep *)machine->step;
    DogHandler *next = call_far(machine, routine, NULL);
    call->k.address = routine->code;
    return next;
}

SLOW_HANDLER(call_value) {
    const DogClosure *closure = dog_called_closure(machine);
    return call_far(machine, closure->routine, closure);
}

// `detail` is the method's routine.
SLOW_HANDLER(call_method) { return call_far(machine, (DogRoutine *)machine->detail.address, NULL); }

SLOW_HANDLER(resume) {
    DogCoroutine *coroutine = dog_slot_at(machine->frame, machine->step->b)->coroutine;
    dog_machine_save(machine);
    if (coroutine->state != DOG_COROUTINE_DONE) {
        return dog_coroutine_admit(machine->vm, coroutine) ? dog_switch_to(machine, coroutine)
                                                           : dog_slow_fail;
    }
    dog_coroutine_drop_value(machine->vm, coroutine);
    machine->word.integer = false;
    return next_step(machine);
}

// `detail` is a coroutine that was closed while it ran, and has just yielded to `frame`.
SLOW_HANDLER(close) {
    machine->vm->fuel = machine->fuel;
    machine->step = machine->frame->step;
    machine->word.integer = false;
    return next_step_unless_failed(machine,
                                   dog_coroutine_close(machine->vm, machine->detail.coroutine));
}

SLOW_HANDLER(observe) {
    dog_machine_save(machine);
    return dog_machine_go_on(
        machine, dog_instrument_observe(machine->vm, machine->frame) ? machine->frame : NULL);
}

static bool leave_loop(DOG_MACHINE_PARAMETERS) {
    DOG_MACHINE_ENTER(machine);
    machine.vm->fuel = machine.fuel;
    return true;
}

static bool end_coroutine(DOG_MACHINE_PARAMETERS) {
    DOG_MACHINE_ENTER(machine);
    dog_machine_enter_frame(&machine, dog_coroutine_end_running(vm));
    machine.word.integer = false;
    DOG_MACHINE_JUMP(machine, dog_machine_dispatch(&machine));
}

const DogCode dog_code_base = {.size = sizeof(DogFrame),
                               .need = sizeof(DogFrame),
                               .kind = DOG_CODE_BASE,
                               .steps = {{}, {.handler = (DogAnyHandler *)leave_loop}}};

static const DogStep coroutine_end[] = {{}, {.handler = (DogAnyHandler *)end_coroutine}};

const DogFrame dog_coroutine_base = {.step = coroutine_end, .code = &dog_code_base};
