// formatter/syntax.h: the walk of the tree, which gives each construct its shape.
//
// Each function starts at its node's first token and takes all of the node's tokens. It recurses no
// deeper than the parser lets the source nest.
#ifndef DOG_FORMATTER_SYNTAX_H
#define DOG_FORMATTER_SYNTAX_H

#include "formatter/writer.h"
#include "parser/ast.h"

// formatter/expression.c
void dog_syntax_write_expression(DogWriter *writer, const DogAstExpression *expression);
void dog_syntax_write_expressions(DogWriter *writer, DogAstExpressions expressions);

// One that a `{` follows. It hangs deeper than the statements in those braces will stand.
void dog_syntax_write_condition(DogWriter *writer, const DogAstExpression *expression);

// formatter/statement.c
void dog_syntax_write_function(DogWriter *writer, const DogAstFunction *function);
void dog_syntax_write_module(DogWriter *writer, const DogAstModule *module);

#endif
