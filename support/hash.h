// support/hash.h: seeded hashes, built on one wide multiplication.
#ifndef DOG_SUPPORT_HASH_H
#define DOG_SUPPORT_HASH_H

#include "dog.h"
#include "support/base.h"

// Folds the two halves of a 128-bit product together.
static inline uint64_t dog_hash_mix(uint64_t a, uint64_t b) {
    DogUint128 product = (DogUint128)a * b;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

// Chain calls, passing each result as the next seed, to hash several words.
static inline uint64_t dog_hash_word(uint64_t seed, uint64_t word) {
    return dog_hash_mix(seed ^ word, UINT64_C(0x9E3779B97F4A7C15));
}

// Keeps the low 31 bits, and is never 0.
static inline uint32_t dog_hash_shorten(uint64_t hash) {
    return (uint32_t)hash | UINT32_C(1) << 31;
}

DOG_API uint64_t dog_hash_text(uint64_t seed, DogText text);

#endif
