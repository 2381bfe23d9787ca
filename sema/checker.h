// sema/checker.h: the state that all of sema shares, and how it reports errors.
//
// Files are checked one at a time, each after those it imports. Whatever is found faulty gets
// dog_type_invalid, which every rule accepts in silence, so one mistake gives one error. A type
// with an invalid part is itself invalid.
#ifndef DOG_SEMA_CHECKER_H
#define DOG_SEMA_CHECKER_H

#include "parser/ast.h"
#include "sema/sema.h"

typedef struct DogSymbol DogSymbol;
typedef struct DogScope DogScope;
typedef struct DogBody DogBody;
typedef struct DogGlobal DogGlobal;
typedef struct DogRecordInfo DogRecordInfo;
typedef struct DogRoutine DogRoutine;

typedef DOG_LIST(DogSymbol *) DogSymbols;
typedef DOG_LIST(const DogType *) DogTypeList;

// The names of a module, or the members of a type.
typedef struct DogNamespace {
    DogMap by_name;
    DogSymbols symbols; // in the order of declaration
} DogNamespace;

typedef enum DogProgress { DOG_NOT_STARTED, DOG_IN_PROGRESS, DOG_FINISHED } DogProgress;

typedef struct DogSourceFile {
    const char *name, *path;
    DogSource *source;  // NULL, like `ast`, if it could not be read
    const char *reason; // why not, if more is known than that it is missing
    const DogAstModule *ast;
    DogProgress progress;
    uint32_t imports_done;
    uint32_t index; // in the program's files, once its imports are finished
    bool is_entry;
    bool is_linked;
    const DogType *linked_variables;     // a type of the loaded module
    const DogConstant *linked_constants; // those yet to be adopted, or NULL to work them out
    const char *outer_name;      // of the file whose names it sees bare, until that is found
    struct DogSourceFile *outer; // that file, or NULL
    DogNamespace names;
    DogSymbols variables;             // by field number
    struct DogGlobals *loose_globals; // of a snippet, whose statements initialise them
} DogSourceFile;

// A table type whose key cannot be judged before structs are laid out.
typedef struct DogPendingKey {
    const DogType *type;
    DogSpan span;
} DogPendingKey;

typedef struct DogChecker {
    DogArena *arena;
    DogArena *scratch; // for syntax trees, scopes and symbols, which the checked program outlives
    DogDiagnostics *diagnostics;
    const DogSemaOptions *options;
    DogCheckedProgram *program;
    DogTypeTable *types;
    DogNames names;
    const DogName *self_name;

    DogNamespace builtins;
    DogMap builtin_owners; // "math" or "Array", to a DogNamespace
    size_t joined_bytes;   // taken so far for strings that constants join
    DogMap type_symbols;   // a declared type's id, to its symbol
    DogMap foreign_types;  // the address of another table's type, to the same type of this one
    DOG_LIST(DogSourceFile *) files;
    DOG_LIST(DogRecordInfo *) wanted_defaults; // structs whose default function has no body yet

    // The file in hand.
    DogSourceFile *file;
    DOG_LIST(DogRoutine *) routines; // whose bodies are still to be checked
    bool is_laid_out;
    DOG_LIST(DogPendingKey) pending_keys;
    struct DogGlobals *globals; // while its constants and variables are being worked out

    // The code in hand.
    DogBody *body;
    DogScope *scope;
    DogSymbols innermost; // by a name's index: the local that it means here, or NULL
    DogSymbols visible;   // the locals of all open scopes, oldest first
    uint32_t clock;       // ticks at each scope, declaration and jump, to compare their places
    bool is_muted;        // a trial run: nothing is reported or recorded
    bool is_discarding;   // new functions are left out of the program
} DogChecker;

extern const DogType dog_type_invalid;

static inline bool dog_sema_is_invalid(const DogType *type) { return type == &dog_type_invalid; }

static inline const char *dog_sema_name_text(DogAstName name) {
    return name.name == NULL ? "" : name.name->bytes;
}

// The one byte at `offset`, for an error that has only a checked node to point at.
static inline DogSpan dog_sema_point(uint32_t offset) { return (DogSpan){offset, offset + 1}; }

// The span of the keyword that starts a statement of the file in hand.
static inline DogSpan dog_sema_first_word(const DogChecker *checker, const DogAstStatement *ast) {
    return dog_ast_first_word(checker->file->source, ast->span);
}

static inline const char *dog_sema_plural(uint32_t count) { return count == 1 ? "" : "s"; }

// Reports an error in the file in hand.
void dog_sema_error(DogChecker *checker, DogSpan span, const char *pattern, ...) DOG_PRINTF(3, 4);

// These add to the latest error: a note at a place in the file in hand, or advice with no place.
void dog_sema_note(DogChecker *checker, DogSpan span, const char *pattern, ...) DOG_PRINTF(3, 4);
void dog_sema_advise(DogChecker *checker, const char *pattern, ...) DOG_PRINTF(2, 3);

// Whether an error would be shown, and so is worth a search for advice.
bool dog_sema_is_heard(const DogChecker *checker);

// Returns "; did you mean 'x'?" to end a message with, or "" if `meant` is NULL.
const char *dog_sema_offer(DogChecker *checker, const char *meant);

const char *dog_sema_type_text(DogChecker *checker, const DogType *type);

// The source text of `span` if it is short and on one line, else `otherwise`.
const char *dog_sema_quote(DogChecker *checker, DogSpan span, const char *otherwise);

#endif
