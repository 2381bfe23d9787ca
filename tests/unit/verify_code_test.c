// tests/unit/verify_code_test.c: the verifier's rules for functions. Most cases show a function
// accepted, and then refused after one change.
#include "bytecode/occupancy.h"
#include "tests/unit/module_fixture.h"

// Instructions 0 to 2 are main flow, which enters the unit at 3. R0 is shared.
static void begin_unit(ModuleFixture *m, DogUnitKind kind) {
    module_function(m, "f", "~i");
    module_emit(m, kind == DOG_UNIT_BLOCK ? DOG_OP_PUSH_AND_GOTO : DOG_OP_INTERRUPT_INTO, "L3");
    module_emit(m, DOG_OP_YIELD, "");
    module_emit(m, DOG_OP_RETURN, "");
    module_unit(m, kind, 6);
    module_variable(m, "x", 'i', "R0", "0-5")->is_shared = true;
}

static void a_refusal_names_the_function_the_instruction_and_the_cause(void **state) {
    ModuleFixture *m = *state;
    module_function(m, "f", "d");
    module_emit(m, DOG_OP_ADD_INT, "R1 = R0 K0")->line = 7;
    module_emit(m, DOG_OP_RETURN, "");
    module_variable(m, "x", 'd', "R0", "0-1");
    assert_module_refused(m, "function 'f', instruction 0 (add, line 7): operand 2 (R0) is read as "
                             "int, but is 'x' (double in R0)");
}

static void a_frame_holds_its_parameters_within_the_limit(void **state) {
    ModuleFixture *m = *state;
    module_function(m, "f", "p");
    assert_module_refused(m, "it has no instructions");
    module_emit(m, DOG_OP_RETURN, "");
    m->function->frame_size = DOG_SLOT_LIMIT;
    assert_module_accepted(m);
    m->function->frame_size++;
    assert_module_refused(m, "more than 65000 slots");
    m->function->frame_size = 1;
    assert_module_refused(m, "its parameters do not fit");
}

static void an_input_holds_a_value(void **state) {
    ModuleFixture *m = *state;
    module_function(m, "f", "");
    module_emit(m, DOG_OP_ADD_INT, "R1 = R0 K0");
    module_emit(m, DOG_OP_RETURN, "");
    assert_module_refused(m, "operand 2 (R0) is read, but holds no value");
}

static void operands_exist(void **state) {
    ModuleFixture *m = *state;
    module_function(m, "f", "");
    DogOperand *operands = module_emit(m, DOG_OP_NOT_INT, "R7 = K0")->operands;
    module_emit(m, DOG_OP_RETURN, "");
    assert_module_accepted(m);
    operands[1].index = 5;
    assert_module_refused(m, "(K5) does not exist");
    operands[1].index = 1;
    assert_module_refused(m, "is read as int, but is string");
    operands[1] = (DogOperand){DOG_PLACE_FILE, 1, 0};
    assert_module_refused(m, "a file that does not exist");
    operands[1] = (DogOperand){DOG_PLACE_FILE, 0, 2};
    assert_module_refused(m, "is past the last field");
    operands[0].index = 8;
    assert_module_refused(m, "(R8) is past the last slot");
    operands[0] = (DogOperand){DOG_PLACE_OUTPUT, 0, 0};
    assert_module_refused(m, "(O0) is past the last slot");
}

static void places_suit_the_operation(void **state) {
    ModuleFixture *m = *state;
    module_function(m, "f", "");
    module_emit(m, DOG_OP_RETURN, "");
    module_emit(m, DOG_OP_RETURN, "");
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
        m->function->instruction_count = 0;
        module_emit_typed(m, cases[i].op, 'i', cases[i].operands);
        module_emit(m, DOG_OP_RETURN, "");
        assert_module_refused(m, "has a place that the operation does not take");
    }
}

static void counts_and_types_suit_the_operation(void **state) {
    ModuleFixture *m = *state;
    module_function(m, "f", "");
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
        m->function->instruction_count = 0;
        module_emit_typed(m, cases[i].op, cases[i].type, cases[i].operands);
        module_emit(m, DOG_OP_RETURN, "");
        assert_module_refused(m, "it does not take");
    }
}

static void a_bool_is_read_as_an_int_but_never_written_as_one(void **state) {
    ModuleFixture *m = *state;
    module_function(m, "f", "b");
    module_emit(m, DOG_OP_NOT_INT, "R1 = R0");
    module_emit(m, DOG_OP_RETURN, "");
    module_variable(m, "flag", 'b', "R0", "0-2");
    assert_module_accepted(m);
    m->function->instructions[0].operands[0].index = 0;
    assert_module_refused(m, "is written as int, but is 'flag'");
    m->function->instruction_count = 0;
    module_emit(m, DOG_OP_LOOP_BEFORE, "R0 K0 K0 L0");
    module_emit(m, DOG_OP_RETURN, "");
    assert_module_refused(m, "but is 'flag'");
}

static void only_a_struct_has_parts(void **state) {
    ModuleFixture *m = *state;
    module_function(m, "f", "pw");
    DogOperand *input = &module_emit(m, DOG_OP_NOT_INT, "R5 = R1")->operands[1];
    module_emit(m, DOG_OP_RETURN, "");
    module_variable(m, "pair", 'p', "R0", "0-1");
    module_variable(m, "wide", 'w', "R2", "0-1");
    assert_module_accepted(m);
    input->index = 0;
    assert_module_refused(m, "is read as int, but is 'pair'");
    input->index = 3;
    assert_module_refused(m, "is read as int, but is 'wide'");
}

static void a_part_is_written_only_into_a_live_struct(void **state) {
    ModuleFixture *m = *state;
    module_function(m, "f", "p");
    module_emit(m, DOG_OP_NOT_INT, "R1 = K0");
    module_emit(m, DOG_OP_RETURN, "");
    DogVariable *pair = module_variable(m, "pair", 'p', "R0", "0-2");
    assert_module_accepted(m);
    pair->ranges[0].start = 1;
    assert_module_refused(m, "is a part of a struct that holds no value");
}

static void a_dropped_result_overlaps_no_variable(void **state) {
    ModuleFixture *m = *state;
    module_function(m, "f", "ii");
    module_emit(m, DOG_OP_INT_TO_INT128, "R0 = K0");
    module_emit(m, DOG_OP_RETURN, "");
    assert_module_accepted(m);
    module_variable(m, "x", 'i', "R1", "0-2");
    assert_module_refused(m, "is written as int128, but is 'x'");
}

static void variables_do_not_overlap(void **state) {
    ModuleFixture *m = *state;
    module_function(m, "f", "p");
    module_emit(m, DOG_OP_RETURN, "");
    module_variable(m, "pair", 'p', "R0", "0-1");
    module_variable(m, "number", 'i', "R1", "0-1");
    assert_module_refused(m, "'pair' (Pair in R0) and 'number' (int in R1) overlap");
}

static void a_variable_lies_within_its_function(void **state) {
    ModuleFixture *m = *state;
    module_function(m, "f", "");
    module_emit(m, DOG_OP_RETURN, "");
    module_emit(m, DOG_OP_RETURN, "");
    const char *const wrong[] = {"1-1", "1-3", "0-1 1-2", "1-2 0-1"};
    for (size_t i = 0; i < DOG_COUNT(wrong); i++) {
        m->function->variable_count = 0;
        module_variable(m, "x", 'i', "R0", wrong[i]);
        assert_module_refused(m, "has ranges that are");
    }
    m->function->variable_count = 0;
    DogVariable *variable = module_variable(m, "x", 'w', "R7", "1-2");
    assert_module_refused(m, "is past the last slot");
    variable->inlined = 0;
    assert_module_refused(m, "an inlined call that does not exist");
    variable->type = m->variables;
    assert_module_refused(m, "is not the first parameter of a handler");
}

static void only_parameters_are_live_at_the_start(void **state) {
    ModuleFixture *m = *state;
    module_function(m, "f", "i>i");
    module_emit(m, DOG_OP_JUMP, "L0");
    DogVariable *variable = module_variable(m, "x", 'i', "R0", "0-1");
    assert_module_accepted(m);
    variable->type = &dog_type_string;
    assert_module_refused(m, "is live at the start");
    variable->type = &dog_type_int;
    variable->slot = 1;
    assert_module_refused(m, "is live at the start");
    variable->slot = 0;
    variable->place = DOG_PLACE_OUTPUT;
    assert_module_refused(m, "is live at the start");
}

static void a_variable_begins_where_it_is_written(void **state) {
    ModuleFixture *m = *state;
    module_function(m, "f", "");
    module_emit(m, DOG_OP_NOT_INT, "R0 = K0");
    module_emit(m, DOG_OP_RETURN, "");
    module_variable(m, "x", 'i', "R0", "1-2");
    assert_module_accepted(m);
    module_variable(m, "y", 's', "R1", "1-2");
    assert_module_refused(m, "'y' (string in R1) is live after it, but has not been written");
}

static void a_jump_enters_no_range_from_outside(void **state) {
    ModuleFixture *m = *state;
    module_function(m, "f", "");
    DogOperand *forward = &module_emit(m, DOG_OP_JUMP_IF, "K2 L3")->operands[1];
    module_emit(m, DOG_OP_NOT_INT, "R0 = K0");
    module_emit(m, DOG_OP_CHECK_STEP, "R0");
    DogOperand *backward = &module_emit(m, DOG_OP_JUMP, "L1")->operands[0];
    module_variable(m, "x", 'i', "R0", "2-3");
    assert_module_accepted(m);
    backward->index = 2;
    assert_module_refused(m,
                          "instruction 3 (jump, line 1): 'x' (int in R0) is live at instruction 2");
    forward->index = 2;
    assert_module_refused(
        m, "instruction 0 (jump_if, line 1): 'x' (int in R0) is live at instruction 2");
}

static void every_jump_is_judged_by_all_the_ranges_at_its_ends(void **state) {
    ModuleFixture *m = *state;
    enum { LENGTH = 9 };
    const char *const ranges[] = {"1-9", "2-4 6-8", "1-2 3-4 5-6", "4-7", "7-9", "2-3 8-9"};
    module_function(m, "f", "");
    for (size_t i = 0; i < DOG_COUNT(ranges); i++)
        module_variable(m, "x", 'i', dog_arena_format(&m->arena, "R%zu", i), ranges[i]);
    for (uint32_t edge = 0; edge < LENGTH * LENGTH; edge++) {
        uint32_t from = edge / LENGTH;
        uint32_t to = edge % LENGTH;
        m->function->instruction_count = 0;
        for (uint32_t at = 0; at < LENGTH; at++)
            module_emit(m, DOG_OP_JUMP, "L0")->operands[0].index = at == from ? to : at;
        bool is_safe = true;
        for (size_t i = 0; i < DOG_COUNT(ranges); i++) {
            const DogVariable *variable = &m->function->variables[i];
            is_safe &= !dog_variable_is_live(variable, to) || dog_variable_is_live(variable, from);
        }
        module_write(m);
        assert_int_equal(module_read(m, dog_buffer_text(&m->bytes)),
                         is_safe ? DOG_OK : DOG_REFUSED);
    }
}

static void control_stays_inside_the_function(void **state) {
    ModuleFixture *m = *state;
    module_function(m, "f", "");
    module_emit(m, DOG_OP_NOT_INT, "R0 = K0");
    assert_module_refused(m, "it runs on past the end");
    module_emit(m, DOG_OP_SWITCH, "K0 L0 L3");
    module_emit(m, DOG_OP_RETURN, "");
    assert_module_refused(m, "it leads past the end");
}

static void only_errors_reach_a_handler(void **state) {
    ModuleFixture *m = *state;
    module_function(m, "f", "");
    module_emit(m, DOG_OP_JUMP, "L1");
    module_emit(m, DOG_OP_CATCH_ALL, "R0 =");
    module_emit(m, DOG_OP_RETURN, "");
    assert_module_refused(m, "it leads to a handler");
    m->function->instruction_count = 0;
    module_emit(m, DOG_OP_CHECK_STEP, "K0");
    module_emit(m, DOG_OP_CATCH_ALL, "R0 =");
    module_emit(m, DOG_OP_RETURN, "");
    assert_module_refused(m, "it runs on into a handler");
    m->function->instruction_count = 0;
    module_emit(m, DOG_OP_FINALLY, "R0 =");
    module_emit(m, DOG_OP_RETURN, "");
    assert_module_refused(m, "it starts with a handler");
}

static void handlers_are_landings_without_cycles(void **state) {
    ModuleFixture *m = *state;
    module_function(m, "f", "");
    DogInstruction *thrower = module_emit(m, DOG_OP_CHECK_STEP, "K0");
    module_emit(m, DOG_OP_RETURN, "");
    module_emit(m, DOG_OP_CATCH_ALL, "R0 =")->handler = 4;
    module_emit(m, DOG_OP_RETURN, "");
    DogInstruction *last = module_emit(m, DOG_OP_FINALLY, "R0 =");
    module_emit(m, DOG_OP_RETURN, "");
    thrower->handler = 2;
    assert_module_accepted(m);
    last->handler = 2;
    assert_module_refused(m, "its handlers form a cycle");
    thrower->handler = 1;
    assert_module_refused(m, "its handler, 1, is not a catch or finally");
    thrower->handler = 6;
    assert_module_refused(m, "its handler, 6, is not a catch or finally");
}

static void a_handlers_variables_are_live_wherever_an_error_can_start(void **state) {
    ModuleFixture *m = *state;
    module_function(m, "f", "i");
    m->handler = 4;
    module_emit(m, DOG_OP_CHECK_STEP, "K0");
    DogInstruction *second = module_emit(m, DOG_OP_NOT_INT, "R1 = K0");
    module_emit(m, DOG_OP_NOT_INT, "R0 = K0");
    module_emit(m, DOG_OP_RETURN, "");
    m->handler = DOG_NONE;
    module_emit(m, DOG_OP_CATCH_ALL, "R1 =");
    module_emit(m, DOG_OP_RETURN, "");
    DogVariable *variable = module_variable(m, "x", 'i', "R0", "0-1 3-6");
    assert_module_accepted(m);
    second->op = DOG_OP_NEG_INT;
    assert_module_refused(m,
                          "instruction 1 (neg, line 1): 'x' (int in R0) is live at instruction 4");
    variable->ranges++;
    variable->range_count--;
    assert_module_refused(m, "instruction 0 (check_step, line 1): 'x'");
}

static void a_store_can_throw_only_if_it_is_to_a_set(void **state) {
    ModuleFixture *m = *state;
    module_function(m, "f", "nh");
    DogInstruction *store = module_emit_typed(m, DOG_OP_MOVE, 'i', "T1/0 = K0");
    store->handler = 2;
    module_emit(m, DOG_OP_RETURN, "");
    module_emit(m, DOG_OP_CATCH_ALL, "R3 =");
    module_emit(m, DOG_OP_RETURN, "");
    module_variable(m, "node", 'n', "R0", "0-1");
    module_variable(m, "hero", 'h', "R1", "0-1");
    module_variable(m, "x", 's', "R2", "2-3");
    assert_module_accepted(m);
    store->operands[0] = (DogOperand){DOG_PLACE_THROUGH, 1, 0};
    assert_module_refused(m, "'x' (string in R2) is live at instruction 2");
}

static void a_calls_results_are_dead_at_its_handler(void **state) {
    ModuleFixture *m = *state;
    module_function(m, "f", "i>i");
    module_emit(m, DOG_OP_CALL, "R0 = R0")->handler = 2;
    module_emit(m, DOG_OP_JUMP, "L0");
    module_emit(m, DOG_OP_CATCH_ALL, "R1 =");
    module_emit(m, DOG_OP_THROW, "R1");
    DogVariable *variable = module_variable(m, "x", 'i', "R0", "0-2");
    module_variable(m, "e", 'e', "R1", "3-4");
    assert_module_accepted(m);
    variable->ranges[0].end = 3;
    assert_module_refused(m, "its results overlap 'x' (int in R0), which is live at its handler");
}

static void a_calls_results_are_consecutive_whole_variables(void **state) {
    ModuleFixture *m = *state;
    module_function(m, "f", "p>ii");
    DogInstruction *call = module_emit(m, DOG_OP_CALL, "R2 R3 = R0");
    module_emit(m, DOG_OP_JUMP, "L0");
    module_variable(m, "pair", 'p', "R0", "0-2");
    assert_module_accepted(m);
    call->operands[1].index = 4;
    assert_module_refused(m, "does not follow the result before it");
    call->operands[0].index = 1;
    assert_module_refused(m, "is shared or only a part");
}

static void every_output_is_set_at_a_return(void **state) {
    ModuleFixture *m = *state;
    module_function(m, "f", ">si");
    module_emit_typed(m, DOG_OP_MOVE, 's', "O0 = K1");
    module_emit(m, DOG_OP_NOT_INT, "O1 = K0");
    module_emit(m, DOG_OP_RETURN, "");
    module_variable(m, "", 's', "O0", "1-3");
    assert_module_refused(m, "output O1 does not hold");
    module_variable(m, "", 'i', "O1", "2-3");
    assert_module_accepted(m);
    m->function->type = module_signature(m, ">ii");
    assert_module_refused(m, "output O0 does not hold");
}

static void a_goes_through_a_live_receiver(void **state) {
    ModuleFixture *m = *state;
    module_function(m, "f", "h");
    module_emit(m, DOG_OP_NOT_INT, "A0 = A0");
    module_emit(m, DOG_OP_RETURN, "");
    assert_module_refused(m, "goes through R0, which holds no object");
    module_variable(m, "self", 'h', "R0", "0-1");
    assert_module_refused(m, "needs R0 to be the function's receiver");
    m->function->kind = DOG_FUNCTION_METHOD;
    assert_module_accepted(m);
    m->function->kind = DOG_FUNCTION_HANDLER;
    m->function->type = module_signature(m, "v");
    m->function->variables[0].type = m->variables;
    assert_module_refused(m, "holds no object");
}

static void t_goes_through_an_object_that_cannot_be_nil(void **state) {
    ModuleFixture *m = *state;
    module_function(m, "f", "n");
    DogOperand *input = &module_emit(m, DOG_OP_NOT_INT, "R1 = T1/0")->operands[1];
    module_emit(m, DOG_OP_RETURN, "");
    DogVariable *node = module_variable(m, "node", 'n', "R0", "0-1");
    assert_module_accepted(m);
    input->index = 0;
    assert_module_refused(m, "but is in the field 'next' of type Node?");
    node->type = module_type(m, 'o');
    assert_module_refused(m, "holds no object");
    input->base = 100000;
    assert_module_refused(m, "holds no object");
}

static void lets_and_table_properties_are_not_replaced(void **state) {
    ModuleFixture *m = *state;
    module_function(m, "f", "h");
    DogInstruction *store = module_emit_typed(m, DOG_OP_INITIALISE, 'i', "F1/0 = K0");
    module_emit(m, DOG_OP_RETURN, "");
    module_variable(m, "hero", 'h', "R0", "0-1");
    assert_module_accepted(m);
    store->op = DOG_OP_MOVE;
    assert_module_refused(m, "is a let or a table property");
    m->function->instruction_count = 0;
    module_emit_typed(m, DOG_OP_MOVE, 'm', "T1/0 = T1/0");
    module_emit(m, DOG_OP_RETURN, "");
    assert_module_refused(m, "is a let or a table property");
}

static void only_the_same_mark_calls_a_function_that_yields(void **state) {
    ModuleFixture *m = *state;
    module_function(m, "f", "~");
    module_emit(m, DOG_OP_YIELD, "");
    module_emit(m, DOG_OP_RETURN, "");
    module_function(m, "f", "~");
    module_emit(m, DOG_OP_CALL, "");
    module_emit(m, DOG_OP_RETURN, "");
    assert_module_accepted(m);
    m->function->type =
        dog_type_function(m->types, &(DogSignature){.yields = true, .yield_type = &dog_type_int});
    assert_module_refused(m, "without the same mark");
    m->function->type = module_signature(m, "");
    assert_module_refused(m, "without the same mark");
}

static void the_tables_of_units_are_sound(void **state) {
    ModuleFixture *m = *state;
    begin_unit(m, DOG_UNIT_BLOCK);
    module_emit(m, DOG_OP_CHECK_STEP, "R0");
    module_emit(m, DOG_OP_RET_FAR, "");
    assert_module_accepted(m);
    DogFunction *function = m->function;
    function->stretches[1].unit = 2;
    assert_module_refused(m, "stretch 1 is empty, or its unit does not exist");
    function->stretches[0].unit = 1;
    assert_module_refused(m, "it does not start in main flow");
    function->units[function->unit_count++] = function->units[1];
    assert_module_refused(m, "the slots of unit 2 are another's");
    function->units[1].first_slot = 8;
    assert_module_refused(m, "the slots of unit 1 are another's, or outside the frame");
    function->units[1].kind = DOG_UNIT_MAIN;
    assert_module_refused(m, "unit 0, and no other, must be main flow");
    function->unit_count = 0;
    assert_module_refused(m, "it has no main flow");
}

static void a_unit_is_entered_and_left_in_its_own_way(void **state) {
    ModuleFixture *m = *state;
    begin_unit(m, DOG_UNIT_BLOCK);
    DogInstruction *first = module_emit(m, DOG_OP_JUMP, "L4");
    DogInstruction *last = module_emit(m, DOG_OP_RET_FAR, "");
    assert_module_accepted(m);
    last->op = DOG_OP_RETURN;
    assert_module_refused(m, "it cannot leave this kind of unit");
    last->op = DOG_OP_INTERRUPT_RET;
    assert_module_refused(m, "it cannot leave this kind of unit");
    first->op = DOG_OP_PUSH_AND_GOTO;
    assert_module_refused(m, "it does not lead to a higher unit");
    first->op = DOG_OP_JUMP;
    first->operands[0].index = 2;
    assert_module_refused(m, "it leads to another unit");
    m->function->instructions[2].op = DOG_OP_YIELD;
    assert_module_refused(m, "it runs on into another unit");
    m->function->instructions[0].op = DOG_OP_INTERRUPT_INTO;
    assert_module_refused(m, "it does not lead to interrupt code");
}

static void a_unit_writes_only_its_own_slots_and_shared_variables(void **state) {
    ModuleFixture *m = *state;
    begin_unit(m, DOG_UNIT_BLOCK);
    DogOperand *result = module_emit(m, DOG_OP_NOT_INT, "R0 = R0")->operands;
    module_emit(m, DOG_OP_RET_FAR, "");
    assert_module_accepted(m);
    result->index = 6;
    assert_module_accepted(m);
    result->index = 1;
    assert_module_refused(m, "is written, but belongs to another unit");
    module_variable(m, "y", 'i', "R1", "4-5");
    assert_module_refused(m, "lies outside the slots of its unit");
}

static void only_shared_variables_are_live_in_two_units(void **state) {
    ModuleFixture *m = *state;
    begin_unit(m, DOG_UNIT_BLOCK);
    module_emit(m, DOG_OP_CHECK_STEP, "R0");
    module_emit(m, DOG_OP_RET_FAR, "");
    m->function->variables[0].is_shared = false;
    assert_module_refused(m, "runs on from another unit");
    m->function->variables[0].is_shared = true;
    module_variable(m, "y", 'i', "R6", "3-4");
    assert_module_refused(m, "'y' (int in R6) is live at instruction 3");
}

static void shared_variables_hold_values_wherever_a_unit_may_run(void **state) {
    ModuleFixture *m = *state;
    begin_unit(m, DOG_UNIT_INTERRUPT);
    module_emit(m, DOG_OP_CHECK_STEP, "R0");
    module_emit(m, DOG_OP_INTERRUPT_RET, "");
    m->function->variable_count = 0;
    DogVariable *variable = module_variable(m, "x", 'i', "R0", "0-1 3-5");
    variable->is_shared = true;
    assert_module_accepted(m);
    m->function->labels[m->function->label_count++] = (DogLabel){"audit", 3, true};
    assert_module_refused(m, "holds no value while it is suspended");
    m->function->label_count = 0;
    variable->ranges[1].end = 4;
    assert_module_refused(m, "holds no value in out-of-line code");
}

static void a_calls_results_are_not_shared(void **state) {
    ModuleFixture *m = *state;
    module_function(m, "f", ">i");
    module_emit(m, DOG_OP_JUMP, "L0");
    begin_unit(m, DOG_UNIT_BLOCK);
    module_emit(m, DOG_OP_CALL, "R0 =");
    module_emit(m, DOG_OP_RET_FAR, "");
    assert_module_refused(m, "is shared or only a part");
    m->function->instruction_count = 1;
    module_emit(m, DOG_OP_CALL, "R0 =");
    m->function->instruction_count = 5;
    m->function->variable_count = 0;
    module_variable(m, "x", 'i', "R0", "0-2 3-5")->is_shared = true;
    assert_module_refused(m, "its results overlap 'x' (int in R0), which is shared");
}

static void interrupt_code_never_suspends(void **state) {
    ModuleFixture *m = *state;
    begin_unit(m, DOG_UNIT_INTERRUPT);
    module_emit(m, DOG_OP_YIELD, "");
    module_emit(m, DOG_OP_INTERRUPT_RET, "");
    assert_module_refused(m, "instruction 3 (yield, line 1): interrupt code may suspend here");
    m->function->instruction_count = 3;
    module_emit(m, DOG_OP_PUSH_AND_GOTO, "L5");
    module_emit(m, DOG_OP_INTERRUPT_RET, "");
    module_unit(m, DOG_UNIT_BLOCK, 7);
    DogInstruction *inner = module_emit(m, DOG_OP_YIELD, "");
    module_emit(m, DOG_OP_RET_FAR, "");
    m->function->variables[0].ranges[0].end = 7;
    assert_module_refused(m,
                          "instruction 3 (push_and_goto, line 1): interrupt code may suspend here");
    inner->op = DOG_OP_RET_FAR;
    assert_module_accepted(m);
}

static void an_interrupts_entry_needs_only_shared_variables(void **state) {
    ModuleFixture *m = *state;
    begin_unit(m, DOG_UNIT_INTERRUPT);
    module_emit(m, DOG_OP_NOT_INT, "R6 = K0");
    module_label(m, "late", true);
    module_emit(m, DOG_OP_INTERRUPT_RET, "");
    assert_module_accepted(m);
    module_variable(m, "y", 'i', "R6", "4-5");
    assert_module_refused(m, "is live at an entry");
    m->function->labels[0].instruction = 1;
    assert_module_refused(m, "label 'late' is not an interrupt's entry");
    m->function->labels[0].instruction = 5;
    assert_module_refused(m, "label 'late' is out of order or past the end");
}

static void inlined_calls_form_a_tree(void **state) {
    ModuleFixture *m = *state;
    module_function(m, "f", "");
    module_emit(m, DOG_OP_RETURN, "")->inlined = 0;
    assert_module_refused(m, "an inlined call that does not exist");
    DogInlinedCall *call = &m->function->inlined[m->function->inlined_count++];
    *call = (DogInlinedCall){0, 1, DOG_NONE};
    assert_module_accepted(m);
    call->parent = 0;
    assert_module_refused(m, "inlined call 0 has no function or no earlier parent");
    *call = (DogInlinedCall){1, 1, DOG_NONE};
    assert_module_refused(m, "inlined call 0 has no function");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        MODULE_TEST(a_refusal_names_the_function_the_instruction_and_the_cause),
        MODULE_TEST(a_frame_holds_its_parameters_within_the_limit),
        MODULE_TEST(an_input_holds_a_value),
        MODULE_TEST(operands_exist),
        MODULE_TEST(places_suit_the_operation),
        MODULE_TEST(counts_and_types_suit_the_operation),
        MODULE_TEST(a_bool_is_read_as_an_int_but_never_written_as_one),
        MODULE_TEST(only_a_struct_has_parts),
        MODULE_TEST(a_part_is_written_only_into_a_live_struct),
        MODULE_TEST(a_dropped_result_overlaps_no_variable),
        MODULE_TEST(variables_do_not_overlap),
        MODULE_TEST(a_variable_lies_within_its_function),
        MODULE_TEST(only_parameters_are_live_at_the_start),
        MODULE_TEST(a_variable_begins_where_it_is_written),
        MODULE_TEST(a_jump_enters_no_range_from_outside),
        MODULE_TEST(every_jump_is_judged_by_all_the_ranges_at_its_ends),
        MODULE_TEST(control_stays_inside_the_function),
        MODULE_TEST(only_errors_reach_a_handler),
        MODULE_TEST(handlers_are_landings_without_cycles),
        MODULE_TEST(a_handlers_variables_are_live_wherever_an_error_can_start),
        MODULE_TEST(a_store_can_throw_only_if_it_is_to_a_set),
        MODULE_TEST(a_calls_results_are_dead_at_its_handler),
        MODULE_TEST(a_calls_results_are_consecutive_whole_variables),
        MODULE_TEST(every_output_is_set_at_a_return),
        MODULE_TEST(a_goes_through_a_live_receiver),
        MODULE_TEST(t_goes_through_an_object_that_cannot_be_nil),
        MODULE_TEST(lets_and_table_properties_are_not_replaced),
        MODULE_TEST(only_the_same_mark_calls_a_function_that_yields),
        MODULE_TEST(the_tables_of_units_are_sound),
        MODULE_TEST(a_unit_is_entered_and_left_in_its_own_way),
        MODULE_TEST(a_unit_writes_only_its_own_slots_and_shared_variables),
        MODULE_TEST(only_shared_variables_are_live_in_two_units),
        MODULE_TEST(shared_variables_hold_values_wherever_a_unit_may_run),
        MODULE_TEST(a_calls_results_are_not_shared),
        MODULE_TEST(interrupt_code_never_suspends),
        MODULE_TEST(an_interrupts_entry_needs_only_shared_variables),
        MODULE_TEST(inlined_calls_form_a_tree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
