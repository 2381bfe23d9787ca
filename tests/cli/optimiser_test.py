"""Random programs print the same, traces included, with the optimiser and without it."""

import os
import unittest

import random_program
from harness import Case

# Set DOG_RANDOM_PROGRAMS for a longer search.
PROGRAMS = int(os.environ.get("DOG_RANDOM_PROGRAMS", "200"))


class RandomPrograms(Case):
    def test_optimising_changes_no_output(self) -> None:
        for seed in range(PROGRAMS):
            with self.subTest(seed=seed):
                path = self.write("random.dog", random_program.write(seed))
                plain = self.succeeds(self.dog("run", "-O0", path))
                self.assertNotEqual(plain, "")
                self.assertEqual(self.succeeds(self.dog("run", path)), plain)


if __name__ == "__main__":
    unittest.main()
