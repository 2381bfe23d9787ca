// tests/fuzz/fuzzer.h: libFuzzer's interface, and the dice that mutators roll.
#ifndef DOG_TESTS_FUZZ_FUZZER_H
#define DOG_TESTS_FUZZ_FUZZER_H

#include "support/hash.h"

// Small enough that even the collector's stress modes make many runs a second.
enum { FUZZER_STEPS = 3000 };

// libFuzzer finds a target's functions by name, so they must not be hidden.
#pragma GCC visibility push(default)
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);
#pragma GCC visibility pop

static inline DogText input_text(const uint8_t *data, size_t size) {
    return (DogText){size == 0 ? "" : (const char *)data, size};
}

typedef struct Dice {
    uint64_t seed, rolls;
} Dice;

// Gives a number below `sides`, or 0 if there is none.
static inline uint32_t roll(Dice *dice, size_t sides) {
    uint64_t bits = dog_hash_word(dog_hash_word(dice->seed, ++dice->rolls), dice->seed);
    return sides == 0 ? 0 : (uint32_t)(bits % sides);
}

#endif
