// codegen/graph.c: finds dominators in one pass over the blocks in their order.
//
// Forward edges alone decide the dominators when each backward edge leads to a dominator of its
// source, as that of every loop statement does. When a `goto` spoils that, each target of a
// backward edge counts as entered from outside.
#include "codegen/graph.h"

// The first round counts. The second fills each block's share from its end, leaving its start.
static void visit_edge(DogGraph *graph, const DogIrBlock *target, uint32_t source) {
    if (graph->sources == NULL) {
        graph->first_source[target->number]++;
    } else {
        graph->sources[--graph->first_source[target->number]] = source;
    }
}

static void visit_edges(DogGraph *graph) {
    for (uint32_t number = 0; number < graph->block_count; number++) {
        DogIrBlock *block = graph->blocks[number];
        for (uint32_t i = 0, count = dog_ir_successor_count(block); i < count; i++) {
            visit_edge(graph, *dog_ir_successor(block, i), dog_graph_end(number));
        }
        if (block->handler != NULL) visit_edge(graph, block->handler, dog_graph_start(number));
    }
}

DogGraph dog_graph(const DogIrFunction *function, DogArena *scratch) {
    uint32_t count = function->block_count;
    DogGraph graph = {
        .block_count = count,
        .blocks = DOG_NEW_ARRAY(scratch, DogIrBlock *, count),
        .first_source = DOG_NEW_ARRAY(scratch, uint32_t, (size_t)count + 1),
    };
    for (DogIrBlock *block = function->entry; block != NULL; block = block->later) {
        graph.blocks[block->number] = block;
    }
    visit_edges(&graph);
    for (uint32_t i = 0; i < count; i++) graph.first_source[i + 1] += graph.first_source[i];
    graph.sources = DOG_NEW_ARRAY(scratch, uint32_t, graph.first_source[count]);
    visit_edges(&graph);
    return graph;
}

// Two leaps of one length in a row make one of about twice that.
static void attach(DogGraphPoint *points, uint32_t point, uint32_t dominator) {
    DogGraphPoint parent = points[dominator];
    DogGraphPoint landing = points[parent.leap];
    bool doubles = parent.depth - landing.depth == landing.depth - points[landing.leap].depth;
    points[point] =
        (DogGraphPoint){dominator, parent.depth + 1, doubles ? landing.leap : dominator};
}

static uint32_t climb(const DogGraphPoint *points, uint32_t point, uint32_t depth) {
    while (points[point].depth > depth) {
        uint32_t leap = points[point].leap;
        point = points[leap].depth >= depth ? leap : points[point].dominator;
    }
    return point;
}

static uint32_t common_dominator(const DogGraphPoint *points, uint32_t a, uint32_t b) {
    a = climb(points, a, points[b].depth);
    b = climb(points, b, points[a].depth);
    while (a != b) {
        bool can_leap = points[a].leap != points[b].leap;
        a = can_leap ? points[a].leap : points[a].dominator;
        b = can_leap ? points[b].leap : points[b].dominator;
    }
    return a;
}

bool dog_graph_dominates(const DogGraph *graph, uint32_t dominator, uint32_t point) {
    return climb(graph->points, point, graph->points[dominator].depth) == dominator;
}

static uint32_t find_dominator(const DogGraph *graph, uint32_t block, bool trusts_loops) {
    if (graph->blocks[block]->is_entry) return DOG_GRAPH_ROOT;
    uint32_t found = DOG_NONE;
    for (uint32_t i = graph->first_source[block]; i < graph->first_source[block + 1]; i++) {
        uint32_t source = graph->sources[i];
        if (source < dog_graph_start(block)) {
            found = found == DOG_NONE ? source : common_dominator(graph->points, found, source);
        } else if (!trusts_loops) {
            return DOG_GRAPH_ROOT;
        }
    }
    return found == DOG_NONE ? DOG_GRAPH_ROOT : found;
}

static void build_tree(DogGraph *graph, bool trusts_loops) {
    for (uint32_t block = 0; block < graph->block_count; block++) {
        attach(graph->points, dog_graph_start(block), find_dominator(graph, block, trusts_loops));
        attach(graph->points, dog_graph_end(block), dog_graph_start(block));
    }
}

static bool has_tangled_loop(const DogGraph *graph) {
    for (uint32_t block = 0; block < graph->block_count; block++) {
        uint32_t start = dog_graph_start(block);
        if (graph->points[start].dominator == DOG_GRAPH_ROOT) continue;
        for (uint32_t i = graph->first_source[block]; i < graph->first_source[block + 1]; i++) {
            uint32_t source = graph->sources[i];
            if (source >= start && !dog_graph_dominates(graph, start, source)) return true;
        }
    }
    return false;
}

void dog_graph_find_dominators(DogGraph *graph, DogArena *scratch) {
    graph->points = DOG_NEW_ARRAY(scratch, DogGraphPoint, dog_graph_start(graph->block_count));
    build_tree(graph, true);
    if (has_tangled_loop(graph)) build_tree(graph, false);
}
