// sema/foreign.h: the types of a loaded program, as the checker's own.
#ifndef DOG_SEMA_FOREIGN_H
#define DOG_SEMA_FOREIGN_H

#include "sema/checker.h"

// Gives NULL for NULL. Reports a declared type that no file so far has, and gives an invalid one.
const DogType *dog_foreign_type(DogChecker *checker, const DogType *foreign);
const DogType **dog_foreign_types(DogChecker *checker, const DogType *const *foreign,
                                  uint32_t count);

#endif
