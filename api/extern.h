// api/extern.h: the functions and classes that the host supplies to scripts.
#ifndef DOG_API_EXTERN_H
#define DOG_API_EXTERN_H

#include "api/host.h"

// A DogImportFinder for externs.
bool dog_extern_find_function(DogVm *vm, const DogImport *import, DogHostRoutine *routine,
                              DogBuffer *reason);

// Whether the host has defined every extern class of the module. If not, `reason` says which.
bool dog_extern_check_classes(const DogVm *vm, const DogModule *module, DogBuffer *reason);

void *dog_extern_pointer(const DogObject *object);
void dog_extern_finalise(DogVm *vm, DogObject *dead);

#endif
