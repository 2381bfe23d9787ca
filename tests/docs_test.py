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
from pathlib import Path

from harness import BUILD, CC, COUNTS_LINES, DOG, ROOT, SANITISERS, Case, run, run_conformance
from manual import PAGES, README, Block, blocks_in, blocks_of, prose_of


def links_of(page: Path) -> list[tuple[str, str]]:
    """Gives the file and the anchor of each link within the project. Either may be empty."""
    without_code = re.sub("`[^`\n]*`", "", prose_of(page))
    return re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", without_code)


def anchors_of(page: Path) -> set[str]:
    """Gives the page's headings, as links spell them."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


class Examples(Case):
    def test_dog_blocks_do_what_their_comments_say(self) -> None:
        for block in blocks_in("dog"):
            self.write(f"{block.place}.dog", block.text)
        self.succeeds(run_conformance(self.folder))

    def check_host(self, block: Block, folder: Path) -> None:
        source = self.write(f"{block.place}.c", block.text)
        host = source.with_suffix("")
        flags = [f"-fsanitize={SANITISERS}"] if SANITISERS else []
        flags += ["--coverage"] if COUNTS_LINES else []
        self.succeeds(run(CC, "-std=c23", "-Wall", "-Wextra", "-Wno-unused-parameter", "-Werror", *flags,
                          f"-I{ROOT}/include", source, BUILD / "libdog.a", "-lm", "-o", host))
        self.assertEqual(self.succeeds(run(host, cwd=folder)).splitlines(), re.findall("// prints: (.*)", block.text))

    def check_transcript(self, block: Block, folder: Path) -> None:
        path = {"PATH": f"{DOG.parent}{os.pathsep}{os.environ['PATH']}"}
        before, *exchanges = re.split(r"^\$ ", block.text, flags=re.MULTILINE)
        self.assertEqual(before, "", "a transcript starts with a command")
        for exchange in exchanges:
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


class Completeness(Case):
    def test_links_lead_to_files_and_headings(self) -> None:
        links = [(page, *link) for page in PAGES for link in links_of(page)]
        self.assertTrue(links)
        for page, target, anchor in links:
            with self.subTest(page=page.name, target=target, anchor=anchor):
                path = page.parent / (target or page.name)
                self.assertTrue(path.exists())
                if anchor:
                    self.assertIn(anchor, anchors_of(path))

    def test_the_readme_lists_every_page(self) -> None:
        readme = README.read_text(encoding="utf-8")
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
        self.assertIn("dog_call", declared)
        self.assertEqual(declared - set(pattern.findall((ROOT / "docs/api.md").read_text())), set())

    def test_the_manuals_have_every_command_and_option(self) -> None:
        commands = self.commands()
        helps = "".join(self.succeeds(self.dog(command, "--help")) for command in commands)
        words = {*commands, *re.findall(r"--[a-z][a-z-]+", helps)}
        for manual in "docs/command.md", "cli/dog.1":
            text = (ROOT / manual).read_text(encoding="utf-8").replace(r"\-", "-")
            self.assertEqual({word for word in words if word not in text}, set(), manual)


if __name__ == "__main__":
    unittest.main()
