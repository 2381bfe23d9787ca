"""dog debug, with commands from a pipe and through a terminal."""

import unittest

from harness import LIMIT, ROOT, Case
from terminal import CTRL_C, UP, Terminal

FIGHT = (ROOT / "tests/editor/fight.dog").read_text(encoding="utf-8")


class Piped(Case):
    def replies(self, source: str, *commands: str, options: tuple[str, ...] = (), status: int = 0) -> list[str]:
        """Gives what each command printed. The collector is stressed, to show any value that is not rooted."""
        self.write("a.dog", source)
        result = self.dog("debug", "--gc-stress=full", *options, "a.dog", piped="\n".join(commands))
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        return [reply.partition("\n")[2].rstrip("\n") for reply in result.stdout.split("(dog) ")[1:]]

    def test_variables_last_through_their_scope_and_no_longer(self) -> None:
        source = """fn f(n: int) {
            let a = n + 1;
            { let gone = 2; }
            for i in 0..1 {
                let a = "inner";
                print();
            }
            print();
        }
        fn main() { f(1); }"""
        replies = self.replies(source, "b 6", "b 8", "c", "locals", "c", "locals")
        self.assertEqual(replies[3], 'n: int = 1\na: string = "inner"\ni: int = 0')
        self.assertEqual(replies[5], "n: int = 1\na: int = 2")

    def test_an_expression_sees_all_that_its_place_does(self) -> None:
        self.write("deep.dog", "pub struct Hidden { n: int = 4; }")
        self.write("near.dog", "import deep; pub fn make() -> deep.Hidden { return deep.Hidden(); }")
        source = """import near; import math;
        const TEN = 10;
        fn both() -> (int, string) { return 1, "a"; }
        fn main() {
            var count = 1;
            let hidden = near.make();
            let bump = fn() { count += 1; };
            bump();
        }"""
        replies = self.replies(source, "b 8", "c", "p hidden.n * TEN + count", "p both()", "p bump()", "p count",
                               "p [1, 2].map(fn(x) => x + count) // why", "x hidden", "p math.sqrt(4.0)",
                               'p for i in 0..count { write("${i}"); }')
        self.assertEqual(replies[2:], ["41", '1\n"a"', "", "2", "[3, 4]", "n: int = 4", "2.0", "01"])

    def test_a_failing_expression_leaves_the_script_as_it_was(self) -> None:
        source = "import os; fn spin() { while true {} } fn deep() { deep(); } fn main() -> int { return 7; }"
        replies = self.replies(source, "p spin()", "p 1 / 0", "p deep()", "p os.exit(1)", "p 1 +", "p nil",
                               "p 1; fn f() {} let _ = 2", "c", options=("--max-steps=50",), status=7)
        reasons = ["step budget is spent", "DivideByZero", "StackOverflow", "os.exit", "error: expected", "error: ",
                   "expected one expression"]
        for reply, words in zip(replies[:-1], reasons, strict=True):
            self.assertIn(words, reply)

    def test_statements_change_the_script(self) -> None:
        replies = self.replies(FIGHT, "b 26", "c", "p hero.hp = 100; round = 6;", "d 1", "b 27", "c", "n", "n")
        self.assertIn("7 99\n", replies[-1])

    def test_a_coroutine_that_an_expression_ends_is_no_longer_shown(self) -> None:
        replies = self.replies(FIGHT, "b 27", "c", "coroutines", "p effect.close()", "coroutine 1")
        self.assertEqual(replies[2], "> 0  main (a.dog:27)\n  1  poison (a.dog:18)")
        self.assertIn("no such call", replies[4])

    def test_a_condition_that_cannot_be_tested_pauses_and_says_why(self) -> None:
        replies = self.replies(FIGHT, "b 27 if round", "b 28 if lost", "c", "c")
        self.assertIn("breakpoint 1: the condition failed: it is not a bool", replies[2])
        self.assertIn("breakpoint 2: the condition failed: unknown name 'lost'", replies[3])

    def test_the_past_shows_old_values_and_returns_to_the_present(self) -> None:
        replies = self.replies(FIGHT, "b 30", "c", "b 9 if damage == 2", "back continue", "where", "locals",
                               "p round * 10 + damage", "p self.hp", "p main()", "c", "p round")
        self.assertTrue(replies[3].startswith("breakpoint 2\nearlier, in Unit.hit (a.dog:9)"))
        self.assertEqual(replies[4], "> 0  Unit.hit (a.dog:9)\n  1  poison (a.dog:17)\n  2  main (a.dog:26)")
        self.assertRegex(replies[5], "hp: 9.*\ndamage: int = 2")
        self.assertEqual(replies[6], "12")
        self.assertIn("too little of 'self'", replies[7])
        self.assertIn("cannot use functions", replies[8])
        self.assertTrue(replies[9].startswith("breakpoint 1\nin main (a.dog:30)"))
        self.assertEqual(replies[10], "3")

    def test_an_object_in_the_past_has_its_old_fields_whoever_changed_them(self) -> None:
        replies = self.replies(FIGHT, "b 30", "c", "b 27 if round == 1", "back continue", "p hero", "x hero",
                               "p hero.hp")
        self.assertEqual(replies[4], 'Unit(name: "英雄", hp: 7, bag: ...)')
        self.assertIn('hp: int = 7\nbag: [string: int] = ["rope": 1] (as it is now)', replies[5])
        self.assertEqual(replies[6], "7")

    def test_a_past_value_that_may_be_out_of_date_says_so(self) -> None:
        source = """fn main() {
            var n = 1; let list = [1]; let same = list;
            let change = fn() { n = 2; same.push(2); };
            change();
            print();
        }"""
        replies = self.replies(source, "b 6", "c", "back", "p n", "p list")
        self.assertEqual(replies[3:], ["1 (when last recorded)", "[1] (when last recorded)"])

    def test_going_back_retraces_each_step(self) -> None:
        for move in "step", "instruction":
            replies = self.replies(FIGHT, *[move] * 20, *[f"back {move}"] * 19)
            places = [reply[reply.index("in "):] for reply in replies]
            self.assertEqual(len(places), 39)
            self.assertEqual(places[20:], places[18::-1])

    def test_a_short_recording_ends_with_its_callers_still_known(self) -> None:
        source = "fn count() {\nfor i in 0..900 {}\nprint(); }\nfn main() { let n = 5;\ncount(); }"
        replies = self.replies(source, "b 3", "c", "back continue", "up", "locals", options=("--record-size=50",))
        self.assertTrue(replies[2].startswith("nothing earlier is recorded\nearlier, in count (a.dog:2)"))
        self.assertEqual(replies[4], "n: int = 5")

    def test_a_watch_hears_of_changes_and_not_of_other_stores(self) -> None:
        source = """props P { table bag: [string: int]; }
        var name = "a";
        fn main() { let p = P(); name = "a";
            name = "b";
            p.bag["k"] = 1;
        }"""
        replies = self.replies(source, "watch name", "watch P.bag", "c", "c")
        self.assertIn('name changes from "a" to "b" at a.dog:4', replies[2])
        self.assertIn('P.bag["k"] changes from nothing to 1 at a.dog:5', replies[3])

    def test_a_catch_pauses_at_its_kind_alone(self) -> None:
        source = """error Lost;
        fn main() {
            try { throw Failure("no"); } catch e {}
            try { throw Lost("yes"); } catch e {
                print(e);
            }
        }"""
        replies = self.replies(source, "catch Lost", "c", "n", "p e.message")
        self.assertTrue(replies[1].startswith("breakpoint 1: Lost: yes\nin main (a.dog:4)"))
        self.assertEqual(replies[3], '"yes"')

    def test_a_limit_pauses_with_the_variables_still_there(self) -> None:
        replies = self.replies("fn main() { let n = 3; while n > 0 {} }", "c", "p n", "p n + 1", "c",
                               options=("--max-steps=100",), status=LIMIT)
        self.assertIn("failure: the step budget is spent", replies[0])
        self.assertEqual(replies[1:3], ["3", "error: after a limit, only a variable or a field can be shown"])

    def test_mistakes_are_explained(self) -> None:
        mistakes = {"contineu": "did you mean 'continue'", "b nowhere": "no function 'nowhere'",
                    "b b.dog:1": "no file 'b.dog'", "watch hp": "no property", "catch Oops": "no kind of error",
                    "delete 1": "no breakpoint 1", "frame x": "takes a number", "down": "no such call",
                    "print": "takes CODE", "next 2": "takes nothing", "back quit": "'back' takes"}
        for reply, words in zip(self.replies(FIGHT, *mistakes), mistakes.values(), strict=True):
            self.assertIn(words, reply)


class Typed(Case):
    def debugger(self, source: str) -> Terminal:
        self.write("a.dog", source)
        return Terminal(self, r"\(dog\) ", "debug", "a.dog")

    def test_lines_are_completed_recalled_and_repeated(self) -> None:
        terminal = self.debugger(FIGHT)
        self.assertIn("a.dog:23", terminal.type("nex\t\r"))
        self.assertIn("a.dog:24", terminal.type("\r"))
        self.assertEqual(terminal.enter('p hero.name == "英雄"'), ["true"])
        self.assertEqual(terminal.enter(UP), ["true"])
        terminal.leave()

    def test_ctrl_c_pauses_the_script(self) -> None:
        terminal = self.debugger('fn main() { print("go" + "ing");\n    while true {} }')
        terminal.type("c\r", until="going")
        self.assertIn("in main", terminal.type(CTRL_C))
        terminal.leave("quit\r")


if __name__ == "__main__":
    unittest.main()
