// cli/lsp/search.c: checks each file that spells a name, to see what it means there.
//
// Each check makes its own symbols, so a declaration is known by its file and offset.
#include "cli/lsp/search.h"

#include <stdlib.h>

#include "cli/lsp/document.h"
#include "cli/lsp/position.h"
#include "cli/lsp/uri.h"
#include "sema/record.h"

typedef struct Search {
    DogLspRequest *request;
    DogText name;
    DogMap real_paths; // by path
    DogMap wanted;     // the keys of the declarations
} Search;

static DogText key_of(Search *search, const DogSymbol *symbol) {
    DogArena *arena = search->request->arena;
    if (symbol->file == NULL) {
        return symbol->builtin == NULL ? search->name : dog_text_of(symbol->builtin->name);
    }
    const char *path = symbol->file->source->path;
    DogMapValue *real = dog_map_enter_text(arena, &search->real_paths, dog_text_of(path));
    if (real->constant == NULL) {
        real->constant = dog_arena_string(arena, dog_text_of(dog_lsp_real_path(arena, path)));
    }
    return dog_text_of(
        dog_arena_format(arena, "%u %s", symbol->span.start, (const char *)real->constant));
}

static bool is_wanted(Search *search, const DogSymbol *symbol) {
    return dog_text_equal(dog_name_text(symbol->name), search->name) &&
           dog_map_find_text(&search->wanted, key_of(search, symbol)) != NULL;
}

static void want(Search *search, const DogSymbol *symbol) {
    dog_map_enter_text(search->request->arena, &search->wanted, key_of(search, symbol));
}

static bool is_named_method(const Search *search, const DogMention *mention) {
    return mention->is_declaration && mention->symbol->kind == DOG_SYMBOL_METHOD &&
           dog_text_equal(dog_name_text(mention->symbol->name), search->name);
}

// An interface is declared in the same file as a class that promises it, or in an earlier one.
static void want_related_methods(Search *search, const DogLspAnalysis *analysis) {
    const DogIndex *index = &analysis->index;
    DogMap by_type = {};
    for (uint32_t i = 0; i < index->mentions.count; i++) {
        const DogMention *mention = &index->mentions.items[i];
        if (!is_named_method(search, mention)) continue;
        dog_map_enter_word(analysis->arena, &by_type, mention->symbol->record->type->id)->constant =
            mention->symbol;
    }
    for (uint32_t i = 0; i < index->mentions.count; i++) {
        if (!is_named_method(search, &index->mentions.items[i])) continue;
        const DogSymbol *method = index->mentions.items[i].symbol;
        const DogType *type = method->record->type;
        for (uint32_t j = 0; j < type->interface_count; j++) {
            const DogMapValue *promised = dog_map_find_word(&by_type, type->interfaces[j]->id);
            if (promised == NULL) continue;
            if (is_wanted(search, method)) want(search, promised->constant);
            if (is_wanted(search, promised->constant)) want(search, method);
        }
    }
}

static int compare_matches(const void *first, const void *second) {
    uint32_t a = ((const DogLspMatch *)first)->span.start;
    uint32_t b = ((const DogLspMatch *)second)->span.start;
    return (a > b) - (a < b);
}

static void search_file(Search *search, DogLspFinding *finding) {
    DogLspRequest *request = search->request;
    DogLspAnalysis *analysis =
        dog_lsp_analyse(request, finding->source->path, finding->source->text, DOG_NONE);
    const DogIndex *index = &analysis->index;
    want_related_methods(search, analysis);
    finding->matches.count = 0;
    DogMap seen = {}; // a faulty expression may be checked twice
    for (uint32_t i = 0; i < index->mentions.count; i++) {
        const DogMention *mention = &index->mentions.items[i];
        const DogSymbol *symbol = mention->symbol;
        if (!dog_text_equal(dog_name_text(symbol->name), search->name)) continue;
        if (mention->is_declaration && symbol->role == DOG_ROLE_SELF) continue;
        if (!is_wanted(search, symbol)) continue;
        finding->is_doubtful |= dog_ast_name_was_skipped(index->entry->ast, symbol->name);
        if (mention->file == index->entry &&
            dog_map_enter_word(analysis->arena, &seen, mention->span.start)->number++ == 0) {
            DOG_PUSH(request->arena, &finding->matches,
                     (DogLspMatch){mention->span, mention->is_declaration});
        }
    }
    if (finding->matches.count > 1) {
        qsort(finding->matches.items, finding->matches.count, sizeof(DogLspMatch), compare_matches);
    }
    dog_lsp_free_analysis(analysis);
}

static bool spells(DogText text, DogText name) {
    for (size_t at = 0; at + name.length <= text.length; at++) {
        if (text.bytes[at] == name.bytes[0] &&
            memcmp(text.bytes + at, name.bytes, name.length) == 0)
            return true;
    }
    return false;
}

static DogLspPaths files_that_can_see(DogLspRequest *request, const DogSymbol *symbol) {
    const char *home = symbol->file == NULL ? request->path : symbol->file->source->path;
    if (symbol->is_pub) return dog_lsp_list_sources(request, home);
    DogLspPaths paths = {};
    DOG_PUSH(request->arena, &paths, home);
    return paths;
}

DogLspFindings dog_lsp_search(DogLspRequest *request, const DogSymbol *symbol) {
    Search search = {.request = request, .name = dog_name_text(symbol->name)};
    want(&search, symbol);
    DogLspPaths paths = files_that_can_see(request, symbol);
    DogLspFindings findings = {};
    for (uint32_t i = 0; i < paths.count; i++) {
        DogText text = {};
        if (dog_lsp_read(request, paths.items[i], &text) != 0 || !spells(text, search.name))
            continue;
        DOG_PUSH(request->arena, &findings,
                 (DogLspFinding){.source = dog_source_new(request->arena, paths.items[i], text)});
    }
    // A method that is found to be related may be mentioned in a file that was searched before.
    for (uint32_t known = 0; known < search.wanted.count;) {
        known = search.wanted.count;
        for (uint32_t i = 0; i < findings.count; i++) search_file(&search, &findings.items[i]);
    }
    return findings;
}

json_t *dog_lsp_references(DogLspRequest *request) {
    const DogMention *mention = dog_lsp_mention_at_cursor(request);
    if (mention == NULL) return NULL;
    bool has_declarations =
        json_is_true(dog_lsp_get(request->params, "context", "includeDeclaration", NULL));
    DogLspFindings findings = dog_lsp_search(request, mention->symbol);
    json_t *locations = json_array();
    for (uint32_t i = 0; i < findings.count; i++) {
        const DogLspFinding *finding = &findings.items[i];
        const char *uri = dog_lsp_uri(request, finding->source->path);
        for (uint32_t j = 0; j < finding->matches.count; j++) {
            DogLspMatch match = finding->matches.items[j];
            if (match.is_declaration && !has_declarations) continue;
            json_t *range = dog_lsp_range(request, finding->source, match.span);
            json_array_append_new(locations, json_pack("{ss so}", "uri", uri, "range", range));
        }
    }
    return locations;
}
