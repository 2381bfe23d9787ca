// formatter/expression.c: the shapes of expressions.
#include "formatter/syntax.h"

static void write_at_depth(DogWriter *writer, const DogAstExpression *expression, int levels);

static void take_spaced(DogWriter *writer) {
    dog_writer_take(writer);
    dog_writer_space(writer);
}

static void write_bracketed(DogWriter *writer, const DogAstExpression *inner, int levels) {
    dog_writer_take(writer);
    write_at_depth(writer, inner, levels);
    dog_writer_take(writer);
}

// A name or a literal, perhaps with a sign, or a dotted name such as an enum's.
static bool is_plain(const DogAstExpression *expression) {
    if (expression->kind == DOG_AST_UNARY) expression = expression->unary.operand;
    if (expression->kind != DOG_AST_POSTFIX) return expression->kind <= DOG_AST_STRING;
    return expression->postfix.base->kind == DOG_AST_NAME &&
           expression->postfix.suffixes.count == 1 &&
           expression->postfix.suffixes.items[0].kind == DOG_AST_SUFFIX_MEMBER;
}

// ---- Literals ----

static void write_array(DogWriter *writer, DogAstExpressions items) {
    bool are_plain = true;
    for (uint32_t i = 0; i < items.count; i++) are_plain &= is_plain(items.items[i]);
    DogWrittenList list =
        dog_writer_begin_list(writer, are_plain ? DOG_LIST_FILLED : DOG_LIST_STACKED);
    for (uint32_t i = 0; i < items.count; i++) {
        dog_writer_begin_item(writer, &list);
        dog_syntax_write_expression(writer, items.items[i]);
    }
    dog_writer_end_list(writer, &list);
}

static void write_table(DogWriter *writer, const DogAstExpression *table) {
    if (table->pairs.count == 0) {
        dog_writer_take_until(writer, table->span.end);
        return;
    }
    DogWrittenList list = dog_writer_begin_list(writer, DOG_LIST_STACKED);
    for (uint32_t i = 0; i < table->pairs.count; i++) {
        dog_writer_begin_item(writer, &list);
        dog_syntax_write_expression(writer, table->pairs.items[i].key);
        take_spaced(writer);
        dog_syntax_write_expression(writer, table->pairs.items[i].value);
    }
    dog_writer_end_list(writer, &list);
}

static void write_repeat(DogWriter *writer, const DogAstExpression *repeat) {
    dog_writer_take(writer);
    dog_syntax_write_expression(writer, repeat->repeat.value);
    take_spaced(writer);
    dog_syntax_write_expression(writer, repeat->repeat.count);
    dog_writer_take(writer);
}

// ---- Suffixes ----

// The bracket after which a last argument can break by itself, or DOG_NONE.
static uint32_t huggable_bracket(const DogAstExpression *argument) {
    switch (argument->kind) {
    case DOG_AST_ARRAY: return argument->items.count > 1 ? argument->span.start : DOG_NONE;
    case DOG_AST_TABLE: return argument->pairs.count > 1 ? argument->span.start : DOG_NONE;
    case DOG_AST_CLOSURE: {
        const DogAstScope *body = argument->closure->body;
        return body != NULL && body->statements.count > 0 ? body->span.start : DOG_NONE;
    }
    default: return DOG_NONE;
    }
}

static void write_arguments(DogWriter *writer, DogAstArguments arguments) {
    DogWrittenList list = dog_writer_begin_list(writer, DOG_LIST_PACKED);
    for (uint32_t i = 0; i < arguments.count; i++) {
        const DogAstArgument *argument = &arguments.items[i];
        dog_writer_begin_item(writer, &list);
        if (argument->name.name != NULL) {
            dog_writer_take(writer);
            take_spaced(writer);
        }
        if (i + 1 == arguments.count) {
            dog_writer_hug(writer, &list, huggable_bracket(argument->value));
        }
        dog_syntax_write_expression(writer, argument->value);
    }
    dog_writer_end_list(writer, &list);
}

static void write_suffix(DogWriter *writer, const DogAstSuffix *suffix) {
    switch (suffix->kind) {
    case DOG_AST_SUFFIX_CALL: write_arguments(writer, suffix->arguments); break;
    case DOG_AST_SUFFIX_INDEX: write_bracketed(writer, suffix->index, 1); break;
    case DOG_AST_SUFFIX_UNWRAP: dog_writer_take(writer); break;
    case DOG_AST_SUFFIX_MEMBER:
    case DOG_AST_SUFFIX_OPTIONAL_MEMBER:
        dog_writer_take(writer);
        dog_writer_take(writer);
        break;
    }
}

static bool is_member(const DogAstSuffix *suffix) {
    return suffix->kind == DOG_AST_SUFFIX_MEMBER || suffix->kind == DOG_AST_SUFFIX_OPTIONAL_MEMBER;
}

static bool calls_method_at(const DogAstExpression *postfix, uint32_t at) {
    const DogAstSuffix *suffixes = postfix->postfix.suffixes.items;
    return at + 1 < postfix->postfix.suffixes.count && is_member(&suffixes[at]) &&
           suffixes[at + 1].kind == DOG_AST_SUFFIX_CALL;
}

// Whether the suffixes read best with a method on each line.
static bool is_pipeline(const DogAstExpression *postfix) {
    uint32_t methods = 0;
    uint32_t with_arguments = 0;
    for (uint32_t i = 0; i < postfix->postfix.suffixes.count; i++) {
        if (!calls_method_at(postfix, i)) continue;
        methods++;
        with_arguments += postfix->postfix.suffixes.items[i + 1].arguments.count > 0;
    }
    return methods > 2 || with_arguments > 1;
}

static void write_postfix(DogWriter *writer, const DogAstExpression *postfix, int levels) {
    enum { SHORT_RECEIVER = 4 };
    const DogAstExpression *base = postfix->postfix.base;
    bool is_short = base->kind == DOG_AST_NAME && base->name->length <= SHORT_RECEIVER;
    bool is_stacked = is_pipeline(postfix);
    uint32_t group = is_stacked ? dog_writer_open(writer) : 0;
    dog_syntax_write_expression(writer, base);
    for (uint32_t i = 0; i < postfix->postfix.suffixes.count; i++) {
        const DogAstSuffix *suffix = &postfix->postfix.suffixes.items[i];
        if (is_stacked && calls_method_at(postfix, i) && !(i == 0 && is_short)) {
            for (; levels > 0; levels--) dog_writer_indent(writer);
            dog_writer_break(writer, false);
        } else if (i > 0 && is_member(suffix)) {
            dog_writer_last_resort(writer, false);
        }
        write_suffix(writer, suffix);
    }
    if (is_stacked) dog_writer_close(writer, group);
}

// ---- Operators: each starts its line ----

static uint32_t begin_stack(DogWriter *writer, const DogAstExpression *first, int levels) {
    uint32_t group = dog_writer_open(writer);
    write_at_depth(writer, first, levels);
    for (int i = 0; i < levels; i++) dog_writer_indent(writer);
    return group;
}

static void write_stacked(DogWriter *writer, const DogAstExpression *operand) {
    dog_writer_break(writer, true);
    take_spaced(writer);
    dog_syntax_write_expression(writer, operand);
}

static void write_logic(DogWriter *writer, const DogAstExpression *chain, int levels) {
    uint32_t group = begin_stack(writer, chain->binary.first, levels);
    for (uint32_t i = 0; i < chain->binary.links.count; i++) {
        write_stacked(writer, chain->binary.links.items[i].operand);
    }
    dog_writer_close(writer, group);
}

static void write_arithmetic(DogWriter *writer, const DogAstExpression *chain, int levels) {
    write_at_depth(writer, chain->binary.first, levels);
    for (uint32_t i = 0; i < chain->binary.links.count; i++) {
        uint32_t group = dog_writer_open_hanging(writer, levels);
        take_spaced(writer);
        dog_syntax_write_expression(writer, chain->binary.links.items[i].operand);
        dog_writer_close(writer, group);
    }
}

static void write_coalesce(DogWriter *writer, const DogAstExpression *chain, int levels) {
    uint32_t group = begin_stack(writer, chain->coalesce.value, levels);
    for (chain = chain->coalesce.fallback; chain->kind == DOG_AST_COALESCE;
         chain = chain->coalesce.fallback) {
        write_stacked(writer, chain->coalesce.value);
    }
    write_stacked(writer, chain);
    dog_writer_close(writer, group);
}

// A ladder of choices has each condition beside its value.
static void write_conditional(DogWriter *writer, const DogAstExpression *choice, int levels) {
    uint32_t group = begin_stack(writer, choice->conditional.condition, levels);
    bool is_ladder = choice->conditional.if_false->kind == DOG_AST_CONDITIONAL;
    for (;;) {
        uint32_t rung = is_ladder ? dog_writer_open(writer) : 0;
        if (is_ladder) dog_writer_indent(writer);
        write_stacked(writer, choice->conditional.if_true);
        if (is_ladder) dog_writer_close(writer, rung);
        choice = choice->conditional.if_false;
        if (choice->kind != DOG_AST_CONDITIONAL) break;
        write_stacked(writer, choice->conditional.condition);
    }
    write_stacked(writer, choice);
    dog_writer_close(writer, group);
}

// `levels` is how far the lines after its first hang.
static void write_at_depth(DogWriter *writer, const DogAstExpression *expression, int levels) {
    switch (expression->kind) {
    case DOG_AST_INTERPOLATION:
        for (uint32_t i = 1; i < expression->items.count; i += 2) {
            dog_writer_take(writer);
            dog_syntax_write_expression(writer, expression->items.items[i]);
        }
        dog_writer_take(writer);
        break;
    case DOG_AST_GROUP: write_bracketed(writer, expression->inner, levels); break;
    case DOG_AST_ARRAY: write_array(writer, expression->items); break;
    case DOG_AST_TABLE: write_table(writer, expression); break;
    case DOG_AST_REPEAT: write_repeat(writer, expression); break;
    case DOG_AST_CLOSURE: dog_syntax_write_function(writer, expression->closure); break;
    case DOG_AST_POSTFIX: write_postfix(writer, expression, levels); break;
    case DOG_AST_UNARY:
        dog_writer_take(writer);
        write_at_depth(writer, expression->unary.operand, levels);
        break;
    case DOG_AST_SPAWN:
        take_spaced(writer);
        write_at_depth(writer, expression->inner, levels);
        break;
    case DOG_AST_CAST:
        write_at_depth(writer, expression->cast.value, levels);
        dog_writer_space(writer);
        dog_writer_take_until(writer, expression->span.end);
        break;
    case DOG_AST_BINARY:
        if (expression->binary.links.items[0].op >= DOG_OPERATOR_AND) {
            write_logic(writer, expression, levels);
        } else {
            write_arithmetic(writer, expression, levels);
        }
        break;
    case DOG_AST_COALESCE: write_coalesce(writer, expression, levels); break;
    case DOG_AST_CONDITIONAL: write_conditional(writer, expression, levels); break;
    default: dog_writer_take(writer); break;
    }
}

void dog_syntax_write_expression(DogWriter *writer, const DogAstExpression *expression) {
    write_at_depth(writer, expression, 1);
}

void dog_syntax_write_condition(DogWriter *writer, const DogAstExpression *expression) {
    write_at_depth(writer, expression, 2);
}

void dog_syntax_write_expressions(DogWriter *writer, DogAstExpressions expressions) {
    dog_syntax_write_expression(writer, expressions.items[0]);
    for (uint32_t i = 1; i < expressions.count; i++) {
        dog_writer_take(writer);
        uint32_t group = dog_writer_open_hanging(writer, 1);
        dog_syntax_write_expression(writer, expressions.items[i]);
        dog_writer_close(writer, group);
    }
}
