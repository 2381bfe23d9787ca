// tests/unit/heap_fixture.c: see heap_fixture.h.
#include "tests/unit/heap_fixture.h"

#include <stdlib.h>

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

int heap_fixture_set_up(void **state) {
    HeapFixture *fixture = calloc(1, sizeof *fixture);
    if (fixture == NULL) return -1;
    *state = fixture;
    DogAllocator allocator = ledger_allocator(&fixture->ledger);
    fixture->vm = dog_allocator_take(&allocator, sizeof(DogVm));
    assert_true(dog_vm_init(fixture->vm, allocator));
    assert_true(dog_arena_protect(&fixture->vm->arena, declare_types, fixture));
    dog_root_push_objects(fixture->vm, &fixture->root, fixture->kept, FIXTURE_ROOTS);
    return 0;
}

int heap_fixture_tear_down(void **state) {
    HeapFixture *fixture = *state;
    assert_int_equal(fixture->vm->heap.bytes, fixture->ledger.bytes);
    dog_vm_clear(fixture->vm);
    DogAllocator allocator = ledger_allocator(&fixture->ledger);
    dog_allocator_free(&allocator, fixture->vm, sizeof(DogVm));
    assert_int_equal(fixture->ledger.bytes, 0);
    free(fixture);
    return 0;
}

DogRecord *heap_fixture_node(HeapFixture *fixture, int64_t number) {
    DogRecord *node =
        dog_heap_new_zeroed(fixture->vm, fixture->node, dog_record_size(fixture->node));
    if (node != NULL) node->fields[NODE_NUMBER].integer = number;
    return node;
}

static HeapFixture *open_fixture(void) {
    void *state = NULL;
    if (heap_fixture_set_up(&state) != 0) abort();
    return state;
}

static void close_fixture(void *fixture) { heap_fixture_tear_down(&fixture); }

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
    Ledger *ledger = &fixture->ledger;
    ledger_refuse_after(ledger, request - 1);
    if (!for_good) ledger->last_refused = ledger->first_refused;
    bool finished = work(fixture);
    bool was_refused = ledger->requests >= ledger->first_refused;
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
