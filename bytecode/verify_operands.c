// bytecode/verify_operands.c: the rules for what one instruction reads and writes.
#include "bytecode/verifier.h"

bool dog_verify_has_part(DogInspection *inspection, const DogType *whole, uint32_t offset,
                         const DogType *type, bool is_written) {
    if (DOG_LIKELY(whole == type && offset == 0)) return true;
    dog_verify_weigh(inspection, whole);
    if (is_written) dog_verify_weigh(inspection, type);
    for (const DogType *part = whole; part != NULL; part = dog_type_inner_part(part, &offset)) {
        if (offset != 0) continue;
        if (is_written ? dog_type_fits(type, part) : dog_type_fits(part, type)) return true;
    }
    return false;
}

[[noreturn]] static void refuse_operand(DogVerifier *verifier, uint32_t position,
                                        const char *fault) {
    DogOperand operand = verifier->instruction->operands[position];
    dog_refuse(verifier->inspection, "operand %u (%c%u) %s", position + 1,
               dog_place_letter(operand.place), operand.index, fault);
}

[[noreturn]] static void refuse_type(DogVerifier *verifier, uint32_t position, const DogType *type,
                                     const char *found) {
    bool is_written = position < verifier->instruction->result_count;
    refuse_operand(verifier, position,
                   dog_arena_format(verifier->arena, "is %s as %s, but is %s",
                                    is_written ? "written" : "read",
                                    dog_type_text(verifier->arena, type), found));
}

static bool is_in_frame(DogPlace place) { return place <= DOG_PLACE_OUTPUT; }

static bool is_loop(const DogInstruction *instruction) {
    return dog_operations[instruction->op].forms == DOG_FORMS_LOOP;
}

static bool may_have_place(const DogInstruction *instruction, uint32_t position,
                           const DogType *type) {
    DogPlace place = instruction->operands[position].place;
    if (type == NULL || place == DOG_PLACE_LABEL) return type == NULL && place == DOG_PLACE_LABEL;
    if (position == 0 && instruction->op == DOG_OP_INITIALISE) return place == DOG_PLACE_FILE;
    if (position == 0 && is_loop(instruction)) return place == DOG_PLACE_REGISTER;
    if (place == DOG_PLACE_CONSTANT) return position >= instruction->result_count;
    return is_in_frame(place) || dog_operations[instruction->op].forms <= DOG_FORMS_COMPARISON;
}

static void require_slots(DogVerifier *verifier, uint32_t position, const DogType *type) {
    DogOperand operand = verifier->instruction->operands[position];
    uint32_t size = dog_occupancy_size(&verifier->slots, operand.place);
    if ((uint64_t)operand.index + type->value.slot_count > size) {
        refuse_operand(verifier, position, "is past the last slot");
    }
}

static void verify_frame_input(DogVerifier *verifier, uint32_t position, const DogType *type) {
    DogOperand operand = verifier->instruction->operands[position];
    require_slots(verifier, position, type);
    const DogVariable *holder =
        dog_occupancy_holder(&verifier->slots, operand.place, operand.index);
    if (holder == NULL) refuse_operand(verifier, position, "is read, but holds no value");
    uint32_t offset = operand.index - holder->slot;
    // A loop writes its counter too, so a bool or an enum will not do for it.
    bool is_counter = position == 0 && is_loop(verifier->instruction);
    if (!dog_verify_has_part(verifier->inspection, holder->type, offset, type, is_counter)) {
        refuse_type(verifier, position, type, dog_verify_describe(verifier, holder));
    }
}

static void verify_dropped_result(DogVerifier *verifier, uint32_t position, const DogType *type) {
    DogOperand operand = verifier->instruction->operands[position];
    uint32_t size = type->value.slot_count;
    dog_inspection_spend(verifier->inspection, size);
    for (uint32_t i = 1; i < size; i++) {
        const DogVariable *taker =
            dog_occupancy_taker(&verifier->slots, operand.place, operand.index + i);
        if (taker != NULL) {
            refuse_type(verifier, position, type, dog_verify_describe(verifier, taker));
        }
    }
    uint32_t unit = dog_verify_unit_at(verifier, verifier->slots.at);
    if (!dog_verify_owns(verifier, unit, operand.place, operand.index, size)) {
        refuse_operand(verifier, position, "is written, but belongs to another unit");
    }
}

// Returns whether the result gives a variable that held nothing its value.
static bool verify_frame_result(DogVerifier *verifier, uint32_t position, const DogType *type) {
    const DogInstruction *instruction = verifier->instruction;
    DogOperand operand = instruction->operands[position];
    require_slots(verifier, position, type);
    const DogVariable *taker = dog_occupancy_taker(&verifier->slots, operand.place, operand.index);
    if (taker == NULL) {
        verify_dropped_result(verifier, position, type);
        return false;
    }
    if (!dog_verify_has_part(verifier->inspection, taker->type, operand.index - taker->slot, type,
                             true)) {
        refuse_type(verifier, position, type, dog_verify_describe(verifier, taker));
    }
    bool is_whole = type->value.slot_count == taker->type->value.slot_count;
    bool was_live = dog_occupancy_holder(&verifier->slots, operand.place, operand.index) == taker;
    if (dog_op_is_call(instruction->op) && (!is_whole || taker->is_shared)) {
        refuse_operand(verifier, position, "takes a call's result, but is shared or only a part");
    }
    if (!is_whole && !was_live) {
        refuse_operand(verifier, position, "is a part of a struct that holds no value");
    }
    return !was_live;
}

static const DogType *verify_record(DogVerifier *verifier, uint32_t position) {
    const DogFunction *function = verifier->function;
    DogOperand operand = verifier->instruction->operands[position];
    if (operand.place == DOG_PLACE_FILE) {
        if (operand.base >= verifier->module->file_count) {
            refuse_operand(verifier, position, "is in a file that does not exist");
        }
    } else if (operand.base < function->frame_size && verifier->slots.now[operand.base] != NULL) {
        dog_verify_weigh(verifier->inspection, verifier->slots.now[operand.base]->type);
    }
    const DogType *record = dog_occupancy_record(&verifier->slots, verifier->module, operand);
    if (record == NULL) {
        refuse_operand(verifier, position,
                       dog_arena_format(verifier->arena, "goes through R%u, which holds no object",
                                        operand.base));
    }
    if (operand.place == DOG_PLACE_BOUND &&
        (!dog_function_is_bound(function) || record != function->type->signature.parameters[0])) {
        refuse_operand(verifier, position, "needs R0 to be the function's receiver");
    }
    return record;
}

static void verify_property(DogVerifier *verifier, uint32_t position, const DogType *type) {
    const DogInstruction *instruction = verifier->instruction;
    DogOperand operand = instruction->operands[position];
    bool is_written = position < instruction->result_count;
    const DogType *record = verify_record(verifier, position);
    const DogField *field = dog_type_field_at(record, operand.index);
    if (field == NULL) refuse_operand(verifier, position, "is past the last field");
    uint32_t offset = operand.index - field->offset;
    bool is_first_value = is_written && instruction->op == DOG_OP_INITIALISE;
    if (!dog_verify_has_part(verifier->inspection, field->type, offset, type, is_written) ||
        (is_first_value && type->value.slot_count != field->type->value.slot_count)) {
        refuse_type(verifier, position, type,
                    dog_arena_format(verifier->arena, "in the field '%.200s' of type %s",
                                     field->name, dog_type_text(verifier->arena, field->type)));
    }
    if (!is_written || is_first_value) return;
    if (field->is_let || field->is_table) {
        refuse_operand(verifier, position, "is written, but is a let or a table property");
    }
    verifier->stores_to_set = record->kind == DOG_TYPE_PROPS;
}

static void verify_constant(DogVerifier *verifier, uint32_t position, const DogType *type) {
    uint32_t index = verifier->instruction->operands[position].index;
    if (index >= verifier->module->constant_count) {
        refuse_operand(verifier, position, "does not exist");
    }
    const DogType *actual = verifier->module->constants[index].type;
    dog_verify_weigh(verifier->inspection, actual);
    if (!dog_type_fits(actual, type)) {
        refuse_type(verifier, position, type, dog_type_text(verifier->arena, actual));
    }
}

// The callee is given one address for all its results, and may be interrupted while it writes them.
static void verify_call_results(DogVerifier *verifier, const DogType *const *types) {
    const DogInstruction *call = verifier->instruction;
    DogOperand first = call->operands[0];
    uint32_t end = first.index;
    for (uint32_t i = 0; i < call->result_count; i++) {
        if (call->operands[i].place != first.place || call->operands[i].index != end) {
            refuse_operand(verifier, i, "does not follow the result before it");
        }
        end += types[i]->value.slot_count;
    }
    if (verifier->shared_count == 0) return;
    dog_inspection_spend(verifier->inspection, end - first.index);
    for (uint32_t slot = first.index; slot < end; slot++) {
        const DogVariable *holder = dog_occupancy_holder(&verifier->slots, first.place, slot);
        if (holder == NULL || !holder->is_shared) continue;
        dog_refuse(verifier->inspection, "its results overlap %s, which is shared",
                   dog_verify_describe(verifier, holder));
    }
}

static bool is_result(const DogInstruction *instruction, const DogVariable *variable) {
    for (uint32_t i = 0; i < instruction->result_count; i++) {
        DogOperand result = instruction->operands[i];
        if (result.place == variable->place && result.index == variable->slot) return true;
    }
    return false;
}

// Results never overlap, so if they begin as many variables as begin next, they begin them all.
static void verify_beginnings(DogVerifier *verifier, uint32_t begun) {
    const DogTenures *starts = &verifier->slots.starts;
    uint32_t next = verifier->slots.at + 1;
    if (dog_operations[verifier->instruction->op].effects & DOG_EFFECT_ENDS) return;
    if (begun == starts->first[next + 1] - starts->first[next]) return;
    const DogTenure *tenure = &starts->items[starts->first[next]];
    dog_inspection_spend(verifier->inspection,
                         (uint64_t)begun * verifier->instruction->result_count);
    for (; begun > 0 && is_result(verifier->instruction, tenure->variable); begun--) tenure++;
    dog_refuse(verifier->inspection, "%s is live after it, but has not been written",
               dog_verify_describe(verifier, tenure->variable));
}

void dog_verify_operands(DogVerifier *verifier, const DogType *const *types) {
    const DogInstruction *instruction = verifier->instruction;
    uint32_t begun = 0;
    verifier->stores_to_set = false;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        DogPlace place = instruction->operands[i].place;
        if (!may_have_place(instruction, i, types[i])) {
            refuse_operand(verifier, i, "has a place that the operation does not take");
        }
        if (is_in_frame(place) && i < instruction->result_count) {
            begun += verify_frame_result(verifier, i, types[i]);
        } else if (is_in_frame(place)) {
            verify_frame_input(verifier, i, types[i]);
        } else if (place == DOG_PLACE_CONSTANT) {
            verify_constant(verifier, i, types[i]);
        } else if (place != DOG_PLACE_LABEL) {
            verify_property(verifier, i, types[i]);
        }
    }
    if (dog_op_is_call(instruction->op) && instruction->result_count > 0) {
        verify_call_results(verifier, types);
    }
    verify_beginnings(verifier, begun);
}
