// lexer/token.h: the kinds of token, and how each is written.
#ifndef DOG_LEXER_TOKEN_H
#define DOG_LEXER_TOKEN_H

#include "support/source.h"

// clang-format off

// Tokens whose text varies, each with the words that a message uses for it. A string with
// insertions is a head `"...${`, any number of middles `}...${`, and a tail `}..."`. The scanner
// never gives a MISSING token: the parser puts one where the text lacks that part. Nor does it
// give SNIPPET, which tells the grammar what it is about to read.
#define DOG_VARYING_TOKENS(X) \
    X(END, "the end of the file") \
    X(NAME, "a name") \
    X(INTEGER, "a number") \
    X(DOUBLE, "a number") \
    X(CHARACTER, "a character") \
    X(STRING, "a string") \
    X(RAW_STRING, "a string") \
    X(STRING_HEAD, "a string") \
    X(STRING_MIDDLE, "'}'") \
    X(STRING_TAIL, "'}'") \
    X(COMPOUND_ASSIGN, "an assignment") \
    X(SNIPPET, "the start of the input") \
    X(MISSING_OPERAND, "an expression") \
    X(MISSING_MEMBER, "a member name") \
    X(MISSING_SCOPE, "'{'")

#define DOG_RESERVED_WORDS(X) \
    X(ARCHIVED, "archived") X(AS, "as") X(BREAK, "break") X(CATCH, "catch") X(CLASS, "class") \
    X(CONST, "const") X(CONTINUE, "continue") X(ELSE, "else") X(ENUM, "enum") \
    X(EXTERN, "extern") X(FALSE, "false") X(FINALLY, "finally") X(FN, "fn") X(FOR, "for") \
    X(GOSUB, "gosub") X(GOTO, "goto") X(IF, "if") X(IMPORT, "import") X(IN, "in") \
    X(INJECT, "inject") X(INTERFACE, "interface") X(INTERRUPT, "interrupt") \
    X(INTERRUPT_INTO, "interrupt_into") X(INTERRUPT_RET, "interrupt_ret") X(LET, "let") \
    X(MATCH, "match") X(NIL, "nil") X(PROVIDE, "provide") X(PUB, "pub") X(RET_FAR, "ret_far") \
    X(RETURN, "return") X(SELF, "self") X(SPAWN, "spawn") X(STRUCT, "struct") X(THROW, "throw") \
    X(TRUE, "true") X(TRY, "try") X(VAR, "var") X(WHILE, "while") X(YIELD, "yield") \
    X(YIELDS, "yields")

// Keywords only where the grammar wants them, and names elsewhere.
#define DOG_SOFT_WORDS(X) \
    X(BLOCK, "block") X(BY, "by") X(ERROR, "error") X(ON, "on") X(PROPS, "props") \
    X(TABLE, "table") X(TEST, "test") X(THEN, "then")

#define DOG_PUNCTUATION(X) \
    X(UNDERSCORE, "_") X(LEFT_PAREN, "(") X(RIGHT_PAREN, ")") X(LEFT_BRACKET, "[") \
    X(RIGHT_BRACKET, "]") X(LEFT_BRACE, "{") X(RIGHT_BRACE, "}") X(COMMA, ",") \
    X(SEMICOLON, ";") X(COLON, ":") X(DOT, ".") X(DOT_DOT, "..") X(DOT_DOT_EQUAL, "..=") \
    X(QUESTION, "?") X(QUESTION_DOT, "?.") X(QUESTION_QUESTION, "??") X(ARROW, "->") \
    X(FAT_ARROW, "=>") X(ASSIGN, "=") X(BANG, "!") X(TILDE, "~") X(STAR, "*") X(SLASH, "/") \
    X(PERCENT, "%") X(STAR_PERCENT, "*%") X(PLUS, "+") X(MINUS, "-") X(PLUS_PERCENT, "+%") \
    X(MINUS_PERCENT, "-%") X(SHIFT_LEFT, "<<") X(SHIFT_RIGHT, ">>") \
    X(SHIFT_RIGHT_UNSIGNED, ">>>") X(AMPERSAND, "&") X(CARET, "^") X(BAR, "|") X(EQUAL, "==") \
    X(NOT_EQUAL, "!=") X(LESS, "<") X(LESS_EQUAL, "<=") X(GREATER, ">") X(GREATER_EQUAL, ">=") \
    X(AND, "&&") X(OR, "||")

#define DOG_GRAMMAR_TOKENS(X) \
    DOG_VARYING_TOKENS(X) DOG_RESERVED_WORDS(X) DOG_SOFT_WORDS(X) DOG_PUNCTUATION(X)

// clang-format on

typedef enum DogTokenKind : uint8_t {
    DOG_TOKEN_COMMENT, // also a first line that starts with `#!`
    DOG_TOKEN_STRAY,   // characters that belong to no token
#define DOG_TOKEN_ENUMERATOR(kind, text) DOG_TOKEN_##kind,
    DOG_GRAMMAR_TOKENS(DOG_TOKEN_ENUMERATOR)
#undef DOG_TOKEN_ENUMERATOR
} DogTokenKind;

// What is wrong with a token. Its kind is then the scanner's best guess at what was meant.
typedef enum DogFlaw : uint8_t {
    DOG_FLAW_NONE,
    DOG_FLAW_STRAY,
    DOG_FLAW_UNCLOSED,     // a string, character or comment
    DOG_FLAW_LOOKALIKE,    // full-width punctuation, say
    DOG_FLAW_CURLY_QUOTES, // around a string or character
    DOG_FLAW_HASH_COMMENT,
    DOG_FLAW_BAD_NUMBER,
} DogFlaw;

typedef struct DogToken {
    DogSpan span;
    uint32_t indentation; // of the line that the token starts on, in bytes
    DogTokenKind kind;
    DogFlaw flaw;
    uint8_t line_breaks; // since the token before, up to 255; at least 1 for a file's first
} DogToken;

static inline bool dog_token_is_reserved(DogTokenKind kind) {
    return kind >= DOG_TOKEN_ARCHIVED && kind <= DOG_TOKEN_YIELDS;
}

static inline bool dog_token_is_name(DogTokenKind kind) {
    return kind == DOG_TOKEN_NAME || (kind >= DOG_TOKEN_BLOCK && kind <= DOG_TOKEN_THEN);
}

static inline bool dog_token_is_word(DogTokenKind kind) {
    return dog_token_is_name(kind) || dog_token_is_reserved(kind);
}

static inline bool dog_token_is_punctuation(DogTokenKind kind) {
    return kind >= DOG_TOKEN_UNDERSCORE;
}

static inline bool dog_token_is_opener(DogTokenKind kind) {
    return kind == DOG_TOKEN_LEFT_PAREN || kind == DOG_TOKEN_LEFT_BRACKET ||
           kind == DOG_TOKEN_LEFT_BRACE;
}

static inline bool dog_token_is_closer(DogTokenKind kind) {
    return kind == DOG_TOKEN_RIGHT_PAREN || kind == DOG_TOKEN_RIGHT_BRACKET ||
           kind == DOG_TOKEN_RIGHT_BRACE;
}

// How a keyword or punctuation is written; NULL for a token whose text varies.
const char *dog_token_text(DogTokenKind kind);

// For messages: "a name", or "'while'" with its quotes.
const char *dog_token_description(DogTokenKind kind);

#endif
