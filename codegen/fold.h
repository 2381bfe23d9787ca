// codegen/fold.h: constant folding and algebraic identities.
#ifndef DOG_CODEGEN_FOLD_H
#define DOG_CODEGEN_FOLD_H

#include "codegen/terms.h"

// Given an expression (dog_aliases_is_expression) and its inputs' values, returns the value that it
// surely has without throwing, or NULL. `right` is NULL if it has one input.
DogTerm *dog_fold(DogTerms *terms, const DogIrInstruction *instruction, DogTerm *left,
                  DogTerm *right);

// Turns an arithmetic instruction into a cheaper one with exactly the same result, if there is one.
void dog_fold_strength(DogIrProgram *program, DogIrInstruction *instruction);

DogTerm *dog_fold_truth(DogTerms *terms, bool truth);

#endif
