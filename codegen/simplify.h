// codegen/simplify.h: rewrites one block's instructions by what is known on entry to it.
#ifndef DOG_CODEGEN_SIMPLIFY_H
#define DOG_CODEGEN_SIMPLIFY_H

#include "codegen/terms.h"

// Leaves in `terms` what is known at the block's end. Returns whether it removed an edge, or made
// a call direct.
bool dog_simplify_block(DogTerms *terms, DogIrBlock *block);

#endif
