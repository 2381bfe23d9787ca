// tests/unit/type_test.c: types, the built-ins' signatures, and operations on constants.
#include "bytecode/builtin.h"
#include "bytecode/evaluate.h"
#include "tests/unit/module_fixture.h"

static const DogBuiltin *resolve(ModuleFixture *m, const char *name, const char *signature) {
    return dog_builtin_resolve(name, module_signature(m, signature));
}

static void types_with_equal_parts_are_one_type(void **state) {
    ModuleFixture *m = *state;
    assert_ptr_equal(module_signature(m, "am>o"), module_signature(m, "am>o"));
    assert_ptr_not_equal(module_signature(m, "i>i"), module_signature(m, "ii"));
    assert_ptr_not_equal(module_signature(m, "i"), module_signature(m, "~i"));
    assert_ptr_equal(dog_type_optional(m->types, module_type(m, 'o')), module_type(m, 'o'));
    assert_string_equal(
        dog_type_text(&m->arena, dog_type_optional(m->types, module_signature(m, "am>oi"))),
        "(fn([int], [string: int]) -> (Node?, int))?");
}

static void an_optional_takes_a_flag_unless_it_is_of_a_reference(void **state) {
    ModuleFixture *m = *state;
    assert_int_equal(module_type(m, 'o')->value.slot_count, 1);
    const DogLayout *layout = &dog_type_optional(m->types, m->pair)->value;
    assert_int_equal(layout->slot_count, 3);
    assert_memory_equal(layout->slots, ((uint8_t[]){DOG_SLOT_BITS, DOG_SLOT_STRING, DOG_SLOT_BITS}),
                        3);
}

static void a_value_fits_only_where_its_slots_are_valid(void **state) {
    ModuleFixture *m = *state;
    assert_true(dog_type_fits(m->node, module_type(m, 'o')));
    assert_false(dog_type_fits(module_type(m, 'o'), m->node));
    assert_true(dog_type_fits(m->color, &dog_type_int));
    assert_false(dog_type_fits(&dog_type_int, m->color));
    assert_false(dog_type_fits(&dog_type_int, dog_type_optional(m->types, &dog_type_int)));
    assert_false(dog_type_fits(m->node, m->shape));
    assert_false(dog_type_fits(dog_type_array(m->types, m->color), module_type(m, 'a')));
}

static void a_call_decides_its_letters(void **state) {
    ModuleFixture *m = *state;
    DogBuiltinCall call = dog_builtin_call(dog_builtin_find("Array", dog_text_of("map")));
    assert_int_equal(call.parameter_count, 2);
    assert_false(dog_builtin_match(&call, 0, module_type(m, 'm')));
    assert_true(dog_builtin_match(&call, 0, module_type(m, 'a')));
    assert_null(dog_builtin_parameter(&call, m->types, 1));
    assert_false(dog_builtin_match(&call, 1, module_signature(m, "d>b")));
    assert_true(dog_builtin_match(&call, 1, module_signature(m, "i>s")));
    assert_ptr_equal(dog_builtin_result(&call, m->types),
                     dog_type_array(m->types, &dog_type_string));
    assert_true(dog_text_equal(dog_builtin_parameter_text(call.builtin, 1),
                               dog_text_of("change: fn(T) -> U")));
}

static void every_signature_matches_the_types_that_it_builds(void **state) {
    ModuleFixture *m = *state;
    for (const DogBuiltin *row = dog_builtins; row < dog_builtins + DOG_BUILTIN_COUNT; row++) {
        DogBuiltinCall call = dog_builtin_call(row);
        for (size_t i = 0; i < DOG_COUNT(call.letters); i++)
            call.letters[i] = DOG_BUILTIN_LETTERS[i] == 'S' ? m->hero : &dog_type_int;
        const DogType *parameters[4];
        for (uint32_t i = 0; i < call.parameter_count; i++)
            parameters[i] = dog_builtin_parameter(&call, m->types, i);
        const DogType *result = dog_builtin_result(&call, m->types);
        DogSignature signature = {.parameter_count = call.parameter_count,
                                  .result_count = result != NULL,
                                  .parameters = parameters,
                                  .results = &result};
        assert_ptr_equal(dog_builtin_resolve(row->name, dog_type_function(m->types, &signature)),
                         row->is_intrinsic ? NULL : row);
    }
}

static void an_import_must_match_its_built_in_exactly(void **state) {
    ModuleFixture *m = *state;
    assert_non_null(resolve(m, "print", "ipy"));
    assert_non_null(resolve(m, "Array.remove", "ai>i"));
    const char *const wrong[][2] = {
        {"Array.remove", "ai>s"},  {"Array.remove", "ai"},
        {"Array.remove", "ai>ii"}, {"Array.remove", "aii>i"},
        {"Array.remove", "~ai>i"}, {"Array.fill", "ab"},
        {"Array.fill", "mi"},      {"Array.clear", "a>i"},
        {"Array.find", "ai>i"},    {"set[]", "ns>y"},
        {"set[]", "vs>y"},         {"print", "v"},
        {"format", ">s"},          {"Array", "a"},
    };
    for (size_t i = 0; i < DOG_COUNT(wrong); i++) assert_null(resolve(m, wrong[i][0], wrong[i][1]));
    const DogType *pairs = dog_type_array(m->types, m->pair);
    DogSignature sort = {.parameter_count = 1, .parameters = &pairs};
    assert_null(dog_builtin_resolve("Array.sort", dog_type_function(m->types, &sort)));
}

static void evaluation_gives_the_result_or_the_fault(void **state) {
    ModuleFixture *m = *state;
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
    dog_evaluate(DOG_OP_LT_STRING, &prefix, &m->module.constants[1], &result);
    assert_true(result.type == &dog_type_bool && result.integer == 1);
}

static void a_nan_result_has_the_same_bits_everywhere(void **state) {
    ModuleFixture *m = *state;
    DogConstant result;
    dog_evaluate(DOG_OP_NEG_DOUBLE, &m->module.constants[3], NULL, &result);
    dog_evaluate(DOG_OP_SQRT_DOUBLE, &result, NULL, &result);
    assert_int_equal(result.integer, 0x7FF8000000000000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        MODULE_TEST(types_with_equal_parts_are_one_type),
        MODULE_TEST(an_optional_takes_a_flag_unless_it_is_of_a_reference),
        MODULE_TEST(a_value_fits_only_where_its_slots_are_valid),
        MODULE_TEST(a_call_decides_its_letters),
        MODULE_TEST(every_signature_matches_the_types_that_it_builds),
        MODULE_TEST(an_import_must_match_its_built_in_exactly),
        MODULE_TEST(evaluation_gives_the_result_or_the_fault),
        MODULE_TEST(a_nan_result_has_the_same_bits_everywhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
