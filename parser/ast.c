// parser/ast.c: the text of operators.
#include "parser/ast.h"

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
