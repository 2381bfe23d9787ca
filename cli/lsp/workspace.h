// cli/lsp/workspace.h: the folders that the editor has open, and the sources in them.
#ifndef DOG_CLI_LSP_WORKSPACE_H
#define DOG_CLI_LSP_WORKSPACE_H

#include "cli/lsp/request.h"

typedef DOG_LIST(const char *) DogLspPaths;

// Takes the folders from the parameters of `initialize`.
void dog_lsp_start_workspace(DogLspRequest *request);

DogLspHandler dog_lsp_change_folders;

// The folders above the one that holds `path`, nearest first, as far as they are in the workspace.
DogLspPaths dog_lsp_outer_folders(DogLspRequest *request, const char *path);

// Each source once: `first`, the open documents, the neighbours of the request's document, and the
// files of the workspace.
DogLspPaths dog_lsp_list_sources(DogLspRequest *request, const char *first);

#endif
