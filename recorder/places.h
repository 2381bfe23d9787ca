// recorder/places.h: the source lines behind a VM's calls, each looked up once.
#ifndef DOG_RECORDER_PLACES_H
#define DOG_RECORDER_PLACES_H

#include "bytecode/listing.h"
#include "vm/error.h"

// One line of one function.
typedef struct DogSourcePlace {
    const DogFunction *function;
    const DogFile *file;
    uint32_t line;
    DogText source; // without its indentation; empty if the module was stripped
} DogSourcePlace;

// Zeroed but for its arena, it is empty. Using it needs the arena's protection.
typedef struct DogSourcePlaces {
    DogArena *arena;
    DogMap listings, indexes;
    DOG_LIST(DogSourcePlace) list;
} DogSourcePlaces;

// Returns the index of the call's place in `list`, adding it if it is new.
uint32_t dog_source_places_enter(DogSourcePlaces *places, const DogSourceCall *call);

#endif
