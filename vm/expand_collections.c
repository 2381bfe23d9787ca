// vm/expand_collections.c: arrays, strings and tables.
#include "vm/expander.h"

#include "vm/array.h"
#include "vm/table.h"

// A request on the instruction's collection and its index or key.
static DogRequest on_element(DogExpander *expander, DogFamily family) {
    uint32_t first = expander->instruction->result_count;
    return (DogRequest){.family = family,
                        .left = dog_spot_of(expander, first),
                        .right = dog_spot_of(expander, first + 1)};
}

static void load_header(DogExpander *expander, DogFamily family, size_t offset) {
    DogRequest request = {
        .family = family, .left = dog_spot_of(expander, 1), .step.d = (int32_t)offset};
    dog_expander_compute(expander, request, dog_spot_of(expander, 0));
}

static void check_header(DogExpander *expander, size_t offset, DogCheck check) {
    DogRequest request = on_element(expander, DOG_FAMILY_check_field);
    request.step = (DogStep){.a = check, .d = (int32_t)offset};
    dog_expander_emit(expander, request);
}

static void load_located(DogExpander *expander, uint32_t slot) {
    DogSpot result = dog_spot_of(expander, 0);
    dog_expander_move(expander, result, dog_spot_located(slot, result.type));
}

static void locate_element(DogExpander *expander, const DogType *element) {
    DogRequest request = on_element(expander, DOG_FAMILY_locate);
    bool has_slots = request.left.where == DOG_IN_FRAME && request.right.where == DOG_IN_FRAME;
    // The fields of one struct are often used one after another.
    if (has_slots && expander->in_word == DOG_LOCATED &&
        expander->located_array == request.left.offset &&
        expander->located_index == request.right.offset) {
        return;
    }
    request.step.d = (int32_t)element->value.slot_count;
    dog_expander_emit(expander, request);
    if (!has_slots) return;
    expander->in_word = DOG_LOCATED;
    expander->located_array = request.left.offset;
    expander->located_index = request.right.offset;
}

static void get_element(DogExpander *expander, const DogType *element) {
    if (element->value.slot_count != 1) {
        locate_element(expander, element);
        load_located(expander, expander->instruction->index);
        return;
    }
    DogSpot result = dog_spot_of(expander, 0);
    DogFamily family = dog_array_packs(element) ? DOG_FAMILY_get_bool
                       : result.is_real         ? DOG_FAMILY_get_double
                                                : DOG_FAMILY_get_word;
    dog_expander_compute(expander, on_element(expander, family), result);
}

static void set_element(DogExpander *expander, const DogType *element) {
    DogSpot value = dog_expander_settle(expander, dog_spot_of(expander, 2));
    if (element->value.slot_count != 1) {
        locate_element(expander, element);
        dog_expander_move(expander, dog_spot_located(expander->instruction->index, value.type),
                          value);
        return;
    }
    DogRequest request =
        on_element(expander, dog_array_packs(element) ? DOG_FAMILY_set_bool : DOG_FAMILY_set_word);
    request.stored = value;
    dog_expander_store(expander, request, DOG_FAMILY_set_double, DOG_FAMILY_set_reference);
}

static bool is_word(const DogType *element) {
    return element->value.slot_count == 1 && !dog_array_packs(element);
}

static bool push_element(DogExpander *expander, const DogType *element) {
    uint32_t width = element->value.slot_count;
    if (width > DOG_FEW_SLOTS) return false;
    DogRequest request = {.left = dog_spot_of(expander, 0)};
    if (width == 1) {
        request.family = is_word(element) ? DOG_FAMILY_push_word : DOG_FAMILY_push_bool;
        request.stored = dog_spot_slot(dog_spot_of(expander, 1), 0);
        dog_expander_emit(expander, request);
    } else {
        request.family = DOG_FAMILY_push_few;
        request.step = (DogStep){.c = dog_expander_read(expander, dog_spot_of(expander, 1)),
                                 .d = (int32_t)width};
        dog_expand_with_shortcut(expander, request);
    }
    return true;
}

static bool expand_array(DogExpander *expander, const DogType *element) {
    switch (expander->instruction->op) {
    case DOG_OP_LENGTH_ARRAY:
        load_header(expander, DOG_FAMILY_load_word, offsetof(DogArray, length));
        break;
    case DOG_OP_CHECK_ARRAY:
        check_header(expander, offsetof(DogArray, length), DOG_CHECK_ARRAY_LOOP);
        break;
    case DOG_OP_GET_ARRAY: get_element(expander, element); break;
    case DOG_OP_SET_ARRAY: set_element(expander, element); break;
    case DOG_OP_PUSH_ARRAY: return push_element(expander, element);
    case DOG_OP_POP_ARRAY:
        if (!is_word(element)) return false;
        dog_expander_compute(expander,
                             (DogRequest){.family = DOG_FAMILY_pop_word,
                                          .left = dog_spot_of(expander, 1),
                                          .step.c = element->value.has_references},
                             dog_spot_as_word(dog_spot_of(expander, 0)));
        break;
    default: return false;
    }
    return true;
}

// `first` is the family for word keys; those for the other kinds follow it.
static void look_up(DogExpander *expander, DogFamily first) {
    DogKeyKind kind = dog_table_key_kind(expander->instruction->type->key);
    DogRequest request = on_element(expander, first + kind);
    if (kind >= DOG_KEY_PAIR) {
        request.step.c = dog_expander_read(expander, request.right);
        request.step.b = dog_expander_read(expander, request.left);
        request.left.where = request.right.where = DOG_NOWHERE;
    }
    dog_expander_emit(expander, request);
}

static void get_or(DogExpander *expander, DogSpot fallback) {
    fallback = dog_expander_settle(expander, dog_spot_as_word(fallback));
    look_up(expander, DOG_FAMILY_find_word);
    dog_expander_compute(expander, (DogRequest){.family = DOG_FAMILY_load_or, .right = fallback},
                         dog_spot_as_word(dog_spot_of(expander, 0)));
}

static void find_optional(DogExpander *expander) {
    DogSpot result = dog_spot_of(expander, 0);
    if (dog_spot_width(&result) == 1) {
        get_or(expander, dog_spot_int(0));
        return;
    }
    look_up(expander, DOG_FAMILY_find_word);
    DogSpot found = result.where == DOG_IN_FRAME ? result : dog_spot_spare(expander, result.type);
    dog_expander_emit(expander,
                      (DogRequest){.family = DOG_FAMILY_load_optional, .step.a = found.offset});
    dog_expander_overwrite(expander, found.offset, dog_spot_width(&found));
    if (result.where != DOG_IN_FRAME) dog_expander_move(expander, result, found);
}

// Most stores overwrite the value of a key that is there, which needs no call.
static void store_key(DogExpander *expander, uint32_t slot) {
    DogSpot key = dog_spot_of(expander, 1), value = dog_spot_of(expander, 2);
    DogRequest request = {.family = DOG_FAMILY_overwrite};
    request.step = (DogStep){.b = dog_expander_read(expander, dog_spot_of(expander, 0)),
                             .c = dog_expander_read(expander, value),
                             .d = dog_slot_bytes(slot),
                             .k.bits = value.type->value.has_references};
    if (expander->instruction->op == DOG_OP_SET_TABLE && key.where == DOG_IN_FRAME) {
        request.family = DOG_FAMILY_put;
        request.step.d = dog_expander_read(expander, key);
    }
    look_up(expander, DOG_FAMILY_find_word);
    dog_expand_with_shortcut(expander, request);
}

static void next_key(DogExpander *expander) {
    DogStep step = {.b = dog_expander_read(expander, dog_spot_of(expander, 1)),
                    .c = dog_expander_read(expander, dog_spot_of(expander, 2)),
                    .d = dog_expander_read(expander, dog_spot_of(expander, 3))};
    dog_expander_compute(expander, (DogRequest){.family = DOG_FAMILY_next_key, .step = step},
                         dog_spot_of(expander, 0));
}

static bool expand_table(DogExpander *expander, const DogType *table) {
    const DogInstruction *instruction = expander->instruction;
    bool holds_words = table->element->value.slot_count == 1;
    switch (instruction->op) {
    case DOG_OP_LENGTH_TABLE:
        load_header(expander, DOG_FAMILY_load_half, offsetof(DogTable, count));
        break;
    case DOG_OP_STAMP_TABLE:
        load_header(expander, DOG_FAMILY_load_word, offsetof(DogTable, stamp));
        break;
    case DOG_OP_NEXT_TABLE: next_key(expander); break;
    case DOG_OP_KEY_TABLE:
    case DOG_OP_VALUE_TABLE:
        dog_expander_emit(expander, on_element(expander, DOG_FAMILY_locate_key));
        load_located(expander,
                     instruction->op == DOG_OP_KEY_TABLE ? 0 : table->key->value.slot_count);
        break;
    case DOG_OP_GET_TABLE:
        look_up(expander, DOG_FAMILY_need_word);
        load_located(expander, instruction->index);
        break;
    case DOG_OP_HAS_TABLE:
        look_up(expander, DOG_FAMILY_find_word);
        dog_expander_test_word(expander, dog_spot_word(), false);
        break;
    case DOG_OP_GET_OR_TABLE:
        if (holds_words) get_or(expander, dog_spot_of(expander, 3));
        return holds_words;
    case DOG_OP_FIND_TABLE:
        if (holds_words) find_optional(expander);
        return holds_words;
    case DOG_OP_SET_TABLE:
        if (holds_words) store_key(expander, 0);
        return holds_words;
    case DOG_OP_UPDATE_TABLE:
        if (instruction->part->value.slot_count != 1) return false;
        store_key(expander, instruction->index);
        break;
    default: return false;
    }
    return true;
}

bool dog_expand_collections(DogExpander *expander) {
    const DogInstruction *instruction = expander->instruction;
    switch (instruction->op) {
    case DOG_OP_NEW_ARRAY ... DOG_OP_CHECK_ARRAY:
        return expand_array(expander, instruction->type->element);
    case DOG_OP_NEW_TABLE ... DOG_OP_VALUE_TABLE: return expand_table(expander, instruction->type);
    case DOG_OP_LENGTH_STRING:
        load_header(expander, DOG_FAMILY_load_word, offsetof(DogString, length));
        return true;
    case DOG_OP_GET_STRING:
        dog_expander_compute(expander, on_element(expander, DOG_FAMILY_get_byte),
                             dog_spot_of(expander, 0));
        return true;
    default: return false;
    }
}
