// cli/output.h: files that a command writes after a script has run.
#ifndef DOG_CLI_OUTPUT_H
#define DOG_CLI_OUTPUT_H

#include "support/buffer.h"

// For use before the script runs, so that a long run is not wasted. Returns false after saying why
// the file could not be written, or should not be. NULL is fine.
bool dog_output_check(const char *path);

// Writes the file, if `status`, that of the call which filled `bytes`, is DOG_OK. Returns false
// after saying what went wrong.
bool dog_output_save(DogVm *vm, DogStatus status, const DogBuffer *bytes, const char *path);

#endif
