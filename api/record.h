// api/record.h: the fields of structs, classes and property sets, as the host reaches them.
#ifndef DOG_API_RECORD_H
#define DOG_API_RECORD_H

#include "api/convert.h"
#include "vm/set.h"

// `value` is a record's own slots: a struct's fields, or a reference.
static inline DogSlot *dog_record_fields(const DogType *type, DogSlot *value) {
    if (type->kind == DOG_TYPE_STRUCT) return value;
    return dog_type_is_set(type) ? value->set->fields : value->record->fields;
}

// Whether the key is one that dog_find_field gave for this very type.
DOG_INLINE bool dog_record_owns_key(const DogVm *vm, const DogType *type, const DogValue *key) {
    return key->kind == DOG_FIELD && key->as.pointer == type &&
           key->private_stamp == dog_host(vm)->identity && key->private_index < type->field_count;
}

// These work inside dog_host_run.
DogStatus dog_record_get(DogVm *vm, const DogHandle *record, DogValue key, DogValue *value);
DogStatus dog_record_set(DogVm *vm, const DogHandle *record, DogValue key, DogValue value);
DogStatus dog_record_names(DogVm *vm, const DogHandle *record, DogValue *array);

#endif
