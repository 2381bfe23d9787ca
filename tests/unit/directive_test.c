// tests/unit/directive_test.c: format's directives against the C library's, in the "C" locale.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <math.h>
#include <stdio.h>

#include "stdlib/directive.h"
#include "support/hash.h"

enum { TRIALS = 100000, TEXT_SIZE = 512 };

static uint64_t draw(uint64_t *count) { return dog_hash_word(dog_hash_word(1, ++*count), 0); }

// Writes random flags, a width and a precision, and then `ending`.
static void make_pattern(uint64_t *count, const char *flags, const char *ending, DogBuffer *out) {
    dog_buffer_add_byte(out, '%');
    for (; *flags != '\0'; flags++) {
        if (draw(count) % 4 == 0) dog_buffer_add_byte(out, *flags);
    }
    if (draw(count) % 2 == 0) dog_buffer_format(out, "%d", (int)(draw(count) % 30) + 1);
    if (draw(count) % 4 != 0) dog_buffer_format(out, ".%d", (int)(draw(count) % 24));
    dog_buffer_add_string(out, ending);
}

static void integers_are_written_as_printf_writes_them(void **state) {
    (void)state;
    static const char *const endings[] = {"lld", "llx", "llX", "llo"};
    DogBuffer pattern = dog_buffer_new(dog_allocator_default()), out = pattern;
    uint64_t count = 0;
    for (size_t i = 0; i < TRIALS; i++) {
        const char *ending = endings[i % DOG_COUNT(endings)];
        bool is_decimal = ending[2] == 'd';
        int64_t value = (int64_t)draw(&count);
        value >>= draw(&count) % 64;
        pattern.length = out.length = 0;
        make_pattern(&count, is_decimal ? "-+ 0" : "-#0", ending, &pattern);
        char expected[TEXT_SIZE];
        snprintf(expected, sizeof expected, dog_buffer_string(&pattern), (long long)value);

        pattern.length -= strlen(ending);
        dog_buffer_add_byte(&pattern, ending[2]);
        DogDirective directive;
        assert_null(dog_directive_read(dog_buffer_text(&pattern), &directive));
        if (is_decimal) dog_directive_write_decimal(&out, &directive, value);
        if (!is_decimal) dog_directive_write_bits(&out, &directive, (uint64_t)value);
        assert_string_equal(dog_buffer_string(&out), expected);
    }
    dog_buffer_free(&pattern);
    dog_buffer_free(&out);
}

// Short significands make exact ties, and powers of ten make values that round up to a new digit.
static double draw_double(uint64_t *count) {
    int64_t significand = (int64_t)draw(count);
    significand >>= draw(count) % 64;
    switch (draw(count) % 4) {
    case 0: return ldexp((double)significand, (int)(draw(count) % 2000) - 1070);
    case 1: return pow(10, (int)(draw(count) % 40) - 20) * (1 - ldexp(1, -(int)(draw(count) % 60)));
    default: return ldexp((double)significand, -(int)(draw(count) % 80));
    }
}

static void doubles_are_written_as_printf_writes_them(void **state) {
    (void)state;
    static const char *const endings[] = {"f", "e", "g"};
    DogBuffer pattern = dog_buffer_new(dog_allocator_default()), out = pattern;
    uint64_t count = 0;
    for (size_t i = 0; i < TRIALS * DOG_COUNT(endings); i++) {
        double value = draw_double(&count);
        pattern.length = out.length = 0;
        make_pattern(&count, "-+ #0", endings[i % DOG_COUNT(endings)], &pattern);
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
