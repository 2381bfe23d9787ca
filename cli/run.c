// cli/run.c: dog run.
#include <inttypes.h>
#include <signal.h>

#include "cli/script.h"
#include "cli/terminal.h"
#include "vm/vm.h"

static DogVm *running_vm; // for the signal handler
static volatile sig_atomic_t was_interrupted;

static void on_interrupt(int signal_number) {
    (void)signal_number;
    was_interrupted = 1;
    dog_stop(running_vm);
}

// The first Ctrl-C stops the script, even in the middle of a read; a second ends the process. A job
// that the shell started with Ctrl-C ignored stays that way.
static void catch_interrupt(DogVm *vm, struct sigaction *previous) {
    running_vm = vm;
    sigaction(SIGINT, NULL, previous);
    if (previous->sa_handler == SIG_IGN) return;
    struct sigaction action = {.sa_handler = on_interrupt, .sa_flags = (int)SA_RESETHAND};
    sigemptyset(&action.sa_mask);
    sigaction(SIGINT, &action, NULL);
}

static int execute(const DogScript *script) {
    struct sigaction previous;
    catch_interrupt(script->vm, &previous);
    DogProgram *program = NULL;
    int64_t result = 0;
    DogStatus status = dog_load(script->vm, script->module, &program);
    if (status == DOG_OK) status = dog_run_main(script->vm, program, &result);
    sigaction(SIGINT, &previous, NULL);

    // A write that Ctrl-C cut short throws, and its trace says where the script was.
    if (was_interrupted && status == DOG_THROWN) status = DOG_STOPPED;
    return status == DOG_OK ? (int)(result & UINT8_MAX) : dog_script_conclude(script, status);
}

static double milliseconds(uint64_t nanoseconds) { return (double)nanoseconds / 1e6; }

static int execute_timing_pauses(const DogScript *script) {
    DogHeap *heap = &script->vm->heap;
    DogPauses pauses = {0};
    heap->pauses = &pauses;
    int status = execute(script);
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
    bool times_pauses = options->values[DOG_OPTION_GC_PAUSES] != NULL;
    if (status == DOG_EXIT_OK)
        status = times_pauses ? execute_timing_pauses(&script) : execute(&script);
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
    .options = DOG_COMPILER_OPTIONS | DOG_LIMIT_OPTIONS | DOG_OPTION_BIT(GC_PAUSES),
    .passes_arguments = true,
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .run = run,
};
