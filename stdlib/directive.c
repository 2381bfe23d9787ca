// stdlib/directive.c: the text of one % directive.
//
// Each writer appends the bare field and then pads it in place. The C library supplies only the
// digits of doubles, at a bounded precision, so it neither allocates much nor shows its locale.
#include "stdlib/directive.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "support/number.h"
#include "support/utf8.h"

enum {
    FIELD_LIMIT = INT32_MAX, // of a width or a precision, as in C
    DEFAULT_PRECISION = 6,
    EXACT_PRECISION = 1100, // every double's digits are zeros from here on
    DOUBLE_TEXT_SIZE = EXACT_PRECISION + 400,
    QUICK_PRECISION = 19, // a significand times this power of ten fits in 128 bits
    SIGNIFICAND_BITS = 53,
};

static bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }

static bool read_flag(char byte, DogDirective *directive) {
    switch (byte) {
    case '-': directive->is_left = true; return true;
    case '0': directive->is_zero_padded = true; return true;
    case '#': directive->is_alternate = true; return true;
    case '+': directive->sign = '+'; return true;
    case ' ': directive->sign = directive->sign == '+' ? '+' : ' '; return true;
    default: return false;
    }
}

// Stops growing once it has passed the limit.
static size_t read_count(DogText pattern, size_t *at) {
    size_t count = 0;
    for (; *at < pattern.length && is_digit(pattern.bytes[*at]); ++*at) {
        if (count <= FIELD_LIMIT) count = count * 10 + (size_t)(pattern.bytes[*at] - '0');
    }
    return count;
}

static const char *check(const DogDirective *directive) {
    if (directive->width > FIELD_LIMIT || directive->precision > FIELD_LIMIT) return "is too wide";
    switch (directive->conversion) {
    case 'd':
    case 'x':
    case 'X':
    case 'o':
    case 'f':
    case 'e':
    case 'g':
    case 's':
    case '%': return NULL;
    case '*': return "takes no * for a width or precision";
    default: return "is not one of %d %x %X %o %f %e %g %s %%";
    }
}

const char *dog_directive_read(DogText pattern, DogDirective *directive) {
    *directive = (DogDirective){.text = pattern};
    size_t at = 1;
    while (at < pattern.length && read_flag(pattern.bytes[at], directive)) at++;
    directive->width = read_count(pattern, &at);
    if (at < pattern.length && pattern.bytes[at] == '.') {
        at++;
        directive->has_precision = true;
        directive->precision = read_count(pattern, &at);
    }
    if (at == pattern.length) return "is not finished; write %% for a percent sign";
    directive->conversion = pattern.bytes[at];
    const char *problem = check(directive);
    directive->text.length = at + (problem == NULL ? 1 : dog_utf8_decode(pattern, at).length);
    return problem;
}

static void insert(DogBuffer *out, size_t position, char byte, size_t count) {
    if (count == 0 || !dog_buffer_reserve(out, count)) return;
    memmove(out->bytes + position + count, out->bytes + position, out->length - position);
    memset(out->bytes + position, byte, count);
    out->length += count;
}

static size_t shortfall(size_t wanted, size_t length) {
    return wanted > length ? wanted - length : 0;
}

// Widens the field that starts at `start` and is `shown` characters wide.
static void pad_with_spaces(DogBuffer *out, const DogDirective *directive, size_t start,
                            size_t shown) {
    insert(out, directive->is_left ? out->length : start, ' ', shortfall(directive->width, shown));
}

// Zeros go between the sign or prefix at `start` and the digits.
static void pad_number(DogBuffer *out, const DogDirective *directive, size_t start, size_t digits) {
    if (directive->is_zero_padded && !directive->is_left) {
        insert(out, digits, '0', shortfall(directive->width, out->length - start));
    } else {
        pad_with_spaces(out, directive, start, out->length - start);
    }
}

static void write_sign(DogBuffer *out, const DogDirective *directive, bool is_negative) {
    if (is_negative) dog_buffer_add_byte(out, '-');
    if (!is_negative && directive->sign != '\0') dog_buffer_add_byte(out, directive->sign);
}

// Ends an integer's field, whose sign or prefix is written. Zero has no `digits` of its own.
static void write_digits(DogBuffer *out, const DogDirective *directive, size_t start,
                         DogText digits) {
    size_t first = out->length;
    size_t zeros = shortfall(directive->has_precision ? directive->precision : 1, digits.length);
    if (zeros == 0 && directive->is_alternate && directive->conversion == 'o') zeros = 1;
    if (zeros > 0) dog_buffer_repeat(out, '0', zeros);
    dog_buffer_add(out, digits);
    if (directive->has_precision) {
        pad_with_spaces(out, directive, start, out->length - start);
    } else {
        pad_number(out, directive, start, first);
    }
}

void dog_directive_write_decimal(DogBuffer *out, const DogDirective *directive, DogInt128 value) {
    char text[DOG_NUMBER_TEXT_SIZE];
    size_t length = value == (int64_t)value ? dog_number_write_int((int64_t)value, text)
                                            : dog_number_write_int128(value, text);
    size_t skipped = value <= 0 ? 1 : 0;
    size_t start = out->length;
    write_sign(out, directive, value < 0);
    write_digits(out, directive, start, (DogText){text + skipped, length - skipped});
}

void dog_directive_write_bits(DogBuffer *out, const DogDirective *directive, uint64_t value) {
    const char *alphabet = directive->conversion == 'X' ? "0123456789ABCDEF" : "0123456789abcdef";
    unsigned bits = directive->conversion == 'o' ? 3 : 4;
    char text[DOG_NUMBER_TEXT_SIZE];
    size_t first = sizeof text;
    for (uint64_t rest = value; rest != 0; rest >>= bits) {
        text[--first] = alphabet[rest & ((1U << bits) - 1)];
    }
    size_t start = out->length;
    if (directive->is_alternate && directive->conversion != 'o' && value != 0) {
        dog_buffer_add(out, (DogText){(char[]){'0', directive->conversion}, 2});
    }
    write_digits(out, directive, start, (DogText){text + first, sizeof text - first});
}

// Gives magnitude * 10^power, rounded to the nearest with ties to even, or -1 if that cannot be
// worked out exactly in 128 bits. Most doubles are written this way, many times faster than printf.
static int64_t scale(double magnitude, int64_t power) {
    int exponent;
    DogUint128 scaled = (uint64_t)(frexp(magnitude, &exponent) * 0x1p53);
    int shift = SIGNIFICAND_BITS - exponent;
    if (power < 0 || power > QUICK_PRECISION || shift <= 0 || shift >= 128) return -1;
    for (int64_t i = 0; i < power; i++) scaled *= 10;

    DogUint128 whole = scaled >> shift;
    DogUint128 rest = scaled - (whole << shift), half = (DogUint128)1 << (shift - 1);
    if (rest > half || (rest == half && (whole & 1) != 0)) whole++;
    return whole > INT64_MAX ? -1 : (int64_t)whole;
}

// Writes the digits with a point before the last `decimals` of them.
static void write_scaled(DogBuffer *out, int64_t digits, size_t decimals) {
    char text[DOG_NUMBER_TEXT_SIZE];
    size_t length = dog_number_write_int(digits, text);
    dog_buffer_repeat(out, '0', shortfall(decimals + 1, length));
    dog_buffer_add(out, (DogText){text, length});
    if (decimals > 0) insert(out, out->length - decimals, '.', 1);
}

// Gives the first digit and `decimals` more as `scale` does, and the power of ten of the first.
static int64_t leading_digits(double magnitude, int64_t decimals, int *exponent) {
    const double log10_of_2 = 0.30102999566398120;
    // This is right, or one too small.
    *exponent = magnitude == 0 ? 0 : (int)floor(ilogb(magnitude) * log10_of_2);
    int64_t digits = scale(magnitude, decimals - *exponent);
    int64_t first = digits;
    for (int64_t i = 0; i < decimals && first > 0; i++) first /= 10;
    return first < 10 ? digits : scale(magnitude, decimals - ++*exponent);
}

// For %e and %g. Returns false, having written nothing, where `scale` cannot help.
static bool write_significant(DogBuffer *out, double magnitude, int64_t precision,
                              bool is_general) {
    int64_t decimals = is_general && precision > 0 ? precision - 1 : precision;
    int exponent;
    int64_t digits = leading_digits(magnitude, decimals, &exponent);
    if (digits < 0) return false;
    bool is_plain = is_general && exponent >= -4 && exponent <= decimals;
    if (is_plain) decimals -= exponent;
    for (; is_general && decimals > 0 && digits % 10 == 0; decimals--) digits /= 10;
    write_scaled(out, digits, (size_t)decimals);
    if (is_plain) return true;
    dog_buffer_add_string(out, exponent < 0 ? "e-" : "e+");
    if (abs(exponent) < 10) dog_buffer_add_byte(out, '0');
    write_scaled(out, abs(exponent), 0);
    return true;
}

static bool write_quickly(DogBuffer *out, char conversion, double magnitude, size_t precision) {
    if (conversion != 'f') {
        return write_significant(out, magnitude, (int64_t)precision, conversion == 'g');
    }
    int64_t digits = scale(magnitude, (int64_t)precision);
    if (digits >= 0) write_scaled(out, digits, precision);
    return digits >= 0;
}

static int print_digits(char text[DOUBLE_TEXT_SIZE], const DogDirective *directive, int precision,
                        double magnitude) {
    char plain[] = {'%', '.', '*', directive->conversion, '\0'};
    char alternate[] = {'%', '#', '.', '*', directive->conversion, '\0'};
    return snprintf(text, DOUBLE_TEXT_SIZE, directive->is_alternate ? alternate : plain, precision,
                    magnitude);
}

// printf gives digits, the locale's point, more digits and an exponent; all but the first may be
// missing. The point is whatever lies between, which may take several bytes.
static void write_printed(DogBuffer *out, const DogDirective *directive, double magnitude,
                          size_t precision) {
    size_t printed = precision < EXACT_PRECISION ? precision : EXACT_PRECISION;
    char text[DOUBLE_TEXT_SIZE];
    if (print_digits(text, directive, (int)printed, magnitude) < 0) {
        out->failed = true;
        return;
    }
    const char *point = text;
    while (is_digit(*point)) point++;
    const char *fraction = point;
    while (*fraction != '\0' && *fraction != 'e' && !is_digit(*fraction)) fraction++;
    const char *exponent = fraction;
    while (is_digit(*exponent)) exponent++;

    dog_buffer_add(out, (DogText){text, (size_t)(point - text)});
    if (fraction != point) dog_buffer_add_byte(out, '.');
    dog_buffer_add(out, (DogText){fraction, (size_t)(exponent - fraction)});
    if (directive->conversion != 'g' || directive->is_alternate) {
        dog_buffer_repeat(out, '0', precision - printed);
    }
    dog_buffer_add_string(out, exponent);
}

void dog_directive_write_double(DogBuffer *out, const DogDirective *directive, double value) {
    size_t start = out->length;
    // A NaN's sign differs between processors, so it is never shown.
    write_sign(out, directive, signbit(value) && !isnan(value));
    if (!isfinite(value)) {
        dog_buffer_add_string(out, isnan(value) ? "nan" : "inf");
        pad_with_spaces(out, directive, start, out->length - start);
        return;
    }
    size_t digits = out->length;
    size_t precision = directive->has_precision ? directive->precision : DEFAULT_PRECISION;
    if (directive->is_alternate ||
        !write_quickly(out, directive->conversion, fabs(value), precision)) {
        write_printed(out, directive, fabs(value), precision);
    }
    pad_number(out, directive, start, digits);
}

void dog_directive_fit_text(DogBuffer *out, const DogDirective *directive, size_t start) {
    // Without a precision, code points past the width change nothing.
    size_t counted = directive->has_precision ? directive->precision : directive->width;
    size_t end = start, shown = 0;
    for (; end < out->length && shown < counted; shown++) {
        bool is_ascii = (unsigned char)out->bytes[end] < 0x80;
        end += is_ascii ? 1 : dog_utf8_decode(dog_buffer_text(out), end).length;
    }
    if (directive->has_precision) out->length = end;
    pad_with_spaces(out, directive, start, shown);
}
