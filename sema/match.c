// sema/match.c: patterns are distinct constants, and together cover every value.
#include "sema/match.h"

#include "sema/constant.h"
#include "sema/convert.h"
#include "sema/expression.h"
#include "sema/node.h"
#include "sema/scope.h"
#include "sema/statement.h"

typedef struct Coverage {
    const DogType *type;
    DogMap patterns;           // from a value to the expression that gave it
    const DogAstArm *for_rest; // the `_` arm
    bool is_unknown;           // an error hides what is covered
} Coverage;

static const DogType *check_subject_type(DogChecker *checker, const DogType *type, DogSpan span) {
    if (type->kind == DOG_TYPE_INT || type->kind == DOG_TYPE_STRING ||
        type->kind == DOG_TYPE_BOOL || type->kind == DOG_TYPE_ENUM) {
        return type;
    }
    dog_sema_error(checker, span, "'match' takes an int, a string, a bool or an enum, not '%s'",
                   dog_sema_type_text(checker, type));
    dog_sema_advise_unwrapping(checker, type, span);
    return &dog_type_invalid;
}

static const DogConstant *check_pattern(DogChecker *checker, Coverage *coverage,
                                        const DogAstExpression *ast) {
    const DogConstant *value = dog_check_constant(checker, ast, coverage->type);
    if (dog_sema_is_invalid(value->type)) {
        coverage->is_unknown = true;
        return value;
    }
    DogMapValue *entry =
        value->type == &dog_type_string
            ? dog_map_enter_text(checker->arena, &coverage->patterns, value->string)
            : dog_map_enter_word(checker->arena, &coverage->patterns, (uint64_t)value->integer);
    const DogAstExpression *first = entry->constant;
    if (first == NULL) {
        entry->constant = ast;
    } else {
        dog_sema_error(checker, ast->span, "this value is already matched");
        dog_sema_note(checker, first->span, "it was first matched here");
    }
    return value;
}

static bool check_arm(DogChecker *checker, Coverage *coverage, const DogAstArm *ast, DogArm *arm) {
    for (uint32_t i = 0; i < ast->patterns.count; i++) {
        DOG_PUSH(checker->arena, &arm->patterns,
                 check_pattern(checker, coverage, ast->patterns.items[i]));
    }
    if (coverage->for_rest != NULL && coverage->for_rest + 1 == ast) {
        dog_sema_error(checker, coverage->for_rest->span,
                       "'_' takes every value, so it must be the last arm");
    }
    if (ast->patterns.count == 0) coverage->for_rest = ast;
    dog_scope_open(checker, NULL);
    bool completes = dog_check_statement(checker, ast->body, &arm->body);
    dog_scope_close(checker);
    return completes;
}

// Names the first few values of a bool or an enum that no pattern has.
static const char *list_missing(DogChecker *checker, const Coverage *coverage, uint32_t missing) {
    enum { MOST_LISTED = 4 };
    const DogType *type = coverage->type;
    const char *list = "";
    uint32_t listed = 0;
    for (uint32_t i = 0; listed < missing && listed < MOST_LISTED; i++) {
        if (dog_map_find_word(&coverage->patterns, i) != NULL) continue;
        const char *name = i == 0 ? "false" : "true";
        if (type->kind == DOG_TYPE_ENUM) {
            name = dog_arena_format(checker->arena, "%s.%s", type->name, type->fields[i].name);
        }
        const char *separator = listed + 1 == missing ? " or " : ", ";
        list =
            dog_arena_format(checker->arena, "%s%s'%s'", list, listed == 0 ? "" : separator, name);
        listed++;
    }
    if (listed == missing) return list;
    return dog_arena_format(checker->arena, "%s or %u more", list, missing - listed);
}

static void check_coverage(DogChecker *checker, const Coverage *coverage, DogSpan word) {
    const DogType *type = coverage->type;
    if (coverage->for_rest != NULL || coverage->is_unknown || dog_sema_is_invalid(type)) return;
    if (type->kind == DOG_TYPE_INT || type->kind == DOG_TYPE_STRING) {
        dog_sema_error(checker, word, "this 'match' does not cover every '%s'", type->name);
        dog_sema_advise(checker, "add a last arm for the rest: '_ => { }'");
        return;
    }
    uint32_t missing =
        (type->kind == DOG_TYPE_BOOL ? 2 : type->field_count) - coverage->patterns.count;
    if (missing == 0) return;
    dog_sema_error(checker, word, "this 'match' does not cover %s",
                   list_missing(checker, coverage, missing));
    dog_sema_advise(checker, "add an arm for each, or a last one for the rest: '_ => { }'");
}

bool dog_check_match(DogChecker *checker, const DogAstStatement *ast, DogBlock *block) {
    DogStatement *statement =
        dog_node_statement(checker, block, DOG_STATEMENT_MATCH, ast->span.start);
    statement->match.subject = dog_check_value(checker, ast->match.subject, NULL);
    Coverage coverage = {
        .type =
            check_subject_type(checker, statement->match.subject->type, ast->match.subject->span),
        .is_unknown = ast->match.damaged,
    };
    uint32_t count = ast->match.arms.count;
    DogArm *arms = DOG_NEW_ARRAY(checker->arena, DogArm, count);
    statement->match.arms.items = arms;
    statement->match.arms.count = count;
    bool completes = false;
    for (uint32_t i = 0; i < count; i++) {
        completes |= check_arm(checker, &coverage, &ast->match.arms.items[i], &arms[i]);
    }
    check_coverage(checker, &coverage, dog_sema_first_word(checker, ast));
    return completes;
}
