// tests/unit/value_test.c: comparing values, and converting them from `any`.
#include "vm/value.h"

#include <math.h>

#include "tests/unit/heap_fixture.h"
#include "vm/string.h"

static void equality_and_change_differ_for_zeros_and_nans(void **state) {
    DogVm *vm = ((HeapFixture *)*state)->vm;
    const DogLayout *layout = &dog_type_double.value;
    DogSlot zero = {.real = 0.0};
    DogSlot minus_zero = {.real = -0.0};
    DogSlot nan = {.real = NAN};
    DogSlot minus_nan = {.real = -NAN};
    assert_true(dog_value_equal(layout, &zero, &minus_zero));
    assert_true(dog_value_changes(vm, layout, &zero, &minus_zero));
    assert_false(dog_value_equal(layout, &nan, &nan));
    assert_false(dog_value_changes(vm, layout, &nan, &minus_nan));
}

static void a_boxed_value_changes_by_its_content(void **state) {
    HeapFixture *fixture = *state;
    DogSlot anys[3][2];
    for (size_t i = 0; i < 3; i++) {
        fixture->kept[i].string = dog_string_new(fixture->vm, dog_text_of("rex"));
        DogSlot pair[] = {fixture->kept[i], {.bits = i / 2}};
        assert_true(dog_value_to_any(fixture->vm, fixture->pair, pair, anys[i]));
        fixture->kept[i] = anys[i][1];
    }
    assert_false(dog_value_changes(fixture->vm, &dog_type_any.value, anys[0], anys[1]));
    assert_true(dog_value_changes(fixture->vm, &dog_type_any.value, anys[1], anys[2]));
}

static bool takes_int(const DogType *type, int64_t value, DogSlot *out) {
    return dog_value_take(type, (DogSlot[]){{.type = &dog_type_int}, {.integer = value}}, out);
}

static bool takes_double(const DogType *type, double value, DogSlot *out) {
    return dog_value_take(type, (DogSlot[]){{.type = &dog_type_double}, {.real = value}}, out);
}

static void a_number_is_taken_only_where_it_is_exact(void **) {
    DogSlot out[2];
    assert_true(takes_int(&dog_type_double, INT64_MIN, out) && out->real == -0x1p63);
    assert_false(takes_int(&dog_type_double, INT64_MAX, out));
    assert_false(takes_int(&dog_type_double, ((int64_t)1 << 53) + 1, out));
    assert_true(takes_int(&dog_type_int128, -1, out) && dog_slots_int128(out) == -1);
    assert_false(takes_int(&dog_type_bool, 1, out));
    assert_true(takes_double(&dog_type_int, -0.0, out) && out->integer == 0);
    assert_false(takes_double(&dog_type_int, 0.5, out));
    assert_false(takes_double(&dog_type_int, 0x1p63, out));
    assert_true(takes_double(&dog_type_int128, 0x1p63, out) && dog_slots_int128(out) == (DogInt128)1
                                                                                            << 63);
    assert_false(takes_double(&dog_type_int128, INFINITY, out));
    assert_false(takes_double(&dog_type_int128, NAN, out));
    assert_false(dog_value_take(&dog_type_int, (DogSlot[]){{.type = &dog_type_bool}, {1}}, out));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        HEAP_TEST(equality_and_change_differ_for_zeros_and_nans),
        HEAP_TEST(a_boxed_value_changes_by_its_content),
        cmocka_unit_test(a_number_is_taken_only_where_it_is_exact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
