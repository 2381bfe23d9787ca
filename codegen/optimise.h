// codegen/optimise.h: the optimiser, which rewrites the IR and changes nothing that a script sees.
#ifndef DOG_CODEGEN_OPTIMISE_H
#define DOG_CODEGEN_OPTIMISE_H

#include "codegen/ir.h"

// Every function arrives tidied.
void dog_optimise(DogIrProgram *program);

#endif
