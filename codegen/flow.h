// codegen/flow.h: the edges into each block, and the stretches of blocks that have one way in.
#ifndef DOG_CODEGEN_FLOW_H
#define DOG_CODEGEN_FLOW_H

#include "codegen/layout.h"

typedef struct DogFlowEdge {
    uint32_t source; // a block's number
    bool is_error;
} DogFlowEdge;

typedef struct DogFlow {
    uint32_t block_count;
    uint32_t *first_edge; // of each block, and the end: those into b lie before those into b + 1
    DogFlowEdge *edges;
    uint32_t *first_throw;         // each block's first position with an error edge, or DOG_NONE
    struct DogFlowBounds *sources; // a segment tree, built on first use
    uint32_t *latest_detour;       // with it: the last block so far that no earlier one leads to
    const DogCodeLayout *layout;
    DogArena *scratch;
} DogFlow;

DogFlow dog_flow(const DogIrProgram *program, const DogIrFunction *function,
                 const DogCodeLayout *layout, DogArena *scratch);

// The blocks after `gate`, up to and including `last`. They can be entered only from each other
// and from the gate's end.
typedef struct DogFlowRegion {
    uint32_t gate, last;
} DogFlowRegion;

// Finds a region with a gate at or after `wanted.gate` that reaches to `wanted.last` at least.
// Where there is none, the gate is at or past `wanted.last`.
DogFlowRegion dog_flow_region(DogFlow *flow, DogFlowRegion wanted);

// Whether a block of a region that has been found can surely be reached from the gate through
// earlier blocks alone. Only a `goto` can make it otherwise.
static inline bool dog_flow_leads_forward(const DogFlow *flow, DogFlowRegion region,
                                          uint32_t block) {
    return flow->latest_detour[block] <= region.gate;
}

#endif
