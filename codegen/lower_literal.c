// codegen/lower_literal.c: arrays, tables, records, and strings with insertions.
//
// An instruction's inputs all wait in the frame at once, so a long literal is built in pieces.
#include "codegen/lower.h"

enum { MOST_SLOTS_AT_ONCE = 64 };

static DogIrOperand new_array(DogLowerer *lowerer, const DogExpression *node, DogInputs elements) {
    DogRecipe make = {.op = DOG_OP_NEW_ARRAY, .offset = node->offset, .type = node->type};
    return dog_build_value(&lowerer->build, &make, node->type, elements);
}

static void push_element(DogLowerer *lowerer, const DogExpression *node, DogIrOperand array,
                         const DogExpression *element) {
    DogIrOperand value = dog_lower_expression(lowerer, element);
    DogRecipe push = {.op = DOG_OP_PUSH_ARRAY, .offset = element->offset, .type = node->type};
    dog_build_effect(&lowerer->build, &push, DOG_INPUTS(array, value));
}

DogIrOperand dog_lower_array(DogLowerer *lowerer, const DogExpression *node) {
    uint32_t at_once = MOST_SLOTS_AT_ONCE / node->type->element->value.slot_count;
    if (at_once > node->operand_count) at_once = node->operand_count;
    DogIrOperand *first = dog_lower_new_operands(lowerer, at_once);
    for (uint32_t i = 0; i < at_once; i++) {
        first[i] = dog_lower_expression(lowerer, node->operands[i]);
    }
    DogIrOperand array = new_array(lowerer, node, (DogInputs){first, at_once});
    for (uint32_t i = at_once; i < node->operand_count; i++) {
        push_element(lowerer, node, array, node->operands[i]);
    }
    return array;
}

// Whether evaluating it once is as good as doing so any number of times, none included.
static bool is_steady(const DogExpression *value) {
    while (value->kind == DOG_EXPRESSION_RETYPE || value->kind == DOG_EXPRESSION_WRAP) {
        value = value->operands[0];
    }
    return value->kind == DOG_EXPRESSION_CONSTANT || value->kind == DOG_EXPRESSION_LOCAL;
}

DogIrOperand dog_lower_repeat(DogLowerer *lowerer, const DogExpression *node) {
    const DogExpression *element = node->operands[1];
    DogIrOperand count = dog_lower_expression(lowerer, node->operands[0]);
    DogRecipe check = {.op = DOG_OP_CHECK_COUNT, .offset = node->offset};
    dog_build_effect(&lowerer->build, &check, DOG_INPUTS(count));
    DogIrOperand array = new_array(lowerer, node, DOG_NO_INPUTS);
    if (is_steady(element)) {
        const DogType *types[] = {node->type, &dog_type_int, node->type->element};
        DogIrOperand inputs[] = {array, count, dog_lower_expression(lowerer, element)};
        DogSignature signature = {.parameter_count = DOG_COUNT(types), .parameters = types};
        dog_lower_host_call(lowerer, DOG_BUILTIN_array_resize, node->offset, signature, inputs);
    } else {
        DogCountedLoop loop = dog_lower_begin_count(lowerer, node->offset, count, NULL);
        push_element(lowerer, node, array, element);
        dog_lower_end_count(lowerer, &loop);
    }
    return array;
}

DogIrOperand dog_lower_table(DogLowerer *lowerer, const DogExpression *node) {
    DogRecipe recipe = {.op = DOG_OP_NEW_TABLE, .offset = node->offset, .type = node->type};
    DogIrOperand table = dog_build_value(&lowerer->build, &recipe, node->type, DOG_NO_INPUTS);
    recipe.op = DOG_OP_SET_TABLE;
    for (uint32_t i = 0; i < node->operand_count; i += 2) {
        DogIrOperand key = dog_lower_expression(lowerer, node->operands[i]);
        DogIrOperand value = dog_lower_expression(lowerer, node->operands[i + 1]);
        recipe.offset = node->operands[i]->offset;
        dog_build_effect(&lowerer->build, &recipe, DOG_INPUTS(table, key, value));
    }
    return table;
}

DogIrOperand dog_lower_record(DogLowerer *lowerer, const DogExpression *node) {
    const DogType *type = node->type;
    DogInputs fields = {dog_lower_new_operands(lowerer, type->field_count), 0};
    for (uint32_t i = 0; i < node->operand_count; i++) {
        fields.items[node->fields[i]] = dog_lower_expression(lowerer, node->operands[i]);
    }
    for (uint32_t i = 0; i < type->field_count; i++) {
        if (!type->fields[i].is_table) fields.items[fields.count++] = fields.items[i];
    }
    DogOp op = type->kind == DOG_TYPE_STRUCT ? DOG_OP_PACK : DOG_OP_NEW;
    DogRecipe recipe = {.op = op, .offset = node->offset, .type = type};
    return dog_build_value(&lowerer->build, &recipe, type, fields);
}

// ---- Strings with insertions ----

// Whether a value's text stays the same whatever runs before it is made.
static bool has_fixed_text(const DogType *type) {
    type = dog_type_content(type);
    return type->kind <= DOG_TYPE_STRING || type->kind == DOG_TYPE_ENUM;
}

static DogIrOperand call_for_text(DogLowerer *lowerer, DogBuiltinId builtin, uint32_t offset,
                                  const DogType **types, DogInputs values) {
    static const DogType *const text = &dog_type_string;
    DogSignature signature = {
        .parameter_count = values.count, .result_count = 1, .parameters = types, .results = &text};
    return dog_lower_host_call(lowerer, builtin, offset, signature, values.items);
}

// Joins the operands from `first` up to `end`. One whose text could change is made text at once.
static DogIrOperand join_piece(DogLowerer *lowerer, const DogExpression *call, uint32_t first,
                               uint32_t end) {
    DogInputs values = {dog_lower_new_operands(lowerer, end - first), end - first};
    const DogType **types = DOG_NEW_ARRAY(lowerer->scratch, const DogType *, values.count);
    for (uint32_t i = 0; i < values.count; i++) {
        const DogExpression *part = call->operands[first + i];
        values.items[i] = dog_lower_expression(lowerer, part);
        types[i] = part->type;
        if (has_fixed_text(part->type)) continue;
        values.items[i] = call_for_text(lowerer, DOG_BUILTIN_str, part->offset, &types[i],
                                        (DogInputs){&values.items[i], 1});
        types[i] = &dog_type_string;
    }
    if (values.count == 1 && types[0] == &dog_type_string) return values.items[0];
    return call_for_text(lowerer, DOG_BUILTIN_interpolate, call->offset, types, values);
}

DogIrOperand dog_lower_interpolation(DogLowerer *lowerer, const DogExpression *call) {
    DogIrOperand text = {};
    uint32_t first = 0;
    do {
        uint32_t left = call->operand_count - first;
        uint32_t end = first + (left < MOST_SLOTS_AT_ONCE ? left : MOST_SLOTS_AT_ONCE);
        DogIrOperand piece = join_piece(lowerer, call, first, end);
        text = first == 0
                   ? piece
                   : dog_build_operation(&lowerer->build, DOG_OP_CONCAT, call->offset, text, piece);
        first = end;
    } while (first < call->operand_count);
    return text;
}
