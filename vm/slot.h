// vm/slot.h: the 8-byte unit of every value, and the start of every heap object.
#ifndef DOG_VM_SLOT_H
#define DOG_VM_SLOT_H

#include "bytecode/type.h"

typedef struct DogObject DogObject;
typedef struct DogString DogString;
typedef struct DogArray DogArray;
typedef struct DogTable DogTable;
typedef struct DogRecord DogRecord;
typedef struct DogSet DogSet;
typedef struct DogWatch DogWatch;
typedef struct DogClosure DogClosure;
typedef struct DogCoroutine DogCoroutine;
typedef struct DogError DogError;
typedef struct DogContext DogContext;

// Nothing in a slot says which member is in use: static types do.
typedef union DogSlot {
    int64_t integer; // also a bool or an enum
    uint64_t bits;
    double real;
    const DogType *type; // the first slot of an `any`
    DogObject *object;
    DogString *string;
    DogArray *array;
    DogTable *table;
    DogRecord *record;
    DogSet *set;
    DogWatch *watch;
    DogClosure *closure;
    DogCoroutine *coroutine;
    DogError *error;
    DogContext *context;
    const void *address; // of something outside the heap
} DogSlot;

struct DogObject {
    uintptr_t header; // the object's type, with the collector's flags in the low bits
};

enum { DOG_OBJECT_FLAGS = 7 };

static inline const DogType *dog_object_type(const DogObject *object) {
    return (DogSlot){.bits = object->header & ~(uintptr_t)DOG_OBJECT_FLAGS}.type;
}

// An object of a class, a cell, or the box in which an `any` holds a wide value.
struct DogRecord {
    DogObject object;
    DogSlot fields[];
};

static inline DogInt128 dog_slots_int128(const DogSlot *slots) {
    return (DogInt128)((DogUint128)slots[1].bits << 64 | slots[0].bits);
}

static inline void dog_slots_set_int128(DogSlot *slots, DogInt128 value) {
    slots[0].bits = (uint64_t)value;
    slots[1].bits = (uint64_t)((DogUint128)value >> 64);
}

// Values are short, so a loop beats a call of memcpy. `to` may lie before `from` and overlap it.
DOG_INLINE void dog_slots_copy(DogSlot *to, const DogSlot *from, size_t count) {
    for (size_t i = 0; i < count; i++) {
        DogSlot slot = from[i];
        __asm__("" : "+r"(slot.bits)); // stops the compiler turning the loop back into that call
        to[i] = slot;
    }
}

enum { DOG_FEW_SLOTS = 4 };

// For a count from 2 to DOG_FEW_SLOTS, with no loop to mispredict: it copies the first two, and
// then the last two. Some are copied twice, so the two places must not overlap.
DOG_INLINE void dog_slots_copy_few(DogSlot *to, const DogSlot *from, size_t count) {
    dog_slots_copy(to, from, 2);
    dog_slots_copy(to + count - 2, from + count - 2, 2);
}

#endif
