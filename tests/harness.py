"""What the Python tests share: the dog under test, and a case that works in a folder of its own."""

import os
import re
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

# The exit statuses of docs/command.md.
THROWN, USAGE, COMPILE_ERROR, REFUSED, LIMIT, INTERRUPTED = 1, 2, 3, 4, 5, 130

HELLO = 'fn main() { print("woof"); }\n'

Result = subprocess.CompletedProcess[str]


def run(*command: str | Path, cwd: Path | None = None, env: dict[str, str] | None = None,
        piped: str | None = None) -> Result:
    """Runs a command, adding `env` to the environment. Its only input is what is `piped`."""
    return subprocess.run(command, cwd=cwd, env=os.environ | (env or {}), input=piped,
                          stdin=subprocess.DEVNULL if piped is None else None, capture_output=True,
                          encoding="utf-8", errors="replace", timeout=TIMEOUT_SECONDS)


def files(pattern: str) -> list[Path]:
    """Gives the project's files that match. There must be some, so that a loop over them checks something."""
    paths = sorted(ROOT.glob(pattern))
    assert paths, f"no file matches {pattern}"
    return paths


def heed_ctrl_c() -> None:
    """For a child process: it would ignore Ctrl-C if a shell had started the tests in the background."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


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

    def dog(self, *words: str | Path, piped: str | None = None) -> Result:
        return run(DOG, *words, cwd=self.folder, piped=piped)

    def interrupted(self, *words: str) -> Result:
        """Runs dog, and presses Ctrl-C once its script has written the line "ready" to standard error."""
        with subprocess.Popen([DOG, *words], cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                              env=os.environ | {"XDG_CACHE_HOME": str(self.folder)}, encoding="utf-8",
                              preexec_fn=heed_ctrl_c) as child:
            try:
                assert child.stderr is not None
                self.assertEqual(child.stderr.readline(), "ready\n")
                child.send_signal(signal.SIGINT)
                output, errors = child.communicate(timeout=TIMEOUT_SECONDS)
            finally:
                child.kill()
        return subprocess.CompletedProcess(child.args, child.returncode, output, errors)

    def commands(self) -> list[str]:
        """Gives the subcommands that `dog --help` lists."""
        commands = re.findall(r"^  ([a-z]+)  ", self.succeeds(self.dog("--help")), re.MULTILINE)
        self.assertLessEqual({"run", "build", "check", "list"}, set(commands))
        return commands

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
        self.write("a.dog", 'import io;\nfn main() { io.eprint("ready");\nwhile true {} }')
        self.fails(self.interrupted(*options, "a.dog"), INTERRUPTED, r"interrupted\n  at main \(a.dog:[23]\)")
