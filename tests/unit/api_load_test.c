// tests/unit/api_load_test.c: compiling, imports, modules, and what a script may reach.
#include "support/buffer.h"
#include "tests/unit/api_fixture.h"

static void log_problem(void *host, const DogProblem *problem) {
    host_log(host, "%s %s:%u:%u %u-%u\n", problem->severity, problem->path, problem->line,
             problem->column, problem->start, problem->end);
}

static void compile_errors_come_as_data_and_as_text(void **state) {
    Host *host = *state;
    DogCompileOptions options = {.report = log_problem, .context = host};
    const char *source = "fn twin() {}\nfn twin() {}";
    assert_status(host, dog_load_source(host->vm, "mod.dog", source, &options, &host->program),
                  DOG_COMPILE_ERROR, "mod.dog:2:4: error: ");
    assert_null(host->program);
    assert_string_equal(host->output, "error mod.dog:2:4 16-20\nnote mod.dog:1:4 3-7\n");
}

static const char *resolve(void *host, const char *name, size_t *length) {
    static const char source[] = "pub class Node { cost: int = 4; }"
                                 "pub fn find() -> int { return reach; }"
                                 "pub var reach = 8; var hidden = 1;";
    host_log(host, "%s ", name);
    *length = sizeof source - 1;
    return strcmp(name, "ai.path") == 0 ? source : NULL;
}

static void imports_come_from_the_resolver_and_have_long_names(void **state) {
    Host *host = *state;
    DogVm *vm = host->vm;
    DogCompileOptions options = {.resolve = resolve, .context = host};
    DogValue node;
    assert_status(host, dog_load_source(vm, "a.dog", "import ai.fly;", &options, &host->program),
                  DOG_COMPILE_ERROR, "cannot find the module 'ai.fly'");
    assert_ok(host,
              dog_load_source(vm, "a.dog", "import ai.path as nav;", &options, &host->program));
    assert_string_equal(host->output, "ai.fly ai.path ");
    assert_int_equal(host_result(host, "ai.path.find").as.integer, 8);
    assert_ok(host, dog_make(vm, host->program, "ai.path.Node", NULL, 0, &node));
    assert_string_equal(host_text(host, node), "Node(cost: 4)");
    assert_status(host, dog_find_function(vm, host->program, "find", &node), DOG_NOT_FOUND, "find");
}

static void the_host_reaches_the_pub_variables_of_an_import(void **state) {
    Host *host = *state;
    DogVm *vm = host->vm;
    DogCompileOptions options = {.resolve = resolve, .context = host};
    DogValue set, reach;
    assert_ok(host, dog_load_source(vm, "a.dog", "import ai.path;", &options, &host->program));
    assert_ok(host, dog_imported_variables(vm, host->program, "ai.path", &set));
    assert_ok(host, dog_find_field(vm, host->program, "ai.path.reach", &reach));
    assert_ok(host, dog_set(vm, set, reach, dog_int(3)));
    assert_int_equal(host_result(host, "ai.path.find").as.integer, 3);
    assert_status(host, dog_find_field(vm, host->program, "ai.path.hidden", &reach), DOG_NOT_FOUND,
                  "hidden");
    assert_status(host, dog_imported_variables(vm, host->program, "path", &set), DOG_NOT_FOUND,
                  "no module 'path'");
}

static void an_extern_may_name_an_imported_type_as_the_script_does(void **state) {
    Host *host = *state;
    DogVm *vm = host->vm;
    DogCompileOptions options = {.resolve = resolve, .context = host};
    const char *source = "import ai.path as nav;"
                         "extern fn pick(from: [string: nav.Node]) -> nav.Node?;";
    const char *other = "import ai.path as nav; extern fn pick(from: [string: nav.Node]) -> int?;";
    assert_ok(host, dog_define_function(vm, strstr(source, "extern"), do_nothing, NULL));
    assert_ok(host, dog_load_source(vm, "a.dog", source, &options, &host->program));
    assert_status(host, dog_load_source(vm, "b.dog", other, &options, &host->program), DOG_REFUSED,
                  "but the host's is");
}

static void by_default_a_script_reaches_no_file_and_no_system(void **state) {
    Host *host = *state;
    static const struct {
        const char *source, *words;
    } refusals[] = {
        {"import io;", "does not let scripts import 'io'"},
        {"import os;", "does not let scripts import 'os'"},
        {"import examples.primes;", "cannot find the module 'examples.primes'"},
    };
    for (size_t i = 0; i < sizeof refusals / sizeof *refusals; i++) {
        assert_status(host,
                      dog_load_source(host->vm, "a.dog", refusals[i].source, NULL, &host->program),
                      DOG_COMPILE_ERROR, refusals[i].words);
    }
    host_load(host, "import math; import random; import json;");
}

static void files_are_read_where_the_host_says(void **state) {
    Host *host = *state;
    DogCompileOptions options = {.import_folders = (const char *[]){DOG_SOURCE_DIR, NULL}};
    assert_ok(host, dog_load_source(host->vm, "a.dog", "import examples.primes;", &options,
                                    &host->program));
    assert_status(host, dog_load_file(host->vm, "absent.dog", NULL, &host->program), DOG_FILE_ERROR,
                  "cannot read absent.dog");
}

static const char *const only_os[] = {"os", NULL};

static DogModule *compile_for_os(const char *source) {
    DogVm *vm = dog_new_vm(&(DogConfig){.standard_modules = only_os});
    DogModule *module = NULL;
    assert_int_equal(dog_compile(vm, "a.dog", source, strlen(source), NULL, &module), DOG_OK);
    dog_free_vm(vm);
    return module;
}

static void a_module_built_for_a_trusting_host_is_refused(void **state) {
    Host *host = *state;
    DogModule *module = compile_for_os("import os; fn main() { print(os.args()); os.exit(3); }");
    assert_status(host, dog_load(host->vm, module, &host->program), DOG_REFUSED, "module 'os'");

    const char *const arguments[] = {"x", NULL};
    host_restart(host, (DogConfig){.standard_modules = only_os, .arguments = arguments});
    assert_ok(host, dog_load(host->vm, module, &host->program));
    dog_release_module(module);
    assert_status(host, dog_run_main(host->vm, host->program, NULL), DOG_EXITED, "os.exit");
    assert_int_equal(dog_failure(host->vm).exit_status, 3);
    assert_string_equal(host->output, "[\"x\"]\n");
}

static DogModule *compile_counter(Host *host) {
    const char *source = "var n = 0; pub fn next() -> int { n += 1; return n; }";
    DogModule *module = NULL;
    assert_ok(host, dog_compile(host->vm, "a.dog", source, strlen(source), NULL, &module));
    return module;
}

static DogBuffer save_counter(Host *host) {
    DogModule *module = compile_counter(host);
    DogBuffer saved = dog_buffer_new(dog_allocator_default());
    assert_ok(host, dog_write_module(host->vm, module, dog_buffer_output(&saved)));
    dog_release_module(module);
    return saved;
}

static void a_saved_module_loads_many_times_with_separate_variables(void **state) {
    Host *host = *state;
    DogBuffer saved = save_counter(host);
    DogModule *module = NULL;
    DogProgram *first = NULL;
    assert_ok(host, dog_read_module(host->vm, saved.bytes, saved.length, &module));
    dog_buffer_free(&saved);
    assert_ok(host, dog_load(host->vm, module, &first));
    assert_ok(host, dog_load(host->vm, module, &host->program));
    dog_release_module(module);
    assert_int_equal(host_result(host, "next").as.integer, 1);
    assert_int_equal(host_result(host, "next").as.integer, 2);
    host->program = first;
    assert_int_equal(host_result(host, "next").as.integer, 1);
}

static void a_saved_module_is_no_source_and_must_be_whole(void **state) {
    Host *host = *state;
    DogVm *vm = host->vm;
    DogBuffer saved = save_counter(host);
    DogModule *module = NULL;
    assert_status(host, dog_compile(vm, "a.dogc", saved.bytes, saved.length, NULL, &module),
                  DOG_COMPILE_ERROR, "a compiled module, not source");
    assert_status(host, dog_read_module(vm, saved.bytes, saved.length - 1, &module), DOG_REFUSED,
                  "cut short");
    dog_buffer_free(&saved);
}

static void saving_fails_if_its_output_does(void **state) {
    Host *host = *state;
    DogVm *vm = host->vm;
    DogModule *module = compile_counter(host);
    DogBuffer full = {.failed = true};
    assert_status(host, dog_write_module(vm, module, dog_buffer_output(&full)), DOG_FILE_ERROR,
                  "could not be written");
    assert_status(host, dog_write_module(vm, module, dog_stream_output(NULL)), DOG_MISUSE, "NULL");
    dog_release_module(module);
}

static void a_failed_initialiser_fails_the_load(void **state) {
    Host *host = *state;
    const char *source = "let first = [1][2];";
    assert_status(host, dog_load_source(host->vm, "a.dog", source, NULL, &host->program),
                  DOG_THROWN, "a.dog:1: OutOfRange");
    assert_null(host->program);
    host_load(host, "pub fn f() -> int { return 1; }");
    assert_int_equal(host_result(host, "f").as.integer, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        HOST_TEST(compile_errors_come_as_data_and_as_text),
        HOST_TEST(imports_come_from_the_resolver_and_have_long_names),
        HOST_TEST(the_host_reaches_the_pub_variables_of_an_import),
        HOST_TEST(an_extern_may_name_an_imported_type_as_the_script_does),
        HOST_TEST(by_default_a_script_reaches_no_file_and_no_system),
        HOST_TEST(files_are_read_where_the_host_says),
        HOST_TEST(a_module_built_for_a_trusting_host_is_refused),
        HOST_TEST(a_saved_module_loads_many_times_with_separate_variables),
        HOST_TEST(a_saved_module_is_no_source_and_must_be_whole),
        HOST_TEST(saving_fails_if_its_output_does),
        HOST_TEST(a_failed_initialiser_fails_the_load),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
