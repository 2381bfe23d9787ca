"""dog diff: what counts as a difference between two programs, and how briefly it is told."""

import random
import re
import unittest

from harness import COMPILE_ERROR, USAGE, Case, files

LOOP = """pub fn total(items: [int]) -> (sum: int) {
    for item in items {
        if item < 0 { break; }
        sum += item;
    }
}
"""


def fewest_edits(old: list[int], new: list[int]) -> int:
    """Counts the items outside a longest common subsequence, by the textbook's table."""
    common = [0] * (len(new) + 1)
    for item in old:
        above = common[:]
        for at, other in enumerate(new):
            common[at + 1] = above[at] + 1 if item == other else max(above[at + 1], common[at])
    return len(old) + len(new) - 2 * common[-1]


class Differences(Case):
    def diff(self, old: str, new: str, *options: str) -> str:
        result = self.dog("diff", *options, self.write("old.dog", old), self.write("new.dog", new))
        self.assertEqual(result.returncode, 1 if result.stdout else 0, result.stderr)
        return result.stdout

    def changes(self, old: str, new: str) -> list[str]:
        """The sign and the code of each instruction that differs."""
        rows = re.findall(r"^([-+]) +\d+ +([^;\n]*)", self.diff(old, new, "-O0"), re.MULTILINE)
        return [f"{sign}{code.strip()}" for sign, code in rows]

    def test_a_source_equals_its_module_and_a_renamed_copy(self) -> None:
        for source in files("examples/*.dog"):
            with self.subTest(source.name):
                copy = self.write("copy.dog", "\n\n" + source.read_text(encoding="utf-8"))
                self.succeeds(self.dog("build", "--strip", copy))
                self.assertEqual(self.succeeds(self.dog("diff", source, "copy.dogc")), "")

    def test_the_order_of_functions_and_the_names_of_variables_do_not_count(self) -> None:
        first, second = (f"pub fn {name}() -> fn() -> int {{ return fn() => {n}; }}\n" for n, name in enumerate("ab"))
        self.assertEqual(self.diff(first + LOOP + second, second + LOOP.replace("item ", "each ").replace(
            "item;", "each;") + first), "")

    def test_an_insertion_does_not_disturb_the_jumps_after_it(self) -> None:
        longer = LOOP.replace("    for", "    if items.len() > 9 { print(1); }\n    for")
        self.assertEqual({change[0] for change in self.changes(LOOP, longer)}, {"+"})

    def test_a_jump_that_leads_elsewhere_is_a_change(self) -> None:
        self.assertRegex(self.diff(LOOP, LOOP.replace("break", "continue"), "-O0"), r"\n-.* L\d.*\n(.*\n)*\+.* L\d")

    def test_a_call_that_leaves_a_try_is_a_change(self) -> None:
        old = "pub fn f(g: fn()) { g(); try { g(); } catch e { print(1); } }"
        new = "pub fn f(g: fn()) { try { g(); g(); } catch e { print(1); } }"
        self.assertRegex(self.diff(old, new, "-O0"), r"\n\+.*errors go to")

    def test_what_a_listing_shortens_or_leaves_out_still_counts(self) -> None:
        for pattern in ('pub fn f() { print("' + "x" * 500 + '@"); }',
                        "pub fn f() yields { yield; interrupt @ { print(1); } }",
                        "pub enum Way { North, @ }", "pub props P { @: int; }", "pub var @ = 1;", "extern fn @();"):
            with self.subTest(pattern[:40]):
                self.assertNotEqual(self.diff(pattern.replace("@", "a"), pattern.replace("@", "b")), "")

    def test_added_removed_and_retyped_functions_are_named(self) -> None:
        text = self.diff("pub fn gone() {} pub fn kept(a: int) {}", "pub fn kept(a: bool) {} pub fn fresh() {}")
        self.assertEqual(re.findall(r"^ *[a-z].*", text, re.MULTILINE), [
            "removed pub fn gone()", "changed pub fn kept(a: bool)", "    was pub fn kept(a: int)",
            "added pub fn fresh()"])

    def test_a_file_that_cannot_be_compared_is_not_a_difference(self) -> None:
        self.fails(self.dog("diff", self.write("good.dog", LOOP), "absent.dog"), USAGE, "cannot read absent.dog")
        self.fails(self.dog("diff", self.write("bad.dog", "fn ("), "good.dog"), COMPILE_ERROR, "error")

    def printing(self, old: list[int], new: list[int]) -> list[str]:
        def program(numbers: list[int]) -> str:
            return "pub fn f() {\n" + "".join(f"print({number});\n" for number in numbers) + "}"
        return self.changes(program(old), program(new))

    def test_a_small_difference_is_the_shortest(self) -> None:
        chance = random.Random(1)
        for _ in range(40):
            old, new = (chance.choices(range(3), k=chance.randrange(20)) for _ in range(2))
            self.assertEqual(len(self.printing(old, new)), fewest_edits(old, new), (old, new))

    def test_large_functions_keep_in_step(self) -> None:
        old = list(range(20_000))
        new = old[:5_000] + [-1] * 2_000 + [number for number in old[5_000:] if number % 10]
        self.assertEqual(len(self.printing(old, new)), 2_000 + 1_500)
        repeating = [number % 7 for number in old]
        self.assertEqual(len(self.printing(repeating, [n for at, n in enumerate(repeating) if at % 20])), 1_000)


if __name__ == "__main__":
    unittest.main()
