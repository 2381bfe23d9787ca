// vm/heap.c: the slow path of allocation, and when the collector works.
//
// A cycle starts once the heap has about doubled since the last one. From then on allocation runs
// up a debt, which short steps of marking and then of sweeping pay off. Only a refusal by the host
// or the cap makes a script wait for a whole collection.
#include "vm/heap.h"

#include "support/clock.h"
#include "support/hash.h"
#include "vm/mark.h"
#include "vm/object.h"
#include "vm/page.h"

enum {
    FIRST_GROWTH = 1024 * 1024, // even a small heap may grow by this much between cycles...
    LEAST_GROWTH = 16 * 1024,   // ...or by this much, next to the cap

    // Marking costs as much as the survivors, so room for more garbage makes it rarer. A heap may
    // grow fourfold while that is little memory, and after that it doubles.
    GENEROUS_GROWTH = 4 * 1024 * 1024,

    DEBT_A_UNIT = 2,
    SHORTEST_STEP = 2048, // in units
    LONGEST_STEP = 12288,
    IDLE_MARKING_STEP = 1024,

    STRESS_SMALL_HEAP = 1000, // in pages, and so in objects
    STRESS_PAGES_A_DELAY = 8,
    STRESS_BYTES_A_DELAY = 1024,
    STRESS_MARKING_STEP = 3,
    STRESS_SWEEPING_STEP = 128,
};

static uint64_t begin_pause(const DogHeap *heap) {
    return heap->pauses == NULL ? 0 : dog_clock_nanoseconds(CLOCK_THREAD_CPUTIME_ID);
}

static void end_pause(const DogHeap *heap, uint64_t start) {
    DogPauses *pauses = heap->pauses;
    if (pauses == NULL) return;
    uint64_t length = dog_clock_nanoseconds(CLOCK_THREAD_CPUTIME_ID) - start;
    uint64_t bucket = length / DOG_PAUSE_BUCKET_NANOSECONDS;
    pauses->buckets[bucket < DOG_PAUSE_BUCKETS ? bucket : DOG_PAUSE_BUCKETS - 1]++;
    pauses->count++;
    pauses->total_nanoseconds += length;
    if (length > pauses->longest_nanoseconds) pauses->longest_nanoseconds = length;
}

uint64_t dog_pauses_percentile(const DogPauses *pauses, double share) {
    uint64_t seen = 0;
    for (uint64_t bucket = 0; bucket < DOG_PAUSE_BUCKETS - 1; bucket++) {
        seen += pauses->buckets[bucket];
        if ((double)seen >= share * (double)pauses->count) {
            uint64_t limit = (bucket + 1) * DOG_PAUSE_BUCKET_NANOSECONDS;
            return limit < pauses->longest_nanoseconds ? limit : pauses->longest_nanoseconds;
        }
    }
    return pauses->longest_nanoseconds;
}

// How far the heap may grow past the survivors before the next cycle. Near the cap cycles come
// sooner, so that they can finish in steps.
static size_t allowed_growth(const DogHeap *heap) {
    size_t growth = FIRST_GROWTH + 3 * heap->survivors;
    if (growth > GENEROUS_GROWTH) growth = GENEROUS_GROWTH;
    if (growth < heap->survivors) growth = heap->survivors;
    size_t half_of_room = heap->cap > heap->survivors ? (heap->cap - heap->survivors) / 2 : 0;
    if (growth > half_of_room) growth = half_of_room;
    return growth > LEAST_GROWTH ? growth : LEAST_GROWTH;
}

static void begin_cycle(DogVm *vm) {
    DogHeap *heap = &vm->heap;
    heap->phase = DOG_HEAP_MARKING;
    heap->survivors = heap->used;
    heap->debt = 0;
    dog_mark_begin(vm);
}

static void begin_sweep(DogHeap *heap) {
    dog_mark_end(heap);
    dog_pages_begin_sweep(heap);
    if (heap->tally != NULL) memset(heap->tally->free_cells, 0, sizeof heap->tally->free_cells);
    heap->phase = DOG_HEAP_SWEEPING;
}

void dog_heap_mark_a_little(DogVm *vm) {
    DogHeap *heap = &vm->heap;
    if (!heap->marking || heap->holds > 0) return;
    if (dog_mark_greys(vm, IDLE_MARKING_STEP) > 0 && !heap->greys_lost) begin_sweep(heap);
}

static void advance_cycle(DogVm *vm, int64_t units) {
    DogHeap *heap = &vm->heap;
    heap->holds++; // a finaliser may use the VM's allocator
    if (heap->phase == DOG_HEAP_MARKING) units = dog_mark_advance(vm, units);
    if (heap->phase == DOG_HEAP_MARKING && units > 0) begin_sweep(heap);
    if (heap->phase == DOG_HEAP_SWEEPING) units = dog_pages_sweep(vm, units);
    if (heap->phase == DOG_HEAP_SWEEPING && units > 0) {
        // The pages that the next cycle will fill are kept.
        size_t growth = allowed_growth(heap);
        if (dog_pages_trim(heap, growth + growth / 2, units) > 0) {
            heap->threshold = heap->survivors + growth;
            heap->phase = DOG_HEAP_IDLE;
            heap->cycles++;
        }
    }
    heap->holds--;
}

void dog_heap_collect(DogVm *vm) {
    if (vm->heap.holds > 0) return;
    uint64_t start = begin_pause(&vm->heap);
    advance_cycle(vm, INT64_MAX);
    begin_cycle(vm);
    advance_cycle(vm, INT64_MAX);
    dog_pages_trim(&vm->heap, 0, INT64_MAX);
    end_pause(&vm->heap, start);
}

bool dog_heap_step(DogVm *vm, uint64_t nanoseconds) {
    DogHeap *heap = &vm->heap;
    if (heap->holds > 0) return heap->phase == DOG_HEAP_IDLE;
    uint64_t start = dog_clock_nanoseconds(CLOCK_MONOTONIC);
    if (heap->phase == DOG_HEAP_IDLE) {
        if (heap->used < heap->survivors + allowed_growth(heap) / 2) return true;
        begin_cycle(vm);
    }
    do {
        advance_cycle(vm, SHORTEST_STEP);
    } while (heap->phase != DOG_HEAP_IDLE &&
             dog_clock_nanoseconds(CLOCK_MONOTONIC) - start < nanoseconds);
    heap->debt = 0;
    return heap->phase == DOG_HEAP_IDLE;
}

void dog_heap_set_stress(DogVm *vm, DogStress stress) {
    vm->heap.stress = stress;
    memset(vm->heap.free_cells, 0, sizeof vm->heap.free_cells);
}

// A big heap waits in proportion to its size, or stress would take quadratic time.
static void work_under_stress(DogVm *vm) {
    DogHeap *heap = &vm->heap;
    if (heap->phase != DOG_HEAP_IDLE) {
        advance_cycle(vm, heap->marking ? STRESS_MARKING_STEP : STRESS_SWEEPING_STEP);
    } else if (heap->stress_delay > 0) {
        heap->stress_delay--;
    } else {
        begin_cycle(vm);
        if (heap->stress == DOG_STRESS_FULL) advance_cycle(vm, INT64_MAX);
        bool is_small = heap->page_count <= STRESS_SMALL_HEAP && heap->used <= FIRST_GROWTH;
        if (!is_small) {
            heap->stress_delay =
                heap->page_count / STRESS_PAGES_A_DELAY + heap->used / STRESS_BYTES_A_DELAY;
        }
    }
}

// One big block's debt is paid over many steps, unless such blocks keep the collector behind.
static size_t units_to_pay(const DogHeap *heap) {
    size_t units = heap->debt / DEBT_A_UNIT;
    bool is_far_behind = heap->debt > heap->threshold;
    return units > LONGEST_STEP && !is_far_behind ? LONGEST_STEP : units;
}

static void work_before_allocating(DogVm *vm) {
    DogHeap *heap = &vm->heap;
    if (heap->holds > 0) return;
    if (heap->stress != DOG_STRESS_OFF) work_under_stress(vm);
    bool is_idle = heap->phase == DOG_HEAP_IDLE;
    if (is_idle ? heap->used <= heap->threshold : heap->debt / DEBT_A_UNIT < SHORTEST_STEP) return;
    uint64_t start = begin_pause(heap);
    if (is_idle) begin_cycle(vm);
    size_t units = units_to_pay(heap);
    heap->debt -= units * DEBT_A_UNIT;
    advance_cycle(vm, is_idle ? SHORTEST_STEP : (int64_t)units);
    end_pause(heap, start);
}

// Frees all that can be freed. That costs steps, so a script that lives at the cap cannot use
// more time than its budget allows.
static void reclaim(DogVm *vm) {
    dog_heap_collect(vm);
    dog_pages_trim(&vm->heap, 0, INT64_MAX);
    vm->fuel -= (int64_t)(vm->heap.used / DOG_BYTES_A_STEP);
}

static DogObject *take_cell(DogVm *vm, uint32_t size_class, size_t size) {
    vm->heap.wanted_class = size_class;
    work_before_allocating(vm);
    DogObject *cell = dog_pages_take_cell(&vm->heap, size_class, size);
    if (cell != NULL) return cell;
    reclaim(vm);
    return dog_pages_take_cell(&vm->heap, size_class, size);
}

static DogObject *new_object(DogVm *vm, const DogType *type, size_t size) {
    bool is_stressed = vm->heap.stress != DOG_STRESS_OFF;
    uint32_t size_class = is_stressed ? DOG_LARGE_CLASS : dog_heap_size_class(size);
    DogObject *object = dog_object_try_new(vm, type, size_class);
    if (object != NULL) return object;
    if (size <= DOG_LARGEST_BLOCK) object = take_cell(vm, size_class, size);
    if (object == NULL) {
        dog_vm_halt(vm, DOG_OUT_OF_MEMORY);
        return NULL;
    }
    object->header = (uintptr_t)type | vm->heap.colour;
    return object;
}

void dog_heap_set_tally(DogVm *vm, DogHeapTally *tally) {
    vm->heap.tally = tally;
    memset(vm->heap.free_cells, 0, sizeof vm->heap.free_cells);
}

void *dog_heap_new(DogVm *vm, const DogType *type, size_t size) {
    DogHeapTally *tally = vm->heap.tally;
    if (DOG_LIKELY(tally == NULL)) return new_object(vm, type, size);
    uint32_t size_class = dog_heap_size_class(size);
    vm->heap.free_cells[size_class] = tally->free_cells[size_class];
    DogObject *object = new_object(vm, type, size);
    tally->free_cells[size_class] = vm->heap.free_cells[size_class];
    vm->heap.free_cells[size_class] = NULL;
    if (object != NULL) dog_heap_tally_add(tally, size);
    return object;
}

void *dog_heap_new_zeroed(DogVm *vm, const DogType *type, size_t size) {
    DogObject *object = dog_heap_new(vm, type, size);
    if (object != NULL) memset(object + 1, 0, size - sizeof *object);
    return object;
}

// The hook of `vm->allocator`.
static void *resize_counted(void *context, void *block, size_t old_size, size_t new_size) {
    DogVm *vm = context;
    DogHeap *heap = &vm->heap;
    bool grows = new_size > old_size;
    if (grows) work_before_allocating(vm);
    void *resized = dog_pages_resize_pooled(heap, block, old_size, new_size);
    if (resized == NULL && grows) {
        reclaim(vm);
        resized = dog_pages_resize_pooled(heap, block, old_size, new_size);
    }
    if (resized == NULL && new_size > 0) return NULL;
    heap->used += new_size - old_size;
    if (grows) heap->debt += new_size - old_size;
    if (grows && heap->tally != NULL) dog_heap_tally_add(heap->tally, new_size - old_size);
    return resized;
}

void *dog_heap_resize(DogVm *vm, void *block, size_t old_size, size_t new_size) {
    void *resized = resize_counted(vm, block, old_size, new_size);
    if (resized == NULL) dog_vm_halt(vm, DOG_OUT_OF_MEMORY);
    return resized;
}

void dog_heap_init(DogVm *vm, DogAllocator host) {
    DogHeap *heap = &vm->heap;
    heap->host = host;
    heap->cap = SIZE_MAX;
    heap->colour = 1;
    heap->threshold = FIRST_GROWTH;
    heap->seed = dog_hash_word(dog_clock_nanoseconds(CLOCK_REALTIME), (uintptr_t)vm);
    heap->seed = dog_hash_word(heap->seed, (uintptr_t)&host);
    dog_mark_end(heap);
    vm->allocator = (DogAllocator){resize_counted, vm};
}

void dog_heap_free(DogVm *vm) {
    DogHeap *heap = &vm->heap;
    heap->holds++;
    dog_mark_end(heap);
    dog_pages_sweep(vm, INT64_MAX);
    heap->colour = 0; // which not even a permanent object has
    dog_pages_begin_sweep(heap);
    dog_pages_sweep(vm, INT64_MAX);
}
