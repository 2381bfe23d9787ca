// cli/script.h: the file that a subcommand works on, from its path to a module in a VM.
//
// A function that returns an exit status has already said why, if that is not DOG_EXIT_OK.
#ifndef DOG_CLI_SCRIPT_H
#define DOG_CLI_SCRIPT_H

#include "cli/command.h"

typedef struct DogScript {
    const char *path;
    DogVm *vm;
    DogModule *module; // NULL for a source that was only checked
    bool is_source;
    DogBuffer warnings; // as text, for a command that shows them; none are sought for a program
} DogScript;

typedef enum DogScriptUse {
    DOG_SCRIPT_CHECK,   // look for errors, in its tests too
    DOG_SCRIPT_LIBRARY, // compile it
    DOG_SCRIPT_PROGRAM, // the same, and a source must have a `main`
} DogScriptUse;

// Reads a source or a compiled module, whatever its name says it is, and makes a VM for it as the
// options ask. The caller closes the script even if this fails.
int dog_script_open(DogScript *script, const char *path, const DogOptions *options,
                    DogScriptUse use);
void dog_script_close(DogScript *script);

// Gives the exit status for the result of a call on the script's VM.
int dog_script_conclude(const DogScript *script, DogStatus status);

#endif
