"""The dog command on a pseudo-terminal, for the tests of the prompt and the debugger."""

import os
import pty
import re
import select
from pathlib import Path

from harness import DOG, TIMEOUT_SECONDS, Case, heed_ctrl_c

CTRL_C, CTRL_D, UP = "\x03", "\x04", "\x1b[A"


class Terminal:
    """The case's folder is the command's working folder and its home. `prompt` is a pattern."""

    def __init__(self, case: Case, prompt: str, *words: str) -> None:
        self.prompt = prompt
        self.process, self.descriptor = pty.fork()
        if self.process == 0:
            os.chdir(case.folder)
            heed_ctrl_c()
            os.execve(DOG, (DOG, *words), {"HOME": str(case.folder), "TERM": "xterm", "NO_COLOR": "1"})
        case.addCleanup(os.close, self.descriptor)
        self.type("")

    def type(self, keys: str, until: str | None = None) -> str:
        """Gives what the screen shows from the keys up to the pattern, or else up to the next prompt."""
        os.write(self.descriptor, keys.encode())
        screen = b""
        while not re.search(until or rf"\n{self.prompt}\Z", screen.decode(errors="replace")):
            assert select.select([self.descriptor], [], [], TIMEOUT_SECONDS)[0], screen
            screen += os.read(self.descriptor, 4096)
        return screen.decode().replace("\r", "")

    def enter(self, keys: str) -> list[str]:
        """Gives the lines between the echo and the next prompt."""
        return self.type(keys + "\n").split("\n")[1:-1]

    def wait_until_blocked(self) -> None:
        """A signal only cuts short a read that has begun."""
        while Path(f"/proc/{self.process}/stat").read_text().rpartition(") ")[2][0] not in "SZ":
            os.sched_yield()

    def leave(self, keys: str = CTRL_D) -> None:
        """The command must end with status 0."""
        self.type(keys, until="\n")
        status = os.waitstatus_to_exitcode(os.waitpid(self.process, 0)[1])
        assert status == 0, f"the command ended with status {status}"
