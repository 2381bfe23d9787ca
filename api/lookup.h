// api/lookup.h: finding what loaded programs declare.
//
// A name is that of the entry file's declaration, or has an import's name and a dot before it.
#ifndef DOG_API_LOOKUP_H
#define DOG_API_LOOKUP_H

#include "api/host.h"

// Finds a `pub` type or an extern class by name, or any other type that the program uses by its
// spelling. Only the first search for each text takes long.
DogStatus dog_lookup_type(DogVm *vm, const DogProgram *program, const char *text,
                          const DogType **type);

// Returns NULL if there is none.
const DogType *dog_lookup_error_kind(const DogVm *vm, const char *name);

// The index of the record's field of this name, or DOG_NONE.
uint32_t dog_lookup_field_index(const DogType *record, DogText name);

#endif
