// cli/lsp/completion.c: the names that could stand at the cursor.
//
// A name that nothing declares is put in at the cursor, and the checker says where it looked for
// that name. So what is offered follows the language's own rules of scope.
#include "cli/lsp/describe.h"
#include "cli/lsp/draft.h"
#include "sema/record.h"

enum { KIND_METHOD = 2, KIND_MODULE = 9, KIND_KEYWORD = 14 };

typedef struct Offer {
    DogLspRequest *request;
    json_t *items;
    DogMap taken; // the indexes of the names so far, which hide those that come later
} Offer;

// The editor orders by `sortText`, so nearer names are given a lower rank.
static json_t *add_item(Offer *offer, const char *label, int kind, char rank) {
    const char *order = dog_arena_format(offer->request->arena, "%c%s", rank, label);
    json_t *item = json_pack("{ss si ss}", "label", label, "kind", kind, "sortText", order);
    return json_array_append_new(offer->items, item) == 0 ? item : NULL;
}

static char rank_of(const DogSymbol *symbol) {
    if (symbol->scope != NULL) return '1';
    if (symbol->kind == DOG_SYMBOL_FIELD || symbol->kind == DOG_SYMBOL_METHOD) return '2';
    return symbol->file != NULL ? '3' : '4';
}

static void add_symbol(Offer *offer, const DogSymbol *symbol, const char *label, char rank) {
    DogLspRequest *request = offer->request;
    json_t *item = add_item(offer, label, dog_lsp_kinds(symbol).completion, rank);
    json_object_set_new(item, "detail", dog_json_string(dog_lsp_declaration(request, symbol)));
    const char *doc = dog_lsp_doc(request, symbol);
    if (doc[0] == '\0') return;
    json_object_set_new(item, "documentation",
                        dog_lsp_markup(doc, request->server->completes_in_markdown));
}

static void add_candidates(Offer *offer, const DogIndex *index) {
    for (uint32_t i = 0; i < index->candidates.count; i++) {
        const DogSymbol *symbol = index->candidates.items[i];
        if (!dog_index_offers(index, symbol)) continue;
        DogMapValue *uses =
            dog_map_enter_word(offer->request->arena, &offer->taken, symbol->name->index);
        if (uses->number++ == 0) add_symbol(offer, symbol, symbol->name->bytes, rank_of(symbol));
    }
    if (index->lookup == DOG_LOOKUP_ENUMERATOR) add_item(offer, "values", KIND_METHOD, '4');
}

// At the start of a constructor's argument, a field can be named.
static void add_argument_names(Offer *offer, const DogLspAnalysis *analysis,
                               const DogLspCursor *cursor) {
    if (cursor->open.count == 0) return;
    if (cursor->previous != DOG_TOKEN_LEFT_PAREN && cursor->previous != DOG_TOKEN_COMMA) return;
    const DogCallee *callee =
        dog_lsp_find_callee(analysis, cursor->open.items[cursor->open.count - 1].offset);
    if (callee == NULL || callee->symbol == NULL || callee->symbol->kind != DOG_SYMBOL_TYPE) return;
    const DogRecordInfo *record = callee->symbol->record;
    for (uint32_t i = 0; record != NULL && i < record->field_count; i++) {
        const DogSymbol *field = record->field_symbols.items[i];
        if (field->name == NULL || record->fields[i].is_table) continue;
        add_symbol(offer, field, dog_arena_format(analysis->arena, "%s:", field->name->bytes), '0');
    }
}

static void add_keywords(Offer *offer) {
    for (DogTokenKind kind = DOG_TOKEN_ARCHIVED; dog_token_is_word(kind); kind++) {
        add_item(offer, dog_token_text(kind), KIND_KEYWORD, '5');
    }
}

// After these tokens comes a member or a new name, and never a keyword.
static bool rules_out_keywords(DogTokenKind previous) {
    switch (previous) {
    case DOG_TOKEN_DOT:
    case DOG_TOKEN_QUESTION_DOT:
    case DOG_TOKEN_LET:
    case DOG_TOKEN_VAR:
    case DOG_TOKEN_CONST:
    case DOG_TOKEN_FN:
    case DOG_TOKEN_FOR:
    case DOG_TOKEN_STRUCT:
    case DOG_TOKEN_CLASS:
    case DOG_TOKEN_ENUM:
    case DOG_TOKEN_INTERFACE: return true;
    default: return false;
    }
}

json_t *dog_lsp_completion(DogLspRequest *request) {
    const DogSource *source = dog_source_new(request->arena, request->path, request->text);
    DogLspCursor cursor = dog_lsp_read_cursor(request->arena, source, request->cursor);
    if (cursor.is_in_literal) return json_array();
    if (cursor.previous == DOG_TOKEN_IMPORT) {
        Offer offer = {request, json_array(), {}};
        for (const char *const *name = dog_builtin_modules; *name != NULL; name++) {
            add_item(&offer, *name, KIND_MODULE, '4');
        }
        return offer.items;
    }
    const DogLspAnalysis *analysis = dog_lsp_analyse_draft(request, &cursor);
    DogLookup lookup = analysis->index.lookup;
    Offer offer = {request, json_array(), {}};
    add_argument_names(&offer, analysis, &cursor);
    add_candidates(&offer, &analysis->index);
    if ((lookup == DOG_LOOKUP_VALUE || lookup == DOG_LOOKUP_NONE) &&
        !rules_out_keywords(cursor.previous)) {
        add_keywords(&offer);
    }
    return offer.items;
}
