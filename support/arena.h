// support/arena.h: memory that is freed all at once.
//
// An arena never returns NULL. Work that allocates runs under dog_arena_protect, and a failed
// allocation abandons that work. Such work therefore owns nothing outside arenas, and a host
// callback never allocates from one, so nothing leaks and no jump crosses a host's frames.
#ifndef DOG_SUPPORT_ARENA_H
#define DOG_SUPPORT_ARENA_H

#include <setjmp.h>
#include <stdarg.h>

#include "support/allocator.h"
#include "support/base.h"

typedef struct DogArena {
    DogAllocator allocator;
    struct DogArenaBlock *blocks;
    char *cursor;
    size_t room; // bytes left at the cursor
    struct DogArena *root, *first_child, *next_sibling;
    jmp_buf *on_failure; // kept by the root alone
} DogArena;

// Allocates nothing. The arena must not move afterwards.
void dog_arena_init(DogArena *arena, DogAllocator allocator);

// Frees all that the arena and its children hold. It may then be used again.
void dog_arena_free(DogArena *arena);

// Like dog_arena_free, but keeps one block, for scratch space that is filled many times.
void dog_arena_reset(DogArena *arena);

// Makes an arena that can be freed early, and that fails and is freed with its parent.
DogArena *dog_arena_child(DogArena *parent);

// Runs `work`. Returns false if it was abandoned, as it is when this arena or one of its family
// cannot allocate. Calls may nest.
bool dog_arena_protect(DogArena *arena, void (*work)(void *context), void *context);

// Abandons the innermost protected work.
[[noreturn]] void dog_arena_abandon(DogArena *arena);

// Returns zeroed room for `count` items, aligned for any type.
void *dog_arena_take(DogArena *arena, size_t count, size_t item_size);

#define DOG_NEW(arena, Type) ((Type *)dog_arena_take(arena, 1, sizeof(Type)))
#define DOG_NEW_ARRAY(arena, Type, count) ((Type *)dog_arena_take(arena, count, sizeof(Type)))

void *dog_arena_copy(DogArena *arena, const void *items, size_t count, size_t item_size);

// Lets a buffer live in the arena, so that abandoned work leaks nothing. Blocks may only grow.
DogAllocator dog_arena_allocator(DogArena *arena);

// These return strings that end in a NUL.
char *dog_arena_string(DogArena *arena, DogText text);
char *dog_arena_format(DogArena *arena, const char *pattern, ...) DOG_PRINTF(2, 3);
char *dog_arena_vformat(DogArena *arena, const char *pattern, va_list arguments) DOG_PRINTF(2, 0);

#endif
