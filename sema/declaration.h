// sema/declaration.h: checking one file.
#ifndef DOG_SEMA_DECLARATION_H
#define DOG_SEMA_DECLARATION_H

#include "sema/checker.h"

// Checks all the declarations of the file in hand, whose imports are checked and declared.
void dog_check_declarations(DogChecker *checker);

#endif
