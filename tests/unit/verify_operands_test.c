// tests/unit/verify_operands_test.c: the verifier's rules for what one instruction reads and
// writes. Most cases show a function accepted, and then refused after one change.
#include "tests/unit/module_fixture.h"

static void a_refusal_names_the_function_the_instruction_and_the_cause(void **state) {
    ModuleFixture *fixture = *state;
    module_function(fixture, "f", "d");
    module_emit(fixture, DOG_OP_ADD_INT, "R1 = R0 K0")->line = 7;
    module_emit(fixture, DOG_OP_RETURN, "");
    module_variable(fixture, "x", 'd', "R0", "0-1");
    assert_module_refused(fixture,
                          "function 'f', instruction 0 (add, line 7): operand 2 (R0) is read as "
                          "int, but is 'x' (double in R0)");
}

static void an_input_holds_a_value(void **state) {
    ModuleFixture *fixture = *state;
    module_function(fixture, "f", "");
    module_emit(fixture, DOG_OP_ADD_INT, "R1 = R0 K0");
    module_emit(fixture, DOG_OP_RETURN, "");
    assert_module_refused(fixture, "operand 2 (R0) is read, but holds no value");
}

static void operands_exist(void **state) {
    ModuleFixture *fixture = *state;
    module_function(fixture, "f", "");
    DogOperand *operands = module_emit(fixture, DOG_OP_NOT_INT, "R7 = K0")->operands;
    module_emit(fixture, DOG_OP_RETURN, "");
    assert_module_accepted(fixture);
    operands[1].index = 5;
    assert_module_refused(fixture, "(K5) does not exist");
    operands[1].index = 1;
    assert_module_refused(fixture, "is read as int, but is string");
    operands[1] = (DogOperand){DOG_PLACE_FILE, 1, 0};
    assert_module_refused(fixture, "a file that does not exist");
    operands[1] = (DogOperand){DOG_PLACE_FILE, 0, 2};
    assert_module_refused(fixture, "is past the last field");
    operands[0].index = 8;
    assert_module_refused(fixture, "(R8) is past the last slot");
    operands[0] = (DogOperand){DOG_PLACE_OUTPUT, 0, 0};
    assert_module_refused(fixture, "(O0) is past the last slot");
}

static void places_suit_the_operation(void **state) {
    ModuleFixture *fixture = *state;
    module_function(fixture, "f", "");
    const struct {
        DogOp op;
        const char *operands;
    } cases[] = {
        {DOG_OP_NOT_INT, "K0 = K0"},
        {DOG_OP_NOT_INT, "R0 = L1"},
        {DOG_OP_JUMP, "K0"},
        {DOG_OP_CHECK_STEP, "F0/0"},
        {DOG_OP_LOOP_BEFORE, "K0 K0 K0 L1"},
        {DOG_OP_INITIALISE, "R0 = K0"},
    };
    for (size_t i = 0; i < DOG_COUNT(cases); i++) {
        fixture->function->instruction_count = 0;
        module_emit_typed(fixture, cases[i].op, 'i', cases[i].operands);
        module_emit(fixture, DOG_OP_RETURN, "");
        assert_module_refused(fixture, "has a place that the operation does not take");
    }
}

static void counts_and_types_suit_the_operation(void **state) {
    ModuleFixture *fixture = *state;
    module_function(fixture, "f", "");
    const struct {
        DogOp op;
        char type;
        const char *operands;
    } cases[] = {
        {DOG_OP_ADD_INT, 'i', "R0 = K0"},  {DOG_OP_ADD_INT, 'i', "R0 K0 K0"},
        {DOG_OP_MOVE, '-', "R0 = K0"},     {DOG_OP_MOVE, 'v', "R0 = R1"},
        {DOG_OP_EQ, 'y', "R0 = R1 R1"},    {DOG_OP_WRAP, 'y', "R0 = R2"},
        {DOG_OP_NEW_TABLE, 'a', "R0 ="},   {DOG_OP_GET_ARRAY, 'a', "R0 = R1 K0"},
        {DOG_OP_NEW, 'p', "R0 = K1 K0"},   {DOG_OP_NEW, 'h', "R0 = K0 R1"},
        {DOG_OP_PACK, 'n', "R0 = R1 K0"},  {DOG_OP_BYPASS, 'e', ""},
        {DOG_OP_CALL_HOST, '-', ""},       {DOG_OP_CALL_METHOD, 'f', "R0"},
        {DOG_OP_CALL_VALUE, 'i', "R0"},    {DOG_OP_SPAWN, '-', "R0 ="},
        {DOG_OP_WATCH, 'h', "R0 = R1 R2"}, {DOG_OP_YIELD, '-', ""},
    };
    for (size_t i = 0; i < DOG_COUNT(cases); i++) {
        fixture->function->instruction_count = 0;
        module_emit_typed(fixture, cases[i].op, cases[i].type, cases[i].operands);
        module_emit(fixture, DOG_OP_RETURN, "");
        assert_module_refused(fixture, "it does not take");
    }
}

static void a_bool_is_read_as_an_int_but_never_written_as_one(void **state) {
    ModuleFixture *fixture = *state;
    module_function(fixture, "f", "b");
    module_emit(fixture, DOG_OP_NOT_INT, "R1 = R0");
    module_emit(fixture, DOG_OP_RETURN, "");
    module_variable(fixture, "flag", 'b', "R0", "0-2");
    assert_module_accepted(fixture);
    fixture->function->instructions[0].operands[0].index = 0;
    assert_module_refused(fixture, "is written as int, but is 'flag'");
    fixture->function->instruction_count = 0;
    module_emit(fixture, DOG_OP_LOOP_BEFORE, "R0 K0 K0 L0");
    module_emit(fixture, DOG_OP_RETURN, "");
    assert_module_refused(fixture, "but is 'flag'");
}

static void only_a_struct_has_parts(void **state) {
    ModuleFixture *fixture = *state;
    module_function(fixture, "f", "pw");
    DogOperand *input = &module_emit(fixture, DOG_OP_NOT_INT, "R5 = R1")->operands[1];
    module_emit(fixture, DOG_OP_RETURN, "");
    module_variable(fixture, "pair", 'p', "R0", "0-1");
    module_variable(fixture, "wide", 'w', "R2", "0-1");
    assert_module_accepted(fixture);
    input->index = 0;
    assert_module_refused(fixture, "is read as int, but is 'pair'");
    input->index = 3;
    assert_module_refused(fixture, "is read as int, but is 'wide'");
}

static void a_part_is_written_only_into_a_live_struct(void **state) {
    ModuleFixture *fixture = *state;
    module_function(fixture, "f", "p");
    module_emit(fixture, DOG_OP_NOT_INT, "R1 = K0");
    module_emit(fixture, DOG_OP_RETURN, "");
    DogVariable *pair = module_variable(fixture, "pair", 'p', "R0", "0-2");
    assert_module_accepted(fixture);
    pair->ranges[0].start = 1;
    assert_module_refused(fixture, "is a part of a struct that holds no value");
}

static void a_dropped_result_overlaps_no_variable(void **state) {
    ModuleFixture *fixture = *state;
    module_function(fixture, "f", "ii");
    module_emit(fixture, DOG_OP_INT_TO_INT128, "R0 = K0");
    module_emit(fixture, DOG_OP_RETURN, "");
    assert_module_accepted(fixture);
    module_variable(fixture, "x", 'i', "R1", "0-2");
    assert_module_refused(fixture, "is written as int128, but is 'x'");
}

static void a_calls_results_are_consecutive_whole_variables(void **state) {
    ModuleFixture *fixture = *state;
    module_function(fixture, "f", "p>ii");
    DogInstruction *call = module_emit(fixture, DOG_OP_CALL, "R2 R3 = R0");
    module_emit(fixture, DOG_OP_JUMP, "L0");
    module_variable(fixture, "pair", 'p', "R0", "0-2");
    assert_module_accepted(fixture);
    call->operands[1].index = 4;
    assert_module_refused(fixture, "does not follow the result before it");
    call->operands[0].index = 1;
    assert_module_refused(fixture, "is shared or only a part");
}

static void a_bound_operand_goes_through_a_live_receiver(void **state) {
    ModuleFixture *fixture = *state;
    module_function(fixture, "f", "h");
    module_emit(fixture, DOG_OP_NOT_INT, "A0 = A0");
    module_emit(fixture, DOG_OP_RETURN, "");
    assert_module_refused(fixture, "goes through R0, which holds no object");
    module_variable(fixture, "self", 'h', "R0", "0-1");
    assert_module_refused(fixture, "needs R0 to be the function's receiver");
    fixture->function->kind = DOG_FUNCTION_METHOD;
    assert_module_accepted(fixture);
    fixture->function->kind = DOG_FUNCTION_HANDLER;
    fixture->function->type = module_signature(fixture, "v");
    fixture->function->variables[0].type = fixture->variables;
    assert_module_refused(fixture, "holds no object");
}

static void an_operand_goes_only_through_an_object_that_cannot_be_nil(void **state) {
    ModuleFixture *fixture = *state;
    module_function(fixture, "f", "n");
    DogOperand *input = &module_emit(fixture, DOG_OP_NOT_INT, "R1 = T1/0")->operands[1];
    module_emit(fixture, DOG_OP_RETURN, "");
    DogVariable *node = module_variable(fixture, "node", 'n', "R0", "0-1");
    assert_module_accepted(fixture);
    input->index = 0;
    assert_module_refused(fixture, "but is in the field 'next' of type Node?");
    node->type = module_type(fixture, 'o');
    assert_module_refused(fixture, "holds no object");
    input->base = 100000;
    assert_module_refused(fixture, "holds no object");
}

static void lets_and_table_properties_are_not_replaced(void **state) {
    ModuleFixture *fixture = *state;
    module_function(fixture, "f", "h");
    DogInstruction *store = module_emit_typed(fixture, DOG_OP_INITIALISE, 'i', "F1/0 = K0");
    module_emit(fixture, DOG_OP_RETURN, "");
    module_variable(fixture, "hero", 'h', "R0", "0-1");
    assert_module_accepted(fixture);
    store->op = DOG_OP_MOVE;
    assert_module_refused(fixture, "is a let or a table property");
    fixture->function->instruction_count = 0;
    module_emit_typed(fixture, DOG_OP_MOVE, 'm', "T1/0 = T1/0");
    module_emit(fixture, DOG_OP_RETURN, "");
    assert_module_refused(fixture, "is a let or a table property");
}

static void only_the_same_mark_calls_a_function_that_yields(void **state) {
    ModuleFixture *fixture = *state;
    module_function(fixture, "f", "~");
    module_emit(fixture, DOG_OP_YIELD, "");
    module_emit(fixture, DOG_OP_RETURN, "");
    module_function(fixture, "f", "~");
    module_emit(fixture, DOG_OP_CALL, "");
    module_emit(fixture, DOG_OP_RETURN, "");
    assert_module_accepted(fixture);
    fixture->function->type = dog_type_function(
        fixture->types, &(DogSignature){.yields = true, .yield_type = &dog_type_int});
    assert_module_refused(fixture, "without the same mark");
    fixture->function->type = module_signature(fixture, "");
    assert_module_refused(fixture, "without the same mark");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        MODULE_TEST(a_refusal_names_the_function_the_instruction_and_the_cause),
        MODULE_TEST(an_input_holds_a_value),
        MODULE_TEST(operands_exist),
        MODULE_TEST(places_suit_the_operation),
        MODULE_TEST(counts_and_types_suit_the_operation),
        MODULE_TEST(a_bool_is_read_as_an_int_but_never_written_as_one),
        MODULE_TEST(only_a_struct_has_parts),
        MODULE_TEST(a_part_is_written_only_into_a_live_struct),
        MODULE_TEST(a_dropped_result_overlaps_no_variable),
        MODULE_TEST(a_calls_results_are_consecutive_whole_variables),
        MODULE_TEST(a_bound_operand_goes_through_a_live_receiver),
        MODULE_TEST(an_operand_goes_only_through_an_object_that_cannot_be_nil),
        MODULE_TEST(lets_and_table_properties_are_not_replaced),
        MODULE_TEST(only_the_same_mark_calls_a_function_that_yields),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
