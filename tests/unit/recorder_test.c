// tests/unit/recorder_test.c: observers, recordings, dumps and profiles, as a host has them.
#include "api/host.h"
#include "recorder/dump_format.h"
#include "recorder/recording.h"
#include "tests/unit/api_fixture.h"

typedef struct Page {
    char bytes[16384];
    size_t length;
} Page;

static bool append(void *context, const char *bytes, size_t length) {
    Page *page = context;
    if (length >= sizeof page->bytes - page->length) return false;
    memcpy(page->bytes + page->length, bytes, length);
    page->length += length;
    page->bytes[page->length] = '\0';
    return true;
}

static DogOutput output_to(Page *page) {
    page->length = 0;
    return (DogOutput){append, page};
}

static void tell(Host *host, DogStatus (*write)(DogVm *, DogOutput), const char *history,
                 Page *story) {
    Page dump;
    assert_ok(host, write(host->vm, output_to(&dump)));
    DogInspectOptions options = {.history = history};
    assert_ok(host,
              dog_inspect_dump(host->vm, dump.bytes, dump.length, &options, output_to(story)));
}

// Observers.

typedef struct Spy {
    DogObserver observer;
    Host *host;
    size_t instructions;
} Spy;

static bool count_instruction(DogVm *, DogObserver *self, const DogSighting *) {
    ((Spy *)self)->instructions++;
    return true;
}

static void log_throw(DogVm *, DogObserver *self, DogError *error, bool is_caught) {
    host_log(((Spy *)self)->host, "%s %s; ", error->kind->name, is_caught ? "caught" : "loose");
}

static void calls_switch_to_hooks_and_back_without_growing(void **state) {
    Host *host = *state;
    host_load(host, "fn fib(n: int) -> int { return n < 2 ? n : fib(n - 1) + fib(n - 2); }"
                    "pub fn f() -> int { return fib(10); }");
    DogValue f = host_function(host, "f"), result;
    Spy spy = {.observer.on_instruction = count_instruction};
    size_t counts[3], bytes[3];
    for (size_t i = 0; i < DOG_COUNT(counts); i++) {
        spy.instructions = 0;
        for (int is_on = 0; is_on < 2; is_on++) {
            if (is_on) dog_instrument_add(host->vm, &spy.observer);
            assert_ok(host, dog_call(host->vm, f, NULL, 0, &result, 1));
            assert_int_equal(result.as.integer, 55);
        }
        dog_instrument_remove(host->vm, &spy.observer);
        counts[i] = spy.instructions;
        bytes[i] = dog_memory_used(host->vm);
    }
    assert_true(counts[0] > 177); // the calls of fib
    assert_int_equal(counts[2], counts[0]);
    assert_int_equal(bytes[2], bytes[1]);
}

static void a_throw_knows_whether_it_will_be_caught(void **state) {
    Host *host = *state;
    host_load(host, "fn worker() yields { try { throw BadValue(\"\"); } finally {} }"
                    "fn shy() { bypass(BadState); throw BadState(\"\"); }"
                    "pub fn f() {"
                    "    try { (spawn worker()).resume(); } catch e: BadValue {}"
                    "    try { shy(); } catch e {}"
                    "    bypass(Overflow);"
                    "    try { throw Overflow(\"\"); } catch e {} finally {}"
                    "}");
    Spy spy = {.observer.on_throw = log_throw, .host = host};
    dog_instrument_add(host->vm, &spy.observer);
    assert_status(host, host_run(host, "f"), DOG_THROWN, "Overflow");
    dog_instrument_remove(host->vm, &spy.observer);
    assert_string_equal(host->output, "BadValue caught; BadState caught; Overflow loose; ");
}

static bool meddle(DogVm *vm, DogObserver *self, const DogSighting *) {
    Spy *spy = (Spy *)self;
    assert_int_equal(host_run(spy->host, "litter"), DOG_THROWN);
    return ++spy->instructions < 200 || dog_vm_halt(vm, DOG_STOPPED);
}

static void an_observer_may_call_back_in_and_halt(void **state) {
    Host *host = *state;
    host_load(host, "pub fn litter() { throw Failure(\"x\".repeat(99)); }"
                    "pub fn f(){ let words = [\"a\" + str(1)];"
                    "    try { throw BadValue(words[0]); } catch e { print(e.message); }"
                    "    while true {} }");
    Spy spy = {.observer.on_instruction = meddle, .host = host};
    dog_instrument_add(host->vm, &spy.observer);
    assert_status(host, host_run(host, "f"), DOG_STOPPED, "at f");
    dog_instrument_remove(host->vm, &spy.observer);
    assert_string_equal(host->output, "a1\n");
}

// The recording.

static void a_variable_is_recalled_as_it_was_at_each_step(void **state) {
    Host *host = *state;
    assert_ok(host, dog_record(host->vm, 100));
    assert_ok(host, dog_load_source(host->vm, "test.dog",
                                    "pub fn f() { var n = 1;\n n += 2;\n n *= 5;\n print(n); }",
                                    &(DogCompileOptions){.unoptimised = true}, &host->program));
    assert_ok(host, host_run(host, "f"));
    const DogRecording *recording = dog_host(host->vm)->recorder.recording;
    int64_t at_lines[5] = {};
    DogRecordedSpan span = dog_recording_steps(recording);
    for (uint64_t number = span.end - 1; number > span.first; number--) {
        const DogRecordedStep *step = dog_recording_step(recording, number);
        const DogFunction *function = step->routine->function;
        const DogGlimpse *n =
            dog_recording_recall_variable(recording, number, step->call, &function->variables[0]);
        at_lines[function->instructions[step->instruction].line] = n->slots[0].integer;
    }
    assert_memory_equal(at_lines + 2, ((int64_t[]){1, 3, 15}), 3 * sizeof(int64_t));
}

// Dumps.

static DogStatus call_back(DogVm *, const DogValue *, DogValue *, void *host) {
    return host_run(host, "inner");
}

static void an_error_that_the_host_passes_on_keeps_its_first_dump(void **state) {
    Host *host = *state;
    assert_ok(host, dog_define_function(host->vm, "fn relay(string, double)", call_back, host));
    host_load(host, "extern fn relay(why: string, volume: double);\n"
                    "pub fn inner() { throw BadValue(\"deep\"); }\n"
                    "pub fn outer() { relay(\"bark\", 0.5); }");
    Page story;
    assert_status(host, dog_write_failure_dump(host->vm, output_to(&story)), DOG_NOT_FOUND, "kept");
    dog_keep_dumps(host->vm, true);
    assert_status(host, host_run(host, "outer"), DOG_THROWN, "deep");
    tell(host, dog_write_failure_dump, NULL, &story);
    assert_contains(story.bytes, "test.dog:2: BadValue: deep\n\nCalls:\n  at inner (test.dog:2)");
    assert_contains(story.bytes, "  at outer (test.dog:3)");
    assert_contains(story.bytes, "call the host's relay(\"bark\", 0.5)\n");
}

static void a_history_has_the_hosts_stores_among_the_scripts(void **state) {
    Host *host = *state;
    assert_ok(host, dog_record(host->vm, 100));
    host_load(host, "pub var hp = 1; on hp(old) {} pub fn heal() { hp += 10; }");
    DogValue variables;
    assert_ok(host, dog_variables(host->vm, host->program, &variables));
    assert_ok(host, host_run(host, "heal"));
    assert_ok(host, dog_set(host->vm, variables, dog_string("hp"), dog_int(5)));
    assert_ok(host, host_run(host, "heal"));
    Page story;
    tell(host, dog_write_dump, "hp", &story);
    assert_contains(story.bytes, "  heal (test.dog:1)           hp: 1 -> 11\n"
                                 "  the host                    hp: 11 -> 5\n"
                                 "  heal (test.dog:1)           hp: 5 -> 15\n");
}

static void a_dump_with_any_byte_changed_is_told_or_refused(void **state) {
    Host *host = *state;
    assert_ok(host, dog_record(host->vm, 8));
    dog_keep_dumps(host->vm, true);
    host_load(host, "var hp = 1; on hp(old) {} pub fn f() { let n = hp; hp = 0; print(n / hp); }");
    assert_status(host, host_run(host, "f"), DOG_THROWN, "DivideByZero");
    Page dump, story;
    assert_ok(host, dog_write_failure_dump(host->vm, output_to(&dump)));
    for (size_t at = 0; at < dump.length; at++) {
        Page copy = dump;
        copy.bytes[at] ^= (char)(1 << at % 8);
        DogOutput output = output_to(&story);
        assert_int_equal(dog_inspect_dump(host->vm, copy.bytes, copy.length, NULL, output),
                         DOG_REFUSED);
        dog_dump_seal(copy.bytes, copy.length);
        DogStatus status = dog_inspect_dump(host->vm, copy.bytes, copy.length, NULL, output);
        assert_true(status == DOG_OK || status == DOG_REFUSED);
    }
}

// The profile.

static void a_profile_has_only_what_ran_while_it_did(void **state) {
    Host *host = *state;
    host_load(host, "var kept = [0]; pub fn early() { kept = [1]; } pub fn late() { kept = [2]; }");
    Page text;
    DogOutput output = output_to(&text);
    assert_status(host, dog_write_profile(host->vm, DOG_PROFILE_TABLES, output), DOG_MISUSE,
                  "no profile");
    assert_ok(host, dog_start_profile(host->vm));
    assert_ok(host, host_run(host, "early"));
    assert_ok(host, dog_start_profile(host->vm));
    for (int i = 0; i < 3; i++) assert_ok(host, host_run(host, "late"));
    assert_ok(host, dog_write_profile(host->vm, DOG_PROFILE_TABLES, output));
    assert_contains(text.bytes, "Allocations: 3, ");
    assert_null(strstr(text.bytes, "early (test"));
    dog_stop_profile(host->vm);
    assert_ok(host, host_run(host, "late"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        HOST_TEST(calls_switch_to_hooks_and_back_without_growing),
        HOST_TEST(a_throw_knows_whether_it_will_be_caught),
        HOST_TEST(an_observer_may_call_back_in_and_halt),
        HOST_TEST(a_variable_is_recalled_as_it_was_at_each_step),
        HOST_TEST(an_error_that_the_host_passes_on_keeps_its_first_dump),
        HOST_TEST(a_history_has_the_hosts_stores_among_the_scripts),
        HOST_TEST(a_dump_with_any_byte_changed_is_told_or_refused),
        HOST_TEST(a_profile_has_only_what_ran_while_it_did),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
