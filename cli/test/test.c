// cli/test/test.c: dog test.
//
// A file is compiled once, with only its own tests, and each of them loads that module into a new
// VM. So a test runs once however many files import its own.
#include <stdlib.h>
#include <sys/stat.h>

#include "api/host.h"
#include "cli/script.h"
#include "cli/sources.h"
#include "cli/terminal.h"
#include "cli/test/report.h"
#include "lexer/lexer.h"
#include "support/file.h"
#include "vm/runner.h"

typedef struct Suite {
    DogOptions options; // for each script: no arguments, and more import folders
    const char *const *paths;
    const char *filter;
    DogArena arena;
    DogMap seen; // the device and inode of each file so far
    DogTestReport report;
    int status;
} Suite;

static void note_status(Suite *suite, int status) {
    suite->status = dog_exit_worse(suite->status, status);
}

static bool is_interrupted(const Suite *suite) { return suite->status == DOG_EXIT_INTERRUPTED; }

static DogStatus call_test(DogVm *vm, DogModule *module, uint32_t function) {
    dog_script_catch_interrupt(vm);
    DogProgram *program = NULL;
    DogStatus status = dog_load(vm, module, &program);
    if (status == DOG_OK) {
        dog_host_renew_budget(vm);
        status = dog_host_fail_run(vm, dog_runner_call(vm, program->callees[function], NULL, NULL));
    }
    return dog_script_release_interrupt(status);
}

static void run_test(Suite *suite, const DogScript *file, uint32_t function) {
    DogScript test;
    int begun = dog_script_begin(&test, file->path, &suite->options);
    note_status(suite, begun);
    if (begun == DOG_EXIT_OK) {
        test.vm->output = dog_test_report_output(&suite->report);
        DogStatus status = call_test(test.vm, file->module, function);
        dog_test_report_result(&suite->report, file->path, file->module->functions[function].name,
                               status == DOG_OK ? NULL : dog_message(test.vm));
        if (status != DOG_OK) note_status(suite, DOG_EXIT_TEST_FAILED);
        if (status == DOG_STOPPED) note_status(suite, DOG_EXIT_INTERRUPTED);
    }
    dog_script_close(&test);
}

static void run_tests(Suite *suite, const DogScript *file) {
    for (uint32_t i = 0; i < file->module->function_count && !is_interrupted(suite); i++) {
        const DogFunction *function = &file->module->functions[i];
        if (function->kind != DOG_FUNCTION_TEST) continue;
        if (strstr(function->name, suite->filter) != NULL) {
            run_test(suite, file, i);
        } else {
            suite->report.filtered_out++;
        }
    }
}

static void test_file(Suite *suite, const char *path) {
    DogScript file;
    int status = dog_script_open(&file, path, &suite->options, DOG_SCRIPT_TESTS);
    note_status(suite, status);
    if (status == DOG_EXIT_OK) {
        run_tests(suite, &file);
    } else {
        dog_test_report_broken(&suite->report, file.path);
    }
    dog_script_close(&file);
}

// ---- Finding files ----

static bool has_test(const DogSource *source) {
    DogLexer lexer = dog_lexer_new(source, 0);
    DogTokenKind previous = DOG_TOKEN_END;
    for (DogToken token; (token = dog_lexer_next(&lexer)).kind != DOG_TOKEN_END;) {
        bool is_string = token.kind >= DOG_TOKEN_STRING && token.kind <= DOG_TOKEN_STRING_HEAD;
        if (previous == DOG_TOKEN_TEST && is_string) return true;
        if (token.kind != DOG_TOKEN_COMMENT) previous = token.kind;
        // The rest of the file may have been taken for a comment or a string.
        if (token.flaw == DOG_FLAW_UNCLOSED) return true;
    }
    return false;
}

// A folder also holds files that compile only as part of a program, and those are left alone.
static bool may_have_tests(Suite *suite, const char *path) {
    DogArena *scratch = dog_arena_child(&suite->arena);
    DogBuffer file = dog_buffer_new(dog_arena_allocator(scratch));
    bool is_legible = dog_file_read(path, DOG_MAX_SOURCE_BYTES, &file) == 0 &&
                      memchr(dog_buffer_text(&file).bytes, '\0', file.length) == NULL;
    bool is_wanted = !is_legible || has_test(dog_source_new(scratch, path, dog_buffer_text(&file)));
    dog_arena_free(scratch);
    return is_wanted;
}

static bool is_new(Suite *suite, const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) return true;
    const char *key = dog_arena_format(&suite->arena, "%ju %ju", (uintmax_t)status.st_dev,
                                       (uintmax_t)status.st_ino);
    return dog_map_enter_text(&suite->arena, &suite->seen, dog_text_of(key))->number++ == 0;
}

typedef struct Search {
    Suite *suite;
    const char *root;
    DogSources sources;
} Search;

static void test_sources(void *context) {
    const Search *search = context;
    Suite *suite = search->suite;
    for (uint32_t i = 0; i < search->sources.list.count && !is_interrupted(suite); i++) {
        const char *path = search->sources.list.items[i];
        bool is_named = strcmp(path, search->root) == 0;
        if (strcmp(search->root, ".") == 0) path += strlen("./");
        if ((is_named || may_have_tests(suite, path)) && is_new(suite, path))
            test_file(suite, path);
    }
}

static void test_path(Suite *suite, const char *path) {
    Search search = {.suite = suite, .root = path};
    int status = dog_sources_find(&search.sources, path);
    if (!dog_arena_protect(&suite->arena, test_sources, &search))
        status = dog_terminal_fail_memory();
    if (status != DOG_EXIT_OK) dog_test_report_broken(&suite->report, path);
    note_status(suite, status);
    dog_sources_free(&search.sources);
}

// A file that is not its program's entry imports from a root above it. The likely ones are tried
// last: the PATH that it was found in, and the current folder.
static void test_paths(Suite *suite) {
    const char **roots = suite->options.import_folders + 1 + suite->options.import_count;
    for (const char *const *path = suite->paths; *path != NULL && !is_interrupted(suite); path++) {
        roots[0] = strcmp(*path, ".") == 0 ? "" : *path;
        roots[1] = "";
        test_path(suite, *path);
    }
}

static int test(const DogOptions *options) {
    enum { EXTRA_FOLDERS = 4 }; // the file's own, two more roots, and the NULL
    static const char *const here[] = {".", NULL};
    const char *filter = options->values[DOG_OPTION_FILTER];
    Suite suite = {.options = *options,
                   .paths = options->operand_count == 0 ? here : options->operands,
                   .filter = filter == NULL ? "" : filter,
                   .report.is_tap = options->values[DOG_OPTION_TAP] != NULL};
    const char **folders = calloc(options->import_count + EXTRA_FOLDERS, sizeof *folders);
    if (folders == NULL) return dog_terminal_fail_memory();
    memcpy(folders, options->import_folders, (options->import_count + 1) * sizeof *folders);
    suite.options.import_folders = folders;
    suite.options.operand_count = 0;
    dog_arena_init(&suite.arena, dog_allocator_default());

    dog_test_report_begin(&suite.report);
    test_paths(&suite);
    dog_test_report_end(&suite.report, is_interrupted(&suite));
    dog_arena_free(&suite.arena);
    free(folders);
    return suite.status;
}

const DogCommand dog_command_test = {
    .name = "test",
    .operands = "[PATH...]",
    .summary = "run the 'test' blocks of files and folders",
    .details =
        "Runs each test of each file, and of every .dog file in or below each folder, in a VM of\n"
        "its own. With no PATH, looks in the current folder. The limits apply to each test.\n"
        "Ends with 1 if a test fails, and with 3 if a file does not compile.",
    .options =
        DOG_COMPILER_OPTIONS | DOG_LIMIT_OPTIONS | DOG_OPTION_BIT(FILTER) | DOG_OPTION_BIT(TAP),
    .most_operands = SIZE_MAX,
    .run = test,
};
