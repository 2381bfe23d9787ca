// vm/step_collections.h: the work of indexing arrays, strings and tables.
//
// The left operand is the collection and the right one the index or key. A step that locates or
// finds an element leaves its address in `word`, for the very next steps to load or store through.
#ifndef DOG_VM_STEP_COLLECTIONS_H
#define DOG_VM_STEP_COLLECTIONS_H

#include "vm/array.h"
#include "vm/builder.h"
#include "vm/machine.h"
#include "vm/table.h"

DOG_INLINE DogHandler *dog_fail_index(DogMachine *m, int64_t index, size_t length) {
    m->vm->detail.bits = length;
    m->word.integer = index;
    return dog_slow_index;
}

// Declares `array` and `index`, or leaves the step to throw.
#define DOG_CHECKED_INDEX                                                                          \
    DogArray *array = dog_left(m, modes).array;                                                    \
    int64_t index = dog_right(m, modes).integer;                                                   \
    if (DOG_UNLIKELY(!dog_array_has(array, index))) return dog_fail_index(m, index, array->length)

DOG_WORK(get_word) {
    DOG_CHECKED_INDEX;
    return dog_give(m, modes, array->slots[index]);
}

DOG_WORK(get_double) {
    DOG_CHECKED_INDEX;
    return dog_give_real(m, modes, array->slots[index].real, false);
}

DOG_WORK(get_bool) {
    DOG_CHECKED_INDEX;
    return dog_give_int(m, modes, array->bytes[index]);
}

// `d` is the number of slots in an element.
DOG_WORK(locate) {
    DOG_CHECKED_INDEX;
    m->word.address = array->slots + index * m->step->d;
    return NULL;
}

DOG_WORK(set_word) {
    DOG_CHECKED_INDEX;
    array->slots[index] = dog_stored(m, modes);
    return NULL;
}

DOG_WORK(set_double) {
    DOG_CHECKED_INDEX;
    array->slots[index].real = m->real;
    return NULL;
}

DOG_WORK(set_bool) {
    DOG_CHECKED_INDEX;
    array->bytes[index] = (uint8_t)dog_stored(m, modes).bits;
    return NULL;
}

DOG_WORK(set_reference) {
    DOG_CHECKED_INDEX;
    DogSlot old = array->slots[index];
    array->slots[index] = dog_stored(m, modes);
    return dog_after_overwriting(m, old);
}

DOG_WORK(push_word) {
    DogSlot array = dog_left(m, modes);
    DogSlot value = dog_stored(m, modes);
    if (dog_array_try_push_word(array.array, value)) return NULL;
    m->vm->detail = array;
    m->word = value;
    return dog_slow_push;
}

DOG_WORK(push_bool) {
    DogArray *array = dog_left(m, modes).array;
    if (DOG_UNLIKELY(array->length == array->capacity)) return dog_work_push_word(m, modes);
    array->bytes[array->length++] = (uint8_t)dog_stored(m, modes).bits;
    return NULL;
}

// Each of these three does its work and jumps over the general way, if that needs no call. The
// first pushes the `d` slots at `c`.
DOG_WORK(push_few) {
    DogArray *array = dog_left(m, modes).array;
    if (DOG_UNLIKELY(array->length == array->capacity)) return NULL;
    size_t width = (uint32_t)m->step->d;
    dog_slots_copy_few(array->slots + array->length++ * width, dog_slot_at(m->frame, m->step->c),
                       width);
    return dog_machine_jump(m, modes.result, m->step->a);
}

// `d` is the largest number that stands for one byte.
DOG_WORK(append_byte) {
    DogBuilder *builder = dog_builder_of(dog_left(m, modes));
    uint64_t byte = dog_right(m, modes).bits;
    if (DOG_UNLIKELY(byte > (uint32_t)m->step->d) ||
        !dog_builder_try_add_byte(builder, (char)byte)) {
        return NULL;
    }
    return dog_machine_jump(m, modes.result, m->step->a);
}

DOG_WORK(append_short) {
    DogBuilder *builder = dog_builder_of(dog_left(m, modes));
    if (DOG_UNLIKELY(!dog_builder_try_add(builder, dog_right(m, modes).string))) return NULL;
    return dog_machine_jump(m, modes.result, m->step->a);
}

// `c` is 1 if the element is a reference.
DOG_WORK(pop_word) {
    DogArray *array = dog_left(m, modes).array;
    if (DOG_UNLIKELY(array->length == 0)) return dog_fail_check(m, DOG_CHECK_POP, 0);
    dog_give(m, modes, array->slots[--array->length]);
    return dog_barrier_is_on(m->vm) && m->step->c != 0 ? dog_after_overwriting(m, m->word) : NULL;
}

DOG_WORK(get_byte) {
    const DogString *string = dog_left(m, modes).string;
    int64_t index = dog_right(m, modes).integer;
    if (DOG_UNLIKELY((uint64_t)index >= string->length)) {
        return dog_fail_index(m, index, string->length);
    }
    return dog_give_int(m, modes, (unsigned char)string->bytes[index]);
}

// Finding gives NULL for a missing key, and needing throws. A wider key is in slot `c` onward.
DOG_WORK(find_word) {
    m->word.address = dog_table_find_word(m->vm, dog_left(m, modes).table, dog_right(m, modes));
    return NULL;
}

// A short key needs no call, and so no saved registers. Any other is left to `on_long`.
DOG_INLINE DogHandler *dog_find_string(DogMachine *m, DogModes modes, DogHandler *on_long) {
    DogSlot table = dog_left(m, modes);
    DogSlot key = dog_right(m, modes);
    if (DOG_UNLIKELY(key.string->length > DOG_SHORT_STRING)) {
        m->vm->detail = table;
        m->word = key;
        return on_long;
    }
    m->word.address = dog_table_find_string(m->vm, table.table, key.string);
    return NULL;
}

DOG_WORK(find_string) { return dog_find_string(m, modes, dog_slow_find_long); }

DOG_WORK(find_pair) {
    m->word.address =
        dog_table_find_words(m->vm, dog_left(m, modes).table, dog_slot_at(m->frame, m->step->c), 2);
    return NULL;
}

DOG_WORK(find_wide) {
    const DogTable *table = dog_left(m, modes).table;
    const DogSlot *key = dog_slot_at(m->frame, m->step->c);
    if (!dog_machine_charge(m, dog_table_key_steps(table, key))) return dog_slow_fail;
    const DogSlot *found = dog_table_find(m->vm, table, key);
    dog_machine_forget(m);
    m->word.address = found;
    return NULL;
}

#define DOG_WORK_NEED(kind, find, on_missing)                                                      \
    DOG_WORK(need_##kind) {                                                                        \
        DogSlot table = dog_left(m, modes);                                                        \
        DogSlot key = dog_right(m, modes);                                                         \
        DogHandler *elsewhere = (find);                                                            \
        if (elsewhere != NULL || DOG_LIKELY(m->word.address != NULL)) return elsewhere;            \
        m->vm->detail = table;                                                                     \
        m->word = key;                                                                             \
        return on_missing;                                                                         \
    }

DOG_WORK_NEED(word, dog_work_find_word(m, modes), dog_slow_missing_word)
DOG_WORK_NEED(string, dog_find_string(m, modes, dog_slow_need_long), dog_slow_missing_word)
DOG_WORK_NEED(pair, dog_work_find_pair(m, modes), dog_slow_missing_wide)
DOG_WORK_NEED(wide, dog_work_find_wide(m, modes), dog_slow_missing_wide)

// These two follow a find in the table in slot `b`. If a plain store will do, they store slot `c`
// and jump over the general way. `k` is 1 for a reference.
DOG_INLINE DogHandler *dog_overwrite(DogMachine *m, DogModes modes, int32_t offset) {
    if (m->word.address == NULL || dog_slot_at(m->frame, m->step->b)->table->owner != NULL ||
        (dog_barrier_is_on(m->vm) && m->step->k.bits != 0)) {
        return NULL;
    }
    *dog_slot_at(m->word.address, offset) = *dog_slot_at(m->frame, m->step->c);
    return dog_machine_jump(m, modes.result, m->step->a);
}

// Stores at offset `d` of what was found.
DOG_WORK(overwrite) { return dog_overwrite(m, modes, m->step->d); }

// Stores a whole value, and adds the key in slot `d` if that was not found.
DOG_WORK(put) {
    bool is_new =
        m->word.address == NULL && dog_slot_at(m->frame, m->step->b)->table->owner == NULL;
    return is_new ? dog_slow_insert : dog_overwrite(m, modes, 0);
}

// The table is in slot `b`, the position in `c` and the stamp in `d`.
DOG_WORK(next_key) {
    const DogTable *table = dog_left(m, modes).table;
    if (DOG_UNLIKELY(table->stamp != dog_slot_at(m->frame, m->step->d)->integer)) {
        return dog_fail_check(m, DOG_CHECK_TABLE_LOOP, 0);
    }
    int64_t next = dog_table_next(table, dog_right(m, modes).integer);
    dog_machine_forget(m);
    return dog_give_int(m, modes, next);
}

DOG_WORK(locate_key) {
    m->word.address = dog_table_key_at(dog_left(m, modes).table, dog_right(m, modes).integer);
    return DOG_LIKELY(m->word.address != NULL) ? NULL : dog_fail_check(m, DOG_CHECK_TABLE_LOOP, 0);
}

#endif
