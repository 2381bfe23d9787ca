// cli/lsp/analysis.c: runs the checker, and finds the files that it imports.
#include "cli/lsp/analysis.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>

#include "cli/lsp/document.h"
#include "cli/lsp/uri.h"
#include "lexer/lexer.h"
#include "support/file.h"

static bool declares_main(const DogSource *source) {
    DogLexer lexer = dog_lexer_new(source, 0);
    DogTokenKind previous = DOG_TOKEN_END;
    for (DogToken token = dog_lexer_next(&lexer); token.kind != DOG_TOKEN_END;
         token = dog_lexer_next(&lexer)) {
        if (previous == DOG_TOKEN_FN &&
            dog_text_equal(dog_source_slice(source, token.span), dog_text_of("main"))) {
            return true;
        }
        previous = token.kind;
    }
    return false;
}

// Imports start at the entry file's folder. A file with no `main` is not the entry, which may then
// be in any folder above it.
static void list_roots(DogLspAnalysis *analysis) {
    DogLspRequest *request = analysis->request;
    const char *path = analysis->source->path;
    if (dog_lsp_is_file(path)) {
        DOG_PUSH(analysis->arena, &analysis->roots, dog_lsp_folder_of(analysis->arena, path));
        DogLspPaths outer = dog_lsp_outer_folders(request, path);
        if (outer.count > 0 && declares_main(analysis->source)) outer.count = 0;
        for (uint32_t i = 0; i < outer.count; i++) {
            DOG_PUSH(analysis->arena, &analysis->roots, outer.items[i]);
        }
    }
    for (const char *const *folder = request->server->import_folders; *folder != NULL; folder++) {
        char absolute[PATH_MAX];
        if (realpath(*folder, absolute) == NULL) continue;
        DOG_PUSH(analysis->arena, &analysis->roots,
                 dog_arena_string(analysis->arena, dog_text_of(absolute)));
    }
}

static DogSource *resolve_import(void *context, DogArena *arena, const char *path,
                                 const char **reason) {
    DogLspAnalysis *analysis = context;
    if (analysis->roots.count == 0) list_roots(analysis);
    for (uint32_t i = 0; i < analysis->roots.count; i++) {
        const char *full_path =
            dog_arena_format(analysis->arena, "%s/%s", analysis->roots.items[i], path);
        DOG_PUSH(analysis->arena, &analysis->sought, full_path);
        DogText text = {};
        int error = dog_lsp_read(analysis->request, full_path, &text);
        if (error == 0) return dog_source_new(arena, full_path, text);
        if (error != ENOENT && error != ENOTDIR) {
            *reason = dog_arena_format(arena, "%s: %s", full_path, dog_file_reason(error));
            return NULL;
        }
    }
    return NULL;
}

DogLspAnalysis *dog_lsp_analyse(DogLspRequest *request, const char *path, DogText text,
                                uint32_t cursor) {
    DogArena *arena = dog_arena_child(request->arena);
    DogLspAnalysis *analysis = DOG_NEW(arena, DogLspAnalysis);
    *analysis = (DogLspAnalysis){
        .request = request,
        .arena = arena,
        .source = dog_source_new(arena, path, text),
        .diagnostics = {.arena = arena},
        .index = {.cursor = cursor},
    };
    DogSemaOptions options = {
        .resolve = resolve_import,
        .resolve_context = analysis,
        .tests = DOG_TESTS_CHECK,
        .warnings = DOG_WARN_IN_ENTRY,
        .index = &analysis->index,
    };
    dog_sema_check(arena, &analysis->diagnostics, analysis->source, &options);
    return analysis;
}

void dog_lsp_free_analysis(DogLspAnalysis *analysis) {
    analysis->request->counted.source = NULL;
    dog_arena_free(analysis->arena);
}

const DogMention *dog_lsp_mention_at_cursor(DogLspRequest *request) {
    const DogIndex *index =
        &dog_lsp_analyse(request, request->path, request->text, DOG_NONE)->index;
    for (uint32_t i = 0; i < index->mentions.count; i++) {
        const DogMention *mention = &index->mentions.items[i];
        bool is_written = !mention->is_declaration || mention->symbol->role != DOG_ROLE_SELF;
        if (mention->file == index->entry && is_written && mention->span.start <= request->cursor &&
            request->cursor <= mention->span.end) {
            return mention;
        }
    }
    return NULL;
}

const DogCallee *dog_lsp_find_callee(const DogLspAnalysis *analysis, uint32_t bracket) {
    for (uint32_t i = 0; i < analysis->index.callees.count; i++) {
        const DogCallee *callee = &analysis->index.callees.items[i];
        if (callee->bracket == bracket) return callee;
    }
    return NULL;
}
