// stdlib/set.h: the names of a record's members, for `properties` and for the host.
#ifndef DOG_STDLIB_SET_H
#define DOG_STDLIB_SET_H

#include "vm/slot.h"

// Makes an array, of the type `strings`, that names the record's fields and then the keys of
// `named`, which may be NULL. Of a module's variables it has the `pub` ones. Returns NULL after a
// halt.
DogArray *dog_list_names(DogVm *vm, const DogType *strings, const DogType *record,
                         const DogTable *named);

#endif
