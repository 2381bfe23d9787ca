// sema/sema.h: from an entry file to a checked program.
#ifndef DOG_SEMA_SEMA_H
#define DOG_SEMA_SEMA_H

#include "sema/program.h"
#include "support/diagnostic.h"

// Finds the file that an import names. `path` is relative to an import root: "ai/path.dog".
// Returns its source, made in `arena`, or NULL. It may then set `*reason`, if the cause is not
// simply that there is no such file. It runs as protected work, and is asked once for each path.
typedef DogSource *(*DogImportResolver)(void *context, DogArena *arena, const char *path,
                                        const char **reason);

// A file of a loaded program. Its source is read for its declarations alone.
typedef struct DogLinkedSource {
    DogSource *source;
    const char *outer;        // the name of the linked file that it was compiled inside, or NULL
    const DogType *variables; // as its module has them, so that no initialiser need be checked
    // NULL, or the values of all its constants in the order declared, so that none is worked out.
    const DogConstant *constants;
} DogLinkedSource;

// Finds the linked file that an import would call `name`, or gives a NULL source. It runs as
// protected work, and is asked before the resolver. It may set `*reason`, as a resolver may.
typedef DogLinkedSource (*DogLinkFinder)(void *context, DogArena *arena, const char *name,
                                         const char **reason);

// An expression for a debugger. The entry file is `let _ = CLOSURE;`, where the closure has no
// parameters. Its body is checked as that of a function named DOG_PROBE_NAME which takes these. If
// the first is `self`, the function is a method. The types may be of any table.
typedef struct DogProbe {
    uint32_t count;
    const char *const *names;
    const DogType *const *types;
} DogProbe;

#define DOG_PROBE_NAME "<expression>"

typedef enum DogTestMode {
    DOG_TESTS_SKIP,  // their bodies are only parsed
    DOG_TESTS_CHECK, // they are checked, and left out of the program
    DOG_TESTS_KEEP,  // the entry file's become functions of kind DOG_FUNCTION_TEST
} DogTestMode;

// The statements of a snippet (see parser/parser.h) run as its file's initialiser.
typedef enum DogEntryForm {
    DOG_ENTRY_MODULE,
    DOG_ENTRY_SNIPPET,
    DOG_ENTRY_PROMPT, // a snippet that prints the value of each expression that stands alone
} DogEntryForm;

typedef enum DogWarningMode {
    DOG_WARN_NOWHERE,
    DOG_WARN_IN_ENTRY,
    DOG_WARN_EVERYWHERE,
} DogWarningMode;

typedef struct DogIndex DogIndex;
typedef DOG_LIST(DogConstant) DogDeclaredConstants;

typedef struct DogSemaOptions {
    DogImportResolver resolve; // NULL if only standard modules can be imported
    DogLinkFinder find_link;   // NULL if nothing is linked
    void *resolve_context;     // for both
    // A linked file, all of whose names the entry file sees bare unless it shadows them; or NULL.
    const char *inside;
    const DogProbe *probe; // or NULL
    DogEntryForm entry_form;
    bool needs_main;
    DogTestMode tests;
    DogWarningMode warnings;
    DogIndex *index;                 // to be filled for an editor, or NULL; see sema/index.h
    DogDeclaredConstants *constants; // to be filled with those of the entry file, or NULL
    // The standard modules that may not be imported, as names that end with a NULL; or just NULL.
    const char *const *forbidden_modules;
} DogSemaOptions;

// Parses and checks `entry` and all that it imports, as protected work in `arena`. Returns NULL if
// there are errors, each of which is then in `diagnostics`.
const DogCheckedProgram *dog_sema_check(DogArena *arena, DogDiagnostics *diagnostics,
                                        DogSource *entry, const DogSemaOptions *options);

#endif
