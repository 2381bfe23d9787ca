// vm/step_memory.h: the work of moves, fields, properties, new objects and checks.
//
// A load or store takes its left operand as an address, and `d` as the offset from it.
#ifndef DOG_VM_STEP_MEMORY_H
#define DOG_VM_STEP_MEMORY_H

#include "vm/machine.h"
#include "vm/set.h"

DOG_INLINE DogSlot *dog_field(const DogMachine *machine, DogModes modes) {
    return dog_slot_at(dog_left(machine, modes).address, machine->step->d);
}

DOG_INLINE DogSlot *dog_slot_a(const DogMachine *machine) {
    return dog_slot_at(machine->frame, machine->step->a);
}

DOG_WORK(move_word) { return dog_give(machine, modes, dog_left(machine, modes)); }

DOG_WORK(move_double) {
    return dog_give_real(machine, modes, dog_left_real(machine, modes), modes.left == DOG_MODE_x);
}

// These four write slot `a` onward and leave the accumulators alone.
DOG_WORK(copy) {
    *dog_slot_a(machine) = dog_left(machine, modes);
    return NULL;
}

// Also copies slot `d` to slot `c`, reading both first.
DOG_WORK(copy_two) {
    DogSlot first = *dog_slot_at(machine->frame, machine->step->b);
    DogSlot second = *dog_slot_at(machine->frame, machine->step->d);
    *dog_slot_a(machine) = first;
    *dog_slot_at(machine->frame, machine->step->c) = second;
    return NULL;
}

// From here on, `c` is a number of slots.
DOG_WORK(copy_many) {
    dog_slots_copy(dog_slot_a(machine), dog_slot_at(machine->frame, machine->step->b),
                   (uint32_t)machine->step->c);
    return NULL;
}

DOG_WORK(clear) {
    DogSlot *slots = dog_slot_a(machine);
    slots[0].bits = 0;
    dog_slots_copy(slots + 1, slots, (uint32_t)machine->step->c - 1);
    return NULL;
}

// These come in three widths: two slots, a few, or any number. A store's barrier needs the value's
// layout, which the slow handler finds from the instruction.
#define DOG_WORK_WIDE(width, copy, count)                                                          \
    DOG_WORK(load_##width) {                                                                       \
        copy(dog_slot_a(machine), dog_field(machine, modes), count);                               \
        return NULL;                                                                               \
    }                                                                                              \
    DOG_WORK(store_##width) {                                                                      \
        DogSlot *field = dog_field(machine, modes);                                                \
        if (modes.left != DOG_MODE_o && dog_barrier_is_on(machine->vm)) {                          \
            machine->vm->detail.address = field;                                                   \
            return dog_slow_store_many;                                                            \
        }                                                                                          \
        copy(field, dog_slot_a(machine), count);                                                   \
        return NULL;                                                                               \
    }

DOG_WORK_WIDE(two, dog_slots_copy, 2)
DOG_WORK_WIDE(few, dog_slots_copy_few, (uint32_t)machine->step->c)
DOG_WORK_WIDE(many, dog_slots_copy, (uint32_t)machine->step->c)

DOG_WORK(load_word) { return dog_give(machine, modes, *dog_field(machine, modes)); }
DOG_WORK(load_double) {
    return dog_give_real(machine, modes, dog_field(machine, modes)->real, false);
}

DOG_WORK(load_half) {
    return dog_give_int(machine, modes, *(const uint32_t *)dog_field(machine, modes));
}

// These two take an address that may be NULL, in `word`.
DOG_WORK(load_or) {
    const DogSlot *found = machine->word.address;
    return dog_give(machine, modes, found != NULL ? *found : dog_right(machine, modes));
}

DOG_WORK(load_optional) {
    const DogSlot *found = machine->word.address;
    DogSlot *optional = dog_slot_a(machine);
    optional[0].integer = found != NULL;
    optional[1].bits = found != NULL ? found->bits : 0;
    return NULL;
}

DOG_WORK(store_word) {
    *dog_field(machine, modes) = dog_stored(machine, modes);
    return NULL;
}

DOG_WORK(store_double) {
    dog_field(machine, modes)->real = machine->real;
    return NULL;
}

DOG_WORK(store_reference) {
    DogSlot old = *dog_field(machine, modes);
    dog_work_store_word(machine, modes);
    return dog_after_overwriting(machine, old);
}

// `c` is the property's number, which is also that of its bit.
DOG_INLINE bool dog_is_watched(const DogMachine *machine, DogModes modes) {
    return DOG_UNLIKELY(dog_left(machine, modes).set->watched >> (machine->step->c & 63) & 1);
}

// Stops the compiler loading, ahead of that test, what only a watched store needs. The unwatched
// one would run out of free registers.
DOG_INLINE void dog_fence_watched(void) { __asm__ volatile("" ::: "memory"); }

DOG_INLINE DogHandler *dog_store_watched(DogMachine *machine, DogModes modes, DogSlot value) {
    machine->vm->detail = dog_left(machine, modes);
    machine->word = value;
    return dog_slow_property;
}

DOG_WORK(store_word_property) {
    if (!dog_is_watched(machine, modes)) return dog_work_store_word(machine, modes);
    dog_fence_watched();
    return dog_store_watched(machine, modes, dog_stored(machine, modes));
}

DOG_WORK(store_double_property) {
    if (!dog_is_watched(machine, modes)) return dog_work_store_double(machine, modes);
    return dog_store_watched(machine, modes, (DogSlot){.real = machine->real});
}

DOG_WORK(store_reference_property) {
    if (!dog_is_watched(machine, modes)) return dog_work_store_reference(machine, modes);
    return dog_store_watched(machine, modes, dog_stored(machine, modes));
}

DOG_WORK(unless_watched) {
    return dog_is_watched(machine, modes)
               ? NULL
               : dog_machine_jump(machine, modes.result, machine->step->a);
}

// Leaves in `word` an object of type `k`, size `b` and size class `c`. The steps after it fill it.
DOG_WORK(new_object) {
    machine->word.object =
        dog_object_try_new(machine->vm, machine->step->k.type, (uint32_t)machine->step->c);
    return DOG_LIKELY(machine->word.object != NULL) ? NULL : dog_slow_new_object;
}

DOG_WORK(fill) {
    *dog_slot_at(machine->word.address, machine->step->d) = dog_left(machine, modes);
    return NULL;
}

// Fills two fields in a row, and gives the object. If both are constant, they are equal.
DOG_WORK(fill_two) {
    DogSlot *fields = dog_slot_at(machine->word.address, machine->step->d);
    fields[0] = dog_left(machine, modes);
    fields[1] = dog_right(machine, modes);
    return dog_give(machine, modes, machine->word);
}

DOG_WORK(unwrap) {
    DogSlot reference = dog_left(machine, modes);
    if (DOG_UNLIKELY(reference.bits == 0)) return dog_fail_check(machine, DOG_CHECK_NIL, 0);
    return dog_give(machine, modes, reference);
}

// Makes an `any` at `a` of a reference, whose object knows its type.
DOG_WORK(tag_object) {
    DogSlot reference = dog_left(machine, modes);
    dog_slot_a(machine)[0].type = dog_object_type(reference.object);
    dog_slot_a(machine)[1] = reference;
    return NULL;
}

// In these two the left operand is an `any`, and `k` a type. The first gives its reference or nil.
DOG_WORK(cast_object) {
    const DogSlot *any = dog_slot_at(machine->frame, machine->step->b);
    return dog_give(machine, modes, any[0].type == machine->step->k.type ? any[1] : (DogSlot){});
}

// Unless it holds a number of another type, this makes an optional at `c` and jumps over the
// general way.
DOG_WORK(cast_same) {
    const DogSlot *any = dog_slot_at(machine->frame, machine->step->b);
    const DogType *held = any[0].type;
    bool is_same = held == machine->step->k.type;
    if (DOG_UNLIKELY(!is_same && held != NULL && dog_type_is_number(held))) return NULL;
    uint64_t value = is_same ? any[1].bits : 0;
    DogSlot *optional = dog_slot_at(machine->frame, machine->step->c);
    optional[0].integer = is_same;
    optional[1].bits = value;
    return dog_machine_jump(machine, modes.result, machine->step->a);
}

// The checks fail as the DogCheck in `c`, or for check_field in `a`, says.
DOG_WORK(check_set) {
    if (DOG_LIKELY(dog_left(machine, modes).bits != 0)) return NULL;
    return dog_fail_check(machine, (DogCheck)machine->step->c, 0);
}

DOG_WORK(check_at_most) {
    DogSlot value = dog_left(machine, modes);
    if (DOG_LIKELY(value.bits <= machine->step->k.bits)) return dog_give(machine, modes, value);
    return dog_fail_check(machine, (DogCheck)machine->step->c, value.integer);
}

DOG_WORK(check_field) {
    if (DOG_LIKELY(dog_field(machine, modes)->bits == dog_right(machine, modes).bits)) return NULL;
    return dog_fail_check(machine, (DogCheck)machine->step->a, 0);
}

DOG_WORK(check_yielded) {
    if (DOG_LIKELY(dog_left(machine, modes).coroutine->has_value)) return NULL;
    return dog_fail_check(machine, DOG_CHECK_YIELDED, 0);
}

#endif
