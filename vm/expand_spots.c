// vm/expand_spots.c: where operands are at run time.
#include "vm/expander.h"

#include "vm/vm.h"

// Beyond this, offsets would not fit a step. No stack could hold such a frame anyway.
enum { LARGEST_FRAME = 1 << 30 };

static DogSpot new_spot(DogWhere where, int32_t offset, const DogType *type) {
    return (DogSpot){.where = where,
                     .offset = offset,
                     .holder = DOG_NONE,
                     .is_real = type == &dog_type_double,
                     .type = type};
}

DogSpot dog_spot_constant(DogSlot value) {
    DogSpot spot = new_spot(DOG_IN_CONSTANT, 0, &dog_type_int);
    spot.constant[0] = value;
    return spot;
}

DogSpot dog_spot_int(int64_t value) { return dog_spot_constant((DogSlot){.integer = value}); }

DogSpot dog_spot_word(void) { return new_spot(DOG_IN_WORD, 0, &dog_type_int); }

DogSpot dog_spot_as_word(DogSpot spot) {
    spot.is_real = false;
    return spot;
}

DogSpot dog_spot_at(DogExpander *expander, int32_t offset, const DogType *type) {
    DogSpot spot = new_spot(DOG_IN_FRAME, offset, type);
    spot.holder = expander->is_stored.count;
    DOG_PUSH(expander->scratch, &expander->is_stored, false);
    return spot;
}

int32_t dog_expander_take_spare(DogExpander *expander, uint32_t slots) {
    if ((uint64_t)expander->spare + (uint64_t)slots * sizeof(DogSlot) > LARGEST_FRAME) {
        dog_arena_abandon(expander->scratch);
    }
    int32_t offset = expander->spare;
    expander->spare += dog_slot_bytes(slots);
    if (expander->spare > expander->need) expander->need = expander->spare;
    if (expander->spare > expander->size + dog_slot_offset(0)) {
        expander->settled_from = expander->drafts.count;
    }
    return offset;
}

DogSpot dog_spot_spare(DogExpander *expander, const DogType *type) {
    return dog_spot_at(expander, dog_expander_take_spare(expander, type->value.slot_count), type);
}

static DogSpot constant_spot(const DogExpander *expander, uint32_t index, const DogType *type) {
    DogSpot spot = new_spot(DOG_IN_CONSTANT, 0, type);
    dog_program_constant(expander->program, index, spot.constant);
    return spot;
}

static uint32_t index_of(const DogExpander *expander, const DogVariable *variable) {
    return (uint32_t)(variable - expander->function->variables);
}

DogSpot dog_spot_variable(const DogExpander *expander, const DogVariable *in_register) {
    DogSpot spot = new_spot(DOG_IN_FRAME, dog_slot_offset(in_register->slot), in_register->type);
    spot.holder = index_of(expander, in_register);
    return spot;
}

static DogSpot register_spot(DogExpander *expander, uint32_t slot, const DogType *type,
                             bool is_result) {
    const DogVariable *variable =
        is_result ? dog_occupancy_taker(&expander->slots, DOG_PLACE_REGISTER, slot)
                  : dog_occupancy_holder(&expander->slots, DOG_PLACE_REGISTER, slot);
    if (variable == NULL) return dog_spot_at(expander, dog_slot_offset(slot), type);
    DogSpot spot = new_spot(DOG_IN_FRAME, dog_slot_offset(slot), type);
    spot.holder = index_of(expander, variable);
    return spot;
}

static DogSpot record_spot(DogExpander *expander, DogOperand operand, const DogType *type) {
    const DogType *record = dog_program_type(
        expander->program,
        dog_occupancy_record(&expander->slots, expander->program->module, operand));
    bool is_set = dog_type_is_set(record);
    size_t offset = (is_set ? offsetof(DogSet, fields) : offsetof(DogRecord, fields)) +
                    operand.index * sizeof(DogSlot);
    DogSpot object =
        operand.place == DOG_PLACE_FILE
            ? dog_spot_constant((DogSlot){.set = expander->program->variables[operand.base]})
            : register_spot(expander, operand.place == DOG_PLACE_BOUND ? 0 : operand.base, record,
                            false);
    DogSpot spot = dog_spot_field(object, offset, type);
    if (is_set) spot.property = dog_set_property_at(record, operand.index);
    return spot;
}

DogSpot dog_spot_of(DogExpander *expander, uint32_t operand) {
    DogOperand from = expander->instruction->operands[operand];
    const DogType *type = expander->types[operand];
    // A type with no id is in no table: see bytecode/instruction.h.
    if (type->id != DOG_NONE) type = dog_program_type(expander->program, type);
    switch (from.place) {
    case DOG_PLACE_REGISTER:
        return register_spot(expander, from.index, type,
                             operand < expander->instruction->result_count);
    case DOG_PLACE_OUTPUT: return new_spot(DOG_IN_OUTPUTS, dog_slot_bytes(from.index), type);
    case DOG_PLACE_CONSTANT: return constant_spot(expander, from.index, type);
    default: return record_spot(expander, from, type);
    }
}

DogSpot dog_spot_slot(DogSpot spot, uint32_t slot) {
    spot.offset += dog_slot_bytes(slot);
    if (spot.where == DOG_IN_CONSTANT) {
        spot.constant[0] = slot < DOG_COUNT(spot.constant) ? spot.constant[slot] : (DogSlot){};
    }
    spot.type = &dog_type_int;
    spot.is_real = false;
    return spot;
}

DogSpot dog_spot_field(DogSpot object, size_t offset, const DogType *type) {
    DogSpot spot = new_spot(object.where == DOG_IN_CONSTANT ? DOG_IN_FILE : DOG_IN_OBJECT,
                            (int32_t)offset, type);
    spot.base = object.offset;
    spot.holder = object.holder;
    spot.constant[0] = object.constant[0];
    return spot;
}

DogSpot dog_spot_located(uint32_t slot, const DogType *type) {
    return new_spot(DOG_IN_LOCATED, dog_slot_bytes(slot), type);
}

DogSpot dog_spot_address(const DogSpot *spot) {
    if (spot->where == DOG_IN_FILE) return dog_spot_constant(spot->constant[0]);
    if (spot->where == DOG_IN_OUTPUTS) return new_spot(DOG_IS_OUTPUTS, 0, &dog_type_int);
    if (spot->where == DOG_IN_LOCATED) return dog_spot_word();
    DogSpot address = new_spot(DOG_IN_FRAME, spot->base, &dog_type_int);
    address.holder = spot->holder;
    return address;
}
