// tests/unit/api_native_test.c: a host with api_native.dog linked in as native code.
#include "tests/unit/sweep_fixture.h"

#include "vm/native.h"

extern const DogNative dog_compiled_api_native;

static DogStatus apply(DogVm *vm, const DogValue *inputs, DogValue *outputs, void *) {
    return dog_call(vm, inputs[0], &inputs[1], 1, outputs, 1);
}

static DogStatus try_to_load(Host *host) {
    DogModule *module = NULL;
    const char *declaration = "fn apply(fn(int) -> int, int) -> int";
    TRY(defined_once(dog_define_function(host->vm, declaration, apply, NULL)));
    TRY(dog_read_native(host->vm, &dog_compiled_api_native, &module));
    DogStatus status = dog_load(host->vm, module, &host->program);
    dog_release_module(module);
    return status;
}

static Host *load(void **state, DogConfig config) {
    Host *host = *state;
    host_restart(host, config);
    assert_ok(host, try_to_load(host));
    return host;
}

static const DogConfig stressed = {.stress_collector = true};

static DogStatus call(Host *host, const char *name, int64_t input, DogValue *output) {
    DogValue value = dog_int(input);
    return dog_call(host->vm, host_function(host, name), &value, 1, output, 1);
}

static void every_function_of_the_host_is_native(void **state) {
    const Host *host = load(state, stressed);
    const DogModule *module = host->program->module;
    size_t public_count = 0;
    for (uint32_t i = 0; i < module->function_count; i++) {
        if (!module->functions[i].is_pub) continue;
        assert_non_null(host->program->routines[i].code->native);
        public_count++;
    }
    assert_int_not_equal(public_count, 0);
}

static void each_load_has_its_own_variables(void **state) {
    Host *host = load(state, stressed);
    host_result(host, "count");
    assert_int_equal(host_result(host, "count").as.integer, 2);
    DogModule *module = NULL;
    assert_ok(host, dog_read_native(host->vm, &dog_compiled_api_native, &module));
    assert_ok(host, dog_load(host->vm, module, &host->program));
    dog_release_module(module);
    assert_int_equal(host_result(host, "count").as.integer, 1);
}

static void code_for_another_build_is_refused(void **state) {
    Host *host = *state;
    DogNative other = dog_compiled_api_native;
    DogModule *module = NULL;
    other.stamp++;
    assert_status(host, dog_read_native(host->vm, &other, &module), DOG_REFUSED, "another build");
    assert_status(host, dog_read_native(host->vm, NULL, &module), DOG_MISUSE, "native");
}

static void the_host_calls_back_in_and_an_error_comes_out(void **state) {
    Host *host = load(state, stressed);
    DogValue result;
    assert_ok(host, call(host, "through_host", 5, &result));
    assert_int_equal(result.as.integer, 21);
    assert_status(host, call(host, "through_host", 0, &result), DOG_THROWN, "DivideByZero");
    assert_contains(dog_failure(host->vm).trace, "at through_host");
}

static DogStatus log_change(DogVm *, const DogPropertyChange *change, void *host) {
    host_log(host, "%d>%d ", (int)change->old.as.integer, (int)change->now.as.integer);
    return DOG_OK;
}

static void a_watcher_of_the_host_hears_settled_values(void **state) {
    Host *host = load(state, stressed);
    DogValue inputs[] = {dog_nil(), dog_int(6)}, hit = host_function(host, "hit");
    assert_ok(host, dog_make(host->vm, host->program, "Unit", NULL, 0, inputs));
    assert_ok(host, dog_watch(host->vm, inputs[0], dog_string("hp"), log_change, host, NULL));
    for (int i = 0; i < 3; i++) assert_ok(host, dog_call(host->vm, hit, inputs, 2, NULL, 0));
    assert_string_equal(host->output, "10>4 4>0 ");
}

static void the_host_resumes_interrupts_and_closes(void **state) {
    Host *host = load(state, stressed);
    DogValue from = dog_int(9), coroutine, value;
    assert_ok(host, dog_spawn(host->vm, host_function(host, "countdown"), &from, 1, &coroutine));
    assert_ok(host, dog_resume(host->vm, coroutine, NULL, &value));
    assert_ok(host, dog_interrupt(host->vm, coroutine, "halve", NULL));
    assert_ok(host, dog_resume(host->vm, coroutine, NULL, &value));
    assert_int_equal(value.as.integer, 3);
    assert_ok(host, dog_close(host->vm, coroutine));
    assert_string_equal(host->output, "closed at 3\n");
}

static void recursion_stays_within_the_allowance(void **state) {
    Host *host = load(state, (DogConfig){.max_native_stack = 32 * 1024});
    assert_status(host, host_run(host, "overflow"), DOG_THROWN, "more than 32 KiB of the C stack");
    assert_contains(dog_failure(host->vm).trace, "and more");
    assert_int_equal(host_result(host, "count").as.integer, 1);
}

static void the_step_budget_counts_each_pass_of_a_loop(void **state) {
    Host *host = load(state, (DogConfig){.max_steps = 1000});
    DogValue result;
    assert_ok(host, call(host, "sum_to", 900, &result));
    assert_status(host, call(host, "sum_to", 1100, &result), DOG_OUT_OF_STEPS, "");
    assert_status(host, host_run(host, "spin"), DOG_OUT_OF_STEPS, "at spin");
}

static void a_stop_request_and_the_memory_cap_end_the_call(void **state) {
    Host *host = load(state, (DogConfig){.max_memory = 1024 * 1024});
    DogValue spin = host_function(host, "spin");
    dog_stop(host->vm);
    assert_status(host, dog_call(host->vm, spin, NULL, 0, NULL, 0), DOG_STOPPED, "");
    assert_status(host, host_run(host, "hoard"), DOG_OUT_OF_MEMORY, "at hoard");
    assert_int_equal(host_result(host, "count").as.integer, 1);
}

static DogStatus play_with_a_mod(Host *host, void *) {
    TRY(try_to_load(host));
    DogProgram *links[] = {host->program, NULL};
    const char *mod = "import api_native as game;\n"
                      "class Triangle: game.Shape { fn sides() -> int { return 3; } }\n"
                      "fn own() yields int { game.countdown(2); yield 7; }\n"
                      "fn main() {\n"
                      "    print(game.total([game.Square(), Triangle()]));\n"
                      "    game.drain(spawn game.relay(own), fn(value) => print(value));\n"
                      "    let unit = game.Unit();\n"
                      "    watch(unit.hp, fn(old, now) => print(old, now));\n"
                      "    game.hit(unit, 3);\n"
                      "    print(game.through_host(5));\n"
                      "}\n";
    TRY(dog_load_source(host->vm, "mod.dog", mod, &(DogCompileOptions){.links = links},
                        &host->program));
    return dog_run_main(host->vm, host->program, NULL);
}

static void a_mod_and_native_code_call_each_other_whatever_allocation_fails(void **state) {
    assert_survives_refusals(*state, play_with_a_mod, (DogConfig){},
                             "7\n0\n2\n1\nclosed at 0\n7\n10 7\n21\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        HOST_TEST(every_function_of_the_host_is_native),
        HOST_TEST(each_load_has_its_own_variables),
        HOST_TEST(code_for_another_build_is_refused),
        HOST_TEST(the_host_calls_back_in_and_an_error_comes_out),
        HOST_TEST(a_watcher_of_the_host_hears_settled_values),
        HOST_TEST(the_host_resumes_interrupts_and_closes),
        HOST_TEST(recursion_stays_within_the_allowance),
        HOST_TEST(the_step_budget_counts_each_pass_of_a_loop),
        HOST_TEST(a_stop_request_and_the_memory_cap_end_the_call),
        HOST_TEST(a_mod_and_native_code_call_each_other_whatever_allocation_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
