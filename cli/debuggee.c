// cli/debuggee.c: loading and running a script in two parts, with a debugger started in between.
#include "cli/debuggee.h"

#include "api/load.h"

int dog_debuggee_open(DogDebuggee *debuggee, const DogOptions *options, DogDebugConfig config) {
    *debuggee = (DogDebuggee){};
    DogOptions unoptimised = *options;
    unoptimised.unoptimised = true;
    DogScript *script = &debuggee->script;
    int opened = dog_script_open(script, options->operands[0], &unoptimised, DOG_SCRIPT_PROGRAM);
    if (opened != DOG_EXIT_OK) return opened;
    config.history = options->record_size;
    DogStatus status = dog_load_link(script->vm, script->module, NULL, &debuggee->program);
    if (status == DOG_OK) status = dog_debug_start(script->vm, &config, &debuggee->debugger);
    return dog_script_conclude(script, status);
}

void dog_debuggee_close(DogDebuggee *debuggee) {
    dog_debug_end(debuggee->debugger);
    dog_script_close(&debuggee->script);
    *debuggee = (DogDebuggee){};
}

DogStatus dog_debuggee_run(DogDebuggee *debuggee, int *exit_status) {
    DogVm *vm = debuggee->script.vm;
    int64_t result = 0;
    DogStatus status = dog_load_initialise(vm, debuggee->program);
    if (status == DOG_OK) status = dog_run_main(vm, debuggee->program, &result);
    *exit_status = status == DOG_OK || status == DOG_STOPPED
                       ? (int)(result & UINT8_MAX)
                       : dog_script_conclude(&debuggee->script, status);
    return status;
}
