// codegen/c_collections.c: arrays, strings and tables.
#include "codegen/c_writer.h"

// The collection, and what follows it, are the instruction's first inputs.
static const char *input(DogCWriter *w, uint32_t number) {
    return dog_c_read_one(w, w->instruction->result_count + number);
}

static void check_index(DogCWriter *w, const char *index, const char *length) {
    dog_c_check(w, dog_c_text(w, "(uint64_t)%s < %s", index, length), "fail_index",
                dog_c_text(w, "%s, %s", index, length));
}

static const char *elements_of(DogCWriter *w, const DogType *type, const char *array) {
    if (w->pass == DOG_C_REHEARSAL) w->whole->shapes[type->id] = type;
    return dog_c_text(w, "DOG_ELEMENTS(%u, %s)", type->id, array);
}

void dog_c_read_steady_arrays(DogCWriter *w, uint32_t from, uint32_t target) {
    const DogCSteadyLoop *loop = w->plan->flow.steady[target];
    bool is_entry = from == DOG_NONE || w->plan->flow.steady[from] != loop;
    for (uint32_t i = 0; is_entry && loop != NULL && i < w->function->variable_count; i++) {
        const DogVariable *variable = &w->function->variables[i];
        if (variable->type->kind != DOG_TYPE_ARRAY || variable->place != DOG_PLACE_REGISTER ||
            !dog_c_is_steady(loop, variable->slot) || !dog_variable_is_live(variable, target)) {
            continue;
        }
        const char *array = dog_c_locals(w, variable).items[0].text;
        dog_c_line(w, "%s_length = ((DogArray *)%s)->length;", array, array);
        dog_c_line(w, "%s_elements = %s;", array, elements_of(w, variable->type, array));
    }
}

static bool is_steady(const DogCWriter *w) {
    DogOperand array = w->instruction->operands[w->instruction->result_count];
    return array.place == DOG_PLACE_REGISTER &&
           dog_c_is_steady(w->plan->flow.steady[w->slots.at], array.index) &&
           dog_occupancy_holder(&w->slots, array.place, array.index)->type == w->instruction->type;
}

static const char *length(DogCWriter *w) {
    return is_steady(w) ? dog_c_text(w, "%s_length", input(w, 0)) : "array->length";
}

// The part of type `part` at slot `first` of an element of `array`.
static DogLeaves element(DogCWriter *w, const char *index, uint32_t first, const DogType *part) {
    const DogType *type = w->instruction->type;
    const char *elements = elements_of(w, type, "array");
    if (is_steady(w)) elements = dog_c_text(w, "%s_elements", input(w, 0));
    dog_c_line(w, "struct element%u *element = (struct element%u *)%s + %s;", type->id, type->id,
               elements, index);
    return dog_c_members(w, "element->", &type->element->value, first, part->value.slot_count);
}

static DogLeaves indexed_part(DogCWriter *w) {
    check_index(w, input(w, 1), length(w));
    return element(w, input(w, 1), w->instruction->index, w->instruction->part);
}

static void write_push(DogCWriter *w, const DogType *type) {
    dog_c_line(w, "if (DOG_UNLIKELY(array->length == array->capacity)) {");
    dog_c_save(w, DOG_RARELY);
    dog_c_line(w, "if (!dog_native_grow(vm, frame, array)) goto failed;");
    dog_c_line(w, "}");
    dog_c_assign(w, element(w, "array->length++", 0, type), dog_c_read(w, 1));
}

static void write_pop(DogCWriter *w, const DogType *type) {
    dog_c_check_that(w, "array->length != 0", "POP", "0");
    DogLeaves last = element(w, "--array->length", 0, type);
    dog_c_barrier(w, last, type);
    dog_c_give(w, 0, last);
}

static void write_array(DogCWriter *w) {
    const DogInstruction *instruction = w->instruction;
    dog_c_line(w, "DogArray *array = %s;", input(w, 0));
    switch (instruction->op) {
    case DOG_OP_LENGTH_ARRAY:
        dog_c_give_integer(w, dog_c_text(w, "dog_native_length(%s)", length(w)));
        break;
    case DOG_OP_GET_ARRAY: dog_c_give(w, 0, indexed_part(w)); break;
    case DOG_OP_SET_ARRAY: {
        DogLeaves place = indexed_part(w);
        dog_c_overwrite(w, place, instruction->part, dog_c_read(w, 2));
        break;
    }
    case DOG_OP_PUSH_ARRAY: write_push(w, instruction->type->element); break;
    case DOG_OP_POP_ARRAY: write_pop(w, instruction->type->element); break;
    default:
        dog_c_check_that(w, dog_c_text(w, "(int64_t)%s == %s", length(w), input(w, 1)),
                         "ARRAY_LOOP", "0");
        break;
    }
}

static void write_string(DogCWriter *w) {
    dog_c_line(w, "const DogString *string = %s;", input(w, 0));
    if (w->instruction->op == DOG_OP_LENGTH_STRING) {
        dog_c_give_integer(w, "dog_native_length(string->length)");
        return;
    }
    check_index(w, input(w, 1), "string->length");
    dog_c_give_integer(w, dog_c_text(w, "(unsigned char)string->bytes[%s]", input(w, 1)));
}

// Reads the instruction's key, and pays for the strings in it.
static DogLeaves read_key(DogCWriter *w) {
    DogLeaves key = dog_c_read(w, w->instruction->result_count + 1);
    for (uint32_t i = 0; i < key.count; i++) {
        if (w->instruction->type->key->value.slots[i] != DOG_SLOT_STRING) continue;
        dog_c_line(w, "dog_native_pay_for(vm, %s);", key.items[i].text);
    }
    return key;
}

// Declares `found`, the key's value or NULL, and gives the key's first slot.
static const char *look_up(DogCWriter *w) {
    const DogLayout *layout = &w->instruction->type->key->value;
    DogLeaves key = read_key(w);
    const char *word =
        dog_c_text(w, "(DogSlot){.integer = %s}", dog_c_as(w, key.items[0], DOG_LEAF_INTEGER));
    if (layout->slot_count != 1 && !dog_c_has_strings(w->instruction->type->key)) {
        dog_c_line(w, "DogSlot *found = dog_table_find_words(vm, table, %s, %u);",
                   dog_c_spread(w, key), key.count);
    } else if (layout->slot_count != 1) {
        dog_c_line(w, "DogSlot *found = dog_table_find(vm, table, %s);", dog_c_spread(w, key));
    } else if (layout->slots[0] == DOG_SLOT_STRING) {
        dog_c_line(w, "DogSlot *found = dog_table_find_string(vm, table, %s);", key.items[0].text);
    } else {
        dog_c_line(w, "DogSlot *found = dog_table_find_word(vm, table, %s);", word);
    }
    return word;
}

static DogLeaves found_part(DogCWriter *w, uint32_t first, const DogType *part) {
    return dog_c_in_slots(w, dog_c_text(w, "(found + %u)", first), &part, 1);
}

static void write_get(DogCWriter *w) {
    const char *key = look_up(w);
    dog_c_check(w, "found", "fail_key", dog_c_text(w, "table, %s", key));
    dog_c_give(w, 0, found_part(w, w->instruction->index, w->instruction->part));
}

// The result is the element itself, or an optional of it.
static void write_get_or(DogCWriter *w, DogLeaves fallback) {
    DogLeaves value = found_part(w, 0, w->instruction->type->element);
    if (value.count != fallback.count) {
        value = dog_c_join(w, dog_c_single(w, DOG_LEAF_INTEGER, "1"), value);
    }
    look_up(w);
    dog_c_line(w, "if (found != NULL) {");
    dog_c_give(w, 0, value);
    dog_c_line(w, "} else {");
    dog_c_give(w, 0, fallback);
    dog_c_line(w, "}");
}

static void write_insertion(DogCWriter *w) {
    const char *key = dog_c_spread(w, dog_c_read(w, 1)), *value = dog_c_spread(w, dog_c_read(w, 2));
    dog_c_save(w, DOG_RARELY);
    dog_c_line(w, "if (!dog_native_insert(vm, frame, table, %s, %s)) goto failed;", key, value);
}

// The last case of an `if`, for any table that has an owner.
static void write_general_store(DogCWriter *w) {
    dog_c_line(w, "{");
    dog_c_write_by_call(w, DOG_RARELY);
    dog_c_line(w, "}");
}

static void write_store(DogCWriter *w, uint32_t first, const DogType *part) {
    const char *key = look_up(w);
    DogLeaves value = dog_c_read(w, 2);
    dog_c_line(w, "if (found != NULL && table->owner == NULL) {");
    dog_c_overwrite(w, found_part(w, first, part), part, value);
    if (w->instruction->op == DOG_OP_SET_TABLE) {
        dog_c_line(w, "} else if (table->owner == NULL) {");
        write_insertion(w);
    } else {
        dog_c_line(w, "} else if (found == NULL) {");
        dog_c_check(w, "found", "fail_key", dog_c_text(w, "table, %s", key));
    }
    dog_c_line(w, "} else");
    dog_c_fire_for_key(w, key, value.items);
    write_general_store(w);
}

static void write_removal(DogCWriter *w) {
    dog_c_line(w, "if (table->owner == NULL) {");
    dog_c_line(w, "bool removed = dog_table_remove(vm, table, %s);", dog_c_spread(w, read_key(w)));
    dog_c_give_integer(w, "removed");
    dog_c_line(w, "} else {");
    dog_c_fire_for_key(w, look_up(w), NULL);
    write_general_store(w);
    dog_c_line(w, "}");
}

static void write_at_position(DogCWriter *w, uint32_t first) {
    dog_c_line(w, "DogSlot *found = dog_table_key_at(table, %s);", input(w, 1));
    dog_c_check_that(w, "found", "TABLE_LOOP", "0");
    dog_c_give(w, 0, found_part(w, first, w->types[0]));
}

static void write_table(DogCWriter *w) {
    const DogInstruction *instruction = w->instruction;
    const DogType *type = instruction->type;
    dog_c_line(w, "DogTable *table = %s;", input(w, 0));
    switch (instruction->op) {
    case DOG_OP_LENGTH_TABLE: dog_c_give_integer(w, "table->count"); break;
    case DOG_OP_STAMP_TABLE: dog_c_give_integer(w, "table->stamp"); break;
    case DOG_OP_GET_TABLE: write_get(w); break;
    case DOG_OP_FIND_TABLE: write_get_or(w, dog_c_zero(w, w->types[0]->value.slot_count)); break;
    case DOG_OP_GET_OR_TABLE: write_get_or(w, dog_c_read(w, 3)); break;
    case DOG_OP_HAS_TABLE:
        look_up(w);
        dog_c_give_integer(w, "found != NULL");
        break;
    case DOG_OP_SET_TABLE: write_store(w, 0, type->element); break;
    case DOG_OP_UPDATE_TABLE: write_store(w, instruction->index, instruction->part); break;
    case DOG_OP_REMOVE_TABLE: write_removal(w); break;
    case DOG_OP_KEY_TABLE: write_at_position(w, 0); break;
    case DOG_OP_VALUE_TABLE: write_at_position(w, type->key->value.slot_count); break;
    default:
        dog_c_check_that(w, dog_c_text(w, "table->stamp == %s", input(w, 2)), "TABLE_LOOP", "0");
        dog_c_give_integer(w, dog_c_text(w, "dog_table_next(table, %s)", input(w, 1)));
        break;
    }
}

bool dog_c_write_collection(DogCWriter *w) {
    switch (w->instruction->op) {
    case DOG_OP_LENGTH_ARRAY ... DOG_OP_CHECK_ARRAY: write_array(w); break;
    case DOG_OP_LENGTH_STRING:
    case DOG_OP_GET_STRING: write_string(w); break;
    case DOG_OP_LENGTH_TABLE ... DOG_OP_VALUE_TABLE: write_table(w); break;
    default: return false;
    }
    return true;
}
