// codegen/tidy.c: straightens a function's blocks, in time linear in its size.
#include "codegen/ir.h"

// What is known of a block, by its number.
typedef struct Facts {
    uint32_t entry_count; // edges from reachable blocks, and one for a way in from outside
    DogIrBlock *target;   // of an empty block: the first block after it that must stay
} Facts;

static bool can_be_skipped(const DogIrBlock *block) {
    return block->first == NULL && !block->is_entry && !dog_ir_jumps_over_payload(block);
}

// Follows a chain of empty blocks, and records its end in each. One block of an empty loop stays.
static DogIrBlock *skip_empty(Facts *facts, DogIrBlock *block) {
    DogIrBlock *end = block;
    while (can_be_skipped(end) && facts[end->number].target == NULL) {
        facts[end->number].target = end;
        end = end->next;
    }
    if (can_be_skipped(end)) end = facts[end->number].target;
    for (; block != end && facts[block->number].target != end; block = block->next) {
        facts[block->number].target = end;
        if (end->label == NULL) end->label = block->label;
    }
    return end;
}

static bool may_throw(const DogIrProgram *program, const DogIrFunction *function,
                      const DogIrBlock *block) {
    for (const DogIrInstruction *at = block->first; at != NULL; at = at->next) {
        if (dog_ir_effects(program, function, at) & DOG_EFFECT_THROWS) return true;
    }
    return false;
}

static void lead_past_empty_blocks(Facts *facts, DogIrBlock *block) {
    for (uint32_t i = 0, count = dog_ir_successor_count(block); i < count; i++) {
        DogIrBlock **successor = dog_ir_successor(block, i);
        *successor = skip_empty(facts, *successor);
    }
    DogIrInstruction *last = block->last;
    bool is_test = last != NULL && (last->op == DOG_OP_JUMP_IF || last->op == DOG_OP_JUMP_UNLESS);
    if (is_test && last->operands[1].block == block->next) dog_ir_remove(block, last);
}

// Counts each reachable block's ways in. A handler that no error can reach is not one.
static void count_entries(const DogIrProgram *program, const DogIrFunction *function, Facts *facts,
                          DogArena *scratch) {
    DogIrBlock **pending = DOG_NEW_ARRAY(scratch, DogIrBlock *, function->block_count);
    uint32_t count = 0;
    for (DogIrBlock *block = function->entry; block != NULL; block = block->later) {
        if (block != function->entry && !block->is_entry) continue;
        facts[block->number].entry_count = 1;
        pending[count++] = block;
    }
    while (count > 0) {
        DogIrBlock *block = pending[--count];
        for (uint32_t i = 0, ways = dog_ir_successor_count(block); i < ways; i++) {
            DogIrBlock *successor = *dog_ir_successor(block, i);
            if (facts[successor->number].entry_count++ == 0) pending[count++] = successor;
        }
        if (block->handler == NULL || !may_throw(program, function, block)) continue;
        if (facts[block->handler->number].entry_count++ == 0) pending[count++] = block->handler;
    }
}

static bool can_join(const Facts *facts, const DogIrBlock *block, const DogIrBlock *later) {
    return block->next == later && dog_ir_successor_count(block) == 1 &&
           facts[later->number].entry_count == 1 && later->label == NULL &&
           later->handler == block->handler && later->is_cold == block->is_cold &&
           later->is_out_of_line == block->is_out_of_line;
}

// Unlinks the blocks after this one that nothing leads to, or that can be joined to it.
static void absorb_followers(const Facts *facts, DogIrBlock *block) {
    for (; block->later != NULL; block->later = block->later->later) {
        if (facts[block->later->number].entry_count == 0) continue;
        if (!can_join(facts, block, block->later)) return;
        dog_ir_append_block(block, block->later);
    }
}

void dog_ir_tidy(const DogIrProgram *program, DogIrFunction *function, DogArena *scratch) {
    dog_ir_number_blocks(function);
    if (function->block_count == 1) return;
    Facts *facts = DOG_NEW_ARRAY(scratch, Facts, function->block_count);
    for (DogIrBlock *block = function->entry; block != NULL; block = block->later) {
        lead_past_empty_blocks(facts, block);
    }
    count_entries(program, function, facts, scratch);
    for (DogIrBlock *block = function->entry; block != NULL; block = block->later) {
        if (block->handler != NULL && facts[block->handler->number].entry_count == 0) {
            block->handler = NULL;
        }
    }
    for (DogIrBlock *block = function->entry; block != NULL; block = block->later) {
        absorb_followers(facts, block);
    }
    dog_ir_number_blocks(function);
}
