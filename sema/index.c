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
    dog_index_search(checker, span, lookup, &checker->file->names.symbols);
    dog_index_search(checker, span, lookup, &checker->builtins.symbols);
}
