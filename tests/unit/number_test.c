// tests/unit/number_test.c: numbers to text and back, against known values and the C library.
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "support/number.h"
#include "support/shortest.h"
#include "tests/dice.h"
#include "tests/unit/unit.h"

enum { SAMPLES = 100000 };

static void assert_double_text(double value, const char *expected) {
    char text[DOG_NUMBER_TEXT_SIZE];
    assert_int_equal(dog_number_write_double(value, text), strlen(expected));
    assert_string_equal(text, expected);
}

static void assert_reads_as(const char *text, double expected) {
    double value = NAN;
    assert_true(dog_number_read_double(dog_text_of(text), &value));
    assert_memory_equal(&value, &expected, sizeof value);
}

static bool stands_for(double value, uint64_t digits, int exponent) {
    char text[DOG_NUMBER_TEXT_SIZE];
    snprintf(text, sizeof text, "%llue%d", (unsigned long long)digits, exponent);
    return strtod(text, NULL) == value;
}

static void assert_shortest_round_trip(double value) {
    char text[DOG_NUMBER_TEXT_SIZE];
    dog_number_write_double(value, text);
    assert_true(strtod(text, NULL) == value);
    assert_reads_as(text, value);

    DogDecimal decimal = dog_shortest_decimal(fabs(value));
    assert_false(stands_for(fabs(value), decimal.digits / 10, decimal.exponent + 1));
    assert_false(stands_for(fabs(value), decimal.digits / 10 + 1, decimal.exponent + 1));
}

static void doubles_print_in_the_documented_form(void **) {
    assert_double_text(1, "1.0");
    assert_double_text(-0.0, "-0.0");
    assert_double_text(-12.5, "-12.5");
    assert_double_text(0.1 + 0.2, "0.30000000000000004");
    assert_double_text(0.0001, "0.0001");
    assert_double_text(0.00001, "1e-05");
    assert_double_text(9999999999999998.0, "9999999999999998.0");
    assert_double_text(1e15, "1000000000000000.0");
    assert_double_text(1e16, "1e+16");
    assert_double_text(1e23, "1e+23");
    assert_double_text(DBL_MAX, "1.7976931348623157e+308");
    assert_double_text(-DBL_MIN, "-2.2250738585072014e-308");
    assert_double_text(DBL_TRUE_MIN, "5e-324");
    assert_double_text(-INFINITY, "-inf");
    assert_double_text(-NAN, "nan");
}

static void random_doubles_read_back_from_their_fewest_digits(void **) {
    Dice dice = {.seed = 1};
    for (int i = 0; i < SAMPLES; i++) {
        uint64_t bits = roll_bits(&dice);
        double value;
        memcpy(&value, &bits, sizeof value);
        if (isfinite(value) && value != 0) assert_shortest_round_trip(value);
        assert_shortest_round_trip((double)(bits % 1000000 + 1) / 1000);
    }
}

static void powers_of_two_and_their_neighbours_read_back_from_their_fewest_digits(void **) {
    for (int exponent = -1073; exponent <= 1023; exponent++) {
        double power = ldexp(1, exponent);
        assert_shortest_round_trip(nextafter(power, 0));
        assert_shortest_round_trip(power);
        assert_shortest_round_trip(nextafter(power, INFINITY));
    }
}

static void a_digit_far_to_the_right_breaks_a_tie(void **) {
    char text[2000];
    snprintf(text, sizeof text, "9007199254740993.%01500d", 0);
    assert_reads_as(text, 9007199254740992.0);
    snprintf(text, sizeof text, "9007199254740993.%01500d", 1);
    assert_reads_as(text, 9007199254740994.0);
    snprintf(text, sizeof text, "+0.%01500dE+1500", 25);
    assert_reads_as(text, 25);
    assert_reads_as("-1e-99999999999999999999999", -0.0);
}

static void only_plain_decimal_text_is_a_double(void **) {
    static const char *const refused[] = {
        "",    "-",   "1.",  ".5",  "1e",  "1e+", " 1",    "1 ",
        "1_0", "1,5", "0x1", "inf", "nan", "+-1", "1e309", "1e99999999999999999999999"};
    for (size_t i = 0; i < DOG_COUNT(refused); i++) {
        assert_false(dog_number_read_double(dog_text_of(refused[i]), &(double){}));
    }
}

static void integers_round_trip_up_to_their_limits(void **) {
    static const char *const texts[] = {"0",
                                        "-7",
                                        "100",
                                        "-9223372036854775808",
                                        "100000000000000000001",
                                        "170141183460469231731687303715884105727",
                                        "-170141183460469231731687303715884105728"};
    for (size_t i = 0; i < DOG_COUNT(texts); i++) {
        DogInt128 value = 0;
        char text[DOG_NUMBER_TEXT_SIZE];
        assert_true(dog_number_read_int128(dog_text_of(texts[i]), &value));
        assert_int_equal(dog_number_write_int128(value, text), strlen(texts[i]));
        assert_string_equal(text, texts[i]);
    }
    assert_false(dog_number_read_int128(dog_text_of("170141183460469231731687303715884105728"),
                                        &(DogInt128){}));
    assert_false(dog_number_read_int(dog_text_of("9223372036854775808"), &(int64_t){}));
    assert_false(dog_number_read_int(dog_text_of("+"), &(int64_t){}));
    assert_false(dog_number_read_int(dog_text_of("1a"), &(int64_t){}));
}

static void random_integers_print_as_in_c(void **) {
    Dice dice = {.seed = 1};
    for (int i = 0; i < SAMPLES; i++) {
        int64_t value = roll_integer(&dice);
        char text[DOG_NUMBER_TEXT_SIZE];
        char expected[DOG_NUMBER_TEXT_SIZE];
        dog_number_write_int(value, text);
        snprintf(expected, sizeof expected, "%lld", (long long)value);
        assert_string_equal(text, expected);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(doubles_print_in_the_documented_form),
        cmocka_unit_test(random_doubles_read_back_from_their_fewest_digits),
        cmocka_unit_test(powers_of_two_and_their_neighbours_read_back_from_their_fewest_digits),
        cmocka_unit_test(a_digit_far_to_the_right_breaks_a_tie),
        cmocka_unit_test(only_plain_decimal_text_is_a_double),
        cmocka_unit_test(integers_round_trip_up_to_their_limits),
        cmocka_unit_test(random_integers_print_as_in_c),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
