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

DOG_INLINE DogFrame *dog_next_frame(const DogMachine *m) {
    return (DogFrame *)((char *)m->frame + m->step->b);
}

// Sets the callee's outputs and budget, and says whether it fits.
DOG_INLINE bool dog_prepare_call(DogMachine *m, DogModes modes, const DogCode *code) {
    DogFrame *callee = dog_next_frame(m);
    const void *base = modes.result == DOG_MODE_o ? (void *)m->frame->outputs : (void *)m->frame;
    uint64_t budget = m->frame->budget - (uint64_t)m->step->b - DOG_BUDGET_CALL;
    m->word.bits = 0; // which frees its register
    callee->outputs = dog_slot_at(base, m->step->a);
    callee->budget = budget;
    return DOG_LIKELY(((budget - code->need) & DOG_BUDGET_SIGNS) == 0);
}

DOG_INLINE DogHandler *dog_enter_call(DogMachine *m, const DogCode *code) {
    DogFrame *callee = dog_next_frame(m);
    m->frame->step = m->step;
    callee->caller = m->frame;
    callee->code = code;
    m->frame = callee;
    m->step = code->steps;
    return dog_machine_count(m);
}

// The first two inputs may be operands of the call itself, in slots `c` and `d`. The second may
// have been staged where the first is to go.
DOG_INLINE void dog_write_inputs(const DogMachine *m, DogModes modes, DogSlot *inputs) {
    DogSlot second = {0};
    if (modes.right != DOG_MODE_n) second = dog_machine_word(m, modes.right, m->step->d);
    if (modes.left != DOG_MODE_n) inputs[0] = dog_machine_word(m, modes.left, m->step->c);
    if (modes.right != DOG_MODE_n) inputs[1] = second;
}

// `k` is the callee's code, once the slow handler has expanded it.
DOG_WORK(call) {
    const DogCode *code = m->step->k.address;
    dog_write_inputs(m, modes, dog_next_frame(m)->slots);
    return dog_prepare_call(m, modes, code) ? dog_enter_call(m, code) : dog_slow_call;
}

// `k` is the slot of the closure, whose bound values go before the inputs.
DOG_INLINE const DogClosure *dog_called_closure(const DogMachine *m) {
    return dog_slot_at(m->frame, (int32_t)m->step->k.integer)->closure;
}

DOG_WORK(call_value) {
    const DogClosure *closure = dog_called_closure(m);
    const DogCode *code = closure->routine->code;
    DogSlot *slots = dog_next_frame(m)->slots;
    if (!dog_prepare_call(m, modes, code)) {
        dog_write_inputs(m, modes, slots);
        return dog_slow_call_value;
    }
    dog_write_inputs(m, modes, slots + closure->bound_slots);
    dog_slots_copy(slots, closure->bound, closure->bound_slots);
    return dog_enter_call(m, code);
}

// All `c` slots of inputs are written already, and move up to make way.
DOG_WORK(call_value_many) {
    const DogClosure *closure = dog_called_closure(m);
    const DogCode *code = closure->routine->code;
    if (!dog_prepare_call(m, modes, code)) return dog_slow_call_value;
    DogSlot *slots = dog_next_frame(m)->slots;
    for (size_t i = (uint32_t)m->step->c; i-- > 0;) {
        dog_slots_copy(slots + i + closure->bound_slots, slots + i, 1);
    }
    dog_slots_copy(slots, closure->bound, closure->bound_slots);
    return dog_enter_call(m, code);
}

// Method `d` of interface `k`, on the receiver in slot `c`.
DOG_WORK(call_method) {
    DogSlot receiver = *dog_slot_at(m->frame, m->step->c);
    dog_next_frame(m)->slots[0] = receiver;
    const DogRoutine *routine =
        dog_program_method(receiver.object, m->step->k.type, (uint32_t)m->step->d);
    if (dog_prepare_call(m, modes, routine->code)) return dog_enter_call(m, routine->code);
    m->vm->detail.address = routine;
    return dog_slow_call_method;
}

DOG_INLINE DogSlot *dog_host_outputs(const DogMachine *m) {
    return dog_slot_at(m->frame, (int32_t)m->frame->code->size);
}

// Calls the DogHostRoutine `k`. Its inputs are at `b`, and its outputs at the frame's end.
DOG_INLINE bool dog_call_host_routine(DogMachine *m, DogSlot *outputs) {
    const DogHostRoutine *routine = m->step->k.address;
    dog_machine_save(m);
    bool finished = routine->call(m->vm, dog_slot_at(m->frame, m->step->b), outputs, routine);
    m->fuel = m->vm->fuel;
    dog_machine_forget(m);
    return finished;
}

DOG_WORK(call_host) {
    dog_write_inputs(m, (DogModes){.left = DOG_MODE_r, .right = DOG_MODE_r},
                     dog_slot_at(m->frame, m->step->b));
    DogSlot *outputs = dog_host_outputs(m);
    if (DOG_UNLIKELY(!dog_call_host_routine(m, outputs))) return dog_slow_fail;
    return dog_give(m, modes, *outputs);
}

// The inputs are in slots `b`, `c` and `d`, as far as the routine has any.
DOG_WORK(call_words) {
    const DogStep *step = m->step;
    const DogHostRoutine *routine = step->k.address;
    dog_machine_save(m);
    DogWordResult result =
        routine->call_words(m->vm, routine, *dog_slot_at(m->frame, step->b),
                            *dog_slot_at(m->frame, step->c), *dog_slot_at(m->frame, step->d));
    m->fuel = m->vm->fuel;
    dog_machine_forget(m);
    return DOG_LIKELY(result.succeeded) ? dog_give(m, modes, result.value) : dog_slow_fail;
}

// For a routine that may leave another frame on top, such as an event's.
DOG_WORK(call_switching) {
    bool finished = dog_call_host_routine(m, dog_host_outputs(m));
    return dog_machine_go_on(m, finished ? m->vm->run->frame : NULL);
}

// Returns, first storing the left operand, if there is one, at offset `d` of the outputs.
DOG_WORK(leave) {
    if (modes.left != DOG_MODE_n) *dog_slot_at(m->frame->outputs, m->step->d) = dog_left(m, modes);
    dog_machine_enter_frame(m, m->frame->caller);
    return dog_machine_dispatch(m);
}

DOG_WORK(leave_double) {
    dog_slot_at(m->frame->outputs, m->step->d)->real = dog_left_real(m, modes);
    return dog_work_leave(m, (DogModes){.left = DOG_MODE_n});
}

DOG_INLINE DogHandler *dog_switch_to(DogMachine *m, DogCoroutine *coroutine) {
    m->frame->step = m->step;
    coroutine->has_value = false;
    dog_machine_enter_frame(m, dog_switch_in(m->vm, m->frame, coroutine));
    return dog_machine_count(m);
}

// The step after this one finds in `word` whether the coroutine yielded.
DOG_WORK(resume) {
    DogCoroutine *coroutine = dog_left(m, modes).coroutine;
    if (DOG_UNLIKELY(!dog_switch_is_ready(m->vm, coroutine))) return dog_slow_resume;
    return dog_switch_to(m, coroutine);
}

// The running coroutine has its value, and its top frame its step.
DOG_INLINE DogHandler *dog_suspend(DogMachine *m, DogCoroutine *coroutine) {
    m->frame = dog_switch_out(m->vm, coroutine, m->frame);
    if (DOG_UNLIKELY(coroutine->must_close)) {
        m->vm->detail.coroutine = coroutine;
        return dog_slow_close;
    }
    coroutine->has_value = true;
    dog_machine_enter_frame(m, m->frame);
    m->word.integer = true;
    return dog_machine_dispatch(m);
}

// A value of one slot is the left operand. A wider one is `c` slots from slot `b`.
DOG_WORK(yield) {
    DogCoroutine *coroutine = dog_run_coroutine(m->vm->run);
    if (modes.left != DOG_MODE_n) {
        coroutine->slots[0] = dog_left(m, modes);
    } else {
        dog_slots_copy(coroutine->slots, dog_slot_at(m->frame, m->step->b), (uint32_t)m->step->c);
    }
    m->frame->step = m->step;
    return dog_suspend(m, coroutine);
}

DOG_WORK(take_error) {
    DogSlot error = {.error = m->vm->error};
    m->vm->error = NULL;
    return dog_give(m, modes, error);
}

// In these four, `b` is the slot of the unit's return position or of the saved context.
DOG_WORK(enter_unit) {
    dog_slot_at(m->frame, m->step->b)->address = m->step;
    return dog_machine_jump(m, modes.result, m->step->a);
}

DOG_WORK(leave_unit) {
    m->step = (const DogStep *)dog_slot_at(m->frame, m->step->b)->address + 1;
    return dog_machine_dispatch(m);
}

DOG_WORK(save_context) {
    dog_slot_at(m->frame, m->step->b)->context = m->vm->run->context;
    return NULL;
}

DOG_WORK(restore_context) {
    m->vm->run->context = dog_slot_at(m->frame, m->step->b)->context;
    return NULL;
}

// `k` is a number of steps: see vm/expand_budget.c.
DOG_WORK(toll) { return dog_machine_charge(m, m->step->k.bits) ? NULL : dog_slow_fail; }

// The hooks of instrumented code.
DOG_WORK(observe_entry) {
    dog_instrument_enter(m->vm, m->frame);
    dog_machine_forget(m);
    return NULL;
}

DOG_WORK(observe) {
    DogInstruments *instruments = &m->vm->instruments;
    if (instruments->passes_left == 0 ||
        dog_instrument_pace(m->vm->run, m->frame, m->step) != DOG_PACE_QUICK) {
        return dog_slow_observe;
    }
    instruments->passes_left--;
    return NULL;
}

// An event frame's own `step` stays before one of these two, so every return to it comes here.
// However an event ends, it leaves its set in `word`, where the storer may have had it.
DOG_WORK(advance_event) {
    m->vm->run->frame = m->frame;
    m->vm->fuel = m->fuel;
    DogSet *set = dog_event_of(m->frame)->set;
    DogHandler *next = dog_machine_go_on(m, dog_event_advance(m->vm, m->frame));
    m->word.set = set;
    return next;
}

// Most returns end the event. The rest is another handler's, so that this one saves no registers.
DOG_WORK(advance_scalar) {
    if (!dog_event_is_over(dog_event_of(m->frame))) return dog_slow_step_event;
    m->word.set = dog_event_of(m->frame)->set;
    dog_machine_enter_frame(m, dog_event_end(m->vm, m->frame));
    return dog_machine_dispatch(m);
}

#endif
