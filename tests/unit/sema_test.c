// tests/unit/sema_test.c: what the checker accepts, what it says about the rest, and what it
// builds.
#include "tests/unit/source_fixture.h"

#include "sema/sema.h"

static DogSource *resolve(void *, DogArena *arena, const char *path, const char **reason) {
    if (strcmp(path, "locked.dog") == 0) *reason = "permission denied";
    if (strcmp(path, "ai/path.dog") != 0) return NULL;
    return dog_source_new(arena, path,
                          dog_text_of("pub var steps = 0; pub let limit = 9; fn secret() {}"));
}

static const DogCheckedProgram *check(SourceFixture *fixture, const char *text) {
    static const char *const forbidden[] = {"os", NULL};
    DogSemaOptions options = {
        .resolve = resolve, .tests = DOG_TESTS_CHECK, .forbidden_modules = forbidden};
    DogSource *source = source_fixture_open(fixture, dog_text_of(text));
    return dog_sema_check(&fixture->arena, &fixture->diagnostics, source, &options);
}

static void print_errors(SourceFixture *fixture, const char *text) {
    print_error("%.300s\n", text);
    print_error("%s\n", source_fixture_summary(fixture));
}

static const DogCheckedProgram *assert_accepted(SourceFixture *fixture, const char *text) {
    const DogCheckedProgram *program = check(fixture, text);
    if (program == NULL) print_errors(fixture, text);
    assert_non_null(program);
    return program;
}

static bool mentions(const DogDiagnostic *diagnostic, const char *words) {
    for (uint32_t i = 0; i < diagnostic->notes.count; i++) {
        if (strstr(diagnostic->notes.items[i].message, words) != NULL) return true;
    }
    return strstr(diagnostic->remark.message, words) != NULL;
}

static const struct {
    const char *text;
    uint32_t line;
    const char *words; // in the error or one of its notes
} mistakes[] = {
    {"fn f(count: int) {\nprint(cuont + 1); }", 2, "did you mean 'count'?"},
    {"fn f() { print(math.PI); }", 1, "add 'import math;'"},
    {"fn f() { print(x);\nlet x = 1; }", 1, "used before its declaration"},
    {"fn f(x: float) { print(x + 1); } fn g() { f([]); }", 1, "did you mean 'double'?"},
    {"fn f(a: [int]) { a.lenght(); }", 1, "did you mean 'len'?"},
    {"fn f(a: [int]) { a.append(1); }", 1, "did you mean 'push'?"},
    {"enum C { Red } let c: C = Red;", 1, "did you mean 'C.Red'?"},
    {"fn f() {}\nvar f = 1;", 2, "already declared"},
    {"fn f(n: int) { print(n * 0.5); }", 1, "write 'double(n)'"},
    {"fn f() { let half: double = 1 / 2; }", 1, "divide doubles"},
    {"fn f(x: double, n: int) { print(x * (n / 3)); }", 1, "divide doubles"},
    {"fn f() { print([0, 0.5]); }", 1, "start from a double"},
    {"fn f() { var sum = 0; sum += 0.5; }", 1, "start from a double"},
    {"import math; fn f() { print(math.min(1, 2)); }", 1, "'min' needs no module"},
    {"fn f(s: string) { print(s[0] == \"a\"); }", 1, "in single quotes"},
    {"fn f(c: int) { print(\"é\" < c); }", 1, "in single quotes"},
    {"fn f(s: string) { print(s + s[0]); }", 1, "'text.slice(i, i + 1)' is a string"},
    {"fn f(s: string) -> string { return s[0]; }", 1, "'text.slice(i, i + 1)' is a string"},
    {"struct S { x: int; } fn f(a: [S]) { for s in a { s.x += 1; } }", 1, "'for i, s in items'"},
    {"fn f(a: int?) { if let x = a && x > 0 { print(x); } }", 1, "cannot be joined with '&&'"},
    {"interface I { } class A: I { } class B: I { } let a = [A(), B()];", 1, "'let all: [I] ="},
    {"fn f(n: int?) -> int { return n; }", 1, "insist with 'n!'"},
    {"class C { n: int; } fn f(c: C?) { print(c.n); }", 1, "skip nil with 'c?.n'"},
    {"let n: int = nil;", 1, "expected 'int', found nil"},
    {"fn f() { [1]; }", 1, "only a call can stand alone"},
    {"fn f() { [1] = [2]; }", 1, "cannot assign"},
    {"let n: int = true;", 1, "expected 'int', found 'bool'"},
    {"let n = -(9223372036854775808);", 1, "does not fit in 'int'"},
    {"let d = 1 + 2 + 0.5;", 1, "operands of one type"},
    {"let v = true ? 1 : \"a\";", 1, "need one type"},
    {"fn f(n: int) { print(n == nil); }", 1, "never nil"},
    {"struct S { f: any; } fn f(s: S) { print(s == s); }", 1, "does not compare"},
    {"struct K { x: double; } class C { t: [K: int]; }", 1, "cannot be a table's key"},
    {"const A = B;\nconst B = A;", 2, "depends on itself"},
    {"const A = \"${1}\";", 1, "cannot use '${}'"},
    {"const A = max(1, 2);", 1, "cannot use a call"},
    {"enum C { Red } const A = C(1);", 1, "no name with that number"},
    {"var v = 1; const C = v;", 1, "cannot use a variable"},
    {"struct S { x: int; } let s = S(); const C = s.x;", 1, "cannot use a field"},
    {"const C = \"ab\"[0];", 1, "cannot use indexing"},
    {"const C = [1];", 1, "declare other values with 'let'"},
    {"fn f() { print(self); }", 1, "only in a method"},
    {"class A { } fn f() { print(A); }", 1, "'A(...)' makes one"},
    {"fn f() { print(Failure); }", 1, "makes an error of this kind"},
    {"enum E { Red } fn f() { print(E.Rde); }", 1, "did you mean 'Red'?"},
    {"class A { fn m() -> (int, int) { return 1, 2; } } fn f(a: A?) { a?.m(); }", 1,
     "has several results"},
    {"fn f() { print(1.5[0]); }", 1, "cannot be indexed"},
    {"class A { size: int; } fn f() { A(sise: 1); }", 1, "did you mean 'size'?"},
    {"class A { x: int; y: int; } fn f() { A(x: 1, 2); }", 1, "cannot follow a named one"},
    {"class A { x: int; } fn f() { A(1, 2); }", 1, "'A' takes 1"},
    {"fn f() { print(string(1)); }", 1, "'str(value)' gives"},
    {"fn f() { print(bool(1)); }", 1, "compare instead"},
    {"interface I { } fn f() { print(I()); }", 1, "a class that declares"},
    {"fn g() { } fn f() { let x = g(); }", 1, "this call has no result"},
    {"fn f() { f; }", 1, "to call it, add '()'"},
    {"fn g() -> int { return 1; } fn f() { let a, b = g(); }", 1, "2 variables, found 1"},
    {"fn f() { let a, b = 1, 2, 3; }", 1, "2 variables, found 3"},
    {"let a = b;\nlet b = a;", 1, "used before it is initialised"},
    {"let a = b;\nlet b = 1 / 0;", 1, "used before it is initialised"},
    {"let f = fn() => f();", 1, "declare its type here"},
    {"import os;", 1, "does not let scripts import 'os'"},
    {"import gone; fn f() { gone.call(); }", 1, "cannot find the module 'gone'"},
    {"import locked;", 1, "permission denied"},
    {"import ai.path; fn f() { path.secret(); }", 1, "mark it 'pub'"},
    {"import ai.path; fn f() { path.limit = 1; }", 1, "declared with 'let'"},
    {"struct A { b: B; }\nstruct B { a: A?; }", 2, "contains itself"},
    {"interface I { fn m(); }\nclass C: I { fn m(n: int) {} }", 2, "must be 'fn()'"},
    {"struct S { x: int; } let s = S(1, x: 2);", 1, "given twice"},
    {"struct S { x: int; } fn f(s: S?) { var t = s; t!.x = 1; }", 1, "gives a copy"},
    {"fn f(e: Error) { e.message = \"\"; }", 1, "read-only"},
    {"fn f() -> (e: Error) {}", 1, "has no default"},
    {"fn f(a: [bool]) { a.sort(); }", 1, "elements that '<' can order"},
    {"fn f(a: [int]) { a.map(fn(x) => print(x)); }", 1, "to one result"},
    {"class C { n: int; } fn f(c: C) { watch(c.n, fn(a, b) => print(a)); }", 1, "have no events"},
    {"props P { table t: [int: int]; on t(old) {} }", 1, "names a key"},
    {"fn f(c: Coroutine) { c.value(); }", 1, "a coroutine that yields values"},
    {"fn g() {} fn f() { let c = spawn g(); }", 1, "marked 'yields'"},
    {"enum C { A, B, D } fn f(c: C) { match c { C.A => {} } }", 1, "'C.B' or 'C.D'"},
    {"fn f() { a: {} while true { break a; } }", 1, "no loop around"},
    {"fn f() { while true { try {} finally { break; } } }", 1, "cannot leave a 'finally'"},
    {"fn f() { try {} finally { gosub b; } block b {} }", 1, "cannot leave a 'finally'"},
    {"fn f() { goto a; { a: {} } }", 1, "cannot jump into"},
    {"fn f() { goto b; block b {} }", 1, "entered by 'gosub b;'"},
    {"fn f() { a: {} block b { goto a; } }", 1, "cannot go from block code"},
    {"fn f() { gosub a; archived { let n = 1; a: ret_far; } }", 1, "'n' is in scope"},
    {"fn f() { goto a; let n = 1; b: return; archived { a: goto b; } }", 1,
     "skips the declaration"},
    {"fn f() { archived { a: ret_far; b: interrupt_ret; } }", 1, "makes the segment block code"},
    {"fn f() { gosub b; let n = 1; block b { print(n); } }", 1,
     "above the statement with this jump"},
    {"fn f() { block b { print(n); } let n = 1; }", 1, "move it above the out-of-line code"},
    {"fn f() { block a { gosub b; }\nblock b { gosub c; }\nblock c { gosub b; } }", 2,
     "cannot recurse"},
    {"fn f() { block a { goto b; } archived { b: gosub a; ret_far; } }", 1, "cannot recurse"},
    {"fn f() yields { interrupt i { gosub a; } block a { gosub b; } block b { yield; } }", 1,
     "may suspend"},
    {"test \"t\" { assert(1); }", 1, "write '1 != 0'"},
    {"fn f() -> int { let x = 1 +; return x; }", 1, "expected an expression after '+'"},
};

static void each_mistake_gives_one_error_that_explains_it(void **state) {
    SourceFixture *fixture = *state;
    int failures = 0;
    for (size_t i = 0; i < DOG_COUNT(mistakes); i++) {
        check(fixture, mistakes[i].text);
        DogDiagnostic **errors = fixture->diagnostics.list.items;
        if (fixture->diagnostics.error_count == 1 && mentions(errors[0], mistakes[i].words) &&
            errors[0]->remark.position.line == mistakes[i].line) {
            continue;
        }
        print_errors(fixture, mistakes[i].text);
        failures++;
    }
    assert_int_equal(failures, 0);
}

static void independent_mistakes_are_all_reported(void **state) {
    SourceFixture *fixture = *state;
    check(fixture, "fn f(x: Lost) { gone(1 + 0.5 + true); let y: int = \"\"; print(x.a, y); }");
    assert_int_equal(fixture->diagnostics.error_count, 4);
}

static void the_fine_points_are_accepted(void **state) {
    static const char *const texts[] = {
        "fn f(c: bool, x: int) {"
        "    print(c ? 1 : 2.5, c ? x : c ? \"a\" : true, c ? [\"a\"] : [1]); }",
        "fn f(c: bool, d: double) -> double? { return c ? nil : 1 + d * (c ? 1 : 2); }",
        "fn f(g: fn()) -> bool { return nil == g; }",
        "let n = 0xFFFFFFFFFFFFFFFF; let m = -9223372036854775808;"
        "let w = int128(9223372036854775808);",
        "const A = B + 1; const B = true ? 1 : 1 / 0; let a = b; let b = A * 2;",
        "let f = fn() => later + 1; let later = f2(); fn f2() -> int { return 1; }",
        "let f: fn(int) -> int = fn(n) => f(n);",
        "props P { max: int; fn m() { max = max(max, 1); } }",
        "fn f(n: int) { var n = n; let int = 1; let m: int = int; }",
        "interface I {} class A: I {} class B: I {} fn f(c: bool) -> I { return c ? A() : B(); }",
        "props P { table t: [int: int]; n: int; } let p = P(1);",
        "import ai.path as nav; fn f() { nav.steps += nav.limit; }",
        "fn f() -> int { while true { while true { break; } } }",
        "fn f() { let a = 1; goto x; y: return; archived { x: print(a); goto y; } }",
    };
    for (size_t i = 0; i < DOG_COUNT(texts); i++) assert_accepted(*state, texts[i]);
}

static void only_a_captured_variable_that_is_assigned_lives_in_a_cell(void **state) {
    const DogCheckedProgram *program =
        assert_accepted(*state, "fn f() { var a = 1; var b = 2; let g = fn() => a + b; b = 3; }");
    const DogCheckedFunction *closure = program->functions.items[1];
    assert_int_equal(closure->capture_count, 2);
    assert_ptr_equal(closure->type->signature.parameters[0], &dog_type_int);
    assert_int_equal(closure->type->signature.parameters[1]->kind, DOG_TYPE_CELL);
}

static void a_unit_comes_before_those_it_enters(void **state) {
    const DogCheckedFunction *function =
        assert_accepted(*state, "fn f() { block inner {} interrupt outer { gosub inner; } }")
            ->functions.items[0];
    assert_int_equal(function->unit_count, 3);
    assert_int_equal(function->labels.items[0]->unit, 2);
    assert_int_equal(function->units[1], DOG_UNIT_INTERRUPT);
}

// The value of the `return` with which the first function begins.
static const DogExpression *first_returned(const DogCheckedProgram *program) {
    return program->functions.items[0]->body.items[0]->values.items.items[0];
}

static void a_long_chain_is_flat(void **state) {
    SourceFixture *fixture = *state;
    const char *links = source_fixture_repeat(fixture, " + 1", 9999);
    const char *text =
        dog_arena_format(&fixture->arena, "fn f(n: int) -> int { return n%s; }", links);
    assert_in_range(first_returned(assert_accepted(fixture, text))->height, 1, 32);
}

static void a_long_chain_of_constants_is_worked_out_from_its_far_end(void **state) {
    enum { COUNT = 50000 };
    DogBuffer text = dog_buffer_new(dog_allocator_default());
    for (int i = 0; i < COUNT; i++) dog_buffer_format(&text, "const C%d = C%d + 1;\n", i, i + 1);
    dog_buffer_format(&text, "const C%d = 0; fn f() -> int { return C0; }", COUNT);
    const DogCheckedProgram *program = assert_accepted(*state, dog_buffer_string(&text));
    assert_int_equal(first_returned(program)->constant->integer, COUNT);
    dog_buffer_free(&text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SOURCE_TEST(each_mistake_gives_one_error_that_explains_it),
        SOURCE_TEST(independent_mistakes_are_all_reported),
        SOURCE_TEST(the_fine_points_are_accepted),
        SOURCE_TEST(only_a_captured_variable_that_is_assigned_lives_in_a_cell),
        SOURCE_TEST(a_unit_comes_before_those_it_enters),
        SOURCE_TEST(a_long_chain_is_flat),
        SOURCE_TEST(a_long_chain_of_constants_is_worked_out_from_its_far_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
