// api/plain.h: ints, doubles and bools, which cross the API with no handle and no allocation.
//
// The fast paths take nothing else.
#ifndef DOG_API_PLAIN_H
#define DOG_API_PLAIN_H

#include "vm/slot.h"

// So many values fit on the C stack, of which 200 nested calls must not take too much.
enum { DOG_LOCAL_VALUES = 12 };

// A signature with a few plain inputs and at most one plain output, so that a call of it need look
// at no type. Each kind is a DogKind.
typedef struct DogPlainShape {
    uint8_t input_count;
    uint8_t output_kind; // DOG_NIL if it has no output
    uint8_t input_kinds[DOG_LOCAL_VALUES];
} DogPlainShape;

// Returns false, leaving `shape` alone, for any other signature.
bool dog_plain_shape(const DogSignature *signature, DogPlainShape *shape);

// Gives DOG_NIL for a type that is not plain.
DOG_INLINE DogKind dog_plain_kind(const DogType *type) {
    if (DOG_LIKELY(type->kind == DOG_TYPE_INT)) return DOG_INT;
    if (type->kind == DOG_TYPE_DOUBLE) return DOG_DOUBLE;
    return type->kind == DOG_TYPE_BOOL ? DOG_BOOL : DOG_NIL;
}

// These two take a plain kind, and a value of it.
DOG_INLINE DogSlot dog_plain_slot(DogKind kind, const DogValue *value) {
    return (DogSlot){.integer =
                         DOG_UNLIKELY(kind == DOG_BOOL) ? value->as.boolean : value->as.integer};
}

DOG_INLINE void dog_plain_value(DogKind kind, DogSlot slot, DogValue *value) {
    // Stores are most of a call's cost, and a literal would be cleared first and then filled in.
    uint32_t __attribute__((vector_size(offsetof(DogValue, as)))) head = {kind};
    memcpy(value, &head, sizeof head);
    value->as.integer = slot.integer;
    // Where the low byte comes first, a bool's 0 or 1 is in place already.
    if (__BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__ && kind == DOG_BOOL) {
        value->as.boolean = slot.integer != 0;
    }
}

// These return false unless the type is plain and the value is of it.
DOG_INLINE bool dog_plain_in(const DogType *type, const DogValue *value, DogSlot *slot) {
    DogKind kind = dog_plain_kind(type);
    if (DOG_UNLIKELY(kind == DOG_NIL || kind != value->kind)) return false;
    *slot = dog_plain_slot(kind, value);
    return true;
}

DOG_INLINE bool dog_plain_out(const DogType *type, DogSlot slot, DogValue *value) {
    DogKind kind = dog_plain_kind(type);
    if (DOG_UNLIKELY(kind == DOG_NIL)) return false;
    dog_plain_value(kind, slot, value);
    return true;
}

#endif
