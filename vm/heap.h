// vm/heap.h: the collected heap: its state, allocation, roots, and the collector's controls.
//
// The collector is precise, non-moving and incremental. A cycle marks what was reachable when it
// began, and objects made since then count as marked, so only overwriting or dropping a reference
// in a heap object needs a barrier (vm/object.h). Frames, roots and new objects need none.
//
// These calls may collect, and so may whatever uses them: dog_heap_new, dog_heap_new_zeroed,
// dog_heap_step, dog_heap_collect, and taking or growing a block of `vm->allocator` (and so of
// `vm->arena`, or of a buffer that draws on it). They collect before they allocate, so what they
// return is safe until the next such call. Freeing, shrinking, marking and barriers never collect.
#ifndef DOG_VM_HEAP_H
#define DOG_VM_HEAP_H

#include "vm/slot.h"

// An object's flags. The two colours take turns to mean "marked"; a free cell has neither.
enum {
    DOG_OBJECT_COLOURS = 3,
    DOG_OBJECT_OWNER = 4, // it has something to release when it is swept
};

enum {
    DOG_LARGE_CLASS = 0, // each object has a page to itself, so there is never a free cell
    DOG_SIZE_CLASSES = 41,
    DOG_LARGEST_CELL = 2048,
    DOG_BLOCK_CLASSES = 16,
    DOG_FIRST_GREYS = 64,
    DOG_PAUSE_BUCKETS = 1000,
    DOG_PAUSE_BUCKET_NANOSECONDS = 10000,
};

// No object or block is larger, so sums of a few sizes cannot overflow.
#define DOG_LARGEST_BLOCK (SIZE_MAX / 16)

// Under stress, each object is a block of its own, so that a sanitiser sees any use after a sweep.
typedef enum DogStress {
    DOG_STRESS_OFF,
    DOG_STRESS_FULL,        // a whole collection at every allocation (less often in a big heap)
    DOG_STRESS_INCREMENTAL, // a tiny step at every allocation, so a cycle is always under way
} DogStress;

typedef enum DogHeapPhase { DOG_HEAP_IDLE, DOG_HEAP_MARKING, DOG_HEAP_SWEEPING } DogHeapPhase;

// Keeps `count` consecutive values alive for C code. The record lives on the C stack. Its members
// and the slots may change at any time, so long as they are valid (or zero) when a call may
// collect.
typedef struct DogRoot {
    struct DogRoot *older;
    const DogSlot *slots;
    const DogLayout *layout;
    size_t count;
} DogRoot;

// How long the collector has held up its thread, in CPU time.
typedef struct DogPauses {
    uint64_t count, total_nanoseconds, longest_nanoseconds;
    uint64_t buckets[DOG_PAUSE_BUCKETS]; // counts by length; the last takes all that are longer
} DogPauses;

// Counts each object, and each growth of a block. Meanwhile the free cells wait here, so that every
// allocation takes the slow path, and the fast one need not count.
typedef struct DogHeapTally {
    uint64_t allocations, bytes;
    DogObject *free_cells[DOG_SIZE_CLASSES];
} DogHeapTally;

static inline void dog_heap_tally_add(DogHeapTally *tally, size_t bytes) {
    tally->allocations++;
    tally->bytes += bytes;
}

// A marked object whose insides are still to be marked.
typedef struct DogGrey {
    DogObject *object;
    size_t left; // of an array or table: only positions below this remain
} DogGrey;

typedef struct DogPageLists {
    struct DogPage *swept, *unswept;
    struct DogPage *open; // those of the swept that have free cells
} DogPageLists;

typedef struct DogHeap {
    bool marking;    // the barrier is on
    uint32_t colour; // of marked and new objects
    uint64_t seed;   // of every hash
    DogRoot *roots;
    DogObject *free_cells[DOG_SIZE_CLASSES]; // linked through their headers

    // Settings, which may change between allocations.
    size_t cap;        // on `bytes`; SIZE_MAX for none
    uint32_t holds;    // nothing collects while this is not 0; for work on half-built roots
    DogPauses *pauses; // NULL, or where to record them
    void (*mark_host_roots)(DogVm *vm);                  // NULL, or marks more roots
    void (*finalise_extern)(DogVm *vm, DogObject *dead); // for owners; must not use the heap

    DogAllocator host;
    size_t bytes;     // all that is held from the host
    size_t used;      // the same, less free cells, and spare pages and blocks
    size_t threshold; // the next cycle starts when `used` passes this
    size_t survivors; // `used` when the last cycle began, less what that has freed
    size_t debt;      // bytes put to use in this cycle for which no work has been done yet
    uint64_t cycles;  // finished so far
    DogHeapPhase phase;
    DogHeapTally *tally; // or NULL
    DogStress stress;
    size_t stress_delay; // allocations until stress starts the next cycle

    DogGrey *greys; // `first_greys` until more are needed
    DogGrey *greys_top, *greys_end;
    bool greys_lost; // the stack could not grow, so some marked objects are not on it
    DogGrey first_greys[DOG_FIRST_GREYS];

    DogPageLists pages[DOG_SIZE_CLASSES];
    uint8_t doublings[DOG_SIZE_CLASSES]; // of each class's page size so far
    size_t page_count;
    struct DogPage *spare_pages;
    void *spare_blocks[DOG_BLOCK_CLASSES]; // linked through their first words
    size_t spare_bytes;                    // of both
    uint32_t wanted_class; // the last to run out of cells, and so the first to be swept

    DogString *empty_string;
    DogString *byte_strings[UINT8_MAX + 1]; // each made at its first use
} DogHeap;

// Sets up `vm->heap` and `vm->allocator`, allocating nothing.
void dog_heap_init(DogVm *vm, DogAllocator host);

// Releases every object.
void dog_heap_free(DogVm *vm);

// Sizes include the header. Cells grow by 8 bytes up to 128, by 32 up to 512, and then by 128.
static inline uint32_t dog_heap_size_class(size_t size) {
    if (size <= 128) return (uint32_t)(size + 7) / 8;
    if (size <= 512) return 16 + (uint32_t)(size - 128 + 31) / 32;
    if (size <= DOG_LARGEST_CELL) return 28 + (uint32_t)(size - 512 + 127) / 128;
    return DOG_LARGE_CLASS;
}

// The bytes of `head` and `count` items, or SIZE_MAX, which every allocation refuses.
static inline size_t dog_heap_size(size_t head, size_t count, size_t item_size) {
    size_t size = 0;
    if (ckd_mul(&size, count, item_size) || size > DOG_LARGEST_BLOCK) {
        return SIZE_MAX;
    }
    return head + size;
}

// Makes an object of which only the header is set: fill it in before the next call that may
// collect. Returns NULL after a halt. vm/object.h has faster ways in.
void *dog_heap_new(DogVm *vm, const DogType *type, size_t size);
void *dog_heap_new_zeroed(DogVm *vm, const DogType *type, size_t size);

// Resizes a block of `vm->allocator` (NULL for a new one). Returns NULL after a halt.
void *dog_heap_resize(DogVm *vm, void *block, size_t old_size, size_t new_size);

// For the mark functions of other files, and for barriers. An object may be NULL.
DOG_API void dog_heap_mark(DogVm *vm, const void *object);
DOG_API void dog_heap_mark_values(DogVm *vm, const DogLayout *layout, const DogSlot *slots,
                                  size_t count);

// Marks the keys and values at a table's positions from `from` up to `to`.
void dog_heap_mark_entries(DogVm *vm, const DogTable *table, size_t from, size_t to);

// Marks a coroutine's stack and value, unless this cycle has done so.
void dog_heap_scan_coroutine(DogVm *vm, DogCoroutine *coroutine);

// Does about this much of the collector's work ahead of need, so that allocation need not. Returns
// true if no cycle is left under way.
bool dog_heap_step(DogVm *vm, uint64_t nanoseconds);

// Marks a little, and frees nothing, so that the barrier goes off in a script that has stopped
// allocating. Objects that are not new must be whole, but need no root.
void dog_heap_mark_a_little(DogVm *vm);

// Frees all that is unreachable now.
void dog_heap_collect(DogVm *vm);

void dog_heap_set_stress(DogVm *vm, DogStress stress);

// `tally` is zeroed, or is NULL to stop counting.
void dog_heap_set_tally(DogVm *vm, DogHeapTally *tally);

// A length, to within a bucket, that this share (0 to 1) of the pauses did not pass.
uint64_t dog_pauses_percentile(const DogPauses *pauses, double share);

#endif
