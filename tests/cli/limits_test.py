"""Each limit of the language, just inside and far past, on a small stack and under caps."""

import os
import resource
import subprocess
import unittest
from collections.abc import Callable

from harness import COMPILE_ERROR, DOG, SANITISERS, THROWN, USAGE, Case, Result

# Hosts are told to allow 512 KiB, so passing in less shows the margin. Other builds have larger frames.
STACK_KIB = 4096 if SANITISERS else 1024 if os.environ.get("DOG_BUILD_TYPE") == "Debug" else 448
MEMORY_MIB = 1024
CPU_SECONDS = 120 if SANITISERS else 20  # only so that a hang fails

NESTING = 200
CHAIN = 10_000
SLOTS = 65_000
FAR = 100_000

PRELUDE = """
class Node {
    next: Node?;
    n: int = 1;
    fn me() -> Node { return self; }
    fn with(n: int) -> Node { return self; }
}
props Unit { hp: int; }
fn same(n: int) -> int { return n; }
fn call(f: fn() -> int) -> int { return f(); }
var one = 1;
var yes = true;
var maybe: int? = 1;
var none: int?;
var ones = [1, 1];
var node = Node();
"""


def limit_process() -> None:
    resource.setrlimit(resource.RLIMIT_STACK, (STACK_KIB << 10,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS,) * 2)
    if not SANITISERS:
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_MIB << 20,) * 2)


def repeat(pattern: str, count: int, separator: str = "\n") -> str:
    """Each # in the pattern becomes the number of its copy, and each @ the next number."""
    return separator.join(pattern.replace("#", str(i)).replace("@", str(i + 1)) for i in range(count))


def nest(pattern: str, depth: int, core: str) -> str:
    """Puts the pattern inside itself, at its _."""
    before, _, after = pattern.rpartition("_")
    return before * depth + core + after * depth


def program(body: str, declarations: str = "") -> str:
    return f"{declarations}\n{PRELUDE}\nfn main() {{\n{body}\n}}\n"


class Limits(Case):
    def confined(self, *words: str) -> Result:
        return subprocess.run([DOG, *words], cwd=self.folder, preexec_fn=limit_process, stdin=subprocess.DEVNULL,
                              capture_output=True, encoding="utf-8")

    def prints(self, source: str, output: object) -> None:
        self.write("a.dog", source)
        for level in "-O0", "-O1":
            self.assertEqual(self.succeeds(self.confined("run", level, "a.dog")), f"{output}\n", level)

    def refuses(self, source: str, status: int, message: str) -> None:
        self.write("a.dog", source)
        for level in "-O0", "-O1":
            self.fails(self.confined("run", level, "a.dog"), status, message)

    def every_tool_takes(self, source: str, output: object) -> None:
        self.prints(source, output)
        for words in "check a.dog", "build a.dog", "list --expanded a.dogc", "build --emit-c a.dog", "fmt a.dog":
            self.succeeds(self.confined(*words.split()))


class Nesting(Limits):
    def check(self, write: Callable[[int], str], deepest: int) -> None:
        self.every_tool_takes(write(deepest), 1)
        for depth in deepest + 4, FAR // 10:
            self.refuses(write(depth), COMPILE_ERROR, f"error: .*{NESTING}")

    def test_expressions_nest_to_the_limit(self) -> None:
        for pattern, levels in [
            ("(_)", 1),
            ("- - _", 2),
            ("same(_)", 1),
            ("ones[_]", 1),
            ("[_].len()", 1),
            ("[_; 1][0]", 1),
            ("[1: _][1]", 1),
            ("Node(n: _).n", 1),
            ("node.next?.with(_)?.n ?? 1", 1),
            ('"${_}".len()', 1),
            ("yes ? _ : 0", 1),
            ("!yes ? 0 : _", 1),
            ("none ?? _", 1),
            ("call(fn() => _)", 1),
            ("call(fn() -> int { return _; })", 2),
            ("[1].map(fn(x) => x * _)[0]", 1),
            # The most tree for each level: one operator of every precedence.
            ("(!yes || yes && 1 == 0 | 0 ^ 1 & 0 << 0 + 1 * node.with(_).n ? 1 : 1)", 2),
            ("pick(!yes || yes && 1 == 0 | 0 ^ 1 & 1 << 0 + 0 * _)", 1),
            ("ask(fn() => !yes || yes && 1 == 0 | 0 ^ 1 & 1 << 0 + 0 * _)", 1),
        ]:
            with self.subTest(pattern):
                pick = """fn pick(is_one: bool) -> int { return is_one ? 1 : 0; }
                          fn ask(is_one: fn() -> bool) -> int { return pick(is_one()); }"""
                self.check(lambda depth: program(f"print({nest(pattern, depth, 'one')});", pick),
                           (NESTING - 3) // levels)

    def test_statements_nest_to_the_limit(self) -> None:
        for pattern in [
            "{ _ }",
            "if yes { _ }",
            "if !yes { } else if !yes { } else { _ }",
            "if let v = maybe { _ }",
            "let v = none else { _ return; }",
            "while yes { _ break; }",
            "while let v = maybe { _ break; }",
            "for i in 0..one { _ }",
            "for v in [1] { _ }",
            "for k, v in [1: 1] { _ }",
            "match yes { false => return; true => _ }",
            "try { _ } catch e { }",
            "try { _ } finally { one = 1; }",
            "try { same(one); } finally { _ }",
            'try { throw Failure(""); } catch e { _ }',
            "fn local() { _ } local();",
            "let f = fn() { _ }; f();",
        ]:
            with self.subTest(pattern):
                self.check(lambda depth: program(nest(pattern, depth, "print(one);")), NESTING - 2)

    def test_written_types_nest_to_the_limit(self) -> None:
        for pattern in "[_]", "[_?]", "[int: _]", "fn(_)", "Coroutine[_]", "fn() -> _":
            with self.subTest(pattern):
                self.check(lambda depth: program(f"var a: [{nest(pattern, depth, 'int')}]; print(a.len() + 1);"),
                           NESTING - 3)

    def test_inferred_types_have_a_limit_too(self) -> None:
        def write(depth: int) -> str:
            return program(f"let a0 = 1; {repeat('let a@ = [a#];', depth)} print(str(a{depth}).len() / {2 * depth});")
        self.every_tool_takes(write(990), 1)
        self.refuses(write(FAR // 10), COMPILE_ERROR, "error: the type of this value is nested")


class Chains(Limits):
    def test_operators_chain_to_the_limit(self) -> None:
        for start, link, end, output in [
            ("print(one", " + one", ");", CHAIN + 1),
            ("print(yes", " && yes", ");", "true"),
            ("print(!yes", " || !yes", ");", "false"),
            ('let s = str(one); print((s', " + s", ").len());", CHAIN + 1),
            ("const C = 1", " + 1", "; print(C);", CHAIN + 1),
            ("print(node.next", "?.next", ");", "nil"),
            ("if !yes { }", " else if one == 0 { }", " else { print(1); }", 1),
        ]:
            with self.subTest(link):
                links = CHAIN - link.startswith("?")
                self.every_tool_takes(program(start + link * links + end), output)
                self.refuses(program(start + link * FAR + end), COMPILE_ERROR, "error: .*10,?000")

    def test_calls_and_targets_chain_to_the_limit(self) -> None:
        self.every_tool_takes(program(f"print(node{'.me()' * (CHAIN // 2 - 1)}.n);"), 1)
        self.prints(program(f"node.next = node; node{'.next!' * (CHAIN // 2 - 1)}.n = 2; print(node.n);"), 2)
        self.refuses(program(f"node{'.me()' * FAR};"), COMPILE_ERROR, "error: .*10,?000")


class Sizes(Limits):
    """What only the size of the source limits must not be walked by recursion, or over and over."""

    COUNT = 20_000

    def test_a_source_file_may_have_64_mib(self) -> None:
        source = "fn main() { print(1); }\n//".ljust(64 << 20)
        self.prints(source, 1)
        self.refuses(source + " ", COMPILE_ERROR, "64 MiB")
        self.fails(self.confined("run", "/dev/zero"), USAGE, "cannot read /dev/zero")

    def test_a_record_may_fill_its_slots(self) -> None:
        for kind in "struct", "class", "props":
            with self.subTest(kind):
                def write(count: int) -> str:
                    return program("var r = R(); r.f7 = 1; print(r.f7);", f"{kind} R {{ {repeat('f#: int;', count)} }}")
                self.prints(write(SLOTS // 3 if kind == "struct" else SLOTS - 10), 1)
                self.refuses(write(FAR), COMPILE_ERROR, "error: .*65,?000")

    def test_structs_that_double_are_refused_once_too_wide(self) -> None:
        def write(count: int) -> str:
            structs = "struct S0 { n: int; }" + repeat("struct S@ { a: S#; b: S#; }", count)
            return program(f"print(S{count}() == S{count}());", structs)
        self.prints(write(14), "true")
        self.refuses(write(80), COMPILE_ERROR, "error: .*65,?000")

    def test_structs_that_nest_are_refused_once_too_costly_to_check(self) -> None:
        def write(count: int) -> str:
            structs = repeat("struct S# { next: S@?; }", count) + f"struct S{count} {{ n: int; }}"
            return program("print(S0().next);", structs)
        self.prints(write(8000), "nil")
        message = r"^a.dog:1:1: error: type 'S\d+': checking it takes too long .* structs nest"
        self.refuses(write(self.COUNT), COMPILE_ERROR, message)
        self.fails(self.confined("check", "a.dog"), COMPILE_ERROR, message)

    def test_a_frame_may_fill_its_slots(self) -> None:
        def write(count: int) -> str:
            values, sums = repeat("let v# = str(one).len();", count), repeat("one += v#;", count)
            return program(f"{values} one = 0; {sums} print(one);")
        self.prints(write(SLOTS - 10), SLOTS - 10)
        self.refuses(write(SLOTS + 10), COMPILE_ERROR, "error: .*65,?000")

    def test_parameters_and_results_are_limited_only_by_the_frame(self) -> None:
        def write(count: int) -> str:
            function = f"fn f({repeat('p#: int', count, ',')}) -> ({repeat('r#: int', count, ',')}) {{ r7 = p7; }}"
            return program(f"let {repeat('v#', count, ',')} = f({repeat('#', count, ',')}); print(v7);", function)
        self.prints(write(self.COUNT), 7)
        self.refuses(write(FAR), COMPILE_ERROR, "error: .*65,?000")

    def test_a_literal_may_be_longer_than_a_frame(self) -> None:
        for literal in f"[{repeat('#', FAR, ',')}]", f"[{repeat('#: one', FAR, ',')}]", '"' + "${one}" * FAR + '"':
            with self.subTest(literal[:12]):
                self.prints(program(f"print({literal}.len());"), FAR)

    def test_every_kind_of_list_may_be_long(self) -> None:
        def many(pattern: str, separator: str = "\n") -> str:
            return repeat(pattern, self.COUNT, separator)
        for name, body, declarations in [
            ("arms", f"match one {{ {many('@ => print(@);')} _ => {{ }} }}", ""),
            ("texts", 'match str(one) { ' + many('"#" => print(#);') + " _ => { } }", ""),
            ("names", f"match E(one) {{ {many('E.N# => print(#);')} }}", f"enum E {{ {many('N#', ',')} }}"),
            ("kinds", f'try {{ throw K7(""); }} catch e: {many("K#", ",")} {{ print(1); }}', many("error K#;")),
            ("catches", f'try {{ throw K1(""); }} {many("catch e: K# { print(#); }")}', many("error K#;")),
            ("labels", f"{many('l#: goto l@;')} l{self.COUNT}: print(1);", ""),
            ("labels in a row", f"{many('l#:')} print(1);", ""),
            ("methods", "let i: I = C(); print(i.m1());",
             f"interface I {{ {many('fn m#() -> int;')} }} class C: I {{ {many('fn m#() -> int { return #; }')} }}"),
            ("handlers", "one = 0; P().n = 1; print(one);", f"props P {{ n: int; {many('on n(old) { one = 1; }')} }}"),
            ("entries", f"{many('provide p# = #;')} inject p1: int; print(p1);", ""),
        ]:
            with self.subTest(name):
                self.prints(program(body, declarations), 1)

    def test_declarations_may_each_need_the_next(self) -> None:
        last = self.COUNT
        for link, end, body in [
            ("const C# = C@;", f"const C{last} = 1;", "print(C0);"),
            ("let v@ = v#;", "", f"print(v{last});"),
            ("fn f#() -> int { return f@(); }", f"fn f{last}() -> int {{ return 1; }}", "print(f0());"),
            ("class C# { next: C@?; n: int = 1; }", f"class C{last} {{ }}", "print(C0().n);"),
            ("class C# { next: C@ = C@(); n: int = 1; }", f"class C{last} {{ }}", "print(C0().n);"),
            ("struct S# { next: S@; }", f"struct S{last} {{ n: int; }}", "print(S0() == S0() ? 1 : 0);"),
            ("let w# = fn() => w@() + 0;", f"let w{last} = fn() => 1;", "print(w0());"),
        ]:
            with self.subTest(link):
                self.prints(program(body, f"let v0 = same(1); {repeat(link, last)} {end}"), 1)

    def test_code_out_of_proportion_to_its_source_is_refused(self) -> None:
        for make, declaration in [
            ("R();", f"class R {{ {repeat('f#: int;', 3000)} }}"),
            ("E.values();", f"enum E {{ {repeat('N#,', 3000)} }}"),
        ]:
            with self.subTest(make):
                self.prints(program(f"{make * 30} print(1);", declaration), 1)
                self.refuses(program(make * 10_000, declaration), COMPILE_ERROR, "^a.dog:1:1: error: .*proportion")

    def test_blocks_may_each_enter_the_next(self) -> None:
        blocks = repeat("block b# { gosub b@; }", self.COUNT)
        self.prints(program(f"gosub b0; {blocks} block b{self.COUNT} {{ print(1); }}"), 1)

    def test_many_variables_may_live_across_many_choices(self) -> None:
        choices = repeat("let v# = n > # ? 1 : 2;", 10_000)
        self.prints(program(f"let n = one; var sum = 0; {choices} {repeat('sum += v#;', 10_000)} print(sum);"), 19_999)

    def test_imports_may_each_need_the_next_but_not_the_first(self) -> None:
        count = 3000
        for i in range(count):
            self.write(f"m{i}.dog", f"import m{i + 1}; pub const N = m{i + 1}.N + 1;")
        self.write(f"m{count}.dog", "pub const N = 0;")
        source = "import m0; fn main() { print(m0.N); }"
        self.prints(source, count)
        self.write(f"m{count}.dog", "import m0; pub const N = 0;")
        self.refuses(source, COMPILE_ERROR, "error: .*(cycle|each other|itself)")


class Depths(Limits):
    # Each runs `down(n - 1)` through something other than a plain call.
    ROUTES = {
        "coroutine": "(spawn step(n - 1)).resume();",
        "interrupt": 'let c = spawn wait(n - 1); c.resume(); c.interrupt("poke");',
        "close": "let c = spawn tidy(n - 1); c.resume(); c.close();",
        "sort": "[1, 2].sort(fn(a, b) -> bool { down(n - 1); return true; });",
        "cleared table": "let s = Bag(); s.items[1] = 1;"
                         "watch(s.items, fn(k, old, now) => down(n - 1)); s.items.clear();",
        "new property": 'let u = Unit(); watch(u["x"], fn(old, now) => down(n - 1)); u["x"] = 1;',
        "event": "let u = Unit(); watch(u.hp, fn(old, now) => down(n - 1)); u.hp = 1;",
    }
    DATA = """
        import json;
        props Bag { table items: [int: int]; }
        fn deep(levels: int) -> any { var a: any = 1; for _ in 0..levels { let b: [any] = [a]; a = b; } return a; }
        fn step(n: int) yields { down(n); }
        fn wait(n: int) yields { yield; interrupt poke { down(n); } }
        fn tidy(n: int) yields { try { yield; } finally { down(n); } }
    """

    def test_calls_nest_to_the_limit(self) -> None:
        down = "fn down(n: int) -> int { return n == 0 ? 0 : down(n - 1) + 1; }"
        self.prints(program("print(down(199_990));", down), 199_990)
        self.refuses(program("down(-1);", down), THROWN, "StackOverflow: .*200,?000")

    def test_large_frames_meet_a_limit_on_bytes(self) -> None:
        reads, uses = repeat("let v# = ones.len() + #;", 1000), repeat("one ^= v#;", 1000)
        down = f"fn down(n: int) {{ {reads} if n != 0 {{ down(n - 1); }} {uses} }}"
        self.prints(program("down(30_000); print(1);", down), 1)
        self.refuses(program("down(-1);", down), THROWN, "StackOverflow: .*256 MiB")

    def test_the_deepest_data_fits_under_the_deepest_calls(self) -> None:
        bottom = 'let a = deep(1000); print(str(json.parse(json.encode(a))) == format("%s", a));'
        for name, route in self.ROUTES.items():
            with self.subTest(name):
                down = f"{self.DATA} fn down(n: int) {{ if n == 0 {{ {bottom} return; }} {route} }}"
                is_event = "watch" in route
                self.prints(program(f"down({99 if is_event else 198});", down), "true")
                self.refuses(program("down(-1);", down), THROWN, f"StackOverflow: .*{100 if is_event else 200}")

    def test_data_that_is_too_deep_throws(self) -> None:
        data = self.DATA + "fn down(n: int) { }"
        for levels in 1001, 10 * FAR:
            for use in f"str(deep({levels}));", f"json.encode(deep({levels}));", f'json.parse("[".repeat({levels}));':
                with self.subTest(use):
                    self.refuses(program(use, data), THROWN, "BadValue: .*1,?000")


if __name__ == "__main__":
    unittest.main()
