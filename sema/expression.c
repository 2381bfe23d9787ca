// sema/expression.c: sends each kind of expression to its rules, and counts the values it gives.
#include "sema/expression.h"

#include "sema/choice.h"
#include "sema/closure.h"
#include "sema/convert.h"
#include "sema/literal.h"
#include "sema/node.h"
#include "sema/operator.h"
#include "sema/path.h"

DogExpression *dog_check_expression(DogChecker *checker, const DogAstExpression *ast,
                                    const DogType *hint) {
    ast = dog_ast_ungroup(ast);
    switch (ast->kind) {
    case DOG_AST_NAME:
    case DOG_AST_SELF:
    case DOG_AST_POSTFIX: return dog_check_path_value(checker, ast, hint);
    case DOG_AST_NIL:
    case DOG_AST_BOOL:
    case DOG_AST_INTEGER:
    case DOG_AST_DOUBLE:
    case DOG_AST_STRING:
    case DOG_AST_INTERPOLATION:
    case DOG_AST_ARRAY:
    case DOG_AST_TABLE:
    case DOG_AST_REPEAT: return dog_check_literal(checker, ast, hint);
    case DOG_AST_CLOSURE: return dog_check_closure(checker, ast->closure, hint);
    case DOG_AST_UNARY: return dog_check_unary(checker, ast, hint);
    case DOG_AST_SPAWN: return dog_check_spawn(checker, ast);
    case DOG_AST_CAST: return dog_check_cast(checker, ast);
    case DOG_AST_BINARY: return dog_check_binary(checker, ast);
    case DOG_AST_COALESCE: return dog_check_coalesce(checker, ast);
    case DOG_AST_CONDITIONAL: return dog_check_conditional(checker, ast, hint);
    case DOG_AST_DISCARD: // the parser lets it be a target alone
    case DOG_AST_GROUP:
    case DOG_AST_ERROR: break;
    }
    return dog_node_invalid(checker);
}

DogExpression *dog_check_single(DogChecker *checker, DogExpression *node, DogSpan span) {
    // A variable of the deepest type may yet be made optional, put in a cell and captured.
    enum { DEEPEST = DOG_TYPE_DEPTH_LIMIT - 3 };
    if (node->type != NULL && node->type->depth <= DEEPEST) return node;
    uint32_t count = dog_node_result_count(node);
    if (count == 1) {
        dog_sema_error(checker, span, "the type of this value is nested more than %d deep",
                       DEEPEST);
    } else if (count == 0) {
        dog_sema_error(checker, span, "expected a value, but this call has no result");
    } else {
        dog_sema_error(checker, span, "expected one value, but this call has %u results", count);
        dog_sema_advise(checker, "take them apart first, as in 'let a, b = %s;'",
                        dog_sema_quote(checker, span, "..."));
    }
    return dog_node_invalid(checker);
}

DogExpression *dog_check_value(DogChecker *checker, const DogAstExpression *ast,
                               const DogType *hint) {
    return dog_check_single(checker, dog_check_expression(checker, ast, hint), ast->span);
}

DogExpression *dog_check_as(DogChecker *checker, const DogAstExpression *ast, const DogType *type) {
    return dog_check_conversion(checker, dog_check_value(checker, ast, type), type, ast->span);
}

DogExpression *dog_check_effect(DogChecker *checker, const DogAstExpression *ast) {
    ast = dog_ast_ungroup(ast);
    DogExpression *node = dog_check_expression(checker, ast, NULL);
    if (dog_ast_is_call(ast) || dog_node_is_invalid(node)) return node;
    dog_sema_error(checker, ast->span, "this value is not used; only a call can stand alone");
    if (ast->kind == DOG_AST_SPAWN) {
        dog_sema_advise(checker,
                        "a coroutine runs only when it is resumed, so keep it in a variable");
    } else if (ast->kind == DOG_AST_BINARY && ast->binary.links.items[0].op == DOG_OPERATOR_EQUAL) {
        dog_sema_note(checker, ast->binary.links.items[0].op_span, "to assign, write '='");
    } else if (node->type != NULL && node->type->kind == DOG_TYPE_FUNCTION) {
        dog_sema_advise(checker, "to call it, add '()'");
    } else {
        dog_sema_advise(checker, "to drop a value on purpose, assign it to '_'");
    }
    return dog_node_invalid(checker);
}

static DogValues invalid_values(DogChecker *checker, uint32_t count) {
    DogValues values = {.items = dog_node_operands(checker, count)};
    while (values.items.count < count) {
        values.items.items[values.items.count++] = dog_node_invalid(checker);
    }
    return values;
}

static void report_count(DogChecker *checker, DogSpan span, uint32_t found, uint32_t count,
                         const char *what) {
    dog_sema_error(checker, span, "expected %u value%s for %u %s%s, found %u", count,
                   dog_sema_plural(count), count, what, dog_sema_plural(count), found);
}

static DogValues spread_call(DogChecker *checker, const DogAstExpression *ast,
                             const DogType *const *types, uint32_t count, const char *what) {
    DogExpression *call = dog_check_expression(checker, ast, types[0]);
    if (dog_node_result_count(call) != count) {
        if (!dog_node_is_invalid(call)) {
            report_count(checker, ast->span, dog_node_result_count(call), count, what);
        }
        return invalid_values(checker, count);
    }
    DogValues values = dog_node_spread(checker, call);
    DogExpression **items = values.items.items;
    for (uint32_t i = 0; i < count; i++) {
        if (types[i] != NULL) {
            items[i] = dog_check_conversion(checker, items[i], types[i], ast->span);
        }
    }
    return values;
}

DogValues dog_check_values(DogChecker *checker, const DogAstExpressions *asts,
                           const DogType *const *types, uint32_t count, const char *what) {
    if (asts->count == 1 && count > 1) {
        return spread_call(checker, asts->items[0], types, count, what);
    }
    if (asts->count != count) {
        for (uint32_t i = 0; i < asts->count; i++) {
            dog_check_expression(checker, asts->items[i], &dog_type_invalid);
        }
        DogSpan span = dog_span_join(asts->items[0]->span, asts->items[asts->count - 1]->span);
        report_count(checker, span, asts->count, count, what);
        return invalid_values(checker, count);
    }
    DogValues values = {.items = dog_node_operands(checker, count)};
    for (uint32_t i = 0; i < count; i++) {
        values.items.items[values.items.count++] =
            types[i] == NULL ? dog_check_value(checker, asts->items[i], NULL)
                             : dog_check_as(checker, asts->items[i], types[i]);
    }
    return values;
}
