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

#endif
