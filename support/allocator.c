// support/allocator.c: the allocator of a host that supplies none.
#include "support/allocator.h"

#include <stdlib.h>
#include <sys/mman.h>

// Touching fresh memory for the first time, one small page after another, is a third of the time
// that a large compilation takes. The advice is only a hint, and may be refused.
static void *take_large(size_t size) {
#ifdef MADV_HUGEPAGE
    void *block = NULL;
    if (posix_memalign(&block, DOG_HUGE_PAGE, size) != 0) return NULL;
    (void)madvise(block, size - size % DOG_HUGE_PAGE, MADV_HUGEPAGE);
    return block;
#else
    return malloc(size);
#endif
}

static void *resize_with_libc(void *, void *block, size_t, size_t new_size) {
    if (block == NULL && new_size >= DOG_HUGE_PAGE) return take_large(new_size);
    if (new_size != 0) return realloc(block, new_size);
    free(block);
    return NULL;
}

DogAllocator dog_allocator_default(void) { return (DogAllocator){resize_with_libc, NULL}; }
