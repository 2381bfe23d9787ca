// stdlib/json_encode.c: json.encode, as a notation for the walk over data.
#include <math.h>

#include "stdlib/stdlib.h"
#include "stdlib/text.h"
#include "stdlib/walk.h"
#include "stdlib/work.h"
#include "support/utf8.h"

static void write_escape(DogBuffer *out, unsigned char byte) {
    static const char letters[] = {['\b'] = 'b', ['\f'] = 'f', ['\n'] = 'n', ['\r'] = 'r',
                                   ['\t'] = 't', ['"'] = '"',  ['\\'] = '\\'};
    if (letters[byte] != '\0') {
        dog_buffer_add(out, (DogText){(char[]){'\\', letters[byte]}, 2});
    } else {
        dog_buffer_format(out, "\\u%04x", byte);
    }
}

static bool write_string(DogVm *vm, DogBuffer *out, DogText text) {
    dog_buffer_add_byte(out, '"');
    size_t done = 0;
    for (size_t at = 0; at < text.length; at++) {
        unsigned char byte = (unsigned char)text.bytes[at];
        if (byte > INT8_MAX) {
            DogCodePoint point = dog_utf8_decode(text, at);
            if (!point.valid) {
                return dog_vm_throw(vm, DOG_ERROR_BAD_VALUE,
                                    "a string that is not UTF-8 has no JSON form");
            }
            at += point.length - 1U;
        } else if (byte < ' ' || byte == '"' || byte == '\\') {
            dog_buffer_add(out, (DogText){text.bytes + done, at - done});
            write_escape(out, byte);
            done = at + 1;
        }
    }
    dog_buffer_add(out, (DogText){text.bytes + done, text.length - done});
    dog_buffer_add_byte(out, '"');
    return true;
}

// Writes what `str` gives for the value, as a JSON string.
static bool write_as_string(DogVm *vm, DogBuffer *out, DogDatum datum) {
    if (datum.type == &dog_type_string) {
        return write_string(vm, out, dog_string_text(datum.slots->string));
    }
    DogScratch scratch;
    DogBuffer *text = dog_scratch_open(vm, &scratch);
    bool is_written = dog_text_write(vm, text, datum.type, datum.slots, false) &&
                      write_string(vm, out, dog_buffer_text(text));
    dog_scratch_close(&scratch);
    return is_written;
}

static bool refuse(DogVm *vm, const DogType *type, const char *after) {
    DogScratch scratch;
    DogBuffer *name = dog_scratch_open(vm, &scratch);
    dog_type_write(name, type);
    dog_vm_throw(vm, DOG_ERROR_BAD_VALUE, "a value of type %s%s has no JSON form",
                 dog_buffer_string(name), after);
    dog_scratch_close(&scratch);
    return false;
}

static bool check_finite(DogVm *vm, double value) {
    if (isfinite(value)) return true;
    const char *infinity = value < 0 ? "-inf" : "inf";
    return dog_vm_throw(vm, DOG_ERROR_BAD_VALUE, "%s has no JSON form",
                        isnan(value) ? "nan" : infinity);
}

static bool write_leaf(DogVm *vm, DogBuffer *out, DogDatum leaf) {
    if (leaf.type == NULL) {
        dog_buffer_add_string(out, "null");
        return true;
    }
    if (leaf.type == &dog_type_double && !check_finite(vm, leaf.slots->real)) return false;
    switch (leaf.type->kind) {
    case DOG_TYPE_INT:
    case DOG_TYPE_DOUBLE:
    case DOG_TYPE_BOOL: return dog_text_write(vm, out, leaf.type, leaf.slots, false);
    case DOG_TYPE_INT128:
    case DOG_TYPE_STRING:
    case DOG_TYPE_ENUM: return write_as_string(vm, out, leaf);
    default: return refuse(vm, leaf.type, "");
    }
}

static bool refuse_cycle(DogVm *vm, DogBuffer *, DogDatum reference) {
    return refuse(vm, reference.type, " that contains itself");
}

static void open_container(DogBuffer *out, DogDatum container) {
    dog_buffer_add_byte(out, container.type->kind == DOG_TYPE_ARRAY ? '[' : '{');
}

static void close_container(DogBuffer *out, DogDatum container) {
    dog_buffer_add_byte(out, container.type->kind == DOG_TYPE_ARRAY ? ']' : '}');
}

static const DogNotation notation = {
    .write_leaf = write_leaf,
    .write_cycle = refuse_cycle,
    .write_key = write_as_string,
    .write_name = write_string,
    .open = open_container,
    .close = close_container,
};

DOG_DEFINE_BUILTIN(json_encode) {
    DogDatum datum = dog_datum_of(self->signature->parameters[0], inputs);
    DogScratch scratch;
    DogBuffer *out = dog_scratch_open(vm, &scratch);
    return dog_scratch_finish(&scratch, dog_walk_write(vm, out, &notation, datum), outputs);
}
