// cli/lsp/document.c: keeps each open document in step with the editor.
#include "cli/lsp/document.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "cli/lsp/diagnostics.h"
#include "cli/lsp/position.h"
#include "cli/lsp/uri.h"
#include "support/file.h"
#include "support/utf8.h"

DogLspDocument *dog_lsp_find_document(const DogLspServer *server, const char *real_path) {
    DogLspDocument *document = server->documents;
    while (document != NULL && strcmp(document->real_path, real_path) != 0) {
        document = document->next;
    }
    return document;
}

const char *dog_lsp_uri(DogLspRequest *request, const char *path) {
    const DogLspDocument *document =
        dog_lsp_find_document(request->server, dog_lsp_real_path(request->arena, path));
    return document != NULL ? document->uri : dog_lsp_uri_of(request->arena, path);
}

static int read_from_disk(DogLspRequest *request, const char *path, DogText *text) {
    struct stat status;
    if (!dog_lsp_is_file(path)) return ENOENT;
    if (stat(path, &status) != 0) return errno;
    // Reading a pipe or a device could hold the server up for ever.
    if (!S_ISREG(status.st_mode)) return S_ISDIR(status.st_mode) ? EISDIR : EINVAL;
    DogBuffer *content = dog_lsp_start_text(request);
    int error = dog_file_read(path, DOG_MAX_SOURCE_BYTES, content);
    DogText all = dog_buffer_text(content);
    size_t mark = dog_utf8_mark_length(all);
    *text = (DogText){all.bytes + mark, all.length - mark};
    return error;
}

int dog_lsp_read(DogLspRequest *request, const char *path, DogText *text) {
    const char *real_path = dog_lsp_real_path(request->arena, path);
    const DogMapValue *draft = dog_map_find_text(&request->drafts, dog_text_of(real_path));
    const DogLspDocument *document = dog_lsp_find_document(request->server, real_path);
    if (draft == NULL && document == NULL) return read_from_disk(request, path, text);
    *text = draft != NULL ? *(const DogText *)draft->constant : dog_buffer_text(&document->text);
    return 0;
}

static void free_document(DogLspDocument *document) {
    free(document->uri);
    free(document->path);
    free(document->real_path);
    dog_buffer_free(&document->text);
    json_decref(document->dependencies);
    json_decref(document->imported_errors);
    free(document);
}

void dog_lsp_free_documents(DogLspServer *server) {
    while (server->documents != NULL) {
        DogLspDocument *document = server->documents;
        server->documents = document->next;
        free_document(document);
    }
}

// Marks the document, and those that import it, as in need of a check.
static void touch(const DogLspServer *server, const DogLspDocument *changed) {
    for (DogLspDocument *each = server->documents; each != NULL; each = each->next) {
        each->is_stale |=
            each == changed || json_object_get(each->dependencies, changed->real_path) != NULL;
    }
}

static DogLspDocument *add_document(DogLspRequest *request, const char *real_path) {
    DogLspDocument *document = malloc(sizeof *document);
    if (document == NULL) dog_arena_abandon(request->arena);
    *document = (DogLspDocument){
        .next = request->server->documents,
        .uri = strdup(json_string_value(dog_lsp_get(request->params, "textDocument", "uri", NULL))),
        .path = strdup(request->path),
        .real_path = strdup(real_path),
        .text = dog_buffer_new(dog_allocator_default()),
    };
    if (document->uri == NULL || document->path == NULL || document->real_path == NULL) {
        free_document(document);
        dog_arena_abandon(request->arena);
    }
    request->server->documents = document;
    return document;
}

// Returns NULL, and fails the request, if the document that it names is not open.
static DogLspDocument *find_named(DogLspRequest *request) {
    DogLspDocument *document =
        dog_lsp_find_document(request->server, dog_lsp_real_path(request->arena, request->path));
    if (document == NULL)
        dog_lsp_fail(request, DOG_LSP_INVALID_PARAMS, "%s is not open", request->path);
    return document;
}

static void splice(DogLspRequest *request, DogBuffer *text, size_t start, size_t end,
                   DogText inserted) {
    if (!dog_buffer_reserve(text, inserted.length + 1) || text->bytes == NULL) {
        dog_arena_abandon(request->arena);
    }
    memmove(text->bytes + start + inserted.length, text->bytes + end, text->length - end);
    memcpy(text->bytes + start, inserted.bytes, inserted.length);
    text->length = text->length - (end - start) + inserted.length;
}

static void start_version(DogLspRequest *request, DogLspDocument *document) {
    document->version =
        json_integer_value(dog_lsp_get(request->params, "textDocument", "version", NULL));
    touch(request->server, document);
}

json_t *dog_lsp_open(DogLspRequest *request) {
    DogText text = dog_json_bytes(dog_lsp_get(request->params, "textDocument", "text", NULL));
    if (text.bytes == NULL) return dog_lsp_fail(request, DOG_LSP_INVALID_PARAMS, "it has no text");
    const char *real_path = dog_lsp_real_path(request->arena, request->path);
    DogLspDocument *document = dog_lsp_find_document(request->server, real_path);
    if (document == NULL) document = add_document(request, real_path);
    start_version(request, document);
    splice(request, &document->text, 0, document->text.length, text);
    return NULL;
}

// A change with no range replaces the whole text. Returns false if it is malformed.
static bool apply_change(DogLspRequest *request, DogBuffer *text, const json_t *change) {
    DogText inserted = dog_json_bytes(json_object_get(change, "text"));
    const json_t *range = json_object_get(change, "range");
    size_t start = 0;
    size_t end = text->length;
    if (range != NULL && !json_is_null(range) &&
        (!dog_lsp_offset(dog_buffer_text(text), json_object_get(range, "start"), &start) ||
         !dog_lsp_offset(dog_buffer_text(text), json_object_get(range, "end"), &end))) {
        return false;
    }
    if (inserted.bytes == NULL || end < start) return false;
    splice(request, text, start, end, inserted);
    return true;
}

json_t *dog_lsp_change(DogLspRequest *request) {
    DogLspDocument *document = find_named(request);
    if (document == NULL) return NULL;
    start_version(request, document);
    const json_t *changes = json_object_get(request->params, "contentChanges");
    for (size_t i = 0; i < json_array_size(changes); i++) {
        if (!apply_change(request, &document->text, json_array_get(changes, i))) {
            return dog_lsp_fail(request, DOG_LSP_INVALID_PARAMS, "change %zu is malformed", i + 1);
        }
    }
    return NULL;
}

json_t *dog_lsp_close(DogLspRequest *request) {
    DogLspDocument *document = find_named(request);
    if (document == NULL) return NULL;
    touch(request->server, document);
    dog_lsp_withdraw_diagnostics(request, document);
    DogLspDocument **link = &request->server->documents;
    while (*link != document) link = &(*link)->next;
    *link = document->next;
    free_document(document);
    return NULL;
}

json_t *dog_lsp_recheck(DogLspRequest *request) {
    for (DogLspDocument *each = request->server->documents; each != NULL; each = each->next) {
        each->is_stale = true;
    }
    return NULL;
}
