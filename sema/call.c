// sema/call.c: tells what a call calls, and checks calls of functions, methods and values.
#include "sema/call.h"

#include "sema/builtin_call.h"
#include "sema/closure.h"
#include "sema/construct.h"
#include "sema/convert.h"
#include "sema/expression.h"
#include "sema/function.h"
#include "sema/index.h"
#include "sema/jump.h"
#include "sema/node.h"

DogExpression *dog_check_stray_arguments(DogChecker *checker, const DogAstSuffix *call) {
    for (uint32_t i = 0; i < call->arguments.count; i++) {
        dog_check_expression(checker, call->arguments.items[i].value, &dog_type_invalid);
    }
    return dog_node_invalid(checker);
}

static const DogAstArgument *first_named(const DogAstArguments *arguments) {
    for (uint32_t i = 0; i < arguments->count; i++) {
        if (arguments->items[i].name.name != NULL) return &arguments->items[i];
    }
    return NULL;
}

bool dog_check_arity(DogChecker *checker, const DogAstSuffix *call, const char *name,
                     uint32_t count, const DogSymbol *callee) {
    const DogAstArgument *named = first_named(&call->arguments);
    uint32_t found = call->arguments.count;
    if (named == NULL && found == count) return true;
    uint32_t errors = checker->diagnostics->error_count;
    dog_check_stray_arguments(checker, call);
    if (named != NULL) {
        dog_sema_error(checker, named->name.span,
                       "only the fields of a struct, class or props type can be given by name");
    } else if (!call->unfinished && errors == checker->diagnostics->error_count) {
        dog_sema_error(checker, call->span, "'%s' takes %u argument%s, found %u", name, count,
                       dog_sema_plural(count), found);
        if (callee != NULL && callee->builtin != NULL) {
            dog_sema_advise_builtin(checker, callee->builtin);
        } else if (callee != NULL) {
            dog_symbol_note(checker, callee);
        }
    }
    return false;
}

static void note_parameter(DogChecker *checker, const DogSymbol *callee, uint32_t index) {
    if (callee == NULL || callee->routine == NULL || checker->is_muted) return;
    const DogAstName *name = &callee->routine->ast->parameters.items[index].name;
    dog_diagnostics_note(checker->diagnostics, callee->file->source, name->span,
                         "the parameter is declared here");
}

// Appends the arguments to `operands`. Returns false if they are not the ones that `type` takes.
static bool check_arguments(DogChecker *checker, const DogPath *callee, const DogType *type,
                            const DogAstSuffix *call, DogExpressions *operands) {
    if (dog_sema_is_invalid(type)) {
        dog_check_stray_arguments(checker, call);
        return false;
    }
    const DogSignature *signature = &type->signature;
    const char *name = callee->symbol != NULL ? callee->symbol->name->bytes
                                              : dog_sema_quote(checker, callee->span, "fn");
    if (!dog_check_arity(checker, call, name, signature->parameter_count, callee->symbol)) {
        return false;
    }
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        const DogAstExpression *ast = call->arguments.items[i].value;
        DogExpression *value = dog_check_value(checker, ast, signature->parameters[i]);
        DogExpression *argument =
            dog_check_conversion(checker, value, signature->parameters[i], ast->span);
        if (dog_node_is_invalid(argument) && !dog_node_is_invalid(value)) {
            note_parameter(checker, callee->symbol, i);
        }
        operands->items[operands->count++] = argument;
    }
    return true;
}

// `first` is the receiver or the function value, or NULL. `type` leaves it out.
static DogExpression *make_call(DogChecker *checker, const DogPath *callee, DogExpressionKind kind,
                                DogExpression *first, const DogType *type,
                                const DogAstSuffix *call) {
    DogExpressions operands = dog_node_operands(checker, call->arguments.count + 1);
    if (first != NULL) operands.items[operands.count++] = first;
    if (!check_arguments(checker, callee, type, call, &operands)) return dog_node_invalid(checker);
    return dog_node_call(checker, kind, type, call->span.start, operands);
}

static DogExpression *call_value(DogChecker *checker, const DogPath *callee, DogExpression *value,
                                 const DogAstSuffix *call) {
    const DogType *type = dog_check_single(checker, value, callee->span)->type;
    if (type->kind != DOG_TYPE_FUNCTION && !dog_sema_is_invalid(type)) {
        dog_sema_error(checker, call->span, "cannot call '%s': it is of type '%s'",
                       dog_sema_quote(checker, callee->span, "this"),
                       dog_sema_type_text(checker, type));
        if (callee->symbol != NULL) dog_symbol_note(checker, callee->symbol);
        dog_sema_advise_unwrapping(checker, type, callee->span);
        type = &dog_type_invalid;
    }
    return make_call(checker, callee, DOG_EXPRESSION_CALL_VALUE, value, type, call);
}

static DogExpression *call_routine(DogChecker *checker, const DogPath *callee,
                                   const DogAstSuffix *call) {
    const DogSymbol *symbol = callee->symbol;
    const DogRoutine *routine = symbol->routine;
    DogExpression *node =
        make_call(checker, callee, DOG_EXPRESSION_CALL, callee->value, symbol->type, call);
    if (dog_node_is_invalid(node)) return node;
    if (routine->import != NULL) {
        node->kind = DOG_EXPRESSION_CALL_EXTERN;
        node->call.import = routine->import;
    } else if (routine->function == NULL) {
        node->kind = DOG_EXPRESSION_CALL_INTERFACE;
        node->call.method = symbol->index;
    } else {
        node->call.function = routine->function;
        if (callee->value != NULL) node->call.signature = routine->function->type;
    }
    return node;
}

// A local function needs no closure to call itself, nor at all if it has captured nothing.
static DogExpression *call_local(DogChecker *checker, const DogPath *callee,
                                 const DogAstSuffix *call) {
    DogSymbol *symbol = callee->symbol;
    const DogRoutine *routine = symbol->routine;
    if (routine != NULL && routine == checker->body->routine) {
        return call_routine(checker, callee, call);
    }
    DogExpression *value = dog_check_local(checker, symbol, callee->span);
    if (routine != NULL && routine->is_checked && routine->function->capture_count == 0) {
        return call_routine(checker, callee, call);
    }
    return call_value(checker, callee, value, call);
}

static DogExpression *classify(DogChecker *checker, const DogPath *callee,
                               const DogAstSuffix *call) {
    const DogSymbol *symbol = callee->symbol;
    if (symbol == NULL) return call_value(checker, callee, callee->value, call);
    if (symbol->builtin != NULL) return dog_check_builtin_call(checker, callee, call);
    if (symbol->kind == DOG_SYMBOL_LOCAL) return call_local(checker, callee, call);
    if (symbol->routine != NULL) return call_routine(checker, callee, call);
    if (symbol->kind == DOG_SYMBOL_TYPE) return dog_check_construction(checker, symbol, call);
    dog_sema_error(checker, callee->span, "'%s' is %s, and cannot be called", symbol->name->bytes,
                   dog_symbol_describe(symbol));
    return dog_check_stray_arguments(checker, call);
}

static const char *mark_text(DogChecker *checker, const DogSignature *signature) {
    if (signature->yield_type == NULL) return "yields";
    return dog_arena_format(checker->arena, "yields %s",
                            dog_sema_type_text(checker, signature->yield_type));
}

static void check_mark(DogChecker *checker, const DogSignature *called, DogSpan callee_span,
                       DogSpan call_span) {
    const DogSignature *own = &checker->body->routine->signature;
    if (own->yields &&
        (own->yield_type == called->yield_type || dog_sema_is_invalid(own->yield_type))) {
        dog_check_suspension(checker, call_span);
        return;
    }
    const char *name = dog_sema_quote(checker, callee_span, "fn");
    const char *mark = mark_text(checker, called);
    if (own->yields) {
        dog_sema_error(checker, call_span, "'%s' is marked '%s', but its caller is marked '%s'",
                       name, mark, mark_text(checker, own));
    } else {
        dog_sema_error(checker, call_span, "'%s' is marked '%s', but its caller is not", name,
                       mark);
    }
    dog_sema_advise(checker, "mark the caller '%s' too, or make a coroutine with 'spawn %s(...)'",
                    mark, name);
}

DogExpression *dog_check_call(DogChecker *checker, const DogPath *callee, const DogAstSuffix *call,
                              bool is_spawned) {
    const DogType *value_type = callee->symbol == NULL ? callee->value->type : NULL;
    dog_index_call(checker, (DogCallee){call->span.start, callee->symbol, value_type});
    DogExpression *node = classify(checker, callee, call);
    bool is_script_call =
        node->kind >= DOG_EXPRESSION_CALL && node->kind <= DOG_EXPRESSION_CALL_INTERFACE;
    if (is_script_call && !is_spawned && node->call.signature->signature.yields) {
        check_mark(checker, &node->call.signature->signature, callee->span, call->span);
    }
    return node;
}
