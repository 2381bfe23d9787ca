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

DOG_INLINE DogHandler *dog_fail_index(DogMachine *machine, int64_t index, size_t length) {
    machine->vm->detail.bits = length;
    machine->word.integer = index;
    return dog_slow_index;
}

// Declares `array` and `index`, or leaves the step to throw.
#define DOG_CHECKED_INDEX                                                                          \
    DogArray *array = dog_left(machine, modes).array;                                              \
    int64_t index = dog_right(machine, modes).integer;                                             \
    if (DOG_UNLIKELY(!dog_array_has(array, index)))                                                \
    return dog_fail_index(machine, index, array->length)

DOG_WORK(get_word) {
    DOG_CHECKED_INDEX;
    return dog_give(machine, modes, array->slots[index]);
}

DOG_WORK(get_double) {
    DOG_CHECKED_INDEX;
    return dog_give_real(machine, modes, array->slots[index].real, false);
}

DOG_WORK(get_bool) {
    DOG_CHECKED_INDEX;
    return dog_give_int(machine, modes, array->bytes[index]);
}

// `d` is the number of slots in an element.
DOG_WORK(locate) {
    DOG_CHECKED_INDEX;
    machine->word.address = array->slots + index * machine->step->d;
    return NULL;
}

DOG_WORK(set_word) {
    DOG_CHECKED_INDEX;
    array->slots[index] = dog_stored(machine, modes);
    return NULL;
}

DOG_WORK(set_double) {
    DOG_CHECKED_INDEX;
    array->slots[index].real = machine->real;
    return NULL;
}

DOG_WORK(set_bool) {
    DOG_CHECKED_INDEX;
    array->bytes[index] = (uint8_t)dog_stored(machine, modes).bits;
    return NULL;
}

DOG_WORK(set_reference) {
    DOG_CHECKED_INDEX;
    DogSlot old = array->slots[index];
    array->slots[index] = dog_stored(machine, modes);
    return dog_after_overwriting(machine, old);
}

DOG_WORK(push_word) {
    DogSlot array = dog_left(machine, modes);
    DogSlot value = dog_stored(machine, modes);
    if (dog_array_try_push_word(array.array, value)) return NULL;
    machine->vm->detail = array;
    machine->word = value;
    return dog_slow_push;
}

DOG_WORK(push_bool) {
    DogArray *array = dog_left(machine, modes).array;
    if (DOG_UNLIKELY(array->length == array->capacity)) return dog_work_push_word(machine, modes);
    array->bytes[array->length++] = (uint8_t)dog_stored(machine, modes).bits;
    return NULL;
}

// Each of these three does its work and jumps over the general way, if that needs no call. The
// first pushes the `d` slots at `c`.
DOG_WORK(push_few) {
    DogArray *array = dog_left(machine, modes).array;
    if (DOG_UNLIKELY(array->length == array->capacity)) return NULL;
    size_t width = (uint32_t)machine->step->d;
    dog_slots_copy_few(array->slots + array->length++ * width,
                       dog_slot_at(machine->frame, machine->step->c), width);
    return dog_machine_jump(machine, modes.result, machine->step->a);
}

// `d` is the largest number that stands for one byte.
DOG_WORK(append_byte) {
    DogBuilder *builder = dog_builder_of(dog_left(machine, modes));
    uint64_t byte = dog_right(machine, modes).bits;
    if (DOG_UNLIKELY(byte > (uint32_t)machine->step->d) ||
        !dog_builder_try_add_byte(builder, (char)byte)) {
        return NULL;
    }
    return dog_machine_jump(machine, modes.result, machine->step->a);
}

DOG_WORK(append_short) {
    DogBuilder *builder = dog_builder_of(dog_left(machine, modes));
    if (DOG_UNLIKELY(!dog_builder_try_add(builder, dog_right(machine, modes).string))) return NULL;
    return dog_machine_jump(machine, modes.result, machine->step->a);
}

// `c` is 1 if the element is a reference.
DOG_WORK(pop_word) {
    DogArray *array = dog_left(machine, modes).array;
    if (DOG_UNLIKELY(array->length == 0)) return dog_fail_check(machine, DOG_CHECK_POP, 0);
    dog_give(machine, modes, array->slots[--array->length]);
    return dog_barrier_is_on(machine->vm) && machine->step->c != 0
               ? dog_after_overwriting(machine, machine->word)
               : NULL;
}

DOG_WORK(get_byte) {
    const DogString *string = dog_left(machine, modes).string;
    int64_t index = dog_right(machine, modes).integer;
    if (DOG_UNLIKELY((uint64_t)index >= string->length)) {
        return dog_fail_index(machine, index, string->length);
    }
    return dog_give_int(machine, modes, (unsigned char)string->bytes[index]);
}

// Finding gives NULL for a missing key, and needing throws. A wider key is in slot `c` onward.
DOG_WORK(find_word) {
    machine->word.address =
        dog_table_find_word(machine->vm, dog_left(machine, modes).table, dog_right(machine, modes));
    return NULL;
}

// A short key needs no call, and so no saved registers. Any other is left to `on_long`.
DOG_INLINE DogHandler *dog_find_string(DogMachine *machine, DogModes modes, DogHandler *on_long) {
    DogSlot table = dog_left(machine, modes);
    DogSlot key = dog_right(machine, modes);
    if (DOG_UNLIKELY(key.string->length > DOG_SHORT_STRING)) {
        machine->vm->detail = table;
        machine->word = key;
        return on_long;
    }
    machine->word.address = dog_table_find_string(machine->vm, table.table, key.string);
    return NULL;
}

DOG_WORK(find_string) { return dog_find_string(machine, modes, dog_slow_find_long); }

DOG_WORK(find_pair) {
    machine->word.address = dog_table_find_words(machine->vm, dog_left(machine, modes).table,
                                                 dog_slot_at(machine->frame, machine->step->c), 2);
    return NULL;
}

DOG_WORK(find_wide) {
    const DogTable *table = dog_left(machine, modes).table;
    const DogSlot *key = dog_slot_at(machine->frame, machine->step->c);
    if (!dog_machine_charge(machine, dog_table_key_steps(table, key))) return dog_slow_fail;
    const DogSlot *found = dog_table_find(machine->vm, table, key);
    dog_machine_forget(machine);
    machine->word.address = found;
    return NULL;
}

#define DOG_WORK_NEED(kind, find, on_missing)                                                      \
    DOG_WORK(need_##kind) {                                                                        \
        DogSlot table = dog_left(machine, modes);                                                  \
        DogSlot key = dog_right(machine, modes);                                                   \
        DogHandler *elsewhere = (find);                                                            \
        if (elsewhere != NULL || DOG_LIKELY(machine->word.address != NULL)) return elsewhere;      \
        machine->vm->detail = table;                                                               \
        machine->word = key;                                                                       \
        return on_missing;                                                                         \
    }

DOG_WORK_NEED(word, dog_work_find_word(machine, modes), dog_slow_missing_word)
DOG_WORK_NEED(string, dog_find_string(machine, modes, dog_slow_need_long), dog_slow_missing_word)
DOG_WORK_NEED(pair, dog_work_find_pair(machine, modes), dog_slow_missing_wide)
DOG_WORK_NEED(wide, dog_work_find_wide(machine, modes), dog_slow_missing_wide)

// These two follow a find in the table in slot `b`. If a plain store will do, they store slot `c`
// and jump over the general way. `k` is 1 for a reference.
DOG_INLINE DogHandler *dog_overwrite(DogMachine *machine, DogModes modes, int32_t offset) {
    if (machine->word.address == NULL ||
        dog_slot_at(machine->frame, machine->step->b)->table->owner != NULL ||
        (dog_barrier_is_on(machine->vm) && machine->step->k.bits != 0)) {
        return NULL;
    }
    *dog_slot_at(machine->word.address, offset) = *dog_slot_at(machine->frame, machine->step->c);
    return dog_machine_jump(machine, modes.result, machine->step->a);
}

// Stores at offset `d` of what was found.
DOG_WORK(overwrite) { return dog_overwrite(machine, modes, machine->step->d); }

// Stores a whole value, and adds the key in slot `d` if that was not found.
DOG_WORK(put) {
    bool is_new = machine->word.address == NULL &&
                  dog_slot_at(machine->frame, machine->step->b)->table->owner == NULL;
    return is_new ? dog_slow_insert : dog_overwrite(machine, modes, 0);
}

// The table is in slot `b`, the position in `c` and the stamp in `d`.
DOG_WORK(next_key) {
    const DogTable *table = dog_left(machine, modes).table;
    if (DOG_UNLIKELY(table->stamp != dog_slot_at(machine->frame, machine->step->d)->integer)) {
        return dog_fail_check(machine, DOG_CHECK_TABLE_LOOP, 0);
    }
    int64_t next = dog_table_next(table, dog_right(machine, modes).integer);
    dog_machine_forget(machine);
    return dog_give_int(machine, modes, next);
}

DOG_WORK(locate_key) {
    machine->word.address =
        dog_table_key_at(dog_left(machine, modes).table, dog_right(machine, modes).integer);
    return DOG_LIKELY(machine->word.address != NULL)
               ? NULL
               : dog_fail_check(machine, DOG_CHECK_TABLE_LOOP, 0);
}

#endif
