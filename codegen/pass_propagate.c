// codegen/pass_propagate.c: carries constants, copies, common expressions and the outcomes of tests
// down the dominator tree, simplifying each block on the way.
//
// A block starts with what was known at its dominator, less whatever is written on some way between
// the two. Finding that is a backward walk of bounded length; past the bound, all is forgotten but
// the variables that have one write.
#include "codegen/aliases.h"
#include "codegen/fold.h"
#include "codegen/graph.h"
#include "codegen/simplify.h"

enum { MOST_STEPS_AT_A_JOIN = 512 };

typedef struct Writes {
    DogAliases memory;
    uint32_t first, end; // in `written`
    uint32_t last_join;  // the latest whose walk came here, plus one
} Writes;

// A point's place in the walk of the tree.
typedef struct Node {
    uint32_t next_child, next_sibling; // the root ends both lists
    uint32_t change_count;             // on entry
} Node;

typedef struct Propagation {
    DogOptimiser *optimiser;
    DogTerms terms;
    DogGraph graph;
    Writes *writes;             // by block
    DOG_LIST(uint32_t) written; // variables that have other writes too
    uint32_t *pending;
    bool has_changed_flow;
} Propagation;

static void gather_writes(Propagation *pass, const DogIrBlock *block) {
    const DogIrUses *uses = pass->terms.uses;
    Writes *writes = &pass->writes[block->number];
    writes->first = pass->written.count;
    for (const DogIrInstruction *at = block->first; at != NULL; at = at->next) {
        writes->memory |= dog_aliases_changed(pass->optimiser, uses, at);
        for (uint32_t i = 0, count = dog_ir_written_count(at); i < count; i++) {
            DogIrOperand result = at->operands[i];
            if (result.place != DOG_IR_VARIABLE || uses[result.index].writes == 1) continue;
            DOG_PUSH(pass->optimiser->scratch, &pass->written, result.index);
        }
    }
    writes->end = pass->written.count;
}

static void forget_variables_of(Propagation *pass, const Writes *writes) {
    for (uint32_t i = writes->first; i < writes->end; i++) {
        DogIrOperand variable = dog_ir_variable(pass->optimiser->function, pass->written.items[i]);
        dog_terms_assign(&pass->terms, variable, NULL);
    }
}

// Returns false if the ways from the dominator are too long to follow.
static bool forget_writes_before(Propagation *pass, uint32_t join, uint32_t dominator) {
    const DogGraph *graph = &pass->graph;
    DogAliases changed = 0;
    uint32_t steps = 0;
    uint32_t count = 0;
    pass->pending[count++] = join;
    while (count > 0) {
        uint32_t block = pass->pending[--count];
        for (uint32_t i = graph->first_source[block]; i < graph->first_source[block + 1]; i++) {
            uint32_t source = dog_graph_block(graph->sources[i]);
            Writes *writes = &pass->writes[source];
            if (++steps > MOST_STEPS_AT_A_JOIN) return false;
            if (dog_graph_end(source) == dominator || writes->last_join == join + 1) continue;
            steps += writes->end - writes->first;
            if (steps > MOST_STEPS_AT_A_JOIN) return false;
            writes->last_join = join + 1;
            changed |= writes->memory;
            forget_variables_of(pass, writes);
            if (dog_graph_start(source) != dominator) pass->pending[count++] = source;
        }
    }
    dog_terms_forget_memory(&pass->terms, changed);
    return true;
}

// The only way into `block`, but for going round a loop that it heads, is from the end of `source`.
static void learn_from_branch(Propagation *pass, const DogIrBlock *source,
                              const DogIrBlock *block) {
    const DogIrInstruction *branch = source->last;
    if (branch == NULL || branch->op != DOG_OP_JUMP_IF) return;
    DogTerm *condition = dog_terms_of(&pass->terms, branch->operands[0]);
    DogTerm *truth = dog_fold_truth(&pass->terms, branch->operands[1].block == block);
    dog_terms_equate(&pass->terms, condition, truth);
}

static void enter_block(Propagation *pass, uint32_t block) {
    const DogGraph *graph = &pass->graph;
    uint32_t dominator = graph->points[dog_graph_start(block)].dominator;
    if (dominator == DOG_GRAPH_ROOT) return;
    uint32_t first = graph->first_source[block];
    uint32_t end = graph->first_source[block + 1];
    uint32_t forward_count = 0;
    for (uint32_t i = first; i < end; i++) {
        forward_count += graph->sources[i] < dog_graph_start(block);
    }
    if (forward_count == 1 && !dog_graph_is_start(dominator)) {
        learn_from_branch(pass, graph->blocks[dog_graph_block(dominator)], graph->blocks[block]);
        if (end - first == 1) return;
    }
    if (!forget_writes_before(pass, block, dominator)) {
        dog_terms_forget_variables(&pass->terms);
        dog_terms_forget_memory(&pass->terms, DOG_ALIASES_ALL);
    }
}

static Node *link_children(const DogGraph *graph, DogArena *scratch) {
    uint32_t count = dog_graph_start(graph->block_count);
    Node *nodes = DOG_NEW_ARRAY(scratch, Node, count);
    for (uint32_t point = count - 1; point != DOG_GRAPH_ROOT; point--) {
        Node *parent = &nodes[graph->points[point].dominator];
        nodes[point].next_sibling = parent->next_child;
        parent->next_child = point;
    }
    return nodes;
}

static void walk_tree(Propagation *pass) {
    const DogGraph *graph = &pass->graph;
    Node *nodes = link_children(graph, pass->optimiser->scratch);
    uint32_t point = DOG_GRAPH_ROOT;
    while (point != DOG_GRAPH_ROOT || nodes[point].next_child != DOG_GRAPH_ROOT) {
        uint32_t child = nodes[point].next_child;
        if (child == DOG_GRAPH_ROOT) {
            dog_terms_rewind(&pass->terms, nodes[point].change_count);
            point = graph->points[point].dominator;
            continue;
        }
        nodes[point].next_child = nodes[child].next_sibling;
        point = child;
        nodes[point].change_count = pass->terms.changes.count;
        uint32_t block = dog_graph_block(point);
        if (dog_graph_is_start(point)) {
            enter_block(pass, block);
        } else {
            pass->has_changed_flow |= dog_simplify_block(&pass->terms, graph->blocks[block]);
        }
    }
}

bool dog_pass_propagate(DogOptimiser *optimiser) {
    DogIrFunction *function = optimiser->function;
    DogArena *scratch = optimiser->scratch;
    Propagation pass = {.optimiser = optimiser, .graph = dog_graph(function, scratch)};
    dog_terms_init(&pass.terms, optimiser, dog_ir_count_uses(function, scratch));
    dog_graph_find_dominators(&pass.graph, scratch);
    if (function->block_count > 1) {
        pass.writes = DOG_NEW_ARRAY(scratch, Writes, function->block_count);
        pass.pending = DOG_NEW_ARRAY(scratch, uint32_t, (size_t)function->block_count + 1);
        for (const DogIrBlock *block = function->entry; block != NULL; block = block->later) {
            gather_writes(&pass, block);
        }
    }
    walk_tree(&pass);
    if (pass.has_changed_flow) dog_ir_tidy(optimiser->program, function, scratch);
    return pass.has_changed_flow;
}
