"""The benchmarks compute the right results. Nothing here is timed."""

import csv
import unittest

from harness import ROOT, SANITISERS, Case, files, run

BENCH = ROOT / "bench"
ROWS = list(csv.DictReader((BENCH / "sizes.tsv").read_text().splitlines(), delimiter="\t"))


class Benchmarks(Case):
    def test_every_benchmark_has_sizes(self) -> None:
        self.assertEqual({row["name"] for row in ROWS}, {path.stem for path in files("bench/*.dog")})

    def test_small_sizes_agree_with_the_lua_twins(self) -> None:
        for row in ROWS:
            stem = BENCH / row["name"]
            expected = self.succeeds(run("lua5.4", f"{stem}.lua", row["small"]))
            for way in "-O0", "-O1", "--native":
                with self.subTest(row["name"], way=way):
                    self.assertEqual(self.succeeds(self.dog(way, f"{stem}.dog", row["small"])), expected)

    @unittest.skipIf(SANITISERS, "too slow under a sanitiser")
    def test_full_sizes_give_the_recorded_output(self) -> None:
        for row in ROWS:
            stem = BENCH / row["name"]
            with self.subTest(row["name"]):
                output = self.succeeds(self.dog(f"{stem}.dog", row["full"]))
                self.assertEqual(output, stem.with_suffix(".out").read_text())

    @unittest.skipIf(SANITISERS, "too slow under a sanitiser")
    def test_the_optimiser_changes_no_training_programs_output(self) -> None:
        for path in files("bench/training/*.dog"):
            with self.subTest(path.stem):
                self.assertEqual(self.succeeds(self.dog(path)), self.succeeds(self.dog("-O0", path)))


if __name__ == "__main__":
    unittest.main()
