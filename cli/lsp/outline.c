// cli/lsp/outline.c: a document's declarations, with their members inside them.
#include "cli/lsp/analysis.h"
#include "cli/lsp/describe.h"
#include "cli/lsp/document.h"
#include "cli/lsp/position.h"

enum { KIND_FUNCTION = 12, KIND_EVENT = 24 };

typedef struct Outline {
    DogLspRequest *request;
    DogSource *source;
    const char *uri;
    DogMap symbols; // by the offset of their declared names
} Outline;

// The list that entries go to, and the name of what holds them, or NULL.
typedef struct Parent {
    json_t *entries;
    const char *name;
} Parent;

typedef struct Entry {
    const char *name, *detail;
    int kind;
    DogSpan whole, name_span;
} Entry;

// Returns the parent for its members. A client that cannot nest them gets one flat list.
static Parent add_entry(const Outline *outline, Parent parent, Entry entry) {
    DogLspRequest *request = outline->request;
    // The protocol wants the name inside the whole, which mended code need not give.
    if (entry.name_span.end > entry.whole.end) entry.whole.end = entry.name_span.end;
    json_t *range = dog_lsp_range(request, outline->source, entry.whole);
    json_t *object = json_pack("{so si}", "name", dog_json_string(entry.name), "kind", entry.kind);
    if (request->server->nests_symbols) {
        json_object_update_new(object,
                               json_pack("{so so so s[]}", "detail", dog_json_string(entry.detail),
                                         "range", range, "selectionRange",
                                         dog_lsp_range(request, outline->source, entry.name_span),
                                         "children"));
    } else {
        json_object_update_new(object, json_pack("{s{ss so} ss*}", "location", "uri", outline->uri,
                                                 "range", range, "containerName", parent.name));
    }
    if (json_array_append_new(parent.entries, object) != 0) return parent;
    json_t *children = json_object_get(object, "children");
    return (Parent){children != NULL ? children : parent.entries, entry.name};
}

static Parent add_name(const Outline *outline, Parent parent, DogAstName name, DogSpan whole) {
    const DogMapValue *found = dog_map_find_word(&outline->symbols, name.span.start);
    if (name.name == NULL || found == NULL) return parent;
    const char *detail = dog_lsp_declaration(outline->request, found->constant);
    int kind = dog_lsp_kinds(found->constant).symbol;
    return add_entry(outline, parent, (Entry){name.name->bytes, detail, kind, whole, name.span});
}

static void add_declarations(const Outline *outline, Parent parent, const DogAstDeclarations *asts);

static void add_declaration(const Outline *outline, Parent parent, const DogAstDeclaration *ast) {
    DogArena *arena = outline->request->arena;
    switch (ast->kind) {
    case DOG_AST_DECLARATION_ERROR: break;
    case DOG_AST_DECLARE_CONST:
    case DOG_AST_DECLARE_LET:
    case DOG_AST_DECLARE_VAR:
        for (uint32_t i = 0; i < ast->variables.binders.count; i++) {
            DogAstName name = ast->variables.binders.items[i].name;
            add_name(outline, parent, name,
                     ast->variables.binders.count == 1 ? ast->span : name.span);
        }
        break;
    case DOG_AST_DECLARE_ENUM:
        parent = add_name(outline, parent, ast->name, ast->span);
        for (uint32_t i = 0; i < ast->enumerators.count; i++) {
            add_name(outline, parent, ast->enumerators.items[i], ast->enumerators.items[i].span);
        }
        break;
    case DOG_AST_DECLARE_STRUCT:
    case DOG_AST_DECLARE_CLASS:
    case DOG_AST_DECLARE_PROPS:
    case DOG_AST_DECLARE_INTERFACE:
        add_declarations(outline, add_name(outline, parent, ast->name, ast->span),
                         &ast->record.members);
        break;
    case DOG_AST_DECLARE_HANDLER: {
        const char *name = dog_arena_format(arena, "on %s", dog_sema_name_text(ast->name));
        add_entry(outline, parent, (Entry){name, "", KIND_EVENT, ast->span, ast->name.span});
        break;
    }
    case DOG_AST_DECLARE_TEST: {
        const char *name =
            dog_arena_format(arena, "test \"%s\"", dog_arena_string(arena, ast->test.title));
        add_entry(outline, parent,
                  (Entry){name, "", KIND_FUNCTION, ast->span, ast->test.title_span});
        break;
    }
    default: add_name(outline, parent, ast->name, ast->span); break;
    }
}

static void add_declarations(const Outline *outline, Parent parent,
                             const DogAstDeclarations *asts) {
    for (uint32_t i = 0; i < asts->count; i++) add_declaration(outline, parent, asts->items[i]);
}

json_t *dog_lsp_outline(DogLspRequest *request) {
    const DogIndex *index =
        &dog_lsp_analyse(request, request->path, request->text, DOG_NONE)->index;
    Outline outline = {request, index->entry->source, dog_lsp_uri(request, request->path), {}};
    for (uint32_t i = 0; i < index->mentions.count; i++) {
        const DogMention *mention = &index->mentions.items[i];
        if (mention->file == index->entry && mention->is_declaration &&
            mention->symbol->scope == NULL) {
            dog_map_enter_word(request->arena, &outline.symbols, mention->span.start)->constant =
                mention->symbol;
        }
    }
    Parent top = {json_array(), NULL};
    add_declarations(&outline, top, &index->entry->ast->declarations);
    return top.entries;
}
