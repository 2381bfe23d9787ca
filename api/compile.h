// api/compile.h: the whole compiler as one call, from source text to the bytes of a `.dogc`.
#ifndef DOG_API_COMPILE_H
#define DOG_API_COMPILE_H

#include "sema/sema.h"
#include "support/buffer.h"

// Zero gives the defaults: optimised, with the source embedded, no imports, and no need of a main.
typedef struct DogCompileSettings {
    DogSemaOptions sema;
    bool skips_optimiser;
    bool strips; // leaves the source text out of the module
} DogCompileSettings;

// Compiles `text`, which messages call `path`, with all that it imports, and appends the module to
// `out`. If `out` is NULL, it only looks for errors.
//
// Works in `diagnostics->arena`, and protects that work itself. The diagnostics, warnings too, stay
// valid until the caller frees that arena. Returns DOG_OK, DOG_COMPILE_ERROR or DOG_OUT_OF_MEMORY.
DogStatus dog_compile_text(const char *path, DogText text, const DogCompileSettings *settings,
                           DogDiagnostics *diagnostics, DogBuffer *out);

#endif
