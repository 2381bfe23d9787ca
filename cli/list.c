// cli/list.c: dog list.
#include "api/host.h"
#include "bytecode/listing.h"
#include "cli/script.h"
#include "cli/terminal.h"
#include "stdlib/stdlib.h"
#include "vm/expansion_listing.h"

typedef struct Listing {
    const DogModule *module;
    DogArena scratch;
    DogBuffer *out;
} Listing;

static void write_listing(void *context) {
    Listing *listing = context;
    dog_listing_write(listing->module, &listing->scratch, listing->out);
}

static DogStatus list_compact(const DogScript *script, DogBuffer *out) {
    Listing listing = {.module = script->module, .out = out};
    dog_arena_init(&listing.scratch, out->allocator);
    bool finished = dog_arena_protect(&listing.scratch, write_listing, &listing);
    dog_arena_free(&listing.scratch);
    return finished ? DOG_OK : dog_host_fail_memory(script->vm);
}

// Nothing will run, so an extern needs no function behind it.
static bool accept_import(DogVm *vm, const DogImport *import, DogHostRoutine *routine,
                          DogBuffer *reason) {
    (void)vm, (void)reason;
    if (!import->is_extern) routine->call = dog_stdlib_function(routine->builtin);
    return true;
}

static DogStatus list_expanded(const DogScript *script, DogBuffer *out) {
    DogProgram *program = NULL;
    DogBuffer reason = dog_host_buffer(script->vm);
    DogStatus status =
        dog_program_load(script->vm, script->module, NULL, accept_import, &program, &reason);
    if (status != DOG_OK) return dog_host_fail_with(script->vm, status, &reason);
    dog_buffer_free(&reason);
    return dog_host_fail_run(script->vm, dog_expansion_list(script->vm, program, out));
}

static int show(const DogScript *script, bool expanded) {
    DogBuffer out = dog_buffer_new(dog_allocator_default());
    DogStatus status = expanded ? list_expanded(script, &out) : list_compact(script, &out);
    if (status == DOG_OK && out.failed) status = dog_host_fail_memory(script->vm);
    if (status == DOG_OK) dog_terminal_write(NULL, dog_buffer_text(&out).bytes, out.length);
    dog_buffer_free(&out);
    return dog_script_conclude(script, status);
}

static int list(const DogOptions *options) {
    DogScript script;
    int status = dog_script_open(&script, options->operands[0], options, DOG_SCRIPT_LIBRARY);
    if (status == DOG_EXIT_OK) status = show(&script, options->values[DOG_OPTION_EXPANDED] != NULL);
    dog_script_close(&script);
    return status;
}

const DogCommand dog_command_list = {
    .name = "list",
    .operands = "FILE",
    .summary = "show the instructions of a source file or a compiled module",
    .details = "Shows each function of FILE: its signature, its slots, and its instructions with\n"
               "the source lines between them. FILE is a source or a module, and needs no 'main'.",
    .options = DOG_COMPILER_OPTIONS | DOG_OPTION_BIT(EXPANDED),
    .least_operands = 1,
    .most_operands = 1,
    .run = list,
};
