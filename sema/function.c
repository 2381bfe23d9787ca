// sema/function.c: checks a function's body, from its parameters to its last return.
//
// Closures recurse through dog_check_body, so the work before and after that recursion is kept from
// being inlined into it, where it would take C stack at every level.
#include "sema/function.h"

#include "sema/construct.h"
#include "sema/expression.h"
#include "sema/jump.h"
#include "sema/node.h"
#include "sema/scope.h"
#include "sema/statement.h"
#include "sema/types.h"

void dog_function_keep(DogChecker *checker, DogCheckedFunction *function) {
    function->index = checker->program->functions.count;
    DOG_PUSH(checker->arena, &checker->program->functions, function);
}

DogCheckedFunction *dog_function_new(DogChecker *checker, DogFunctionKind kind, const char *name,
                                     DogSpan span) {
    static const DogUnitKind main_flow_alone[] = {DOG_UNIT_MAIN};
    DogCheckedFunction *function = DOG_NEW(checker->arena, DogCheckedFunction);
    function->name = name;
    function->kind = kind;
    function->file = checker->file->index;
    function->offset = span.start;
    function->unit_count = 1;
    function->units = main_flow_alone;
    if (!checker->is_discarding) dog_function_keep(checker, function);
    return function;
}

const DogType *dog_function_type_of(DogChecker *checker, const DogRoutine *routine) {
    DogSignature signature = routine->signature;
    if (routine->receiver != NULL) {
        const DogType **parameters =
            DOG_NEW_ARRAY(checker->arena, const DogType *, ++signature.parameter_count);
        parameters[0] = routine->receiver;
        for (uint32_t i = 1; i < signature.parameter_count; i++) {
            parameters[i] = routine->signature.parameters[i - 1];
        }
        signature.parameters = parameters;
    }
    return dog_sema_function_type(checker, &signature);
}

void dog_function_define(DogChecker *checker, DogRoutine *routine, DogFunctionKind kind,
                         const char *name, DogSpan span) {
    routine->function = dog_function_new(checker, kind, name, span);
    routine->function->type = dog_function_type_of(checker, routine);
    routine->function->is_linked = checker->file->is_linked;
    if (!checker->file->is_linked) DOG_PUSH(checker->arena, &checker->routines, routine);
}

DogLocal *dog_function_add_local(DogChecker *checker, DogBody *body, DogSymbol *symbol) {
    DogLocals *locals = &body->routine->function->locals;
    DogBinding *binding = DOG_NEW(checker->program->bodies, DogBinding);
    binding->symbol = symbol;
    binding->body = body;
    binding->local = (DogLocal){
        .name = symbol->name == NULL ? "" : symbol->name->bytes,
        .type = symbol->type,
        .index = locals->count,
        .offset = symbol->span.start,
        .place = symbol->role == DOG_ROLE_OUTPUT ? DOG_PLACE_OUTPUT : DOG_PLACE_REGISTER,
    };
    DOG_PUSH(checker->arena, locals, &binding->local);
    return &binding->local;
}

DogLocal *dog_function_declare(DogChecker *checker, DogAstName name, const DogType *type,
                               DogRole role) {
    DogBody *body = checker->body;
    DogSymbol *symbol = dog_symbol_new(checker, DOG_SYMBOL_LOCAL, name);
    symbol->type = type;
    symbol->role = role;
    symbol->variable = dog_binding_of(dog_function_add_local(checker, body, symbol));
    symbol->variable->piece = body->piece;
    dog_scope_add(checker, symbol);
    if (name.name != NULL) {
        body->newest_variable = symbol;
        if (checker->scope == body->scope && body->sharing_ender == NULL) {
            body->newest_shared = symbol;
        }
    }
    symbol->is_unshared = body->piece == NULL && body->sharing_ender != NULL;
    return &symbol->variable->local;
}

void dog_function_enter(DogChecker *checker, DogRoutine *routine) {
    DogBody *body = DOG_NEW(checker->scratch, DogBody);
    body->parent = checker->body;
    body->routine = routine;
    body->owner = body->parent == NULL ? routine->owner : body->parent->owner;
    checker->body = body;
    dog_scope_open(checker, NULL);
}

void dog_function_leave(DogChecker *checker) {
    dog_scope_close(checker);
    checker->body = checker->body->parent;
}

static DOG_NO_INLINE void declare_parameters(DogChecker *checker, const DogRoutine *routine) {
    DogCheckedFunction *function = routine->function;
    if (routine->receiver != NULL) {
        // A handler of a module's variable is passed the set, but has no name for it.
        DogAstName self = {routine->owner == NULL ? NULL : checker->self_name,
                           dog_sema_point(function->offset)};
        checker->body->receiver =
            dog_function_declare(checker, self, routine->receiver, DOG_ROLE_SELF);
        DOG_PUSH(checker->arena, &function->parameters, checker->body->receiver);
    }
    for (uint32_t i = 0; i < routine->signature.parameter_count; i++) {
        DOG_PUSH(checker->arena, &function->parameters,
                 dog_function_declare(checker, routine->ast->parameters.items[i].name,
                                      routine->signature.parameters[i], DOG_ROLE_PARAMETER));
    }
    checker->body->newest_shared = checker->body->newest_variable;
}

static DOG_NO_INLINE void declare_outputs(DogChecker *checker, const DogRoutine *routine) {
    DogCheckedFunction *function = routine->function;
    for (uint32_t i = 0; i < routine->ast->outputs.count; i++) {
        DogAstName name = routine->ast->outputs.items[i].name;
        const DogType *type = routine->signature.results[i];
        DogLocal *output = dog_function_declare(checker, name, type, DOG_ROLE_OUTPUT);
        DOG_PUSH(checker->arena, &function->outputs, output);
        dog_node_declare(checker, &function->body, output, dog_check_default(checker, type, name));
    }
}

static DOG_NO_INLINE void report_missing_result(DogChecker *checker, const DogRoutine *routine,
                                                DogSpan brace) {
    if (routine->ast->name.name == NULL) {
        dog_sema_error(checker, brace, "this closure can reach its end without returning a result");
    } else {
        dog_sema_error(checker, brace, "'%s' can reach its end without returning a result",
                       routine->ast->name.name->bytes);
    }
    const DogAstStatements *statements = &routine->ast->body->statements;
    const DogAstStatement *last =
        statements->count == 0 ? NULL : statements->items[statements->count - 1];
    if (last != NULL && last->kind == DOG_AST_IF && last->choice.otherwise == NULL) {
        dog_sema_note(checker, (DogSpan){last->span.start, last->span.start + 2},
                      "this 'if' has no 'else', so it counts as able to complete");
    } else {
        dog_sema_advise(checker, "end every path with 'return' or 'throw'");
    }
}

static void check_statements(DogChecker *checker, const DogRoutine *routine) {
    const DogAstScope *ast = routine->ast->body;
    DogBlock *block = &routine->function->body;
    dog_scope_open(checker, ast);
    checker->body->scope = checker->scope;
    declare_outputs(checker, routine);
    if (dog_check_statements(checker, &ast->statements, block)) {
        DogSpan brace = {ast->span.end - 1, ast->span.end};
        if (routine->ast->results.count > 0) report_missing_result(checker, routine, brace);
        dog_node_statement(checker, block, DOG_STATEMENT_RETURN, brace.start);
    }
    dog_scope_close(checker);
    dog_check_jumps(checker);
}

// Gives the routine the results of `value`, and returns what it takes to pass them on.
static DOG_NO_INLINE DogValues adopt_results(DogChecker *checker, DogRoutine *routine,
                                             DogExpression *value) {
    uint32_t count = dog_node_result_count(value);
    routine->signature.result_count = count;
    routine->signature.results =
        count > 1 ? value->call.signature->signature.results : &value->type;
    if (count > 1) return dog_node_spread(checker, value);
    DogValues values = {};
    if (count == 1) DOG_PUSH(checker->arena, &values.items, value);
    return values;
}

// The body of a `=>` closure, or a field's initialiser.
static void check_result(DogChecker *checker, DogRoutine *routine) {
    DogAstExpression *ast = routine->ast->result;
    DogBlock *block = &routine->function->body;
    const DogSignature *signature = &routine->signature;
    DogExpression *value = NULL;
    DogValues values = {};
    if (routine->infers_results) {
        value = dog_check_expression(checker, ast, NULL);
        values = adopt_results(checker, routine, value);
    } else if (signature->result_count == 0) {
        value = dog_check_effect(checker, ast);
    } else {
        values = dog_check_values(checker, &(DogAstExpressions){&ast, 1, 1}, signature->results,
                                  signature->result_count, "result");
    }
    if (signature->result_count == 0) {
        dog_node_statement(checker, block, DOG_STATEMENT_EVALUATE, ast->span.start)->value = value;
    }
    dog_node_statement(checker, block, DOG_STATEMENT_RETURN, ast->span.start)->values = values;
}

static DOG_NO_INLINE void declare_own_closure(DogChecker *checker, const DogBody *body) {
    DogCheckedFunction *function = body->routine->function;
    DogExpression *closure =
        dog_node_leaf(checker, DOG_EXPRESSION_CLOSURE, body->own_closure->type, function->offset);
    closure->function = function;
    DogBlock block = {};
    dog_node_declare(checker, &block, body->own_closure, closure);
    for (uint32_t i = 0; i < function->body.count; i++) {
        DOG_PUSH(checker->arena, &block, function->body.items[i]);
    }
    function->body = block;
}

static DOG_NO_INLINE void put_captures_first(DogChecker *checker, const DogBody *body) {
    DogCheckedFunction *function = body->routine->function;
    DogLocals parameters = body->captures;
    function->capture_count = parameters.count;
    // Out-of-line code that calls its own function passes them on without naming them.
    for (uint32_t i = 0; i < parameters.count; i++) {
        parameters.items[i]->is_shared |= body->pieces.count > 0;
    }
    for (uint32_t i = 0; i < function->parameters.count; i++) {
        DOG_PUSH(checker->arena, &parameters, function->parameters.items[i]);
    }
    function->parameters = parameters;
}

void dog_check_body(DogChecker *checker, DogRoutine *routine) {
    dog_function_enter(checker, routine);
    const DogBody *body = checker->body;
    declare_parameters(checker, routine);
    if (routine->ast->body != NULL) {
        check_statements(checker, routine);
    } else if (routine->ast->result != NULL) {
        check_result(checker, routine);
    }
    if (body->own_closure != NULL) declare_own_closure(checker, body);
    if (body->captures.count > 0) put_captures_first(checker, body);
    dog_function_leave(checker);
    routine->is_checked = true;
}
