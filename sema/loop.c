// sema/loop.c: what each loop walks over, and which loop an exit belongs to.
#include "sema/loop.h"

#include "sema/convert.h"
#include "sema/expression.h"
#include "sema/function.h"
#include "sema/index.h"
#include "sema/jump.h"
#include "sema/node.h"
#include "sema/scope.h"
#include "sema/statement.h"

struct DogLoopInfo {
    DogLoopInfo *outer;
    DogStatement *statement;
    uint32_t finally_depth;
    bool has_break;
};

// Returns NULL for `_`.
static DogLocal *declare_if_named(DogChecker *checker, DogAstName name, const DogType *type) {
    return name.name == NULL ? NULL : dog_function_declare(checker, name, type, DOG_ROLE_LOOP);
}

static void check_range(DogChecker *checker, const DogAstFor *ast, DogStatement *statement) {
    statement->kind = DOG_STATEMENT_RANGE;
    statement->range.is_inclusive = ast->inclusive;
    statement->range.from = dog_check_as(checker, ast->from, &dog_type_int);
    statement->range.to = dog_check_as(checker, ast->to, &dog_type_int);
    if (ast->step != NULL) statement->range.step = dog_check_as(checker, ast->step, &dog_type_int);
    statement->range.local =
        dog_function_declare(checker, ast->names.items[0], &dog_type_int, DOG_ROLE_LOOP);
    if (ast->names.count > 1) {
        dog_sema_error(checker, ast->names.items[1].span,
                       "a range gives one number at a time, so it takes one name");
        declare_if_named(checker, ast->names.items[1], &dog_type_invalid);
    }
}

static void report_not_iterable(DogChecker *checker, const DogType *type, DogSpan span) {
    const char *text = dog_sema_quote(checker, span, "...");
    dog_sema_error(checker, span, "cannot loop over '%s'", dog_sema_type_text(checker, type));
    if (type == &dog_type_string) {
        dog_sema_advise(checker,
                        "loop over '%s.code_points()', or over '0..%s.len()' for its bytes", text,
                        text);
    } else if (type == &dog_type_int) {
        dog_sema_advise(checker, "to count, write a range: '0..%s'", text);
    } else if (type->kind == DOG_TYPE_COROUTINE) {
        dog_sema_advise(checker, "it yields no values; drive it with 'while %s.resume() { }'",
                        text);
    }
    dog_sema_advise_unwrapping(checker, type, span);
}

static void check_each(DogChecker *checker, const DogAstFor *ast, DogStatement *statement) {
    statement->kind = DOG_STATEMENT_EACH;
    statement->each.subject = dog_check_value(checker, ast->from, NULL);
    const DogType *type = statement->each.subject->type;
    const DogType *key = &dog_type_invalid;
    const DogType *value = &dog_type_invalid;
    const DogAstName *names = ast->names.items;
    if (type->kind == DOG_TYPE_ARRAY || type->kind == DOG_TYPE_TABLE) {
        key = type->kind == DOG_TYPE_TABLE ? type->key : &dog_type_int;
        value = type->element;
    } else if (type->kind == DOG_TYPE_COROUTINE && type->element != NULL) {
        value = type->element;
        if (ast->names.count > 1) {
            dog_sema_error(checker, names[1].span,
                           "a coroutine gives one value at a time, so it takes one name");
        }
    } else if (!dog_sema_is_invalid(type)) {
        report_not_iterable(checker, type, ast->from->span);
    }
    if (ast->names.count > 1 || type->kind == DOG_TYPE_TABLE) {
        statement->each.key = declare_if_named(checker, *names++, key);
    }
    if (names < ast->names.items + ast->names.count) {
        statement->each.value = declare_if_named(checker, *names, value);
    }
}

static void check_for(DogChecker *checker, const DogAstFor *ast, DogStatement *statement) {
    dog_scope_open(checker, NULL);
    if (ast->to != NULL) {
        check_range(checker, ast, statement);
    } else {
        check_each(checker, ast, statement);
    }
    dog_check_scope(checker, ast->body,
                    ast->to != NULL ? &statement->range.body : &statement->each.body);
    dog_scope_close(checker);
}

static bool is_endless(const DogAstStatement *ast) {
    if (ast->kind != DOG_AST_WHILE || ast->loop.condition.binder != NULL) return false;
    const DogAstExpression *condition = dog_ast_ungroup(ast->loop.condition.value);
    return condition->kind == DOG_AST_ERROR ||
           (condition->kind == DOG_AST_BOOL && condition->truth);
}

// Returns NULL if the function has no such label so far.
static DogSymbol *find_label(const DogChecker *checker, DogAstName name) {
    return dog_namespace_find(&checker->body->labels, name.name);
}

static void point_labels_at(DogChecker *checker, const DogAstNames *labels, DogLoopInfo *loop) {
    for (uint32_t i = 0; i < labels->count; i++) {
        const DogSymbol *symbol = find_label(checker, labels->items[i]);
        if (symbol != NULL) symbol->label->loop = loop;
    }
}

bool dog_check_loop(DogChecker *checker, const DogAstStatement *ast, DogBlock *block) {
    DogBody *body = checker->body;
    DogLoopInfo loop = {
        .outer = body->loop,
        .statement = dog_node_statement(checker, block, DOG_STATEMENT_WHILE, ast->span.start),
        .finally_depth = body->finally_depth,
    };
    body->loop = &loop;
    point_labels_at(checker, &ast->labels, &loop);
    if (ast->kind == DOG_AST_WHILE) {
        dog_check_branch(checker, &ast->loop, &loop.statement->branch);
    } else {
        check_for(checker, ast->each, loop.statement);
    }
    point_labels_at(checker, &ast->labels, NULL);
    body->loop = loop.outer;
    return loop.has_break || !is_endless(ast);
}

static DogLoopInfo *find_loop(DogChecker *checker, const DogAstStatement *ast, const char *word) {
    DogAstName name = ast->jump.target;
    if (name.name == NULL) {
        if (checker->body->loop == NULL) {
            dog_sema_error(checker, dog_sema_first_word(checker, ast), "'%s' is not inside a loop",
                           word);
        }
        return checker->body->loop;
    }
    dog_index_search(checker, name.span, DOG_LOOKUP_LABEL, &checker->body->labels.symbols);
    DogSymbol *symbol = find_label(checker, name);
    if (symbol != NULL && symbol->label->loop != NULL) {
        dog_symbol_use(checker, symbol, name.span);
        return symbol->label->loop;
    }
    dog_sema_error(
        checker, name.span, "no loop around this '%s' is labelled '%s'%s", word, name.name->bytes,
        symbol != NULL ? "" : dog_namespace_suggest(checker, &checker->body->labels, name.name));
    if (symbol != NULL) dog_symbol_note(checker, symbol);
    return NULL;
}

void dog_check_loop_exit(DogChecker *checker, const DogAstStatement *ast, DogBlock *block) {
    bool is_break = ast->kind == DOG_AST_BREAK;
    const char *word = is_break ? "break" : "continue";
    DogLoopInfo *loop = find_loop(checker, ast, word);
    if (loop == NULL) return;
    dog_check_stays_in_finally(checker, loop->finally_depth, dog_sema_first_word(checker, ast),
                               word);
    loop->has_break |= is_break;
    DogStatementKind kind = is_break ? DOG_STATEMENT_BREAK : DOG_STATEMENT_CONTINUE;
    dog_node_statement(checker, block, kind, ast->span.start)->loop = loop->statement;
}
