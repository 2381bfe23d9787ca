// codegen/flow.c: builds the table of edges, and answers questions about ranges of blocks.
#include "codegen/flow.h"

// Where the edges into some blocks start. An edge from a block's end counts as that block's number
// plus one, an error edge from inside it as its number, and a way in from outside as zero.
typedef struct DogFlowBounds {
    uint32_t earliest;
    uint32_t latest; // a plain block number
} Bounds;

static uint32_t find_first_throw(const DogIrProgram *program, const DogIrFunction *function,
                                 const DogLayoutBlock *laid) {
    if (laid->block->handler == NULL) return DOG_NONE;
    uint32_t position = laid->start;
    for (const DogIrInstruction *at = laid->block->first; at != NULL; at = at->next, position++) {
        if (dog_ir_effects(program, function, at) & DOG_EFFECT_THROWS) return position;
    }
    return DOG_NONE;
}

// The first round counts. The second fills each block's share from its end, leaving its start.
static void visit_edge(DogFlow *flow, const DogIrBlock *target, DogFlowEdge edge) {
    if (flow->edges == NULL) {
        flow->first_edge[target->number]++;
    } else {
        flow->edges[--flow->first_edge[target->number]] = edge;
    }
}

static void visit_edges(DogFlow *flow, const DogCodeLayout *layout) {
    for (uint32_t number = 0; number < layout->block_count; number++) {
        DogIrBlock *block = layout->blocks[number].block;
        for (uint32_t i = 0, count = dog_ir_successor_count(block); i < count; i++) {
            visit_edge(flow, *dog_ir_successor(block, i), (DogFlowEdge){number, false});
        }
        if (flow->first_throw[number] != DOG_NONE) {
            visit_edge(flow, block->handler, (DogFlowEdge){number, true});
        }
    }
}

DogFlow dog_flow(const DogIrProgram *program, const DogIrFunction *function,
                 const DogCodeLayout *layout, DogArena *scratch) {
    uint32_t count = layout->block_count;
    DogFlow flow = {.block_count = count, .layout = layout, .scratch = scratch};
    flow.first_edge = DOG_NEW_ARRAY(scratch, uint32_t, (size_t)count + 1);
    flow.first_throw = DOG_NEW_ARRAY(scratch, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        flow.first_throw[i] = find_first_throw(program, function, &layout->blocks[i]);
    }
    visit_edges(&flow, layout);
    for (uint32_t i = 0; i < count; i++) flow.first_edge[i + 1] += flow.first_edge[i];
    flow.edges = DOG_NEW_ARRAY(scratch, DogFlowEdge, flow.first_edge[count]);
    visit_edges(&flow, layout);
    return flow;
}

static Bounds merge(Bounds a, Bounds b) {
    return (Bounds){a.earliest < b.earliest ? a.earliest : b.earliest,
                    a.latest > b.latest ? a.latest : b.latest};
}

static Bounds bounds_of_block(const DogFlow *flow, uint32_t block) {
    Bounds bounds = {DOG_NONE, 0};
    for (uint32_t i = flow->first_edge[block]; i < flow->first_edge[block + 1]; i++) {
        DogFlowEdge edge = flow->edges[i];
        bounds = merge(bounds, (Bounds){edge.source + !edge.is_error, edge.source});
    }
    if (flow->layout->blocks[block].block->is_entry) bounds.earliest = 0;
    return bounds;
}

static void build_tree(DogFlow *flow) {
    size_t count = flow->block_count;
    Bounds *tree = DOG_NEW_ARRAY(flow->scratch, Bounds, 2 * count);
    for (uint32_t i = 0; i < count; i++) tree[count + i] = bounds_of_block(flow, i);
    for (size_t i = count - 1; i > 0; i--) tree[i] = merge(tree[2 * i], tree[2 * i + 1]);
    flow->sources = tree;
    flow->latest_detour = DOG_NEW_ARRAY(flow->scratch, uint32_t, count);
    for (uint32_t i = 1; i < count; i++) {
        flow->latest_detour[i] = tree[count + i].earliest > i ? i : flow->latest_detour[i - 1];
    }
}

static Bounds bounds_of(const DogFlow *flow, DogFlowRegion region) {
    Bounds bounds = {DOG_NONE, 0};
    size_t low = (size_t)flow->block_count + region.gate + 1;
    size_t high = (size_t)flow->block_count + region.last + 1;
    for (; low < high; low /= 2, high /= 2) {
        if (low % 2 == 1) bounds = merge(bounds, flow->sources[low++]);
        if (high % 2 == 1) bounds = merge(bounds, flow->sources[--high]);
    }
    return bounds;
}

// Returns the last block of the region that is entered from before the gate's end. There is one.
static uint32_t last_breach(const DogFlow *flow, DogFlowRegion region) {
    uint32_t low = region.gate + 1;
    uint32_t high = region.last;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (bounds_of(flow, (DogFlowRegion){middle, region.last}).earliest <= region.gate) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

DogFlowRegion dog_flow_region(DogFlow *flow, DogFlowRegion wanted) {
    if (flow->sources == NULL) build_tree(flow);
    DogFlowRegion region = wanted;
    while (region.gate < wanted.last) {
        Bounds bounds = bounds_of(flow, region);
        if (bounds.earliest <= region.gate) {
            region = (DogFlowRegion){last_breach(flow, region), wanted.last};
        } else if (bounds.latest > region.last) {
            region.last = bounds.latest;
        } else {
            break;
        }
    }
    return region;
}
