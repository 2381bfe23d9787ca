// vm/expand_budget.c: keeps the work between two counted steps small, in a function of any shape.
//
// Loops and calls count a step each, but the code between them may be very long, or move very wide
// values. So a toll stands wherever that work adds up to a step's worth, and a jump over a toll
// counts a step too. Most functions are too small to have one.
#include "vm/expander.h"

// In slots moved.
enum { WORK_A_STEP = 4096, WORK_OF_ALLOCATING = 64 };

static uint64_t weigh(const DogExpander *expander) {
    const DogInstruction *instruction = expander->instruction;
    bool allocates = dog_operations[instruction->op].effects & DOG_EFFECT_ALLOCATES;
    uint64_t work = allocates ? WORK_OF_ALLOCATING : 1;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        if (expander->types[i] != NULL) work += expander->types[i]->value.slot_count;
    }
    return work;
}

void dog_expander_take_toll(DogExpander *expander) {
    expander->unpaid_work += weigh(expander);
    if (expander->unpaid_work < WORK_A_STEP) return;
    DogStep step = {.k.bits = expander->unpaid_work / WORK_A_STEP};
    dog_expander_emit(expander, (DogRequest){.family = DOG_FAMILY_toll, .step = step});
    expander->unpaid_work = 0;
}

void dog_expander_count_jumps_over_tolls(DogExpander *expander) {
    uint32_t next_toll = DOG_NONE;
    for (uint32_t i = expander->drafts.count; i-- > 0;) {
        DogDraft *draft = &expander->drafts.items[i];
        if (draft->shape.family == DOG_FAMILY_toll) next_toll = i;
        if (draft->target == DOG_NONE || draft->jumps_to_draft) continue;
        if (expander->starts[draft->target] > next_toll) draft->shape.result = DOG_MODE_b;
    }
}
