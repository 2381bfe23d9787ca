// cli/native.h: a script's module as C, as a program, or as machine code in this process.
//
// Each function returns an exit status, and has said why if that is not DOG_EXIT_OK.
#ifndef DOG_CLI_NATIVE_H
#define DOG_CLI_NATIVE_H

#include "cli/script.h"

// Append the C file that defines dog_compiled_`name`, and the bytes of a stand-alone program.
int dog_native_emit(const DogScript *script, DogText name, DogBuffer *out);
int dog_native_make_program(const DogScript *script, DogBuffer *out);

// Replaces the script's module with a native one, compiling it unless the cache has it.
int dog_native_attach(DogScript *script);

#endif
