// parser/grammar.y: the syntax of Dog.
//
// LALR(1) with no conflicts. Every list is left-recursive and every other recursion passes through
// a rule that counts nesting, which bounds bison's stacks. They and the nodes belong to
// the arena, so there are no destructors. parser/state.h tells how errors are handled.
%require "3.8"
%expect 0
%define api.pure full
%define api.prefix {dog_yy}
%define api.token.prefix {TOK_}
%define api.token.raw
%define api.location.type {DogSpan}
%locations
%param {DogParser *parser}

%code requires {
#include "parser/build.h"
#include "parser/feed.h"
}

%union {
    DogToken token;
    DogOperator op;
    DogAstDeclarationKind declaration_kind;
    DogAstName name;
    DogAstNames names;
    DogAstQualified *qualified;
    DogAstQualifieds qualifieds;
    DogAstBinder *binder;
    DogAstBinders binders;
    DogAstType *type;
    DogAstTypes types;
    DogAstYields *yields;
    DogAstFunction *function;
    DogAstExpression *expression;
    DogAstExpressions expressions;
    DogAstArguments arguments;
    DogAstPairs pairs;
    DogAstCondition condition;
    DogAstFor *each;
    DogAstCatches catches;
    DogAstScope *scope;
    DogAstStatement *statement;
    DogAstStatements statements;
    DogAstDeclaration *declaration;
    DogAstDeclarations declarations;
}

%code {
// One level of nesting holds at most a statement's head, an operand and an operator for each
// precedence, and a call's or a closure's head.
#define YYMAXDEPTH (DOG_MAX_OPENINGS * 44)

// Bison's stacks start small on the C stack. Left to itself, it would enlarge them with malloc.
#define yyoverflow(message, states, state_bytes, values, value_bytes, spans, span_bytes, capacity) \
    do {                                                                                           \
        uint32_t count = (uint32_t)*(capacity), larger;                                            \
        if (count >= YYMAXDEPTH) YYNOMEM;                                                          \
        *(states) = dog_list_grow(parser->arena, *(states), count, &larger, sizeof **(states));    \
        *(values) = dog_list_grow(parser->arena, *(values), count, &larger, sizeof **(values));    \
        *(spans) = dog_list_grow(parser->arena, *(spans), count, &larger, sizeof **(spans));       \
        *(capacity) = larger;                                                                      \
    } while (0)

#define YYLLOC_DEFAULT(span, parts, count)                                                         \
    ((span) = (DogSpan){(count) == 0 ? (parts)[0].end : (parts)[1].start, (parts)[count].end})

// Bison counts syntax errors in a variable that nothing reads.
#pragma GCC diagnostic ignored "-Wunused-but-set-variable"

// The token feed probes the parser's state stack, whose top is `yyssp`.
#define dog_yylex(value, span, parser) next_token(parser, yyssp, value, span)
static int next_token(DogParser *parser, const int16_t *top, DOG_YYSTYPE *value, DogSpan *span);
static void dog_yyerror(const DogSpan *span, DogParser *parser, const char *message);

#define NEW(Node, ...) DOG_BUILD(parser, Node, __VA_ARGS__)
#define TYPE(of, ...) NEW(DogAstType, .kind = DOG_AST_TYPE_##of, .span = __VA_ARGS__)
#define EXPRESSION(of, ...) NEW(DogAstExpression, .kind = DOG_AST_##of, .span = __VA_ARGS__)
#define STATEMENT(of, ...) NEW(DogAstStatement, .kind = DOG_AST_##of, .span = __VA_ARGS__)
#define DECLARATION(of, ...) NEW(DogAstDeclaration, .kind = DOG_AST_##of, .span = __VA_ARGS__)
#define SUFFIX(left, of, ...)                                                                      \
    dog_build_suffix(parser, left, (DogAstSuffix){.kind = DOG_AST_SUFFIX_##of, .span = __VA_ARGS__})
#define BINARY(left, op, span, right)                                                              \
    dog_build_binary(parser, left, (DogAstLink){DOG_OPERATOR_##op, span, right})

#define CLEAR(value) memset(&(value), 0, sizeof(value))
#define PUSH(list, ...) DOG_PUSH(parser->arena, &(list), __VA_ARGS__)
#define START(list, ...) do { CLEAR(list); PUSH(list, __VA_ARGS__); } while (0)

#define ENTER(opener) do { if (!dog_parser_enter(parser, opener)) YYABORT; } while (0)
#define LEAVE() dog_parser_leave(parser)
}

// The names are those of lexer/token.h.
%token END 0
%token NAME COMPOUND_ASSIGN SNIPPET MISSING_OPERAND MISSING_MEMBER MISSING_SCOPE
%token <token> INTEGER DOUBLE CHARACTER STRING RAW_STRING STRING_HEAD STRING_MIDDLE STRING_TAIL
%token ARCHIVED "archived" AS "as" BREAK "break" CATCH "catch" CLASS "class" CONST "const"
%token CONTINUE "continue" ELSE "else" ENUM "enum" EXTERN "extern" FALSE "false" FINALLY "finally"
%token FN "fn" FOR "for" GOSUB "gosub" GOTO "goto" IF "if" IMPORT "import" IN "in" INJECT "inject"
%token INTERFACE "interface" INTERRUPT "interrupt" INTERRUPT_INTO "interrupt_into"
%token INTERRUPT_RET "interrupt_ret" LET "let" MATCH "match" NIL "nil" PROVIDE "provide" PUB "pub"
%token RET_FAR "ret_far" RETURN "return" SELF "self" STRUCT "struct" THROW "throw" TRUE "true"
%token TRY "try" VAR "var" WHILE "while" YIELD "yield" YIELDS "yields"
%token BLOCK "block" BY "by" ON "on" PROPS "props" TABLE "table" TEST "test" THEN "then"
%token ERROR // the word; it has no alias, to keep it apart from bison's own error token
%token UNDERSCORE "_" RIGHT_PAREN ")" RIGHT_BRACKET "]" RIGHT_BRACE "}" COMMA "," SEMICOLON ";"
%token COLON ":" DOT "." DOT_DOT ".." DOT_DOT_EQUAL "..=" QUESTION_DOT "?." ASSIGN "="
%token STAR "*" SLASH "/" PERCENT "%" STAR_PERCENT "*%" PLUS "+" PLUS_PERCENT "+%"
%token MINUS_PERCENT "-%" SHIFT_LEFT "<<" SHIFT_RIGHT ">>" SHIFT_RIGHT_UNSIGNED ">>>"
%token AMPERSAND "&" CARET "^" BAR "|" EQUAL "==" NOT_EQUAL "!=" LESS "<" LESS_EQUAL "<="
%token GREATER ">" GREATER_EQUAL ">=" AND "&&" OR "||"
%token <token> LEFT_PAREN "(" LEFT_BRACKET "[" LEFT_BRACE "{" MINUS "-" BANG "!" TILDE "~"
%token <token> QUESTION "?" QUESTION_QUESTION "??" ARROW "->" FAT_ARROW "=>" SPAWN "spawn"

// From loosest to tightest. Precedence spares each operand a reduction for every level.
%left "||"
%left "&&"
%left "==" "!=" "<" "<=" ">" ">="
%right "??"
%left "|"
%left "^"
%left "&"
%left "<<" ">>" ">>>"
%left "+" "-" "+%" "-%"
%left "*" "/" "%" "*%"
%precedence "as"
%precedence PREFIX

%type <op> prefix
%type <declaration_kind> record_kind
%type <name> name member_name bound_name name_opt then_opt
%type <names> path enumerators handler_names loop_names labels
%type <qualified> qualified
%type <qualifieds> qualifieds qualifieds_opt
%type <binder> binder typed_name
%type <binders> binders named_outputs
%type <type> annotation type function_type simple_type atom_type
%type <types> types several_types parameter_types results
%type <yields> yields_opt
%type <function> function prototype signature parameters
%type <expression> initialiser_opt target discard expression operation postfix head_piece
%type <expressions> expressions targets patterns insertions
%type <arguments> arguments arguments_opt
%type <pairs> pairs
%type <condition> condition
%type <each> iterable range
%type <catches> catches
%type <scope> body scope finally_opt
%type <statement> statement unlabelled action variables if_chain arms
%type <statements> statements
%type <declaration> declaration showable member field handler
%type <declarations> members prototypes

%%

source: module | SNIPPET snippet ;

// ---- Snippets ----

snippet
    : %empty
    | snippet import
    | snippet declaration       { dog_build_loose_declaration(parser, $declaration); }
    | snippet action            { dog_build_loose_statement(parser, $action); }
    | snippet labels unlabelled
      { PUSH(parser->module->statements, dog_build_labelled(parser, $labels, $unlabelled)); }
    | snippet expression ";"
      { dog_build_loose_statement(parser,
                                   STATEMENT(EVALUATE, dog_span_join(@2, @3), .value = $2)); }
    ;

// ---- Modules ----

module
    : %empty
    | module import
    | module declaration { PUSH(parser->module->declarations, $declaration); }
    ;

import
    : "import" path ";"
      { dog_build_import(parser, (DogAstImport){.span = @$, .path = $path}); }
    | "import" path "as" name ";"
      { dog_build_import(parser, (DogAstImport){@$, $path, $name}); }
    ;

path
    : name          { START($$, $name); }
    | path "." name { $$ = $1; PUSH($$, $name); }
    ;

declaration
    : showable
    | "pub" showable     { $$ = $showable; $$->is_public = true; $$->span = @$; }
    | handler
    | "test" STRING body { $$ = dog_build_test(parser, @$, $STRING, $body); }
    | skipped            { $$ = DECLARATION(DECLARATION_ERROR, @$); }
    ;

showable
    : variables
      { $$ = dog_build_module_variables(parser, $variables); }
    | function
      { $$ = DECLARATION(DECLARE_FUNCTION, @$, .name = $1->name, .function = $1); }
    | "enum" name open_brace enumerators comma_opt close_brace
      { $$ = DECLARATION(DECLARE_ENUM, @$, .name = $name, .enumerators = $enumerators); }
    | ERROR name ";"
      { $$ = DECLARATION(DECLARE_ERROR_KIND, @$, .name = $name); }
    | "extern" prototype ";"
      { $$ = DECLARATION(DECLARE_EXTERN_FUNCTION, @$, .name = $2->name, .function = $2); }
    | "extern" "class" name ";"
      { $$ = DECLARATION(DECLARE_EXTERN_CLASS, @$, .name = $name); }
    | record_kind name qualifieds_opt open_brace members close_brace
      { $$ = dog_build_record(parser, NEW(DogAstDeclaration, $record_kind, .span = @$,
                                          .name = $name, .record = {$qualifieds_opt, $members})); }
    | "interface" name open_brace prototypes close_brace
      { $$ = DECLARATION(DECLARE_INTERFACE, @$, .name = $name, .record.members = $prototypes); }
    ;

enumerators
    : name                 { START($$, $name); }
    | enumerators "," name { $$ = $1; PUSH($$, $name); }
    ;

record_kind
    : "struct" { $$ = DOG_AST_DECLARE_STRUCT; }
    | "class"  { $$ = DOG_AST_DECLARE_CLASS; }
    | "props"  { $$ = DOG_AST_DECLARE_PROPS; }
    ;

members
    : %empty         { CLEAR($$); }
    | members member { $$ = $1; PUSH($$, $member); }
    ;

member
    : field
    | "table" field { $$ = $field; $$->field.is_table = true; $$->span = @$; }
    | function      { $$ = DECLARATION(DECLARE_FUNCTION, @$, .name = $1->name, .function = $1); }
    | handler
    | skipped       { $$ = DECLARATION(DECLARATION_ERROR, @$); }
    ;

field
    : name ":" type initialiser_opt ";"
      { $$ = DECLARATION(DECLARE_FIELD, @$, .name = $name,
                         .field = {.type = $type, .initialiser = $initialiser_opt}); }
    ;

initialiser_opt
    : %empty         { $$ = NULL; }
    | "=" expression { $$ = $expression; }
    ;

prototypes
    : %empty
      { CLEAR($$); }
    | prototypes prototype ";"
      { $$ = $1; PUSH($$, DECLARATION(DECLARE_FUNCTION, dog_span_join(@2, @3), .name = $2->name,
                                      .function = $2)); }
    | prototypes skipped
      { $$ = $1; PUSH($$, DECLARATION(DECLARATION_ERROR, @skipped)); }
    ;

handler
    : "on" name open_paren handler_names[names] close_paren body
      { $$ = DECLARATION(DECLARE_HANDLER, @$, .name = $name,
                         .handler = {.parameters = $names, .body = $body}); }
    | "on" name open_bracket bound_name[key] close_bracket
      open_paren handler_names[names] close_paren body
      { $$ = DECLARATION(DECLARE_HANDLER, @$, .name = $name,
                         .handler = {true, $key, $names, $body}); }
    ;

// ---- Names ----

name
    : NAME      { $$ = dog_build_name(parser, @$); }
    | soft_word { $$ = dog_build_name(parser, @$); }
    ;

soft_word: "block" | "by" | ERROR | "on" | "props" | "table" | "test" | "then" ;

member_name
    : name
    | "interrupt"    { $$ = dog_build_name(parser, @$); }
    | MISSING_MEMBER { $$ = (DogAstName){NULL, @$}; }
    ;

bound_name
    : name
    | "_" { $$ = (DogAstName){NULL, @$}; }
    ;

name_opt
    : %empty { CLEAR($$); }
    | name
    ;

handler_names
    : bound_name comma_opt                { START($$, $1); }
    | bound_name "," bound_name comma_opt { START($$, $1); PUSH($$, $3); }
    ;

loop_names
    : bound_name                { START($$, $1); }
    | bound_name "," bound_name { START($$, $1); PUSH($$, $3); }
    ;

qualified
    : name          { $$ = NEW(DogAstQualified, .name = $name); }
    | name "." name { $$ = NEW(DogAstQualified, $1, $3); }
    ;

qualifieds
    : qualified                { START($$, *$qualified); }
    | qualifieds "," qualified { $$ = $1; PUSH($$, *$qualified); }
    ;

qualifieds_opt
    : %empty         { CLEAR($$); }
    | ":" qualifieds { $$ = $qualifieds; }
    ;

binder: bound_name annotation { $$ = NEW(DogAstBinder, $bound_name, $annotation); } ;

binders
    : binder             { START($$, *$binder); }
    | binders "," binder { $$ = $1; PUSH($$, *$binder); }
    ;

annotation
    : %empty   { $$ = NULL; }
    | ":" type { $$ = $type; }
    ;

typed_name: name ":" type { $$ = NEW(DogAstBinder, $name, $type); } ;

// ---- Functions ----

function: prototype body { $$ = $prototype; $$->body = $body; $$->span = @$; } ;

prototype: "fn" name signature { $$ = $signature; $$->name = $name; $$->span = @$; } ;

signature
    : parameters yields_opt
      { $$ = $1; if ($2 != NULL) $$->yields = *$2; }
    | parameters yields_opt "->" results
      { $$ = $1; if ($2 != NULL) $$->yields = *$2; $$->results = $results; }
    | parameters yields_opt "->" open_paren named_outputs comma_opt close_paren
      { $$ = $1; if ($2 != NULL) $$->yields = *$2; $$->outputs = $named_outputs; }
    ;

parameters
    : open_paren close_paren
      { $$ = DOG_NEW(parser->arena, DogAstFunction); }
    | open_paren binders comma_opt close_paren
      { $$ = NEW(DogAstFunction, .parameters = $binders); }
    ;

yields_opt
    : %empty               { $$ = NULL; }
    | "yields"             { $$ = NEW(DogAstYields, true, @$, NULL); }
    | "yields" simple_type { $$ = NEW(DogAstYields, true, @$, $simple_type); }
    ;

results
    : type                                           { START($$, $type); }
    | open_paren type "," close_paren                { START($$, $type); }
    | open_paren several_types comma_opt close_paren { $$ = $several_types; }
    ;

named_outputs
    : typed_name                   { START($$, *$typed_name); }
    | named_outputs "," typed_name { $$ = $1; PUSH($$, *$typed_name); }
    ;

// ---- Types ----

type
    : simple_type
    | function_type
    | function_type type_arrow results
      { LEAVE(); $$ = $1; $$->function->results = $results; $$->span = @$; }
    ;

function_type
    : "fn" parameter_types yields_opt
      { $$ = TYPE(FUNCTION, @$, .function = NEW(DogAstFunctionType, .parameters = $2));
        if ($3 != NULL) $$->function->yields = *$3; }
    ;

parameter_types
    : open_paren close_paren                 { CLEAR($$); }
    | open_paren types comma_opt close_paren { $$ = $types; }
    ;

types
    : type           { START($$, $type); }
    | types "," type { $$ = $1; PUSH($$, $type); }
    ;

several_types
    : type "," type          { START($$, $1); PUSH($$, $3); }
    | several_types "," type { $$ = $1; PUSH($$, $type); }
    ;

simple_type
    : atom_type
    | simple_type "?"  { $$ = dog_build_optional(parser, @$, $1); }
    | simple_type "??" { $$ = dog_build_optional(parser, @$, $1); }
    ;

atom_type
    : qualified                                 { $$ = TYPE(NAMED, @$, .named = {*$1, NULL}); }
    | qualified open_bracket type close_bracket { $$ = TYPE(NAMED, @$, .named = {*$1, $type}); }
    | open_bracket type close_bracket           { $$ = TYPE(ARRAY, @$, .inner = $type); }
    | open_bracket type ":" type close_bracket  { $$ = TYPE(TABLE, @$, .table = {$2, $4}); }
    | open_paren type close_paren               { $$ = TYPE(GROUP, @$, .inner = $type); }
    | MISSING_OPERAND                           { $$ = TYPE(ERROR, @$); }
    ;

// ---- Statements ----

body
    : open_brace statements close_brace { $$ = NEW(DogAstScope, @$, $statements); }
    | MISSING_SCOPE                     { $$ = dog_build_missing_scope(parser, @$); }
    ;

scope: body { $$ = dog_build_inner_scope(parser, $body); } ;

statements
    : %empty               { CLEAR($$); }
    | statements statement { $$ = $1; PUSH($$, $statement); }
    | statements skipped   { $$ = $1; PUSH($$, STATEMENT(STATEMENT_ERROR, @skipped)); }
    ;

statement
    : unlabelled
    | labels unlabelled { $$ = dog_build_labelled(parser, $labels, $unlabelled); }
    ;

labels
    : name ":"        { START($$, $name); }
    | labels name ":" { $$ = $1; PUSH($$, $name); }
    ;

unlabelled
    : variables
    | function
      { $$ = STATEMENT(LOCAL_FUNCTION, @$, .function = $function); }
    | postfix ";"
      { $$ = STATEMENT(EVALUATE, @$, .value = $postfix); }
    | action
    ;

// The statements that mean the same in a function and directly in a snippet.
action
    : "let" binders "=" expressions "else" scope
      { $$ = STATEMENT(LET, @$, .variables = {$binders, $expressions, $scope}); }
    | "inject" typed_name ";"
      { $$ = STATEMENT(INJECT, @$, .inject = *$typed_name); }
    | open_brace statements close_brace
      { $$ = STATEMENT(SCOPE, @$,
                       .scope = dog_build_inner_scope(parser, NEW(DogAstScope, @$, $statements))); }
    | targets "="[op] expressions ";"
      { $$ = STATEMENT(ASSIGN, @$, .assign = {$targets, $expressions, DOG_OPERATOR_NONE, @op}); }
    | postfix COMPOUND_ASSIGN[op] expression ";"
      { $$ = STATEMENT(ASSIGN, @$,
                       .assign = {.op = dog_build_compound_operator(parser, @op), .op_span = @op});
        PUSH($$->assign.targets, $postfix);
        PUSH($$->assign.values, $expression); }
    | if_chain
    | if_chain "else" scope
      { $$ = $if_chain; $$->choice.otherwise = $scope; $$->span = @$; }
    | "while" condition scope
      { $$ = STATEMENT(WHILE, @$, .loop = {$condition, $scope}); }
    | "for" loop_names[names] "in" iterable scope
      { $$ = STATEMENT(FOR, @$, .each = $iterable);
        $iterable->names = $names;
        $iterable->body = $scope; }
    | "match" expression open_brace arms close_brace
      { $$ = $arms; $$->match.subject = $expression; $$->span = @$; }
    | "try" scope catches finally_opt
      { $$ = dog_build_try(parser, @$, $scope, $catches, $finally_opt); }
    | "break" name_opt ";"               { $$ = STATEMENT(BREAK, @$, .jump.target = $2); }
    | "continue" name_opt ";"            { $$ = STATEMENT(CONTINUE, @$, .jump.target = $2); }
    | "return" ";"                       { $$ = STATEMENT(RETURN, @$, .values = {}); }
    | "return" expressions ";"           { $$ = STATEMENT(RETURN, @$, .values = $2); }
    | "throw" expression ";"             { $$ = STATEMENT(THROW, @$, .value = $2); }
    | "yield" ";"                        { $$ = STATEMENT(YIELD, @$, .value = NULL); }
    | "yield" expression ";"             { $$ = STATEMENT(YIELD, @$, .value = $2); }
    | "goto" name ";"                    { $$ = STATEMENT(GOTO, @$, .jump.target = $2); }
    | "gosub" name then_opt ";"          { $$ = STATEMENT(GOSUB, @$, .jump = {$2, $3}); }
    | "interrupt_into" name then_opt ";" { $$ = STATEMENT(INTERRUPT_INTO, @$, .jump = {$2, $3}); }
    | "ret_far" ";"                      { $$ = STATEMENT(RET_FAR, @$); }
    | "interrupt_ret" ";"                { $$ = STATEMENT(INTERRUPT_RET, @$); }
    | "provide" name "=" expression ";"  { $$ = STATEMENT(PROVIDE, @$, .provide = {$2, $4}); }
    | "provide" expression ";"           { $$ = STATEMENT(PROVIDE, @$, .provide.value = $2); }
    | "block" name scope                 { $$ = STATEMENT(BLOCK, @$, .out_of_line = {$2, $3}); }
    | "interrupt" name scope             { $$ = STATEMENT(INTERRUPT, @$, .out_of_line = {$2, $3}); }
    | "archived" scope                   { $$ = STATEMENT(ARCHIVED, @$, .out_of_line.body = $2); }
    ;

variables
    : "const" name annotation "=" expression ";"
      { $$ = STATEMENT(CONST, @$, .variables = {.otherwise = NULL});
        PUSH($$->variables.binders, {$name, $annotation});
        PUSH($$->variables.values, $expression); }
    | "let" binders "=" expressions ";"
      { $$ = STATEMENT(LET, @$, .variables = {$binders, $expressions, NULL}); }
    | "var" binders "=" expressions ";"
      { $$ = STATEMENT(VAR, @$, .variables = {$binders, $expressions, NULL}); }
    | "var" binders ";"
      { $$ = STATEMENT(VAR, @$, .variables.binders = $binders); }
    ;

targets
    : target             { START($$, $target); }
    | targets "," target { $$ = $1; PUSH($$, $target); }
    ;

target
    : postfix
    | discard
    ;

discard
    : "_"                            { $$ = EXPRESSION(DISCARD, @$); }
    | open_paren discard close_paren { $$ = EXPRESSION(GROUP, @$, .inner = $2); }
    ;

if_chain
    : "if" condition scope
      { $$ = STATEMENT(IF, @$, .choice = {.otherwise = NULL});
        PUSH($$->choice.branches, {$condition, $scope}); }
    | if_chain "else" "if" condition scope
      { $$ = $1; dog_build_else_if(parser, $$, @3, (DogAstBranch){$condition, $scope}); }
    ;

condition
    : expression                  { $$ = (DogAstCondition){NULL, $expression}; }
    | "let" binder "=" expression { $$ = (DogAstCondition){$binder, $expression}; }
    ;

iterable
    : expression            { $$ = NEW(DogAstFor, .from = $expression); }
    | range
    | range "by" expression { $$ = $range; $$->step = $expression; }
    ;

range
    : expression ".." expression
      { $$ = NEW(DogAstFor, .from = $1, .to = $3, .range_span = @2); }
    | expression "..=" expression
      { $$ = NEW(DogAstFor, .from = $1, .to = $3, .range_span = @2, .inclusive = true); }
    ;

arms
    : %empty
      { $$ = STATEMENT(MATCH, @$, .match = {.damaged = false}); }
    | arms patterns "=>" statement
      { $$ = $1; dog_build_arm(parser, $$, (DogAstArm){@patterns, $patterns, $statement}); }
    | arms skipped
      { $$ = $1; $$->match.damaged = true; }
    ;

patterns
    : expressions
    | "_" { CLEAR($$); }
    ;

catches
    : %empty
      { CLEAR($$); }
    | catches "catch" bound_name qualifieds_opt scope
      { $$ = $1; PUSH($$, {@2, $bound_name, $qualifieds_opt, $scope}); }
    ;

finally_opt
    : %empty          { $$ = NULL; }
    | "finally" scope { $$ = $scope; }
    ;

then_opt
    : %empty      { CLEAR($$); }
    | "then" name { $$ = $name; }
    ;

// ---- Expressions ----

expressions
    : expression                 { START($$, $expression); }
    | expressions "," expression { $$ = $1; PUSH($$, $expression); }
    ;

expression
    : operation
    | operation question expression ":" expression
      { LEAVE(); $$ = EXPRESSION(CONDITIONAL, @$, .conditional = {$1, $3, $5, @question}); }
    | "fn" parameters closure_arrow expression
      { LEAVE(); $2->result = $4; $2->span = @$; $$ = EXPRESSION(CLOSURE, @$, .closure = $2); }
    ;

operation
    : postfix
    | prefix operation %prec PREFIX
      { LEAVE(); $$ = EXPRESSION(UNARY, @$, .unary = {$prefix, $2}); }
    | spawn postfix
      { LEAVE(); $$ = dog_build_spawn(parser, @$, $postfix); }
    | operation "as" atom_type
      { $$ = dog_build_cast(parser, $1, (DogAstCast){@2, $atom_type}); }
    | operation coalesce operation %prec "??"
      { LEAVE(); $$ = dog_build_coalesce(parser, $1, @2, $3); }
    | operation "*" operation   { $$ = BINARY($1, MULTIPLY, @2, $3); }
    | operation "/" operation   { $$ = BINARY($1, DIVIDE, @2, $3); }
    | operation "%" operation   { $$ = BINARY($1, REMAINDER, @2, $3); }
    | operation "*%" operation  { $$ = BINARY($1, WRAPPING_MULTIPLY, @2, $3); }
    | operation "+" operation   { $$ = BINARY($1, ADD, @2, $3); }
    | operation "-" operation   { $$ = BINARY($1, SUBTRACT, @2, $3); }
    | operation "+%" operation  { $$ = BINARY($1, WRAPPING_ADD, @2, $3); }
    | operation "-%" operation  { $$ = BINARY($1, WRAPPING_SUBTRACT, @2, $3); }
    | operation "<<" operation  { $$ = BINARY($1, SHIFT_LEFT, @2, $3); }
    | operation ">>" operation  { $$ = BINARY($1, SHIFT_RIGHT, @2, $3); }
    | operation ">>>" operation { $$ = BINARY($1, SHIFT_RIGHT_UNSIGNED, @2, $3); }
    | operation "&" operation   { $$ = BINARY($1, BIT_AND, @2, $3); }
    | operation "^" operation   { $$ = BINARY($1, BIT_XOR, @2, $3); }
    | operation "|" operation   { $$ = BINARY($1, BIT_OR, @2, $3); }
    | operation "==" operation  { $$ = BINARY($1, EQUAL, @2, $3); }
    | operation "!=" operation  { $$ = BINARY($1, NOT_EQUAL, @2, $3); }
    | operation "<" operation   { $$ = BINARY($1, LESS, @2, $3); }
    | operation "<=" operation  { $$ = BINARY($1, LESS_EQUAL, @2, $3); }
    | operation ">" operation   { $$ = BINARY($1, GREATER, @2, $3); }
    | operation ">=" operation  { $$ = BINARY($1, GREATER_EQUAL, @2, $3); }
    | operation "&&" operation  { $$ = BINARY($1, AND, @2, $3); }
    | operation "||" operation  { $$ = BINARY($1, OR, @2, $3); }
    ;

postfix
    : name            { $$ = EXPRESSION(NAME, @$, .name = $name.name); }
    | INTEGER         { $$ = dog_build_literal(parser, $1); }
    | DOUBLE          { $$ = dog_build_literal(parser, $1); }
    | CHARACTER       { $$ = dog_build_literal(parser, $1); }
    | STRING          { $$ = dog_build_literal(parser, $1); }
    | RAW_STRING      { $$ = dog_build_literal(parser, $1); }
    | "self"          { $$ = EXPRESSION(SELF, @$); }
    | "nil"           { $$ = EXPRESSION(NIL, @$); }
    | "true"          { $$ = EXPRESSION(BOOL, @$, .truth = true); }
    | "false"         { $$ = EXPRESSION(BOOL, @$, .truth = false); }
    | MISSING_OPERAND { $$ = EXPRESSION(ERROR, @$); }
    | insertions STRING_TAIL
      { LEAVE();
        PUSH($insertions, dog_build_literal(parser, $STRING_TAIL));
        $$ = dog_build_interpolation(parser, @$, $insertions); }
    | open_paren expression close_paren
      { $$ = EXPRESSION(GROUP, @$, .inner = $expression); }
    | open_bracket close_bracket
      { $$ = EXPRESSION(ARRAY, @$, .items = {}); }
    | open_bracket expressions comma_opt close_bracket
      { $$ = EXPRESSION(ARRAY, @$, .items = $expressions); }
    | open_bracket ":" close_bracket
      { $$ = EXPRESSION(TABLE, @$, .pairs = {}); }
    | open_bracket pairs comma_opt close_bracket
      { $$ = EXPRESSION(TABLE, @$, .pairs = $pairs); }
    | open_bracket expression ";" expression close_bracket
      { $$ = EXPRESSION(REPEAT, @$, .repeat = {$2, $4}); }
    | "fn" signature body
      { $2->body = $body; $2->span = @$; $$ = EXPRESSION(CLOSURE, @$, .closure = $2); }
    | postfix open_paren arguments_opt close_paren
      { $$ = SUFFIX($1, CALL, dog_span_join(@2, @4), .arguments = $3,
                    .unfinished = @4.start == @4.end); }
    | postfix open_bracket expression close_bracket
      { $$ = SUFFIX($1, INDEX, dog_span_join(@2, @4), .index = $3); }
    | postfix "." member_name
      { $$ = SUFFIX($1, MEMBER, dog_span_join(@2, @3), .member = $3); }
    | postfix "?." member_name
      { $$ = SUFFIX($1, OPTIONAL_MEMBER, dog_span_join(@2, @3), .member = $3); }
    | postfix "!"
      { $$ = SUFFIX($1, UNWRAP, @2); }
    ;

insertions
    : head_piece expression
      { START($$, $head_piece); PUSH($$, $expression); }
    | insertions STRING_MIDDLE expression
      { $$ = $1; PUSH($$, dog_build_literal(parser, $2)); PUSH($$, $expression); }
    ;

pairs
    : expression ":" expression           { START($$, {$1, $3}); }
    | pairs "," expression ":" expression { $$ = $1; PUSH($$, {$3, $5}); }
    ;

arguments_opt
    : %empty              { CLEAR($$); }
    | arguments comma_opt { $$ = $arguments; }
    ;

arguments
    : expression                        { START($$, {.value = $expression}); }
    | name ":" expression               { START($$, {$name, $expression}); }
    | arguments "," expression          { $$ = $1; PUSH($$, {.value = $expression}); }
    | arguments "," name ":" expression { $$ = $1; PUSH($$, {$name, $expression}); }
    ;

comma_opt: %empty | "," ;

// ---- Nesting ----
// Bison reduces each of these before it asks for another token, so the count is always current.

open_paren:    "("  { ENTER($1); } ;
open_bracket:  "["  { ENTER($1); } ;
open_brace:    "{"  { ENTER($1); } ;
close_paren:   ")"  { LEAVE(); } ;
close_bracket: "]"  { LEAVE(); } ;
close_brace:   "}"  { LEAVE(); } ;
question:      "?"  { ENTER($1); } ;
coalesce:      "??" { ENTER($1); } ;
type_arrow:    "->" { ENTER($1); } ;
closure_arrow: "=>" { ENTER($1); } ;
spawn:      "spawn" { ENTER($1); } ;

head_piece: STRING_HEAD { ENTER($1); $$ = dog_build_literal(parser, $1); } ;

prefix
    : "-" { ENTER($1); $$ = DOG_OPERATOR_NEGATE; }
    | "!" { ENTER($1); $$ = DOG_OPERATOR_NOT; }
    | "~" { ENTER($1); $$ = DOG_OPERATOR_COMPLEMENT; }
    ;

// A broken item of a list: what bison has dropped of it, and what the feed skips after that.
skipped
    : error
      { if (dog_parser_has_too_many_errors(parser)) YYABORT;
        dog_feed_skip(parser, &@$);
        yyclearin;
        yyerrok; }
    ;

%%

// With raw tokens, a token's code is also its symbol's number in the tables.
#define CODE(kind, text) [DOG_TOKEN_##kind] = TOK_##kind,
static const uint8_t token_codes[] = {DOG_GRAMMAR_TOKENS(CODE)};

static int next_token(DogParser *parser, const int16_t *top, DOG_YYSTYPE *value, DogSpan *span) {
    DogGrammarProbe here;
    here.shared_top = top;
    here.count = 0;
    bool fits = dog_feed_next(parser, &here, &value->token);
    *span = value->token.span;
    return fits ? token_codes[value->token.kind] : TOK_DOG_YYerror;
}

// Every token has been probed, so bison can complain only of a full stack.
static void dog_yyerror(const DogSpan *span, DogParser *parser, const char *) {
    dog_parser_error(parser, *span, "nesting is too deep");
}

bool dog_grammar_run(DogParser *parser) { return dog_yyparse(parser) == 0; }

// ---- The probe: bison's own walk over its tables, with states alone ----

// Returns a state to shift, a negated rule to reduce by, or 0 for an error.
static int action_for(int state, int symbol) {
    int row = yypact[state];
    int at = row + symbol;
    if (yypact_value_is_default(row) || at < 0 || at > YYLAST || yycheck[at] != symbol) {
        return -yydefact[state];
    }
    return yytable_value_is_error(yytable[at]) ? 0 : yytable[at];
}

static int state_after_rule(int state, int rule) {
    int nonterminal = yyr1[rule] - YYNTOKENS;
    int at = yypgoto[nonterminal] + state;
    return at >= 0 && at <= YYLAST && yycheck[at] == state ? yytable[at] : yydefgoto[nonterminal];
}

static int top_state(const DogGrammarProbe *probe) {
    return probe->count == 0 ? *probe->shared_top : probe->states[probe->count - 1];
}

static void pop_states(DogGrammarProbe *probe, uint32_t count) {
    uint32_t own = count < probe->count ? count : probe->count;
    probe->count -= own;
    probe->shared_top -= count - own;
}

bool dog_probe_shift(DogGrammarProbe *probe, DogTokenKind kind) {
    int state = top_state(probe);
    while (probe->count < DOG_PROBE_DEPTH) {
        int action = action_for(state, token_codes[kind]);
        if (action == 0) break;
        if (action < 0) pop_states(probe, yyr2[-action]);
        state = action > 0 ? action : state_after_rule(top_state(probe), -action);
        probe->states[probe->count++] = (int16_t)state;
        if (action > 0) return true;
    }
    return false;
}

bool dog_probe_accepts(const DogGrammarProbe *probe, DogTokenKind kind) {
    int action = action_for(top_state(probe), token_codes[kind]);
    if (action >= 0) return action != 0;
    DogGrammarProbe copy;
    copy.shared_top = probe->shared_top;
    copy.count = probe->count;
    if (probe->count != 0) memcpy(copy.states, probe->states, probe->count * sizeof(int16_t));
    return dog_probe_shift(&copy, kind);
}
