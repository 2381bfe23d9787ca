// codegen/select.h: instruction selection, which gives the IR the shapes that a module may hold.
#ifndef DOG_CODEGEN_SELECT_H
#define DOG_CODEGEN_SELECT_H

#include "codegen/ir.h"

// Folds loads, stores and moves into their neighbours, and adds the moves that calls need.
// Afterwards the function is tidy, and fit only for emission.
void dog_select(DogIrProgram *program, DogIrFunction *function, DogArena *scratch);

#endif
