// cli/sources.h: the source files that a PATH operand stands for.
#ifndef DOG_CLI_SOURCES_H
#define DOG_CLI_SOURCES_H

#include "support/list.h"

typedef struct DogSources {
    DogArena arena;
    DOG_LIST(const char *) list;
} DogSources;

// Lists the .dog files in or below a folder, in the order of their names' bytes. Hidden entries and
// symbolic links below it are passed over. Any other path is listed as it is. Returns an exit
// status, having reported each folder that cannot be read. Either way the caller frees the list.
int dog_sources_find(DogSources *sources, const char *path);
void dog_sources_free(DogSources *sources);

#endif
