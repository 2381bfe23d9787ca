// cli/profile.c: dog profile.
#include "cli/output.h"
#include "cli/script.h"
#include "cli/terminal.h"

static bool save(const DogScript *script, DogProfileForm form, const char *path) {
    DogBuffer text = dog_buffer_new(dog_allocator_default());
    DogStatus status = dog_write_profile(script->vm, form, dog_buffer_output(&text));
    bool is_saved = dog_output_save(script->vm, status, &text, path);
    dog_buffer_free(&text);
    return is_saved;
}

// Standard output is the script's.
static bool show(const DogScript *script, DogProfileForm form) {
    DogOutput output = {.write = dog_terminal_write_error};
    return dog_script_conclude(script, dog_write_profile(script->vm, form, output)) == DOG_EXIT_OK;
}

static int measure(const DogScript *script, const DogOptions *options) {
    DogStatus ending = dog_start_profile(script->vm);
    if (ending != DOG_OK) return dog_script_conclude(script, ending);
    int status = dog_script_execute(script);
    ending = dog_failure(script->vm).status;
    if (ending == DOG_REFUSED || ending == DOG_NOT_FOUND) return status; // nothing ran

    const char *tables = options->values[DOG_OPTION_OUTPUT];
    const char *folded = options->values[DOG_OPTION_FOLDED];
    DogProfileForm form =
        options->values[DOG_OPTION_ALL] != NULL ? DOG_PROFILE_TABLES : DOG_PROFILE_SUMMARY;
    bool is_written = tables != NULL ? save(script, form, tables) : show(script, form);
    if (folded != NULL) is_written &= save(script, DOG_PROFILE_FOLDED, folded);
    return status == DOG_EXIT_OK && !is_written ? DOG_EXIT_USAGE : status;
}

static int profile(const DogOptions *options) {
    if (!dog_output_check(options->values[DOG_OPTION_OUTPUT]) ||
        !dog_output_check(options->values[DOG_OPTION_FOLDED])) {
        return DOG_EXIT_USAGE;
    }
    DogScript script;
    int status = dog_script_open(&script, options->operands[0], options, DOG_SCRIPT_PROGRAM);
    if (status == DOG_EXIT_OK) status = measure(&script, options);
    dog_script_close(&script);
    return status;
}

const DogCommand dog_command_profile = {
    .name = "profile",
    .operands = "FILE [ARGS...]",
    .summary = "run a script, and show where its time and memory go",
    .details =
        "Runs FILE as 'dog run' does, only slower. When it ends, fails or is stopped by Ctrl-C,\n"
        "shows on standard error its time by function and by line, and its allocations by line.",
    .options = DOG_COMPILER_OPTIONS | DOG_LIMIT_OPTIONS | DOG_OPTION_BIT(OUTPUT) |
               DOG_OPTION_BIT(FOLDED) | DOG_OPTION_BIT(ALL),
    .passes_arguments = true,
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .run = profile,
};
