// sema/statement.c: sends each kind of statement to its rules, and holds those of the simple ones.
#include "sema/statement.h"

#include "sema/assignment.h"
#include "sema/closure.h"
#include "sema/expression.h"
#include "sema/function.h"
#include "sema/jump.h"
#include "sema/loop.h"
#include "sema/match.h"
#include "sema/node.h"
#include "sema/scope.h"
#include "sema/snippet.h"
#include "sema/types.h"
#include "sema/variable.h"
#include "sema/warning.h"

bool dog_check_statements(DogChecker *checker, const DogAstStatements *asts, DogBlock *block) {
    const DogAstStatement *barrier = NULL; // the latest statement, if it cannot complete
    bool has_warned = false;
    for (uint32_t i = 0; i < asts->count; i++) {
        const DogAstStatement *ast = asts->items[i];
        bool completes = dog_check_statement(checker, ast, block);
        if (dog_ast_is_out_of_line(ast)) continue;
        if (barrier != NULL && !has_warned) {
            has_warned = dog_warn_if_unreachable(checker, ast, barrier);
        }
        barrier = completes ? NULL : ast;
    }
    return barrier == NULL;
}

bool dog_check_scope(DogChecker *checker, const DogAstScope *ast, DogBlock *block) {
    dog_scope_open(checker, ast);
    bool completes = dog_check_statements(checker, &ast->statements, block);
    dog_scope_close(checker);
    return completes;
}

bool dog_check_branch(DogChecker *checker, const DogAstBranch *ast, DogBranch *branch) {
    const DogAstBinder *binder = ast->condition.binder;
    DogCondition *condition = &branch->condition;
    if (binder == NULL) {
        condition->value = dog_check_as(checker, ast->condition.value, &dog_type_bool);
        return dog_check_scope(checker, ast->body, &branch->body);
    }
    const DogType *type = NULL;
    condition->value = dog_check_unwrapping(checker, binder, ast->condition.value, &type);
    dog_scope_open(checker, NULL);
    condition->local = dog_function_declare(checker, binder->name, type, DOG_ROLE_UNWRAPPED);
    bool completes = dog_check_scope(checker, ast->body, &branch->body);
    dog_scope_close(checker);
    return completes;
}

static bool check_if(DogChecker *checker, const DogAstStatement *ast, DogStatement *statement) {
    uint32_t count = ast->choice.branches.count;
    DogBranch *branches = DOG_NEW_ARRAY(checker->program->bodies, DogBranch, count);
    statement->choice.branches.items = branches;
    statement->choice.branches.count = count;
    bool completes = false;
    for (uint32_t i = 0; i < count; i++) {
        completes |= dog_check_branch(checker, &ast->choice.branches.items[i], &branches[i]);
    }
    if (ast->choice.otherwise == NULL) return true;
    return dog_check_scope(checker, ast->choice.otherwise, &statement->choice.otherwise) ||
           completes;
}

static bool check_catch(DogChecker *checker, const DogAstCatch *ast, DogCatch *clause) {
    clause->offset = ast->keyword.start;
    for (uint32_t i = 0; i < ast->kinds.count; i++) {
        DOG_PUSH(checker->program->bodies, &clause->kinds,
                 dog_check_error_kind(checker, &ast->kinds.items[i]));
    }
    dog_scope_open(checker, NULL);
    clause->local = dog_function_declare(checker, ast->name, &dog_type_error, DOG_ROLE_CAUGHT);
    bool completes = dog_check_scope(checker, ast->body, &clause->body);
    dog_scope_close(checker);
    return completes;
}

static bool check_try(DogChecker *checker, const DogAstStatement *ast, DogStatement *statement) {
    const DogAstCatches *catches = &ast->attempt.catches;
    DogBody *body = checker->body;
    body->try_depth++;
    bool completes = dog_check_scope(checker, ast->attempt.body, &statement->attempt.body);
    DogCatch *clauses = DOG_NEW_ARRAY(checker->program->bodies, DogCatch, catches->count);
    statement->attempt.catches.items = clauses;
    statement->attempt.catches.count = catches->count;
    for (uint32_t i = 0; i < catches->count; i++) {
        if (i > 0 && catches->items[i - 1].kinds.count == 0) {
            dog_sema_error(checker, catches->items[i].keyword, "no error can reach this 'catch'");
            dog_sema_note(checker, catches->items[i - 1].keyword,
                          "this one takes every kind, so it must come last");
        }
        completes |= check_catch(checker, &catches->items[i], &clauses[i]);
    }
    statement->attempt.has_finally = ast->attempt.finally != NULL;
    if (statement->attempt.has_finally) {
        body->finally_depth++;
        completes &= dog_check_scope(checker, ast->attempt.finally, &statement->attempt.finally);
        body->finally_depth--;
    }
    body->try_depth--;
    return completes;
}

static void report_needless_values(DogChecker *checker, const DogAstExpressions *values) {
    const DogType *type = dog_check_expression(checker, values->items[0], &dog_type_invalid)->type;
    dog_sema_error(checker, values->items[0]->span, "this function has no result to return");
    DogFunctionKind kind = checker->body->routine->function->kind;
    if (kind == DOG_FUNCTION_INITIALISER || kind == DOG_FUNCTION_TEST ||
        kind == DOG_FUNCTION_HANDLER) {
        return; // these cannot declare a result, so there is no advice to give
    }
    if (type != NULL && !dog_sema_is_invalid(type) && values->count == 1) {
        dog_sema_advise(checker, "to give it one, write '-> %s' after its parameters",
                        dog_sema_type_text(checker, type));
    } else if (kind == DOG_FUNCTION_CLOSURE) {
        dog_sema_advise(checker, "a closure with braces declares its results itself, after '->'");
    }
}

static void check_return(DogChecker *checker, const DogAstStatement *ast, DogStatement *statement) {
    const DogRoutine *routine = checker->body->routine;
    const DogSignature *signature = &routine->signature;
    if (!dog_check_return_place(checker, dog_sema_first_word(checker, ast))) return;
    if (ast->values.count == 0) {
        if (routine->ast->results.count == 0) return;
        dog_sema_error(checker, ast->span, "this 'return' needs a value for each result");
        dog_sema_note(checker, routine->ast->results.items[0]->span, "the result is declared here");
    } else if (signature->result_count == 0) {
        report_needless_values(checker, &ast->values);
    } else {
        statement->values = dog_check_values(checker, &ast->values, signature->results,
                                             signature->result_count, "result");
    }
}

static void check_yield(DogChecker *checker, const DogAstStatement *ast, DogStatement *statement) {
    const DogSignature *signature = &checker->body->routine->signature;
    DogSpan word = dog_sema_first_word(checker, ast);
    const DogType *type = signature->yield_type;
    if (ast->value != NULL) {
        statement->value =
            dog_check_as(checker, ast->value, type == NULL ? &dog_type_invalid : type);
    }
    if (!signature->yields) {
        dog_sema_error(checker, word, "only a function marked 'yields' can yield");
        dog_sema_advise(checker,
                        "write 'yields', and the type of any values, after its parameters");
    } else if (ast->value != NULL && type == NULL) {
        dog_sema_error(checker, ast->value->span, "this function yields no values");
        dog_sema_advise(checker, "name their type after 'yields', as in 'yields int'");
    } else if (ast->value == NULL && type != NULL && !dog_sema_is_invalid(type)) {
        dog_sema_error(checker, word, "this 'yield' needs a value of type '%s'",
                       dog_sema_type_text(checker, type));
    } else {
        dog_check_suspension(checker, word);
    }
}

static void check_provide(DogChecker *checker, const DogAstStatement *ast,
                          DogStatement *statement) {
    if (ast->provide.name.name == NULL) {
        statement->provide.value = dog_check_value(checker, ast->provide.value, NULL);
        return;
    }
    statement->provide.name = ast->provide.name.name->bytes;
    statement->provide.value = dog_check_as(checker, ast->provide.value, &dog_type_any);
}

static DogStatement *add(DogChecker *checker, DogBlock *block, DogStatementKind kind,
                         const DogAstStatement *ast) {
    return dog_node_statement(checker, block, kind, ast->span.start);
}

bool dog_check_statement(DogChecker *checker, const DogAstStatement *ast, DogBlock *block) {
    for (uint32_t i = 0; i < ast->labels.count; i++) {
        dog_check_label(checker, ast->labels.items[i], block);
    }
    if (ast->is_loose && dog_check_loose_statement(checker, ast, block)) return true;
    DogStatement *statement = NULL;
    switch (ast->kind) {
    case DOG_AST_CONST: dog_check_local_constant(checker, &ast->variables); return true;
    case DOG_AST_LET:
    case DOG_AST_VAR: dog_check_variables(checker, ast, block); return true;
    case DOG_AST_INJECT: dog_check_inject(checker, ast, block); return true;
    case DOG_AST_LOCAL_FUNCTION:
        dog_check_local_function(checker, ast->function, block);
        return true;
    case DOG_AST_SCOPE:
        return dog_check_scope(checker, ast->scope,
                               &add(checker, block, DOG_STATEMENT_SCOPE, ast)->scope);
    case DOG_AST_EVALUATE:
        statement = add(checker, block, DOG_STATEMENT_EVALUATE, ast);
        statement->value = dog_check_effect(checker, ast->value);
        return true;
    case DOG_AST_ASSIGN: dog_check_assignment(checker, ast, block); return true;
    case DOG_AST_IF: return check_if(checker, ast, add(checker, block, DOG_STATEMENT_IF, ast));
    case DOG_AST_WHILE:
    case DOG_AST_FOR: return dog_check_loop(checker, ast, block);
    case DOG_AST_MATCH: return dog_check_match(checker, ast, block);
    case DOG_AST_TRY: return check_try(checker, ast, add(checker, block, DOG_STATEMENT_TRY, ast));
    case DOG_AST_BREAK:
    case DOG_AST_CONTINUE: dog_check_loop_exit(checker, ast, block); return false;
    case DOG_AST_RETURN:
        check_return(checker, ast, add(checker, block, DOG_STATEMENT_RETURN, ast));
        return false;
    case DOG_AST_THROW:
        statement = add(checker, block, DOG_STATEMENT_THROW, ast);
        statement->value = dog_check_as(checker, ast->value, &dog_type_error);
        return false;
    case DOG_AST_YIELD:
        check_yield(checker, ast, add(checker, block, DOG_STATEMENT_YIELD, ast));
        return true;
    case DOG_AST_GOTO:
    case DOG_AST_GOSUB:
    case DOG_AST_INTERRUPT_INTO: return dog_check_jump(checker, ast, block);
    case DOG_AST_RET_FAR:
    case DOG_AST_INTERRUPT_RET: dog_check_piece_exit(checker, ast, block); return false;
    case DOG_AST_PROVIDE:
        check_provide(checker, ast, add(checker, block, DOG_STATEMENT_PROVIDE, ast));
        return true;
    case DOG_AST_BLOCK:
    case DOG_AST_INTERRUPT:
    case DOG_AST_ARCHIVED: dog_check_piece(checker, ast, block); return true;
    case DOG_AST_STATEMENT_ERROR: break;
    }
    // No rule objects to a statement that cannot complete, so that is the quiet answer.
    return false;
}
