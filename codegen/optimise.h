// codegen/optimise.h: the optimiser, which rewrites the IR and changes nothing that a script sees.
#ifndef DOG_CODEGEN_OPTIMISE_H
#define DOG_CODEGEN_OPTIMISE_H

#include "codegen/ir.h"

// Every function arrives tidied.
void dog_optimise(DogIrProgram *program);

// The last pass, for a function whose instructions have been selected. It leaves it to be tidied.
void dog_optimise_jumps(DogIrProgram *program, DogIrFunction *function, DogArena *scratch);

#endif
