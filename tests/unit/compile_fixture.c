// tests/unit/compile_fixture.c: drives the compiler and the VM for tests.
#include "tests/unit/compile_fixture.h"

#include "api/compile.h"
#include "support/render.h"

// Appends the module to `bytes`, and the diagnostics to `messages`.
static DogStatus compile(const char *source, bool optimises, DogBuffer *bytes,
                         DogBuffer *messages) {
    DogArena arena;
    dog_arena_init(&arena, dog_allocator_default());
    DogDiagnostics diagnostics = {.arena = &arena};
    DogCompileSettings settings = {.skips_optimiser = !optimises};
    DogStatus status =
        dog_compile_text("test.dog", dog_text_of(source), &settings, &diagnostics, bytes);
    if (status != DOG_OK) dog_render_diagnostics(messages, &diagnostics, false);
    dog_arena_free(&arena);
    return status;
}

DogModule *compile_module(const char *source, bool optimises) {
    DogBuffer bytes = dog_buffer_new(dog_allocator_default());
    DogBuffer reason = dog_buffer_new(dog_allocator_default());
    DogModule *module = NULL;
    DogStatus status = compile(source, optimises, &bytes, &reason);
    if (status == DOG_OK) {
        status = dog_module_read(bytes.allocator, dog_buffer_text(&bytes), &module, &reason);
    }
    if (status != DOG_OK) fail_msg("%s", dog_buffer_string(&reason));
    dog_buffer_free(&bytes);
    dog_buffer_free(&reason);
    return module;
}

DogBuffer compile_errors(const char *source) {
    DogBuffer messages = dog_buffer_new(dog_allocator_default());
    assert_int_equal(compile(source, false, NULL, &messages), DOG_COMPILE_ERROR);
    return messages;
}

const DogFunction *function_named(const DogModule *module, const char *name) {
    for (uint32_t i = 0; i < module->function_count; i++) {
        if (strcmp(module->functions[i].name, name) == 0) return &module->functions[i];
    }
    fail_msg("the module has no function '%s'", name);
    return NULL;
}

static bool collect(void *buffer, const char *bytes, size_t length) {
    dog_buffer_add(buffer, (DogText){bytes, length});
    return true;
}

DogBuffer run_module(DogModule *module) {
    DogBuffer output = dog_buffer_new(dog_allocator_default());
    DogVm *vm = dog_new_vm(&(DogConfig){.output = {collect, &output}});
    assert_non_null(vm);
    DogProgram *program;
    if (dog_load(vm, module, &program) != DOG_OK || dog_run_main(vm, program, NULL) != DOG_OK) {
        fail_msg("%s", dog_message(vm));
    }
    dog_free_vm(vm);
    return output;
}
