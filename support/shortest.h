// support/shortest.h: the shortest decimal that stands for a double.
#ifndef DOG_SUPPORT_SHORTEST_H
#define DOG_SUPPORT_SHORTEST_H

#include "support/base.h"

// digits * 10^exponent
typedef struct DogDecimal {
    uint64_t digits;
    int exponent;
} DogDecimal;

// Of the decimals with the fewest digits that read back as `value`, returns the nearest. `value`
// is finite and above zero. The digits do not end in a zero.
DogDecimal dog_shortest_decimal(double value);

#endif
