// codegen/slots.c: slot allocation by one scan over a function's moments.
//
// A frame holds the parameters, then the shared variables, then each unit's own. Among a unit's
// own, a variable takes the slots of the latest one of its width whose life has ended. The results
// of one call are placed together, as a group that the first of them leads.
#include "codegen/slots.h"

// Lists of variables are linked by index plus one, so that zero ends them.
typedef struct Claim {
    uint32_t width;  // of the group that it leads; 0 if it leads none
    uint32_t leader; // of its group, which may be itself
    uint32_t offset; // in its group
    uint32_t next_to_start;
    uint32_t next_to_end; // and, once it has ended, the next free one of its width
} Claim;

typedef struct Allocator {
    const DogIrFunction *function;
    DogLife *lives;
    Claim *claims;
    DogSlots result;
    uint64_t *unit_sizes;
    uint32_t *free_by_width;
    uint32_t widest;
} Allocator;

static uint32_t width_of(const DogIrFunction *function, uint32_t variable) {
    return function->variables.items[variable].type->value.slot_count;
}

// Places the parameters, outputs and shared variables, and lets every other variable claim slots.
static void place_fixed(Allocator *allocator) {
    const DogIrFunction *function = allocator->function;
    uint32_t output_size = 0;
    for (uint32_t i = 0; i < function->variables.count; i++) {
        uint32_t width = width_of(function, i);
        allocator->claims[i].leader = DOG_NONE;
        if (dog_ir_is_output(function, i)) {
            allocator->result.first[i] = output_size;
            output_size += width;
        } else if (i < dog_ir_parameter_count(function) || function->variables.items[i].is_shared) {
            allocator->result.first[i] = (uint32_t)allocator->result.frame_size;
            allocator->result.frame_size += width;
        } else if (allocator->lives[i].moments.end != 0) {
            allocator->claims[i] = (Claim){.width = width, .leader = i};
            if (width > allocator->widest) allocator->widest = width;
        }
    }
}

static void group_results(Allocator *allocator, const DogIrInstruction *call) {
    uint32_t leader = call->operands[0].index;
    if (dog_ir_is_output(allocator->function, leader)) return;
    Claim *group = &allocator->claims[leader];
    DogRange *moments = &allocator->lives[leader].moments;
    for (uint32_t i = 1; i < call->result_count; i++) {
        uint32_t member = call->operands[i].index;
        allocator->claims[member] = (Claim){.leader = leader, .offset = group->width};
        // Past the limit the frame is refused whatever the width, so it need not grow.
        if (group->width <= DOG_SLOT_LIMIT) group->width += width_of(allocator->function, member);
        DogRange own = allocator->lives[member].moments;
        if (own.start < moments->start) moments->start = own.start;
        if (own.end > moments->end) moments->end = own.end;
    }
    if (group->width > allocator->widest) allocator->widest = group->width;
}

static void take_slots(Allocator *allocator, uint32_t variable) {
    uint32_t unit = allocator->lives[variable].unit;
    uint32_t width = allocator->claims[variable].width;
    uint32_t *latest = &allocator->free_by_width[width];
    if (*latest != 0 && allocator->lives[*latest - 1].unit == unit) {
        allocator->result.first[variable] = allocator->result.first[*latest - 1];
        *latest = allocator->claims[*latest - 1].next_to_end;
    } else {
        allocator->result.first[variable] = (uint32_t)allocator->unit_sizes[unit];
        allocator->unit_sizes[unit] += width;
    }
}

static void give_back(Allocator *allocator, uint32_t list) {
    while (list != 0) {
        Claim *claim = &allocator->claims[list - 1];
        uint32_t next = claim->next_to_end;
        claim->next_to_end = allocator->free_by_width[claim->width];
        allocator->free_by_width[claim->width] = list;
        list = next;
    }
}

// Gives each leader its slots, counted from the start of its unit's.
static void scan(Allocator *allocator, size_t moment_count, DogArena *scratch) {
    uint32_t *starting = DOG_NEW_ARRAY(scratch, uint32_t, moment_count + 1);
    uint32_t *ending = DOG_NEW_ARRAY(scratch, uint32_t, moment_count + 1);
    for (uint32_t i = allocator->function->variables.count; i-- > 0;) {
        Claim *claim = &allocator->claims[i];
        if (claim->leader != i) continue;
        DogRange moments = allocator->lives[i].moments;
        claim->next_to_start = starting[moments.start];
        claim->next_to_end = ending[moments.end];
        starting[moments.start] = ending[moments.end] = i + 1;
    }
    for (size_t moment = 0; moment < moment_count; moment++) {
        give_back(allocator, ending[moment]);
        for (uint32_t at = starting[moment]; at != 0;
             at = allocator->claims[at - 1].next_to_start) {
            take_slots(allocator, at - 1);
        }
    }
}

static void stack_units(Allocator *allocator) {
    const DogIrFunction *function = allocator->function;
    DogSlots *result = &allocator->result;
    for (uint32_t i = 0; i < function->units.count; i++) {
        result->units[i] = (DogUnit){function->units.items[i], (uint32_t)result->frame_size,
                                     (uint32_t)allocator->unit_sizes[i]};
        result->frame_size += allocator->unit_sizes[i];
    }
    for (uint32_t i = 0; i < function->variables.count; i++) {
        if (allocator->claims[i].leader != i) continue;
        result->first[i] += result->units[allocator->lives[i].unit].first_slot;
    }
    for (uint32_t i = 0; i < function->variables.count; i++) {
        const Claim *claim = &allocator->claims[i];
        if (claim->leader == DOG_NONE) continue;
        result->first[i] = result->first[claim->leader] + claim->offset;
    }
    // With no out-of-line code nothing is shared, and the parameters are main flow's own.
    if (function->units.count == 1) {
        result->units[0] = (DogUnit){DOG_UNIT_MAIN, 0, (uint32_t)result->frame_size};
    }
}

DogSlots dog_slots(const DogIrFunction *function, const DogCodeLayout *layout,
                   DogLiveness *liveness, DogArena *arena, DogArena *scratch) {
    Allocator allocator = {
        .function = function,
        .lives = liveness->lives,
        .claims = DOG_NEW_ARRAY(scratch, Claim, function->variables.count),
        .result.first = DOG_NEW_ARRAY(scratch, uint32_t, function->variables.count),
        .result.units = DOG_NEW_ARRAY(arena, DogUnit, function->units.count),
        .unit_sizes = DOG_NEW_ARRAY(scratch, uint64_t, function->units.count),
    };
    place_fixed(&allocator);
    for (const DogIrBlock *block = function->entry; block != NULL; block = block->later) {
        for (const DogIrInstruction *at = block->first; at != NULL; at = at->next) {
            if (at->result_count > 1) group_results(&allocator, at);
        }
    }
    allocator.free_by_width = DOG_NEW_ARRAY(scratch, uint32_t, (size_t)allocator.widest + 1);
    scan(&allocator, 2 * (size_t)layout->instruction_count, scratch);
    stack_units(&allocator);
    return allocator.result;
}
