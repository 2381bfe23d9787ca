"""The VM's expanded code, and the machine code of its handlers."""

import random
import re
import unittest

from harness import COUNTS_LINES, DOG, SANITISERS, Case, run

INT_MIN, INT_MAX = -2**63, 2**63 - 1


class Runner(Case):
    @unittest.skipIf(SANITISERS or COUNTS_LINES, "the handlers return to a plain loop")
    def test_every_handler_ends_with_a_jump(self) -> None:
        # One that returned would have called the next handler, and so would use up the C stack.
        disassembly = self.succeeds(run("objdump", "-d", "--no-show-raw-insn", DOG))
        functions = dict(re.findall(r"^\w+ <([\w.]+)>:\n(.*?)\n\n", disassembly, re.M | re.S))
        handlers = [name for name in functions if re.search(r"^dog_slow_(?!fail)|_[rxkjbon][rxykon][rxykfn]$", name)]
        handlers = [name for name in handlers if not name.startswith("dog_") or name.startswith("dog_slow_")]
        self.assertGreater(len(handlers), 500)
        self.assertEqual([name for name in handlers if re.search(r"\tretq?\b", functions[name])], [])

    def test_division_by_a_constant_is_exact(self) -> None:
        chance = random.Random(1)
        edges = [2**bits + step for bits in range(1, 63) for step in (-1, 0, 1)]
        divisors = [*edges, INT_MAX, -2, -7, *(chance.randrange(2, 2**31) for _ in range(60))]
        lines, expected = [], []
        for divisor in divisors:
            near = [chance.randrange(INT_MIN, INT_MAX) // divisor * divisor + step for step in (-1, 0, 1)]
            values = [0, 1, -1, divisor, -divisor, INT_MIN, INT_MAX, *(n for n in near if INT_MIN <= n <= INT_MAX)]
            lines.append(f"for n in {values} {{ print(n / {divisor}, n % {divisor}); }}")
            for value in values:
                quotient = abs(value) // abs(divisor) * (1 if (value < 0) == (divisor < 0) else -1)
                expected.append(f"{quotient} {value - quotient * divisor}")
        source = self.write("divide.dog", "fn main() {\n" + "\n".join(lines) + "\n}\n")
        self.assertEqual(self.succeeds(self.dog("run", source)).splitlines(), expected)

    def steps(self, source: str) -> list[str]:
        listing = self.succeeds(self.dog("list", "--expanded", self.write("steps.dog", source)))
        return re.findall(r"^ +\d+ [ +] (\S+)", listing, re.M)

    def test_temporaries_stay_in_accumulators(self) -> None:
        source = "pub fn dot(a: double, b: double, c: double, d: double) -> double { return a * b + c * d; }"
        self.assertEqual(self.steps(source), ["mul_double.xrr", "mul_double.xrr", "add_double.xxy", "leave_double.nxn"])

    def test_a_comparison_and_its_jump_are_one_step(self) -> None:
        source = "pub fn check(n: int) { if n * 3 < 10 { print(); } }"
        self.assertEqual(self.steps(source)[:2], ["mul_int.xrk", "if_ge_int.jxk"])

    def test_a_short_loop_keeps_its_sum_in_a_register(self) -> None:
        source = "pub fn sum(all: [double]) -> double { var s = 0.0; for x in all { s += x; } return s; }"
        self.assertIn("recall_double_0.xnn", self.steps(source))


if __name__ == "__main__":
    unittest.main()
