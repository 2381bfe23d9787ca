// vm/expand_numbers.c: arithmetic, comparisons, branches and loops.
#include "vm/expander.h"

#include "vm/vm.h"

static DogFamily arithmetic_family(DogOp op) {
    switch (op) {
    case DOG_OP_ADD_INT: return DOG_FAMILY_add_int;
    case DOG_OP_SUB_INT: return DOG_FAMILY_sub_int;
    case DOG_OP_MUL_INT: return DOG_FAMILY_mul_int;
    case DOG_OP_DIV_INT: return DOG_FAMILY_div_int;
    case DOG_OP_MOD_INT: return DOG_FAMILY_mod_int;
    case DOG_OP_ADD_WRAP_INT: return DOG_FAMILY_add_wrap_int;
    case DOG_OP_SUB_WRAP_INT: return DOG_FAMILY_sub_wrap_int;
    case DOG_OP_MUL_WRAP_INT: return DOG_FAMILY_mul_wrap_int;
    case DOG_OP_AND_INT: return DOG_FAMILY_and_int;
    case DOG_OP_OR_INT: return DOG_FAMILY_or_int;
    case DOG_OP_XOR_INT: return DOG_FAMILY_xor_int;
    case DOG_OP_SHL_INT: return DOG_FAMILY_shl_int;
    case DOG_OP_SHR_INT: return DOG_FAMILY_shr_int;
    case DOG_OP_USHR_INT: return DOG_FAMILY_ushr_int;
    case DOG_OP_MIN_INT: return DOG_FAMILY_min_int;
    case DOG_OP_MAX_INT: return DOG_FAMILY_max_int;
    case DOG_OP_NEG_INT: return DOG_FAMILY_neg_int;
    case DOG_OP_ABS_INT: return DOG_FAMILY_abs_int;
    case DOG_OP_NOT_INT: return DOG_FAMILY_not_int;
    case DOG_OP_ADD_DOUBLE: return DOG_FAMILY_add_double;
    case DOG_OP_SUB_DOUBLE: return DOG_FAMILY_sub_double;
    case DOG_OP_MUL_DOUBLE: return DOG_FAMILY_mul_double;
    case DOG_OP_DIV_DOUBLE: return DOG_FAMILY_div_double;
    case DOG_OP_MOD_DOUBLE: return DOG_FAMILY_mod_double;
    case DOG_OP_MIN_DOUBLE: return DOG_FAMILY_min_double;
    case DOG_OP_MAX_DOUBLE: return DOG_FAMILY_max_double;
    case DOG_OP_NEG_DOUBLE: return DOG_FAMILY_neg_double;
    case DOG_OP_ABS_DOUBLE: return DOG_FAMILY_abs_double;
    case DOG_OP_SQRT_DOUBLE: return DOG_FAMILY_sqrt_double;
    case DOG_OP_INT_TO_DOUBLE: return DOG_FAMILY_to_double_int;
    case DOG_OP_DOUBLE_TO_INT: return DOG_FAMILY_to_int_double;
    default: return DOG_FAMILY_NONE;
    }
}

// The minimum of two doubles is not here, as it depends on their order when they are 0.0 and -0.0.
static bool commutes(DogFamily family) {
    switch (family) {
    case DOG_FAMILY_add_int:
    case DOG_FAMILY_mul_int:
    case DOG_FAMILY_add_wrap_int:
    case DOG_FAMILY_mul_wrap_int:
    case DOG_FAMILY_and_int:
    case DOG_FAMILY_or_int:
    case DOG_FAMILY_xor_int:
    case DOG_FAMILY_min_int:
    case DOG_FAMILY_max_int:
    case DOG_FAMILY_add_double:
    case DOG_FAMILY_mul_double: return true;
    default: return false;
    }
}

// Where order is free, operands stand in the order of these modes, so that fewer kinds of step are
// needed and more of them fuse. One with no mode is about to be loaded into an accumulator.
static bool order_operands(const DogExpander *expander, DogRequest *request) {
    static const char order[] = "nxyrfk";
    if (strchr(order, dog_expander_mode(expander, &request->left)) <=
        strchr(order, dog_expander_mode(expander, &request->right))) {
        return false;
    }
    DogSpot left = request->left;
    request->left = request->right;
    request->right = left;
    return true;
}

static void divide_by_constant(DogRequest *request) {
    int64_t divisor = request->right.constant[0].integer;
    bool is_division = request->family == DOG_FAMILY_div_int;
    if (request->right.where != DOG_IN_CONSTANT || divisor < 2) return;
    int bits = 64 - __builtin_clzll((uint64_t)divisor - 1); // the logarithm, rounded up
    if ((divisor & (divisor - 1)) == 0) {
        request->family = is_division ? DOG_FAMILY_div_by_power : DOG_FAMILY_mod_by_power;
        request->step = (DogStep){.d = bits, .k.integer = divisor - 1};
    } else if (divisor <= INT32_MAX) {
        uint64_t reciprocal = (uint64_t)(((DogUint128)1 << (63 + bits)) / (uint64_t)divisor) + 1;
        request->family = is_division ? DOG_FAMILY_div_by_constant : DOG_FAMILY_mod_by_constant;
        request->step = (DogStep){.c = (int32_t)divisor, .d = bits - 1, .k.bits = reciprocal};
    } else {
        return;
    }
    request->right.where = DOG_NOWHERE;
}

static void expand_arithmetic(DogExpander *expander, DogFamily family) {
    DogRequest request = {.family = family, .left = dog_spot_of(expander, 1)};
    if (expander->instruction->operand_count == 3) request.right = dog_spot_of(expander, 2);
    if (commutes(family)) order_operands(expander, &request);
    if (family == DOG_FAMILY_div_int || family == DOG_FAMILY_mod_int) divide_by_constant(&request);
    dog_expander_compute(expander, request, dog_spot_of(expander, 0));
}

// In the order of their families.
typedef enum Relation { EQUAL, UNEQUAL, LESS, AT_MOST, GREATER, AT_LEAST } Relation;

static const Relation mirrored[] = {EQUAL, UNEQUAL, GREATER, AT_LEAST, LESS, AT_MOST};
static const Relation negated[] = {UNEQUAL, EQUAL, AT_LEAST, GREATER, AT_MOST, LESS};

// The jump after this instruction, if testing the result is all that anyone does with it.
static const DogInstruction *sole_jump(const DogExpander *expander) {
    uint32_t next = expander->slots.at + 1;
    const DogInstruction *jump = expander->instruction + 1;
    DogOperand result = expander->instruction->operands[0];
    if (expander->is_target[next] ||
        (jump->op != DOG_OP_JUMP_IF && jump->op != DOG_OP_JUMP_UNLESS) ||
        result.place != DOG_PLACE_REGISTER || jump->operands[0].place != result.place ||
        jump->operands[0].index != result.index) {
        return NULL;
    }
    const DogVariable *variable = dog_occupancy_taker(&expander->slots, result.place, result.index);
    bool lives_on = variable->is_shared || dog_variable_is_live(variable, next + 1) ||
                    dog_variable_is_live(variable, jump->operands[1].index);
    return lives_on ? NULL : jump;
}

static void branch_on(DogExpander *expander, Relation relation, DogRequest request, bool when,
                      uint32_t target) {
    if (request.left.is_real && !when && relation >= LESS) {
        request.family = DOG_FAMILY_unless_lt_double + (relation - LESS);
    } else {
        if (!when) relation = negated[relation];
        request.family =
            (request.left.is_real ? DOG_FAMILY_if_eq_double : DOG_FAMILY_if_eq_int) + relation;
    }
    if (!request.left.is_real && relation <= UNEQUAL && request.right.where == DOG_IN_CONSTANT &&
        request.right.constant[0].bits == 0) {
        request.family = relation == EQUAL ? DOG_FAMILY_if_zero : DOG_FAMILY_if_set;
        request.right.where = DOG_NOWHERE;
    }
    dog_expander_branch(expander, request, target);
}

static void expand_test(DogExpander *expander, Relation relation, DogSpot left, DogSpot right) {
    DogRequest request = {.left = left, .right = right};
    if (order_operands(expander, &request)) relation = mirrored[relation];
    const DogInstruction *jump = sole_jump(expander);
    if (jump != NULL) {
        expander->skips_next = true;
        branch_on(expander, relation, request, jump->op == DOG_OP_JUMP_IF, jump->operands[1].index);
        return;
    }
    request.family = (left.is_real ? DOG_FAMILY_eq_double : DOG_FAMILY_eq_int) + relation;
    dog_expander_compute(expander, request, dog_spot_of(expander, 0));
}

void dog_expander_test_word(DogExpander *expander, DogSpot word, bool wants_zero) {
    expand_test(expander, wants_zero ? EQUAL : UNEQUAL, word, dog_spot_int(0));
}

static void expand_comparison(DogExpander *expander, Relation relation) {
    expand_test(expander, relation, dog_spot_of(expander, 1), dog_spot_of(expander, 2));
}

static void expand_string_equality(DogExpander *expander, bool wants_equal) {
    DogRequest request = {.family = DOG_FAMILY_eq_string,
                          .left = dog_spot_of(expander, 1),
                          .right = dog_spot_of(expander, 2)};
    order_operands(expander, &request);
    DogSpot equal = dog_spot_spare(expander, &dog_type_bool);
    dog_expander_compute(expander, request, equal);
    dog_expander_test_word(expander, equal, !wants_equal);
}

static DogRequest on_wide_operands(DogExpander *expander, DogFamily family) {
    DogRequest request = {.family = family};
    request.left = dog_expander_settle(expander, dog_spot_of(expander, 1));
    request.right = dog_expander_settle(expander, dog_spot_of(expander, 2));
    return request;
}

static void expand_wide_arithmetic(DogExpander *expander, DogFamily family) {
    DogRequest request = on_wide_operands(expander, family);
    DogSpot result = dog_spot_of(expander, 0);
    DogSpot slots = result.where == DOG_IN_FRAME ? result : dog_spot_spare(expander, result.type);
    request.step.a = slots.offset;
    dog_expander_emit(expander, request);
    dog_expander_forget(expander);
    if (result.where != DOG_IN_FRAME) dog_expander_move(expander, result, slots);
}

static void expand_wide_comparison(DogExpander *expander, Relation relation) {
    DogSpot order = dog_spot_spare(expander, &dog_type_int);
    dog_expander_compute(expander, on_wide_operands(expander, DOG_FAMILY_order_int128), order);
    expand_test(expander, relation, order, dog_spot_int(0));
}

static bool compares_by_bits(const DogLayout *layout) {
    for (uint32_t i = 0; i < layout->slot_count; i++) {
        if (layout->slots[i] != DOG_SLOT_BITS && layout->slots[i] != DOG_SLOT_OBJECT) return false;
    }
    return true;
}

static bool expand_equality(DogExpander *expander, bool wants_equal) {
    const DogLayout *layout = &expander->instruction->type->value;
    if (layout->slot_count > DOG_FEW_SLOTS || !compares_by_bits(layout)) return false;
    if (layout->slot_count == 1) {
        expand_comparison(expander, wants_equal ? EQUAL : UNEQUAL);
        return true;
    }
    DogRequest request = on_wide_operands(expander, DOG_FAMILY_differ_few);
    request.step.d = (int32_t)layout->slot_count;
    DogSpot difference = dog_spot_spare(expander, &dog_type_int);
    dog_expander_compute(expander, request, difference);
    dog_expander_test_word(expander, difference, wants_equal);
    return true;
}

static void expand_loop(DogExpander *expander) {
    DogFamily through = expander->instruction->op == DOG_OP_LOOP_THROUGH;
    DogSpot step = dog_spot_of(expander, 2);
    int64_t stride = step.constant[0].integer;
    DogRequest request = {.result = DOG_MODE_b, .right = dog_spot_of(expander, 1)};
    request.step.b = dog_expander_read(expander, dog_spot_of(expander, 0));
    if (step.where == DOG_IN_CONSTANT && stride == (int32_t)stride) {
        request.family =
            (stride == 1 ? DOG_FAMILY_count_before : DOG_FAMILY_stride_before) + through;
        request.step.d = (int32_t)stride;
    } else {
        request.family = DOG_FAMILY_loop_before + through;
        request.step.d = dog_expander_read(expander, step);
    }
    dog_expander_branch(expander, request, expander->instruction->operands[3].index);
    expander->in_word = 0; // a loop that ends leaves a count there that it has not stored
}

static void expand_check(DogExpander *expander, DogCheck check, uint64_t most, DogSpot result) {
    DogRequest request = {.family = DOG_FAMILY_check_at_most,
                          .left = dog_spot_of(expander, expander->instruction->result_count),
                          .step = {.c = check, .k.bits = most}};
    dog_expander_compute(expander, request, result);
}

bool dog_expand_numbers(DogExpander *expander) {
    const DogInstruction *instruction = expander->instruction;
    DogOp op = instruction->op;
    DogFamily family = arithmetic_family(op);
    if (family != DOG_FAMILY_NONE) {
        expand_arithmetic(expander, family);
        return true;
    }
    switch (op) {
    case DOG_OP_EQ_INT ... DOG_OP_LE_INT:
        expand_comparison(expander, (Relation)(op - DOG_OP_EQ_INT));
        break;
    case DOG_OP_EQ_DOUBLE ... DOG_OP_LE_DOUBLE:
        expand_comparison(expander, (Relation)(op - DOG_OP_EQ_DOUBLE));
        break;
    case DOG_OP_ADD_INT128 ... DOG_OP_MUL_INT128:
        expand_wide_arithmetic(expander, DOG_FAMILY_add_int128 + (op - DOG_OP_ADD_INT128));
        break;
    case DOG_OP_EQ_INT128 ... DOG_OP_LE_INT128:
        expand_wide_comparison(expander, (Relation)(op - DOG_OP_EQ_INT128));
        break;
    case DOG_OP_EQ_STRING:
    case DOG_OP_NE_STRING: expand_string_equality(expander, op == DOG_OP_EQ_STRING); break;
    case DOG_OP_EQ:
    case DOG_OP_NE: return expand_equality(expander, op == DOG_OP_EQ);
    case DOG_OP_NOT_BOOL:
    case DOG_OP_IS_NIL:
        dog_expander_test_word(expander, dog_spot_slot(dog_spot_of(expander, 1), 0), true);
        break;
    case DOG_OP_JUMP_IF:
    case DOG_OP_JUMP_UNLESS:
        branch_on(expander, UNEQUAL,
                  (DogRequest){.left = dog_spot_of(expander, 0), .right = dog_spot_int(0)},
                  op == DOG_OP_JUMP_IF, instruction->operands[1].index);
        break;
    case DOG_OP_SWITCH:
        dog_expander_emit(expander,
                          (DogRequest){.family = DOG_FAMILY_jump_table,
                                       .result = DOG_MODE_b,
                                       .left = dog_spot_of(expander, 0),
                                       .step.c = (int32_t)instruction->operand_count - 1});
        dog_expander_forget(expander);
        break;
    case DOG_OP_LOOP_BEFORE:
    case DOG_OP_LOOP_THROUGH: expand_loop(expander); break;
    case DOG_OP_CHECK_STEP:
        dog_expander_emit(expander, (DogRequest){.family = DOG_FAMILY_check_set,
                                                 .left = dog_spot_of(expander, 0),
                                                 .step.c = DOG_CHECK_STEP});
        break;
    case DOG_OP_CHECK_COUNT:
        expand_check(expander, DOG_CHECK_COUNT, INT64_MAX, dog_spot_spare(expander, &dog_type_int));
        break;
    case DOG_OP_INT_TO_ENUM:
        expand_check(expander, DOG_CHECK_ENUM, instruction->type->field_count - 1,
                     dog_spot_of(expander, 0));
        break;
    default: return false;
    }
    return true;
}
