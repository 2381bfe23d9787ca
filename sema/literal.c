// sema/literal.c: numbers, strings, nil, and array and table literals.
#include "sema/literal.h"

#include "sema/builtin_call.h"
#include "sema/expression.h"
#include "sema/node.h"
#include "sema/types.h"

bool dog_sema_is_integer_literal(const DogAstExpression *ast) {
    if (ast->kind == DOG_AST_UNARY && ast->unary.op == DOG_OPERATOR_NEGATE) {
        ast = ast->unary.operand;
    }
    return ast->kind == DOG_AST_INTEGER;
}

static DogFlexibility looser(DogFlexibility a, DogFlexibility b) { return a > b ? a : b; }

static DogFlexibility closure_flexibility(const DogAstFunction *closure) {
    for (uint32_t i = 0; i < closure->parameters.count; i++) {
        if (closure->parameters.items[i].type == NULL) return DOG_TYPELESS;
    }
    return closure->result == NULL ? DOG_FIRM : DOG_FLEXIBLE_COLLECTION;
}

DogFlexibility dog_sema_flexibility(const DogAstExpression *ast) {
    ast = dog_ast_ungroup(ast);
    switch (ast->kind) {
    case DOG_AST_NIL: return DOG_TYPELESS;
    case DOG_AST_CLOSURE: return closure_flexibility(ast->closure);
    case DOG_AST_ARRAY:
        if (ast->items.count == 0) return DOG_TYPELESS;
        return looser(DOG_FLEXIBLE_COLLECTION, dog_sema_flexibility(ast->items.items[0]));
    case DOG_AST_REPEAT:
        return looser(DOG_FLEXIBLE_COLLECTION, dog_sema_flexibility(ast->repeat.value));
    case DOG_AST_TABLE:
        if (ast->pairs.count == 0) return DOG_TYPELESS;
        return looser(DOG_FLEXIBLE_COLLECTION,
                      looser(dog_sema_flexibility(ast->pairs.items[0].key),
                             dog_sema_flexibility(ast->pairs.items[0].value)));
    case DOG_AST_CONDITIONAL: {
        DogFlexibility first = dog_sema_flexibility(ast->conditional.if_true);
        if (first == DOG_FIRM) return first;
        DogFlexibility second = dog_sema_flexibility(ast->conditional.if_false);
        return first < second ? first : second;
    }
    default: return dog_sema_is_integer_literal(ast) ? DOG_FLEXIBLE_NUMBER : DOG_FIRM;
    }
}

static bool double_holds(DogUint128 magnitude) {
    enum { SIGNIFICAND_BITS = 53 };
    while (magnitude >> SIGNIFICAND_BITS != 0 && (magnitude & 1) == 0) magnitude >>= 1;
    return magnitude >> SIGNIFICAND_BITS == 0;
}

// Gives `constant` the literal's value in the type that it has. Returns false if it does not fit.
static bool fit_integer(DogConstant *constant, const DogAstExpression *digits, bool is_negative) {
    DogUint128 magnitude = digits->integer.magnitude;
    DogUint128 bits = is_negative ? -magnitude : magnitude;
    if (constant->type == &dog_type_double) {
        constant->real = is_negative && magnitude != 0 ? -(double)magnitude : (double)magnitude;
        return double_holds(magnitude);
    }
    if (constant->type == &dog_type_int128) {
        constant->wide = (DogInt128)bits;
        return magnitude <= (~(DogUint128)0 >> 1) + is_negative;
    }
    constant->integer = (int64_t)(uint64_t)bits;
    if (digits->integer.radix != 10) return magnitude <= UINT64_MAX;
    return magnitude <= (DogUint128)INT64_MAX + is_negative;
}

static DogExpression *check_integer(DogChecker *checker, const DogAstExpression *ast,
                                    const DogType *hint) {
    bool is_negative = ast->kind == DOG_AST_UNARY;
    hint = dog_type_content(hint);
    DogConstant constant = {.type =
                                hint != NULL && dog_type_is_number(hint) ? hint : &dog_type_int};
    if (fit_integer(&constant, is_negative ? ast->unary.operand : ast, is_negative)) {
        return dog_node_constant(checker, &constant, ast->span.start);
    }
    const char *text = dog_sema_quote(checker, ast->span, "this number");
    if (constant.type == &dog_type_double) {
        dog_sema_error(checker, ast->span, "a 'double' cannot hold %s exactly", text);
        dog_sema_advise(checker, "write it with a decimal point to accept the nearest double");
    } else if (!dog_sema_is_invalid(hint)) {
        dog_sema_error(checker, ast->span, "%s does not fit in '%s'", text, constant.type->name);
        if (constant.type == &dog_type_int) {
            dog_sema_advise(checker, "for a wider integer, write 'int128(%s)'",
                            dog_sema_quote(checker, ast->span, "..."));
        }
    }
    return dog_node_invalid(checker);
}

// For nil, [] or [:] where the hint does not say what it is.
static DogExpression *report_typeless(DogChecker *checker, const DogAstExpression *ast,
                                      const DogType *hint, const char *text, const char *example) {
    if (hint == NULL || hint == &dog_type_any) {
        dog_sema_error(checker, ast->span, "the type of '%s' is not known here", text);
        dog_sema_advise(checker, "declare it, as in 'var name: %s = %s;'", example, text);
    } else if (!dog_sema_is_invalid(hint)) {
        dog_sema_error(checker, ast->span, "expected '%s', found '%s'",
                       dog_sema_type_text(checker, hint), text);
        if (dog_type_content(hint)->kind == DOG_TYPE_TABLE) {
            dog_sema_advise(checker, "an empty table is written '[:]'");
        }
    }
    return dog_node_invalid(checker);
}

// Where a T is expected this gives a T?, which is right for `?:` and an error for anything else.
static DogExpression *check_nil(DogChecker *checker, const DogAstExpression *ast,
                                const DogType *hint) {
    if (hint == NULL) return report_typeless(checker, ast, hint, "nil", "int?");
    return dog_node_zero(checker, dog_sema_optional(checker, hint), ast->span.start);
}

static DogExpression *check_interpolation(DogChecker *checker, const DogAstExpression *ast) {
    DogExpressions parts = dog_node_operands(checker, ast->items.count);
    for (uint32_t i = 0; i < ast->items.count; i++) {
        const DogAstExpression *item = ast->items.items[i];
        if (item->kind == DOG_AST_STRING && item->string.length == 0) continue;
        parts.items[parts.count++] = dog_check_value(checker, item, &dog_type_any);
    }
    return dog_sema_call_builtin(checker, DOG_BUILTIN_interpolate, &dog_type_string,
                                 ast->span.start, parts);
}

// The hint's key or element if it is a collection of this kind, or NULL.
static const DogType *expected_part(const DogType *hint, DogTypeKind kind, bool is_key) {
    hint = dog_type_content(hint);
    if (hint == NULL || dog_sema_is_invalid(hint)) return hint;
    if (hint->kind != kind) return NULL;
    return is_key ? hint->key : hint->element;
}

// Where `*type` is still NULL, this element decides it for those that follow.
static DogExpression *check_element(DogChecker *checker, const DogAstExpression *ast,
                                    const DogType **type) {
    if (*type != NULL) return dog_check_as(checker, ast, *type);
    DogExpression *element = dog_check_value(checker, ast, NULL);
    *type = element->type;
    return element;
}

static DogExpression *check_array(DogChecker *checker, const DogAstExpression *ast,
                                  const DogType *hint) {
    const DogType *element = expected_part(hint, DOG_TYPE_ARRAY, false);
    DogExpressions items = dog_node_operands(checker, ast->items.count);
    for (uint32_t i = 0; i < ast->items.count; i++) {
        items.items[items.count++] = check_element(checker, ast->items.items[i], &element);
    }
    if (element == NULL) return report_typeless(checker, ast, hint, "[]", "[int]");
    return dog_node_list(checker, DOG_EXPRESSION_ARRAY, dog_sema_array(checker, element),
                         ast->span.start, items);
}

static DogExpression *check_repeat(DogChecker *checker, const DogAstExpression *ast,
                                   const DogType *hint) {
    const DogType *element = expected_part(hint, DOG_TYPE_ARRAY, false);
    DogExpression *value = check_element(checker, ast->repeat.value, &element);
    DogExpression *count = dog_check_as(checker, ast->repeat.count, &dog_type_int);
    return dog_node_binary(checker, DOG_EXPRESSION_REPEAT, dog_sema_array(checker, element),
                           ast->span.start, count, value);
}

static DogExpression *check_table(DogChecker *checker, const DogAstExpression *ast,
                                  const DogType *hint) {
    const DogType *key = expected_part(hint, DOG_TYPE_TABLE, true);
    const DogType *element = expected_part(hint, DOG_TYPE_TABLE, false);
    bool is_inferred = key == NULL;
    DogExpressions items = dog_node_operands(checker, 2 * ast->pairs.count);
    for (uint32_t i = 0; i < ast->pairs.count; i++) {
        items.items[items.count++] = check_element(checker, ast->pairs.items[i].key, &key);
        items.items[items.count++] = check_element(checker, ast->pairs.items[i].value, &element);
    }
    if (key == NULL) return report_typeless(checker, ast, hint, "[:]", "[string: int]");
    if (is_inferred && !dog_check_key(checker, key, ast->pairs.items[0].key->span)) {
        return dog_node_invalid(checker);
    }
    return dog_node_list(checker, DOG_EXPRESSION_TABLE, dog_sema_table(checker, key, element),
                         ast->span.start, items);
}

static DogExpression *check_simple(DogChecker *checker, const DogAstExpression *ast) {
    DogConstant constant = {.type = &dog_type_string};
    if (ast->kind == DOG_AST_BOOL) {
        constant = (DogConstant){.type = &dog_type_bool, .integer = ast->truth};
    } else if (ast->kind == DOG_AST_DOUBLE) {
        constant = (DogConstant){.type = &dog_type_double, .real = ast->real};
    } else {
        constant.string = ast->string;
    }
    return dog_node_constant(checker, &constant, ast->span.start);
}

DogExpression *dog_check_literal(DogChecker *checker, const DogAstExpression *ast,
                                 const DogType *hint) {
    switch (ast->kind) {
    case DOG_AST_NIL: return check_nil(checker, ast, hint);
    case DOG_AST_INTEGER:
    case DOG_AST_UNARY: return check_integer(checker, ast, hint);
    case DOG_AST_INTERPOLATION: return check_interpolation(checker, ast);
    case DOG_AST_ARRAY: return check_array(checker, ast, hint);
    case DOG_AST_REPEAT: return check_repeat(checker, ast, hint);
    case DOG_AST_TABLE: return check_table(checker, ast, hint);
    default: return check_simple(checker, ast);
    }
}
