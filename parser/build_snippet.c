// parser/build_snippet.c: sorts the parts of a snippet into declarations and statements.
//
// The variables that a snippet declares are its module's, so that its functions and later snippets
// can name them.
#include "parser/build.h"

static void add_statement(DogParser *parser, DogAstStatement *statement) {
    statement->is_loose = true;
    DOG_PUSH(parser->arena, &parser->module->statements, statement);
}

void dog_build_loose_declaration(DogParser *parser, DogAstDeclaration *declaration) {
    DOG_PUSH(parser->arena, &parser->module->declarations, declaration);
    if (declaration->kind != DOG_AST_DECLARE_LET && declaration->kind != DOG_AST_DECLARE_VAR) {
        return;
    }
    add_statement(
        parser, DOG_BUILD(parser, DogAstStatement, .kind = DOG_AST_VAR, .span = declaration->span));
}

static DogAstVariables bind(DogParser *parser, DogAstBinder binder, DogAstExpression *value) {
    DogAstVariables variables = {};
    DOG_PUSH(parser->arena, &variables.binders, binder);
    DOG_PUSH(parser->arena, &variables.values, value);
    return variables;
}

static void add_let(DogParser *parser, DogAstBinder binder, DogAstExpression *value, uint32_t end) {
    dog_build_loose_declaration(parser, DOG_BUILD(parser, DogAstDeclaration, DOG_AST_DECLARE_LET,
                                                  .span = {binder.name.span.start, end},
                                                  .variables = bind(parser, binder, value)));
}

// `let v = value else { }` becomes `let v? = value; let _ = v? else { } let v = v?!;`, where `v?`
// is a name that no source can spell.
static void add_let_else(DogParser *parser, DogAstStatement *statement) {
    DogAstVariables *variables = &statement->variables;
    DogAstBinder binder = variables->binders.items[0], holder = binder;
    DogSpan span = variables->values.items[0]->span;
    const char *name = dog_arena_format(parser->arena, "%s?", binder.name.name->bytes);
    holder.name.name = dog_names_intern(parser->names, dog_text_of(name));
    if (binder.type != NULL) {
        holder.type = dog_build_optional(parser, binder.type->span, binder.type);
    }
    // The uses of the holder point at the value, so they must count as after its declaration.
    add_let(parser, holder, variables->values.items[0], span.start);

    DogAstExpression *held =
        DOG_BUILD(parser, DogAstExpression, DOG_AST_NAME, span, .name = holder.name.name);
    variables->binders.items[0] = (DogAstBinder){.name.span = binder.name.span};
    variables->values.items[0] = held;
    add_statement(parser, statement);

    DogAstSuffix unwrap = {.kind = DOG_AST_SUFFIX_UNWRAP, .span = span};
    add_let(parser, binder, dog_build_suffix(parser, held, unwrap), statement->span.end);
}

void dog_build_loose_statement(DogParser *parser, DogAstStatement *statement) {
    const DogAstVariables *variables = &statement->variables;
    if (statement->kind == DOG_AST_LET && variables->binders.count == 1 &&
        variables->values.count == 1 && variables->binders.items[0].name.name != NULL) {
        add_let_else(parser, statement);
    } else {
        add_statement(parser, statement);
    }
}
