"""Runs examples/*.dog as conformance cases, passing on its own arguments to the runner."""

import shutil
import sys
import tempfile
from pathlib import Path

from harness import files, run_conformance


def main() -> int:
    # The scripts in examples/embed need their hosts, so only the top folder is copied.
    with tempfile.TemporaryDirectory() as folder:
        for example in files("examples/*.dog"):
            shutil.copy(example, folder)
        result = run_conformance(Path(folder), *sys.argv[1:])
    print(result.stdout + result.stderr, end="")
    return result.returncode


if __name__ == "__main__":
    sys.exit(main())
