// sema/scope.h: the scopes inside a function, and looking up a bare name.
#ifndef DOG_SEMA_SCOPE_H
#define DOG_SEMA_SCOPE_H

#include "sema/symbol.h"

// A scope outlives its closing, because jumps are resolved at the end of their function.
struct DogScope {
    DogScope *parent;
    const DogAstScope *ast;        // its statements, or NULL
    uint32_t opened_at, closed_at; // by the checker's clock
    uint32_t first_visible;
    DogSymbol *outer_variable; // the body's newest variable when it was opened
};

void dog_scope_open(DogChecker *checker, const DogAstScope *ast);
void dog_scope_close(DogChecker *checker);

static inline bool dog_scope_holds(const DogScope *scope, uint32_t time) {
    return scope->opened_at < time && time < scope->closed_at;
}

// Declares the symbol in the innermost scope, and reports it if that has the name already.
void dog_scope_add(DogChecker *checker, DogSymbol *symbol);

// Looks in the open scopes, the enclosing type, the module and the built-ins, or reports the name
// and returns NULL. `hint` is the type that is expected there, or NULL; it only improves the error.
DogSymbol *dog_scope_find(DogChecker *checker, DogAstName name, bool is_called,
                          const DogType *hint);

// The local that the name means here, or NULL.
DogSymbol *dog_scope_find_local(const DogChecker *checker, const DogName *name);

// Looks for a type or a kind of error, which scopes do not hide. `what` is "type" or the like.
// Reports anything else, and returns NULL.
DogSymbol *dog_scope_find_type(DogChecker *checker, const DogAstQualified *name, const char *what);

#endif
