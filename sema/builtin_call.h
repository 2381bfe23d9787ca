// sema/builtin_call.h: calls of built-in functions and methods.
#ifndef DOG_SEMA_BUILTIN_CALL_H
#define DOG_SEMA_BUILTIN_CALL_H

#include "sema/path.h"

DogExpression *dog_check_builtin_call(DogChecker *checker, const DogPath *callee,
                                      const DogAstSuffix *call);

// Makes a call from operands that are known to be right. `result` is NULL if there is none.
DogExpression *dog_sema_call_builtin(DogChecker *checker, DogBuiltinId id, const DogType *result,
                                     uint32_t offset, DogExpressions operands);

// Adds to the latest error the signature of each row that has this one's name.
void dog_sema_advise_builtin(DogChecker *checker, const DogBuiltin *first);

static inline bool dog_sema_is_builtin_call(const DogExpression *node, DogBuiltinId id) {
    return node->kind == DOG_EXPRESSION_CALL_BUILTIN && node->call.builtin == id;
}

#endif
