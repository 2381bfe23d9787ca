// tests/unit/verify_units_test.c: the verifier's rules for blocks and interrupts, which are the
// units of a function beside its main flow.
#include "tests/unit/module_fixture.h"

// Instructions 0 to 2 are main flow, which enters the unit at 3. R0 is shared.
static void begin_unit(ModuleFixture *fixture, DogUnitKind kind) {
    module_function(fixture, "f", "~i");
    module_emit(fixture, kind == DOG_UNIT_BLOCK ? DOG_OP_PUSH_AND_GOTO : DOG_OP_INTERRUPT_INTO,
                "L3");
    module_emit(fixture, DOG_OP_YIELD, "");
    module_emit(fixture, DOG_OP_RETURN, "");
    module_unit(fixture, kind, 6);
    module_variable(fixture, "x", 'i', "R0", "0-5")->is_shared = true;
}

static void the_tables_of_units_are_sound(void **state) {
    ModuleFixture *fixture = *state;
    begin_unit(fixture, DOG_UNIT_BLOCK);
    module_emit(fixture, DOG_OP_CHECK_STEP, "R0");
    module_emit(fixture, DOG_OP_RET_FAR, "");
    assert_module_accepted(fixture);
    DogFunction *function = fixture->function;
    function->stretches[1].unit = 2;
    assert_module_refused(fixture, "stretch 1 is empty, or its unit does not exist");
    function->stretches[0].unit = 1;
    assert_module_refused(fixture, "it does not start in main flow");
    function->units[function->unit_count++] = function->units[1];
    assert_module_refused(fixture, "the slots of unit 2 are another's");
    function->units[1].first_slot = 8;
    assert_module_refused(fixture, "the slots of unit 1 are another's, or outside the frame");
    function->units[1].kind = DOG_UNIT_MAIN;
    assert_module_refused(fixture, "unit 0, and no other, must be main flow");
    function->unit_count = 0;
    assert_module_refused(fixture, "it has no main flow");
}

static void a_unit_is_entered_and_left_in_its_own_way(void **state) {
    ModuleFixture *fixture = *state;
    begin_unit(fixture, DOG_UNIT_BLOCK);
    DogInstruction *first = module_emit(fixture, DOG_OP_JUMP, "L4");
    DogInstruction *last = module_emit(fixture, DOG_OP_RET_FAR, "");
    assert_module_accepted(fixture);
    last->op = DOG_OP_RETURN;
    assert_module_refused(fixture, "it cannot leave this kind of unit");
    last->op = DOG_OP_INTERRUPT_RET;
    assert_module_refused(fixture, "it cannot leave this kind of unit");
    first->op = DOG_OP_PUSH_AND_GOTO;
    assert_module_refused(fixture, "it does not lead to a higher unit");
    first->op = DOG_OP_JUMP;
    first->operands[0].index = 2;
    assert_module_refused(fixture, "it leads to another unit");
    fixture->function->instructions[2].op = DOG_OP_YIELD;
    assert_module_refused(fixture, "it runs on into another unit");
    fixture->function->instructions[0].op = DOG_OP_INTERRUPT_INTO;
    assert_module_refused(fixture, "it does not lead to interrupt code");
}

static void a_unit_writes_only_its_own_slots_and_shared_variables(void **state) {
    ModuleFixture *fixture = *state;
    begin_unit(fixture, DOG_UNIT_BLOCK);
    DogOperand *result = module_emit(fixture, DOG_OP_NOT_INT, "R0 = R0")->operands;
    module_emit(fixture, DOG_OP_RET_FAR, "");
    assert_module_accepted(fixture);
    result->index = 6;
    assert_module_accepted(fixture);
    result->index = 1;
    assert_module_refused(fixture, "is written, but belongs to another unit");
    module_variable(fixture, "y", 'i', "R1", "4-5");
    assert_module_refused(fixture, "lies outside the slots of its unit");
}

static void only_shared_variables_are_live_in_two_units(void **state) {
    ModuleFixture *fixture = *state;
    begin_unit(fixture, DOG_UNIT_BLOCK);
    module_emit(fixture, DOG_OP_CHECK_STEP, "R0");
    module_emit(fixture, DOG_OP_RET_FAR, "");
    fixture->function->variables[0].is_shared = false;
    assert_module_refused(fixture, "runs on from another unit");
    fixture->function->variables[0].is_shared = true;
    module_variable(fixture, "y", 'i', "R6", "3-4");
    assert_module_refused(fixture, "'y' (int in R6) is live at instruction 3");
}

static void shared_variables_hold_values_wherever_a_unit_may_run(void **state) {
    ModuleFixture *fixture = *state;
    begin_unit(fixture, DOG_UNIT_INTERRUPT);
    module_emit(fixture, DOG_OP_CHECK_STEP, "R0");
    module_emit(fixture, DOG_OP_INTERRUPT_RET, "");
    fixture->function->variable_count = 0;
    DogVariable *variable = module_variable(fixture, "x", 'i', "R0", "0-1 3-5");
    variable->is_shared = true;
    assert_module_accepted(fixture);
    fixture->function->labels[fixture->function->label_count++] = (DogLabel){"audit", 3, true};
    assert_module_refused(fixture, "holds no value while it is suspended");
    fixture->function->label_count = 0;
    variable->ranges[1].end = 4;
    assert_module_refused(fixture, "holds no value in out-of-line code");
}

static void a_calls_results_are_not_shared(void **state) {
    ModuleFixture *fixture = *state;
    module_function(fixture, "f", ">i");
    module_emit(fixture, DOG_OP_JUMP, "L0");
    begin_unit(fixture, DOG_UNIT_BLOCK);
    module_emit(fixture, DOG_OP_CALL, "R0 =");
    module_emit(fixture, DOG_OP_RET_FAR, "");
    assert_module_refused(fixture, "is shared or only a part");
    fixture->function->instruction_count = 1;
    module_emit(fixture, DOG_OP_CALL, "R0 =");
    fixture->function->instruction_count = 5;
    fixture->function->variable_count = 0;
    module_variable(fixture, "x", 'i', "R0", "0-2 3-5")->is_shared = true;
    assert_module_refused(fixture, "its results overlap 'x' (int in R0), which is shared");
}

static void interrupt_code_never_suspends(void **state) {
    ModuleFixture *fixture = *state;
    begin_unit(fixture, DOG_UNIT_INTERRUPT);
    module_emit(fixture, DOG_OP_YIELD, "");
    module_emit(fixture, DOG_OP_INTERRUPT_RET, "");
    assert_module_refused(fixture,
                          "instruction 3 (yield, line 1): interrupt code may suspend here");
    fixture->function->instruction_count = 3;
    module_emit(fixture, DOG_OP_PUSH_AND_GOTO, "L5");
    module_emit(fixture, DOG_OP_INTERRUPT_RET, "");
    module_unit(fixture, DOG_UNIT_BLOCK, 7);
    DogInstruction *inner = module_emit(fixture, DOG_OP_YIELD, "");
    module_emit(fixture, DOG_OP_RET_FAR, "");
    fixture->function->variables[0].ranges[0].end = 7;
    assert_module_refused(fixture,
                          "instruction 3 (push_and_goto, line 1): interrupt code may suspend here");
    inner->op = DOG_OP_RET_FAR;
    assert_module_accepted(fixture);
}

static void an_interrupts_entry_needs_only_shared_variables(void **state) {
    ModuleFixture *fixture = *state;
    begin_unit(fixture, DOG_UNIT_INTERRUPT);
    module_emit(fixture, DOG_OP_NOT_INT, "R6 = K0");
    module_label(fixture, "late", true);
    module_emit(fixture, DOG_OP_INTERRUPT_RET, "");
    assert_module_accepted(fixture);
    module_variable(fixture, "y", 'i', "R6", "4-5");
    assert_module_refused(fixture, "is live at an entry");
    fixture->function->labels[0].instruction = 1;
    assert_module_refused(fixture, "label 'late' is not an interrupt's entry");
    fixture->function->labels[0].instruction = 5;
    assert_module_refused(fixture, "label 'late' is out of order or past the end");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        MODULE_TEST(the_tables_of_units_are_sound),
        MODULE_TEST(a_unit_is_entered_and_left_in_its_own_way),
        MODULE_TEST(a_unit_writes_only_its_own_slots_and_shared_variables),
        MODULE_TEST(only_shared_variables_are_live_in_two_units),
        MODULE_TEST(shared_variables_hold_values_wherever_a_unit_may_run),
        MODULE_TEST(a_calls_results_are_not_shared),
        MODULE_TEST(interrupt_code_never_suspends),
        MODULE_TEST(an_interrupts_entry_needs_only_shared_variables),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
