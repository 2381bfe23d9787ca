// cli/script.c: reading, compiling, and turning the library's statuses into messages.
#include "cli/script.h"

#include <stdlib.h>

#include "api/compile_source.h"
#include "cli/terminal.h"
#include "support/file.h"
#include "vm/vm.h"

// Past this, an endless device is refused. The compiler has a lower limit of its own for sources.
enum { LARGEST_FILE = 1024 * 1024 * 1024 };

int dog_script_conclude(const DogScript *script, DogStatus status) {
    const char *message = dog_message(script->vm);
    switch (status) {
    case DOG_OK: return DOG_EXIT_OK;
    case DOG_EXITED: return (int)(dog_failure(script->vm).exit_status & UINT8_MAX);
    case DOG_THROWN: dog_terminal_say(message); return DOG_EXIT_THROWN;
    case DOG_COMPILE_ERROR: dog_terminal_say(message); return DOG_EXIT_COMPILE_ERROR;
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

static int fail_memory(void) {
    dog_terminal_error("out of memory");
    return DOG_EXIT_LIMIT;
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

static bool keep_warnings(void *buffer, const char *bytes, size_t length) {
    dog_buffer_add(buffer, (DogText){bytes, length});
    return true;
}

static int compile(DogScript *script, DogText text, const DogOptions *options, DogScriptUse use) {
    const char *slash = strrchr(script->path, '/');
    char *folder = strndup(script->path, slash == NULL ? 0 : (size_t)(slash + 1 - script->path));
    if (folder == NULL) return fail_memory();
    options->import_folders[0] = folder;
    DogCompileOptions settings = {
        .import_folders = options->import_folders,
        .unoptimised = options->unoptimised,
        .strip = options->values[DOG_OPTION_STRIP] != NULL,
        .needs_main = use == DOG_SCRIPT_PROGRAM,
        .colour = dog_terminal_has_colour(),
    };
    if (use != DOG_SCRIPT_PROGRAM)
        settings.warnings = (DogOutput){keep_warnings, &script->warnings};
    bool only_checks = use == DOG_SCRIPT_CHECK;
    DogStatus status = dog_compile_source(script->vm, script->path, text, &settings,
                                          only_checks ? DOG_TESTS_CHECK : DOG_TESTS_SKIP,
                                          only_checks ? NULL : &script->module);
    options->import_folders[0] = NULL;
    free(folder);
    return dog_script_conclude(script, status);
}

// A .dogc that has lost its first bytes is still a damaged module, not a strange source.
static bool is_module(const char *path, DogText content) {
    const char *suffix = strrchr(path, '.');
    return dog_module_has_magic(content) || (suffix != NULL && strcmp(suffix, ".dogc") == 0);
}

int dog_script_open(DogScript *script, const char *path, const DogOptions *options,
                    DogScriptUse use) {
    *script = (DogScript){
        .path = path, .vm = new_vm(options), .warnings = dog_buffer_new(dog_allocator_default())};
    if (script->vm == NULL) return fail_memory();
    DogBuffer file = dog_buffer_new(dog_allocator_default());
    int error = dog_file_read(path, LARGEST_FILE, &file);
    DogText content = dog_buffer_text(&file);
    int status = DOG_EXIT_USAGE;
    if (error != 0) {
        dog_terminal_error("cannot read %s: %s", path, dog_file_reason(error));
    } else if (is_module(path, content)) {
        status = dog_script_conclude(
            script, dog_read_module(script->vm, content.bytes, content.length, &script->module));
    } else {
        script->is_source = true;
        status = compile(script, content, options, use);
    }
    dog_buffer_free(&file);
    return status;
}

void dog_script_close(DogScript *script) {
    dog_free_vm(script->vm);
    dog_release_module(script->module);
    dog_buffer_free(&script->warnings);
}
