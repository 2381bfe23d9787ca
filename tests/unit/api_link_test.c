// tests/unit/api_link_test.c: modules that share the declarations of loaded programs.
#include "tests/unit/api_fixture.h"

static const char game[] =
    "import math;\n"
    "pub const LIMIT = 3;\n"
    "pub var turn = start();\n"
    "let double_it = fn(n: int) => n * 2;\n"
    "pub enum Side { Left, Right }\n"
    "pub error Lost;\n"
    "pub struct Vec { x: int = 1; y: int = start() + 1; }\n"
    "pub interface Actor { fn act() -> string; }\n"
    "pub props Unit { hp: int = 10; at: Vec; fn hit() { hp -= 1; } on hp(old) { write(old); } }\n"
    "fn start() -> int { write(\"+\"); return 1; }\n"
    "pub fn play(actor: Actor) { write(actor.act(), turn); throw Lost(\"!\"); }\n"
    "pub fn count() yields int { yield turn; }\n"
    "on turn(old) { write(\"turn\"); }";

static DogStatus run(Host *host, const char *path, const char *source,
                     const DogCompileOptions *options) {
    DogStatus status = dog_load_source(host->vm, path, source, options, &host->program);
    return status == DOG_OK ? dog_run_main(host->vm, host->program, NULL) : status;
}

static DogProgram *load(Host *host, const char *path, const char *source, bool strip) {
    DogProgram *program = NULL;
    DogCompileOptions options = {.strip = strip};
    assert_ok(host, dog_load_source(host->vm, path, source, &options, &program));
    return program;
}

static void a_mod_shares_types_functions_and_variables(void **state) {
    Host *host = *state;
    const char *mod = "import game;\n"
                      "class Bard: game.Actor { fn act() -> string { return \"sing\"; } }\n"
                      "fn main() {\n"
                      "    let unit = game.Unit();\n"
                      "    let hit = unit.hit;\n"
                      "    hit();\n"
                      "    game.turn += game.LIMIT;\n"
                      "    try { game.play(Bard()); } catch e: game.Lost { write(e.message); }\n"
                      "    for n in spawn game.count() { write(n, unit.at, game.Side.Right); }\n"
                      "}";
    for (int optimises = 0; optimises <= 1; optimises++) {
        host->output[0] = '\0';
        DogProgram *links[] = {load(host, "game.dog", game, false), NULL};
        DogCompileOptions options = {.links = links, .unoptimised = !optimises};
        assert_ok(host, run(host, "mod.dog", mod, &options));
        assert_string_equal(host->output, "++10turnsing4!4Vec(x: 1, y: 2)Right");
    }
}

static void private_names_are_seen_only_from_inside(void **state) {
    Host *host = *state;
    DogProgram *links[] = {load(host, "game.dog", game, false), NULL};
    DogCompileOptions options = {.links = links};
    assert_status(host, run(host, "a.dog", "import game; fn main() { game.start(); }", &options),
                  DOG_COMPILE_ERROR, "'start' is private");
    options.inside = "game";
    assert_ok(host,
              run(host, "a.dog", "fn main() { write(double_it(4), math.floor(2.5)); }", &options));
    assert_string_equal(host->output, "+82.0");
}

static void a_line_shadows_those_that_it_is_inside(void **state) {
    Host *host = *state;
    DogProgram *links[] = {load(host, "one.dog", "var x = 1; fn f() -> int { return x; }", false),
                           NULL};
    DogCompileOptions options = {.links = links, .inside = "one"};
    assert_ok(host, run(host, "two.dog", "let y = x + 1; fn main() { x = 5; }", &options));
    links[0] = host->program;
    options.inside = "two";
    assert_ok(host,
              run(host, "three.dog", "let x = \"s\"; fn main() { write(x, y, f()); }", &options));
    assert_string_equal(host->output, "s25");
}

static void a_load_is_refused_if_a_linked_declaration_has_changed(void **state) {
    Host *host = *state;
    static const struct {
        const char *source, *words;
    } changes[] = {
        {"pub var n = 0; pub class C { a: string; } pub fn f(c: C) {}", "'C' of the loaded 'base'"},
        {"pub var n = 0; pub class C { a: int; b: int; } pub fn f(c: C) {}", "'C' of the loaded"},
        {"pub var n = 0; pub struct C { a: int; } pub fn f(c: C) {}", "needs 'C'"},
        {"pub var n = 0; pub class C { a: int; } pub fn f(c: C?) {}", "'f' of the loaded"},
        {"pub var n = 0; pub class C { a: int; }", "needs 'f', which the loaded 'base' lacks"},
        {"pub let n = 0; pub class C { a: int; } pub fn f(c: C) {}", "'variables' of the loaded"},
    };
    const char *base = "pub var n = 0; pub class C { a: int; } pub fn f(c: C) {}";
    const char *mod = "import base; fn main() { base.f(base.C(base.n)); }";
    DogProgram *links[] = {load(host, "base.dog", base, false), NULL};
    DogModule *module = NULL;
    assert_ok(host, dog_compile(host->vm, "mod.dog", mod, strlen(mod),
                                &(DogCompileOptions){.links = links}, &module));
    assert_status(host, dog_load(host->vm, module, &host->program), DOG_REFUSED,
                  "needs to be linked to a program with 'base'");
    for (size_t i = 0; i < sizeof changes / sizeof *changes; i++) {
        links[0] = load(host, "base.dog", changes[i].source, false);
        assert_status(host, dog_load_linked(host->vm, module, links, &host->program), DOG_REFUSED,
                      changes[i].words);
    }
    links[0] =
        load(host, "base.dog",
             "pub var n = 7; fn g() {} pub class C { a: int; } pub fn f(c: C) { write(c); }", true);
    assert_ok(host, dog_load_linked(host->vm, module, links, &host->program));
    assert_ok(host, dog_run_main(host->vm, host->program, NULL));
    assert_string_equal(host->output, "C(a: 7)");
    dog_release_module(module);
}

static void links_that_cannot_work_are_explained(void **state) {
    Host *host = *state;
    DogProgram *links[] = {load(host, "game.dog", game, true), NULL, NULL};
    DogCompileOptions options = {.links = links};
    assert_status(host, run(host, "a.dog", "import game;", &options), DOG_COMPILE_ERROR,
                  "built without its source");
    assert_status(host, run(host, "game.dog", "", &options), DOG_COMPILE_ERROR,
                  "already has a module 'game'");
    options.inside = "other";
    assert_status(host, run(host, "a.dog", "", &options), DOG_MISUSE, "the module 'other'");
    links[1] = load(host, "game.dog", game, false);
    assert_status(host, run(host, "a.dog", "", &options), DOG_MISUSE, "have their own 'game'");
}

static void the_host_finds_a_linked_types_members_through_the_mod(void **state) {
    Host *host = *state;
    DogProgram *links[] = {load(host, "tools.dog", "pub fn wipe() {}", false),
                           load(host, "game.dog", game, false), NULL};
    const char *mod = "import tools; import game; pub fn march(units: [game.Unit]) {}";
    assert_ok(host, dog_load_source(host->vm, "mod.dog", mod, &(DogCompileOptions){.links = links},
                                    &host->program));
    DogValue unit, units;
    assert_ok(host, dog_make(host->vm, host->program, "game.Unit", NULL, 0, &unit));
    assert_ok(host, dog_make(host->vm, host->program, "[game.Unit]", &unit, 1, &units));
    assert_ok(host, dog_call(host->vm, host_function(host, "game.Unit.hit"), &unit, 1, NULL, 0));
    assert_string_equal(host_text(host, units), "[Unit(hp: 9, at: Vec(x: 1, y: 2))]");
    assert_status(host, dog_find_function(host->vm, host->program, "game.Actor.act", &unit),
                  DOG_NOT_FOUND, "no pub function");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        HOST_TEST(a_mod_shares_types_functions_and_variables),
        HOST_TEST(private_names_are_seen_only_from_inside),
        HOST_TEST(a_line_shadows_those_that_it_is_inside),
        HOST_TEST(a_load_is_refused_if_a_linked_declaration_has_changed),
        HOST_TEST(links_that_cannot_work_are_explained),
        HOST_TEST(the_host_finds_a_linked_types_members_through_the_mod),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
