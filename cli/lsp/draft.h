// cli/lsp/draft.h: checking a document as if a name stood at its cursor.
#ifndef DOG_CLI_LSP_DRAFT_H
#define DOG_CLI_LSP_DRAFT_H

#include "cli/lsp/analysis.h"
#include "cli/lsp/cursor.h"

const DogLspAnalysis *dog_lsp_analyse_draft(DogLspRequest *request, const DogLspCursor *cursor);

#endif
