// codegen/graph.h: a function's edges and dominators, as the optimiser needs them.
//
// An error may leave a block before any of its instructions has run, so the dominator tree has two
// *points* for each block: error edges leave from its start, and all others from its end.
#ifndef DOG_CODEGEN_GRAPH_H
#define DOG_CODEGEN_GRAPH_H

#include "codegen/ir.h"

// The root stands for every way in from outside.
enum { DOG_GRAPH_ROOT = 0 };

static inline uint32_t dog_graph_start(uint32_t block) { return 2 * block + 1; }
static inline uint32_t dog_graph_end(uint32_t block) { return 2 * block + 2; }
static inline uint32_t dog_graph_block(uint32_t point) { return (point - 1) / 2; }
static inline bool dog_graph_is_start(uint32_t point) { return point % 2 == 1; }

typedef struct DogGraphPoint {
    uint32_t dominator; // a true one, but not always the nearest where `goto` tangles the loops
    uint32_t depth;
    uint32_t leap; // a farther dominator, spaced so that any is reached in logarithmic time
} DogGraphPoint;

typedef struct DogGraph {
    uint32_t block_count;
    DogIrBlock **blocks;    // by number
    uint32_t *first_source; // of each block, and the end
    uint32_t *sources;      // the points from which edges lead to it
    DogGraphPoint *points;  // NULL until dog_graph_find_dominators
} DogGraph;

// The function's blocks must be numbered.
DogGraph dog_graph(const DogIrFunction *function, DogArena *scratch);

void dog_graph_find_dominators(DogGraph *graph, DogArena *scratch);

// Whether every way to `point` passes `dominator`.
bool dog_graph_dominates(const DogGraph *graph, uint32_t dominator, uint32_t point);

#endif
