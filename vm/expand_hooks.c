// vm/expand_hooks.c: what instrumented code has that plain code does not. See vm/instrument.h.
#include "vm/expander.h"

#include "bytecode/instruction.h"
#include "vm/vm.h"

// Instrumented code carries nothing into a jump's target, so treating each instruction as one is
// all that it takes to have the frame complete between any two.
void dog_expander_begin_hooks(DogExpander *expander) {
    const DogFunction *function = expander->function;
    for (uint32_t i = 0; i < function->instruction_count; i++) expander->is_target[i] = true;
    for (uint32_t i = 0; i < function->variable_count; i++) expander->is_stored.items[i] = true;
    expander->map->writes =
        DOG_NEW_ARRAY(&expander->vm->arena, DogWrites, function->instruction_count);
    expander->map->notes_slot = (uint32_t)(expander->size - dog_slot_offset(0)) / sizeof(DogSlot);
    expander->size += (int32_t)sizeof(DogFrameNotes);
    expander->need = expander->size;
    dog_expander_emit(expander, (DogRequest){.family = DOG_FAMILY_observe_entry});
}

static const DogVariable *holder_of(const DogExpander *expander, DogOperand operand) {
    switch (operand.place) {
    case DOG_PLACE_REGISTER:
    case DOG_PLACE_OUTPUT:
        return dog_occupancy_holder(&expander->slots, operand.place, operand.index);
    case DOG_PLACE_BOUND: return dog_occupancy_holder(&expander->slots, DOG_PLACE_REGISTER, 0);
    case DOG_PLACE_THROUGH:
        return dog_occupancy_holder(&expander->slots, DOG_PLACE_REGISTER, operand.base);
    default: return NULL;
    }
}

// A built-in that changes a collection takes it first, as the operations do.
static const DogVariable *find_container(const DogExpander *expander) {
    const DogInstruction *instruction = expander->instruction;
    if (instruction->result_count != 0 && dog_place_is_property(instruction->operands[0].place)) {
        return holder_of(expander, instruction->operands[0]);
    }
    bool is_script_call = dog_op_is_call(instruction->op) && instruction->op != DOG_OP_CALL_HOST;
    if (!(dog_operations[instruction->op].effects & DOG_EFFECT_WRITES) || is_script_call ||
        instruction->operand_count == instruction->result_count) {
        return NULL;
    }
    return holder_of(expander, instruction->operands[instruction->result_count]);
}

static DogWrites find_writes(const DogExpander *expander) {
    const DogInstruction *instruction = expander->instruction;
    bool is_loop = dog_operations[instruction->op].forms == DOG_FORMS_LOOP;
    uint32_t count = is_loop ? 1 : instruction->result_count;
    DogWrites writes = {.variables =
                            DOG_NEW_ARRAY(&expander->vm->arena, const DogVariable *, count),
                        .container = find_container(expander)};
    for (uint32_t i = 0; i < count; i++) {
        DogOperand result = instruction->operands[i];
        if (dog_place_is_property(result.place)) continue;
        const DogVariable *variable =
            is_loop ? holder_of(expander, result)
                    : dog_occupancy_taker(&expander->slots, result.place, result.index);
        if (variable != NULL) writes.variables[writes.count++] = variable;
    }
    return writes;
}

static DogPace pace_of(DogOp op) {
    if (op == DOG_OP_RETURN || op == DOG_OP_INTERRUPT_RET) return DOG_PACE_RETURNS;
    if (op == DOG_OP_YIELD) return DOG_PACE_YIELDS;
    if (op == DOG_OP_CALL_HOST || op == DOG_OP_SET_TABLE) return DOG_PACE_COSTLY;
    unsigned effects = dog_operations[op].effects & (DOG_EFFECT_ALLOCATES | DOG_EFFECT_RUNS);
    return effects == DOG_EFFECT_ALLOCATES ? DOG_PACE_COSTLY : DOG_PACE_QUICK;
}

void dog_expander_hook(DogExpander *expander) {
    expander->map->writes[expander->slots.at] = find_writes(expander);
    dog_expander_emit(expander,
                      (DogRequest){.family = DOG_FAMILY_observe,
                                   .step.a = (int32_t)pace_of(expander->instruction->op)});
    expander->settled_from = expander->drafts.count;
}
