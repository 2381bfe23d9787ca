// stdlib/walk.h: writing out a value and all that it contains, in some notation.
//
// The walk owns what `str` and JSON have in common: the punctuation, the depth limit, finding
// cycles, and stopping at the step budget or the memory cap. It does not recurse in C.
#ifndef DOG_STDLIB_WALK_H
#define DOG_STDLIB_WALK_H

#include "stdlib/member.h"

enum { DOG_DATA_DEPTH_LIMIT = 1000 };

// Returns false after a throw or a halt.
typedef bool DogDatumWriter(DogVm *vm, DogBuffer *out, DogDatum datum);

typedef struct DogNotation {
    DogDatumWriter *write_leaf;  // a value that has no members
    DogDatumWriter *write_cycle; // a reference met inside itself
    DogDatumWriter *write_key;   // a table's key; NULL to walk it as any other value
    bool (*write_name)(DogVm *vm, DogBuffer *out, DogText name); // of a field or property
    void (*open)(DogBuffer *out, DogDatum container);
    void (*close)(DogBuffer *out, DogDatum container);
    bool has_spaces; // after each comma and colon
} DogNotation;

// This may collect, so the caller keeps the value alive. Returns false after a throw or a halt,
// which includes the failure of `out`.
bool dog_walk_write(DogVm *vm, DogBuffer *out, const DogNotation *notation, DogDatum datum);

#endif
