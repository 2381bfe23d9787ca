// sema/closure.c: closures and captures.
//
// A closure that names a variable of an outer function captures it through every function between.
#include "sema/closure.h"

#include "sema/function.h"
#include "sema/node.h"
#include "sema/types.h"

// Not inlined, as nested closures would pay for its C stack at every level.
static DOG_NO_INLINE DogRoutine *new_closure(DogChecker *checker, const DogAstFunction *ast,
                                             const DogSignature *expected) {
    const char *name = ast->name.name != NULL ? ast->name.name->bytes : "<closure>";
    DogRoutine *routine = DOG_NEW(checker->arena, DogRoutine);
    routine->ast = ast;
    routine->signature = dog_check_signature(checker, ast, expected);
    routine->function = dog_function_new(checker, DOG_FUNCTION_CLOSURE, name, ast->span);
    return routine;
}

static DogExpression *check_closure_body(DogChecker *checker, DogRoutine *routine) {
    dog_check_body(checker, routine);
    routine->function->type = dog_sema_function_type(checker, &routine->signature);
    DogExpression *node = dog_node_leaf(checker, DOG_EXPRESSION_CLOSURE, routine->function->type,
                                        routine->ast->span.start);
    node->function = routine->function;
    return node;
}

static DogExpression *check_inferred(DogChecker *checker, const DogAstFunction *ast,
                                     const DogSignature *expected) {
    DogRoutine *routine = new_closure(checker, ast, expected);
    routine->infers_results = ast->result != NULL;
    return check_closure_body(checker, routine);
}

// For a closure whose expected type was lost to an error. It checks what it can without that.
static DogExpression *check_blindly(DogChecker *checker, const DogAstFunction *ast) {
    check_inferred(checker, ast, &(DogSignature){});
    return dog_node_invalid(checker);
}

static bool has_parameter_count(DogChecker *checker, const DogAstFunction *ast, uint32_t count) {
    if (ast->parameters.count == count) return true;
    dog_sema_error(checker, ast->span, "expected a closure with %u parameter%s, found one with %u",
                   count, dog_sema_plural(count), ast->parameters.count);
    return false;
}

DogExpression *dog_check_closure(DogChecker *checker, const DogAstFunction *ast,
                                 const DogType *hint) {
    hint = dog_type_content(hint);
    if (dog_sema_is_invalid(hint)) return check_blindly(checker, ast);
    if (hint == NULL || hint->kind != DOG_TYPE_FUNCTION) return check_inferred(checker, ast, NULL);
    const DogSignature *expected = &hint->signature;
    if (!has_parameter_count(checker, ast, expected->parameter_count)) {
        dog_sema_advise(checker, "the expected type is '%s'", dog_sema_type_text(checker, hint));
        return check_blindly(checker, ast);
    }
    DogRoutine *routine = new_closure(checker, ast, expected);
    DogSignature *signature = &routine->signature;
    if (ast->result != NULL) {
        signature->result_count = expected->result_count;
        signature->results = expected->results;
        signature->yields = expected->yields;
        signature->yield_type = expected->yield_type;
    }
    uint32_t errors = checker->diagnostics->error_count;
    DogExpression *node = check_closure_body(checker, routine);
    // A `return` that its own signature refused is the same mistake as that signature being wrong.
    bool is_reported = node->type != hint && errors != checker->diagnostics->error_count;
    return is_reported ? dog_node_invalid(checker) : node;
}

DogExpression *dog_check_mapping_closure(DogChecker *checker, const DogAstFunction *ast,
                                         const DogType *element) {
    if (!has_parameter_count(checker, ast, 1)) return check_blindly(checker, ast);
    return check_inferred(checker, ast,
                          &(DogSignature){.parameter_count = 1, .parameters = &element});
}

void dog_check_local_function(DogChecker *checker, const DogAstFunction *ast, DogBlock *block) {
    DogRoutine *routine = new_closure(checker, ast, NULL);
    DogLocal *local = dog_function_declare(checker, ast->name,
                                           dog_sema_function_type(checker, &routine->signature),
                                           DOG_ROLE_FUNCTION);
    dog_binding_of(local)->symbol->routine = routine;
    dog_node_declare(checker, block, local, check_closure_body(checker, routine));
}

static DogLocal *local_in(DogChecker *checker, DogBody *body, DogSymbol *symbol, DogSpan span);

static DogLocal *capture(DogChecker *checker, DogBody *body, DogSymbol *symbol, DogSpan span) {
    const DogMapValue *known = dog_map_find_word(&body->capture_by_time, symbol->declared_at);
    if (known != NULL) return known->pointer;
    if (symbol->role == DOG_ROLE_OUTPUT && body->parent == symbol->variable->body) {
        dog_sema_error(checker, span, "a closure cannot capture the named output '%s'",
                       symbol->name->bytes);
        dog_symbol_note(checker, symbol);
        dog_sema_advise(checker, "capture a variable instead, and assign the output from it");
    }
    DogLocal *local = dog_function_add_local(checker, body, symbol);
    local->outer = local_in(checker, body->parent, symbol, span);
    local->outer->is_captured = true;
    dog_map_enter_word(checker->arena, &body->capture_by_time, symbol->declared_at)->pointer =
        local;
    DOG_PUSH(checker->arena, &body->captures, local);
    return local;
}

static void report_unshared(DogChecker *checker, const DogBody *body, const DogSymbol *symbol,
                            DogSpan span) {
    dog_sema_error(checker, span, "'%s' is not shared with out-of-line code", symbol->name->bytes);
    dog_symbol_note(checker, symbol);
    dog_sema_note(checker, body->sharing_end,
                  "to share it, move its declaration above the statement with this %s",
                  body->sharing_ender);
}

// The variable of `body` that stands for `symbol`.
static DogLocal *local_in(DogChecker *checker, DogBody *body, DogSymbol *symbol, DogSpan span) {
    DogLocal *local = &symbol->variable->local;
    if (symbol->routine == body->routine) {
        // A local function cannot capture its own variable, which has no value until it is made.
        if (body->own_closure == NULL) {
            body->own_closure = dog_function_add_local(checker, body, symbol);
        }
        local = body->own_closure;
    } else if (symbol->variable->body != body) {
        local = capture(checker, body, symbol, span);
    } else if (body->piece != NULL && symbol->is_unshared) {
        report_unshared(checker, body, symbol, span);
    }
    if (body->piece != NULL && dog_binding_of(local)->piece == NULL) local->is_shared = true;
    return local;
}

DogExpression *dog_check_local(DogChecker *checker, DogSymbol *symbol, DogSpan span) {
    return dog_node_local(checker, local_in(checker, checker->body, symbol, span), span.start);
}

static void choose_cell(DogChecker *checker, DogLocal *local) {
    if (local->outer != NULL) {
        local->is_assigned = local->outer->is_assigned;
        local->cell = local->outer->cell;
    } else if (local->is_captured && local->is_assigned) {
        local->cell = dog_type_cell(checker->types, local->type);
    }
}

static void take_captures(DogChecker *checker, DogCheckedFunction *function) {
    DogSignature signature = function->type->signature;
    const DogType **types =
        DOG_NEW_ARRAY(checker->arena, const DogType *, function->parameters.count);
    for (uint32_t i = 0; i < function->parameters.count; i++) {
        const DogLocal *parameter = function->parameters.items[i];
        types[i] = parameter->cell != NULL ? parameter->cell : parameter->type;
    }
    signature.parameter_count = function->parameters.count;
    signature.parameters = types;
    function->type = dog_type_function(checker->types, &signature);
}

// A closure comes after the function that holds it, so each `outer` is settled before its capture.
void dog_sema_finish_closures(DogChecker *checker) {
    for (uint32_t i = 0; i < checker->program->functions.count; i++) {
        DogCheckedFunction *function = checker->program->functions.items[i];
        for (uint32_t j = 0; j < function->locals.count; j++) {
            choose_cell(checker, function->locals.items[j]);
        }
        if (function->capture_count > 0) take_captures(checker, function);
    }
}
