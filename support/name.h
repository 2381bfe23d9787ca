// support/name.h: interned names. Two names from one table are equal when their pointers are.
#ifndef DOG_SUPPORT_NAME_H
#define DOG_SUPPORT_NAME_H

#include "support/map.h"

typedef struct DogName {
    uint32_t index; // 0, 1, 2... in the order of first use, for tables kept beside the names
    uint32_t length;
    char bytes[]; // a NUL follows them
} DogName;

// Set `arena` and leave the rest zero.
typedef struct DogNames {
    DogArena *arena;
    DogMap map;
} DogNames;

const DogName *dog_names_intern(DogNames *names, DogText text);

// Returns NULL if `text` was never interned.
const DogName *dog_names_find(const DogNames *names, DogText text);

static inline DogText dog_name_text(const DogName *name) {
    return (DogText){name->bytes, name->length};
}

#endif
