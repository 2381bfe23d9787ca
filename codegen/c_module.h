// codegen/c_module.h: the C back end: a verified module as one C file. See vm/native.h for how that
// code runs.
#ifndef DOG_CODEGEN_C_MODULE_H
#define DOG_CODEGEN_C_MODULE_H

#include "bytecode/module.h"

// How each generated file starts.
#define DOG_C_FIRST_WORDS "// Written by `dog build --emit-c`"

// Appends a file that defines `const DogNative dog_compiled_NAME`, where NAME is `name` with an
// underscore for each byte that C would not take. The reader made `module` from `bytes`.
//
// Nothing else of the script reaches the file but as numbers. Needs the protection of `scratch`.
void dog_c_write_module(const DogModule *module, DogText bytes, DogText name, DogArena *scratch,
                        DogBuffer *out);

#endif
