// vm/page.h: the heap's memory: pages of equal cells, and their sweeping. Nothing here collects.
//
// The collector's work is counted in units, each about the cost of looking at one slot or one cell.
// A function that is given units returns how many it has left, which is more than 0 only if it has
// finished.
#ifndef DOG_VM_PAGE_H
#define DOG_VM_PAGE_H

#include "vm/heap.h"

// Resizes a block of the host's and counts it in `bytes`. NULL if the host or the cap refuses.
void *dog_pages_resize_block(DogHeap *heap, void *block, size_t old_size, size_t new_size);

// The same for the room of arrays, tables and the like. A sweep frees small ones by the thousand,
// which an allocator is slow to take and give back, so they are kept as spare pages are.
void *dog_pages_resize_pooled(DogHeap *heap, void *block, size_t old_size, size_t new_size);

// Returns a free cell, when the class has none in `free_cells`; NULL if there is no memory.
DogObject *dog_pages_take_cell(DogHeap *heap, uint32_t size_class, size_t size);

// Makes every page unswept.
void dog_pages_begin_sweep(DogHeap *heap);

// Frees the cells that do not have the heap's colour.
int64_t dog_pages_sweep(DogVm *vm, int64_t units);

// Gives spare pages and blocks back to the host until at most `keep` bytes of them are left.
int64_t dog_pages_trim(DogHeap *heap, size_t keep, int64_t units);

typedef void DogObjectVisitor(void *context, DogObject *object);

// Visits every marked object, while no sweep is under way.
void dog_pages_visit_marked(DogHeap *heap, DogObjectVisitor *visit, void *context);

// Visits, at any time, every object that refers to nothing that has been freed.
void dog_pages_visit_whole(DogHeap *heap, DogObjectVisitor *visit, void *context);

#endif
