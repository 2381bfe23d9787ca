// codegen/layout.h: where each of a function's instructions goes.
//
// A *position* counts instructions in the blocks' own order, and an *address* counts them as
// emitted, with the cold blocks of main flow moved to the end. Liveness is worked out over
// positions, where a variable's life is mostly one stretch.
#ifndef DOG_CODEGEN_LAYOUT_H
#define DOG_CODEGEN_LAYOUT_H

#include "codegen/ir.h"

typedef struct DogLayoutBlock {
    DogIrBlock *block;
    uint32_t start, end; // positions; the jump counts
    uint32_t address;
    bool ends_in_jump; // to its `next`, which is not emitted after it
} DogLayoutBlock;

typedef struct DogCodeLayout {
    DogLayoutBlock *blocks; // by number
    uint32_t block_count, instruction_count;
    uint32_t *hot_before; // for each position and the end, the instructions before it that stay
} DogCodeLayout;

// Takes a tidy function. Turns a test around where that saves a jump.
DogCodeLayout dog_layout(DogIrFunction *function, DogArena *scratch);

// Gives the addresses of a range of positions: the part that stays, and the part that is moved.
// Either may be empty.
DogRange dog_layout_hot_part(const DogCodeLayout *layout, DogRange positions);
DogRange dog_layout_cold_part(const DogCodeLayout *layout, DogRange positions);

static inline bool dog_layout_moves(const DogIrBlock *block) {
    return block->is_cold && !block->is_out_of_line;
}

#endif
