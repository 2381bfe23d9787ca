// codegen/pass_jumps.c: replaces a jump to a short block that branches or returns with that block.
//
// So each arm of an `if` at a loop's end steps the loop itself, and `while true` tests at its
// bottom. This pass alone runs after selection, which needs its temporaries to have one write.
#include "codegen/optimise.h"

enum {
    LONGEST_TO_COPY = 4,
    // Copying a test removes the block where two branches meet, and the liveness of a large
    // function is only quick because of such blocks (codegen/flow.h).
    MOST_BLOCKS = 500,
};

static bool is_short_exit(const DogIrBlock *block) {
    const DogIrInstruction *last = block->last;
    if (last == NULL) return false;
    if (last->op != DOG_OP_RETURN && last->op != DOG_OP_JUMP_IF && !dog_ir_is_loop_step(last)) {
        return false;
    }
    int count = 0;
    for (const DogIrInstruction *at = block->first; at != NULL; at = at->next) {
        if (++count > LONGEST_TO_COPY || dog_operations[at->op].forms == DOG_FORMS_LIST) {
            return false;
        }
    }
    return true;
}

// A loop must keep its one way in, so its head is copied only to its own end, as its exit test.
static bool keeps_loops_whole(DogIrBlock *block, const bool *is_loop_head) {
    DogIrBlock *target = block->next;
    if (!is_loop_head[target->number]) return true;
    if (target->number >= block->number) return false;
    for (uint32_t i = 0, count = dog_ir_successor_count(target); i < count; i++) {
        if ((*dog_ir_successor(target, i))->number > block->number) return true;
    }
    return false;
}

static bool *find_loop_heads(const DogIrFunction *function, DogArena *scratch) {
    bool *is_loop_head = DOG_NEW_ARRAY(scratch, bool, function->block_count);
    for (DogIrBlock *block = function->entry; block != NULL; block = block->later) {
        for (uint32_t i = 0, count = dog_ir_successor_count(block); i < count; i++) {
            uint32_t target = (*dog_ir_successor(block, i))->number;
            is_loop_head[target] |= target <= block->number;
        }
    }
    return is_loop_head;
}

// Cold blocks are moved away, so they are no reason for a jump. Out-of-line code keeps its jumps,
// as listings promise.
static bool ends_in_jump(const DogIrBlock *block) {
    if (block->next == NULL || block->next == block->later || block->is_cold) return false;
    if (block->later != NULL && block->later->is_cold) return false;
    return !dog_ir_jumps_over_payload(block) && dog_ir_successor_count(block) == 1;
}

void dog_optimise_jumps(DogIrProgram *program, DogIrFunction *function, DogArena *scratch) {
    if (function->block_count < 3 || function->block_count > MOST_BLOCKS ||
        function->units.count > 1) {
        return;
    }
    const bool *is_loop_head = find_loop_heads(function, scratch);
    for (DogIrBlock *block = function->entry; block != NULL; block = block->later) {
        const DogIrBlock *target = block->next;
        if (!ends_in_jump(block) || target->handler != block->handler) continue;
        if (!is_short_exit(target) || !keeps_loops_whole(block, is_loop_head)) continue;
        dog_ir_append_copy(program, block, target);
    }
}
