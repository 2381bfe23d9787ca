// codegen/clone.h: copying and cutting blocks, for the passes that reshape a function.
#ifndef DOG_CODEGEN_CLONE_H
#define DOG_CODEGEN_CLONE_H

#include "codegen/pass.h"

// The blocks from `first` up to `end`, which may be NULL. Their numbers are consecutive.
typedef struct DogBlockRun {
    DogIrBlock *first, *end;
} DogBlockRun;

// Counts their instructions, or stops at some number past `limit`.
uint32_t dog_clone_size(DogBlockRun blocks, uint32_t limit);

// Copies blocks to stand after `after` in order, in its unit and without labels, and returns the
// copies. Edges among them lead to the copies. Variable v becomes `renamed[v] - 1`, unless
// `renamed` is NULL or has 0 there.
DogBlockRun dog_clone_blocks(DogOptimiser *optimiser, DogBlockRun blocks, DogIrBlock *after,
                             const uint32_t *renamed);

// Moves the instructions from `first` on, which may be NULL, to a new block that this one leads to.
DogIrBlock *dog_clone_cut(DogIrProgram *program, DogIrBlock *block, DogIrInstruction *first);

// Leads the blocks' edges to `from` to `to` instead.
void dog_clone_redirect(DogBlockRun blocks, const DogIrBlock *from, DogIrBlock *to);

// Adds a variable to the optimiser's function, and returns it.
DogIrOperand dog_clone_variable(DogOptimiser *optimiser, DogIrVariable variable);

#endif
