// api/make.h: building collections for the host. These work inside dog_host_run.
#ifndef DOG_API_MAKE_H
#define DOG_API_MAKE_H

#include "api/host.h"

// Makes an empty array, which a temporary keeps alive. Returns NULL after a halt.
DogArray *dog_make_array_of(DogVm *vm, const DogType *element, size_t capacity);

// Appends the table's keys to an array that has room for them.
void dog_make_add_keys(DogArray *array, const DogTable *table);

#endif
