// support/allocator.c: the allocator of a host that supplies none.
#include "support/allocator.h"

#include <stdlib.h>

static void *resize_with_libc(void *context, void *block, size_t old_size, size_t new_size) {
    (void)context;
    (void)old_size;
    if (new_size != 0) return realloc(block, new_size);
    free(block);
    return NULL;
}

DogAllocator dog_allocator_default(void) { return (DogAllocator){resize_with_libc, NULL}; }
