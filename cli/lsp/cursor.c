// cli/lsp/cursor.c: scans from the start of the file to the cursor.
#include "cli/lsp/cursor.h"

#include "lexer/lexer.h"

// Whether the cursor, which is past the token's start, is in its text rather than after it.
static bool holds(const DogSource *source, DogToken token, uint32_t offset) {
    if (offset != token.span.end) return offset < token.span.end;
    if (token.kind == DOG_TOKEN_COMMENT && source->text.bytes[token.span.start + 1] != '*')
        return true;
    return token.flaw == DOG_FLAW_UNCLOSED || token.kind == DOG_TOKEN_INTEGER ||
           token.kind == DOG_TOKEN_DOUBLE;
}

static DogLspBracket *innermost(const DogLspCursor *cursor) {
    return cursor->open.count == 0 ? NULL : &cursor->open.items[cursor->open.count - 1];
}

// A statement's end, or a `}`, also closes the calls that were left unfinished before it.
static void close_to_brace(DogLspCursor *cursor) {
    while (cursor->open.count > 0 && innermost(cursor)->kind != DOG_TOKEN_LEFT_BRACE) {
        cursor->open.count--;
    }
}

static void follow(DogArena *arena, DogLspCursor *cursor, DogToken token, DogToken previous) {
    DogLspBracket *bracket = innermost(cursor);
    switch (token.kind) {
    case DOG_TOKEN_STRING_HEAD:
    case DOG_TOKEN_LEFT_PAREN:
    case DOG_TOKEN_LEFT_BRACKET:
    case DOG_TOKEN_LEFT_BRACE:
        DOG_PUSH(arena, &cursor->open,
                 (DogLspBracket){.kind = token.kind, .offset = token.span.start});
        return;
    default: break;
    }
    if (bracket == NULL) return;
    switch (token.kind) {
    case DOG_TOKEN_STRING_TAIL:
    case DOG_TOKEN_RIGHT_PAREN:
    case DOG_TOKEN_RIGHT_BRACKET:
        cursor->open.count -= bracket->kind != DOG_TOKEN_LEFT_BRACE;
        break;
    case DOG_TOKEN_RIGHT_BRACE:
        close_to_brace(cursor);
        cursor->open.count -= cursor->open.count > 0;
        break;
    case DOG_TOKEN_SEMICOLON:
        if (bracket->kind == DOG_TOKEN_LEFT_PAREN) close_to_brace(cursor);
        break;
    case DOG_TOKEN_COMMA:
        bracket->commas++;
        bracket->label = (DogSpan){};
        break;
    case DOG_TOKEN_COLON:
        if (bracket->label.end == 0 && dog_token_is_name(previous.kind))
            bracket->label = previous.span;
        break;
    default: break;
    }
}

DogLspCursor dog_lsp_read_cursor(DogArena *arena, const DogSource *source, uint32_t offset) {
    DogLspCursor cursor = {};
    DogLexer lexer = dog_lexer_new(source, 0);
    DogToken previous = {.kind = DOG_TOKEN_END};
    for (DogToken token = dog_lexer_next(&lexer);
         token.kind != DOG_TOKEN_END && token.span.start < offset; token = dog_lexer_next(&lexer)) {
        if (dog_token_is_word(token.kind) && offset <= token.span.end) break;
        cursor.is_in_literal = holds(source, token, offset);
        if (token.kind == DOG_TOKEN_COMMENT) continue;
        follow(arena, &cursor, token, previous);
        bool is_ending = token.kind == DOG_TOKEN_SEMICOLON || token.kind == DOG_TOKEN_RIGHT_BRACE;
        if (is_ending && cursor.open.count == 0) cursor.declaration_start = token.span.end;
        previous = token;
    }
    cursor.previous = previous.kind;
    return cursor;
}
