// support/sort.h: sorting for work in an arena. qsort will not do, as it may call malloc.
#ifndef DOG_SUPPORT_SORT_H
#define DOG_SUPPORT_SORT_H

#include "support/arena.h"

// Takes qsort's arguments. Items that compare equal keep their order.
void dog_sort(DogArena *scratch, void *items, size_t count, size_t item_size,
              int (*compare)(const void *first, const void *second));

#endif
