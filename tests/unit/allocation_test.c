// tests/unit/allocation_test.c: refuses each allocation in turn as programs compile, load and run.
//
// Given the paths of programs, it takes those, at length. Otherwise it takes the first steps of a
// slice of the conformance cases.
#include <glob.h>
#include <libgen.h>
#include <limits.h>

#include "support/base.h"
#include "tests/unit/sweep_fixture.h"

enum { RECORDED_INSTRUCTIONS = 64 };

// Without io, whose output would go past the host.
static const char *const modules[] = {"math", "random", "json", "os", NULL};

typedef struct Share {
    size_t stride; // one program in this many
    uint64_t max_steps;
    size_t most_requests;
} Share;

static glob_t programs;
static bool are_chosen;

static bool discard(void *, const char *, size_t) { return true; }

static DogStatus compile_program(DogVm *vm, const char *path, DogModule **module) {
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    const char *folders[] = {dirname(copy), NULL};
    DogCompileOptions options = {
        .import_folders = folders, .warnings.write = discard, .needs_main = true};
    return dog_compile_file(vm, path, &options, module);
}

static DogStatus compile_write_and_read(Host *host, void *path) {
    static char bytes[1 << 20];
    FILE *file = fmemopen(bytes, sizeof bytes, "w");
    DogModule *compiled = NULL, *read = NULL;
    DogStatus status = compile_program(host->vm, path, &compiled);
    if (status == DOG_OK) status = dog_write_module(host->vm, compiled, dog_stream_output(file));
    size_t length = (size_t)ftell(file);
    fclose(file);
    if (status == DOG_OK) status = dog_read_module(host->vm, bytes, length, &read);
    if (status == DOG_OK) host_log(host, "%zu bytes", length);
    dog_release_module(compiled);
    dog_release_module(read);
    return status;
}

static DogStatus load_and_run(Host *host, void *module) {
    host->program = NULL;
    TRY(dog_load(host->vm, module, &host->program));
    return dog_run_main(host->vm, host->program, NULL);
}

static DogStatus record_profile_and_dump(Host *host, void *module) {
    dog_keep_dumps(host->vm, true);
    TRY(dog_record(host->vm, RECORDED_INSTRUCTIONS));
    TRY(dog_start_profile(host->vm));
    DogStatus ending = load_and_run(host, module);
    TRY(dog_write_profile(host->vm, DOG_PROFILE_TABLES, (DogOutput){discard, NULL}));
    TRY(dog_write_dump(host->vm, (DogOutput){discard, NULL}));
    return ending;
}

static void sweep_programs(Host *host, Work *work, Share share) {
    DogVm *compiler = dog_new_vm(&(DogConfig){.standard_modules = modules});
    Sweep sweep = {.work = work,
                   .config = {.standard_modules = modules, .max_steps = share.max_steps},
                   .most_requests = share.most_requests};
    size_t runs = 0;
    for (size_t i = 0; i < programs.gl_pathc; i += share.stride) {
        char *path = programs.gl_pathv[i];
        DogModule *module = NULL;
        bool compiles = work == compile_write_and_read;
        DogStatus status = compiles ? DOG_OK : compile_program(compiler, path, &module);
        if (status != DOG_OK) {
            if (status != DOG_COMPILE_ERROR) fail_msg("%s", dog_message(compiler));
            if (are_chosen) print_message("%s does not compile here, so it is not run\n", path);
            continue;
        }
        sweep.name = path;
        sweep.subject = compiles ? (void *)path : module;
        SweepResult result = sweep_allocations(host, &sweep);
        if (result.is_cut_short && are_chosen) print_message("%s was cut short\n", path);
        runs += result.runs;
        dog_release_module(module);
    }
    dog_free_vm(compiler);
    print_message("%zu runs\n", runs);
    assert_true(runs > 0 || are_chosen);
}

static void any_allocation_of_the_compiler_may_fail(void **state) {
    sweep_programs(*state, compile_write_and_read, (Share){.stride = are_chosen ? 1 : 6});
}

static void any_allocation_of_a_script_may_fail(void **state) {
    sweep_programs(*state, load_and_run, are_chosen ? (Share){1, 0, 25000} : (Share){3, 3000, 150});
}

static void any_allocation_of_the_recorder_may_fail(void **state) {
    sweep_programs(*state, record_profile_and_dump,
                   are_chosen ? (Share){1, 3000, 500} : (Share){40, 3000, 150});
}

int main(int count, char **words) {
    are_chosen = count > 1;
    if (are_chosen) {
        programs = (glob_t){.gl_pathc = (size_t)count - 1, .gl_pathv = words + 1};
    } else if (glob(DOG_SOURCE_DIR "/tests/conformance/*/*.dog", 0, NULL, &programs) != 0) {
        return 1;
    }
    const struct CMUnitTest tests[] = {
        HOST_TEST(any_allocation_of_the_compiler_may_fail),
        HOST_TEST(any_allocation_of_a_script_may_fail),
        HOST_TEST(any_allocation_of_the_recorder_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
