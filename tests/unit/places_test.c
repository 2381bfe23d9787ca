// tests/unit/places_test.c: every arithmetic operation, at every type, with its result and its
// operands in every mix of places, is selected as one instruction and computes the right value.
#include "tests/unit/compile_fixture.h"

// `expression` names its operands B and C.
typedef struct Row {
    DogOp op;
    const char *expression, *left, *right, *expected;
} Row;

#define BIG "100000000000000000007"

// clang-format off
#define COMPARISONS(TYPE, low, high)                                                               \
    {DOG_OP_EQ_##TYPE, "B == C", low, low, "true"}, {DOG_OP_EQ_##TYPE, "B == C", low, high, "false"}, \
    {DOG_OP_NE_##TYPE, "B != C", low, high, "true"}, {DOG_OP_NE_##TYPE, "B != C", low, low, "false"}, \
    {DOG_OP_LT_##TYPE, "B < C", low, high, "true"}, {DOG_OP_LT_##TYPE, "B < C", low, low, "false"},   \
    {DOG_OP_LE_##TYPE, "B <= C", low, low, "true"}, {DOG_OP_LE_##TYPE, "B <= C", high, low, "false"}

static const Row rows[] = {
    {DOG_OP_ADD_INT, "B + C", "-47", "5", "-42"},
    {DOG_OP_SUB_INT, "B - C", "-47", "5", "-52"},
    {DOG_OP_MUL_INT, "B * C", "-47", "5", "-235"},
    {DOG_OP_DIV_INT, "B / C", "-47", "5", "-9"},
    {DOG_OP_MOD_INT, "B % C", "-47", "5", "-2"},
    {DOG_OP_ADD_WRAP_INT, "B +% C", "9223372036854775807", "2", "-9223372036854775807"},
    {DOG_OP_SUB_WRAP_INT, "B -% C", "-9223372036854775807", "2", "9223372036854775807"},
    {DOG_OP_MUL_WRAP_INT, "B *% C", "9223372036854775807", "2", "-2"},
    {DOG_OP_AND_INT, "B & C", "12", "10", "8"},
    {DOG_OP_OR_INT, "B | C", "12", "10", "14"},
    {DOG_OP_XOR_INT, "B ^ C", "12", "10", "6"},
    {DOG_OP_SHL_INT, "B << C", "-47", "2", "-188"},
    {DOG_OP_SHR_INT, "B >> C", "-47", "2", "-12"},
    {DOG_OP_USHR_INT, "B >>> C", "-47", "60", "15"},
    {DOG_OP_MIN_INT, "min(B, C)", "5", "-47", "-47"},
    {DOG_OP_MAX_INT, "max(B, C)", "-47", "5", "5"},
    {DOG_OP_NEG_INT, "-B", "47", NULL, "-47"},
    {DOG_OP_ABS_INT, "abs(B)", "-47", NULL, "47"},
    {DOG_OP_NOT_INT, "~B", "47", NULL, "-48"},

    {DOG_OP_ADD_INT128, "B + C", BIG, "-9", "99999999999999999998"},
    {DOG_OP_SUB_INT128, "B - C", BIG, "-9", "100000000000000000016"},
    {DOG_OP_MUL_INT128, "B * C", BIG, "-9", "-900000000000000000063"},
    {DOG_OP_DIV_INT128, "B / C", BIG, "-9", "-11111111111111111111"},
    {DOG_OP_MOD_INT128, "B % C", BIG, "-9", "8"},
    {DOG_OP_ADD_WRAP_INT128, "B +% C", "170141183460469231731687303715884105727", "2",
     "-170141183460469231731687303715884105727"},
    {DOG_OP_SUB_WRAP_INT128, "B -% C", "-170141183460469231731687303715884105727", "2",
     "170141183460469231731687303715884105727"},
    {DOG_OP_MUL_WRAP_INT128, "B *% C", "170141183460469231731687303715884105727", "2", "-2"},
    {DOG_OP_AND_INT128, "B & C", BIG, "-2", "100000000000000000006"},
    {DOG_OP_OR_INT128, "B | C", BIG, "9", "100000000000000000015"},
    {DOG_OP_XOR_INT128, "B ^ C", BIG, "-1", "-100000000000000000008"},
    {DOG_OP_SHL_INT128, "B << C", BIG, "2", "400000000000000000028"},
    {DOG_OP_SHR_INT128, "B >> C", "-" BIG, "2", "-25000000000000000002"},
    {DOG_OP_USHR_INT128, "B >>> C", "-" BIG, "124", "15"},
    {DOG_OP_MIN_INT128, "min(B, C)", BIG, "-9", "-9"},
    {DOG_OP_MAX_INT128, "max(B, C)", "-9", BIG, BIG},
    {DOG_OP_NEG_INT128, "-B", BIG, NULL, "-" BIG},
    {DOG_OP_ABS_INT128, "abs(B)", "-" BIG, NULL, BIG},
    {DOG_OP_NOT_INT128, "~B", BIG, NULL, "-100000000000000000008"},

    {DOG_OP_ADD_DOUBLE, "B + C", "-7.5", "2.0", "-5.5"},
    {DOG_OP_SUB_DOUBLE, "B - C", "-7.5", "2.0", "-9.5"},
    {DOG_OP_MUL_DOUBLE, "B * C", "-7.5", "2.0", "-15.0"},
    {DOG_OP_DIV_DOUBLE, "B / C", "-7.5", "2.0", "-3.75"},
    {DOG_OP_MOD_DOUBLE, "B % C", "-7.5", "2.0", "-1.5"},
    {DOG_OP_MIN_DOUBLE, "min(B, C)", "2.0", "-7.5", "-7.5"},
    {DOG_OP_MAX_DOUBLE, "max(B, C)", "-7.5", "2.0", "2.0"},
    {DOG_OP_NEG_DOUBLE, "-B", "7.5", NULL, "-7.5"},
    {DOG_OP_ABS_DOUBLE, "abs(B)", "-7.5", NULL, "7.5"},
    {DOG_OP_SQRT_DOUBLE, "math.sqrt(B)", "6.25", NULL, "2.5"},

    {DOG_OP_NOT_BOOL, "!B", "false", NULL, "true"},
    {DOG_OP_NOT_BOOL, "!B", "true", NULL, "false"},
    {DOG_OP_INT_TO_INT128, "int128(B)", "-47", NULL, "-47"},
    {DOG_OP_INT_TO_DOUBLE, "double(B)", "-47", NULL, "-47.0"},
    {DOG_OP_INT128_TO_INT, "int(B)", "-47", NULL, "-47"},
    {DOG_OP_INT128_TO_DOUBLE, "double(B)", BIG, NULL, "1e+20"},
    {DOG_OP_DOUBLE_TO_INT, "int(B)", "-7.5", NULL, "-7"},
    {DOG_OP_DOUBLE_TO_INT128, "int128(B)", "1e20", NULL, "100000000000000000000"},

    COMPARISONS(INT, "-47", "5"),
    COMPARISONS(INT128, "-9", BIG),
    COMPARISONS(DOUBLE, "-7.5", "2.0"),
    COMPARISONS(STRING, "\"ab\"", "\"b\""),
};
// clang-format on

// A variable in each place is this prefix and then a, b or c. Only an operand can be a constant.
static const char *const prefixes[] = {
    [DOG_PLACE_REGISTER] = "r",     [DOG_PLACE_OUTPUT] = "o", [DOG_PLACE_BOUND] = "",
    [DOG_PLACE_THROUGH] = "other.", [DOG_PLACE_FILE] = "f",   [DOG_PLACE_CONSTANT] = "k",
};

enum { RESULT_PLACES = DOG_PLACE_CONSTANT, OPERAND_PLACES = DOG_PLACE_CONSTANT + 1 };

static uint32_t mix_count(const Row *row) {
    return RESULT_PLACES * OPERAND_PLACES * (row->right == NULL ? 1 : OPERAND_PLACES);
}

static DogPlace place_in(uint32_t mix, uint32_t operand) {
    if (operand == 0) return mix % RESULT_PLACES;
    mix /= RESULT_PLACES;
    return operand == 1 ? mix % OPERAND_PLACES : mix / OPERAND_PLACES;
}

// Of the result, then of each operand. A unary operation's unused c is like its b.
static const char *type_name(const Row *row, uint32_t operand) {
    const char *letters = dog_operations[row->op].operands;
    char letter = letters[operand == 0 ? 0 : 2];
    if (operand == 2 && row->right != NULL) letter = letters[3];
    switch (letter) {
    case 'i': return "int";
    case 'w': return "int128";
    case 'd': return "double";
    case 's': return "string";
    default: return "bool";
    }
}

static void write_method(DogBuffer *out, const Row *row, uint32_t mix) {
    const char *result = prefixes[place_in(mix, 0)];
    dog_buffer_format(out, "fn mix%u(rb: %s, rc: %s, other: Set) -> (oa: %s, ob: %s, oc: %s) {\n",
                      mix, type_name(row, 1), type_name(row, 2), type_name(row, 0),
                      type_name(row, 1), type_name(row, 2));
    dog_buffer_format(out, "ob = rb; oc = rc; var ra = oa; fa = oa; %sa = ", result);
    for (const char *at = row->expression; *at != '\0'; at++) {
        if (*at == 'B' || *at == 'C') {
            dog_buffer_format(out, "%s%c", prefixes[place_in(mix, *at - 'A')], *at - 'A' + 'a');
        } else {
            dog_buffer_add_byte(out, *at);
        }
    }
    dog_buffer_format(out, ";\nprint(%sa);\n}\n", result);
}

static void write_variables(DogBuffer *out, const Row *row, const char *start) {
    dog_buffer_format(out, "%sb: %s = %s; %sc: %s = %s;\n", start, type_name(row, 1), row->left,
                      start, type_name(row, 2), row->right == NULL ? row->left : row->right);
}

static DogBuffer program_for(const Row *row) {
    DogBuffer out = dog_buffer_new(dog_allocator_default());
    dog_buffer_format(&out, "import math;\nvar fa: %s;\n", type_name(row, 0));
    write_variables(&out, row, "var f");
    write_variables(&out, row, "const k");
    dog_buffer_format(&out, "pub props Set {\na: %s;\n", type_name(row, 0));
    write_variables(&out, row, "");
    for (uint32_t mix = 0; mix < mix_count(row); mix++) write_method(&out, row, mix);
    dog_buffer_add_string(&out, "}\nfn main() {\n");
    for (uint32_t mix = 0; mix < mix_count(row); mix++) {
        dog_buffer_format(&out, "Set().mix%u(kb, kc, Set());\n", mix);
    }
    dog_buffer_add_string(&out, "}\n");
    return out;
}

static bool has_instruction(const DogFunction *function, DogOp op, uint32_t mix) {
    for (uint32_t i = 0; i < function->instruction_count; i++) {
        const DogInstruction *instruction = &function->instructions[i];
        bool matches = instruction->op == op;
        for (uint32_t j = 0; matches && j < instruction->operand_count; j++) {
            matches = instruction->operands[j].place == place_in(mix, j);
        }
        if (matches) return true;
    }
    return false;
}

// An operation on constants alone may have been worked out already.
static void assert_each_mix_is_selected(const DogModule *module, const Row *row) {
    for (uint32_t mix = 0; mix < mix_count(row); mix++) {
        uint32_t last = row->right == NULL ? 1 : 2;
        if (place_in(mix, 1) == DOG_PLACE_CONSTANT && place_in(mix, last) == DOG_PLACE_CONSTANT) {
            continue;
        }
        char name[32];
        snprintf(name, sizeof name, "Set.mix%u", mix);
        if (!has_instruction(function_named(module, name), row->op, mix)) {
            fail_msg("%s of '%s' on %s is not one instruction", name, row->expression,
                     type_name(row, 1));
        }
    }
}

static void assert_each_mix_computes(DogModule *module, const Row *row) {
    DogBuffer output = run_module(module);
    const char *line = dog_buffer_string(&output);
    size_t length = strlen(row->expected);
    for (uint32_t mix = 0; mix < mix_count(row); mix++, line += length + 1) {
        if (strncmp(line, row->expected, length) != 0 || line[length] != '\n') {
            fail_msg("mix%u of '%s' on %s gives %.*s, not %s", mix, row->expression,
                     type_name(row, 1), (int)strcspn(line, "\n"), line, row->expected);
        }
    }
    dog_buffer_free(&output);
}

static void check_rows(bool optimises) {
    for (size_t i = 0; i < DOG_COUNT(rows); i++) {
        DogBuffer source = program_for(&rows[i]);
        DogModule *module = compile_module(dog_buffer_string(&source), optimises);
        if (!optimises) assert_each_mix_is_selected(module, &rows[i]);
        assert_each_mix_computes(module, &rows[i]);
        dog_release_module(module);
        dog_buffer_free(&source);
    }
}

static void every_mix_is_one_instruction_that_gives_the_right_value(void **) { check_rows(false); }

static void the_optimiser_changes_no_value(void **) { check_rows(true); }

static void the_rows_cover_every_operation_that_takes_any_place(void **) {
    bool covered[DOG_OP_COUNT] = {[DOG_OP_MOVE] = true};
    for (size_t i = 0; i < DOG_COUNT(rows); i++) covered[rows[i].op] = true;
    for (int op = 0; op < DOG_OP_COUNT; op++) {
        assert_int_equal(covered[op], dog_operations[op].forms <= DOG_FORMS_COMPARISON);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_mix_is_one_instruction_that_gives_the_right_value),
        cmocka_unit_test(the_optimiser_changes_no_value),
        cmocka_unit_test(the_rows_cover_every_operation_that_takes_any_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
