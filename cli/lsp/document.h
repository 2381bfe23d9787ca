// cli/lsp/document.h: the documents that the editor has open, whose text wins over their files'.
#ifndef DOG_CLI_LSP_DOCUMENT_H
#define DOG_CLI_LSP_DOCUMENT_H

#include "cli/lsp/request.h"

struct DogLspDocument {
    DogLspDocument *next;
    char *uri; // as the editor spells it
    char *path, *real_path;
    DogBuffer text;
    json_int_t version;

    bool is_stale; // its diagnostics have yet to be published
    // From its latest check: objects whose keys are the real paths that its imports were sought at,
    // and the paths of the imported files that had errors, each with those diagnostics.
    json_t *dependencies, *imported_errors;
};

// Returns NULL if the file is not open.
DogLspDocument *dog_lsp_find_document(const DogLspServer *server, const char *real_path);

void dog_lsp_free_documents(DogLspServer *server);

// The file's URI, in the editor's own spelling if it is open.
const char *dog_lsp_uri(DogLspRequest *request, const char *path);

// Gives the file's text as the editor would show it, which lasts until the request's scratch buffer
// is next used. Returns 0 or an errno value.
int dog_lsp_read(DogLspRequest *request, const char *path, DogText *text);

#endif
