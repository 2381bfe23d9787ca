// tests/unit/api_extern_test.c: the host's functions and objects, as scripts use them.
#include "tests/unit/api_fixture.h"

// Starts an extern function whose context is the Host.
#define EXTERN(name)                                                                               \
    static DogStatus name([[maybe_unused]] DogVm *vm, [[maybe_unused]] const DogValue *inputs,     \
                          [[maybe_unused]] DogValue *outputs, [[maybe_unused]] void *host)

static void define(Host *host, const char *declaration, DogExtern *function) {
    assert_ok(host, dog_define_function(host->vm, declaration, function, host));
}

static DogStatus load_against(Host *host, const char *declaration, const char *source) {
    host_restart(host, (DogConfig){});
    define(host, declaration, do_nothing);
    return dog_load_source(host->vm, "test.dog", source, NULL, &host->program);
}

static void signatures_are_checked_at_load(void **state) {
    Host *host = *state;
    const char *source = "pub extern fn f(a: [string: int], b: fn(int) -> bool) -> int?;";
    assert_ok(host, load_against(host, "fn f([string:int],fn(int)->bool)->int?", source));
    assert_ok(host, load_against(host, source, source));
    assert_ok(host, load_against(host, "fn f() -> (q: int)", "extern fn f() -> int;"));
    const char *wrong[] = {"fn f([string: int]) -> int?", "fn f([string: int], fn(int) -> bool)",
                           "fn f([string: int], fn(int) -> bool) -> int",
                           "fn f([string: int128], fn(int) -> bool) -> int?"};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
        assert_status(host, load_against(host, wrong[i], source), DOG_REFUSED, wrong[i]);
    }
    assert_status(host, load_against(host, "fn g()", source), DOG_REFUSED,
                  "no extern function 'f'");
    assert_status(host, load_against(host, "fn g()", "extern class Texture;"), DOG_REFUSED,
                  "no extern class 'Texture'");
}

static void a_definition_is_a_declaration_of_a_new_name(void **state) {
    Host *host = *state;
    define(host, "fn g()", do_nothing);
    assert_status(host, dog_define_function(host->vm, "g", do_nothing, NULL), DOG_MISUSE,
                  "not like");
    assert_status(host, dog_define_function(host->vm, "fn g()", do_nothing, NULL), DOG_MISUSE,
                  "already defined");
}

EXTERN(split_name) {
    outputs[1] = dog_int128(0, inputs[0].as.string.length);
    outputs[2] = inputs[0];
    return dog_format(vm, &outputs[0], "<%s>", inputs[0].as.string.bytes);
}

EXTERN(sum_many) {
    for (int i = 0; i < 14; i++) outputs[0].as.integer += inputs[i].as.integer;
    return DOG_OK;
}

static void inputs_and_outputs_may_be_of_any_type_and_number(void **state) {
    Host *host = *state;
    define(host, "fn split(string) -> (string, any, string?)", split_name);
    define(host, "fn none() -> (string, bool, int?)", do_nothing);
    define(host, "fn sum(int,int,int,int,int,int,int,int,int,int,int,int,int,int) -> int",
           sum_many);
    host_load(host, "extern fn split(s: string) -> (string, any, string?);"
                    "extern fn none() -> (string, bool, int?);"
                    "extern fn sum(a: int, b: int, c: int, d: int, e: int, f: int, g: int, h: int,"
                    "    i: int, j: int, k: int, l: int, m: int, n: int) -> int;"
                    "pub fn f() { let a, b, c = split(\"rex\"); let d, e, g = none();"
                    "    print(a, b, c, [d], e, g, sum(1,2,3,4,5,6,7,8,9,10,11,12,13,14)); }");
    assert_ok(host, host_run(host, "f"));
    assert_string_equal(host->output, "<rex> 3 rex [\"\"] false nil 105\n");
}

EXTERN(give_double) {
    outputs[0] = dog_double(1);
    return DOG_OK;
}

EXTERN(misuse) { return dog_push(vm, dog_nil(), dog_nil()); }

static void the_hosts_mistakes_become_errors_in_the_script(void **state) {
    Host *host = *state;
    define(host, "fn count() -> int", give_double);
    define(host, "fn misuse()", misuse);
    host_load(host, "extern fn count() -> int; extern fn misuse();"
                    "pub fn f() { count(); } pub fn g() { misuse(); }");
    assert_status(host, host_run(host, "f"), DOG_THROWN, "TypeMismatch: output 1 of the host's");
    assert_status(host, host_run(host, "g"), DOG_THROWN, "Failure: the object must be an array");
}

EXTERN(throw_kind) { return dog_throw(vm, inputs[0].as.string.bytes, "code %d", 7); }

static void an_extern_throws_built_in_and_declared_kinds(void **state) {
    Host *host = *state;
    define(host, "fn fail(kind: string)", throw_kind);
    const char *source = "pub error Wet; extern fn fail(kind: string);\n"
                         "pub fn f() { for kind in [\"Wet\", \"BadValue\", \"Dry\"] {"
                         "    try { fail(kind); } catch e: Wet { print(\"wet\"); }"
                         "    catch e { print(e); } } }\n"
                         "pub fn g() { fail(\"Wet\"); }";
    host_load(host, source);
    DogValue older = host_function(host, "f");
    host_load(host, source);
    assert_ok(host, dog_call(host->vm, older, NULL, 0, NULL, 0));
    assert_string_equal(host->output,
                        "wet\nBadValue: code 7\nFailure: no kind of error is named 'Dry'\n");
    assert_status(host, host_run(host, "g"), DOG_THROWN, "test.dog:3: Wet: code 7");
}

EXTERN(call_back) { return dog_call(vm, inputs[0], NULL, 0, NULL, 0); }

// Logs 1 if the call threw, and otherwise 0.
EXTERN(swallow) {
    host_log(host, "%d ", dog_call(vm, inputs[0], NULL, 0, NULL, 0) == DOG_THROWN);
    return DOG_OK;
}

static void an_extern_calls_back_and_passes_on_or_drops_errors(void **state) {
    Host *host = *state;
    define(host, "fn call(fn())", call_back);
    define(host, "fn swallow(fn())", swallow);
    host_load(host, "extern fn call(f: fn()); extern fn swallow(f: fn());\n"
                    "fn fail() { throw BadState(\"deep\"); }\n"
                    "pub fn f() { swallow(fail); try { call(fail); } catch e { print(e); } }\n"
                    "pub fn g() { call(fail); }\n"
                    "pub fn endless() { call(endless); }");
    assert_ok(host, host_run(host, "f"));
    assert_string_equal(host->output, "1 BadState: deep\n");
    assert_status(host, host_run(host, "g"), DOG_THROWN, "test.dog:2: BadState: deep");
    assert_status(host, host_run(host, "endless"), DOG_THROWN, "StackOverflow");
}

static void an_extern_cannot_swallow_a_limit(void **state) {
    Host *host = *state;
    define(host, "fn swallow(fn())", swallow);
    host_load(host, "extern fn swallow(f: fn());"
                    "pub fn f() { swallow(fn() { while true {} }); print(\"after\"); }");
    dog_set_max_steps(host->vm, 1000);
    assert_status(host, host_run(host, "f"), DOG_OUT_OF_STEPS, "step budget");
    assert_string_equal(host->output, "0 ");
}

// Holds on to its input twice: as it came, and kept.
static DogStatus remember(DogVm *vm, const DogValue *inputs, DogValue *, void *context) {
    DogValue *remembered = context;
    remembered[0] = inputs[0];
    return dog_keep(vm, inputs[0], &remembered[1]);
}

static void handles_in_a_callback_last_only_if_kept(void **state) {
    Host *host = *state;
    DogValue remembered[2];
    size_t length = 0;
    assert_ok(host, dog_define_function(host->vm, "fn remember([int])", remember, remembered));
    host_load(host, "extern fn remember(a: [int]); pub fn f() { remember([1, 2]); }");
    assert_ok(host, host_run(host, "f"));
    dog_collect(host->vm);
    assert_status(host, dog_length(host->vm, remembered[0], &length), DOG_MISUSE, "released");
    assert_string_equal(host_text(host, remembered[1]), "[1, 2]");
}

EXTERN(free_own_vm) {
    outputs[0] = dog_int(dog_free_vm(vm));
    return DOG_OK;
}

static void an_extern_cannot_free_the_vm_that_calls_it(void **state) {
    Host *host = *state;
    define(host, "fn free_vm() -> int", free_own_vm);
    host_load(host, "extern fn free_vm() -> int; pub fn f() -> int { return free_vm(); }");
    assert_int_equal(host_result(host, "f").as.integer, DOG_MISUSE);
}

static void finalise(void *pointer, void *host) { host_log(host, "free %s\n", (char *)pointer); }

EXTERN(open_texture) { return dog_wrap(vm, NULL, "Texture", "grass", &outputs[0]); }

EXTERN(draw_texture) {
    host_log(host, "draw %s\n", (char *)inputs[0].as.pointer);
    return DOG_OK;
}

static void each_extern_object_is_finalised_once(void **state) {
    Host *host = *state;
    assert_ok(host, dog_define_class(host->vm, "Texture", finalise, host));
    define(host, "fn open() -> Texture", open_texture);
    define(host, "fn draw(Texture)", draw_texture);
    host_load(host, "extern class Texture; extern fn open() -> Texture; extern fn draw(t: Texture);"
                    "pub fn f() { draw(open()); }");
    DogValue held;
    assert_ok(host, dog_wrap(host->vm, host->program, "Texture", "stone", &held));
    assert_ok(host, host_run(host, "f"));
    dog_collect(host->vm);
    assert_string_equal(host->output, "draw grass\nfree grass\n");
    host_restart(host, (DogConfig){});
    assert_string_equal(host->output, "draw grass\nfree grass\nfree stone\n");
}

static void an_extern_function_is_a_value(void **state) {
    Host *host = *state;
    define(host, "fn split(string) -> (string, int128, string)", split_name);
    host_load(host, "extern fn split(name: string) -> (string, int128, string);"
                    "pub fn f() { for g in [split, split] {"
                    "    let a, b, c = g(\"Rex\"); print(a, b, c); } }");
    assert_ok(host, host_run(host, "f"));
    assert_string_equal(host->output, "<Rex> 3 Rex\n<Rex> 3 Rex\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        HOST_TEST(signatures_are_checked_at_load),
        HOST_TEST(a_definition_is_a_declaration_of_a_new_name),
        HOST_TEST(inputs_and_outputs_may_be_of_any_type_and_number),
        HOST_TEST(the_hosts_mistakes_become_errors_in_the_script),
        HOST_TEST(an_extern_throws_built_in_and_declared_kinds),
        HOST_TEST(an_extern_calls_back_and_passes_on_or_drops_errors),
        HOST_TEST(an_extern_cannot_swallow_a_limit),
        HOST_TEST(handles_in_a_callback_last_only_if_kept),
        HOST_TEST(an_extern_cannot_free_the_vm_that_calls_it),
        HOST_TEST(each_extern_object_is_finalised_once),
        HOST_TEST(an_extern_function_is_a_value),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
