// cli/lsp/format.c: formatting a document as `dog fmt` would. There is one style, so the editor's
// own options are ignored.
#include "cli/lsp/position.h"
#include "formatter/formatter.h"

json_t *dog_lsp_format(DogLspRequest *request) {
    DogSource *source = dog_source_new(request->arena, request->path, request->text);
    DogDiagnostics diagnostics = {.arena = request->arena};
    DogText formatted = {};
    // Syntax errors are on show already, and an editor that formats on saving should stay quiet.
    if (!dog_formatter_format(request->arena, source, &diagnostics, &formatted)) return NULL;
    if (dog_text_equal(formatted, source->text)) return json_array();
    json_t *all = dog_lsp_range(request, source, (DogSpan){0, (uint32_t)source->text.length});
    return json_pack("[{so so}]", "range", all, "newText", dog_json_text(formatted));
}
