// codegen/slots.h: gives every variable its slots in the frame, or among the outputs.
#ifndef DOG_CODEGEN_SLOTS_H
#define DOG_CODEGEN_SLOTS_H

#include "codegen/liveness.h"

typedef struct DogSlots {
    uint32_t *first; // by variable
    DogUnit *units;
    uint64_t frame_size; // the rest means nothing if this is past DOG_SLOT_LIMIT
} DogSlots;

// The units are allocated from `arena`, and all else from `scratch`.
DogSlots dog_slots(const DogIrFunction *function, const DogCodeLayout *layout,
                   DogLiveness *liveness, DogArena *arena, DogArena *scratch);

#endif
