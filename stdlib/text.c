// stdlib/text.c: the notation in which `str` and `print` show values.
#include "stdlib/text.h"

#include "stdlib/walk.h"
#include "stdlib/work.h"
#include "support/number.h"
#include "vm/table.h"

void dog_text_write_quoted(DogBuffer *out, DogText text) {
    static const char escapes[UINT8_MAX + 1] = {
        ['\\'] = '\\', ['"'] = '"', ['\n'] = 'n', ['\r'] = 'r', ['\t'] = 't'};
    dog_buffer_add_byte(out, '"');
    size_t done = 0;
    for (size_t at = 0; at < text.length; at++) {
        char escape = escapes[(unsigned char)text.bytes[at]];
        if (escape == '\0') continue;
        dog_buffer_add(out, (DogText){text.bytes + done, at - done});
        dog_buffer_add(out, (DogText){(char[]){'\\', escape}, 2});
        done = at + 1;
    }
    dog_buffer_add(out, (DogText){text.bytes + done, text.length - done});
    dog_buffer_add_byte(out, '"');
}

static void write_number(DogBuffer *out, DogDatum number) {
    if (!dog_buffer_reserve(out, DOG_NUMBER_TEXT_SIZE)) return;
    char *end = out->bytes + out->length;
    switch (number.type->kind) {
    case DOG_TYPE_INT: out->length += dog_number_write_int(number.slots->integer, end); break;
    case DOG_TYPE_DOUBLE: out->length += dog_number_write_double(number.slots->real, end); break;
    default: out->length += dog_number_write_int128(dog_slots_int128(number.slots), end); break;
    }
}

static void write_error(DogBuffer *out, const DogError *error) {
    dog_buffer_add_string(out, error->kind->name);
    dog_buffer_add_string(out, ": ");
    dog_buffer_add(out, dog_string_text(error->message));
}

static void write_opaque(DogBuffer *out, const DogType *type) {
    dog_buffer_add_byte(out, '<');
    switch (type->kind) {
    case DOG_TYPE_FUNCTION: dog_buffer_add_string(out, "fn"); break;
    case DOG_TYPE_COROUTINE: dog_buffer_add_string(out, "coroutine"); break;
    case DOG_TYPE_CELL: dog_buffer_add_string(out, "cell"); break;
    default: dog_buffer_add_string(out, type->name); break;
    }
    dog_buffer_add_byte(out, '>');
}

void dog_text_write_leaf(DogBuffer *out, DogDatum leaf) {
    if (leaf.type == NULL) {
        dog_buffer_add_string(out, "nil");
        return;
    }
    DogSlot slot = leaf.slots[0];
    switch (leaf.type->kind) {
    case DOG_TYPE_INT:
    case DOG_TYPE_INT128:
    case DOG_TYPE_DOUBLE: write_number(out, leaf); break;
    case DOG_TYPE_BOOL: dog_buffer_add_string(out, slot.integer ? "true" : "false"); break;
    case DOG_TYPE_STRING: dog_text_write_quoted(out, dog_string_text(slot.string)); break;
    case DOG_TYPE_ENUM: dog_buffer_add_string(out, leaf.type->fields[slot.integer].name); break;
    case DOG_TYPE_ERROR: write_error(out, slot.error); break;
    default: write_opaque(out, leaf.type); break;
    }
}

static bool write_leaf(DogVm *, DogBuffer *out, DogDatum leaf) {
    dog_text_write_leaf(out, leaf);
    return true;
}

static bool write_cycle(DogVm *, DogBuffer *out, DogDatum) {
    dog_buffer_add_string(out, "...");
    return true;
}

static bool write_name(DogVm *, DogBuffer *out, DogText name) {
    dog_buffer_add(out, name);
    return true;
}

static bool is_collection(DogDatum container) {
    return container.type->kind == DOG_TYPE_ARRAY || container.type->kind == DOG_TYPE_TABLE;
}

static void open_container(DogBuffer *out, DogDatum container) {
    if (!is_collection(container)) dog_buffer_add_string(out, container.type->name);
    dog_buffer_add_byte(out, is_collection(container) ? '[' : '(');
}

static void close_container(DogBuffer *out, DogDatum container) {
    if (container.type->kind == DOG_TYPE_TABLE && container.slots->table->count == 0) {
        dog_buffer_add_byte(out, ':');
    }
    dog_buffer_add_byte(out, is_collection(container) ? ']' : ')');
}

static const DogNotation notation = {
    .write_leaf = write_leaf,
    .write_cycle = write_cycle,
    .write_name = write_name,
    .open = open_container,
    .close = close_container,
    .has_spaces = true,
};

bool dog_text_write(DogVm *vm, DogBuffer *out, const DogType *type, const DogSlot *slots,
                    bool is_quoted) {
    DogDatum datum = dog_datum_of(type, slots);
    if (dog_datum_has_members(datum)) return dog_walk_write(vm, out, &notation, datum);
    size_t start = out->length;
    if (datum.type == &dog_type_string && !is_quoted) {
        dog_buffer_add(out, dog_string_text(datum.slots->string));
    } else {
        dog_text_write_leaf(out, datum);
    }
    return dog_charge_buffer(vm, out, start);
}
