// support/utf8.h: code points in UTF-8 text.
#ifndef DOG_SUPPORT_UTF8_H
#define DOG_SUPPORT_UTF8_H

#include "support/base.h"

#define DOG_UTF8_MAX_BYTES 4
#define DOG_UTF8_REPLACEMENT 0xFFFD

// A byte that starts no well-formed sequence is an invalid U+FFFD of length 1.
typedef struct DogCodePoint {
    uint32_t value;
    uint8_t length;
    bool valid;
} DogCodePoint;

// Whether `value` is a code point and not a surrogate.
static inline bool dog_utf8_can_encode(int64_t value) {
    return value >= 0 && value <= 0x10FFFF && !(value >= 0xD800 && value <= 0xDFFF);
}

// Reads the code point at `offset`, which is before the end of `text`.
DogCodePoint dog_utf8_decode(DogText text, size_t offset);

// Writes a value that dog_utf8_can_encode accepts. Returns the number of bytes.
size_t dog_utf8_encode(uint32_t value, char bytes[DOG_UTF8_MAX_BYTES]);

// Counts code points; each stray byte is one.
size_t dog_utf8_count(DogText text);

// The offset of the first byte that is not UTF-8, or the length if there is none.
size_t dog_utf8_valid_length(DogText text);

// The greatest length up to `limit` that splits no character. The text is longer than `limit`.
static inline size_t dog_utf8_cut(DogText text, size_t limit) {
    while (limit > 0 && ((unsigned char)text.bytes[limit] & 0xC0) == 0x80) limit--;
    return limit;
}

// The length of the byte-order mark that starts `text`: 3 or 0.
size_t dog_utf8_mark_length(DogText text);

#endif
