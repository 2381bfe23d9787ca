// bytecode/builtin.h: looking up built-ins, and matching their signatures against types.
#ifndef DOG_BYTECODE_BUILTIN_H
#define DOG_BYTECODE_BUILTIN_H

#include "bytecode/type.h"

typedef enum DogBuiltinId {
#define DOG_BUILTIN(id, ...) DOG_BUILTIN_##id,
#define DOG_INTRINSIC(id, ...) DOG_BUILTIN_##id,
#define DOG_MATH_CONSTANT(...)
#include "bytecode/builtins.def"
#undef DOG_BUILTIN
#undef DOG_INTRINSIC
#undef DOG_MATH_CONSTANT
    DOG_BUILTIN_COUNT
} DogBuiltinId;

// Each level allows what those before it do.
typedef enum DogBuiltinEffects {
    DOG_BUILTIN_TOTAL,  // numbers in, a number or bool out; never throws or allocates
    DOG_BUILTIN_PURE,   // the same inputs give an equal result or the same error
    DOG_BUILTIN_READS,  // reads objects, or makes a new one
    DOG_BUILTIN_WRITES, // changes the objects that it is given, or the world; never a field
    DOG_BUILTIN_RUNS,   // may run script code
} DogBuiltinEffects;

typedef struct DogBuiltin {
    const char *name;
    const char *signature;
    const char *doc;
    DogBuiltinEffects effects;
    bool is_intrinsic;
} DogBuiltin;

extern const DogBuiltin dog_builtins[DOG_BUILTIN_COUNT];

static inline DogBuiltinId dog_builtin_id(const DogBuiltin *row) {
    return (DogBuiltinId)(row - dog_builtins);
}

typedef struct DogBuiltinConstant {
    const char *name;
    const DogType *type;
    int64_t integer;
    double real;
    const char *doc;
} DogBuiltinConstant;

// Ends with a row whose name is NULL.
extern const DogBuiltinConstant dog_builtin_constants[];

// Returns the first row named "`owner`.`name`", or just `name` if `owner` is "", or NULL. Rows that
// share a name are adjacent.
const DogBuiltin *dog_builtin_find(const char *owner, DogText name);

// The next row with the same name, or NULL.
const DogBuiltin *dog_builtin_next_overload(const DogBuiltin *row);

// The owner of this type's built-in methods, such as "Array", or NULL.
const char *dog_builtin_owner(const DogType *receiver);

// The standard modules, such as "math", and then NULL.
enum { DOG_BUILTIN_MODULE_COUNT = 5 };
extern const char *const dog_builtin_modules[DOG_BUILTIN_MODULE_COUNT + 1];

bool dog_builtin_is_module(DogText name);

// The capital letters of builtins.def.
#define DOG_BUILTIN_LETTERS "TUVKNQCS"

// One call's progress through a signature: the types found so far for its capital letters.
typedef struct DogBuiltinCall {
    const DogBuiltin *builtin;
    uint32_t parameter_count; // with the receiver, without `...`
    bool is_variadic;
    const DogType *letters[sizeof DOG_BUILTIN_LETTERS - 1];
} DogBuiltinCall;

DogBuiltinCall dog_builtin_call(const DogBuiltin *builtin);

// Whether `type` is exactly what the parameter takes. If so, its letters are now decided. A
// `Coroutine` takes every coroutine, and each parameter past the last of a variadic takes any type.
bool dog_builtin_match(DogBuiltinCall *call, uint32_t parameter, const DogType *type);

// The parameter's type, or NULL while one of its letters is undecided.
const DogType *dog_builtin_parameter(const DogBuiltinCall *call, DogTypeTable *types,
                                     uint32_t parameter);

// The parameter as the table spells it, such as "position: int".
DogText dog_builtin_parameter_text(const DogBuiltin *builtin, uint32_t parameter);

// The result's type once every parameter has matched, or NULL if there is no result.
const DogType *dog_builtin_result(const DogBuiltinCall *call, DogTypeTable *types);

// Returns the DOG_BUILTIN row with this full name that can have this function type, or NULL.
const DogBuiltin *dog_builtin_resolve(const char *name, const DogType *type);

#endif
