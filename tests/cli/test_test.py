"""dog test: what it finds, how it runs it, and what it reports."""

import shutil
import unittest

from harness import COMPILE_ERROR, DOG, INTERRUPTED, USAGE, Case, run


class Running(Case):
    def test_a_failed_comparison_shows_both_sides(self) -> None:
        cases = {
            "1 + 1 == 3": ("2", "3"), "2 != 2": ("2", "2"), "1.5 > 2": ("1.5", "2.0"), "1 >= 2": ("1", "2"),
            '("b" < "a\\n")': ('"b"', '"a\\n"'), "int128(9) <= 2": ("9", "2"), "true == false": ("true", "false"),
            "Side.Left == Side.Right": ("Left", "Right"), "Vec(1) == Vec(2)": ("Vec(x: 1)", "Vec(x: 2)"),
            '"4".to_int() == nil': ("4", "nil"), 'nil == "4".to_int()': ("nil", "4"),
            '"x".to_int() != nil': ("nil", "nil"), '"x".to_int() == 4': ("nil", "4"), "[1] == [1]": ("[1]", "[1]"),
        }
        self.write("a.dog", "enum Side { Left, Right }\nstruct Vec { x: int; }\n"
                   + "".join(f'test "t" {{ assert({code}); }}\n' for code in cases))
        for option in "-O0", "-O1", "--gc-stress=full":
            result = self.dog("test", option)
            self.assertEqual(result.returncode, 1, result.stderr)
            shown = [line.split(": ", 1)[1] for line in result.stdout.splitlines()
                     if line.strip().startswith(("left:", "right:"))]
            self.assertEqual(shown, [side for sides in cases.values() for side in sides])

    def test_an_assert_means_what_it_does_outside_tests(self) -> None:
        self.write("a.dog", """fn next(n: int) -> int { write(n); return n; }
            fn check() { assert(next(1) > next(2), str(next(3))); }
            fn main() { check(); }
            test "t" { try { check(); } catch e { print("|" + e.message); } }""")
        self.assertTrue(self.succeeds(self.dog("test")).startswith("123|3\nok "))
        self.assertNotIn("left:", self.dog("a.dog").stderr)

    def test_each_test_starts_afresh(self) -> None:
        self.write("a.dog", "var n = 0;" + 'test "t" { n += 1; assert(n == 1); }' * 2)
        self.assertIn("2 passed, 0 failed", self.succeeds(self.dog("test")))

    def test_a_limit_or_an_exit_fails_only_its_own_test(self) -> None:
        self.write("a.dog", """import os;
            test "spins" { while true {} }
            test "grows" { print([0; 10_000_000].len()); }
            test "exits" { os.exit(0); }
            test "passes" {}""")
        result = self.dog("test", "--max-steps", "50000000", "--max-memory", "8")
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stdout, "(?s)step budget.*memory limit.*os.exit.*1 passed, 3 failed")

    def test_ctrl_c_ends_the_whole_run(self) -> None:
        self.write("a.dog", 'import io; test "spins" { io.eprint("ready"); while true {} } test "later" {}')
        result = self.interrupted("test", "--tap")
        self.assertEqual(result.returncode, INTERRUPTED)
        self.assertRegex(result.stdout, r"Bail out! Interrupted\n\Z")
        self.assertNotIn("later", result.stdout)


class Finding(Case):
    def test_a_test_runs_once_however_it_is_reached(self) -> None:
        self.write("ai/path.dog", 'import ai.cost; pub fn f() {} test "path" {}')
        self.write("ai/cost.dog", "pub const STEP = 1;")
        self.write("ai/part.dog", "import supplied_by_the_host;")
        self.write("tests/game.dog", 'import ai.path; test "game" { path.f(); }')
        self.write(".hidden/a.dog", 'test "hidden" {}')
        self.assertEqual(self.succeeds(self.dog("test", ".", "ai", "tests/game.dog")),
                         "ok    ai/path.dog: path\nok    tests/game.dog: game\n\n2 passed, 0 failed\n")
        self.assertIn("1 passed", self.succeeds(self.dog("test", "tests")))

    def test_other_files_still_run_after_one_that_is_broken(self) -> None:
        self.write("a.dog", 'test "t" { missing(); }')
        self.write("b.dog", '\ufefftest "fails" {\r\n assert(false); }')
        result = self.dog("test")
        self.fails(result, COMPILE_ERROR, "a.dog:1:12: error")
        self.assertIn("0 passed, 1 failed, 1 file with errors", result.stdout)
        self.fails(self.dog("test", "absent.dog"), USAGE, "cannot read absent.dog")

    def test_an_empty_folder_says_so(self) -> None:
        self.assertEqual(self.succeeds(self.dog("test")), "no tests found\n")


class Tap(Case):
    def setUp(self) -> None:
        super().setUp()
        self.write("a.dog", r"""test "a \\# SKIP\nok 7" { write("x\rok 8\nBail out!\xFF"); throw Failure("\nok 9"); }
            test "好" {}""")

    def test_descriptions_and_output_stay_text(self) -> None:
        lines = self.dog("test", "--tap").stdout.splitlines()
        self.assertEqual([line for line in lines if not line.startswith("# ")],
                         ["TAP version 13", r"not ok 1 - a.dog: a \\\# SKIP ok 7", "ok 2 - a.dog: 好", "1..2"])

    @unittest.skipUnless(shutil.which("prove"), "needs Perl's prove")
    def test_prove_reads_it(self) -> None:
        output = run("prove", "--exec", f"{DOG} test --tap", "a.dog", cwd=self.folder).stdout
        self.assertIn("Tests: 2 Failed: 1", output)
        self.assertNotIn("Parse errors", output)


if __name__ == "__main__":
    unittest.main()
