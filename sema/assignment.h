// sema/assignment.h: assignments, and what may be assigned.
#ifndef DOG_SEMA_ASSIGNMENT_H
#define DOG_SEMA_ASSIGNMENT_H

#include "sema/checker.h"

void dog_check_assignment(DogChecker *checker, const DogAstStatement *ast, DogBlock *block);

#endif
