// sema/unit.h: groups a function's out-of-line code into units, and puts those in order.
#ifndef DOG_SEMA_UNIT_H
#define DOG_SEMA_UNIT_H

#include "sema/checker.h"

// For the body in hand, whose jumps are resolved. Reports cycles, and interrupt code that could
// suspend. Gives every piece, label and variable its unit.
void dog_check_units(DogChecker *checker);

#endif
