// cli/build.c: dog build.
#include <errno.h>
#include <sys/stat.h>

#include "bytecode/module.h"
#include "cli/native.h"
#include "cli/path.h"
#include "cli/script.h"
#include "cli/terminal.h"
#include "codegen/c_module.h"
#include "support/file.h"

static bool is_a_source_of(const DogModule *module, const char *path) {
    for (uint32_t i = 0; i < module->file_count; i++) {
        if (dog_path_is_same_file(module->files[i].local_path, path)) return true;
    }
    return false;
}

typedef enum Form { FORM_MODULE, FORM_C, FORM_PROGRAM } Form;

// game.dog becomes game.dogc, game.c or game. Any other name gains a whole suffix.
static void write_default_output(DogBuffer *out, const char *path, Form form) {
    const char *suffix = strrchr(path, '.');
    bool is_usual = (dog_path_is_source(path) || dog_path_is_module(path)) && suffix != path &&
                    suffix[-1] != '/';
    dog_buffer_add(out, (DogText){path, is_usual ? (size_t)(suffix - path) : strlen(path)});
    if (form != FORM_PROGRAM) dog_buffer_add_string(out, form == FORM_C ? ".c" : ".dogc");
    if (form == FORM_PROGRAM && !is_usual) dog_buffer_add_string(out, ".out");
}

// The file's name, without its folder and its suffix.
static DogText stem_of(const char *path) {
    const char *slash = strrchr(path, '/'), *name = slash == NULL ? path : slash + 1;
    const char *suffix = strrchr(name, '.');
    return (DogText){name, suffix == NULL ? strlen(name) : (size_t)(suffix - name)};
}

// Lets whoever may read the file run it.
static int make_executable(const char *path) {
    struct stat file;
    if (stat(path, &file) != 0) return errno;
    mode_t readers = file.st_mode & (S_IRUSR | S_IRGRP | S_IROTH);
    return !S_ISREG(file.st_mode) || chmod(path, file.st_mode | readers >> 2) == 0 ? 0 : errno;
}

static int save(const DogScript *script, const char *path, Form form) {
    if (form == FORM_MODULE && !script->is_source) {
        dog_terminal_error("%s is compiled already", script->path);
        return DOG_EXIT_USAGE;
    }
    if (dog_path_is_same_file(script->path, path) || is_a_source_of(script->module, path)) {
        dog_terminal_error("cannot write %s: it is one of the sources", path);
        return DOG_EXIT_USAGE;
    }
    DogBuffer content = dog_buffer_new(dog_allocator_default());
    int status = form == FORM_MODULE ? dog_script_write(script, &content)
                 : form == FORM_C    ? dog_native_emit(script, stem_of(path), &content)
                                     : dog_native_make_program(script, &content);
    int error = status == DOG_EXIT_OK ? dog_file_replace(path, dog_buffer_text(&content)) : 0;
    dog_buffer_free(&content);
    if (status == DOG_EXIT_OK && error == 0 && form == FORM_PROGRAM) error = make_executable(path);
    return error == 0 ? status : dog_terminal_fail_file("write", path, error);
}

// A host's game.c often stands beside its game.dog, and must not be lost to a default name.
static bool is_handwritten_c(const char *path) {
    struct stat facts;
    if (stat(path, &facts) != 0 || !S_ISREG(facts.st_mode)) return false;
    DogBuffer file = dog_buffer_new(dog_allocator_default());
    dog_file_read(path, SIZE_MAX / 2, &file);
    bool is_generated = dog_text_starts_with(dog_buffer_text(&file), DOG_C_FIRST_WORDS);
    dog_buffer_free(&file);
    return !is_generated;
}

static int save_by_default_name(const DogScript *script, Form form) {
    DogBuffer name = dog_buffer_new(dog_allocator_default());
    write_default_output(&name, script->path, form);
    const char *path = dog_buffer_string(&name);
    int status = DOG_EXIT_USAGE;
    if (form == FORM_C && is_handwritten_c(path)) {
        dog_terminal_error("will not replace %s, which dog did not write; add '-o OUT'", path);
    } else {
        status = save(script, path, form);
    }
    dog_buffer_free(&name);
    return status;
}

static int build(const DogOptions *options) {
    const char *const *values = options->values;
    if (values[DOG_OPTION_NATIVE] != NULL && values[DOG_OPTION_EMIT_C] != NULL) {
        dog_terminal_error("'dog build' takes --native or --emit-c, but not both");
        return DOG_EXIT_USAGE;
    }
    Form form = values[DOG_OPTION_NATIVE] != NULL   ? FORM_PROGRAM
                : values[DOG_OPTION_EMIT_C] != NULL ? FORM_C
                                                    : FORM_MODULE;
    const char *output = values[DOG_OPTION_OUTPUT];
    if (output == NULL && strcmp(options->operands[0], "-") == 0) {
        dog_terminal_error("standard input has no name to give the output, so add '-o OUT'");
        return DOG_EXIT_USAGE;
    }
    DogScript script;
    int status = dog_script_open(&script, options->operands[0], options,
                                 form == FORM_PROGRAM ? DOG_SCRIPT_PROGRAM : DOG_SCRIPT_LIBRARY);
    if (status == DOG_EXIT_OK) {
        status = output == NULL ? save_by_default_name(&script, form) : save(&script, output, form);
    }
    fputs(dog_buffer_string(&script.warnings), stderr);
    dog_script_close(&script);
    return status;
}

const DogCommand dog_command_build = {
    .name = "build",
    .operands = "FILE",
    .summary = "compile a source file and its imports into one module",
    .details = "Compiles FILE and all that it imports into one module: game.dog becomes game.dogc\n"
               "unless -o names another. The module holds the source text, for listings, unless\n"
               "--strip is given. If the build fails, an existing output stays as it was.\n"
               "With --native the output is a stand-alone program, game; with --emit-c, game.c.",
    .options = DOG_COMPILER_OPTIONS | DOG_OPTION_BIT(OUTPUT) | DOG_OPTION_BIT(STRIP) |
               DOG_OPTION_BIT(NATIVE) | DOG_OPTION_BIT(EMIT_C),
    .least_operands = 1,
    .most_operands = 1,
    .run = build,
};
