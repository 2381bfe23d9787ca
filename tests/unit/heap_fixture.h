// tests/unit/heap_fixture.h: a VM with no program, on an allocator that checks sizes and fails on
// cue, for tests of the heap and its objects.
#ifndef DOG_TESTS_HEAP_FIXTURE_H
#define DOG_TESTS_HEAP_FIXTURE_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "vm/object.h"

enum { NODE_LEFT, NODE_RIGHT, NODE_NUMBER, FIXTURE_ROOTS = 8 };

typedef struct HeapFixture {
    DogVm *vm;
    size_t bytes;                       // held by the VM
    size_t requests;                    // for more memory, so far
    size_t first_refused, last_refused; // numbers of requests, from 1
    size_t finalised;                   // extern objects
    uint64_t random;

    const DogType *node; // class Node { left: Node?; right: Node?; number: int; }
    const DogType *pair; // struct Pair { name: string; number: int; }
    const DogType *nodes, *ints, *bools, *anys;
    const DogType *int_table, *string_table, *pair_table; // each with Node values

    DogRoot root;
    DogSlot kept[FIXTURE_ROOTS]; // references that stay alive
} HeapFixture;

// cmocka's set-up and tear-down. Closing fails if any memory has leaked.
int heap_fixture_open(void **state);
int heap_fixture_close(void **state);

#define HEAP_TEST(test) cmocka_unit_test_setup_teardown(test, heap_fixture_open, heap_fixture_close)

// The same numbers on every run.
uint64_t heap_fixture_random(HeapFixture *fixture, uint64_t limit);

// Gives NULL after a halt.
DogRecord *heap_fixture_node(HeapFixture *fixture, int64_t number);

// Runs `work` under each kind of stress, and under none.
void heap_fixture_stress(void (*work)(HeapFixture *fixture));

// Runs `work` with its first request for memory refused, then its second, and so on: each once
// alone, which a collection must make good, and once with all later requests, which must halt it.
void heap_fixture_refuse_each(bool (*work)(HeapFixture *fixture));

#endif
