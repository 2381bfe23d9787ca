// codegen/select.c: chooses the places of each instruction's operands.
//
// Lowering computes into temporaries and moves them to and from memory. Here a temporary with one
// write and one read disappears if the two instructions can be one: a load goes into its user, and
// a result goes straight to where the next move would put it. Each search looks at a few
// neighbours only, so the whole is linear.
#include "codegen/select.h"

#include "bytecode/instruction.h"
#include "codegen/optimise.h"

enum { SEARCH_WINDOW = 12 };

typedef struct Selector {
    DogIrProgram *program;
    DogIrFunction *function;
    DogArena *scratch;
    DogIrUses *uses;
} Selector;

static unsigned effects_of(const Selector *selector, const DogIrInstruction *instruction) {
    return dog_ir_effects(selector->program, selector->function, instruction);
}

static bool takes_any_place(const DogIrInstruction *instruction) {
    return dog_operations[instruction->op].forms <= DOG_FORMS_COMPARISON;
}

static bool same_origin(const DogIrInstruction *a, const DogIrInstruction *b) {
    return a->line == b->line && a->inlined == b->inlined;
}

// Whether the operand is the only read of a variable that no reader of a listing would miss.
static bool is_only_read(const Selector *selector, DogIrOperand operand) {
    if (operand.place != DOG_IR_VARIABLE || selector->uses[operand.index].reads != 1) return false;
    const DogIrVariable *variable = &selector->function->variables.items[operand.index];
    return variable->name == NULL || variable->inlined != DOG_NONE;
}

// Returns the one instruction that writes an operand's variable, if it is in this block.
static DogIrInstruction *only_writer(const Selector *selector, const DogIrBlock *block,
                                     DogIrOperand operand) {
    if (!is_only_read(selector, operand)) return NULL;
    const DogIrUses *uses = &selector->uses[operand.index];
    return uses->writes == 1 && uses->block == block ? uses->writer : NULL;
}

// ---- Loads ----

static bool load_can_wait(const Selector *selector, const DogIrInstruction *load,
                          const DogIrInstruction *user) {
    DogIrOperand source = load->operands[1];
    unsigned barriers = DOG_EFFECT_WRITES | DOG_EFFECT_RUNS;
    if (source.place == DOG_IR_FILE) {
        if (!same_origin(load, user)) return false;
        barriers |= DOG_EFFECT_THROWS;
    }
    const DogIrInstruction *at = user->previous;
    for (int distance = 0; at != load; at = at->previous, distance++) {
        if (at == NULL || distance == SEARCH_WINDOW) return false;
        if (effects_of(selector, at) & barriers) return false;
        if (source.place == DOG_IR_FIELD &&
            dog_ir_mentions(at, 0, at->result_count, source.index)) {
            return false;
        }
    }
    return true;
}

// The last operand goes first, as its load may stand between another's and the user.
static void fold_loads(Selector *selector, DogIrBlock *block, DogIrInstruction *user) {
    for (uint32_t i = user->operand_count - 1; i > 0; i--) {
        DogIrOperand *operand = &user->operands[i];
        DogIrInstruction *load = only_writer(selector, block, *operand);
        if (load == NULL || load->op != DOG_OP_MOVE || !dog_ir_is_memory(load->operands[1])) {
            continue;
        }
        if (!load_can_wait(selector, load, user)) continue;
        DogIrOperand source = load->operands[1];
        if (!dog_ir_is_whole(selector->function, *operand)) {
            source.offset += operand->offset;
            source.type = operand->type;
        }
        *operand = source;
        dog_ir_remove(block, load);
    }
}

// ---- Results ----

// Makes `writer` write the move's destination in place of the move's source.
static void redirect(Selector *selector, DogIrInstruction *writer, const DogIrInstruction *move) {
    DogIrOperand destination = move->operands[0];
    for (uint32_t i = 0; i < writer->result_count; i++) {
        DogIrOperand *result = &writer->operands[i];
        if (dog_ir_same_operand(*result, move->operands[1])) *result = destination;
    }
    if (destination.place != DOG_IR_VARIABLE) return;
    if (selector->uses[destination.index].writer == move) {
        selector->uses[destination.index].writer = writer;
    }
}

static bool fold_store(Selector *selector, DogIrInstruction *writer,
                       const DogIrInstruction *store) {
    if (store->previous != writer || !takes_any_place(writer)) return false;
    if (!same_origin(writer, store)) {
        if (effects_of(selector, writer) & DOG_EFFECT_THROWS) return false;
        writer->line = store->line;
        writer->inlined = store->inlined;
    }
    redirect(selector, writer, store);
    return true;
}

// Whether nobody could tell if `writer` wrote the variable that `move` writes later.
static bool can_write_early(const Selector *selector, const DogIrBlock *block,
                            const DogIrInstruction *writer, const DogIrInstruction *move) {
    uint32_t variable = move->operands[0].index;
    if (dog_ir_mentions(writer, 0, writer->result_count, variable)) return false;
    bool is_watched =
        block->handler != NULL || selector->function->variables.items[variable].is_shared;
    const DogIrInstruction *at = move->previous;
    for (int distance = 0; at != writer; at = at->previous, distance++) {
        if (at == NULL || distance == SEARCH_WINDOW) return false;
        if (dog_ir_mentions(at, 0, at->operand_count, variable)) return false;
        if (is_watched && (effects_of(selector, at) & DOG_EFFECT_THROWS)) return false;
    }
    return true;
}

// Returns whether the move is no longer needed.
static bool fold_move(Selector *selector, const DogIrBlock *block, const DogIrInstruction *move) {
    DogIrOperand to = move->operands[0];
    DogIrOperand from = move->operands[1];
    if (to.place == DOG_IR_VARIABLE && dog_ir_same_operand(to, from)) return true;
    DogIrInstruction *writer = only_writer(selector, block, from);
    if (writer == NULL || !dog_ir_is_whole(selector->function, from)) return false;
    if (dog_ir_is_memory(to)) return fold_store(selector, writer, move);
    if (!can_write_early(selector, block, writer, move)) return false;
    redirect(selector, writer, move);
    return true;
}

static void fold_block(Selector *selector, DogIrBlock *block) {
    for (DogIrInstruction *at = block->first; at != NULL; at = at->next) {
        if (!takes_any_place(at)) continue;
        if (at->op == DOG_OP_MOVE && fold_move(selector, block, at)) {
            dog_ir_remove(block, at);
        } else {
            fold_loads(selector, block, at);
        }
    }
}

// ---- First values ----

// Whether the instruction writes all of the variable, and does not read it.
static bool overwrites(const DogIrFunction *function, const DogIrInstruction *instruction,
                       uint32_t variable) {
    bool is_written = false;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        DogIrOperand operand = instruction->operands[i];
        if (!dog_ir_names_variable(operand) || operand.index != variable) continue;
        if (i >= instruction->result_count || !dog_ir_is_whole(function, operand)) return false;
        is_written = true;
    }
    return is_written;
}

// A named output starts with its default, which is not needed if the first block then replaces it.
static void drop_unread_defaults(Selector *selector) {
    DogIrFunction *function = selector->function;
    DogIrBlock *block = function->entry;
    if (block->handler != NULL) return;
    for (DogIrInstruction *move = block->first; move != NULL; move = move->next) {
        if (move->op != DOG_OP_MOVE || move->operands[1].place != DOG_IR_CONSTANT) continue;
        uint32_t output = move->operands[0].index;
        if (move->operands[0].place != DOG_IR_VARIABLE || !dog_ir_is_output(function, output) ||
            function->variables.items[output].is_shared) {
            continue;
        }
        const DogIrInstruction *at = move->next;
        for (int distance = 0; at != NULL && distance < SEARCH_WINDOW; distance++) {
            if (dog_ir_mentions(at, 0, at->operand_count, output)) break;
            at = at->next;
        }
        if (at != NULL && overwrites(function, at, output)) dog_ir_remove(block, move);
    }
}

// ---- Joins ----

// Returns the move that opens the block after this one, if it takes what this one wrote last.
static DogIrInstruction *move_at_join(const Selector *selector, const DogIrBlock *block) {
    const DogIrInstruction *writer = block->last;
    if (writer == NULL || writer->result_count != 1 || block->next == NULL) return NULL;
    if (block->next->number <= block->number) return NULL;
    DogIrInstruction *move = block->next->first;
    if (move == NULL || move->op != DOG_OP_MOVE) return NULL;
    DogIrOperand to = move->operands[0];
    DogIrOperand from = move->operands[1];
    bool is_free = to.place == DOG_IR_VARIABLE &&
                   !selector->function->variables.items[to.index].is_shared &&
                   is_only_read(selector, from) && dog_ir_is_whole(selector->function, from);
    return is_free && dog_ir_same_operand(writer->operands[0], from) ? move : NULL;
}

typedef struct Join {
    uint32_t entries, writers, redirected;
} Join;

// Where every way into a block has just written a temporary that the block then moves, as the
// branches of `?:` do, they write the move's destination themselves.
static void fold_joins(Selector *selector) {
    DogIrFunction *function = selector->function;
    Join *joins = DOG_NEW_ARRAY(selector->scratch, Join, function->block_count);
    DogIrInstruction **moves =
        DOG_NEW_ARRAY(selector->scratch, DogIrInstruction *, function->block_count);
    for (DogIrBlock *block = function->entry; block != NULL; block = block->later) {
        for (uint32_t i = 0, count = dog_ir_successor_count(block); i < count; i++) {
            joins[(*dog_ir_successor(block, i))->number].entries++;
        }
        // A block that is one move may itself be a join, and then has no write of its own left.
        bool is_lone_move =
            block->first != NULL && block->first == block->last && joins[block->number].writers > 0;
        moves[block->number] = is_lone_move ? NULL : move_at_join(selector, block);
        if (moves[block->number] != NULL) joins[block->next->number].writers++;
    }
    for (DogIrBlock *block = function->entry; block != NULL; block = block->later) {
        DogIrInstruction *move = moves[block->number];
        if (move == NULL) continue;
        Join *join = &joins[block->next->number];
        if (join->writers != join->entries || block->next->is_entry) continue;
        block->last->operands[0] = move->operands[0];
        if (++join->redirected == join->writers) dog_ir_remove(block->next, move);
    }
}

// ---- Calls ----

// The callee writes its results as it goes, so nothing that a handler may read can be among them.
static bool can_take_result(const Selector *selector, const DogIrBlock *block,
                            DogIrOperand result) {
    const DogIrFunction *function = selector->function;
    if (!dog_ir_is_whole(function, result)) return false;
    const DogIrVariable *variable = &function->variables.items[result.index];
    if (variable->is_shared) return false;
    return block->handler == NULL || selector->uses[result.index].writes == 1;
}

// Several results lie side by side: outputs in their order, or variables that no other call places.
static bool results_can_adjoin(const Selector *selector, const DogIrBlock *block,
                               const DogIrInstruction *call) {
    const DogIrFunction *function = selector->function;
    uint32_t first = call->operands[0].index;
    bool are_outputs = dog_ir_is_output(function, first);
    for (uint32_t i = 0; i < call->result_count; i++) {
        DogIrOperand result = call->operands[i];
        if (!can_take_result(selector, block, result)) return false;
        if (dog_ir_is_output(function, result.index) != are_outputs) return false;
        if (are_outputs ? result.index != first + i : selector->uses[result.index].writes != 1) {
            return false;
        }
    }
    return true;
}

static void settle_results(Selector *selector, DogIrBlock *block, DogIrInstruction *call) {
    if (call->result_count == 0) return;
    if (call->result_count == 1 ? can_take_result(selector, block, call->operands[0])
                                : results_can_adjoin(selector, block, call)) {
        return;
    }
    DogIrInstruction *after = call->next;
    for (uint32_t i = 0; i < call->result_count; i++) {
        DogIrOperand result = call->operands[i];
        call->operands[i] =
            dog_ir_new_temporary(selector->program, selector->function, result.type);
        dog_ir_insert(block, after,
                      dog_ir_new_move(selector->program, result, call->operands[i], call));
    }
}

// A T operand goes through a register, so an object in an output is copied to one first.
static void settle_bases(Selector *selector, DogIrBlock *block, DogIrInstruction *instruction) {
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        DogIrOperand *operand = &instruction->operands[i];
        if (operand->place != DOG_IR_FIELD) continue;
        if (!dog_ir_is_output(selector->function, operand->index)) continue;
        DogIrOperand output = dog_ir_variable(selector->function, operand->index);
        DogIrOperand copy =
            dog_ir_new_temporary(selector->program, selector->function, output.type);
        dog_ir_insert(block, instruction,
                      dog_ir_new_move(selector->program, copy, output, instruction));
        operand->index = copy.index;
    }
}

// A jump to a `return` is that `return`.
static void settle_exit(Selector *selector, DogIrBlock *block) {
    DogIrBlock *next = block->next;
    if (next == NULL || next == block->later || dog_ir_successor_count(block) != 1) return;
    if (next->first == NULL || next->first->op != DOG_OP_RETURN) return;
    if (dog_ir_jumps_over_payload(block)) return;
    dog_ir_insert(block, NULL, dog_ir_copy_instruction(selector->program, next->first));
    block->next = NULL;
}

static void settle_block(Selector *selector, DogIrBlock *block) {
    for (DogIrInstruction *at = block->first; at != NULL; at = at->next) {
        if (dog_op_is_call(at->op)) settle_results(selector, block, at);
        if (takes_any_place(at)) settle_bases(selector, block, at);
    }
    settle_exit(selector, block);
}

void dog_select(DogIrProgram *program, DogIrFunction *function, DogArena *scratch) {
    Selector selector = {program, function, scratch, dog_ir_count_uses(function, scratch)};
    dog_ir_number_blocks(function);
    drop_unread_defaults(&selector);
    for (DogIrBlock *block = function->entry; block != NULL; block = block->later) {
        fold_block(&selector, block);
    }
    if (function->block_count > 1) {
        fold_joins(&selector);
        selector.uses = dog_ir_count_uses(function, scratch);
    }
    for (DogIrBlock *block = function->entry; block != NULL; block = block->later) {
        settle_block(&selector, block);
    }
    if (program->is_optimised) dog_optimise_jumps(program, function, scratch);
    dog_ir_tidy(program, function, scratch);
}
