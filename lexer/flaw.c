// lexer/flaw.c: messages for wrong encodings and flawed tokens.
#include "lexer/flaw.h"

#include <inttypes.h>

#include "lexer/literal.h"
#include "support/number.h"
#include "support/unicode.h"
#include "support/utf8.h"

static bool starts_with_bytes(DogText text, const char *prefix, size_t length) {
    return text.length >= length && memcmp(text.bytes, prefix, length) == 0;
}

// Knows these by their byte-order mark, or by the zeros beside a first character that is ASCII.
static const char *wide_encoding(DogText text) {
    if (starts_with_bytes(text, "\xFF\xFE\0\0", 4) || starts_with_bytes(text, "\0\0\xFE\xFF", 4)) {
        return "UTF-32";
    }
    if (starts_with_bytes(text, "\xFF\xFE", 2) || starts_with_bytes(text, "\xFE\xFF", 2)) {
        return "UTF-16";
    }
    bool half_zero = text.length >= 2 && (text.bytes[0] == '\0') != (text.bytes[1] == '\0');
    return half_zero ? "UTF-16" : NULL;
}

// In GBK each byte past ASCII starts a pair, and in everyday text both bytes of most pairs are
// high.
static bool looks_like_gbk(DogText text) {
    const unsigned char *bytes = (const unsigned char *)text.bytes;
    size_t pairs = 0;
    size_t high_pairs = 0;
    for (size_t at = 0; at < text.length; at++) {
        if (bytes[at] < 0x80) continue;
        unsigned char lead = bytes[at++];
        if (lead == 0x80 || lead == 0xFF || bytes[at] < 0x40 || bytes[at] == 0xFF) return false;
        pairs++;
        high_pairs += bytes[at] >= 0xA1;
    }
    return 2 * high_pairs > pairs;
}

bool dog_flaw_check_source(DogDiagnostics *diagnostics, DogSource *source) {
    DogText text = source->text;
    const char *encoding = wide_encoding(text);
    uint32_t valid = (uint32_t)dog_utf8_valid_length(text);
    if (source->too_large) {
        dog_diagnostics_error(diagnostics, source, (DogSpan){0, 0},
                              "this file is larger than the limit of %d MiB",
                              DOG_MAX_SOURCE_BYTES >> 20);
    } else if (encoding != NULL) {
        dog_diagnostics_error(diagnostics, source, (DogSpan){0, 0},
                              "this file is in %s; save it as UTF-8", encoding);
    } else if (valid < text.length) {
        dog_diagnostics_error(diagnostics, source, (DogSpan){valid, valid + 1},
                              "byte 0x%02X is not UTF-8; %s", (unsigned char)text.bytes[valid],
                              looks_like_gbk(text)
                                  ? "this file seems to be in GBK, so save it as UTF-8"
                                  : "save this file as UTF-8");
    } else {
        return true;
    }
    return false;
}

static const char *unclosed_message(DogToken token) {
    switch (token.kind) {
    case DOG_TOKEN_COMMENT: return "this comment has no closing '*/'";
    case DOG_TOKEN_RAW_STRING: return "this raw string has no closing '`'";
    case DOG_TOKEN_CHARACTER: return "this character has no closing quote";
    default:
        return token.span.start == token.span.end
                   ? "expected '}' to close '${' before the end of the line"
                   : "this string has no closing '\"' on its line";
    }
}

static const char *bad_number_message(DogText text) {
    const char *bytes = text.bytes;
    if (bytes[0] == '.') return "a double needs a digit before its point";
    unsigned radix = dog_literal_radix(text);
    if (radix != 10 && bytes[1] < 'a') return "the prefixes '0x', '0b' and '0o' are lower case";
    if (radix != 10 && text.length == 2) return "expected digits after this prefix";
    if (bytes[0] == '0' && dog_number_digit(bytes[1]) < 10) {
        return "a decimal number has no leading zero; octal is written like 0o17";
    }
    for (size_t i = 1; i < text.length; i++) {
        if (bytes[i] == '_' &&
            (dog_number_digit(bytes[i - 1]) >= radix || dog_number_digit(bytes[i + 1]) >= radix)) {
            return "'_' stands singly between the digits of a number";
        }
    }
    switch (radix) {
    case 2: return "a binary number has only the digits 0 and 1";
    case 8: return "an octal number has only the digits 0 to 7";
    case 16: return "a hexadecimal number has only the digits 0 to 9 and A to F";
    default: return "this is not a number, and a name cannot start with a digit";
    }
}

static void report_character(DogDiagnostics *diagnostics, DogSource *source, DogToken token) {
    DogText text = dog_source_slice(source, token.span);
    uint32_t code_point = dog_utf8_decode(text, 0).value;
    if (token.flaw == DOG_FLAW_LOOKALIKE) {
        dog_diagnostics_error(diagnostics, source, token.span,
                              "'%.*s' (U+%04" PRIX32 ") is %s punctuation; write %s",
                              (int)text.length, text.bytes, code_point,
                              dog_unicode_width(code_point) == 2 ? "full-width" : "typographic",
                              dog_token_description(token.kind));
    } else if (dog_unicode_class(code_point) == DOG_UNICODE_CONTROL) {
        dog_diagnostics_error(diagnostics, source, token.span,
                              "unexpected invisible character U+%04" PRIX32, code_point);
    } else {
        dog_diagnostics_error(diagnostics, source, token.span, "unexpected character '%.*s'",
                              (int)text.length, text.bytes);
    }
}

void dog_flaw_report(DogDiagnostics *diagnostics, DogSource *source, DogToken token) {
    const char *message = NULL;
    switch (token.flaw) {
    case DOG_FLAW_NONE: return;
    case DOG_FLAW_STRAY:
    case DOG_FLAW_LOOKALIKE: report_character(diagnostics, source, token); return;
    case DOG_FLAW_UNCLOSED: message = unclosed_message(token); break;
    case DOG_FLAW_CURLY_QUOTES:
        message = token.kind == DOG_TOKEN_STRING
                      ? "curly quotes do not make a string; write straight ones, \"like this\""
                      : "curly quotes do not make a character; write straight ones, like 'a'";
        break;
    case DOG_FLAW_HASH_COMMENT: message = "a comment starts with '//', not '#'"; break;
    case DOG_FLAW_BAD_NUMBER:
        message = bad_number_message(dog_source_slice(source, token.span));
        break;
    }
    dog_diagnostics_error(diagnostics, source, token.span, "%s", message);
}
