// vm/link.h: joining a module's linked files to those of programs that are already loaded.
//
// The verifier judged the module's code by the module's own account of the linked types and
// functions. Linking shows that account to be true, so the verifier's promise still holds.
#ifndef DOG_VM_LINK_H
#define DOG_VM_LINK_H

#include "vm/program.h"

// Maps the name of each file of `links`, which ends in NULL or is NULL, to its DogFileOrigin.
// Returns a name that two different files have, or NULL.
const char *dog_link_gather(DogArena *arena, DogProgram *const *links, DogMap *files);

// Everything here that fails writes the cause to `reason`, and returns false or NULL.
typedef struct DogLinker {
    DogArena *scratch;
    DogProgram *program; // that is being loaded
    DogBuffer *reason;
    DogMap origins;      // of the module's linked files, by name
    DogMap indexed;      // the programs whose declarations have been listed
    DogMap declarations; // see `enter`
} DogLinker;

// Fills in the program's `origins`.
bool dog_link_files(DogLinker *linker, DogProgram *const *links);

// Whether a linked file declares this type of the module.
bool dog_link_owns_type(const DogLinker *linker, const DogType *type);

// Gives the VM's type of that name and kind.
const DogType *dog_link_find_type(DogLinker *linker, const DogType *type);

// Once the program has all its types: checks the members of the linked ones, and finds the routines
// of the linked functions.
bool dog_link_finish(DogLinker *linker);

#endif
