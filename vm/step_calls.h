// vm/step_calls.h: the work of calls, returns, coroutine switches and out-of-line code.
//
// In a call, `a` is where the outputs are and `b` where the callee's frame starts. Earlier steps
// have written most inputs there already, as a frame's `need` leaves room for that. If the whole
// callee does not fit, a slow handler moves them to the next chunk.
#ifndef DOG_VM_STEP_CALLS_H
#define DOG_VM_STEP_CALLS_H

#include "vm/event_state.h"
#include "vm/machine.h"
#include "vm/runner.h"
#include "vm/switch.h"

DOG_INLINE DogFrame *dog_next_frame(const DogMachine *machine) {
    return (DogFrame *)((char *)machine->frame + machine->step->b);
}

// Sets the callee's outputs and budget, and says whether it fits.
DOG_INLINE bool dog_prepare_call(DogMachine *machine, DogModes modes, const DogCode *code) {
    DogFrame *callee = dog_next_frame(machine);
    const void *base =
        modes.result == DOG_MODE_o ? (void *)machine->frame->outputs : (void *)machine->frame;
    uint64_t budget = machine->frame->budget - (uint64_t)machine->step->b - DOG_BUDGET_CALL;
    machine->word.bits = 0; // which frees its register
    callee->outputs = dog_slot_at(base, machine->step->a);
    callee->budget = budget;
    return DOG_LIKELY(((budget - code->need) & DOG_BUDGET_SIGNS) == 0);
}

DOG_INLINE DogHandler *dog_enter_call(DogMachine *machine, const DogCode *code) {
    DogFrame *callee = dog_next_frame(machine);
    machine->frame->step = machine->step;
    callee->caller = machine->frame;
    callee->code = code;
    machine->frame = callee;
    machine->step = code->steps;
    return dog_machine_count(machine);
}

// The first two inputs may be operands of the call itself, in slots `c` and `d`. Both are read
// before either is written, as the second may have been staged where the first is to go.
DOG_INLINE void dog_write_inputs(const DogMachine *machine, DogModes modes, DogSlot *inputs) {
    DogSlot second = {};
    if (modes.right != DOG_MODE_n) {
        second = dog_machine_word(machine, modes.right, machine->step->d);
    }
    if (modes.left != DOG_MODE_n) {
        inputs[0] = dog_machine_word(machine, modes.left, machine->step->c);
    }
    if (modes.right != DOG_MODE_n) inputs[1] = second;
}

// `k` is the callee's code, once the slow handler has expanded it.
DOG_WORK(call) {
    const DogCode *code = machine->step->k.address;
    dog_write_inputs(machine, modes, dog_next_frame(machine)->slots);
    return dog_prepare_call(machine, modes, code) ? dog_enter_call(machine, code) : dog_slow_call;
}

// `k` is the slot of the closure, whose bound values go before the inputs.
DOG_INLINE const DogClosure *dog_called_closure(const DogMachine *machine) {
    return dog_slot_at(machine->frame, (int32_t)machine->step->k.integer)->closure;
}

DOG_WORK(call_value) {
    const DogClosure *closure = dog_called_closure(machine);
    const DogCode *code = closure->routine->code;
    DogSlot *slots = dog_next_frame(machine)->slots;
    if (!dog_prepare_call(machine, modes, code)) {
        dog_write_inputs(machine, modes, slots);
        return dog_slow_call_value;
    }
    dog_write_inputs(machine, modes, slots + closure->bound_slots);
    dog_slots_copy(slots, closure->bound, closure->bound_slots);
    return dog_enter_call(machine, code);
}

// All `c` slots of inputs are written already, and move up to make way.
DOG_WORK(call_value_many) {
    const DogClosure *closure = dog_called_closure(machine);
    const DogCode *code = closure->routine->code;
    if (!dog_prepare_call(machine, modes, code)) return dog_slow_call_value;
    DogSlot *slots = dog_next_frame(machine)->slots;
    for (size_t i = (uint32_t)machine->step->c; i-- > 0;) {
        dog_slots_copy(slots + i + closure->bound_slots, slots + i, 1);
    }
    dog_slots_copy(slots, closure->bound, closure->bound_slots);
    return dog_enter_call(machine, code);
}

// Method `d` of interface `k`, on the receiver in slot `c`.
DOG_WORK(call_method) {
    DogSlot receiver = *dog_slot_at(machine->frame, machine->step->c);
    dog_next_frame(machine)->slots[0] = receiver;
    const DogRoutine *routine =
        dog_program_method(receiver.object, machine->step->k.type, (uint32_t)machine->step->d);
    if (dog_prepare_call(machine, modes, routine->code)) {
        return dog_enter_call(machine, routine->code);
    }
    machine->vm->detail.address = routine;
    return dog_slow_call_method;
}

DOG_INLINE DogSlot *dog_host_outputs(const DogMachine *machine) {
    return dog_slot_at(machine->frame, (int32_t)machine->frame->code->size);
}

// Calls the DogHostRoutine `k`. Its inputs are at `b`, and its outputs at the frame's end.
DOG_INLINE bool dog_call_host_routine(DogMachine *machine, DogSlot *outputs) {
    const DogHostRoutine *routine = machine->step->k.address;
    dog_machine_save(machine);
    bool finished =
        routine->call(machine->vm, dog_slot_at(machine->frame, machine->step->b), outputs, routine);
    machine->fuel = machine->vm->fuel;
    dog_machine_forget(machine);
    return finished;
}

DOG_WORK(call_host) {
    dog_write_inputs(machine, (DogModes){.left = DOG_MODE_r, .right = DOG_MODE_r},
                     dog_slot_at(machine->frame, machine->step->b));
    DogSlot *outputs = dog_host_outputs(machine);
    if (DOG_UNLIKELY(!dog_call_host_routine(machine, outputs))) return dog_slow_fail;
    return dog_give(machine, modes, *outputs);
}

// The inputs are in slots `b`, `c` and `d`, as far as the routine has any.
DOG_WORK(call_words) {
    const DogStep *step = machine->step;
    const DogHostRoutine *routine = step->k.address;
    dog_machine_save(machine);
    DogWordResult result = routine->call_words(
        machine->vm, routine, *dog_slot_at(machine->frame, step->b),
        *dog_slot_at(machine->frame, step->c), *dog_slot_at(machine->frame, step->d));
    machine->fuel = machine->vm->fuel;
    dog_machine_forget(machine);
    return DOG_LIKELY(result.succeeded) ? dog_give(machine, modes, result.value) : dog_slow_fail;
}

// For a routine that may leave another frame on top, such as an event's.
DOG_WORK(call_switching) {
    bool finished = dog_call_host_routine(machine, dog_host_outputs(machine));
    return dog_machine_go_on(machine, finished ? machine->vm->run->frame : NULL);
}

// Returns, first storing the left operand, if there is one, at offset `d` of the outputs.
DOG_WORK(leave) {
    if (modes.left != DOG_MODE_n) {
        *dog_slot_at(machine->frame->outputs, machine->step->d) = dog_left(machine, modes);
    }
    dog_machine_enter_frame(machine, machine->frame->caller);
    return dog_machine_dispatch(machine);
}

DOG_WORK(leave_double) {
    dog_slot_at(machine->frame->outputs, machine->step->d)->real = dog_left_real(machine, modes);
    return dog_work_leave(machine, (DogModes){.left = DOG_MODE_n});
}

DOG_INLINE DogHandler *dog_switch_to(DogMachine *machine, DogCoroutine *coroutine) {
    machine->frame->step = machine->step;
    coroutine->has_value = false;
    dog_machine_enter_frame(machine, dog_switch_in(machine->vm, machine->frame, coroutine));
    return dog_machine_count(machine);
}

// The step after this one finds in `word` whether the coroutine yielded.
DOG_WORK(resume) {
    DogCoroutine *coroutine = dog_left(machine, modes).coroutine;
    if (DOG_UNLIKELY(!dog_switch_is_ready(machine->vm, coroutine))) return dog_slow_resume;
    return dog_switch_to(machine, coroutine);
}

// The running coroutine has its value, and its top frame its step.
DOG_INLINE DogHandler *dog_suspend(DogMachine *machine, DogCoroutine *coroutine) {
    machine->frame = dog_switch_out(machine->vm, coroutine, machine->frame);
    if (DOG_UNLIKELY(coroutine->must_close)) {
        machine->vm->detail.coroutine = coroutine;
        return dog_slow_close;
    }
    coroutine->has_value = true;
    dog_machine_enter_frame(machine, machine->frame);
    machine->word.integer = true;
    return dog_machine_dispatch(machine);
}

// A value of one slot is the left operand. A wider one is `c` slots from slot `b`.
DOG_WORK(yield) {
    DogCoroutine *coroutine = dog_run_coroutine(machine->vm->run);
    if (modes.left != DOG_MODE_n) {
        coroutine->slots[0] = dog_left(machine, modes);
    } else {
        dog_slots_copy(coroutine->slots, dog_slot_at(machine->frame, machine->step->b),
                       (uint32_t)machine->step->c);
    }
    machine->frame->step = machine->step;
    return dog_suspend(machine, coroutine);
}

DOG_WORK(take_error) {
    DogSlot error = {.error = machine->vm->error};
    machine->vm->error = NULL;
    return dog_give(machine, modes, error);
}

// In these four, `b` is the slot of the unit's return position or of the saved context.
DOG_WORK(enter_unit) {
    dog_slot_at(machine->frame, machine->step->b)->address = machine->step;
    return dog_machine_jump(machine, modes.result, machine->step->a);
}

DOG_WORK(leave_unit) {
    machine->step = (const DogStep *)dog_slot_at(machine->frame, machine->step->b)->address + 1;
    return dog_machine_dispatch(machine);
}

DOG_WORK(save_context) {
    dog_slot_at(machine->frame, machine->step->b)->context = machine->vm->run->context;
    return NULL;
}

DOG_WORK(restore_context) {
    machine->vm->run->context = dog_slot_at(machine->frame, machine->step->b)->context;
    return NULL;
}

// `k` is a number of steps: see vm/expand_budget.c.
DOG_WORK(toll) { return dog_machine_charge(machine, machine->step->k.bits) ? NULL : dog_slow_fail; }

// The hooks of instrumented code.
DOG_WORK(observe_entry) {
    dog_instrument_enter(machine->vm, machine->frame);
    dog_machine_forget(machine);
    return NULL;
}

DOG_WORK(observe) {
    DogInstruments *instruments = &machine->vm->instruments;
    if (instruments->passes_left == 0 ||
        dog_instrument_pace(machine->vm->run, machine->frame, machine->step) != DOG_PACE_QUICK) {
        return dog_slow_observe;
    }
    instruments->passes_left--;
    return NULL;
}

// An event frame's own `step` stays before one of these two, so every return to it comes here.
// However an event ends, it leaves its set in `word`, where the storer may have had it.
DOG_WORK(advance_event) {
    machine->vm->run->frame = machine->frame;
    machine->vm->fuel = machine->fuel;
    DogSet *set = dog_event_of(machine->frame)->set;
    DogHandler *next = dog_machine_go_on(machine, dog_event_advance(machine->vm, machine->frame));
    machine->word.set = set;
    return next;
}

// Most returns end the event. The rest is another handler's, so that this one saves no registers.
DOG_WORK(advance_scalar) {
    if (!dog_event_is_over(dog_event_of(machine->frame))) return dog_slow_step_event;
    machine->word.set = dog_event_of(machine->frame)->set;
    dog_machine_enter_frame(machine, dog_event_end(machine->vm, machine->frame));
    return dog_machine_dispatch(machine);
}

#endif
