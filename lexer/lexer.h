// lexer/lexer.h: cuts source text into tokens, comments included.
//
// The lexer allocates nothing and reports nothing, so a copy of one can look ahead. It takes any
// bytes: all but white space lands in some token. lexer/flaw.h explains the tokens that are
// wrong, and lexer/literal.h gives the values of literals.
#ifndef DOG_LEXER_LEXER_H
#define DOG_LEXER_LEXER_H

#include "lexer/token.h"

// More than the parser lets nest.
#define DOG_LEXER_MAX_BRACES 256

typedef struct DogLexer {
    const unsigned char *text, *limit;
    const unsigned char *start, *cursor; // of the token being scanned
    const unsigned char *line_start;     // NULL once the line's indentation is known
    uint32_t indentation;
    uint8_t line_breaks;
    DogFlaw flaw;
    // The braces open since the outermost `${`, that one included. A set bit marks a `${`.
    uint32_t brace_count;
    uint8_t insertions[DOG_LEXER_MAX_BRACES / 8];
} DogLexer;

// Starts at `offset`, which is 0 or the edge of a token outside any string.
DogLexer dog_lexer_new(const DogSource *source, uint32_t offset);

// At the end of the text, gives DOG_TOKEN_END as often as it is asked.
DogToken dog_lexer_next(DogLexer *lexer);

#endif
