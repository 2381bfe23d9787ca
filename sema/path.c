// sema/path.c: walks a postfix expression from its base through each suffix, in a loop.
#include "sema/path.h"

#include "sema/builtin_call.h"
#include "sema/call.h"
#include "sema/choice.h"
#include "sema/closure.h"
#include "sema/convert.h"
#include "sema/expression.h"
#include "sema/function.h"
#include "sema/global.h"
#include "sema/index.h"
#include "sema/node.h"
#include "sema/record.h"
#include "sema/scope.h"
#include "sema/types.h"
#include "sema/universe.h"

static void set_value(DogPath *path, DogExpression *value) {
    path->value = value;
    path->symbol = NULL;
}

// ---- From symbols to values ----

static DogExpression *read_field(DogChecker *checker, DogExpression *object,
                                 const DogSymbol *symbol, uint32_t offset) {
    const DogField *field = &symbol->record->fields[symbol->index];
    if (object->type->kind == DOG_TYPE_STRUCT) {
        bool is_part = object->kind == DOG_EXPRESSION_PART;
        DogExpression *part = dog_node_unary(checker, DOG_EXPRESSION_PART, field->type, offset,
                                             is_part ? object->operands[0] : object);
        part->slot = field->offset + (is_part ? object->slot : 0);
        return part;
    }
    DogExpression *node =
        dog_node_unary(checker, DOG_EXPRESSION_FIELD, field->type, offset, object);
    bool is_bound =
        object->kind == DOG_EXPRESSION_LOCAL && object->local == checker->body->receiver;
    node->member.field = field;
    node->member.place = is_bound ? DOG_PLACE_BOUND : DOG_PLACE_THROUGH;
    return node;
}

static DogExpression *read_self(DogChecker *checker, DogSpan span) {
    DogSymbol *self = dog_scope_find_local(checker, checker->self_name);
    if (self != NULL) return dog_check_local(checker, self, span);
    dog_sema_error(checker, span, "'self' exists only in a method or in a property's handler");
    return dog_node_invalid(checker);
}

// Makes the path stand for `symbol`, named at `span`. A member is one of `path->value`.
static void enter_symbol(DogChecker *checker, DogPath *path, DogSymbol *symbol, DogSpan span) {
    if (symbol == NULL) {
        set_value(path, dog_node_invalid(checker));
        return;
    }
    switch (symbol->kind) {
    case DOG_SYMBOL_CONSTANT:
    case DOG_SYMBOL_VARIABLE: set_value(path, dog_check_global_use(checker, symbol, span)); break;
    case DOG_SYMBOL_FIELD:
        set_value(path, read_field(checker, path->value, symbol, span.start));
        break;
    default: path->symbol = symbol; break;
    }
}

static void report_not_a_value(DogChecker *checker, const DogPath *path) {
    const DogSymbol *symbol = path->symbol;
    const char *name = symbol->name->bytes;
    if (symbol->kind == DOG_SYMBOL_BUILTIN) {
        dog_sema_error(checker, path->span, "the built-in '%s' can only be called", name);
        dog_sema_advise(checker,
                        "call it with '(...)', or wrap that call in a closure to pass it on");
        return;
    }
    dog_sema_error(checker, path->span, "'%s' is %s, not a value", name,
                   dog_symbol_describe(symbol));
    if (symbol->kind != DOG_SYMBOL_TYPE) return;
    if (symbol->type->kind == DOG_TYPE_ERROR_KIND) {
        dog_sema_advise(checker, "'%s(\"message\")' makes an error of this kind", name);
    } else if (symbol->record != NULL && symbol->type->kind != DOG_TYPE_INTERFACE) {
        dog_sema_advise(checker, "'%s(...)' makes one", name);
    }
}

static DogExpression *function_value(DogChecker *checker, const DogPath *path) {
    const DogSymbol *symbol = path->symbol;
    const DogRoutine *routine = symbol->routine;
    DogExpressions receiver = dog_node_copy_operands(checker, &path->value, path->value != NULL);
    DogExpression *node =
        dog_node_list(checker, DOG_EXPRESSION_FUNCTION, symbol->type, path->span.start, receiver);
    if (routine->import != NULL) {
        node->kind = DOG_EXPRESSION_EXTERN;
        node->import = routine->import;
    } else if (routine->function == NULL) {
        node->kind = DOG_EXPRESSION_INTERFACE_METHOD;
        node->index = symbol->index;
    } else {
        node->function = routine->function;
    }
    return node;
}

static DogExpression *value_of(DogChecker *checker, const DogPath *path) {
    if (path->symbol == NULL) return path->value;
    switch (path->symbol->kind) {
    case DOG_SYMBOL_LOCAL: return dog_check_local(checker, path->symbol, path->span);
    case DOG_SYMBOL_FUNCTION:
    case DOG_SYMBOL_EXTERN:
    case DOG_SYMBOL_METHOD: return function_value(checker, path);
    default: report_not_a_value(checker, path); return dog_node_invalid(checker);
    }
}

static DogExpression *single_value_of(DogChecker *checker, const DogPath *path) {
    return dog_check_single(checker, value_of(checker, path), path->span);
}

// ---- Members ----

static const DogNamespace *members_of(const DogChecker *checker, const DogType *type) {
    const char *owner = dog_builtin_owner(type);
    if (owner != NULL) return dog_universe_members(checker, owner);
    const DogSymbol *symbol = dog_symbol_of_type(checker, type);
    return symbol == NULL || symbol->record == NULL ? NULL : symbol->members;
}

// What other languages call the built-in methods.
static const char *suggest_method(DogChecker *checker, const DogNamespace *members,
                                  const DogName *name) {
    static const char *const synonyms[][2] = {
        {"length", "len"},   {"size", "len"},          {"count", "len"},      {"append", "push"},
        {"add", "push"},     {"append", "add"},        {"index_of", "find"},  {"contains", "has"},
        {"has", "contains"}, {"substring", "slice"},   {"delete", "remove"},  {"strip", "trim"},
        {"next", "resume"},  {"includes", "contains"}, {"to_string", "text"},
    };
    for (size_t i = 0; i < DOG_COUNT(synonyms); i++) {
        if (strcmp(name->bytes, synonyms[i][0]) != 0) continue;
        const DogName *native = dog_names_find(&checker->names, dog_text_of(synonyms[i][1]));
        if (native != NULL && dog_namespace_find(members, native) != NULL) {
            return dog_sema_offer(checker, native->bytes);
        }
    }
    return dog_namespace_suggest(checker, members, name);
}

static void report_no_member(DogChecker *checker, const DogType *type, DogSpan object_span,
                             DogAstName name) {
    const DogSymbol *declaration = dog_symbol_of_type(checker, dog_type_content(type));
    if (declaration != NULL && dog_ast_name_was_skipped(declaration->file->ast, name.name)) return;
    const char *text = dog_sema_type_text(checker, type);
    if (type->kind == DOG_TYPE_OPTIONAL) {
        const char *object = dog_sema_quote(checker, object_span, "value");
        dog_sema_error(checker, name.span, "cannot reach '%s' through '%s', which may be nil",
                       name.name->bytes, text);
        dog_sema_advise(checker,
                        "test it with 'if let', skip nil with '%s?.%s', or insist with '%s!.%s'",
                        object, name.name->bytes, object, name.name->bytes);
        return;
    }
    const DogNamespace *members = members_of(checker, type);
    dog_sema_error(checker, name.span, "'%s' has no member '%s'%s", text, name.name->bytes,
                   members == NULL ? "" : suggest_method(checker, members, name.name));
    if (declaration != NULL) dog_symbol_note(checker, declaration);
    dog_sema_advise_unwrapping(checker, type, object_span);
}

static void enter_member(DogChecker *checker, DogPath *path, DogExpression *object,
                         DogAstName name) {
    if (dog_node_is_invalid(object) || name.name == NULL) {
        set_value(path, dog_node_invalid(checker));
        return;
    }
    const DogNamespace *members = members_of(checker, object->type);
    if (members != NULL &&
        dog_index_search(checker, name.span, DOG_LOOKUP_MEMBER, &members->symbols)) {
        checker->options->index->receiver = object->type;
    }
    DogSymbol *member = members == NULL ? NULL : dog_namespace_find(members, name.name);
    if (member == NULL) {
        report_no_member(checker, object->type, path->span, name);
    } else {
        dog_symbol_use(checker, member, name.span);
    }
    if (member != NULL && object->type == &dog_type_error) {
        DogExpressions error = DOG_OPERANDS(checker, object);
        set_value(path, dog_sema_call_builtin(checker, dog_builtin_id(member->builtin),
                                              &dog_type_string, name.span.start, error));
        return;
    }
    path->value = object;
    enter_symbol(checker, path, member, name.span);
}

static DogExpression *enum_values(DogChecker *checker, const DogSymbol *symbol,
                                  const DogAstSuffix *call) {
    dog_check_arity(checker, call, "values", 0, NULL);
    const DogSymbols *names = &symbol->members->symbols;
    DogExpressions items = dog_node_operands(checker, names->count);
    for (uint32_t i = 0; i < names->count; i++) {
        items.items[items.count++] =
            dog_node_constant(checker, names->items[i]->constant, call->span.start);
    }
    return dog_node_list(checker, DOG_EXPRESSION_ARRAY, dog_sema_array(checker, symbol->type),
                         call->span.start, items);
}

static DogSymbol *find_enumerator(DogChecker *checker, const DogSymbol *symbol, DogAstName name) {
    dog_index_search(checker, name.span, DOG_LOOKUP_ENUMERATOR, &symbol->members->symbols);
    DogSymbol *member = dog_namespace_find(symbol->members, name.name);
    if (member != NULL) {
        dog_symbol_use(checker, member, name.span);
    } else if (!dog_ast_name_was_skipped(symbol->file->ast, name.name)) {
        dog_sema_error(checker, name.span, "enum '%s' has no '%s'%s", symbol->type->name,
                       name.name->bytes,
                       dog_namespace_suggest(checker, symbol->members, name.name));
        dog_symbol_note(checker, symbol);
    }
    return member;
}

// `call` is the suffix after the member if that is a call. Returns true if this took it too.
static bool apply_member(DogChecker *checker, DogPath *path, DogAstName name,
                         const DogAstSuffix *call) {
    const DogSymbol *symbol = path->symbol;
    bool is_module = symbol != NULL && symbol->kind == DOG_SYMBOL_MODULE;
    bool is_enum =
        symbol != NULL && symbol->kind == DOG_SYMBOL_TYPE && symbol->type->kind == DOG_TYPE_ENUM;
    if (name.name == NULL) {
        set_value(path, dog_node_invalid(checker));
    } else if (is_module) {
        enter_symbol(checker, path, dog_namespace_import(checker, symbol, name), name.span);
    } else if (is_enum && call != NULL && strcmp(name.name->bytes, "values") == 0) {
        set_value(path, enum_values(checker, symbol, call));
        return true;
    } else if (is_enum) {
        enter_symbol(checker, path, find_enumerator(checker, symbol, name), name.span);
    } else {
        enter_member(checker, path, single_value_of(checker, path), name);
    }
    return false;
}

// ---- Other suffixes ----

static void apply_call(DogChecker *checker, DogPath *path, const DogAstSuffix *call,
                       bool is_spawned) {
    set_value(path, dog_check_call(checker, path, call, is_spawned));
}

// `?.member`, with the call that follows it, if any.
static void apply_optional_step(DogChecker *checker, DogPath *path, const DogAstSuffix *suffix,
                                const DogAstSuffix *call) {
    uint32_t offset = suffix->span.start;
    DogExpression *object =
        dog_check_optional(checker, single_value_of(checker, path), suffix->span, "?.");
    enter_member(
        checker, path,
        dog_node_leaf(checker, DOG_EXPRESSION_PREVIOUS, dog_type_content(object->type), offset),
        suffix->member);
    path->span.end = suffix->span.end;
    if (call != NULL) apply_call(checker, path, call, false);
    DogExpression *step = value_of(checker, path);
    if (dog_node_result_count(step) > 1) {
        dog_sema_error(checker, suffix->span, "'?.' cannot call a method that has several results");
        dog_sema_advise(checker, "unwrap the object with 'if let' first");
        step = dog_node_invalid(checker);
    }
    if (step->type != NULL) {
        step =
            dog_check_conversion(checker, step, dog_sema_optional(checker, step->type), path->span);
    }
    set_value(path, dog_node_binary(checker, DOG_EXPRESSION_IF_PRESENT, step->type, offset, object,
                                    step));
}

static DogExpression *check_index(DogChecker *checker, DogExpression *object, DogSpan object_span,
                                  const DogAstSuffix *suffix) {
    const DogType *type = object->type;
    uint32_t offset = suffix->span.start;
    switch (type->kind) {
    case DOG_TYPE_ARRAY:
        return dog_node_binary(checker, DOG_EXPRESSION_ELEMENT, type->element, offset, object,
                               dog_check_as(checker, suffix->index, &dog_type_int));
    case DOG_TYPE_TABLE:
        return dog_node_binary(checker, DOG_EXPRESSION_ENTRY, type->element, offset, object,
                               dog_check_as(checker, suffix->index, type->key));
    case DOG_TYPE_STRING:
        return dog_node_operation(checker, DOG_OP_GET_STRING, &dog_type_int, offset, object,
                                  dog_check_as(checker, suffix->index, &dog_type_int));
    case DOG_TYPE_PROPS: {
        DogExpression *name = dog_check_as(checker, suffix->index, &dog_type_string);
        return dog_sema_call_builtin(checker, DOG_BUILTIN_set_get, &dog_type_any, offset,
                                     DOG_OPERANDS(checker, object, name));
    }
    default: break;
    }
    dog_check_value(checker, suffix->index, &dog_type_invalid);
    if (!dog_sema_is_invalid(type)) {
        dog_sema_error(checker, suffix->span, "'%s' cannot be indexed",
                       dog_sema_type_text(checker, type));
        dog_sema_advise_unwrapping(checker, type, object_span);
    }
    return dog_node_invalid(checker);
}

static DogExpression *check_unwrap(DogChecker *checker, DogExpression *value, DogSpan span) {
    value = dog_check_optional(checker, value, span, "!");
    return dog_node_unary(checker, DOG_EXPRESSION_UNWRAP, dog_type_content(value->type), span.start,
                          value);
}

// ---- Whole paths ----

static void start_path(DogChecker *checker, DogPath *path, const DogAstExpression *ast,
                       bool is_called, const DogType *hint) {
    *path = (DogPath){.span = ast->span};
    if (ast->kind == DOG_AST_SELF) {
        DogSymbol *self = dog_scope_find_local(checker, checker->self_name);
        if (self != NULL) dog_symbol_use(checker, self, ast->span);
        path->value = read_self(checker, ast->span);
    } else if (ast->kind == DOG_AST_NAME) {
        DogSymbol *symbol =
            dog_scope_find(checker, (DogAstName){ast->name, ast->span}, is_called, hint);
        if (symbol != NULL &&
            (symbol->kind == DOG_SYMBOL_FIELD || symbol->kind == DOG_SYMBOL_METHOD)) {
            path->value = read_self(checker, ast->span);
            if (dog_node_is_invalid(path->value)) symbol = NULL;
        }
        enter_symbol(checker, path, symbol, ast->span);
    } else {
        path->value = dog_check_expression(checker, ast, NULL);
    }
}

// Returns the last suffix that it took, which is `suffix` or the call after it.
static const DogAstSuffix *apply_suffix(DogChecker *checker, DogPath *path,
                                        const DogAstSuffix *suffix, const DogAstSuffix *last,
                                        bool is_spawned) {
    const DogAstSuffix *call =
        suffix < last && suffix[1].kind == DOG_AST_SUFFIX_CALL ? suffix + 1 : NULL;
    switch (suffix->kind) {
    case DOG_AST_SUFFIX_MEMBER:
        return apply_member(checker, path, suffix->member, call) && call != NULL ? call : suffix;
    case DOG_AST_SUFFIX_OPTIONAL_MEMBER:
        apply_optional_step(checker, path, suffix, call);
        return call == NULL ? suffix : call;
    case DOG_AST_SUFFIX_CALL:
        apply_call(checker, path, suffix, is_spawned && suffix == last);
        break;
    case DOG_AST_SUFFIX_INDEX:
        set_value(path, check_index(checker, single_value_of(checker, path), path->span, suffix));
        break;
    case DOG_AST_SUFFIX_UNWRAP:
        set_value(path, check_unwrap(checker, single_value_of(checker, path), suffix->span));
        break;
    }
    return suffix;
}

static void walk(DogChecker *checker, DogPath *path, const DogAstExpression *ast,
                 const DogType *hint, bool is_spawned) {
    if (ast->kind != DOG_AST_POSTFIX) {
        start_path(checker, path, ast, false, hint);
        return;
    }
    const DogAstSuffix *suffix = ast->postfix.suffixes.items;
    const DogAstSuffix *last = suffix + ast->postfix.suffixes.count - 1;
    start_path(checker, path, ast->postfix.base, suffix->kind == DOG_AST_SUFFIX_CALL, NULL);
    for (; suffix <= last; suffix++) {
        suffix = apply_suffix(checker, path, suffix, last, is_spawned);
        path->span.end = suffix->span.end;
    }
    if (path->value != NULL) dog_node_flatten(checker, path->value);
}

DogPath dog_check_path(DogChecker *checker, const DogAstExpression *ast) {
    DogPath path;
    walk(checker, &path, dog_ast_ungroup(ast), NULL, false);
    return path;
}

DogExpression *dog_check_path_value(DogChecker *checker, const DogAstExpression *ast,
                                    const DogType *hint) {
    DogPath path;
    walk(checker, &path, ast, hint, false);
    return value_of(checker, &path);
}

DogExpression *dog_check_spawn(DogChecker *checker, const DogAstExpression *ast) {
    DogPath path;
    walk(checker, &path, ast->inner, NULL, true);
    DogExpression *call = value_of(checker, &path);
    if (dog_node_is_invalid(call)) return call;
    if (call->kind == DOG_EXPRESSION_IF_PRESENT) {
        dog_sema_error(checker, ast->span, "cannot spawn a call through '?.'");
        dog_sema_advise(checker, "unwrap the object with 'if let' first");
        return dog_node_invalid(checker);
    }
    if (call->kind < DOG_EXPRESSION_CALL || call->kind > DOG_EXPRESSION_CALL_INTERFACE ||
        !call->call.signature->signature.yields) {
        dog_sema_error(checker, ast->span, "'spawn' needs a call of a function marked 'yields'");
        return dog_node_invalid(checker);
    }
    const DogType *type =
        dog_type_coroutine(checker->types, call->call.signature->signature.yield_type);
    return dog_node_unary(checker, DOG_EXPRESSION_SPAWN, type, call->offset, call);
}
