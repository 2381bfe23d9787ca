// tests/unit/ledger.h: an allocator that keeps accounts, and refuses on cue.
//
// It fails the test if it is told a wrong size. It moves every block that it resizes and fills the
// old one, so that a stale pointer shows even without a sanitiser.
#ifndef DOG_TESTS_LEDGER_H
#define DOG_TESTS_LEDGER_H

#include "dog.h"

// A zeroed ledger refuses nothing.
typedef struct Ledger {
    size_t bytes;                       // now allocated
    size_t requests;                    // for more memory, so far
    size_t first_refused, last_refused; // numbers of requests, from 1
} Ledger;

DogAllocator ledger_allocator(Ledger *ledger);

// Grants this many more requests, and then refuses all the rest.
void ledger_refuse_after(Ledger *ledger, size_t granted);

#endif
