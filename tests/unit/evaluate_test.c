// tests/unit/evaluate_test.c: operations on constants, as the compiler works them out.
#include "bytecode/evaluate.h"
#include "tests/unit/unit.h"

static void evaluation_gives_the_result_or_the_fault(void **) {
    DogConstant least = {&dog_type_int, .integer = INT64_MIN};
    DogConstant minus_one = {&dog_type_int, .integer = -1};
    DogConstant zero = {&dog_type_int, .integer = 0};
    DogConstant result;
    assert_int_equal(dog_evaluate(DOG_OP_DIV_INT, &least, &minus_one, &result), DOG_FAULT_OVERFLOW);
    assert_int_equal(dog_evaluate(DOG_OP_MOD_INT, &least, &zero, &result),
                     DOG_FAULT_DIVIDE_BY_ZERO);
    assert_int_equal(dog_evaluate(DOG_OP_SHL_INT, &least, &minus_one, &result), DOG_FAULT_SHIFT);
    assert_int_equal(dog_evaluate(DOG_OP_INT_TO_INT128, &least, NULL, &result), DOG_FAULT_NONE);
    assert_int_equal(dog_evaluate(DOG_OP_NEG_INT128, &result, NULL, &result), DOG_FAULT_NONE);
    assert_true(result.type == &dog_type_int128 && result.wide == (DogInt128)1 << 63);
    assert_int_equal(dog_evaluate(DOG_OP_INT128_TO_INT, &result, NULL, &result),
                     DOG_FAULT_CONVERSION);
    DogConstant prefix = {&dog_type_string, .string = dog_text_of("tex")};
    DogConstant whole = {&dog_type_string, .string = dog_text_of("text")};
    assert_int_equal(dog_evaluate(DOG_OP_LT_STRING, &prefix, &whole, &result), DOG_FAULT_NONE);
    assert_true(result.type == &dog_type_bool && result.integer == 1);
}

static void a_nan_result_has_the_same_bits_everywhere(void **) {
    DogConstant negative = {&dog_type_double, .real = -2.5};
    DogConstant result;
    assert_int_equal(dog_evaluate(DOG_OP_SQRT_DOUBLE, &negative, NULL, &result), DOG_FAULT_NONE);
    assert_int_equal(result.integer, 0x7FF8000000000000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(evaluation_gives_the_result_or_the_fault),
        cmocka_unit_test(a_nan_result_has_the_same_bits_everywhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
