// tests/unit/sweep_fixture.h: does some work again and again, refusing each allocation in turn.
//
// Whatever is refused, the work must do all that it otherwise would or give DOG_OUT_OF_MEMORY, the
// same VM must then do it properly, and nothing may leak. The work's status and the host's output
// are what is compared.
#ifndef DOG_TESTS_SWEEP_FIXTURE_H
#define DOG_TESTS_SWEEP_FIXTURE_H

#include "tests/unit/api_fixture.h"

// Gives the status of the first call that fails. It may run twice in one VM.
typedef DogStatus Work(Host *host, void *subject);

typedef struct Sweep {
    const char *name;
    Work *work;
    void *subject;
    DogConfig config;

    // The time grows as the square of the work's requests. So if it makes more than this, a step
    // budget ends its scripts before they do. 0 lets them run on.
    size_t most_requests;
} Sweep;

typedef struct SweepResult {
    size_t runs;
    bool is_cut_short; // by `most_requests`
} SweepResult;

SweepResult sweep_allocations(Host *host, const Sweep *sweep);

// For work that has no subject, and that succeeds and prints `expected` when nothing is refused.
void assert_survives_refusals(Host *host, Work *work, DogConfig config, const char *expected);

// For work: passes on the status of a call that fails.
#define TRY(call)                                                                                  \
    do {                                                                                           \
        DogStatus tried = (call);                                                                  \
        if (tried != DOG_OK) return tried;                                                         \
    } while (0)

// For work: the status of a definition, which an earlier try may have made.
DogStatus defined_once(DogStatus status);

#endif
