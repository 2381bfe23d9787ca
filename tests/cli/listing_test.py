"""Listings against the reviewed copies in tests/listings.

After a change that is meant, run `dog list -O0 NAME.dog > NAME.txt` there and read the difference.
"""

import unittest

from harness import ROOT, Case

LISTINGS = ROOT / "tests/listings"


class Listings(Case):
    maxDiff = None

    def test_a_source_and_its_module_list_as_reviewed(self) -> None:
        for source in sorted(LISTINGS.glob("*.dog")):
            with self.subTest(source.name):
                expected = source.with_suffix(".txt").read_text(encoding="utf-8")
                self.assertEqual(self.succeeds(self.dog("list", "-O0", source)), expected)
                self.succeeds(self.dog("build", "-O0", source, "-o", "built.dogc"))
                self.assertEqual(self.succeeds(self.dog("list", "built.dogc")), expected)

    def test_the_optimiser_keeps_each_first_level_sum(self) -> None:
        listing = self.succeeds(self.dog("list", LISTINGS / "places.dog"))
        for number in "int", "double", "int128":
            for places in "rrr", "orr", "aaa":
                self.assertIn(f" add.{number}.{places} ", listing)


if __name__ == "__main__":
    unittest.main()
