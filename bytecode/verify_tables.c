// bytecode/verify_tables.c: the rules for the tables that go with a function's instructions.
//
// After these checks, every index in those tables names something, so the sweep can follow them.
#include "bytecode/verifier.h"

const char *dog_verify_describe(const DogVerifier *verifier, const DogVariable *variable) {
    const char *name = variable->name[0] == '\0'
                           ? "a temporary"
                           : dog_arena_format(verifier->arena, "'%.200s'", variable->name);
    return dog_arena_format(verifier->arena, "%s (%s in %c%u)", name,
                            dog_type_text(verifier->arena, variable->type),
                            variable->place == DOG_PLACE_OUTPUT ? 'O' : 'R', variable->slot);
}

bool dog_verify_owns(const DogVerifier *verifier, uint32_t unit, DogPlace place, uint32_t slot,
                     uint32_t count) {
    uint64_t end = (uint64_t)slot + count;
    if (place == DOG_PLACE_OUTPUT) return unit == 0 && end <= verifier->slots.output_size;
    if (end > verifier->function->frame_size) return false;
    if (verifier->slot_units == NULL) return true;
    dog_inspection_spend(verifier->inspection, count);
    for (; slot < end; slot++) {
        if (verifier->slot_units[slot] != unit) return false;
    }
    return true;
}

static void verify_frame(DogVerifier *verifier) {
    DogInspection *inspection = verifier->inspection;
    const DogFunction *function = verifier->function;
    const DogSignature *signature = &function->type->signature;
    if (function->instruction_count == 0) dog_refuse(inspection, "it has no instructions");
    if (function->frame_size > DOG_SLOT_LIMIT) {
        dog_refuse(inspection, "its frame has more than %d slots", DOG_SLOT_LIMIT);
    }
    if (dog_type_count_slots(signature->parameters, signature->parameter_count) >
        function->frame_size) {
        dog_refuse(inspection, "its parameters do not fit its frame");
    }
    verifier->slots.function = function;
    verifier->slots.output_size =
        (uint32_t)dog_type_count_slots(signature->results, signature->result_count);
    dog_inspection_spend(inspection, function->frame_size + verifier->slots.output_size);
}

// Slots that no out-of-line unit claims are main flow's, and the shared variables are among them.
static void verify_units(DogVerifier *verifier) {
    DogInspection *inspection = verifier->inspection;
    const DogFunction *function = verifier->function;
    if (function->unit_count == 0) dog_refuse(inspection, "it has no main flow");
    if (function->unit_count > 1) {
        verifier->slot_units = DOG_NEW_ARRAY(verifier->arena, uint32_t, function->frame_size);
    }
    for (uint32_t i = 0; i < function->unit_count; i++) {
        const DogUnit *unit = &function->units[i];
        if ((unit->kind == DOG_UNIT_MAIN) != (i == 0)) {
            dog_refuse(inspection, "unit 0, and no other, must be main flow");
        }
        if (!dog_verify_owns(verifier, 0, DOG_PLACE_REGISTER, unit->first_slot, unit->slot_count)) {
            dog_refuse(inspection, "the slots of unit %u are another's, or outside the frame", i);
        }
        for (uint32_t slot = 0; i > 0 && slot < unit->slot_count; slot++) {
            verifier->slot_units[unit->first_slot + slot] = i;
        }
    }
}

static void verify_stretches(DogVerifier *verifier) {
    const DogFunction *function = verifier->function;
    const DogStretch *stretches = function->stretches;
    if (function->stretch_count == 0 || stretches[0].start != 0 || stretches[0].unit != 0) {
        dog_refuse(verifier->inspection, "it does not start in main flow");
    }
    uint32_t *units = NULL;
    if (function->unit_count > 1) {
        units = DOG_NEW_ARRAY(verifier->arena, uint32_t, function->instruction_count);
    }
    uint32_t end = function->instruction_count;
    for (uint32_t i = function->stretch_count; i-- > 0; end = stretches[i].start) {
        if (stretches[i].start >= end || stretches[i].unit >= function->unit_count) {
            dog_refuse(verifier->inspection, "stretch %u is empty, or its unit does not exist", i);
        }
        for (uint32_t at = stretches[i].start; units != NULL && at < end; at++) {
            units[at] = stretches[i].unit;
        }
    }
    verifier->instruction_units = units;
}

static void verify_labels(DogVerifier *verifier) {
    const DogFunction *function = verifier->function;
    uint32_t before = 0;
    for (uint32_t i = 0; i < function->label_count; i++) {
        const DogLabel *label = &function->labels[i];
        if (label->instruction < before || label->instruction >= function->instruction_count) {
            dog_refuse(verifier->inspection, "label '%s' is out of order or past the end",
                       label->name);
        }
        before = label->instruction;
        if (!label->is_interrupt) continue;
        if (function->units[dog_verify_unit_at(verifier, before)].kind != DOG_UNIT_INTERRUPT ||
            dog_verify_is_landing(verifier, before)) {
            dog_refuse(verifier->inspection, "label '%s' is not an interrupt's entry", label->name);
        }
        verifier->has_interrupts = true;
    }
}

static void verify_inlined_calls(DogVerifier *verifier) {
    const DogFunction *function = verifier->function;
    for (uint32_t i = 0; i < function->inlined_count; i++) {
        const DogInlinedCall *call = &function->inlined[i];
        if (call->function >= verifier->module->function_count ||
            (call->parent != DOG_NONE && call->parent >= i)) {
            dog_refuse(verifier->inspection, "inlined call %u has no function or no earlier parent",
                       i);
        }
    }
}

static bool has_ordered_ranges(const DogFunction *function, const DogVariable *variable) {
    uint32_t earliest = 0;
    for (uint32_t i = 0; i < variable->range_count; i++) {
        DogRange range = variable->ranges[i];
        if (range.start < earliest || range.end <= range.start) return false;
        if (range.end > function->instruction_count) return false;
        earliest = range.end + 1;
    }
    return true;
}

static bool may_have_type(const DogFunction *function, const DogVariable *variable) {
    const DogType *type = variable->type;
    if (type->kind != DOG_TYPE_VARIABLES) return true;
    return function->kind == DOG_FUNCTION_HANDLER && variable->place == DOG_PLACE_REGISTER &&
           variable->slot == 0 && function->type->signature.parameters[0] == type;
}

// Returns what is wrong with the variable, or NULL. The sweep sees that none strays out of its
// unit.
static const char *variable_fault(const DogVerifier *verifier, const DogVariable *variable) {
    const DogFunction *function = verifier->function;
    if (!may_have_type(function, variable)) return "is not the first parameter of a handler";
    if (!has_ordered_ranges(function, variable)) {
        return "has ranges that are empty, touching, out of order or past the end";
    }
    if (variable->inlined != DOG_NONE && variable->inlined >= function->inlined_count) {
        return "comes from an inlined call that does not exist";
    }
    uint32_t size = variable->type->value.slot_count;
    if (variable->slot + size > dog_occupancy_size(&verifier->slots, variable->place)) {
        return "is past the last slot";
    }
    dog_inspection_spend(verifier->inspection, (uint64_t)variable->range_count * size);
    for (uint32_t i = 0; i < variable->range_count; i++) {
        uint32_t start = variable->ranges[i].start;
        uint32_t unit = variable->is_shared ? 0 : dog_verify_unit_at(verifier, start);
        if (!dog_verify_owns(verifier, unit, variable->place, variable->slot, size)) {
            return "lies outside the slots of its unit";
        }
    }
    return NULL;
}

static void verify_variables(DogVerifier *verifier) {
    const DogFunction *function = verifier->function;
    for (uint32_t i = 0; i < function->variable_count; i++) {
        const DogVariable *variable = &function->variables[i];
        const char *fault = variable_fault(verifier, variable);
        if (fault != NULL) {
            dog_refuse(verifier->inspection, "%s %s", dog_verify_describe(verifier, variable),
                       fault);
        }
        verifier->shared_count += variable->is_shared && variable->range_count > 0;
    }
}

// Each walk marks what it passes with its own number, and stops at any mark, so all are linear.
static void verify_handler_chains(DogVerifier *verifier) {
    const DogFunction *function = verifier->function;
    uint32_t *walks = DOG_NEW_ARRAY(verifier->arena, uint32_t, function->instruction_count);
    for (uint32_t first = 0; first < function->instruction_count; first++) {
        uint32_t at = first;
        for (; at != DOG_NONE && walks[at] == 0; at = function->instructions[at].handler) {
            walks[at] = first + 1;
        }
        if (at == DOG_NONE || walks[at] != first + 1) continue;
        verifier->inspection->instruction = at;
        dog_refuse(verifier->inspection, "its handlers form a cycle");
    }
}

static void verify_columns(DogVerifier *verifier) {
    DogInspection *inspection = verifier->inspection;
    const DogFunction *function = verifier->function;
    bool has_handlers = false;
    for (uint32_t at = 0; at < function->instruction_count; at++) {
        const DogInstruction *instruction = &function->instructions[at];
        uint32_t handler = instruction->handler;
        inspection->instruction = at;
        if (instruction->inlined != DOG_NONE && instruction->inlined >= function->inlined_count) {
            dog_refuse(inspection, "it comes from an inlined call that does not exist");
        }
        if (handler == DOG_NONE) continue;
        if (handler >= function->instruction_count || !dog_verify_is_landing(verifier, handler) ||
            dog_verify_unit_at(verifier, handler) != dog_verify_unit_at(verifier, at)) {
            dog_refuse(inspection, "its handler, %u, is not a catch or finally of its unit",
                       handler);
        }
        has_handlers = true;
    }
    if (has_handlers) verify_handler_chains(verifier);
    inspection->instruction = DOG_NONE;
}

void dog_verify_tables(DogVerifier *verifier) {
    verify_frame(verifier);
    verify_units(verifier);
    verify_stretches(verifier);
    verify_labels(verifier);
    verify_inlined_calls(verifier);
    verify_variables(verifier);
    verify_columns(verifier);
}
