// cli/lsp/rename.c: renaming, without changing what any name means.
//
// Rather than foresee each way in which names can clash or hide each other, the edits are tried on
// drafts. Every edited file must then bind its names just as before, and have no new error.
#include "cli/lsp/document.h"
#include "cli/lsp/position.h"
#include "cli/lsp/search.h"
#include "cli/lsp/uri.h"
#include "lexer/lexer.h"

static bool is_alias(const DogSymbol *symbol) {
    for (uint32_t i = 0; i < symbol->file->ast->imports.count; i++) {
        DogAstName alias = symbol->file->ast->imports.items[i].alias;
        if (alias.name != NULL && alias.span.start == symbol->span.start) return true;
    }
    return false;
}

// Returns NULL if the symbol can be renamed.
static const char *why_fixed(const DogSymbol *symbol) {
    if (symbol->file == NULL) return "it is built in";
    if (symbol->role == DOG_ROLE_SELF) return "it is a keyword";
    if (symbol->role == DOG_ROLE_INJECTED) return "'inject' finds its value by this name";
    if (symbol->kind == DOG_SYMBOL_EXTERN ||
        (symbol->kind == DOG_SYMBOL_TYPE && symbol->type->kind == DOG_TYPE_EXTERN)) {
        return "the host supplies it by this name";
    }
    if (symbol->kind == DOG_SYMBOL_FUNCTION && strcmp(symbol->name->bytes, "main") == 0) {
        return "the program starts there";
    }
    bool is_import = symbol->kind == DOG_SYMBOL_MODULE || symbol->kind == DOG_SYMBOL_INVALID;
    return is_import && !is_alias(symbol) ? "it names a module; give the import a name with 'as'"
                                          : NULL;
}

// Returns NULL, and may fail the request, unless the cursor is on a name that can be changed.
static const DogMention *find_renamable(DogLspRequest *request) {
    const DogMention *mention = dog_lsp_mention_at_cursor(request);
    const char *reason = mention == NULL ? NULL : why_fixed(mention->symbol);
    if (reason == NULL) return mention;
    dog_lsp_fail(request, DOG_LSP_REQUEST_FAILED, "cannot rename '%s': %s",
                 mention->symbol->name->bytes, reason);
    return NULL;
}

json_t *dog_lsp_prepare_rename(DogLspRequest *request) {
    const DogMention *mention = find_renamable(request);
    return mention == NULL ? NULL : dog_lsp_range(request, mention->file->source, mention->span);
}

static bool is_name(DogArena *arena, DogText text) {
    DogLexer lexer = dog_lexer_new(dog_source_new(arena, "", text), 0);
    DogToken token = dog_lexer_next(&lexer);
    return dog_token_is_name(token.kind) && token.flaw == DOG_FLAW_NONE && token.span.start == 0 &&
           token.span.end == text.length;
}

// What a check made of a file, in terms that no spelling affects.
typedef struct Meaning {
    DOG_LIST(uint32_t) bindings; // for each mention, the first mention of its symbol
    uint32_t error_count;
} Meaning;

static Meaning find_meaning(DogLspRequest *request, const char *path) {
    Meaning meaning = {};
    DogText text = {};
    if (dog_lsp_read(request, path, &text) != 0) return meaning;
    DogLspAnalysis *analysis = dog_lsp_analyse(request, path, text, DOG_NONE);
    DogMap first_mentions = {};
    for (uint32_t i = 0; i < analysis->index.mentions.count; i++) {
        uintptr_t symbol = (uintptr_t)analysis->index.mentions.items[i].symbol;
        DogMapValue *first = dog_map_enter_word(analysis->arena, &first_mentions, symbol);
        if (first->number == 0) first->number = i + 1;
        DOG_PUSH(request->arena, &meaning.bindings, (uint32_t)first->number);
    }
    meaning.error_count = analysis->diagnostics.error_count;
    dog_lsp_free_analysis(analysis);
    return meaning;
}

static bool is_kept(const Meaning *before, const Meaning *after) {
    uint32_t count = before->bindings.count;
    return after->error_count <= before->error_count && after->bindings.count == count &&
           (count == 0 ||
            memcmp(before->bindings.items, after->bindings.items, count * sizeof(uint32_t)) == 0);
}

static void make_draft(DogLspRequest *request, const DogLspFinding *finding, const char *new_name) {
    const DogSource *source = finding->source;
    DogBuffer *out = dog_lsp_start_text(request);
    uint32_t copied = 0;
    for (uint32_t i = 0; i < finding->matches.count; i++) {
        DogSpan span = finding->matches.items[i].span;
        dog_buffer_add(out, dog_source_slice(source, (DogSpan){copied, span.start}));
        dog_buffer_add_string(out, new_name);
        copied = span.end;
    }
    dog_buffer_add(out, dog_source_slice(source, (DogSpan){copied, (uint32_t)source->text.length}));
    DogText *draft = DOG_NEW(request->arena, DogText);
    *draft = (DogText){dog_lsp_finish_text(request), out->length};
    const char *real_path = dog_lsp_real_path(request->arena, source->path);
    dog_map_enter_text(request->arena, &request->drafts, dog_text_of(real_path))->constant = draft;
}

// Returns why the edits would do harm, or NULL.
static const char *try_edits(DogLspRequest *request, const DogLspFindings *findings,
                             const char *new_name) {
    DogArena *arena = request->arena;
    Meaning *before = DOG_NEW_ARRAY(arena, Meaning, findings->count);
    for (uint32_t i = 0; i < findings->count; i++) {
        const char *path = findings->items[i].source->path;
        if (findings->items[i].is_doubtful) {
            return dog_arena_format(arena, "a syntax error in %s may hide a use", path);
        }
        before[i] = find_meaning(request, path);
    }
    for (uint32_t i = 0; i < findings->count; i++)
        make_draft(request, &findings->items[i], new_name);
    for (uint32_t i = 0; i < findings->count; i++) {
        const char *path = findings->items[i].source->path;
        Meaning after = find_meaning(request, path);
        if (is_kept(&before[i], &after)) continue;
        return dog_arena_format(arena, "it would clash with another '%s' in %s", new_name, path);
    }
    return NULL;
}

static json_t *edits_of(DogLspRequest *request, const DogLspFindings *findings,
                        const char *new_name) {
    json_t *changes = json_object();
    for (uint32_t i = 0; i < findings->count; i++) {
        const DogLspFinding *finding = &findings->items[i];
        if (finding->matches.count == 0) continue;
        json_t *edits = json_array();
        for (uint32_t j = 0; j < finding->matches.count; j++) {
            json_t *range = dog_lsp_range(request, finding->source, finding->matches.items[j].span);
            json_array_append_new(edits, json_pack("{so ss}", "range", range, "newText", new_name));
        }
        json_object_set_new(changes, dog_lsp_uri(request, finding->source->path), edits);
    }
    return json_pack("{so}", "changes", changes);
}

json_t *dog_lsp_rename(DogLspRequest *request) {
    DogText new_name = dog_json_bytes(json_object_get(request->params, "newName"));
    if (new_name.bytes == NULL)
        return dog_lsp_fail(request, DOG_LSP_INVALID_PARAMS, "there is no new name");
    if (!is_name(request->arena, new_name)) {
        return dog_lsp_fail(request, DOG_LSP_REQUEST_FAILED, "'%s' cannot be a name",
                            new_name.bytes);
    }
    const DogMention *mention = find_renamable(request);
    if (mention == NULL) return NULL;
    DogLspFindings findings = dog_lsp_search(request, mention->symbol);
    const char *harm = try_edits(request, &findings, new_name.bytes);
    if (harm == NULL) return edits_of(request, &findings, new_name.bytes);
    return dog_lsp_fail(request, DOG_LSP_REQUEST_FAILED, "cannot rename '%s' to '%s': %s",
                        mention->symbol->name->bytes, new_name.bytes, harm);
}
