// api/compile.c: runs the compiler's stages in order, as one piece of protected work.
#include "api/compile.h"

#include "codegen/codegen.h"

typedef struct Compilation {
    const char *path;
    DogText text;
    const DogCompileSettings *settings;
    DogDiagnostics *diagnostics;
    DogBuffer *out;
    bool succeeded;
} Compilation;

static void compile(void *context) {
    Compilation *compilation = context;
    const DogCompileSettings *settings = compilation->settings;
    DogDiagnostics *diagnostics = compilation->diagnostics;
    DogArena *arena = diagnostics->arena;
    DogSource *entry = dog_source_new(arena, compilation->path, compilation->text);
    const DogCheckedProgram *program = dog_sema_check(arena, diagnostics, entry, &settings->sema);
    if (program == NULL) return;

    // Even a check generates code, because only that finds a frame that is too large.
    DogCodegenOptions options = {
        .optimises = !settings->skips_optimiser && compilation->out != NULL,
        .strips = settings->strips,
    };
    DogArena *code = dog_arena_child(arena);
    const DogModule *module = dog_codegen(code, diagnostics, program, options);
    if (module != NULL && compilation->out != NULL)
        dog_module_write(module, code, compilation->out);
    compilation->succeeded = module != NULL;
    dog_arena_free(code);
}

DogStatus dog_compile_text(const char *path, DogText text, const DogCompileSettings *settings,
                           DogDiagnostics *diagnostics, DogBuffer *out) {
    Compilation compilation = {path, text, settings, diagnostics, out, false};
    bool finished = dog_arena_protect(diagnostics->arena, compile, &compilation);
    if (!finished || (out != NULL && out->failed)) return DOG_OUT_OF_MEMORY;
    return compilation.succeeded ? DOG_OK : DOG_COMPILE_ERROR;
}
