// vm/expansion_listing.h: what the VM really runs, as text.
#ifndef DOG_VM_EXPANSION_LISTING_H
#define DOG_VM_EXPANSION_LISTING_H

#include "vm/program.h"

// Expands every function of a loaded program, and appends its steps under their instructions.
DogStatus dog_expansion_list(DogVm *vm, DogProgram *program, DogBuffer *out);

#endif
