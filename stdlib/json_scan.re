// stdlib/json_scan.re: the re2c scanner for JSON.
//
// A Dog string ends in no NUL, so reading at the limit gives one instead. No token holds a NUL, so
// only a default rule can meet it, and that tells the end from a real NUL by its position.
#include "stdlib/json_scan.h"

#include "support/number.h"
#include "support/utf8.h"

/*!re2c
    re2c:api = custom;
    re2c:api:style = free-form;
    re2c:define:YYCTYPE = "unsigned char";
    re2c:define:YYPEEK = "(at < limit ? (unsigned char)*at : 0)";
    re2c:define:YYSKIP = "at++;";
    re2c:define:YYBACKUP = "marker = at;";
    re2c:define:YYRESTORE = "at = marker;";
    re2c:yyfill:enable = 0;

    integer = "-"? ("0" | [1-9] [0-9]*);
    fraction = "." [0-9]+;
    exponent = [eE] [+-]? [0-9]+;
    hex = [0-9a-fA-F];
    high_surrogate = "\\u" [dD] [89abAB] hex{2};
    low_surrogate = "\\u" [dD] [c-fC-F] hex{2};
*/

enum { UNIT_ESCAPE_LENGTH = 6 }; // \uXXXX

static uint32_t read_unit(const char *escape) {
    DogUint128 unit = 0;
    dog_number_read_digits((DogText){escape + 2, UNIT_ESCAPE_LENGTH - 2}, 16, &unit);
    return (uint32_t)unit;
}

static uint32_t read_surrogate_pair(const char *escapes) {
    uint32_t high = read_unit(escapes), low = read_unit(escapes + UNIT_ESCAPE_LENGTH);
    return 0x10000 + ((high - 0xD800) << 10) + (low - 0xDC00);
}

static uint32_t read_letter(char letter) {
    switch (letter) {
    case 'b': return '\b';
    case 'f': return '\f';
    case 'n': return '\n';
    case 'r': return '\r';
    case 't': return '\t';
    default: return (uint32_t)letter;
    }
}

static int refuse(DogJsonScanner *scanner, const char *where, const char *problem) {
    scanner->start = where;
    scanner->problem = problem;
    return DOG_JSON_BAD_STRING;
}

static int refuse_byte(DogJsonScanner *scanner, const char *where) {
    if (where == scanner->limit) return refuse(scanner, scanner->start, "this string is not closed");
    if (*where == '\\') return refuse(scanner, where, "this is not one of JSON's escapes");
    if ((unsigned char)*where >= ' ') return refuse(scanner, where, "the text is not UTF-8");
    return refuse(scanner, where, "a control character in a string must be escaped");
}

// `rest` is what follows the last escape. A string with none is not copied.
static int end_string(DogJsonScanner *scanner, DogText rest) {
    scanner->cursor = rest.bytes + rest.length + 1;
    scanner->text = rest;
    if (scanner->unescaped->length > 0) {
        dog_buffer_add(scanner->unescaped, rest);
        scanner->text = dog_buffer_text(scanner->unescaped);
    }
    return DOG_JSON_STRING;
}

// `at` is just past the opening quote.
static int scan_string(DogJsonScanner *scanner, const char *at) {
    const char *limit = scanner->limit, *marker = at, *rest = at;
    scanner->unescaped->length = 0;
    for (;;) {
        const char *piece = at;
        uint32_t code_point = 0;
        /*!re2c
            [^"\\\x00-\x1F]+               { continue; }
            ["]                            { return end_string(scanner, (DogText){rest, (size_t)(piece - rest)}); }
            "\\" ["\\/bfnrt]               { code_point = read_letter(piece[1]); goto escape; }
            high_surrogate low_surrogate   { code_point = read_surrogate_pair(piece); goto escape; }
            high_surrogate | low_surrogate { return refuse(scanner, piece, "this is half of a surrogate pair"); }
            "\\u" hex{4}                   { code_point = read_unit(piece); goto escape; }
            *                              { return refuse_byte(scanner, piece); }
        */
    escape:
        dog_buffer_add(scanner->unescaped, (DogText){rest, (size_t)(piece - rest)});
        char bytes[DOG_UTF8_MAX_BYTES];
        dog_buffer_add(scanner->unescaped, (DogText){bytes, dog_utf8_encode(code_point, bytes)});
        rest = at;
    }
}

static int end_token(DogJsonScanner *scanner, const char *end, int token) {
    scanner->cursor = end;
    scanner->text = (DogText){scanner->start, (size_t)(end - scanner->start)};
    return token;
}

int dog_json_scan(DogJsonScanner *scanner) {
    const char *at = scanner->cursor, *limit = scanner->limit, *marker = at;
    for (;;) {
        scanner->start = at;
        /*!re2c
            [ \t\r\n]+                 { continue; }
            [[\]{}:,]                  { return end_token(scanner, at, at[-1]); }
            "null"                     { return end_token(scanner, at, DOG_JSON_NULL); }
            "true"                     { return end_token(scanner, at, DOG_JSON_TRUE); }
            "false"                    { return end_token(scanner, at, DOG_JSON_FALSE); }
            integer                    { return end_token(scanner, at, DOG_JSON_INTEGER); }
            integer fraction? exponent? { return end_token(scanner, at, DOG_JSON_DOUBLE); }
            ["]                        { return scan_string(scanner, at); }
            *                          { return scanner->start == limit ? DOG_JSON_END : DOG_JSON_STRAY; }
        */
    }
}
