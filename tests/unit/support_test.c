// tests/unit/support_test.c: arenas, lists, maps, buffers, names, UTF-8 and sorting.
#include "tests/unit/source_fixture.h"

#include "support/sort.h"
#include "support/utf8.h"
#include "tests/unit/ledger.h"

static void fill_a_child(void *arena) {
    DogArena *child = dog_arena_child(arena);
    for (;;) dog_arena_take(child, 100, 1);
}

static void take_more_than_memory(void *arena) { dog_arena_take(arena, SIZE_MAX / 2, 4); }

static void arena_memory_is_zeroed_and_aligned_even_after_a_reset(void **state) {
    DogArena *arena = dog_arena_child(&((SourceFixture *)*state)->arena);
    for (size_t size = 1; size < 1000000; size *= 3) {
        unsigned char *bytes = dog_arena_take(arena, size, 1);
        assert_int_equal((uintptr_t)bytes % alignof(DogInt128), 0);
        assert_int_equal(bytes[0] | bytes[size - 1], 0);
        memset(bytes, 0xFF, size);
        dog_arena_reset(arena);
    }
}

static void a_failed_allocation_abandons_the_work_and_leaks_nothing(void **) {
    Ledger ledger = {};
    DogArena arena;
    dog_arena_init(&arena, ledger_allocator(&ledger));
    assert_false(dog_arena_protect(&arena, take_more_than_memory, &arena));
    ledger_refuse_after(&ledger, 4);
    assert_false(dog_arena_protect(&arena, fill_a_child, &arena));
    assert_int_not_equal(ledger.bytes, 0);
    dog_arena_free(&arena);
    assert_int_equal(ledger.bytes, 0);
}

static void a_list_may_push_its_own_items_as_it_grows(void **state) {
    SourceFixture *fixture = *state;
    DOG_LIST(uint32_t) list = {};
    DOG_PUSH(&fixture->arena, &list, 0);
    while (list.count < 1000) DOG_PUSH(&fixture->arena, &list, list.items[list.count - 1] + 1);
    for (uint32_t i = 0; i < list.count; i++) assert_int_equal(list.items[i], i);
}

static void a_map_keeps_every_key_as_it_grows(void **state) {
    SourceFixture *fixture = *state;
    DogMap map = {};
    assert_null(dog_map_find_word(&map, 0));
    for (uint64_t i = 0; i < 1000; i++) {
        dog_map_enter_word(&fixture->arena, &map, i << 40)->number = i;
    }
    for (uint64_t i = 0; i < 1000; i++) {
        assert_int_equal(dog_map_find_word(&map, i << 40)->number, i);
    }
    assert_null(dog_map_find_word(&map, 1));
    assert_int_equal(map.count, 1000);
}

static void a_map_copies_text_keys_with_their_nuls(void **state) {
    SourceFixture *fixture = *state;
    DogMap map = {};
    char key[] = "a\0b";
    dog_map_enter_text(&fixture->arena, &map, (DogText){key, 3})->number = 7;
    key[2] = 'c';
    assert_null(dog_map_find_text(&map, (DogText){key, 3}));
    assert_null(dog_map_find_text(&map, LITERAL_TEXT("")));
    assert_int_equal(dog_map_find_text(&map, LITERAL_TEXT("a\0b"))->number, 7);
}

static void a_buffer_stays_failed(void **) {
    Ledger ledger = {};
    DogBuffer buffer = dog_buffer_new(ledger_allocator(&ledger));
    dog_buffer_format(&buffer, "%s-%d", "dog", 7);
    dog_buffer_repeat(&buffer, '!', 2);
    assert_string_equal(dog_buffer_string(&buffer), "dog-7!!");
    ledger_refuse_after(&ledger, 0);
    dog_buffer_repeat(&buffer, '!', 5000);
    dog_buffer_add_byte(&buffer, '?');
    assert_true(buffer.failed);
    assert_int_equal(buffer.length, strlen("dog-7!!"));
    assert_string_equal(dog_buffer_string(&buffer), "");
    dog_buffer_free(&buffer);
    assert_int_equal(ledger.bytes, 0);
}

static void equal_names_are_one_pointer_with_a_dense_index(void **state) {
    DogNames *names = &((SourceFixture *)*state)->names;
    const DogName *dog = dog_names_intern(names, (DogText){"dogs", 3});
    assert_int_equal(dog_names_intern(names, dog_text_of("cat"))->index, dog->index + 1);
    assert_ptr_equal(dog_names_intern(names, dog_text_of("dog")), dog);
    assert_string_equal(dog->bytes, "dog");
    assert_null(dog_names_find(names, dog_text_of("dogs")));
}

static void every_code_point_survives_encoding(void **) {
    for (uint32_t value = 0; value <= 0x10FFFF; value++) {
        bool is_surrogate = value >= 0xD800 && value <= 0xDFFF;
        assert_int_equal(dog_utf8_can_encode(value), !is_surrogate);
        if (is_surrogate) continue;
        char bytes[DOG_UTF8_MAX_BYTES];
        size_t length = dog_utf8_encode(value, bytes);
        DogCodePoint point = dog_utf8_decode((DogText){bytes, length}, 0);
        assert_true(point.valid && point.value == value && point.length == length);
    }
}

static void overlong_surrogate_and_cut_sequences_are_stray_bytes(void **) {
    static const char *const strays[] = {"\x80",         "\xC0\x80",         "\xE0\x9F\xBF",
                                         "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xE7\x8B"};
    for (size_t i = 0; i < DOG_COUNT(strays); i++) {
        assert_int_equal(dog_utf8_valid_length(dog_text_of(strays[i])), 0);
        assert_int_equal(dog_utf8_count(dog_text_of(strays[i])), strlen(strays[i]));
    }
    assert_int_equal(dog_utf8_valid_length(dog_text_of("a long line of 狗 and more\xFF")), 27);
}

static int compare_tens(const void *first, const void *second) {
    return *(const int *)first / 10 - *(const int *)second / 10;
}

static void sorting_keeps_equal_items_in_order(void **state) {
    int items[] = {31, 20, 12, 30, 11, 40, 10, 29, 0, 39, 13};
    const int sorted[] = {0, 12, 11, 10, 13, 20, 29, 31, 30, 39, 40};
    dog_sort(&((SourceFixture *)*state)->arena, items, DOG_COUNT(items), sizeof(int), compare_tens);
    assert_memory_equal(items, sorted, sizeof sorted);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SOURCE_TEST(arena_memory_is_zeroed_and_aligned_even_after_a_reset),
        SOURCE_TEST(a_failed_allocation_abandons_the_work_and_leaks_nothing),
        SOURCE_TEST(a_list_may_push_its_own_items_as_it_grows),
        SOURCE_TEST(a_map_keeps_every_key_as_it_grows),
        SOURCE_TEST(a_map_copies_text_keys_with_their_nuls),
        SOURCE_TEST(a_buffer_stays_failed),
        SOURCE_TEST(equal_names_are_one_pointer_with_a_dense_index),
        SOURCE_TEST(every_code_point_survives_encoding),
        SOURCE_TEST(overlong_surrogate_and_cut_sequences_are_stray_bytes),
        SOURCE_TEST(sorting_keeps_equal_items_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
