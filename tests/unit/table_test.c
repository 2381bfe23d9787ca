// tests/unit/table_test.c: tables against a model, which is a plain list of keys in order.
#include "vm/table.h"

#include <stdio.h>

#include "tests/unit/heap_fixture.h"

enum { KEY_RANGE = 400 };
enum { TABLE, KEY, VALUE }; // what the fixture keeps alive

typedef struct Model {
    int64_t keys[KEY_RANGE], values[KEY_RANGE];
    size_t count;
} Model;

typedef struct Key {
    DogSlot slots[2];
} Key;

// Strings are new each time, and some are long, so that equal keys are never the same object.
static Key make_key(HeapFixture *fixture, int64_t number) {
    const DogType *type = dog_object_type(fixture->kept[TABLE].object);
    if (type == fixture->int_table) return (Key){{{.integer = number * 65536}}};
    char text[100];
    int name = (int)(type == fixture->pair_table ? number % 7 : number);
    snprintf(text, sizeof text, "%0*d", name % 90, name);
    fixture->kept[KEY].string = dog_string_new(fixture->vm, dog_text_of(text));
    return (Key){{fixture->kept[KEY], {.integer = number}}};
}

static size_t model_find(const Model *model, int64_t key) {
    size_t index = 0;
    while (index < model->count && model->keys[index] != key) index++;
    return index;
}

static void set_in_both(HeapFixture *fixture, Model *model, int64_t number, int64_t value) {
    DogTable *table = fixture->kept[TABLE].table;
    size_t index = model_find(model, number);
    int64_t stamp = table->stamp;
    Key key = make_key(fixture, number);
    fixture->kept[VALUE].record = heap_fixture_node(fixture, value);
    assert_true(dog_table_set(fixture->vm, table, key.slots, &fixture->kept[VALUE]));
    assert_int_equal(table->stamp != stamp, index == model->count);
    if (index == model->count) model->keys[model->count++] = number;
    model->values[index] = value;
}

static void remove_from_both(HeapFixture *fixture, Model *model, int64_t number) {
    size_t index = model_find(model, number);
    Key key = make_key(fixture, number);
    bool removed = dog_table_remove(fixture->vm, fixture->kept[TABLE].table, key.slots);
    assert_int_equal(removed, index < model->count);
    if (!removed) return;
    for (model->count--; index < model->count; index++) {
        model->keys[index] = model->keys[index + 1];
        model->values[index] = model->values[index + 1];
    }
}

static void assert_same(HeapFixture *fixture, const Model *model) {
    const DogTable *table = fixture->kept[TABLE].table;
    assert_int_equal(table->count, model->count);
    int64_t position = -1;
    for (size_t i = 0; i < model->count; i++) {
        position = dog_table_next(table, position);
        Key key = make_key(fixture, model->keys[i]);
        const DogSlot *value = dog_table_find(fixture->vm, table, key.slots);
        assert_non_null(value);
        assert_ptr_equal(value, dog_table_value_at(table, position));
        assert_int_equal(value->record->fields[NODE_NUMBER].integer, model->values[i]);
    }
    assert_int_equal(dog_table_next(table, position), -1);
}

// Spells of growth and of removal take turns, so the table also shrinks.
static void follow_model(HeapFixture *fixture, const DogType *type) {
    fixture->kept[TABLE].table = dog_table_new(fixture->vm, type);
    Model model = {};
    for (int64_t round = 0; round < 20000; round++) {
        int64_t number = roll(&fixture->dice, KEY_RANGE);
        uint32_t choice = roll(&fixture->dice, 5000);
        if (choice == 0) {
            dog_table_clear(fixture->vm, fixture->kept[TABLE].table);
            model.count = 0;
        } else if (choice < 10) {
            fixture->kept[TABLE].table = dog_table_copy(fixture->vm, fixture->kept[TABLE].table);
        } else if (choice < 100) {
            assert_same(fixture, &model);
        } else if (choice < (round / 2000 % 2 == 0 ? 4000 : 200)) {
            set_in_both(fixture, &model, number, round);
        } else {
            remove_from_both(fixture, &model, number);
        }
    }
    assert_same(fixture, &model);
}

static void follow_model_with_each_key(HeapFixture *fixture) {
    follow_model(fixture, fixture->int_table);
    follow_model(fixture, fixture->string_table);
    follow_model(fixture, fixture->pair_table);
}

static void a_table_behaves_as_an_ordered_list(void **) {
    heap_fixture_stress(follow_model_with_each_key);
}

static DogTable *table_of_range(HeapFixture *fixture, int64_t count) {
    DogTable *table = fixture->kept[TABLE].table = dog_table_new(fixture->vm, fixture->int_table);
    fixture->kept[VALUE].record = heap_fixture_node(fixture, 0);
    for (int64_t key = 0; key < count; key++) {
        assert_true(dog_table_insert(fixture->vm, table, &(DogSlot){key}, &fixture->kept[VALUE]));
    }
    return table;
}

static void any_position_is_safe(void **state) {
    HeapFixture *fixture = *state;
    DogTable *table = table_of_range(fixture, 3);
    assert_true(dog_table_remove(fixture->vm, table, &(DogSlot){1}));
    const int64_t empty[] = {INT64_MIN, -2, -1, 1, 3, (int64_t)1 << 32, INT64_MAX};
    for (size_t i = 0; i < DOG_COUNT(empty); i++) {
        assert_null(dog_table_key_at(table, empty[i]));
        assert_null(dog_table_value_at(table, empty[i]));
    }
    assert_int_equal(dog_table_next(table, 0), 2);
    assert_int_equal(dog_table_next(table, INT64_MAX), -1);
    assert_int_equal(dog_table_next(table, INT64_MIN), -1);
}

static void a_table_used_as_a_queue_stays_its_size(void **state) {
    HeapFixture *fixture = *state;
    DogTable *table = table_of_range(fixture, 1000);
    for (int64_t key = 1000; key < 100000; key++) {
        DogSlot oldest = *dog_table_key_at(table, dog_table_next(table, -1));
        assert_int_equal(oldest.integer, key - 1000);
        assert_true(dog_table_remove(fixture->vm, table, &oldest));
        assert_true(dog_table_insert(fixture->vm, table, &(DogSlot){key}, &fixture->kept[VALUE]));
    }
    assert_true(table->capacity <= 2048);
}

static void an_emptied_table_shrinks_at_its_next_insertion(void **state) {
    HeapFixture *fixture = *state;
    DogTable *table = table_of_range(fixture, 10000);
    for (int64_t key = 1; key < 10000; key++) {
        assert_true(dog_table_remove(fixture->vm, table, &(DogSlot){key}));
    }
    assert_true(dog_table_insert(fixture->vm, table, &(DogSlot){5}, &fixture->kept[VALUE]));
    assert_int_equal(table->capacity, 4);
    assert_int_equal(dog_table_key_at(table, 1)->integer, 5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_table_behaves_as_an_ordered_list),
        HEAP_TEST(any_position_is_safe),
        HEAP_TEST(a_table_used_as_a_queue_stays_its_size),
        HEAP_TEST(an_emptied_table_shrinks_at_its_next_insertion),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
