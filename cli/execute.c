// cli/execute.c: a script's VM, running its `main`, and turning statuses into messages.
#include "cli/execute.h"

#include <pthread.h>
#include <signal.h>

#include "cli/terminal.h"
#include "vm/vm.h"

// Native code recurses on the C stack. Only the pages that it reaches take memory. The reserve is
// for what runs above the last call that the allowance lets in.
enum { NATIVE_STACK = 128 * 1024 * 1024, STACK_RESERVE = 1024 * 1024 };

int dog_script_conclude(const DogScript *script, DogStatus status) {
    const char *message = dog_message(script->vm);
    switch (status) {
    case DOG_OK: return DOG_EXIT_OK;
    case DOG_EXITED: return (int)(dog_failure(script->vm).exit_status & UINT8_MAX);
    case DOG_THROWN: dog_terminal_say("%s", message); return DOG_EXIT_THROWN;
    case DOG_COMPILE_ERROR: dog_terminal_say("%s", message); return DOG_EXIT_COMPILE_ERROR;
    case DOG_NOT_FOUND: dog_terminal_error("%s", message); return DOG_EXIT_COMPILE_ERROR;
    case DOG_REFUSED:
        dog_terminal_error("cannot load %s: %s", script->path, message);
        return DOG_EXIT_REFUSED;
    case DOG_OUT_OF_MEMORY:
    case DOG_OUT_OF_STEPS: dog_terminal_error("%s", message); return DOG_EXIT_LIMIT;
    case DOG_STOPPED:
        dog_terminal_error("interrupted\n%s", dog_failure(script->vm).trace);
        return DOG_EXIT_INTERRUPTED;
    default: dog_terminal_error("%s", message); return DOG_EXIT_USAGE;
    }
}

static DogVm *new_vm(const DogOptions *options) {
    DogVm *vm = dog_new_vm(&(DogConfig){
        .output = {.write = dog_terminal_write},
        .error_output = {.write = dog_terminal_write_error},
        .standard_modules = dog_builtin_modules,
        .arguments = options->operand_count == 0 ? NULL : options->operands + 1,
        .max_memory = options->max_memory,
        .max_steps = options->max_steps,
    });
    if (vm != NULL && options->stress != DOG_STRESS_OFF) dog_heap_set_stress(vm, options->stress);
    return vm;
}

int dog_script_begin(DogScript *script, const char *path, const DogOptions *options) {
    *script = (DogScript){
        .path = path, .vm = new_vm(options), .warnings = dog_buffer_new(dog_allocator_default())};
    return script->vm == NULL ? dog_terminal_fail_memory() : DOG_EXIT_OK;
}

void dog_script_close(DogScript *script) {
    dog_free_vm(script->vm);
    dog_release_module(script->module);
    dog_buffer_free(&script->warnings);
}

static DogVm *running_vm; // for the signal handler
static volatile sig_atomic_t was_interrupted;
static struct sigaction action_before;

static void on_interrupt(int) {
    was_interrupted = 1;
    dog_stop(running_vm);
}

// The first Ctrl-C stops the script, even in the middle of a read; a second ends the process. A job
// that the shell started with Ctrl-C ignored stays that way.
void dog_script_catch_interrupt(DogVm *vm) {
    running_vm = vm;
    was_interrupted = 0;
    sigaction(SIGINT, NULL, &action_before);
    if (action_before.sa_handler == SIG_IGN) return;
    struct sigaction action = {.sa_handler = on_interrupt, .sa_flags = (int)SA_RESETHAND};
    sigemptyset(&action.sa_mask);
    sigaction(SIGINT, &action, NULL);
}

DogStatus dog_script_release_interrupt(DogStatus status) {
    sigaction(SIGINT, &action_before, NULL);
    // A stop that came too late for this call must not end the next one.
    atomic_store(&running_vm->stop_requested, false);
    // A write that Ctrl-C cut short throws, and its trace says where the script was.
    return was_interrupted && status == DOG_THROWN ? DOG_STOPPED : status;
}

static int execute(const DogScript *script) {
    dog_script_catch_interrupt(script->vm);
    DogProgram *program = NULL;
    int64_t result = 0;
    DogStatus status = dog_load(script->vm, script->module, &program);
    if (status == DOG_OK) status = dog_run_main(script->vm, program, &result);
    if (status == DOG_NOT_FOUND && script->is_snippet) status = DOG_OK;
    status = dog_script_release_interrupt(status);
    return status == DOG_OK ? (int)(result & UINT8_MAX) : dog_script_conclude(script, status);
}

typedef struct Execution {
    const DogScript *script;
    sigset_t signals; // that were blocked before
    int status;
} Execution;

static void *execute_in_thread(void *context) {
    Execution *execution = context;
    pthread_sigmask(SIG_SETMASK, &execution->signals, NULL);
    execution->status = execute(execution->script);
    return NULL;
}

// Returns false if the system has no such stack to give.
static bool execute_on_stack(Execution *execution, size_t size) {
    pthread_attr_t attributes;
    pthread_t thread;
    if (pthread_attr_init(&attributes) != 0) return false;
    execution->script->vm->native.stack_allowance = size;
    bool has_started = pthread_attr_setstacksize(&attributes, size + STACK_RESERVE) == 0 &&
                       pthread_create(&thread, &attributes, execute_in_thread, execution) == 0;
    pthread_attr_destroy(&attributes);
    if (has_started) pthread_join(thread, NULL);
    return has_started;
}

int dog_script_execute(const DogScript *script) {
    if (script->module->native == NULL) return execute(script);
    // Signals must reach the script's thread, so that Ctrl-C can cut a read short.
    Execution execution = {.script = script};
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &execution.signals);
    size_t size = NATIVE_STACK;
    while (size >= STACK_RESERVE && !execute_on_stack(&execution, size)) size /= 4;
    pthread_sigmask(SIG_SETMASK, &execution.signals, NULL);
    if (size >= STACK_RESERVE) return execution.status;
    script->vm->native.stack_allowance = DOG_DEFAULT_NATIVE_STACK;
    return execute(script);
}
