// cli/lsp/request.h: the language server's state, and one message on its way through it.
//
// Between messages the server keeps only the text of the open documents and what it has published.
// Each request checks its program afresh in an arena of its own, so no answer is ever stale and
// memory cannot creep.
#ifndef DOG_CLI_LSP_REQUEST_H
#define DOG_CLI_LSP_REQUEST_H

#include "cli/channel.h"
#include "support/map.h"
#include "support/source.h"

typedef struct DogLspDocument DogLspDocument;

typedef struct DogLspServer {
    DogChannel channel;
    const char *const *import_folders; // from -I, ending in NULL
    json_t *folders;                   // of the workspace: an object whose keys are their paths
    DogLspDocument *documents;
    bool is_initialised, is_shut_down, must_exit;

    // What the client can take.
    bool hovers_in_markdown, completes_in_markdown, nests_symbols;
} DogLspServer;

typedef enum DogLspError {
    DOG_LSP_PARSE_ERROR = -32700,
    DOG_LSP_INVALID_REQUEST = -32600,
    DOG_LSP_METHOD_NOT_FOUND = -32601,
    DOG_LSP_INVALID_PARAMS = -32602,
    DOG_LSP_INTERNAL_ERROR = -32603,
    DOG_LSP_NOT_INITIALISED = -32002,
    DOG_LSP_REQUEST_FAILED = -32803,
} DogLspError;

typedef struct DogLspRequest {
    DogLspServer *server;
    json_t *params;
    DogArena *arena;
    DogBuffer scratch;
    json_t *error; // the response's, once the request has failed

    // The document and the place in it, for the methods that name them.
    const char *path;
    DogText text;
    uint32_t cursor;

    DogMap drafts; // by real path, a DogText that stands in for the file while a rename is tried
    // The latest place given as a position, from which another on its line is quickly counted.
    struct {
        const DogSource *source;
        uint32_t offset, character;
    } counted;
} DogLspRequest;

// A handler runs as protected work. It returns the result, or NULL for JSON's null.
typedef json_t *DogLspHandler(DogLspRequest *request);

DogLspHandler dog_lsp_open, dog_lsp_change, dog_lsp_close, dog_lsp_recheck;
DogLspHandler dog_lsp_hover, dog_lsp_definition, dog_lsp_references, dog_lsp_prepare_rename,
    dog_lsp_rename, dog_lsp_completion, dog_lsp_signature_help, dog_lsp_outline, dog_lsp_format;

// Makes the request fail, and returns NULL.
json_t *dog_lsp_fail(DogLspRequest *request, DogLspError code, const char *pattern, ...)
    DOG_PRINTF(3, 4);

json_t *dog_lsp_new_error(DogLspError code, const char *message);

// Takes over `params`.
void dog_lsp_notify(DogLspServer *server, const char *method, json_t *params);

// Empties the scratch buffer for writing, and later copies what was written to the arena.
DogBuffer *dog_lsp_start_text(DogLspRequest *request);
const char *dog_lsp_finish_text(DogLspRequest *request);

// Follows member names, of which the last is NULL, into nested objects. Gives NULL if one is
// missing.
json_t *dog_lsp_get(json_t *object, ...) __attribute__((sentinel));

#endif
