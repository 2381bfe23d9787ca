// recorder/places.c: interning places, with the listing's way of finding a line's text.
#include "recorder/places.h"

static DogListing *listing_of(DogSourcePlaces *places, const DogModule *module) {
    DogMapValue *known = dog_map_enter_word(places->arena, &places->listings, (uintptr_t)module);
    if (known->pointer == NULL) {
        DogListing listing = dog_listing_new(module, places->arena);
        known->pointer = dog_arena_copy(places->arena, &listing, 1, sizeof listing);
    }
    return known->pointer;
}

uint32_t dog_source_places_enter(DogSourcePlaces *places, const DogSourceCall *call) {
    uint64_t key[] = {(uintptr_t)call->function, call->line};
    DogMapValue *known =
        dog_map_enter_text(places->arena, &places->indexes, (DogText){(char *)key, sizeof key});
    if (known->number == 0) {
        DogListing *listing = listing_of(places, call->routine->program->module);
        DogText source = dog_listing_source_line(listing, call->function->file, call->line);
        DOG_PUSH(places->arena, &places->list,
                 (DogSourcePlace){call->function, call->file, call->line, source});
        known->number = places->list.count;
    }
    return (uint32_t)known->number - 1;
}
