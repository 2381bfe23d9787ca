// vm/expand_loops.c: keeps what a loop carries round in machine registers: its counter, and in a
// short loop its doubles.
//
// A double that goes through the frame arrives several cycles late, and a sum or a recurrence waits
// for that on every pass. So such a variable is copied to a keeper whenever it is written, and read
// back from there. The frame is still written if anything reads it, so leaving the loop, by a jump
// or an error, needs no work.
#include "vm/expander.h"

// In a longer loop, other work hides the wait.
enum { LONGEST_KEEPING_LOOP = 24 };

// Whether its steps surely leave the keepers alone: they call nothing, and start no event.
static bool spares_keepers(const DogInstruction *instruction) {
    DogOp op = instruction->op;
    if (dog_operations[op].effects & (DOG_EFFECT_ALLOCATES | DOG_EFFECT_LANDS) ||
        dog_operation_function(op) != NULL || op == DOG_OP_EQ_STRING || op == DOG_OP_NE_STRING ||
        (op >= DOG_OP_NEW_TABLE && op <= DOG_OP_VALUE_TABLE)) {
        return false;
    }
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        DogPlace place = instruction->operands[i].place;
        bool is_field = place == DOG_PLACE_BOUND || place == DOG_PLACE_THROUGH;
        if (place == DOG_PLACE_FILE || (is_field && i < instruction->result_count)) return false;
    }
    return true;
}

// Whether the instructions from `head` to `last` are an innermost loop, entered from above alone.
static bool is_keeping_loop(const DogExpander *e, uint32_t head, uint32_t last) {
    if (last - head >= LONGEST_KEEPING_LOOP || head == 0 || e->jumpers[head].start < head)
        return false;
    if (dog_operations[e->function->instructions[head - 1].op].effects & DOG_EFFECT_ENDS)
        return false;
    for (uint32_t i = head; i <= last; i++) {
        DogRange jumpers = e->jumpers[i];
        if (i != head && jumpers.end != 0 && (jumpers.start < head || jumpers.end > i))
            return false;
        if (!spares_keepers(&e->function->instructions[i])) return false;
    }
    return true;
}

static uint32_t find_keeper(const DogExpander *e, const DogVariable *variable) {
    for (uint32_t i = 0; i < e->kept_count; i++) {
        if (e->kept[i] == variable) return i;
    }
    return DOG_NONE;
}

static void keep(DogExpander *e, uint32_t keeper) {
    dog_expander_emit(e, (DogRequest){.family = DOG_FAMILY_keep_double_0 + keeper,
                                      .left = dog_spot_variable(e, e->kept[keeper])});
}

void dog_expander_enter_loop(DogExpander *e) {
    uint32_t head = e->slots.at;
    uint32_t end = e->jumpers[head].end;
    if (head == e->kept_until) e->kept_count = 0;
    bool has_hooks = e->map->writes != NULL; // which lose the keepers
    if (end <= head || has_hooks || !is_keeping_loop(e, head, end - 1)) return;
    e->kept_until = end;
    for (uint32_t i = head; i < end && e->kept_count < DOG_KEEPERS; i++) {
        const DogInstruction *instruction = &e->function->instructions[i];
        if (instruction->result_count == 0 ||
            instruction->operands[0].place != DOG_PLACE_REGISTER) {
            continue;
        }
        const DogVariable *variable =
            dog_occupancy_holder(&e->slots, DOG_PLACE_REGISTER, instruction->operands[0].index);
        if (variable == NULL || variable->type != &dog_type_double ||
            !dog_variable_is_live(variable, i + 1) || find_keeper(e, variable) != DOG_NONE) {
            continue;
        }
        e->kept[e->kept_count] = variable;
        keep(e, e->kept_count++);
    }
}

// A loop's step brings the counter in `word`, so the way in from above is made to do the same.
int32_t dog_expander_load_counter(DogExpander *e) {
    int32_t offset = e->counters[e->slots.at];
    if (offset == 0 || e->map->writes != NULL) return 0;
    uint32_t slot = (uint32_t)(offset - dog_slot_offset(0)) / sizeof(DogSlot);
    const DogVariable *counter = dog_occupancy_holder(&e->slots, DOG_PLACE_REGISTER, slot);
    if (counter == NULL || counter->type != &dog_type_int) return 0;
    if (e->in_word != offset) {
        dog_expander_emit(e, (DogRequest){.family = DOG_FAMILY_move_word,
                                          .result = DOG_MODE_x,
                                          .left = dog_spot_variable(e, counter)});
    }
    return offset;
}

void dog_expander_recall_inputs(DogExpander *e) {
    const DogInstruction *instruction = e->instruction;
    if (e->kept_count == 0) return;
    for (uint32_t i = instruction->result_count; i < instruction->operand_count; i++) {
        DogOperand input = instruction->operands[i];
        if (input.place != DOG_PLACE_REGISTER) continue;
        uint32_t keeper = find_keeper(e, dog_occupancy_holder(&e->slots, input.place, input.index));
        int32_t offset = dog_slot_offset(input.index);
        if (keeper == DOG_NONE || offset == e->in_real || offset == e->in_previous) continue;
        dog_expander_emit(
            e, (DogRequest){.family = DOG_FAMILY_recall_double_0 + keeper, .result = DOG_MODE_x});
        e->in_previous = e->in_real;
        e->in_real = offset;
    }
}

void dog_expander_keep_result(DogExpander *e) {
    const DogInstruction *instruction = e->instruction;
    if (e->kept_count == 0 || instruction->result_count == 0) return;
    DogOperand result = instruction->operands[0];
    if (result.place != DOG_PLACE_REGISTER) return;
    uint32_t keeper = find_keeper(e, dog_occupancy_taker(&e->slots, result.place, result.index));
    if (keeper != DOG_NONE) keep(e, keeper);
}
