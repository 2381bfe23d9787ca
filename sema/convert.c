// sema/convert.c: implicit conversions, `int(x)` and its like, and `as`.
#include "sema/convert.h"

#include "sema/expression.h"
#include "sema/literal.h"
#include "sema/node.h"
#include "sema/types.h"

// Instructions may read a bool or an enum as an int, but the language may not.
static bool fits(const DogType *from, const DogType *to) {
    return from == to || (to != &dog_type_int && dog_type_fits(from, to));
}

bool dog_sema_converts(const DogType *from, const DogType *to) {
    return fits(from, to) || to == &dog_type_any || dog_type_content(to) == from ||
           dog_sema_is_invalid(from) || dog_sema_is_invalid(to);
}

void dog_sema_advise_unwrapping(DogChecker *checker, const DogType *type, DogSpan span) {
    const char *value = dog_sema_quote(checker, span, "value");
    if (type->kind == DOG_TYPE_OPTIONAL) {
        dog_sema_advise(checker,
                        "it may be nil: test it with 'if let', give a fallback with '?\?', or "
                        "insist with '%s!'",
                        value);
    } else if (type == &dog_type_any) {
        dog_sema_advise(checker, "ask an 'any' for its type with 'as', as in '(%s as int)!'",
                        value);
    }
}

// Returns an interface that both types declare, or NULL. Only the first few are worth a search.
static const DogType *common_interface(const DogType *a, const DogType *b) {
    enum { MOST_SEARCHED = 16 };
    for (uint32_t i = 0; i < a->interface_count && i < MOST_SEARCHED; i++) {
        if (dog_type_implements(b, a->interfaces[i])) return a->interfaces[i];
    }
    return NULL;
}

bool dog_sema_advise_byte(DogChecker *checker, const DogExpression *value, const DogType *to) {
    bool is_byte =
        value->kind == DOG_EXPRESSION_OPERATION && value->operation.op == DOG_OP_GET_STRING;
    if (!is_byte || dog_type_content(to) != &dog_type_string) return false;
    dog_sema_advise(checker, "'text[i]' is a byte, which is an 'int' like the character 'a'; "
                             "'text.slice(i, i + 1)' is a string");
    return true;
}

// The plain advice would lose a fraction in two cases, without a word.
static void advise_number(DogChecker *checker, const DogType *from, const DogType *to,
                          DogSpan span) {
    DogText source = dog_source_slice(checker->file->source, span);
    if (to == &dog_type_double && memchr(source.bytes, '/', source.length) != NULL) {
        dog_sema_advise(
            checker, "numbers never convert by themselves, and dividing integers drops "
                     "the fraction: divide doubles, as in '1.0 / 2.0' or 'double(a) / double(b)'");
        return;
    }
    dog_sema_advise(checker, "numbers never convert by themselves: write '%s(%s)'%s",
                    dog_sema_type_text(checker, to), dog_sema_quote(checker, span, "..."),
                    from == &dog_type_double
                        ? " to drop the fraction, or start from a double such as '0.0' to keep it"
                        : "");
}

void dog_sema_advise_conversion(DogChecker *checker, const DogType *from, const DogType *to,
                                DogSpan span) {
    const char *value = dog_sema_quote(checker, span, "...");
    const DogType *content = dog_type_content(to);
    const char *wanted = dog_sema_type_text(checker, content);
    const DogType *common = common_interface(from, content);
    bool is_int_and_enum = (from == &dog_type_int && content->kind == DOG_TYPE_ENUM) ||
                           (from->kind == DOG_TYPE_ENUM && content == &dog_type_int);
    if ((dog_type_is_number(from) && dog_type_is_number(content)) || is_int_and_enum) {
        advise_number(checker, from, content, span);
    } else if (from->kind == DOG_TYPE_OPTIONAL && to == &dog_type_bool &&
               from->element != &dog_type_bool) {
        dog_sema_advise(checker, "to test for a value, write '%s != nil' or use 'if let'", value);
    } else if (from->kind == DOG_TYPE_OPTIONAL && dog_sema_converts(from->element, to)) {
        dog_sema_advise_unwrapping(checker, from, span);
    } else if (from == &dog_type_any ||
               (from->kind == DOG_TYPE_INTERFACE && dog_type_implements(content, from))) {
        dog_sema_advise(checker, "'%s as %s' gives the value if it is one, and nil if not", value,
                        wanted);
    } else if (dog_type_is_number(from) && to == &dog_type_bool) {
        dog_sema_advise(checker, "a number is not a condition: write '%s != 0'", value);
    } else if (content == &dog_type_string) {
        dog_sema_advise(checker, "'str(%s)' gives its text", value);
    } else if (from == &dog_type_string && dog_type_is_number(content)) {
        dog_sema_advise(checker, "'%s.to_%s()' reads a number, and gives nil if it cannot", value,
                        wanted);
    } else if (from == &dog_type_string && content == &dog_type_error) {
        dog_sema_advise(checker, "give the message a kind: 'Failure(%s)'", value);
    } else if (content->kind == DOG_TYPE_INTERFACE &&
               (from->kind == DOG_TYPE_CLASS || from->kind == DOG_TYPE_PROPS)) {
        dog_sema_advise(checker, "'%s' does not declare that interface, as '%s: %s' would",
                        from->name, from->name, wanted);
    } else if (common != NULL) {
        const char *name = dog_sema_type_text(checker, common);
        dog_sema_advise(checker,
                        "both declare '%s', so ask for that type, as in 'let all: [%s] = ...;'",
                        name, name);
    }
}

static void report_mismatch(DogChecker *checker, const DogExpression *value, const DogType *type,
                            DogSpan span) {
    const char *wanted = dog_sema_type_text(checker, type);
    if (value->kind == DOG_EXPRESSION_CONSTANT && dog_type_can_be_nil(value->type)) {
        dog_sema_error(checker, span, "expected '%s', found nil", wanted);
        dog_sema_advise(checker, "only an optional, written with '?', can be nil");
        return;
    }
    dog_sema_error(checker, span, "expected '%s', found '%s'", wanted,
                   dog_sema_type_text(checker, value->type));
    if (dog_sema_advise_byte(checker, value, type)) return;
    dog_sema_advise_conversion(checker, value->type, type, span);
}

DogExpression *dog_check_conversion(DogChecker *checker, DogExpression *value, const DogType *type,
                                    DogSpan span) {
    if (value->type == type || dog_node_is_invalid(value)) return value;
    if (dog_sema_is_invalid(type)) return dog_node_invalid(checker);
    if (!dog_sema_converts(value->type, type)) {
        report_mismatch(checker, value, type, span);
        return dog_node_invalid(checker);
    }
    DogExpressionKind kind = DOG_EXPRESSION_RETYPE;
    if (type == &dog_type_any) kind = DOG_EXPRESSION_TO_ANY;
    if (dog_type_content(type) == value->type) kind = DOG_EXPRESSION_WRAP;
    return dog_node_unary(checker, kind, type, value->offset, value);
}

// The two are different number types.
static DogOp number_conversion(const DogType *from, const DogType *to) {
    if (to == &dog_type_int) {
        return from == &dog_type_double ? DOG_OP_DOUBLE_TO_INT : DOG_OP_INT128_TO_INT;
    }
    if (to == &dog_type_int128) {
        return from == &dog_type_double ? DOG_OP_DOUBLE_TO_INT128 : DOG_OP_INT_TO_INT128;
    }
    return from == &dog_type_int ? DOG_OP_INT_TO_DOUBLE : DOG_OP_INT128_TO_DOUBLE;
}

DogExpression *dog_check_explicit_conversion(DogChecker *checker, const DogType *type,
                                             const DogAstExpression *argument, uint32_t offset) {
    if (type->kind == DOG_TYPE_ENUM) {
        DogExpression *number = dog_check_as(checker, argument, &dog_type_int);
        if (dog_node_is_invalid(number)) return number;
        return dog_node_operation(checker, DOG_OP_INT_TO_ENUM, type, offset, number, NULL);
    }
    bool is_wide_literal =
        type == &dog_type_int128 && dog_sema_flexibility(argument) == DOG_FLEXIBLE_NUMBER;
    DogExpression *value = dog_check_value(checker, argument, is_wide_literal ? type : NULL);
    const DogType *from = value->type;
    if (dog_sema_is_invalid(from)) return value;
    if (from == type || (from->kind == DOG_TYPE_ENUM && type == &dog_type_int)) {
        return dog_node_unary(checker, DOG_EXPRESSION_RETYPE, type, offset, value);
    }
    if (dog_type_is_number(from)) {
        return dog_node_operation(checker, number_conversion(from, type), type, offset, value,
                                  NULL);
    }
    dog_sema_error(checker, argument->span, "cannot convert '%s' to '%s'",
                   dog_sema_type_text(checker, from), type->name);
    if (from == &dog_type_bool) {
        dog_sema_advise(checker, "choose the numbers yourself: '%s ? 1 : 0'",
                        dog_sema_quote(checker, argument->span, "..."));
    } else {
        dog_sema_advise_conversion(
            checker, from, dog_type_is_number(dog_type_content(from)) ? from->element : type,
            argument->span);
    }
    return dog_node_invalid(checker);
}

static DogExpression *apply_cast(DogChecker *checker, DogExpression *value, const DogAstCast *cast,
                                 DogSpan value_span) {
    const DogType *type = dog_check_type(checker, cast->type);
    if (dog_node_is_invalid(value) || dog_sema_is_invalid(type)) return dog_node_invalid(checker);
    if (type->kind == DOG_TYPE_OPTIONAL) {
        dog_sema_error(checker, cast->type->span,
                       "the type after 'as' takes no '?'; the result is optional already");
        return dog_node_invalid(checker);
    }
    if (value->type != &dog_type_any && dog_type_content(value->type)->kind != DOG_TYPE_INTERFACE) {
        dog_sema_error(checker, cast->keyword, "'as' takes an 'any' or an interface, not '%s'",
                       dog_sema_type_text(checker, value->type));
        if (value->type != type) dog_sema_advise_conversion(checker, value->type, type, value_span);
        return dog_node_invalid(checker);
    }
    value = dog_check_conversion(checker, value, &dog_type_any, value_span);
    DogExpressionKind kind = type == &dog_type_any ? DOG_EXPRESSION_RETYPE : DOG_EXPRESSION_CAST;
    return dog_node_unary(checker, kind, dog_sema_optional(checker, type), cast->keyword.start,
                          value);
}

DogExpression *dog_check_cast(DogChecker *checker, const DogAstExpression *ast) {
    DogExpression *value = dog_check_value(checker, ast->cast.value, NULL);
    DogSpan span = ast->cast.value->span;
    for (uint32_t i = 0; i < ast->cast.casts.count; i++) {
        const DogAstCast *cast = &ast->cast.casts.items[i];
        value = apply_cast(checker, value, cast, span);
        span.end = cast->type->span.end;
    }
    dog_node_flatten(checker, value);
    return value;
}
