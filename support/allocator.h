// support/allocator.h: calls on the host's allocator hook.
#ifndef DOG_SUPPORT_ALLOCATOR_H
#define DOG_SUPPORT_ALLOCATOR_H

#include "dog.h"

// The default allocator asks the system to back a block of at least this size with huge pages.
enum { DOG_HUGE_PAGE = 2 * 1024 * 1024 };

// The bytes from an address up to the start of a huge page.
static inline size_t dog_to_huge_page(void *address) { return -(uintptr_t)address % DOG_HUGE_PAGE; }

// malloc, realloc and free.
DogAllocator dog_allocator_default(void);

static inline void *dog_allocator_resize(const DogAllocator *allocator, void *block,
                                         size_t old_size, size_t new_size) {
    return allocator->resize(allocator->context, block, old_size, new_size);
}

// `size` is not 0. Returns NULL on failure.
static inline void *dog_allocator_take(const DogAllocator *allocator, size_t size) {
    return dog_allocator_resize(allocator, NULL, 0, size);
}

static inline void dog_allocator_free(const DogAllocator *allocator, void *block, size_t size) {
    if (block != NULL) dog_allocator_resize(allocator, block, size, 0);
}

#endif
