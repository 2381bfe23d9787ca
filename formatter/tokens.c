// formatter/tokens.c: scans a file for the formatter, and compares the result with it.
#include "formatter/tokens.h"

#include "lexer/lexer.h"

typedef DOG_LIST(DogFormatterToken) Tokens;

static bool is_white(char byte) { return byte != '\0' && strchr(" \t\f\r\n", byte) != NULL; }

// Such a comment says what the code on its line does, so that line stays whole, and spaces at the
// comment's end are part of what it says.
static bool is_expectation(DogText comment) {
    return dog_text_starts_with(comment, "// prints:") ||
           dog_text_starts_with(comment, "// throws:");
}

static void hold_line(Tokens *tokens) {
    for (uint32_t i = tokens->count - 1; !tokens->items[i].starts_line; i--) {
        tokens->items[i].is_held = true;
    }
}

static void finish_comment(Tokens *tokens, const DogSource *source) {
    DogSpan *span = &tokens->items[tokens->count - 1].span;
    if (is_expectation(dog_source_slice(source, *span))) {
        hold_line(tokens);
    } else {
        while (is_white(source->text.bytes[span->end - 1])) span->end--;
    }
}

// Settles the comments between the last token and the one before it.
static void attach_comments(Tokens *tokens) {
    uint32_t last = tokens->count - 1;
    DogFormatterToken *token = &tokens->items[last];
    bool can_lead = !dog_token_is_closer(token->kind) && token->kind != DOG_TOKEN_END;
    bool line_ends_later = token->starts_line;
    uint32_t first = last;
    for (; first > 0 && tokens->items[first - 1].kind == DOG_TOKEN_COMMENT; first--) {
        DogFormatterToken *comment = &tokens->items[first - 1];
        comment->leads = can_lead && !line_ends_later;
        comment->ends_line = comment[1].starts_line;
        line_ends_later |= comment->starts_line;
    }
    if (first < last && line_ends_later && !can_lead) token[-1].ends_line = true;
    token->starts_line = line_ends_later;
}

const DogFormatterToken *dog_formatter_tokens(DogArena *arena, const DogSource *source) {
    Tokens tokens = {};
    DogLexer lexer = dog_lexer_new(source, 0);
    for (;;) {
        bool is_in_string = lexer.brace_count != 0;
        DogToken token = dog_lexer_next(&lexer);
        DOG_PUSH(arena, &tokens,
                 {.span = token.span,
                  .kind = token.kind,
                  .starts_line = token.line_breaks > 0 || token.kind == DOG_TOKEN_END,
                  .follows_blank = token.line_breaks > 1,
                  .is_held = is_in_string});
        if (token.kind == DOG_TOKEN_COMMENT) {
            finish_comment(&tokens, source);
        } else {
            attach_comments(&tokens);
        }
        if (token.kind == DOG_TOKEN_END) return tokens.items;
    }
}

// Takes the next byte that counts off `text`, or gives -1. Any line end is read as LF.
static int take_byte(DogText *text, bool is_comment) {
    while (text->length > 0) {
        char byte = text->bytes[0];
        *text = (DogText){text->bytes + 1, text->length - 1};
        if (is_comment && is_white(byte)) continue;
        if (byte != '\r') return (unsigned char)byte;
        if (!dog_text_starts_with(*text, "\n")) return '\n';
    }
    return -1;
}

static bool texts_match(DogText first, DogText second, bool is_comment) {
    for (;;) {
        int byte = take_byte(&first, is_comment);
        if (byte != take_byte(&second, is_comment)) return false;
        if (byte < 0) return true;
    }
}

bool dog_formatter_tokens_match(const DogSource *before, const DogSource *after, DogSpan *where) {
    DogLexer old_lexer = dog_lexer_new(before, 0);
    DogLexer new_lexer = dog_lexer_new(after, 0);
    for (;;) {
        DogToken old = dog_lexer_next(&old_lexer);
        DogToken new = dog_lexer_next(&new_lexer);
        *where = old.span;
        if (old.kind != new.kind || old.flaw != new.flaw ||
            !texts_match(dog_source_slice(before, old.span), dog_source_slice(after, new.span),
                         old.kind == DOG_TOKEN_COMMENT)) {
            return false;
        }
        if (old.kind == DOG_TOKEN_END) return true;
    }
}
