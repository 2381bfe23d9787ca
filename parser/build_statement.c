// parser/build_statement.c: checks that statements and declarations stand where they may.
#include "parser/build.h"

static DogAstStatement *error_statement(DogParser *parser, DogSpan span) {
    return DOG_BUILD(parser, DogAstStatement, .kind = DOG_AST_STATEMENT_ERROR, .span = span);
}

static DogAstStatement *refuse(DogParser *parser, const DogAstStatement *statement, DogSpan place,
                               const char *message) {
    dog_parser_error(parser, place, "%s", message);
    dog_parser_mark_skipped(parser, statement->span);
    return error_statement(parser, statement->span);
}

DogOperator dog_build_compound_operator(const DogParser *parser, DogSpan span) {
    DogText text = dog_source_slice(parser->source, (DogSpan){span.start, span.end - 1});
    DogOperator op = DOG_OPERATOR_MULTIPLY;
    while (!dog_text_equal(text, dog_text_of(dog_operator_text(op)))) op++;
    return op;
}

// The error statement keeps later stages from saying that the scope lacks a `return`.
DogAstScope *dog_build_missing_scope(DogParser *parser, DogSpan span) {
    DogAstScope *scope = DOG_BUILD(parser, DogAstScope, .span = span);
    DOG_PUSH(parser->arena, &scope->statements, error_statement(parser, span));
    return scope;
}

static DogAstStatement *nested(DogParser *parser, DogAstStatement *statement) {
    if (!dog_ast_is_out_of_line(statement)) return statement;
    return refuse(parser, statement, dog_ast_first_word(parser->source, statement->span),
                  "out-of-line code stands directly in a function's body, not inside a statement");
}

DogAstScope *dog_build_inner_scope(DogParser *parser, DogAstScope *scope) {
    DogAstStatement **statements = scope->statements.items;
    for (uint32_t i = 0; i < scope->statements.count; i++) {
        statements[i] = nested(parser, statements[i]);
    }
    return scope;
}

DogAstStatement *dog_build_labelled(DogParser *parser, DogAstNames labels,
                                    DogAstStatement *statement) {
    if (dog_ast_is_out_of_line(statement)) {
        dog_parser_error(parser, labels.items[0].span,
                         "a label stands before a statement, not before out-of-line code");
        dog_parser_mark_skipped(parser,
                                (DogSpan){labels.items[0].span.start, statement->span.start});
    } else {
        statement->labels = labels;
    }
    return statement;
}

void dog_build_else_if(DogParser *parser, DogAstStatement *choice, DogSpan keyword,
                       DogAstBranch branch) {
    dog_build_check_chain(parser, choice->choice.branches.count, keyword);
    DOG_PUSH(parser->arena, &choice->choice.branches, branch);
    choice->span.end = branch.body->span.end;
}

static bool is_declaration(const DogAstStatement *statement) {
    return statement->kind >= DOG_AST_CONST && statement->kind <= DOG_AST_LOCAL_FUNCTION;
}

void dog_build_arm(DogParser *parser, DogAstStatement *match, DogAstArm arm) {
    if (is_declaration(arm.body)) {
        arm.body = refuse(parser, arm.body, dog_ast_first_word(parser->source, arm.body->span),
                          "a 'match' arm cannot be a declaration; put it in braces");
    }
    arm.body = nested(parser, arm.body);
    DOG_PUSH(parser->arena, &match->match.arms, arm);
}

DogAstStatement *dog_build_try(DogParser *parser, DogSpan span, DogAstScope *body,
                               DogAstCatches catches, DogAstScope *finally) {
    if (catches.count != 0 || finally != NULL) {
        return DOG_BUILD(parser, DogAstStatement, DOG_AST_TRY, span,
                         .attempt = {body, catches, finally});
    }
    if (parser->token.kind == DOG_TOKEN_END) dog_parser_note_early_end(parser);
    // An error since the body's end, such as a lost brace, may be why neither was seen.
    if (parser->quiet_before <= body->span.end) {
        dog_parser_error(parser, dog_ast_first_word(parser->source, span),
                         "a 'try' needs a 'catch' or a 'finally' after its body");
    }
    return DOG_BUILD(parser, DogAstStatement, DOG_AST_SCOPE, span, .scope = body);
}

DogAstDeclaration *dog_build_module_variables(DogParser *parser, const DogAstStatement *local) {
    DogAstDeclarationKind kind = DOG_AST_DECLARE_VAR;
    if (local->kind == DOG_AST_CONST) kind = DOG_AST_DECLARE_CONST;
    if (local->kind == DOG_AST_LET) kind = DOG_AST_DECLARE_LET;
    return DOG_BUILD(parser, DogAstDeclaration, kind, .span = local->span,
                     .variables = local->variables);
}

static void check_member(DogParser *parser, DogAstDeclaration *member, bool in_props) {
    bool is_table = member->kind == DOG_AST_DECLARE_FIELD && member->field.is_table;
    if (!in_props && (is_table || member->kind == DOG_AST_DECLARE_HANDLER)) {
        dog_parser_error(parser, dog_ast_first_word(parser->source, member->span),
                         "only a 'props' type can have %s",
                         is_table ? "a 'table'" : "an 'on' handler");
        dog_parser_mark_skipped(parser, member->name.span);
        *member = (DogAstDeclaration){.kind = DOG_AST_DECLARATION_ERROR, .span = member->span};
    } else if (is_table && member->field.initialiser != NULL) {
        dog_parser_error(parser, member->field.initialiser->span,
                         "a 'table' starts empty and takes no initialiser");
        member->field.initialiser = NULL;
    }
}

DogAstDeclaration *dog_build_record(DogParser *parser, DogAstDeclaration *record) {
    DogAstRecord *parts = &record->record;
    if (record->kind == DOG_AST_DECLARE_STRUCT && parts->interfaces.count != 0) {
        dog_parser_error(parser, parts->interfaces.items[0].name.span,
                         "a struct cannot declare an interface; a class or a 'props' type can");
        parts->interfaces.count = 0;
    }
    for (uint32_t i = 0; i < parts->members.count; i++) {
        check_member(parser, parts->members.items[i], record->kind == DOG_AST_DECLARE_PROPS);
    }
    return record;
}

DogAstDeclaration *dog_build_test(DogParser *parser, DogSpan span, DogToken title,
                                  DogAstScope *body) {
    const DogAstExpression *literal = dog_build_literal(parser, title);
    DogText text = literal->kind == DOG_AST_STRING ? literal->string : dog_text_of("");
    return DOG_BUILD(parser, DogAstDeclaration, DOG_AST_DECLARE_TEST, .span = span,
                     .test = {text, title.span, body});
}

void dog_build_import(DogParser *parser, DogAstImport import) {
    DogAstModule *module = parser->module;
    DOG_PUSH(parser->arena, &module->imports, import);
    if (module->declarations.count == 0 || parser->is_snippet) return;
    const DogAstDeclaration *first = module->declarations.items[0];
    if (first->kind == DOG_AST_DECLARATION_ERROR) return; // it may be a broken import
    dog_parser_error(parser, import.span, "imports come before all declarations");
    dog_diagnostics_note(parser->diagnostics, parser->source,
                         dog_ast_first_word(parser->source, first->span), "move it above this one");
}
