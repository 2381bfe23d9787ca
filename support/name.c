// support/name.c: one copy of each name, found through a hash map.
#include "support/name.h"

const DogName *dog_names_intern(DogNames *names, DogText text) {
    DogMapValue *entry = dog_map_enter_text(names->arena, &names->map, text);
    if (entry->constant != NULL) return entry->constant;
    DogName *name = dog_arena_take(names->arena, 1, sizeof(DogName) + text.length + 1);
    name->index = names->map.count - 1;
    name->length = (uint32_t)text.length;
    if (text.length != 0) memcpy(name->bytes, text.bytes, text.length);
    entry->constant = name;
    return name;
}

const DogName *dog_names_find(const DogNames *names, DogText text) {
    const DogMapValue *entry = dog_map_find_text(&names->map, text);
    return entry == NULL ? NULL : entry->constant;
}
