// codegen/lower_statement.c: choices, jumps and out-of-line code, and the table of all statements.
#include "codegen/lower.h"

static void lower_scope(DogLowerer *lowerer, const DogStatement *statement) {
    dog_lower_block(lowerer, &statement->scope);
}

static void lower_evaluation(DogLowerer *lowerer, const DogStatement *statement) {
    dog_lower_expression(lowerer, statement->value);
}

// Appends an instruction that takes the statement's value, if there is one.
static void build_with_value(DogLowerer *lowerer, const DogStatement *statement, DogOp op) {
    DogIrOperand value = {};
    if (statement->value != NULL) value = dog_lower_expression(lowerer, statement->value);
    dog_build_effect(&lowerer->build, &(DogRecipe){.op = op, .offset = statement->offset},
                     (DogInputs){&value, statement->value != NULL});
}

static void lower_throw(DogLowerer *lowerer, const DogStatement *statement) {
    build_with_value(lowerer, statement, DOG_OP_THROW);
}

static void lower_yield(DogLowerer *lowerer, const DogStatement *statement) {
    build_with_value(lowerer, statement, DOG_OP_YIELD);
}

static void lower_provide(DogLowerer *lowerer, const DogStatement *statement) {
    DogBuilder *build = &lowerer->build;
    DogIrOperand value = dog_lower_expression(lowerer, statement->provide.value);
    DogRecipe recipe = {.op = DOG_OP_PROVIDE_NAMED, .offset = statement->offset};
    if (statement->provide.name != NULL) {
        DogIrOperand name = dog_build_string(build, statement->provide.name);
        dog_build_effect(build, &recipe, DOG_INPUTS(name, value));
        return;
    }
    recipe.op = DOG_OP_PROVIDE;
    recipe.type = statement->provide.value->type;
    dog_build_effect(build, &recipe, DOG_INPUTS(value));
}

static void lower_inject(DogLowerer *lowerer, const DogStatement *statement) {
    const DogLocal *local = statement->local;
    DogRecipe recipe = {.op = DOG_OP_INJECT, .offset = statement->offset, .type = local->type};
    DogIrOperand name = dog_build_string(&lowerer->build, local->name);
    dog_lower_declare(lowerer, local,
                      dog_build_value(&lowerer->build, &recipe, local->type, DOG_INPUTS(name)));
}

// ---- Choices ----

void dog_lower_declare_content(DogLowerer *lowerer, const DogCondition *condition,
                               DogIrOperand subject) {
    const DogExpression *value = condition->value;
    DogIrOperand content = dog_build_unwrap(&lowerer->build, value->offset, value->type, subject);
    dog_lower_declare(lowerer, condition->local, content);
}

// Returns the optional that the condition tests, if it has one.
static DogIrOperand lower_condition(DogLowerer *lowerer, const DogCondition *condition,
                                    DogIrBlock *holds, DogIrBlock *fails) {
    DogBuilder *build = &lowerer->build;
    const DogExpression *value = condition->value;
    if (condition->local == NULL) {
        dog_lower_test(lowerer, value, holds, fails);
        return (DogIrOperand){};
    }
    DogIrOperand subject = dog_lower_expression(lowerer, value);
    DogIrOperand is_nil = dog_build_is_nil(build, value->offset, value->type, subject);
    dog_build_branch(build, value->offset, is_nil, fails, holds);
    return subject;
}

// Begins a body that only some runs take. One that ends by throwing is cold.
static void begin_arm(DogBuilder *build, DogIrBlock *start, const DogBlock *body) {
    while (body->count > 0 && body->items[body->count - 1]->kind == DOG_STATEMENT_SCOPE) {
        body = &body->items[body->count - 1]->scope;
    }
    build->is_cold |= body->count > 0 && body->items[body->count - 1]->kind == DOG_STATEMENT_THROW;
    dog_build_begin(build, start);
}

void dog_lower_arm(DogLowerer *lowerer, DogIrBlock *start, const DogBlock *body, DogIrBlock *end) {
    bool was_cold = lowerer->build.is_cold;
    begin_arm(&lowerer->build, start, body);
    dog_lower_block(lowerer, body);
    if (end == NULL) {
        dog_build_dead_end(&lowerer->build);
    } else {
        dog_build_goto(&lowerer->build, end);
    }
    lowerer->build.is_cold = was_cold;
}

static void lower_if(DogLowerer *lowerer, const DogStatement *statement) {
    DogBuilder *build = &lowerer->build;
    DogIrBlock *end = dog_build_new_block(build);
    DogIrBlock *rest = NULL;
    uint32_t scope = build->scope;
    for (uint32_t i = 0; i < statement->choice.branches.count; i++) {
        const DogBranch *branch = &statement->choice.branches.items[i];
        DogIrBlock *body = dog_build_new_block(build);
        if (rest != NULL) dog_build_begin(build, rest);
        rest = dog_build_new_block(build);
        DogIrOperand subject = lower_condition(lowerer, &branch->condition, body, rest);
        if (branch->condition.local != NULL) {
            dog_build_begin(build, body);
            dog_lower_declare_content(lowerer, &branch->condition, subject);
            body = dog_build_new_block(build);
        }
        dog_lower_arm(lowerer, body, &branch->body, end);
        build->scope = scope;
    }
    dog_lower_arm(lowerer, rest, &statement->choice.otherwise, end);
    dog_build_join(build, end);
}

static void lower_declare_or(DogLowerer *lowerer, const DogStatement *statement) {
    const DogBranch *branch = &statement->branch;
    DogIrBlock *holds = dog_build_new_block(&lowerer->build);
    DogIrBlock *fails = dog_build_new_block(&lowerer->build);
    DogIrOperand subject = lower_condition(lowerer, &branch->condition, holds, fails);
    dog_lower_arm(lowerer, fails, &branch->body, NULL);
    dog_build_begin(&lowerer->build, holds);
    dog_lower_declare_content(lowerer, &branch->condition, subject);
}

// ---- Jumps ----

static void lower_break_or_continue(DogLowerer *lowerer, const DogStatement *statement) {
    const DogLoopScope *loop = lowerer->loop;
    while (loop->statement != statement->loop) loop = loop->outer;
    DogIrBlock *target = statement->kind == DOG_STATEMENT_BREAK ? loop->exit : loop->step;
    dog_lower_exit(lowerer, (DogExit){DOG_OP_JUMP, statement->offset, target, loop->try_depth},
                   NULL);
}

static void lower_label(DogLowerer *lowerer, const DogStatement *statement) {
    dog_build_begin_at(&lowerer->build, statement->offset,
                       lowerer->labels[statement->label->index]);
}

static void lower_goto(DogLowerer *lowerer, const DogStatement *statement) {
    const DogCheckedLabel *label = statement->label;
    DogExit exit = {DOG_OP_JUMP, statement->offset, lowerer->labels[label->index],
                    label->try_depth};
    dog_lower_exit(lowerer, exit, NULL);
}

// ---- Out-of-line code ----

static void lower_entry(DogLowerer *lowerer, const DogStatement *statement) {
    DogOp op =
        statement->kind == DOG_STATEMENT_GOSUB ? DOG_OP_PUSH_AND_GOTO : DOG_OP_INTERRUPT_INTO;
    dog_build_effect(&lowerer->build, &(DogRecipe){.op = op, .offset = statement->offset},
                     DOG_INPUTS(dog_ir_label(lowerer->labels[statement->label->index])));
}

static void lower_leaving(DogLowerer *lowerer, const DogStatement *statement) {
    DogOp op = statement->kind == DOG_STATEMENT_RET_FAR ? DOG_OP_RET_FAR : DOG_OP_INTERRUPT_RET;
    dog_lower_exit(lowerer, (DogExit){.op = op, .offset = statement->offset}, NULL);
}

static void lower_piece(DogLowerer *lowerer, const DogStatement *statement) {
    DogBuilder *build = &lowerer->build;
    DogIrBlock *after = dog_build_new_block(build);
    if (statement->piece.is_archived) {
        dog_build_goto(build, after);
    } else {
        dog_build_effect(build, &(DogRecipe){.op = DOG_OP_FN_ESCAPE, .offset = statement->offset},
                         DOG_INPUTS(dog_ir_label(after)));
    }
    build->unit = statement->piece.unit;
    build->is_out_of_line = true;
    build->scope = lowerer->parameter_scope;
    dog_lower_block(lowerer, &statement->piece.body);
    dog_build_dead_end(build);
    build->unit = 0;
    build->is_out_of_line = false;
    dog_build_join(build, after);
}

static bool declares(const DogStatement *statement) {
    return statement->kind == DOG_STATEMENT_DECLARE || statement->kind == DOG_STATEMENT_INJECT ||
           statement->kind == DOG_STATEMENT_DECLARE_OR;
}

void dog_lower_block(DogLowerer *lowerer, const DogBlock *block) {
    static void (*const by_kind[])(DogLowerer *, const DogStatement *) = {
        [DOG_STATEMENT_SCOPE] = lower_scope,
        [DOG_STATEMENT_EVALUATE] = lower_evaluation,
        [DOG_STATEMENT_DECLARE] = dog_lower_declaration,
        [DOG_STATEMENT_DECLARE_OR] = lower_declare_or,
        [DOG_STATEMENT_INJECT] = lower_inject,
        [DOG_STATEMENT_ASSIGN] = dog_lower_assignment,
        [DOG_STATEMENT_INITIALISE] = dog_lower_assignment,
        [DOG_STATEMENT_UPDATE] = dog_lower_update,
        [DOG_STATEMENT_IF] = lower_if,
        [DOG_STATEMENT_WHILE] = dog_lower_while,
        [DOG_STATEMENT_RANGE] = dog_lower_range,
        [DOG_STATEMENT_EACH] = dog_lower_each,
        [DOG_STATEMENT_MATCH] = dog_lower_match,
        [DOG_STATEMENT_TRY] = dog_lower_try,
        [DOG_STATEMENT_BREAK] = lower_break_or_continue,
        [DOG_STATEMENT_CONTINUE] = lower_break_or_continue,
        [DOG_STATEMENT_RETURN] = dog_lower_return,
        [DOG_STATEMENT_THROW] = lower_throw,
        [DOG_STATEMENT_YIELD] = lower_yield,
        [DOG_STATEMENT_PROVIDE] = lower_provide,
        [DOG_STATEMENT_LABEL] = lower_label,
        [DOG_STATEMENT_GOTO] = lower_goto,
        [DOG_STATEMENT_GOSUB] = lower_entry,
        [DOG_STATEMENT_INTERRUPT_INTO] = lower_entry,
        [DOG_STATEMENT_RET_FAR] = lower_leaving,
        [DOG_STATEMENT_INTERRUPT_RET] = lower_leaving,
        [DOG_STATEMENT_OUT_OF_LINE] = lower_piece,
    };
    uint32_t outside = lowerer->build.scope;
    for (uint32_t i = 0; i < block->count; i++) {
        uint32_t before = lowerer->build.scope;
        by_kind[block->items[i]->kind](lowerer, block->items[i]);
        if (!declares(block->items[i])) lowerer->build.scope = before;
    }
    lowerer->build.scope = outside;
}
