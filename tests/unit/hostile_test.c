// tests/unit/hostile_test.c: scripts and modules that try to do much work for few steps, or to
// reach code by a way that the verifier has not checked.
#include "tests/unit/module_fixture.h"

enum { BUDGET = 100000, SOURCE_ROOM = 4096 };

static DogStatus load_and_run(DogVm *vm, DogModule *module) {
    DogProgram *program = NULL;
    DogStatus status = dog_load(vm, module, &program);
    dog_release_module(module);
    return status == DOG_OK ? dog_run_main(vm, program, NULL) : status;
}

// Runs a statement 1,000 times, with `a` and `b` two equal strings of this length.
static DogStatus repeat_statement(const char *statement, int length) {
    char source[SOURCE_ROOM];
    int size =
        snprintf(source, sizeof source,
                 "struct Key { text: string; n: int; }"
                 "props Set { text: string; key: any; on text(old) {} on key(old) {} }"
                 "var sink = false;"
                 "fn use(a: string, b: string, set: Set, by_text: [string: int],"
                 "       by_key: [Key: Key]) { %s }"
                 "fn main() {"
                 "    let texts = [\"x\".repeat(%d), \"x\".repeat(%d)];"
                 "    let set = Set(texts[0], Key(texts[0], 1));"
                 "    let by_text, by_key = [texts[0]: 1], [Key(texts[0], 1): Key()];"
                 "    for i in 0..1000 { use(texts[i & 1], texts[~i & 1], set, by_text, by_key); }"
                 "}",
                 statement, length, length);
    DogVm *vm = dog_new_vm(&(DogConfig){.max_steps = BUDGET});
    DogModule *module = NULL;
    assert_int_equal(dog_compile(vm, "test.dog", source, (size_t)size, NULL, &module), DOG_OK);
    DogStatus status = load_and_run(vm, module);
    dog_free_vm(vm);
    return status;
}

static void comparing_and_hashing_long_strings_costs_steps(void **) {
    static const char *const statements[] = {
        "sink = a == b;",
        "sink = a < b;",
        "sink = Key(a, 1) == Key(b, 1);",
        "sink = by_text.has(a);",
        "by_text[a] = by_text[b];",
        "sink = by_text.remove(a.slice(1, a.len()));",
        "sink = by_text.remove(a); by_text[\"\"] = 1;",
        "sink = by_key.has(Key(a, 1));",
        "by_key[Key(a, 1)] = Key();",
        "set.text = a;",
        "set.key = Key(a, 1);",
        "sink = set[a] == nil;",
        "set[a] = 1;",
        "sink = [a].contains(b);",
    };
    for (size_t i = 0; i < DOG_COUNT(statements); i++) {
        assert_int_equal(repeat_statement(statements[i], 100), DOG_OK);
        if (repeat_statement(statements[i], 100000) != DOG_OUT_OF_STEPS) {
            fail_msg("long strings cost too few steps in: %s", statements[i]);
        }
    }
}

static DogStatus run_built_module(ModuleFixture *fixture) {
    module_write(fixture);
    DogVm *vm = dog_new_vm(&(DogConfig){.max_steps = BUDGET});
    DogModule *module = NULL;
    if (dog_read_module(vm, fixture->bytes.bytes, fixture->bytes.length, &module) != DOG_OK) {
        fail_msg("%s", dog_message(vm));
    }
    DogStatus status = load_and_run(vm, module);
    dog_free_vm(vm);
    return status;
}

// A negative shift throws, and its handler stands just before it. No jump goes backward.
static void a_loop_made_of_errors_costs_steps(void **state) {
    ModuleFixture *fixture = *state;
    module_function(fixture, "main", "");
    module_emit(fixture, DOG_OP_JUMP, "L2");
    module_emit(fixture, DOG_OP_CATCH_ALL, "R0 =");
    module_emit(fixture, DOG_OP_SHL_INT, "R0 = K0 K0")->handler = 1;
    module_emit(fixture, DOG_OP_RETURN, "");
    assert_int_equal(run_built_module(fixture), DOG_OK);
    fixture->module.constants[0].integer = -1;
    assert_int_equal(run_built_module(fixture), DOG_OUT_OF_STEPS);
}

static void wide_values_cost_steps_without_any_loop(void **) {
    static const char source[] = "struct A { a: int128; b: int128; c: int128; d: int128; }"
                                 "struct B { a: A; b: A; c: A; d: A; e: A; f: A; g: A; h: A; }"
                                 "struct C { a: B; b: B; c: B; d: B; e: B; f: B; g: B; h: B; }"
                                 "struct D { a: C; b: C; c: C; d: C; e: C; f: C; g: C; h: C; }"
                                 "var x: D?; var y: D?;"
                                 "pub fn swap() { x, y = y, x; x, y = y, x; x, y = y, x; }";
    DogVm *vm = dog_new_vm(NULL);
    DogProgram *program = NULL;
    DogValue swap;
    assert_int_equal(dog_load_source(vm, "test.dog", source, NULL, &program), DOG_OK);
    assert_int_equal(dog_find_function(vm, program, "swap", &swap), DOG_OK);
    dog_set_max_steps(vm, 4);
    assert_int_equal(dog_call(vm, swap, NULL, 0, NULL, 0), DOG_OUT_OF_STEPS);
    dog_set_max_steps(vm, 100);
    assert_int_equal(dog_call(vm, swap, NULL, 0, NULL, 0), DOG_OK);
    dog_free_vm(vm);
}

// The handler claims an error that nothing has written, which is fair only if `watch` cannot throw.
static void watching_an_unset_variable_does_not_reach_a_handler(void **state) {
    ModuleFixture *fixture = *state;
    const DogType *watcher = module_function(fixture, "watcher", "ii")->type;
    module_emit(fixture, DOG_OP_RETURN, "");
    module_function(fixture, "main", "");
    module_emit(fixture, DOG_OP_BIND, "R0 =")->type = watcher;
    DogInstruction *watch = module_emit_typed(fixture, DOG_OP_WATCH, 'v', "R0 = R0");
    watch->part = watcher;
    watch->handler = 3;
    module_emit(fixture, DOG_OP_RETURN, "");
    module_emit(fixture, DOG_OP_CATCH_ALL, "R0 =");
    module_emit(fixture, DOG_OP_THROW, "R5");
    module_variable(fixture, "watcher", 'i', "R0", "1-2")->type = watcher;
    module_variable(fixture, "unwritten", 'e', "R5", "3-5");
    assert_int_equal(run_built_module(fixture), DOG_OK);
}

static void a_long_name_is_paid_for_at_each_use(void **state) {
    ModuleFixture *fixture = *state;
    enum { LENGTH = 1 << 20, USES = 1000 };
    char *name = memset(DOG_NEW_ARRAY(&fixture->arena, char, LENGTH + 1), 'x', LENGTH);
    DogField *names = DOG_NEW_ARRAY(&fixture->arena, DogField, USES);
    for (size_t i = 0; i < USES; i++) names[i].name = name;
    fixture->color->fields = names;
    assert_module_accepted(fixture);
    fixture->color->field_count = USES;
    assert_module_refused(fixture, "takes too long for a module of its size");
}

// Gives a module this source and its first variable this type, and compiles a line inside it.
static void assert_lie_is_found(ModuleFixture *fixture, const char *source, const DogType *type,
                                const char *message) {
    fixture->module.files[0].source = dog_text_of(source);
    module_field(fixture->variables, 0)->type = type;
    module_write(fixture);
    DogVm *vm = dog_new_vm(NULL);
    DogModule *module = NULL;
    DogProgram *links[2] = {NULL}, *line = NULL;
    assert_int_equal(dog_read_module(vm, fixture->bytes.bytes, fixture->bytes.length, &module),
                     DOG_OK);
    assert_int_equal(dog_load(vm, module, &links[0]), DOG_OK);
    DogCompileOptions options = {.links = links, .inside = "main"};
    assert_int_equal(dog_load_source(vm, "line.dog", "let copy = turn;", &options, &line),
                     DOG_COMPILE_ERROR);
    assert_contains(dog_message(vm), message);
    dog_release_module(module);
    dog_free_vm(vm);
}

static void a_linked_source_that_belies_its_module_is_a_compile_error(void **state) {
    ModuleFixture *fixture = *state;
    const DogType *cell = dog_type_cell(fixture->types, &dog_type_int);
    DogSignature closure = {.parameter_count = 1, .parameters = &cell};
    assert_lie_is_found(fixture, "var turn = 0;", fixture->pair, "does not declare 'Pair'");
    assert_lie_is_found(fixture, "error Pair; var turn = 0;", fixture->pair,
                        "does not declare 'Pair'");
    assert_lie_is_found(fixture, "struct Pair { a: [int]; } var turn = 0;",
                        dog_type_table(fixture->types, fixture->pair, &dog_type_int), "key");
    assert_lie_is_found(fixture, "var turn = 0;", dog_type_function(fixture->types, &closure),
                        "no source can have the type");
    assert_lie_is_found(fixture, "var a, b, turn = 1, 2, 3;", &dog_type_int, "no such variable");
}

// Were each mention followed anew, this would never end.
static void a_linked_type_that_doubles_at_each_level_is_read_once(void **state) {
    ModuleFixture *fixture = *state;
    const DogType *type = fixture->pair;
    for (int level = 0; level < 100; level++) {
        const DogType *twice[] = {type, type};
        type = dog_type_function(fixture->types,
                                 &(DogSignature){.parameter_count = 2, .parameters = twice});
    }
    assert_lie_is_found(fixture, "var turn = 0;", type, "does not declare 'Pair'");
}

// Makes `main` two runs of jumps, each of which leads into the other at scattered places. So it has
// loops with very many entries, and every jump crosses a gap in the ranges of all the variables.
static void add_braid(ModuleFixture *fixture, uint32_t jumps, uint32_t variables) {
    enum { SCATTER = 7919 };
    uint32_t first = variables, gap = first + jumps, second = gap + 1 + variables;
    DogFunction *function = module_function(fixture, "main", "");
    function->frame_size = variables;
    function->instructions = DOG_NEW_ARRAY(&fixture->arena, DogInstruction, second + jumps + 1);
    function->variables = DOG_NEW_ARRAY(&fixture->arena, DogVariable, variables);
    for (uint32_t run = 0; run < 2; run++) {
        for (uint32_t i = 0; i < variables; i++) {
            module_emit_typed(fixture, DOG_OP_MOVE, 'i', "R0 = K0")->operands[0].index = i;
        }
        for (uint32_t i = 0; i < jumps; i++) {
            uint32_t target =
                (run == 0 ? second : first) + (uint32_t)((uint64_t)i * SCATTER % jumps);
            module_emit(fixture, DOG_OP_JUMP_UNLESS, "K2 L0")->operands[1].index = target;
        }
        module_emit(fixture, DOG_OP_RETURN, "");
    }
    for (uint32_t i = 0; i < variables; i++) {
        DogVariable *variable = module_variable(fixture, "", 'i', "R0", "0-0 0-0");
        variable->slot = i;
        variable->ranges[0] = (DogRange){i + 1, gap};
        variable->ranges[1] = (DogRange){gap + 1 + i + 1, second + jumps};
    }
}

static void a_long_braid_of_jumps_is_verified_and_run(void **state) {
    add_braid(*state, 50000, 10);
    assert_int_equal(run_built_module(*state), DOG_OK);
}

static void each_variable_that_a_jump_carries_is_paid_for(void **state) {
    add_braid(*state, 20000, 6000);
    assert_module_refused(*state, "takes too long for a module of its size");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(comparing_and_hashing_long_strings_costs_steps),
        MODULE_TEST(a_loop_made_of_errors_costs_steps),
        cmocka_unit_test(wide_values_cost_steps_without_any_loop),
        MODULE_TEST(watching_an_unset_variable_does_not_reach_a_handler),
        MODULE_TEST(a_long_name_is_paid_for_at_each_use),
        MODULE_TEST(a_linked_source_that_belies_its_module_is_a_compile_error),
        MODULE_TEST(a_linked_type_that_doubles_at_each_level_is_read_once),
        MODULE_TEST(a_long_braid_of_jumps_is_verified_and_run),
        MODULE_TEST(each_variable_that_a_jump_carries_is_paid_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
