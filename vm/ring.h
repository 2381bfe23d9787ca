// vm/ring.h: the ring of a VM's latest coarse events, which is always on.
//
// Noting an event is a few stores, and never fails. An entry holds plain bits, short text, and
// addresses of code and types, which live as long as the VM. An object's address is there only to
// tell it from others, and is never followed. recorder/events.h makes sense of the entries.
#ifndef DOG_VM_RING_H
#define DOG_VM_RING_H

#include "vm/frame.h"

enum {
    DOG_RING_SIZE = 256, // so that a byte is its index
    DOG_RING_WORDS = 4,
    DOG_RING_MOST_VALUES = 3, // of one event
};

// Each kind's comment gives its words. An event's values are the entries just before it.
typedef enum DogRingKind {
    DOG_RING_VALUE,     // its site is its type, or NULL for nil; see dog_ring_note_value
    DOG_RING_HOST_CALL, // the routine, and its first slots of inputs unless they come as values
    DOG_RING_EXTERN,    // the DogHostRoutine, and the same
    DOG_RING_RESUME,    // the coroutine, and its function's code
    DOG_RING_YIELD,
    DOG_RING_FINISH,    // as DOG_RING_RESUME
    DOG_RING_CLOSE,     // the same
    DOG_RING_INTERRUPT, // the same, and the label's name
    DOG_RING_THROW,     // the kind, and any site without a frame; the value is the message
    DOG_RING_SCALAR,    // the set, the property, and its old and new slots
    DOG_RING_CHANGE,    // the set and the property; the values are any key, the old and the new
} DogRingKind;

// The parts of the entries lie apart, so that one index reaches each with no arithmetic.
typedef struct DogRing {
    uint64_t count; // of all entries so far. The rest need not start as zeros.
    uint8_t kinds[DOG_RING_SIZE];
    const void *sites[DOG_RING_SIZE]; // the top frame's DogStep
    DogSlot words[DOG_RING_WORDS][DOG_RING_SIZE];
} DogRing;

// Returns the index at which the caller writes the words.
DOG_INLINE size_t dog_ring_note(DogRing *ring, DogRingKind kind, const void *site) {
    size_t index = ring->count++ % DOG_RING_SIZE;
    ring->kinds[index] = (uint8_t)kind;
    ring->sites[index] = site;
    return index;
}

DOG_INLINE size_t dog_ring_note_pair(DogRing *ring, DogRingKind kind, const DogStep *site,
                                     const void *first, const void *second) {
    size_t index = dog_ring_note(ring, kind, site);
    ring->words[0][index].address = first;
    ring->words[1][index].address = second;
    return index;
}

DOG_INLINE void dog_ring_note_call(DogRing *ring, DogRingKind kind, const DogStep *site,
                                   const void *callee, const DogSlot *inputs, size_t slot_count) {
    size_t index = dog_ring_note(ring, kind, site);
    ring->words[0][index].address = callee;
    for (size_t i = 1; i < DOG_RING_WORDS && i <= slot_count; i++) {
        ring->words[i][index] = inputs[i - 1];
    }
}

// Notes a value under its concrete type: its slots if they fit and hold no reference, a string's
// length and then its first bytes, and otherwise the type alone. NULL `slots` are noted as nil.
DOG_API void dog_ring_note_value(DogRing *ring, const DogType *type, const DogSlot *slots);

// The same, for a type of one slot that is no reference.
DOG_INLINE void dog_ring_note_word(DogRing *ring, const DogType *type, const DogSlot *slot) {
    size_t index = dog_ring_note(ring, DOG_RING_VALUE, slot == NULL ? NULL : type);
    if (slot != NULL) ring->words[0][index] = *slot;
}

// Notes a call's first inputs as values.
void dog_ring_note_inputs(DogRing *ring, const DogSignature *signature, const DogSlot *inputs);

static inline bool dog_ring_holds_slots(const DogType *type) {
    return !type->value.has_references && type->value.slot_count <= DOG_RING_WORDS;
}

#endif
