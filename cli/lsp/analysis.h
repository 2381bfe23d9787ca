// cli/lsp/analysis.h: one run of the checker over a file and its imports, as the editor has them.
#ifndef DOG_CLI_LSP_ANALYSIS_H
#define DOG_CLI_LSP_ANALYSIS_H

#include "cli/lsp/workspace.h"
#include "sema/index.h"

typedef struct DogLspAnalysis {
    DogLspRequest *request;
    DogArena *arena;
    DogSource *source;
    DogDiagnostics diagnostics;
    DogIndex index;
    DogLspPaths roots;  // where imports are sought, once there has been one
    DogLspPaths sought; // each path that was tried
} DogLspAnalysis;

// `cursor` is for the index, and may be DOG_NONE.
DogLspAnalysis *dog_lsp_analyse(DogLspRequest *request, const char *path, DogText text,
                                uint32_t cursor);

// Frees it before the end of the request.
void dog_lsp_free_analysis(DogLspAnalysis *analysis);

// Analyses the request's document, and gives the name that its cursor is in or at the end of, or
// NULL.
const DogMention *dog_lsp_mention_at_cursor(DogLspRequest *request);

// What the call whose `(` is at this offset calls, or NULL.
const DogCallee *dog_lsp_find_callee(const DogLspAnalysis *analysis, uint32_t bracket);

#endif
