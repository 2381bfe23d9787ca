// tests/unit/api_debug_test.c: the debugger as a host uses it.
#include "tests/unit/api_fixture.h"

static const char game[] = "var names = [\"a\", \"b\"];\n"
                           "pub fn update() {\n"
                           "    let mine = names.copy();\n"
                           "    names.clear();\n"
                           "}\n"
                           "pub fn draw() { write(\"drawn\"); }";

typedef struct Session {
    Host *host;
    DogDebugger *debugger;
    DogMove move;
} Session;

typedef DogMove Paused(DogDebugger *debugger, const DogPause *pause, void *context);

static void load_game(Host *host) {
    assert_ok(host, dog_load_source(host->vm, "game.dog", game,
                                    &(DogCompileOptions){.unoptimised = true}, &host->program));
}

static void attach(Session *session, Paused *paused) {
    Host *host = session->host;
    DogDebugConfig config = {.paused = paused, .context = session, .history = 100};
    assert_ok(host, dog_debug_start(host->vm, &config, &session->debugger));
    DogBreakpoint breakpoint = {DOG_BREAK_AT_LINE, "game.dog", .line = 4};
    assert_ok(host, dog_debug_add_breakpoint(session->debugger, &breakpoint));
}

static void start(Session *session, Paused *paused) {
    load_game(session->host);
    attach(session, paused);
}

static DogMove log_place(DogDebugger *debugger, const DogPause *, void *context) {
    const Session *session = context;
    DogCallViews calls;
    assert_ok(session->host, dog_debug_calls(debugger, (DogCallPlace){0, 0}, 9, &calls));
    assert_int_equal(calls.count, 1);
    host_log(session->host, "%s:%u ", calls.items->function, calls.items->line);
    assert_status(session->host, dog_debug_end(debugger), DOG_MISUSE, "inside its callback");
    return session->move;
}

static void a_step_goes_on_in_the_hosts_next_call(void **state) {
    Session session = {*state, .move = {DOG_STRIDE_OUT, false}};
    start(&session, log_place);
    assert_ok(session.host, host_run(session.host, "update"));
    assert_ok(session.host, host_run(session.host, "draw"));
    assert_status(session.host, dog_free_vm(session.host->vm), DOG_MISUSE, "before its debugger");
    assert_ok(session.host, dog_debug_end(session.debugger));
    assert_ok(session.host, host_run(session.host, "update"));
    assert_string_equal(session.host->output, "update:4 draw:6 drawn");
}

// From its third call on, a handle goes straight to the code that its function had.
static void a_handle_that_is_in_use_follows_the_debugger_in_and_out(void **state) {
    Session session = {*state, .move = {DOG_STRIDE_CONTINUE, false}};
    Host *host = session.host;
    load_game(host);
    DogValue update = host_function(host, "update");
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < 3; i++) assert_ok(host, dog_call(host->vm, update, NULL, 0, NULL, 0));
        attach(&session, log_place);
        for (int i = 0; i < 3; i++) assert_ok(host, dog_call(host->vm, update, NULL, 0, NULL, 0));
        assert_ok(host, dog_debug_end(session.debugger));
    }
    assert_string_equal(host->output, "update:4 update:4 update:4 update:4 update:4 update:4 ");
}

static void ending_stops_one_call_and_leaves_the_vm_usable(void **state) {
    Session session = {*state, .move = {DOG_STRIDE_END, false}};
    start(&session, log_place);
    assert_status(session.host, host_run(session.host, "update"), DOG_STOPPED, "game.dog:4");
    assert_ok(session.host, host_run(session.host, "draw"));
    DogValueViews results;
    assert_status(session.host,
                  dog_debug_evaluate(session.debugger, (DogCallPlace){0, 0}, "1", &results),
                  DOG_MISUSE, "not paused");
    assert_status(session.host, dog_record(session.host->vm, 0), DOG_MISUSE, "a debugger has");
    assert_ok(session.host, dog_debug_end(session.debugger));
}

static DogMove drop_what_is_shown(DogDebugger *debugger, const DogPause *, void *context) {
    Host *host = ((const Session *)context)->host;
    DogCallPlace here = {0, 0};
    DogValueViews shown;
    DogValueViews values;
    assert_ok(host, dog_debug_evaluate(debugger, here, "names", &shown));
    assert_ok(host, dog_debug_evaluate(debugger, here, "names = [\"c\"; 9];", &values));
    dog_collect(host->vm);
    assert_ok(host, dog_debug_members(debugger, shown.items->members, 1, 9, &values));
    host_log(host, "%zu %s=%s", values.count, values.items->name, values.items->text);
    return (DogMove){DOG_STRIDE_CONTINUE, false};
}

static void a_value_that_is_shown_outlives_the_scripts_hold_on_it(void **state) {
    Session session = {.host = *state};
    start(&session, drop_what_is_shown);
    assert_ok(session.host, host_run(session.host, "update"));
    assert_string_equal(session.host->output, "1 [1]=\"b\"");
    assert_ok(session.host, dog_debug_end(session.debugger));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        HOST_TEST(a_step_goes_on_in_the_hosts_next_call),
        HOST_TEST(a_handle_that_is_in_use_follows_the_debugger_in_and_out),
        HOST_TEST(ending_stops_one_call_and_leaves_the_vm_usable),
        HOST_TEST(a_value_that_is_shown_outlives_the_scripts_hold_on_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
