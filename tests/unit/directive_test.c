// tests/unit/directive_test.c: format's directives against the C library's, in the "C" locale.
#include <math.h>
#include <stdio.h>

#include "stdlib/directive.h"
#include "tests/dice.h"
#include "tests/unit/unit.h"

enum { TRIALS = 100000, TEXT_SIZE = 512 };

// Writes random flags, a width and a precision, and then `ending`.
static void make_pattern(Dice *dice, const char *flags, const char *ending, DogBuffer *out) {
    dog_buffer_add_byte(out, '%');
    for (; *flags != '\0'; flags++) {
        if (roll(dice, 4) == 0) dog_buffer_add_byte(out, *flags);
    }
    if (roll(dice, 2) == 0) dog_buffer_format(out, "%d", (int)roll(dice, 30) + 1);
    if (roll(dice, 4) != 0) dog_buffer_format(out, ".%d", (int)roll(dice, 24));
    dog_buffer_add_string(out, ending);
}

static void integers_are_written_as_printf_writes_them(void **) {
    static const char *const endings[] = {"lld", "llx", "llX", "llo"};
    DogBuffer pattern = dog_buffer_new(dog_allocator_default()), out = pattern;
    Dice dice = {.seed = 1};
    for (size_t i = 0; i < TRIALS; i++) {
        const char *ending = endings[i % DOG_COUNT(endings)];
        bool is_decimal = ending[2] == 'd';
        int64_t value = roll_integer(&dice);
        pattern.length = out.length = 0;
        make_pattern(&dice, is_decimal ? "-+ 0" : "-#0", ending, &pattern);
        char expected[TEXT_SIZE];
        snprintf(expected, sizeof expected, dog_buffer_string(&pattern), (long long)value);

        // Dog's directives have no `ll`.
        pattern.length -= strlen(ending);
        dog_buffer_add_byte(&pattern, ending[2]);
        DogDirective directive;
        assert_null(dog_directive_read(dog_buffer_text(&pattern), &directive));
        if (is_decimal) {
            dog_directive_write_decimal(&out, &directive, value);
        } else {
            dog_directive_write_bits(&out, &directive, (uint64_t)value);
        }
        assert_string_equal(dog_buffer_string(&out), expected);
    }
    dog_buffer_free(&pattern);
    dog_buffer_free(&out);
}

// Short significands make exact ties, and powers of ten make values that round up to a new digit.
static double roll_double(Dice *dice) {
    double significand = (double)roll_integer(dice);
    switch (roll(dice, 4)) {
    case 0: return ldexp(significand, (int)roll(dice, 2000) - 1070);
    case 1: {
        double power = pow(10, (int)roll(dice, 40) - 20);
        return power * (1 - ldexp(1, -(int)roll(dice, 60)));
    }
    default: return ldexp(significand, -(int)roll(dice, 80));
    }
}

static void doubles_are_written_as_printf_writes_them(void **) {
    static const char *const endings[] = {"f", "e", "g"};
    DogBuffer pattern = dog_buffer_new(dog_allocator_default()), out = pattern;
    Dice dice = {.seed = 1};
    for (size_t i = 0; i < TRIALS * DOG_COUNT(endings); i++) {
        double value = roll_double(&dice);
        pattern.length = out.length = 0;
        make_pattern(&dice, "-+ #0", endings[i % DOG_COUNT(endings)], &pattern);
        char expected[TEXT_SIZE];
        snprintf(expected, sizeof expected, dog_buffer_string(&pattern), value);

        DogDirective directive;
        assert_null(dog_directive_read(dog_buffer_text(&pattern), &directive));
        dog_directive_write_double(&out, &directive, value);
        assert_string_equal(dog_buffer_string(&out), expected);
    }
    dog_buffer_free(&pattern);
    dog_buffer_free(&out);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers_are_written_as_printf_writes_them),
        cmocka_unit_test(doubles_are_written_as_printf_writes_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
