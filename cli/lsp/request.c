// cli/lsp/request.c: what every handler needs.
#include "cli/lsp/request.h"

json_t *dog_lsp_new_error(DogLspError code, const char *message) {
    return json_pack("{si so}", "code", code, "message", dog_json_string(message));
}

json_t *dog_lsp_fail(DogLspRequest *request, DogLspError code, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    dog_buffer_vformat(dog_lsp_start_text(request), pattern, arguments);
    va_end(arguments);
    json_decref(request->error);
    request->error = dog_lsp_new_error(code, dog_buffer_string(&request->scratch));
    return NULL;
}

void dog_lsp_notify(DogLspServer *server, const char *method, json_t *params) {
    dog_channel_send(&server->channel,
                     json_pack("{ss ss so}", "jsonrpc", "2.0", "method", method, "params", params));
}

DogBuffer *dog_lsp_start_text(DogLspRequest *request) {
    request->scratch.length = 0;
    return &request->scratch;
}

const char *dog_lsp_finish_text(DogLspRequest *request) {
    if (request->scratch.failed) dog_arena_abandon(request->arena);
    return dog_arena_string(request->arena, dog_buffer_text(&request->scratch));
}

json_t *dog_lsp_get(json_t *object, ...) {
    va_list names;
    va_start(names, object);
    for (const char *name = NULL; (name = va_arg(names, const char *)) != NULL;) {
        object = json_object_get(object, name);
    }
    va_end(names);
    return object;
}
