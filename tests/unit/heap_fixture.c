// tests/unit/heap_fixture.c: see heap_fixture.h.
#include "tests/unit/heap_fixture.h"

#include <stdlib.h>

#include "support/hash.h"

typedef union BlockHead {
    size_t size;
    max_align_t alignment;
} BlockHead;

// Fills freed blocks, so that a use after a sweep shows even without a sanitiser.
static void *resize(void *context, void *block, size_t old_size, size_t new_size) {
    HeapFixture *fixture = context;
    if (new_size > old_size) {
        size_t request = ++fixture->requests;
        if (request >= fixture->first_refused && request <= fixture->last_refused) return NULL;
    }
    BlockHead *head = NULL;
    if (new_size > 0) {
        head = malloc(sizeof *head + new_size);
        if (head == NULL) return NULL;
        head++->size = new_size;
        if (block != NULL) memcpy(head, block, old_size < new_size ? old_size : new_size);
    }
    if (block != NULL) {
        assert_int_equal(((BlockHead *)block - 1)->size, old_size);
        memset(block, 0xDD, old_size);
        __asm__ volatile("" : : "r"(block) : "memory"); // or the compiler drops the filling
        free((BlockHead *)block - 1);
    }
    fixture->bytes += new_size - old_size;
    return head;
}

static void lay_out(DogVm *vm, DogType *record, const DogField *fields, uint32_t count) {
    DogField *copy = dog_arena_copy(&vm->arena, fields, count, sizeof *fields);
    assert_true(dog_type_lay_out(&vm->types, record, copy, count));
}

static void declare_types(void *context) {
    HeapFixture *fixture = context;
    DogTypeTable *types = &fixture->vm->types;
    DogType *node = dog_type_declare(types, DOG_TYPE_CLASS, "test", "Node");
    const DogType *link = dog_type_optional(types, node);
    DogField node_fields[] = {
        {.name = "left", .type = link},
        {.name = "right", .type = link},
        {.name = "number", .type = &dog_type_int},
    };
    lay_out(fixture->vm, node, node_fields, DOG_COUNT(node_fields));
    DogType *pair = dog_type_declare(types, DOG_TYPE_STRUCT, "test", "Pair");
    DogField pair_fields[] = {
        {.name = "name", .type = &dog_type_string},
        {.name = "number", .type = &dog_type_int},
    };
    lay_out(fixture->vm, pair, pair_fields, DOG_COUNT(pair_fields));

    fixture->node = node;
    fixture->pair = pair;
    fixture->nodes = dog_type_array(types, node);
    fixture->ints = dog_type_array(types, &dog_type_int);
    fixture->bools = dog_type_array(types, &dog_type_bool);
    fixture->anys = dog_type_array(types, &dog_type_any);
    fixture->int_table = dog_type_table(types, &dog_type_int, node);
    fixture->string_table = dog_type_table(types, &dog_type_string, node);
    fixture->pair_table = dog_type_table(types, pair, node);
}

int heap_fixture_open(void **state) {
    HeapFixture *fixture = calloc(1, sizeof *fixture);
    if (fixture == NULL) return -1;
    *state = fixture;
    fixture->vm = resize(fixture, NULL, 0, sizeof(DogVm));
    assert_true(dog_vm_init(fixture->vm, (DogAllocator){resize, fixture}));
    assert_true(dog_arena_protect(&fixture->vm->arena, declare_types, fixture));
    dog_root_push_objects(fixture->vm, &fixture->root, fixture->kept, FIXTURE_ROOTS);
    return 0;
}

int heap_fixture_close(void **state) {
    HeapFixture *fixture = *state;
    assert_int_equal(fixture->vm->heap.bytes, fixture->bytes);
    dog_vm_clear(fixture->vm);
    resize(fixture, fixture->vm, sizeof(DogVm), 0);
    assert_int_equal(fixture->bytes, 0);
    free(fixture);
    return 0;
}

uint64_t heap_fixture_random(HeapFixture *fixture, uint64_t limit) {
    fixture->random++;
    return dog_hash_word(dog_hash_word(1, fixture->random), fixture->random) % limit;
}

DogRecord *heap_fixture_node(HeapFixture *fixture, int64_t number) {
    DogRecord *node =
        dog_heap_new_zeroed(fixture->vm, fixture->node, dog_record_size(fixture->node));
    if (node != NULL) node->fields[NODE_NUMBER].integer = number;
    return node;
}

static HeapFixture *open_fixture(void) {
    void *state = NULL;
    if (heap_fixture_open(&state) != 0) abort();
    return state;
}

static void close_fixture(void *fixture) { heap_fixture_close(&fixture); }

void heap_fixture_stress(void (*work)(HeapFixture *fixture)) {
    for (DogStress stress = DOG_STRESS_OFF; stress <= DOG_STRESS_INCREMENTAL; stress++) {
        HeapFixture *fixture = open_fixture();
        dog_heap_set_stress(fixture->vm, stress);
        work(fixture);
        close_fixture(fixture);
    }
}

// Returns whether the work got as far as that request.
static bool refuse(bool (*work)(HeapFixture *fixture), size_t request, bool for_good) {
    HeapFixture *fixture = open_fixture();
    dog_heap_set_stress(fixture->vm, DOG_STRESS_INCREMENTAL); // so each object is a request
    fixture->first_refused = fixture->requests + request;
    fixture->last_refused = for_good ? SIZE_MAX : fixture->first_refused;
    bool finished = work(fixture);
    bool was_refused = fixture->requests >= fixture->first_refused;
    assert_int_equal(finished, !(was_refused && for_good));
    assert_int_equal(fixture->vm->halt, finished ? DOG_OK : DOG_OUT_OF_MEMORY);
    dog_heap_collect(fixture->vm);
    close_fixture(fixture);
    return was_refused;
}

void heap_fixture_refuse_each(bool (*work)(HeapFixture *fixture)) {
    size_t request = 1;
    while (refuse(work, request, false) && refuse(work, request, true)) request++;
    assert_true(request > 1);
}
