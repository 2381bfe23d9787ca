// api/convert.h: between the host's tagged values and the VM's untagged slots.
#ifndef DOG_API_CONVERT_H
#define DOG_API_CONVERT_H

#include "api/handle.h"

// A plain type is an int, a double or a bool. Such values cross with no handle and no allocation,
// and the fast paths take nothing else. Gives DOG_NIL for the other types.
DOG_INLINE DogKind dog_convert_plain_kind(const DogType *type) {
    if (DOG_LIKELY(type->kind == DOG_TYPE_INT)) return DOG_INT;
    if (type->kind == DOG_TYPE_DOUBLE) return DOG_DOUBLE;
    return type->kind == DOG_TYPE_BOOL ? DOG_BOOL : DOG_NIL;
}

// These two take a plain kind, and a value of it.
DOG_INLINE DogSlot dog_convert_plain_slot(DogKind kind, const DogValue *value) {
    return (DogSlot){.integer =
                         DOG_UNLIKELY(kind == DOG_BOOL) ? value->as.boolean : value->as.integer};
}

DOG_INLINE void dog_convert_plain_value(DogKind kind, DogSlot slot, DogValue *value) {
    *value = dog_int(slot.integer);
    value->kind = kind;
    if (DOG_UNLIKELY(kind == DOG_BOOL)) value->as.boolean = slot.integer != 0;
}

// These return false unless the type is plain and the value is of it.
DOG_INLINE bool dog_convert_plain_in(const DogType *type, const DogValue *value, DogSlot *slot) {
    DogKind kind = dog_convert_plain_kind(type);
    if (DOG_UNLIKELY(kind == DOG_NIL || kind != value->kind)) return false;
    *slot = dog_convert_plain_slot(kind, value);
    return true;
}

DOG_INLINE bool dog_convert_plain_out(const DogType *type, DogSlot slot, DogValue *value) {
    DogKind kind = dog_convert_plain_kind(type);
    if (DOG_UNLIKELY(kind == DOG_NIL)) return false;
    dog_convert_plain_value(kind, slot, value);
    return true;
}

// Writes the value as this type, or fails naming `subject`, such as "the key". It works inside
// dog_host_run and may collect. What the slots refer to is kept alive by temporaries.
DogStatus dog_convert_in(DogVm *vm, const char *subject, const DogType *type, DogValue value,
                         DogSlot *slots);

// The same, into scratch slots that it gives.
DogStatus dog_convert_in_scratch(DogVm *vm, const char *subject, const DogType *type,
                                 DogValue value, DogSlot **slots);

// The type that the value has by itself; `any` for nil, and for what is no value.
const DogType *dog_convert_own_type(const DogVm *vm, DogValue value);

// Gives the host a value. Never collects. Returns false if memory runs out.
bool dog_convert_out(DogVm *vm, const DogType *type, const DogSlot *slots, DogValue *value);

// Gives the host one value for each type, from packed slots: all of them, or on failure none.
bool dog_convert_all_out(DogVm *vm, const DogType *const *types, size_t count, const DogSlot *slots,
                         DogValue *values);

// dog_convert_out, as the last step of a function of the API.
DogStatus dog_convert_result(DogVm *vm, const DogType *type, const DogSlot *slots, DogValue *value);
DogStatus dog_convert_object(DogVm *vm, DogObject *object, DogValue *value);

#endif
