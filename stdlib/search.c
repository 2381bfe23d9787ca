// stdlib/search.c: the string methods that look for one string in another.
//
// All take time in proportion to the lengths. Those that build a result count the matches first, so
// that they can charge for the work and allocate once.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier,cert-dcl*): for memmem
#include <inttypes.h>

#include "stdlib/stdlib.h"
#include "stdlib/string.h"
#include "stdlib/work.h"
#include "vm/array.h"

// Skipping to each occurrence of the first byte is quickest while that byte is rare. Once false
// starts cost more than the skipping has saved, memmem takes over, with its linear worst case.
static const char *find_longer(const char *start, const char *end, DogText needle) {
    enum { ALLOWANCE = 256, FALSE_START = 32 }; // both in bytes skipped
    size_t wasted = 0;
    for (const char *at = start; (size_t)(end - at) >= needle.length; at++) {
        if (wasted > ALLOWANCE + (size_t)(at - start)) {
            return memmem(at, (size_t)(end - at), needle.bytes, needle.length);
        }
        at = memchr(at, needle.bytes[0], (size_t)(end - at) - needle.length + 1);
        if (at == NULL) return NULL;
        if (at[1] == needle.bytes[1]) {
            if (needle.length == 2 || memcmp(at, needle.bytes, needle.length) == 0) return at;
            wasted += needle.length;
        }
        wasted += FALSE_START;
    }
    return NULL;
}

// Returns where the needle first stands between `start` and `end`, or NULL.
DOG_INLINE const char *find(const char *start, const char *end, DogText needle) {
    if (needle.length == 1) return memchr(start, needle.bytes[0], (size_t)(end - start));
    return needle.length == 0 ? start : find_longer(start, end, needle);
}

// The needle is not empty.
static size_t count_matches(DogText text, DogText needle) {
    size_t count = 0;
    if (needle.length == 1) {
        // A count that fits in a byte lets the compiler test a whole vector at a time.
        enum { BLOCK = 240 };
        for (size_t start = 0; start < text.length; start += BLOCK) {
            size_t end = text.length - start < BLOCK ? text.length : start + BLOCK;
            uint8_t in_block = 0;
            for (size_t i = start; i < end; i++) in_block += text.bytes[i] == needle.bytes[0];
            count += in_block;
        }
        return count;
    }
    const char *end = text.bytes + text.length;
    for (const char *at = text.bytes; (at = find(at, end, needle)) != NULL; at += needle.length) {
        count++;
    }
    return count;
}

// Sets `*position` to that of the first match from `from` on, or to -1. False after a halt.
static bool search(DogVm *vm, const DogSlot *strings, size_t from, int64_t *position) {
    DogText text = dog_string_text(strings[0].string), needle = dog_string_text(strings[1].string);
    const char *start = text.bytes + from, *end = text.bytes + text.length;
    const char *match = find(start, end, needle);
    *position = match == NULL ? -1 : match - text.bytes;
    return dog_charge_bytes(vm, (size_t)((match == NULL ? end : match + needle.length) - start));
}

static bool give_position(DogVm *vm, const DogSlot *strings, size_t from, DogSlot *outputs) {
    DogSlot position;
    return search(vm, strings, from, &position.integer) &&
           dog_result_optional(outputs, position.integer >= 0, position);
}

DOG_DEFINE_BUILTIN(string_find) { return give_position(vm, inputs, 0, outputs); }

DOG_DEFINE_BUILTIN(string_find_from) {
    int64_t from = inputs[2].integer;
    size_t length = inputs[0].string->length;
    if ((uint64_t)from <= length) return give_position(vm, inputs, (size_t)from, outputs);
    return dog_vm_throw(vm, DOG_ERROR_OUT_OF_RANGE,
                        "position %" PRId64 " is outside a string of %zu bytes", from, length);
}

DOG_DEFINE_BUILTIN(string_contains) {
    int64_t position;
    if (!search(vm, inputs, 0, &position)) return false;
    outputs[0].integer = position >= 0;
    return true;
}

static bool give_has_affix(DogVm *vm, const DogSlot *strings, bool at_end, DogSlot *outputs) {
    DogText text = dog_string_text(strings[0].string), affix = dog_string_text(strings[1].string);
    bool fits = affix.length <= text.length;
    if (fits && !dog_charge_bytes(vm, affix.length)) return false;
    outputs[0].integer = fits && memcmp(text.bytes + (at_end ? text.length - affix.length : 0),
                                        affix.bytes, affix.length) == 0;
    return true;
}

DOG_DEFINE_BUILTIN(string_starts_with) { return give_has_affix(vm, inputs, false, outputs); }

DOG_DEFINE_BUILTIN(string_ends_with) { return give_has_affix(vm, inputs, true, outputs); }

// Fills an array with the first `count` pieces of the text. A line is a piece less its CR.
DOG_INLINE bool cut_pieces(DogVm *vm, DogArray *pieces, size_t count, DogText text,
                           DogText separator, bool are_lines) {
    const char *at = text.bytes, *end = at + text.length;
    while (pieces->length < count) {
        const char *match = find(at, end, separator);
        const char *next = match == NULL ? end : match + separator.length;
        DogText piece = are_lines ? dog_text_without_line_end((DogText){at, (size_t)(next - at)})
                                  : (DogText){at, (size_t)((match == NULL ? end : match) - at)};
        DogString *string = dog_string_new_part(vm, piece);
        if (string == NULL) return false;
        pieces->slots[pieces->length++].string = string;
        at = next;
    }
    return true;
}

DOG_INLINE DogArray *split(DogVm *vm, const DogType *type, DogText text, DogText separator,
                           bool are_lines) {
    size_t count = count_matches(text, separator) + 1;
    if (are_lines && (text.length == 0 || text.bytes[text.length - 1] == '\n')) count--;
    if (!dog_charge_bytes(vm, text.length) || !dog_charge_elements(vm, count)) return NULL;
    DogSlot pieces = {.array = dog_array_new(vm, type, count)};
    if (pieces.array == NULL) return NULL;
    DogRoot root;
    dog_root_push_objects(vm, &root, &pieces, 1);
    bool is_cut = cut_pieces(vm, pieces.array, count, text, separator, are_lines);
    dog_root_pop(vm, &root);
    return is_cut ? pieces.array : NULL;
}

DOG_DEFINE_BUILTIN(string_split) {
    DogText text = dog_string_text(inputs[0].string), separator = dog_string_text(inputs[1].string);
    if (separator.length == 0) {
        return dog_vm_throw(vm, DOG_ERROR_BAD_VALUE, "cannot split at an empty separator");
    }
    return dog_result_object(outputs,
                             split(vm, self->signature->results[0], text, separator, false));
}

DOG_DEFINE_BUILTIN(string_lines) {
    DogText text = dog_string_text(inputs[0].string), line_end = dog_text_of("\n");
    return dog_result_object(outputs, split(vm, self->signature->results[0], text, line_end, true));
}

DOG_DEFINE_BUILTIN(string_replace) {
    DogText text = dog_string_text(inputs[0].string), old = dog_string_text(inputs[1].string);
    DogText replacement = dog_string_text(inputs[2].string);
    if (old.length == 0) {
        return dog_vm_throw(vm, DOG_ERROR_BAD_VALUE, "cannot replace an empty string");
    }
    size_t count = count_matches(text, old);
    if (!dog_charge_bytes(vm, text.length) || !dog_charge_elements(vm, count)) return false;
    if (count == 0) return dog_result_object(outputs, inputs[0].string);

    size_t length = dog_heap_size(text.length - count * old.length, count, replacement.length);
    DogString *result = dog_string_new_blank(vm, length);
    if (result == NULL) return false;
    char *room = dog_string_room(result);
    const char *at = text.bytes, *end = at + text.length;
    for (const char *match; count > 0 && (match = find(at, end, old)) != NULL; count--) {
        room = dog_text_place(room, (DogText){at, (size_t)(match - at)});
        room = dog_text_place(room, replacement);
        at = match + old.length;
    }
    dog_text_place(room, (DogText){at, (size_t)(end - at)});
    return dog_result_object(outputs, result);
}
