// sema/types.c: resolves the types that the source spells.
#include "sema/types.h"

#include "sema/scope.h"

const DogType *dog_sema_array(DogChecker *checker, const DogType *element) {
    return dog_sema_is_invalid(element) ? element : dog_type_array(checker->types, element);
}

const DogType *dog_sema_table(DogChecker *checker, const DogType *key, const DogType *element) {
    if (dog_sema_is_invalid(key) || dog_sema_is_invalid(element)) return &dog_type_invalid;
    return dog_type_table(checker->types, key, element);
}

const DogType *dog_sema_optional(DogChecker *checker, const DogType *element) {
    return dog_sema_is_invalid(element) ? element : dog_type_optional(checker->types, element);
}

static bool any_invalid(const DogType *const *types, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (dog_sema_is_invalid(types[i])) return true;
    }
    return false;
}

const DogType *dog_sema_function_type(DogChecker *checker, const DogSignature *signature) {
    if (any_invalid(signature->parameters, signature->parameter_count) ||
        any_invalid(signature->results, signature->result_count) ||
        dog_sema_is_invalid(signature->yield_type)) {
        return &dog_type_invalid;
    }
    return dog_type_function(checker->types, signature);
}

bool dog_check_key(DogChecker *checker, const DogType *key, DogSpan span) {
    if (key->kind == DOG_TYPE_STRUCT && !checker->is_laid_out) {
        DOG_PUSH(checker->arena, &checker->pending_keys, (DogPendingKey){key, span});
        return true;
    }
    if (dog_type_is_key(key)) return true;
    dog_sema_error(checker, span, "'%s' cannot be a table's key", dog_sema_type_text(checker, key));
    dog_sema_advise(checker, "a key is an int, int128, bool, string or enum, a class or props "
                             "object, or a struct of these");
    return false;
}

static const DogType *check_named(DogChecker *checker, const DogAstType *ast) {
    const DogSymbol *symbol = dog_scope_find_type(checker, &ast->named.name, "type");
    const DogType *argument =
        ast->named.argument == NULL ? NULL : dog_check_type(checker, ast->named.argument);
    if (symbol == NULL || dog_sema_is_invalid(argument)) return &dog_type_invalid;
    if (symbol->type->kind == DOG_TYPE_ERROR_KIND) {
        dog_sema_error(checker, ast->span, "'%s' is a kind of error, not a type",
                       symbol->name->bytes);
        dog_sema_advise(checker, "errors of every kind have the type 'Error'");
        return &dog_type_invalid;
    }
    if (argument == NULL) return symbol->type;
    if (symbol->type->kind == DOG_TYPE_COROUTINE) {
        return dog_type_coroutine(checker->types, argument);
    }
    dog_sema_error(checker, ast->span, "'%s' takes no type in brackets; only 'Coroutine' does",
                   symbol->name->bytes);
    return &dog_type_invalid;
}

static const DogType *check_table(DogChecker *checker, const DogAstType *ast) {
    const DogType *key = dog_check_type(checker, ast->table.key);
    const DogType *element = dog_check_type(checker, ast->table.value);
    if (!dog_check_key(checker, key, ast->table.key->span)) return &dog_type_invalid;
    return dog_sema_table(checker, key, element);
}

static const DogType **check_list(DogChecker *checker, const DogAstTypes *asts) {
    const DogType **types = DOG_NEW_ARRAY(checker->arena, const DogType *, asts->count);
    for (uint32_t i = 0; i < asts->count; i++) types[i] = dog_check_type(checker, asts->items[i]);
    return types;
}

static DogSignature check_outcome(DogChecker *checker, const DogAstYields *yields,
                                  const DogAstTypes *results) {
    return (DogSignature){
        .yields = yields->present,
        .yield_type = yields->type == NULL ? NULL : dog_check_type(checker, yields->type),
        .result_count = results->count,
        .results = check_list(checker, results),
    };
}

static const DogType *check_function(DogChecker *checker, const DogAstFunctionType *ast) {
    DogSignature signature = check_outcome(checker, &ast->yields, &ast->results);
    signature.parameter_count = ast->parameters.count;
    signature.parameters = check_list(checker, &ast->parameters);
    return dog_sema_function_type(checker, &signature);
}

const DogType *dog_check_type(DogChecker *checker, const DogAstType *ast) {
    switch (ast->kind) {
    case DOG_AST_TYPE_NAMED: return check_named(checker, ast);
    case DOG_AST_TYPE_ARRAY: return dog_sema_array(checker, dog_check_type(checker, ast->inner));
    case DOG_AST_TYPE_TABLE: return check_table(checker, ast);
    case DOG_AST_TYPE_OPTIONAL:
        return dog_sema_optional(checker, dog_check_type(checker, ast->inner));
    case DOG_AST_TYPE_GROUP: return dog_check_type(checker, ast->inner);
    case DOG_AST_TYPE_FUNCTION: return check_function(checker, ast->function);
    case DOG_AST_TYPE_ERROR: break;
    }
    return &dog_type_invalid;
}

const DogType *dog_check_error_kind(DogChecker *checker, const DogAstQualified *name) {
    const DogSymbol *symbol = dog_scope_find_type(checker, name, "kind of error");
    if (symbol == NULL) return &dog_type_invalid;
    if (symbol->type->kind == DOG_TYPE_ERROR_KIND) return symbol->type;
    dog_sema_error(checker, name->name.span, "'%s' is a type, not a kind of error",
                   symbol->name->bytes);
    if (symbol->type == &dog_type_error) {
        dog_sema_advise(checker, "to catch every kind, name none: 'catch e { ... }'");
    }
    return &dog_type_invalid;
}

static const DogType **check_binders(DogChecker *checker, const DogAstBinders *binders,
                                     const DogSignature *expected) {
    const DogType **types = DOG_NEW_ARRAY(checker->arena, const DogType *, binders->count);
    for (uint32_t i = 0; i < binders->count; i++) {
        const DogAstBinder *binder = &binders->items[i];
        types[i] = &dog_type_invalid;
        if (binder->type != NULL) {
            types[i] = dog_check_type(checker, binder->type);
        } else if (expected == NULL) {
            const char *name = dog_sema_quote(checker, binder->name.span, "name");
            dog_sema_error(checker, binder->name.span, "'%s' needs a type, as in '%s: int'", name,
                           name);
        } else if (i < expected->parameter_count) {
            types[i] = expected->parameters[i];
        }
    }
    return types;
}

DogSignature dog_check_signature(DogChecker *checker, const DogAstFunction *ast,
                                 const DogSignature *expected) {
    DogSignature signature = check_outcome(checker, &ast->yields, &ast->results);
    signature.parameter_count = ast->parameters.count;
    signature.parameters = check_binders(checker, &ast->parameters, expected);
    if (ast->outputs.count > 0) {
        signature.result_count = ast->outputs.count;
        signature.results = check_binders(checker, &ast->outputs, NULL);
    }
    return signature;
}
