// parser/build.h: the grammar's actions that do more than fill in a node.
//
// The grammar lets some wrong forms through, such as `a < b < c`, so that they get a message of
// their own here. Each is reported, and leaves a tree that keeps the promises of parser/ast.h.
#ifndef DOG_PARSER_BUILD_H
#define DOG_PARSER_BUILD_H

#include "parser/state.h"

// Copies a new node into the parser's arena.
#define DOG_BUILD(parser, Node, ...)                                                               \
    ((Node *)memcpy(DOG_NEW((parser)->arena, Node), &(Node){__VA_ARGS__}, sizeof(Node)))

// ---- Expressions and types: build_expression.c ----

DogAstName dog_build_name(DogParser *parser, DogSpan span);

// Takes a number, a character, a string or a piece of one.
DogAstExpression *dog_build_literal(DogParser *parser, DogToken token);

DogAstExpression *dog_build_interpolation(DogParser *parser, DogSpan span, DogAstExpressions items);

// These three extend the chain on their left, if there is one.
DogAstExpression *dog_build_suffix(DogParser *parser, DogAstExpression *left, DogAstSuffix suffix);
DogAstExpression *dog_build_cast(DogParser *parser, DogAstExpression *left, DogAstCast cast);
DogAstExpression *dog_build_binary(DogParser *parser, DogAstExpression *left, DogAstLink link);

DogAstExpression *dog_build_coalesce(DogParser *parser, DogAstExpression *value, DogSpan op_span,
                                     DogAstExpression *fallback);
DogAstExpression *dog_build_spawn(DogParser *parser, DogSpan span, DogAstExpression *call);
DogAstType *dog_build_optional(DogParser *parser, DogSpan span, DogAstType *inner);

// Reports the link that takes a chain of `count` links past the limit.
void dog_build_check_chain(DogParser *parser, uint32_t count, DogSpan link);

// ---- Statements and declarations: build_statement.c ----

// The `+` of the `+=` at `span`.
DogOperator dog_build_compound_operator(const DogParser *parser, DogSpan span);

DogAstScope *dog_build_missing_scope(DogParser *parser, DogSpan span);

// Makes a scope that is not a function's body.
DogAstScope *dog_build_inner_scope(DogParser *parser, DogAstScope *scope);

DogAstStatement *dog_build_labelled(DogParser *parser, DogAstNames labels,
                                    DogAstStatement *statement);
void dog_build_else_if(DogParser *parser, DogAstStatement *choice, DogSpan keyword,
                       DogAstBranch branch);
void dog_build_arm(DogParser *parser, DogAstStatement *match, DogAstArm arm);
DogAstStatement *dog_build_try(DogParser *parser, DogSpan span, DogAstScope *body,
                               DogAstCatches catches, DogAstScope *finally);

// Moves the variables of a `const`, `let` or `var` into a module's declaration.
DogAstDeclaration *dog_build_module_variables(DogParser *parser, const DogAstStatement *local);

DogAstDeclaration *dog_build_record(DogParser *parser, DogAstDeclaration *record);
DogAstDeclaration *dog_build_test(DogParser *parser, DogSpan span, DogToken title,
                                  DogAstScope *body);
void dog_build_import(DogParser *parser, DogAstImport import);

// ---- build_snippet.c ----

// These add what stands directly in a snippet to its module.
void dog_build_loose_declaration(DogParser *parser, DogAstDeclaration *declaration);
void dog_build_loose_statement(DogParser *parser, DogAstStatement *statement);

#endif
