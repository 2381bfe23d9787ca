// tests/unit/allocation_test.c: fails each allocation in turn, in each conformance case.
//
// Whatever fails, the call must do all that it otherwise would or give DOG_OUT_OF_MEMORY, the same
// VM must then do the work properly, and nothing may leak. The VM is under stress, so that each
// object is an allocation. By default this takes a slice of the cases; `--all` takes every one.
#include <glob.h>

#include "support/base.h"
#include "tests/unit/api_fixture.h"

enum {
    FIRST_IN_TURN = 300, // allocations; after these the gaps grow, since loops repeat themselves
    GROWTH = 4,
    FEW_REQUESTS = 120,
    MANY_REQUESTS = 1000,
    STEP_BUDGET = 3000,
    RECORDED_INSTRUCTIONS = 64,
};

// The heap collects and asks again when it is refused, so two refusals are unlike one.
static const size_t refusal_counts[] = {1, 2, SIZE_MAX / 2};

// Without io, whose output would go past the host.
static const char *const modules[] = {"math", "random", "json", "os", NULL};

static bool takes_all;

typedef struct Subject {
    const char *path;
    DogModule *module;
} Subject;

typedef DogStatus Work(Host *host, const Subject *subject);

typedef struct Outcome {
    DogStatus status;
    char output[sizeof((Host *)NULL)->output];
} Outcome;

static bool discard(void *context, const char *bytes, size_t length) {
    (void)context, (void)bytes, (void)length;
    return true;
}

static DogStatus compile_case(DogVm *vm, const char *path, DogModule **module) {
    char folder[256];
    snprintf(folder, sizeof folder, "%.*s", (int)(strrchr(path, '/') - path), path);
    const char *folders[] = {folder, NULL};
    DogCompileOptions options = {
        .import_folders = folders, .warnings.write = discard, .needs_main = true};
    return dog_compile_file(vm, path, &options, module);
}

static DogStatus compile_write_and_read(Host *host, const Subject *subject) {
    static char bytes[1 << 20];
    FILE *file = fmemopen(bytes, sizeof bytes, "w");
    DogModule *compiled = NULL, *read = NULL;
    DogStatus status = compile_case(host->vm, subject->path, &compiled);
    if (status == DOG_OK) status = dog_write_module(host->vm, compiled, dog_stream_output(file));
    size_t length = (size_t)ftell(file);
    fclose(file);
    if (status == DOG_OK) status = dog_read_module(host->vm, bytes, length, &read);
    if (status == DOG_OK) host_log(host, "%zu bytes", length);
    dog_release_module(compiled);
    dog_release_module(read);
    return status;
}

static DogStatus load_and_run(Host *host, const Subject *subject) {
    host->program = NULL;
    DogStatus status = dog_load(host->vm, subject->module, &host->program);
    return status == DOG_OK ? dog_run_main(host->vm, host->program, NULL) : status;
}

static DogStatus record_profile_and_dump(Host *host, const Subject *subject) {
    dog_keep_dumps(host->vm, true);
    DogStatus status = dog_record(host->vm, RECORDED_INSTRUCTIONS);
    if (status == DOG_OK) status = dog_start_profile(host->vm);
    if (status != DOG_OK) return status;
    DogStatus ending = load_and_run(host, subject);
    status = dog_write_profile(host->vm, DOG_PROFILE_TABLES, (DogOutput){discard, NULL});
    if (status == DOG_OK) status = dog_write_dump(host->vm, (DogOutput){discard, NULL});
    return status == DOG_OK ? ending : status;
}

static void restart(Host *host) {
    host->first_refused = host->last_refused = 0;
    host_restart(host, (DogConfig){.standard_modules = modules,
                                   .max_steps = STEP_BUDGET,
                                   .stress_collector = true});
    host->requests = 0;
}

static Outcome perform(Host *host, Work *work, const Subject *subject) {
    host->output[0] = '\0';
    Outcome outcome = {.status = work(host, subject)};
    memcpy(outcome.output, host->output, sizeof outcome.output);
    return outcome;
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

// A collection that a refusal forces costs steps, so a budget may run out at another place.
static bool agrees(const Outcome *outcome, const Outcome *proper) {
    if (outcome->status == DOG_OUT_OF_STEPS || proper->status == DOG_OUT_OF_STEPS) {
        return starts_with(proper->output, outcome->output) ||
               starts_with(outcome->output, proper->output);
    }
    return outcome->status == proper->status && strcmp(outcome->output, proper->output) == 0;
}

static void refuse(Host *host, Work *work, const Subject *subject, const Outcome *proper,
                   size_t first, size_t count) {
    restart(host);
    host->first_refused = first;
    host->last_refused = first + count - 1;
    Outcome outcome = perform(host, work, subject);
    bool is_sound = agrees(&outcome, proper);
    if (outcome.status == DOG_OUT_OF_MEMORY) {
        is_sound = starts_with(proper->output, outcome.output) &&
                   strstr(dog_message(host->vm), "memory") != NULL;
        dog_collect(host->vm);
        host->last_refused = 0;
        // The variables may be half changed, so only the safety of this second run is known.
        if (host->program != NULL) (void)dog_run_main(host->vm, host->program, NULL);
        if (is_sound) outcome = perform(host, work, subject);
        is_sound = is_sound && agrees(&outcome, proper);
    }
    host->program = NULL;
    if (is_sound) return;
    fail_msg("%s, with %zu refusals from request %zu, gave status %d: %s\n%s", subject->path, count,
             first, outcome.status, dog_message(host->vm), outcome.output);
}

// Returns how many runs it took.
static size_t sweep(Host *host, Work *work, const Subject *subject) {
    restart(host);
    Outcome proper = perform(host, work, subject);
    size_t requests = host->requests, runs = 0;
    // The cost grows as the cube of a case's requests, so the long ones are only sampled.
    bool is_long = requests > (takes_all ? MANY_REQUESTS : FEW_REQUESTS);
    size_t in_turn = is_long ? GROWTH : FIRST_IN_TURN;
    for (size_t first = 1; first <= requests; first += first < in_turn ? 1 : first / GROWTH) {
        for (size_t i = 0; i < DOG_COUNT(refusal_counts); i++, runs++) {
            refuse(host, work, subject, &proper, first, refusal_counts[i]);
        }
    }
    return runs;
}

// Unless it takes all, it takes one case in `slice`.
static void sweep_cases(Host *host, Work *work, size_t slice) {
    size_t stride = takes_all ? 1 : slice;
    DogVm *compiler = dog_new_vm(&(DogConfig){.standard_modules = modules});
    glob_t cases;
    assert_int_equal(glob(DOG_SOURCE_DIR "/tests/conformance/*/*.dog", 0, NULL, &cases), 0);
    size_t runs = 0;
    for (size_t i = 0; i < cases.gl_pathc; i += stride) {
        Subject subject = {.path = cases.gl_pathv[i]};
        bool is_compiled = compile_case(compiler, subject.path, &subject.module) == DOG_OK;
        if (is_compiled || work == compile_write_and_read) runs += sweep(host, work, &subject);
        restart(host);
        dog_release_module(subject.module);
    }
    globfree(&cases);
    dog_free_vm(compiler);
    assert_int_not_equal(runs, 0);
    print_message("%zu runs\n", runs);
}

static void any_allocation_of_the_compiler_may_fail(void **state) {
    sweep_cases(*state, compile_write_and_read, 3);
}

static void any_allocation_of_a_script_may_fail(void **state) {
    sweep_cases(*state, load_and_run, 3);
}

static void any_allocation_of_the_recorder_may_fail(void **state) {
    sweep_cases(*state, record_profile_and_dump, 40);
}

int main(int count, char **words) {
    takes_all = count > 1 && strcmp(words[1], "--all") == 0;
    const struct CMUnitTest tests[] = {
        HOST_TEST(any_allocation_of_the_compiler_may_fail),
        HOST_TEST(any_allocation_of_a_script_may_fail),
        HOST_TEST(any_allocation_of_the_recorder_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
