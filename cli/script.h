// cli/script.h: the file that a subcommand works on, from its path to a module in a VM.
//
// A function that returns an exit status has already said why, if that is not DOG_EXIT_OK.
#ifndef DOG_CLI_SCRIPT_H
#define DOG_CLI_SCRIPT_H

#include "cli/execute.h"

typedef enum DogScriptUse {
    DOG_SCRIPT_CHECK,   // look for errors, in its tests too
    DOG_SCRIPT_LIBRARY, // compile it
    DOG_SCRIPT_PROGRAM, // the same, and a source must have a `main`
    DOG_SCRIPT_TESTS,   // compile it with its tests
} DogScriptUse;

// Reads a source or a compiled module, whatever its name says it is, and makes a VM for it as the
// options ask. The path "-" is standard input. The caller closes the script even if this fails.
int dog_script_open(DogScript *script, const char *path, const DogOptions *options,
                    DogScriptUse use);

// The same for statements that are given as text. They import from the current folder.
int dog_script_open_snippet(DogScript *script, const char *code, const DogOptions *options);

// Appends the bytes of its module.
int dog_script_write(const DogScript *script, DogBuffer *out);

#endif
