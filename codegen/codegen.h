// codegen/codegen.h: from a checked program to a module in memory.
#ifndef DOG_CODEGEN_CODEGEN_H
#define DOG_CODEGEN_CODEGEN_H

#include "sema/program.h"
#include "support/diagnostic.h"

typedef struct DogCodegenOptions {
    bool optimises;
    bool strips; // leaves the source text out
} DogCodegenOptions;

// Runs as protected work in `arena`. The module lives there and points into the checked program,
// and is fit for dog_module_write. Returns NULL if a frame is too large, which it reports.
// It may free the program's `bodies`.
const DogModule *dog_codegen(DogArena *arena, DogDiagnostics *diagnostics,
                             const DogCheckedProgram *program, DogCodegenOptions options);

#endif
