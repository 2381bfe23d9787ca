// codegen/pass_thread.c: leads the branches of a choice straight to where its result will send
// them.
//
// `&&`, `?:` and inlined functions each end in branches that write a variable, and often meet at a
// block that only tests it. Each such branch gets its own copy of the test, which propagation then
// decides, or which joins the comparison before it. A block that is left with one way in is then
// moved up to there.
#include "codegen/pass.h"

typedef struct Entries {
    uint32_t count;
    bool has_backward;
} Entries;

typedef struct Threader {
    DogOptimiser *optimiser;
    DogIrFunction *function;
    Entries *entries;      // by block
    const DogIrUses *uses; // NULL until needed; only for the variables that there were then
    uint32_t counted_variables;
} Threader;

static Entries *count_entries(const DogIrFunction *function, DogArena *scratch) {
    Entries *entries = DOG_NEW_ARRAY(scratch, Entries, function->block_count);
    for (DogIrBlock *block = function->entry; block != NULL; block = block->later) {
        for (uint32_t i = 0, count = dog_ir_successor_count(block); i < count; i++) {
            uint32_t target = (*dog_ir_successor(block, i))->number;
            entries[target].count++;
            entries[target].has_backward |= target <= block->number;
        }
    }
    return entries;
}

// Whether `block` simply goes on to a later one that is no loop's head.
static bool goes_forward(const Threader *threader, const DogIrBlock *block) {
    return block->next != NULL && dog_ir_successor_count(block) == 1 && !block->next->is_entry &&
           !threader->entries[block->next->number].has_backward;
}

static bool has_one_read(Threader *threader, DogIrOperand operand) {
    if (threader->uses == NULL) {
        threader->uses = dog_ir_count_uses(threader->function, threader->optimiser->scratch);
        threader->counted_variables = threader->function->variables.count;
    }
    return dog_ir_is_whole(threader->function, operand) &&
           operand.index < threader->counted_variables &&
           threader->uses[operand.index].reads == 1 &&
           dog_pass_is_local(threader->function, operand.index);
}

// Whether a test of what it writes is likely to be decided.
static bool gives_known_value(const DogIrInstruction *writer) {
    if (writer->op == DOG_OP_MOVE) {
        DogIrOperand source = writer->operands[1];
        return source.place == DOG_IR_CONSTANT || source.type != writer->operands[0].type;
    }
    return writer->op == DOG_OP_WRAP || writer->op == DOG_OP_NEW;
}

// Whether the block after this one does nothing but branch on what this one wrote last.
static bool leads_to_test(Threader *threader, const DogIrBlock *block) {
    const DogIrInstruction *writer = block->last;
    const DogIrInstruction *test = block->next->first;
    const DogIrInstruction *jump = block->next->last;
    if (writer == NULL || writer->result_count != 1 || jump == NULL) return false;
    DogIrOperand subject = writer->operands[0];
    if (jump->op != DOG_OP_JUMP_IF || !dog_ir_is_whole(threader->function, subject)) return false;
    if (test == jump) return dog_ir_same_operand(jump->operands[0], subject);
    return test->next == jump && dog_pass_is_test(test) && gives_known_value(writer) &&
           dog_ir_mentions(test, 1, test->operand_count, subject.index) &&
           dog_ir_same_operand(test->operands[0], jump->operands[0]) &&
           has_one_read(threader, test->operands[0]);
}

static void copy_test(Threader *threader, DogIrBlock *block) {
    DogIrProgram *program = threader->optimiser->program;
    const DogIrBlock *join = block->next;
    bool is_only_read = has_one_read(threader, join->last->operands[0]);
    dog_ir_append_copy(program, block, join);
    DogIrInstruction *jump = block->last;
    if (is_only_read) {
        jump->operands[0] = dog_ir_new_temporary(program, threader->function, &dog_type_bool);
        jump->previous->operands[0] = jump->operands[0];
    }
}

static bool copy_tests(Threader *threader) {
    bool has_changed = false;
    for (DogIrBlock *block = threader->function->entry; block != NULL; block = block->later) {
        if (!goes_forward(threader, block) || !leads_to_test(threader, block)) continue;
        copy_test(threader, block);
        has_changed = true;
    }
    return has_changed;
}

static bool can_pull_up(const Threader *threader, const DogIrBlock *block) {
    const DogIrBlock *next = block->next;
    return goes_forward(threader, block) && threader->entries[next->number].count == 1 &&
           next->first != NULL && next->label == NULL && next->handler == block->handler &&
           next->is_cold == block->is_cold && next->is_out_of_line == block->is_out_of_line;
}

// The block that is pulled up stays in the order, empty and unreachable, for tidying to drop.
static bool pull_up_blocks(Threader *threader) {
    bool has_changed = false;
    for (DogIrBlock *block = threader->function->entry; block != NULL; block = block->later) {
        while (can_pull_up(threader, block)) {
            DogIrBlock *next = block->next;
            dog_ir_append_block(block, next);
            next->first = next->last = NULL;
            next->next = next;
            has_changed = true;
        }
    }
    return has_changed;
}

bool dog_pass_thread(DogOptimiser *optimiser) {
    DogIrFunction *function = optimiser->function;
    if (function->block_count < 3) return false;
    Threader threader = {optimiser, function,
                         .entries = count_entries(function, optimiser->scratch)};
    // Shared variables depend on the order of the blocks.
    bool has_changed = function->units.count == 1 && pull_up_blocks(&threader);
    has_changed |= copy_tests(&threader);
    if (has_changed) dog_ir_tidy(optimiser->program, function, optimiser->scratch);
    return has_changed;
}
