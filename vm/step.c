// vm/step.c: steps.def as tables. None holds a pointer, so they cost nothing at start-up.
#include "vm/step.h"

const DogStepShape dog_step_shapes[DOG_STEP_COUNT] = {
    {DOG_FAMILY_NONE, DOG_MODE_n, DOG_MODE_n, DOG_MODE_n},
#define DOG_FAMILY(family)
#define DOG_STEP(family, result, left, right)                                                      \
    {DOG_FAMILY_##family, DOG_MODE_##result, DOG_MODE_##left, DOG_MODE_##right},
#include "vm/steps.def"
};

// Counts the kinds as DogStepKind does, but each family's marker gives its number back.
enum {
    COUNTED_NONE,
#define DOG_FAMILY(family) FIRST_##family, BEFORE_##family = FIRST_##family - 1,
#define DOG_STEP(family, result, left, right) COUNTED_##family##_##result##left##right,
#include "vm/steps.def"
};

static const uint16_t first_kinds[DOG_FAMILY_COUNT + 1] = {
    DOG_STEP_NONE,
#define DOG_FAMILY(family) FIRST_##family,
#define DOG_STEP(...)
#include "vm/steps.def"
    DOG_STEP_COUNT,
};

DogStepKind dog_step_find(DogStepShape shape) {
    for (unsigned kind = first_kinds[shape.family]; kind < first_kinds[shape.family + 1]; kind++) {
        if (memcmp(&dog_step_shapes[kind], &shape, sizeof shape) == 0) return (DogStepKind)kind;
    }
    return DOG_STEP_NONE;
}

const char *dog_family_name(DogFamily family) {
    static const char names[DOG_FAMILY_COUNT][32] = {
        "none",
#define DOG_FAMILY(family) #family,
#define DOG_STEP(...)
#include "vm/steps.def"
    };
    return names[family];
}

bool dog_step_ends_sequence(DogStepKind kind) {
    if (dog_step_shapes[kind].result == DOG_MODE_b) return true;
    switch (dog_step_shapes[kind].family) {
    case DOG_FAMILY_jump:
    case DOG_FAMILY_call:
    case DOG_FAMILY_call_value:
    case DOG_FAMILY_call_value_many:
    case DOG_FAMILY_call_method:
    case DOG_FAMILY_call_switching:
    case DOG_FAMILY_leave:
    case DOG_FAMILY_leave_double:
    case DOG_FAMILY_resume:
    case DOG_FAMILY_yield:
    case DOG_FAMILY_leave_unit:
    case DOG_FAMILY_advance_scalar:
    case DOG_FAMILY_advance_event: return true;
    default: return false;
    }
}
