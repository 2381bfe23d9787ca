// tests/unit/heap_fixture.h: a VM with no program, for tests of the heap and its objects.
#ifndef DOG_TESTS_HEAP_FIXTURE_H
#define DOG_TESTS_HEAP_FIXTURE_H

#include "tests/dice.h"
#include "tests/unit/ledger.h"
#include "tests/unit/unit.h"
#include "vm/object.h"

enum { NODE_LEFT, NODE_RIGHT, NODE_NUMBER, FIXTURE_ROOTS = 8 };

typedef struct HeapFixture {
    DogVm *vm;
    Ledger ledger; // of all that the VM holds
    Dice dice;

    const DogType *node; // class Node { left: Node?; right: Node?; number: int; }
    const DogType *pair; // struct Pair { name: string; number: int; }
    const DogType *nodes, *ints, *bools, *anys;
    const DogType *int_table, *string_table, *pair_table; // each with Node values

    DogRoot root;
    DogSlot kept[FIXTURE_ROOTS]; // references that stay alive
} HeapFixture;

// Tearing down fails the test if any memory has leaked.
int heap_fixture_set_up(void **state);
int heap_fixture_tear_down(void **state);

#define HEAP_TEST(test)                                                                            \
    cmocka_unit_test_setup_teardown(test, heap_fixture_set_up, heap_fixture_tear_down)

// Gives NULL after a halt.
DogRecord *heap_fixture_node(HeapFixture *fixture, int64_t number);

// Runs `work` under each kind of stress, and under none.
void heap_fixture_stress(void (*work)(HeapFixture *fixture));

// Runs `work` with its first request for memory refused, then its second, and so on: each once
// alone, which a collection must make good, and once with all later requests, which must halt it.
void heap_fixture_refuse_each(bool (*work)(HeapFixture *fixture));

#endif
