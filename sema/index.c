// sema/index.c: fills an editor's index. A muted trial is done again in earnest, so it is ignored.
#include "sema/index.h"

#include "sema/function.h"

static DogIndex *index_of(const DogChecker *checker) {
    return checker->is_muted ? NULL : checker->options->index;
}

void dog_index_mention(DogChecker *checker, const DogSymbol *symbol, DogSpan span,
                       bool is_declaration) {
    DogIndex *index = index_of(checker);
    if (index == NULL || symbol->name == NULL) return;
    DOG_PUSH(checker->arena, &index->mentions,
             (DogMention){symbol, checker->file, span, is_declaration});
}

void dog_index_call(DogChecker *checker, DogCallee callee) {
    DogIndex *index = index_of(checker);
    if (index == NULL || !checker->file->is_entry) return;
    DOG_PUSH(checker->arena, &index->callees, callee);
}

bool dog_index_search(DogChecker *checker, DogSpan span, DogLookup lookup,
                      const DogSymbols *symbols) {
    DogIndex *index = index_of(checker);
    if (index == NULL || !checker->file->is_entry) return false;
    if (index->cursor < span.start || index->cursor >= span.end) return false;
    if (index->lookup == DOG_LOOKUP_NONE) index->lookup = lookup;
    // From last to first, because a later local hides an earlier one.
    for (uint32_t i = symbols->count; i-- > 0;) {
        DOG_PUSH(checker->arena, &index->candidates, symbols->items[i]);
    }
    return true;
}

void dog_index_search_scopes(DogChecker *checker, DogSpan span, DogLookup lookup) {
    if (lookup == DOG_LOOKUP_VALUE) {
        if (!dog_index_search(checker, span, lookup, &checker->visible)) return;
        const DogSymbol *owner = checker->body->owner;
        if (owner != NULL) dog_index_search(checker, span, lookup, &owner->members->symbols);
    }
    if (!dog_index_search(checker, span, lookup, &checker->file->names.symbols)) return;
    for (const DogSourceFile *file = checker->file->outer; file != NULL; file = file->outer) {
        dog_index_search(checker, span, lookup, &file->names.symbols);
    }
    dog_index_search(checker, span, lookup, &checker->builtins.symbols);
}

// `join` is only for arrays of strings, for example.
static bool takes_receiver(const DogBuiltin *first, const DogType *receiver) {
    for (const DogBuiltin *row = first; row != NULL; row = dog_builtin_next_overload(row)) {
        DogBuiltinCall call = dog_builtin_call(row);
        if (dog_builtin_match(&call, 0, receiver)) return true;
    }
    return false;
}

bool dog_index_offers(const DogIndex *index, const DogSymbol *symbol) {
    const char *name = symbol->name->bytes;
    bool is_made_up = strstr(name, DOG_INDEX_PLACEHOLDER) != NULL || strchr(name, '?') != NULL;
    if (is_made_up) return false;
    switch (index->lookup) {
    case DOG_LOOKUP_TYPE:
        return symbol->kind == DOG_SYMBOL_TYPE || symbol->kind == DOG_SYMBOL_MODULE;
    case DOG_LOOKUP_PROPERTY:
        return symbol->kind == DOG_SYMBOL_FIELD || symbol->kind == DOG_SYMBOL_VARIABLE;
    case DOG_LOOKUP_MEMBER:
        if (index->receiver == NULL || symbol->builtin == NULL) return symbol->is_pub;
        return takes_receiver(symbol->builtin, index->receiver);
    default: return symbol->role != DOG_ROLE_SELF; // which is among the keywords
    }
}
