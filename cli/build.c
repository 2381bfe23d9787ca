// cli/build.c: dog build.
#include <sys/stat.h>

#include "bytecode/module.h"
#include "cli/script.h"
#include "cli/terminal.h"
#include "support/file.h"

static bool is_same_file(const char *first, const char *second) {
    struct stat a, b;
    return stat(first, &a) == 0 && stat(second, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino && S_ISREG(a.st_mode);
}

static bool is_a_source_of(const DogModule *module, const char *path) {
    for (uint32_t i = 0; i < module->file_count; i++) {
        if (is_same_file(module->files[i].local_path, path)) return true;
    }
    return false;
}

// game.dog becomes game.dogc, and any other name gains the whole suffix.
static void write_default_output(DogBuffer *out, const char *path) {
    const char *suffix = strrchr(path, '.');
    bool is_usual = suffix != NULL && strcmp(suffix, ".dog") == 0;
    dog_buffer_format(out, "%s%s", path, is_usual ? "c" : ".dogc");
}

typedef struct Target {
    const char *path;
    int error;
} Target;

// dog_write_module hands the whole module over at once.
static bool replace_target(void *context, const char *bytes, size_t length) {
    Target *target = context;
    target->error = dog_file_replace(target->path, (DogText){bytes, length});
    return target->error == 0;
}

static int save(const DogScript *script, const char *path) {
    if (!script->is_source) {
        dog_terminal_error("%s is compiled already", script->path);
        return DOG_EXIT_USAGE;
    }
    if (is_a_source_of(script->module, path)) {
        dog_terminal_error("cannot write %s: it is one of the sources", path);
        return DOG_EXIT_USAGE;
    }
    Target target = {.path = path};
    DogStatus status =
        dog_write_module(script->vm, script->module, (DogOutput){replace_target, &target});
    if (target.error == 0) return dog_script_conclude(script, status);
    dog_terminal_error("cannot write %s: %s", path, dog_file_reason(target.error));
    return DOG_EXIT_USAGE;
}

static int build(const DogOptions *options) {
    const char *output = options->values[DOG_OPTION_OUTPUT];
    DogBuffer name = dog_buffer_new(dog_allocator_default());
    write_default_output(&name, options->operands[0]);
    DogScript script;
    int status = dog_script_open(&script, options->operands[0], options, DOG_SCRIPT_LIBRARY);
    if (status == DOG_EXIT_OK) status = save(&script, output ? output : dog_buffer_string(&name));
    fputs(dog_buffer_string(&script.warnings), stderr);
    dog_script_close(&script);
    dog_buffer_free(&name);
    return status;
}

const DogCommand dog_command_build = {
    .name = "build",
    .operands = "FILE",
    .summary = "compile a source file and its imports into one module",
    .details = "Compiles FILE and all that it imports into one module: game.dog becomes game.dogc\n"
               "unless -o names another. The module holds the source text, for listings, unless\n"
               "--strip is given. If the build fails, an existing output stays as it was.",
    .options = DOG_COMPILER_OPTIONS | DOG_OPTION_BIT(OUTPUT) | DOG_OPTION_BIT(STRIP),
    .least_operands = 1,
    .most_operands = 1,
    .run = build,
};
