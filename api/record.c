// api/record.c: reading, writing, listing and watching fields and properties.
#include "api/record.h"

#include "api/lookup.h"
#include "stdlib/set.h"
#include "vm/array.h"
#include "vm/event.h"

static const DogProperty *property_of(const DogType *type, uint32_t index) {
    return &dog_vm_type(type)->properties[index];
}

static DogStatus find_by_name(DogVm *vm, const DogType *type, DogValue key, uint32_t *index) {
    DogText name;
    if (!dog_handle_text(vm, &key, &name)) {
        const char *wanted = key.kind == DOG_FIELD ? "of this object's type" : "a name or a field";
        return dog_host_fail_value(vm, "the key", wanted, key);
    }
    *index = dog_lookup_field_index(type, name);
    if (*index != DOG_NONE || type->kind == DOG_TYPE_PROPS) return DOG_OK;
    if (type->kind == DOG_TYPE_VARIABLES) {
        return dog_host_fail(vm, DOG_NOT_FOUND, "there is no pub variable '%.*s'", (int)name.length,
                             name.bytes);
    }
    return dog_host_fail(vm, DOG_NOT_FOUND, "%s has no field '%.*s'", type->name, (int)name.length,
                         name.bytes);
}

// Finds the field that a key names. A name that a property set does not declare gives DOG_NONE.
static DogStatus find(DogVm *vm, const DogHandle *record, DogValue key, uint32_t *index) {
    const DogType *type = record->type;
    *index = key.private_index;
    if (!dog_record_owns_key(vm, type, &key)) {
        DogStatus status = find_by_name(vm, type, key, index);
        if (status != DOG_OK) return status;
    }
    if (type->kind != DOG_TYPE_VARIABLES) return DOG_OK;
    const DogProperty *variable = property_of(type, *index);
    return dog_host_status(dog_set_check_initialised(vm, record->reference.set, variable));
}

static DogStatus get_run_time(DogVm *vm, const DogSet *set, DogValue key, DogValue *value) {
    DogSlot name, any[2];
    DogStatus status = dog_convert_in(vm, "the key", &dog_type_string, key, &name);
    if (status != DOG_OK) return status;
    if (!dog_set_get(vm, set, name.string, any)) return DOG_THROWN;
    return dog_convert_result(vm, &dog_type_any, any, value);
}

DogStatus dog_record_get(DogVm *vm, const DogHandle *record, DogValue key, DogValue *value) {
    uint32_t index = 0;
    DogStatus status = find(vm, record, key, &index);
    if (status != DOG_OK) return status;
    if (index == DOG_NONE) return get_run_time(vm, record->reference.set, key, value);
    const DogField *field = &record->type->fields[index];
    const DogSlot *fields = dog_record_fields(record->type, record->slots);
    return dog_convert_result(vm, field->type, fields + field->offset, value);
}

static DogStatus set_run_time(DogVm *vm, DogSet *set, DogValue key, DogValue value) {
    DogSlot name, any[2];
    DogStatus status = dog_convert_in(vm, "the key", &dog_type_string, key, &name);
    if (status == DOG_OK) status = dog_convert_in(vm, "the value", &dog_type_any, value, any);
    return status != DOG_OK ? status : dog_host_status(dog_set_put(vm, set, name.string, any));
}

DogStatus dog_record_set(DogVm *vm, const DogHandle *record, DogValue key, DogValue value) {
    uint32_t index = 0;
    DogStatus status = find(vm, record, key, &index);
    if (status != DOG_OK) return status;
    if (index == DOG_NONE) return set_run_time(vm, record->reference.set, key, value);
    const DogType *type = record->type;
    const DogField *field = &type->fields[index];
    if (field->is_let || field->is_table) {
        return dog_host_fail(vm, DOG_MISUSE, "'%s' is a '%s', so it cannot be assigned",
                             field->name, field->is_let ? "let" : "table");
    }
    DogSlot *slots = NULL;
    status = dog_convert_in_scratch(vm, field->name, field->type, value, &slots);
    if (status != DOG_OK) return status;
    if (dog_type_is_set(type) && (record->reference.set->watched & property_of(type, index)->bit)) {
        DogFrame *top = vm->run->frame;
        DogFrame *event = dog_event_store(vm, top, record->reference.set, property_of(type, index),
                                          field->offset, field->type, slots);
        return dog_host_status(dog_event_finish(vm, top, event));
    }
    DogSlot *fields = dog_record_fields(type, record->slots);
    dog_object_store(vm, &field->type->value, fields + field->offset, slots);
    return DOG_OK;
}

DogStatus dog_record_names(DogVm *vm, const DogHandle *record, DogValue *array) {
    const DogType *type = record->type;
    const DogTable *named = dog_type_is_set(type) ? dog_set_named(record->reference.set) : NULL;
    const DogType *strings = dog_host_derive_type(vm, dog_type_array, &dog_type_string);
    DogArray *names = strings == NULL ? NULL : dog_list_names(vm, strings, type, named);
    return names == NULL ? DOG_THROWN : dog_convert_object(vm, &names->object, array);
}

// Turns what a watcher hears into the host's values, in the open scope.
static bool give_change(DogVm *vm, const DogWatch *watch, const DogChange *change,
                        DogPropertyChange *given) {
    const DogType *type = watch->property->type;
    DogSlot set = {.set = watch->set};
    if (watch->property->is_named) {
        type = &dog_type_any;
    } else if (watch->property->is_table) {
        if (!dog_convert_out(vm, type->key, change->key, &given->key)) return false;
        type = dog_host_derive_type(vm, dog_type_optional, type->element);
    }
    return type != NULL && dog_convert_out(vm, dog_object_type(set.object), &set, &given->set) &&
           dog_convert_out(vm, type, change->old, &given->old) &&
           dog_convert_out(vm, type, change->now, &given->now);
}

static bool tell_host(DogVm *vm, const DogChange *change, const DogWatch *watch) {
    DogPropertyChange given = {};
    DogHostScope scope;
    dog_handles_open_scope(vm, &scope, NULL);
    DogStatus status = give_change(vm, watch, change, &given)
                           ? watch->watcher.host(vm, &given, watch->watcher.data)
                           : DOG_OUT_OF_MEMORY;
    dog_handles_close_scope(vm, &scope);
    return (status == DOG_OK && vm->halt == DOG_OK) || dog_host_pass_on(vm, status);
}

typedef struct Watching {
    const DogHandle *set;
    DogValue key;
    DogWatcher watcher;
    DogValue *watch;
} Watching;

static DogStatus add_watcher(DogVm *vm, void *context) {
    const Watching *job = context;
    DogSet *set = job->set->reference.set;
    uint32_t index = 0;
    DogSlot name = {};
    DogStatus status = find(vm, job->set, job->key, &index);
    if (status == DOG_OK && index == DOG_NONE) {
        status = dog_convert_in(vm, "the key", &dog_type_string, job->key, &name);
    }
    if (status != DOG_OK) return status;
    DogWatch *watch = index == DOG_NONE ? dog_watch_add_by_name(vm, set, name.string, job->watcher)
                                        : dog_watch_add(vm, set, property_of(job->set->type, index),
                                                        job->watcher);
    if (watch == NULL) return DOG_THROWN;
    if (job->watch != NULL) status = dog_convert_object(vm, &watch->object, job->watch);
    if (status != DOG_OK) dog_watch_cancel(vm, watch);
    return status;
}

DogStatus dog_watch(DogVm *vm, DogValue set, DogValue key, DogPropertyWatcher *watcher,
                    void *context, DogValue *watch) {
    if (watcher == NULL) return dog_host_fail_null(vm, "watcher");
    const DogHandle *handle = dog_handle_find(vm, &set);
    if (handle == NULL || handle->type == NULL || !dog_type_is_set(handle->type)) {
        return dog_host_fail_value(vm, "what is watched", "a property set", set);
    }
    Watching job = {handle, key, {.call = tell_host, .host = watcher, .data = context}, watch};
    return dog_host_run(vm, add_watcher, &job);
}

DogStatus dog_cancel(DogVm *vm, DogValue watch) {
    const DogHandle *handle = dog_handle_find_kind(vm, &watch, DOG_TYPE_WATCH);
    if (handle == NULL) return dog_host_fail_value(vm, "what is cancelled", "a Watch", watch);
    dog_watch_cancel(vm, handle->reference.watch);
    return DOG_OK;
}
