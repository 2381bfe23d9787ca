// tests/unit/codegen_test.c: the instructions that small functions compile to.
#include "tests/unit/compile_fixture.h"

static void assert_listing(const char *source, const char *name, const char *expected) {
    assert_listing_at(false, source, name, expected);
}

static void assert_listing_at_every_level(const char *source, const char *name,
                                          const char *expected) {
    assert_listing_at(false, source, name, expected);
    assert_listing_at(true, source, name, expected);
}

// ---- Places ----

#define SUMS(type)                                                                                 \
    "pub fn registers(b: " type ", c: " type ") { let a = b + c; print(a, a); }\n"                 \
    "pub fn output(b: " type ", c: " type ") -> (a: " type ") { a = b + c; }\n"                    \
    "pub props P { a: " type "; b: " type "; c: " type "; fn bound() { a = b + c; } }\n"

static void a_sum_of_ints_is_one_of_three_first_level_instructions(void **) {
    assert_listing_at_every_level(SUMS("int"), "registers",
                                  "add.int.rrr R2, R0, R1\n"
                                  "call_host.rr print(R2, R2)\n"
                                  "return\n");
    assert_listing_at_every_level(SUMS("int"), "output", "add.int.orr O0, R0, R1\nreturn\n");
    assert_listing_at_every_level(SUMS("int"), "P.bound", "add.int.aaa A0, A1, A2\nreturn\n");
}

static void a_sum_of_doubles_is_one_of_three_first_level_instructions(void **) {
    assert_listing_at_every_level(SUMS("double"), "registers",
                                  "add.double.rrr R2, R0, R1\n"
                                  "call_host.rr print(R2, R2)\n"
                                  "return\n");
    assert_listing_at_every_level(SUMS("double"), "output", "add.double.orr O0, R0, R1\nreturn\n");
    assert_listing_at_every_level(SUMS("double"), "P.bound", "add.double.aaa A0, A1, A2\nreturn\n");
}

static void a_sum_of_int128s_is_one_of_three_first_level_instructions(void **) {
    assert_listing_at_every_level(SUMS("int128"), "registers",
                                  "add.int128.rrr R4, R0, R2\n"
                                  "call_host.rr print(R4, R4)\n"
                                  "return\n");
    assert_listing_at_every_level(SUMS("int128"), "output", "add.int128.orr O0, R0, R2\nreturn\n");
    assert_listing_at_every_level(SUMS("int128"), "P.bound", "add.int128.aaa A0, A2, A4\nreturn\n");
}

static void a_rare_mix_of_places_is_a_second_level_instruction(void **) {
    const char *source = "pub var bonus = 1;\n"
                         "pub props P { a: int; b: int; fn f(other: P) { other.a = b + bonus; } }";
    assert_listing_at_every_level(source, "P.f",
                                  "add.int.tat* T0(R1), A1, T0(test)\n"
                                  "return\n");
}

static void a_load_does_not_move_past_a_call(void **) {
    assert_listing("pub class C { n: int; fn f(g: fn() -> int) { n += g(); } }", "C.f",
                   "move.int.ra R2, A0\n"
                   "call_value.rr R3, R1\n"
                   "add.int.arr* A0, R2, R3\n"
                   "return\n");
}

// ---- Moves ----

static void results_go_straight_to_the_callers_outputs(void **) {
    assert_listing("pub fn f(n: int) -> (int, double) { return f(n); }", "f",
                   "call.oor O0, O1, f(R0)\n"
                   "return\n");
}

static void both_branches_of_a_choice_write_its_destination(void **) {
    assert_listing("pub fn f(c: bool, n: int) -> int { return c ? n + 1 : 0; }", "f",
                   "jump_unless.bool.r R0, L1\n"
                   "add.int.ork O0, R1, 1\n"
                   "return\n"
                   "L1: move.int.ok O0, 0\n"
                   "return\n");
}

static void a_swap_takes_three_moves(void **) {
    assert_listing("pub fn f() -> (a: int, b: int) { a, b = f(); a, b = b, a; }", "f",
                   "call.oo O0, O1, f()\n"
                   "move.int.ro R0, O0\n"
                   "move.int.oo* O0, O1\n"
                   "move.int.or O1, R0\n"
                   "return\n");
}

// ---- Control ----

static void a_loop_takes_one_branch_a_pass_and_its_throw_is_out_of_the_way(void **) {
    assert_listing("pub fn f(a: [int]) { for v in a { assert(v != 0); } }", "f",
                   "length.array.rr R1, R0\n"
                   "move.int.rk R2, 0\n"
                   "lt.int.rkr R3, 0, R1\n"
                   "jump_unless.bool.r R3, L2\n"
                   "L1: get.array.rrr R3, R0, R2\n"
                   "ne.int.rrk R4, R3, 0\n"
                   "jump_unless.bool.r R4, L3\n"
                   "check.array.rr R0, R1\n"
                   "loop_before.int.rrk R2, R1, 1, L1\n"
                   "L2: return\n"
                   "L3: new_error.AssertFailed.rk R4, \"assertion failed\"\n"
                   "throw.r R4\n");
}

static void a_dense_match_is_a_switch(void **) {
    assert_listing("pub fn f(n: int) -> int {\n"
                   "    match n { 20 => return 1; 21, 23 => return 2; _ => return 3; }\n"
                   "}",
                   "f",
                   "sub_wrap.int.rrk R1, R0, 20\n"
                   "switch.int.r R1, L1, L2, L3, L2\n"
                   "jump L3\n"
                   "L1: move.int.ok O0, 1\n"
                   "return\n"
                   "L2: move.int.ok O0, 2\n"
                   "return\n"
                   "L3: move.int.ok O0, 3\n"
                   "return\n");
}

static void entering_a_try_takes_no_instruction(void **) {
    assert_listing("pub fn f(n: int) -> int {\n"
                   "    try { return 1 / n; } catch e: Overflow, DivideByZero { return 0; }\n"
                   "}",
                   "f",
                   "div.int.okr* O0, 1, R0 !L1\n"
                   "return\n"
                   "L1: catch.Overflow.r R1 !L2\n"
                   "jump L3\n"
                   "L2: catch.DivideByZero.r R1\n"
                   "L3: move.int.ok O0, 0\n"
                   "return\n");
}

static void out_of_line_code_stands_in_source_order(void **) {
    assert_listing("pub fn f() -> (n: int) {\n"
                   "    gosub work;\n"
                   "    interrupt_into audit;\n"
                   "    gosub extra;\n"
                   "    block work { n += 1; }\n"
                   "    interrupt audit { n *= 2; }\n"
                   "    archived { extra: n -= 3; ret_far; }\n"
                   "}",
                   "f",
                   "move.int.ok O0, 0\n"
                   "push_and_goto work\n"
                   "interrupt_into audit\n"
                   "push_and_goto extra\n"
                   "fn_escape L1\n"
                   "work: add.int.ook* O0, O0, 1\n"
                   "ret_far\n"
                   "L1: fn_escape L2\n"
                   "audit: mul.int.ook* O0, O0, 2\n"
                   "interrupt_ret\n"
                   "L2: jump L3\n"
                   "extra: sub.int.ook* O0, O0, 3\n"
                   "ret_far\n"
                   "L3: return\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sum_of_ints_is_one_of_three_first_level_instructions),
        cmocka_unit_test(a_sum_of_doubles_is_one_of_three_first_level_instructions),
        cmocka_unit_test(a_sum_of_int128s_is_one_of_three_first_level_instructions),
        cmocka_unit_test(a_rare_mix_of_places_is_a_second_level_instruction),
        cmocka_unit_test(a_load_does_not_move_past_a_call),
        cmocka_unit_test(results_go_straight_to_the_callers_outputs),
        cmocka_unit_test(both_branches_of_a_choice_write_its_destination),
        cmocka_unit_test(a_swap_takes_three_moves),
        cmocka_unit_test(a_loop_takes_one_branch_a_pass_and_its_throw_is_out_of_the_way),
        cmocka_unit_test(a_dense_match_is_a_switch),
        cmocka_unit_test(entering_a_try_takes_no_instruction),
        cmocka_unit_test(out_of_line_code_stands_in_source_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
