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

const char *dog_c_as(DogCWriter *writer, DogLeaf leaf, DogLeafKind kind) {
    if (leaf.kind == kind || strcmp(leaf.text, "0") == 0) return leaf.text;
    return dog_c_text(writer, "((DogSlot){.%s = %s}.%s)", slot_members[leaf.kind], leaf.text,
                      slot_members[kind]);
}

const char *dog_c_word(DogCWriter *writer, DogLeaf leaf) {
    return dog_c_text(writer, "(DogSlot){.integer = %s}", dog_c_as(writer, leaf, DOG_LEAF_INTEGER));
}

DogLeaves dog_c_leaves(DogCWriter *writer, uint32_t count) {
    return (DogLeaves){count, DOG_NEW_ARRAY(writer->passing, DogLeaf, count)};
}

DogLeaves dog_c_single(DogCWriter *writer, DogLeafKind kind, const char *text) {
    DogLeaves value = dog_c_leaves(writer, 1);
    value.items[0] = (DogLeaf){kind, text};
    return value;
}

DogLeaves dog_c_part(DogLeaves whole, uint32_t first, uint32_t count) {
    return (DogLeaves){count, whole.items + first};
}

DogLeaves dog_c_join(DogCWriter *writer, DogLeaves first, DogLeaves second) {
    DogLeaves both = dog_c_leaves(writer, first.count + second.count);
    for (uint32_t i = 0; i < both.count; i++) {
        both.items[i] = i < first.count ? first.items[i] : second.items[i - first.count];
    }
    return both;
}

DogLeaves dog_c_zero(DogCWriter *writer, uint32_t count) {
    DogLeaves zero = dog_c_leaves(writer, count);
    for (uint32_t i = 0; i < count; i++) zero.items[i] = (DogLeaf){DOG_LEAF_INTEGER, "0"};
    return zero;
}

DogLeaves dog_c_wrap(DogCWriter *writer, DogLeaves value, const DogType *type) {
    bool has_tag = type->value.slot_count != value.count;
    return has_tag ? dog_c_join(writer, dog_c_single(writer, DOG_LEAF_INTEGER, "1"), value) : value;
}

DogLeaves dog_c_in_slots(DogCWriter *writer, const char *slots, const DogType *const *types,
                         uint32_t count) {
    DogLeaves place = dog_c_leaves(writer, (uint32_t)dog_type_count_slots(types, count));
    uint32_t at = 0;
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t slot = 0; slot < types[i]->value.slot_count; slot++, at++) {
            DogLeafKind kind = dog_c_leaf_kind(types[i]->value.slots[slot]);
            place.items[at] =
                (DogLeaf){kind, dog_c_text(writer, "%s[%u].%s", slots, at, slot_members[kind])};
        }
    }
    return place;
}

DogLeaves dog_c_members(DogCWriter *writer, const char *before, const DogLayout *layout,
                        uint32_t first, uint32_t count) {
    DogLeaves place = dog_c_leaves(writer, count);
    for (uint32_t i = 0; i < count; i++) {
        place.items[i] = (DogLeaf){dog_c_leaf_kind(layout->slots[first + i]),
                                   dog_c_text(writer, "%ss%u", before, first + i)};
    }
    return place;
}

static uint32_t index_of(const DogCWriter *writer, const DogVariable *variable) {
    return (uint32_t)(variable - writer->function->variables);
}

static DogLeaves some_locals(DogCWriter *writer, const DogVariable *variable, uint32_t first,
                             uint32_t count) {
    return dog_c_members(writer, dog_c_text(writer, "v%u", index_of(writer, variable)),
                         &variable->type->value, first, count);
}

DogLeaves dog_c_locals(DogCWriter *writer, const DogVariable *variable) {
    return some_locals(writer, variable, 0, variable->type->value.slot_count);
}

static DogLeaves some_fields(DogCWriter *writer, const DogType *record, const char *object,
                             uint32_t first, uint32_t count) {
    if (writer->pass == DOG_C_REHEARSAL) writer->whole->shapes[record->id] = record;
    const char *before =
        dog_c_text(writer, "DOG_%s(%u, %s)->", dog_type_is_set(record) ? "PROPERTIES" : "FIELDS",
                   record->id, object);
    return dog_c_members(writer, before, &record->body, first, count);
}

DogLeaves dog_c_fields(DogCWriter *writer, const DogType *record, const char *object) {
    return some_fields(writer, record, object, 0,
                       record->field_count == 0 ? 0 : record->body.slot_count);
}

// Copies a value into new locals.
static DogLeaves hold(DogCWriter *writer, DogLeaves value) {
    DogLeaves held = dog_c_leaves(writer, value.count);
    for (uint32_t i = 0; i < value.count; i++) {
        DogLeaf leaf = value.items[i];
        held.items[i] = (DogLeaf){leaf.kind, dog_c_text(writer, "t%u", writer->temporaries++)};
        dog_c_line(writer, "%s%s = %s;", dog_c_declarator(leaf.kind), held.items[i].text,
                   leaf.text);
    }
    return held;
}

void dog_c_fill_slots(DogCWriter *writer, const char *slots, DogLeaves value) {
    for (uint32_t i = 0; i < value.count; i++) {
        DogLeaf leaf = value.items[i];
        dog_c_line(writer, "%s[%u].%s = %s;", slots, i, slot_members[leaf.kind], leaf.text);
    }
}

const char *dog_c_spread(DogCWriter *writer, DogLeaves value) {
    if (value.count == 0) return "NULL";
    const char *slots = dog_c_text(writer, "t%u", writer->temporaries++);
    dog_c_line(writer, "DogSlot %s[%u];", slots, value.count);
    dog_c_fill_slots(writer, slots, value);
    return slots;
}

void dog_c_assign(DogCWriter *writer, DogLeaves place, DogLeaves value) {
    for (uint32_t i = 0; i < place.count; i++) {
        DogLeaf leaf = place.items[i];
        dog_c_line(writer, "%s = %s;", leaf.text, dog_c_as(writer, value.items[i], leaf.kind));
    }
}

void dog_c_barrier(DogCWriter *writer, DogLeaves place, const DogType *type) {
    if (!type->value.has_references) return;
    if (place.count == 1) {
        dog_c_line(writer, "dog_barrier(vm, %s);", place.items[0].text);
        return;
    }
    dog_c_line(writer, "dog_barrier_values(vm, &((const DogType *)%s)->value, (DogSlot *)&%s, 1);",
               dog_c_type(writer, type), place.items[0].text);
}

void dog_c_overwrite(DogCWriter *writer, DogLeaves place, const DogType *type, DogLeaves value) {
    dog_c_barrier(writer, place, type);
    dog_c_assign(writer, place, value);
}

static DogLeaves in_frame(DogCWriter *writer, const DogVariable *variable) {
    const char *area = variable->place == DOG_PLACE_OUTPUT ? "outputs" : "slots";
    return dog_c_in_slots(writer, dog_c_text(writer, "(frame->%s + %u)", area, variable->slot),
                          &variable->type, 1);
}

// Unless the function may be suspended, only the collector reads its frame.
static void store_slots(DogCWriter *writer, const DogVariable *variable, uint32_t first,
                        uint32_t count) {
    DogLeaves place = in_frame(writer, variable), locals = dog_c_locals(writer, variable);
    for (uint32_t i = first; i < first + count; i++) {
        uint8_t kind = variable->type->value.slots[i];
        bool is_number = kind == DOG_SLOT_BITS || kind == DOG_SLOT_DOUBLE;
        if (is_number && writer->plan->framing != DOG_FRAMING_RESUMABLE) continue;
        dog_c_assign(writer, dog_c_part(place, i, 1), dog_c_part(locals, i, 1));
    }
}

void dog_c_store_variable(DogCWriter *writer, const DogVariable *variable) {
    store_slots(writer, variable, 0, variable->type->value.slot_count);
}

void dog_c_load_variable(DogCWriter *writer, const DogVariable *variable) {
    dog_c_assign(writer, dog_c_locals(writer, variable), in_frame(writer, variable));
}

const DogVariable *dog_c_next_live(const DogCWriter *writer, uint32_t *slot) {
    for (; *slot < writer->function->frame_size + writer->slots.output_size; ++*slot) {
        const DogVariable *variable = writer->slots.now[*slot];
        if (variable == NULL) continue;
        *slot += variable->type->value.slot_count;
        return variable;
    }
    return NULL;
}

static DogLeaf integer_leaf(DogCWriter *writer, int64_t value) {
    if (value == INT64_MIN) return (DogLeaf){DOG_LEAF_INTEGER, "INT64_MIN"};
    return (DogLeaf){DOG_LEAF_INTEGER, dog_c_text(writer, "INT64_C(%" PRId64 ")", value)};
}

static DogLeaves read_constant(DogCWriter *writer, uint32_t index, uint32_t count) {
    const DogConstant *constant = &writer->module->constants[index];
    DogLeaves value = dog_c_zero(writer, count);
    switch (constant->type->kind) {
    case DOG_TYPE_OPTIONAL:
    case DOG_TYPE_ANY: break;
    case DOG_TYPE_INT128:
        value.items[0] = integer_leaf(writer, (int64_t)constant->wide);
        value.items[1] = integer_leaf(writer, (int64_t)(constant->wide >> 64));
        break;
    case DOG_TYPE_DOUBLE: // by its bits, so that no reading or writing of digits can change it
        value.items[0] =
            (DogLeaf){DOG_LEAF_REAL,
                      dog_c_as(writer, integer_leaf(writer, constant->integer), DOG_LEAF_REAL)};
        break;
    case DOG_TYPE_STRING:
        value.items[0] =
            (DogLeaf){DOG_LEAF_POINTER, dog_c_link(writer, writer->whole->sections.strings, index)};
        break;
    default: value.items[0] = integer_leaf(writer, constant->integer); break;
    }
    return value;
}

static DogLeaves read_register(DogCWriter *writer, DogPlace place, uint32_t slot, uint32_t count) {
    const DogVariable *holder = dog_occupancy_holder(&writer->slots, place, slot);
    return some_locals(writer, holder, slot - holder->slot, count);
}

static void check_initialised(DogCWriter *writer, const DogCMember *member) {
    dog_c_line(writer, "if (DOG_UNLIKELY(!DOG_IS_INITIALISED(%u, %s, %u))) {", member->record->id,
               member->object, member->field);
    dog_c_line(writer, "dog_native_fail_variable(vm, %s, %s, %u);", dog_c_site(writer),
               member->object, member->field);
    dog_c_line(writer, "goto %s;", dog_c_catcher(writer, writer->slots.at));
    dog_c_line(writer, "}");
}

static DogCMember find_member(DogCWriter *writer, DogOperand operand, uint32_t count) {
    DogCMember member = {.record = dog_occupancy_record(&writer->slots, writer->module, operand),
                         .offset = operand.index};
    member.field =
        (uint32_t)(dog_type_field_at(member.record, operand.index) - member.record->fields);
    if (operand.place == DOG_PLACE_FILE) {
        member.object = dog_c_link(writer, writer->whole->sections.variables, operand.base);
        check_initialised(writer, &member);
    } else {
        uint32_t base = operand.place == DOG_PLACE_BOUND ? 0 : operand.base;
        member.object = read_register(writer, DOG_PLACE_REGISTER, base, 1).items[0].text;
    }
    member.place = some_fields(writer, member.record, member.object, operand.index, count);
    return member;
}

DogLeaves dog_c_read(DogCWriter *writer, uint32_t operand) {
    DogOperand from = writer->instruction->operands[operand];
    uint32_t count = writer->types[operand]->value.slot_count;
    if (from.place == DOG_PLACE_CONSTANT) return read_constant(writer, from.index, count);
    if (dog_place_is_property(from.place)) return find_member(writer, from, count).place;
    return read_register(writer, from.place, from.index, count);
}

const char *dog_c_read_one(DogCWriter *writer, uint32_t operand) {
    return dog_c_read(writer, operand).items[0].text;
}

DogLeaves dog_c_inputs(DogCWriter *writer, uint32_t first) {
    uint32_t end = writer->instruction->operand_count;
    DogLeaves all =
        dog_c_leaves(writer, (uint32_t)dog_type_count_slots(writer->types + first, end - first));
    DogLeaf *next = all.items;
    for (uint32_t i = first; i < end; i++) {
        DogLeaves input = dog_c_read(writer, i);
        for (uint32_t slot = 0; slot < input.count; slot++) *next++ = input.items[slot];
    }
    return all;
}

static void store_member(DogCWriter *writer, DogOperand to, const DogType *type, DogLeaves value) {
    DogCMember member = find_member(writer, to, value.count);
    if (!dog_type_is_set(member.record)) {
        dog_c_overwrite(writer, member.place, type, value);
    } else if (member.record->fields[member.field].handler_count != 0) {
        dog_c_store_watched(writer, &member, type, value);
    } else {
        dog_c_line(writer, "if (DOG_UNLIKELY(dog_native_is_watched(%s, %u))) {", member.object,
                   member.field);
        dog_c_store_watched(writer, &member, type, value);
        dog_c_line(writer, "} else {");
        dog_c_overwrite(writer, member.place, type, value);
        dog_c_line(writer, "}");
    }
}

// A loop's counter is the one input that is written too.
static void give_held(DogCWriter *writer, uint32_t operand, DogLeaves value) {
    DogOperand to = writer->instruction->operands[operand];
    if (dog_place_is_property(to.place)) {
        store_member(writer, to, writer->types[operand], value);
        return;
    }
    const DogVariable *variable = operand < writer->instruction->result_count
                                      ? dog_occupancy_taker(&writer->slots, to.place, to.index)
                                      : dog_occupancy_holder(&writer->slots, to.place, to.index);
    if (variable == NULL) return;
    uint32_t first = to.index - variable->slot;
    dog_c_assign(writer, some_locals(writer, variable, first, value.count), value);
    if (writer->plan->stored[index_of(writer, variable)] == '1' &&
        writer->plan->framing != DOG_FRAMING_ON_DEMAND) {
        store_slots(writer, variable, first, value.count);
    }
}

// The result may share slots with what it is made of.
void dog_c_give(DogCWriter *writer, uint32_t operand, DogLeaves value) {
    bool is_simple =
        value.count == 1 && !dog_place_is_property(writer->instruction->operands[operand].place);
    give_held(writer, operand, is_simple ? value : hold(writer, value));
}

void dog_c_give_integer(DogCWriter *writer, const char *text) {
    dog_c_give(writer, 0, dog_c_single(writer, DOG_LEAF_INTEGER, text));
}

void dog_c_give_results(DogCWriter *writer, DogLeaves values) {
    uint32_t first = 0;
    for (uint32_t i = 0; i < writer->instruction->result_count; i++) {
        uint32_t count = writer->types[i]->value.slot_count;
        give_held(writer, i, dog_c_part(values, first, count));
        first += count;
    }
}
