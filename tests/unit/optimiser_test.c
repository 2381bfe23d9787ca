// tests/unit/optimiser_test.c: what each pass makes of a small function, and what it must leave.
#include "tests/unit/compile_fixture.h"

static void assert_optimised(const char *source, const char *expected) {
    assert_listing_at(true, source, "f", expected);
}

static void a_small_function_is_inlined_and_folded(void **) {
    assert_optimised("fn twice(n: int) -> int { return n * 2; }\n"
                     "pub fn f() -> int { return twice(20) + twice(1); }\n",
                     "move.int.ok O0, 42\n"
                     "return\n");
}

static void an_operation_that_would_throw_stays(void **) {
    assert_optimised("pub fn f() { let zero = 0; let unused = 1 / zero; }\n",
                     "div.int.rkk* R0, 1, 0\n"
                     "return\n");
}

static void a_call_of_the_c_library_is_not_folded(void **) {
    assert_optimised("import math;\n"
                     "pub fn f() -> double { let x = 7.0; return math.sin(x) + x % 2.0; }\n",
                     "call_host.rk R0, math.sin(7.0)\n"
                     "mod.double.rkk* R1, 7.0, 2.0\n"
                     "add.double.orr O0, R0, R1\n"
                     "return\n");
}

static void unread_results_that_cannot_throw_are_dropped(void **) {
    assert_optimised(
        "pub fn f(n: int, x: double) { let a = n / 2; let b = [x * x]; let c = n + 1; }\n",
        "add.int.rrk R2, R0, 1\n"
        "return\n");
}

// Adding 0.0 is not an identity, since it changes -0.0.
static void identities_cost_nothing(void **) {
    assert_optimised("pub fn f(n: int, x: double) { print(n * 1 + 0, x / 4.0, x + 0.0); }\n",
                     "mul.double.rrk R2, R1, 0.25\n"
                     "add.double.rrk R3, R1, 0.0\n"
                     "call_host.rrr print(R0, R2, R3)\n"
                     "return\n");
}

static void a_function_with_a_context_of_its_own_is_called(void **) {
    assert_optimised("fn g() { provide depth = 1; }\n"
                     "pub fn f() { g(); }\n",
                     "call g()\n"
                     "return\n");
}

static void a_function_with_blocks_is_called(void **) {
    assert_optimised("fn g() { gosub b; block b { } }\n"
                     "pub fn f() { g(); }\n",
                     "call g()\n"
                     "return\n");
}

static void a_small_recursion_is_unrolled_twice(void **) {
    assert_optimised("pub fn f(n: int) { if n > 0 { f(n -% 1); } }\n",
                     "lt.int.rkr R1, 0, R0\n"
                     "jump_unless.bool.r R1, L1\n"
                     "sub_wrap.int.rrk R1, R0, 1\n"
                     "lt.int.rkr R2, 0, R1\n"
                     "jump_unless.bool.r R2, L1\n"
                     "sub_wrap.int.rrk R1, R1, 1\n"
                     "lt.int.rkr R2, 0, R1\n"
                     "jump_unless.bool.r R2, L1\n"
                     "sub_wrap.int.rrk R1, R1, 1\n"
                     "call.r f(R1)\n"
                     "L1: return\n");
}

static void a_known_closure_and_its_cell_vanish(void **) {
    assert_optimised("fn apply(g: fn(int), n: int) { g(n); }\n"
                     "pub fn f(n: int) -> int {"
                     "    var sum = n; apply(fn(x: int) { sum += x; }, 2); return sum; }\n",
                     "add.int.ork O0, R0, 2\n"
                     "return\n");
}

static void a_receiver_of_known_class_is_called_directly(void **) {
    assert_optimised("interface I { fn size() -> int; }\n"
                     "pub class C: I { n: int; fn size() -> int { return n; } }\n"
                     "pub fn f(c: C) -> int { let i: I = c; return i.size(); }\n",
                     "move.int.ot* O0, T0(R0)\n"
                     "return\n");
    assert_optimised("interface I { fn size() -> int; }\n"
                     "class C: I { n: int; fn size() -> int { return n; } }\n"
                     "pub fn f() -> int { let i: I = C(3); return i.size(); }\n",
                     "move.int.ok O0, 3\n"
                     "return\n");
}

static void an_inlined_condition_is_only_branches(void **) {
    assert_optimised("fn is_digit(c: int) -> bool { return c >= 48 && c <= 57; }\n"
                     "pub fn f(c: int) { if is_digit(c) { print(); } }\n",
                     "le.int.rkr R1, 48, R0\n"
                     "jump_unless.bool.r R1, L1\n"
                     "le.int.rrk R1, R0, 57\n"
                     "jump_unless.bool.r R1, L1\n"
                     "call_host print()\n"
                     "L1: return\n");
}

static void an_inlined_optional_is_never_wrapped(void **) {
    assert_optimised("fn half(n: int) -> int? { if n < 0 { return nil; } return n / 2; }\n"
                     "pub fn f(n: int) { if let h = half(n) { print(h); } }\n",
                     "lt.int.rrk R1, R0, 0\n"
                     "jump_if.bool.r R1, L1\n"
                     "div.int.rrk R1, R0, 2\n"
                     "call_host.r print(R1)\n"
                     "L1: return\n");
}

static void a_repeated_test_is_decided(void **) {
    assert_optimised("pub fn f(n: int) { if n < 3 { print(); if n < 3 { print(n); } } }\n",
                     "lt.int.rrk R1, R0, 3\n"
                     "jump_unless.bool.r R1, L1\n"
                     "call_host print()\n"
                     "call_host.r print(R0)\n"
                     "L1: return\n");
}

static void an_element_is_read_once(void **) {
    assert_optimised("pub fn f(a: [int], i: int) -> int { return a[i + 1] * a[i + 1]; }\n",
                     "add.int.rrk R2, R1, 1\n"
                     "get.array.rrr R2, R0, R2\n"
                     "mul.int.orr O0, R2, R2\n"
                     "return\n");
}

static void a_stored_value_is_not_read_back(void **) {
    assert_optimised("pub class C { n: int; }\n"
                     "pub fn f(c: C, n: int) -> int { c.n = n; return c.n; }\n",
                     "move.int.tr T0(R0), R1\n"
                     "move.int.or O0, R1\n"
                     "return\n");
}

static void a_store_through_another_reference_forces_a_read(void **) {
    assert_optimised("pub class C { n: int; }\n"
                     "pub fn f(c: C, d: C) -> int { c.n = 1; d.n = 2; return c.n; }\n",
                     "move.int.tk T0(R0), 1\n"
                     "move.int.tk T0(R1), 2\n"
                     "move.int.ot* O0, T0(R0)\n"
                     "return\n");
}

static void a_property_is_read_back_after_its_event(void **) {
    assert_optimised("pub props P { n: int; }\n"
                     "pub fn f(p: P) -> int { p.n = 1; return p.n; }\n",
                     "move.int.tk T0(R0), 1\n"
                     "move.int.ot* O0, T0(R0)\n"
                     "return\n");
}

static void a_constant_let_of_a_file_is_its_value(void **) {
    assert_optimised("let size = 4;\n"
                     "pub fn f() -> int { return size + 1; }\n",
                     "move.int.ok O0, 5\n"
                     "return\n");
}

static void a_small_struct_lives_in_scalars(void **) {
    assert_optimised(
        "struct V { x: double; y: double; }\n"
        "pub fn f(a: double) -> double { var v = V(a, 2); v = V(v.y, v.x); return v.x - v.y; }\n",
        "sub.double.okr* O0, 2.0, R0\n"
        "return\n");
}

static void an_object_that_does_not_escape_is_not_made(void **) {
    assert_optimised("class C { n: int; }\n"
                     "pub fn f(n: int) -> int { let c = C(n); c.n += 1; return c.n; }\n",
                     "add.int.ork O0, R0, 1\n"
                     "return\n");
}

static void an_invariant_leaves_its_loop(void **) {
    assert_optimised("pub fn f(a: [double], x: double) { for i in 0..8 { a[i] = x * x; } }\n",
                     "move.int.rk R2, 0\n"
                     "mul.double.rrr R3, R1, R1\n"
                     "L1: set.array.rrr R0, R2, R3\n"
                     "loop_before.int.rkk R2, 8, 1, L1\n"
                     "return\n");
}

static void an_invariant_that_may_throw_is_peeled(void **) {
    assert_optimised(
        "pub fn f(a: [int], rows: [[int]]) { for i in 0..8 { a[i] = a[0] + rows[1][i]; } }\n",
        "move.int.rk R2, 0\n"
        "get.array.rrk R3, R0, 0\n"
        "get.array.rrk R4, R1, 1\n"
        "get.array.rrk R5, R4, 0\n"
        "add.int.rrr R5, R3, R5\n"
        "set.array.rkr* R0, 0, R5\n"
        "loop_before.int.rkk R2, 8, 1, L1\n"
        "jump L2\n"
        "L1: get.array.rrk R5, R0, 0\n"
        "get.array.rrr R3, R4, R2\n"
        "add.int.rrr R3, R5, R3\n"
        "set.array.rrr R0, R2, R3\n"
        "loop_before.int.rkk R2, 8, 1, L1\n"
        "L2: return\n");
}

static void a_loop_that_changes_no_length_has_no_check_and_sums_in_a_register(void **) {
    assert_optimised("pub fn f(a: [int]) -> (sum: int) { for v in a { sum += v; } }\n",
                     "move.int.rk R1, 0\n"
                     "length.array.rr R2, R0\n"
                     "move.int.rk R3, 0\n"
                     "lt.int.rkr R4, 0, R2\n"
                     "jump_unless.bool.r R4, L2\n"
                     "L1: get.array.rrr R4, R0, R3\n"
                     "add.int.rrr R1, R1, R4\n"
                     "loop_before.int.rrk R3, R2, 1, L1\n"
                     "L2: move.int.or O0, R1\n"
                     "return\n");
}

static void a_loop_that_may_change_a_length_keeps_its_check(void **) {
    assert_optimised("pub fn f(a: [int], b: [int]) { for v in a { b.push(v); } }\n",
                     "length.array.rr R2, R0\n"
                     "move.int.rk R3, 0\n"
                     "lt.int.rkr R4, 0, R2\n"
                     "jump_unless.bool.r R4, L2\n"
                     "L1: get.array.rrr R4, R0, R3\n"
                     "push.array.rr R1, R4\n"
                     "check.array.rr R0, R2\n"
                     "loop_before.int.rrk R3, R2, 1, L1\n"
                     "L2: return\n");
}

static void a_computation_sinks_to_its_one_reader(void **) {
    assert_optimised("pub fn f(x: double, y: double) -> double {"
                     "    let a = x * x; let b = y * y; let c = a + 1; return c / b; }\n",
                     "mul.double.rrr R2, R0, R0\n"
                     "add.double.rrk R2, R2, 1.0\n"
                     "mul.double.rrr R3, R1, R1\n"
                     "div.double.orr O0, R2, R3\n"
                     "return\n");
}

static void each_arm_at_the_end_of_a_loop_steps_it(void **) {
    assert_optimised(
        "pub fn f(b: bool) { for i in 0..8 { if b { print(); } else { print(i); } } }\n",
        "move.int.rk R1, 0\n"
        "L1: jump_unless.bool.r R0, L2\n"
        "call_host print()\n"
        "loop_before.int.rkk R1, 8, 1, L1\n"
        "jump L3\n"
        "L2: call_host.r print(R1)\n"
        "loop_before.int.rkk R1, 8, 1, L1\n"
        "L3: return\n");
}

static void a_lookup_with_a_constant_default_is_one_instruction(void **) {
    assert_optimised("pub fn f(t: [int: int]) -> int { return t.get(1) ?? 5; }\n",
                     "get_or.table.orkk* O0, R0, 1, 5\n"
                     "return\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_small_function_is_inlined_and_folded),
        cmocka_unit_test(an_operation_that_would_throw_stays),
        cmocka_unit_test(a_call_of_the_c_library_is_not_folded),
        cmocka_unit_test(unread_results_that_cannot_throw_are_dropped),
        cmocka_unit_test(identities_cost_nothing),
        cmocka_unit_test(a_function_with_a_context_of_its_own_is_called),
        cmocka_unit_test(a_function_with_blocks_is_called),
        cmocka_unit_test(a_small_recursion_is_unrolled_twice),
        cmocka_unit_test(a_known_closure_and_its_cell_vanish),
        cmocka_unit_test(a_receiver_of_known_class_is_called_directly),
        cmocka_unit_test(an_inlined_condition_is_only_branches),
        cmocka_unit_test(an_inlined_optional_is_never_wrapped),
        cmocka_unit_test(a_repeated_test_is_decided),
        cmocka_unit_test(an_element_is_read_once),
        cmocka_unit_test(a_stored_value_is_not_read_back),
        cmocka_unit_test(a_store_through_another_reference_forces_a_read),
        cmocka_unit_test(a_property_is_read_back_after_its_event),
        cmocka_unit_test(a_constant_let_of_a_file_is_its_value),
        cmocka_unit_test(a_small_struct_lives_in_scalars),
        cmocka_unit_test(an_object_that_does_not_escape_is_not_made),
        cmocka_unit_test(an_invariant_leaves_its_loop),
        cmocka_unit_test(an_invariant_that_may_throw_is_peeled),
        cmocka_unit_test(a_loop_that_changes_no_length_has_no_check_and_sums_in_a_register),
        cmocka_unit_test(a_loop_that_may_change_a_length_keeps_its_check),
        cmocka_unit_test(a_computation_sinks_to_its_one_reader),
        cmocka_unit_test(each_arm_at_the_end_of_a_loop_steps_it),
        cmocka_unit_test(a_lookup_with_a_constant_default_is_one_instruction),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
