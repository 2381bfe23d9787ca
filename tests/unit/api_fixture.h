// tests/unit/api_fixture.h: a host for the tests of dog.h.
//
// Its VM collects at every allocation, so a missing root shows at once. Its ledger finds leaks.
#ifndef DOG_TESTS_API_FIXTURE_H
#define DOG_TESTS_API_FIXTURE_H

#include "tests/unit/ledger.h"
#include "tests/unit/unit.h"

typedef struct Host {
    DogVm *vm;
    DogProgram *program; // the last one loaded
    Ledger ledger;
    char output[4096]; // what scripts have printed, and tests have logged
} Host;

int host_set_up(void **state);
int host_tear_down(void **state);
#define HOST_TEST(test) cmocka_unit_test_setup_teardown(test, host_set_up, host_tear_down)

// Replaces the VM with one that has this configuration, on the host's allocator and output.
void host_restart(Host *host, DogConfig config);

void host_log(Host *host, const char *pattern, ...) DOG_API_PRINTF(2, 3);

// These fail the test if the API does.
void host_load(Host *host, const char *source);
DogValue host_function(Host *host, const char *name);
DogValue host_result(Host *host, const char *name); // of a function with no inputs
const char *host_text(Host *host, DogValue value);

DogExtern do_nothing;

// Calls a function that has no inputs, dropping its results.
DogStatus host_run(Host *host, const char *name);

// Expects the status, and for a failure that dog_message holds `words`.
void host_expect(const Host *host, DogStatus actual, DogStatus expected, const char *words,
                 const char *file, int line);
#define assert_status(host, actual, expected, words)                                               \
    host_expect(host, actual, expected, words, __FILE__, __LINE__)
#define assert_ok(host, actual) assert_status(host, actual, DOG_OK, "")

#endif
