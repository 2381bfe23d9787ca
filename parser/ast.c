// parser/ast.c: the questions about the tree that several stages ask.
#include "parser/ast.h"

#include "lexer/lexer.h"

const char *dog_operator_text(DogOperator op) {
    static const char *const texts[] = {
        [DOG_OPERATOR_NONE] = "",
        [DOG_OPERATOR_NEGATE] = "-",
        [DOG_OPERATOR_NOT] = "!",
        [DOG_OPERATOR_COMPLEMENT] = "~",
        [DOG_OPERATOR_MULTIPLY] = "*",
        [DOG_OPERATOR_DIVIDE] = "/",
        [DOG_OPERATOR_REMAINDER] = "%",
        [DOG_OPERATOR_WRAPPING_MULTIPLY] = "*%",
        [DOG_OPERATOR_ADD] = "+",
        [DOG_OPERATOR_SUBTRACT] = "-",
        [DOG_OPERATOR_WRAPPING_ADD] = "+%",
        [DOG_OPERATOR_WRAPPING_SUBTRACT] = "-%",
        [DOG_OPERATOR_SHIFT_LEFT] = "<<",
        [DOG_OPERATOR_SHIFT_RIGHT] = ">>",
        [DOG_OPERATOR_SHIFT_RIGHT_UNSIGNED] = ">>>",
        [DOG_OPERATOR_BIT_AND] = "&",
        [DOG_OPERATOR_BIT_XOR] = "^",
        [DOG_OPERATOR_BIT_OR] = "|",
        [DOG_OPERATOR_EQUAL] = "==",
        [DOG_OPERATOR_NOT_EQUAL] = "!=",
        [DOG_OPERATOR_LESS] = "<",
        [DOG_OPERATOR_LESS_EQUAL] = "<=",
        [DOG_OPERATOR_GREATER] = ">",
        [DOG_OPERATOR_GREATER_EQUAL] = ">=",
        [DOG_OPERATOR_AND] = "&&",
        [DOG_OPERATOR_OR] = "||",
    };
    return texts[op];
}

const DogAstExpression *dog_ast_ungroup(const DogAstExpression *expression) {
    while (expression->kind == DOG_AST_GROUP) expression = expression->inner;
    return expression;
}

bool dog_ast_is_call(const DogAstExpression *expression) {
    if (expression->kind != DOG_AST_POSTFIX) return false;
    uint32_t last = expression->postfix.suffixes.count - 1;
    return expression->postfix.suffixes.items[last].kind == DOG_AST_SUFFIX_CALL;
}

DogSpan dog_ast_first_word(const DogSource *source, DogSpan span) {
    DogLexer lexer = dog_lexer_new(source, span.start);
    return dog_lexer_next(&lexer).span;
}
