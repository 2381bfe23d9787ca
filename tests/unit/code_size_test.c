// tests/unit/code_size_test.c: very large programs compile to code and frames in proportion.
#include "tests/unit/compile_fixture.h"

// Appends the pattern once for each number below `count`, with that number for each `#`.
static void add_numbered(DogBuffer *out, uint32_t count, const char *pattern) {
    for (uint32_t i = 0; i < count; i++) {
        for (const char *at = pattern; *at != '\0'; at++) {
            if (*at == '#') {
                dog_buffer_format(out, "%u", i);
            } else {
                dog_buffer_add_byte(out, *at);
            }
        }
    }
}

// Checks what the source prints, and that `main` has no more instructions or ranges than `most`.
// Frees the source.
static void assert_runs_within(DogBuffer *source, uint32_t most, const char *expected) {
    for (int optimises = 0; optimises <= 1; optimises++) {
        DogModule *module = compile_module(dog_buffer_string(source), optimises);
        const DogFunction *function = function_named(module, "main");
        uint32_t range_count = 0;
        for (uint32_t i = 0; i < function->variable_count; i++) {
            range_count += function->variables[i].range_count;
        }
        assert_in_range(function->instruction_count, 1, most);
        assert_in_range(range_count, 0, most);
        DogBuffer output = run_module(module);
        assert_string_equal(dog_buffer_string(&output), expected);
        dog_buffer_free(&output);
        dog_release_module(module);
    }
    dog_buffer_free(source);
}

static DogBuffer start_main(void) {
    DogBuffer source = dog_buffer_new(dog_allocator_default());
    dog_buffer_add_string(&source, "pub var zero = 0;\nfn main() {\nvar sum = 0;\n");
    return source;
}

static void many_variables_across_many_blocks_have_few_ranges(void **) {
    enum { COUNT = 3000 };
    DogBuffer source = start_main();
    add_numbered(&source, COUNT,
                 "var v# = zero > # ? 7 : 1;\n"
                 "try { v# += 1 / zero; } catch e { v# += 1; }\n"
                 "if zero > # { return; }\n");
    add_numbered(&source, COUNT, "sum += v#;\n");
    dog_buffer_add_string(&source, "print(sum); }");
    assert_runs_within(&source, 20 * COUNT, "6000\n");
}

static void nested_finally_blocks_are_each_emitted_once(void **) {
    enum { DEPTH = 60 };
    DogBuffer source = start_main();
    add_numbered(&source, DEPTH,
                 "for _ in 0..1 { try { if zero > # { break; } } finally { sum += 1;\n");
    add_numbered(&source, DEPTH, "} }");
    dog_buffer_add_string(&source, "print(sum); }");
    assert_runs_within(&source, 30 * DEPTH, "60\n");
}

static void a_literal_may_have_more_elements_than_a_frame_has_slots(void **) {
    enum { COUNT = DOG_SLOT_LIMIT + 1000 };
    DogBuffer source = start_main();
    dog_buffer_add_string(&source, "let all = [");
    add_numbered(&source, COUNT, "zero + #,\n");
    dog_buffer_add_string(&source, "];\nlet text = \"");
    add_numbered(&source, COUNT, "${zero}");
    dog_buffer_add_string(&source, "\";\nprint(all.len(), all[65999], text.len()); }");
    assert_runs_within(&source, 4 * COUNT, "66000 65999 66000\n");
}

static void a_frame_past_the_limit_is_a_compile_error(void **) {
    DogBuffer source = start_main();
    add_numbered(&source, DOG_SLOT_LIMIT, "let v# = zero;\n");
    add_numbered(&source, DOG_SLOT_LIMIT, "sum += v#;\n");
    dog_buffer_add_string(&source, "}");
    DogBuffer errors = compile_errors(dog_buffer_string(&source));
    assert_contains(dog_buffer_string(&errors),
                    "test.dog:2:4: error: 'main' needs more than 65000 slots");
    dog_buffer_free(&errors);
    dog_buffer_free(&source);
}

// Each product is wanted again at the end, so reusing them all would overfill the frame.
static void a_frame_that_only_optimising_overfills_still_compiles(void **) {
    DogBuffer source = dog_buffer_new(dog_allocator_default());
    dog_buffer_add_string(&source, "pub fn f(n: int) {\n");
    for (int pass = 0; pass < 2; pass++) {
        add_numbered(&source, DOG_SLOT_LIMIT + 10, "print(n * #);\n");
    }
    dog_buffer_add_string(&source, "}\n");
    DogModule *module = compile_module(dog_buffer_string(&source), true);
    assert_true(function_named(module, "f")->frame_size < 10);
    dog_release_module(module);
    dog_buffer_free(&source);
}

// Fully inlined, the last of these would have more instructions than memory could hold.
static void inlining_grows_a_program_only_in_proportion(void **) {
    enum { LEVELS = 2000, MOST_INSTRUCTIONS = 60 };
    DogBuffer source = dog_buffer_new(dog_allocator_default());
    dog_buffer_add_string(&source, "fn f0(n: int) -> int { return n + 1; }\n");
    for (int i = 0; i < LEVELS; i++) {
        dog_buffer_format(&source, "fn f%d(n: int) -> int { return f%d(f%d(n)); }\n", i + 1, i, i);
    }
    DogModule *module = compile_module(dog_buffer_string(&source), true);
    assert_true(module->function_count > LEVELS);
    for (uint32_t i = 0; i < module->function_count; i++) {
        assert_in_range(module->functions[i].instruction_count, 1, MOST_INSTRUCTIONS);
    }
    dog_release_module(module);
    dog_buffer_free(&source);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(many_variables_across_many_blocks_have_few_ranges),
        cmocka_unit_test(nested_finally_blocks_are_each_emitted_once),
        cmocka_unit_test(a_literal_may_have_more_elements_than_a_frame_has_slots),
        cmocka_unit_test(a_frame_past_the_limit_is_a_compile_error),
        cmocka_unit_test(a_frame_that_only_optimising_overfills_still_compiles),
        cmocka_unit_test(inlining_grows_a_program_only_in_proportion),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
