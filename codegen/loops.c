// codegen/loops.c: finds loops in one pass over the blocks, with a stack of those that are open.
#include "codegen/loops.h"

#include "codegen/aliases.h"

enum { MOST_LEVELS_INSIDE = 3 };

typedef struct OpenLoop {
    uint32_t first, last, height;
    uint32_t earliest_source, latest_source; // of the edges to its blocks after the first
} OpenLoop;

static uint32_t larger(uint32_t a, uint32_t b) { return a > b ? a : b; }

static void widen_sources(OpenLoop *loop, uint32_t earliest, uint32_t latest) {
    if (earliest < loop->earliest_source) loop->earliest_source = earliest;
    loop->latest_source = larger(loop->latest_source, latest);
}

static void close_loop(DogLoops *loops, const OpenLoop *loop, OpenLoop *outer) {
    widen_sources(outer, loop->earliest_source, loop->latest_source);
    outer->last = larger(outer->last, loop->last);
    outer->height = larger(outer->height, loop->height + 1);
    if (loop->earliest_source < loop->first || loop->latest_source > loop->last) return;
    if (loop->height > MOST_LEVELS_INSIDE) return;
    DogIrBlock **blocks = loops->graph.blocks;
    DOG_PUSH(loops->optimiser->scratch, &loops->list,
             (DogLoop){{blocks[loop->first], blocks[loop->last]->later}, loop->last, loop->height});
}

static void find_loops(DogLoops *loops) {
    const DogGraph *graph = &loops->graph;
    OpenLoop *whole = DOG_NEW_ARRAY(loops->optimiser->scratch, OpenLoop, graph->block_count);
    OpenLoop *top = whole;
    for (uint32_t block = 1; block < graph->block_count; block++) {
        uint32_t latest = 0;
        if (graph->blocks[block]->is_entry) widen_sources(top, 0, 0);
        for (uint32_t i = graph->first_source[block]; i < graph->first_source[block + 1]; i++) {
            uint32_t source = dog_graph_block(graph->sources[i]);
            widen_sources(top, source, source);
            latest = larger(latest, source);
        }
        if (latest >= block) *++top = (OpenLoop){block, latest, 0, block, block};
        for (; top != whole && top->last == block; top--) close_loop(loops, top, top - 1);
    }
}

DogLoops dog_loops(DogOptimiser *optimiser) {
    const DogIrFunction *function = optimiser->function;
    DogLoops loops = {.optimiser = optimiser};
    if (function->block_count == 1) return loops;
    loops.graph = dog_graph(function, optimiser->scratch);
    find_loops(&loops);
    if (loops.list.count == 0) return loops;
    loops.uses = dog_ir_count_uses(function, optimiser->scratch);
    loops.written = DOG_NEW_ARRAY(optimiser->scratch, uint32_t, function->variables.count);
    return loops;
}

void dog_loops_survey(DogLoops *loops, const DogLoop *loop) {
    loops->survey++;
    loops->changed = 0;
    for (DogIrBlock *block = loop->blocks.first; block != loop->blocks.end; block = block->later) {
        for (const DogIrInstruction *at = block->first; at != NULL; at = at->next) {
            loops->changed |= dog_aliases_changed(loops->optimiser, loops->uses, at);
            for (uint32_t i = 0, count = dog_ir_written_count(at); i < count; i++) {
                DogIrOperand result = at->operands[i];
                if (result.place == DOG_IR_VARIABLE) loops->written[result.index] = loops->survey;
            }
        }
    }
}

bool dog_loops_is_invariant(const DogLoops *loops, const DogIrInstruction *instruction) {
    const DogIrFunction *function = loops->optimiser->function;
    if (instruction->result_count != 1) return false;
    DogIrOperand result = instruction->operands[0];
    if (result.place != DOG_IR_VARIABLE || loops->uses[result.index].writes != 1 ||
        !dog_pass_is_local(function, result.index)) {
        return false;
    }
    for (uint32_t i = 1; i < instruction->operand_count; i++) {
        DogIrOperand input = instruction->operands[i];
        if (!dog_ir_names_variable(input)) continue;
        if (loops->written[input.index] == loops->survey) return false;
        if (dog_pass_is_volatile(function, input.index)) return false;
    }
    if (instruction->op == DOG_OP_PACK) return true;
    DogAliases read;
    return dog_aliases_is_expression(loops->optimiser, instruction, &read) &&
           (read & loops->changed) == 0 && !dog_pass_is_test(instruction);
}

// The old head becomes the entrance, so that only the loop's own edges need to be found.
DogIrBlock *dog_loops_add_entrance(DogLoops *loops, DogLoop *loop) {
    DogIrBlock *entrance = loop->blocks.first;
    loop->blocks.first = dog_clone_cut(loops->optimiser->program, entrance, entrance->first);
    dog_clone_redirect(loop->blocks, entrance, loop->blocks.first);
    entrance->handler = NULL;
    return entrance;
}
