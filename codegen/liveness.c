// codegen/liveness.c: finds each variable's ranges, one variable at a time.
//
// From each read that a block does not itself supply, a walk goes backward until it meets a write.
// That is exact, and costs as many steps as the blocks that the variable lives through. In a large
// function that would be quadratic, so there a whole region with one way in (codegen/flow.h) is
// taken as live at once. The variable surely holds a value all through it, which is all that a
// module's ranges promise.
//
// Without the optimiser, a named variable lives through all of its scope, for a debugger to show.
#include "codegen/liveness.h"

#include "codegen/flow.h"

// A function is large if its blocks times its variables are more than this.
enum { MOST_STEPS_TO_WALK = 1 << 17 };

// Scopes are kept only within these, so that they make no function slow to compile or too large.
enum { MOST_STEPS_FOR_SCOPES = 1 << 21, MOST_SLOTS_FOR_SCOPES = DOG_SLOT_LIMIT / 8 };

// A read, at an even moment, or a write, at an odd one.
typedef struct Mention {
    uint32_t moment;
    uint32_t block;
} Mention;

typedef struct Mentions {
    const Mention *first, *end;
} Mentions;

// What the walk knows of a block. It is stale unless `variable` is the one being walked.
typedef struct Visit {
    uint32_t variable;    // plus one
    uint32_t first_write; // a moment, or DOG_NONE
    bool is_live_in, is_live_out, is_live_in_handler;
} Visit;

typedef struct Analysis {
    const DogIrFunction *function;
    const DogCodeLayout *layout;
    DogArena *scratch;
    DogFlow flow;
    bool keeps_scopes;
    DogLiveness result;
    uint32_t *first_mention; // of each variable, and the end
    Mention *mentions;
    DOG_LIST(DogRange) out_of_line; // as moments

    // The walk of one variable.
    uint32_t variable;
    Visit *visits;
    uint32_t *pending, pending_count;
    uint32_t lowest, highest; // of the visited blocks
    DogFlowRegion region;
} Analysis;

static bool is_write(const Mention *mention) { return mention->moment % 2 == 1; }

// ---- Mentions ----

// The first round counts. The second fills each variable's share, and moves its start to its end.
static inline void mention(Analysis *analysis, uint32_t variable, Mention where) {
    if (analysis->mentions == NULL) {
        analysis->first_mention[variable + 2]++;
    } else {
        analysis->mentions[analysis->first_mention[variable + 1]++] = where;
    }
}

static void mention_operands(Analysis *analysis, const DogIrInstruction *instruction,
                             Mention read) {
    const DogIrFunction *function = analysis->function;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        DogIrOperand operand = instruction->operands[i];
        if (!dog_ir_names_variable(operand)) continue;
        if (i < instruction->result_count && dog_ir_is_whole(function, operand)) continue;
        mention(analysis, operand.index, read);
    }
    if (instruction->op == DOG_OP_RETURN) {
        for (uint32_t i = 0; i < dog_ir_output_count(function); i++) {
            mention(analysis, dog_ir_parameter_count(function) + i, read);
        }
    }
    uint32_t written = dog_ir_written_count(instruction);
    for (uint32_t i = 0; i < written; i++) {
        DogIrOperand operand = instruction->operands[i];
        if (operand.place != DOG_IR_VARIABLE) continue;
        mention(analysis, operand.index, (Mention){read.moment + 1, read.block});
    }
}

// A variable in scope counts as read before it is replaced, and where its scope or the block ends.
static void mention_scopes(Analysis *analysis, const DogIrInstruction *instruction, Mention read) {
    const DogIrFunction *function = analysis->function;
    for (uint32_t i = 0; i < instruction->result_count; i++) {
        DogIrOperand result = instruction->operands[i];
        if (result.place != DOG_IR_VARIABLE) continue;
        uint32_t own = function->variables.items[result.index].scope;
        if (own != 0 && own <= instruction->scope) mention(analysis, result.index, read);
    }
    const DogIrScope *scopes = function->scopes.items;
    uint32_t next = instruction->next == NULL ? 0 : instruction->next->scope;
    for (uint32_t here = instruction->scope; here != next;) {
        if (here < next) {
            next = scopes[next - 1].outer;
        } else {
            mention(analysis, scopes[here - 1].variable, read);
            here = scopes[here - 1].outer;
        }
    }
}

static bool can_keep_scopes(const DogIrFunction *function, const DogCodeLayout *layout) {
    uint64_t slots = 0;
    for (uint32_t i = 0; i < function->scopes.count; i++) {
        uint32_t variable = function->scopes.items[i].variable;
        slots += function->variables.items[variable].type->value.slot_count;
    }
    return slots <= MOST_SLOTS_FOR_SCOPES &&
           (uint64_t)layout->block_count * function->scopes.count <= MOST_STEPS_FOR_SCOPES;
}

static void mention_all(Analysis *analysis) {
    for (uint32_t number = 0; number < analysis->layout->block_count; number++) {
        const DogLayoutBlock *laid = &analysis->layout->blocks[number];
        Mention read = {2 * laid->start, number};
        for (const DogIrInstruction *at = laid->block->first; at != NULL; at = at->next) {
            if (analysis->keeps_scopes) mention_scopes(analysis, at, read);
            mention_operands(analysis, at, read);
            read.moment += 2;
        }
    }
}

static void gather_mentions(Analysis *analysis) {
    uint32_t count = analysis->function->variables.count;
    uint32_t *first = DOG_NEW_ARRAY(analysis->scratch, uint32_t, (size_t)count + 2);
    analysis->first_mention = first;
    mention_all(analysis);
    for (uint32_t i = 0; i < count; i++) first[i + 2] += first[i + 1];
    analysis->mentions = DOG_NEW_ARRAY(analysis->scratch, Mention, first[count + 1]);
    mention_all(analysis);
}

// ---- Ranges ----

static DogRange moments_of_blocks(const Analysis *analysis, uint32_t first, uint32_t last) {
    const DogLayoutBlock *blocks = analysis->layout->blocks;
    return (DogRange){2 * blocks[first].start, 2 * blocks[last].end};
}

// Adds moments to the variable's life. They come in order.
static void add_moments(Analysis *analysis, DogRange moments) {
    if (moments.start >= moments.end) return;
    DogLiveness *result = &analysis->result;
    DogLife *life = &result->lives[analysis->variable];
    if (life->moments.end == 0) life->moments.start = moments.start;
    life->moments.end = moments.end;

    DogRange positions = {(moments.start + 1) / 2, (moments.end + 1) / 2};
    if (positions.start == positions.end) return;
    DogRange *last =
        life->range_count == 0 ? NULL : &result->ranges.items[result->ranges.count - 1];
    if (last != NULL && last->end >= positions.start) {
        last->end = positions.end;
        return;
    }
    DOG_PUSH(analysis->scratch, &result->ranges, positions);
    life->range_count++;
}

// Adds the moments of one block, and returns the first mention after it.
static const Mention *add_block(Analysis *analysis, uint32_t block, Visit visit,
                                Mentions mentions) {
    DogRange whole = moments_of_blocks(analysis, block, block);
    DogRange open = {whole.start, whole.start};
    bool is_open = visit.is_live_in;
    // Once a handler may read it, a write cannot be said to end the old value's life.
    uint32_t kept_from =
        visit.is_live_in_handler ? 2 * analysis->flow.first_throw[block] : DOG_NONE;
    const Mention *at = mentions.first;
    for (; at != mentions.end && at->block == block; at++) {
        if (is_write(at) && !(is_open && at->moment > kept_from)) {
            add_moments(analysis, open);
            open.start = at->moment;
            is_open = true;
        }
        open.end = at->moment + 1;
    }
    if (visit.is_live_out) open.end = whole.end;
    add_moments(analysis, open);
    return at;
}

// ---- The walk ----

static Visit *visit_block(Analysis *analysis, uint32_t block) {
    Visit *visit = &analysis->visits[block];
    if (visit->variable == analysis->variable + 1) return visit;
    *visit = (Visit){.variable = analysis->variable + 1, .first_write = DOG_NONE};
    if (block < analysis->lowest) analysis->lowest = block;
    if (block > analysis->highest) analysis->highest = block;
    return visit;
}

static bool is_in_region(const Analysis *analysis, uint32_t block) {
    return block > analysis->region.gate && block <= analysis->region.last;
}

static void make_live_in(Analysis *analysis, uint32_t block, Visit *visit) {
    if (visit->is_live_in) return;
    visit->is_live_in = true;
    analysis->pending[analysis->pending_count++] = block;
}

static void follow_edge(Analysis *analysis, DogFlowEdge edge) {
    if (is_in_region(analysis, edge.source)) return;
    Visit *visit = visit_block(analysis, edge.source);
    visit->is_live_out = true;
    visit->is_live_in_handler |= edge.is_error;
    uint32_t wanted_at = edge.is_error ? 2 * analysis->flow.first_throw[edge.source] : DOG_NONE;
    if (visit->first_write >= wanted_at) make_live_in(analysis, edge.source, visit);
}

// Finds a region that holds the last mention, and at whose gate the variable surely has a value:
// because the gate mentions it, or because the first mention after the gate reads it.
static DogFlowRegion find_region(Analysis *analysis, Mentions mentions) {
    uint32_t last = mentions.end[-1].block;
    const Mention *at = mentions.first;
    while (at->block < last) {
        DogFlowRegion region = dog_flow_region(&analysis->flow, (DogFlowRegion){at->block, last});
        if (region.gate >= last) break;
        while (at->block < region.gate) at++;
        if (at->block == region.gate) return region;
        if (!is_write(at) && dog_flow_leads_forward(&analysis->flow, region, at->block)) {
            return region;
        }
    }
    return (DogFlowRegion){0, 0};
}

static void walk(Analysis *analysis, Mentions mentions) {
    analysis->lowest = DOG_NONE;
    analysis->highest = 0;
    for (const Mention *at = mentions.first; at != mentions.end; at++) {
        if (is_in_region(analysis, at->block)) break;
        Visit *visit = visit_block(analysis, at->block);
        if (visit->first_write != DOG_NONE) continue;
        if (is_write(at)) {
            visit->first_write = at->moment;
        } else {
            make_live_in(analysis, at->block, visit);
        }
    }
    if (analysis->region.last != 0) {
        follow_edge(analysis, (DogFlowEdge){analysis->region.gate, false});
    }
    const DogFlow *flow = &analysis->flow;
    while (analysis->pending_count > 0) {
        uint32_t block = analysis->pending[--analysis->pending_count];
        for (uint32_t i = flow->first_edge[block]; i < flow->first_edge[block + 1]; i++) {
            follow_edge(analysis, flow->edges[i]);
        }
    }
}

static void add_walked_blocks(Analysis *analysis, Mentions mentions) {
    DogFlowRegion region = analysis->region;
    for (uint32_t block = analysis->lowest; block <= analysis->highest; block++) {
        Visit visit = analysis->visits[block];
        if (visit.variable != analysis->variable + 1) continue;
        mentions.first = add_block(analysis, block, visit, mentions);
        if (block == region.gate && region.last != 0) {
            add_moments(analysis, moments_of_blocks(analysis, block + 1, region.last));
            block = region.last;
        }
    }
}

static void find_own_life(Analysis *analysis, Mentions mentions) {
    uint32_t block = mentions.first->block;
    analysis->result.lives[analysis->variable].unit = analysis->layout->blocks[block].block->unit;
    if (is_write(mentions.first) && mentions.end[-1].block == block) {
        add_block(analysis, block, (Visit){}, mentions);
        return;
    }
    bool is_large = (uint64_t)analysis->layout->block_count * analysis->function->variables.count >
                    MOST_STEPS_TO_WALK;
    analysis->region = is_large ? find_region(analysis, mentions) : (DogFlowRegion){0, 0};
    walk(analysis, mentions);
    add_walked_blocks(analysis, mentions);
}

// ---- Shared variables ----

static void gather_out_of_line(Analysis *analysis) {
    bool is_adjacent = false;
    for (uint32_t i = 0; i < analysis->layout->block_count; i++) {
        bool is_out_of_line = analysis->layout->blocks[i].block->is_out_of_line;
        DogRange moments = moments_of_blocks(analysis, i, i);
        if (is_out_of_line && is_adjacent) {
            analysis->out_of_line.items[analysis->out_of_line.count - 1].end = moments.end;
        } else if (is_out_of_line) {
            DOG_PUSH(analysis->scratch, &analysis->out_of_line, moments);
        }
        is_adjacent = is_out_of_line;
    }
}

// It lives in all out-of-line code, and everywhere after its declaration.
static void find_shared_life(Analysis *analysis, Mentions mentions) {
    const DogCodeLayout *layout = analysis->layout;
    DogRange rest = {2 * layout->instruction_count, 2 * layout->instruction_count};
    const Mention *at = mentions.first;
    while (at != mentions.end && layout->blocks[at->block].block->is_out_of_line) at++;
    if (at != mentions.end) rest.start = at->moment;
    if (analysis->variable < dog_ir_parameter_count(analysis->function)) rest.start = 0;
    for (uint32_t i = 0; i < analysis->out_of_line.count; i++) {
        if (analysis->out_of_line.items[i].start >= rest.start) break;
        add_moments(analysis, analysis->out_of_line.items[i]);
    }
    add_moments(analysis, rest);
}

DogLiveness dog_liveness(const DogIrProgram *program, const DogIrFunction *function,
                         const DogCodeLayout *layout, DogArena *scratch) {
    Analysis analysis = {
        .function = function,
        .layout = layout,
        .scratch = scratch,
        .flow = dog_flow(program, function, layout, scratch),
        .keeps_scopes = !program->is_optimised && can_keep_scopes(function, layout),
        .result.lives = DOG_NEW_ARRAY(scratch, DogLife, function->variables.count),
        .visits = DOG_NEW_ARRAY(scratch, Visit, layout->block_count),
        .pending = DOG_NEW_ARRAY(scratch, uint32_t, layout->block_count),
    };
    gather_mentions(&analysis);
    gather_out_of_line(&analysis);
    for (uint32_t i = 0; i < function->variables.count; i++) {
        Mentions mentions = {analysis.mentions + analysis.first_mention[i],
                             analysis.mentions + analysis.first_mention[i + 1]};
        analysis.variable = i;
        analysis.result.lives[i].first_range = analysis.result.ranges.count;
        if (function->variables.items[i].is_shared) {
            find_shared_life(&analysis, mentions);
        } else if (mentions.first != mentions.end) {
            find_own_life(&analysis, mentions);
        }
    }
    return analysis.result;
}
