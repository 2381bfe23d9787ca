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
static bool is_keeping_loop(const DogExpander *expander, uint32_t head, uint32_t last) {
    if (last - head >= LONGEST_KEEPING_LOOP || head == 0 || expander->jumpers[head].start < head) {
        return false;
    }
    if (dog_operations[expander->function->instructions[head - 1].op].effects & DOG_EFFECT_ENDS) {
        return false;
    }
    for (uint32_t i = head; i <= last; i++) {
        DogRange jumpers = expander->jumpers[i];
        if (i != head && jumpers.end != 0 && (jumpers.start < head || jumpers.end > i)) {
            return false;
        }
        if (!spares_keepers(&expander->function->instructions[i])) return false;
    }
    return true;
}

static uint32_t find_keeper(const DogExpander *expander, const DogVariable *variable) {
    for (uint32_t i = 0; i < expander->kept_count; i++) {
        if (expander->kept[i] == variable) return i;
    }
    return DOG_NONE;
}

static void keep(DogExpander *expander, uint32_t keeper) {
    dog_expander_emit(expander,
                      (DogRequest){.family = DOG_FAMILY_keep_double_0 + keeper,
                                   .left = dog_spot_variable(expander, expander->kept[keeper])});
}

void dog_expander_enter_loop(DogExpander *expander) {
    uint32_t head = expander->slots.at;
    uint32_t end = expander->jumpers[head].end;
    if (head == expander->kept_until) expander->kept_count = 0;
    bool has_hooks = expander->map->writes != NULL; // which lose the keepers
    if (end <= head || has_hooks || !is_keeping_loop(expander, head, end - 1)) return;
    expander->kept_until = end;
    for (uint32_t i = head; i < end && expander->kept_count < DOG_KEEPERS; i++) {
        const DogInstruction *instruction = &expander->function->instructions[i];
        if (instruction->result_count == 0 ||
            instruction->operands[0].place != DOG_PLACE_REGISTER) {
            continue;
        }
        const DogVariable *variable = dog_occupancy_holder(&expander->slots, DOG_PLACE_REGISTER,
                                                           instruction->operands[0].index);
        if (variable == NULL || variable->type != &dog_type_double ||
            !dog_variable_is_live(variable, i + 1) || find_keeper(expander, variable) != DOG_NONE) {
            continue;
        }
        expander->kept[expander->kept_count] = variable;
        keep(expander, expander->kept_count++);
    }
}

// A loop's step brings the counter in `word`, so the way in from above is made to do the same.
int32_t dog_expander_load_counter(DogExpander *expander) {
    int32_t offset = expander->counters[expander->slots.at];
    if (offset == 0 || expander->map->writes != NULL) return 0;
    uint32_t slot = (uint32_t)(offset - dog_slot_offset(0)) / sizeof(DogSlot);
    const DogVariable *counter = dog_occupancy_holder(&expander->slots, DOG_PLACE_REGISTER, slot);
    if (counter == NULL || counter->type != &dog_type_int) return 0;
    if (expander->in_word != offset) {
        dog_expander_emit(expander, (DogRequest){.family = DOG_FAMILY_move_word,
                                                 .result = DOG_MODE_x,
                                                 .left = dog_spot_variable(expander, counter)});
    }
    return offset;
}

void dog_expander_recall_inputs(DogExpander *expander) {
    const DogInstruction *instruction = expander->instruction;
    if (expander->kept_count == 0) return;
    for (uint32_t i = instruction->result_count; i < instruction->operand_count; i++) {
        DogOperand input = instruction->operands[i];
        if (input.place != DOG_PLACE_REGISTER) continue;
        uint32_t keeper =
            find_keeper(expander, dog_occupancy_holder(&expander->slots, input.place, input.index));
        int32_t offset = dog_slot_offset(input.index);
        if (keeper == DOG_NONE || offset == expander->in_real || offset == expander->in_previous) {
            continue;
        }
        dog_expander_emit(expander, (DogRequest){.family = DOG_FAMILY_recall_double_0 + keeper,
                                                 .result = DOG_MODE_x});
        expander->in_previous = expander->in_real;
        expander->in_real = offset;
    }
}

void dog_expander_keep_result(DogExpander *expander) {
    const DogInstruction *instruction = expander->instruction;
    if (expander->kept_count == 0 || instruction->result_count == 0) return;
    DogOperand result = instruction->operands[0];
    if (result.place != DOG_PLACE_REGISTER) return;
    uint32_t keeper =
        find_keeper(expander, dog_occupancy_taker(&expander->slots, result.place, result.index));
    if (keeper != DOG_NONE) keep(expander, keeper);
}
