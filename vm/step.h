// vm/step.h: the kinds of step, by family and modes. steps.def explains the letters.
#ifndef DOG_VM_STEP_H
#define DOG_VM_STEP_H

#include "support/base.h"

enum { DOG_KEEPERS = 3 }; // registers for the doubles of a loop: see vm/expand_loops.c

// Each mode is its own letter.
typedef enum DogMode {
    DOG_MODE_n = 'n',
    DOG_MODE_r = 'r',
    DOG_MODE_x = 'x',
    DOG_MODE_y = 'y',
    DOG_MODE_k = 'k',
    DOG_MODE_f = 'f',
    DOG_MODE_o = 'o',
    DOG_MODE_j = 'j',
    DOG_MODE_b = 'b',
} DogMode;

typedef enum DogFamily {
    DOG_FAMILY_NONE,
#define DOG_FAMILY(family) DOG_FAMILY_##family,
#define DOG_STEP(...)
#include "vm/steps.def"
    DOG_FAMILY_COUNT
} DogFamily;

typedef enum DogStepKind {
    DOG_STEP_NONE,
#define DOG_FAMILY(family)
#define DOG_STEP(family, result, left, right) DOG_STEP_##family##_##result##left##right,
#include "vm/steps.def"
    DOG_STEP_COUNT
} DogStepKind;

typedef struct DogStepShape {
    uint8_t family;              // a DogFamily
    uint8_t result, left, right; // each a DogMode
} DogStepShape;

extern const DogStepShape dog_step_shapes[DOG_STEP_COUNT];

// Returns the kind of this shape, or DOG_STEP_NONE if the family lacks it.
DogStepKind dog_step_find(DogStepShape shape);

const char *dog_family_name(DogFamily family);

// Whether the next step never runs straight after this one, or only once a loop has ended.
bool dog_step_ends_sequence(DogStepKind kind);

#endif
