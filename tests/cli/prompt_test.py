"""The prompt, through a pseudo-terminal and through a pipe, and the other ways to run code that is in no file."""

import re
import unittest

from harness import COMPILE_ERROR, LIMIT, THROWN, USAGE, Case, Result
from manual import blocks_in
from terminal import CTRL_C, Terminal

PROMPT = r"(?:dog|\.\.\.)> "


class Typing(Case):
    def test_the_manual_shows_real_sessions(self) -> None:
        for session in (block.text for block in blocks_in("prompt")):
            terminal = Terminal(self, PROMPT)
            screen = "".join(terminal.type(line + "\n") for line in re.findall(f"(?m)^{PROMPT}(.*)", session))
            self.assertEqual("dog> " + screen, session + "dog> ")
            terminal.leave()

    def test_ctrl_c_drops_an_input_or_stops_it(self) -> None:
        terminal = Terminal(self, PROMPT)
        terminal.enter("import io; var n = 1")
        terminal.enter("if true {")
        terminal.type("n = 5; ", until="5; ")
        terminal.wait_until_blocked()
        self.assertTrue(terminal.type(CTRL_C).endswith("^C\ndog> "))
        for endless in "while true {}", "while true { print(n); }", "io.read_line(); while true {}":
            terminal.type(f"n += 1; print(n * 111); {endless}\n", until=r"\n\d\d\d\r")
            if "read_line" in endless:
                terminal.wait_until_blocked()
            self.assertIn("interrupted", terminal.type(CTRL_C))
        self.assertEqual(terminal.enter("n"), ["4"])
        terminal.leave()

    def test_tab_completes_names_members_and_keywords(self) -> None:
        terminal = Terminal(self, PROMPT)
        terminal.enter("class Hound { whiskers: int = 7; } let 小狗们 = [Hound()]")
        terminal.enter("import mat\t")
        self.assertEqual(terminal.enter("小\t[0].wh\t"), ["7"])
        self.assertEqual(terminal.enter("math.sq\t(4.0) == 2 && fals\t"), ["false"])
        terminal.enter("for position in 3..4 {")
        self.assertEqual(terminal.enter("\tprint(posi\t); }"), ["3"])
        self.assertRegex(terminal.type('"".to_\t', until="to_int128"), "to_double +to_int ")
        terminal.wait_until_blocked()
        terminal.type(CTRL_C)
        terminal.leave()

    def test_editing_takes_whole_characters(self) -> None:
        terminal = Terminal(self, PROMPT)
        self.assertEqual(terminal.enter('"é🐕好\x7f"'), ['"é🐕"'])
        terminal.leave()

    def test_history_is_private_and_outlasts_the_session(self) -> None:
        first = Terminal(self, PROMPT)
        first.enter('"好" + "!"')
        second = Terminal(self, PROMPT)
        self.assertEqual(second.enter("\x10"), ['"好!"'])
        second.enter("2")
        second.leave()
        first.leave()
        history = self.folder / ".local/state/dog/history"
        self.assertEqual(history.read_text(encoding="utf-8"), '"好" + "!"\n2\n')
        self.assertEqual((history.stat().st_mode & 0o777, history.parent.stat().st_mode & 0o777), (0o600, 0o700))

    def test_history_is_trimmed_and_never_follows_a_link(self) -> None:
        history = self.write(".local/state/dog/history", "".join(f"{n}\n" for n in range(5000)))
        Terminal(self, PROMPT).leave()
        self.assertEqual(history.read_text().split(), [str(n) for n in range(4000, 5000)])
        other = self.write("other", "")
        history.unlink()
        history.symlink_to(other)
        terminal = Terminal(self, PROMPT)
        self.assertEqual(terminal.enter("1"), ["1"])
        terminal.leave()
        self.assertEqual(other.read_text(), "")


class Piping(Case):
    def pipe(self, text: str, *words: str) -> Result:
        return self.dog(*words, piped=text)

    def assert_shows(self, lines: list[str], expected: list[str]) -> None:
        result = self.pipe("\n".join(lines), "prompt")
        self.assertEqual((self.succeeds(result).splitlines(), result.stderr), (expected, ""))

    def test_each_kind_of_result_is_shown(self) -> None:
        self.assert_shows(['fn two() -> (int, string) { return 1, "a"; }', "fn none() {}", "two()", "none()", "nil",
                           "-1;", '["a"]', 'write("open")', "", "// nothing"], ['1, "a"', "nil", "-1", '["a"]', "open"])

    def test_an_input_goes_on_until_it_can_end(self) -> None:
        self.assert_shows(["1 +", "", "2", "[0;", "1]", "`a", "b`", "/*", "*/ 4", "try { print(5); }", "finally {}",
                           "if true {", "  print(6);", "print(7);", "}"], ["3", "[0]", '"a\\nb"', "4", "5", "6", "7"])

    def test_a_long_input_ends_at_its_last_bracket(self) -> None:
        rows = ['"${[1][0]}(",', "/* [", "( */ `{", "[`, // ("] * 10_000
        self.assert_shows(["let a = [", *rows, "]", "a.len()"] * 2, ["20000"] * 2)
        start = "[\n" + "1,\n" * 2000
        self.assertEqual(self.pipe(start + '"a\n7', "prompt").stdout, "7\n")
        self.assertIn("<input 1>:2002:", self.pipe(start + "1 1,\n1,", "prompt").stderr)
        self.assertIn("is unfinished", self.pipe(start, "prompt").stderr)

    def test_statements_and_variables_run_in_order(self) -> None:
        self.assert_shows(["var a = 1; a += 1; let b = a * 10; b",
                           'let c = "3".to_int() else { return; } let d = c + 1',
                           "let c: int = [c: d].get(3) else { return; }", "c",
                           "let _ = watch(a, fn(x, y) => print(x, y))", "a = 9"], ["20", "4", "2 9"])

    def test_values_keep_the_types_that_they_were_made_with(self) -> None:
        self.assert_shows(["const N = 2", "struct P { x: int = N; }", "fn make() -> [P] { return [P()]; }",
                           "let f = make", "struct P { y: string; }", "let old = f()", "old[0].x", "P()",
                           "const N = N * 3", "N"], ["2", 'P(y: "")', "6"])

    def test_a_module_is_loaded_once(self) -> None:
        self.write("base.dog", 'pub class C { n: int; } pub var c = C(); let _ = hello(); '
                   'fn hello() -> int { print("hello"); return 0; }')
        self.write("user.dog", "import base; pub fn bump() -> base.C { base.c.n += 1; return base.c; }")
        self.assert_shows(["import user", "let c = user.bump()", "import base", "c.n += 1", "base.c"],
                          ["hello", "C(n: 2)"])

    def test_errors_are_placed_and_survived(self) -> None:
        result = self.pipe("let biscuits = 2\nif true {\n  print(biscuit);\n}\n1 2\nwhile true {}\nbiscuits\n"
                           "import os; os.exit(7)\n3", "prompt", "--max-steps", "1000")
        self.fails(result, 7, "(?s)<input 2>:2:9: .*did you mean 'biscuits'.*<input 3>:1:3: .*step budget")
        self.assertEqual(result.stdout, "2\n")

    def test_a_long_session_stays_small(self) -> None:
        lines = ["struct P { n: int; } let p0 = P()"]
        lines += [f"fn f{n}(p: P) -> P {{ return P(p.n + 1); }} let p{n + 1} = f{n}(p{n})" for n in range(1000)]
        self.assertEqual(self.succeeds(self.pipe("\n".join([*lines, "p1000"]), "prompt", "--max-memory", "32")),
                         "P(n: 1000)\n")

    def test_an_input_is_not_linked_to_what_bodies_and_constants_were_made_from(self) -> None:
        lines = ['enum Way { Left, Right } const n0 = 0; const way0 = Way.Right; const text0 = "a" + "b"',
                 "struct S0 { fn f() -> int { return 0; } }"]
        for n in range(1000):
            lines += [f"const n{n + 1} = n{n} + 1; const way{n + 1}: Way = way{n}; const text{n + 1} = text{n}",
                      f"struct S{n + 1} {{ s: int = S{n}().f(); fn f() -> int {{ return S{n}().f() * 0 + 7; }} }}"]
        lines.append("print(n1000, way1000 == Way.Right, text1000, S2())")
        self.assertEqual(self.succeeds(self.pipe("\n".join(lines), "prompt", "--max-memory", "32")),
                         "1000 true ab S2(s: 7)\n")

    def test_a_program_can_come_from_standard_input(self) -> None:
        self.write("near.dog", "pub const N = 4;")
        program = "import os; import near; fn main() -> int { print(os.args()); return near.N; }"
        self.assertEqual(self.pipe(program).returncode, 4)
        self.assertEqual(self.pipe(program, "run", "-", "-x").stdout, '["-x"]\n')
        self.fails(self.pipe("fn main() { x(); }"), COMPILE_ERROR, "^<stdin>:1:13: error")
        self.fails(self.pipe(program, "build", "-"), USAGE, "add '-o OUT'")

    def test_code_can_be_an_argument(self) -> None:
        code = "var k = 2; k += 1; fn f() -> int { return k; } import os; f(); print(f(), os.args())"
        self.assertEqual(self.succeeds(self.dog("-e", code, "-e", "--help")), '3 ["-e", "--help"]\n')
        self.assertEqual(self.dog("-e", "fn main() -> int { return 9; }").returncode, 9)
        self.assertEqual(self.pipe("in", "-e", "import io; write(io.read_all())").stdout, "in")
        self.fails(self.dog("-e", "print(1); print(x)"), COMPILE_ERROR, "^<code>:1:17: error")
        self.fails(self.dog("-e", "print(1"), COMPILE_ERROR, r"expected '\)'")
        self.fails(self.dog("-e", "+ 1"), COMPILE_ERROR, r"expected a statement, found '\+'")
        self.fails(self.dog("-e", "return 3"), COMPILE_ERROR, r"no result to return\n.*\n.*\^\n$")
        self.succeeds(self.dog("--dump", "dump", "-e", "print(1)"))
        self.assertFalse((self.folder / "dump").exists())
        self.fails(self.dog("-e", "print(1 / 0)"), THROWN, "^<code>:1: DivideByZero")
        self.fails(self.dog("--max-steps", "100", "-e", "while true {}"), LIMIT, "step budget")


if __name__ == "__main__":
    unittest.main()
