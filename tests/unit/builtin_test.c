// tests/unit/builtin_test.c: matching calls and imports against the built-ins' signatures.
#include "bytecode/builtin.h"
#include "tests/unit/module_fixture.h"

static const DogBuiltin *resolve(ModuleFixture *fixture, const char *name, const char *signature) {
    return dog_builtin_resolve(name, module_signature(fixture, signature));
}

static void a_call_decides_its_letters(void **state) {
    ModuleFixture *fixture = *state;
    DogBuiltinCall call = dog_builtin_call(dog_builtin_find("Array", dog_text_of("map")));
    assert_int_equal(call.parameter_count, 2);
    assert_false(dog_builtin_match(&call, 0, module_type(fixture, 'm')));
    assert_true(dog_builtin_match(&call, 0, module_type(fixture, 'a')));
    assert_null(dog_builtin_parameter(&call, fixture->types, 1));
    assert_false(dog_builtin_match(&call, 1, module_signature(fixture, "d>b")));
    assert_true(dog_builtin_match(&call, 1, module_signature(fixture, "i>s")));
    assert_ptr_equal(dog_builtin_result(&call, fixture->types),
                     dog_type_array(fixture->types, &dog_type_string));
    assert_true(dog_text_equal(dog_builtin_parameter_text(call.builtin, 1),
                               dog_text_of("change: fn(T) -> U")));
}

static void every_signature_matches_the_types_that_it_builds(void **state) {
    ModuleFixture *fixture = *state;
    for (const DogBuiltin *row = dog_builtins; row < dog_builtins + DOG_BUILTIN_COUNT; row++) {
        DogBuiltinCall call = dog_builtin_call(row);
        for (size_t i = 0; i < DOG_COUNT(call.letters); i++) {
            call.letters[i] = DOG_BUILTIN_LETTERS[i] == 'S' ? fixture->hero : &dog_type_int;
        }
        const DogType *parameters[4];
        assert_in_range(call.parameter_count, 0, DOG_COUNT(parameters));
        for (uint32_t i = 0; i < call.parameter_count; i++) {
            parameters[i] = dog_builtin_parameter(&call, fixture->types, i);
        }
        const DogType *result = dog_builtin_result(&call, fixture->types);
        DogSignature signature = {.parameter_count = call.parameter_count,
                                  .result_count = result != NULL,
                                  .parameters = parameters,
                                  .results = &result};
        assert_ptr_equal(
            dog_builtin_resolve(row->name, dog_type_function(fixture->types, &signature)),
            row->is_intrinsic ? NULL : row);
    }
}

static void an_import_must_match_its_built_in_exactly(void **state) {
    ModuleFixture *fixture = *state;
    assert_non_null(resolve(fixture, "print", "ipy"));
    assert_non_null(resolve(fixture, "Array.remove", "ai>i"));
    const char *const wrong[][2] = {
        {"Array.remove", "ai>s"},  {"Array.remove", "ai"},
        {"Array.remove", "ai>ii"}, {"Array.remove", "aii>i"},
        {"Array.remove", "~ai>i"}, {"Array.fill", "ab"},
        {"Array.fill", "mi"},      {"Array.clear", "a>i"},
        {"Array.find", "ai>i"},    {"set[]", "ns>y"},
        {"set[]", "vs>y"},         {"print", "v"},
        {"format", ">s"},          {"Array", "a"},
    };
    for (size_t i = 0; i < DOG_COUNT(wrong); i++) {
        assert_null(resolve(fixture, wrong[i][0], wrong[i][1]));
    }
    const DogType *pairs = dog_type_array(fixture->types, fixture->pair);
    DogSignature sort = {.parameter_count = 1, .parameters = &pairs};
    assert_null(dog_builtin_resolve("Array.sort", dog_type_function(fixture->types, &sort)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        MODULE_TEST(a_call_decides_its_letters),
        MODULE_TEST(every_signature_matches_the_types_that_it_builds),
        MODULE_TEST(an_import_must_match_its_built_in_exactly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
