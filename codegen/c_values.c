// codegen/c_values.c: operands as C expressions, and moving values between places.
//
// Reading gives expressions, not copies, so they hold only until something is assigned.
#include <inttypes.h>

#include "codegen/c_writer.h"

static const char *const slot_members[] = {"integer", "real", "object"};

DogLeafKind dog_c_leaf_kind(uint8_t slot_kind) {
    if (slot_kind == DOG_SLOT_DOUBLE) return DOG_LEAF_REAL;
    bool is_integer = slot_kind == DOG_SLOT_BITS || slot_kind == DOG_SLOT_ANY_VALUE;
    return is_integer ? DOG_LEAF_INTEGER : DOG_LEAF_POINTER;
}

const char *dog_c_declarator(DogLeafKind kind) {
    return kind == DOG_LEAF_INTEGER ? "int64_t " : kind == DOG_LEAF_REAL ? "double " : "void *";
}

const char *dog_c_as(DogCWriter *w, DogLeaf leaf, DogLeafKind kind) {
    if (leaf.kind == kind || strcmp(leaf.text, "0") == 0) return leaf.text;
    return dog_c_text(w, "((DogSlot){.%s = %s}.%s)", slot_members[leaf.kind], leaf.text,
                      slot_members[kind]);
}

DogLeaves dog_c_leaves(DogCWriter *w, uint32_t count) {
    return (DogLeaves){count, DOG_NEW_ARRAY(w->passing, DogLeaf, count)};
}

DogLeaves dog_c_single(DogCWriter *w, DogLeafKind kind, const char *text) {
    DogLeaves value = dog_c_leaves(w, 1);
    value.items[0] = (DogLeaf){kind, text};
    return value;
}

DogLeaves dog_c_part(DogLeaves whole, uint32_t first, uint32_t count) {
    return (DogLeaves){count, whole.items + first};
}

DogLeaves dog_c_join(DogCWriter *w, DogLeaves first, DogLeaves second) {
    DogLeaves both = dog_c_leaves(w, first.count + second.count);
    for (uint32_t i = 0; i < both.count; i++) {
        both.items[i] = i < first.count ? first.items[i] : second.items[i - first.count];
    }
    return both;
}

DogLeaves dog_c_zero(DogCWriter *w, uint32_t count) {
    DogLeaves zero = dog_c_leaves(w, count);
    for (uint32_t i = 0; i < count; i++) zero.items[i] = (DogLeaf){DOG_LEAF_INTEGER, "0"};
    return zero;
}

DogLeaves dog_c_in_slots(DogCWriter *w, const char *slots, const DogType *const *types,
                         uint32_t count) {
    DogLeaves place = dog_c_leaves(w, (uint32_t)dog_type_count_slots(types, count));
    uint32_t at = 0;
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t slot = 0; slot < types[i]->value.slot_count; slot++, at++) {
            DogLeafKind kind = dog_c_leaf_kind(types[i]->value.slots[slot]);
            place.items[at] =
                (DogLeaf){kind, dog_c_text(w, "%s[%u].%s", slots, at, slot_members[kind])};
        }
    }
    return place;
}

DogLeaves dog_c_members(DogCWriter *w, const char *before, const DogLayout *layout, uint32_t first,
                        uint32_t count) {
    DogLeaves place = dog_c_leaves(w, count);
    for (uint32_t i = 0; i < count; i++) {
        place.items[i] = (DogLeaf){dog_c_leaf_kind(layout->slots[first + i]),
                                   dog_c_text(w, "%ss%u", before, first + i)};
    }
    return place;
}

static uint32_t index_of(const DogCWriter *w, const DogVariable *variable) {
    return (uint32_t)(variable - w->function->variables);
}

static DogLeaves some_locals(DogCWriter *w, const DogVariable *variable, uint32_t first,
                             uint32_t count) {
    return dog_c_members(w, dog_c_text(w, "v%u", index_of(w, variable)), &variable->type->value,
                         first, count);
}

DogLeaves dog_c_locals(DogCWriter *w, const DogVariable *variable) {
    return some_locals(w, variable, 0, variable->type->value.slot_count);
}

static DogLeaves some_fields(DogCWriter *w, const DogType *record, const char *object,
                             uint32_t first, uint32_t count) {
    if (w->pass == DOG_C_REHEARSAL) w->whole->shapes[record->id] = record;
    const char *before =
        dog_c_text(w, "DOG_%s(%u, %s)->", dog_type_is_set(record) ? "PROPERTIES" : "FIELDS",
                   record->id, object);
    return dog_c_members(w, before, &record->body, first, count);
}

DogLeaves dog_c_fields(DogCWriter *w, const DogType *record, const char *object) {
    return some_fields(w, record, object, 0,
                       record->field_count == 0 ? 0 : record->body.slot_count);
}

DogLeaves dog_c_hold(DogCWriter *w, DogLeaves value) {
    DogLeaves held = dog_c_leaves(w, value.count);
    for (uint32_t i = 0; i < value.count; i++) {
        DogLeaf leaf = value.items[i];
        held.items[i] = (DogLeaf){leaf.kind, dog_c_text(w, "t%u", w->temporaries++)};
        dog_c_line(w, "%s%s = %s;", dog_c_declarator(leaf.kind), held.items[i].text, leaf.text);
    }
    return held;
}

void dog_c_fill_slots(DogCWriter *w, const char *slots, DogLeaves value) {
    for (uint32_t i = 0; i < value.count; i++) {
        DogLeaf leaf = value.items[i];
        dog_c_line(w, "%s[%u].%s = %s;", slots, i, slot_members[leaf.kind], leaf.text);
    }
}

const char *dog_c_spread(DogCWriter *w, DogLeaves value) {
    if (value.count == 0) return "NULL";
    const char *slots = dog_c_text(w, "t%u", w->temporaries++);
    dog_c_line(w, "DogSlot %s[%u];", slots, value.count);
    dog_c_fill_slots(w, slots, value);
    return slots;
}

void dog_c_assign(DogCWriter *w, DogLeaves place, DogLeaves value) {
    for (uint32_t i = 0; i < place.count; i++) {
        DogLeaf leaf = place.items[i];
        dog_c_line(w, "%s = %s;", leaf.text, dog_c_as(w, value.items[i], leaf.kind));
    }
}

void dog_c_barrier(DogCWriter *w, DogLeaves place, const DogType *type) {
    if (!type->value.has_references) return;
    if (place.count == 1) {
        dog_c_line(w, "dog_barrier(vm, %s);", place.items[0].text);
        return;
    }
    dog_c_line(w, "dog_barrier_values(vm, &((const DogType *)%s)->value, (DogSlot *)&%s, 1);",
               dog_c_type(w, type), place.items[0].text);
}

void dog_c_overwrite(DogCWriter *w, DogLeaves place, const DogType *type, DogLeaves value) {
    dog_c_barrier(w, place, type);
    dog_c_assign(w, place, value);
}

static DogLeaves in_frame(DogCWriter *w, const DogVariable *variable) {
    const char *area = variable->place == DOG_PLACE_OUTPUT ? "outputs" : "slots";
    return dog_c_in_slots(w, dog_c_text(w, "(frame->%s + %u)", area, variable->slot),
                          &variable->type, 1);
}

// Unless the function may be suspended, only the collector reads its frame.
static void store_slots(DogCWriter *w, const DogVariable *variable, uint32_t first,
                        uint32_t count) {
    DogLeaves place = in_frame(w, variable), locals = dog_c_locals(w, variable);
    for (uint32_t i = first; i < first + count; i++) {
        uint8_t kind = variable->type->value.slots[i];
        bool is_number = kind == DOG_SLOT_BITS || kind == DOG_SLOT_DOUBLE;
        if (is_number && w->plan->framing != DOG_FRAMING_RESUMABLE) continue;
        dog_c_assign(w, dog_c_part(place, i, 1), dog_c_part(locals, i, 1));
    }
}

void dog_c_store_variable(DogCWriter *w, const DogVariable *variable) {
    store_slots(w, variable, 0, variable->type->value.slot_count);
}

void dog_c_load_variable(DogCWriter *w, const DogVariable *variable) {
    dog_c_assign(w, dog_c_locals(w, variable), in_frame(w, variable));
}

const DogVariable *dog_c_next_live(const DogCWriter *w, uint32_t *slot) {
    for (; *slot < w->function->frame_size + w->slots.output_size; ++*slot) {
        const DogVariable *variable = w->slots.now[*slot];
        if (variable == NULL) continue;
        *slot += variable->type->value.slot_count;
        return variable;
    }
    return NULL;
}

static DogLeaf integer_leaf(DogCWriter *w, int64_t value) {
    if (value == INT64_MIN) return (DogLeaf){DOG_LEAF_INTEGER, "INT64_MIN"};
    return (DogLeaf){DOG_LEAF_INTEGER, dog_c_text(w, "INT64_C(%" PRId64 ")", value)};
}

static DogLeaves read_constant(DogCWriter *w, uint32_t index, uint32_t count) {
    const DogConstant *constant = &w->module->constants[index];
    DogLeaves value = dog_c_zero(w, count);
    switch (constant->type->kind) {
    case DOG_TYPE_OPTIONAL:
    case DOG_TYPE_ANY: break;
    case DOG_TYPE_INT128:
        value.items[0] = integer_leaf(w, (int64_t)constant->wide);
        value.items[1] = integer_leaf(w, (int64_t)(constant->wide >> 64));
        break;
    case DOG_TYPE_DOUBLE: // by its bits, so that no reading or writing of digits can change it
        value.items[0] = (DogLeaf){DOG_LEAF_REAL,
                                   dog_c_as(w, integer_leaf(w, constant->integer), DOG_LEAF_REAL)};
        break;
    case DOG_TYPE_STRING:
        value.items[0] =
            (DogLeaf){DOG_LEAF_POINTER, dog_c_link(w, w->whole->sections.strings, index)};
        break;
    default: value.items[0] = integer_leaf(w, constant->integer); break;
    }
    return value;
}

static DogLeaves read_register(DogCWriter *w, DogPlace place, uint32_t slot, uint32_t count) {
    const DogVariable *holder = dog_occupancy_holder(&w->slots, place, slot);
    return some_locals(w, holder, slot - holder->slot, count);
}

static void check_initialised(DogCWriter *w, const DogCMember *member) {
    dog_c_line(w, "if (DOG_UNLIKELY(!DOG_IS_INITIALISED(%u, %s, %u))) {", member->record->id,
               member->object, member->field);
    dog_c_line(w, "dog_native_fail_variable(vm, %s, %s, %u);", dog_c_site(w), member->object,
               member->field);
    dog_c_line(w, "goto %s;", dog_c_catcher(w, w->slots.at));
    dog_c_line(w, "}");
}

static DogCMember find_member(DogCWriter *w, DogOperand operand, uint32_t count) {
    DogCMember member = {.record = dog_occupancy_record(&w->slots, w->module, operand),
                         .offset = operand.index};
    member.field =
        (uint32_t)(dog_type_field_at(member.record, operand.index) - member.record->fields);
    if (operand.place == DOG_PLACE_FILE) {
        member.object = dog_c_link(w, w->whole->sections.variables, operand.base);
        check_initialised(w, &member);
    } else {
        uint32_t base = operand.place == DOG_PLACE_BOUND ? 0 : operand.base;
        member.object = read_register(w, DOG_PLACE_REGISTER, base, 1).items[0].text;
    }
    member.place = some_fields(w, member.record, member.object, operand.index, count);
    return member;
}

DogLeaves dog_c_read(DogCWriter *w, uint32_t operand) {
    DogOperand from = w->instruction->operands[operand];
    uint32_t count = w->types[operand]->value.slot_count;
    if (from.place == DOG_PLACE_CONSTANT) return read_constant(w, from.index, count);
    if (dog_place_is_property(from.place)) return find_member(w, from, count).place;
    return read_register(w, from.place, from.index, count);
}

const char *dog_c_read_one(DogCWriter *w, uint32_t operand) {
    return dog_c_read(w, operand).items[0].text;
}

DogLeaves dog_c_inputs(DogCWriter *w, uint32_t first) {
    uint32_t end = w->instruction->operand_count;
    DogLeaves all = dog_c_leaves(w, (uint32_t)dog_type_count_slots(w->types + first, end - first));
    DogLeaf *next = all.items;
    for (uint32_t i = first; i < end; i++) {
        DogLeaves input = dog_c_read(w, i);
        for (uint32_t slot = 0; slot < input.count; slot++) *next++ = input.items[slot];
    }
    return all;
}

static void store_member(DogCWriter *w, DogOperand to, const DogType *type, DogLeaves value) {
    DogCMember member = find_member(w, to, value.count);
    if (!dog_type_is_set(member.record)) {
        dog_c_overwrite(w, member.place, type, value);
    } else if (member.record->fields[member.field].handler_count != 0) {
        dog_c_store_watched(w, &member, type, value);
    } else {
        dog_c_line(w, "if (DOG_UNLIKELY(dog_native_is_watched(%s, %u))) {", member.object,
                   member.field);
        dog_c_store_watched(w, &member, type, value);
        dog_c_line(w, "} else {");
        dog_c_overwrite(w, member.place, type, value);
        dog_c_line(w, "}");
    }
}

// A loop's counter is the one input that is written too.
static void give_held(DogCWriter *w, uint32_t operand, DogLeaves value) {
    DogOperand to = w->instruction->operands[operand];
    if (dog_place_is_property(to.place)) {
        store_member(w, to, w->types[operand], value);
        return;
    }
    const DogVariable *variable = operand < w->instruction->result_count
                                      ? dog_occupancy_taker(&w->slots, to.place, to.index)
                                      : dog_occupancy_holder(&w->slots, to.place, to.index);
    if (variable == NULL) return;
    uint32_t first = to.index - variable->slot;
    dog_c_assign(w, some_locals(w, variable, first, value.count), value);
    if (w->plan->stored[index_of(w, variable)] == '1' &&
        w->plan->framing != DOG_FRAMING_ON_DEMAND) {
        store_slots(w, variable, first, value.count);
    }
}

// The result may share slots with what it is made of.
void dog_c_give(DogCWriter *w, uint32_t operand, DogLeaves value) {
    bool is_simple =
        value.count == 1 && !dog_place_is_property(w->instruction->operands[operand].place);
    give_held(w, operand, is_simple ? value : dog_c_hold(w, value));
}

void dog_c_give_integer(DogCWriter *w, const char *text) {
    dog_c_give(w, 0, dog_c_single(w, DOG_LEAF_INTEGER, text));
}

void dog_c_give_results(DogCWriter *w, DogLeaves values) {
    uint32_t first = 0;
    for (uint32_t i = 0; i < w->instruction->result_count; i++) {
        uint32_t count = w->types[i]->value.slot_count;
        give_held(w, i, dog_c_part(values, first, count));
        first += count;
    }
}
