// cli/lsp/cursor.h: what the tokens before the cursor say about it, however unfinished the code is.
#ifndef DOG_CLI_LSP_CURSOR_H
#define DOG_CLI_LSP_CURSOR_H

#include "cli/lsp/request.h"
#include "lexer/token.h"

typedef struct DogLspBracket {
    DogTokenKind kind; // the head of a string with insertions is one too
    uint32_t offset;
    uint32_t commas; // directly inside it, so far
    DogSpan label;   // the `name` of a `name:` since the last of those; empty if there is none
} DogLspBracket;

typedef struct DogLspCursor {
    bool is_in_literal;           // or in a comment
    DogTokenKind previous;        // the token before the word at the cursor, or DOG_TOKEN_END
    DOG_LIST(DogLspBracket) open; // the brackets around it, outermost first
    uint32_t declaration_start;   // the end of the last `;` or `}` outside all brackets
} DogLspCursor;

DogLspCursor dog_lsp_read_cursor(DogArena *arena, const DogSource *source, uint32_t offset);

#endif
