// codegen/c_collections.c: arrays, strings and tables.
#include "codegen/c_writer.h"

// The collection, and what follows it, are the instruction's first inputs.
static const char *input(DogCWriter *writer, uint32_t number) {
    return dog_c_read_one(writer, writer->instruction->result_count + number);
}

static void check_index(DogCWriter *writer, const char *index, const char *length) {
    dog_c_check(writer, dog_c_text(writer, "(uint64_t)%s < %s", index, length), "fail_index",
                dog_c_text(writer, "%s, %s", index, length));
}

static const char *elements_of(DogCWriter *writer, const DogType *type, const char *array) {
    if (writer->pass == DOG_C_REHEARSAL) writer->whole->shapes[type->id] = type;
    return dog_c_text(writer, "DOG_ELEMENTS(%u, %s)", type->id, array);
}

void dog_c_read_steady_arrays(DogCWriter *writer, uint32_t from, uint32_t target) {
    const DogCSteadyLoop *loop = writer->plan->flow.steady[target];
    bool is_entry = from == DOG_NONE || writer->plan->flow.steady[from] != loop;
    for (uint32_t i = 0; is_entry && loop != NULL && i < writer->function->variable_count; i++) {
        const DogVariable *variable = &writer->function->variables[i];
        if (variable->type->kind != DOG_TYPE_ARRAY || variable->place != DOG_PLACE_REGISTER ||
            !dog_c_is_steady(loop, variable->slot) || !dog_variable_is_live(variable, target)) {
            continue;
        }
        const char *array = dog_c_locals(writer, variable).items[0].text;
        dog_c_line(writer, "%s_length = ((DogArray *)%s)->length;", array, array);
        dog_c_line(writer, "%s_elements = %s;", array, elements_of(writer, variable->type, array));
    }
}

static bool is_steady(const DogCWriter *writer) {
    DogOperand array = writer->instruction->operands[writer->instruction->result_count];
    return array.place == DOG_PLACE_REGISTER &&
           dog_c_is_steady(writer->plan->flow.steady[writer->slots.at], array.index) &&
           dog_occupancy_holder(&writer->slots, array.place, array.index)->type ==
               writer->instruction->type;
}

static const char *length(DogCWriter *writer) {
    return is_steady(writer) ? dog_c_text(writer, "%s_length", input(writer, 0)) : "array->length";
}

// The part of type `part` at slot `first` of an element of `array`.
static DogLeaves element(DogCWriter *writer, const char *index, uint32_t first,
                         const DogType *part) {
    const DogType *type = writer->instruction->type;
    const char *elements = elements_of(writer, type, "array");
    if (is_steady(writer)) elements = dog_c_text(writer, "%s_elements", input(writer, 0));
    dog_c_line(writer, "struct element%u *element = (struct element%u *)%s + %s;", type->id,
               type->id, elements, index);
    return dog_c_members(writer, "element->", &type->element->value, first, part->value.slot_count);
}

static DogLeaves indexed_part(DogCWriter *writer) {
    check_index(writer, input(writer, 1), length(writer));
    return element(writer, input(writer, 1), writer->instruction->index, writer->instruction->part);
}

static void write_push(DogCWriter *writer, const DogType *type) {
    dog_c_line(writer, "if (DOG_UNLIKELY(array->length == array->capacity)) {");
    dog_c_save(writer, DOG_RARELY);
    dog_c_line(writer, "if (!dog_native_grow(vm, frame, array)) goto failed;");
    dog_c_line(writer, "}");
    dog_c_assign(writer, element(writer, "array->length++", 0, type), dog_c_read(writer, 1));
}

static void write_pop(DogCWriter *writer, const DogType *type) {
    dog_c_check_that(writer, "array->length != 0", "POP", "0");
    DogLeaves last = element(writer, "--array->length", 0, type);
    dog_c_barrier(writer, last, type);
    dog_c_give(writer, 0, last);
}

static void write_array(DogCWriter *writer) {
    const DogInstruction *instruction = writer->instruction;
    dog_c_line(writer, "DogArray *array = %s;", input(writer, 0));
    switch (instruction->op) {
    case DOG_OP_LENGTH_ARRAY:
        dog_c_give_integer(writer, dog_c_text(writer, "dog_native_length(%s)", length(writer)));
        break;
    case DOG_OP_GET_ARRAY: dog_c_give(writer, 0, indexed_part(writer)); break;
    case DOG_OP_SET_ARRAY: {
        DogLeaves place = indexed_part(writer);
        dog_c_overwrite(writer, place, instruction->part, dog_c_read(writer, 2));
        break;
    }
    case DOG_OP_PUSH_ARRAY: write_push(writer, instruction->type->element); break;
    case DOG_OP_POP_ARRAY: write_pop(writer, instruction->type->element); break;
    default:
        dog_c_check_that(writer,
                         dog_c_text(writer, "(int64_t)%s == %s", length(writer), input(writer, 1)),
                         "ARRAY_LOOP", "0");
        break;
    }
}

static void write_string(DogCWriter *writer) {
    dog_c_line(writer, "const DogString *string = %s;", input(writer, 0));
    if (writer->instruction->op == DOG_OP_LENGTH_STRING) {
        dog_c_give_integer(writer, "dog_native_length(string->length)");
        return;
    }
    check_index(writer, input(writer, 1), "string->length");
    dog_c_give_integer(writer,
                       dog_c_text(writer, "(unsigned char)string->bytes[%s]", input(writer, 1)));
}

// Reads the instruction's key, and pays for the strings in it.
static DogLeaves read_key(DogCWriter *writer) {
    DogLeaves key = dog_c_read(writer, writer->instruction->result_count + 1);
    for (uint32_t i = 0; i < key.count; i++) {
        if (writer->instruction->type->key->value.slots[i] != DOG_SLOT_STRING) continue;
        dog_c_line(writer, "dog_native_pay_for(vm, %s);", key.items[i].text);
    }
    return key;
}

// Declares `found`, the key's value or NULL, and gives the key's first slot.
static const char *look_up(DogCWriter *writer) {
    const DogLayout *layout = &writer->instruction->type->key->value;
    DogLeaves key = read_key(writer);
    const char *word = dog_c_word(writer, key.items[0]);
    if (layout->slot_count != 1 && !dog_c_has_strings(writer->instruction->type->key)) {
        dog_c_line(writer, "DogSlot *found = dog_table_find_words(vm, table, %s, %u);",
                   dog_c_spread(writer, key), key.count);
    } else if (layout->slot_count != 1) {
        dog_c_line(writer, "DogSlot *found = dog_table_find(vm, table, %s);",
                   dog_c_spread(writer, key));
    } else if (layout->slots[0] == DOG_SLOT_STRING) {
        dog_c_line(writer, "DogSlot *found = dog_table_find_string(vm, table, %s);",
                   key.items[0].text);
    } else {
        dog_c_line(writer, "DogSlot *found = dog_table_find_word(vm, table, %s);", word);
    }
    return word;
}

static DogLeaves found_part(DogCWriter *writer, uint32_t first, const DogType *part) {
    return dog_c_in_slots(writer, dog_c_text(writer, "(found + %u)", first), &part, 1);
}

static void write_get(DogCWriter *writer) {
    const char *key = look_up(writer);
    dog_c_check(writer, "found", "fail_key", dog_c_text(writer, "table, %s", key));
    dog_c_give(writer, 0,
               found_part(writer, writer->instruction->index, writer->instruction->part));
}

// The result is the element itself, or an optional of it.
static void write_get_or(DogCWriter *writer, DogLeaves fallback) {
    DogLeaves value = dog_c_wrap(writer, found_part(writer, 0, writer->instruction->type->element),
                                 writer->types[0]);
    look_up(writer);
    dog_c_line(writer, "if (found != NULL) {");
    dog_c_give(writer, 0, value);
    dog_c_line(writer, "} else {");
    dog_c_give(writer, 0, fallback);
    dog_c_line(writer, "}");
}

static void write_insertion(DogCWriter *writer) {
    const char *key = dog_c_spread(writer, dog_c_read(writer, 1)),
               *value = dog_c_spread(writer, dog_c_read(writer, 2));
    dog_c_save(writer, DOG_RARELY);
    dog_c_line(writer, "if (!dog_native_insert(vm, frame, table, %s, %s)) goto failed;", key,
               value);
}

// The last case of an `if`, for any table that has an owner.
static void write_general_store(DogCWriter *writer) {
    dog_c_line(writer, "{");
    dog_c_write_by_call(writer, DOG_RARELY);
    dog_c_line(writer, "}");
}

static void write_store(DogCWriter *writer, uint32_t first, const DogType *part) {
    const char *key = look_up(writer);
    DogLeaves value = dog_c_read(writer, 2);
    dog_c_line(writer, "if (found != NULL && table->owner == NULL) {");
    dog_c_overwrite(writer, found_part(writer, first, part), part, value);
    if (writer->instruction->op == DOG_OP_SET_TABLE) {
        dog_c_line(writer, "} else if (table->owner == NULL) {");
        write_insertion(writer);
    } else {
        dog_c_line(writer, "} else if (found == NULL) {");
        dog_c_check(writer, "found", "fail_key", dog_c_text(writer, "table, %s", key));
    }
    dog_c_line(writer, "} else");
    dog_c_fire_for_key(writer, key, value.items);
    write_general_store(writer);
}

static void write_removal(DogCWriter *writer) {
    dog_c_line(writer, "if (table->owner == NULL) {");
    dog_c_line(writer, "bool removed = dog_table_remove(vm, table, %s);",
               dog_c_spread(writer, read_key(writer)));
    dog_c_give_integer(writer, "removed");
    dog_c_line(writer, "} else {");
    dog_c_fire_for_key(writer, look_up(writer), NULL);
    write_general_store(writer);
    dog_c_line(writer, "}");
}

static void write_at_position(DogCWriter *writer, uint32_t first) {
    dog_c_line(writer, "DogSlot *found = dog_table_key_at(table, %s);", input(writer, 1));
    dog_c_check_that(writer, "found", "TABLE_LOOP", "0");
    dog_c_give(writer, 0, found_part(writer, first, writer->types[0]));
}

static void write_table(DogCWriter *writer) {
    const DogInstruction *instruction = writer->instruction;
    const DogType *type = instruction->type;
    dog_c_line(writer, "DogTable *table = %s;", input(writer, 0));
    switch (instruction->op) {
    case DOG_OP_LENGTH_TABLE: dog_c_give_integer(writer, "table->count"); break;
    case DOG_OP_STAMP_TABLE: dog_c_give_integer(writer, "table->stamp"); break;
    case DOG_OP_GET_TABLE: write_get(writer); break;
    case DOG_OP_FIND_TABLE:
        write_get_or(writer, dog_c_zero(writer, writer->types[0]->value.slot_count));
        break;
    case DOG_OP_GET_OR_TABLE: write_get_or(writer, dog_c_read(writer, 3)); break;
    case DOG_OP_HAS_TABLE:
        look_up(writer);
        dog_c_give_integer(writer, "found != NULL");
        break;
    case DOG_OP_SET_TABLE: write_store(writer, 0, type->element); break;
    case DOG_OP_UPDATE_TABLE: write_store(writer, instruction->index, instruction->part); break;
    case DOG_OP_REMOVE_TABLE: write_removal(writer); break;
    case DOG_OP_KEY_TABLE: write_at_position(writer, 0); break;
    case DOG_OP_VALUE_TABLE: write_at_position(writer, type->key->value.slot_count); break;
    default:
        dog_c_check_that(writer, dog_c_text(writer, "table->stamp == %s", input(writer, 2)),
                         "TABLE_LOOP", "0");
        dog_c_give_integer(writer,
                           dog_c_text(writer, "dog_table_next(table, %s)", input(writer, 1)));
        break;
    }
}

bool dog_c_write_collection(DogCWriter *writer) {
    switch (writer->instruction->op) {
    case DOG_OP_LENGTH_ARRAY ... DOG_OP_CHECK_ARRAY: write_array(writer); break;
    case DOG_OP_LENGTH_STRING:
    case DOG_OP_GET_STRING: write_string(writer); break;
    case DOG_OP_LENGTH_TABLE ... DOG_OP_VALUE_TABLE: write_table(writer); break;
    default: return false;
    }
    return true;
}
