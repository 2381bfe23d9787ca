// support/list.h: growable arrays in an arena. A zeroed list is empty.
#ifndef DOG_SUPPORT_LIST_H
#define DOG_SUPPORT_LIST_H

#include "support/arena.h"

#define DOG_LIST(Item)                                                                             \
    struct {                                                                                       \
        typeof(Item) *items;                                                                       \
        uint32_t count, capacity;                                                                  \
    }

// Appends a value, which is computed first and so may itself use the list. Items may move.
#define DOG_PUSH(arena, list, ...)                                                                 \
    do {                                                                                           \
        typeof(*(list)->items) dog_item = __VA_ARGS__;                                             \
        typeof(list) dog_list = (list);                                                            \
        if (dog_list->count >= dog_list->capacity) {                                               \
            dog_list->items = dog_list_grow(arena, dog_list->items, dog_list->count,               \
                                            &dog_list->capacity, sizeof dog_item);                 \
        }                                                                                          \
        dog_list->items[dog_list->count++] = dog_item;                                             \
    } while (0)

// Returns a copy of the `count` items with room for more.
void *dog_list_grow(DogArena *arena, const void *items, uint32_t count, uint32_t *capacity,
                    size_t item_size);

#endif
