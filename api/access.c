// api/access.c: getting, setting and removing by key, for every kind of object that has keys.
#include "api/record.h"
#include "vm/array.h"
#include "vm/event.h"
#include "vm/faults.h"
#include "vm/table.h"

// One operation. Each uses the members that its function of the API has.
typedef struct Access {
    const DogHandle *object;
    DogValue key, value;
    DogValue *result;
    bool *found;
} Access;

// What an operation does for each kind of object; NULL where it does not apply.
typedef struct Operation {
    DogHostWork *on_array, *on_table, *on_record;
    const char *wanted;
} Operation;

static DogStatus apply(DogVm *vm, const Operation *operation, DogValue object, Access access) {
    access.object = dog_handle_find(vm, &object);
    const DogType *type = access.object == NULL ? NULL : access.object->type;
    DogHostWork *work = NULL;
    if (type != NULL && type->kind == DOG_TYPE_ARRAY) work = operation->on_array;
    if (type != NULL && type->kind == DOG_TYPE_TABLE) work = operation->on_table;
    if (type != NULL && dog_type_is_record(type)) work = operation->on_record;
    if (work == NULL) return dog_host_fail_value(vm, "the object", operation->wanted, object);
    return dog_host_run(vm, work, &access);
}

static DogStatus take_value(DogVm *vm, const Access *access, DogSlot **value) {
    const DogType *element = access->object->type->element;
    return dog_convert_in_scratch(vm, "the value", element, access->value, value);
}

static DogStatus check_index(DogVm *vm, const Access *access) {
    const DogArray *array = access->object->reference.array;
    int64_t index = access->key.as.integer;
    if (access->key.kind != DOG_INT) return dog_host_fail_value(vm, "an index", "int", access->key);
    return dog_host_status(dog_array_has(array, index) ||
                           dog_throw_index(vm, index, array->length));
}

static DogStatus get_element(DogVm *vm, void *context) {
    const Access *access = context;
    const DogType *type = access->object->type->element;
    DogStatus status = check_index(vm, access);
    if (status != DOG_OK) return status;
    DogSlot *element = dog_handle_scratch(vm, type->value.slot_count);
    if (element == NULL) return DOG_THROWN;
    dog_array_get(access->object->reference.array, (size_t)access->key.as.integer, element);
    return dog_convert_result(vm, type, element, access->result);
}

static DogStatus set_element(DogVm *vm, void *context) {
    const Access *access = context;
    DogSlot *value = NULL;
    DogStatus status = check_index(vm, access);
    if (status == DOG_OK) status = take_value(vm, access, &value);
    if (status != DOG_OK) return status;
    dog_array_set(vm, access->object->reference.array, (size_t)access->key.as.integer, value);
    return DOG_OK;
}

static DogStatus push_element(DogVm *vm, void *context) {
    const Access *access = context;
    DogSlot *value = NULL;
    DogStatus status = take_value(vm, access, &value);
    if (status != DOG_OK) return status;
    return dog_host_status(dog_array_push(vm, access->object->reference.array, value));
}

static DogStatus remove_element(DogVm *vm, void *context) {
    const Access *access = context;
    DogStatus status = check_index(vm, access);
    if (status != DOG_OK) return status;
    DogSlot *removed = dog_handle_scratch(vm, access->object->type->element->value.slot_count);
    DogArray *array = access->object->reference.array;
    return dog_host_status(removed != NULL &&
                           dog_array_remove(vm, array, (size_t)access->key.as.integer, removed));
}

static DogStatus take_key(DogVm *vm, const Access *access, DogSlot **key) {
    return dog_convert_in_scratch(vm, "the key", access->object->type->key, access->key, key);
}

static DogStatus get_entry(DogVm *vm, void *context) {
    const Access *access = context;
    const DogTable *table = access->object->reference.table;
    DogSlot *key = NULL;
    DogStatus status = take_key(vm, access, &key);
    if (status != DOG_OK) return status;
    const DogSlot *value = dog_table_find(vm, table, key);
    if (value == NULL) return dog_host_status(dog_throw_missing_key(vm, table, key));
    return dog_convert_result(vm, access->object->type->element, value, access->result);
}

static DogStatus has_entry(DogVm *vm, void *context) {
    const Access *access = context;
    DogSlot *key = NULL;
    DogStatus status = take_key(vm, access, &key);
    *access->found =
        status == DOG_OK && dog_table_find(vm, access->object->reference.table, key) != NULL;
    return status;
}

static DogStatus set_entry(DogVm *vm, void *context) {
    const Access *access = context;
    DogTable *table = access->object->reference.table;
    DogSlot *key = NULL, *value = NULL;
    DogStatus status = take_key(vm, access, &key);
    if (status == DOG_OK) status = take_value(vm, access, &value);
    if (status != DOG_OK) return status;
    if (table->owner == NULL) return dog_host_status(dog_table_set(vm, table, key, value));
    DogFrame *top = vm->run->frame;
    return dog_host_status(
        dog_event_finish(vm, top, dog_event_set_key(vm, top, table, key, value)));
}

static DogStatus remove_entry(DogVm *vm, void *context) {
    const Access *access = context;
    DogTable *table = access->object->reference.table;
    DogSlot *key = NULL, removed;
    DogStatus status = take_key(vm, access, &key);
    if (status != DOG_OK) return status;
    if (table->owner == NULL) {
        dog_table_remove(vm, table, key);
        return DOG_OK;
    }
    DogFrame *top = vm->run->frame;
    DogFrame *event = dog_event_remove_key(vm, top, table, key, &removed);
    return dog_host_status(dog_event_finish(vm, top, event));
}

static DogStatus list_keys(DogVm *vm, void *context) {
    const Access *access = context;
    const DogTable *table = access->object->reference.table;
    const DogType *type = dog_host_derive_type(vm, dog_type_array, access->object->type->key);
    DogArray *keys = type == NULL ? NULL : dog_array_new(vm, type, table->count);
    if (keys == NULL) return DOG_THROWN;
    for (int64_t at = dog_table_next(table, -1); at >= 0; at = dog_table_next(table, at)) {
        dog_array_place(keys, keys->length++, dog_table_key_at(table, at));
    }
    return dog_convert_object(vm, &keys->object, access->result);
}

static DogStatus get_field(DogVm *vm, void *context) {
    const Access *access = context;
    return dog_record_get(vm, access->object, access->key, access->result);
}

static DogStatus set_field(DogVm *vm, void *context) {
    const Access *access = context;
    return dog_record_set(vm, access->object, access->key, access->value);
}

static DogStatus list_fields(DogVm *vm, void *context) {
    const Access *access = context;
    return dog_record_names(vm, access->object, access->result);
}

// The field, if the key is a cached one of a record whose fields are always ready; else NULL.
DOG_INLINE const DogField *cached_field(const DogVm *vm, const DogHandle *handle,
                                        const DogValue *key) {
    if (handle == NULL || handle->type == NULL || !dog_record_owns_key(vm, handle->type, key)) {
        return NULL;
    }
    return handle->type->kind == DOG_TYPE_VARIABLES ? NULL
                                                    : &handle->type->fields[key->private_index];
}

DOG_INLINE bool fires_events(const DogHandle *record, uint32_t index) {
    return record->type->kind == DOG_TYPE_PROPS &&
           (record->reference.set->watched & dog_vm_type(record->type)->properties[index].bit) != 0;
}

DogStatus dog_get(DogVm *vm, DogValue object, DogValue key, DogValue *value) {
    static const Operation get = {get_element, get_entry, get_field, "an array, table or record"};
    if (value == NULL) return dog_host_fail_null(vm, "value");
    const DogHandle *handle = dog_handle_find(vm, &object);
    const DogField *field = cached_field(vm, handle, &key);
    if (field != NULL) {
        DogSlot slot = dog_record_fields(handle->type, handle->slots)[field->offset];
        if (dog_plain_out(field->type, slot, value)) return DOG_OK;
    }
    *value = dog_nil();
    return apply(vm, &get, object, (Access){.key = key, .result = value});
}

DogStatus dog_set(DogVm *vm, DogValue object, DogValue key, DogValue value) {
    static const Operation set = {set_element, set_entry, set_field, "an array, table or record"};
    const DogHandle *handle = dog_handle_find(vm, &object);
    const DogField *field = cached_field(vm, handle, &key);
    if (field != NULL && !fires_events(handle, key.private_index)) {
        DogSlot *slot = dog_record_fields(handle->type, handle->slots) + field->offset;
        if (dog_plain_in(field->type, &value, slot)) return DOG_OK;
    }
    return apply(vm, &set, object, (Access){.key = key, .value = value});
}

DogStatus dog_length(DogVm *vm, DogValue object, size_t *length) {
    if (length == NULL) return dog_host_fail_null(vm, "length");
    const DogHandle *array = dog_handle_find_kind(vm, &object, DOG_TYPE_ARRAY);
    const DogHandle *table = dog_handle_find_kind(vm, &object, DOG_TYPE_TABLE);
    *length = 0;
    if (array == NULL && table == NULL) {
        return dog_host_fail_value(vm, "the object", "an array or table", object);
    }
    *length = array != NULL ? array->reference.array->length : table->reference.table->count;
    return DOG_OK;
}

DogStatus dog_push(DogVm *vm, DogValue array, DogValue value) {
    static const Operation push = {push_element, NULL, NULL, "an array"};
    return apply(vm, &push, array, (Access){.value = value});
}

DogStatus dog_has(DogVm *vm, DogValue table, DogValue key, bool *found) {
    static const Operation has = {NULL, has_entry, NULL, "a table"};
    if (found == NULL) return dog_host_fail_null(vm, "found");
    *found = false;
    return apply(vm, &has, table, (Access){.key = key, .found = found});
}

DogStatus dog_remove(DogVm *vm, DogValue object, DogValue key) {
    static const Operation removal = {remove_element, remove_entry, NULL, "an array or table"};
    return apply(vm, &removal, object, (Access){.key = key});
}

DogStatus dog_keys(DogVm *vm, DogValue object, DogValue *array) {
    static const Operation keys = {NULL, list_keys, list_fields, "a table or record"};
    if (array == NULL) return dog_host_fail_null(vm, "array");
    return apply(vm, &keys, object, (Access){.result = array});
}
