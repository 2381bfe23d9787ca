// cli/run.c: dog run.
#include <inttypes.h>

#include "cli/native.h"
#include "cli/script.h"
#include "cli/terminal.h"
#include "vm/vm.h"

static double milliseconds(uint64_t nanoseconds) { return (double)nanoseconds / 1e6; }

static int execute_timing_pauses(const DogScript *script) {
    DogHeap *heap = &script->vm->heap;
    DogPauses pauses = {0};
    heap->pauses = &pauses;
    int status = dog_script_execute(script);
    heap->pauses = NULL;
    char report[256];
    snprintf(report, sizeof report,
             "collector: %" PRIu64 " cycles, %" PRIu64 " pauses, %.1f ms of processor time; "
             "half within %.2f ms, 99.9%% within %.2f ms, the longest %.2f ms",
             heap->cycles, pauses.count, milliseconds(pauses.total_nanoseconds),
             milliseconds(dog_pauses_percentile(&pauses, 0.5)),
             milliseconds(dog_pauses_percentile(&pauses, 0.999)),
             milliseconds(pauses.longest_nanoseconds));
    dog_terminal_say(report);
    return status;
}

static int run(const DogOptions *options) {
    DogScript script;
    int status = dog_script_open(&script, options->operands[0], options, DOG_SCRIPT_PROGRAM);
    if (status == DOG_EXIT_OK && options->values[DOG_OPTION_NATIVE] != NULL) {
        status = dog_native_attach(&script);
    }
    bool times_pauses = options->values[DOG_OPTION_GC_PAUSES] != NULL;
    if (status == DOG_EXIT_OK)
        status = times_pauses ? execute_timing_pauses(&script) : dog_script_execute(&script);
    dog_script_close(&script);
    return status;
}

const DogCommand dog_command_run = {
    .name = "run",
    .operands = "FILE [ARGS...]",
    .summary = "run a source file or a compiled module",
    .details =
        "Runs the 'main' of FILE, which is a .dog source or a .dogc module. Options stand\n"
        "before FILE, and the script gets what follows it from os.args(). The script may use\n"
        "every standard module, so it can read and write your files.",
    .options = DOG_COMPILER_OPTIONS | DOG_LIMIT_OPTIONS | DOG_OPTION_BIT(GC_PAUSES) |
               DOG_OPTION_BIT(NATIVE),
    .passes_arguments = true,
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .run = run,
};
