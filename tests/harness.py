"""What the Python tests share: the dog under test, and a case that works in a folder of its own."""

import os
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("DOG_BUILD", ROOT / "build")).resolve()
DOG = Path(os.environ.get("DOG", BUILD / "dog")).resolve()
CC = os.environ.get("CC", "cc")
SANITISERS = os.environ.get("DOG_SANITIZE", "")
COUNTS_LINES = os.environ.get("DOG_COVERAGE") == "1"
TIMEOUT_SECONDS = 600

Result = subprocess.CompletedProcess[str]


def run(*command: str | Path, cwd: Path | None = None, env: dict[str, str] | None = None) -> Result:
    """Runs a command with no input, adding `env` to the environment."""
    return subprocess.run(command, cwd=cwd, env=os.environ | (env or {}), stdin=subprocess.DEVNULL,
                          capture_output=True, encoding="utf-8", errors="replace", timeout=TIMEOUT_SECONDS)


def run_conformance(folder: Path, *options: str) -> Result:
    """Runs each .dog file in the folder as a conformance case."""
    return run(sys.executable, ROOT / "tests/conformance/run", "--dir", folder, *options, DOG)


class Case(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write(self, name: str, content: str | bytes) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def dog(self, *words: str | Path) -> Result:
        return run(DOG, *words, cwd=self.folder)

    def succeeds(self, result: Result) -> str:
        """Gives the standard output of a command that must have ended with status 0."""
        self.assertEqual(result.returncode, 0, f"{result.args}\n{result.stdout}{result.stderr}")
        return result.stdout

    def fails(self, result: Result, status: int, message: str) -> None:
        """`message` is a pattern for some of standard error."""
        self.assertEqual(result.returncode, status, result.stderr)
        self.assertRegex(result.stderr, message)

    def ctrl_c_stops_a_loop(self, *options: str) -> None:
        """Checks that `dog`, with these options, says where an endless loop was when it is interrupted."""
        script = self.write("a.dog", 'import io;\nfn main() { io.eprint("ready");\nwhile true {} }')
        with subprocess.Popen([DOG, *options, script], stderr=subprocess.PIPE, text=True,
                              env=os.environ | {"XDG_CACHE_HOME": str(self.folder)},
                              preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as child:
            assert child.stderr is not None
            self.assertEqual(child.stderr.readline(), "ready\n")
            child.send_signal(signal.SIGINT)
            self.assertRegex(child.stderr.read(), r"interrupted\n  at main \(.*a.dog:[23]\)")
            self.assertEqual(child.wait(), 130)
