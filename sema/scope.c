// sema/scope.c: lexical scopes and name lookup.
//
// A table by name holds the innermost local of each, and a local remembers the one it shadows, so
// a lookup costs the same however large or deep the scopes are.
#include "sema/scope.h"

#include "sema/function.h"
#include "sema/global.h"
#include "sema/index.h"
#include "sema/warning.h"
#include "support/suggest.h"

void dog_scope_open(DogChecker *checker, const DogAstScope *ast) {
    DogScope *scope = DOG_NEW(checker->scratch, DogScope);
    *scope = (DogScope){
        .parent = checker->scope,
        .ast = ast,
        .opened_at = ++checker->clock,
        .closed_at = DOG_NONE,
        .first_visible = checker->visible.count,
        .outer_variable = checker->body->newest_variable,
    };
    checker->scope = scope;
}

void dog_scope_close(DogChecker *checker) {
    DogScope *scope = checker->scope;
    while (checker->visible.count > scope->first_visible) {
        const DogSymbol *symbol = checker->visible.items[--checker->visible.count];
        checker->innermost.items[symbol->name->index] = symbol->shadowed;
        dog_warn_if_unused(checker, symbol);
    }
    scope->closed_at = ++checker->clock;
    checker->body->newest_variable = scope->outer_variable;
    checker->scope = scope->parent;
}

void dog_scope_add(DogChecker *checker, DogSymbol *symbol) {
    symbol->scope = checker->scope;
    symbol->declared_at = ++checker->clock;
    if (symbol->name == NULL) return;
    while (checker->innermost.count <= symbol->name->index) {
        DOG_PUSH(checker->arena, &checker->innermost, NULL);
    }
    symbol->shadowed = checker->innermost.items[symbol->name->index];
    if (symbol->shadowed != NULL && symbol->shadowed->scope == checker->scope) {
        dog_symbol_report_repeat(checker, symbol, symbol->shadowed);
    }
    checker->innermost.items[symbol->name->index] = symbol;
    DOG_PUSH(checker->arena, &checker->visible, symbol);
}

DogSymbol *dog_scope_find_local(const DogChecker *checker, const DogName *name) {
    return name->index < checker->innermost.count ? checker->innermost.items[name->index] : NULL;
}

// ---- Explaining a name that was not found ----

// What other languages call things that Dog has too.
static const char *native_spelling(const char *name, bool is_type) {
    static const struct {
        const char *foreign, *native;
        bool is_type;
    } spellings[] = {
        {"null", "nil", false},      {"NULL", "nil", false},     {"None", "nil", false},
        {"True", "true", false},     {"False", "false", false},  {"this", "self", false},
        {"println", "print", false}, {"float", "double", false}, {"float", "double", true},
        {"f64", "double", true},     {"number", "double", true}, {"i32", "int", true},
        {"i64", "int", true},        {"long", "int", true},      {"char", "int", true},
        {"str", "string", true},     {"boolean", "bool", true},
    };
    for (size_t i = 0; i < DOG_COUNT(spellings); i++) {
        if (spellings[i].is_type == is_type && strcmp(spellings[i].foreign, name) == 0) {
            return spellings[i].native;
        }
    }
    return NULL;
}

static void consider_all(DogSuggestion *suggestion, const DogSymbols *symbols, bool only_types) {
    for (uint32_t i = symbols->count; i-- > 0;) {
        const DogSymbol *symbol = symbols->items[i];
        if (!only_types || symbol->kind == DOG_SYMBOL_TYPE) {
            dog_suggestion_consider(suggestion, dog_name_text(symbol->name));
        }
    }
}

static const char *suggest(DogChecker *checker, const DogName *name, bool is_type) {
    if (!dog_sema_is_heard(checker)) return "";
    const char *best = native_spelling(name->bytes, is_type);
    if (best == NULL) {
        DogSuggestion suggestion = dog_suggestion_for(dog_name_text(name));
        if (!is_type) {
            consider_all(&suggestion, &checker->visible, false);
            const DogSymbol *owner = checker->body->owner;
            if (owner != NULL) consider_all(&suggestion, &owner->members->symbols, false);
        }
        for (const DogSourceFile *file = checker->file; file != NULL; file = file->outer)
            consider_all(&suggestion, &file->names.symbols, is_type);
        consider_all(&suggestion, &checker->builtins.symbols, is_type);
        best = suggestion.best.bytes;
    }
    return best == NULL ? "" : dog_arena_format(checker->arena, "; did you mean '%s'?", best);
}

static const DogAstName *declared_by(const DogAstStatement *statement, const DogName *name) {
    switch (statement->kind) {
    case DOG_AST_CONST:
    case DOG_AST_LET:
    case DOG_AST_VAR:
        for (uint32_t i = 0; i < statement->variables.binders.count; i++) {
            const DogAstName *binder = &statement->variables.binders.items[i].name;
            if (binder->name == name) return binder;
        }
        return NULL;
    case DOG_AST_INJECT:
        return statement->inject.name.name == name ? &statement->inject.name : NULL;
    case DOG_AST_LOCAL_FUNCTION:
        return statement->function->name.name == name ? &statement->function->name : NULL;
    default: return NULL;
    }
}

// Reports a name that one of the open scopes has yet to declare. Returns false if none does.
static bool report_early_use(DogChecker *checker, DogAstName name) {
    for (const DogScope *scope = checker->scope; scope != NULL; scope = scope->parent) {
        for (uint32_t i = 0; scope->ast != NULL && i < scope->ast->statements.count; i++) {
            const DogAstName *later = declared_by(scope->ast->statements.items[i], name.name);
            if (later == NULL) continue;
            dog_sema_error(checker, name.span, "'%s' is used before its declaration",
                           name.name->bytes);
            dog_sema_note(checker, later->span, "its scope starts after this declaration");
            if (checker->body->piece != NULL && scope == checker->body->scope) {
                dog_sema_advise(checker, "to share it, move it above the out-of-line code, and "
                                         "above the first label, jump or suspension");
            }
            return true;
        }
    }
    return false;
}

static bool report_missing_import(DogChecker *checker, DogAstName name) {
    if (!dog_builtin_is_module(dog_name_text(name.name))) return false;
    dog_sema_error(checker, name.span, "module '%s' is not imported", name.name->bytes);
    dog_sema_advise(checker, "add 'import %s;' at the top of the file", name.name->bytes);
    return true;
}

static bool report_bare_enumerator(DogChecker *checker, DogAstName name, const DogType *hint) {
    hint = dog_type_content(hint);
    if (hint == NULL || hint->kind != DOG_TYPE_ENUM) return false;
    if (dog_namespace_find(dog_symbol_of_type(checker, hint)->members, name.name) == NULL) {
        return false;
    }
    dog_sema_error(checker, name.span, "unknown name '%s'; did you mean '%s.%s'?", name.name->bytes,
                   dog_sema_type_text(checker, hint), name.name->bytes);
    return true;
}

static void report_unknown(DogChecker *checker, DogAstName name, const DogType *hint) {
    if (dog_ast_name_was_skipped(checker->file->ast, name.name)) return;
    if (dog_sema_is_heard(checker) &&
        (report_early_use(checker, name) || report_missing_import(checker, name) ||
         report_bare_enumerator(checker, name, hint))) {
        return;
    }
    const char *text = name.name->bytes;
    if (dog_builtin_find("math", dog_name_text(name.name)) != NULL) {
        dog_sema_error(checker, name.span, "unknown name '%s'; did you mean 'math.%s'?", text,
                       text);
    } else if (strcmp(text, "len") == 0) {
        dog_sema_error(checker, name.span, "unknown name 'len'; it is a method: 'value.len()'");
    } else {
        dog_sema_error(checker, name.span, "unknown name '%s'%s", text,
                       suggest(checker, name.name, false));
    }
}

// ---- Lookup ----

// A field or property that is not a function hides nothing from a call.
static bool is_passed_by_call(DogChecker *checker, const DogSymbol *symbol) {
    if (symbol->kind == DOG_SYMBOL_VARIABLE) {
        if (!dog_global_is_ready(checker, symbol)) return true;
    } else if (symbol->kind != DOG_SYMBOL_FIELD) {
        return false;
    }
    return symbol->type->kind != DOG_TYPE_FUNCTION;
}

// A variable hides one of an outer file only from the end of its declaration, as a local does. So a
// prompt takes `let n = n + 1`.
static DogSymbol *find_in_file(const DogSourceFile *file, DogAstName name) {
    DogSymbol *symbol = dog_namespace_find_in_file(file, name.name);
    bool is_early = symbol != NULL && symbol->file == file &&
                    dog_global_is_declared_after(symbol, name.span.start);
    DogSymbol *hidden = is_early ? dog_namespace_find_in_file(file->outer, name.name) : NULL;
    return hidden != NULL ? hidden : symbol;
}

static DogSymbol *find_outside_function(DogChecker *checker, DogAstName name, bool is_called) {
    const DogSymbol *owner = checker->body->owner;
    DogSymbol *found[] = {owner == NULL ? NULL : dog_namespace_find(owner->members, name.name),
                          find_in_file(checker->file, name),
                          dog_namespace_find(&checker->builtins, name.name)};
    DogSymbol *passed = NULL;
    for (size_t i = 0; i < DOG_COUNT(found); i++) {
        DogSymbol *symbol = found[i];
        if (symbol == NULL) continue;
        if (!is_called || !is_passed_by_call(checker, symbol)) return symbol;
        if (passed == NULL) passed = symbol;
    }
    return passed;
}

DogSymbol *dog_scope_find(DogChecker *checker, DogAstName name, bool is_called,
                          const DogType *hint) {
    dog_index_search_scopes(checker, name.span, DOG_LOOKUP_VALUE);
    DogSymbol *symbol = dog_scope_find_local(checker, name.name);
    if (symbol == NULL) symbol = find_outside_function(checker, name, is_called);
    if (symbol == NULL) {
        report_unknown(checker, name, hint);
        return NULL;
    }
    dog_symbol_use(checker, symbol, name.span);
    return symbol->kind == DOG_SYMBOL_INVALID ? NULL : symbol;
}

static DogSymbol *find_in_module(DogChecker *checker, DogAstName name, const char *what) {
    dog_index_search_scopes(checker, name.span, DOG_LOOKUP_TYPE);
    DogSymbol *symbol = dog_namespace_find_in_file(checker->file, name.name);
    if (symbol == NULL) symbol = dog_namespace_find(&checker->builtins, name.name);
    if (symbol != NULL && symbol->kind != DOG_SYMBOL_BUILTIN) {
        dog_symbol_use(checker, symbol, name.span);
        return symbol->kind == DOG_SYMBOL_INVALID ? NULL : symbol;
    }
    if (!dog_ast_name_was_skipped(checker->file->ast, name.name) &&
        !report_missing_import(checker, name)) {
        dog_sema_error(checker, name.span, "unknown %s '%s'%s", what, name.name->bytes,
                       suggest(checker, name.name, true));
    }
    return NULL;
}

// Passes on a symbol of the wanted kind, and reports any other.
static DogSymbol *require_kind(DogChecker *checker, DogSymbol *symbol, DogSymbolKind kind,
                               DogSpan span, const char *what) {
    if (symbol == NULL || symbol->kind == kind) return symbol;
    dog_sema_error(checker, span, "'%s' is %s, not a %s", symbol->name->bytes,
                   dog_symbol_describe(symbol), what);
    dog_symbol_note(checker, symbol);
    return NULL;
}

DogSymbol *dog_scope_find_type(DogChecker *checker, const DogAstQualified *name, const char *what) {
    DogSymbol *symbol = NULL;
    if (name->module.name == NULL) {
        symbol = find_in_module(checker, name->name, what);
    } else {
        const DogSymbol *module =
            require_kind(checker, find_in_module(checker, name->module, "module"),
                         DOG_SYMBOL_MODULE, name->module.span, "module");
        if (module != NULL) symbol = dog_namespace_import(checker, module, name->name);
    }
    return require_kind(checker, symbol, DOG_SYMBOL_TYPE, name->name.span, what);
}
