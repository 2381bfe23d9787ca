// bytecode/verify_edges.c: the rules for where control goes after one instruction.
//
// No result is written on a jump or an error, so all that is live at the target must be live at the
// source. A range that covers both ends says so already, and only the others are looked at.
#include "bytecode/verifier.h"

// One edge's search through the ranges that start (or, going backward, end) between its two ends.
typedef struct Search {
    DogVerifier *verifier;
    const DogTenure *tenures;
    const uint32_t *nodes;
    uint32_t target;
    uint32_t reach; // that a range needs in order to cover the target
} Search;

[[noreturn]] static void refuse_edge(DogVerifier *verifier, const DogVariable *variable,
                                     uint32_t target) {
    dog_refuse(verifier->inspection,
               "%s is live at instruction %u, but holds no value on the way there",
               dog_verify_describe(verifier, variable), target);
}

static bool holds_value(const DogVerifier *verifier, const DogVariable *variable) {
    return dog_occupancy_holder(&verifier->slots, variable->place, variable->slot) == variable;
}

// Each node holds the farthest reach of the ranges below it. Node i has the children 2i and 2i + 1,
// and the leaves are the second half. A range's reach is its end or, backward, the complement of
// its start, so that farther is always larger.
static uint32_t *build_tree(DogVerifier *verifier, const DogTenure *tenures, bool is_backward) {
    size_t count = verifier->slots.tenure_count;
    uint32_t *nodes = DOG_NEW_ARRAY(verifier->arena, uint32_t, 2 * count);
    for (size_t i = 0; i < count; i++) {
        nodes[count + i] = is_backward ? ~tenures[i].range.start : tenures[i].range.end;
    }
    for (size_t i = count - 1; i > 0; i--) {
        nodes[i] = nodes[2 * i] > nodes[2 * i + 1] ? nodes[2 * i] : nodes[2 * i + 1];
    }
    return nodes;
}

// Recurses as deep as the tree, which is 32 levels at most.
static void search_below(const Search *search, uint32_t node) {
    DogVerifier *verifier = search->verifier;
    uint32_t count = verifier->slots.tenure_count;
    if (search->nodes[node] < search->reach) return;
    dog_inspection_spend(verifier->inspection, 1);
    if (node < count) {
        search_below(search, 2 * node);
        search_below(search, 2 * node + 1);
        return;
    }
    const DogVariable *variable = search->tenures[node - count].variable;
    if (!holds_value(verifier, variable)) refuse_edge(verifier, variable, search->target);
}

static void verify_live_at(DogVerifier *verifier, uint32_t target) {
    const DogOccupancy *slots = &verifier->slots;
    bool is_backward = target < slots->at;
    const DogTenures *sorted = is_backward ? &slots->ends : &slots->starts;
    uint32_t low = sorted->first[(is_backward ? target : slots->at) + 1];
    uint32_t high = sorted->first[(is_backward ? slots->at : target) + 1];
    if (low == high) return;
    uint32_t **tree = is_backward ? &verifier->backward_tree : &verifier->forward_tree;
    if (*tree == NULL) *tree = build_tree(verifier, sorted->items, is_backward);
    Search search = {verifier, sorted->items, *tree, target, is_backward ? ~target : target + 1};
    for (low += slots->tenure_count, high += slots->tenure_count; low < high; low /= 2, high /= 2) {
        if (low % 2 == 1) search_below(&search, low++);
        if (high % 2 == 1) search_below(&search, --high);
    }
}

// The target's variables were live at the source of an earlier edge to it, so only those that have
// ended since can be missing. That keeps a long `try`, or a run of `break`s, linear.
static void verify_still_live_at(DogVerifier *verifier, DogEdge earlier) {
    const DogTenures *ends = &verifier->slots.ends;
    uint32_t last = ends->first[verifier->slots.at + 1];
    for (uint32_t i = ends->first[earlier.source + 1]; i < last; i++) {
        const DogVariable *variable = ends->items[i].variable;
        if (!holds_value(verifier, variable) && dog_variable_is_live(variable, earlier.target)) {
            refuse_edge(verifier, variable, earlier.target);
        }
    }
}

static void verify_edge(DogVerifier *verifier, DogEdge *last, uint32_t target) {
    if (last->target == target) {
        verify_still_live_at(verifier, *last);
    } else {
        verify_live_at(verifier, target);
    }
    *last = (DogEdge){verifier->slots.at, target};
}

static void verify_entry(DogVerifier *verifier, uint32_t unit, uint32_t entered) {
    bool is_block = verifier->instruction->op == DOG_OP_PUSH_AND_GOTO;
    if (verifier->function->units[entered].kind !=
        (is_block ? DOG_UNIT_BLOCK : DOG_UNIT_INTERRUPT)) {
        dog_refuse(verifier->inspection, "it does not lead to %s code",
                   is_block ? "block" : "interrupt");
    }
    if (entered <= unit) dog_refuse(verifier->inspection, "it does not lead to a higher unit");
}

static void verify_jump(DogVerifier *verifier, uint32_t target) {
    DogInspection *inspection = verifier->inspection;
    if (target >= verifier->function->instruction_count) {
        dog_refuse(inspection, "it leads past the end");
    }
    if (dog_verify_is_landing(verifier, target)) dog_refuse(inspection, "it leads to a handler");
    uint32_t unit = dog_verify_unit_at(verifier, verifier->slots.at);
    if (dog_op_enters_unit(verifier->instruction->op)) {
        verify_entry(verifier, unit, dog_verify_unit_at(verifier, target));
    } else if (dog_verify_unit_at(verifier, target) != unit) {
        dog_refuse(inspection, "it leads to another unit");
    }
    verify_edge(verifier, &verifier->last_jump, target);
}

static void verify_next(DogVerifier *verifier) {
    DogInspection *inspection = verifier->inspection;
    uint32_t at = verifier->slots.at;
    if (at + 1 == verifier->function->instruction_count) {
        dog_refuse(inspection, "it runs on past the end");
    }
    if (dog_verify_is_landing(verifier, at + 1)) {
        dog_refuse(inspection, "it runs on into a handler");
    }
    if (dog_verify_unit_at(verifier, at + 1) != dog_verify_unit_at(verifier, at)) {
        dog_refuse(inspection, "it runs on into another unit");
    }
}

// A callee that throws may have left anything in its outputs.
static void verify_results_dead_at(DogVerifier *verifier, const DogType *const *types,
                                   uint32_t handler) {
    const DogInstruction *call = verifier->instruction;
    uint32_t size = (uint32_t)dog_type_count_slots(types, call->result_count);
    dog_inspection_spend(verifier->inspection, size);
    for (uint32_t i = 0; i < size; i++) {
        DogOperand first = call->operands[0];
        const DogVariable *holder =
            dog_occupancy_holder(&verifier->slots, first.place, first.index + i);
        if (holder == NULL || !dog_variable_is_live(holder, handler)) continue;
        dog_refuse(verifier->inspection, "its results overlap %s, which is live at its handler",
                   dog_verify_describe(verifier, holder));
    }
}

static void verify_error_edge(DogVerifier *verifier, const DogType *const *types) {
    uint32_t handler = verifier->instruction->handler;
    verify_edge(verifier, &verifier->last_error, handler);
    if (dog_op_is_call(verifier->instruction->op)) verify_results_dead_at(verifier, types, handler);
}

void dog_verify_edges(DogVerifier *verifier, const DogType *const *types) {
    const DogInstruction *instruction = verifier->instruction;
    // Labels are the last operands.
    for (uint32_t i = instruction->operand_count; i > 0 && types[i - 1] == NULL; i--) {
        verify_jump(verifier, instruction->operands[i - 1].index);
    }
    if (!(dog_operations[instruction->op].effects & DOG_EFFECT_ENDS)) verify_next(verifier);
    if (instruction->handler != DOG_NONE &&
        dog_instruction_effects(instruction, verifier->stores_to_set) & DOG_EFFECT_THROWS) {
        verify_error_edge(verifier, types);
    }
}
