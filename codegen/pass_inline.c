// codegen/pass_inline.c: replaces calls with the bodies of their functions.
//
// A callee has been optimised already, so its size is what a copy will cost, and its own calls need
// no second look. The caller's allowance keeps the program's growth linear.
#include "codegen/clone.h"

// The largest callee that is worth copying.
enum {
    LARGEST_ANYWHERE = 6, // costs no more than its call, so takes none of the allowance
    LARGEST_IN_HOT_CODE = 40,
    LARGEST_IN_LOOP = 100,
    LARGEST_GIVEN_CLOSURE = 150,
    LARGEST_CALLED_ONCE = 300,
    LARGEST_IN_ITSELF = 48,
    LARGEST_TWICE_IN_ITSELF = 16,
};

enum { MOST_RESULTS_IN_PLACE = 4 };

typedef struct Site {
    DogIrBlock *block;
    DogIrInstruction *call;
    const DogIrFunction *callee;
    uint32_t inlined;  // the caller's entry for this call; the callee's own entries follow it
    uint32_t *renamed; // the callee's variables, as dog_clone_blocks takes them
} Site;

static uint32_t inlined_in_caller(const Site *site, uint32_t inlined) {
    return inlined == DOG_NONE ? site->inlined : site->inlined + 1 + inlined;
}

static void record_call(DogOptimiser *optimiser, Site *site) {
    DogArena *arena = optimiser->program->arena;
    DogIrFunction *caller = optimiser->function;
    const DogIrInstruction *call = site->call;
    site->inlined = caller->inlined.count;
    DOG_PUSH(arena, &caller->inlined, (DogInlinedCall){call->index, call->line, call->inlined});
    for (uint32_t i = 0; i < site->callee->inlined.count; i++) {
        DogInlinedCall inner = site->callee->inlined.items[i];
        inner.parent = inlined_in_caller(site, inner.parent);
        DOG_PUSH(arena, &caller->inlined, inner);
    }
}

// ---- Variables ----

static DogIrOperand add_variable(DogOptimiser *optimiser, const Site *site, uint32_t original) {
    DogIrVariable variable = site->callee->variables.items[original];
    variable.inlined = inlined_in_caller(site, variable.inlined);
    DogIrOperand copy = dog_clone_variable(optimiser, variable);
    site->renamed[original] = copy.index + 1;
    return copy;
}

// Whether the caller's operand can simply take the place of the callee's variable.
static bool can_stand_for(const DogIrFunction *caller, DogIrOperand operand,
                          const DogIrVariable *variable) {
    return dog_ir_is_whole(caller, operand) && operand.type == variable->type &&
           !dog_pass_is_volatile(caller, operand.index);
}

static void pass_inputs(DogOptimiser *optimiser, const Site *site) {
    const DogIrInstruction *call = site->call;
    for (uint32_t i = 0; i < dog_ir_parameter_count(site->callee); i++) {
        DogIrOperand input = call->operands[call->result_count + i];
        if (can_stand_for(optimiser->function, input, &site->callee->variables.items[i])) {
            site->renamed[i] = input.index + 1;
            continue;
        }
        DogIrOperand parameter = add_variable(optimiser, site, i);
        dog_ir_insert(site->block, NULL,
                      dog_ir_new_move(optimiser->program, parameter, input, call));
    }
}

// A result changes only when the call returns. The callee may write it sooner if neither the callee
// nor a handler could notice.
static bool can_write_early(const DogIrFunction *caller, const Site *site, uint32_t which) {
    const DogIrInstruction *call = site->call;
    DogIrOperand result = call->operands[which];
    uint32_t output = dog_ir_parameter_count(site->callee) + which;
    return site->block->handler == NULL && call->result_count <= MOST_RESULTS_IN_PLACE &&
           can_stand_for(caller, result, &site->callee->variables.items[output]) &&
           !dog_ir_mentions(call, 0, which, result.index) &&
           !dog_ir_mentions(call, which + 1, call->operand_count, result.index);
}

static void take_results(DogOptimiser *optimiser, const Site *site, DogIrBlock *rest) {
    const DogIrInstruction *call = site->call;
    DogIrInstruction *after = rest->first;
    for (uint32_t i = 0; i < call->result_count; i++) {
        uint32_t output = dog_ir_parameter_count(site->callee) + i;
        if (can_write_early(optimiser->function, site, i)) {
            site->renamed[output] = call->operands[i].index + 1;
            continue;
        }
        DogIrOperand value = add_variable(optimiser, site, output);
        dog_ir_insert(rest, after,
                      dog_ir_new_move(optimiser->program, call->operands[i], value, call));
    }
}

static void add_locals(DogOptimiser *optimiser, const Site *site) {
    for (const DogIrBlock *block = site->callee->entry; block != NULL; block = block->later) {
        for (const DogIrInstruction *at = block->first; at != NULL; at = at->next) {
            for (uint32_t i = 0; i < at->result_count; i++) {
                DogIrOperand result = at->operands[i];
                if (result.place == DOG_IR_VARIABLE && site->renamed[result.index] == 0) {
                    add_variable(optimiser, site, result.index);
                }
            }
        }
    }
}

// ---- Blocks ----

static void adopt_block(const Site *site, DogIrBlock *block, DogIrBlock *rest) {
    if (block->handler == NULL) block->handler = site->block->handler;
    block->inlined = inlined_in_caller(site, block->inlined);
    for (DogIrInstruction *at = block->first; at != NULL; at = at->next) {
        at->inlined = inlined_in_caller(site, at->inlined);
    }
    if (block->last != NULL && block->last->op == DOG_OP_RETURN) {
        dog_ir_remove(block, block->last);
        block->next = rest;
    }
}

// Returns the block that holds what followed the call.
static DogIrBlock *expand(DogOptimiser *optimiser, Site site) {
    DogIrBlock *rest = dog_clone_cut(optimiser->program, site.block, site.call);
    dog_ir_remove(rest, site.call);
    site.renamed = DOG_NEW_ARRAY(optimiser->scratch, uint32_t, site.callee->variables.count);
    record_call(optimiser, &site);
    pass_inputs(optimiser, &site);
    take_results(optimiser, &site, rest);
    add_locals(optimiser, &site);
    DogBlockRun body = dog_clone_blocks(optimiser, (DogBlockRun){site.callee->entry, NULL},
                                        site.block, site.renamed);
    site.block->next = body.first;
    for (DogIrBlock *block = body.first; block != body.end; block = block->later) {
        adopt_block(&site, block, rest);
    }
    return rest;
}

// ---- Choosing ----

static bool takes_closure(const DogIrFunction *callee) {
    for (uint32_t i = 0; i < dog_ir_parameter_count(callee); i++) {
        if (callee->variables.items[i].type->kind == DOG_TYPE_FUNCTION) return true;
    }
    return false;
}

static uint32_t largest_worth_copying(const DogOptimiser *optimiser, const Site *site,
                                      bool is_in_loop) {
    if (site->block->is_cold) return 0;
    if (is_in_loop && optimiser->summaries[site->call->index].call_count <= 1) {
        return LARGEST_CALLED_ONCE;
    }
    if (takes_closure(site->callee)) return LARGEST_GIVEN_CLOSURE;
    return is_in_loop ? LARGEST_IN_LOOP : LARGEST_IN_HOT_CODE;
}

// Returns, for each block, the last one that jumps back to it or before it, plus one.
static uint32_t *find_loop_ends(const DogIrFunction *function, DogArena *scratch) {
    uint32_t *ends = DOG_NEW_ARRAY(scratch, uint32_t, function->block_count);
    for (DogIrBlock *block = function->entry; block != NULL; block = block->later) {
        for (uint32_t i = 0, count = dog_ir_successor_count(block); i < count; i++) {
            uint32_t target = (*dog_ir_successor(block, i))->number;
            if (target <= block->number) ends[target] = block->number + 1;
        }
    }
    for (uint32_t i = 1; i < function->block_count; i++) {
        if (ends[i] < ends[i - 1]) ends[i] = ends[i - 1];
    }
    return ends;
}

typedef struct Inliner {
    DogOptimiser *optimiser;
    const uint32_t *loop_ends;
    const DogIrFunction *self; // a copy of the function, when it is to be inlined in itself
    uint32_t own_size;
    bool wants_loops; // whether this round is for the calls in loops, or for the rest
} Inliner;

// Fills in the site's callee if the call is to be replaced.
static bool choose(const Inliner *inliner, Site *site) {
    DogOptimiser *optimiser = inliner->optimiser;
    uint32_t index = site->call->index;
    if (inliner->self != NULL) {
        site->callee = inliner->self;
        return index == optimiser->function_index && dog_pass_spend(optimiser, inliner->own_size);
    }
    const DogSummary *summary = &optimiser->summaries[index];
    bool is_in_loop = site->block->number < inliner->loop_ends[site->block->number];
    if (!summary->can_be_inlined || is_in_loop != inliner->wants_loops) return false;
    site->callee = optimiser->program->functions.items[index];
    return summary->size <= LARGEST_ANYWHERE ||
           (summary->size <= largest_worth_copying(optimiser, site, is_in_loop) &&
            dog_pass_spend(optimiser, summary->size));
}

// Each piece of a block keeps that block's number, and copied bodies are passed over.
static bool expand_calls(const Inliner *inliner) {
    bool has_changed = false;
    DogIrBlock *block = inliner->optimiser->function->entry;
    for (; block != NULL; block = block->later) {
        DogIrInstruction *at = block->first;
        while (at != NULL) {
            Site site = {.block = block, .call = at};
            at = at->next;
            if (site.call->op != DOG_OP_CALL || !choose(inliner, &site)) continue;
            block = expand(inliner->optimiser, site);
            has_changed = true;
        }
    }
    if (has_changed) {
        dog_ir_tidy(inliner->optimiser->program, inliner->optimiser->function,
                    inliner->optimiser->scratch);
    }
    return has_changed;
}

// The calls in loops have the first claim on the allowance.
bool dog_pass_inline(DogOptimiser *optimiser) {
    const DogIrFunction *function = optimiser->function;
    Inliner inliner = {optimiser, find_loop_ends(function, optimiser->scratch), NULL, 0, true};
    optimiser->has_new_calls = false;
    bool has_changed = inliner.loop_ends[function->block_count - 1] > 0 && expand_calls(&inliner);
    if (has_changed) inliner.loop_ends = find_loop_ends(function, optimiser->scratch);
    inliner.wants_loops = false;
    return expand_calls(&inliner) || has_changed;
}

bool dog_pass_inline_self(DogOptimiser *optimiser) {
    const DogSummary *summary = &optimiser->summaries[optimiser->function_index];
    if (!summary->can_be_inlined || summary->size > LARGEST_IN_ITSELF) return false;
    // Lists only grow, so the copy's own counts keep them as they are now.
    DogIrFunction self = *optimiser->function;
    DogIrBlock anchor = {};
    self.entry = dog_clone_blocks(optimiser, (DogBlockRun){self.entry, NULL}, &anchor, NULL).first;
    Inliner inliner = {optimiser, .self = &self, .own_size = summary->size};
    return expand_calls(&inliner) &&
           (summary->size > LARGEST_TWICE_IN_ITSELF || expand_calls(&inliner));
}
