// support/sort.c: a merge sort from the bottom up, which needs no C stack.
#include "support/sort.h"

typedef struct Merge {
    char *items, *spare;
    size_t item_size;
    int (*compare)(const void *first, const void *second);
} Merge;

// Joins the two sorted runs that meet at `middle`. All three positions count bytes.
static void merge_runs(const Merge *merge, size_t start, size_t middle, size_t end) {
    memcpy(merge->spare, merge->items + start, middle - start);
    const char *left = merge->spare;
    const char *right = merge->items + middle;
    // Once the left run is used up, the rest of the right one is in place.
    for (char *out = merge->items + start; out != right; out += merge->item_size) {
        bool takes_right = right != merge->items + end && merge->compare(right, left) < 0;
        const char **source = takes_right ? &right : &left;
        memcpy(out, *source, merge->item_size);
        *source += merge->item_size;
    }
}

void dog_sort(DogArena *scratch, void *items, size_t count, size_t item_size,
              int (*compare)(const void *first, const void *second)) {
    if (count < 2) return;
    Merge merge = {items, dog_arena_take(scratch, count, item_size), item_size, compare};
    size_t size = count * item_size;
    for (size_t run = item_size; run < size; run *= 2) {
        for (size_t middle = run; middle < size; middle += 2 * run) {
            merge_runs(&merge, middle - run, middle, middle + run < size ? middle + run : size);
        }
    }
}
