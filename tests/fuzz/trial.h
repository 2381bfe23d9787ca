// tests/fuzz/trial.h: runs a program as a wary host would, and keeps all that it did.
#ifndef DOG_TESTS_FUZZ_TRIAL_H
#define DOG_TESTS_FUZZ_TRIAL_H

#include "api/compile_source.h"
#include "vm/vm.h"

enum { TRIAL_MOST_LINKS = 12 };

// A budget small enough that even the collector's stress modes make many runs a second.
enum { FUZZER_STEPS = 3000 };

typedef struct Trial {
    DogVm *vm;
    DogModule *module;
    DogStatus status; // of the module's first stage that failed; later stages then do nothing
    DogBuffer record; // what each program printed, and then how it ended
    DogProgram *links[TRIAL_MOST_LINKS + 1]; // the programs so far, to which the next is linked
    uint32_t link_count;
} Trial;

// The VM has a memory cap and this step budget, and allows neither io nor os. The trial must not
// move until it is closed.
void trial_open(Trial *trial, uint64_t steps, DogStress stress);
void trial_close(Trial *trial);

// Each of these gives the trial its next module.
void trial_compile(Trial *trial, DogText source, DogCompileOptions options, DogEntryForm form);
void trial_read(Trial *trial, DogText bytes);

// The name of the newest program's entry file, for compiling inside it; or NULL.
const char *trial_newest_name(const Trial *trial);

// Loads the module and calls `main`.
void trial_run(Trial *trial);

// The same, with every instruction recorded. A dump is then taken, and inspected.
void trial_run_recorded(Trial *trial);

// The same under a debugger, which steps both ways, and at each pause looks at the variables and
// evaluates the expression.
void trial_run_debugged(Trial *trial, const char *expression);

// Tells a dump's story in each form, and checks that it is fit for a terminal.
DogStatus trial_inspect(const Trial *trial, DogText dump);

// Engines count steps and memory differently, so the record of such a run is only a beginning.
bool trial_met_limit(const Trial *trial);

bool trials_agree(const Trial *a, const Trial *b);

// Says what is wrong and aborts, which a fuzzer counts as a finding.
[[noreturn]] void report_finding(const char *fault, const char *detail);

#endif
