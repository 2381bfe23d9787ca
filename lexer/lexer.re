// lexer/lexer.re: the scanner.
//
// The rules know ASCII. Any other character is decoded and classed in C, which keeps the automaton
// small. A NUL stands at the limit, and re2c tells it from one in the text.
#include "lexer/lexer.h"

#include "support/unicode.h"
#include "support/utf8.h"

/*!re2c
    re2c:api:style = free-form;
    re2c:define:YYCTYPE = "unsigned char";
    re2c:define:YYCURSOR = "lexer->cursor";
    re2c:define:YYLIMIT = "lexer->limit";
    re2c:define:YYMARKER = "marker";
    re2c:encoding:utf8 = 0;
    re2c:yyfill:enable = 0;
    re2c:eof = 0;

    line_end = "\r\n" | "\r" | "\n";
    in_line  = [^\r\n];
    word     = [a-zA-Z0-9_];

    digits   = [0-9] ("_"? [0-9])*;
    decimal  = "0" | [1-9] ("_"? [0-9])*;
    binary   = "0b" [01] ("_"? [01])*;
    octal    = "0o" [0-7] ("_"? [0-7])*;
    hex      = "0x" [0-9a-fA-F] ("_"? [0-9a-fA-F])*;
    exponent = [eE] [+-]? digits;
    double   = decimal ("." digits exponent? | exponent);

    // Letters that touch a number spoil it, except for the keywords that may follow one. A sign
    // is an exponent's only after decimal digits, so 0xFE+1 is a sum.
    fraction     = "." [0-9];
    bad_exponent = ([0-9_] | fraction)* [eE] [+-] [0-9];
    bad_number   = "."? [0-9] bad_exponent? (word | fraction)*;
    after_number = "as" | "by" | "else";

    operator = [-+*/%&^|] | [-+*] "%" | "<<" | ">>" | ">>>";
*/

DogLexer dog_lexer_new(const DogSource *source, uint32_t offset) {
    const unsigned char *text = (const unsigned char *)source->text.bytes;
    const unsigned char *first = text + (offset == 0 ? dog_utf8_mark_length(source->text) : offset);
    return (DogLexer){.text = text,
                      .limit = text + source->text.length,
                      .cursor = first,
                      .line_start = first,
                      .line_breaks = 1};
}

static DogTokenKind flawed(DogLexer *lexer, DogTokenKind kind, DogFlaw flaw) {
    lexer->flaw = flaw;
    return kind;
}

static DogText whole_text(const DogLexer *lexer) {
    return (DogText){(const char *)lexer->text, (size_t)(lexer->limit - lexer->text)};
}

static bool at_line_end(const DogLexer *lexer) {
    return lexer->cursor == lexer->limit || *lexer->cursor == '\n' || *lexer->cursor == '\r';
}

// The cursor is before the limit.
static DogCodePoint peek_character(const DogLexer *lexer) {
    return dog_utf8_decode(whole_text(lexer), (size_t)(lexer->cursor - lexer->text));
}

// ---- Strings ----

static bool in_string(const DogLexer *lexer) { return lexer->brace_count != 0; }

static void push_brace(DogLexer *lexer, bool is_insertion) {
    uint32_t at = lexer->brace_count++;
    if (at >= DOG_LEXER_MAX_BRACES) return;
    lexer->insertions[at / 8] &= (uint8_t)~(1U << at % 8);
    lexer->insertions[at / 8] |= (uint8_t)(is_insertion << at % 8);
}

// Returns true if it was a `${`.
static bool pop_brace(DogLexer *lexer) {
    uint32_t at = --lexer->brace_count;
    return at < DOG_LEXER_MAX_BRACES && (lexer->insertions[at / 8] >> at % 8 & 1) != 0;
}

// Scans on from a `"` or from the `}` of an insertion. The token is `closed` if it reaches the
// closing quote, and `interrupted` if it reaches a `${`.
static DogTokenKind scan_string(DogLexer *lexer, DogTokenKind closed, DogTokenKind interrupted) {
    for (;;) {
        /*!re2c
            [^"\\$\r\n]+ | "\\" in_line? | "$" { continue; }
            ["]    { return closed; }
            "${"   { push_brace(lexer, true); return interrupted; }
            [\r\n] { lexer->cursor--; return flawed(lexer, closed, DOG_FLAW_UNCLOSED); }
            $      { return flawed(lexer, closed, DOG_FLAW_UNCLOSED); }
        */
    }
}

// A string stays on one line, so the line's end cuts off an insertion with an empty tail.
static DogTokenKind cut_insertion(DogLexer *lexer) {
    lexer->cursor = lexer->start;
    while (!pop_brace(lexer)) continue;
    return flawed(lexer, DOG_TOKEN_STRING_TAIL, DOG_FLAW_UNCLOSED);
}

static DogTokenKind scan_left_brace(DogLexer *lexer) {
    if (in_string(lexer)) push_brace(lexer, false);
    return DOG_TOKEN_LEFT_BRACE;
}

static DogTokenKind scan_right_brace(DogLexer *lexer) {
    if (!in_string(lexer) || !pop_brace(lexer)) return DOG_TOKEN_RIGHT_BRACE;
    return scan_string(lexer, DOG_TOKEN_STRING_TAIL, DOG_TOKEN_STRING_MIDDLE);
}

// Scans a raw string or a comment, which may span lines unless it is inside a string.
static DogTokenKind scan_through(DogLexer *lexer, const char *closer, DogTokenKind kind) {
    size_t length = strlen(closer);
    for (; lexer->cursor < lexer->limit; lexer->cursor++) {
        if (in_string(lexer) && at_line_end(lexer)) break;
        if (*lexer->cursor == (unsigned char)closer[0] &&
            strncmp((const char *)lexer->cursor, closer, length) == 0) {
            lexer->cursor += length;
            return kind;
        }
    }
    return flawed(lexer, kind, DOG_FLAW_UNCLOSED);
}

// ---- Characters beyond ASCII ----

static bool continues_name(uint32_t code_point) {
    switch (dog_unicode_class(code_point)) {
    case DOG_UNICODE_LETTER:
    case DOG_UNICODE_DIGIT:
    case DOG_UNICODE_SPACING_MARK:
    case DOG_UNICODE_COMBINING_MARK: return true;
    default: return code_point == '_';
    }
}

// Returns whether the name grew.
static bool extend_name(DogLexer *lexer) {
    const unsigned char *from = lexer->cursor;
    while (lexer->cursor < lexer->limit) {
        DogCodePoint next = peek_character(lexer);
        if (!continues_name(next.value)) break;
        lexer->cursor += next.length;
    }
    return lexer->cursor != from;
}

static bool skip_wide_space(DogLexer *lexer) {
    DogCodePoint next = peek_character(lexer);
    if (dog_unicode_class(next.value) != DOG_UNICODE_SPACE) return false;
    lexer->cursor += next.length;
    return true;
}

// Returns the ASCII character that an input method or a word processor replaced, or 0.
static char ascii_lookalike(uint32_t code_point) {
    enum { FULL_WIDTH_OFFSET = 0xFEE0 };
    if (code_point >= 0xFF01 && code_point <= 0xFF5E) return (char)(code_point - FULL_WIDTH_OFFSET);
    switch (code_point) {
    case 0x2018: case 0x2019: return '\'';
    case 0x201C: case 0x201D: case 0x201E: return '"';
    case 0x2013: case 0x2014: case 0x2212: return '-';
    case 0x00D7: return '*';
    case 0x00F7: return '/';
    case 0x037E: return ';';
    case 0x3001: return ',';
    case 0x3002: return '.';
    case 0x300A: return '<';
    case 0x300B: return '>';
    case 0x3010: return '[';
    case 0x3011: return ']';
    default: return 0;
    }
}

static DogTokenKind scan_curly_quotes(DogLexer *lexer, char quote) {
    while (!at_line_end(lexer)) {
        DogCodePoint next = peek_character(lexer);
        lexer->cursor += next.length;
        if (next.value == (uint32_t)quote || ascii_lookalike(next.value) == quote) break;
    }
    DogTokenKind kind = quote == '"' ? DOG_TOKEN_STRING : DOG_TOKEN_CHARACTER;
    return flawed(lexer, kind, DOG_FLAW_CURLY_QUOTES);
}

static DogTokenKind scan_wide(DogLexer *lexer) {
    DogCodePoint first = peek_character(lexer);
    lexer->cursor += first.length;
    if (dog_unicode_class(first.value) == DOG_UNICODE_LETTER) {
        extend_name(lexer);
        return DOG_TOKEN_NAME;
    }
    const char meant[] = {ascii_lookalike(first.value), '\0'};
    if (meant[0] == '"' || meant[0] == '\'') return scan_curly_quotes(lexer, meant[0]);
    for (int kind = DOG_TOKEN_UNDERSCORE; kind <= DOG_TOKEN_OR; kind++) {
        if (strcmp(dog_token_text(kind), meant) == 0) {
            return flawed(lexer, kind, DOG_FLAW_LOOKALIKE);
        }
    }
    return flawed(lexer, DOG_TOKEN_STRAY, DOG_FLAW_STRAY);
}

// ---- Tokens ----

// Leaves the keyword that touches a number for the next token.
static DogTokenKind cut_word(DogLexer *lexer, DogTokenKind number) {
    while (lexer->cursor[-1] > '9') lexer->cursor--;
    return number;
}

static DogTokenKind classify_hash_line(DogLexer *lexer) {
    bool is_first = lexer->start == lexer->text + dog_utf8_mark_length(whole_text(lexer));
    if (is_first && lexer->start[1] == '!') return DOG_TOKEN_COMMENT;
    return flawed(lexer, DOG_TOKEN_COMMENT, DOG_FLAW_HASH_COMMENT);
}

static DogTokenKind scan(DogLexer *lexer) {
    const unsigned char *marker = NULL;
    for (;;) {
        lexer->start = lexer->cursor;
        /*!re2c
            $        { return in_string(lexer) ? cut_insertion(lexer) : DOG_TOKEN_END; }
            *        { return flawed(lexer, DOG_TOKEN_STRAY, DOG_FLAW_STRAY); }
            [ \t\f]+ { continue; }
            line_end {
                if (in_string(lexer)) return cut_insertion(lexer);
                if (lexer->line_breaks < UINT8_MAX) lexer->line_breaks++;
                lexer->line_start = lexer->cursor;
                continue;
            }
            [\x80-\xFF] {
                lexer->cursor = lexer->start;
                if (skip_wide_space(lexer)) continue;
                return scan_wide(lexer);
            }

            "//" in_line* { return DOG_TOKEN_COMMENT; }
            "/" "*"       { return scan_through(lexer, "*" "/", DOG_TOKEN_COMMENT); }
            "#" in_line*  { return classify_hash_line(lexer); }

            decimal | binary | octal | hex          { return DOG_TOKEN_INTEGER; }
            (decimal | binary | octal) after_number { return cut_word(lexer, DOG_TOKEN_INTEGER); }
            double                                  { return DOG_TOKEN_DOUBLE; }
            double after_number                     { return cut_word(lexer, DOG_TOKEN_DOUBLE); }
            bad_number { return flawed(lexer, DOG_TOKEN_INTEGER, DOG_FLAW_BAD_NUMBER); }

            ["] { return scan_string(lexer, DOG_TOKEN_STRING, DOG_TOKEN_STRING_HEAD); }
            "`" { return scan_through(lexer, "`", DOG_TOKEN_RAW_STRING); }
            "'" ([^'\\\r\n] | "\\" in_line)* "'" { return DOG_TOKEN_CHARACTER; }
            "'" ([^'\\\r\n] | "\\" in_line)* {
                return flawed(lexer, DOG_TOKEN_CHARACTER, DOG_FLAW_UNCLOSED);
            }

            "archived"       { return DOG_TOKEN_ARCHIVED; }
            "as"             { return DOG_TOKEN_AS; }
            "break"          { return DOG_TOKEN_BREAK; }
            "catch"          { return DOG_TOKEN_CATCH; }
            "class"          { return DOG_TOKEN_CLASS; }
            "const"          { return DOG_TOKEN_CONST; }
            "continue"       { return DOG_TOKEN_CONTINUE; }
            "else"           { return DOG_TOKEN_ELSE; }
            "enum"           { return DOG_TOKEN_ENUM; }
            "extern"         { return DOG_TOKEN_EXTERN; }
            "false"          { return DOG_TOKEN_FALSE; }
            "finally"        { return DOG_TOKEN_FINALLY; }
            "fn"             { return DOG_TOKEN_FN; }
            "for"            { return DOG_TOKEN_FOR; }
            "gosub"          { return DOG_TOKEN_GOSUB; }
            "goto"           { return DOG_TOKEN_GOTO; }
            "if"             { return DOG_TOKEN_IF; }
            "import"         { return DOG_TOKEN_IMPORT; }
            "in"             { return DOG_TOKEN_IN; }
            "inject"         { return DOG_TOKEN_INJECT; }
            "interface"      { return DOG_TOKEN_INTERFACE; }
            "interrupt"      { return DOG_TOKEN_INTERRUPT; }
            "interrupt_into" { return DOG_TOKEN_INTERRUPT_INTO; }
            "interrupt_ret"  { return DOG_TOKEN_INTERRUPT_RET; }
            "let"            { return DOG_TOKEN_LET; }
            "match"          { return DOG_TOKEN_MATCH; }
            "nil"            { return DOG_TOKEN_NIL; }
            "provide"        { return DOG_TOKEN_PROVIDE; }
            "pub"            { return DOG_TOKEN_PUB; }
            "ret_far"        { return DOG_TOKEN_RET_FAR; }
            "return"         { return DOG_TOKEN_RETURN; }
            "self"           { return DOG_TOKEN_SELF; }
            "spawn"          { return DOG_TOKEN_SPAWN; }
            "struct"         { return DOG_TOKEN_STRUCT; }
            "throw"          { return DOG_TOKEN_THROW; }
            "true"           { return DOG_TOKEN_TRUE; }
            "try"            { return DOG_TOKEN_TRY; }
            "var"            { return DOG_TOKEN_VAR; }
            "while"          { return DOG_TOKEN_WHILE; }
            "yield"          { return DOG_TOKEN_YIELD; }
            "yields"         { return DOG_TOKEN_YIELDS; }
            "block"          { return DOG_TOKEN_BLOCK; }
            "by"             { return DOG_TOKEN_BY; }
            "error"          { return DOG_TOKEN_ERROR; }
            "on"             { return DOG_TOKEN_ON; }
            "props"          { return DOG_TOKEN_PROPS; }
            "table"          { return DOG_TOKEN_TABLE; }
            "test"           { return DOG_TOKEN_TEST; }
            "then"           { return DOG_TOKEN_THEN; }
            "_"              { return DOG_TOKEN_UNDERSCORE; }
            [a-zA-Z_] word*  { return DOG_TOKEN_NAME; }

            "{"          { return scan_left_brace(lexer); }
            "}"          { return scan_right_brace(lexer); }
            operator "=" { return DOG_TOKEN_COMPOUND_ASSIGN; }
            "("          { return DOG_TOKEN_LEFT_PAREN; }
            ")"          { return DOG_TOKEN_RIGHT_PAREN; }
            "["          { return DOG_TOKEN_LEFT_BRACKET; }
            "]"          { return DOG_TOKEN_RIGHT_BRACKET; }
            ","          { return DOG_TOKEN_COMMA; }
            ";"          { return DOG_TOKEN_SEMICOLON; }
            ":"          { return DOG_TOKEN_COLON; }
            "."          { return DOG_TOKEN_DOT; }
            ".."         { return DOG_TOKEN_DOT_DOT; }
            "..="        { return DOG_TOKEN_DOT_DOT_EQUAL; }
            "?"          { return DOG_TOKEN_QUESTION; }
            "?."         { return DOG_TOKEN_QUESTION_DOT; }
            "??"         { return DOG_TOKEN_QUESTION_QUESTION; }
            "->"         { return DOG_TOKEN_ARROW; }
            "=>"         { return DOG_TOKEN_FAT_ARROW; }
            "="          { return DOG_TOKEN_ASSIGN; }
            "!"          { return DOG_TOKEN_BANG; }
            "~"          { return DOG_TOKEN_TILDE; }
            "*"          { return DOG_TOKEN_STAR; }
            "/"          { return DOG_TOKEN_SLASH; }
            "%"          { return DOG_TOKEN_PERCENT; }
            "*%"         { return DOG_TOKEN_STAR_PERCENT; }
            "+"          { return DOG_TOKEN_PLUS; }
            "-"          { return DOG_TOKEN_MINUS; }
            "+%"         { return DOG_TOKEN_PLUS_PERCENT; }
            "-%"         { return DOG_TOKEN_MINUS_PERCENT; }
            "<<"         { return DOG_TOKEN_SHIFT_LEFT; }
            ">>"         { return DOG_TOKEN_SHIFT_RIGHT; }
            ">>>"        { return DOG_TOKEN_SHIFT_RIGHT_UNSIGNED; }
            "&"          { return DOG_TOKEN_AMPERSAND; }
            "^"          { return DOG_TOKEN_CARET; }
            "|"          { return DOG_TOKEN_BAR; }
            "=="         { return DOG_TOKEN_EQUAL; }
            "!="         { return DOG_TOKEN_NOT_EQUAL; }
            "<"          { return DOG_TOKEN_LESS; }
            "<="         { return DOG_TOKEN_LESS_EQUAL; }
            ">"          { return DOG_TOKEN_GREATER; }
            ">="         { return DOG_TOKEN_GREATER_EQUAL; }
            "&&"         { return DOG_TOKEN_AND; }
            "||"         { return DOG_TOKEN_OR; }
        */
    }
}

DogToken dog_lexer_next(DogLexer *lexer) {
    DogTokenKind kind = scan(lexer);
    if (*lexer->cursor >= 0x80 && (dog_token_is_word(kind) || kind == DOG_TOKEN_UNDERSCORE) &&
        extend_name(lexer)) {
        kind = DOG_TOKEN_NAME;
    }
    if (lexer->line_start != NULL) {
        lexer->indentation = (uint32_t)(lexer->start - lexer->line_start);
        lexer->line_start = NULL;
    }
    DogToken token = {
        .span = {(uint32_t)(lexer->start - lexer->text), (uint32_t)(lexer->cursor - lexer->text)},
        .indentation = lexer->indentation,
        .kind = kind,
        .flaw = lexer->flaw,
        .line_breaks = lexer->line_breaks,
    };
    lexer->flaw = DOG_FLAW_NONE;
    lexer->line_breaks = 0;
    return token;
}
