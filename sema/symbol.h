// sema/symbol.h: one record for each declaration, and the namespaces that hold them.
#ifndef DOG_SEMA_SYMBOL_H
#define DOG_SEMA_SYMBOL_H

#include "sema/checker.h"

typedef enum DogSymbolKind {
    DOG_SYMBOL_INVALID,  // its declaration was faulty, and uses of it are accepted in silence
    DOG_SYMBOL_LOCAL,    // variable
    DOG_SYMBOL_CONSTANT, // constant; also a name of an enum
    DOG_SYMBOL_VARIABLE, // index: its field of the file's variables
    DOG_SYMBOL_FUNCTION, // routine
    DOG_SYMBOL_EXTERN,   // routine
    DOG_SYMBOL_METHOD,   // routine, index
    DOG_SYMBOL_FIELD,    // record, index; `routine` is its initialiser, if it has one
    DOG_SYMBOL_BUILTIN,  // builtin: the first row with its name
    DOG_SYMBOL_TYPE,     // members, record, builtin (its constructor), where it has them
    DOG_SYMBOL_MODULE,   // members; `module` unless it is a standard one
    DOG_SYMBOL_LABEL,    // label
} DogSymbolKind;

// How a variable was declared, which decides whether it can be assigned.
typedef enum DogRole {
    DOG_ROLE_LET,
    DOG_ROLE_VAR,
    DOG_ROLE_OUTPUT,
    DOG_ROLE_PARAMETER,
    DOG_ROLE_SELF,
    DOG_ROLE_LOOP,
    DOG_ROLE_UNWRAPPED,
    DOG_ROLE_CAUGHT,
    DOG_ROLE_INJECTED,
    DOG_ROLE_FUNCTION, // a local function, which has a `routine`
} DogRole;

struct DogSymbol {
    DogSymbolKind kind;
    DogRole role;
    const DogName *name; // NULL for `_`
    DogSourceFile *file; // NULL for a built-in
    DogSpan span;        // of the name in its declaration
    const DogType *type; // of its value, or the type that it names
    bool is_pub;
    bool is_unshared; // a local that its function's out-of-line code cannot see
    uint32_t index;
    uint32_t use_count;
    uint32_t store_count; // the uses that assign to the whole of a local

    DogRoutine *routine;
    DogGlobal *global; // of a module's constant or variable
    DogNamespace *members;
    union {
        struct DogBinding *variable;
        const DogConstant *constant;
        DogRecordInfo *record;
        DogSourceFile *module;
        struct DogLabelInfo *label;
    };
    const DogBuiltin *builtin;

    // Of what a function declares.
    DogScope *scope;
    DogSymbol *shadowed;
    uint32_t declared_at; // by the checker's clock
};

// Makes a symbol declared in the file in hand, with an invalid type for now.
DogSymbol *dog_symbol_new(DogChecker *checker, DogSymbolKind kind, DogAstName name);

// Every use of a name or member that has been resolved passes through here.
void dog_symbol_use(DogChecker *checker, DogSymbol *symbol, DogSpan span);

// What it is, for a message: "a function".
const char *dog_symbol_describe(const DogSymbol *symbol);

// Adds a note at its declaration to the latest error, unless it is a built-in.
void dog_symbol_note(DogChecker *checker, const DogSymbol *symbol);

void dog_symbol_report_repeat(DogChecker *checker, const DogSymbol *symbol, const DogSymbol *first);

// The symbol that declares this type, or NULL.
DogSymbol *dog_symbol_of_type(const DogChecker *checker, const DogType *type);

// Returns NULL if there is no such name.
DogSymbol *dog_namespace_find(const DogNamespace *names, const DogName *name);

// Looks among the names of a file, and then of those that it is inside.
DogSymbol *dog_namespace_find_in_file(const DogSourceFile *file, const DogName *name);

// Reports a name that is already there, and then keeps the first.
void dog_namespace_add(DogChecker *checker, DogNamespace *names, DogSymbol *symbol);

// Returns "; did you mean 'x'?" for the closest of `names`, or "".
const char *dog_namespace_suggest(DogChecker *checker, const DogNamespace *names,
                                  const DogName *name);

// Returns the public `name` of a module. Otherwise reports it and returns NULL.
DogSymbol *dog_namespace_import(DogChecker *checker, const DogSymbol *module, DogAstName name);

#endif
