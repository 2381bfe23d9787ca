// tests/unit/ledger.c: see ledger.h.
#include "tests/unit/ledger.h"

#include <stdlib.h>

#include "tests/unit/unit.h"

// Comes before each block.
typedef union Header {
    size_t size;
    max_align_t alignment;
} Header;

static bool refuses_request(Ledger *ledger) {
    ledger->requests++;
    return ledger->requests >= ledger->first_refused && ledger->requests <= ledger->last_refused;
}

static void *take_block(size_t size) {
    Header *header = malloc(sizeof *header + size);
    if (header == NULL) return NULL;
    header->size = size;
    return header + 1;
}

static void spoil_and_free(void *block, size_t size) {
    memset(block, 0xDD, size);
    __asm__ volatile("" : : "r"(block) : "memory"); // or the compiler drops the filling
    free((Header *)block - 1);
}

static void *resize(void *context, void *block, size_t old_size, size_t new_size) {
    Ledger *ledger = context;
    assert_int_equal(block == NULL ? 0 : ((Header *)block - 1)->size, old_size);
    if (new_size > old_size && refuses_request(ledger)) return NULL;
    void *moved = NULL;
    if (new_size > 0) {
        moved = take_block(new_size);
        if (moved == NULL) return NULL;
        if (block != NULL) memcpy(moved, block, old_size < new_size ? old_size : new_size);
    }
    if (block != NULL) spoil_and_free(block, old_size);
    ledger->bytes += new_size - old_size;
    return moved;
}

DogAllocator ledger_allocator(Ledger *ledger) { return (DogAllocator){resize, ledger}; }

void ledger_refuse_after(Ledger *ledger, size_t granted) {
    ledger->first_refused = ledger->requests + granted + 1;
    ledger->last_refused = SIZE_MAX;
}
