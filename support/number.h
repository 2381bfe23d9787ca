// support/number.h: numbers to text and back, the same in every locale. Nothing here allocates.
#ifndef DOG_SUPPORT_NUMBER_H
#define DOG_SUPPORT_NUMBER_H

#include "support/base.h"

// Room for the text of any number, and its NUL.
#define DOG_NUMBER_TEXT_SIZE 48

// These write a NUL after the text, and return the length without it.
size_t dog_number_write_int(int64_t value, char text[DOG_NUMBER_TEXT_SIZE]);
size_t dog_number_write_int128(DogInt128 value, char text[DOG_NUMBER_TEXT_SIZE]);

// Uses the fewest digits that read back the same: 1.0, 0.0001, 1e-05, 1e+16, -0.0, inf, nan.
size_t dog_number_write_double(double value, char text[DOG_NUMBER_TEXT_SIZE]);

// These take an optional sign and decimal digits, with nothing around them. They return false for
// any other text, and for a value out of range.
bool dog_number_read_int(DogText text, int64_t *value);
bool dog_number_read_int128(DogText text, DogInt128 *value);

// Also takes a point with digits on both sides, and an exponent. Rounds to nearest, however many
// digits there are. Overflow is out of range; underflow gives zero.
bool dog_number_read_double(DogText text, double *value);

// The value of a digit in a radix up to 16, or 16 for any other byte.
static inline unsigned dog_number_digit(char byte) {
    if (byte >= '0' && byte <= '9') return (unsigned)(byte - '0');
    int lower_case = byte | 0x20;
    return lower_case >= 'a' && lower_case <= 'f' ? (unsigned)(lower_case - 'a' + 10) : 16;
}

// Reads bare digits in a radix up to 16. Returns false if there are none, if anything else is
// there, or if the value needs more than 128 bits.
bool dog_number_read_digits(DogText text, unsigned radix, DogUint128 *value);

#endif
