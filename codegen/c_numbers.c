// codegen/c_numbers.c: arithmetic, comparisons and jumps, as calls of bytecode/arithmetic.h.
#include "codegen/c_writer.h"

static const char *number(DogCWriter *writer, uint32_t operand) {
    DogLeaves value = dog_c_read(writer, operand);
    if (value.count == 1) return value.items[0].text;
    return dog_c_text(writer, "dog_native_wide(%s, %s)", value.items[0].text, value.items[1].text);
}

static const char *c_type(const DogType *type) {
    switch (type->kind) {
    case DOG_TYPE_INT128: return "DogInt128";
    case DOG_TYPE_DOUBLE: return "double";
    case DOG_TYPE_BOOL: return "bool";
    default: return "int64_t";
    }
}

static DogLeaves result_leaves(DogCWriter *writer) {
    DogOp op = writer->instruction->op;
    if (writer->types[0] == &dog_type_double) {
        // A division by a power of two becomes a product too.
        bool is_product = op == DOG_OP_MUL_DOUBLE || op == DOG_OP_DIV_DOUBLE;
        return dog_c_single(writer, DOG_LEAF_REAL, is_product ? "dog_native_rounded(r)" : "r");
    }
    if (writer->types[0] != &dog_type_int128) return dog_c_single(writer, DOG_LEAF_INTEGER, "r");
    return dog_c_join(writer, dog_c_single(writer, DOG_LEAF_INTEGER, "(int64_t)r"),
                      dog_c_single(writer, DOG_LEAF_INTEGER, "(int64_t)(r >> 64)"));
}

static void write_arithmetic(DogCWriter *writer, const DogOperation *row) {
    const char *inputs = number(writer, 1);
    if (writer->instruction->operand_count == 3) {
        inputs = dog_c_text(writer, "%s, %s", inputs, number(writer, 2));
    }
    const char *call = dog_c_text(writer, "dog_%s_%s(%s, &r)", row->name, row->type, inputs);
    dog_c_line(writer, "%s r;", c_type(writer->types[0]));
    if (row->effects & DOG_EFFECT_THROWS) {
        dog_c_line(writer, "DogFault fault = %s;", call);
        dog_c_check(writer, "fault == DOG_FAULT_NONE", "fail_fault", "fault");
    } else {
        dog_c_line(writer, "%s;", call);
    }
    dog_c_give(writer, 0, result_leaves(writer));
}

// A nil is all zeros, so optionals compare slot by slot as well.
static void write_equality(DogCWriter *writer, bool is_negated) {
    const DogType *type = writer->types[1];
    DogLeaves left = dog_c_read(writer, 1), right = dog_c_read(writer, 2);
    dog_c_line(writer, "bool same = true;");
    for (uint32_t i = 0; i < left.count; i++) {
        DogLeafKind kind = dog_c_leaf_kind(type->value.slots[i]);
        const char *a = dog_c_as(writer, left.items[i], kind),
                   *b = dog_c_as(writer, right.items[i], kind);
        if (type->value.slots[i] != DOG_SLOT_STRING) {
            dog_c_line(writer, "same = same && %s == %s;", a, b);
        } else {
            dog_c_line(writer, "same = same && dog_native_same_text%s(vm, %s, %s);",
                       type == &dog_type_string ? "" : "_or_nil", a, b);
        }
    }
    dog_c_give_integer(writer, is_negated ? "!same" : "same");
}

static void write_order(DogCWriter *writer, const char *comparison) {
    const char *left = dog_c_read_one(writer, 1), *right = dog_c_read_one(writer, 2);
    dog_c_give_integer(
        writer, dog_c_text(writer, "dog_native_order(vm, %s, %s) %s 0", left, right, comparison));
}

static uint32_t label(const DogCWriter *writer, uint32_t operand) {
    return writer->instruction->operands[operand].index;
}

static void write_branch(DogCWriter *writer, const char *negation) {
    dog_c_line(writer, "if (%s%s) {", negation, dog_c_read_one(writer, 0));
    dog_c_jump(writer, label(writer, 1));
    dog_c_line(writer, "}");
}

static void write_switch(DogCWriter *writer) {
    dog_c_line(writer, "switch (%s) {", dog_c_read_one(writer, 0));
    for (uint32_t i = 1; i < writer->instruction->operand_count; i++) {
        dog_c_line(writer, "case %u:", i - 1);
        dog_c_jump(writer, label(writer, i));
    }
    dog_c_line(writer, "}");
}

static void write_loop_step(DogCWriter *writer, const DogOperation *row) {
    dog_c_line(writer, "int64_t next;");
    dog_c_line(writer, "if (dog_%s_int(%s, %s, %s, &next)) {", row->name, dog_c_read_one(writer, 0),
               dog_c_read_one(writer, 1), dog_c_read_one(writer, 2));
    dog_c_give_integer(writer, "next");
    dog_c_jump(writer, label(writer, 3));
    dog_c_line(writer, "}");
}

// With a copy for each direction, the C compiler needs only one comparison in each.
static void write_loop(DogCWriter *writer, const DogOperation *row) {
    if (writer->instruction->operands[2].place == DOG_PLACE_CONSTANT) {
        write_loop_step(writer, row);
        return;
    }
    dog_c_line(writer, "if (DOG_LIKELY(%s > 0)) {", dog_c_read_one(writer, 2));
    write_loop_step(writer, row);
    dog_c_line(writer, "} else {");
    write_loop_step(writer, row);
    dog_c_line(writer, "}");
}

static void write_enum(DogCWriter *writer) {
    const char *value = dog_c_read_one(writer, 1);
    dog_c_check_that(writer,
                     dog_c_text(writer, "(uint64_t)%s < %u", value, writer->types[0]->field_count),
                     "ENUM", value);
    dog_c_give_integer(writer, value);
}

static void write_check(DogCWriter *writer, const char *comparison, const char *check) {
    const char *value = dog_c_read_one(writer, 0);
    dog_c_check_that(writer, dog_c_text(writer, "%s %s 0", value, comparison), check, value);
}

bool dog_c_write_number(DogCWriter *writer) {
    const DogOperation *row = &dog_operations[writer->instruction->op];
    switch (writer->instruction->op) {
    case DOG_OP_ADD_INT ... DOG_OP_DOUBLE_TO_INT128:
    case DOG_OP_EQ_INT ... DOG_OP_LE_DOUBLE: write_arithmetic(writer, row); break;
    case DOG_OP_EQ_STRING:
    case DOG_OP_EQ: write_equality(writer, false); break;
    case DOG_OP_NE_STRING:
    case DOG_OP_NE: write_equality(writer, true); break;
    case DOG_OP_LT_STRING: write_order(writer, "<"); break;
    case DOG_OP_LE_STRING: write_order(writer, "<="); break;
    case DOG_OP_INT_TO_ENUM: write_enum(writer); break;
    case DOG_OP_JUMP:
    case DOG_OP_FN_ESCAPE: dog_c_jump(writer, label(writer, 0)); break;
    case DOG_OP_JUMP_IF: write_branch(writer, ""); break;
    case DOG_OP_JUMP_UNLESS: write_branch(writer, "!"); break;
    case DOG_OP_SWITCH: write_switch(writer); break;
    case DOG_OP_LOOP_BEFORE:
    case DOG_OP_LOOP_THROUGH: write_loop(writer, row); break;
    case DOG_OP_CHECK_STEP: write_check(writer, "!=", "STEP"); break;
    case DOG_OP_CHECK_COUNT: write_check(writer, ">=", "COUNT"); break;
    default: return false;
    }
    return true;
}
