// codegen/loops.h: a function's inner loops, and what stays the same all through one.
#ifndef DOG_CODEGEN_LOOPS_H
#define DOG_CODEGEN_LOOPS_H

#include "codegen/clone.h"
#include "codegen/graph.h"

// Consecutive blocks that are entered only at the first, to which the last jumps back.
typedef struct DogLoop {
    DogBlockRun blocks;
    uint32_t last;   // the last block's number
    uint32_t height; // of the loops nested in it; 0 if there are none
} DogLoop;

typedef struct DogLoops {
    DogOptimiser *optimiser;
    DogGraph graph;
    DOG_LIST(DogLoop) list; // each after those inside it
    const DogIrUses *uses;  // NULL if there are no loops

    // Of the loop that was surveyed last.
    uint32_t survey;
    uint32_t *written; // by variable: `survey` if the loop writes it
    DogAliases changed;
} DogLoops;

// Leaves out loops with many levels inside them, so that surveying them all takes linear time.
DogLoops dog_loops(DogOptimiser *optimiser);

void dog_loops_survey(DogLoops *loops, const DogLoop *loop);

// Whether an instruction of the surveyed loop gives the same result, or error, in every pass, and
// is its variable's only write.
bool dog_loops_is_invariant(const DogLoops *loops, const DogIrInstruction *instruction);

// Counts an invariant's result as written before the loop.
static inline void dog_loops_settle(DogLoops *loops, const DogIrInstruction *invariant) {
    loops->written[invariant->operands[0].index] = 0;
}

// Puts an empty block, with no handler, on the way into the loop, and returns it.
DogIrBlock *dog_loops_add_entrance(DogLoops *loops, DogLoop *loop);

#endif
