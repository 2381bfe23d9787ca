// tests/unit/parser_test.c: the shape of trees, the limits, and recovery from syntax errors.
#include "tests/unit/source_fixture.h"

#include "parser/parser.h"

static DogAstModule *parse(SourceFixture *fixture, const char *text) {
    DogSource *source = source_fixture_open(fixture, dog_text_of(text));
    return dog_parser_parse(&fixture->arena, &fixture->names, source, &fixture->diagnostics);
}

static DogAstModule *assert_errors(SourceFixture *fixture, const char *text, const char *expected) {
    DogAstModule *module = parse(fixture, text);
    assert_string_equal(source_fixture_summary(fixture), expected);
    assert_int_equal(module->has_errors, expected[0] != '\0');
    return module;
}

// The lines go into a function, from line 2 and column 3.
static DogAstStatements assert_body_errors(SourceFixture *fixture, const char *lines,
                                           const char *expected) {
    const char *text = dog_arena_format(&fixture->arena, "fn f() {\n  %s\n}\n", lines);
    const DogAstModule *module = assert_errors(fixture, text, expected);
    assert_int_equal(module->declarations.count, 1);
    return module->declarations.items[0]->function->body->statements;
}

static const DogAstExpression *parse_expression(SourceFixture *fixture, const char *text) {
    const char *module = dog_arena_format(&fixture->arena, "let x = %s;", text);
    return assert_errors(fixture, module, "")->declarations.items[0]->variables.values.items[0];
}

// Writes an expression of names and operators with each node in parentheses.
static void write_shape(DogBuffer *out, const DogAstExpression *node) {
    if (node->kind == DOG_AST_NAME) {
        dog_buffer_add_string(out, node->name->bytes);
        return;
    }
    dog_buffer_add_byte(out, '(');
    switch (node->kind) {
    case DOG_AST_GROUP: write_shape(out, node->inner); break;
    case DOG_AST_UNARY:
        dog_buffer_add_string(out, dog_operator_text(node->unary.op));
        write_shape(out, node->unary.operand);
        break;
    case DOG_AST_CAST:
        write_shape(out, node->cast.value);
        dog_buffer_format(out, " as %u", node->cast.casts.count);
        break;
    case DOG_AST_COALESCE:
        write_shape(out, node->coalesce.value);
        dog_buffer_add_string(out, " or ");
        write_shape(out, node->coalesce.fallback);
        break;
    default:
        assert_int_equal(node->kind, DOG_AST_BINARY);
        write_shape(out, node->binary.first);
        for (uint32_t i = 0; i < node->binary.links.count; i++) {
            dog_buffer_add_string(out, dog_operator_text(node->binary.links.items[i].op));
            write_shape(out, node->binary.links.items[i].operand);
        }
    }
    dog_buffer_add_byte(out, ')');
}

static void assert_shape(SourceFixture *fixture, const char *text, const char *expected) {
    const DogAstExpression *expression = parse_expression(fixture, text);
    fixture->buffer.length = 0;
    write_shape(&fixture->buffer, expression);
    assert_string_equal(dog_buffer_string(&fixture->buffer), expected);
}

// ---- Trees ----

static void operators_bind_by_precedence_in_flat_chains(void **state) {
    assert_shape(*state, "a + b * c / d -% e", "(a+(b*c/d)-%e)");
    assert_shape(*state, "a || b && c == d | e ^ f & g << h", "(a||(b&&(c==(d|(e^(f&(g<<h)))))))");
    assert_shape(*state, "(a + b) + c", "(((a+b))+c)");
    assert_shape(*state, "a * -b as T as U", "(a*((-b) as 2))");
    assert_shape(*state, "a as T ?? b ?? c < d", "(((a as 1) or (b or c))<d)");
}

static void suffixes_are_one_list_with_their_spans(void **state) {
    const DogAstExpression *chain = parse_expression(*state, "a.b(1, n: 2)[i]!?.interrupt");
    const DogAstSuffix *suffixes = chain->postfix.suffixes.items;
    assert_int_equal(chain->postfix.suffixes.count, 5);
    assert_int_equal(suffixes[1].span.start, strlen("let x = a.b"));
    assert_null(suffixes[1].arguments.items[0].name.name);
    assert_string_equal(suffixes[1].arguments.items[1].name.name->bytes, "n");
    assert_false(suffixes[1].unfinished);
    assert_int_equal(suffixes[3].kind, DOG_AST_SUFFIX_UNWRAP);
    assert_string_equal(suffixes[4].member.name->bytes, "interrupt");
    assert_int_equal(chain->span.end, suffixes[4].span.end);
}

static void an_interpolation_alternates_text_and_values(void **state) {
    DogAstExpressions items = parse_expression(*state, "\"a${0x10}${b}\"")->items;
    assert_int_equal(items.count, 5);
    assert_true(dog_text_equal(items.items[0]->string, dog_text_of("a")));
    assert_int_equal(items.items[1]->integer.radix, 16);
    assert_int_equal(items.items[2]->string.length, 0);
}

static void a_question_mark_binds_to_the_nearest_type(void **state) {
    const DogAstModule *module = assert_errors(*state, "var f: fn(int) yields -> int??;", "");
    const DogAstType *type = module->declarations.items[0]->variables.binders.items[0].type;
    assert_true(type->function->yields.present);
    const DogAstType *result = type->function->results.items[0];
    assert_int_equal(result->kind, DOG_AST_TYPE_OPTIONAL);
    assert_int_equal(result->inner->kind, DOG_AST_TYPE_NAMED);
}

static void labels_and_else_if_are_flat(void **state) {
    const DogAstStatement *choice =
        assert_body_errors(*state, "a: b: if x { } else if let y = z { } else { }", "").items[0];
    assert_int_equal(choice->labels.count, 2);
    assert_int_equal(choice->choice.branches.count, 2);
    assert_non_null(choice->choice.branches.items[1].condition.binder);
    assert_non_null(choice->choice.otherwise);
}

static void a_compound_assignment_keeps_its_operator(void **state) {
    SourceFixture *fixture = *state;
    for (DogOperator op = DOG_OPERATOR_MULTIPLY; op <= DOG_OPERATOR_BIT_OR; op++) {
        const char *line = dog_arena_format(&fixture->arena, "a %s= 1;", dog_operator_text(op));
        assert_int_equal(assert_body_errors(fixture, line, "").items[0]->assign.op, op);
    }
}

static void soft_keywords_are_names_elsewhere(void **state) {
    assert_errors(*state, "props props { table table: [on: by]; on: test; on on(then,) { } }", "");
    assert_body_errors(*state, "block = error; block block { } for by in by..by by by { }", "");
}

static void layout_never_changes_a_valid_program(void **state) {
    assert_errors(*state, "  fn f() {\nagain: g(\n);\n      if a {\n}\n          }\n", "");
}

// ---- Limits ----

// Text that grows by repeating `opening` and `closing` around `middle`.
typedef struct Form {
    const char *start, *opening, *middle, *closing;
} Form;

static const char *grow(SourceFixture *fixture, Form form, size_t count) {
    const char *openings = source_fixture_repeat(fixture, form.opening, count);
    const char *closings = source_fixture_repeat(fixture, form.closing, count);
    return dog_arena_format(&fixture->arena, "%s%s%s%s;", form.start, openings, form.middle,
                            closings);
}

// The form parses at the limit, and one step past it gives this error alone.
static void assert_limit(SourceFixture *fixture, Form form, size_t limit, const char *message) {
    assert_errors(fixture, grow(fixture, form, limit), "");
    parse(fixture, grow(fixture, form, limit + 1));
    assert_int_equal(fixture->diagnostics.error_count, 1);
    assert_string_equal(fixture->diagnostics.list.items[0]->remark.message, message);
}

static void every_form_nests_to_the_limit_and_no_further(void **state) {
    static const Form forms[] = {
        {"let x = ", "(", "1", ")"},
        {"let x = ", "-", "1", ""},
        {"let x = ", "a ?? ", "1", ""},
        {"let x = ", "a ? 1 : ", "1", ""},
        {"let x = ", "\"${", "1", "}\""},
        {"let x = ", "f(0, n: a || a && a == a | a ^ a & a << a + a * ", "1", ")"},
        {"let x = ", "fn() { l: let a, b = 0, a || a && a == a | a ^ a & a << a + a * ", "1",
         "; }"},
        {"var x: ", "[", "int", "]"},
    };
    for (size_t i = 0; i < DOG_COUNT(forms); i++) {
        assert_limit(*state, forms[i], DOG_MAX_NESTING,
                     "nesting is deeper than the limit of 200 levels");
    }
}

static void arrows_have_a_limit_of_their_own(void **state) {
    static const Form alone[] = {
        {"let x = ", "fn(a) => ", "1", ""},
        {"var x: ", "fn() -> ", "int", ""},
    };
    for (size_t i = 0; i < DOG_COUNT(alone); i++) {
        assert_limit(*state, alone[i], DOG_MAX_ARROWS,
                     "'=>' and '->' nest deeper than the limit of 200 levels");
    }
    static const Form in_brackets = {"let x = ", "fn(a) => f(", "1", ")"};
    assert_errors(*state, grow(*state, in_brackets, DOG_MAX_NESTING), "");
}

static void every_chain_grows_to_the_limit_and_no_further(void **state) {
    static const Form forms[] = {
        {"let x = 1", " + 1", "", ""},
        {"let x = a", ".b", "", ""},
        {"let x = a", " as T", "", ""},
        {"let x = fn() { if a { }", " else if a { }", " }", ""},
    };
    for (size_t i = 0; i < DOG_COUNT(forms); i++) {
        assert_limit(*state, forms[i], DOG_MAX_CHAIN_LINKS,
                     "this chain is longer than the limit of 10000 links");
    }
}

static void parsing_stops_after_too_many_errors(void **state) {
    SourceFixture *fixture = *state;
    assert_true(parse(fixture, source_fixture_repeat(fixture, "let = ;\n", 5000))->has_errors);
    assert_int_equal(fixture->diagnostics.error_count, DOG_MAX_DIAGNOSTICS + 1);
}

// ---- Errors ----

static void a_missing_semicolon_is_reported_where_it_belongs(void **state) {
    DogAstStatements body = assert_body_errors(*state, "let a = 1 // one\n\n  g(a)",
                                               "2:12 expected ';' after '1', found 'g'\n"
                                               "4:7 expected ';' after ')', found '}'");
    assert_int_equal(body.items[0]->kind, DOG_AST_LET);
    assert_int_equal(body.items[1]->kind, DOG_AST_EVALUATE);
}

static void unfinished_code_stays_in_the_tree(void **state) {
    DogAstStatements body = assert_body_errors(
        *state, "print(hero.\n  let b = 1;", "2:14 expected a member name after '.', found 'let'");
    const DogAstSuffix *call = &body.items[0]->value->postfix.suffixes.items[0];
    assert_true(call->unfinished);
    const DogAstExpression *hero = call->arguments.items[0].value;
    assert_string_equal(hero->postfix.base->name->bytes, "hero");
    assert_null(hero->postfix.suffixes.items[0].member.name);
    assert_int_equal(body.items[1]->kind, DOG_AST_LET);

    body =
        assert_body_errors(*state, "if hero.", "2:11 expected a member name after '.', found '}'");
    assert_int_equal(body.items[0]->kind, DOG_AST_IF);
}

static void an_unclosed_bracket_has_a_note_at_its_opener(void **state) {
    assert_body_errors(*state, "g(h(1), 2;",
                       "2:12 expected ')' after '2', found ';'\n2:4 to close this '('");
    assert_body_errors(*state, "g([1, 2));", "2:10 expected ']', found ')'\n2:5 to close this '['");
    assert_errors(*state, "fn f() {",
                  "1:9 expected '}' before the end of the file\n1:8 to close this '{'");
}

static void indentation_finds_a_wrong_brace(void **state) {
    const DogAstModule *module =
        assert_errors(*state, "fn f() {\n  if a {\n    g();\n}\nfn g() { }\n",
                      "3:9 expected '}' before the next line of code\n2:8 to close this '{'");
    assert_int_equal(module->declarations.count, 2);
    assert_body_errors(*state, "g();\n  }\n  g();", "3:3 this '}' has no '{' to close");
    assert_body_errors(*state, "if a\n    g();\n  }\n  g();", "3:5 expected '{', found 'g'");
    assert_errors(*state, "fn f() {\n  if a g(); }\n  g();\n  g();\n}\n",
                  "2:8 expected '{', found 'g'");
}

static void a_skipped_statement_leaves_its_names_and_spares_the_next(void **state) {
    SourceFixture *fixture = *state;
    const DogAstModule *module = assert_errors(
        fixture, "let lost 1 2 3;\nlet kept = 1 1 1;\nlet last = 1;",
        "1:10 expected ':', '=' or ',', found '1'\n2:14 expected ',' or ';', found '1'");
    assert_int_equal(module->declarations.items[0]->kind, DOG_AST_DECLARATION_ERROR);
    assert_int_equal(module->declarations.items[2]->kind, DOG_AST_DECLARE_LET);
    assert_true(
        dog_ast_name_was_skipped(module, dog_names_find(&fixture->names, dog_text_of("lost"))));
    assert_false(
        dog_ast_name_was_skipped(module, dog_names_find(&fixture->names, dog_text_of("last"))));
}

static void each_slip_in_a_statement_is_named_once(void **state) {
    static const char *const slips[][2] = {
        {"if a = 1 { }", "2:8 '=' assigns and has no value; did you mean '=='?"},
        {"a == 1;", "2:5 expected '=', found '=='"},
        {"a + 1;", "2:5 only a call or an assignment can stand as a statement"},
        {"i++;", "2:4 there is no '++'; write '+= 1' as a statement"},
        {"g(a ** 2);", "2:7 there is no '**'; import math and call 'math.pow'"},
        {"g(a === b);", "2:7 there is no '==='; write '=='"},
        {"g(a !== b);", "2:7 there is no '!=='; write '!='"},
        {"if a ~= b { }", "2:8 there is no '~='; write '!='"},
        {"g(a .. b);", "2:7 a range stands only in a 'for' loop; '+' joins strings, and "
                       "'slice' takes a part"},
        {"i--;", "2:4 there is no '--'; write '-= 1' as a statement"},
        {"for (;;) { g(); }",
         "2:7 a 'for' loop is written 'for i in 0..n { }' or 'for item in items { }'"},
        {"var in = 1; g(in);", "2:7 'in' is a reserved word and cannot be a name"},
        {"g(a < b < c);", "2:11 comparisons do not chain; join them with '&&' or add parentheses"},
        {"g(a ?? b + 1);", "2:12 '+' beside '?\?' needs parentheses to say which comes first"},
        {"g(a | b ?? 1);", "2:11 '|' beside '?\?' needs parentheses to say which comes first"},
        {"g(_);", "2:5 '_' discards a value and cannot be read"},
        {"g(a b);", "2:6 expected ',' after 'a', found 'b'"},
        {"g());", "2:6 unexpected ')'; remove it"},
        {"g(\"a);", "2:5 this string has no closing '\"' on its line"},
        {"g(\"${a\n  );", "2:9 expected '}' to close '${' before the end of the line"},
        {"g(\"${}\");", "2:8 expected an expression after '${', found '}'"},
        {"g(a @ b);", "2:7 unexpected character '@'"},
        {"g(spawn a);", "2:11 'spawn' takes a call, as in 'spawn work()'"},
        {"g(a as T?);",
         "2:11 this '?' starts a conditional; '!' unwraps, and the type after 'as' takes no '?'"},
        {"g(a ?? fn() => 1);",
         "2:15 only a closure has a '=>' body, and beside an operator it needs parentheses"},
        {"if a and b { }", "2:8 there is no 'and'; write '&&'"},
        {"let a = match b { _ => 1 };",
         "2:11 'match' is a statement and has no value; assign or return in each arm"},
        {"let a = if b { 1 } else { 2 };",
         "2:11 'if' is a statement and has no value; write 'condition ? a : b'"},
        {"retrun a;", "2:3 'retrun' is not a keyword; did you mean 'return'?"},
        {"int a = 1;", "2:3 a type follows its name, as in 'var n: int' or 'fn f(n: int) -> int'"},
        {"let t = {1, 2};",
         "2:11 arrays and tables are written in square brackets, like [1, 2] and [\"a\": 1]"},
        {"try { }", "2:3 a 'try' needs a 'catch' or a 'finally' after its body"},
        {"{ archived { } }",
         "2:5 out-of-line code stands directly in a function's body, not inside a statement"},
        {"a: block b { }", "2:3 a label stands before a statement, not before out-of-line code"},
        {"match a { _ => let b = 1; }",
         "2:18 a 'match' arm cannot be a declaration; put it in braces"},
        {"match a { 1 => g(), 2 => g(), }",
         "2:25 the 'match' arm before this one must end in ';', not ','"},
        {"class A { }",
         "2:3 types and imports are declared at the top level of a module, outside any braces"},
    };
    for (size_t i = 0; i < DOG_COUNT(slips); i++) {
        assert_body_errors(*state, slips[i][0], slips[i][1]);
    }
}

static void each_slip_in_a_declaration_is_named_once(void **state) {
    static const char *const slips[][2] = {
        {"error E;\nimport a;",
         "2:1 imports come before all declarations\n1:1 move it above this one"},
        {"func f() { }", "1:1 'func' is not a keyword; did you mean 'fn'?"},
        {"print(1);",
         "1:1 expected a declaration; statements belong in a function, such as 'fn main() { }'"},
        {"fn f(): int { }", "1:7 expected '->', found ':'"},
        {"fn f(a int) { }", "1:7 expected ':' after 'a', found 'int'"},
        {"enum E { }", "1:10 expected a name, found '}'"},
        {"struct S: I { }",
         "1:11 a struct cannot declare an interface; a class or a 'props' type can"},
        {"class C { on a(b) { } }", "1:11 only a 'props' type can have an 'on' handler"},
        {"class C { pub a: int; }", "1:11 'pub' stands only before a module's declarations, and "
                                    "shows a type with its members"},
        {"props P { table t: [int: int] = [:]; }",
         "1:33 a 'table' starts empty and takes no initialiser"},
    };
    for (size_t i = 0; i < DOG_COUNT(slips); i++) assert_errors(*state, slips[i][0], slips[i][1]);
}

static void a_program_being_typed_keeps_its_finished_declarations(void **state) {
    SourceFixture *fixture = *state;
    const char *finished = "error Done;\n";
    const char *typed = "props Hero {\n  table bag: [string: int];\n"
                        "  fn hit(n: int) yields -> (dead: bool) {\n"
                        "    for i in 0..n { g(fn(x) => \"${x?.y[i]}\", `a`, '\\n'); } /* c */\n"
                        "    match n { 1, 2 => yield; _ => try { } catch e: A { } }\n  }\n}";
    for (int length = 1; typed[length - 1] != '\0'; length++) {
        const char *text = dog_arena_format(&fixture->arena, "%s%.*s", finished, length, typed);
        const DogAstModule *module = parse(fixture, text);
        assert_int_equal(module->has_errors, typed[length] != '\0');
        assert_in_range(fixture->diagnostics.error_count, 0, 2);
        assert_int_equal(module->declarations.items[0]->kind, DOG_AST_DECLARE_ERROR_KIND);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SOURCE_TEST(operators_bind_by_precedence_in_flat_chains),
        SOURCE_TEST(suffixes_are_one_list_with_their_spans),
        SOURCE_TEST(an_interpolation_alternates_text_and_values),
        SOURCE_TEST(a_question_mark_binds_to_the_nearest_type),
        SOURCE_TEST(labels_and_else_if_are_flat),
        SOURCE_TEST(a_compound_assignment_keeps_its_operator),
        SOURCE_TEST(soft_keywords_are_names_elsewhere),
        SOURCE_TEST(layout_never_changes_a_valid_program),
        SOURCE_TEST(every_form_nests_to_the_limit_and_no_further),
        SOURCE_TEST(arrows_have_a_limit_of_their_own),
        SOURCE_TEST(every_chain_grows_to_the_limit_and_no_further),
        SOURCE_TEST(parsing_stops_after_too_many_errors),
        SOURCE_TEST(a_missing_semicolon_is_reported_where_it_belongs),
        SOURCE_TEST(unfinished_code_stays_in_the_tree),
        SOURCE_TEST(an_unclosed_bracket_has_a_note_at_its_opener),
        SOURCE_TEST(indentation_finds_a_wrong_brace),
        SOURCE_TEST(a_skipped_statement_leaves_its_names_and_spares_the_next),
        SOURCE_TEST(each_slip_in_a_statement_is_named_once),
        SOURCE_TEST(each_slip_in_a_declaration_is_named_once),
        SOURCE_TEST(a_program_being_typed_keeps_its_finished_declarations),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
