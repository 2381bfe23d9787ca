"""Runs the examples in README.md and docs/, and checks that the pages leave nothing out.

A fenced block is treated according to the words after its opening fence:

  dog          a conformance case
  LANG NAME    saved as the file NAME, for the later blocks of the page to use
  c            if it has a main: compiled with libdog and run; `// prints:` comments give its output
  console      each line that starts with "$ " is run by sh, and must print the lines that follow
               it, where a line of just "..." stands for any lines
  prompt       a session at the prompt, which tests/cli/prompt_test.py types into a terminal
"""

import os
import re
import unittest
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from harness import BUILD, CC, COUNTS_LINES, DOG, ROOT, SANITISERS, Case, run, run_conformance

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
FENCE = re.compile(r"^```(?P<words>[^\n]*)\n(?P<text>.*?)^```$", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class Block:
    place: str
    words: list[str]
    text: str


def blocks_of(page: Path) -> Iterator[Block]:
    content = page.read_text(encoding="utf-8")
    for fence in FENCE.finditer(content):
        line = content.count("\n", 0, fence.start()) + 1
        yield Block(f"{page.stem}_line_{line}", fence["words"].split(), fence["text"])


class Examples(Case):
    def test_dog_blocks_do_what_their_comments_say(self) -> None:
        for page in PAGES:
            for block in blocks_of(page):
                if block.words == ["dog"]:
                    self.write(f"{block.place}.dog", block.text)
        self.succeeds(run_conformance(self.folder))

    def check_host(self, block: Block, folder: Path) -> None:
        source = self.write(f"{block.place}.c", block.text)
        host = source.with_suffix("")
        flags = [f"-fsanitize={SANITISERS}"] if SANITISERS else []
        flags += ["--coverage"] if COUNTS_LINES else []
        self.succeeds(run(CC, "-std=c11", "-Wall", "-Wextra", "-Wno-unused-parameter", "-Werror", *flags,
                          f"-I{ROOT}/include", source, BUILD / "libdog.a", "-lm", "-o", host))
        self.assertEqual(self.succeeds(run(host, cwd=folder)).splitlines(), re.findall("// prints: (.*)", block.text))

    def check_transcript(self, block: Block, folder: Path) -> None:
        path = {"PATH": f"{DOG.parent}{os.pathsep}{os.environ['PATH']}"}
        for exchange in re.split(r"^\$ ", block.text, flags=re.MULTILINE)[1:]:
            command, *lines = exchange.splitlines()
            output = run("sh", "-c", f"exec 2>&1; {command}", cwd=folder, env=path).stdout
            pattern = "".join(r"(?:.*\n)*" if line == "..." else re.escape(line) + "\n" for line in lines)
            self.assertTrue(re.fullmatch(pattern, output), f"{command} printed:\n{output}")

    def test_hosts_and_transcripts_print_what_the_pages_show(self) -> None:
        for page in PAGES:
            folder = self.folder / page.stem
            folder.mkdir()
            for block in blocks_of(page):
                with self.subTest(block.place):
                    if len(block.words) == 2:
                        self.write(f"{page.stem}/{block.words[1]}", block.text)
                    elif block.words == ["c"] and "int main(" in block.text:
                        self.check_host(block, folder)
                    elif block.words == ["console"]:
                        self.check_transcript(block, folder)


class Coverage(Case):
    def test_links_lead_to_files(self) -> None:
        for page in PAGES:
            prose = re.sub("`[^`\n]*`", "", FENCE.sub("", page.read_text(encoding="utf-8")))
            for target in re.findall(r"\]\(([^)#:]+)[)#]", prose):
                with self.subTest(page=page.name, target=target):
                    self.assertTrue((page.parent / target).exists())

    def test_the_readme_lists_every_page(self) -> None:
        readme = PAGES[0].read_text(encoding="utf-8")
        self.assertEqual([page.name for page in PAGES[1:] if str(page.relative_to(ROOT)) not in readme], [])

    def test_includes_point_as_the_architecture_says(self) -> None:
        page = (ROOT / "docs/architecture.md").read_text("utf-8")
        rows = re.findall(r"(?m)^\| `(\w+)/` \| [^|]+ \| ([^|]+) \|$", page)
        self.assertGreater(len(rows), 10)
        for folder, others in (row for row in rows if row[0] != "cli"):
            allowed = {folder, *re.findall(r"`(\w+)`", others)}
            for path in (path for path in (ROOT / folder).rglob("*") if path.is_file()):
                used = set(re.findall(r'#include "(\w+)/', path.read_text("utf-8")))
                self.assertLessEqual(used, allowed, path)

    def test_the_reference_has_every_function_of_the_header(self) -> None:
        pattern = re.compile(r"\b(dog_\w+)\(")
        declared = set(pattern.findall((ROOT / "include/dog.h").read_text()))
        self.assertEqual(declared - set(pattern.findall((ROOT / "docs/api.md").read_text())), set())

    def test_the_manuals_have_every_command_and_option(self) -> None:
        commands = re.findall(r"^  ([a-z]+)  ", self.succeeds(self.dog("--help")), re.MULTILINE)
        helps = "".join(self.succeeds(self.dog(command, "--help")) for command in commands)
        words = {*commands, *re.findall(r"--[a-z][a-z-]+", helps)}
        for manual in "docs/command.md", "cli/dog.1":
            text = (ROOT / manual).read_text(encoding="utf-8").replace(r"\-", "-")
            self.assertEqual({word for word in words if word not in text}, set(), manual)


if __name__ == "__main__":
    unittest.main()
