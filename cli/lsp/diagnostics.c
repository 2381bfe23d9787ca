// cli/lsp/diagnostics.c: from the checker's diagnostics to the protocol's.
#include "cli/lsp/diagnostics.h"

#include "cli/lsp/analysis.h"
#include "cli/lsp/document.h"
#include "cli/lsp/position.h"
#include "cli/lsp/uri.h"

enum { SEVERITY_ERROR = 1, SEVERITY_WARNING = 2 };

// A note with a place becomes related information, and advice a further line of the message.
static json_t *convert(DogLspRequest *request, const DogDiagnostic *diagnostic) {
    const DogRemark *remark = &diagnostic->remark;
    const char *message = remark->message;
    json_t *related = json_array();
    for (uint32_t i = 0; i < diagnostic->notes.count; i++) {
        const DogRemark *note = &diagnostic->notes.items[i];
        if (note->source == NULL) {
            message = dog_arena_format(request->arena, "%s\n%s", message, note->message);
            continue;
        }
        json_t *location = dog_lsp_location(request, note->source, note->span);
        json_array_append_new(related, json_pack("{so so}", "location", location, "message",
                                                 dog_json_string(note->message)));
    }
    int severity = diagnostic->severity == DOG_SEVERITY_ERROR ? SEVERITY_ERROR : SEVERITY_WARNING;
    return json_pack("{so si ss so so}", "range",
                     dog_lsp_range(request, remark->source, remark->span), "severity", severity,
                     "source", "dog", "message", dog_json_string(message), "relatedInformation",
                     related);
}

// Takes over `diagnostics`. `version` may be NULL.
static void publish(DogLspServer *server, const char *uri, json_t *version, json_t *diagnostics) {
    dog_lsp_notify(
        server, "textDocument/publishDiagnostics",
        json_pack("{ss so* so}", "uri", uri, "version", version, "diagnostics", diagnostics));
}

static void publish_imported(DogLspRequest *request, const char *path) {
    DogLspServer *server = request->server;
    if (dog_lsp_find_document(server, dog_lsp_real_path(request->arena, path)) != NULL) return;
    json_t *errors = NULL;
    for (const DogLspDocument *each = server->documents; each != NULL && errors == NULL;
         each = each->next) {
        errors = json_object_get(each->imported_errors, path);
    }
    publish(server, dog_lsp_uri_of(request->arena, path), NULL,
            errors == NULL ? json_array() : json_incref(errors));
}

// Takes over `errors`, and publishes for each file that had some or has some.
static void replace_imported_errors(DogLspRequest *request, DogLspDocument *document,
                                    json_t *errors) {
    json_t *affected = document->imported_errors;
    document->imported_errors = errors;
    if (affected == NULL) affected = json_object();
    json_object_update(affected, errors);
    const char *path = NULL;
    json_t *list = NULL;
    json_object_foreach(affected, path, list) { publish_imported(request, path); }
    json_decref(affected);
}

static void note_dependencies(DogLspDocument *document, const DogLspAnalysis *analysis) {
    json_decref(document->dependencies);
    document->dependencies = json_object();
    for (uint32_t i = 0; i < analysis->sought.count; i++) {
        const char *path = dog_lsp_real_path(analysis->arena, analysis->sought.items[i]);
        json_object_set_new_nocheck(document->dependencies, path, json_true());
    }
}

DogLspDocument *dog_lsp_find_stale(const DogLspServer *server) {
    DogLspDocument *document = server->documents;
    while (document != NULL && !document->is_stale) document = document->next;
    return document;
}

json_t *dog_lsp_publish_diagnostics(DogLspRequest *request) {
    DogLspDocument *document = dog_lsp_find_stale(request->server);
    document->is_stale = false;
    const DogLspAnalysis *analysis =
        dog_lsp_analyse(request, document->path, dog_buffer_text(&document->text), DOG_NONE);
    note_dependencies(document, analysis);
    json_t *own = json_array();
    json_t *imported = json_object();
    for (uint32_t i = 0; i < analysis->diagnostics.list.count; i++) {
        const DogDiagnostic *diagnostic = analysis->diagnostics.list.items[i];
        const char *path = diagnostic->remark.source->path;
        // An import cycle can lead back to the document under another name.
        json_t *list = strcmp(path, document->path) == 0 ? own : json_object_get(imported, path);
        if (list == NULL) {
            json_object_set_new_nocheck(imported, path, json_array());
            list = json_object_get(imported, path);
        }
        json_array_append_new(list, convert(request, diagnostic));
    }
    publish(request->server, document->uri, json_integer(document->version), own);
    replace_imported_errors(request, document, imported);
    return NULL;
}

void dog_lsp_withdraw_diagnostics(DogLspRequest *request, DogLspDocument *document) {
    publish(request->server, document->uri, NULL, json_array());
    replace_imported_errors(request, document, NULL);
}
