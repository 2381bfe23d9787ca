// tests/unit/verify_module_test.c: the verifier's rules for types, files, constants and imports.
#include "tests/unit/module_fixture.h"

// A copy follows the method, for a test to count in.
static DogMethod *give_method(ModuleFixture *fixture, DogType *type, const char *signature,
                              uint32_t function) {
    DogMethod *methods = DOG_NEW_ARRAY(&fixture->arena, DogMethod, 2);
    methods[0] = methods[1] = (DogMethod){"area", module_signature(fixture, signature), function};
    type->methods = methods;
    type->method_count = 1;
    return methods;
}

static void add_empty_function(ModuleFixture *fixture, const char *signature,
                               DogFunctionKind kind) {
    module_function(fixture, "f", signature)->kind = kind;
    module_emit(fixture, DOG_OP_JUMP, "L0");
}

// Makes `p` a struct of 2 * 24 * 24 * 24 = 27,648 slots.
static void widen_pair(ModuleFixture *fixture) {
    for (int level = 0; level < 3; level++) {
        fixture->pair =
            module_declare(fixture, DOG_TYPE_STRUCT, "Wide", "pppppppppppppppppppppppp");
    }
}

// Puts `p` inside this many structs. The module lists only the outermost, which leads to the rest.
static void wrap_pair(ModuleFixture *fixture, int levels) {
    for (int level = 0; level < levels; level++) {
        fixture->module.type_count = 0;
        fixture->pair = module_declare(fixture, DOG_TYPE_STRUCT, "Wrapper", "p");
    }
}

static void a_struct_cannot_contain_itself(void **state) {
    ModuleFixture *fixture = *state;
    module_field(fixture->pair, 1)->type = fixture->pair;
    assert_module_refused(fixture, "type 'Pair': it contains itself");
    module_field(fixture->pair, 1)->type = dog_type_optional(fixture->types, fixture->pair);
    assert_module_refused(fixture, "it contains itself");
    module_field(fixture->pair, 1)->type = dog_type_array(fixture->types, fixture->pair);
    assert_module_accepted(fixture);
}

static void a_record_has_at_most_the_slot_limit(void **state) {
    ModuleFixture *fixture = *state;
    widen_pair(fixture);
    DogType *widest = module_declare(fixture, DOG_TYPE_CLASS, "Widest", "ppi");
    assert_module_accepted(fixture);
    module_field(widest, 2)->type = fixture->pair;
    assert_module_refused(fixture, "needs more than 65000 slots");
}

static void types_nest_to_the_depth_limit(void **state) {
    ModuleFixture *fixture = *state;
    const DogType *type = &dog_type_int;
    for (int i = 0; i < DOG_TYPE_DEPTH_LIMIT; i++) type = dog_type_array(fixture->types, type);
    module_keep(fixture, type);
    assert_module_accepted(fixture);
    module_keep(fixture, dog_type_array(fixture->types, type));
    assert_module_refused(fixture, "nested too deeply");
}

static void structs_nest_without_using_the_c_stack(void **state) {
    ModuleFixture *fixture = *state;
    wrap_pair(fixture, 50000);
    assert_module_accepted(fixture);
}

static void a_table_needs_a_key_type(void **state) {
    ModuleFixture *fixture = *state;
    module_keep(fixture, dog_type_table(fixture->types, fixture->pair, &dog_type_int));
    assert_module_accepted(fixture);
    module_field(fixture->pair, 1)->type = &dog_type_double;
    assert_module_refused(fixture, "Pair cannot be a key");
}

static void an_enum_has_at_least_one_name(void **state) {
    ModuleFixture *fixture = *state;
    fixture->color->field_count = 0;
    assert_module_refused(fixture, "it has no names");
}

static void no_value_is_a_kind_of_error(void **state) {
    ModuleFixture *fixture = *state;
    module_keep(fixture, dog_type_array(fixture->types, &dog_type_error_kinds[0]));
    assert_module_refused(fixture, "a kind of error stands as the type of a value");
}

static void cells_and_variables_stand_inside_nothing(void **state) {
    ModuleFixture *fixture = *state;
    module_field(fixture->node, 1)->type = dog_type_cell(fixture->types, &dog_type_int);
    assert_module_refused(fixture, "it cannot hold a Cell[int]");
    module_field(fixture->node, 1)->type = dog_type_optional(fixture->types, fixture->variables);
    assert_module_refused(fixture, "it cannot hold a main");
    module_field(fixture->node, 1)->type = module_signature(fixture, "iv");
    assert_module_refused(fixture, "it cannot hold a main");
    module_field(fixture->node, 1)->type = module_signature(fixture, ">v");
    assert_module_refused(fixture, "it cannot hold a main");
}

static void only_props_have_table_properties(void **state) {
    ModuleFixture *fixture = *state;
    module_field(fixture->hero, 0)->is_table = true;
    assert_module_refused(fixture, "'hp' cannot be a table property");
    module_field(fixture->hero, 0)->is_table = false;
    module_field(module_declare(fixture, DOG_TYPE_CLASS, "Box", "m"), 0)->is_table = true;
    assert_module_refused(fixture, "'a' cannot be a table property");
}

static void only_a_file_has_lets(void **state) {
    ModuleFixture *fixture = *state;
    module_field(fixture->hero, 0)->is_let = true;
    assert_module_refused(fixture, "'hp' cannot be a let");
}

static void a_kind_has_only_its_own_members(void **state) {
    ModuleFixture *fixture = *state;
    fixture->shape->fields = fixture->color->fields;
    fixture->shape->field_count = 1;
    assert_module_refused(fixture, "it cannot have such members");
}

static void a_handler_takes_its_set_and_its_property(void **state) {
    ModuleFixture *fixture = *state;
    static const uint32_t first = 0;
    add_empty_function(fixture, "hii", DOG_FUNCTION_HANDLER);
    module_field(fixture->hero, 0)->handlers = &first;
    module_field(fixture->hero, 0)->handler_count = 1;
    assert_module_accepted(fixture);
    const char *const wrong[] = {"hi", "hid", "nii", "~hii", "hii>i"};
    for (size_t i = 0; i < DOG_COUNT(wrong); i++) {
        fixture->function->type = module_signature(fixture, wrong[i]);
        assert_module_refused(fixture, "function 0 cannot be a handler of 'hp'");
    }
}

static void a_method_is_a_function_of_its_receiver(void **state) {
    ModuleFixture *fixture = *state;
    add_empty_function(fixture, "ni>d", DOG_FUNCTION_METHOD);
    DogMethod *method = give_method(fixture, fixture->node, "i>d", 0);
    assert_module_accepted(fixture);
    fixture->node->method_count = 2;
    assert_module_refused(fixture, "two methods are named 'area'");
    method->signature = module_signature(fixture, ">d");
    assert_module_refused(fixture, "function 0 cannot be its method 'area'");
    method->function = DOG_NONE;
    assert_module_refused(fixture, "cannot be its method 'area'");
    method->signature = &dog_type_int;
    assert_module_refused(fixture, "does not have a function type");
}

static void a_class_has_the_methods_of_its_interfaces(void **state) {
    ModuleFixture *fixture = *state;
    static const DogType *interface;
    interface = fixture->shape;
    fixture->node->interfaces = &interface;
    fixture->node->interface_count = 1;
    DogMethod *wanted = give_method(fixture, fixture->shape, ">d", DOG_NONE);
    assert_module_refused(fixture, "it lacks the method 'area' of Shape");
    add_empty_function(fixture, "n>d", DOG_FUNCTION_METHOD);
    give_method(fixture, fixture->node, ">d", 0);
    assert_module_accepted(fixture);
    wanted->signature = module_signature(fixture, ">i");
    assert_module_refused(fixture, "it lacks the method 'area' of Shape");
    interface = fixture->hero;
    assert_module_refused(fixture, "it cannot implement Hero");
}

static void each_file_has_its_own_variables(void **state) {
    ModuleFixture *fixture = *state;
    fixture->module.files[fixture->module.file_count++] = fixture->module.files[0];
    assert_module_refused(fixture, "has no variables of its own");
    fixture->module.files[1].variables = fixture->hero;
    assert_module_refused(fixture, "has no variables of its own");
    fixture->module.files[1].variables = module_declare(fixture, DOG_TYPE_VARIABLES, "other", "");
    assert_module_accepted(fixture);
    fixture->module.file_count = 1;
    assert_module_refused(fixture, "the variables 'other' belong to no file");
    fixture->module.file_count = 0;
    assert_module_refused(fixture, "the module has no files");
}

static void the_entry_file_is_neither_linked_nor_inside_itself(void **state) {
    ModuleFixture *fixture = *state;
    fixture->module.files[0].is_linked = true;
    assert_module_refused(fixture, "cannot be run");
    fixture->module.files[0].is_linked = false;
    fixture->module.files[0].outer = 0;
    assert_module_refused(fixture, "is not inside an earlier one");
}

static void an_initialiser_takes_and_gives_nothing(void **state) {
    ModuleFixture *fixture = *state;
    fixture->module.files[0].initialiser = 0;
    assert_module_refused(fixture, "is not a fn()");
    add_empty_function(fixture, "", DOG_FUNCTION_INITIALISER);
    assert_module_accepted(fixture);
    fixture->function->type = module_signature(fixture, ">i");
    assert_module_refused(fixture, "is not a fn()");
    fixture->function->type = module_signature(fixture, "i");
    assert_module_refused(fixture, "an initialiser cannot take parameters");
}

static void a_constant_is_a_value_of_its_type(void **state) {
    ModuleFixture *fixture = *state;
    fixture->module.constants[4].integer = 2;
    assert_module_refused(fixture, "constant 4 is not a valid Color");
    fixture->module.constants[2].integer = -1;
    assert_module_refused(fixture, "constant 2 is not a valid bool");
    fixture->module.constants[0].type = fixture->node;
    assert_module_refused(fixture, "constant 0 is not a valid Node");
}

static void an_import_matches_a_built_in_or_suits_a_host(void **state) {
    ModuleFixture *fixture = *state;
    DogImport *import = &fixture->module.imports[fixture->module.import_count++];
    *import = (DogImport){"chr", module_signature(fixture, "i>s"), false};
    assert_module_accepted(fixture);
    import->type = module_signature(fixture, "i>i");
    assert_module_refused(fixture, "there can be no built-in 'chr' of type fn(int) -> int");
    import->is_extern = true;
    assert_module_accepted(fixture);
    import->type = module_signature(fixture, "~");
    assert_module_refused(fixture, "there can be no extern 'chr'");
    import->type = &dog_type_int;
    assert_module_refused(fixture, "there can be no extern 'chr'");
}

static void a_function_has_a_signature_that_suits_its_kind(void **state) {
    ModuleFixture *fixture = *state;
    add_empty_function(fixture, "v", DOG_FUNCTION_PLAIN);
    assert_module_refused(fixture, "only a handler takes a file's variables");
    fixture->function->kind = DOG_FUNCTION_TEST;
    assert_module_refused(fixture, "a test must be a fn()");
    fixture->function->kind = DOG_FUNCTION_METHOD;
    fixture->function->type = module_signature(fixture, "");
    assert_module_refused(fixture, "it has no receiver");
    fixture->function->file = 1;
    assert_module_refused(fixture, "its file does not exist");
    fixture->function->type = &dog_type_int;
    assert_module_refused(fixture, "it has no function type");
}

static void a_small_module_cannot_ask_for_much_work(void **state) {
    ModuleFixture *fixture = *state;
    widen_pair(fixture);
    wrap_pair(fixture, 5000);
    assert_module_refused(fixture, "takes too long for a module of its size");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        MODULE_TEST(a_struct_cannot_contain_itself),
        MODULE_TEST(a_record_has_at_most_the_slot_limit),
        MODULE_TEST(types_nest_to_the_depth_limit),
        MODULE_TEST(structs_nest_without_using_the_c_stack),
        MODULE_TEST(a_table_needs_a_key_type),
        MODULE_TEST(an_enum_has_at_least_one_name),
        MODULE_TEST(no_value_is_a_kind_of_error),
        MODULE_TEST(cells_and_variables_stand_inside_nothing),
        MODULE_TEST(only_props_have_table_properties),
        MODULE_TEST(only_a_file_has_lets),
        MODULE_TEST(a_kind_has_only_its_own_members),
        MODULE_TEST(a_handler_takes_its_set_and_its_property),
        MODULE_TEST(a_method_is_a_function_of_its_receiver),
        MODULE_TEST(a_class_has_the_methods_of_its_interfaces),
        MODULE_TEST(each_file_has_its_own_variables),
        MODULE_TEST(the_entry_file_is_neither_linked_nor_inside_itself),
        MODULE_TEST(an_initialiser_takes_and_gives_nothing),
        MODULE_TEST(a_constant_is_a_value_of_its_type),
        MODULE_TEST(an_import_matches_a_built_in_or_suits_a_host),
        MODULE_TEST(a_function_has_a_signature_that_suits_its_kind),
        MODULE_TEST(a_small_module_cannot_ask_for_much_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
