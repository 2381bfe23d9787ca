// formatter/statement.c: the shapes of statements and declarations.
//
// Whatever has braces is one group with its head, so a head that wraps also opens the braces, and
// all the branches of an `if` open together.
#include "formatter/syntax.h"

static void write_statement(DogWriter *writer, const DogAstStatement *statement);
static void write_declaration(DogWriter *writer, const DogAstDeclaration *declaration);

// Takes any words that stand before `offset`, and a space after them.
static void write_head(DogWriter *writer, uint32_t offset) {
    if (writer->next->span.start >= offset) return;
    dog_writer_take_until(writer, offset);
    dog_writer_space(writer);
}

// The offset of the next token of this kind.
static uint32_t find(const DogWriter *writer, DogTokenKind kind) {
    const DogFormatterToken *token = writer->next;
    while (token->kind != kind) token++;
    return token->span.start;
}

static void write_scope(DogWriter *writer, const DogAstScope *scope) {
    write_head(writer, scope->span.start);
    dog_writer_begin_braces(writer);
    for (uint32_t i = 0; i < scope->statements.count; i++) {
        dog_writer_keep_line(writer);
        write_statement(writer, scope->statements.items[i]);
    }
    dog_writer_end_braces(writer);
}

// Writes an expression with the words before it. A string cannot wrap, so after `=` or `=>` it may
// move down instead.
static void write_value(DogWriter *writer, const DogAstExpression *value) {
    dog_writer_take_until(writer, value->span.start);
    bool is_string =
        writer->next->kind == DOG_TOKEN_STRING || writer->next->kind == DOG_TOKEN_STRING_HEAD;
    if (is_string && value->kind <= DOG_AST_INTERPOLATION &&
        !dog_token_is_word(writer->last_kind)) {
        uint32_t group = dog_writer_open_hanging(writer, 1);
        dog_syntax_write_expression(writer, value);
        dog_writer_close(writer, group);
    } else {
        dog_writer_space(writer);
        dog_syntax_write_expression(writer, value);
    }
}

static void write_values(DogWriter *writer, DogAstExpressions values) {
    if (values.count == 1) {
        write_value(writer, values.items[0]);
    } else if (values.count > 1) {
        write_head(writer, values.items[0]->span.start);
        dog_syntax_write_expressions(writer, values);
    }
}

static void write_condition(DogWriter *writer, const DogAstExpression *condition) {
    write_head(writer, condition->span.start);
    dog_syntax_write_condition(writer, condition);
}

void dog_syntax_write_function(DogWriter *writer, const DogAstFunction *function) {
    uint32_t group = dog_writer_open(writer);
    dog_writer_take_until(writer, find(writer, DOG_TOKEN_LEFT_PAREN));
    DogWrittenList list = dog_writer_begin_list(writer, DOG_LIST_PACKED);
    for (uint32_t i = 0; i < function->parameters.count; i++) {
        const DogAstBinder *binder = &function->parameters.items[i];
        dog_writer_begin_item(writer, &list);
        dog_writer_take_until(writer, (binder->type ? binder->type->span : binder->name.span).end);
    }
    dog_writer_end_list(writer, &list);
    if (writer->next->span.start < function->span.end) dog_writer_space(writer);
    if (function->body != NULL) write_scope(writer, function->body);
    if (function->result != NULL) write_value(writer, function->result);
    dog_writer_take_until(writer, function->span.end);
    dog_writer_close(writer, group);
}

// ---- Statements ----

static void write_branch(DogWriter *writer, const DogAstBranch *branch) {
    write_condition(writer, branch->condition.value);
    dog_writer_space(writer);
    write_scope(writer, branch->body);
}

static void write_if(DogWriter *writer, const DogAstStatement *statement, uint32_t *group) {
    for (uint32_t i = 0; i < statement->choice.branches.count; i++) {
        if (i > 0) *group = dog_writer_branch(writer, *group);
        write_branch(writer, &statement->choice.branches.items[i]);
    }
    if (statement->choice.otherwise == NULL) return;
    *group = dog_writer_branch(writer, *group);
    write_scope(writer, statement->choice.otherwise);
}

static void write_try(DogWriter *writer, const DogAstStatement *statement, uint32_t *group) {
    write_scope(writer, statement->attempt.body);
    for (uint32_t i = 0; i < statement->attempt.catches.count; i++) {
        *group = dog_writer_branch(writer, *group);
        write_scope(writer, statement->attempt.catches.items[i].body);
    }
    if (statement->attempt.finally == NULL) return;
    *group = dog_writer_branch(writer, *group);
    write_scope(writer, statement->attempt.finally);
}

static void write_for(DogWriter *writer, const DogAstFor *loop) {
    write_condition(writer, loop->from);
    if (loop->to != NULL) {
        dog_writer_take(writer);
        dog_syntax_write_condition(writer, loop->to);
    }
    if (loop->step != NULL) {
        dog_writer_space(writer);
        write_condition(writer, loop->step);
    }
    dog_writer_space(writer);
    write_scope(writer, loop->body);
}

static void write_match(DogWriter *writer, const DogAstStatement *statement) {
    write_condition(writer, statement->match.subject);
    dog_writer_space(writer);
    dog_writer_begin_braces(writer);
    for (uint32_t i = 0; i < statement->match.arms.count; i++) {
        const DogAstArm *arm = &statement->match.arms.items[i];
        dog_writer_keep_line(writer);
        if (arm->patterns.count > 0) dog_syntax_write_expressions(writer, arm->patterns);
        dog_writer_take_until(writer, arm->span.end);
        dog_writer_space(writer);
        dog_writer_take(writer);
        dog_writer_space(writer);
        write_statement(writer, arm->body);
    }
    dog_writer_end_braces(writer);
}

// Leaves the last of the plain words, and the semicolon, to the caller.
static void write_parts(DogWriter *writer, const DogAstStatement *statement, uint32_t *group) {
    switch (statement->kind) {
    case DOG_AST_CONST:
    case DOG_AST_LET:
    case DOG_AST_VAR:
        write_values(writer, statement->variables.values);
        if (statement->variables.otherwise == NULL) break;
        dog_writer_space(writer);
        write_scope(writer, statement->variables.otherwise);
        break;
    case DOG_AST_ASSIGN:
        dog_syntax_write_expressions(writer, statement->assign.targets);
        dog_writer_space(writer);
        write_values(writer, statement->assign.values);
        break;
    case DOG_AST_LOCAL_FUNCTION: dog_syntax_write_function(writer, statement->function); break;
    case DOG_AST_SCOPE: write_scope(writer, statement->scope); break;
    case DOG_AST_EVALUATE: dog_syntax_write_expression(writer, statement->value); break;
    case DOG_AST_IF: write_if(writer, statement, group); break;
    case DOG_AST_WHILE: write_branch(writer, &statement->loop); break;
    case DOG_AST_FOR: write_for(writer, statement->each); break;
    case DOG_AST_MATCH: write_match(writer, statement); break;
    case DOG_AST_TRY: write_try(writer, statement, group); break;
    case DOG_AST_RETURN: write_values(writer, statement->values); break;
    case DOG_AST_THROW:
    case DOG_AST_YIELD:
        if (statement->value != NULL) write_value(writer, statement->value);
        break;
    case DOG_AST_PROVIDE: write_value(writer, statement->provide.value); break;
    case DOG_AST_BLOCK:
    case DOG_AST_INTERRUPT:
    case DOG_AST_ARCHIVED: write_scope(writer, statement->out_of_line.body); break;
    default: break;
    }
}

static void write_statement(DogWriter *writer, const DogAstStatement *statement) {
    for (uint32_t i = 0; i < statement->labels.count; i++) {
        dog_writer_take(writer);
        dog_writer_take(writer);
        if (writer->next->starts_line) {
            dog_writer_line(writer);
        } else {
            dog_writer_space(writer);
        }
    }
    uint32_t group = dog_writer_open(writer);
    write_parts(writer, statement, &group);
    dog_writer_take_until(writer, statement->span.end);
    dog_writer_close(writer, group);
}

// ---- Declarations ----

static void write_enum(DogWriter *writer, DogAstNames enumerators) {
    write_head(writer, find(writer, DOG_TOKEN_LEFT_BRACE));
    DogWrittenList list = dog_writer_begin_list(writer, DOG_LIST_FILLED);
    for (uint32_t i = 0; i < enumerators.count; i++) {
        dog_writer_begin_item(writer, &list);
        dog_writer_take(writer);
    }
    dog_writer_end_list(writer, &list);
}

static void write_record(DogWriter *writer, DogAstDeclarations members) {
    write_head(writer, find(writer, DOG_TOKEN_LEFT_BRACE));
    dog_writer_begin_braces(writer);
    for (uint32_t i = 0; i < members.count; i++) {
        dog_writer_keep_line(writer);
        write_declaration(writer, members.items[i]);
    }
    dog_writer_end_braces(writer);
}

static void write_declaration(DogWriter *writer, const DogAstDeclaration *declaration) {
    uint32_t group = dog_writer_open(writer);
    switch (declaration->kind) {
    case DOG_AST_DECLARE_CONST:
    case DOG_AST_DECLARE_LET:
    case DOG_AST_DECLARE_VAR: write_values(writer, declaration->variables.values); break;
    case DOG_AST_DECLARE_FUNCTION:
    case DOG_AST_DECLARE_EXTERN_FUNCTION:
        dog_syntax_write_function(writer, declaration->function);
        break;
    case DOG_AST_DECLARE_ENUM: write_enum(writer, declaration->enumerators); break;
    case DOG_AST_DECLARE_STRUCT:
    case DOG_AST_DECLARE_CLASS:
    case DOG_AST_DECLARE_PROPS:
    case DOG_AST_DECLARE_INTERFACE: write_record(writer, declaration->record.members); break;
    case DOG_AST_DECLARE_FIELD:
        if (declaration->field.initialiser != NULL) {
            write_value(writer, declaration->field.initialiser);
        }
        break;
    case DOG_AST_DECLARE_HANDLER: write_scope(writer, declaration->handler.body); break;
    case DOG_AST_DECLARE_TEST: write_scope(writer, declaration->test.body); break;
    default: break;
    }
    dog_writer_take_until(writer, declaration->span.end);
    dog_writer_close(writer, group);
}

// Printing each declaration as it ends keeps the document small.
static void end_declaration(DogWriter *writer) {
    dog_writer_line(writer);
    if (!writer->next->is_held) dog_document_print(&writer->document);
}

void dog_syntax_write_module(DogWriter *writer, const DogAstModule *module) {
    for (uint32_t i = 0; i < module->imports.count; i++) {
        dog_writer_take_until(writer, module->imports.items[i].span.end);
        end_declaration(writer);
    }
    for (uint32_t i = 0; i < module->declarations.count; i++) {
        write_declaration(writer, module->declarations.items[i]);
        end_declaration(writer);
    }
    dog_writer_take_comments(writer);
    dog_document_print(&writer->document);
}
