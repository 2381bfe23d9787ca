// support/utf8.c: strict UTF-8, with no overlong forms and no surrogates.
#include "support/utf8.h"

DogCodePoint dog_utf8_decode(DogText text, size_t offset) {
    static const uint32_t smallest_of_length[] = {0, 0, 0x80, 0x800, 0x10000};
    const DogCodePoint stray = {DOG_UTF8_REPLACEMENT, 1, false};
    const unsigned char *bytes = (const unsigned char *)text.bytes + offset;
    if (bytes[0] < 0x80) return (DogCodePoint){bytes[0], 1, true};
    if (bytes[0] < 0xC0 || bytes[0] >= 0xF8) return stray;

    uint8_t length = 2 + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    if (length > text.length - offset) return stray;
    uint32_t value = bytes[0] & (0x7FU >> length);
    for (uint8_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80) return stray;
        value = value << 6 | (bytes[i] & 0x3F);
    }
    if (value < smallest_of_length[length] || !dog_utf8_can_encode(value)) return stray;
    return (DogCodePoint){value, length, true};
}

size_t dog_utf8_encode(uint32_t value, char bytes[DOG_UTF8_MAX_BYTES]) {
    static const unsigned char lead_of_length[] = {0, 0, 0xC0, 0xE0, 0xF0};
    size_t length = 1 + (value >= 0x80) + (value >= 0x800) + (value >= 0x10000);
    for (size_t i = length - 1; i > 0; i--, value >>= 6) bytes[i] = (char)(0x80 | (value & 0x3F));
    bytes[0] = (char)(lead_of_length[length] | value);
    return length;
}

// Steps over ASCII a word at a time. It may stop short of the first other byte.
static size_t skip_ascii(DogText text, size_t offset) {
    for (uint64_t word; text.length - offset >= sizeof word; offset += sizeof word) {
        memcpy(&word, text.bytes + offset, sizeof word);
        if ((word & UINT64_C(0x8080808080808080)) != 0) break;
    }
    return offset;
}

size_t dog_utf8_count(DogText text) {
    size_t count = text.length;
    for (size_t at = skip_ascii(text, 0); at < text.length;) {
        size_t length = dog_utf8_decode(text, at).length;
        count -= length - 1;
        at = skip_ascii(text, at + length);
    }
    return count;
}

size_t dog_utf8_valid_length(DogText text) {
    size_t at = skip_ascii(text, 0);
    while (at < text.length) {
        DogCodePoint point = dog_utf8_decode(text, at);
        if (!point.valid) break;
        at = skip_ascii(text, at + point.length);
    }
    return at;
}

size_t dog_utf8_mark_length(DogText text) {
    return dog_text_starts_with(text, "\xEF\xBB\xBF") ? 3 : 0;
}
