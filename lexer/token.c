// lexer/token.c: the text of each kind of token.
#include "lexer/token.h"

typedef struct Spelling {
    const char *text, *description;
} Spelling;

#define VARYING(kind, description) [DOG_TOKEN_##kind] = {NULL, description},
#define FIXED(kind, text) [DOG_TOKEN_##kind] = {text, "'" text "'"},

// clang-format off
static const Spelling spellings[] = {
    VARYING(COMMENT, "a comment")
    VARYING(STRAY, "a stray character")
    DOG_VARYING_TOKENS(VARYING)
    DOG_RESERVED_WORDS(FIXED)
    DOG_SOFT_WORDS(FIXED)
    DOG_PUNCTUATION(FIXED)
};
// clang-format on

const char *dog_token_text(DogTokenKind kind) { return spellings[kind].text; }

const char *dog_token_description(DogTokenKind kind) { return spellings[kind].description; }
