// tests/unit/diagnostic_test.c: positions, the list of diagnostics, their text, and suggestions.
#include "tests/unit/source_fixture.h"

#include "support/render.h"
#include "support/suggest.h"

static const char *render(SourceFixture *fixture, bool colour) {
    fixture->buffer.length = 0;
    dog_render_errors(&fixture->buffer, &fixture->diagnostics, colour);
    return dog_buffer_string(&fixture->buffer);
}

// Reports "here" at the first place where `part` stands in `text`.
static DogSource *report_at(SourceFixture *fixture, const char *text, const char *part) {
    DogSource *source = source_fixture_open(fixture, dog_text_of(text));
    uint32_t start = (uint32_t)(strstr(text, part) - text);
    DogSpan span = {start, start + (uint32_t)strlen(part)};
    dog_diagnostics_error(&fixture->diagnostics, source, span, "here");
    return source;
}

static const char *suggest(const char *typed) {
    static const char *const words[] = {"print", "health", "wealth", "x", "PI", "to_int"};
    DogSuggestion suggestion = dog_suggestion_for(dog_text_of(typed));
    for (size_t i = 0; i < DOG_COUNT(words); i++) {
        dog_suggestion_consider(&suggestion, dog_text_of(words[i]));
    }
    return suggestion.best.bytes == NULL ? "nothing" : suggestion.best.bytes;
}

static void lines_end_three_ways_and_columns_count_code_points(void **state) {
    DogSource *source = report_at(*state, "a\nb\r\nc\r狗🐶x\n", "x");
    assert_string_equal(source_fixture_summary(*state), "4:3 here");
    assert_int_equal(dog_source_line_count(source), 5);
    assert_true(dog_text_equal(dog_source_slice(source, dog_source_line_span(source, 2)),
                               dog_text_of("b")));
    report_at(*state, "\xEF\xBB\xBFx", "x");
    assert_string_equal(source_fixture_summary(*state), "1:1 here");
}

static void diagnostics_are_grouped_by_file_sorted_and_not_repeated(void **state) {
    SourceFixture *fixture = *state;
    DogSource *other = source_fixture_open(fixture, dog_text_of("abc"));
    DogSource *source = report_at(fixture, "abc", "b");
    dog_diagnostics_error(&fixture->diagnostics, other, (DogSpan){0, 1}, "other");
    dog_diagnostics_error(&fixture->diagnostics, source, (DogSpan){2, 3}, "late");
    dog_diagnostics_warning(&fixture->diagnostics, source, (DogSpan){0, 1}, "early");
    dog_diagnostics_error(&fixture->diagnostics, source, (DogSpan){1, 2}, "here");
    dog_diagnostics_note(&fixture->diagnostics, source, (DogSpan){0, 1}, "dropped with it");
    assert_string_equal(source_fixture_summary(fixture),
                        "1:1 early\n1:2 here\n1:3 late\n1:1 other");
    assert_int_equal(fixture->diagnostics.error_count, 3);
}

static void errors_past_the_cap_are_only_counted(void **state) {
    SourceFixture *fixture = *state;
    DogSource *source = source_fixture_open(fixture, dog_text_of("a"));
    for (int i = 0; i < 150; i++) {
        dog_diagnostics_error(&fixture->diagnostics, source, (DogSpan){0, 1}, "number %d", i);
    }
    assert_int_equal(fixture->diagnostics.list.count, DOG_MAX_DIAGNOSTICS);
    assert_int_equal(fixture->diagnostics.error_count, 150);
    assert_contains(render(fixture, false), "\ntoo many errors; only 100 are shown\n");
}

static void marks_line_up_under_tabs_and_wide_characters(void **state) {
    report_at(*state, "\ta\t狗🐶e\u0301 名前;\r\n", "名前");
    assert_string_equal(render(*state, false), "test.dog:1:9: error: here\n"
                                               "    1 |     a   狗🐶e\u0301 名前;\n"
                                               "      |               ^~~~\n");
}

static void notes_follow_and_a_span_is_cut_at_its_line_end(void **state) {
    SourceFixture *fixture = *state;
    DogSource *source = report_at(fixture, "a bc\nd", "bc\nd");
    dog_diagnostics_note(&fixture->diagnostics, source, (DogSpan){6, 6}, "at the end");
    dog_diagnostics_note(&fixture->diagnostics, NULL, (DogSpan){0, 0}, "advice");
    assert_string_equal(render(fixture, false), "test.dog:1:3: error: here\n"
                                                "    1 | a bc\n"
                                                "      |   ^~\n"
                                                "test.dog:2:2: note: at the end\n"
                                                "    2 | d\n"
                                                "      |  ^\n"
                                                "note: advice\n");
}

static void control_characters_and_stray_bytes_are_spelled_out(void **state) {
    SourceFixture *fixture = *state;
    report_at(fixture, "\x1b\u200B\xFFx", "x");
    dog_diagnostics_note(&fixture->diagnostics, NULL, (DogSpan){0, 0}, "a\nb");
    assert_string_equal(render(fixture, false), "test.dog:1:4: error: here\n"
                                                "    1 | <U+001B><U+200B><FF>x\n"
                                                "      |                     ^\n"
                                                "note: a<U+000A>b\n");
}

static void a_long_line_is_trimmed_between_characters(void **state) {
    SourceFixture *fixture = *state;
    const char *side = source_fixture_repeat(fixture, "狗", 1000);
    report_at(fixture, dog_arena_format(&fixture->arena, "%s xy%s", side, side), "xy");
    const char *before = source_fixture_repeat(fixture, "狗", 20);
    const char *after = source_fixture_repeat(fixture, "狗", 32);
    const char *expected = dog_arena_format(
        &fixture->arena, "test.dog:1:1002: error: here\n    1 | ...%s xy%s...\n      | %*s^~\n",
        before, after, 44, "");
    assert_string_equal(render(fixture, false), expected);
}

static void colour_is_optional(void **state) {
    report_at(*state, "a", "a");
    assert_contains(render(*state, true), "\x1b[1;31merror: ");
    assert_null(strchr(render(*state, false), '\x1b'));
}

static void only_a_close_word_is_suggested(void **) {
    assert_string_equal(suggest("pritn"), "print");
    assert_string_equal(suggest("toInt"), "to_int");
    assert_string_equal(suggest("pi"), "PI");
    assert_string_equal(suggest("dealth"), "health");
    assert_string_equal(suggest("print"), "nothing");
    assert_string_equal(suggest("y"), "nothing");
    assert_string_equal(suggest("weapon"), "nothing");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SOURCE_TEST(lines_end_three_ways_and_columns_count_code_points),
        SOURCE_TEST(diagnostics_are_grouped_by_file_sorted_and_not_repeated),
        SOURCE_TEST(errors_past_the_cap_are_only_counted),
        SOURCE_TEST(marks_line_up_under_tabs_and_wide_characters),
        SOURCE_TEST(notes_follow_and_a_span_is_cut_at_its_line_end),
        SOURCE_TEST(control_characters_and_stray_bytes_are_spelled_out),
        SOURCE_TEST(a_long_line_is_trimmed_between_characters),
        SOURCE_TEST(colour_is_optional),
        SOURCE_TEST(only_a_close_word_is_suggested),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
