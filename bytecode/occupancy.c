// bytecode/occupancy.c: two maps of the frame, one an instruction ahead of the other.
#include "bytecode/occupancy.h"

static uint32_t boundary(DogRange range, bool by_end) { return by_end ? range.end : range.start; }

// A counting sort. Counts go in two places up, so that filling leaves `first` as it should be.
static DogTenures sort_tenures(const DogOccupancy *slots, DogArena *arena, bool by_end) {
    const DogFunction *function = slots->function;
    const DogVariable *last = function->variables + function->variable_count;
    size_t size = (size_t)function->instruction_count + 3;
    DogTenures sorted = {DOG_NEW_ARRAY(arena, DogTenure, slots->tenure_count),
                         DOG_NEW_ARRAY(arena, uint32_t, size)};
    for (const DogVariable *variable = function->variables; variable != last; variable++) {
        for (uint32_t i = 0; i < variable->range_count; i++) {
            sorted.first[boundary(variable->ranges[i], by_end) + 2]++;
        }
    }
    for (size_t i = 1; i < size; i++) sorted.first[i] += sorted.first[i - 1];
    for (const DogVariable *variable = function->variables; variable != last; variable++) {
        for (uint32_t i = 0; i < variable->range_count; i++) {
            DogRange range = variable->ranges[i];
            sorted.items[sorted.first[boundary(range, by_end) + 1]++] =
                (DogTenure){variable, range};
        }
    }
    return sorted;
}

// Turns a map of the instruction before `at` into a map of `at`.
DOG_INLINE void move_to(DogOccupancy *slots, const DogVariable **map, uint32_t at) {
    if (at > slots->function->instruction_count) return;
    for (uint32_t i = slots->ends.first[at]; i < slots->ends.first[at + 1]; i++) {
        const DogVariable *variable = slots->ends.items[i].variable;
        const DogVariable **slot =
            map + dog_occupancy_index(slots, variable->place, variable->slot);
        for (uint32_t left = variable->type->value.slot_count; left > 0; left--) *slot++ = NULL;
    }
    for (uint32_t i = slots->starts.first[at]; i < slots->starts.first[at + 1]; i++) {
        const DogVariable *variable = slots->starts.items[i].variable;
        const DogVariable **slot =
            map + dog_occupancy_index(slots, variable->place, variable->slot);
        for (uint32_t left = variable->type->value.slot_count; left > 0; left--) {
            if (DOG_UNLIKELY(*slot != NULL)) {
                slots->clash[0] = *slot;
                slots->clash[1] = variable;
            }
            *slot++ = variable;
        }
    }
}

void dog_occupancy_start(DogOccupancy *slots, DogArena *arena, const DogFunction *function) {
    const DogSignature *signature = &function->type->signature;
    *slots = (DogOccupancy){
        .function = function,
        .output_size = (uint32_t)dog_type_count_slots(signature->results, signature->result_count),
    };
    for (uint32_t i = 0; i < function->variable_count; i++) {
        slots->tenure_count += function->variables[i].range_count;
    }
    slots->starts = sort_tenures(slots, arena, false);
    slots->ends = sort_tenures(slots, arena, true);
    size_t size = (size_t)function->frame_size + slots->output_size;
    slots->now = DOG_NEW_ARRAY(arena, const DogVariable *, size);
    slots->next = DOG_NEW_ARRAY(arena, const DogVariable *, size);
    move_to(slots, slots->now, 0);
    move_to(slots, slots->next, 0);
    move_to(slots, slots->next, 1);
}

void dog_occupancy_advance(DogOccupancy *slots) {
    slots->at++;
    move_to(slots, slots->now, slots->at);
    move_to(slots, slots->next, slots->at + 1);
}

const DogType *dog_occupancy_record(const DogOccupancy *slots, const DogModule *module,
                                    DogOperand operand) {
    if (operand.place == DOG_PLACE_FILE) return module->files[operand.base].variables;
    uint32_t base = operand.place == DOG_PLACE_BOUND ? 0 : operand.base;
    const DogVariable *holder = base < slots->function->frame_size ? slots->now[base] : NULL;
    if (holder == NULL) return NULL;
    // These kinds fill one slot, so a walk that meets one has come to the start of it.
    uint32_t offset = base - holder->slot;
    for (const DogType *part = holder->type; part; part = dog_type_inner_part(part, &offset)) {
        DogTypeKind kind = part->kind;
        if (kind == DOG_TYPE_CLASS || kind == DOG_TYPE_PROPS || kind == DOG_TYPE_CELL) return part;
    }
    return NULL;
}

bool dog_variable_is_live(const DogVariable *variable, uint32_t instruction) {
    uint32_t low = 0;
    uint32_t high = variable->range_count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (variable->ranges[middle].end <= instruction) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < variable->range_count && variable->ranges[low].start <= instruction;
}
