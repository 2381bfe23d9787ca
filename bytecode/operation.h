// bytecode/operation.h: what is known about each operation, read from operations.def.
#ifndef DOG_BYTECODE_OPERATION_H
#define DOG_BYTECODE_OPERATION_H

#include "bytecode/type.h"

typedef enum DogOp {
#define DOG_OP(ID, ...) DOG_OP_##ID,
#include "bytecode/operations.def"
#undef DOG_OP
    DOG_OP_COUNT
} DogOp;

// Which places an operation's operands may have, and which mixes have a first-level opcode.
// The first four take any place: R, O, A, T and, for inputs, K. The rest take R, O and K only, so
// nothing that allocates or runs script code holds a value that the collector cannot see.
typedef enum DogForms {
    DOG_FORMS_MOVE,
    DOG_FORMS_ARITHMETIC,
    DOG_FORMS_UNARY,
    DOG_FORMS_COMPARISON,
    DOG_FORMS_REGISTERS,
    DOG_FORMS_LOOP,
    DOG_FORMS_LIST, // the number of operands varies, and each carries its place
} DogForms;

// An operation's own effects. A and T operands add theirs: see dog_instruction_effects.
typedef enum DogEffect {
    DOG_EFFECT_THROWS = 1 << 0,    // has an edge to its handler, and then writes no result
    DOG_EFFECT_READS = 1 << 1,     // depends on memory that can change
    DOG_EFFECT_WRITES = 1 << 2,    // changes such memory, or the world
    DOG_EFFECT_ALLOCATES = 1 << 3, // the collector may run
    DOG_EFFECT_RUNS = 1 << 4,      // any script code may run
    DOG_EFFECT_ENDS = 1 << 5,      // never goes on to the next instruction
    DOG_EFFECT_LANDS = 1 << 6,     // is reached only by an error, which it may pass on
    DOG_EFFECT_CONTEXT = 1 << 7,   // changes the run's context until its function ends
} DogEffect;

// The names in the table's `effects` column.
enum {
    DOG_EFFECTS_PURE = 0,
    DOG_EFFECTS_THROWS = DOG_EFFECT_THROWS,
    DOG_EFFECTS_READS = DOG_EFFECT_READS,
    DOG_EFFECTS_FETCHES = DOG_EFFECT_READS | DOG_EFFECT_THROWS,
    DOG_EFFECTS_STORES = DOG_EFFECTS_FETCHES | DOG_EFFECT_WRITES,
    DOG_EFFECTS_ALLOCATES = DOG_EFFECT_ALLOCATES,
    DOG_EFFECTS_GROWS = DOG_EFFECT_READS | DOG_EFFECT_WRITES | DOG_EFFECT_ALLOCATES,
    DOG_EFFECTS_RUNS = DOG_EFFECTS_STORES | DOG_EFFECT_ALLOCATES | DOG_EFFECT_RUNS,
    DOG_EFFECTS_ENDS = DOG_EFFECT_ENDS,
    DOG_EFFECTS_RAISES = DOG_EFFECT_THROWS | DOG_EFFECT_ENDS,
    DOG_EFFECTS_LANDS = DOG_EFFECT_THROWS | DOG_EFFECT_LANDS,
    DOG_EFFECTS_CONTEXT = DOG_EFFECTS_GROWS | DOG_EFFECT_CONTEXT,
};

// `operands` is "results=inputs", a letter for each operand; `*` repeats the letter before it any
// number of times. A capital depends on the instruction's `type`, and says what that must be.
//   i int   w int128   d double   b bool   s string   y any   e Error   c Coroutine   L a label
//   r an int register that is read and written
//   T the type                 Q one that == takes        N an enum
//   O an optional or any       U the content of O (any, for any)
//   A an array     M a table   C a Coroutine[T]           X an Error; the type is its kind
//   E the element  K the key   F the element, optional (the instruction's `part`)
//   P the element's part of type `part` at slot `index`
//
// A word names a list that a signature or a record decides:
//   function     results = inputs of function `index`
//   value        results = a closure of `type`, inputs
//   method       results = a receiver of interface `type`, inputs of its method `index`
//   import       results = inputs of import `index`
//   bind         a closure of `type` = the inputs of function `index` that `type` leaves out
//   bind_method  a closure = a receiver of interface `type`, for its method `index`
//   spawn        a coroutine of type `part` = inputs of function `index`
//   spawn_value  a coroutine of type `part` = a closure of `type`, inputs
//   struct       a `type` = its fields
//   object       a `type` = its fields, without `table` properties
//   variable     a file's whole variable (a T operand) = a value of `type`
//   watch        a Watch = a set of `type` (left out for a file's), a watcher of type `part`,
//                for field number `index`
//   yield        = a value, if the running function yields one
typedef struct DogOperation {
    const char *name;
    const char *type; // "any_type" or "no_type" where the table says so
    const char *operands;
    const char *meaning;
    DogForms forms;
    unsigned effects;
} DogOperation;

extern const DogOperation dog_operations[DOG_OP_COUNT];

// The primitive type that a letter of `operands` stands for, or NULL.
static inline const DogType *dog_operation_letter_type(char letter) {
    switch (letter) {
    case 'i':
    case 'r': return &dog_type_int;
    case 'w': return &dog_type_int128;
    case 'd': return &dog_type_double;
    case 'b': return &dog_type_bool;
    case 's': return &dog_type_string;
    case 'y': return &dog_type_any;
    case 'e':
    case 'X': return &dog_type_error;
    default: return NULL;
    }
}

#endif
