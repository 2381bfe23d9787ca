// tests/fuzz/trial.h: runs a program as a wary host would, and keeps all that it did.
#ifndef DOG_TESTS_FUZZ_TRIAL_H
#define DOG_TESTS_FUZZ_TRIAL_H

#include "vm/vm.h"

typedef struct Trial {
    DogVm *vm;
    DogStatus status; // of the first stage that failed; later stages then do nothing
    DogModule *module;
    DogBuffer record; // what the program printed, and then how it ended
} Trial;

// The VM has a memory cap and this step budget, and allows neither io nor os. The trial must not
// move until it is closed.
void trial_open(Trial *trial, uint64_t steps, DogStress stress);
void trial_close(Trial *trial);

// Each of these gives the trial its module.
void trial_compile(Trial *trial, DogText source, bool is_optimised);
void trial_read(Trial *trial, DogText bytes);

// Loads the module and calls `main`.
void trial_run(Trial *trial);

// The same, with every instruction recorded. A dump is then taken, and inspected.
void trial_run_recorded(Trial *trial);

// Tells a dump's story in each form, and checks that it is fit for a terminal.
DogStatus trial_inspect(const Trial *trial, DogText dump);

// Engines count steps and memory differently, so the record of such a run is only a beginning.
bool trial_met_limit(const Trial *trial);

bool trials_agree(const Trial *a, const Trial *b);

DogOutput output_to(DogBuffer *buffer);

// Says what is wrong and aborts, which a fuzzer counts as a finding.
_Noreturn void report_finding(const char *fault, const char *detail);

#endif
