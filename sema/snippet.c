// sema/snippet.c: a snippet's statements are one function's body, so jumps and `provide` work.
#include "sema/snippet.h"

#include "sema/builtin_call.h"
#include "sema/expression.h"
#include "sema/function.h"
#include "sema/global.h"
#include "sema/node.h"

void dog_snippet_define(DogChecker *checker, DogBlock start) {
    DogAstStatements statements = checker->file->ast->statements;
    DogAstFunction *ast = DOG_NEW(checker->arena, DogAstFunction);
    ast->span =
        dog_span_join(statements.items[0]->span, statements.items[statements.count - 1]->span);
    ast->body = DOG_NEW(checker->arena, DogAstScope);
    *ast->body = (DogAstScope){ast->span, statements};
    DogRoutine *routine = DOG_NEW(checker->arena, DogRoutine);
    routine->ast = ast;
    dog_function_define(checker, routine, DOG_FUNCTION_INITIALISER, "<module>", ast->span);
    routine->function->body = start;
    checker->program->files.items[checker->file->index].initialiser = routine->function;
}

// Puts the results of a call in variables that have no names, and gives those.
static DogExpressions hold_results(DogChecker *checker, DogExpression *call, DogBlock *block) {
    DogStatement *statement =
        dog_node_statement(checker, block, DOG_STATEMENT_DECLARE, call->offset);
    statement->declare.values = dog_node_spread(checker, call);
    const DogExpressions *results = &statement->declare.values.items;
    DogExpressions held = dog_node_operands(checker, results->count);
    for (uint32_t i = 0; i < results->count; i++) {
        DogAstName name = {.span = dog_sema_point(call->offset)};
        DogLocal *local =
            dog_function_declare(checker, name, results->items[i]->type, DOG_ROLE_LET);
        DOG_PUSH(checker->program->bodies, &statement->declare.locals, local);
        held.items[held.count++] = dog_node_local(checker, local, call->offset);
    }
    return held;
}

static void show(DogChecker *checker, const DogAstExpression *ast, DogBlock *block) {
    uint32_t offset = ast->span.start;
    DogExpression *node = dog_check_expression(checker, ast, &dog_type_any);
    uint32_t count = dog_node_result_count(node);
    if (count > 0) {
        DogExpressions values =
            count == 1 ? DOG_OPERANDS(checker, dog_check_single(checker, node, ast->span))
                       : hold_results(checker, node, block);
        node = dog_sema_call_builtin(checker, DOG_BUILTIN_quote, &dog_type_string, offset, values);
        node = dog_sema_call_builtin(checker, DOG_BUILTIN_print, NULL, offset,
                                     DOG_OPERANDS(checker, node));
    }
    dog_node_statement(checker, block, DOG_STATEMENT_EVALUATE, offset)->value = node;
}

bool dog_check_loose_statement(DogChecker *checker, const DogAstStatement *ast, DogBlock *block) {
    if (ast->kind == DOG_AST_VAR) {
        dog_global_initialise_up_to(checker, ast->span.end, block);
        return true;
    }
    if (ast->kind != DOG_AST_EVALUATE || checker->options->entry_form != DOG_ENTRY_PROMPT) {
        return false;
    }
    show(checker, ast->value, block);
    return true;
}
