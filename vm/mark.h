// vm/mark.h: the marking half of a cycle. Work is counted as in vm/page.h.
#ifndef DOG_VM_MARK_H
#define DOG_VM_MARK_H

#include "vm/heap.h"

// Unmarks every object, marks the roots and turns the barrier on.
void dog_mark_begin(DogVm *vm);

// Scans the objects on the stack of greys, none of which is new.
int64_t dog_mark_greys(DogVm *vm, int64_t units);

// Does the same, and then finds any greys that were lost.
int64_t dog_mark_advance(DogVm *vm, int64_t units);

// Turns the barrier off and gives back the stack of greys.
void dog_mark_end(DogHeap *heap);

#endif
