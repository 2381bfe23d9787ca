// support/shortest.c: Raffaello Giulietti's Schubfach method.
//
// The reals that round to a double form an interval. Scaled by the right power of ten, it holds at
// least one integer and at most one multiple of ten, which leaves four candidates to test. The
// method wants that power to 128 bits. It is computed rather than kept in a 10 KiB table, as for
// everyday magnitudes that takes a multiplication or two.
#include "support/shortest.h"

enum {
    FRACTION_BITS = 52,
    EXPONENT_BIAS = 1075, // for a significand read as an integer
    FIVES_IN_A_LIMB = 27,
    MAX_LIMBS = 16, // 5^324 takes 12, and the dividend for 5^-292 takes 14
};

// An unsigned integer, with its least limb first and its greatest not zero.
typedef struct Wide {
    uint64_t limbs[MAX_LIMBS];
    int count;
} Wide;

static uint64_t power_of_five(int exponent) {
    uint64_t power = 1;
    for (uint64_t square = 5; exponent != 0; exponent >>= 1, square *= square) {
        if (exponent & 1) power *= square;
    }
    return power;
}

static void multiply(Wide *wide, uint64_t factor) {
    DogUint128 carry = 0;
    for (int i = 0; i < wide->count; i++, carry >>= 64) {
        carry += (DogUint128)wide->limbs[i] * factor;
        wide->limbs[i] = (uint64_t)carry;
    }
    if (carry != 0) wide->limbs[wide->count++] = (uint64_t)carry;
}

static void divide(Wide *wide, uint64_t divisor) {
    uint64_t remainder = 0;
    for (int i = wide->count - 1; i >= 0; i--) {
        DogUint128 part = (DogUint128)remainder << 64 | wide->limbs[i];
        wide->limbs[i] = (uint64_t)(part / divisor);
        remainder = (uint64_t)part - wide->limbs[i] * divisor;
    }
    if (wide->limbs[wide->count - 1] == 0) wide->count--;
}

static uint64_t limb_from_top(const Wide *wide, int place) {
    return place < wide->count ? wide->limbs[wide->count - 1 - place] : 0;
}

static DogUint128 leading_bits(const Wide *wide) {
    int shift = __builtin_clzll(limb_from_top(wide, 0));
    DogUint128 top = (DogUint128)limb_from_top(wide, 0) << 64 | limb_from_top(wide, 1);
    return top << shift | ((DogUint128)limb_from_top(wide, 2) << shift) >> 64;
}

// The first 128 bits of 10^exponent, rounded up. They are those of 5^exponent.
static DogUint128 power_of_ten(int exponent) {
    int fives = exponent < 0 ? -exponent : exponent;
    // A reciprocal starts from a power of two large enough to leave 128 bits of quotient.
    Wide wide = {.count = exponent < 0 ? 4 + fives / FIVES_IN_A_LIMB : 1};
    wide.limbs[wide.count - 1] = 1;
    for (; fives > 0; fives -= FIVES_IN_A_LIMB) {
        uint64_t step = power_of_five(fives < FIVES_IN_A_LIMB ? fives : FIVES_IN_A_LIMB);
        if (exponent < 0) {
            divide(&wide, step);
        } else {
            multiply(&wide, step);
        }
    }
    bool exact = exponent >= 0 && wide.count <= 2;
    return leading_bits(&wide) + !exact;
}

// The top word of the product, made odd if anything below it was lost.
static uint64_t scale(DogUint128 power, uint64_t value) {
    DogUint128 low = (DogUint128)(uint64_t)power * value;
    DogUint128 high = (power >> 64) * value + (low >> 64);
    return (uint64_t)(high >> 64) | ((uint64_t)high > 1);
}

// The three arguments before `exponent` count quarters.
static DogDecimal choose(uint64_t lower, uint64_t middle, uint64_t upper, int exponent) {
    uint64_t units = middle / 4;
    uint64_t tens = units / 10;
    bool below_fits = lower <= 40 * tens;
    bool above_fits = 40 * (tens + 1) <= upper;
    if (tens != 0 && below_fits != above_fits) return (DogDecimal){tens + above_fits, exponent + 1};

    below_fits = lower <= 4 * units;
    above_fits = 4 * (units + 1) <= upper;
    if (below_fits != above_fits) return (DogDecimal){units + above_fits, exponent};

    uint64_t half = 4 * units + 2;
    bool round_up = middle > half || (middle == half && units % 2 == 1);
    return (DogDecimal){units + round_up, exponent};
}

static DogDecimal without_trailing_zeros(DogDecimal decimal) {
    for (; decimal.digits % 10000 == 0; decimal.exponent += 4) decimal.digits /= 10000;
    for (; decimal.digits % 10 == 0; decimal.exponent++) decimal.digits /= 10;
    return decimal;
}

DogDecimal dog_shortest_decimal(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    uint64_t fraction = bits & ((UINT64_C(1) << FRACTION_BITS) - 1);
    int biased = (int)(bits >> FRACTION_BITS);
    uint64_t significand = biased == 0 ? fraction : fraction | UINT64_C(1) << FRACTION_BITS;
    int twos = (biased == 0 ? 1 : biased) - EXPONENT_BIAS;

    // Just below a power of two, doubles are twice as dense.
    bool lopsided = fraction == 0 && biased > 1;
    // In fixed point: floor(log10(2^twos)), of three quarters of that if lopsided, and then
    // floor(log2(10^-tens)).
    int tens = (twos * 1262611 - (lopsided ? 524031 : 0)) >> 22;
    int shift = twos + ((-tens * 1741647) >> 19) + 1;

    DogUint128 power = power_of_ten(-tens);
    uint64_t open_ends = significand & 1; // a tie rounds to the even neighbour
    uint64_t lower = scale(power, (4 * significand - 2 + lopsided) << shift) + open_ends;
    uint64_t middle = scale(power, (4 * significand) << shift);
    uint64_t upper = scale(power, (4 * significand + 2) << shift) - open_ends;
    return without_trailing_zeros(choose(lower, middle, upper, tens));
}
