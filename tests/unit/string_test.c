// tests/unit/string_test.c: the VM's strings and builders.
#include "tests/unit/heap_fixture.h"
#include "vm/builder.h"

static DogString *keep_string(HeapFixture *fixture, size_t root, const char *text) {
    return fixture->kept[root].string = dog_string_new(fixture->vm, dog_text_of(text));
}

// Joins strings at random, so that many share a buffer and compete for its end.
static void join_at_random(HeapFixture *fixture) {
    enum { STRINGS = 3, LONGEST = 2000 };
    char texts[STRINGS][LONGEST + 1] = {};
    for (size_t i = 0; i < STRINGS; i++) keep_string(fixture, i, "");
    for (int round = 0; round < 5000; round++) {
        size_t from = roll(&fixture->dice, STRINGS);
        size_t to = round % 8 == 0 ? roll(&fixture->dice, STRINGS) : from;
        const char *piece = &"abcdefghijklmnopqrstuvwxyz"[roll(&fixture->dice, 27)];
        if (strlen(texts[from]) + strlen(piece) > LONGEST) {
            texts[from][0] = '\0';
            keep_string(fixture, from, "");
        }
        DogString *right = keep_string(fixture, STRINGS, piece);
        fixture->kept[to].string =
            dog_string_concat(fixture->vm, fixture->kept[from].string, right);
        memmove(texts[to], texts[from], sizeof texts[to]);
        memcpy(texts[to] + strlen(texts[to]), piece, strlen(piece) + 1);
        for (size_t i = 0; i < STRINGS; i++) {
            DogString *plain = keep_string(fixture, STRINGS, texts[i]);
            assert_true(dog_string_equal(fixture->kept[i].string, plain));
            assert_int_equal(dog_string_hash(fixture->vm, fixture->kept[i].string),
                             dog_string_hash(fixture->vm, plain));
        }
    }
}

static void joining_never_changes_another_string(void **) { heap_fixture_stress(join_at_random); }

static void a_growing_string_is_seldom_copied(void **state) {
    HeapFixture *fixture = *state;
    DogString *piece = keep_string(fixture, 1, "woof");
    DogString *string = piece;
    size_t copied = 0;
    for (int i = 0; i < 100000; i++) {
        const char *before = string->bytes;
        string = fixture->kept[0].string = dog_string_concat(fixture->vm, string, piece);
        if (string->bytes != before) copied += string->length;
    }
    assert_true(copied < 3 * string->length);
}

static void a_part_equals_a_string_of_the_same_text(void **state) {
    HeapFixture *fixture = *state;
    DogString *whole = keep_string(fixture, 0,
                                   "Every dog has its day, and a good dog has two of "
                                   "them, or so the old saying goes.");
    for (size_t from = 0; from <= whole->length; from++) {
        for (size_t to = from; to <= whole->length; to++) {
            DogText text = {whole->bytes + from, to - from};
            fixture->kept[1].string = dog_string_new_part(fixture->vm, text);
            assert_true(
                dog_string_equal(dog_string_new(fixture->vm, text), fixture->kept[1].string));
        }
    }
}

static void strings_are_ordered_by_unsigned_bytes(void **state) {
    const char *texts[] = {"", "a", "ab", "b", "\xC3\xA9"};
    for (size_t i = 0; i < DOG_COUNT(texts); i++) {
        for (size_t j = 0; j < DOG_COUNT(texts); j++) {
            int order = dog_string_compare(keep_string(*state, 0, texts[i]),
                                           keep_string(*state, 1, texts[j]));
            assert_int_equal(order < 0, i < j);
            assert_int_equal(order > 0, i > j);
        }
    }
}

static void a_builder_joins_pieces_of_every_length(void **state) {
    HeapFixture *fixture = *state;
    enum { PIECES = 100 };
    char expected[PIECES * PIECES];
    size_t length = 0;
    DogBuilder *builder = dog_builder_new(fixture->vm);
    fixture->kept[0].object = &builder->object;
    for (size_t size = 0; size < PIECES; length += size++) {
        DogText piece = {memset(expected + length, (char)size, size), size};
        fixture->kept[1].string = dog_string_new(fixture->vm, piece);
        assert_true(dog_builder_add_string(fixture->vm, builder, fixture->kept[1].string));
    }
    const DogString *text = dog_builder_text(fixture->vm, builder);
    assert_true(dog_text_equal(dog_string_text(text), (DogText){expected, length}));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(joining_never_changes_another_string),
        HEAP_TEST(a_growing_string_is_seldom_copied),
        HEAP_TEST(a_part_equals_a_string_of_the_same_text),
        HEAP_TEST(strings_are_ordered_by_unsigned_bytes),
        HEAP_TEST(a_builder_joins_pieces_of_every_length),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
