// stdlib/json_scan.h: the tokens of JSON, as RFC 8259 defines them.
#ifndef DOG_STDLIB_JSON_SCAN_H
#define DOG_STDLIB_JSON_SCAN_H

#include "support/buffer.h"

// A token of punctuation is its own character.
typedef enum DogJsonToken {
    DOG_JSON_END = UINT8_MAX + 1,
    DOG_JSON_NULL,
    DOG_JSON_TRUE,
    DOG_JSON_FALSE,
    DOG_JSON_INTEGER,
    DOG_JSON_DOUBLE,
    DOG_JSON_STRING,
    DOG_JSON_STRAY,      // a character that starts no token
    DOG_JSON_BAD_STRING, // `problem` says what is wrong, and `start` where
} DogJsonToken;

typedef struct DogJsonScanner {
    const char *cursor, *limit; // no NUL need stand at the limit
    DogBuffer *unescaped;       // holds the bytes of the last string that had an escape
    const char *start;          // of the last token
    DogText text;               // a number's spelling, or a string's bytes
    const char *problem;
} DogJsonScanner;

// Returns a DogJsonToken or one of []{}:, and then the caller looks for a failure of `unescaped`.
int dog_json_scan(DogJsonScanner *scanner);

#endif
