// cli/lsp/server.c: dog lsp: takes messages one at a time, and hands each to its handler.
//
// Every request gets one response, whatever is wrong with it. Diagnostics wait until no message
// does, so a burst of keystrokes costs one check.
#include <unistd.h>

#include "cli/command.h"
#include "cli/lsp/diagnostics.h"
#include "cli/lsp/document.h"
#include "cli/lsp/lifecycle.h"
#include "cli/lsp/position.h"
#include "cli/lsp/uri.h"
#include "cli/lsp/workspace.h"
#include "support/file.h"

// What is read from the parameters before the handler runs. Each includes those before it.
typedef enum Needs { NEEDS_NOTHING, NEEDS_PATH, NEEDS_TEXT, NEEDS_CURSOR } Needs;

typedef struct Method {
    const char *name;
    DogLspHandler *handler;
    Needs needs;
} Method;

static const Method requests[] = {
    {"initialize", dog_lsp_initialise, NEEDS_NOTHING},
    {"shutdown", dog_lsp_shut_down, NEEDS_NOTHING},
    {"textDocument/completion", dog_lsp_completion, NEEDS_CURSOR},
    {"textDocument/definition", dog_lsp_definition, NEEDS_CURSOR},
    {"textDocument/documentSymbol", dog_lsp_outline, NEEDS_TEXT},
    {"textDocument/formatting", dog_lsp_format, NEEDS_TEXT},
    {"textDocument/hover", dog_lsp_hover, NEEDS_CURSOR},
    {"textDocument/prepareRename", dog_lsp_prepare_rename, NEEDS_CURSOR},
    {"textDocument/references", dog_lsp_references, NEEDS_CURSOR},
    {"textDocument/rename", dog_lsp_rename, NEEDS_CURSOR},
    {"textDocument/signatureHelp", dog_lsp_signature_help, NEEDS_CURSOR},
    {},
};

static const Method notifications[] = {
    {"exit", dog_lsp_exit, NEEDS_NOTHING},
    {"textDocument/didChange", dog_lsp_change, NEEDS_PATH},
    {"textDocument/didClose", dog_lsp_close, NEEDS_PATH},
    {"textDocument/didOpen", dog_lsp_open, NEEDS_PATH},
    {"textDocument/didSave", dog_lsp_recheck, NEEDS_NOTHING},
    {"workspace/didChangeWatchedFiles", dog_lsp_recheck, NEEDS_NOTHING},
    {"workspace/didChangeWorkspaceFolders", dog_lsp_change_folders, NEEDS_NOTHING},
    {},
};

static const Method publishing = {"checking a document", dog_lsp_publish_diagnostics,
                                  NEEDS_NOTHING};

static const Method *find_method(const Method *method, const json_t *name) {
    while (method->name != NULL && !dog_text_equal(dog_text_of(method->name), dog_json_bytes(name)))
        method++;
    return method->name == NULL ? NULL : method;
}

// ---- Running a handler ----

typedef struct Call {
    DogLspRequest request;
    const Method *method;
    json_t *result;
} Call;

// Returns what is wrong with the parameters, or NULL.
static const char *read_parameters(DogLspRequest *request, Needs needs) {
    if (needs == NEEDS_NOTHING) return NULL;
    request->path =
        dog_lsp_path_of(request->arena, dog_lsp_get(request->params, "textDocument", "uri", NULL));
    if (request->path == NULL) return "'textDocument.uri' is not a URI";
    if (needs == NEEDS_PATH) return NULL;
    DogText text = {};
    int error = dog_lsp_read(request, request->path, &text);
    if (error != 0) {
        return dog_arena_format(request->arena, "cannot read %s: %s", request->path,
                                dog_file_reason(error));
    }
    if (text.length > DOG_MAX_SOURCE_BYTES) return "the document is larger than a source may be";
    request->text = (DogText){dog_arena_string(request->arena, text), text.length};
    size_t cursor = 0;
    if (needs == NEEDS_CURSOR &&
        !dog_lsp_offset(text, json_object_get(request->params, "position"), &cursor)) {
        return "'position' needs a line and a character";
    }
    request->cursor = (uint32_t)cursor;
    return NULL;
}

static void call_handler(void *context) {
    Call *call = context;
    const char *problem = read_parameters(&call->request, call->method->needs);
    call->result = problem == NULL
                       ? call->method->handler(&call->request)
                       : dog_lsp_fail(&call->request, DOG_LSP_INVALID_PARAMS, "%s", problem);
}

// Takes over `value`, which is the response's "result" or "error".
static void respond(DogLspServer *server, json_t *id, const char *member, json_t *value) {
    dog_channel_send(&server->channel,
                     json_pack("{ss sO? so?}", "jsonrpc", "2.0", "id", id, member, value));
}

static void refuse(DogLspServer *server, json_t *id, DogLspError code, const char *message) {
    respond(server, id, "error", dog_lsp_new_error(code, message));
}

// A notification has no response to carry its failure.
static void log_failure(DogLspServer *server, const Method *method, json_t *error) {
    enum { TYPE_ERROR = 1 };
    json_t *message =
        json_sprintf("%s: %s", method->name, json_string_value(json_object_get(error, "message")));
    dog_lsp_notify(server, "window/logMessage",
                   json_pack("{si so}", "type", TYPE_ERROR, "message", message));
    json_decref(error);
}

// `id` is NULL for a notification.
static void run(DogLspServer *server, const Method *method, json_t *id, json_t *params) {
    DogArena arena;
    dog_arena_init(&arena, dog_allocator_default());
    Call call = {
        .request = {server, params, &arena, .scratch = dog_buffer_new(dog_allocator_default())},
        .method = method,
    };
    if (!dog_arena_protect(&arena, call_handler, &call)) {
        dog_lsp_fail(&call.request, DOG_LSP_INTERNAL_ERROR, "out of memory");
    }
    json_t *error = call.request.error;
    if (id != NULL) {
        respond(server, id, error == NULL ? "result" : "error",
                error == NULL ? call.result : error);
    } else if (error != NULL) {
        log_failure(server, method, error);
    }
    dog_buffer_free(&call.request.scratch);
    dog_arena_free(&arena);
}

// ---- Messages ----

static void take_request(DogLspServer *server, json_t *id, const json_t *name, json_t *params) {
    const Method *method = find_method(requests, name);
    if (!server->is_initialised && (method == NULL || method->handler != dog_lsp_initialise)) {
        refuse(server, id, DOG_LSP_NOT_INITIALISED, "the first request must be 'initialize'");
    } else if (server->is_shut_down) {
        refuse(server, id, DOG_LSP_INVALID_REQUEST, "the server has shut down");
    } else if (method == NULL) {
        refuse(server, id, DOG_LSP_METHOD_NOT_FOUND, "the server has no such method");
    } else {
        run(server, method, id, params);
    }
}

static void take_message(DogLspServer *server, const json_t *message) {
    json_t *id = json_object_get(message, "id");
    const json_t *name = json_object_get(message, "method");
    json_t *params = json_object_get(message, "params");
    bool has_valid_id = json_is_number(id) || json_is_string(id);
    bool is_response =
        json_object_get(message, "result") != NULL || json_object_get(message, "error") != NULL;
    if (name == NULL && is_response)
        return; // the server asks nothing, and must not answer an answer
    if (!json_is_string(name) || (id != NULL && !has_valid_id)) {
        refuse(server, has_valid_id ? id : NULL, DOG_LSP_INVALID_REQUEST,
               "a message is an object with a 'method', and any 'id' is a number or a string");
    } else if (id != NULL) {
        take_request(server, id, name, params);
    } else {
        const Method *method = find_method(notifications, name);
        bool is_serving = server->is_initialised && !server->is_shut_down;
        if (method != NULL && (is_serving || method->handler == dog_lsp_exit))
            run(server, method, NULL, params);
    }
}

static void publish_stale(DogLspServer *server) {
    while (!server->is_shut_down && dog_lsp_find_stale(server) != NULL)
        run(server, &publishing, NULL, NULL);
}

// An edit can wait for its diagnostics while more edits follow, and so can the completion that a
// keystroke asks for. Anything else gets its answer after them, as if they had been immediate.
static bool may_overtake_diagnostics(const json_t *message) {
    DogText name = dog_json_bytes(json_object_get(message, "method"));
    return dog_text_equal(name, dog_text_of("textDocument/didChange")) ||
           dog_text_equal(name, dog_text_of("textDocument/completion"));
}

static void serve(DogLspServer *server) {
    while (!server->must_exit && !server->channel.is_broken) {
        if (!dog_channel_has_input(&server->channel)) publish_stale(server);
        json_t *message = NULL;
        DogReceipt receipt = dog_channel_receive(&server->channel, &message);
        if (!may_overtake_diagnostics(message)) publish_stale(server);
        if (receipt == DOG_RECEIVED_END) return;
        if (receipt == DOG_RECEIVED_GARBAGE) {
            refuse(server, NULL, DOG_LSP_PARSE_ERROR, server->channel.problem);
        } else {
            take_message(server, message);
        }
        json_decref(message);
    }
}

static int lsp(const DogOptions *options) {
    enum { EXIT_WITHOUT_SHUTDOWN = 1 }; // as the protocol asks
    DogLspServer server = {
        .channel = dog_channel_new(STDIN_FILENO, STDOUT_FILENO),
        .import_folders = options->import_folders + 1,
        .folders = json_object(),
    };
    serve(&server);
    dog_lsp_free_documents(&server);
    json_decref(server.folders);
    dog_channel_free(&server.channel);
    return server.is_shut_down ? DOG_EXIT_OK : EXIT_WITHOUT_SHUTDOWN;
}

const DogCommand dog_command_lsp = {
    .name = "lsp",
    .operands = "",
    .summary = "serve an editor over the language server protocol",
    .details =
        "Speaks the language server protocol on standard input and output. An editor starts\n"
        "it, to get diagnostics, hovers, definitions, references, renaming, completion,\n"
        "signature help, an outline and formatting.",
    .options = DOG_OPTION_BIT(IMPORT),
    .run = lsp,
};
