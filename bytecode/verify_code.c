// bytecode/verify_code.c: sweeps a function's instructions, and keeps the rules of its units.
#include "bytecode/verifier.h"

// Returns the last of the ascending offsets that is not past `slot`.
static uint32_t position_of(const uint32_t *offsets, uint32_t count, uint32_t slot) {
    uint32_t low = 0;
    while (count > 1) {
        uint32_t half = count / 2;
        if (offsets[low + half] <= slot) low += half;
        count -= half;
    }
    return low;
}

// Only parameters, and parts of them, hold values at the start.
static void verify_entry(DogVerifier *verifier) {
    DogInspection *inspection = verifier->inspection;
    const DogSignature *signature = &verifier->function->type->signature;
    uint32_t count = signature->parameter_count;
    uint32_t *offsets = DOG_NEW_ARRAY(verifier->arena, uint32_t, count + 1);
    for (uint32_t i = 0; i < count; i++) {
        offsets[i + 1] = offsets[i] + signature->parameters[i]->value.slot_count;
    }
    const DogTenures *starts = &verifier->slots.starts;
    for (uint32_t i = 0; i < starts->first[1]; i++) {
        const DogVariable *variable = starts->items[i].variable;
        uint32_t at = position_of(offsets, count + 1, variable->slot);
        if (variable->place != DOG_PLACE_REGISTER || at == count ||
            !dog_verify_has_part(inspection, signature->parameters[at],
                                 variable->slot - offsets[at], variable->type, false)) {
            dog_refuse(inspection, "%s is live at the start, but is no parameter",
                       dog_verify_describe(verifier, variable));
        }
    }
    if (dog_verify_is_landing(verifier, 0)) dog_refuse(inspection, "it starts with a handler");
}

static void count_live_variables(DogVerifier *verifier) {
    const DogOccupancy *slots = &verifier->slots;
    for (uint32_t i = slots->starts.first[slots->at]; i < slots->starts.first[slots->at + 1]; i++) {
        verifier->live_count++;
        verifier->live_shared_count += slots->starts.items[i].variable->is_shared;
    }
    for (uint32_t i = slots->ends.first[slots->at]; i < slots->ends.first[slots->at + 1]; i++) {
        verifier->live_count--;
        verifier->live_shared_count -= slots->ends.items[i].variable->is_shared;
    }
}

static void require_shared_variables(DogVerifier *verifier, const char *where) {
    if (verifier->live_shared_count == verifier->shared_count) return;
    for (const DogVariable *variable = verifier->function->variables;; variable++) {
        if (!variable->is_shared || variable->range_count == 0) continue;
        if (dog_variable_is_live(variable, verifier->slots.at)) continue;
        dog_refuse(verifier->inspection, "%s is shared, but holds no value %s",
                   dog_verify_describe(verifier, variable), where);
    }
}

// Where one unit's code gives way to another's, only shared variables may stay live.
static void verify_unit_boundary(DogVerifier *verifier) {
    const DogOccupancy *slots = &verifier->slots;
    uint32_t carried = verifier->live_count - verifier->live_shared_count;
    for (uint32_t i = slots->starts.first[slots->at]; i < slots->starts.first[slots->at + 1]; i++) {
        carried -= !slots->starts.items[i].variable->is_shared;
    }
    if (carried != 0) {
        dog_refuse(verifier->inspection, "a variable that is not shared runs on from another unit");
    }
}

static void verify_unit(DogVerifier *verifier, const DogLabel **label) {
    const DogFunction *function = verifier->function;
    uint32_t at = verifier->slots.at;
    uint32_t unit = dog_verify_unit_at(verifier, at);
    count_live_variables(verifier);
    if (unit != 0) require_shared_variables(verifier, "in out-of-line code");
    if (at > 0 && unit != dog_verify_unit_at(verifier, at - 1)) verify_unit_boundary(verifier);
    for (; *label != function->labels + function->label_count && (*label)->instruction == at;
         ++*label) {
        if ((*label)->is_interrupt && verifier->live_count != verifier->live_shared_count) {
            dog_refuse(verifier->inspection, "a variable that is not shared is live at an entry");
        }
    }
}

static void verify_suspension(DogVerifier *verifier) {
    const DogInstruction *instruction = verifier->instruction;
    if (instruction->op != DOG_OP_YIELD) {
        const DogSignature *own = &verifier->function->type->signature;
        const DogSignature *callee = dog_instruction_callee(verifier->module, instruction);
        if (!callee->yields) return;
        if (!own->yields || own->yield_type != callee->yield_type) {
            dog_refuse(verifier->inspection,
                       "it calls a function that yields, without the same mark");
        }
    }
    if (verifier->has_interrupts) require_shared_variables(verifier, "while it is suspended");
    uint32_t at = verifier->slots.at;
    verifier->suspensions[dog_verify_unit_at(verifier, at)] = at + 1;
}

static void verify_outputs(DogVerifier *verifier) {
    const DogSignature *signature = &verifier->function->type->signature;
    dog_inspection_spend(verifier->inspection, signature->result_count);
    uint32_t slot = 0;
    for (uint32_t i = 0; i < signature->result_count; i++) {
        const DogType *type = signature->results[i];
        const DogVariable *holder = dog_occupancy_holder(&verifier->slots, DOG_PLACE_OUTPUT, slot);
        if (holder == NULL || !dog_verify_has_part(verifier->inspection, holder->type,
                                                   slot - holder->slot, type, false)) {
            dog_refuse(verifier->inspection, "output O%u does not hold a value of type %s", slot,
                       dog_inspection_spell(verifier->inspection, type));
        }
        slot += type->value.slot_count;
    }
}

static void require_unit(DogVerifier *verifier, DogUnitKind kind) {
    uint32_t unit = dog_verify_unit_at(verifier, verifier->slots.at);
    if (verifier->function->units[unit].kind == kind) return;
    dog_refuse(verifier->inspection, "it cannot leave this kind of unit");
}

static void verify_meaning(DogVerifier *verifier) {
    DogOp op = verifier->instruction->op;
    if (op == DOG_OP_YIELD || dog_op_is_call(op)) {
        verify_suspension(verifier);
    } else if (op == DOG_OP_RETURN) {
        require_unit(verifier, DOG_UNIT_MAIN);
        verify_outputs(verifier);
    } else if (op == DOG_OP_RET_FAR) {
        require_unit(verifier, DOG_UNIT_BLOCK);
    } else if (op == DOG_OP_INTERRUPT_RET) {
        require_unit(verifier, DOG_UNIT_INTERRUPT);
    }
}

static void verify_shape(DogVerifier *verifier) {
    DogInspection *inspection = verifier->inspection;
    const DogInstruction *instruction = verifier->instruction;
    const DogType *type = instruction->type;
    if (type != NULL) {
        dog_verify_weigh(inspection, type);
        uint64_t work = instruction->op == DOG_OP_NEW ? type->field_count : 0;
        if (instruction->op == DOG_OP_EQ || instruction->op == DOG_OP_NE) {
            work = type->value.slot_count / 16;
        }
        if (type->kind == DOG_TYPE_VARIABLES) work = verifier->module->file_count; // to find it
        dog_inspection_spend(inspection,
                             work + type->signature.parameter_count + type->signature.result_count);
    }
    if (dog_instruction_is_well_formed(verifier->module, verifier->function, instruction)) return;
    dog_refuse(inspection,
               "it does not take %u results among %u operands, with type %s, part %s and index %u",
               instruction->result_count, instruction->operand_count,
               dog_inspection_spell(inspection, type),
               dog_inspection_spell(inspection, instruction->part), instruction->index);
}

static void verify_instruction(DogVerifier *verifier) {
    enum { USUAL_OPERANDS = 16 };
    const DogInstruction *instruction = verifier->instruction;
    verify_shape(verifier);
    const DogType *usual[USUAL_OPERANDS];
    const DogType **types =
        instruction->operand_count <= USUAL_OPERANDS
            ? usual
            : DOG_NEW_ARRAY(verifier->arena, const DogType *, instruction->operand_count);
    dog_instruction_operand_types(verifier->module, verifier->function, instruction, types);
    dog_verify_operands(verifier, types);
    dog_verify_edges(verifier, types);
    verify_meaning(verifier);
}

// An interrupt may run while its coroutine is suspended in a block, so the two must never share a
// unit's slots and return slot. Entries lead only to higher units, so one pass downward finds every
// unit that can suspend.
static void verify_interrupts_never_suspend(DogVerifier *verifier) {
    const DogFunction *function = verifier->function;
    uint32_t *latest = DOG_NEW_ARRAY(verifier->arena, uint32_t, function->unit_count);
    uint32_t *earlier = DOG_NEW_ARRAY(verifier->arena, uint32_t, function->instruction_count);
    // Chains together, by 1 + position, the instructions that enter each unit.
    for (uint32_t at = 0; at < function->instruction_count; at++) {
        const DogInstruction *instruction = &function->instructions[at];
        if (!dog_op_enters_unit(instruction->op)) continue;
        uint32_t entered = dog_verify_unit_at(verifier, instruction->operands[0].index);
        earlier[at] = latest[entered];
        latest[entered] = at + 1;
    }
    for (uint32_t unit = function->unit_count - 1; unit > 0; unit--) {
        if (verifier->suspensions[unit] == 0) continue;
        if (function->units[unit].kind == DOG_UNIT_INTERRUPT) {
            verifier->inspection->instruction = verifier->suspensions[unit] - 1;
            dog_refuse(verifier->inspection, "interrupt code may suspend here");
        }
        for (uint32_t entry = latest[unit]; entry != 0; entry = earlier[entry - 1]) {
            verifier->suspensions[dog_verify_unit_at(verifier, entry - 1)] = entry;
        }
    }
}

void dog_verify_code(DogVerifier *verifier) {
    const DogFunction *function = verifier->function;
    DogOccupancy *slots = &verifier->slots;
    const DogLabel *label = function->labels;
    verifier->suspensions = DOG_NEW_ARRAY(verifier->arena, uint32_t, function->unit_count);
    dog_occupancy_start(slots, verifier->arena, function);
    verify_entry(verifier);
    for (; slots->at < function->instruction_count; dog_occupancy_advance(slots)) {
        verifier->inspection->instruction = slots->at;
        verifier->instruction = &function->instructions[slots->at];
        if (slots->clash[0] != NULL) {
            dog_refuse(verifier->inspection, "%s and %s overlap, before or after it",
                       dog_verify_describe(verifier, slots->clash[0]),
                       dog_verify_describe(verifier, slots->clash[1]));
        }
        if (function->unit_count > 1) verify_unit(verifier, &label);
        verify_instruction(verifier);
    }
    if (function->unit_count > 1) verify_interrupts_never_suspend(verifier);
    verifier->inspection->instruction = DOG_NONE;
}
