// tests/unit/api_allocation_test.c: refuses each allocation in turn, through the functions of
// dog.h.
//
// Those that compile, read and load a program are in allocation_test.c, as is most of the library.
// Native code is in api_native_test.c.
#include <stdlib.h>
#include <unistd.h>

#include "support/file.h"
#include "tests/unit/sweep_fixture.h"

static DogStatus log_value(Host *host, DogValue value) {
    DogValue text;
    TRY(dog_str(host->vm, value, &text));
    host_log(host, "%s ", text.as.string.bytes);
    return dog_release(host->vm, text);
}

static DogStatus call(Host *host, const char *name, const DogValue *inputs, size_t count) {
    DogValue function;
    TRY(dog_find_function(host->vm, host->program, name, &function));
    return dog_call(host->vm, function, inputs, count, NULL, 0);
}

static const char *resolve(void *, const char *, size_t *length) {
    static const char rules[] = "pub var title = \"Top\" + str(1);";
    *length = strlen(rules);
    return rules;
}

static DogStatus load(Host *host, const char *source) {
    DogCompileOptions options = {.resolve = resolve};
    return dog_load_source(host->vm, "game.dog", source, &options, &host->program);
}

static DogStatus use_collections(Host *host, void *) {
    DogVm *vm = host->vm;
    TRY(load(host, "pub struct Spot { name: string; trail: [int]; }"
                   "pub class Map { spots: [Spot]; notes: [string: any]; }"));
    DogValue map, spots, notes, spot, keys, kept;
    DogValue pair[] = {dog_string("far"), dog_int128(1, 0)};
    bool has_key = false;
    size_t length = 0;
    TRY(dog_make(vm, host->program, "Spot", pair, 1, &spot));
    TRY(dog_make(vm, host->program, "[Spot]", &spot, 1, &spots));
    TRY(dog_make(vm, host->program, "[string: any]", pair, 2, &notes));
    TRY(dog_make(vm, host->program, "Map", &spots, 1, &map));
    TRY(dog_set(vm, map, dog_string("notes"), notes));
    for (int i = 0; i < 40; i++) {
        TRY(dog_format(vm, &kept, "key %d", i));
        TRY(dog_keep(vm, kept, &kept));
        TRY(dog_set(vm, notes, kept, spot));
        TRY(dog_push(vm, spots, spot));
    }
    TRY(dog_remove(vm, notes, pair[0]));
    TRY(dog_has(vm, notes, dog_string("key 7"), &has_key));
    TRY(dog_keys(vm, notes, &keys));
    TRY(dog_length(vm, keys, &length));
    host_log(host, "%d %zu ", has_key, length);
    TRY(dog_get(vm, spots, dog_int(40), &spot));
    TRY(dog_keep(vm, dog_string("borrowed"), &kept));
    TRY(dog_set(vm, spot, dog_string("name"), kept));
    TRY(dog_keys(vm, map, &keys));
    TRY(log_value(host, keys));
    return log_value(host, spot);
}

static void collections_and_records_survive(void **state) {
    assert_survives_refusals(*state, use_collections, (DogConfig){},
                             "1 40 [\"spots\", \"notes\"] Spot(name: \"borrowed\", trail: []) ");
}

static DogStatus log_change(DogVm *, const DogPropertyChange *change, void *host) {
    return log_value(host, change->now);
}

static DogStatus object(DogVm *vm, const DogPropertyChange *change, void *) {
    return dog_throw(vm, "BadValue", "not %s", change->now.as.string.bytes);
}

static DogStatus use_properties(Host *host, void *) {
    DogVm *vm = host->vm;
    TRY(load(host, "import rules;"
                   "pub var turn = \"\"; on turn(old) { rules.title += turn; }"
                   "pub fn try_turn() { try { turn = `x`; } catch e { write(e.message, ` `); } }"
                   "pub props Pup { table toys: [string: string]; }"));
    DogValue variables, imported, turn, watch, pup, toys, names;
    TRY(dog_variables(vm, host->program, &variables));
    TRY(dog_imported_variables(vm, host->program, "rules", &imported));
    TRY(dog_find_field(vm, host->program, "turn", &turn));
    TRY(dog_watch(vm, imported, dog_string("title"), log_change, host, &watch));
    TRY(dog_set(vm, variables, turn, dog_string("st")));
    TRY(dog_cancel(vm, watch));
    TRY(dog_set(vm, variables, turn, dog_string("unheard")));
    TRY(dog_watch(vm, variables, turn, object, NULL, NULL));
    TRY(call(host, "try_turn", NULL, 0));
    TRY(dog_make(vm, host->program, "Pup", NULL, 0, &pup));
    TRY(dog_watch(vm, pup, dog_string("age"), log_change, host, NULL));
    TRY(dog_watch(vm, pup, dog_string("toys"), log_change, host, NULL));
    TRY(dog_set(vm, pup, dog_string("age"), dog_int128(0, 3)));
    TRY(dog_get(vm, pup, dog_string("toys"), &toys));
    TRY(dog_set(vm, toys, dog_string("ball"), dog_string("red")));
    TRY(dog_keys(vm, pup, &names));
    TRY(dog_remove(vm, toys, dog_string("ball")));
    return log_value(host, names);
}

static void properties_and_watchers_survive(void **state) {
    assert_survives_refusals(*state, use_properties, (DogConfig){},
                             "Top1st not x 3 red nil [\"toys\", \"age\"] ");
}

static DogStatus shout(DogVm *vm, const DogValue *inputs, DogValue *outputs, void *) {
    if (inputs[0].as.string.length == 0) return dog_throw(vm, "Hoarse", "%s", "nothing to shout");
    outputs[1] = dog_string("borrowed");
    return dog_format(vm, &outputs[0], "%s!", inputs[0].as.string.bytes);
}

static void free_bone(void *pointer, void *) { test_free(pointer); }

// cmocka reports a bone that is freed twice, or never.
static DogStatus dig(DogVm *vm, const DogValue *inputs, DogValue *outputs, void *) {
    void *bone = test_malloc(1);
    DogStatus status = dog_wrap(vm, NULL, "Bone", bone, &outputs[0]);
    if (status != DOG_OK) test_free(bone);
    return status == DOG_OK ? dog_call(vm, inputs[0], &outputs[0], 1, NULL, 0) : status;
}

static DogStatus use_externs(Host *host, void *) {
    DogVm *vm = host->vm;
    TRY(defined_once(dog_define_class(vm, "Bone", free_bone, NULL)));
    TRY(defined_once(dog_define_function(vm, "fn shout(string) -> (string, any)", shout, NULL)));
    TRY(defined_once(dog_define_function(vm, "fn dig(fn(Bone)) -> Bone", dig, NULL)));
    TRY(load(host, "extern class Bone; pub error Hoarse;"
                   "extern fn shout(words: string) -> (string, any);"
                   "extern fn dig(found: fn(Bone)) -> Bone;"
                   "pub fn play(words: string) { inject mood: string;"
                   "    let loud, other = shout(words); write(loud, other, mood);"
                   "    try { shout(\"\"); } catch e: Hoarse { write(e.message); }"
                   "    dig(fn(bone) => write(bone)); }"));
    DogValue words = dog_string("woof");
    TRY(dog_provide(vm, "mood", dog_string("good")));
    TRY(dog_provide(vm, NULL, dog_int(1)));
    return call(host, "play", &words, 1);
}

static void externs_survive(void **state) {
    assert_survives_refusals(*state, use_externs, (DogConfig){},
                             "woof!borrowedgoodnothing to shout<Bone>");
}

static DogStatus use_coroutines(Host *host, void *) {
    DogVm *vm = host->vm;
    TRY(load(host, "pub fn live(name: string) yields string { var said = name;"
                   "    interrupt poke { said += \"?\"; }"
                   "    try { while true { yield said + \"!\"; } } finally { write([said]); } }"));
    DogValue live, life, said, name = dog_string("Rex");
    TRY(dog_find_function(vm, host->program, "live", &live));
    TRY(dog_spawn(vm, live, &name, 1, &life));
    TRY(dog_resume(vm, life, NULL, &said));
    TRY(dog_interrupt(vm, life, "poke", NULL));
    TRY(dog_resume(vm, life, NULL, &said));
    TRY(log_value(host, said));
    return dog_close(vm, life);
}

static void coroutines_survive(void **state) {
    assert_survives_refusals(*state, use_coroutines, (DogConfig){}, "Rex?! [\"Rex?\"]");
}

static DogStatus use_links(Host *host, void *) {
    static const char mod[] = "import game; class Bard: game.Actor { fn act() { write(`la`); } }"
                              "fn main() { game.play(Bard()); }";
    TRY(load(host, "pub interface Actor { fn act(); } var turns = [1];"
                   "pub fn play(actor: Actor) { actor.act(); turns.push(2); }"));
    DogProgram *links[] = {host->program, NULL};
    DogCompileOptions options = {.links = links};
    DogModule *module = NULL;
    TRY(dog_compile(host->vm, "mod.dog", mod, strlen(mod), &options, &module));
    DogStatus status = dog_load_linked(host->vm, module, links, &host->program);
    dog_release_module(module);
    TRY(status);
    TRY(dog_run_main(host->vm, host->program, NULL));
    options.inside = "game";
    return dog_load_source(host->vm, "line.dog",
                           "let shown = fn() -> int { write(turns); return 0; }();", &options,
                           &host->program);
}

static void linked_modules_survive(void **state) {
    assert_survives_refusals(*state, use_links, (DogConfig){}, "la[1, 2]");
}

// Logs a call that should fail with `expected`. It keeps that status and its kind even when there
// is no memory for its message.
static DogStatus log_failure(Host *host, DogStatus status, DogStatus expected) {
    if (status != expected) return status;
    DogFailure failure = dog_failure(host->vm);
    host_log(host, "%s>", failure.kind);
    if (strstr(failure.message, "no memory to say why") != NULL) return DOG_OUT_OF_MEMORY;
    host_log(host, "%s\n", failure.message);
    return DOG_OK;
}

static DogStatus make_mistakes(Host *host, void *) {
    DogVm *vm = host->vm;
    DogValue value = dog_string("two");
    DogModule *module = NULL;
    TRY(log_failure(host, dog_load_file(vm, "/", NULL, &host->program), DOG_FILE_ERROR));
    TRY(log_failure(host, dog_read_module(vm, "junk", 4, &module), DOG_REFUSED));
    TRY(log_failure(host, load(host, "extern fn absent();"), DOG_REFUSED));
    TRY(load(host, "pub fn half(n: int) { throw BadValue(str(n)); }"));
    TRY(log_failure(host, call(host, "whole", NULL, 0), DOG_NOT_FOUND));
    TRY(log_failure(host, call(host, "half", &value, 1), DOG_MISUSE));
    value = dog_int(22);
    return log_failure(host, call(host, "half", &value, 1), DOG_THROWN);
}

static void the_reasons_for_other_failures_survive(void **state) {
    assert_survives_refusals(*state, make_mistakes, (DogConfig){},
                             ">cannot read /: Is a directory\n"
                             ">it is not a compiled Dog module\n"
                             ">the host has no extern function 'absent'\n"
                             ">game.dog has no pub function 'whole'\n"
                             ">input 1 of 'half': it must be int, not string\n"
                             "BadValue>22\n");
}

static DogStatus record(Host *host, DogBuffer *dump, DogBuffer *text) {
    DogVm *vm = host->vm;
    DogOutput to_text = dog_buffer_output(text);
    dog_keep_dumps(vm, true);
    TRY(dog_record(vm, 50));
    TRY(dog_start_profile(vm));
    TRY(load(host, "props Unit { name: string; on name(old) {} } fn wait() yields { yield; }"
                   "pub fn f() { let c = spawn wait(); c.resume(); let unit = Unit(\"a\");"
                   "    unit.name += \"b\"; throw Failure(str(unit) + str(c)); }"));
    TRY(log_failure(host, call(host, "f", NULL, 0), DOG_THROWN));
    TRY(dog_write_failure_dump(vm, dog_buffer_output(dump)));
    TRY(dog_inspect_dump(vm, dump->bytes, dump->length, NULL, to_text));
    TRY(dog_inspect_dump(vm, dump->bytes, dump->length, &(DogInspectOptions){.history = "name"},
                         to_text));
    TRY(dog_write_profile(vm, DOG_PROFILE_SUMMARY, to_text));
    return dog_write_profile(vm, DOG_PROFILE_FOLDED, to_text);
}

static DogStatus use_recorder(Host *host, void *) {
    DogBuffer dump = dog_buffer_new(dog_allocator_default()), text = dump;
    DogStatus status = record(host, &dump, &text);
    dog_buffer_free(&dump);
    dog_buffer_free(&text);
    return status;
}

static void dumps_and_profiles_survive(void **state) {
    assert_survives_refusals(*state, use_recorder, (DogConfig){},
                             "Failure>Unit(name: \"ab\")<coroutine>\n");
}

typedef struct Session {
    Host *host;
    DogStatus status;
    int pauses;
} Session;

static DogStatus look_around(Host *host, DogDebugger *debugger) {
    DogCallPlace here = {0, 0};
    DogCallViews calls;
    DogValueViews values;
    uint32_t stacks = 0;
    const char *instruction = NULL;
    TRY(dog_debug_calls(debugger, here, 9, &calls));
    TRY(dog_debug_members(debugger, calls.items->globals, 0, 9, &values));
    TRY(dog_debug_members(debugger, calls.items->locals, 0, 9, &values));
    TRY(dog_debug_count_stacks(debugger, &stacks));
    TRY(dog_debug_instruction(debugger, here, &instruction));
    host_log(host, "%u:%zu:%u ", calls.items->line, values.count, stacks);
    return DOG_OK;
}

static DogStatus evaluate(Host *host, DogDebugger *debugger) {
    DogValueViews values;
    TRY(dog_debug_evaluate(debugger, (DogCallPlace){0, 0}, "mine.copy()", &values));
    TRY(dog_debug_members(debugger, values.items->members, 0, 9, &values));
    host_log(host, "%s ", values.items->text);
    return DOG_OK;
}

// Goes back once, and then on.
static DogMove paused(DogDebugger *debugger, const DogPause *pause, void *context) {
    Session *session = context;
    if (session->status == DOG_OK) session->status = look_around(session->host, debugger);
    if (session->status == DOG_OK && pause->steps_back == 0) {
        session->status = evaluate(session->host, debugger);
    }
    bool is_first = session->pauses++ == 0;
    return (DogMove){is_first ? DOG_STRIDE_IN : DOG_STRIDE_CONTINUE, .is_backward = is_first};
}

static DogStatus debug(Session *session, DogDebugger *debugger) {
    DogBreakpoint breakpoints[] = {
        {DOG_BREAK_IN_FUNCTION, .name = "update"},
        {DOG_BREAK_AT_LINE, "game.dog", .line = 4, .condition = "mine.len() == 2"},
        {DOG_BREAK_ON_CHANGE, .name = "names"},
        {DOG_BREAK_ON_THROW, .name = "BadValue"},
    };
    for (size_t i = 0; i < DOG_COUNT(breakpoints); i++) {
        TRY(dog_debug_add_breakpoint(debugger, &breakpoints[i]));
    }
    TRY(dog_debug_remove_breakpoint(debugger, breakpoints[0].id));
    DogStatus status = call(session->host, "update", NULL, 0);
    return status == DOG_OK ? session->status : status;
}

static DogStatus use_debugger(Host *host, void *) {
    static const char game[] = "var names = [\"a\", \"b\"]; fn wait() yields { yield; }\n"
                               "pub fn update() { let waiting = spawn wait(); waiting.resume();\n"
                               "    let mine = names.copy();\n"
                               "    names = [];\n"
                               "    try { throw BadValue(mine[1]); } catch e {}\n"
                               "}";
    TRY(dog_load_source(host->vm, "game.dog", game, &(DogCompileOptions){.unoptimised = true},
                        &host->program));
    Session session = {.host = host};
    DogDebugger *debugger = NULL;
    DogDebugConfig config = {.paused = paused, .context = &session, .history = 100};
    TRY(dog_debug_start(host->vm, &config, &debugger));
    DogStatus status = debug(&session, debugger);
    assert_ok(host, dog_debug_end(debugger));
    return status;
}

static void the_debugger_survives(void **state) {
    assert_survives_refusals(*state, use_debugger, (DogConfig){},
                             "4:2:2 \"a\" 3:1:1 4:2:2 \"a\" 5:2:2 \"a\" 5:2:2 \"a\" ");
}

// Takes the long ways, which need more room than the first that a built-in asks for.
static DogStatus use_built_ins(Host *host, void *) {
    TRY(load(
        host,
        "import json; import random; fn main() {"
        "let long = `ab `.repeat(200);"
        "let words = `pear fig plum`.replace(`i`, `ii`).upper().split(` `);"
        "words.resize(40, `x`); words.sort(); words.sort(fn(a, b) => a > b);"
        "let table = [words[0]: int128(1), long: 2];"
        "table.values().sort(); table.copy().keys().join(long).lines()[0].code_points();"
        "let text = `[`.repeat(20) + json.encode(table) + `,\"\\n${long}\"` + `]`.repeat(20);"
        "write(format(`%600s %.600f`, json.parse(text), 0.5).len(), \"${long}${table}\".len());"
        "try { json.parse(long); } catch e: BadValue { write(e.kind, e.trace.len() > 0); }"
        "Builder().add_char(0x72AC); random.Generator(1).shuffle(words); }"));
    return dog_run_main(host->vm, host->program, NULL);
}

static void long_texts_survive(void **state) {
    assert_survives_refusals(*state, use_built_ins, (DogConfig){}, "12751215BadValuetrue");
}

static DogStatus use_system(Host *host, void *) {
    assert_int_equal(fseek(stdin, 0, SEEK_SET), 0);
    TRY(dog_load_file(host->vm, "main.dog", NULL, &host->program));
    return dog_run_main(host->vm, host->program, NULL);
}

static void files_and_standard_input_survive(void **state) {
    const char *source =
        "import io; import os;"
        "fn main() { let folder = os.args()[0]; let path = folder + `/notes`;"
        "    io.write_file(path, io.read_line() ?? ``);"
        "    io.append_file(path, io.read_all());"
        "    io.eprint(io.read_file(path), os.env(`PATH`));"
        "    write(io.read_file(path).len(), io.list_dir(folder), io.exists(path)); }";
    char folder[] = P_tmpdir "/dog-allocation-XXXXXX";
    assert_non_null(mkdtemp(folder));
    assert_int_equal(chdir(folder), 0);
    assert_int_equal(dog_file_replace("main.dog", dog_text_of(source)), 0);
    assert_non_null(freopen("input", "w+", stdin));
    fprintf(stdin, "%1000d\n%9000d", 1, 2);
    DogConfig config = {.standard_modules = (const char *[]){"io", "os", NULL},
                        .arguments = (const char *[]){folder, NULL}};
    assert_survives_refusals(*state, use_system, config,
                             "10000[\"input\", \"main.dog\", \"notes\"]true");
    assert_int_equal(unlink("input") | unlink("main.dog") | unlink("notes") | rmdir(folder), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        HOST_TEST(collections_and_records_survive),
        HOST_TEST(properties_and_watchers_survive),
        HOST_TEST(externs_survive),
        HOST_TEST(coroutines_survive),
        HOST_TEST(linked_modules_survive),
        HOST_TEST(the_reasons_for_other_failures_survive),
        HOST_TEST(dumps_and_profiles_survive),
        HOST_TEST(the_debugger_survives),
        HOST_TEST(long_texts_survive),
        HOST_TEST(files_and_standard_input_survive),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
