// cli/cache.h: the user's folder of shared objects, by the hash of what they were made from.
//
// An entry appears by a rename and never changes, so runs need no lock. A cache that cannot be used
// is not an error: each run then compiles anew.
#ifndef DOG_CLI_CACHE_H
#define DOG_CLI_CACHE_H

#include "cli/toolchain.h"

typedef struct DogCache {
    DogPath folder, entry;
    uint64_t key[2];
} DogCache;

// Makes the folder if need be. Returns false if there is none that the user alone can write to.
bool dog_cache_open(DogCache *cache, DogText identity);

// Whether the entry is there and whole. If so, it now counts as the last to be used.
bool dog_cache_has_entry(const DogCache *cache);

// Makes a file of the cache's own file system the entry, and drops others to keep within bounds.
void dog_cache_add_entry(const DogCache *cache, const char *path);

#endif
