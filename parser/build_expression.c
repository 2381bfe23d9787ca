// parser/build_expression.c: literals, and operators gathered into flat chains.
#include "parser/build.h"

#include "lexer/literal.h"

static DogAstExpression *new_expression(DogParser *parser, DogAstExpressionKind kind,
                                        DogSpan span) {
    return DOG_BUILD(parser, DogAstExpression, .kind = kind, .span = span);
}

static DogAstExpression *give_up_on(DogParser *parser, DogSpan span) {
    return new_expression(parser, DOG_AST_ERROR, span);
}

DogAstName dog_build_name(DogParser *parser, DogSpan span) {
    return (DogAstName){dog_names_intern(parser->names, dog_source_slice(parser->source, span)),
                        span};
}

static bool read_literal(DogParser *parser, DogToken token, DogAstExpression *literal) {
    DogLiteralReader reader = {parser->names->arena, parser->source, parser->diagnostics};
    switch (token.kind) {
    case DOG_TOKEN_INTEGER:
    case DOG_TOKEN_CHARACTER:
        literal->kind = DOG_AST_INTEGER;
        literal->integer.radix = dog_literal_radix(dog_source_slice(parser->source, token.span));
        return dog_literal_integer(&reader, token, &literal->integer.magnitude);
    case DOG_TOKEN_DOUBLE:
        literal->kind = DOG_AST_DOUBLE;
        return dog_literal_double(&reader, token, &literal->real);
    default:
        literal->kind = DOG_AST_STRING;
        return dog_literal_string(&reader, token, &literal->string);
    }
}

DogAstExpression *dog_build_literal(DogParser *parser, DogToken token) {
    DogAstExpression *literal = new_expression(parser, DOG_AST_ERROR, token.span);
    if (token.flaw != DOG_FLAW_NONE || !read_literal(parser, token, literal)) {
        literal->kind = DOG_AST_ERROR;
    }
    return literal;
}

// A flawed piece becomes empty, so that the insertions around it are still checked.
DogAstExpression *dog_build_interpolation(DogParser *parser, DogSpan span,
                                          DogAstExpressions items) {
    for (uint32_t i = 0; i < items.count; i += 2) {
        if (items.items[i]->kind == DOG_AST_STRING) continue;
        items.items[i]->kind = DOG_AST_STRING;
        items.items[i]->string = dog_text_of("");
    }
    return DOG_BUILD(parser, DogAstExpression, DOG_AST_INTERPOLATION, span, .items = items);
}

void dog_build_check_chain(DogParser *parser, uint32_t count, DogSpan link) {
    if (count != DOG_MAX_CHAIN_LINKS + 1) return;
    dog_parser_error(parser, link, "this chain is longer than the limit of %d links",
                     DOG_MAX_CHAIN_LINKS);
}

DogAstExpression *dog_build_suffix(DogParser *parser, DogAstExpression *left, DogAstSuffix suffix) {
    DogAstExpression *chain = left;
    if (left->kind != DOG_AST_POSTFIX) {
        chain = new_expression(parser, DOG_AST_POSTFIX, left->span);
        chain->postfix.base = left;
    }
    DOG_PUSH(parser->arena, &chain->postfix.suffixes, suffix);
    dog_build_check_chain(parser, chain->postfix.suffixes.count, suffix.span);
    chain->span.end = suffix.span.end;
    return chain;
}

DogAstExpression *dog_build_cast(DogParser *parser, DogAstExpression *left, DogAstCast cast) {
    DogAstExpression *chain = left;
    if (left->kind != DOG_AST_CAST) {
        chain = new_expression(parser, DOG_AST_CAST, left->span);
        chain->cast.value = left;
    }
    DOG_PUSH(parser->arena, &chain->cast.casts, cast);
    dog_build_check_chain(parser, chain->cast.casts.count, cast.keyword);
    chain->span.end = cast.type->span.end;
    return chain;
}

// DogOperator lists the operators of one precedence together. Returns the first of `op`'s group.
static DogOperator group_of(DogOperator op) {
    if (op <= DOG_OPERATOR_WRAPPING_MULTIPLY) return DOG_OPERATOR_MULTIPLY;
    if (op <= DOG_OPERATOR_WRAPPING_SUBTRACT) return DOG_OPERATOR_ADD;
    if (dog_operator_is_shift(op)) return DOG_OPERATOR_SHIFT_LEFT;
    return dog_operator_is_comparison(op) ? DOG_OPERATOR_EQUAL : op;
}

DogAstExpression *dog_build_binary(DogParser *parser, DogAstExpression *left, DogAstLink link) {
    DogSpan span = dog_span_join(left->span, link.operand->span);
    DogAstExpression *chain = left;
    if (left->kind != DOG_AST_BINARY ||
        group_of(left->binary.links.items[0].op) != group_of(link.op)) {
        chain = new_expression(parser, DOG_AST_BINARY, span);
        chain->binary.first = left;
    } else if (dog_operator_is_comparison(link.op)) {
        dog_parser_error(parser, link.op_span,
                         "comparisons do not chain; join them with '&&' or add parentheses");
        return give_up_on(parser, span);
    }
    DOG_PUSH(parser->arena, &chain->binary.links, link);
    dog_build_check_chain(parser, chain->binary.links.count, link.op_span);
    chain->span = span;
    return chain;
}

// A chain that binds tighter than `??` is arithmetic, a shift or a bit operation.
DogAstExpression *dog_build_coalesce(DogParser *parser, DogAstExpression *value, DogSpan op_span,
                                     DogAstExpression *fallback) {
    DogSpan span = dog_span_join(value->span, fallback->span);
    const DogAstExpression *chain = value->kind == DOG_AST_BINARY ? value : fallback;
    if (chain->kind == DOG_AST_BINARY) {
        const DogAstLink *link = &chain->binary.links.items[0];
        dog_parser_error(parser, chain == value ? op_span : link->op_span,
                         "'%s' beside '?\?' needs parentheses to say which comes first",
                         dog_operator_text(link->op));
        return give_up_on(parser, span);
    }
    return DOG_BUILD(parser, DogAstExpression, DOG_AST_COALESCE, span,
                     .coalesce = {value, fallback, op_span});
}

DogAstExpression *dog_build_spawn(DogParser *parser, DogSpan span, DogAstExpression *call) {
    if (!dog_ast_is_call(call) && call->kind != DOG_AST_ERROR) {
        if (parser->quiet_before <= span.start) {
            dog_parser_error(parser, call->span, "'spawn' takes a call, as in 'spawn work()'");
        }
        call = give_up_on(parser, call->span);
    }
    return DOG_BUILD(parser, DogAstExpression, DOG_AST_SPAWN, span, .inner = call);
}

DogAstType *dog_build_optional(DogParser *parser, DogSpan span, DogAstType *inner) {
    if (inner->kind != DOG_AST_TYPE_OPTIONAL) {
        return DOG_BUILD(parser, DogAstType, DOG_AST_TYPE_OPTIONAL, span, .inner = inner);
    }
    inner->span = span;
    return inner;
}
