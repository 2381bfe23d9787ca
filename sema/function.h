// sema/function.h: functions, their bodies and their variables.
#ifndef DOG_SEMA_FUNCTION_H
#define DOG_SEMA_FUNCTION_H

#include "sema/symbol.h"

typedef struct DogPiece DogPiece;
typedef struct DogLoopInfo DogLoopInfo;

// Anything that is called or has code: a function, method, prototype, extern, closure, handler,
// test or initialiser.
struct DogRoutine {
    DogCheckedFunction *function; // NULL for a prototype and an extern
    const DogImport *import;      // of an extern
    DogSignature signature;       // without the receiver and captures; its parts may be invalid
    const DogAstFunction *ast;    // one is made up for a handler, a test and a field's initialiser
    const DogSymbol *owner;       // the type whose members it sees, or NULL
    const DogType *receiver;      // or NULL
    bool infers_results;          // a `=>` closure whose results are its body's
    bool is_checked;
};

// A variable of one function. Every DogLocal is the start of one of these.
typedef struct DogBinding {
    DogLocal local;
    DogSymbol *symbol; // for a capture, the captured variable's
    DogBody *body;
    DogPiece *piece; // the out-of-line code that declares it, or NULL
} DogBinding;

// The function whose code is in hand.
struct DogBody {
    DogBody *parent; // of a closure
    DogRoutine *routine;
    const DogSymbol *owner;
    DogLocal *receiver;
    DogScope *scope; // that of the statements directly in the body
    DogLocals captures;
    DogMap capture_by_time; // from a symbol's `declared_at`
    DogLocal *own_closure;  // of a local function that uses its own name as a value

    DogLoopInfo *loop;
    uint32_t try_depth, finally_depth;
    DogSymbol *newest_variable; // of those in scope here
    DogSymbol *newest_shared;
    const char *sharing_ender; // what ended the shared variables, such as "label"; or NULL
    DogSpan sharing_end;
    DogPiece *piece; // the out-of-line code in hand, or NULL
    DOG_LIST(DogPiece *) pieces;
    DogNamespace labels;
    DOG_LIST(struct DogJump) jumps;
};

static inline DogBinding *dog_binding_of(DogLocal *local) { return (DogBinding *)local; }

// Makes a function of the file in hand, and adds it to the program unless that is discarding.
DogCheckedFunction *dog_function_new(DogChecker *checker, DogFunctionKind kind, const char *name,
                                     DogSpan span);
void dog_function_keep(DogChecker *checker, DogCheckedFunction *function);

// The type of the routine's function, which takes its receiver first.
const DogType *dog_function_type_of(DogChecker *checker, const DogRoutine *routine);

// Gives the routine its function, and puts its body on the list of those to check, unless the
// file is linked.
void dog_function_define(DogChecker *checker, DogRoutine *routine, DogFunctionKind kind,
                         const char *name, DogSpan span);

// Between these two, the routine's is the body in hand, with a scope open.
void dog_function_enter(DogChecker *checker, DogRoutine *routine);
void dog_function_leave(DogChecker *checker);

void dog_check_body(DogChecker *checker, DogRoutine *routine);

// Declares a variable in the innermost scope.
DogLocal *dog_function_declare(DogChecker *checker, DogAstName name, const DogType *type,
                               DogRole role);

// Makes a variable of `body` that no scope holds.
DogLocal *dog_function_add_local(DogChecker *checker, DogBody *body, DogSymbol *symbol);

#endif
