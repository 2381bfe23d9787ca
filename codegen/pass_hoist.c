// codegen/pass_hoist.c: computes once, before a loop, what is the same in every pass.
//
// What cannot throw moves from anywhere in the loop. What can moves only if the first pass would
// reach it before doing anything that could be seen. The rest is left to pass_peel.c.
#include "codegen/aliases.h"
#include "codegen/loops.h"

typedef struct Hoister {
    DogLoops *loops;
    DogLoop *loop;
    DogIrBlock *entrance; // NULL until something is to move
    bool has_left_invariant;
} Hoister;

// `is_first` says that an error here would be the loop's first effect, and would leave the
// function.
static void hoist_from(Hoister *hoister, DogIrBlock *block, bool is_first) {
    DogIrInstruction *next = block->first;
    while (next != NULL) {
        DogIrInstruction *at = next;
        next = at->next;
        bool is_invariant = dog_loops_is_invariant(hoister->loops, at);
        if (!is_invariant && !is_first) continue;
        unsigned effects = dog_aliases_effects(hoister->loops->optimiser, at);
        if (!is_invariant || (!is_first && (effects & DOG_EFFECT_THROWS))) {
            is_first &= !(effects & (DOG_EFFECT_THROWS | DOG_EFFECT_WRITES));
            hoister->has_left_invariant |= is_invariant && hoister->loop->height == 0;
            continue;
        }
        if (hoister->entrance == NULL) {
            hoister->entrance = dog_loops_add_entrance(hoister->loops, hoister->loop);
            if (block == hoister->entrance) block = hoister->loop->blocks.first;
        }
        dog_ir_remove(block, at);
        dog_ir_insert(hoister->entrance, NULL, at);
        dog_loops_settle(hoister->loops, at);
    }
}

static void hoist_loop(Hoister *hoister) {
    const DogBlockRun *blocks = &hoister->loop->blocks;
    bool has_units = hoister->loops->optimiser->function->units.count > 1;
    dog_loops_survey(hoister->loops, hoister->loop);
    hoist_from(hoister, blocks->first, blocks->first->handler == NULL && !has_units);
    for (DogIrBlock *block = blocks->first->later; block != blocks->end; block = block->later) {
        if (!block->is_cold && block->next != NULL) hoist_from(hoister, block, false);
    }
}

// Returns whether an innermost loop keeps an invariant, for peeling to remove.
bool dog_pass_hoist(DogOptimiser *optimiser) {
    DogLoops loops = dog_loops(optimiser);
    bool has_moved = false;
    bool has_left_invariant = false;
    for (uint32_t i = 0; i < loops.list.count; i++) {
        Hoister hoister = {.loops = &loops, .loop = &loops.list.items[i]};
        hoist_loop(&hoister);
        has_moved |= hoister.entrance != NULL;
        has_left_invariant |= hoister.has_left_invariant;
    }
    if (has_moved) dog_ir_tidy(optimiser->program, optimiser->function, optimiser->scratch);
    return has_left_invariant;
}
