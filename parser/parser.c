// parser/parser.c: the way in, and the bookkeeping of errors and nesting.
#include "parser/parser.h"

#include "lexer/fault.h"
#include "parser/feed.h"

static DogAstModule *parse(DogArena *arena, DogNames *names, DogSource *source,
                           DogDiagnostics *diagnostics, bool is_snippet) {
    DogAstModule *module = DOG_NEW(arena, DogAstModule);
    DogParser parser = {.arena = arena,
                        .names = names,
                        .source = source,
                        .diagnostics = diagnostics,
                        .module = module,
                        .lexer = dog_lexer_new(source, 0),
                        .errors_before = diagnostics->error_count,
                        .is_snippet = is_snippet};
    if (is_snippet) parser.insertions = (DogInsertions){{DOG_TOKEN_SNIPPET}, 1};
    if (dog_fault_check_source(diagnostics, source)) {
        dog_feed_advance(&parser);
        if (!dog_grammar_run(&parser)) *module = (DogAstModule){0};
    }
    module->source = source;
    module->has_errors = diagnostics->error_count != parser.errors_before;
    return module;
}

DogAstModule *dog_parser_parse(DogArena *arena, DogNames *names, DogSource *source,
                               DogDiagnostics *diagnostics) {
    return parse(arena, names, source, diagnostics, false);
}

DogAstModule *dog_parser_parse_snippet(DogArena *arena, DogNames *names, DogSource *source,
                                       DogDiagnostics *diagnostics) {
    return parse(arena, names, source, diagnostics, true);
}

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
