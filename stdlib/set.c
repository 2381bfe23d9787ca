// stdlib/set.c: the built-ins of property sets, their watchers and their tables.
#include "stdlib/set.h"

#include "stdlib/stdlib.h"
#include "stdlib/work.h"
#include "vm/array.h"
#include "vm/event.h"
#include "vm/table.h"

// `names` has room for them all.
static bool add_names(DogVm *vm, DogArray *names, const DogType *type, const DogTable *named) {
    for (uint32_t i = 0; i < type->field_count; i++) {
        if (type->kind == DOG_TYPE_VARIABLES && !type->fields[i].is_pub) continue;
        DogSlot name = {.string = dog_string_new(vm, dog_text_of(type->fields[i].name))};
        if (name.string == NULL) return false;
        dog_array_place(names, names->length++, &name);
    }
    if (named == NULL) return true;
    for (int64_t at = dog_table_next(named, -1); at >= 0; at = dog_table_next(named, at)) {
        dog_array_place(names, names->length++, dog_table_key_at(named, at));
    }
    return true;
}

DogArray *dog_list_names(DogVm *vm, const DogType *strings, const DogType *record,
                         const DogTable *named) {
    size_t count = (size_t)record->field_count + (named == NULL ? 0 : named->count);
    DogSlot names = {.array = dog_array_new(vm, strings, count)};
    if (names.array == NULL) return NULL;
    DogRoot root;
    dog_root_push_objects(vm, &root, &names, 1);
    bool is_listed = add_names(vm, names.array, record, named);
    dog_root_pop(vm, &root);
    return is_listed ? names.array : NULL;
}

DOG_DEFINE_BUILTIN(properties) {
    const DogType *record = dog_object_type(inputs[0].object);
    const DogTable *named = dog_set_named(inputs[0].set);
    DogArray *names = dog_list_names(vm, self->signature->results[0], record, named);
    return names != NULL && dog_vm_charge(vm, names->length) && dog_result_object(outputs, names);
}

static bool charge_name(DogVm *vm, const DogString *name) {
    return name == NULL || dog_charge_bytes(vm, name->length);
}

DOG_DEFINE_BUILTIN(set_get) {
    DogString *name = inputs[1].string;
    return charge_name(vm, name) && dog_set_get(vm, inputs[0].set, name, outputs);
}

DOG_DEFINE_BUILTIN(set_put) {
    DogString *name = inputs[1].string;
    return charge_name(vm, name) && dog_set_put(vm, inputs[0].set, name, &inputs[2]);
}

DOG_DEFINE_BUILTIN(set_watch) {
    if (!charge_name(vm, inputs[1].string)) return false;
    DogWatcher watcher = {.closure = inputs[2].closure};
    outputs[0].watch = dog_watch_add_by_name(vm, inputs[0].set, inputs[1].string, watcher);
    return outputs[0].watch != NULL;
}

DOG_DEFINE_BUILTIN(watch_cancel) {
    if (!charge_name(vm, inputs[0].watch->name)) return false;
    dog_watch_cancel(vm, inputs[0].watch);
    return true;
}

DOG_DEFINE_BUILTIN(table_clear) { return dog_event_clear(vm, inputs[0].table); }
