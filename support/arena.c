// support/arena.c: bump allocation in blocks that double, up to a size that wastes little.
#include "support/arena.h"

#include <stdio.h>

// The blocks' sizes count their headers, so that the large ones are whole huge pages. Aligning such
// a block wastes a page of address space, so the largest is several.
enum { ALIGNMENT = 16, FIRST_BLOCK = 2048, LARGEST_BLOCK = 4 * DOG_HUGE_PAGE };

typedef struct DogArenaBlock {
    struct DogArenaBlock *older;
    size_t size;
    char *allocation; // starts before a large block
    alignas(ALIGNMENT) char bytes[];
} Block;

void dog_arena_init(DogArena *arena, DogAllocator allocator) {
    *arena = (DogArena){.allocator = allocator, .root = arena};
}

// A block of a huge page or more starts on one, so it is allocated with room to be moved up.
static size_t slack_for(size_t size) {
    return sizeof(Block) + size < DOG_HUGE_PAGE ? 0 : DOG_HUGE_PAGE;
}

static size_t allocation_size(size_t size) { return slack_for(size) + sizeof(Block) + size; }

static void free_blocks(DogArena *arena, Block *block) {
    while (block != NULL) {
        Block *older = block->older;
        dog_allocator_free(&arena->allocator, block->allocation, allocation_size(block->size));
        block = older;
    }
}

static void free_children(DogArena *arena) {
    for (DogArena *child = arena->first_child; child != NULL; child = child->next_sibling) {
        dog_arena_free(child);
    }
    arena->first_child = NULL;
}

void dog_arena_free(DogArena *arena) {
    free_children(arena);
    free_blocks(arena, arena->blocks);
    arena->blocks = NULL;
    arena->cursor = NULL;
    arena->room = 0;
}

void dog_arena_reset(DogArena *arena) {
    free_children(arena);
    Block *kept = arena->blocks;
    if (kept == NULL) return;
    free_blocks(arena, kept->older);
    kept->older = NULL;
    arena->cursor = kept->bytes;
    arena->room = kept->size;
}

DogArena *dog_arena_child(DogArena *parent) {
    DogArena *child = DOG_NEW(parent, DogArena);
    child->allocator = parent->allocator;
    child->root = parent->root;
    child->next_sibling = parent->first_child;
    parent->first_child = child;
    return child;
}

bool dog_arena_protect(DogArena *arena, void (*work)(void *context), void *context) {
    jmp_buf here;
    jmp_buf *outer = arena->root->on_failure;
    arena->root->on_failure = &here;
    if (setjmp(here) != 0) {
        arena->root->on_failure = outer;
        return false;
    }
    work(context);
    arena->root->on_failure = outer;
    return true;
}

void dog_arena_abandon(DogArena *arena) { longjmp(*arena->root->on_failure, 1); }

static Block *new_block(DogArena *arena, size_t size, Block *older) {
    char *allocation = dog_allocator_take(&arena->allocator, allocation_size(size));
    if (allocation == NULL) dog_arena_abandon(arena);
    size_t skipped = slack_for(size) == 0 ? 0 : dog_to_huge_page(allocation);
    Block *block = (Block *)(allocation + skipped);
    *block = (Block){older, size, allocation};
    return block;
}

static void *take_uncleared(DogArena *arena, size_t count, size_t item_size) {
    size_t size;
    if (ckd_mul(&size, count, item_size) || size > SIZE_MAX / 2) {
        dog_arena_abandon(arena);
    }
    size = (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    if (size > arena->room || arena->blocks == NULL) {
        Block *newest = arena->blocks;
        size_t next = newest == NULL ? FIRST_BLOCK : (sizeof(Block) + newest->size) * 2;
        // Sizable items hasten the growth, so that they come to share huge pages.
        while (next < LARGEST_BLOCK && size > next / 8) next *= 2;
        next = (next > LARGEST_BLOCK ? LARGEST_BLOCK : next) - sizeof(Block);
        if (newest != NULL && size > next / 4) {
            // A large item gets a block of its own, so the room at the cursor is not lost.
            newest->older = new_block(arena, size, newest->older);
            return newest->older->bytes;
        }
        arena->blocks = new_block(arena, size > next ? size : next, newest);
        arena->cursor = arena->blocks->bytes;
        arena->room = arena->blocks->size;
    }
    void *item = arena->cursor;
    arena->cursor += size;
    arena->room -= size;
    return item;
}

void *dog_arena_take(DogArena *arena, size_t count, size_t item_size) {
    return memset(take_uncleared(arena, count, item_size), 0, count * item_size);
}

void *dog_arena_copy(DogArena *arena, const void *items, size_t count, size_t item_size) {
    void *copy = take_uncleared(arena, count, item_size);
    return count == 0 ? copy : memcpy(copy, items, count * item_size);
}

char *dog_arena_string(DogArena *arena, DogText text) {
    char *string = take_uncleared(arena, text.length + 1, 1);
    if (text.length != 0) memcpy(string, text.bytes, text.length);
    string[text.length] = '\0';
    return string;
}

char *dog_arena_vformat(DogArena *arena, const char *pattern, va_list arguments) {
    va_list measured;
    va_copy(measured, arguments);
    int length = vsnprintf(NULL, 0, pattern, measured);
    va_end(measured);
    if (length < 0) dog_arena_abandon(arena);
    char *string = take_uncleared(arena, (size_t)length + 1, 1);
    vsnprintf(string, (size_t)length + 1, pattern, arguments);
    return string;
}

char *dog_arena_format(DogArena *arena, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    char *string = dog_arena_vformat(arena, pattern, arguments);
    va_end(arguments);
    return string;
}

static void *resize_in_arena(void *arena, void *block, size_t old_size, size_t new_size) {
    void *larger = dog_arena_take(arena, new_size, 1);
    return old_size == 0 ? larger : memcpy(larger, block, old_size);
}

DogAllocator dog_arena_allocator(DogArena *arena) { return (DogAllocator){resize_in_arena, arena}; }
