// tests/unit/type_test.c: the identity and layout of types, and which fits where.
#include "tests/unit/module_fixture.h"

static void types_with_equal_parts_are_one_type(void **state) {
    ModuleFixture *fixture = *state;
    assert_ptr_equal(module_signature(fixture, "am>o"), module_signature(fixture, "am>o"));
    assert_ptr_not_equal(module_signature(fixture, "i>i"), module_signature(fixture, "ii"));
    assert_ptr_not_equal(module_signature(fixture, "i"), module_signature(fixture, "~i"));
    assert_ptr_equal(dog_type_optional(fixture->types, module_type(fixture, 'o')),
                     module_type(fixture, 'o'));
    assert_string_equal(
        dog_type_text(&fixture->arena,
                      dog_type_optional(fixture->types, module_signature(fixture, "am>oi"))),
        "(fn([int], [string: int]) -> (Node?, int))?");
}

static void an_optional_takes_a_flag_unless_it_is_of_a_reference(void **state) {
    ModuleFixture *fixture = *state;
    assert_int_equal(module_type(fixture, 'o')->value.slot_count, 1);
    const DogLayout *layout = &dog_type_optional(fixture->types, fixture->pair)->value;
    assert_int_equal(layout->slot_count, 3);
    assert_memory_equal(layout->slots, ((uint8_t[]){DOG_SLOT_BITS, DOG_SLOT_STRING, DOG_SLOT_BITS}),
                        3);
}

static void a_value_fits_only_where_its_slots_are_valid(void **state) {
    ModuleFixture *fixture = *state;
    assert_true(dog_type_fits(fixture->node, module_type(fixture, 'o')));
    assert_false(dog_type_fits(module_type(fixture, 'o'), fixture->node));
    assert_true(dog_type_fits(fixture->color, &dog_type_int));
    assert_false(dog_type_fits(&dog_type_int, fixture->color));
    assert_false(dog_type_fits(&dog_type_int, dog_type_optional(fixture->types, &dog_type_int)));
    assert_false(dog_type_fits(fixture->node, fixture->shape));
    assert_false(
        dog_type_fits(dog_type_array(fixture->types, fixture->color), module_type(fixture, 'a')));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        MODULE_TEST(types_with_equal_parts_are_one_type),
        MODULE_TEST(an_optional_takes_a_flag_unless_it_is_of_a_reference),
        MODULE_TEST(a_value_fits_only_where_its_slots_are_valid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
