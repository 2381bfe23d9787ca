// codegen/c_flow.c: a function's jump targets and loops.
#include "codegen/c_writer.h"

// The `number`th way on from an instruction, or DOG_NONE if that one is not a way.
static uint32_t successor(const DogFunction *function, uint32_t at, uint32_t number) {
    const DogInstruction *instruction = &function->instructions[at];
    if (number < instruction->operand_count) {
        DogOperand operand = instruction->operands[number];
        return operand.place == DOG_PLACE_LABEL ? operand.index : DOG_NONE;
    }
    if (number > instruction->operand_count) return instruction->handler;
    return dog_operations[instruction->op].effects & DOG_EFFECT_ENDS ? DOG_NONE : at + 1;
}

static uint32_t successor_count(const DogFunction *function, uint32_t at) {
    return function->instructions[at].operand_count + 2;
}

// Numbers the instructions in the order that a depth-first search leaves them.
static uint32_t *number_in_postorder(DogArena *arena, const DogFunction *function) {
    uint32_t count = function->instruction_count, next = 0;
    uint32_t *order = DOG_NEW_ARRAY(arena, uint32_t, count);
    uint32_t *tried = DOG_NEW_ARRAY(arena, uint32_t, count); // of each one's successors
    uint32_t *path = DOG_NEW_ARRAY(arena, uint32_t, count);
    for (uint32_t root = 0; root < count; root++) {
        path[0] = root;
        for (uint32_t depth = tried[root] == 0; depth != 0;) {
            uint32_t at = path[depth - 1];
            if (tried[at] == successor_count(function, at)) {
                order[at] = next++;
                depth--;
                continue;
            }
            uint32_t to = successor(function, at, tried[at]++);
            if (to < count && tried[to] == 0) path[depth++] = to;
        }
    }
    return order;
}

// Such an instruction takes steps from the VM's fuel, which a tight loop does not look at.
static bool may_take_long(const DogInstruction *instruction) {
    switch (instruction->op) {
    case DOG_OP_CALL ... DOG_OP_CALL_HOST:
    case DOG_OP_RESUME:
    case DOG_OP_EQ_STRING ... DOG_OP_LE_STRING: return true;
    case DOG_OP_EQ:
    case DOG_OP_NE: return dog_c_has_strings(instruction->type);
    case DOG_OP_GET_TABLE ... DOG_OP_REMOVE_TABLE: return dog_c_has_strings(instruction->type->key);
    default: return false;
    }
}

static void find_targets(DogCFlow *flow, const DogFunction *function) {
    for (uint32_t at = 0; at < function->instruction_count; at++) {
        const DogInstruction *instruction = &function->instructions[at];
        flow->calls_before[at + 1] = flow->calls_before[at] + may_take_long(instruction);
        if (dog_operations[instruction->op].effects & DOG_EFFECT_LANDS) flow->is_target[at] = true;
        for (uint32_t i = 0; i <= instruction->operand_count; i++) {
            uint32_t to = successor(function, at, i);
            if (to == DOG_NONE) continue;
            bool closes_loop = dog_c_closes_loop(flow, at, to);
            flow->has_loop |= closes_loop;
            flow->is_target[to] |= i < instruction->operand_count || closes_loop ||
                                   dog_op_enters_unit(instruction->op);
        }
    }
}

// Only a result that starts at the slot can give a value to a variable of that one slot.
static bool is_assigned(const DogFunction *function, DogRange loop, uint32_t slot) {
    for (uint32_t at = loop.start; at < loop.end; at++) {
        const DogInstruction *instruction = &function->instructions[at];
        for (uint32_t i = 0; i < instruction->result_count; i++) {
            DogOperand result = instruction->operands[i];
            if (result.place == DOG_PLACE_REGISTER && result.index == slot) return true;
        }
    }
    return false;
}

static bool may_disturb_arrays(const DogInstruction *instruction) {
    return instruction->op == DOG_OP_PUSH_ARRAY || instruction->op == DOG_OP_POP_ARRAY ||
           dog_instruction_effects(instruction, true) & (DOG_EFFECT_RUNS | DOG_EFFECT_LANDS);
}

// Inner loops end first, and so are met first.
static void find_steady_arrays(DogCFlow *flow, DogArena *arena, const DogFunction *function,
                               DogRange range) {
    enum { LONGEST_LOOP = 100 };
    if (function->unit_count > 1 || range.end - range.start > LONGEST_LOOP) return;
    for (uint32_t at = range.start; at < range.end; at++) {
        if (flow->steady[at] != NULL || may_disturb_arrays(&function->instructions[at])) return;
    }
    DogCSteadyLoop *loop = DOG_NEW(arena, DogCSteadyLoop);
    for (uint32_t at = range.start; at < range.end; at++) {
        const DogInstruction *instruction = &function->instructions[at];
        flow->steady[at] = loop;
        if (instruction->op != DOG_OP_GET_ARRAY && instruction->op != DOG_OP_SET_ARRAY) continue;
        DogOperand array = instruction->operands[instruction->result_count];
        if (array.place == DOG_PLACE_REGISTER && loop->count < DOG_C_MOST_STEADY_ARRAYS &&
            !dog_c_is_steady(loop, array.index) && !is_assigned(function, range, array.index)) {
            loop->slots[loop->count++] = array.index;
        }
    }
}

static void find_loops(DogCFlow *flow, DogArena *arena, const DogFunction *function) {
    // One more where a loop starts, and one less after it ends.
    int32_t *changes = DOG_NEW_ARRAY(arena, int32_t, (size_t)function->instruction_count + 1);
    for (uint32_t at = 0; flow->has_loop && at < function->instruction_count; at++) {
        for (uint32_t i = 0; i < function->instructions[at].operand_count; i++) {
            uint32_t to = successor(function, at, i);
            if (to > at) continue;
            changes[to]++;
            changes[at + 1]--;
            if (!dog_c_closes_loop(flow, at, to)) continue;
            flow->has_tight_loop |= dog_c_is_tight(flow, at, to);
            find_steady_arrays(flow, arena, function, (DogRange){to, at + 1});
        }
    }
    int32_t depth = 0;
    for (uint32_t at = 0; at < function->instruction_count; at++) {
        depth += changes[at];
        flow->is_looped[at] = depth > 0;
    }
}

DogCFlow dog_c_find_flow(DogArena *arena, const DogFunction *function) {
    size_t count = function->instruction_count;
    DogCFlow flow = {.is_target = DOG_NEW_ARRAY(arena, bool, count),
                     .is_looped = DOG_NEW_ARRAY(arena, bool, count),
                     .calls_before = DOG_NEW_ARRAY(arena, uint32_t, count + 1),
                     .steady = DOG_NEW_ARRAY(arena, const DogCSteadyLoop *, count),
                     .order = number_in_postorder(arena, function)};
    find_targets(&flow, function);
    find_loops(&flow, arena, function);
    return flow;
}
