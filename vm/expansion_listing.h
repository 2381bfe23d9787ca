// vm/expansion_listing.h: what the VM really runs, as text.
#ifndef DOG_VM_EXPANSION_LISTING_H
#define DOG_VM_EXPANSION_LISTING_H

#include "vm/program.h"

// Expands the chosen functions of a loaded program, or all if `is_chosen` is NULL, and appends
// their steps beside their instructions.
DogStatus dog_expansion_list(DogVm *vm, DogProgram *program, const bool *is_chosen, DogBuffer *out);

#endif
