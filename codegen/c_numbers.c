// codegen/c_numbers.c: arithmetic, comparisons and jumps, as calls of bytecode/arithmetic.h.
#include "codegen/c_writer.h"

static const char *number(DogCWriter *w, uint32_t operand) {
    DogLeaves value = dog_c_read(w, operand);
    if (value.count == 1) return value.items[0].text;
    return dog_c_text(w, "dog_native_wide(%s, %s)", value.items[0].text, value.items[1].text);
}

static const char *c_type(const DogType *type) {
    switch (type->kind) {
    case DOG_TYPE_INT128: return "DogInt128";
    case DOG_TYPE_DOUBLE: return "double";
    case DOG_TYPE_BOOL: return "bool";
    default: return "int64_t";
    }
}

static DogLeaves result_leaves(DogCWriter *w) {
    DogOp op = w->instruction->op;
    if (w->types[0] == &dog_type_double) {
        // A division by a power of two becomes a product too.
        bool is_product = op == DOG_OP_MUL_DOUBLE || op == DOG_OP_DIV_DOUBLE;
        return dog_c_single(w, DOG_LEAF_REAL, is_product ? "dog_native_rounded(r)" : "r");
    }
    if (w->types[0] != &dog_type_int128) return dog_c_single(w, DOG_LEAF_INTEGER, "r");
    return dog_c_join(w, dog_c_single(w, DOG_LEAF_INTEGER, "(int64_t)r"),
                      dog_c_single(w, DOG_LEAF_INTEGER, "(int64_t)(r >> 64)"));
}

static void write_arithmetic(DogCWriter *w, const DogOperation *row) {
    const char *inputs = number(w, 1);
    if (w->instruction->operand_count == 3) inputs = dog_c_text(w, "%s, %s", inputs, number(w, 2));
    const char *call = dog_c_text(w, "dog_%s_%s(%s, &r)", row->name, row->type, inputs);
    dog_c_line(w, "%s r;", c_type(w->types[0]));
    if (row->effects & DOG_EFFECT_THROWS) {
        dog_c_line(w, "DogFault fault = %s;", call);
        dog_c_check(w, "fault == DOG_FAULT_NONE", "fail_fault", "fault");
    } else {
        dog_c_line(w, "%s;", call);
    }
    dog_c_give(w, 0, result_leaves(w));
}

// A nil is all zeros, so optionals compare slot by slot as well.
static void write_equality(DogCWriter *w, bool is_negated) {
    const DogType *type = w->types[1];
    DogLeaves left = dog_c_read(w, 1), right = dog_c_read(w, 2);
    dog_c_line(w, "bool same = true;");
    for (uint32_t i = 0; i < left.count; i++) {
        DogLeafKind kind = dog_c_leaf_kind(type->value.slots[i]);
        const char *a = dog_c_as(w, left.items[i], kind), *b = dog_c_as(w, right.items[i], kind);
        if (type->value.slots[i] != DOG_SLOT_STRING) {
            dog_c_line(w, "same = same && %s == %s;", a, b);
        } else {
            dog_c_line(w, "same = same && dog_native_same_text%s(vm, %s, %s);",
                       type == &dog_type_string ? "" : "_or_nil", a, b);
        }
    }
    dog_c_give_integer(w, is_negated ? "!same" : "same");
}

static void write_order(DogCWriter *w, const char *comparison) {
    const char *left = dog_c_read_one(w, 1), *right = dog_c_read_one(w, 2);
    dog_c_give_integer(w,
                       dog_c_text(w, "dog_native_order(vm, %s, %s) %s 0", left, right, comparison));
}

static uint32_t label(const DogCWriter *w, uint32_t operand) {
    return w->instruction->operands[operand].index;
}

static void write_branch(DogCWriter *w, const char *negation) {
    dog_c_line(w, "if (%s%s) {", negation, dog_c_read_one(w, 0));
    dog_c_jump(w, label(w, 1));
    dog_c_line(w, "}");
}

static void write_switch(DogCWriter *w) {
    dog_c_line(w, "switch (%s) {", dog_c_read_one(w, 0));
    for (uint32_t i = 1; i < w->instruction->operand_count; i++) {
        dog_c_line(w, "case %u:", i - 1);
        dog_c_jump(w, label(w, i));
    }
    dog_c_line(w, "}");
}

static void write_loop_step(DogCWriter *w, const DogOperation *row) {
    dog_c_line(w, "int64_t next;");
    dog_c_line(w, "if (dog_%s_int(%s, %s, %s, &next)) {", row->name, dog_c_read_one(w, 0),
               dog_c_read_one(w, 1), dog_c_read_one(w, 2));
    dog_c_give_integer(w, "next");
    dog_c_jump(w, label(w, 3));
    dog_c_line(w, "}");
}

// With a copy for each direction, the C compiler needs only one comparison in each.
static void write_loop(DogCWriter *w, const DogOperation *row) {
    if (w->instruction->operands[2].place == DOG_PLACE_CONSTANT) {
        write_loop_step(w, row);
        return;
    }
    dog_c_line(w, "if (DOG_LIKELY(%s > 0)) {", dog_c_read_one(w, 2));
    write_loop_step(w, row);
    dog_c_line(w, "} else {");
    write_loop_step(w, row);
    dog_c_line(w, "}");
}

static void write_enum(DogCWriter *w) {
    const char *value = dog_c_read_one(w, 1);
    dog_c_check_that(w, dog_c_text(w, "(uint64_t)%s < %u", value, w->types[0]->field_count), "ENUM",
                     value);
    dog_c_give_integer(w, value);
}

static void write_check(DogCWriter *w, const char *comparison, const char *check) {
    const char *value = dog_c_read_one(w, 0);
    dog_c_check_that(w, dog_c_text(w, "%s %s 0", value, comparison), check, value);
}

bool dog_c_write_number(DogCWriter *w) {
    const DogOperation *row = &dog_operations[w->instruction->op];
    switch (w->instruction->op) {
    case DOG_OP_ADD_INT ... DOG_OP_DOUBLE_TO_INT128:
    case DOG_OP_EQ_INT ... DOG_OP_LE_DOUBLE: write_arithmetic(w, row); break;
    case DOG_OP_EQ_STRING:
    case DOG_OP_EQ: write_equality(w, false); break;
    case DOG_OP_NE_STRING:
    case DOG_OP_NE: write_equality(w, true); break;
    case DOG_OP_LT_STRING: write_order(w, "<"); break;
    case DOG_OP_LE_STRING: write_order(w, "<="); break;
    case DOG_OP_INT_TO_ENUM: write_enum(w); break;
    case DOG_OP_JUMP:
    case DOG_OP_FN_ESCAPE: dog_c_jump(w, label(w, 0)); break;
    case DOG_OP_JUMP_IF: write_branch(w, ""); break;
    case DOG_OP_JUMP_UNLESS: write_branch(w, "!"); break;
    case DOG_OP_SWITCH: write_switch(w); break;
    case DOG_OP_LOOP_BEFORE:
    case DOG_OP_LOOP_THROUGH: write_loop(w, row); break;
    case DOG_OP_CHECK_STEP: write_check(w, "!=", "STEP"); break;
    case DOG_OP_CHECK_COUNT: write_check(w, ">=", "COUNT"); break;
    default: return false;
    }
    return true;
}
