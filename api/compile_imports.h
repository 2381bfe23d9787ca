// api/compile_imports.h: finding the sources that one compilation imports.
#ifndef DOG_API_COMPILE_IMPORTS_H
#define DOG_API_COMPILE_IMPORTS_H

#include "api/compile_meter.h"
#include "sema/sema.h"
#include "support/buffer.h"
#include "support/map.h"

// Set the first five, and leave the rest zero.
typedef struct DogImports {
    const DogCompileOptions *options;
    DogCompileMeter *meter; // is told of each source
    DogArena *arena;
    DogBuffer file; // the import that is being read; the owner frees it
    bool is_at_prompt;

    DogMap full_paths;    // of each import that was read from a folder, by its path from there
    DogMap linked;        // the DogFileOrigin of each file of the linked programs, by name
    const char *repeated; // a name that two of those have
    DogMap outers;        // at a prompt: by each link's name, the name of the one before, or NULL
} DogImports;

// Comes before the rest. Fails unless the options' `links` and `inside` make sense.
DogStatus dog_imports_check_links(DogVm *vm, DogImports *imports);

// A DogImportResolver and a DogLinkFinder, whose context is the DogImports.
DogSource *dog_imports_resolve(void *context, DogArena *arena, const char *path,
                               const char **reason);
DogLinkedSource dog_imports_find_link(void *context, DogArena *arena, const char *name,
                                      const char **reason);

// Gives the path that an import was opened by, or else its `path` from an import root.
const char *dog_imports_opened_path(const DogImports *imports, const char *path);

#endif
