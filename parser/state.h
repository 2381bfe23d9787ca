// parser/state.h: what the parser's files share.
//
// grammar.y holds the rules, and build.h what they check as they make nodes. feed.c hands bison
// its tokens, and first asks a probe whether each one fits. When one does not, slips.c looks for a
// well-known mistake, repair.c for a small edit that lets parsing go on, and failing that feed.c
// skips the statement. So bison itself never meets a token that it cannot take.
#ifndef DOG_PARSER_STATE_H
#define DOG_PARSER_STATE_H

#include "lexer/lexer.h"
#include "parser/ast.h"
#include "support/diagnostic.h"

#define DOG_MAX_INSERTIONS 16
#define DOG_MAX_OPENINGS (DOG_MAX_NESTING + DOG_MAX_ARROWS)

// One level of nesting: an open bracket, or an operator that waits for its last operand.
typedef struct DogOpening {
    DogSpan span;
    DogTokenKind kind;
    uint32_t indentation; // of the statement that it is in
} DogOpening;

// Tokens that the text lacks.
typedef struct DogInsertions {
    DogTokenKind kinds[DOG_MAX_INSERTIONS];
    uint32_t count;
} DogInsertions;

// What a scan of the whole file says about its braces. It is taken only on suspicion.
typedef struct DogBraceCensus {
    bool taken;
    bool file_is_indented;
    int32_t unclosed; // negative if there are too many `}`; each repair brings it nearer to 0
} DogBraceCensus;

typedef struct DogParser {
    DogArena *arena;
    DogNames *names;
    DogSource *source;
    DogDiagnostics *diagnostics;
    DogAstModule *module;
    bool is_snippet;

    DogLexer lexer;
    DogToken previous, token; // the last that bison was given, and the next from the text
    DogInsertions insertions; // these go to bison before `token`
    uint32_t insertions_given;
    uint32_t statement_indentation;

    DogOpening openings[DOG_MAX_OPENINGS];
    uint32_t depth, arrow_count; // of all the openings, and of the arrows among them

    uint32_t errors_before; // in other files
    uint32_t quiet_before;  // a misfit before this offset only follows from an earlier error
    bool misused_words[DOG_TOKEN_YIELDS + 1]; // reserved words already reported as names
    DogBraceCensus braces;
} DogParser;

// Runs the grammar. Returns false if it gave up.
bool dog_grammar_run(DogParser *parser);

// Moves `parser->token` on to the next one that is code, reporting flaws on the way.
void dog_parser_advance(DogParser *parser);

// Reads the next token that is code from a copy of the parser's lexer, and reports nothing.
DogToken dog_parser_peek(DogLexer *lexer);

void dog_parser_error(DogParser *parser, DogSpan span, const char *pattern, ...) DOG_PRINTF(3, 4);

// Reports why the next token does not fit, unless an earlier error explains that. Returns whether
// it did, so that a note may follow.
bool dog_parser_misfit(DogParser *parser, DogSpan span, const char *pattern, ...) DOG_PRINTF(3, 4);

static inline bool dog_parser_has_too_many_errors(const DogParser *parser) {
    return parser->diagnostics->error_count - parser->errors_before > DOG_MAX_DIAGNOSTICS;
}

// Comes just before the report of an error that more text could mend.
static inline void dog_parser_note_early_end(DogParser *parser) {
    parser->module->is_unfinished |= parser->diagnostics->error_count == parser->errors_before;
}

// The token as a message quotes it.
const char *dog_parser_describe(DogParser *parser, DogToken token);

// Records the names in text that will not be in the tree.
void dog_parser_mark_skipped(DogParser *parser, DogSpan span);

// Opens a level of nesting. Returns false, having reported it, past the limit.
bool dog_parser_enter(DogParser *parser, DogToken opener);

void dog_parser_leave(DogParser *parser);

// The innermost opening of this kind, or NULL.
const DogOpening *dog_parser_innermost(const DogParser *parser, DogTokenKind kind);

// The empty span just after the last token, where a missing one belongs.
static inline DogSpan dog_parser_gap(const DogParser *parser) {
    return (DogSpan){parser->previous.span.end, parser->previous.span.end};
}

#endif
