// vm/step_memory.h: the work of moves, fields, properties, new objects and checks.
//
// A load or store takes its left operand as an address, and `d` as the offset from it.
#ifndef DOG_VM_STEP_MEMORY_H
#define DOG_VM_STEP_MEMORY_H

#include "vm/machine.h"
#include "vm/set.h"

DOG_INLINE DogSlot *dog_field(const DogMachine *m, DogModes modes) {
    return dog_slot_at(dog_left(m, modes).address, m->step->d);
}

DOG_INLINE DogSlot *dog_slot_a(const DogMachine *m) { return dog_slot_at(m->frame, m->step->a); }

DOG_WORK(move_word) { return dog_give(m, modes, dog_left(m, modes)); }

DOG_WORK(move_double) {
    return dog_give_real(m, modes, dog_left_real(m, modes), modes.left == DOG_MODE_x);
}

// These four write slot `a` onward and leave the accumulators alone.
DOG_WORK(copy) {
    *dog_slot_a(m) = dog_left(m, modes);
    return NULL;
}

// Also copies slot `d` to slot `c`, reading both first.
DOG_WORK(copy_two) {
    DogSlot first = *dog_slot_at(m->frame, m->step->b);
    DogSlot second = *dog_slot_at(m->frame, m->step->d);
    *dog_slot_a(m) = first;
    *dog_slot_at(m->frame, m->step->c) = second;
    return NULL;
}

// From here on, `c` is a number of slots.
DOG_WORK(copy_many) {
    dog_slots_copy(dog_slot_a(m), dog_slot_at(m->frame, m->step->b), (uint32_t)m->step->c);
    return NULL;
}

DOG_WORK(clear) {
    DogSlot *slots = dog_slot_a(m);
    slots[0].bits = 0;
    dog_slots_copy(slots + 1, slots, (uint32_t)m->step->c - 1);
    return NULL;
}

// These come in three widths: two slots, a few, or any number. A store's barrier needs the value's
// layout, which the slow handler finds from the instruction.
#define DOG_WORK_WIDE(width, copy, count)                                                          \
    DOG_WORK(load_##width) {                                                                       \
        copy(dog_slot_a(m), dog_field(m, modes), count);                                           \
        return NULL;                                                                               \
    }                                                                                              \
    DOG_WORK(store_##width) {                                                                      \
        DogSlot *field = dog_field(m, modes);                                                      \
        if (modes.left != DOG_MODE_o && dog_barrier_is_on(m->vm)) {                                \
            m->vm->detail.address = field;                                                         \
            return dog_slow_store_many;                                                            \
        }                                                                                          \
        copy(field, dog_slot_a(m), count);                                                         \
        return NULL;                                                                               \
    }

DOG_WORK_WIDE(two, dog_slots_copy, 2)
DOG_WORK_WIDE(few, dog_slots_copy_few, (uint32_t)m->step->c)
DOG_WORK_WIDE(many, dog_slots_copy, (uint32_t)m->step->c)

DOG_WORK(load_word) { return dog_give(m, modes, *dog_field(m, modes)); }
DOG_WORK(load_double) { return dog_give_real(m, modes, dog_field(m, modes)->real, false); }

DOG_WORK(load_half) { return dog_give_int(m, modes, *(const uint32_t *)dog_field(m, modes)); }

// These two take an address that may be NULL, in `word`.
DOG_WORK(load_or) {
    const DogSlot *found = m->word.address;
    return dog_give(m, modes, found != NULL ? *found : dog_right(m, modes));
}

DOG_WORK(load_optional) {
    const DogSlot *found = m->word.address;
    DogSlot *optional = dog_slot_a(m);
    optional[0].integer = found != NULL;
    optional[1].bits = found != NULL ? found->bits : 0;
    return NULL;
}

DOG_WORK(store_word) {
    *dog_field(m, modes) = dog_stored(m, modes);
    return NULL;
}

DOG_WORK(store_double) {
    dog_field(m, modes)->real = m->real;
    return NULL;
}

DOG_WORK(store_reference) {
    DogSlot old = *dog_field(m, modes);
    dog_work_store_word(m, modes);
    return dog_after_overwriting(m, old);
}

// `c` is the property's number, which is also that of its bit.
DOG_INLINE bool dog_is_watched(const DogMachine *m, DogModes modes) {
    return DOG_UNLIKELY(dog_left(m, modes).set->watched >> (m->step->c & 63) & 1);
}

// Stops the compiler loading, ahead of that test, what only a watched store needs. The unwatched
// one would run out of free registers.
DOG_INLINE void dog_fence_watched(void) { __asm__ volatile("" ::: "memory"); }

DOG_INLINE DogHandler *dog_store_watched(DogMachine *m, DogModes modes, DogSlot value) {
    m->vm->detail = dog_left(m, modes);
    m->word = value;
    return dog_slow_property;
}

DOG_WORK(store_word_property) {
    if (!dog_is_watched(m, modes)) return dog_work_store_word(m, modes);
    dog_fence_watched();
    DogSlot value = dog_stored(m, modes);
    return dog_field(m, modes)->bits == value.bits ? NULL : dog_store_watched(m, modes, value);
}

DOG_WORK(store_double_property) {
    if (!dog_is_watched(m, modes)) return dog_work_store_double(m, modes);
    return dog_store_watched(m, modes, (DogSlot){.real = m->real});
}

DOG_WORK(store_reference_property) {
    if (!dog_is_watched(m, modes)) return dog_work_store_reference(m, modes);
    return dog_store_watched(m, modes, dog_stored(m, modes));
}

DOG_WORK(unless_watched) {
    return dog_is_watched(m, modes) ? NULL : dog_machine_jump(m, modes.result, m->step->a);
}

// Leaves in `word` an object of type `k`, size `b` and size class `c`. The steps after it fill it.
DOG_WORK(new_object) {
    m->word.object = dog_object_try_new(m->vm, m->step->k.type, (uint32_t)m->step->c);
    return DOG_LIKELY(m->word.object != NULL) ? NULL : dog_slow_new_object;
}

DOG_WORK(fill) {
    *dog_slot_at(m->word.address, m->step->d) = dog_left(m, modes);
    return NULL;
}

// Fills two fields in a row, and gives the object. If both are constant, they are equal.
DOG_WORK(fill_two) {
    DogSlot *fields = dog_slot_at(m->word.address, m->step->d);
    fields[0] = dog_left(m, modes);
    fields[1] = dog_right(m, modes);
    return dog_give(m, modes, m->word);
}

DOG_WORK(unwrap) {
    DogSlot reference = dog_left(m, modes);
    if (DOG_UNLIKELY(reference.bits == 0)) return dog_fail_check(m, DOG_CHECK_NIL, 0);
    return dog_give(m, modes, reference);
}

// Makes an `any` at `a` of a reference, whose object knows its type.
DOG_WORK(tag_object) {
    DogSlot reference = dog_left(m, modes);
    dog_slot_a(m)[0].type = dog_object_type(reference.object);
    dog_slot_a(m)[1] = reference;
    return NULL;
}

// In these two the left operand is an `any`, and `k` a type. The first gives its reference or nil.
DOG_WORK(cast_object) {
    const DogSlot *any = dog_slot_at(m->frame, m->step->b);
    return dog_give(m, modes, any[0].type == m->step->k.type ? any[1] : (DogSlot){0});
}

// Unless it holds a number of another type, this makes an optional at `c` and jumps over the
// general way.
DOG_WORK(cast_same) {
    const DogSlot *any = dog_slot_at(m->frame, m->step->b);
    const DogType *held = any[0].type;
    bool is_same = held == m->step->k.type;
    if (DOG_UNLIKELY(!is_same && held != NULL && dog_type_is_number(held))) return NULL;
    uint64_t value = is_same ? any[1].bits : 0;
    DogSlot *optional = dog_slot_at(m->frame, m->step->c);
    optional[0].integer = is_same;
    optional[1].bits = value;
    return dog_machine_jump(m, modes.result, m->step->a);
}

// The checks fail as the DogCheck in `c`, or for check_field in `a`, says.
DOG_WORK(check_set) {
    if (DOG_LIKELY(dog_left(m, modes).bits != 0)) return NULL;
    return dog_fail_check(m, (DogCheck)m->step->c, 0);
}

DOG_WORK(check_at_most) {
    DogSlot value = dog_left(m, modes);
    if (DOG_LIKELY(value.bits <= m->step->k.bits)) return dog_give(m, modes, value);
    return dog_fail_check(m, (DogCheck)m->step->c, value.integer);
}

DOG_WORK(check_field) {
    if (DOG_LIKELY(dog_field(m, modes)->bits == dog_right(m, modes).bits)) return NULL;
    return dog_fail_check(m, (DogCheck)m->step->a, 0);
}

DOG_WORK(check_yielded) {
    if (DOG_LIKELY(dog_left(m, modes).coroutine->has_value)) return NULL;
    return dog_fail_check(m, DOG_CHECK_YIELDED, 0);
}

#endif
