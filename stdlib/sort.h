// stdlib/sort.h: sorting, for the built-ins that give sorted results.
#ifndef DOG_STDLIB_SORT_H
#define DOG_STDLIB_SORT_H

#include "vm/slot.h"

// Sorts an array whose elements have `<`. The caller keeps it alive. Returns false after a halt.
bool dog_sort_upward(DogVm *vm, DogArray *array);

#endif
