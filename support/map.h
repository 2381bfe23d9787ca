// support/map.h: hash maps in an arena, from text or from words to one pointer or number.
//
// A zeroed map is empty. One map takes one kind of key. Nothing iterates over a map, so no output
// can depend on its order.
#ifndef DOG_SUPPORT_MAP_H
#define DOG_SUPPORT_MAP_H

#include "support/arena.h"

typedef union DogMapValue {
    void *pointer;
    const void *constant;
    uint64_t number;
} DogMapValue;

typedef struct DogMap {
    struct DogMapEntry *entries;
    uint32_t count, capacity;
    uint64_t seed;
} DogMap;

// Return the key's value, or NULL. It stays in place until the next key is added.
DogMapValue *dog_map_find_text(const DogMap *map, DogText key);
DogMapValue *dog_map_find_word(const DogMap *map, uint64_t key);

// Return the key's value, adding a zeroed one if there is none. A new text key is copied.
DogMapValue *dog_map_enter_text(DogArena *arena, DogMap *map, DogText key);
DogMapValue *dog_map_enter_word(DogArena *arena, DogMap *map, uint64_t key);

#endif
