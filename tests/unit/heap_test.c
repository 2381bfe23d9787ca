// tests/unit/heap_test.c: allocation, the collector, the memory cap and the step budget.
#include "tests/unit/heap_fixture.h"
#include "vm/array.h"
#include "vm/builder.h"
#include "vm/table.h"
#include "vm/value.h"

enum { MIB = 1024 * 1024 };

// Puts `count` nodes, numbered down to 1, in front of kept[0]. Each may have a leaf on its left.
static bool grow_list(HeapFixture *fixture, int64_t count, bool with_leaves) {
    for (int64_t number = 1; number <= count; number++) {
        DogRecord *node = heap_fixture_node(fixture, number);
        if (node == NULL) return false;
        node->fields[NODE_RIGHT] = fixture->kept[0];
        fixture->kept[0].record = node;
        if (with_leaves) node->fields[NODE_LEFT].record = heap_fixture_node(fixture, -number);
    }
    return true;
}

static void assert_list(const HeapFixture *fixture, int64_t count) {
    for (DogRecord *node = fixture->kept[0].record; node; node = node->fields[NODE_RIGHT].record) {
        const DogRecord *leaf = node->fields[NODE_LEFT].record;
        assert_ptr_equal(dog_object_type(&node->object), fixture->node);
        assert_int_equal(node->fields[NODE_NUMBER].integer, count);
        if (leaf != NULL) assert_ptr_equal(dog_object_type(&leaf->object), fixture->node);
        count--;
    }
    assert_int_equal(count, 0);
}

static void objects_of_every_size_keep_their_bytes(void **state) {
    HeapFixture *fixture = *state;
    enum { LONGEST = DOG_LARGEST_CELL + 200, COPIES = 3 };
    DogArray *strings = fixture->kept[0].array = dog_array_new(fixture->vm, fixture->anys, 0);
    for (size_t i = 0; i < (size_t)LONGEST * COPIES; i++) {
        assert_true(dog_array_reserve(fixture->vm, strings, 1));
        DogString *string = dog_string_new_blank(fixture->vm, i / COPIES);
        memset(dog_string_room(string), (char)i, string->length);
        DogSlot any[] = {{.type = &dog_type_string}, {.string = string}};
        assert_true(dog_array_push(fixture->vm, strings, any));
    }
    dog_heap_collect(fixture->vm);
    assert_int_equal(strings->length, LONGEST * COPIES);
    for (size_t i = 0; i < strings->length; i++) {
        const DogString *string = strings->slots[2 * i + 1].string;
        char expected[LONGEST];
        memset(expected, (char)i, sizeof expected);
        assert_int_equal(string->length, i / COPIES);
        assert_memory_equal(string->bytes, expected, string->length);
    }
}

static void a_dropped_list_goes_back_to_the_host(void **state) {
    HeapFixture *fixture = *state;
    size_t at_start = fixture->ledger.bytes;
    assert_true(grow_list(fixture, 500000, false));
    dog_heap_collect(fixture->vm);
    assert_list(fixture, 500000);
    assert_true(fixture->ledger.bytes <
                at_start + 500000 * dog_record_size(fixture->node) * 102 / 100);
    fixture->kept[0].record = NULL;
    dog_heap_collect(fixture->vm);
    assert_int_equal(fixture->ledger.bytes, at_start);
}

static void garbage_does_not_pile_up(void **state) {
    HeapFixture *fixture = *state;
    for (int i = 0; i < 2000000; i++) {
        assert_non_null(heap_fixture_node(fixture, i));
        if (i % 100 == 0) assert_non_null(dog_array_new(fixture->vm, fixture->ints, 10000));
        assert_true(fixture->ledger.bytes < (size_t)4 * MIB);
    }
}

static void marking_finishes_when_its_stack_cannot_grow(void **state) {
    HeapFixture *fixture = *state;
    assert_true(grow_list(fixture, 200000, true));
    ledger_refuse_after(&fixture->ledger, 0);
    dog_heap_collect(fixture->vm);
    assert_true(fixture->ledger.requests >= fixture->ledger.first_refused);
    assert_list(fixture, 200000);
}

static void the_cap_collects_before_it_refuses(void **state) {
    HeapFixture *fixture = *state;
    fixture->vm->heap.cap = MIB / 4;
    for (int round = 0; round < 50; round++) {
        fixture->kept[0].record = NULL;
        assert_true(grow_list(fixture, 6000, false));
    }
    assert_false(grow_list(fixture, 6000, false));
    assert_int_equal(fixture->vm->halt, DOG_OUT_OF_MEMORY);
    assert_true(fixture->ledger.bytes <= MIB / 4);
    assert_null(dog_allocator_take(&fixture->vm->allocator, MIB / 8));

    fixture->kept[0].record = NULL;
    void *block = dog_allocator_take(&fixture->vm->allocator, MIB / 8);
    assert_non_null(block);
    dog_allocator_free(&fixture->vm->allocator, block, MIB / 8);
}

static void a_size_that_overflows_is_out_of_memory(void **state) {
    HeapFixture *fixture = *state;
    DogVm *vm = fixture->vm;
    DogArray *array = fixture->kept[0].array = dog_array_new(vm, fixture->ints, 0);
    assert_true(dog_array_push(vm, array, &(DogSlot){.integer = 7}));
    const size_t sizes[] = {SIZE_MAX, SIZE_MAX / 2, SIZE_MAX / 8 + 2};
    for (size_t i = 0; i < DOG_COUNT(sizes); i++) {
        assert_null(dog_string_new_blank(vm, sizes[i]));
        assert_null(dog_array_new(vm, fixture->ints, sizes[i]));
        assert_null(dog_array_new(vm, fixture->bools, sizes[i]));
        assert_false(dog_array_reserve(vm, array, sizes[i]));
    }
    assert_int_equal(vm->halt, DOG_OUT_OF_MEMORY);
    assert_int_equal(array->slots[0].integer, 7);
}

// Moves nodes about inside an array and between it and a holder, so that only barriers keep them.
static void shuffle_while_collecting(HeapFixture *fixture) {
    enum { COUNT = 600 };
    DogVm *vm = fixture->vm;
    DogArray *array = fixture->kept[0].array = dog_array_new(vm, fixture->nodes, 0);
    DogSlot *held = &fixture->kept[1];
    for (int64_t i = 0; i < COUNT; i++) {
        held->record = heap_fixture_node(fixture, i);
        assert_true(dog_array_push(vm, array, held));
    }
    for (int round = 0; round < 30000; round++) {
        size_t from = roll(&fixture->dice, COUNT);
        if (round % 2 == 0) {
            assert_true(dog_array_remove(vm, array, from, held));
            assert_true(dog_array_insert(vm, array, roll(&fixture->dice, COUNT), held));
        } else {
            DogSlot last;
            dog_array_pop(vm, array, &last);
            dog_array_get(array, from % array->length, held);
            dog_array_set(vm, array, from % array->length, &last);
            assert_true(dog_array_push(vm, array, held));
        }
        held->record = NULL;
        assert_non_null(dog_string_new_blank(vm, 100));
    }
    int64_t sum = 0;
    for (size_t i = 0; i < COUNT; i++) sum += array->slots[i].record->fields[NODE_NUMBER].integer;
    assert_int_equal(sum, COUNT * (COUNT - 1) / 2);
    assert_true(vm->heap.cycles > 1);
}

static void elements_survive_being_moved_during_a_cycle(void **) {
    heap_fixture_stress(shuffle_while_collecting);
}

static bool make_one_of_everything(HeapFixture *fixture) {
    DogVm *vm = fixture->vm;
    DogSlot *kept = fixture->kept;
    kept[0].array = dog_array_new(vm, fixture->anys, 40);
    if (kept[0].array == NULL) return false;
    kept[1].table = dog_table_new(vm, fixture->string_table);
    if (kept[1].table == NULL) return false;
    kept[2].object = (DogObject *)dog_builder_new(vm);
    if (kept[2].object == NULL) return false;
    kept[3].string = dog_string_new(vm, dog_text_of("twenty bytes of text"));
    if (kept[3].string == NULL) return false;
    kept[4] = kept[3];
    for (int i = 0; i < 45; i++) {
        DogSlot any[2];
        kept[4].string = dog_string_concat(vm, kept[4].string, kept[3].string);
        if (kept[4].string == NULL) return false;
        kept[5].record = heap_fixture_node(fixture, i);
        if (kept[5].record == NULL) return false;
        if (!dog_table_set(vm, kept[1].table, &kept[4], &kept[5])) return false;
        if (!dog_builder_add_string(vm, dog_builder_of(kept[2]), kept[4].string)) return false;
        if (!dog_array_reserve(vm, kept[0].array, 1)) return false;
        if (!dog_value_to_any(vm, fixture->pair, (DogSlot[]){kept[4], {i}}, any)) return false;
        assert_true(dog_array_push(vm, kept[0].array, any));
    }
    return dog_table_copy(vm, kept[1].table) && dog_array_slice(vm, kept[0].array, 1, 44) &&
           dog_builder_text(vm, dog_builder_of(kept[2]));
}

static void any_allocation_may_fail(void **) { heap_fixture_refuse_each(make_one_of_everything); }

static void steps_ahead_of_need_finish_a_cycle(void **state) {
    HeapFixture *fixture = *state;
    assert_true(dog_heap_step(fixture->vm, 0));
    assert_true(grow_list(fixture, 25000, false));
    assert_int_equal(fixture->vm->heap.cycles, 0);
    assert_false(dog_heap_step(fixture->vm, 0));
    assert_true(dog_heap_step(fixture->vm, UINT64_MAX));
    assert_int_equal(fixture->vm->heap.cycles, 1);
    assert_list(fixture, 25000);
}

static void running_without_allocating_turns_the_barrier_off(void **state) {
    HeapFixture *fixture = *state;
    assert_true(grow_list(fixture, 25000, false));
    dog_heap_step(fixture->vm, 0);
    assert_true(dog_barrier_is_on(fixture->vm));
    for (int step = 0; step < 2000000; step++) dog_vm_charge(fixture->vm, 1);
    assert_false(dog_barrier_is_on(fixture->vm));
    dog_heap_collect(fixture->vm);
    assert_list(fixture, 25000);
}

typedef struct Texture {
    DogObject object;
    int *finalised;
} Texture;

static void count_finalised(DogVm *, DogObject *dead) { ++*((Texture *)dead)->finalised; }

static void an_extern_object_is_finalised_once(void **state) {
    static const DogType type = {.kind = DOG_TYPE_EXTERN};
    static int finalised[3]; // outlives the test, since the last dies with the VM
    HeapFixture *fixture = *state;
    fixture->vm->heap.finalise_extern = count_finalised;
    for (size_t i = 0; i < DOG_COUNT(finalised); i++) {
        Texture *texture = dog_heap_new_zeroed(fixture->vm, &type, sizeof *texture);
        texture->finalised = &finalised[i];
        fixture->kept[0].object = &texture->object;
        dog_object_make_owner(&texture->object);
    }
    dog_heap_collect(fixture->vm);
    dog_heap_collect(fixture->vm);
    assert_memory_equal(finalised, ((int[]){1, 1, 0}), sizeof finalised);
}

static void a_budget_allows_exactly_its_steps(void **state) {
    DogVm *vm = ((HeapFixture *)*state)->vm;
    vm->fuel = 0;
    vm->steps_left = 25001;
    uint64_t steps = 0;
    while (dog_vm_charge(vm, 1)) steps++;
    assert_int_equal(steps, 25001);
    assert_int_equal(vm->halt, DOG_OUT_OF_STEPS);
}

static void a_stop_request_is_seen_without_a_budget(void **state) {
    DogVm *vm = ((HeapFixture *)*state)->vm;
    assert_true(dog_vm_charge(vm, 1000000));
    atomic_store(&vm->stop_requested, true);
    assert_false(dog_vm_charge(vm, 1000000));
    assert_int_equal(vm->halt, DOG_STOPPED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        HEAP_TEST(objects_of_every_size_keep_their_bytes),
        HEAP_TEST(a_dropped_list_goes_back_to_the_host),
        HEAP_TEST(garbage_does_not_pile_up),
        HEAP_TEST(marking_finishes_when_its_stack_cannot_grow),
        HEAP_TEST(the_cap_collects_before_it_refuses),
        HEAP_TEST(a_size_that_overflows_is_out_of_memory),
        cmocka_unit_test(elements_survive_being_moved_during_a_cycle),
        cmocka_unit_test(any_allocation_may_fail),
        HEAP_TEST(steps_ahead_of_need_finish_a_cycle),
        HEAP_TEST(running_without_allocating_turns_the_barrier_off),
        HEAP_TEST(an_extern_object_is_finalised_once),
        HEAP_TEST(a_budget_allows_exactly_its_steps),
        HEAP_TEST(a_stop_request_is_seen_without_a_budget),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
