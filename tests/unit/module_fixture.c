// tests/unit/module_fixture.c: a small assembler. Every list has the same fixed room.
#include "tests/unit/module_fixture.h"

#include <stdlib.h>

enum { ROOM = 32, FRAME_SIZE = 8 };

#define NEW_LIST(fixture, Type) DOG_NEW_ARRAY(&(fixture)->arena, Type, ROOM)

const DogType *module_type(ModuleFixture *fixture, char letter) {
    switch (letter) {
    case 'a': return dog_type_array(fixture->types, &dog_type_int);
    case 'm': return dog_type_table(fixture->types, &dog_type_string, &dog_type_int);
    case 'o': return dog_type_optional(fixture->types, fixture->node);
    case 'c': return fixture->color;
    case 'p': return fixture->pair;
    case 'n': return fixture->node;
    case 'h': return fixture->hero;
    case 'f': return fixture->shape;
    case 'v': return fixture->variables;
    default: return dog_operation_letter_type(letter);
    }
}

const DogType *module_signature(ModuleFixture *fixture, const char *letters) {
    const DogType **parameters = NEW_LIST(fixture, const DogType *);
    const DogType **results = NEW_LIST(fixture, const DogType *);
    DogSignature signature = {
        .parameters = parameters, .results = results, .yields = *letters == '~'};
    for (letters += signature.yields; *letters != '\0' && *letters != '>'; letters++) {
        parameters[signature.parameter_count++] = module_type(fixture, *letters);
    }
    for (letters += *letters == '>'; *letters != '\0'; letters++) {
        results[signature.result_count++] = module_type(fixture, *letters);
    }
    return dog_type_function(fixture->types, &signature);
}

void module_keep(ModuleFixture *fixture, const DogType *type) {
    fixture->module.types[fixture->module.type_count++] = type;
}

DogField *module_field(const DogType *type, uint32_t field) {
    return (DogField *)&type->fields[field];
}

static void add_fields(ModuleFixture *fixture, DogType *type, const char *letters) {
    DogField *fields = NEW_LIST(fixture, DogField);
    uint32_t count = 0;
    for (; letters[count] != '\0'; count++) {
        fields[count].name = dog_arena_format(&fixture->arena, "%c", 'a' + count);
        fields[count].type = module_type(fixture, letters[count]);
    }
    type->fields = fields;
    type->field_count = count;
    if (type->kind >= DOG_TYPE_STRUCT && type->kind <= DOG_TYPE_VARIABLES) {
        assert_true(dog_type_lay_out(fixture->types, type, fields, count));
    }
}

DogType *module_declare(ModuleFixture *fixture, DogTypeKind kind, const char *name,
                        const char *fields) {
    DogType *type = dog_type_declare(fixture->types, kind, "main", name);
    add_fields(fixture, type, fields);
    module_keep(fixture, type);
    return type;
}

static DogType *name_fields(DogType *type, const char *first, const char *second) {
    module_field(type, 0)->name = first;
    module_field(type, 1)->name = second;
    return type;
}

static void declare_types(ModuleFixture *fixture) {
    fixture->color =
        name_fields(module_declare(fixture, DOG_TYPE_ENUM, "Color", "ii"), "Red", "Green");
    fixture->pair =
        name_fields(module_declare(fixture, DOG_TYPE_STRUCT, "Pair", "si"), "name", "number");
    fixture->node = module_declare(fixture, DOG_TYPE_CLASS, "Node", "");
    add_fields(fixture, fixture->node, "oi");
    name_fields(fixture->node, "next", "number");
    fixture->hero = name_fields(module_declare(fixture, DOG_TYPE_PROPS, "Hero", "im"), "hp", "bag");
    module_field(fixture->hero, 1)->is_table = true;
    fixture->shape = module_declare(fixture, DOG_TYPE_INTERFACE, "Shape", "");
    fixture->variables =
        name_fields(module_declare(fixture, DOG_TYPE_VARIABLES, "main", "ii"), "turn", "limit");
    module_field(fixture->variables, 1)->is_let = true;
}

int module_fixture_set_up(void **state) {
    ModuleFixture *fixture = *state = test_calloc(1, sizeof *fixture);
    DogModule *module = &fixture->module;
    dog_arena_init(&fixture->arena, dog_allocator_default());
    fixture->bytes = fixture->reason = dog_buffer_new(dog_allocator_default());
    fixture->types = &module->type_table;
    dog_type_table_init(fixture->types, &fixture->arena, sizeof(DogType));
    module->types = NEW_LIST(fixture, const DogType *);
    module->files = NEW_LIST(fixture, DogFile);
    module->constants = NEW_LIST(fixture, DogConstant);
    module->imports = NEW_LIST(fixture, DogImport);
    module->functions = NEW_LIST(fixture, DogFunction);
    declare_types(fixture);
    module->files[module->file_count++] = (DogFile){.name = "main",
                                                    .path = "main.dog",
                                                    .variables = fixture->variables,
                                                    .initialiser = DOG_NONE,
                                                    .outer = DOG_NONE};
    const DogConstant constants[] = {
        {&dog_type_int, .integer = 1},  {&dog_type_string, .string = dog_text_of("text")},
        {&dog_type_bool, .integer = 1}, {&dog_type_double, .real = 2.5},
        {fixture->color, .integer = 1},
    };
    memcpy(module->constants, constants, sizeof constants);
    module->constant_count = DOG_COUNT(constants);
    return 0;
}

int module_fixture_tear_down(void **state) {
    ModuleFixture *fixture = *state;
    dog_module_free(fixture->loaded);
    dog_buffer_free(&fixture->bytes);
    dog_buffer_free(&fixture->reason);
    dog_arena_free(&fixture->arena);
    test_free(fixture);
    return 0;
}

DogFunction *module_function(ModuleFixture *fixture, const char *name, const char *signature) {
    fixture->handler = DOG_NONE;
    fixture->function = &fixture->module.functions[fixture->module.function_count++];
    *fixture->function = (DogFunction){
        .name = name,
        .line = 1,
        .type = module_signature(fixture, signature),
        .parameter_names = NEW_LIST(fixture, const char *),
        .result_names = NEW_LIST(fixture, const char *),
        .frame_size = FRAME_SIZE,
        .instructions = NEW_LIST(fixture, DogInstruction),
        .variables = NEW_LIST(fixture, DogVariable),
        .unit_count = 1,
        .units = NEW_LIST(fixture, DogUnit),
        .stretch_count = 1,
        .stretches = NEW_LIST(fixture, DogStretch),
        .labels = NEW_LIST(fixture, DogLabel),
        .inlined = NEW_LIST(fixture, DogInlinedCall),
    };
    return fixture->function;
}

static uint32_t read_number(const char **text) {
    char *end;
    uint32_t number = (uint32_t)strtoul(*text, &end, 10);
    *text = end;
    return number;
}

static DogOperand read_operand(const char **text) {
    static const char places[] = "ROATFKL";
    DogOperand operand = {.place = (DogPlace)(strchr(places, *(*text)++) - places)};
    operand.index = read_number(text);
    if (**text == '/') {
        ++*text;
        operand.base = read_number(text);
    }
    return operand;
}

DogInstruction *module_emit(ModuleFixture *fixture, DogOp op, const char *operands) {
    DogFunction *function = fixture->function;
    DogInstruction *instruction = &function->instructions[function->instruction_count++];
    *instruction = (DogInstruction){.op = op,
                                    .operands = NEW_LIST(fixture, DogOperand),
                                    .handler = fixture->handler,
                                    .line = 1,
                                    .inlined = DOG_NONE};
    while (*operands != '\0') {
        if (*operands == '=') instruction->result_count = instruction->operand_count;
        if (*operands == '=' || *operands == ' ') {
            operands++;
        } else {
            instruction->operands[instruction->operand_count++] = read_operand(&operands);
        }
    }
    return instruction;
}

DogInstruction *module_emit_typed(ModuleFixture *fixture, DogOp op, char type,
                                  const char *operands) {
    DogInstruction *instruction = module_emit(fixture, op, operands);
    instruction->type = module_type(fixture, type);
    return instruction;
}

DogVariable *module_variable(ModuleFixture *fixture, const char *name, char type, const char *place,
                             const char *ranges) {
    DogOperand home = read_operand(&place);
    DogVariable *variable = &fixture->function->variables[fixture->function->variable_count++];
    *variable = (DogVariable){.name = name,
                              .type = module_type(fixture, type),
                              .place = home.place,
                              .slot = home.index,
                              .inlined = DOG_NONE,
                              .ranges = NEW_LIST(fixture, DogRange)};
    while (*ranges != '\0') {
        DogRange *range = &variable->ranges[variable->range_count++];
        range->start = read_number(&ranges);
        ranges++;
        range->end = read_number(&ranges);
    }
    return variable;
}

// Goes on in this unit from the next instruction.
static void start_stretch(ModuleFixture *fixture, uint32_t unit) {
    DogFunction *function = fixture->function;
    function->stretches[function->stretch_count++] =
        (DogStretch){function->instruction_count, unit};
}

void module_unit(ModuleFixture *fixture, DogUnitKind kind, uint32_t slot) {
    start_stretch(fixture, fixture->function->unit_count);
    fixture->function->units[fixture->function->unit_count++] = (DogUnit){kind, slot, 1};
}

void module_label(ModuleFixture *fixture, const char *name, bool is_interrupt) {
    DogFunction *function = fixture->function;
    function->labels[function->label_count++] =
        (DogLabel){name, function->instruction_count, is_interrupt};
}

void module_write(ModuleFixture *fixture) {
    fixture->bytes.length = 0;
    dog_module_write(&fixture->module, &fixture->arena, &fixture->bytes);
}

DogStatus module_read(ModuleFixture *fixture, DogText bytes) {
    dog_module_free(fixture->loaded);
    fixture->reason.length = 0;
    return dog_module_read(dog_allocator_default(), bytes, &fixture->loaded, &fixture->reason);
}

void assert_module_accepted(ModuleFixture *fixture) {
    module_write(fixture);
    DogStatus status = module_read(fixture, dog_buffer_text(&fixture->bytes));
    assert_string_equal(dog_buffer_string(&fixture->reason), "");
    assert_int_equal(status, DOG_OK);
}

void assert_reason(ModuleFixture *fixture, const char *text) {
    assert_contains(dog_buffer_string(&fixture->reason), text);
}

void assert_module_refused(ModuleFixture *fixture, const char *text) {
    module_write(fixture);
    DogStatus status = module_read(fixture, dog_buffer_text(&fixture->bytes));
    assert_reason(fixture, text);
    assert_int_equal(status, DOG_REFUSED);
}

static void add_method(ModuleFixture *fixture) {
    DogFunction *function = module_function(fixture, "Hero.heal", "hp>i");
    function->kind = DOG_FUNCTION_METHOD;
    function->parameter_names[0] = "self";
    function->parameter_names[1] = "gift";
    module_emit(fixture, DOG_OP_ADD_INT, "A0 = A0 R2");
    module_emit(fixture, DOG_OP_ADD_INT, "O0 = A0 F0/0");
    module_emit(fixture, DOG_OP_RETURN, "")->line = 2;
    module_variable(fixture, "self", 'h', "R0", "0-2");
    module_variable(fixture, "gift", 'p', "R1", "0-1");
    module_variable(fixture, "", 'i', "O0", "2-3");
}

static void add_job(ModuleFixture *fixture) {
    DogFunction *function = module_function(fixture, "job", "~n");
    function->parameter_names[0] = "node";
    function->inlined[function->inlined_count++] = (DogInlinedCall){0, 2, DOG_NONE};
    module_emit(fixture, DOG_OP_PUSH_AND_GOTO, "L5")->handler = 3;
    module_emit(fixture, DOG_OP_YIELD, "");
    module_emit(fixture, DOG_OP_FN_ESCAPE, "L8");
    module_emit(fixture, DOG_OP_CATCH_ALL, "R1 =");
    module_emit(fixture, DOG_OP_THROW, "R1");
    module_unit(fixture, DOG_UNIT_BLOCK, 6);
    module_label(fixture, "work", false);
    module_emit_typed(fixture, DOG_OP_MOVE, 'i', "T1/0 = K0")->inlined = 0;
    module_emit(fixture, DOG_OP_RET_FAR, "");
    module_unit(fixture, DOG_UNIT_INTERRUPT, 7);
    module_label(fixture, "audit", true);
    module_emit(fixture, DOG_OP_INTERRUPT_RET, "");
    start_stretch(fixture, 0);
    module_emit(fixture, DOG_OP_CALL_HOST, "K1 K3 K4");
    module_emit(fixture, DOG_OP_RETURN, "");
    module_variable(fixture, "node", 'n', "R0", "0-8")->is_shared = true;
    module_variable(fixture, "e", 'e', "R1", "4-5");
}

void module_add_sample(ModuleFixture *fixture) {
    DogModule *module = &fixture->module;
    module->files[0].source = dog_text_of("first line\r\n\t second line\n");
    module->imports[module->import_count++] =
        (DogImport){"print", module_signature(fixture, "sdc"), false};
    add_method(fixture);
    add_job(fixture);
}
