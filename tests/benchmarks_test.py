"""Each benchmark, at its small size, prints what its .out file holds."""

import csv
import unittest

from harness import ROOT, Case

BENCH = ROOT / "bench"


class Benchmarks(Case):
    def test_small_sizes_give_the_recorded_output(self) -> None:
        rows = csv.DictReader((BENCH / "sizes.tsv").read_text().splitlines(), delimiter="\t")
        sizes = {row["name"]: row["small"] for row in rows}
        self.assertEqual(set(sizes), {path.stem for path in BENCH.glob("*.dog")})
        for name, size in sizes.items():
            for level in "-O0", "-O1":
                with self.subTest(name=name, level=level):
                    output = self.succeeds(self.dog("run", level, BENCH / f"{name}.dog", size))
                    self.assertEqual(output, (BENCH / f"{name}.out").read_text())


if __name__ == "__main__":
    unittest.main()
