// cli/check.c: dog check.
#include "cli/script.h"

static int check(const DogOptions *options) {
    int first_failure = DOG_EXIT_OK;
    for (const char *const *path = options->operands; *path != NULL; path++) {
        DogScript script;
        int status = dog_script_open(&script, *path, options, DOG_SCRIPT_CHECK);
        dog_script_close(&script);
        if (first_failure == DOG_EXIT_OK) first_failure = status;
    }
    return first_failure;
}

const DogCommand dog_command_check = {
    .name = "check",
    .operands = "FILE...",
    .summary = "report errors without running anything",
    .details = "Reports the errors in each source FILE, its tests and its imports, or verifies a\n"
               "compiled one. A file need not have a 'main'. Nothing runs and nothing is written.",
    .options = DOG_COMPILER_OPTIONS,
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .run = check,
};
