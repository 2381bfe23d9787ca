// codegen/pass_dead.c: removes instructions whose results nobody reads and that cannot throw.
//
// One sweep from the end frees each removed instruction's inputs in time for their own writers.
#include "codegen/aliases.h"

enum { MOST_STEPS_TO_SEARCH = 32 };

typedef struct Sweep {
    DogOptimiser *optimiser;
    DogIrUses *uses;
    bool has_removed_rewrite; // of a variable that is still read, and may now have just one write
    bool has_emptied_block;
} Sweep;

// A short search forward for a read of one variable.
typedef struct Search {
    const DogIrFunction *function;
    uint32_t variable;
    uint32_t steps, block_count;
    DogIrBlock *blocks[MOST_STEPS_TO_SEARCH];
} Search;

static bool add_block(Search *search, DogIrBlock *block) {
    if (++search->steps >= MOST_STEPS_TO_SEARCH) return false;
    for (uint32_t i = 0; i < search->block_count; i++) {
        if (search->blocks[i] == block) return true;
    }
    search->blocks[search->block_count++] = block;
    return true;
}

// Whether the rest of a block may read the variable. The blocks that then matter join the search.
static bool may_read(Search *search, DogIrBlock *block, const DogIrInstruction *at) {
    DogIrOperand whole = dog_ir_variable(search->function, search->variable);
    if (block->handler != NULL && !add_block(search, block->handler)) return true;
    for (; at != NULL; at = at->next) {
        if (++search->steps >= MOST_STEPS_TO_SEARCH) return true;
        if (at->op == DOG_OP_RETURN) return dog_ir_is_output(search->function, whole.index);
        bool overwrites = at->result_count == 1 && dog_ir_same_operand(at->operands[0], whole);
        if (dog_ir_mentions(at, overwrites, at->operand_count, whole.index)) return true;
        if (overwrites) return false;
    }
    for (uint32_t i = 0, count = dog_ir_successor_count(block); i < count; i++) {
        if (!add_block(search, *dog_ir_successor(block, i))) return true;
    }
    return false;
}

static bool is_overwritten(const DogIrFunction *function, DogIrBlock *block,
                           const DogIrInstruction *writer) {
    Search search;
    search.function = function;
    search.variable = writer->operands[0].index;
    search.steps = search.block_count = 0;
    if (may_read(&search, block, writer->next)) return false;
    for (uint32_t i = 0; i < search.block_count; i++) {
        if (may_read(&search, search.blocks[i], search.blocks[i]->first)) return false;
    }
    return true;
}

static bool is_dead(Sweep *sweep, DogIrBlock *block, const DogIrInstruction *instruction) {
    const DogIrFunction *function = sweep->optimiser->function;
    if (instruction->result_count != 1) return false;
    DogIrOperand result = instruction->operands[0];
    if (result.place != DOG_IR_VARIABLE) return false;
    DogIrUses uses = sweep->uses[result.index];
    bool is_rewrite = uses.writes > 1 && instruction->op == DOG_OP_MOVE;
    if (uses.reads > 0 && !is_rewrite) return false;
    unsigned harmless = DOG_EFFECT_READS | DOG_EFFECT_ALLOCATES;
    if (dog_aliases_effects(sweep->optimiser, instruction) & ~harmless) return false;
    if (uses.reads == 0) return true;
    if (function->variables.items[result.index].is_shared || !dog_ir_is_whole(function, result) ||
        !is_overwritten(function, block, instruction)) {
        return false;
    }
    sweep->has_removed_rewrite |=
        --sweep->uses[result.index].writes == 1 && dog_pass_is_local(function, result.index);
    return true;
}

static void sweep_block(Sweep *sweep, DogIrBlock *block) {
    for (DogIrInstruction *at = block->last; at != NULL; at = at->previous) {
        if (!is_dead(sweep, block, at)) continue;
        for (uint32_t i = 1; i < at->operand_count; i++) {
            if (dog_ir_names_variable(at->operands[i])) sweep->uses[at->operands[i].index].reads--;
        }
        dog_ir_remove(block, at);
    }
    sweep->has_emptied_block |= block->first == NULL;
}

bool dog_pass_dead(DogOptimiser *optimiser) {
    DogIrFunction *function = optimiser->function;
    Sweep sweep = {.optimiser = optimiser, .uses = dog_ir_count_uses(function, optimiser->scratch)};
    DogIrBlock **blocks = DOG_NEW_ARRAY(optimiser->scratch, DogIrBlock *, function->block_count);
    uint32_t count = 0;
    for (DogIrBlock *block = function->entry; block != NULL; block = block->later) {
        blocks[count++] = block;
    }
    while (count > 0) sweep_block(&sweep, blocks[--count]);
    if (sweep.has_emptied_block) dog_ir_tidy(optimiser->program, function, optimiser->scratch);
    return sweep.has_removed_rewrite;
}
