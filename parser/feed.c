// parser/feed.c: passes tokens from the lexer to bison, and skips those of a broken statement.
#include "parser/feed.h"

#include "parser/braces.h"
#include "parser/repair.h"
#include "parser/slips.h"

static bool ends_statement(DogTokenKind kind) {
    return kind == DOG_TOKEN_SEMICOLON || kind == DOG_TOKEN_RIGHT_BRACE;
}

static void take_token(DogParser *parser) {
    parser->previous = parser->token;
    dog_parser_advance(parser);
}

static void take_insertion(DogParser *parser) {
    DogTokenKind kind = parser->insertions.kinds[parser->insertions_given++];
    parser->previous = (DogToken){.span = dog_parser_gap(parser), .kind = kind};
    if (parser->insertions_given == parser->insertions.count) {
        parser->insertions_given = parser->insertions.count = 0;
    }
}

// Returns true if it has supplied the last `;`.
static bool end_snippet(DogParser *parser, const DogGrammarProbe *here) {
    if (dog_probe_accepts(here, DOG_TOKEN_END)) return false;
    DogGrammarProbe probe = *here;
    if (dog_probe_shift(&probe, DOG_TOKEN_SEMICOLON) && dog_probe_accepts(&probe, DOG_TOKEN_END)) {
        parser->insertions = (DogInsertions){{DOG_TOKEN_SEMICOLON}, 1};
        return true;
    }
    dog_parser_note_early_end(parser);
    return false;
}

// Returns true if it has changed what comes next.
static bool begin_line(DogParser *parser, const DogGrammarProbe *here) {
    if (parser->is_snippet && parser->token.kind == DOG_TOKEN_END && end_snippet(parser, here)) {
        return true;
    }
    DogTokenKind before = parser->previous.kind;
    if (ends_statement(before) || before == DOG_TOKEN_LEFT_BRACE ||
        parser->previous.span.end == 0) {
        parser->statement_indentation = parser->token.indentation;
    }
    return dog_braces_repair(parser, here);
}

// Deals with a token that does not fit. Returns false if its statement has to be skipped.
static bool mend(DogParser *parser, const DogGrammarProbe *here) {
    if (dog_parser_has_too_many_errors(parser)) return false;
    // One error is enough for all the statements that a stray `}` has cut off from their function.
    if (parser->quiet_before != 0 && dog_braces_closed_early(parser)) return false;
    return !dog_slips_report(parser, here) && dog_repair_misfit(parser, here);
}

bool dog_feed_next(DogParser *parser, const DogGrammarProbe *here, DogToken *token) {
    while (parser->insertions.count == 0) {
        bool starts_line = parser->token.line_breaks != 0 || parser->token.kind == DOG_TOKEN_END;
        if (starts_line && begin_line(parser, here)) continue;
        if (DOG_LIKELY(dog_probe_accepts(here, parser->token.kind))) {
            *token = parser->token;
            take_token(parser);
            return true;
        }
        if (!mend(parser, here)) {
            *token = parser->token;
            return false;
        }
    }
    take_insertion(parser);
    *token = parser->previous;
    return true;
}

// ---- Skipping ----

static bool continues_statement(DogTokenKind kind) {
    switch (kind) {
    case DOG_TOKEN_LEFT_BRACE:
    case DOG_TOKEN_RIGHT_PAREN:
    case DOG_TOKEN_RIGHT_BRACKET:
    case DOG_TOKEN_ELSE:
    case DOG_TOKEN_CATCH:
    case DOG_TOKEN_FINALLY: return true;
    default: return false;
    }
}

// A skip ends with the enclosing scope, or at a line that starts a new statement. It takes the rest
// of the broken line, where a second error would seldom be a separate one.
static bool ends_skip(const DogParser *parser) {
    DogToken token = parser->token;
    if (token.kind == DOG_TOKEN_RIGHT_BRACE) return parser->depth != 0;
    if (token.line_breaks == 0 || continues_statement(token.kind)) return false;
    return ends_statement(parser->previous.kind) ||
           token.indentation <= parser->statement_indentation;
}

// Forgets the nesting that opened at or after `offset`, and returns how many braces were in it.
static uint32_t abandon_openings(DogParser *parser, uint32_t offset) {
    uint32_t braces = 0;
    while (parser->depth != 0 && parser->openings[parser->depth - 1].span.start >= offset) {
        dog_parser_leave(parser);
        braces += parser->openings[parser->depth].kind == DOG_TOKEN_LEFT_BRACE;
    }
    return braces;
}

void dog_feed_skip(DogParser *parser, DogSpan *span) {
    uint32_t braces = abandon_openings(parser, span->start);
    // A token that cannot even start a statement has to go, or parsing would never get past it.
    bool must_move = span->start >= parser->token.span.start;
    for (; parser->token.kind != DOG_TOKEN_END; must_move = false) {
        if (!must_move && braces == 0 && ends_skip(parser)) break;
        if (parser->token.kind == DOG_TOKEN_LEFT_BRACE) braces++;
        if (parser->token.kind == DOG_TOKEN_RIGHT_BRACE && braces != 0) braces--;
        take_token(parser);
    }
    if (parser->previous.span.end > span->start) span->end = parser->previous.span.end;
    dog_parser_mark_skipped(parser, *span);
}
