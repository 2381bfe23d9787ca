// sema/symbol.c: symbols and namespaces.
#include "sema/symbol.h"

#include "sema/index.h"
#include "support/suggest.h"

DogSymbol *dog_symbol_new(DogChecker *checker, DogSymbolKind kind, DogAstName name) {
    DogSymbol *symbol = DOG_NEW(checker->scratch, DogSymbol);
    symbol->kind = kind;
    symbol->name = name.name;
    symbol->span = name.span;
    symbol->file = checker->file;
    symbol->type = &dog_type_invalid;
    dog_index_mention(checker, symbol, name.span, true);
    return symbol;
}

void dog_symbol_use(DogChecker *checker, DogSymbol *symbol, DogSpan span) {
    if (!checker->is_muted) symbol->use_count++;
    dog_index_mention(checker, symbol, span, false);
}

const char *dog_symbol_describe(const DogSymbol *symbol) {
    switch (symbol->kind) {
    case DOG_SYMBOL_CONSTANT: return "a constant";
    case DOG_SYMBOL_FUNCTION:
    case DOG_SYMBOL_EXTERN: return "a function";
    case DOG_SYMBOL_METHOD: return "a method";
    case DOG_SYMBOL_FIELD: return "a field";
    case DOG_SYMBOL_BUILTIN: return "a built-in function";
    case DOG_SYMBOL_TYPE:
        return symbol->type->kind == DOG_TYPE_ERROR_KIND ? "a kind of error" : "a type";
    case DOG_SYMBOL_MODULE: return "a module";
    case DOG_SYMBOL_LABEL: return "a label";
    default: return "a variable";
    }
}

void dog_symbol_note(DogChecker *checker, const DogSymbol *symbol) {
    if (checker->is_muted || symbol->file == NULL || symbol->name == NULL) return;
    dog_diagnostics_note(checker->diagnostics, symbol->file->source, symbol->span,
                         "'%s' is declared here", symbol->name->bytes);
}

void dog_symbol_report_repeat(DogChecker *checker, const DogSymbol *symbol,
                              const DogSymbol *first) {
    dog_sema_error(checker, symbol->span, "'%s' is already declared", symbol->name->bytes);
    dog_sema_note(checker, first->span, "it was first declared here, as %s",
                  dog_symbol_describe(first));
}

DogSymbol *dog_symbol_of_type(const DogChecker *checker, const DogType *type) {
    const DogMapValue *entry = dog_map_find_word(&checker->type_symbols, type->id);
    return entry == NULL ? NULL : entry->pointer;
}

DogSymbol *dog_namespace_find(const DogNamespace *names, const DogName *name) {
    const DogMapValue *entry = dog_map_find_word(&names->by_name, name->index);
    return entry == NULL ? NULL : entry->pointer;
}

DogSymbol *dog_namespace_find_in_file(const DogSourceFile *file, const DogName *name) {
    for (; file != NULL; file = file->outer) {
        DogSymbol *symbol = dog_namespace_find(&file->names, name);
        if (symbol != NULL) return symbol;
    }
    return NULL;
}

void dog_namespace_add(DogChecker *checker, DogNamespace *names, DogSymbol *symbol) {
    if (symbol->name == NULL) return;
    DogMapValue *entry = dog_map_enter_word(checker->arena, &names->by_name, symbol->name->index);
    if (entry->pointer != NULL) {
        dog_symbol_report_repeat(checker, symbol, entry->pointer);
        return;
    }
    entry->pointer = symbol;
    DOG_PUSH(checker->arena, &names->symbols, symbol);
}

const char *dog_namespace_suggest(DogChecker *checker, const DogNamespace *names,
                                  const DogName *name) {
    if (!dog_sema_is_heard(checker)) return "";
    DogSuggestion suggestion = dog_suggestion_for(dog_name_text(name));
    for (uint32_t i = 0; i < names->symbols.count; i++) {
        const DogSymbol *symbol = names->symbols.items[i];
        if (symbol->is_pub || symbol->file == checker->file) {
            dog_suggestion_consider(&suggestion, dog_name_text(symbol->name));
        }
    }
    return dog_sema_offer(checker, suggestion.best.bytes);
}

DogSymbol *dog_namespace_import(DogChecker *checker, const DogSymbol *module, DogAstName name) {
    dog_index_search(checker, name.span, DOG_LOOKUP_MEMBER, &module->members->symbols);
    DogSymbol *symbol = dog_namespace_find(module->members, name.name);
    if (symbol == NULL) {
        if (module->module != NULL && dog_ast_name_was_skipped(module->module->ast, name.name)) {
            return NULL;
        }
        const char *text = name.name->bytes;
        bool is_everywhere = dog_namespace_find(&checker->builtins, name.name) != NULL;
        dog_sema_error(checker, name.span, "module '%s' has no '%s'%s", module->name->bytes, text,
                       is_everywhere ? ""
                                     : dog_namespace_suggest(checker, module->members, name.name));
        if (is_everywhere) dog_sema_advise(checker, "'%s' needs no module: write it alone", text);
        return NULL;
    }
    if (!symbol->is_pub) {
        dog_sema_error(checker, name.span, "'%s' is private to module '%s'", name.name->bytes,
                       module->name->bytes);
        dog_symbol_note(checker, symbol);
        if (symbol->kind != DOG_SYMBOL_MODULE) {
            dog_sema_advise(checker, "mark it 'pub' to show it to importers");
        }
        return NULL;
    }
    dog_symbol_use(checker, symbol, name.span);
    return symbol;
}
