// codegen/pass_peel.c: gives a small loop's first pass its own copy of the body.
//
// An invariant that may throw, such as `rows[i]`, cannot be moved ahead of what the body does
// before it. After peeling, the copy computes it in its proper order, and propagation finds the
// loop's own computation redundant.
#include "codegen/loops.h"

enum { LARGEST_TO_PEEL = 80 };

typedef struct Peeler {
    DogLoops loops;
    uint32_t *reads;   // by variable, within the loop that writes it
    uint32_t *renamed; // as dog_clone_blocks takes it; all zero between loops
} Peeler;

// Whether every pass that goes round again has computed some invariant.
static bool repeats_invariant(DogLoops *loops, const DogLoop *loop) {
    dog_loops_survey(loops, loop);
    uint32_t head = loop->blocks.first->number;
    const DogGraph *graph = &loops->graph;
    for (DogIrBlock *block = loop->blocks.first; block != loop->blocks.end; block = block->later) {
        const DogIrInstruction *at = block->first;
        while (at != NULL && !dog_loops_is_invariant(loops, at)) at = at->next;
        bool is_passed = at != NULL;
        for (uint32_t i = graph->first_source[head]; is_passed && i < graph->first_source[head + 1];
             i++) {
            uint32_t source = graph->sources[i];
            is_passed = source < dog_graph_start(head) ||
                        dog_graph_dominates(graph, dog_graph_end(block->number), source);
        }
        if (is_passed) return true;
    }
    return false;
}

// A variable that is written once and read only in the loop gets a twin, so each keeps one write.
static void note_read(Peeler *peeler, uint32_t variable) {
    DogLoops *loops = &peeler->loops;
    const DogIrUses *uses = &loops->uses[variable];
    if (loops->written[variable] != loops->survey || uses->writes != 1) return;
    if (++peeler->reads[variable] != uses->reads) return;
    DogIrVariable twin = loops->optimiser->function->variables.items[variable];
    peeler->renamed[variable] = dog_clone_variable(loops->optimiser, twin).index + 1;
}

static void forget_twin(Peeler *peeler, uint32_t variable) { peeler->renamed[variable] = 0; }

static void visit_reads(Peeler *peeler, const DogLoop *loop, void (*visit)(Peeler *, uint32_t)) {
    for (DogIrBlock *block = loop->blocks.first; block != loop->blocks.end; block = block->later) {
        for (const DogIrInstruction *at = block->first; at != NULL; at = at->next) {
            for (uint32_t i = 0; i < at->operand_count; i++) {
                DogIrOperand operand = at->operands[i];
                bool is_read = i >= at->result_count ? dog_ir_names_variable(operand)
                                                     : operand.place == DOG_IR_FIELD;
                if (is_read) visit(peeler, operand.index);
            }
        }
    }
}

static void peel(Peeler *peeler, DogLoop *loop) {
    DogIrBlock *entrance = dog_loops_add_entrance(&peeler->loops, loop);
    visit_reads(peeler, loop, note_read);
    DogBlockRun first_pass =
        dog_clone_blocks(peeler->loops.optimiser, loop->blocks, entrance, peeler->renamed);
    visit_reads(peeler, loop, forget_twin);
    dog_clone_redirect(first_pass, first_pass.first, loop->blocks.first);
    entrance->next = first_pass.first;
}

bool dog_pass_peel(DogOptimiser *optimiser) {
    DogIrFunction *function = optimiser->function;
    DogArena *scratch = optimiser->scratch;
    Peeler peeler = {
        .loops = dog_loops(optimiser),
        .reads = DOG_NEW_ARRAY(scratch, uint32_t, function->variables.count),
        .renamed = DOG_NEW_ARRAY(scratch, uint32_t, function->variables.count),
    };
    if (peeler.loops.list.count == 0 || function->units.count > 1) return false;
    dog_graph_find_dominators(&peeler.loops.graph, scratch);
    bool has_changed = false;
    for (uint32_t i = 0; i < peeler.loops.list.count; i++) {
        DogLoop *loop = &peeler.loops.list.items[i];
        if (loop->height > 0) continue;
        uint32_t size = dog_clone_size(loop->blocks, LARGEST_TO_PEEL);
        if (size > LARGEST_TO_PEEL || !repeats_invariant(&peeler.loops, loop)) continue;
        if (!dog_pass_spend(optimiser, size)) continue;
        peel(&peeler, loop);
        has_changed = true;
    }
    if (has_changed) dog_ir_tidy(optimiser->program, function, scratch);
    return has_changed;
}
