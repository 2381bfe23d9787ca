// sema/variable.c: local declarations. A name's scope starts only after its value is checked.
#include "sema/variable.h"

#include "sema/choice.h"
#include "sema/constant.h"
#include "sema/construct.h"
#include "sema/convert.h"
#include "sema/expression.h"
#include "sema/function.h"
#include "sema/node.h"
#include "sema/scope.h"
#include "sema/statement.h"
#include "sema/types.h"

static const DogType *declared_type(DogChecker *checker, const DogAstBinder *binder) {
    return binder->type == NULL ? NULL : dog_check_type(checker, binder->type);
}

// Reports `let x = a && b`, whose value is a bool and so never what was meant. Returns the `a`.
static const DogAstExpression *without_logic(DogChecker *checker, const DogAstExpression *ast) {
    if (ast->kind != DOG_AST_BINARY) return ast;
    const DogAstLink *link = ast->binary.links.items;
    if (link->op != DOG_OPERATOR_AND && link->op != DOG_OPERATOR_OR) return ast;
    dog_sema_error(checker, link->op_span, "a 'let' that unwraps cannot be joined with '%s'",
                   dog_operator_text(link->op));
    dog_sema_advise(checker, "unwrap first, and test the rest with an 'if' of its own");
    while (ast->kind == DOG_AST_BINARY && ast->binary.links.items->op >= DOG_OPERATOR_AND) {
        ast = ast->binary.first;
    }
    return ast;
}

DogExpression *dog_check_unwrapping(DogChecker *checker, const DogAstBinder *binder,
                                    const DogAstExpression *ast, const DogType **type) {
    ast = without_logic(checker, ast);
    const DogType *declared = declared_type(checker, binder);
    const DogType *wanted = declared == NULL ? NULL : dog_sema_optional(checker, declared);
    DogExpression *value =
        dog_check_optional(checker, dog_check_value(checker, ast, wanted), ast->span, "let");
    if (wanted != NULL) value = dog_check_conversion(checker, value, wanted, ast->span);
    *type = dog_type_content(wanted != NULL ? wanted : value->type);
    return value;
}

DogExpression *dog_check_missing_value(DogChecker *checker, const DogAstBinder *binder,
                                       const DogType *type) {
    if (type != NULL) return dog_check_default(checker, type, binder->name);
    dog_sema_error(checker, binder->name.span, "'%s' needs a type or a value",
                   dog_sema_quote(checker, binder->name.span, "it"));
    return dog_node_invalid(checker);
}

// Not inlined, as nested closures would pay for its C stack at every level.
static DOG_NO_INLINE void check_let_else(DogChecker *checker, const DogAstStatement *ast,
                                         DogBlock *block) {
    const DogAstVariables *variables = &ast->variables;
    DogBranch *branch =
        &dog_node_statement(checker, block, DOG_STATEMENT_DECLARE_OR, ast->span.start)->branch;
    DogSpan word = dog_sema_first_word(checker, ast);
    const DogType *type = &dog_type_invalid;
    if (variables->binders.count == 1 && variables->values.count == 1) {
        branch->condition.value = dog_check_unwrapping(checker, variables->binders.items,
                                                       variables->values.items[0], &type);
    } else {
        dog_sema_error(checker, word, "'let ... else' takes one name and one value");
    }
    if (dog_check_scope(checker, variables->otherwise, &branch->body)) {
        dog_sema_error(checker, word, "the 'else' of a 'let' must not complete");
        dog_sema_advise(checker, "end it with 'return', 'throw', 'break' or 'continue', or give a "
                                 "fallback with '?\?' instead");
    }
    for (uint32_t i = 0; i < variables->binders.count; i++) {
        branch->condition.local =
            dog_function_declare(checker, variables->binders.items[i].name, type, DOG_ROLE_LET);
    }
}

void dog_check_variables(DogChecker *checker, const DogAstStatement *ast, DogBlock *block) {
    if (ast->variables.otherwise != NULL) {
        check_let_else(checker, ast, block);
        return;
    }
    const DogAstBinder *binders = ast->variables.binders.items;
    uint32_t count = ast->variables.binders.count;
    DogRole role = ast->kind == DOG_AST_LET ? DOG_ROLE_LET : DOG_ROLE_VAR;
    const DogType **types = DOG_NEW_ARRAY(checker->program->bodies, const DogType *, count);
    for (uint32_t i = 0; i < count; i++) types[i] = declared_type(checker, &binders[i]);

    DogStatement *statement =
        dog_node_statement(checker, block, DOG_STATEMENT_DECLARE, ast->span.start);
    DogValues *values = &statement->declare.values;
    if (ast->variables.values.count > 0) {
        *values = dog_check_values(checker, &ast->variables.values, types, count, "variable");
    }
    for (uint32_t i = values->items.count; i < count; i++) {
        DOG_PUSH(checker->program->bodies, &values->items,
                 dog_check_missing_value(checker, &binders[i], types[i]));
    }

    DogLocal **locals = DOG_NEW_ARRAY(checker->program->bodies, DogLocal *, count);
    statement->declare.locals = (DogLocals){locals, count, count};
    for (uint32_t i = 0; i < count; i++) {
        if (binders[i].name.name == NULL) continue;
        const DogType *type = types[i] != NULL ? types[i] : values->items.items[i]->type;
        locals[i] = dog_function_declare(checker, binders[i].name, type, role);
    }
}

void dog_check_local_constant(DogChecker *checker, const DogAstVariables *ast) {
    const DogAstBinder *binder = ast->binders.items;
    DogSymbol *symbol = dog_symbol_new(checker, DOG_SYMBOL_CONSTANT, binder->name);
    symbol->constant =
        dog_check_constant(checker, ast->values.items[0], declared_type(checker, binder));
    symbol->type = symbol->constant->type;
    dog_scope_add(checker, symbol);
}

void dog_check_inject(DogChecker *checker, const DogAstStatement *ast, DogBlock *block) {
    const DogType *type = dog_check_type(checker, ast->inject.type);
    DogStatement *statement =
        dog_node_statement(checker, block, DOG_STATEMENT_INJECT, ast->span.start);
    statement->local = dog_function_declare(checker, ast->inject.name, type, DOG_ROLE_INJECTED);
}
