// sema/unknown.h: the errors for a bare name that nothing declares.
//
// Neither says anything of a name in text that the parser gave up on.
#ifndef DOG_SEMA_UNKNOWN_H
#define DOG_SEMA_UNKNOWN_H

#include "sema/checker.h"

// `hint` is the type that is expected there, or NULL.
void dog_unknown_report_name(DogChecker *checker, DogAstName name, const DogType *hint);

// `what` is "type" or the like.
void dog_unknown_report_type(DogChecker *checker, DogAstName name, const char *what);

#endif
