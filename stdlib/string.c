// stdlib/string.c: the string methods that cut, join, change and read a string. Those that look for
// one string in another are in search.c.
#include "stdlib/string.h"

#include <inttypes.h>

#include "stdlib/stdlib.h"
#include "stdlib/work.h"
#include "support/number.h"
#include "support/utf8.h"
#include "vm/array.h"

DOG_DEFINE_BUILTIN(string_slice) {
    DogString *string = inputs[0].string;
    int64_t from = inputs[1].integer, to = inputs[2].integer;
    if (!dog_range_fits(from, to, string->length)) return dog_range_throw(vm, from, to, inputs[0]);
    return dog_result_object(outputs, dog_string_slice(vm, string, (size_t)from, (size_t)to));
}

static bool is_space(char byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); }

DOG_DEFINE_BUILTIN(string_trim) {
    DogString *string = inputs[0].string;
    size_t from = 0, to = string->length;
    while (from < to && is_space(string->bytes[from])) from++;
    while (from < to && is_space(string->bytes[to - 1])) to--;
    return dog_charge_bytes(vm, string->length - (to - from)) &&
           dog_result_object(outputs, dog_string_slice(vm, string, from, to));
}

// Swaps the case of the 26 letters from `first` on. The loop has no branch, so it vectorises.
static bool give_swapped_case(DogVm *vm, DogSlot *outputs, DogText text, char first) {
    enum { LETTERS = 26, CASE_BIT = 'a' - 'A' };
    DogString *result = dog_string_new_blank(vm, text.length);
    if (result == NULL) return false;
    char *room = dog_string_room(result);
    for (size_t i = 0; i < text.length; i++) {
        char byte = text.bytes[i];
        room[i] = (char)(byte ^ ((unsigned char)(byte - first) < LETTERS ? CASE_BIT : 0));
    }
    return dog_result_object(outputs, result);
}

DOG_DEFINE_BUILTIN(string_upper) {
    return give_swapped_case(vm, outputs, dog_string_text(inputs[0].string), 'a');
}

DOG_DEFINE_BUILTIN(string_lower) {
    return give_swapped_case(vm, outputs, dog_string_text(inputs[0].string), 'A');
}

DOG_DEFINE_BUILTIN(string_repeat) {
    DogText text = dog_string_text(inputs[0].string);
    int64_t count = inputs[1].integer;
    if (count < 0) {
        return dog_vm_throw(vm, DOG_ERROR_BAD_VALUE,
                            "a string cannot be repeated %" PRId64 " times", count);
    }
    size_t length = dog_heap_size(0, (size_t)count, text.length);
    if (length == 0) return dog_result_object(outputs, dog_string_empty(vm));
    DogString *result = dog_string_new_blank(vm, length);
    if (result == NULL) return false;
    dog_text_place(dog_string_room(result), text);
    dog_repeat_bytes(dog_string_room(result), text.length, length);
    return dog_result_object(outputs, result);
}

DogString *dog_string_join(DogVm *vm, const DogSlot *strings, size_t count, DogText separator) {
    if (count == 0) return dog_string_empty(vm);
    if (count == 1) return strings[0].string;
    size_t length = dog_heap_size(0, count - 1, separator.length);
    for (size_t i = 0; i < count && length <= DOG_LARGEST_BLOCK; i++) {
        length += strings[i].string->length;
    }
    DogString *result = dog_charge_elements(vm, count) ? dog_string_new_blank(vm, length) : NULL;
    if (result == NULL) return NULL;
    char *room = dog_text_place(dog_string_room(result), dog_string_text(strings[0].string));
    for (size_t i = 1; i < count; i++) {
        room = dog_text_place(dog_text_place(room, separator), dog_string_text(strings[i].string));
    }
    return result;
}

DOG_DEFINE_BUILTIN(array_join) {
    const DogArray *array = inputs[0].array;
    DogText separator = dog_string_text(inputs[1].string);
    return dog_result_object(outputs, dog_string_join(vm, array->slots, array->length, separator));
}

DOG_DEFINE_BUILTIN(string_code_points) {
    DogText text = dog_string_text(inputs[0].string);
    if (!dog_charge_elements(vm, text.length)) return false;
    DogArray *array = dog_array_new(vm, self->signature->results[0], dog_utf8_count(text));
    if (array == NULL) return false;
    size_t count = 0;
    for (size_t at = 0; at < text.length; count++) {
        DogCodePoint point = {.value = (unsigned char)text.bytes[at], .length = 1};
        if (point.value > INT8_MAX) point = dog_utf8_decode(text, at);
        array->slots[count].integer = point.value;
        at += point.length;
    }
    array->length = count;
    return dog_result_object(outputs, array);
}

DOG_DEFINE_BUILTIN(string_to_int) {
    DogText text = dog_string_text(inputs[0].string);
    if (!dog_charge_bytes(vm, text.length)) return false;
    int64_t value = 0;
    bool is_number = dog_number_read_int(text, &value);
    return dog_result_optional(outputs, is_number, (DogSlot){.integer = value});
}

DOG_DEFINE_BUILTIN(string_to_double) {
    DogText text = dog_string_text(inputs[0].string);
    if (!dog_charge_bytes(vm, text.length)) return false;
    double value = 0;
    bool is_number = dog_number_read_double(text, &value);
    return dog_result_optional(outputs, is_number, (DogSlot){.real = value});
}

DOG_DEFINE_BUILTIN(string_to_int128) {
    DogText text = dog_string_text(inputs[0].string);
    if (!dog_charge_bytes(vm, text.length)) return false;
    DogInt128 value = 0;
    bool is_number = dog_number_read_int128(text, &value);
    outputs[0].integer = is_number;
    dog_slots_set_int128(outputs + 1, is_number ? value : 0);
    return true;
}
