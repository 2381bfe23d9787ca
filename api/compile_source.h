// api/compile_source.h: the compiler as the host configures it, for tools that need more than
// dog.h.
#ifndef DOG_API_COMPILE_SOURCE_H
#define DOG_API_COMPILE_SOURCE_H

#include "api/compile.h"

// dog_compile, with a choice of what becomes of `test` blocks. If `module` is NULL, it only looks
// for errors.
DogStatus dog_compile_source(DogVm *vm, const char *path, DogText text,
                             const DogCompileOptions *options, DogTestMode tests,
                             DogModule **module);

// Compiles a debugger's expression.
DogStatus dog_compile_probe(DogVm *vm, DogText text, const DogCompileOptions *options,
                            const DogProbe *probe, DogModule **module);

// dog_compile, for a source that is not a plain module. Loading it runs its statements.
//
// At a prompt, `links` are earlier inputs, oldest first. Each is read inside the one before it,
// whatever it was compiled inside, so those that are not needed can be left out.
DogStatus dog_compile_snippet(DogVm *vm, const char *path, DogText text,
                              const DogCompileOptions *options, DogEntryForm form,
                              DogModule **module);

// Appends each name that could stand at the end of an unfinished snippet, with a NUL after it.
void dog_compile_list_names(DogVm *vm, DogText snippet, const DogCompileOptions *options,
                            DogBuffer *names);

#endif
