// support/hash.c: hashes bytes sixteen at a time.
#include "support/hash.h"

static uint64_t read_word(const char *bytes, size_t size) {
    uint64_t word = 0;
    memcpy(&word, bytes, size);
    return word;
}

uint64_t dog_hash_text(uint64_t seed, DogText text) {
    // Both factors of every product hide behind the seed, so no chosen input can zero one.
    uint64_t mask = dog_hash_word(seed, UINT64_C(0x243F6A8885A308D3));
    uint64_t state = seed;
    const char *bytes = text.bytes;
    size_t left = text.length;
    for (; left > 16; bytes += 16, left -= 16) {
        state = dog_hash_mix(read_word(bytes, 8) ^ mask, read_word(bytes + 8, 8) ^ state);
    }
    // The two last reads may overlap; the length tells such inputs apart.
    uint64_t head = 0;
    uint64_t tail = 0;
    if (left >= 8) {
        head = read_word(bytes, 8);
        tail = read_word(bytes + left - 8, 8);
    } else if (left >= 4) {
        head = read_word(bytes, 4);
        tail = read_word(bytes + left - 4, 4);
    } else if (left > 0) {
        head = read_word(bytes, 1) << 8 | read_word(bytes + left / 2, 1);
        tail = read_word(bytes + left - 1, 1);
    }
    return dog_hash_word(dog_hash_mix(head ^ mask, tail ^ state), text.length);
}
