// tests/unit/api_threads_test.c: VMs on separate threads. CI also runs this under ThreadSanitizer.
#include <pthread.h>

#include "tests/unit/api_fixture.h"

static const char source[] =
    "import json;"
    "props Score { total: int; on total(old) { total = total % 1000003; } }"
    "fn words() yields string { for i in 0..3000 { yield \"w${i % 70} ${double(i) / 8.0}\"; } }"
    "fn main() -> int {"
    "    let score = Score(); var seen: [string: int];"
    "    for word in spawn words() { seen[word] = word.len(); }"
    "    for key in seen { score.total += json.encode([key]).len(); }"
    "    try { seen[\"absent\"] += 1; } catch e { score.total += e.kind.len(); }"
    "    return score.total; }";

typedef struct Worker {
    pthread_t thread;
    DogModule *shared;
    int64_t from_source, from_module;
} Worker;

static void *work(void *context) {
    Worker *worker = context;
    DogVm *vm = dog_new_vm(NULL);
    DogProgram *program = NULL;
    if (dog_load_source(vm, "a.dog", source, NULL, &program) == DOG_OK) {
        dog_run_main(vm, program, &worker->from_source);
    }
    if (dog_load(vm, worker->shared, &program) == DOG_OK) {
        dog_run_main(vm, program, &worker->from_module);
    }
    dog_free_vm(vm);
    return NULL;
}

static void two_threads_compile_run_and_share_a_module(void **state) {
    Host *host = *state;
    DogModule *module = NULL;
    assert_ok(host, dog_compile(host->vm, "a.dog", source, strlen(source), NULL, &module));
    Worker alone = {.shared = module}, workers[2] = {alone, alone};
    for (Worker *worker = workers; worker < workers + 2; worker++) {
        assert_int_equal(pthread_create(&worker->thread, NULL, work, worker), 0);
    }
    work(&alone);
    for (Worker *worker = workers; worker < workers + 2; worker++) {
        pthread_join(worker->thread, NULL);
        assert_int_equal(worker->from_source, alone.from_source);
        assert_int_equal(worker->from_module, alone.from_source);
    }
    assert_true(alone.from_source > 0);
    assert_int_equal(alone.from_module, alone.from_source);
    dog_release_module(module);
}

static void *stop(void *vm) {
    dog_stop(vm);
    return NULL;
}

static DogStatus start_stopper(DogVm *vm, const DogValue *, DogValue *, void *thread) {
    assert_int_equal(pthread_create(thread, NULL, stop, vm), 0);
    return DOG_OK;
}

static void another_thread_stops_an_endless_loop(void **state) {
    Host *host = *state;
    pthread_t thread = 0;
    assert_ok(host, dog_define_function(host->vm, "fn started()", start_stopper, &thread));
    host_load(host, "extern fn started(); pub fn spin() { started(); while true {} }");
    assert_status(host, host_run(host, "spin"), DOG_STOPPED, "at spin");
    pthread_join(thread, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        HOST_TEST(two_threads_compile_run_and_share_a_module),
        HOST_TEST(another_thread_stops_an_endless_loop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
