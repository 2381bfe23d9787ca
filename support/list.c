// support/list.c: lists double, so the copies left behind in the arena total less than the list.
#include "support/list.h"

void *dog_list_grow(DogArena *arena, const void *items, uint32_t count, uint32_t *capacity,
                    size_t item_size) {
    if (count > UINT32_MAX / 2) dog_arena_abandon(arena);
    uint32_t larger = count == 0 ? 2 : count * 2;
    void *copy = dog_arena_take(arena, larger, item_size);
    if (count != 0) memcpy(copy, items, count * item_size);
    *capacity = larger;
    return copy;
}
