// sema/unknown.c: looks for what was meant, among the names nearby and those of other languages.
#include "sema/unknown.h"

#include "sema/function.h"
#include "sema/scope.h"
#include "support/suggest.h"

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
        for (const DogSourceFile *file = checker->file; file != NULL; file = file->outer) {
            consider_all(&suggestion, &file->names.symbols, is_type);
        }
        consider_all(&suggestion, &checker->builtins.symbols, is_type);
        best = suggestion.best.bytes;
    }
    return dog_sema_offer(checker, best);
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

void dog_unknown_report_name(DogChecker *checker, DogAstName name, const DogType *hint) {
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

void dog_unknown_report_type(DogChecker *checker, DogAstName name, const char *what) {
    if (dog_ast_name_was_skipped(checker->file->ast, name.name)) return;
    if (report_missing_import(checker, name)) return;
    dog_sema_error(checker, name.span, "unknown %s '%s'%s", what, name.name->bytes,
                   suggest(checker, name.name, true));
}
