// cli/lsp/signature.c: the call that the cursor is in, and which of its parameters it is at.
#include "cli/lsp/analysis.h"
#include "cli/lsp/cursor.h"
#include "cli/lsp/describe.h"

static DogText parameter_text(const DogLspSignature *signature, uint32_t index) {
    DogSpan span = signature->parameters.items[index];
    return (DogText){signature->label + span.start, span.end - span.start};
}

static json_t *convert(const DogLspSignature *signature) {
    json_t *parameters = json_array();
    for (uint32_t i = 0; i < signature->parameters.count; i++) {
        json_array_append_new(
            parameters, json_pack("{so}", "label", dog_json_text(parameter_text(signature, i))));
    }
    json_t *doc = signature->doc[0] == '\0' ? NULL : dog_json_string(signature->doc);
    return json_pack("{so so* so}", "label", dog_json_string(signature->label), "documentation",
                     doc, "parameters", parameters);
}

// `label` names the argument if it is not empty.
static uint32_t active_parameter(const DogLspSignature *signature, uint32_t commas, DogText label) {
    uint32_t count = signature->parameters.count;
    for (uint32_t i = 0; i < count && label.length > 0; i++) {
        DogText text = parameter_text(signature, i);
        text.length = strcspn(text.bytes, ":");
        if (dog_text_equal(text, label)) return i;
    }
    return signature->is_variadic && commas >= count ? count - 1 : commas;
}

static json_t *help_with(DogLspRequest *request, const DogCallee *callee, uint32_t commas,
                         DogText label) {
    DogLspSignatures all = dog_lsp_signatures(request, *callee);
    if (all.count == 0) return NULL;
    uint32_t active = 0;
    while (active + 1 < all.count && commas > 0 && all.items[active].parameters.count <= commas)
        active++;
    json_t *signatures = json_array();
    for (uint32_t i = 0; i < all.count; i++)
        json_array_append_new(signatures, convert(&all.items[i]));
    return json_pack("{so si si}", "signatures", signatures, "activeSignature", (int)active,
                     "activeParameter", (int)active_parameter(&all.items[active], commas, label));
}

json_t *dog_lsp_signature_help(DogLspRequest *request) {
    const DogLspAnalysis *analysis =
        dog_lsp_analyse(request, request->path, request->text, DOG_NONE);
    DogLspCursor cursor = dog_lsp_read_cursor(request->arena, analysis->source, request->cursor);
    // Groups and arrays inside an argument are passed over, but not the body of a closure.
    uint32_t outermost =
        cursor.open.count > DOG_MAX_NESTING ? cursor.open.count - DOG_MAX_NESTING : 0;
    for (uint32_t i = cursor.open.count; i-- > outermost;) {
        const DogLspBracket *bracket = &cursor.open.items[i];
        if (bracket->kind == DOG_TOKEN_LEFT_BRACE) break;
        const DogCallee *callee = dog_lsp_find_callee(analysis, bracket->offset);
        if (callee == NULL) continue;
        return help_with(request, callee, bracket->commas,
                         dog_source_slice(analysis->source, bracket->label));
    }
    return NULL;
}
