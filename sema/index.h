// sema/index.h: what the checker learns about each name in the source, kept for an editor.
//
// An index is filled whether or not the program has errors, and lasts as long as the arena. The
// functions here do nothing unless the options ask for one.
#ifndef DOG_SEMA_INDEX_H
#define DOG_SEMA_INDEX_H

#include "sema/symbol.h"

// A place that declares or uses a symbol.
typedef struct DogMention {
    const DogSymbol *symbol;
    const DogSourceFile *file;
    DogSpan span;
    bool is_declaration;
} DogMention;

// What a call in the entry file calls.
typedef struct DogCallee {
    uint32_t bracket;        // the offset of the call's `(`
    const DogSymbol *symbol; // NULL for a value that has no name
    const DogType *type;     // of that value
} DogCallee;

// What the name at the cursor is expected to be.
typedef enum DogLookup {
    DOG_LOOKUP_NONE, // the checker looked for no name there
    DOG_LOOKUP_VALUE,
    DOG_LOOKUP_TYPE,
    DOG_LOOKUP_MEMBER,
    DOG_LOOKUP_ENUMERATOR,
    DOG_LOOKUP_PROPERTY,
    DOG_LOOKUP_LABEL,
} DogLookup;

// Set `cursor` and leave the rest zero.
struct DogIndex {
    uint32_t cursor; // an offset in the entry file, or DOG_NONE

    const DogSourceFile *entry;
    DOG_LIST(DogMention) mentions; // in all files, in the order of checking; built-ins come first
    DOG_LIST(DogCallee) callees;

    DogLookup lookup;
    DogSymbols candidates;   // all that was searched for the name at the cursor, nearest first
    const DogType *receiver; // whose members those are, or NULL
};

void dog_index_mention(DogChecker *checker, const DogSymbol *symbol, DogSpan span,
                       bool is_declaration);
void dog_index_call(DogChecker *checker, DogCallee callee);

// Says that the name at `span` is being sought among `symbols`. Returns whether it is the one at
// the cursor.
bool dog_index_search(DogChecker *checker, DogSpan span, DogLookup lookup,
                      const DogSymbols *symbols);

// The same for a bare name, which is sought in every place that a value or a type can come from.
void dog_index_search_scopes(DogChecker *checker, DogSpan span, DogLookup lookup);

// To learn what could stand at a cursor, put this there: a name that nothing declares.
#define DOG_INDEX_PLACEHOLDER "DogCompletionPlaceholder"

// Whether one of the index's candidates could really stand at its cursor.
bool dog_index_offers(const DogIndex *index, const DogSymbol *symbol);

#endif
