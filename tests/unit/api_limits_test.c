// tests/unit/api_limits_test.c: budgets, caps and stopping.
#include "tests/unit/api_fixture.h"

static const char counting[] = "var n = 0;"
                               "pub fn spin() { n = 0;"
                               "    try { while true { n += 1; } } finally { print(\"never\"); } }"
                               "pub fn count() -> int { return n; }";

static int64_t turns_before_the_end(Host *host) {
    assert_status(host, host_run(host, "spin"), DOG_OUT_OF_STEPS, "  at spin (test.dog:1)");
    return host_result(host, "count").as.integer;
}

static void each_call_gets_the_same_budget(void **state) {
    Host *host = *state;
    host_restart(host, (DogConfig){.max_steps = 25000});
    host_load(host, counting);
    int64_t turns = turns_before_the_end(host);
    assert_in_range(turns, 24990, 25001);
    assert_int_equal(turns_before_the_end(host), turns);
    dog_set_max_steps(host->vm, 100);
    assert_int_equal(turns_before_the_end(host), turns - 24900);
    assert_string_equal(host->output, "");
}

static uint64_t grant(void *context) {
    int *grants = context;
    return (*grants)-- > 0 ? 1000 : 0;
}

static void a_hook_extends_the_budget(void **state) {
    Host *host = *state;
    int grants = 3;
    host_restart(
        host, (DogConfig){.max_steps = 1000, .more_steps = grant, .more_steps_context = &grants});
    host_load(host, counting);
    int64_t extended = turns_before_the_end(host);
    assert_int_equal(extended - turns_before_the_end(host), 3000);
}

static void long_built_ins_are_charged(void **state) {
    Host *host = *state;
    host_restart(host, (DogConfig){.max_steps = 1000});
    host_load(host, "pub fn f() { print(\"ab\".repeat(1000000).len()); }");
    assert_status(host, host_run(host, "f"), DOG_OUT_OF_STEPS, "step budget");
}

static void the_memory_cap_ends_a_call_and_the_vm_goes_on(void **state) {
    Host *host = *state;
    enum { CAP = 1 << 20 };
    host_restart(host, (DogConfig){.max_memory = CAP});
    host_load(host, "pub fn hoard() { var all: [[int]]; while true { all.push([0; 100]); } }"
                    "pub fn measure(s: string) -> int { return s.len(); }");
    assert_status(host, host_run(host, "hoard"), DOG_OUT_OF_MEMORY, "memory limit");
    assert_in_range(dog_memory_used(host->vm), 1, CAP);

    static const char bytes[CAP / 8];
    DogValue measure = host_function(host, "measure"), text = dog_bytes(bytes, sizeof bytes), size;
    for (int i = 0; i < 50; i++) assert_ok(host, dog_call(host->vm, measure, &text, 1, &size, 1));
    assert_int_equal(size.as.integer, sizeof bytes);
}

static void the_call_depth_is_the_hosts_choice(void **state) {
    Host *host = *state;
    host_restart(host, (DogConfig){.max_call_depth = 50});
    host_load(host, "pub fn down(n: int) -> int { return n == 0 ? 0 : down(n - 1) + 1; }");
    DogValue down = host_function(host, "down"), shallow = dog_int(40), deep = dog_int(1000);
    assert_status(host, dog_call(host->vm, down, &deep, 1, NULL, 0), DOG_THROWN, "StackOverflow");
    assert_ok(host, dog_call(host->vm, down, &shallow, 1, NULL, 0));
}

static void the_hosts_stack_is_whole_however_the_last_call_ended(void **state) {
    Host *host = *state;
    host_restart(host, (DogConfig){.max_memory = 2 << 20});
    host_load(host, "pub fn down(n: int, d: int) -> int {"
                    "    return n == 0 ? 1 / d : down(n - 1, d) + 1;"
                    "}");
    DogValue down = host_function(host, "down"), result;
    const struct {
        int64_t depth, divisor;
        DogStatus status;
        const char *words;
    } calls[] = {{5, 1, DOG_OK, ""},
                 {5000, 1, DOG_OK, ""},
                 {5000, 0, DOG_THROWN, "DivideByZero"},
                 {190000, 1, DOG_OUT_OF_MEMORY, "memory"}};
    for (size_t i = 0; i < 3 * sizeof calls / sizeof *calls; i++) {
        size_t which = i % (sizeof calls / sizeof *calls);
        DogValue inputs[] = {dog_int(calls[which].depth), dog_int(calls[which].divisor)};
        DogStatus status = dog_call(host->vm, down, inputs, 2, &result, 1);
        assert_status(host, status, calls[which].status, calls[which].words);
        if (status == DOG_OK) assert_int_equal(result.as.integer, calls[which].depth + 1);
        assert_in_range(dog_memory_used(host->vm), 1, 256 << 10);
    }
}

static void a_stop_between_calls_ends_only_the_next(void **state) {
    Host *host = *state;
    host_load(host, "pub fn f() { for i in 0..3 { write(i); } }");
    DogValue f = host_function(host, "f");
    assert_ok(host, dog_call(host->vm, f, NULL, 0, NULL, 0));
    dog_stop(host->vm);
    assert_status(host, dog_call(host->vm, f, NULL, 0, NULL, 0), DOG_STOPPED, "stopped");
    assert_ok(host, dog_call(host->vm, f, NULL, 0, NULL, 0));
}

static void collector_steps_free_what_a_released_handle_held(void **state) {
    Host *host = *state;
    host_restart(host, (DogConfig){});
    host_load(host, "pub fn big() -> [int] { return [0; 4000000]; }"
                    "pub fn litter() -> int { return [0; 4000000].len(); }");
    DogValue big = host_result(host, "big");
    dog_collect(host->vm);
    size_t held = dog_memory_used(host->vm);
    assert_true(held > 32000000);
    assert_ok(host, dog_release(host->vm, big));
    assert_ok(host, host_run(host, "litter"));
    while (!dog_collect_step(host->vm, 100)) continue;
    assert_true(dog_memory_used(host->vm) < held + held / 2);
    dog_collect(host->vm);
    assert_true(dog_memory_used(host->vm) < held / 8);
}

static void a_load_that_meets_the_cap_names_it(void **state) {
    Host *host = *state;
    host_restart(host, (DogConfig){.max_memory = 1});
    assert_status(host, dog_load_source(host->vm, "a.dog", "", NULL, &host->program),
                  DOG_OUT_OF_MEMORY, "the memory limit is reached");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        HOST_TEST(a_load_that_meets_the_cap_names_it),
        HOST_TEST(each_call_gets_the_same_budget),
        HOST_TEST(a_hook_extends_the_budget),
        HOST_TEST(long_built_ins_are_charged),
        HOST_TEST(the_memory_cap_ends_a_call_and_the_vm_goes_on),
        HOST_TEST(the_call_depth_is_the_hosts_choice),
        HOST_TEST(the_hosts_stack_is_whole_however_the_last_call_ended),
        HOST_TEST(a_stop_between_calls_ends_only_the_next),
        HOST_TEST(collector_steps_free_what_a_released_handle_held),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
