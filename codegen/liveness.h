// codegen/liveness.h: when each variable holds a value that may still be wanted.
#ifndef DOG_CODEGEN_LIVENESS_H
#define DOG_CODEGEN_LIVENESS_H

#include "codegen/layout.h"

// The instruction at position p reads at *moment* 2p and writes at moment 2p + 1. Two variables
// may share slots if no moment is in both of their lives.
typedef struct DogLife {
    DogRange moments;                  // from its first to its last; empty if it is never named
    uint32_t first_range, range_count; // the positions on entry to which it holds a value
    uint32_t unit;
} DogLife;

typedef struct DogLiveness {
    DogLife *lives; // by variable
    DOG_LIST(DogRange) ranges;
} DogLiveness;

DogLiveness dog_liveness(const DogIrProgram *program, const DogIrFunction *function,
                         const DogCodeLayout *layout, DogArena *scratch);

#endif
