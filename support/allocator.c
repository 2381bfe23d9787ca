// support/allocator.c: the allocator of a host that supplies none.
#include "support/allocator.h"

#include <stdlib.h>
#include <sys/mman.h>

// Touching fresh memory for the first time, one small page after another, is a third of the time
// that a large compilation takes. The advice is only a hint, and may be refused. No alignment is
// asked for, since glibc seldom reuses such blocks once they are freed, and the process would grow.
static void *take_large(size_t size) {
    char *block = malloc(size);
#ifdef MADV_HUGEPAGE
    if (block == NULL) return NULL;
    size_t skipped = dog_to_huge_page(block);
    size_t whole_pages = (size - skipped) / DOG_HUGE_PAGE;
    if (whole_pages != 0) madvise(block + skipped, whole_pages * DOG_HUGE_PAGE, MADV_HUGEPAGE);
#endif
    return block;
}

static void *resize_with_libc(void *, void *block, size_t, size_t new_size) {
    if (block == NULL && new_size >= DOG_HUGE_PAGE) return take_large(new_size);
    if (new_size != 0) return realloc(block, new_size);
    free(block);
    return NULL;
}

DogAllocator dog_allocator_default(void) { return (DogAllocator){resize_with_libc, NULL}; }
