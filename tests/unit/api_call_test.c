// tests/unit/api_call_test.c: calls from the host, the values that cross, and coroutines.
#include "tests/unit/api_fixture.h"

static void every_kind_of_value_crosses_both_ways(void **state) {
    Host *host = *state;
    host_load(host,
              "pub enum Mood { Calm, Wild }\n"
              "pub fn echo(a: bool, b: double, c: int128, d: string, e: int?, f: Mood, g: any)"
              "    -> (bool, double, int128, string, int?, Mood, any) {\n"
              "    print(a, b, c, d.len(), e, f, g);\n"
              "    return !a, b * 2.0, c + 1, d + \"!\", nil, f, g;\n"
              "}");
    DogValue in[] = {
        dog_bool(true), dog_double(1.5), dog_int128(1, 0),          dog_bytes("a\0b", 3),
        dog_int(4),     dog_int(1),      dog_int128(-1, UINT64_MAX)};
    DogValue out[7];
    assert_ok(host, dog_call(host->vm, host_function(host, "echo"), in, 7, out, 7));
    assert_string_equal(host->output, "true 1.5 18446744073709551616 3 4 Wild -1\n");
    assert_true(out[0].kind == DOG_BOOL && !out[0].as.boolean);
    assert_true(out[1].kind == DOG_DOUBLE && out[1].as.real == 3.0);
    assert_true(out[2].kind == DOG_INT128 && out[2].as.wide.high == 1 && out[2].as.wide.low == 1);
    assert_int_equal(out[3].as.string.length, 4);
    assert_memory_equal(out[3].as.string.bytes, "a\0b!", 5);
    assert_int_equal(out[4].kind, DOG_NIL);
    assert_true(out[5].kind == DOG_INT && out[5].as.integer == 1);
    assert_true(out[6].kind == DOG_INT128 && out[6].as.wide.high == -1);
}

static DogStatus negate(DogVm *, const DogValue *inputs, DogValue *outputs, void *) {
    outputs[0].as.integer = -inputs[0].as.integer;
    return DOG_OK;
}

static void calls_with_numbers_allocate_nothing(void **state) {
    Host *host = *state;
    assert_ok(host, dog_define_function(host->vm, "fn negate(int) -> int", negate, NULL));
    host_load(host, "extern fn negate(n: int) -> int;"
                    "pub fn f(n: int) -> int { return negate(n) + 1; }");
    DogValue f = host_function(host, "f"), input = dog_int(5), output;
    assert_ok(host, dog_call(host->vm, f, &input, 1, &output, 1));
    size_t requests = host->ledger.requests;
    for (int i = 0; i < 1000; i++) assert_ok(host, dog_call(host->vm, f, &input, 1, &output, 1));
    assert_int_equal(output.as.integer, -4);
    assert_int_equal(host->ledger.requests, requests);
}

static void only_what_is_pub_is_found(void **state) {
    Host *host = *state;
    host_load(host, "fn hidden() {} class Secret { fn tell() {} }"
                    "pub class Pup { age: int = 2; fn older(n: int) -> int { return age + n; } }");
    DogValue function, inputs[2] = {dog_nil(), dog_int(3)}, age;
    const char *absent[] = {"hidden", "Secret.tell", "Pup", "Pup.age", "", "."};
    for (size_t i = 0; i < sizeof absent / sizeof *absent; i++) {
        assert_status(host, dog_find_function(host->vm, host->program, absent[i], &function),
                      DOG_NOT_FOUND, "no pub function");
    }
    assert_ok(host, dog_make(host->vm, host->program, "Pup", NULL, 0, &inputs[0]));
    assert_ok(host, dog_call(host->vm, host_function(host, "Pup.older"), inputs, 2, &age, 1));
    assert_int_equal(age.as.integer, 5);
}

static void a_closure_keeps_its_variables_across_collections(void **state) {
    Host *host = *state;
    host_load(host, "pub fn counter() -> fn(int) -> int {"
                    "    var n = 0; return fn(step: int) -> int { n += step; return n; }; }");
    DogValue counter = host_result(host, "counter"), step = dog_int(4), total;
    for (int i = 0; i < 3; i++) {
        dog_collect(host->vm);
        assert_ok(host, dog_call(host->vm, counter, &step, 1, &total, 1));
    }
    assert_int_equal(total.as.integer, 12);
}

static void wrong_counts_and_types_are_misuse(void **state) {
    Host *host = *state;
    DogVm *vm = host->vm;
    host_load(host, "pub enum Mood { Calm } pub fn mood(m: Mood) {} pub fn text(s: string) {}"
                    "pub fn f(n: int) -> int { return n; } pub fn g() yields {}");
    DogValue f = host_function(host, "f"), one = dog_int(1), out[2];
    DogValue real = dog_double(1), junk = {.kind = (DogKind)99}, no_bytes = dog_bytes(NULL, 2);
    assert_status(host, dog_call(vm, f, NULL, 0, out, 1), DOG_MISUSE, "'f' has 1 input, not 0");
    assert_status(host, dog_call(vm, f, &one, 1, out, 2), DOG_MISUSE, "'f' has 1 output, not 2");
    assert_status(host, dog_call(vm, f, NULL, 1, out, 1), DOG_MISUSE, "'inputs' must not be NULL");
    assert_status(host, dog_call(vm, f, &one, 1, NULL, 1), DOG_MISUSE, "'outputs' must not be");
    assert_status(host, dog_call(vm, f, &real, 1, out, 1), DOG_MISUSE,
                  "input 1 of 'f': it must be int, not double");
    assert_status(host, dog_call(vm, f, &junk, 1, out, 1), DOG_MISUSE, "uninitialised");
    assert_status(host, dog_call(vm, one, NULL, 0, NULL, 0), DOG_MISUSE, "a function, not int");
    assert_status(host, dog_call(vm, host_function(host, "mood"), &one, 1, NULL, 0), DOG_MISUSE,
                  "from 0 to 0 for Mood, not 1");
    assert_status(host, dog_call(vm, host_function(host, "text"), &no_bytes, 1, NULL, 0),
                  DOG_MISUSE, "bytes are NULL");
    assert_status(host, host_run(host, "g"), DOG_MISUSE, "needs dog_spawn");
    assert_status(host, dog_spawn(vm, f, &one, 1, out), DOG_MISUSE, "needs dog_call");
    assert_ok(host, dog_call(vm, f, &one, 1, out, 1));
}

static void released_and_foreign_handles_are_misuse(void **state) {
    Host *host = *state;
    host_load(host, "pub fn f() {}");
    DogValue f = host_function(host, "f"), kept, unused;
    assert_ok(host, dog_keep(host->vm, f, &kept));
    assert_true(dog_same(host->vm, f, kept));
    assert_ok(host, dog_release(host->vm, f));
    (void)host_function(host, "f"); // takes the released handle's place in the table
    assert_status(host, dog_call(host->vm, f, NULL, 0, NULL, 0), DOG_MISUSE, "released");
    assert_status(host, dog_release(host->vm, f), DOG_MISUSE, "released");
    assert_ok(host, dog_call(host->vm, kept, NULL, 0, NULL, 0));

    Host other = {.vm = dog_new_vm(NULL)};
    host_load(&other, "pub fn f() {}");
    DogValue foreign = host_function(&other, "f");
    assert_status(host, dog_call(host->vm, foreign, NULL, 0, NULL, 0), DOG_MISUSE, "another VM's");
    assert_status(host, dog_find_function(host->vm, other.program, "f", &unused), DOG_MISUSE,
                  "not this VM's");
    dog_free_vm(other.vm);
}

static void an_uncaught_error_is_data_and_leaves_the_vm_usable(void **state) {
    Host *host = *state;
    host_load(host, "pub fn fail() {\n throw BadValue(\"too wet\"); }\n"
                    "pub fn fine() -> int { return 7; }");
    assert_status(host, host_run(host, "fail"), DOG_THROWN, "test.dog:2: BadValue: too wet\n  at");
    DogFailure failure = dog_failure(host->vm);
    assert_int_equal(failure.status, DOG_THROWN);
    assert_string_equal(failure.kind, "BadValue");
    assert_string_equal(failure.message, "too wet");
    assert_string_equal(failure.trace, "  at fail (test.dog:2)");
    assert_int_equal(host_result(host, "fine").as.integer, 7);
}

static void provided_values_reach_every_later_call(void **state) {
    Host *host = *state;
    host_load(host,
              "pub fn show() { inject level: int; inject name: string; print(level, name); }");
    assert_status(host, host_run(host, "show"), DOG_THROWN, "MissingKey");
    assert_ok(host, dog_provide(host->vm, "level", dog_int(3)));
    assert_ok(host, dog_provide(host->vm, NULL, dog_string("Rex")));
    assert_ok(host, host_run(host, "show"));
    assert_ok(host, dog_provide(host->vm, "level", dog_int(4)));
    assert_ok(host, host_run(host, "show"));
    assert_string_equal(host->output, "3 Rex\n4 Rex\n");
}

static void a_coroutine_is_resumed_interrupted_and_closed(void **state) {
    Host *host = *state;
    DogVm *vm = host->vm;
    host_load(host,
              "pub fn bark(word: string) yields string {"
              "    var times = 1;"
              "    try { while true { yield word.repeat(times); } } finally { print(\"end\"); }"
              "    interrupt louder { times += 1; } }");
    DogValue word = dog_string("wo"), dog, value;
    bool yielded = false, found = false;
    assert_ok(host, dog_spawn(vm, host_function(host, "bark"), &word, 1, &dog));
    assert_status(host, dog_interrupt(vm, dog, "louder", NULL), DOG_THROWN, "BadState");
    assert_ok(host, dog_resume(vm, dog, NULL, NULL));
    assert_ok(host, dog_interrupt(vm, dog, "louder", &found));
    assert_true(found);
    assert_ok(host, dog_interrupt(vm, dog, "softer", &found));
    assert_false(found);
    assert_ok(host, dog_resume(vm, dog, &yielded, &value));
    assert_true(yielded);
    assert_string_equal(value.as.string.bytes, "wowo");
    assert_ok(host, dog_close(vm, dog));
    assert_string_equal(host->output, "end\n");
    assert_ok(host, dog_resume(vm, dog, &yielded, &value));
    assert_true(!yielded && value.kind == DOG_NIL);
    assert_status(host, dog_close(vm, word), DOG_MISUSE, "a coroutine, not string");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        HOST_TEST(every_kind_of_value_crosses_both_ways),
        HOST_TEST(calls_with_numbers_allocate_nothing),
        HOST_TEST(only_what_is_pub_is_found),
        HOST_TEST(a_closure_keeps_its_variables_across_collections),
        HOST_TEST(wrong_counts_and_types_are_misuse),
        HOST_TEST(released_and_foreign_handles_are_misuse),
        HOST_TEST(an_uncaught_error_is_data_and_leaves_the_vm_usable),
        HOST_TEST(provided_values_reach_every_later_call),
        HOST_TEST(a_coroutine_is_resumed_interrupted_and_closed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
