// codegen/survey.h: what the optimiser learns of the whole program, and of each finished function.
#ifndef DOG_CODEGEN_SURVEY_H
#define DOG_CODEGEN_SURVEY_H

#include "codegen/pass.h"

// Gives the optimiser its summaries and file variables, in `arena`. Returns the indexes of all the
// functions, each after those that it calls or makes closures of, as far as recursion allows.
const uint32_t *dog_survey_program(DogOptimiser *optimiser, DogArena *arena);

// Completes the summary of the optimiser's function. Returns whether it calls itself.
bool dog_survey_function(DogOptimiser *optimiser);

#endif
