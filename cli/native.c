// cli/native.c: from a module through the C back end and the C compiler.
#include "cli/native.h"

#include <dlfcn.h>

#include "cli/cache.h"
#include "cli/terminal.h"
#include "codegen/c_module.h"
#include "support/file.h"

// What cli/standalone/main.c knows its module by.
#define MODULE_NAME "program"

typedef struct Emission {
    DogModule *module;
    DogText bytes, name;
    DogArena scratch;
    DogBuffer *out;
} Emission;

static void emit(void *context) {
    Emission *job = context;
    dog_c_write_module(job->module, job->bytes, job->name, &job->scratch, job->out);
}

// The code refers to types by number, so it is made from just what its own bytes read as.
int dog_native_emit(const DogScript *script, DogText name, DogBuffer *out) {
    DogBuffer bytes = dog_buffer_new(dog_allocator_default());
    int status = dog_script_write(script, &bytes);
    Emission job = {.bytes = dog_buffer_text(&bytes), .name = name, .out = out};
    if (status == DOG_EXIT_OK) {
        status = dog_script_conclude(
            script, dog_read_module(script->vm, bytes.bytes, bytes.length, &job.module));
    }
    dog_arena_init(&job.scratch, dog_allocator_default());
    if (status == DOG_EXIT_OK && (!dog_arena_protect(&job.scratch, emit, &job) || out->failed)) {
        status = dog_terminal_fail_memory();
    }
    dog_arena_free(&job.scratch);
    dog_release_module(job.module);
    dog_buffer_free(&bytes);
    return status;
}

static int compile(const DogScript *script, const DogWorkshop *workshop, DogProduct product) {
    DogBuffer source = dog_buffer_new(dog_allocator_default());
    int status = dog_native_emit(script, dog_text_of(MODULE_NAME), &source);
    if (status == DOG_EXIT_OK &&
        !dog_toolchain_compile(workshop, dog_buffer_text(&source), product)) {
        status = DOG_EXIT_USAGE;
    }
    dog_buffer_free(&source);
    return status;
}

int dog_native_make_program(const DogScript *script, DogBuffer *out) {
    DogWorkshop workshop;
    if (!dog_workshop_open(&workshop, NULL)) return DOG_EXIT_USAGE;
    int status = compile(script, &workshop, DOG_PRODUCT_PROGRAM);
    int error = status == DOG_EXIT_OK ? dog_file_read(workshop.product.text, SIZE_MAX / 2, out) : 0;
    dog_workshop_remove(workshop.folder.text);
    return error == 0 ? status : dog_terminal_fail_file("read", workshop.product.text, error);
}

// The object stays loaded until the process ends.
static const DogNative *load(const char *path) {
    void *object = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    return object == NULL ? NULL : dlsym(object, "dog_compiled_" MODULE_NAME);
}

// `cache` may be NULL.
static int compile_and_load(const DogScript *script, const DogCache *cache,
                            const DogNative **native) {
    DogWorkshop workshop;
    if (!dog_workshop_open(&workshop, cache == NULL ? NULL : cache->folder.text)) {
        return DOG_EXIT_USAGE;
    }
    int status = compile(script, &workshop, DOG_PRODUCT_SHARED_OBJECT);
    if (status == DOG_EXIT_OK) *native = load(workshop.product.text);
    if (status == DOG_EXIT_OK && *native == NULL) {
        dog_terminal_error("cannot load what the C compiler made: %s", dlerror());
        status = DOG_EXIT_USAGE;
    }
    if (status == DOG_EXIT_OK && cache != NULL) dog_cache_add_entry(cache, workshop.product.text);
    dog_workshop_remove(workshop.folder.text);
    return status;
}

static int find_native(const DogScript *script, const DogNative **native) {
    DogBuffer identity = dog_buffer_new(dog_allocator_default());
    dog_toolchain_identify(&identity);
    int status = dog_script_write(script, &identity);
    DogCache cache;
    bool has_cache = status == DOG_EXIT_OK && dog_cache_open(&cache, dog_buffer_text(&identity));
    dog_buffer_free(&identity);
    if (has_cache && dog_cache_has_entry(&cache)) *native = load(cache.entry.text);
    if (status != DOG_EXIT_OK || *native != NULL) return status;
    return compile_and_load(script, has_cache ? &cache : NULL, native);
}

typedef struct Replacement {
    const DogModule *old;
    DogModule *module;
} Replacement;

// Traces go on showing the paths that were opened.
static void copy_local_paths(void *context) {
    const Replacement *job = context;
    for (uint32_t i = 0; i < job->module->file_count; i++) {
        job->module->files[i].local_path =
            dog_arena_string(&job->module->arena, dog_text_of(job->old->files[i].local_path));
    }
}

int dog_native_attach(DogScript *script) {
    const DogNative *native = NULL;
    Replacement job = {.old = script->module};
    int status = find_native(script, &native);
    if (status == DOG_EXIT_OK) {
        status = dog_script_conclude(script, dog_read_native(script->vm, native, &job.module));
    }
    if (status != DOG_EXIT_OK) return status;
    bool has_paths = dog_arena_protect(&job.module->arena, copy_local_paths, &job);
    dog_release_module(script->module);
    script->module = job.module;
    return has_paths ? DOG_EXIT_OK : dog_terminal_fail_memory();
}
