// tests/unit/verify_frame_test.c: the verifier's rules for a function's frame, and for the
// variables and inlined calls that it declares.
#include "tests/unit/module_fixture.h"

static void a_frame_holds_its_parameters_within_the_limit(void **state) {
    ModuleFixture *fixture = *state;
    module_function(fixture, "f", "p");
    assert_module_refused(fixture, "it has no instructions");
    module_emit(fixture, DOG_OP_RETURN, "");
    fixture->function->frame_size = DOG_SLOT_LIMIT;
    assert_module_accepted(fixture);
    fixture->function->frame_size++;
    assert_module_refused(fixture, "more than 65000 slots");
    fixture->function->frame_size = 1;
    assert_module_refused(fixture, "its parameters do not fit");
}

static void variables_do_not_overlap(void **state) {
    ModuleFixture *fixture = *state;
    module_function(fixture, "f", "p");
    module_emit(fixture, DOG_OP_RETURN, "");
    module_variable(fixture, "pair", 'p', "R0", "0-1");
    module_variable(fixture, "number", 'i', "R1", "0-1");
    assert_module_refused(fixture, "'pair' (Pair in R0) and 'number' (int in R1) overlap");
}

static void a_variable_lies_within_its_function(void **state) {
    ModuleFixture *fixture = *state;
    module_function(fixture, "f", "");
    module_emit(fixture, DOG_OP_RETURN, "");
    module_emit(fixture, DOG_OP_RETURN, "");
    const char *const wrong[] = {"1-1", "1-3", "0-1 1-2", "1-2 0-1"};
    for (size_t i = 0; i < DOG_COUNT(wrong); i++) {
        fixture->function->variable_count = 0;
        module_variable(fixture, "x", 'i', "R0", wrong[i]);
        assert_module_refused(fixture, "has ranges that are");
    }
    fixture->function->variable_count = 0;
    DogVariable *variable = module_variable(fixture, "x", 'w', "R7", "1-2");
    assert_module_refused(fixture, "is past the last slot");
    variable->inlined = 0;
    assert_module_refused(fixture, "an inlined call that does not exist");
    variable->type = fixture->variables;
    assert_module_refused(fixture, "is not the first parameter of a handler");
}

static void only_parameters_are_live_at_the_start(void **state) {
    ModuleFixture *fixture = *state;
    module_function(fixture, "f", "i>i");
    module_emit(fixture, DOG_OP_JUMP, "L0");
    DogVariable *variable = module_variable(fixture, "x", 'i', "R0", "0-1");
    assert_module_accepted(fixture);
    variable->type = &dog_type_string;
    assert_module_refused(fixture, "is live at the start");
    variable->type = &dog_type_int;
    variable->slot = 1;
    assert_module_refused(fixture, "is live at the start");
    variable->slot = 0;
    variable->place = DOG_PLACE_OUTPUT;
    assert_module_refused(fixture, "is live at the start");
}

static void a_variable_begins_where_it_is_written(void **state) {
    ModuleFixture *fixture = *state;
    module_function(fixture, "f", "");
    module_emit(fixture, DOG_OP_NOT_INT, "R0 = K0");
    module_emit(fixture, DOG_OP_RETURN, "");
    module_variable(fixture, "x", 'i', "R0", "1-2");
    assert_module_accepted(fixture);
    module_variable(fixture, "y", 's', "R1", "1-2");
    assert_module_refused(fixture, "'y' (string in R1) is live after it, but has not been written");
}

static void inlined_calls_form_a_tree(void **state) {
    ModuleFixture *fixture = *state;
    module_function(fixture, "f", "");
    module_emit(fixture, DOG_OP_RETURN, "")->inlined = 0;
    assert_module_refused(fixture, "an inlined call that does not exist");
    DogInlinedCall *call = &fixture->function->inlined[fixture->function->inlined_count++];
    *call = (DogInlinedCall){0, 1, DOG_NONE};
    assert_module_accepted(fixture);
    call->parent = 0;
    assert_module_refused(fixture, "inlined call 0 has no function or no earlier parent");
    *call = (DogInlinedCall){1, 1, DOG_NONE};
    assert_module_refused(fixture, "inlined call 0 has no function");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        MODULE_TEST(a_frame_holds_its_parameters_within_the_limit),
        MODULE_TEST(variables_do_not_overlap),
        MODULE_TEST(a_variable_lies_within_its_function),
        MODULE_TEST(only_parameters_are_live_at_the_start),
        MODULE_TEST(a_variable_begins_where_it_is_written),
        MODULE_TEST(inlined_calls_form_a_tree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
