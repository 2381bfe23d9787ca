// tests/unit/lexer_test.c: tokens, the values of literals, and the messages for faulty text.
#include "tests/unit/source_fixture.h"

#include "lexer/flaw.h"
#include "lexer/lexer.h"
#include "lexer/literal.h"

// Checks the text of each token; `expected` has a `|` after each.
static void assert_cut(SourceFixture *fixture, const char *text, const char *expected) {
    DogSource *source = source_fixture_open(fixture, dog_text_of(text));
    DogLexer lexer = dog_lexer_new(source, 0);
    fixture->buffer.length = 0;
    for (DogToken token; (token = dog_lexer_next(&lexer)).kind != DOG_TOKEN_END;) {
        assert_int_equal(token.flaw, DOG_FLAW_NONE);
        dog_buffer_add(&fixture->buffer, dog_source_slice(source, token.span));
        dog_buffer_add_byte(&fixture->buffer, '|');
    }
    assert_string_equal(dog_buffer_string(&fixture->buffer), expected);
}

typedef struct First {
    DogLiteralReader reader;
    DogToken token;
} First;

static First first_token(SourceFixture *fixture, const char *text) {
    DogSource *source = source_fixture_open(fixture, dog_text_of(text));
    DogLexer lexer = dog_lexer_new(source, 0);
    return (First){{&fixture->arena, source, &fixture->diagnostics}, dog_lexer_next(&lexer)};
}

static void assert_integer(SourceFixture *fixture, const char *text, DogUint128 expected) {
    First first = first_token(fixture, text);
    DogUint128 value = 0;
    assert_true(dog_literal_integer(&first.reader, first.token, &value));
    assert_true(value == expected);
}

static void assert_string(SourceFixture *fixture, const char *text, DogText expected) {
    First first = first_token(fixture, text);
    DogText value = {};
    assert_true(dog_literal_string(&first.reader, first.token, &value));
    assert_true(dog_text_equal(value, expected));
}

static void assert_refused(SourceFixture *fixture, const char *text, const char *expected) {
    First first = first_token(fixture, text);
    if (first.token.flaw != DOG_FLAW_NONE) {
        dog_flaw_report(&fixture->diagnostics, first.reader.source, first.token);
    } else if (first.token.kind == DOG_TOKEN_STRING) {
        assert_false(dog_literal_string(&first.reader, first.token, &(DogText){}));
    } else if (first.token.kind == DOG_TOKEN_DOUBLE) {
        assert_false(dog_literal_double(&first.reader, first.token, &(double){}));
    } else {
        assert_false(dog_literal_integer(&first.reader, first.token, &(DogUint128){}));
    }
    assert_string_equal(source_fixture_summary(fixture), expected);
}

static void assert_file_refused(SourceFixture *fixture, DogText text, const char *expected) {
    DogSource *source = source_fixture_open(fixture, text);
    assert_false(dog_flaw_check_source(&fixture->diagnostics, source));
    assert_string_equal(source_fixture_summary(fixture), expected);
}

static void every_keyword_and_operator_scans_as_its_own_kind(void **state) {
    for (int kind = DOG_TOKEN_ARCHIVED; kind <= DOG_TOKEN_OR; kind++) {
        DogToken token = first_token(*state, dog_token_text(kind)).token;
        assert_int_equal(token.kind, kind);
        assert_int_equal(token.span.end, strlen(dog_token_text(kind)));
    }
}

static void the_longest_token_wins(void **state) {
    assert_cut(*state, "a>>>=b+%=c!=d?.e iffy _x", "a|>>>=|b|+%=|c|!=|d|?.|e|iffy|_x|");
    assert_cut(*state, "0..5 1..=2.5e-3 1.abs", "0|..|5|1|..=|2.5e-3|1|.|abs|");
    assert_cut(*state, "10by 1.5as 1else", "10|by|1.5|as|1|else|");
}

static void comments_are_tokens(void **state) {
    assert_cut(*state, "\xEF\xBB\xBF#!/bin/dog\na /* b\n * c */ d // e\rf",
               "#!/bin/dog|a|/* b\n * c */|d|// e|f|");
}

static void names_and_spaces_follow_unicode(void **state) {
    assert_cut(*state, "let\u00A0名前\u3000if中 e\u0301x٣\f_é", "let|名前|if中|e\u0301x٣|_é|");
    assert_int_equal(first_token(*state, "if中").token.kind, DOG_TOKEN_NAME);
    assert_int_equal(first_token(*state, "٣").token.kind, DOG_TOKEN_STRAY);
}

static void insertions_may_hold_strings_and_braces(void **state) {
    assert_cut(*state, "\"a${f(fn(){},\"${x}\")}$${y}\\${z}\" }",
               "\"a${|f|(|fn|(|)|{|}|,|\"${|x|}\"|)|}$${|y|}\\${z}\"|}|");
}

static void a_token_knows_its_line_breaks_and_indentation(void **state) {
    DogLexer lexer = dog_lexer_new(source_fixture_open(*state, dog_text_of("a\r\n\r  b c")), 0);
    assert_int_equal(dog_lexer_next(&lexer).line_breaks, 1);
    assert_int_equal(dog_lexer_next(&lexer).line_breaks, 2);
    DogToken last = dog_lexer_next(&lexer);
    assert_int_equal(last.line_breaks, 0);
    assert_int_equal(last.indentation, 2);
}

static void integers_keep_128_bits(void **state) {
    assert_integer(*state, "1_000", 1000);
    assert_integer(*state, "0b1_01", 5);
    assert_integer(*state, "0o17", 15);
    assert_integer(*state, "0xFFFFFFFFFFFFFFFF_ffffffffffffffff", ~(DogUint128)0);
    assert_integer(*state, "'狗'", 0x72D7);
    assert_integer(*state, "'\\xE9'", 0xE9);
    assert_integer(*state, "'\\''", '\'');
}

static void strings_are_decoded(void **state) {
    assert_string(*state, "\"\\n\\r\\t\\0\\\\\\\"\\'\\$$\"", LITERAL_TEXT("\n\r\t\0\\\"'$$"));
    assert_string(*state, "\"\\xE9\\u{E9}\\u{1F436}\"", LITERAL_TEXT("\xE9é🐶"));
    assert_string(*state, "`a\\n\r\nb\rc`", LITERAL_TEXT("a\\n\nb\nc"));
}

static void a_bad_number_says_which_rule_it_breaks(void **state) {
    assert_refused(*state, "017",
                   "1:1 a decimal number has no leading zero; octal is written like 0o17");
    assert_refused(*state, "1__0", "1:1 '_' stands singly between the digits of a number");
    assert_refused(*state, "0x_1", "1:1 '_' stands singly between the digits of a number");
    assert_refused(*state, "0XFF", "1:1 the prefixes '0x', '0b' and '0o' are lower case");
    assert_refused(*state, "0x", "1:1 expected digits after this prefix");
    assert_refused(*state, "0b12", "1:1 a binary number has only the digits 0 and 1");
    assert_refused(*state, ".5", "1:1 a double needs a digit before its point");
    assert_refused(*state, "1e309", "1:1 this number is too large for a double");
    assert_refused(*state, "340282366920938463463374607431768211456",
                   "1:1 this integer does not fit in 128 bits");
}

static void a_bad_escape_is_reported_where_it_stands(void **state) {
    assert_refused(*state, "\"é\\q\"",
                   "1:3 unknown escape '\\q'; a backslash itself is written '\\\\'");
    assert_refused(*state, "\"\\x4\"", "1:2 '\\x' takes two hexadecimal digits");
    assert_refused(*state, "\"\\u{}\"",
                   "1:2 '\\u' takes hexadecimal digits in braces, like '\\u{1F436}'");
    const char *no_code_point =
        "1:2 a code point is at most 10FFFF, and is not a surrogate (D800 to DFFF)";
    assert_refused(*state, "\"\\u{D800}\"", no_code_point);
    assert_refused(*state, "\"\\u{100000041}\"", no_code_point);
}

static void wrong_quotes_and_punctuation_are_named(void **state) {
    assert_refused(*state, "\"a\nb\"", "1:1 this string has no closing '\"' on its line");
    assert_refused(*state, "`a", "1:1 this raw string has no closing '`'");
    assert_refused(*state, "/*/", "1:1 this comment has no closing '*/'");
    assert_refused(*state, "''",
                   "1:1 single quotes hold one character; a string has double quotes");
    assert_refused(*state, "“a”",
                   "1:1 curly quotes do not make a string; write straight ones, \"like this\"");
    assert_refused(*state, "；", "1:1 '；' (U+FF1B) is full-width punctuation; write ';'");
    assert_refused(*state, "\u200B", "1:1 unexpected invisible character U+200B");
    assert_refused(*state, " #!x", "1:2 a comment starts with '//', not '#'");
}

static void another_encoding_is_named(void **state) {
    const char *utf16 = "1:1 this file is in UTF-16; save it as UTF-8";
    assert_file_refused(*state, LITERAL_TEXT("\xFF\xFEl\0"), utf16);
    assert_file_refused(*state, LITERAL_TEXT("\0l\0e"), utf16);
    assert_file_refused(
        *state, LITERAL_TEXT("\n// \xC4\xE3\xBA\xC3"),
        "2:4 byte 0xC4 is not UTF-8; this file seems to be in GBK, so save it as UTF-8");
    assert_file_refused(*state, LITERAL_TEXT("// na\xEFve"),
                        "1:6 byte 0xEF is not UTF-8; save this file as UTF-8");
}

static void a_file_past_the_size_limit_is_refused_unread(void **state) {
    assert_file_refused(*state, (DogText){"", DOG_MAX_SOURCE_BYTES + 1},
                        "1:1 this file is larger than the limit of 64 MiB");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SOURCE_TEST(every_keyword_and_operator_scans_as_its_own_kind),
        SOURCE_TEST(the_longest_token_wins),
        SOURCE_TEST(comments_are_tokens),
        SOURCE_TEST(names_and_spaces_follow_unicode),
        SOURCE_TEST(insertions_may_hold_strings_and_braces),
        SOURCE_TEST(a_token_knows_its_line_breaks_and_indentation),
        SOURCE_TEST(integers_keep_128_bits),
        SOURCE_TEST(strings_are_decoded),
        SOURCE_TEST(a_bad_number_says_which_rule_it_breaks),
        SOURCE_TEST(a_bad_escape_is_reported_where_it_stands),
        SOURCE_TEST(wrong_quotes_and_punctuation_are_named),
        SOURCE_TEST(another_encoding_is_named),
        SOURCE_TEST(a_file_past_the_size_limit_is_refused_unread),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
