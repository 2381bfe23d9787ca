// sema/scope.c: lexical scopes and name lookup.
//
// A table by name holds the innermost local of each, and a local remembers the one it shadows, so
// a lookup costs the same however large or deep the scopes are.
#include "sema/scope.h"

#include "sema/function.h"
#include "sema/global.h"
#include "sema/index.h"
#include "sema/unknown.h"
#include "sema/warning.h"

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

// ---- Lookup ----

// A field or property that is not a function hides nothing from a call.
static bool is_passed_by_call(DogChecker *checker, const DogSymbol *symbol) {
    if (symbol->kind == DOG_SYMBOL_VARIABLE) {
        if (!dog_global_is_ready_for_call(checker, symbol)) return true;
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
        if (!is_called || !is_passed_by_call(checker, symbol)) {
            if (passed != NULL) dog_global_pass_over(checker, passed, name.span);
            return symbol;
        }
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
        dog_unknown_report_name(checker, name, hint);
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
    dog_unknown_report_type(checker, name, what);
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
