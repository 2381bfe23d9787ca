// sema/call.h: calls of every kind.
#ifndef DOG_SEMA_CALL_H
#define DOG_SEMA_CALL_H

#include "sema/path.h"

// A call that is spawned does not suspend its caller.
DogExpression *dog_check_call(DogChecker *checker, const DogPath *callee, const DogAstSuffix *call,
                              bool is_spawned);

// Returns true if the call has `count` arguments, none of them named. Otherwise reports that, with
// a note at `callee` unless it is NULL, and checks the arguments for errors of their own.
bool dog_check_arity(DogChecker *checker, const DogAstSuffix *call, const char *name,
                     uint32_t count, const DogSymbol *callee);

// Checks the arguments of a call that has failed, for errors of their own. Gives an invalid node.
DogExpression *dog_check_stray_arguments(DogChecker *checker, const DogAstSuffix *call);

#endif
