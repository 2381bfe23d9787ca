// api/load.h: the programs that the host has loaded into a VM.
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

// Whether the innermost callback is an extern function that this program has called.
bool dog_load_is_calling(const DogVm *vm, const DogProgram *program);

// Checks that the program is this VM's. NULL stands for the one whose extern function is running.
// Returns NULL after describing the misuse.
DogLoad *dog_load_of(DogVm *vm, const DogProgram *program);

#endif
