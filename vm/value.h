// vm/value.h: comparing, hashing and converting values of any type, and making closures.
#ifndef DOG_VM_VALUE_H
#define DOG_VM_VALUE_H

#include <math.h>

#include "vm/object.h"

// The language's ==, for a type that has it.
bool dog_value_equal(const DogLayout *layout, const DogSlot *a, const DogSlot *b);

// The most bytes that hashing the value, or comparing something with it, may read.
size_t dog_value_weight(const DogLayout *layout, const DogSlot *value);

// For a type that may be a table's key.
uint64_t dog_value_hash(const DogVm *vm, const DogLayout *layout, const DogSlot *value);

DOG_INLINE bool dog_double_changes(DogSlot old, DogSlot now) {
    return old.bits != now.bits && !(isnan(old.real) && isnan(now.real));
}

// Whether a store is a change: doubles go by their bits with all NaNs as one, an `any` by its type
// and value, and storing a function always is one. This counts steps, and gives true after a halt.
bool dog_value_changes(DogVm *vm, const DogLayout *layout, const DogSlot *old, const DogSlot *now);

// Writes the two slots of an `any`, which may overlap `value`. `type` is the value's static type.
// This may collect if the value needs a box, so the caller keeps it alive. False after a halt.
bool dog_value_to_any(DogVm *vm, const DogType *type, const DogSlot *value, DogSlot *any);

// The slots of the value in an `any` that is not nil. A box's own type is its value's.
static inline const DogSlot *dog_any_value(const DogSlot *any) {
    return dog_type_is_boxed(any[0].type) ? any[1].record->fields : &any[1];
}

// A value under its concrete type, which is never an optional, an interface or `any`.
typedef struct DogDatum {
    const DogType *type; // NULL for nil
    const DogSlot *slots;
} DogDatum;

// Looks through a static type to what the slots hold.
DogDatum dog_datum_of(const DogType *type, const DogSlot *slots);

// Whether a property of this type would take the `any`; if so, writes the value as that type. For
// a type that cannot hold nil, this is the test of `as`. `out` may overlap `any`. Never allocates.
bool dog_value_take(const DogType *type, const DogSlot *any, DogSlot *out);

// `any as T`, given the type `T?` of the result.
void dog_value_cast(const DogType *optional, const DogSlot *any, DogSlot *out);

static inline size_t dog_closure_size(size_t bound_slots) {
    return sizeof(DogClosure) + bound_slots * sizeof(DogSlot);
}

// The caller writes `bound` before anything may collect. Returns NULL after a halt.
DOG_INLINE DogClosure *dog_closure_new(DogVm *vm, const DogType *type, DogRoutine *routine,
                                       size_t bound_slots) {
    DogClosure *closure = dog_object_new(vm, type, dog_closure_size(bound_slots));
    if (DOG_UNLIKELY(closure == NULL)) return NULL;
    closure->routine = routine;
    closure->bound_slots = bound_slots;
    return closure;
}

#endif
