// cli/check.c: dog check.
#include <stdio.h>

#include "cli/script.h"

static int check(const DogOptions *options) {
    int first_failure = DOG_EXIT_OK;
    // They wait for the last file, so that an error is always the first line.
    DogBuffer warnings = dog_buffer_new(dog_allocator_default());
    for (const char *const *path = options->operands; *path != NULL; path++) {
        DogScript script;
        int status = dog_script_open(&script, *path, options, DOG_SCRIPT_CHECK);
        dog_buffer_add(&warnings, dog_buffer_text(&script.warnings));
        dog_script_close(&script);
        if (first_failure == DOG_EXIT_OK) first_failure = status;
    }
    fputs(dog_buffer_string(&warnings), stderr);
    dog_buffer_free(&warnings);
    return first_failure;
}

const DogCommand dog_command_check = {
    .name = "check",
    .operands = "FILE...",
    .summary = "report errors and warnings without running anything",
    .details = "Reports the errors in each source FILE, its tests and its imports, or verifies a\n"
               "compiled one. A file need not have a 'main'. Nothing runs and nothing is written.\n"
               "Warnings follow the errors, and do not change the exit status.",
    .options = DOG_COMPILER_OPTIONS,
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .run = check,
};
