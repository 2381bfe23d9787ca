// sema/unit.c: the graph of units that `gosub` and `interrupt_into` enter.
//
// Pieces that a `goto` links are merged, and the merged pieces are the graph's nodes. Cycles are
// found by Kosaraju's two searches, the first of which also gives the order of the units. Neither
// recurses, so a long chain of blocks needs no C stack.
#include "sema/unit.h"

#include "sema/jump.h"

typedef enum Direction { FORWARD, BACKWARD } Direction;

typedef struct Node {
    struct Node *leader; // towards the node that stands for its unit
    DogUnitKind kind;
    DOG_LIST(const DogJump *) jumps[2]; // that leave it, and that enter it
    uint32_t jumps_followed[2];
    struct Node *search_root[2]; // in the backward search, one for each cycle's members
    DogSpan suspension;          // in it, or in a unit that it enters by `gosub`
    bool is_cycle_reported;
    uint32_t unit;
} Node;

typedef DOG_LIST(Node *) Nodes;

typedef struct Graph {
    DogChecker *checker;
    Node *nodes; // by piece
    Nodes stack;
    Nodes finished; // each after all that it enters, cycles aside
} Graph;

// Returns NULL for main flow.
static Node *node_of(const Graph *graph, const DogPiece *piece) {
    if (piece == NULL || piece->kind == DOG_UNIT_MAIN) return NULL;
    Node *node = &graph->nodes[piece->index];
    while (node->leader != node) {
        node->leader = node->leader->leader;
        node = node->leader;
    }
    return node;
}

static Node *end_of(const Graph *graph, const DogJump *jump, Direction direction) {
    return node_of(graph, direction == FORWARD ? jump->label->piece : jump->piece);
}

static bool enters_from_unit(const Graph *graph, const DogJump *jump) {
    return jump->label != NULL && jump->statement->kind != DOG_STATEMENT_GOTO &&
           node_of(graph, jump->piece) != NULL;
}

static void build(Graph *graph, const DogBody *body) {
    for (uint32_t i = 0; i < body->pieces.count; i++) {
        graph->nodes[i].leader = &graph->nodes[i];
        graph->nodes[i].kind = body->pieces.items[i]->kind;
    }
    for (uint32_t i = 0; i < body->jumps.count; i++) {
        const DogJump *jump = &body->jumps.items[i];
        if (jump->label == NULL || jump->statement->kind != DOG_STATEMENT_GOTO) continue;
        Node *to = end_of(graph, jump, FORWARD);
        if (to != NULL) to->leader = end_of(graph, jump, BACKWARD);
    }
    for (uint32_t i = 0; i < body->jumps.count; i++) {
        const DogJump *jump = &body->jumps.items[i];
        if (!enters_from_unit(graph, jump)) continue;
        DOG_PUSH(graph->checker->arena, &end_of(graph, jump, BACKWARD)->jumps[FORWARD], jump);
        DOG_PUSH(graph->checker->arena, &end_of(graph, jump, FORWARD)->jumps[BACKWARD], jump);
    }
    for (uint32_t i = body->pieces.count; i-- > 0;) {
        const DogPiece *piece = body->pieces.items[i];
        if (piece->kind == DOG_UNIT_BLOCK && dog_sema_is_present(piece->first_suspension)) {
            node_of(graph, piece)->suspension = piece->first_suspension;
        }
    }
}

static void search(Graph *graph, Node *root, Direction direction) {
    DogArena *arena = graph->checker->arena;
    if (root == NULL || root->search_root[direction] != NULL) return;
    root->search_root[direction] = root;
    DOG_PUSH(arena, &graph->stack, root);
    while (graph->stack.count > 0) {
        Node *node = graph->stack.items[graph->stack.count - 1];
        if (node->jumps_followed[direction] == node->jumps[direction].count) {
            graph->stack.count--;
            if (direction == FORWARD) DOG_PUSH(arena, &graph->finished, node);
            continue;
        }
        const DogJump *jump = node->jumps[direction].items[node->jumps_followed[direction]++];
        Node *next = end_of(graph, jump, direction);
        if (next->search_root[direction] != NULL) continue;
        next->search_root[direction] = root;
        DOG_PUSH(arena, &graph->stack, next);
    }
}

static void report_cycles(const Graph *graph, const DogBody *body) {
    for (uint32_t i = 0; i < body->jumps.count; i++) {
        const DogJump *jump = &body->jumps.items[i];
        if (!enters_from_unit(graph, jump)) continue;
        Node *cycle = end_of(graph, jump, BACKWARD)->search_root[BACKWARD];
        if (cycle != end_of(graph, jump, FORWARD)->search_root[BACKWARD] ||
            cycle->is_cycle_reported) {
            continue;
        }
        cycle->is_cycle_reported = true;
        dog_sema_error(graph->checker, (DogSpan){jump->statement->offset, jump->target.span.end},
                       "entering '%s' can lead back here, and out-of-line code cannot recurse",
                       jump->target.name->bytes);
        dog_sema_advise(graph->checker, "it has no frame of its own; use a loop, or a function");
    }
}

static void check_suspensions(const Graph *graph, Node *node) {
    for (uint32_t i = 0; i < node->jumps[FORWARD].count; i++) {
        const DogJump *jump = node->jumps[FORWARD].items[i];
        DogSpan suspension = end_of(graph, jump, FORWARD)->suspension;
        if (!dog_sema_is_present(suspension)) continue;
        if (node->kind == DOG_UNIT_BLOCK) {
            node->suspension = suspension;
            continue;
        }
        dog_sema_error(graph->checker, jump->target.span,
                       "interrupt code cannot enter '%s', which may suspend",
                       jump->target.name->bytes);
        dog_sema_note(graph->checker, suspension, "the suspension is here");
    }
}

static uint32_t unit_of(const Graph *graph, const DogPiece *piece) {
    const Node *node = node_of(graph, piece);
    return node == NULL ? 0 : node->unit;
}

static void number_units(const Graph *graph, const DogBody *body) {
    DogCheckedFunction *function = body->routine->function;
    function->unit_count = graph->finished.count + 1;
    DogUnitKind *kinds = DOG_NEW_ARRAY(graph->checker->arena, DogUnitKind, function->unit_count);
    function->units = kinds;
    for (uint32_t i = 0; i < graph->finished.count; i++) {
        Node *node = graph->finished.items[i];
        node->unit = graph->finished.count - i;
        kinds[node->unit] = node->kind;
    }
    for (uint32_t i = 0; i < body->pieces.count; i++) {
        body->pieces.items[i]->statement->piece.unit = unit_of(graph, body->pieces.items[i]);
    }
    for (uint32_t i = 0; i < body->labels.symbols.count; i++) {
        DogLabelInfo *label = body->labels.symbols.items[i]->label;
        label->checked.unit = unit_of(graph, label->piece);
    }
    for (uint32_t i = 0; i < function->locals.count; i++) {
        DogLocal *local = function->locals.items[i];
        local->unit = unit_of(graph, dog_binding_of(local)->piece);
    }
}

void dog_check_units(DogChecker *checker) {
    const DogBody *body = checker->body;
    Graph graph = {checker, DOG_NEW_ARRAY(checker->arena, Node, body->pieces.count), {}, {}};
    build(&graph, body);
    // From last to first, so that units which do not enter each other keep the source's order.
    for (uint32_t i = body->pieces.count; i-- > 0;) {
        search(&graph, node_of(&graph, body->pieces.items[i]), FORWARD);
    }
    for (uint32_t i = graph.finished.count; i-- > 0;) {
        search(&graph, graph.finished.items[i], BACKWARD);
    }
    report_cycles(&graph, body);
    for (uint32_t i = 0; i < graph.finished.count; i++) {
        check_suspensions(&graph, graph.finished.items[i]);
    }
    number_units(&graph, body);
}
