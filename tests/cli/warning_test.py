"""Warnings: what earns one, what does not, and which commands show them."""

import re
import unittest

from harness import COMPILE_ERROR, Case, files
from manual import blocks_in

SLIP = "fn main() { let unused = 1; }\n"


class Warnings(Case):
    def warnings(self, source: str, command: str = "check") -> list[str]:
        """Gives "LINE: message" for each warning about a source that compiles."""
        result = self.dog(command, self.write("case.dog", source))
        self.assertEqual(result.returncode, 0, result.stderr)
        return [f"{line}: {text}" for line, text in re.findall(r":(\d+):\d+: warning: (.*)", result.stderr)]

    def test_each_kind_of_unused_name_is_reported(self) -> None:
        self.assertEqual(self.warnings("""import math;
            var score = 0;
            fn f(maybe: int?) {
                let a = 1;
                var b = 1; b = 2; b += 1;
                const C = 3;
                fn helper() {}
                if let v = maybe {}
                inject retries: int;
            }"""), [
            "1: the import 'math' is never used",
            "2: the variable 'score' is never used",
            "4: the variable 'a' is never used",
            "5: the variable 'b' is assigned but never read",
            "6: the constant 'C' is never used",
            "7: the function 'helper' is never used",
            "8: the variable 'v' is never used",
            "9: the variable 'retries' is never used",
        ])

    def test_some_names_may_go_unused(self) -> None:
        self.assertEqual(self.warnings("""import math as _math;
            pub var score = 0;
            const LIMIT = 3;
            fn f(parameter: int) -> (output: int) {
                let _kept = 1;
                for i in 0..2 {}
                try { output = 1; } catch e {}
            }"""), [])

    def test_every_kind_of_use_counts(self) -> None:
        self.assertEqual(self.warnings("""import random;
            var turn = 0;
            on turn(old) {}
            fn f(generator: random.Generator) -> fn() -> int {
                let inserted, stored, captured = 1, [0], 2;
                print("${inserted}");
                stored[0] = 1;
                return fn() => captured;
            }"""), [])

    def test_a_closure_in_an_initialiser_is_warned_about_once(self) -> None:
        self.assertEqual(self.warnings("pub let f = fn() { let a = later; let b = 1; print(b); };\nlet later = [1];"),
                         ["1: the variable 'a' is never used"])

    def test_a_use_in_a_test_counts_even_when_tests_are_left_out(self) -> None:
        for command in "check", "build":
            self.assertEqual(self.warnings('import math;\ntest "pi" { assert(math.PI > 3); }', command), [])

    def test_unreachable_code_is_reported_once_at_its_start(self) -> None:
        self.assertEqual(self.warnings("""fn f(c: bool) {
                while c { break; print(1); }
                if c { return; } else { throw Failure("no"); }
                print(2);
                return;
                print(3);
            }"""), ["2: this code is unreachable", "4: this code is unreachable"])

    def test_labels_and_out_of_line_code_may_follow_a_jump(self) -> None:
        self.assertEqual(self.warnings("fn f() { gosub work then done; done: return; block work {} }"), [])

    def test_out_of_line_code_that_nothing_enters_is_reported(self) -> None:
        self.assertEqual(self.warnings("""fn f() {
                block work {}
                interrupt audit {}
                archived { again: goto again; }
            }
            fn g() yields { interrupt audit {} }"""), [
            "2: nothing enters the block 'work'",
            "3: nothing enters the interrupt 'audit'",
            "4: nothing enters this 'archived' segment",
        ])

    def test_imported_files_are_warned_about(self) -> None:
        self.write("tricks.dog", "pub fn sit() {\n let treat = 1; }")
        self.assertEqual(self.warnings("import tricks; fn f() { tricks.sit(); }"),
                         ["2: the variable 'treat' is never used"])

    def test_check_and_build_show_them_and_run_does_not(self) -> None:
        shown = [len(self.warnings(SLIP, command)) for command in ("check", "build", "run", "list")]
        self.assertEqual(shown, [1, 1, 0, 0])

    def test_an_error_is_always_the_first_line(self) -> None:
        slip = self.write("slip.dog", SLIP)
        fault = self.write("fault.dog", "import slip;\n" + SLIP + "fn f() { missing(); }\n")
        for command in ["check", str(slip)], ["build"]:
            result = self.dog(*command, fault)
            self.assertEqual(result.returncode, COMPILE_ERROR)
            self.assertRegex(result.stderr.splitlines()[0], r"fault.dog:3:\d+: error: ")

    def test_the_examples_and_the_manual_have_none(self) -> None:
        sources = files("examples/**/*.dog")
        sources += [self.write(f"{block.place}.dog", block.text) for block in blocks_in("dog")]
        # Some blocks show errors, so it is the last file's warning that proves that all were checked.
        self.write("slip.dog", SLIP)
        errors = self.dog("check", *sources, "slip.dog").stderr
        self.assertEqual(re.findall(r"(.*):\d+:\d+: warning: ", errors), ["slip.dog"])


if __name__ == "__main__":
    unittest.main()
