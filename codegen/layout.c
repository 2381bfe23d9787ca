// codegen/layout.c: orders the blocks, and decides which of them end in a jump.
#include "codegen/layout.h"

// A variable that lives in cold code gets a range there, and the verifier looks at all such ranges
// for each edge that leads there. So that this stays linear, a function with many of both keeps its
// blocks in order.
static void limit_cold_blocks(const DogIrFunction *function) {
    enum { ALWAYS_MOVED = 32, MOST_PAIRS = 1 << 16 };
    uint64_t count = 0;
    for (const DogIrBlock *block = function->entry; block != NULL; block = block->later) {
        count += block->is_cold;
    }
    if (count <= ALWAYS_MOVED || count * function->variables.count <= MOST_PAIRS) return;
    for (DogIrBlock *block = function->entry; block != NULL; block = block->later) {
        block->is_cold = false;
    }
}

static void turn_test_toward(DogIrBlock *block, DogIrBlock *following) {
    DogIrInstruction *test = block->last;
    if (test == NULL || (test->op != DOG_OP_JUMP_IF && test->op != DOG_OP_JUMP_UNLESS)) return;
    DogIrBlock *target = test->operands[1].block;
    if (block->next == following) return;
    // With neither way following, the test should take the one that runs more often.
    bool repeats = block->next->number <= block->number && target->number > block->number;
    if (target != following && !repeats && !(target->is_cold && !block->next->is_cold)) return;
    test->op = test->op == DOG_OP_JUMP_IF ? DOG_OP_JUMP_UNLESS : DOG_OP_JUMP_IF;
    test->operands[1].block = block->next;
    block->next = target;
}

static void decide_jumps(DogCodeLayout *layout) {
    DogIrBlock *following[2] = {NULL, NULL}; // among the blocks that stay, and those that move
    for (uint32_t i = layout->block_count; i-- > 0;) {
        DogIrBlock *block = layout->blocks[i].block;
        DogIrBlock **neighbour = &following[dog_layout_moves(block)];
        turn_test_toward(block, *neighbour);
        layout->blocks[i].ends_in_jump = block->next != NULL && block->next != *neighbour;
        *neighbour = block;
    }
}

static void count_positions(DogCodeLayout *layout) {
    uint32_t position = 0;
    for (uint32_t i = 0; i < layout->block_count; i++) {
        DogLayoutBlock *laid = &layout->blocks[i];
        laid->start = position;
        for (const DogIrInstruction *at = laid->block->first; at != NULL; at = at->next) position++;
        position += laid->ends_in_jump;
        laid->end = position;
    }
    layout->instruction_count = position;
}

static void count_addresses(DogCodeLayout *layout) {
    for (uint32_t i = 0; i < layout->block_count; i++) {
        const DogLayoutBlock *laid = &layout->blocks[i];
        uint32_t stays = !dog_layout_moves(laid->block);
        for (uint32_t position = laid->start; position < laid->end; position++) {
            layout->hot_before[position + 1] = layout->hot_before[position] + stays;
        }
    }
    for (uint32_t i = 0; i < layout->block_count; i++) {
        DogLayoutBlock *laid = &layout->blocks[i];
        DogRange positions = {laid->start, laid->end};
        laid->address = dog_layout_moves(laid->block)
                            ? dog_layout_cold_part(layout, positions).start
                            : dog_layout_hot_part(layout, positions).start;
    }
}

DogCodeLayout dog_layout(DogIrFunction *function, DogArena *scratch) {
    DogCodeLayout layout = {.block_count = function->block_count};
    layout.blocks = DOG_NEW_ARRAY(scratch, DogLayoutBlock, layout.block_count);
    for (DogIrBlock *block = function->entry; block != NULL; block = block->later) {
        layout.blocks[block->number].block = block;
    }
    limit_cold_blocks(function);
    decide_jumps(&layout);
    count_positions(&layout);
    layout.hot_before = DOG_NEW_ARRAY(scratch, uint32_t, (size_t)layout.instruction_count + 1);
    count_addresses(&layout);
    return layout;
}

DogRange dog_layout_hot_part(const DogCodeLayout *layout, DogRange positions) {
    return (DogRange){layout->hot_before[positions.start], layout->hot_before[positions.end]};
}

DogRange dog_layout_cold_part(const DogCodeLayout *layout, DogRange positions) {
    uint32_t first_cold = layout->hot_before[layout->instruction_count];
    DogRange hot = dog_layout_hot_part(layout, positions);
    return (DogRange){first_cold + positions.start - hot.start,
                      first_cold + positions.end - hot.end};
}
