// api/load.h: finding what loaded programs declare.
//
// A name is that of the entry file's declaration, or has an import's name and a dot before it.
#ifndef DOG_API_LOAD_H
#define DOG_API_LOAD_H

#include "api/host.h"

// Checks that each of a list of programs, which may be NULL, is this VM's.
bool dog_load_check_links(DogVm *vm, DogProgram *const *links);

// dog_load_linked, without running the initialisers.
DogStatus dog_load_link(DogVm *vm, DogModule *module, DogProgram *const *links,
                        DogProgram **program);

// The rest of dog_load_linked.
DogStatus dog_load_initialise(DogVm *vm, DogProgram *program);

// Checks that the program is this VM's. NULL stands for the one whose extern function is running.
// Returns NULL after describing the misuse.
DogLoad *dog_load_of(DogVm *vm, const DogProgram *program);

// Finds a `pub` type or an extern class by name, or any other type that the program uses by its
// spelling. Only the first search for each text takes long.
DogStatus dog_load_find_type(DogVm *vm, const DogProgram *program, const char *text,
                             const DogType **type);

// Returns NULL if there is none.
const DogType *dog_load_find_error_kind(const DogVm *vm, const char *name);

// The index of the record's field of this name, or DOG_NONE.
uint32_t dog_load_field_index(const DogType *record, DogText name);

#endif
