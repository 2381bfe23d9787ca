// bytecode/inspection.h: what the reader and the verifier share while they examine one module.
//
// Both run as protected work of the module's arena, and a refusal abandons that work, so no check
// has a result to pass up.
#ifndef DOG_BYTECODE_INSPECTION_H
#define DOG_BYTECODE_INSPECTION_H

#include "bytecode/module.h"

typedef struct DogInspection {
    DogModule *module;
    DogArena *scratch; // a child of the module's arena, freed when the module is accepted
    DogBuffer *reason;
    bool is_refused, is_too_costly;
    uint64_t work_left;
    uint32_t *weights; // by type id: the steps that one walk through such a type may take

    // What a refusal is about, where these are set.
    const DogType *type;
    const DogFunction *function;
    uint32_t instruction; // or DOG_NONE
} DogInspection;

// Allows work in proportion to the module's size.
DogInspection dog_inspection_new(DogModule *module, size_t size, DogBuffer *reason);

[[noreturn]] void dog_refuse(DogInspection *inspection, const char *pattern, ...) DOG_PRINTF(2, 3);

// A few bytes can describe a wide struct or a long list, and then use it many times. Every cost
// that bytes do not pay for is counted here, before it is met, and that keeps loading linear.
static inline void dog_inspection_spend(DogInspection *inspection, uint64_t work) {
    if (DOG_UNLIKELY(work > inspection->work_left)) {
        inspection->is_too_costly = true;
        dog_refuse(inspection, "checking it takes too long for a module of its size");
    }
    inspection->work_left -= work;
}

// The type's text, for a refusal.
const char *dog_inspection_spell(DogInspection *inspection, const DogType *type);

#endif
