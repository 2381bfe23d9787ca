// vm/machine.h: what the runner keeps in machine registers, and how a step reaches its operands.
//
// The loop is a chain of handlers, each of which ends by calling the next with the whole machine as
// its arguments. Those calls must become jumps, or the build fails, so the C stack never grows. A
// handler must therefore never let the address of a local escape.
//
// The work of a step is an inline function of a machine and three constant modes. It returns NULL
// to go on with the next step, or else the handler to jump to. Anything rare is left to a slow
// handler, so that the usual path saves no registers.
//
// The collector may run, and script code may run, only in slow handlers and in steps that call the
// host. These first make the frame and its step known to the VM. The accumulators are lost then,
// and at every jump, so the expander keeps nothing in them there. The exceptions are the counter
// that a loop's step brings, and the set of a store to a property, which its event keeps alive and
// puts back.
#ifndef DOG_VM_MACHINE_H
#define DOG_VM_MACHINE_H

#include "vm/faults.h"
#include "vm/handlers.h"
#include "vm/string.h"

// A sanitiser keeps calls from becoming jumps. There, and while steps are counted, each handler
// parks the machine and returns to a plain loop.
#ifndef DOG_PLAIN_LOOP
#define DOG_PLAIN_LOOP 0
#endif

#define DOG_MACHINE_PARAMETERS                                                                     \
    const DogStep *step, DogFrame *frame, int64_t fuel, int64_t word, DogVm *vm, double real,      \
        double previous, double kept_0, double kept_1, double kept_2

typedef bool DogHandler(DOG_MACHINE_PARAMETERS);

typedef struct DogMachine {
    const DogStep *step;
    DogFrame *frame;
    DogSlot detail; // what the step left in the VM for its slow handler
    DogSlot word;   // the accumulator of ints, bools, enums and references
    DogVm *vm;
    int64_t fuel;
    double real, previous; // the accumulator of doubles, and what it held before
    double kept[DOG_KEEPERS];
} DogMachine;

typedef struct DogModes {
    DogMode result, left, right;
} DogModes;

#define DOG_MACHINE_ENTER(machine)                                                                 \
    DogMachine machine = {step, frame, vm->detail, {.integer = word},       vm,                    \
                          fuel, real,  previous,   {kept_0, kept_1, kept_2}}

#define DOG_MACHINE_CALL(machine, handler)                                                         \
    (handler)((machine).step, (machine).frame, (machine).fuel, (machine).word.integer,             \
              (machine).vm, (machine).real, (machine).previous, (machine).kept[0],                 \
              (machine).kept[1], (machine).kept[2])

#if DOG_PLAIN_LOOP
typedef struct DogParked {
    DogMachine machine;
    DogHandler *next;
} DogParked;
#define DOG_MACHINE_JUMP(machine, handler)                                                         \
    do {                                                                                           \
        DogHandler *next_handler = (handler);                                                      \
        *(machine).vm->parked = (DogParked){machine, next_handler};                                \
        return true;                                                                               \
    } while (0)
#else
#define DOG_MACHINE_JUMP(machine, handler)                                                         \
    do {                                                                                           \
        DogHandler *next_handler = (handler);                                                      \
        [[clang::musttail]] return DOG_MACHINE_CALL(machine, next_handler);                        \
    } while (0)
#endif

// Slow handlers. Each one's definition says what it finds in `detail` and `word`.
#pragma GCC visibility push(hidden)
DogHandler dog_slow_fail, dog_slow_fault, dog_slow_check, dog_slow_index, dog_slow_missing_word,
    dog_slow_missing_wide, dog_slow_find_long, dog_slow_need_long, dog_slow_equal_long,
    dog_slow_refuel, dog_slow_barrier, dog_slow_store_many, dog_slow_property,
    dog_slow_other_property, dog_slow_store_property, dog_slow_step_event, dog_slow_advance,
    dog_slow_new_object, dog_slow_push, dog_slow_insert, dog_slow_call, dog_slow_call_value,
    dog_slow_call_method, dog_slow_resume, dog_slow_close, dog_slow_observe;
#pragma GCC visibility pop

// Says that the accumulators are lost, so that they are not saved around a call.
DOG_INLINE void dog_machine_forget(DogMachine *machine) {
    machine->word.bits = 0;
    machine->real = machine->previous = machine->kept[0] = machine->kept[1] = machine->kept[2] = 0;
}

DOG_INLINE DogHandler *dog_machine_dispatch(DogMachine *machine) {
    // Hides where `step` came from, or GCC would keep the old value in a second register.
    const DogStep *step = machine->step;
    __asm__("" : "+r"(step));
    machine->step = step;
    DogHandler *handler = (DogHandler *)step->handler;
    if (handler == NULL) unreachable();
    return handler;
}

// Dispatches, after counting a step toward the budget and the next look at the stop request.
DOG_INLINE DogHandler *dog_machine_count(DogMachine *machine) {
    return DOG_UNLIKELY(--machine->fuel < 0) ? dog_slow_refuel : dog_machine_dispatch(machine);
}

// Each jump's target takes a load from its step, so a loop's passes could only run one after
// another. Going on from the last target, and only checking that it is the same, lets the processor
// start the next pass early.
DOG_INLINE const DogStep *dog_guess_loop_head(DogVm *vm, const DogStep *target) {
    const DogStep *guess = vm->loop_head;
    // Hides that the two are equal, or the compiler would use the one that comes late.
    uintptr_t difference = (uintptr_t)target ^ (uintptr_t)guess;
    __asm__("" : "+r"(guess));
    if (DOG_UNLIKELY(difference != 0)) guess = vm->loop_head = target;
    return guess;
}

DOG_INLINE void dog_machine_move(DogMachine *machine, int32_t bytes) {
    machine->step = (const DogStep *)((const char *)machine->step + bytes);
}

DOG_INLINE DogHandler *dog_machine_jump(DogMachine *machine, DogMode direction, int32_t bytes) {
    dog_machine_move(machine, bytes);
    if (direction != DOG_MODE_b) return dog_machine_dispatch(machine);
    machine->step = dog_guess_loop_head(machine->vm, machine->step);
    return dog_machine_count(machine);
}

// Comes before anything that may collect, throw or run script code.
DOG_INLINE void dog_machine_save(DogMachine *machine) {
    machine->frame->step = machine->step;
    machine->vm->run->frame = machine->frame;
    machine->vm->fuel = machine->fuel;
}

// As dog_vm_charge, in the middle of a step. It never collects, so the accumulators may stay.
DOG_INLINE bool dog_machine_charge(DogMachine *machine, uint64_t steps) {
    machine->fuel -= (int64_t)steps;
    if (DOG_LIKELY(machine->fuel >= 0)) return true;
    dog_machine_save(machine);
    bool has_fuel = dog_vm_refuel(machine->vm);
    machine->fuel = machine->vm->fuel;
    return has_fuel;
}

DOG_INLINE void dog_machine_enter_frame(DogMachine *machine, DogFrame *frame) {
    machine->frame = frame;
    machine->step = frame->step + 1;
}

// Comes after it. Goes on with `frame`, or with unwinding if that is NULL.
DOG_INLINE DogHandler *dog_machine_go_on(DogMachine *machine, DogFrame *frame) {
    machine->fuel = machine->vm->fuel;
    dog_machine_forget(machine);
    if (DOG_UNLIKELY(frame == NULL)) return dog_slow_fail;
    dog_machine_enter_frame(machine, frame);
    return dog_machine_dispatch(machine);
}

DOG_INLINE DogSlot *dog_slot_at(const void *base, int32_t offset) {
    return (DogSlot *)((char *)base + offset);
}

// `slot` is the step's operand that goes with the mode.
DOG_INLINE DogSlot dog_machine_word(const DogMachine *machine, DogMode mode, int32_t slot) {
    switch (mode) {
    case DOG_MODE_x: return machine->word;
    case DOG_MODE_k: return machine->step->k;
    case DOG_MODE_o: return (DogSlot){.address = machine->frame->outputs};
    case DOG_MODE_f:
        return *dog_slot_at(dog_slot_at(machine->frame, slot)->address, machine->step->d);
    default: return *dog_slot_at(machine->frame, slot);
    }
}

DOG_INLINE double dog_machine_real(const DogMachine *machine, DogMode mode, int32_t slot) {
    switch (mode) {
    case DOG_MODE_x: return machine->real;
    case DOG_MODE_y: return machine->previous;
    case DOG_MODE_k: return machine->step->k.real;
    case DOG_MODE_f:
        return dog_slot_at(dog_slot_at(machine->frame, slot)->address, machine->step->d)->real;
    default: return dog_slot_at(machine->frame, slot)->real;
    }
}

DOG_INLINE DogSlot dog_left(const DogMachine *machine, DogModes modes) {
    return dog_machine_word(machine, modes.left, machine->step->b);
}

DOG_INLINE DogSlot dog_right(const DogMachine *machine, DogModes modes) {
    return dog_machine_word(machine, modes.right, machine->step->c);
}

DOG_INLINE DogSlot dog_stored(const DogMachine *machine, DogModes modes) {
    return dog_machine_word(machine, modes.result, machine->step->a);
}

DOG_INLINE double dog_left_real(const DogMachine *machine, DogModes modes) {
    return dog_machine_real(machine, modes.left, machine->step->b);
}

DOG_INLINE double dog_right_real(const DogMachine *machine, DogModes modes) {
    return dog_machine_real(machine, modes.right, machine->step->c);
}

DOG_INLINE DogHandler *dog_give(DogMachine *machine, DogModes modes, DogSlot result) {
    machine->word = result;
    if (modes.result == DOG_MODE_r) *dog_slot_at(machine->frame, machine->step->a) = result;
    return NULL;
}

DOG_INLINE DogHandler *dog_give_int(DogMachine *machine, DogModes modes, int64_t result) {
    return dog_give(machine, modes, (DogSlot){.integer = result});
}

// A step that has not used `real` moves it to `previous`, so `a * b + c * d` stays in registers.
DOG_INLINE DogHandler *dog_give_real(DogMachine *machine, DogModes modes, double result,
                                     bool used_real) {
    if (!used_real) machine->previous = machine->real;
    machine->real = result;
    if (modes.result == DOG_MODE_r) dog_slot_at(machine->frame, machine->step->a)->real = result;
    return NULL;
}

DOG_INLINE DogHandler *dog_fail_check(DogMachine *machine, DogCheck check, int64_t value) {
    machine->vm->detail.integer = check;
    machine->word.integer = value;
    return dog_slow_check;
}

// Ends a step that has overwritten a reference in the heap.
DOG_INLINE DogHandler *dog_after_overwriting(DogMachine *machine, DogSlot old) {
    if (!dog_barrier_is_on(machine->vm)) return NULL;
    machine->vm->detail = old;
    return dog_slow_barrier;
}

#define DOG_WORK(family)                                                                           \
    DOG_INLINE DogHandler *dog_work_##family(DogMachine *machine, [[maybe_unused]] DogModes modes)

#endif
