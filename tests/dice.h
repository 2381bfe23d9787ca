// tests/dice.h: random numbers for unit tests and fuzzers. A seed always gives the same ones.
#ifndef DOG_TESTS_DICE_H
#define DOG_TESTS_DICE_H

#include "support/hash.h"

typedef struct Dice {
    uint64_t seed, rolls;
} Dice;

static inline uint64_t roll_bits(Dice *dice) {
    return dog_hash_word(dog_hash_word(dice->seed, ++dice->rolls), dice->seed);
}

// Gives a number below `sides`, or 0 if there is none.
static inline uint32_t roll(Dice *dice, size_t sides) {
    uint64_t bits = roll_bits(dice);
    return sides == 0 ? 0 : (uint32_t)(bits % sides);
}

// Gives short numbers as often as long ones, of either sign.
static inline int64_t roll_integer(Dice *dice) {
    int64_t bits = (int64_t)roll_bits(dice);
    return bits >> roll(dice, 64);
}

#endif
