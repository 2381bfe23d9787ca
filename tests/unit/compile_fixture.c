// tests/unit/compile_fixture.c: drives the compiler and the VM for tests.
#include "tests/unit/compile_fixture.h"

#include "api/compile.h"
#include "bytecode/listing.h"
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
    if (status != DOG_OK) dog_render_errors(messages, &diagnostics, false);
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

typedef struct Listing {
    const DogModule *module;
    const DogFunction *function;
    DogArena arena;
    DogBuffer text;
} Listing;

// One line for each instruction: its label, name, operands and handler, and a star if it is
// second-level.
static void write_listing(void *context) {
    Listing *listing = context;
    const DogListedInstruction *at =
        dog_listing_describe(listing->module, listing->function, &listing->arena);
    for (uint32_t i = 0; i < listing->function->instruction_count; i++, at++) {
        if (at->label != NULL) dog_buffer_format(&listing->text, "%s: ", at->label);
        dog_buffer_format(&listing->text, "%s%s%s%s", at->name, at->is_second_level ? "*" : "",
                          at->operands[0] == '\0' ? "" : " ", at->operands);
        if (at->handler != NULL) dog_buffer_format(&listing->text, " !%s", at->handler);
        dog_buffer_add_byte(&listing->text, '\n');
    }
}

void assert_listing_at(bool optimises, const char *source, const char *name, const char *expected) {
    DogModule *module = compile_module(source, optimises);
    Listing listing = {module, function_named(module, name),
                       .text = dog_buffer_new(dog_allocator_default())};
    dog_arena_init(&listing.arena, dog_allocator_default());
    assert_true(dog_arena_protect(&listing.arena, write_listing, &listing));
    assert_string_equal(dog_buffer_string(&listing.text), expected);
    dog_buffer_free(&listing.text);
    dog_arena_free(&listing.arena);
    dog_release_module(module);
}

DogBuffer run_module(DogModule *module) {
    DogBuffer output = dog_buffer_new(dog_allocator_default());
    DogVm *vm = dog_new_vm(&(DogConfig){.output = dog_buffer_output(&output)});
    assert_non_null(vm);
    DogProgram *program;
    if (dog_load(vm, module, &program) != DOG_OK || dog_run_main(vm, program, NULL) != DOG_OK) {
        fail_msg("%s", dog_message(vm));
    }
    dog_free_vm(vm);
    return output;
}
