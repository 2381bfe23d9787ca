// bytecode/listing_text.c: escapes and shortens the text in a listing.
#include "bytecode/listing_text.h"

#include "support/number.h"
#include "support/utf8.h"

enum { LONGEST_TEXT = 160, LONGEST_STRING = 48, LONGEST_TYPE = 512 };

static bool is_control(uint32_t value) { return value < ' ' || (value >= 0x7F && value < 0xA0); }

static void add_escaped(DogBuffer *out, DogText text, size_t limit, bool is_quoted) {
    size_t at = 0;
    while (at < text.length && at < limit) {
        DogCodePoint point = dog_utf8_decode(text, at);
        if (point.value == '\n' || point.value == '\r' || point.value == '\t') {
            dog_buffer_add_string(out, point.value == '\n'   ? "\\n"
                                       : point.value == '\r' ? "\\r"
                                       : is_quoted           ? "\\t"
                                                             : " ");
        } else if (!point.valid || is_control(point.value)) {
            point.length = 1;
            dog_buffer_format(out, "\\x%02X", (unsigned char)text.bytes[at]);
        } else {
            if (is_quoted && (point.value == '"' || point.value == '\\')) {
                dog_buffer_add_byte(out, '\\');
            }
            dog_buffer_add(out, (DogText){text.bytes + at, point.length});
        }
        at += point.length;
    }
    if (at < text.length) dog_buffer_add_string(out, "...");
}

void dog_listing_add_text(DogBuffer *out, DogText text) {
    add_escaped(out, text, LONGEST_TEXT, false);
}

void dog_listing_add_name(DogBuffer *out, const char *name) {
    size_t length = 0;
    while (length < LONGEST_TEXT + DOG_UTF8_MAX_BYTES && name[length] != '\0') length++;
    dog_listing_add_text(out, (DogText){name, length});
}

// The type is written in place, and then written again from a copy with its names made safe.
void dog_listing_add_type(DogBuffer *out, const DogType *type) {
    size_t start = out->length;
    dog_type_write(out, type);
    if (out->failed) return;
    char copy[LONGEST_TYPE];
    size_t length = out->length - start < sizeof copy ? out->length - start : sizeof copy;
    if (length != 0) memcpy(copy, out->bytes + start, length);
    out->length = start;
    add_escaped(out, (DogText){copy, length}, length, false);
}

void dog_listing_add_constant(DogBuffer *out, const DogConstant *constant) {
    char number[DOG_NUMBER_TEXT_SIZE] = "";
    switch (constant->type->kind) {
    case DOG_TYPE_INT: dog_number_write_int(constant->integer, number); break;
    case DOG_TYPE_INT128: dog_number_write_int128(constant->wide, number); break;
    case DOG_TYPE_DOUBLE: dog_number_write_double(constant->real, number); break;
    case DOG_TYPE_BOOL: dog_buffer_add_string(out, constant->integer ? "true" : "false"); break;
    case DOG_TYPE_STRING:
        dog_buffer_add_byte(out, '"');
        add_escaped(out, constant->string, LONGEST_STRING, true);
        dog_buffer_add_byte(out, '"');
        break;
    case DOG_TYPE_ENUM:
        dog_listing_add_name(out, constant->type->name);
        dog_buffer_add_byte(out, '.');
        dog_listing_add_name(out, constant->type->fields[constant->integer].name);
        break;
    default: dog_buffer_add_string(out, "nil"); break;
    }
    dog_buffer_add_string(out, number);
}

void dog_listing_pad(DogBuffer *out, size_t start, size_t width) {
    if (out->failed) return;
    DogText text = dog_buffer_text(out);
    size_t used = dog_utf8_count((DogText){text.bytes + start, text.length - start});
    dog_buffer_repeat(out, ' ', used < width ? width - used : 1);
}
