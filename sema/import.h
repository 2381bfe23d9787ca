// sema/import.h: finding, parsing and ordering the files of a program.
#ifndef DOG_SEMA_IMPORT_H
#define DOG_SEMA_IMPORT_H

#include "sema/checker.h"

// Checks `entry` and all that it imports, each file after its imports. The entry file is then the
// file in hand.
void dog_check_files(DogChecker *checker, DogSource *entry);

#endif
