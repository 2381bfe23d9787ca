// cli/debuggee.h: a script under a debugger, for `dog debug` and `dog dap`.
#ifndef DOG_CLI_DEBUGGEE_H
#define DOG_CLI_DEBUGGEE_H

#include "cli/script.h"

typedef struct DogDebuggee {
    DogScript script;
    DogProgram *program;
    DogDebugger *debugger;
} DogDebuggee;

// Compiles without the optimiser and loads, but runs nothing, so that breakpoints can be set in
// initialisers too. Returns as dog_script_open does, and the caller closes it in any case.
int dog_debuggee_open(DogDebuggee *debuggee, const DogOptions *options, DogDebugConfig config);
void dog_debuggee_close(DogDebuggee *debuggee);

// Runs the initialisers and `main`. `exit_status` gets that of `dog run`, with the failure reported
// as it would be there; a script that the debugger has ended counts as a success.
DogStatus dog_debuggee_run(DogDebuggee *debuggee, int *exit_status);

#endif
