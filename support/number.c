// support/number.c: the decimal text of numbers.
#include "support/number.h"

#include <math.h>
#include <stdlib.h>

#include "support/shortest.h"

// ---- Writing ----

// Writes `value` so that it ends at `end`, and returns where it starts.
static char *write_backwards(uint64_t value, char *end) {
    for (; value >= 100; value /= 100) {
        unsigned pair = (unsigned)(value % 100);
        *--end = (char)('0' + pair % 10);
        *--end = (char)('0' + pair / 10);
    }
    *--end = (char)('0' + value % 10);
    if (value >= 10) *--end = (char)('0' + value / 10);
    return end;
}

static char *append(char *at, const char *bytes, size_t length) {
    memcpy(at, bytes, length);
    return at + length;
}

static char *append_zeros(char *at, size_t count) {
    memset(at, '0', count);
    return at + count;
}

static size_t finish(const char *text, char *end) {
    *end = '\0';
    return (size_t)(end - text);
}

static char *append_integer(char *at, DogInt128 value) {
    enum { GROUP_DIGITS = 19 };
    const uint64_t group = UINT64_C(10000000000000000000);
    char digits[DOG_NUMBER_TEXT_SIZE];
    char *end = digits + sizeof digits;
    char *start = end;
    DogUint128 magnitude = value < 0 ? -(DogUint128)value : (DogUint128)value;
    for (; magnitude > UINT64_MAX; magnitude /= group, start -= GROUP_DIGITS) {
        append_zeros(start - GROUP_DIGITS, GROUP_DIGITS);
        write_backwards((uint64_t)(magnitude % group), start);
    }
    start = write_backwards((uint64_t)magnitude, start);
    if (value < 0) *--start = '-';
    return append(at, start, (size_t)(end - start));
}

size_t dog_number_write_int(int64_t value, char text[DOG_NUMBER_TEXT_SIZE]) {
    return dog_number_write_int128(value, text);
}

size_t dog_number_write_int128(DogInt128 value, char text[DOG_NUMBER_TEXT_SIZE]) {
    return finish(text, append_integer(text, value));
}

static char *append_scientific(char *at, DogText digits, int exponent) {
    *at++ = digits.bytes[0];
    if (digits.length > 1) at = append(append(at, ".", 1), digits.bytes + 1, digits.length - 1);
    at = append(at, exponent < 0 ? "e-" : "e+", 2);
    if (abs(exponent) < 10) *at++ = '0';
    return append_integer(at, abs(exponent));
}

// `point` is how many of the digits stand before the point; it may lie outside them.
static char *append_plain(char *at, DogText digits, int point) {
    if (point <= 0) {
        at = append_zeros(append(at, "0.", 2), (size_t)-point);
        return append(at, digits.bytes, digits.length);
    }
    size_t whole = (size_t)point;
    if (whole >= digits.length) {
        at = append_zeros(append(at, digits.bytes, digits.length), whole - digits.length);
        return append(at, ".0", 2);
    }
    at = append(append(at, digits.bytes, whole), ".", 1);
    return append(at, digits.bytes + whole, digits.length - whole);
}

size_t dog_number_write_double(double value, char text[DOG_NUMBER_TEXT_SIZE]) {
    if (isnan(value)) return finish(text, append(text, "nan", 3));
    char *at = signbit(value) ? append(text, "-", 1) : text;
    if (isinf(value)) return finish(text, append(at, "inf", 3));
    if (value == 0) return finish(text, append(at, "0.0", 3));

    DogDecimal decimal = dog_shortest_decimal(fabs(value));
    char room[DOG_NUMBER_TEXT_SIZE];
    const char *first = write_backwards(decimal.digits, room + sizeof room);
    DogText digits = {first, (size_t)(room + sizeof room - first)};
    int exponent = decimal.exponent + (int)digits.length - 1;
    bool plain = exponent >= -4 && exponent < 16;
    return finish(text, plain ? append_plain(at, digits, exponent + 1)
                              : append_scientific(at, digits, exponent));
}

// ---- Reading ----

static bool take_byte(DogText *text, char byte) {
    if (text->length == 0 || text->bytes[0] != byte) return false;
    *text = (DogText){text->bytes + 1, text->length - 1};
    return true;
}

// Returns true for a minus.
static bool take_sign(DogText *text) { return !take_byte(text, '+') && take_byte(text, '-'); }

static DogText take_digits(DogText *text) {
    DogText digits = {text->bytes, 0};
    while (digits.length < text->length && dog_number_digit(text->bytes[digits.length]) < 10) {
        digits.length++;
    }
    *text = (DogText){text->bytes + digits.length, text->length - digits.length};
    return digits;
}

bool dog_number_read_digits(DogText text, unsigned radix, DogUint128 *value) {
    enum { DIGITS_IN_A_WORD = 16 }; // so many cannot overflow one, in any radix
    uint64_t head = 0;
    size_t at = 0;
    for (; at < text.length && at < DIGITS_IN_A_WORD; at++) {
        unsigned digit = dog_number_digit(text.bytes[at]);
        if (digit >= radix) return false;
        head = head * radix + digit;
    }
    DogUint128 total = head;
    for (; at < text.length; at++) {
        unsigned digit = dog_number_digit(text.bytes[at]);
        if (digit >= radix || ckd_mul(&total, total, (DogUint128)radix) ||
            ckd_add(&total, total, (DogUint128)digit)) {
            return false;
        }
    }
    *value = total;
    return text.length != 0;
}

bool dog_number_read_int128(DogText text, DogInt128 *value) {
    bool negative = take_sign(&text);
    DogUint128 largest = ((DogUint128)1 << 127) - !negative;
    DogUint128 magnitude;
    if (!dog_number_read_digits(text, 10, &magnitude) || magnitude > largest) return false;
    *value = (DogInt128)(negative ? -magnitude : magnitude);
    return true;
}

bool dog_number_read_int(DogText text, int64_t *value) {
    DogInt128 wide;
    if (!dog_number_read_int128(text, &wide) || wide < INT64_MIN || wide > INT64_MAX) return false;
    *value = (int64_t)wide;
    return true;
}

// No double, and no point half way between two, has more significant digits than this.
enum { DECIDING_DIGITS = 768 };

// digits * 10^exponent, with no leading zeros.
typedef struct LongDecimal {
    char digits[DECIDING_DIGITS + 1 + DOG_NUMBER_TEXT_SIZE]; // with room for the exponent's text
    size_t count;
    int64_t exponent;
} LongDecimal;

// All the digits past the deciding ones fold into one, which is zero only if they all are.
static void add_digits(LongDecimal *decimal, DogText digits) {
    for (size_t i = 0; i < digits.length; i++) {
        char digit = digits.bytes[i];
        if (decimal->count > DECIDING_DIGITS) {
            if (digit != '0') decimal->digits[DECIDING_DIGITS] = digit;
            decimal->exponent++;
        } else if (decimal->count != 0 || digit != '0') {
            decimal->digits[decimal->count++] = digit;
        }
    }
}

static bool take_exponent(DogText *text, int64_t *exponent) {
    const int64_t beyond_any_text = INT64_C(1) << 56;
    *exponent = 0;
    if (!take_byte(text, 'e') && !take_byte(text, 'E')) return true;
    bool negative = take_sign(text);
    DogText digits = take_digits(text);
    for (size_t i = 0; i < digits.length && *exponent < beyond_any_text; i++) {
        *exponent = *exponent * 10 + (digits.bytes[i] - '0');
    }
    if (negative) *exponent = -*exponent;
    return digits.length != 0;
}

static double nearest_double(LongDecimal *decimal) {
    static const double exact_powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                          1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                          1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    if (decimal->count == 0) return 0;
    // When both operands are exact, the one rounding is the right one.
    DogUint128 digits;
    if (llabs(decimal->exponent) < (int64_t)DOG_COUNT(exact_powers) &&
        dog_number_read_digits((DogText){decimal->digits, decimal->count}, 10, &digits) &&
        digits <= UINT64_C(1) << 53) {
        double whole = (double)(int64_t)digits;
        double power = exact_powers[llabs(decimal->exponent)];
        return decimal->exponent < 0 ? whole / power : whole * power;
    }
    // Text without a decimal point means the same to strtod in every locale.
    char *end = append_integer(append(decimal->digits + decimal->count, "e", 1), decimal->exponent);
    finish(decimal->digits, end);
    return strtod(decimal->digits, NULL);
}

bool dog_number_read_double(DogText text, double *value) {
    bool negative = take_sign(&text);
    DogText whole = take_digits(&text);
    bool has_point = take_byte(&text, '.');
    DogText fraction = take_digits(&text);
    if (whole.length == 0 || (has_point && fraction.length == 0)) return false;

    LongDecimal decimal;
    if (!take_exponent(&text, &decimal.exponent) || text.length != 0) return false;
    decimal.exponent -= (int64_t)fraction.length;
    decimal.count = 0;
    add_digits(&decimal, whole);
    add_digits(&decimal, fraction);
    double magnitude = nearest_double(&decimal);
    if (isinf(magnitude)) return false;
    *value = negative ? -magnitude : magnitude;
    return true;
}
