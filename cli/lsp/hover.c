// cli/lsp/hover.c: what a name is, and where it is declared.
#include "cli/lsp/analysis.h"
#include "cli/lsp/describe.h"
#include "cli/lsp/position.h"
#include "sema/record.h"

// Where the value lives, or "" for what is not a variable.
static const char *slot_of(DogArena *arena, const DogSymbol *symbol) {
    switch (symbol->kind) {
    case DOG_SYMBOL_LOCAL:
        if (symbol->role == DOG_ROLE_OUTPUT) return "Slot: output, written to the caller's frame";
        return symbol->role == DOG_ROLE_PARAMETER ? "Slot: register (a parameter)"
                                                  : "Slot: register";
    case DOG_SYMBOL_VARIABLE: return "Slot: property of the module";
    case DOG_SYMBOL_FIELD: {
        const DogType *owner = symbol->record->type;
        return dog_arena_format(arena, "Slot: %s of %s",
                                owner->kind == DOG_TYPE_PROPS ? "property" : "field", owner->name);
    }
    default: return "";
    }
}

json_t *dog_lsp_hover(DogLspRequest *request) {
    const DogMention *mention = dog_lsp_mention_at_cursor(request);
    if (mention == NULL) return NULL;
    const char *declaration = dog_lsp_declaration(request, mention->symbol);
    const char *paragraphs[] = {dog_lsp_doc(request, mention->symbol),
                                slot_of(request->arena, mention->symbol)};
    bool is_markdown = request->server->hovers_in_markdown;
    DogBuffer *out = dog_lsp_start_text(request);
    dog_buffer_format(out, is_markdown ? "```dog\n%s\n```" : "%s", declaration);
    for (size_t i = 0; i < DOG_COUNT(paragraphs); i++) {
        if (paragraphs[i][0] != '\0') dog_buffer_format(out, "\n\n%s", paragraphs[i]);
    }
    json_t *contents = dog_lsp_markup(dog_lsp_finish_text(request), is_markdown);
    return json_pack("{so so}", "contents", contents, "range",
                     dog_lsp_range(request, mention->file->source, mention->span));
}

json_t *dog_lsp_definition(DogLspRequest *request) {
    const DogMention *mention = dog_lsp_mention_at_cursor(request);
    if (mention == NULL || mention->symbol->file == NULL) return NULL;
    const DogSymbol *symbol = mention->symbol;
    if (symbol->kind == DOG_SYMBOL_MODULE && symbol->module != NULL) {
        return dog_lsp_location(request, symbol->module->source, (DogSpan){0, 0});
    }
    return dog_lsp_location(request, symbol->file->source, symbol->span);
}
