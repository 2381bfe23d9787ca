// codegen/lower_loop.c: loops. Each is tested once at its entry and then at its bottom, so that a
// pass takes one branch.
#include "codegen/lower.h"

// Lowers a loop statement's body, and begins the block that `continue` leads to.
static void lower_body(DogLowerer *lowerer, const DogStatement *statement, const DogBlock *body,
                       DogIrBlock *exit) {
    DogLoopScope scope = {statement, dog_build_new_block(&lowerer->build), exit, lowerer->try_depth,
                          lowerer->loop};
    lowerer->loop = &scope;
    dog_lower_block(lowerer, body);
    lowerer->loop = scope.outer;
    dog_build_begin(&lowerer->build, scope.step);
}

// ---- Counting ----

static DogIrOperand comes_before(DogLowerer *lowerer, uint32_t offset, DogIrOperand low,
                                 DogIrOperand high, bool or_equal) {
    const DogConstant *a = dog_ir_constant_of(lowerer->build.program, low);
    const DogConstant *b = dog_ir_constant_of(lowerer->build.program, high);
    if (a != NULL && b != NULL) {
        bool holds = or_equal ? a->integer <= b->integer : a->integer < b->integer;
        return dog_ir_integer(lowerer->build.program, &dog_type_bool, holds);
    }
    return dog_build_operation(&lowerer->build, or_equal ? DOG_OP_LE_INT : DOG_OP_LT_INT, offset,
                               low, high);
}

static DogIrOperand declare_counter(DogLowerer *lowerer, uint32_t offset, const DogLocal *local,
                                    DogIrOperand first) {
    return local != NULL ? dog_lower_declare(lowerer, local, first)
                         : dog_build_copy(&lowerer->build, offset, first);
}

DogCountedLoop dog_lower_begin_count(DogLowerer *lowerer, uint32_t offset, DogIrOperand count,
                                     const DogLocal *position) {
    DogBuilder *build = &lowerer->build;
    DogIrOperand zero = dog_build_int(build, 0);
    DogCountedLoop loop = {.offset = offset, .count = count};
    loop.position = declare_counter(lowerer, offset, position, zero);
    loop.body = dog_build_new_block(build);
    loop.exit = dog_build_new_block(build);
    dog_build_branch(build, offset, comes_before(lowerer, offset, zero, count, false), loop.body,
                     loop.exit);
    dog_build_begin(build, loop.body);
    return loop;
}

DogCountedLoop dog_lower_begin_array(DogLowerer *lowerer, uint32_t offset, const DogType *type,
                                     DogIrOperand array, const DogLocal *position) {
    DogRecipe measure = {.op = DOG_OP_LENGTH_ARRAY, .offset = offset, .type = type};
    DogIrOperand length =
        dog_build_value(&lowerer->build, &measure, &dog_type_int, DOG_INPUTS(array));
    DogCountedLoop loop = dog_lower_begin_count(lowerer, offset, length, position);
    loop.array_type = type;
    loop.array = array;
    return loop;
}

DogIrOperand dog_lower_current_element(DogLowerer *lowerer, const DogCountedLoop *loop) {
    const DogType *element = loop->array_type->element;
    DogRecipe get = {DOG_OP_GET_ARRAY, loop->offset, loop->array_type, element, 0};
    return dog_build_value(&lowerer->build, &get, element, DOG_INPUTS(loop->array, loop->position));
}

void dog_lower_end_count(DogLowerer *lowerer, const DogCountedLoop *loop) {
    DogBuilder *build = &lowerer->build;
    if (loop->array_type != NULL) {
        DogRecipe check = {
            .op = DOG_OP_CHECK_ARRAY, .offset = loop->offset, .type = loop->array_type};
        dog_build_effect(build, &check, DOG_INPUTS(loop->array, loop->count));
    }
    DogIrOperand one = dog_build_int(build, 1);
    dog_build_effect(build, &(DogRecipe){.op = DOG_OP_LOOP_BEFORE, .offset = loop->offset},
                     DOG_INPUTS(loop->position, loop->count, one, dog_ir_label(loop->body)));
    dog_build_begin(build, loop->exit);
}

// ---- while ----

// With `let`, the optional is left in `subject` for the body to unwrap.
static void test_while(DogLowerer *lowerer, const DogCondition *condition, DogIrOperand subject,
                       DogIrBlock *body, DogIrBlock *exit) {
    DogBuilder *build = &lowerer->build;
    const DogExpression *value = condition->value;
    if (condition->local == NULL) {
        dog_lower_test(lowerer, value, body, exit);
        return;
    }
    DogIrOperand optional = dog_lower_expression(lowerer, value);
    if (!dog_ir_same_operand(optional, subject)) {
        dog_build_assign(build, value->offset, subject, optional);
    }
    DogIrOperand is_nil = dog_build_is_nil(build, value->offset, value->type, subject);
    dog_build_branch(build, value->offset, is_nil, exit, body);
}

// A plain variable needs no copy, as nothing runs between its test and its unwrapping.
static DogIrOperand choose_subject(DogLowerer *lowerer, const DogExpression *value) {
    bool is_plain = value->kind == DOG_EXPRESSION_LOCAL && value->local->cell == NULL &&
                    !value->local->is_shared;
    return is_plain ? dog_lower_register(lowerer, value->local)
                    : dog_build_temporary(&lowerer->build, value->type);
}

void dog_lower_while(DogLowerer *lowerer, const DogStatement *statement) {
    DogBuilder *build = &lowerer->build;
    const DogCondition *condition = &statement->branch.condition;
    DogIrBlock *body = dog_build_new_block(build);
    DogIrBlock *exit = dog_build_new_block(build);
    DogIrOperand subject = {};
    if (condition->local != NULL) subject = choose_subject(lowerer, condition->value);
    test_while(lowerer, condition, subject, body, exit);
    dog_build_begin_at(build, statement->offset, body);
    if (condition->local != NULL) dog_lower_declare_content(lowerer, condition, subject);
    lower_body(lowerer, statement, &statement->branch.body, exit);
    test_while(lowerer, condition, subject, body, exit);
    dog_build_join(build, exit);
}

// ---- Ranges ----

typedef struct Range {
    uint32_t offset;
    DogIrOperand from, to, step;
    bool is_inclusive;
    DogIrBlock *body, *exit;
} Range;

static void enter_one_way(DogLowerer *lowerer, const Range *range, bool is_upward) {
    DogIrOperand has_passes =
        comes_before(lowerer, range->offset, is_upward ? range->from : range->to,
                     is_upward ? range->to : range->from, range->is_inclusive);
    dog_build_branch(&lowerer->build, range->offset, has_passes, range->body, range->exit);
}

static void enter_range(DogLowerer *lowerer, const Range *range) {
    DogBuilder *build = &lowerer->build;
    const DogConstant *step = dog_ir_constant_of(lowerer->build.program, range->step);
    if (step != NULL && step->integer != 0) {
        enter_one_way(lowerer, range, step->integer > 0);
        return;
    }
    DogRecipe check = {.op = DOG_OP_CHECK_STEP, .offset = range->offset};
    dog_build_effect(build, &check, DOG_INPUTS(range->step));
    DogIrBlock *upward = dog_build_new_block(build);
    DogIrBlock *downward = dog_build_new_block(build);
    DogIrOperand is_upward =
        comes_before(lowerer, range->offset, dog_build_int(build, 0), range->step, false);
    dog_build_branch(build, range->offset, is_upward, upward, downward);
    dog_build_begin(build, downward);
    enter_one_way(lowerer, range, false);
    dog_build_begin(build, upward);
    enter_one_way(lowerer, range, true);
}

static DogIrOperand lower_held(DogLowerer *lowerer, const DogExpression *expression) {
    DogIrOperand value = dog_lower_expression(lowerer, expression);
    return dog_build_hold(&lowerer->build, expression->offset, value);
}

void dog_lower_range(DogLowerer *lowerer, const DogStatement *statement) {
    DogBuilder *build = &lowerer->build;
    Range range = {.offset = statement->offset, .is_inclusive = statement->range.is_inclusive};
    range.from = dog_lower_expression(lowerer, statement->range.from);
    range.to = lower_held(lowerer, statement->range.to);
    range.step = statement->range.step == NULL ? dog_build_int(build, 1)
                                               : lower_held(lowerer, statement->range.step);
    DogIrOperand counter =
        declare_counter(lowerer, range.offset, statement->range.local, range.from);
    if (range.from.place != DOG_IR_CONSTANT) range.from = counter;
    range.body = dog_build_new_block(build);
    range.exit = dog_build_new_block(build);
    enter_range(lowerer, &range);
    dog_build_begin(build, range.body);
    lower_body(lowerer, statement, &statement->range.body, range.exit);
    DogOp op = range.is_inclusive ? DOG_OP_LOOP_THROUGH : DOG_OP_LOOP_BEFORE;
    dog_build_effect(build, &(DogRecipe){.op = op, .offset = range.offset},
                     DOG_INPUTS(counter, range.to, range.step, dog_ir_label(range.body)));
    dog_build_begin(build, range.exit);
}

// ---- Collections and coroutines ----

static void each_element(DogLowerer *lowerer, const DogStatement *statement, DogIrOperand array) {
    DogCountedLoop loop = dog_lower_begin_array(
        lowerer, statement->offset, statement->each.subject->type, array, statement->each.key);
    if (statement->each.value != NULL) {
        dog_lower_declare(lowerer, statement->each.value,
                          dog_lower_current_element(lowerer, &loop));
    }
    lower_body(lowerer, statement, &statement->each.body, loop.exit);
    dog_lower_end_count(lowerer, &loop);
}

// Declares a loop's variable, if it is wanted, with what an operation reads from the subject.
static void declare_from(DogLowerer *lowerer, const DogStatement *statement, const DogLocal *local,
                         DogOp op, DogInputs inputs) {
    if (local == NULL) return;
    DogRecipe read = {.op = op, .offset = statement->offset, .type = statement->each.subject->type};
    dog_lower_declare(lowerer, local, dog_build_value(&lowerer->build, &read, local->type, inputs));
}

typedef struct TableLoop {
    DogRecipe next;
    DogIrOperand table, stamp, position;
    DogIrBlock *body, *exit;
} TableLoop;

static void step_table(DogLowerer *lowerer, const TableLoop *loop, DogIrOperand after) {
    DogBuilder *build = &lowerer->build;
    uint32_t offset = loop->next.offset;
    dog_build(build, &loop->next, 1, DOG_INPUTS(loop->table, after, loop->stamp))->operands[0] =
        loop->position;
    DogIrOperand is_done =
        comes_before(lowerer, offset, loop->position, dog_build_int(build, 0), false);
    dog_build_branch(build, offset, is_done, loop->exit, loop->body);
}

static void each_entry(DogLowerer *lowerer, const DogStatement *statement, DogIrOperand table) {
    DogBuilder *build = &lowerer->build;
    DogRecipe stamp = {.op = DOG_OP_STAMP_TABLE,
                       .offset = statement->offset,
                       .type = statement->each.subject->type};
    TableLoop loop = {.next = stamp, .table = table};
    loop.next.op = DOG_OP_NEXT_TABLE;
    loop.stamp = dog_build_value(build, &stamp, &dog_type_int, DOG_INPUTS(table));
    loop.position = dog_build_temporary(build, &dog_type_int);
    loop.body = dog_build_new_block(build);
    loop.exit = dog_build_new_block(build);
    step_table(lowerer, &loop, dog_build_int(build, -1));
    dog_build_begin(build, loop.body);
    DogInputs entry = DOG_INPUTS(table, loop.position);
    declare_from(lowerer, statement, statement->each.key, DOG_OP_KEY_TABLE, entry);
    declare_from(lowerer, statement, statement->each.value, DOG_OP_VALUE_TABLE, entry);
    lower_body(lowerer, statement, &statement->each.body, loop.exit);
    step_table(lowerer, &loop, loop.position);
    dog_build_begin(build, loop.exit);
}

static void resume(DogBuilder *build, uint32_t offset, DogIrOperand coroutine, DogIrBlock *body,
                   DogIrBlock *exit) {
    DogRecipe recipe = {.op = DOG_OP_RESUME, .offset = offset};
    DogIrOperand yielded = dog_build_value(build, &recipe, &dog_type_bool, DOG_INPUTS(coroutine));
    dog_build_branch(build, offset, yielded, body, exit);
}

static void each_yield(DogLowerer *lowerer, const DogStatement *statement, DogIrOperand coroutine) {
    DogBuilder *build = &lowerer->build;
    DogIrBlock *body = dog_build_new_block(build);
    DogIrBlock *exit = dog_build_new_block(build);
    resume(build, statement->offset, coroutine, body, exit);
    dog_build_begin(build, body);
    declare_from(lowerer, statement, statement->each.value, DOG_OP_YIELDED, DOG_INPUTS(coroutine));
    lower_body(lowerer, statement, &statement->each.body, exit);
    resume(build, statement->offset, coroutine, body, exit);
    dog_build_begin(build, exit);
}

void dog_lower_each(DogLowerer *lowerer, const DogStatement *statement) {
    DogIrOperand subject = lower_held(lowerer, statement->each.subject);
    switch (statement->each.subject->type->kind) {
    case DOG_TYPE_ARRAY: each_element(lowerer, statement, subject); break;
    case DOG_TYPE_TABLE: each_entry(lowerer, statement, subject); break;
    default: each_yield(lowerer, statement, subject); break;
    }
}
