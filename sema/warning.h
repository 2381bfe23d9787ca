// sema/warning.h: code that is legal, but is most likely a slip.
//
// These do nothing unless the options ask for warnings about the file in hand.
#ifndef DOG_SEMA_WARNING_H
#define DOG_SEMA_WARNING_H

#include "sema/checker.h"

// For a local, as its scope closes.
void dog_warn_if_unused(DogChecker *checker, const DogSymbol *symbol);

// For the imports and variables of a file that has been checked.
void dog_warn_about_file(DogChecker *checker);

// For the statement after `barrier`, which cannot complete. Returns true if it is unreachable.
bool dog_warn_if_unreachable(DogChecker *checker, const DogAstStatement *statement,
                             const DogAstStatement *barrier);

// For the out-of-line code of the body in hand, once its jumps are resolved.
void dog_warn_about_pieces(DogChecker *checker);

#endif
