// parser/state.c: the next token, the errors so far, and the nesting that is open.
#include "parser/state.h"

#include "lexer/flaw.h"

// ---- Tokens ----

static bool is_code(DogToken token) {
    return token.kind != DOG_TOKEN_COMMENT && token.kind != DOG_TOKEN_STRAY;
}

// Such a token may have swallowed, or stand for, what the next one needs before it.
static bool hides_text(DogToken token) {
    return token.flaw == DOG_FLAW_UNCLOSED || token.flaw == DOG_FLAW_STRAY;
}

static bool awaits_next_line(DogToken token) {
    return token.flaw == DOG_FLAW_UNCLOSED &&
           (token.kind == DOG_TOKEN_RAW_STRING || token.kind == DOG_TOKEN_COMMENT);
}

void dog_parser_advance(DogParser *parser) {
    bool after_hidden_text = hides_text(parser->token);
    uint8_t line_breaks = 0;
    do {
        parser->token = dog_lexer_next(&parser->lexer);
        DogToken token = parser->token;
        if (token.line_breaks != 0) line_breaks = token.line_breaks;
        if (token.flaw == DOG_FLAW_NONE) continue;
        if (awaits_next_line(token)) dog_parser_note_early_end(parser);
        if (!after_hidden_text || token.line_breaks != 0) {
            dog_flaw_report(parser->diagnostics, parser->source, token);
        }
        after_hidden_text |= hides_text(token);
    } while (!is_code(parser->token));
    parser->token.line_breaks = line_breaks;
    if (after_hidden_text) parser->quiet_before = parser->token.span.start + 1;
}

DogToken dog_parser_peek(DogLexer *lexer) {
    DogToken token = dog_lexer_next(lexer);
    while (!is_code(token)) token = dog_lexer_next(lexer);
    return token;
}

// ---- Errors ----

void dog_parser_error(DogParser *parser, DogSpan span, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    dog_diagnostics_report(parser->diagnostics, DOG_SEVERITY_ERROR, parser->source, span, pattern,
                           arguments);
    va_end(arguments);
}

bool dog_parser_misfit(DogParser *parser, DogSpan span, const char *pattern, ...) {
    if (parser->token.span.start < parser->quiet_before) return false;
    parser->quiet_before = parser->token.span.start + 1;
    va_list arguments;
    va_start(arguments, pattern);
    dog_diagnostics_report(parser->diagnostics, DOG_SEVERITY_ERROR, parser->source, span, pattern,
                           arguments);
    va_end(arguments);
    return true;
}

const char *dog_parser_describe(DogParser *parser, DogToken token) {
    enum { LONGEST_QUOTED = 40 };
    DogText text = dog_source_slice(parser->source, token.span);
    bool text_says_more = token.kind == DOG_TOKEN_NAME || token.kind == DOG_TOKEN_INTEGER ||
                          token.kind == DOG_TOKEN_DOUBLE || token.kind == DOG_TOKEN_COMPOUND_ASSIGN;
    if (!text_says_more || text.length > LONGEST_QUOTED) return dog_token_description(token.kind);
    return dog_arena_format(parser->arena, "'%.*s'", (int)text.length, text.bytes);
}

void dog_parser_mark_skipped(DogParser *parser, DogSpan span) {
    DogLexer lexer = dog_lexer_new(parser->source, span.start);
    for (DogToken token; (token = dog_lexer_next(&lexer)).span.start < span.end;) {
        if (!dog_token_is_word(token.kind)) continue;
        DogText text = dog_source_slice(parser->source, token.span);
        dog_map_enter_word(parser->arena, &parser->module->skipped_names,
                           dog_names_intern(parser->names, text)->index);
    }
}

// ---- Nesting ----

static bool is_arrow(DogTokenKind kind) {
    return kind == DOG_TOKEN_ARROW || kind == DOG_TOKEN_FAT_ARROW;
}

bool dog_parser_enter(DogParser *parser, DogToken opener) {
    if (is_arrow(opener.kind) && parser->arrow_count == DOG_MAX_ARROWS) {
        dog_parser_error(parser, opener.span,
                         "'=>' and '->' nest deeper than the limit of %d levels", DOG_MAX_ARROWS);
        return false;
    }
    if (!is_arrow(opener.kind) && parser->depth - parser->arrow_count == DOG_MAX_NESTING) {
        dog_parser_error(parser, opener.span, "nesting is deeper than the limit of %d levels",
                         DOG_MAX_NESTING);
        return false;
    }
    parser->openings[parser->depth++] =
        (DogOpening){opener.span, opener.kind, parser->statement_indentation};
    parser->arrow_count += is_arrow(opener.kind);
    return true;
}

void dog_parser_leave(DogParser *parser) {
    parser->arrow_count -= is_arrow(parser->openings[--parser->depth].kind);
}

const DogOpening *dog_parser_innermost(const DogParser *parser, DogTokenKind kind) {
    for (uint32_t level = parser->depth; level > 0; level--) {
        if (parser->openings[level - 1].kind == kind) return &parser->openings[level - 1];
    }
    return NULL;
}
