// cli/lsp/uri.h: between the protocol's URIs and paths.
//
// The path of a file is absolute. A document that is no file, such as `untitled:1`, has its URI for
// a path, which is how the two are told apart.
#ifndef DOG_CLI_LSP_URI_H
#define DOG_CLI_LSP_URI_H

#include "cli/lsp/request.h"

static inline bool dog_lsp_is_file(const char *path) { return path[0] == '/'; }

// Returns NULL if `uri` is not a string that is a URI.
const char *dog_lsp_path_of(DogArena *arena, const json_t *uri);

const char *dog_lsp_uri_of(DogArena *arena, const char *path);

// One name for each file, whichever links lead to it, and even if it has yet to be saved.
const char *dog_lsp_real_path(DogArena *arena, const char *path);

// The folder that holds a file or folder, with no `/` at its end: "" is the root.
const char *dog_lsp_folder_of(DogArena *arena, const char *path);

#endif
