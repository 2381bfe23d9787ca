// stdlib/table.c: the table methods that copy. Those that may fire events are in set.c.
#include "vm/table.h"

#include "stdlib/stdlib.h"
#include "stdlib/work.h"
#include "vm/array.h"

DOG_DEFINE_BUILTIN(table_copy) {
    return dog_result_object(outputs, dog_table_copy(vm, inputs[0].table));
}

// Gathers what starts `offset` slots after each key into a new array of this type.
static DogArray *gather(DogVm *vm, const DogTable *table, const DogType *type, size_t offset) {
    if (!dog_charge_elements(vm, (size_t)table->used * table->entry_slots)) return NULL;
    DogArray *array = dog_array_new(vm, type, table->count);
    if (array == NULL) return NULL;
    size_t count = 0;
    for (int64_t at = dog_table_next(table, -1); at >= 0; at = dog_table_next(table, at)) {
        dog_array_place(array, count++, dog_table_key_at(table, at) + offset);
    }
    array->length = count;
    return array;
}

DOG_DEFINE_BUILTIN(table_keys) {
    return dog_result_object(outputs, gather(vm, inputs[0].table, self->signature->results[0], 0));
}

DOG_DEFINE_BUILTIN(table_values) {
    const DogTable *table = inputs[0].table;
    return dog_result_object(outputs,
                             gather(vm, table, self->signature->results[0], table->key_slots));
}
