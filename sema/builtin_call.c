// sema/builtin_call.c: matches a call against the table of built-ins.
//
// Most rows need only their signature. Those with rules that a signature cannot state (literals
// that adapt, an argument that is not a value, a result taken from a closure) have a function here.
#include "sema/builtin_call.h"

#include "sema/call.h"
#include "sema/closure.h"
#include "sema/convert.h"
#include "sema/expression.h"
#include "sema/handler.h"
#include "sema/literal.h"
#include "sema/node.h"

#include "sema/types.h"

DogExpression *dog_sema_call_builtin(DogChecker *checker, DogBuiltinId id, const DogType *result,
                                     uint32_t offset, DogExpressions operands) {
    const DogType **parameters = DOG_NEW_ARRAY(checker->arena, const DogType *, operands.count);
    for (uint32_t i = 0; i < operands.count; i++) parameters[i] = operands.items[i]->type;
    DogSignature signature = {.parameter_count = operands.count,
                              .parameters = parameters,
                              .result_count = result != NULL,
                              .results = &result};
    DogExpression *node =
        dog_node_call(checker, DOG_EXPRESSION_CALL_BUILTIN,
                      dog_sema_function_type(checker, &signature), offset, operands);
    if (!dog_node_is_invalid(node)) node->call.builtin = id;
    return node;
}

void dog_sema_advise_builtin(DogChecker *checker, const DogBuiltin *first) {
    for (const DogBuiltin *row = first; row != NULL; row = dog_builtin_next_overload(row)) {
        dog_sema_advise(checker, "it is declared as '%s%s'", row->name, row->signature);
    }
}

// The row that takes `count` operands, or else the nearest.
static const DogBuiltin *choose_overload(const DogBuiltin *row, uint32_t count) {
    while (dog_builtin_next_overload(row) != NULL &&
           dog_builtin_call(row).parameter_count < count) {
        row++;
    }
    return row;
}

// ---- Rows with rules of their own ----

static DogOp for_type(const DogType *type, DogOp for_int, DogOp for_int128, DogOp for_double) {
    if (type == &dog_type_int) return for_int;
    return type == &dog_type_int128 ? for_int128 : for_double;
}

static void choose_operations(DogExpression *node) {
    DogOp min = for_type(node->type, DOG_OP_MIN_INT, DOG_OP_MIN_INT128, DOG_OP_MIN_DOUBLE);
    DogOp max = for_type(node->type, DOG_OP_MAX_INT, DOG_OP_MAX_INT128, DOG_OP_MAX_DOUBLE);
    node->call.op = node->call.builtin == DOG_BUILTIN_max ? max : min;
    if (node->call.builtin == DOG_BUILTIN_clamp) node->call.inner_op = max;
    if (node->call.builtin == DOG_BUILTIN_abs) {
        node->call.op = for_type(node->type, DOG_OP_ABS_INT, DOG_OP_ABS_INT128, DOG_OP_ABS_DOUBLE);
    }
}

// abs, min, max and clamp: the first argument that is not a literal decides the type of all.
static DogExpression *check_numeric(DogChecker *checker, const DogBuiltin *row,
                                    const DogAstSuffix *call) {
    const DogAstArgument *arguments = call->arguments.items;
    uint32_t count = call->arguments.count;
    uint32_t firmest = 0;
    for (uint32_t i = 1; i < count; i++) {
        if (dog_sema_flexibility(arguments[i].value) <
            dog_sema_flexibility(arguments[firmest].value)) {
            firmest = i;
        }
    }
    DogExpression *leader = dog_check_value(checker, arguments[firmest].value, NULL);
    if (!dog_type_is_number(leader->type) && !dog_node_is_invalid(leader)) {
        DogSpan span = arguments[firmest].value->span;
        dog_sema_error(checker, span, "'%s' takes numbers, not '%s'", row->name,
                       dog_sema_type_text(checker, leader->type));
        dog_sema_advise_unwrapping(checker, leader->type, span);
        leader = dog_node_invalid(checker);
    }
    DogExpressions operands = dog_node_operands(checker, count);
    for (uint32_t i = 0; i < count; i++) {
        operands.items[operands.count++] =
            i == firmest ? leader : dog_check_as(checker, arguments[i].value, leader->type);
    }
    DogExpression *node = dog_sema_call_builtin(checker, dog_builtin_id(row), leader->type,
                                                call->span.start, operands);
    if (!dog_node_is_invalid(node)) choose_operations(node);
    return node;
}

static DogExpression *check_bypass(DogChecker *checker, DogExpressionKind kind,
                                   const DogAstSuffix *call) {
    DogPath path = dog_check_path(checker, call->arguments.items[0].value);
    const DogSymbol *symbol = path.symbol;
    if (symbol == NULL && dog_node_is_invalid(path.value)) return path.value;
    if (symbol == NULL || symbol->type->kind != DOG_TYPE_ERROR_KIND) {
        dog_sema_error(checker, path.span, "expected a kind of error, such as 'Overflow'");
        return dog_node_invalid(checker);
    }
    DogExpression *node = dog_node_leaf(checker, kind, NULL, call->span.start);
    node->error_kind = symbol->type;
    return node;
}

// The type of a watcher on `property`. Reports anything that is not a property.
static const DogType *watcher_type(DogChecker *checker, const DogExpression *property,
                                   DogSpan span) {
    if (dog_node_is_invalid(property)) return property->type;
    bool is_declared = property->kind == DOG_EXPRESSION_FIELD &&
                       property->operands[0]->type->kind == DOG_TYPE_PROPS;
    if (!is_declared && property->kind != DOG_EXPRESSION_FILE_VARIABLE &&
        !dog_sema_is_builtin_call(property, DOG_BUILTIN_set_get)) {
        dog_sema_error(checker, span,
                       "'watch' needs a property of a props object, or a module's variable");
        if (property->kind == DOG_EXPRESSION_FIELD) {
            dog_sema_advise(checker,
                            "the fields of a class have no events; declare '%s' with 'props'",
                            property->operands[0]->type->name);
        }
        return &dog_type_invalid;
    }
    DogSignature signature = dog_sema_event_signature(
        checker, property->type, is_declared && property->member.field->is_table);
    return dog_sema_function_type(checker, &signature);
}

static DogExpression *check_watch(DogChecker *checker, const DogAstSuffix *call) {
    const DogAstExpression *subject = call->arguments.items[0].value;
    DogExpression *property = dog_check_value(checker, subject, NULL);
    DogExpression *watcher = dog_check_as(checker, call->arguments.items[1].value,
                                          watcher_type(checker, property, subject->span));
    if (dog_node_is_invalid(watcher)) return watcher;
    if (property->kind != DOG_EXPRESSION_CALL_BUILTIN) {
        return dog_node_binary(checker, DOG_EXPRESSION_WATCH, &dog_type_watch, call->span.start,
                               property, watcher);
    }
    DogExpressions operands =
        DOG_OPERANDS(checker, property->operands[0], property->operands[1], watcher);
    return dog_sema_call_builtin(checker, DOG_BUILTIN_set_watch, &dog_type_watch, call->span.start,
                                 operands);
}

static DogExpression *check_map(DogChecker *checker, DogExpression *array,
                                const DogAstSuffix *call) {
    const DogAstExpression *ast = dog_ast_ungroup(call->arguments.items[0].value);
    const DogType *element = array->type->element;
    DogExpression *change = ast->kind == DOG_AST_CLOSURE
                                ? dog_check_mapping_closure(checker, ast->closure, element)
                                : dog_check_value(checker, ast, NULL);
    if (dog_node_is_invalid(change)) return change;
    const DogSignature *signature = &change->type->signature;
    if (signature->parameter_count != 1 || signature->parameters[0] != element ||
        signature->result_count != 1 || signature->yields) {
        dog_sema_error(
            checker, ast->span, "'map' needs a function from '%s' to one result, found '%s'",
            dog_sema_type_text(checker, element), dog_sema_type_text(checker, change->type));
        return dog_node_invalid(checker);
    }
    DogExpressions operands = DOG_OPERANDS(checker, array, change);
    return dog_sema_call_builtin(checker, DOG_BUILTIN_array_map,
                                 dog_sema_array(checker, signature->results[0]), call->span.start,
                                 operands);
}

// ---- Rows that their signature describes ----

static const char *requirement(DogBuiltinId id) {
    switch (id) {
    case DOG_BUILTIN_array_contains:
    case DOG_BUILTIN_array_find: return "elements that '==' can compare";
    case DOG_BUILTIN_array_sort:
        return "elements that '<' can order, or a function that orders them";
    case DOG_BUILTIN_array_join: return "an array of strings";
    case DOG_BUILTIN_coroutine_value: return "a coroutine that yields values";
    case DOG_BUILTIN_properties: return "a props object";
    default: return "an array";
    }
}

// Takes an operand that decides some of the signature's letters, or is the receiver.
static DogExpression *match_operand(DogChecker *checker, DogBuiltinCall *match, uint32_t index,
                                    DogExpression *operand, DogSpan span) {
    if (dog_node_is_invalid(operand) || dog_builtin_match(match, index, operand->type)) {
        return operand;
    }
    const DogType *wanted = dog_builtin_parameter(match, checker->types, index);
    if (wanted != NULL && dog_sema_converts(operand->type, wanted)) {
        return dog_check_conversion(checker, operand, wanted, span);
    }
    const char *dot = strchr(match->builtin->name, '.');
    dog_sema_error(
        checker, span, "'%s' needs %s, found '%s'", dot == NULL ? match->builtin->name : dot + 1,
        requirement(dog_builtin_id(match->builtin)), dog_sema_type_text(checker, operand->type));
    return dog_node_invalid(checker);
}

static DogExpression *check_operand(DogChecker *checker, DogBuiltinCall *match, uint32_t index,
                                    const DogAstExpression *ast) {
    if (index >= match->parameter_count) return dog_check_value(checker, ast, &dog_type_any);
    const DogType *wanted = dog_builtin_parameter(match, checker->types, index);
    if (wanted != NULL) return dog_check_as(checker, ast, wanted);
    return match_operand(checker, match, index, dog_check_value(checker, ast, &dog_type_any),
                         ast->span);
}

static DogExpression *check_by_signature(DogChecker *checker, DogBuiltinCall *match,
                                         const DogPath *callee, const DogAstSuffix *call) {
    DogExpressions operands = dog_node_operands(checker, call->arguments.count + 1);
    if (callee->value != NULL) {
        DogExpression *receiver = match_operand(checker, match, 0, callee->value, call->span);
        if (dog_node_is_invalid(receiver)) return dog_check_stray_arguments(checker, call);
        operands.items[operands.count++] = receiver;
    }
    bool is_valid = true;
    for (uint32_t i = 0; i < call->arguments.count; i++) {
        DogExpression *operand =
            check_operand(checker, match, operands.count, call->arguments.items[i].value);
        is_valid &= !dog_node_is_invalid(operand);
        operands.items[operands.count++] = operand;
    }
    if (!is_valid) return dog_node_invalid(checker);
    DogBuiltinId id = dog_builtin_id(match->builtin);
    DogExpression *node = dog_sema_call_builtin(
        checker, id, dog_builtin_result(match, checker->types), call->span.start, operands);
    if (id == DOG_BUILTIN_math_sqrt) node->call.op = DOG_OP_SQRT_DOUBLE;
    return node;
}

DogExpression *dog_check_builtin_call(DogChecker *checker, const DogPath *callee,
                                      const DogAstSuffix *call) {
    const DogSymbol *symbol = callee->symbol;
    uint32_t receivers = callee->value != NULL;
    const DogBuiltin *row = choose_overload(symbol->builtin, receivers + call->arguments.count);
    DogBuiltinCall match = dog_builtin_call(row);
    uint32_t count = match.parameter_count - receivers;
    if (match.is_variadic && call->arguments.count > count) count = call->arguments.count;
    if (!dog_check_arity(checker, call, symbol->name->bytes, count, symbol)) {
        return dog_node_invalid(checker);
    }
    switch (dog_builtin_id(row)) {
    case DOG_BUILTIN_abs:
    case DOG_BUILTIN_min:
    case DOG_BUILTIN_max:
    case DOG_BUILTIN_clamp: return check_numeric(checker, row, call);
    case DOG_BUILTIN_bypass: return check_bypass(checker, DOG_EXPRESSION_BYPASS, call);
    case DOG_BUILTIN_unbypass: return check_bypass(checker, DOG_EXPRESSION_UNBYPASS, call);
    case DOG_BUILTIN_watch: return check_watch(checker, call);
    default: break;
    }
    if (dog_builtin_id(row) == DOG_BUILTIN_array_map && callee->value != NULL) {
        return check_map(checker, callee->value, call);
    }
    return check_by_signature(checker, &match, callee, call);
}
