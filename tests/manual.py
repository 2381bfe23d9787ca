"""The pages of the manual, and the fenced blocks in them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from harness import ROOT, files

README = ROOT / "README.md"
PAGES = [README, *files("docs/**/*.md")]
FENCE = re.compile(r"^```(?P<words>[^\n]*)\n(?P<text>.*?)^```$", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class Block:
    place: str
    words: list[str]  # those after the opening fence
    text: str


def blocks_of(page: Path) -> Iterator[Block]:
    content = page.read_text(encoding="utf-8")
    for fence in FENCE.finditer(content):
        line = content.count("\n", 0, fence.start()) + 1
        yield Block(f"{page.stem}_line_{line}", fence["words"].split(), fence["text"])


def blocks_in(language: str) -> list[Block]:
    """Gives every page's blocks that are marked with just this word, of which there must be some."""
    blocks = [block for page in PAGES for block in blocks_of(page) if block.words == [language]]
    assert blocks, f"the manual has no '{language}' block"
    return blocks


def prose_of(page: Path) -> str:
    return FENCE.sub("", page.read_text(encoding="utf-8"))
