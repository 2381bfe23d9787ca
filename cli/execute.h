// cli/execute.h: a script in its VM. A stand-alone program has this too, so it needs no compiler.
//
// A function that returns an exit status has already said why, if that is not DOG_EXIT_OK.
#ifndef DOG_CLI_EXECUTE_H
#define DOG_CLI_EXECUTE_H

#include "cli/command.h"

typedef struct DogScript {
    const char *path;
    DogVm *vm;
    DogModule *module; // NULL for a source that was only checked
    bool is_source;
    bool is_snippet;    // so it needs no `main`
    DogBuffer warnings; // as text, for a command that shows them; none are sought for a program
} DogScript;

// Makes the VM as the options ask. The caller closes the script even if this fails.
int dog_script_begin(DogScript *script, const char *path, const DogOptions *options);
void dog_script_close(DogScript *script);

// Between these two, Ctrl-C stops what `vm` runs. The second takes the status of that, and gives it
// back, or DOG_STOPPED if Ctrl-C was the cause of its error.
void dog_script_catch_interrupt(DogVm *vm);
DogStatus dog_script_release_interrupt(DogStatus status);

// Loads the module and runs its `main`, which Ctrl-C stops.
int dog_script_execute(const DogScript *script);

// Gives the exit status for the result of a call on the script's VM.
int dog_script_conclude(const DogScript *script, DogStatus status);

#endif
