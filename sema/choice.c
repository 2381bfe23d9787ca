// sema/choice.c: finds the one type of two alternatives.
#include "sema/choice.h"

#include "sema/convert.h"
#include "sema/expression.h"
#include "sema/literal.h"
#include "sema/node.h"

static DogExpression *check_branches(DogChecker *checker, const DogAstExpression *ast,
                                     const DogType *hint, bool may_differ);

static bool holds_numbers(const DogType *type) {
    while (type->element != NULL) type = type->element;
    return dog_type_is_number(type);
}

// Where the branches may differ, one takes the other's type only if it has a use for it.
static const DogType *hint_from_other(const DogType *other, DogFlexibility flexibility,
                                      bool may_differ) {
    bool adapts =
        flexibility == DOG_TYPELESS || (flexibility == DOG_FLEXIBLE_NUMBER && holds_numbers(other));
    return !may_differ || adapts ? other : &dog_type_any;
}

static DogExpression *check_branch(DogChecker *checker, const DogAstExpression *ast,
                                   const DogType *hint, bool may_differ) {
    const DogAstExpression *inner = dog_ast_ungroup(ast);
    if (inner->kind == DOG_AST_CONDITIONAL) return check_branches(checker, inner, hint, may_differ);
    return dog_check_value(checker, ast, hint);
}

// Returns NULL if there is none.
static const DogType *common_type(const DogType *a, const DogType *b, const DogType *hint,
                                  bool may_differ) {
    if (dog_sema_is_invalid(a) || dog_sema_is_invalid(b)) return &dog_type_invalid;
    if (dog_sema_converts(b, a)) return a;
    if (dog_sema_converts(a, b)) return b;
    if (hint != NULL) {
        // The content comes first, as the fallback of a `??` is optional only if it has to be.
        const DogType *content = dog_type_content(hint);
        if (dog_sema_converts(a, content) && dog_sema_converts(b, content)) return content;
        if (dog_sema_converts(a, hint) && dog_sema_converts(b, hint)) return hint;
    }
    return may_differ ? &dog_type_any : NULL;
}

static DogExpression *check_branches(DogChecker *checker, const DogAstExpression *ast,
                                     const DogType *hint, bool may_differ) {
    const DogAstExpression *asts[] = {ast->conditional.if_true, ast->conditional.if_false};
    DogExpressions operands = dog_node_operands(checker, 3);
    operands.count = 3;
    operands.items[0] = dog_check_as(checker, ast->conditional.condition, &dog_type_bool);
    DogExpression **branches = operands.items + 1;

    DogFlexibility flexibility[] = {dog_sema_flexibility(asts[0]), dog_sema_flexibility(asts[1])};
    int firmer = flexibility[1] < flexibility[0];
    int other = !firmer;
    branches[firmer] = check_branch(checker, asts[firmer], hint, may_differ);
    const DogType *other_hint =
        hint != NULL && hint != &dog_type_any
            ? hint
            : hint_from_other(branches[firmer]->type, flexibility[other], may_differ);
    branches[other] = check_branch(checker, asts[other], other_hint, may_differ);

    const DogType *type = common_type(branches[0]->type, branches[1]->type, hint, may_differ);
    if (type == NULL) {
        dog_sema_error(checker, ast->conditional.op_span,
                       "the branches of '?:' need one type, found '%s' and '%s'",
                       dog_sema_type_text(checker, branches[0]->type),
                       dog_sema_type_text(checker, branches[1]->type));
        dog_sema_advise_conversion(checker, branches[1]->type, branches[0]->type, asts[1]->span);
    }
    if (type == NULL || dog_node_is_invalid(operands.items[0])) return dog_node_invalid(checker);
    for (int i = 0; i < 2; i++) {
        branches[i] = dog_check_conversion(checker, branches[i], type, asts[i]->span);
    }
    return dog_node_list(checker, DOG_EXPRESSION_CONDITIONAL, type, ast->conditional.op_span.start,
                         operands);
}

DogExpression *dog_check_conditional(DogChecker *checker, const DogAstExpression *ast,
                                     const DogType *hint) {
    return check_branches(checker, ast, hint, hint == &dog_type_any);
}

DogExpression *dog_check_optional(DogChecker *checker, DogExpression *value, DogSpan span,
                                  const char *what) {
    if (dog_type_can_be_nil(value->type) || dog_node_is_invalid(value)) return value;
    dog_sema_error(checker, span, "'%s' needs an optional, but '%s' is never nil", what,
                   dog_sema_type_text(checker, value->type));
    if (value->kind == DOG_EXPRESSION_ENTRY) {
        dog_sema_advise(checker, "'table[key]' throws if the key is missing; 'table.get(key)' "
                                 "gives nil");
    }
    return dog_node_invalid(checker);
}

DogExpression *dog_check_coalesce(DogChecker *checker, const DogAstExpression *ast) {
    DogSpan op_span = ast->coalesce.op_span;
    DogExpression *value = dog_check_value(checker, ast->coalesce.value, NULL);
    value = dog_check_optional(checker, value, op_span, "??");
    DogExpression *fallback = dog_check_value(checker, ast->coalesce.fallback, value->type);
    const DogType *type =
        fallback->type->kind == DOG_TYPE_OPTIONAL ? value->type : dog_type_content(value->type);
    fallback = dog_check_conversion(checker, fallback, type, ast->coalesce.fallback->span);
    return dog_node_binary(checker, DOG_EXPRESSION_COALESCE, fallback->type, op_span.start, value,
                           fallback);
}
