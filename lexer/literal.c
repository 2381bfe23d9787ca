// lexer/literal.c: digits into numbers, and escapes into bytes.
#include "lexer/literal.h"

#include "support/number.h"
#include "support/utf8.h"

static bool refuse(const DogLiteralReader *reader, DogSpan span, const char *message) {
    dog_diagnostics_error(reader->diagnostics, reader->source, span, "%s", message);
    return false;
}

static bool holds(DogText text, char byte) { return memchr(text.bytes, byte, text.length) != NULL; }

// ---- Escapes ----

typedef struct Escape {
    DogSpan span; // of the text read so far
    uint32_t value;
    bool is_byte; // `\xHH`
} Escape;

// Reads up to `most` hexadecimal digits, and returns how many there were.
static uint32_t read_hex(const char *bytes, Escape *escape, uint32_t most) {
    const uint32_t past_unicode = 0x110000;
    uint32_t count = 0;
    escape->value = 0;
    for (; count < most && dog_number_digit(bytes[escape->span.end]) < 16; count++) {
        escape->value = escape->value * 16 + dog_number_digit(bytes[escape->span.end++]);
        if (escape->value > past_unicode) escape->value = past_unicode;
    }
    return count;
}

static bool take_byte(const char *bytes, Escape *escape, char byte) {
    if (bytes[escape->span.end] != byte) return false;
    escape->span.end++;
    return true;
}

static bool read_code_point(const DogLiteralReader *reader, Escape *escape) {
    const char *bytes = reader->source->text.bytes;
    if (!take_byte(bytes, escape, '{') || read_hex(bytes, escape, UINT32_MAX) == 0 ||
        !take_byte(bytes, escape, '}')) {
        return refuse(reader, escape->span,
                      "'\\u' takes hexadecimal digits in braces, like '\\u{1F436}'");
    }
    return dog_utf8_can_encode(escape->value) ||
           refuse(reader, escape->span,
                  "a code point is at most 10FFFF, and is not a surrogate (D800 to DFFF)");
}

// `offset` is at a backslash inside a closed literal, so no escape can run past the literal's end.
static bool read_escape(const DogLiteralReader *reader, uint32_t offset, Escape *escape) {
    DogCodePoint letter = dog_utf8_decode(reader->source->text, offset + 1);
    const char *bytes = reader->source->text.bytes;
    *escape = (Escape){.span = {offset, offset + 1 + letter.length}, .value = letter.value};
    switch (letter.value) {
    case 'n': escape->value = '\n'; return true;
    case 'r': escape->value = '\r'; return true;
    case 't': escape->value = '\t'; return true;
    case '0': escape->value = '\0'; return true;
    case '\\':
    case '"':
    case '\'':
    case '$': return true;
    case 'u': return read_code_point(reader, escape);
    case 'x':
        escape->is_byte = true;
        return read_hex(bytes, escape, 2) == 2 ||
               refuse(reader, escape->span, "'\\x' takes two hexadecimal digits");
    default:
        dog_diagnostics_error(reader->diagnostics, reader->source, escape->span,
                              "unknown escape '\\%.*s'; a backslash itself is written '\\\\'",
                              letter.length, bytes + offset + 1);
        return false;
    }
}

// ---- Strings ----

// No escape is shorter than what it stands for.
static bool decode_escapes(const DogLiteralReader *reader, DogSpan span, DogText *value) {
    const char *bytes = reader->source->text.bytes;
    char *decoded = DOG_NEW_ARRAY(reader->arena, char, span.end - span.start);
    size_t length = 0;
    for (uint32_t at = span.start; at < span.end;) {
        if (bytes[at] != '\\') {
            decoded[length++] = bytes[at++];
            continue;
        }
        Escape escape;
        if (!read_escape(reader, at, &escape)) return false;
        if (escape.is_byte) {
            decoded[length++] = (char)escape.value;
        } else {
            length += dog_utf8_encode(escape.value, decoded + length);
        }
        at = escape.span.end;
    }
    *value = (DogText){decoded, length};
    return true;
}

static DogText with_line_feeds(DogArena *arena, DogText text) {
    char *bytes = DOG_NEW_ARRAY(arena, char, text.length);
    size_t length = 0;
    for (size_t at = 0; at < text.length; at++) {
        if (text.bytes[at] != '\r') {
            bytes[length++] = text.bytes[at];
        } else if (text.bytes[at + 1] != '\n') {
            bytes[length++] = '\n';
        }
    }
    return (DogText){bytes, length};
}

bool dog_literal_string(const DogLiteralReader *reader, DogToken token, DogText *value) {
    bool ends_in_insertion =
        token.kind == DOG_TOKEN_STRING_HEAD || token.kind == DOG_TOKEN_STRING_MIDDLE;
    DogSpan inside = {token.span.start + 1, token.span.end - (ends_in_insertion ? 2 : 1)};
    *value = dog_source_slice(reader->source, inside);
    if (token.kind != DOG_TOKEN_RAW_STRING) {
        return !holds(*value, '\\') || decode_escapes(reader, inside, value);
    }
    if (holds(*value, '\r')) *value = with_line_feeds(reader->arena, *value);
    return true;
}

// ---- Numbers ----

static bool read_character(const DogLiteralReader *reader, DogSpan span, DogUint128 *value) {
    uint32_t first = span.start + 1;
    DogCodePoint point = dog_utf8_decode(reader->source->text, first);
    Escape character = {.span = {first, first + point.length}, .value = point.value};
    if (point.value == '\\' && !read_escape(reader, first, &character)) return false;
    *value = character.value;
    return character.span.end == span.end - 1 ||
           refuse(reader, span, "single quotes hold one character; a string has double quotes");
}

static DogText without_underscores(const DogLiteralReader *reader, DogSpan span) {
    DogText text = dog_source_slice(reader->source, span);
    if (!holds(text, '_')) return text;
    char *bytes = DOG_NEW_ARRAY(reader->arena, char, text.length);
    size_t length = 0;
    for (size_t at = 0; at < text.length; at++) {
        if (text.bytes[at] != '_') bytes[length++] = text.bytes[at];
    }
    return (DogText){bytes, length};
}

uint8_t dog_literal_radix(DogText number) {
    if (number.length < 2 || number.bytes[0] != '0') return 10;
    switch (number.bytes[1] | 0x20) {
    case 'b': return 2;
    case 'o': return 8;
    case 'x': return 16;
    default: return 10;
    }
}

bool dog_literal_integer(const DogLiteralReader *reader, DogToken token, DogUint128 *value) {
    if (token.kind == DOG_TOKEN_CHARACTER) return read_character(reader, token.span, value);
    uint8_t radix = dog_literal_radix(dog_source_slice(reader->source, token.span));
    DogSpan digits = {token.span.start + (radix == 10 ? 0 : 2), token.span.end};
    return dog_number_read_digits(without_underscores(reader, digits), radix, value) ||
           refuse(reader, token.span, "this integer does not fit in 128 bits");
}

bool dog_literal_double(const DogLiteralReader *reader, DogToken token, double *value) {
    return dog_number_read_double(without_underscores(reader, token.span), value) ||
           refuse(reader, token.span, "this number is too large for a double");
}
