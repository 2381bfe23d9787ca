// vm/stack.c: growing and trimming register stacks.
//
// A run's chunks stay with it when calls return, so calls at a boundary do not allocate.
#include "vm/stack.h"

#include "vm/object.h"

enum {
    SMALLEST_COROUTINE_CHUNK = 512,
    SMALLEST_HOST_CHUNK = 32 * 1024,
    LARGEST_DOUBLED_CHUNK = 8 * 1024 * 1024,
    STACK_LIMIT = 256 * 1024 * 1024,
};

typedef struct DogChunk {
    struct DogChunk *next;
    size_t size;
    DogSlot room[];
} Chunk;

const DogCode dog_code_unexpanded = {.need = INT32_MAX};

static bool holds(const Chunk *chunk, const DogFrame *frame) {
    return (uintptr_t)frame - (uintptr_t)chunk->room < chunk->size;
}

// What lies under and in a frame's chunk.
typedef struct Below {
    Chunk **next; // the link to the chunk above it
    size_t total, last_size;
} Below;

static Below find_below(DogRun *run, const DogFrame *frame) {
    size_t total = 0;
    for (Chunk *chunk = run->chunks; chunk != NULL; chunk = chunk->next) {
        total += chunk->size;
        if (holds(chunk, frame)) return (Below){&chunk->next, total, chunk->size};
    }
    return (Below){.next = &run->chunks};
}

static void free_chunks(DogVm *vm, Chunk **link) {
    while (*link != NULL) {
        Chunk *chunk = *link;
        *link = chunk->next;
        dog_allocator_free(&vm->allocator, chunk, sizeof(Chunk) + chunk->size);
    }
}

void dog_run_trim(DogVm *vm, DogRun *run) { free_chunks(vm, find_below(run, run->frame).next); }

// Only the last few coroutines to grow keep their spare chunks. A million that each called a
// helper once then cost no more than those that never did, and yielding needs no test.
static void note_holder(DogVm *vm, DogCoroutine *coroutine) {
    dog_object_make_owner(&coroutine->object);
    DogCoroutine **place = &vm->chunk_holders[vm->next_chunk_holder++ % DOG_CHUNK_HOLDERS];
    DogCoroutine *oldest = *place;
    *place = coroutine;
    if (oldest != NULL && oldest->state != DOG_COROUTINE_RUNNING) dog_run_trim(vm, &oldest->run);
}

void dog_run_forget(DogVm *vm, const DogCoroutine *coroutine) {
    for (size_t i = 0; i < DOG_CHUNK_HOLDERS; i++) {
        if (vm->chunk_holders[i] == coroutine) vm->chunk_holders[i] = NULL;
    }
}

static size_t next_size(const DogRun *run, Below below, size_t need) {
    size_t size = below.last_size * 2;
    size_t smallest = run->resumer != NULL ? SMALLEST_COROUTINE_CHUNK : SMALLEST_HOST_CHUNK;
    if (size < smallest) size = smallest;
    if (size > LARGEST_DOUBLED_CHUNK) size = LARGEST_DOUBLED_CHUNK;
    if (size > STACK_LIMIT - below.total) size = STACK_LIMIT - below.total;
    return size < need ? need : size;
}

static Chunk *add_chunk(DogVm *vm, DogRun *run, Below below, size_t need) {
    if (below.total > STACK_LIMIT || need > STACK_LIMIT - below.total) {
        dog_vm_throw(vm, DOG_ERROR_STACK_OVERFLOW, "the running calls need more than %d MiB",
                     STACK_LIMIT / (1024 * 1024));
        return NULL;
    }
    size_t size = next_size(run, below, need);
    if (run->resumer != NULL && !dog_vm_charge(vm, size / DOG_STACK_BYTES_A_STEP)) return NULL;
    Chunk *chunk = dog_heap_resize(vm, NULL, 0, sizeof(Chunk) + size);
    if (chunk == NULL) return NULL;
    *chunk = (Chunk){*below.next, size};
    *below.next = chunk;
    if (run->resumer != NULL) note_holder(vm, dog_run_coroutine(run));
    return chunk;
}

DogFrame *dog_frame_take_far(DogVm *vm, DogFrame *top, const DogCode *code) {
    uint64_t calls = top->budget / DOG_BUDGET_CALL;
    if (calls == 0) {
        dog_vm_throw(vm, DOG_ERROR_STACK_OVERFLOW, "calls are nested more than %u deep",
                     (unsigned)vm->call_depth);
        return NULL;
    }
    Below below = find_below(vm->run, top);
    Chunk *chunk = *below.next;
    if (chunk == NULL || chunk->size < code->need) {
        chunk = add_chunk(vm, vm->run, below, code->need);
        if (chunk == NULL) return NULL;
    }
    DogFrame *frame = (DogFrame *)chunk->room;
    frame->budget = (calls - 1) * DOG_BUDGET_CALL + chunk->size;
    return frame;
}

DogStatus dog_host_stack_trim(DogVm *vm, DogStatus status) {
    free_chunks(vm, &vm->host_stack.run.chunks->next);
    return status;
}
