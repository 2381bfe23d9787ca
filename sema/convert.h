// sema/convert.h: conversions, implicit and explicit, and what to say when there is none.
#ifndef DOG_SEMA_CONVERT_H
#define DOG_SEMA_CONVERT_H

#include "sema/checker.h"

// Whether a `from` converts to a `to` implicitly.
bool dog_sema_converts(const DogType *from, const DogType *to);

// Converts the value implicitly. If it cannot, reports that at `span` and gives an invalid node.
DogExpression *dog_check_conversion(DogChecker *checker, DogExpression *value, const DogType *type,
                                    DogSpan span);

// Adds to the latest error how the expression at `span`, a `from`, might be made into a `to`.
void dog_sema_advise_conversion(DogChecker *checker, const DogType *from, const DogType *to,
                                DogSpan span);

// If the value is a byte of a string where a string is wanted, adds that to the latest error and
// returns true. `str` would give the byte's digits.
bool dog_sema_advise_byte(DogChecker *checker, const DogExpression *value, const DogType *to);

// If `type` is optional or any, adds to the latest error how to get at its value.
void dog_sema_advise_unwrapping(DogChecker *checker, const DogType *type, DogSpan span);

// `type(argument)`, for a number type or an enum.
DogExpression *dog_check_explicit_conversion(DogChecker *checker, const DogType *type,
                                             const DogAstExpression *argument, uint32_t offset);

// A chain of `as`.
DogExpression *dog_check_cast(DogChecker *checker, const DogAstExpression *ast);

#endif
