// tests/unit/library_test.c: the built-ins under a host's limits, and when its hooks fail.
#include <pthread.h>

#include "tests/unit/library_fixture.h"
#include "tests/unit/unit.h"

// Sixty small arrays whose text would take 2^60 bytes.
#define SHARED_DATA "var data: any = 0; for _ in 0..60 { data = [data, data]; }"

static void writing_data_that_shares_its_parts_stops_at_either_limit(void **) {
    static const char *const cases[] = {
        SHARED_DATA "str(data);",           SHARED_DATA "print(data);",
        SHARED_DATA "write(\"${data}!\");", SHARED_DATA "format(`%.1s`, data);",
        SHARED_DATA "json.encode(data);",
    };
    for (size_t i = 0; i < DOG_COUNT(cases); i++) {
        assert_int_equal(run_main((DogConfig){.max_steps = 100000}, cases[i]), DOG_OUT_OF_STEPS);
        assert_int_equal(run_main((DogConfig){.max_memory = 4 << 20}, cases[i]), DOG_OUT_OF_MEMORY);
    }
}

// Making the inputs fits the budget, and so would a hundred calls if each counted as one step.
static void long_work_counts_toward_the_step_budget(void **) {
    static const char *const calls[] = {
        "a.fill(i)",
        "a.reverse()",
        "a.sort()",
        "a.contains(-1)",
        "a.copy()",
        "a.insert(0, i)",
        "s.upper()",
        "s.find(`x`, i)",
        "s.trim()",
        "s.split(`x`)",
        "s.code_points()",
        "s.replace(`x`, `y`)",
        "s.starts_with(s)",
        "s.to_int()",
        "[s, s].join(``)",
        "json.parse(s + `1`)",
        "json.encode(s)",
        "format(`%999999d`, i)",
        "random.Generator(i).shuffle(a)",
    };
    for (size_t i = 0; i <= DOG_COUNT(calls); i++) {
        char body[256];
        snprintf(body, sizeof body,
                 "let a = [0]; a.resize(100000, 0); let blank = ` `.repeat(400000);"
                 "for i in 0..100 { let s = [blank][i * 0]; %s; }",
                 i < DOG_COUNT(calls) ? calls[i] : "s.len()");
        DogStatus expected = i < DOG_COUNT(calls) ? DOG_OUT_OF_STEPS : DOG_OK;
        if (run_main((DogConfig){.max_steps = 100000}, body) != expected) fail_msg("%s", body);
    }
}

typedef struct Call {
    DogVm *vm;
    DogProgram *program;
    DogStatus status;
} Call;

static void *call_main(void *context) {
    Call *call = context;
    call->status = dog_run_main(call->vm, call->program, NULL);
    return NULL;
}

static void the_deepest_data_needs_little_c_stack(void **) {
    Call call = {};
    call.vm = load_main((DogConfig){},
                        "let text = `{\"k\":[`.repeat(500) + `]}`.repeat(500);"
                        "assert(json.encode(json.parse(text)) == text);"
                        "assert(str(json.parse(text)).len() == 4500);",
                        &call.program);
    pthread_attr_t attributes;
    pthread_t thread;
    assert_int_equal(pthread_attr_init(&attributes), 0);
    assert_int_equal(pthread_attr_setstacksize(&attributes, 256 << 10), 0);
    assert_int_equal(pthread_create(&thread, &attributes, call_main, &call), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
    pthread_attr_destroy(&attributes);
    assert_int_equal(call.status, DOG_OK);
    dog_free_vm(call.vm);
}

static bool refuse_to_write(void *, const char *, size_t) { return false; }

static void an_output_that_fails_throws_io_failure(void **) {
    DogOutput broken = {refuse_to_write, NULL};
    assert_int_equal(
        run_main((DogConfig){.output = broken, .error_output = broken},
                 "var failures = 0;"
                 "try { print(); } catch e: IoFailure { failures += 1; }"
                 "try { write(`x`.repeat(9999)); } catch e: IoFailure { failures += 1; }"
                 "try { io.eprint(1); } catch e: IoFailure { failures += 1; }"
                 "assert(failures == 3);"),
        DOG_OK);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(writing_data_that_shares_its_parts_stops_at_either_limit),
        cmocka_unit_test(long_work_counts_toward_the_step_budget),
        cmocka_unit_test(the_deepest_data_needs_little_c_stack),
        cmocka_unit_test(an_output_that_fails_throws_io_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
