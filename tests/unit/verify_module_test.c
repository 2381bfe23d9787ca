// tests/unit/verify_module_test.c: the verifier's rules for types, files, constants and imports.
#include "tests/unit/module_fixture.h"

static DogMethod *give_method(ModuleFixture *m, DogType *type, const char *signature,
                              uint32_t function) {
    DogMethod *methods = DOG_NEW_ARRAY(&m->arena, DogMethod, 2);
    methods[0] = methods[1] = (DogMethod){"area", module_signature(m, signature), function};
    type->methods = methods;
    type->method_count = 1;
    return methods;
}

static void add_empty_function(ModuleFixture *m, const char *signature, DogFunctionKind kind) {
    module_function(m, "f", signature)->kind = kind;
    module_emit(m, DOG_OP_JUMP, "L0");
}

static void a_struct_cannot_contain_itself(void **state) {
    ModuleFixture *m = *state;
    module_field(m->pair, 1)->type = m->pair;
    assert_module_refused(m, "type 'Pair': it contains itself");
    module_field(m->pair, 1)->type = dog_type_optional(m->types, m->pair);
    assert_module_refused(m, "it contains itself");
    module_field(m->pair, 1)->type = dog_type_array(m->types, m->pair);
    assert_module_accepted(m);
}

static void a_record_has_at_most_the_slot_limit(void **state) {
    ModuleFixture *m = *state;
    for (int i = 0; i < 3; i++)
        m->pair = module_declare(m, DOG_TYPE_STRUCT, "Wide", "pppppppppppppppppppppppp");
    DogType *widest = module_declare(m, DOG_TYPE_CLASS, "Widest", "ppi");
    assert_module_accepted(m);
    module_field(widest, 2)->type = m->pair;
    assert_module_refused(m, "needs more than 65000 slots");
}

static void types_nest_to_the_depth_limit(void **state) {
    ModuleFixture *m = *state;
    const DogType *type = &dog_type_int;
    for (int i = 0; i < DOG_TYPE_DEPTH_LIMIT; i++) type = dog_type_array(m->types, type);
    module_keep(m, type);
    assert_module_accepted(m);
    module_keep(m, dog_type_array(m->types, type));
    assert_module_refused(m, "nested too deeply");
}

static void structs_nest_without_using_the_c_stack(void **state) {
    ModuleFixture *m = *state;
    for (int i = 0; i < 50000; i++) {
        m->module.type_count = 0;
        m->pair = module_declare(m, DOG_TYPE_STRUCT, "Deep", "p");
    }
    assert_module_accepted(m);
}

static void a_table_needs_a_key_type(void **state) {
    ModuleFixture *m = *state;
    module_keep(m, dog_type_table(m->types, m->pair, &dog_type_int));
    assert_module_accepted(m);
    module_field(m->pair, 1)->type = &dog_type_double;
    assert_module_refused(m, "Pair cannot be a key");
}

static void an_enum_has_a_name(void **state) {
    ModuleFixture *m = *state;
    m->color->field_count = 0;
    assert_module_refused(m, "it has no names");
}

static void no_value_is_a_kind_of_error(void **state) {
    ModuleFixture *m = *state;
    module_keep(m, dog_type_array(m->types, &dog_type_error_kinds[0]));
    assert_module_refused(m, "a kind of error stands as the type of a value");
}

static void cells_and_variables_stand_inside_nothing(void **state) {
    ModuleFixture *m = *state;
    module_field(m->node, 1)->type = dog_type_cell(m->types, &dog_type_int);
    assert_module_refused(m, "it cannot hold a Cell[int]");
    module_field(m->node, 1)->type = dog_type_optional(m->types, m->variables);
    assert_module_refused(m, "it cannot hold a main");
    module_field(m->node, 1)->type = module_signature(m, "iv");
    assert_module_refused(m, "it cannot hold a main");
    module_field(m->node, 1)->type = module_signature(m, ">v");
    assert_module_refused(m, "it cannot hold a main");
}

static void only_props_have_table_properties(void **state) {
    ModuleFixture *m = *state;
    module_field(m->hero, 0)->is_table = true;
    assert_module_refused(m, "'hp' cannot be a table property");
    module_field(m->hero, 0)->is_table = false;
    module_field(module_declare(m, DOG_TYPE_CLASS, "Box", "m"), 0)->is_table = true;
    assert_module_refused(m, "'a' cannot be a table property");
}

static void only_a_file_has_lets(void **state) {
    ModuleFixture *m = *state;
    module_field(m->hero, 0)->is_let = true;
    assert_module_refused(m, "'hp' cannot be a let");
}

static void a_kind_has_only_its_own_members(void **state) {
    ModuleFixture *m = *state;
    m->shape->fields = m->color->fields;
    m->shape->field_count = 1;
    assert_module_refused(m, "it cannot have such members");
}

static void a_handler_takes_its_set_and_its_property(void **state) {
    ModuleFixture *m = *state;
    static const uint32_t first = 0;
    add_empty_function(m, "hii", DOG_FUNCTION_HANDLER);
    module_field(m->hero, 0)->handlers = &first;
    module_field(m->hero, 0)->handler_count = 1;
    assert_module_accepted(m);
    const char *const wrong[] = {"hi", "hid", "nii", "~hii", "hii>i"};
    for (size_t i = 0; i < DOG_COUNT(wrong); i++) {
        m->function->type = module_signature(m, wrong[i]);
        assert_module_refused(m, "function 0 cannot be a handler of 'hp'");
    }
}

static void a_method_is_a_function_of_its_receiver(void **state) {
    ModuleFixture *m = *state;
    add_empty_function(m, "ni>d", DOG_FUNCTION_METHOD);
    DogMethod *method = give_method(m, m->node, "i>d", 0);
    assert_module_accepted(m);
    m->node->method_count = 2;
    assert_module_refused(m, "two methods are named 'area'");
    method->signature = module_signature(m, ">d");
    assert_module_refused(m, "function 0 cannot be its method 'area'");
    method->function = DOG_NONE;
    assert_module_refused(m, "cannot be its method 'area'");
    method->signature = &dog_type_int;
    assert_module_refused(m, "does not have a function type");
}

static void a_class_has_the_methods_of_its_interfaces(void **state) {
    ModuleFixture *m = *state;
    const DogType *interface = m->shape;
    m->node->interfaces = &interface;
    m->node->interface_count = 1;
    DogMethod *wanted = give_method(m, m->shape, ">d", DOG_NONE);
    assert_module_refused(m, "it lacks the method 'area' of Shape");
    add_empty_function(m, "n>d", DOG_FUNCTION_METHOD);
    give_method(m, m->node, ">d", 0);
    assert_module_accepted(m);
    wanted->signature = module_signature(m, ">i");
    assert_module_refused(m, "it lacks the method 'area' of Shape");
    interface = m->hero;
    assert_module_refused(m, "it cannot implement Hero");
}

static void each_file_has_its_own_variables(void **state) {
    ModuleFixture *m = *state;
    m->module.files[m->module.file_count++] = m->module.files[0];
    assert_module_refused(m, "has no variables of its own");
    m->module.files[1].variables = m->hero;
    assert_module_refused(m, "has no variables of its own");
    m->module.files[1].variables = module_declare(m, DOG_TYPE_VARIABLES, "other", "");
    assert_module_accepted(m);
    m->module.file_count = 1;
    assert_module_refused(m, "the variables 'other' belong to no file");
    m->module.file_count = 0;
    assert_module_refused(m, "the module has no files");
}

static void the_entry_file_is_neither_linked_nor_inside_itself(void **state) {
    ModuleFixture *m = *state;
    m->module.files[0].is_linked = true;
    assert_module_refused(m, "cannot be run");
    m->module.files[0].is_linked = false;
    m->module.files[0].outer = 0;
    assert_module_refused(m, "is not inside an earlier one");
}

static void an_initialiser_takes_and_gives_nothing(void **state) {
    ModuleFixture *m = *state;
    m->module.files[0].initialiser = 0;
    assert_module_refused(m, "is not a fn()");
    add_empty_function(m, "", DOG_FUNCTION_INITIALISER);
    assert_module_accepted(m);
    m->function->type = module_signature(m, ">i");
    assert_module_refused(m, "is not a fn()");
    m->function->type = module_signature(m, "i");
    assert_module_refused(m, "an initialiser cannot take parameters");
}

static void a_constant_is_a_value_of_its_type(void **state) {
    ModuleFixture *m = *state;
    m->module.constants[4].integer = 2;
    assert_module_refused(m, "constant 4 is not a valid Color");
    m->module.constants[2].integer = -1;
    assert_module_refused(m, "constant 2 is not a valid bool");
    m->module.constants[0].type = m->node;
    assert_module_refused(m, "constant 0 is not a valid Node");
}

static void an_import_matches_a_built_in_or_suits_a_host(void **state) {
    ModuleFixture *m = *state;
    DogImport *import = &m->module.imports[m->module.import_count++];
    *import = (DogImport){"chr", module_signature(m, "i>s"), false};
    assert_module_accepted(m);
    import->type = module_signature(m, "i>i");
    assert_module_refused(m, "there can be no built-in 'chr' of type fn(int) -> int");
    import->is_extern = true;
    assert_module_accepted(m);
    import->type = module_signature(m, "~");
    assert_module_refused(m, "there can be no extern 'chr'");
    import->type = &dog_type_int;
    assert_module_refused(m, "there can be no extern 'chr'");
}

static void a_function_has_a_signature_that_suits_its_kind(void **state) {
    ModuleFixture *m = *state;
    add_empty_function(m, "v", DOG_FUNCTION_PLAIN);
    assert_module_refused(m, "only a handler takes a file's variables");
    m->function->kind = DOG_FUNCTION_TEST;
    assert_module_refused(m, "a test must be a fn()");
    m->function->kind = DOG_FUNCTION_METHOD;
    m->function->type = module_signature(m, "");
    assert_module_refused(m, "it has no receiver");
    m->function->file = 1;
    assert_module_refused(m, "its file does not exist");
    m->function->type = &dog_type_int;
    assert_module_refused(m, "it has no function type");
}

static void a_small_module_cannot_ask_for_much_work(void **state) {
    ModuleFixture *m = *state;
    for (int i = 0; i < 3; i++)
        m->pair = module_declare(m, DOG_TYPE_STRUCT, "Wide", "pppppppppppppppppppppppp");
    for (int i = 0; i < 5000; i++) {
        m->module.type_count = 0;
        m->pair = module_declare(m, DOG_TYPE_STRUCT, "Copy", "p");
    }
    assert_module_refused(m, "takes too long for a module of its size");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        MODULE_TEST(a_struct_cannot_contain_itself),
        MODULE_TEST(a_record_has_at_most_the_slot_limit),
        MODULE_TEST(types_nest_to_the_depth_limit),
        MODULE_TEST(structs_nest_without_using_the_c_stack),
        MODULE_TEST(a_table_needs_a_key_type),
        MODULE_TEST(an_enum_has_a_name),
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
