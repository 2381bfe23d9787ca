// cli/lsp/draft.c: makes unfinished code whole enough for the checker to reach the cursor.
//
// The parser's own repairs nearly always do. Where it gives up on the statement instead, the
// declaration is cut off at the cursor and finished there, at the price of its later members.
#include "cli/lsp/draft.h"

#include <ctype.h>

#include "parser/parser.h"

// The document from `start` to the cursor, the placeholder, `ending`, and the document from `rest`.
static DogText write_draft(DogLspRequest *request, size_t start, const char *ending, size_t rest) {
    DogText text = request->text;
    DogBuffer *draft = dog_lsp_start_text(request);
    dog_buffer_add(draft, (DogText){text.bytes + start, request->cursor - start});
    dog_buffer_format(draft, "%s%s", DOG_INDEX_PLACEHOLDER, ending);
    dog_buffer_add(draft, (DogText){text.bytes + rest, text.length - rest});
    if (draft->failed) dog_arena_abandon(request->arena);
    return dog_buffer_text(draft);
}

static const char *closer_of(DogTokenKind opener) {
    switch (opener) {
    case DOG_TOKEN_LEFT_PAREN: return ")";
    case DOG_TOKEN_LEFT_BRACKET: return "]";
    case DOG_TOKEN_LEFT_BRACE: return "\n}";
    default: return "}\"";
    }
}

// Closes all that is open, and ends the innermost statement with `tail`.
static const char *write_ending(DogLspRequest *request, const DogLspCursor *cursor,
                                const char *tail) {
    DogBuffer *ending = dog_lsp_start_text(request);
    uint32_t open = cursor->open.count;
    while (open > 0 && cursor->open.items[open - 1].kind != DOG_TOKEN_LEFT_BRACE) {
        dog_buffer_add_string(ending, closer_of(cursor->open.items[--open].kind));
    }
    dog_buffer_add_string(ending, tail);
    while (open > 0) dog_buffer_add_string(ending, closer_of(cursor->open.items[--open].kind));
    return dog_lsp_finish_text(request);
}

static uint32_t count_syntax_errors(DogLspRequest *request, DogText text) {
    DogArena *arena = dog_arena_child(request->arena);
    DogDiagnostics diagnostics = {.arena = arena};
    dog_parser_parse(arena, &(DogNames){.arena = arena}, dog_source_new(arena, "", text),
                     &diagnostics);
    dog_arena_free(arena);
    return diagnostics.error_count;
}

// Parses the one declaration with each ending that a statement can have, and keeps the best.
static const char *choose_ending(DogLspRequest *request, const DogLspCursor *cursor) {
    static const char *const tails[] = {";",      " {}", " = nil;", " : nil;",
                                        " => {}", "();", "(_) {}"};
    const char *best = "";
    uint32_t fewest = UINT32_MAX;
    for (size_t i = 0; i < DOG_COUNT(tails) && fewest > 0; i++) {
        const char *ending = write_ending(request, cursor, tails[i]);
        uint32_t errors = count_syntax_errors(
            request, write_draft(request, cursor->declaration_start, ending, request->text.length));
        if (errors >= fewest) continue;
        fewest = errors;
        best = ending;
    }
    return best;
}

// The end of the line before the next that starts with a keyword and no indentation.
static size_t next_declaration(const DogLspRequest *request) {
    const char *at = request->text.bytes + request->cursor;
    const char *end = request->text.bytes + request->text.length;
    while (at < end && !((at[0] == '\n' || at[0] == '\r') && islower((unsigned char)at[1]))) at++;
    return (size_t)(at - request->text.bytes);
}

const DogLspAnalysis *dog_lsp_analyse_draft(DogLspRequest *request, const DogLspCursor *cursor) {
    DogText draft = write_draft(request, 0, "", request->cursor);
    DogLspAnalysis *analysis = dog_lsp_analyse(request, request->path, draft, request->cursor);
    if (analysis->index.lookup != DOG_LOOKUP_NONE) return analysis;
    dog_lsp_free_analysis(analysis);
    draft = write_draft(request, 0, choose_ending(request, cursor), next_declaration(request));
    return dog_lsp_analyse(request, request->path, draft, request->cursor);
}
