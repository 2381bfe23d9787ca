// bytecode/evaluate.c: gives constants to the functions of arithmetic.h.
#include "bytecode/evaluate.h"

// Rows of operations.def name their C function by `name` and `type`, and their inputs' member here.
#define INPUT_int integer
#define INPUT_int128 wide
#define INPUT_double real

#define BINARY(ID, name, kind)                                                                     \
    case DOG_OP_##ID:                                                                              \
        return dog_##name##_##kind(left->INPUT_##kind, right->INPUT_##kind, &result->INPUT_##kind)
#define SHIFT(ID, name, kind)                                                                      \
    case DOG_OP_##ID:                                                                              \
        return dog_##name##_##kind(left->INPUT_##kind, right->integer, &result->INPUT_##kind)
#define UNARY(ID, name, kind, output)                                                              \
    case DOG_OP_##ID: return dog_##name##_##kind(left->INPUT_##kind, &result->INPUT_##output)

#define NUMBER_CASES(KIND, kind)                                                                   \
    BINARY(ADD_##KIND, add, kind);                                                                 \
    BINARY(SUB_##KIND, sub, kind);                                                                 \
    BINARY(MUL_##KIND, mul, kind);                                                                 \
    BINARY(DIV_##KIND, div, kind);                                                                 \
    BINARY(MOD_##KIND, mod, kind);                                                                 \
    BINARY(MIN_##KIND, min, kind);                                                                 \
    BINARY(MAX_##KIND, max, kind);                                                                 \
    UNARY(NEG_##KIND, neg, kind, kind);                                                            \
    UNARY(ABS_##KIND, abs, kind, kind)

#define INTEGER_CASES(KIND, kind)                                                                  \
    BINARY(ADD_WRAP_##KIND, add_wrap, kind);                                                       \
    BINARY(SUB_WRAP_##KIND, sub_wrap, kind);                                                       \
    BINARY(MUL_WRAP_##KIND, mul_wrap, kind);                                                       \
    BINARY(AND_##KIND, and, kind);                                                                 \
    BINARY(OR_##KIND, or, kind);                                                                   \
    BINARY(XOR_##KIND, xor, kind);                                                                 \
    SHIFT(SHL_##KIND, shl, kind);                                                                  \
    SHIFT(SHR_##KIND, shr, kind);                                                                  \
    SHIFT(USHR_##KIND, ushr, kind);                                                                \
    UNARY(NOT_##KIND, not, kind, kind);                                                            \
    UNARY(KIND##_TO_DOUBLE, to_double, kind, double)

static DogFault calculate(DogOp op, const DogConstant *left, const DogConstant *right,
                          DogConstant *result) {
    switch (op) {
        NUMBER_CASES(INT, int);
        NUMBER_CASES(INT128, int128);
        NUMBER_CASES(DOUBLE, double);
        INTEGER_CASES(INT, int);
        INTEGER_CASES(INT128, int128);
        UNARY(SQRT_DOUBLE, sqrt, double, double);
        UNARY(INT_TO_INT128, to_int128, int, int128);
        UNARY(INT128_TO_INT, to_int, int128, int);
        UNARY(DOUBLE_TO_INT, to_int, double, int);
        UNARY(DOUBLE_TO_INT128, to_int128, double, int128);
    default: return DOG_FAULT_NONE;
    }
}

#define COMPARISON_CASES(KIND, kind, a, b)                                                         \
    case DOG_OP_EQ_##KIND: dog_eq_##kind(a, b, &holds); break;                                     \
    case DOG_OP_NE_##KIND: dog_ne_##kind(a, b, &holds); break;                                     \
    case DOG_OP_LT_##KIND: dog_lt_##kind(a, b, &holds); break;                                     \
    case DOG_OP_LE_##KIND: dog_le_##kind(a, b, &holds); break

static bool decide(DogOp op, const DogConstant *left, const DogConstant *right) {
    bool holds = false;
    switch (op) {
        COMPARISON_CASES(INT, int, left->integer, right->integer);
        COMPARISON_CASES(INT128, int128, left->wide, right->wide);
        COMPARISON_CASES(DOUBLE, double, left->real, right->real);
        COMPARISON_CASES(STRING, int, dog_text_compare(left->string, right->string), 0);
    default: dog_not_bool(left->integer != 0, &holds); break;
    }
    return holds;
}

DogFault dog_evaluate(DogOp op, const DogConstant *left, const DogConstant *right,
                      DogConstant *result) {
    // Built apart, since `result` may be one of the inputs.
    DogConstant value = {.type = dog_operation_letter_type(dog_operations[op].operands[0])};
    if (value.type == &dog_type_bool) {
        value.integer = decide(op, left, right);
    } else {
        DogFault fault = calculate(op, left, right, &value);
        if (fault != DOG_FAULT_NONE) return fault;
    }
    if (value.type == &dog_type_double && isnan(value.real)) value.real = __builtin_nan("");
    *result = value;
    return DOG_FAULT_NONE;
}

const char *dog_fault_message(DogFault fault) {
    switch (fault) {
    case DOG_FAULT_OVERFLOW: return "integer overflow";
    case DOG_FAULT_CONVERSION: return "the number does not fit the integer type";
    case DOG_FAULT_DIVIDE_BY_ZERO: return "division by zero";
    case DOG_FAULT_SHIFT: return "shift count out of range";
    default: return "no fault";
    }
}

DogErrorKind dog_fault_kind(DogFault fault) {
    switch (fault) {
    case DOG_FAULT_DIVIDE_BY_ZERO: return DOG_ERROR_DIVIDE_BY_ZERO;
    case DOG_FAULT_SHIFT: return DOG_ERROR_BAD_VALUE;
    default: return DOG_ERROR_OVERFLOW;
    }
}
