"""dog profile: its tables and its folded stacks. Nothing here depends on how long anything takes."""

import re
import unittest

from harness import LIMIT, USAGE, Case

SOURCE = """class Bone { weight: int; }
fn dig(count: int) -> [Bone?] {
    let found: [Bone?] = [nil];
    for i in 0..count {
        found[0] = Bone(i);
    }
    return found;
}
fn fib(n: int) -> int { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
fn numbers() yields int { for i in 0..20000 { yield i * i % 7; } }
fn sum() -> int { var total = 0; for n in spawn numbers() { total += n; } return total; }
fn main() -> int {
    dig(50000);
    let order = [3, 1, 2];
    order.sort(fn(a: int, b: int) -> bool { return a + fib(15) < b + fib(15); });
    print(sum());
    return 7;
}
"""


class Profile(Case):
    def stacks(self, source: str, *options: str) -> list[str]:
        self.write("a.dog", source)
        self.dog("profile", *options, "--folded", "a.folded", "a.dog")
        lines = (self.folder / "a.folded").read_text().splitlines()
        self.assertEqual([line for line in lines if not re.fullmatch(r"\S.* [1-9]\d*", line)], [])
        return [re.sub(r" \(a.dog:\d+\)| \d+$", "", line) for line in lines]

    def test_the_script_keeps_its_output_and_status(self) -> None:
        self.write("a.dog", SOURCE)
        result = self.dog("profile", "a.dog")
        self.assertEqual((result.returncode, result.stdout), (7, self.dog("a.dog").stdout))
        self.assertRegex(result.stderr, r"100\.0  main \(a.dog:12\)\n")
        self.assertRegex(result.stderr, r"\d  a.dog:9  fn fib\(n: int\)")

    def test_allocations_are_exact(self) -> None:
        self.write("a.dog", SOURCE)
        for options in (), ("-O0",), ("--gc-stress=incremental",):
            self.assertEqual(self.dog("profile", *options, "-o", "a.txt", "a.dog").stderr, "")
            self.assertRegex((self.folder / "a.txt").read_text(), r" 800000 +50000  a.dog:5  found\[0\] = Bone\(i\);")

    def test_stacks_pass_through_inlined_calls_callbacks_and_resumes(self) -> None:
        for level in "-O0", "-O1":
            stacks = self.stacks(SOURCE, level)
            self.assertIn("main;dig", stacks)
            self.assertIn("main;sum;numbers", stacks)
            self.assertTrue(any(stack.startswith("main;Array.sort;<closure>;fib;fib") for stack in stacks), stacks)

    def test_deep_recursion_is_folded_back(self) -> None:
        stacks = self.stacks("fn dive(n: int) -> int { return dive(n + 1) + 1; }\nfn main() { print(dive(0)); }")
        self.assertIn(max(stack.count(";") for stack in stacks), range(60, 65))

    def test_a_script_that_meets_a_limit_still_has_a_profile(self) -> None:
        self.write("a.dog", "fn main() { var n = 0; while true { n += 1; } }")
        self.fails(self.dog("profile", "--max-steps", "100000", "a.dog"), LIMIT, r"(?s)step budget.*100\.0  main ")

    def test_it_writes_over_no_script(self) -> None:
        script = self.write("a.dog", SOURCE)
        self.fails(self.dog("profile", "--folded", "a.dog", "a.dog"), USAGE, "name of a script")
        self.assertEqual(script.read_text(), SOURCE)


if __name__ == "__main__":
    unittest.main()
