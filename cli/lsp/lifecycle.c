// cli/lsp/lifecycle.c: learns what the client can take, and says what the server can do.
#include "cli/lsp/lifecycle.h"

#include "cli/lsp/workspace.h"

// A change of kind 2 is incremental.
static const char capabilities[] =
    "{\"positionEncoding\": \"utf-16\","
    " \"textDocumentSync\": {\"openClose\": true, \"change\": 2, \"save\": true},"
    " \"hoverProvider\": true,"
    " \"definitionProvider\": true,"
    " \"referencesProvider\": true,"
    " \"documentSymbolProvider\": true,"
    " \"documentFormattingProvider\": true,"
    " \"completionProvider\": {\"triggerCharacters\": [\".\"]},"
    " \"signatureHelpProvider\": {\"triggerCharacters\": [\"(\", \",\"]},"
    " \"workspace\": {\"workspaceFolders\": {\"supported\": true, \"changeNotifications\": true}}}";

static bool has_markdown(const json_t *formats) {
    for (size_t i = 0; i < json_array_size(formats); i++) {
        if (dog_text_equal(dog_json_bytes(json_array_get(formats, i)), dog_text_of("markdown")))
            return true;
    }
    return false;
}

json_t *dog_lsp_initialise(DogLspRequest *request) {
    DogLspServer *server = request->server;
    if (server->is_initialised) {
        return dog_lsp_fail(request, DOG_LSP_INVALID_REQUEST, "the server is initialised already");
    }
    server->is_initialised = true;
    dog_lsp_start_workspace(request);
    json_t *client = dog_lsp_get(request->params, "capabilities", "textDocument", NULL);
    server->hovers_in_markdown = has_markdown(dog_lsp_get(client, "hover", "contentFormat", NULL));
    server->completes_in_markdown = has_markdown(
        dog_lsp_get(client, "completion", "completionItem", "documentationFormat", NULL));
    server->nests_symbols = json_is_true(
        dog_lsp_get(client, "documentSymbol", "hierarchicalDocumentSymbolSupport", NULL));

    json_t *offered = json_loads(capabilities, 0, NULL);
    bool can_prepare = json_is_true(dog_lsp_get(client, "rename", "prepareSupport", NULL));
    json_object_set_new(offered, "renameProvider",
                        can_prepare ? json_pack("{sb}", "prepareProvider", true) : json_true());
    return json_pack("{so s{ss ss}}", "capabilities", offered, "serverInfo", "name", "dog",
                     "version", dog_version());
}

json_t *dog_lsp_shut_down(DogLspRequest *request) {
    request->server->is_shut_down = true;
    return NULL;
}

json_t *dog_lsp_exit(DogLspRequest *request) {
    request->server->must_exit = true;
    return NULL;
}
