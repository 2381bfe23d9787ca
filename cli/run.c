// cli/run.c: dog run.
#include <signal.h>

#include "cli/script.h"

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

static int run(const DogOptions *options) {
    DogScript script;
    int status = dog_script_open(&script, options->operands[0], options, DOG_SCRIPT_PROGRAM);
    if (status == DOG_EXIT_OK) status = execute(&script);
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
    .options = DOG_COMPILER_OPTIONS | DOG_LIMIT_OPTIONS,
    .passes_arguments = true,
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .run = run,
};
