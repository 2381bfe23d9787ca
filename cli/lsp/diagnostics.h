// cli/lsp/diagnostics.h: publishing errors and warnings.
//
// An open document's diagnostics come from its own check. A file that is not open shows the errors
// that an open importer's check found in it, for as long as there is such an importer.
#ifndef DOG_CLI_LSP_DIAGNOSTICS_H
#define DOG_CLI_LSP_DIAGNOSTICS_H

#include "cli/lsp/request.h"

// Returns NULL if every document's diagnostics are up to date.
DogLspDocument *dog_lsp_find_stale(const DogLspServer *server);

// Checks one stale document, and publishes what that finds.
DogLspHandler dog_lsp_publish_diagnostics;

// For a document that is about to close.
void dog_lsp_withdraw_diagnostics(DogLspRequest *request, DogLspDocument *document);

#endif
