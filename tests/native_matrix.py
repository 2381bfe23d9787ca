#!/usr/bin/env python3
"""Runs the conformance cases as native code, plainly and under each stress of the collector.

GCC takes every case. Clang takes some areas, and so does unoptimised bytecode.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile

from harness import DOG, ROOT

SOME_AREAS = {"-O1": "blocks,coroutines,errors,props", "-O0": "blocks,records"}
WHOLE_RUN = "gcc", "-O1"
SKIPPED = 77  # the status that tests/Scripts.cmake gives CTest for a skipped test


def levels_for(compiler: str, wants_all: bool) -> list[str]:
    return list(SOME_AREAS) if wants_all or compiler == "gcc" else ["-O1"]


def passes(compiler: str, level: str, is_whole: bool) -> bool:
    areas = [] if is_whole else ["--only", SOME_AREAS[level]]
    statuses = []
    # The first run fills the cache for the others.
    with tempfile.TemporaryDirectory() as cache:
        for stress in "", "--gc-stress=full", "--gc-stress=incremental":
            print(compiler, level, stress, end=": ", flush=True)
            statuses.append(subprocess.call(
                [sys.executable, ROOT / "tests/conformance/run", f"--flags=--native {level} {stress}", *areas, DOG],
                env=os.environ | {"CC": compiler, "XDG_CACHE_HOME": cache}))
    return not any(statuses)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("compilers", nargs="*", default=["gcc", "clang-22"], metavar="COMPILER")
    parser.add_argument("--all", action="store_true", help="run every case in every way")
    options = parser.parse_args()
    if missing := [name for name in options.compilers if shutil.which(name) is None]:
        print(f"{missing[0]} is not installed")
        return SKIPPED
    results = [passes(compiler, level, is_whole=options.all or (compiler, level) == WHOLE_RUN)
               for compiler in options.compilers for level in levels_for(compiler, options.all)]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
