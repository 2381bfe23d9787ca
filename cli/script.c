// cli/script.c: reading and compiling.
#include "cli/script.h"

#include <stdlib.h>
#include <unistd.h>

#include "api/compile_source.h"
#include "cli/path.h"
#include "cli/terminal.h"
#include "recorder/dump_format.h"
#include "support/file.h"

// Past this, an endless device is refused. The compiler has a lower limit of its own for sources.
enum { LARGEST_FILE = 1024 * 1024 * 1024 };

static int compile(DogScript *script, DogText text, const DogOptions *options, DogScriptUse use) {
    const char *slash = strrchr(script->path, '/');
    char *folder = strndup(script->path, slash == NULL ? 0 : (size_t)(slash + 1 - script->path));
    if (folder == NULL) return dog_terminal_fail_memory();
    options->import_folders[0] = folder;
    DogCompileOptions settings = {
        .import_folders = options->import_folders,
        .unoptimised = options->unoptimised,
        .strip = options->values[DOG_OPTION_STRIP] != NULL,
        .needs_main = use == DOG_SCRIPT_PROGRAM,
        .colour = dog_terminal_has_colour(),
    };
    if (use == DOG_SCRIPT_CHECK || use == DOG_SCRIPT_LIBRARY)
        settings.warnings = dog_buffer_output(&script->warnings);
    bool only_checks = use == DOG_SCRIPT_CHECK;
    DogTestMode tests = use == DOG_SCRIPT_TESTS ? DOG_TESTS_KEEP : DOG_TESTS_SKIP;
    DogStatus status = dog_compile_source(script->vm, script->path, text, &settings,
                                          only_checks ? DOG_TESTS_CHECK : tests,
                                          only_checks ? NULL : &script->module);
    options->import_folders[0] = NULL;
    free(folder);
    return dog_script_conclude(script, status);
}

// A .dogc that has lost its first bytes is still a damaged module, not a strange source.
static bool is_module(const char *path, DogText content) {
    return dog_module_has_magic(content) || dog_path_is_module(path);
}

int dog_script_open(DogScript *script, const char *path, const DogOptions *options,
                    DogScriptUse use) {
    bool is_input = strcmp(path, "-") == 0;
    if (is_input) path = "<stdin>";
    int status = dog_script_begin(script, path, options);
    if (status != DOG_EXIT_OK) return status;
    DogBuffer file = dog_buffer_new(dog_allocator_default());
    int error = is_input ? dog_file_read_descriptor(STDIN_FILENO, LARGEST_FILE, &file)
                         : dog_file_read(path, LARGEST_FILE, &file);
    DogText content = dog_buffer_text(&file);
    if (error != 0) {
        status = dog_terminal_fail_file("read", path, error);
    } else if (dog_text_starts_with(content, DOG_DUMP_MAGIC)) {
        dog_terminal_error("%s is a dump, not a program; 'dog inspect' shows it", path);
        status = DOG_EXIT_USAGE;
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

int dog_script_open_snippet(DogScript *script, const char *code, const DogOptions *options) {
    int status = dog_script_begin(script, "<code>", options);
    if (status != DOG_EXIT_OK) return status;
    script->is_source = script->is_snippet = true;
    options->import_folders[0] = "";
    DogCompileOptions settings = {.import_folders = options->import_folders,
                                  .unoptimised = options->unoptimised,
                                  .colour = dog_terminal_has_colour()};
    return dog_script_conclude(script,
                               dog_compile_snippet(script->vm, script->path, dog_text_of(code),
                                                   &settings, DOG_ENTRY_SNIPPET, &script->module));
}

int dog_script_write(const DogScript *script, DogBuffer *out) {
    DogStatus status = dog_write_module(script->vm, script->module, dog_buffer_output(out));
    return out->failed ? dog_terminal_fail_memory() : dog_script_conclude(script, status);
}
