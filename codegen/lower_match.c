// codegen/lower_match.c: chooses a `match` statement's arm.
//
// A few patterns are tried in turn. More are sorted and searched by halves, down to a few, or to a
// run of numbers that is dense enough for a `switch`.
#include "codegen/lower.h"

#include "support/sort.h"

enum {
    FEWEST_TO_SWITCH = 3,
    MOST_LABELS_PER_CASE = 3,
    MOST_LABELS_TO_PAD = 8, // below the first case, to save subtracting it
    MOST_TO_TRY_IN_TURN = 6,
};

typedef struct Case {
    const DogConstant *pattern;
    DogIrBlock *arm;
} Case;

typedef struct Match {
    DogLowerer *lowerer;
    uint32_t offset;
    DogIrOperand subject;
    const DogType *type;
    DogIrBlock *otherwise;
} Match;

static int compare_cases(const void *left, const void *right) {
    const DogConstant *a = ((const Case *)left)->pattern;
    const DogConstant *b = ((const Case *)right)->pattern;
    if (a->type != &dog_type_string) return (a->integer > b->integer) - (a->integer < b->integer);
    return dog_text_compare(a->string, b->string);
}

static DogIrOperand compare(const Match *match, DogOp for_ints, DogOp for_strings,
                            const Case *with) {
    DogBuilder *build = &match->lowerer->build;
    return dog_build_operation(build, match->type == &dog_type_string ? for_strings : for_ints,
                               match->offset, match->subject,
                               dog_ir_constant(build->program, *with->pattern));
}

static void try_in_turn(const Match *match, const Case *cases, uint32_t count) {
    DogBuilder *build = &match->lowerer->build;
    for (uint32_t i = 0; i < count; i++) {
        DogIrBlock *rest = dog_build_new_block(build);
        DogIrOperand is_equal = compare(match, DOG_OP_EQ_INT, DOG_OP_EQ_STRING, &cases[i]);
        dog_build_branch(build, match->offset, is_equal, cases[i].arm, rest);
        dog_build_begin(build, rest);
    }
    dog_build_goto(build, match->otherwise);
}

static uint64_t distance(int64_t from, const Case *to) {
    return (uint64_t)to->pattern->integer - (uint64_t)from;
}

static bool is_dense(const Match *match, const Case *cases, uint32_t count) {
    return match->type != &dog_type_string && count >= FEWEST_TO_SWITCH &&
           distance(cases[0].pattern->integer, &cases[count - 1]) <
               (uint64_t)count * MOST_LABELS_PER_CASE;
}

static void switch_among(const Match *match, const Case *cases, uint32_t count) {
    DogBuilder *build = &match->lowerer->build;
    int64_t first = cases[0].pattern->integer;
    if (first > 0 && first <= MOST_LABELS_TO_PAD) first = 0;
    uint32_t label_count = (uint32_t)distance(first, &cases[count - 1]) + 1;
    DogInputs inputs = {dog_lower_new_operands(match->lowerer, label_count + 1), label_count + 1};
    inputs.items[0] = first == 0 ? match->subject
                                 : dog_build_operation(build, DOG_OP_SUB_WRAP_INT, match->offset,
                                                       match->subject, dog_build_int(build, first));
    DogIrOperand *labels = inputs.items + 1;
    for (uint32_t i = 0; i < label_count; i++) labels[i] = dog_ir_label(match->otherwise);
    for (uint32_t i = 0; i < count; i++) labels[distance(first, &cases[i])].block = cases[i].arm;
    dog_build_effect(build, &(DogRecipe){.op = DOG_OP_SWITCH, .offset = match->offset}, inputs);
    dog_build_goto(build, match->otherwise);
}

static void search(const Match *match, const Case *cases, uint32_t count) {
    DogBuilder *build = &match->lowerer->build;
    if (is_dense(match, cases, count)) {
        switch_among(match, cases, count);
    } else if (count <= MOST_TO_TRY_IN_TURN) {
        try_in_turn(match, cases, count);
    } else {
        uint32_t half = count / 2;
        DogIrBlock *lower = dog_build_new_block(build);
        DogIrBlock *upper = dog_build_new_block(build);
        DogIrOperand is_lower = compare(match, DOG_OP_LT_INT, DOG_OP_LT_STRING, &cases[half]);
        dog_build_branch(build, match->offset, is_lower, lower, upper);
        dog_build_begin(build, lower);
        search(match, cases, half);
        dog_build_begin(build, upper);
        search(match, cases + half, count - half);
    }
}

void dog_lower_match(DogLowerer *lowerer, const DogStatement *statement) {
    DogBuilder *build = &lowerer->build;
    const DogArm *arms = statement->match.arms.items;
    uint32_t last = statement->match.arms.count - 1;
    DogIrBlock *starts = DOG_NEW_ARRAY(build->program->block_arena, DogIrBlock, last + 1);
    DOG_LIST(Case) cases = {};
    for (uint32_t i = 0; i < last; i++) {
        for (uint32_t j = 0; j < arms[i].patterns.count; j++) {
            DOG_PUSH(lowerer->scratch, &cases, (Case){arms[i].patterns.items[j], &starts[i]});
        }
    }
    if (cases.count >= FEWEST_TO_SWITCH) {
        dog_sort(lowerer->scratch, cases.items, cases.count, sizeof(Case), compare_cases);
    }

    const DogExpression *subject = statement->match.subject;
    Match match = {lowerer, statement->offset, dog_lower_expression(lowerer, subject),
                   subject->type, &starts[last]};
    search(&match, cases.items, cases.count);
    DogIrBlock *end = dog_build_new_block(build);
    for (uint32_t i = 0; i <= last; i++) dog_lower_arm(lowerer, &starts[i], &arms[i].body, end);
    dog_build_join(build, end);
}
