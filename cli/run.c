// cli/run.c: dog run.
#include <inttypes.h>

#include "cli/native.h"
#include "cli/output.h"
#include "cli/script.h"
#include "cli/terminal.h"
#include "vm/vm.h"

static double milliseconds(uint64_t nanoseconds) { return (double)nanoseconds / 1e6; }

static int execute_timing_pauses(const DogScript *script) {
    DogHeap *heap = &script->vm->heap;
    DogPauses pauses = {};
    heap->pauses = &pauses;
    int status = dog_script_execute(script);
    heap->pauses = NULL;
    dog_terminal_say("collector: %" PRIu64 " cycles, %" PRIu64
                     " pauses, %.1f ms of processor time; "
                     "half within %.2f ms, 99.9%% within %.2f ms, the longest %.2f ms",
                     heap->cycles, pauses.count, milliseconds(pauses.total_nanoseconds),
                     milliseconds(dog_pauses_percentile(&pauses, 0.5)),
                     milliseconds(dog_pauses_percentile(&pauses, 0.999)),
                     milliseconds(pauses.longest_nanoseconds));
    return status;
}

// The script's own exit status stands even if the dump cannot be written.
static void save_dump(const DogScript *script, const char *path) {
    DogBuffer dump = dog_buffer_new(dog_allocator_default());
    DogStatus status = dog_write_failure_dump(script->vm, dog_buffer_output(&dump));
    if (status != DOG_NOT_FOUND && dog_output_save(script->vm, status, &dump, path)) {
        dog_terminal_say("dog: wrote the dump %s; 'dog inspect' shows it", path);
    }
    dog_buffer_free(&dump);
}

static int run_script(const DogScript *script, const DogOptions *options) {
    const char *dump = options->values[DOG_OPTION_DUMP];
    DogStatus recording = dog_record(script->vm, options->record_size);
    if (recording != DOG_OK) return dog_script_conclude(script, recording);
    dog_keep_dumps(script->vm, dump != NULL);
    bool times_pauses = options->values[DOG_OPTION_GC_PAUSES] != NULL;
    int status = times_pauses ? execute_timing_pauses(script) : dog_script_execute(script);
    DogStatus ending = dog_failure(script->vm).status;
    // A snippet may lack the `main` that was looked for.
    bool has_failed = ending != DOG_OK && ending != DOG_EXITED && ending != DOG_NOT_FOUND;
    if (dump != NULL && has_failed) save_dump(script, dump);
    return status;
}

static int run(const DogOptions *options) {
    bool is_native = options->values[DOG_OPTION_NATIVE] != NULL;
    if (is_native && options->record_size != 0) {
        dog_terminal_error("--record needs the VM, so it cannot go with --native");
        return DOG_EXIT_USAGE;
    }
    if (!dog_output_check(options->values[DOG_OPTION_DUMP])) return DOG_EXIT_USAGE;
    DogScript script;
    const char *code = options->values[DOG_OPTION_EVALUATE];
    int status = code != NULL
                     ? dog_script_open_snippet(&script, code, options)
                     : dog_script_open(&script, options->operands[0], options, DOG_SCRIPT_PROGRAM);
    if (status == DOG_EXIT_OK && is_native) status = dog_native_attach(&script);
    if (status == DOG_EXIT_OK) status = run_script(&script, options);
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
        "every standard module, so it can read and write your files. A FILE of '-' is standard\n"
        "input.",
    .options = DOG_COMPILER_OPTIONS | DOG_LIMIT_OPTIONS | DOG_OPTION_BIT(GC_PAUSES) |
               DOG_OPTION_BIT(NATIVE) | DOG_OPTION_BIT(EVALUATE) | DOG_OPTION_BIT(DUMP) |
               DOG_OPTION_BIT(RECORD) | DOG_OPTION_BIT(RECORD_SIZE),
    .passes_arguments = true,
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .run = run,
};
