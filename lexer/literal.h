// lexer/literal.h: the values of literal tokens.
//
// Each function takes a token with no flaw. It returns false, having reported why, if the token
// has no value.
#ifndef DOG_LEXER_LITERAL_H
#define DOG_LEXER_LITERAL_H

#include "lexer/token.h"
#include "support/diagnostic.h"

typedef struct DogLiteralReader {
    DogArena *arena;
    DogSource *source;
    DogDiagnostics *diagnostics;
} DogLiteralReader;

// The radix that a number's prefix names, in either case.
uint8_t dog_literal_radix(DogText number);

// Takes an integer or a character.
bool dog_literal_integer(const DogLiteralReader *reader, DogToken token, DogUint128 *value);

bool dog_literal_double(const DogLiteralReader *reader, DogToken token, double *value);

// Takes a string, a raw string, or a piece of a string with insertions. The value may point into
// the source.
bool dog_literal_string(const DogLiteralReader *reader, DogToken token, DogText *value);

#endif
