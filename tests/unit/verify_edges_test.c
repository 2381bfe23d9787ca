// tests/unit/verify_edges_test.c: the verifier's rules for where a jump, an error or a return
// leads, and for what must be live there.
#include "bytecode/occupancy.h"
#include "tests/unit/module_fixture.h"

static void a_jump_enters_no_range_from_outside(void **state) {
    ModuleFixture *fixture = *state;
    module_function(fixture, "f", "");
    DogOperand *forward = &module_emit(fixture, DOG_OP_JUMP_IF, "K2 L3")->operands[1];
    module_emit(fixture, DOG_OP_NOT_INT, "R0 = K0");
    module_emit(fixture, DOG_OP_CHECK_STEP, "R0");
    DogOperand *backward = &module_emit(fixture, DOG_OP_JUMP, "L1")->operands[0];
    module_variable(fixture, "x", 'i', "R0", "2-3");
    assert_module_accepted(fixture);
    backward->index = 2;
    assert_module_refused(fixture,
                          "instruction 3 (jump, line 1): 'x' (int in R0) is live at instruction 2");
    forward->index = 2;
    assert_module_refused(
        fixture, "instruction 0 (jump_if, line 1): 'x' (int in R0) is live at instruction 2");
}

// Each instruction jumps to itself, which is always safe, but for the one edge that is on trial.
static void every_jump_is_judged_by_all_the_ranges_at_its_ends(void **state) {
    ModuleFixture *fixture = *state;
    enum { LENGTH = 9 };
    const char *const ranges[] = {"1-9", "2-4 6-8", "1-2 3-4 5-6", "4-7", "7-9", "2-3 8-9"};
    module_function(fixture, "f", "");
    for (size_t i = 0; i < DOG_COUNT(ranges); i++) {
        module_variable(fixture, "x", 'i', dog_arena_format(&fixture->arena, "R%zu", i), ranges[i]);
    }
    for (uint32_t edge = 0; edge < LENGTH * LENGTH; edge++) {
        uint32_t from = edge / LENGTH;
        uint32_t to = edge % LENGTH;
        fixture->function->instruction_count = 0;
        for (uint32_t at = 0; at < LENGTH; at++) {
            module_emit(fixture, DOG_OP_JUMP, "L0")->operands[0].index = at == from ? to : at;
        }
        bool is_safe = true;
        for (size_t i = 0; i < DOG_COUNT(ranges); i++) {
            const DogVariable *variable = &fixture->function->variables[i];
            is_safe &= !dog_variable_is_live(variable, to) || dog_variable_is_live(variable, from);
        }
        module_write(fixture);
        assert_int_equal(module_read(fixture, dog_buffer_text(&fixture->bytes)),
                         is_safe ? DOG_OK : DOG_REFUSED);
    }
}

static void control_stays_inside_the_function(void **state) {
    ModuleFixture *fixture = *state;
    module_function(fixture, "f", "");
    module_emit(fixture, DOG_OP_NOT_INT, "R0 = K0");
    assert_module_refused(fixture, "it runs on past the end");
    module_emit(fixture, DOG_OP_SWITCH, "K0 L0 L3");
    module_emit(fixture, DOG_OP_RETURN, "");
    assert_module_refused(fixture, "it leads past the end");
}

static void only_errors_reach_a_handler(void **state) {
    ModuleFixture *fixture = *state;
    module_function(fixture, "f", "");
    module_emit(fixture, DOG_OP_JUMP, "L1");
    module_emit(fixture, DOG_OP_CATCH_ALL, "R0 =");
    module_emit(fixture, DOG_OP_RETURN, "");
    assert_module_refused(fixture, "it leads to a handler");
    fixture->function->instruction_count = 0;
    module_emit(fixture, DOG_OP_CHECK_STEP, "K0");
    module_emit(fixture, DOG_OP_CATCH_ALL, "R0 =");
    module_emit(fixture, DOG_OP_RETURN, "");
    assert_module_refused(fixture, "it runs on into a handler");
    fixture->function->instruction_count = 0;
    module_emit(fixture, DOG_OP_FINALLY, "R0 =");
    module_emit(fixture, DOG_OP_RETURN, "");
    assert_module_refused(fixture, "it starts with a handler");
}

static void handlers_are_landings_without_cycles(void **state) {
    ModuleFixture *fixture = *state;
    module_function(fixture, "f", "");
    DogInstruction *thrower = module_emit(fixture, DOG_OP_CHECK_STEP, "K0");
    module_emit(fixture, DOG_OP_RETURN, "");
    module_emit(fixture, DOG_OP_CATCH_ALL, "R0 =")->handler = 4;
    module_emit(fixture, DOG_OP_RETURN, "");
    DogInstruction *last = module_emit(fixture, DOG_OP_FINALLY, "R0 =");
    module_emit(fixture, DOG_OP_RETURN, "");
    thrower->handler = 2;
    assert_module_accepted(fixture);
    last->handler = 2;
    assert_module_refused(fixture, "its handlers form a cycle");
    thrower->handler = 1;
    assert_module_refused(fixture, "its handler, 1, is not a catch or finally");
    thrower->handler = 6;
    assert_module_refused(fixture, "its handler, 6, is not a catch or finally");
}

static void a_handlers_variables_are_live_wherever_an_error_can_start(void **state) {
    ModuleFixture *fixture = *state;
    module_function(fixture, "f", "i");
    fixture->handler = 4;
    module_emit(fixture, DOG_OP_CHECK_STEP, "K0");
    DogInstruction *second = module_emit(fixture, DOG_OP_NOT_INT, "R1 = K0");
    module_emit(fixture, DOG_OP_NOT_INT, "R0 = K0");
    module_emit(fixture, DOG_OP_RETURN, "");
    fixture->handler = DOG_NONE;
    module_emit(fixture, DOG_OP_CATCH_ALL, "R1 =");
    module_emit(fixture, DOG_OP_RETURN, "");
    DogVariable *variable = module_variable(fixture, "x", 'i', "R0", "0-1 3-6");
    assert_module_accepted(fixture);
    second->op = DOG_OP_NEG_INT;
    assert_module_refused(fixture,
                          "instruction 1 (neg, line 1): 'x' (int in R0) is live at instruction 4");
    variable->ranges++;
    variable->range_count--;
    assert_module_refused(fixture, "instruction 0 (check_step, line 1): 'x'");
}

static void a_store_can_throw_only_if_it_is_to_a_set(void **state) {
    ModuleFixture *fixture = *state;
    module_function(fixture, "f", "nh");
    DogInstruction *store = module_emit_typed(fixture, DOG_OP_MOVE, 'i', "T1/0 = K0");
    store->handler = 2;
    module_emit(fixture, DOG_OP_RETURN, "");
    module_emit(fixture, DOG_OP_CATCH_ALL, "R3 =");
    module_emit(fixture, DOG_OP_RETURN, "");
    module_variable(fixture, "node", 'n', "R0", "0-1");
    module_variable(fixture, "hero", 'h', "R1", "0-1");
    module_variable(fixture, "x", 's', "R2", "2-3");
    assert_module_accepted(fixture);
    store->operands[0] = (DogOperand){DOG_PLACE_THROUGH, 1, 0};
    assert_module_refused(fixture, "'x' (string in R2) is live at instruction 2");
}

static void a_calls_results_are_dead_at_its_handler(void **state) {
    ModuleFixture *fixture = *state;
    module_function(fixture, "f", "i>i");
    module_emit(fixture, DOG_OP_CALL, "R0 = R0")->handler = 2;
    module_emit(fixture, DOG_OP_JUMP, "L0");
    module_emit(fixture, DOG_OP_CATCH_ALL, "R1 =");
    module_emit(fixture, DOG_OP_THROW, "R1");
    DogVariable *variable = module_variable(fixture, "x", 'i', "R0", "0-2");
    module_variable(fixture, "e", 'e', "R1", "3-4");
    assert_module_accepted(fixture);
    variable->ranges[0].end = 3;
    assert_module_refused(fixture,
                          "its results overlap 'x' (int in R0), which is live at its handler");
}

static void every_output_is_set_at_a_return(void **state) {
    ModuleFixture *fixture = *state;
    module_function(fixture, "f", ">si");
    module_emit_typed(fixture, DOG_OP_MOVE, 's', "O0 = K1");
    module_emit(fixture, DOG_OP_NOT_INT, "O1 = K0");
    module_emit(fixture, DOG_OP_RETURN, "");
    module_variable(fixture, "", 's', "O0", "1-3");
    assert_module_refused(fixture, "output O1 does not hold");
    module_variable(fixture, "", 'i', "O1", "2-3");
    assert_module_accepted(fixture);
    fixture->function->type = module_signature(fixture, ">ii");
    assert_module_refused(fixture, "output O0 does not hold");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        MODULE_TEST(a_jump_enters_no_range_from_outside),
        MODULE_TEST(every_jump_is_judged_by_all_the_ranges_at_its_ends),
        MODULE_TEST(control_stays_inside_the_function),
        MODULE_TEST(only_errors_reach_a_handler),
        MODULE_TEST(handlers_are_landings_without_cycles),
        MODULE_TEST(a_handlers_variables_are_live_wherever_an_error_can_start),
        MODULE_TEST(a_store_can_throw_only_if_it_is_to_a_set),
        MODULE_TEST(a_calls_results_are_dead_at_its_handler),
        MODULE_TEST(every_output_is_set_at_a_return),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
