"""Writes one run of scripts/bench into docs/performance.md, as a table and a chart."""

import re
from pathlib import Path
from statistics import geometric_mean

DOCS = Path(__file__).resolve().parent.parent / "docs"
TITLES = {
    "dog": "Dog VM", "luajit-joff": "LuaJIT -joff", "lua5.4": "Lua 5.4",
    "dog-native": "Dog native", "luajit": "LuaJIT", "c": "C",
}
# Each is a title, an engine, and the engine that it is measured against.
RATIOS = [
    ("VM ÷ -joff", "dog", "luajit-joff"),
    ("native ÷ LuaJIT", "dog-native", "luajit"),
    ("native ÷ C", "dog-native", "c"),
]

Seconds = dict[str, dict[str, float]]  # by benchmark, and then by engine


def speeds(seconds: Seconds, engine: str, other: str) -> list[float]:
    return [times[other] / times[engine] for times in seconds.values() if engine in times and other in times]


def row(title: str, times: list[str], seconds: Seconds, pattern: str) -> str:
    columns = (speeds(seconds, engine, other) for _, engine, other in RATIOS)
    ratios = [pattern.format(geometric_mean(column)) if column else "" for column in columns]
    return "| " + " | ".join([title, *times, *ratios]) + " |\n"


def table(groups: dict[str, Seconds]) -> str:
    titles = [*TITLES.values(), *(title for title, _, _ in RATIOS)]
    text = f"| Benchmark | {' | '.join(titles)} |\n|---|{'--:|' * len(titles)}\n"
    for group, seconds in groups.items():
        for name, times in seconds.items():
            cells = [f"{times[engine]:.3f}" if engine in times else "" for engine in TITLES]
            text += row(name, cells, {name: times}, "{:.2f}")
        text += row(f"**{group}, geometric mean**", [""] * len(TITLES), seconds, "**{:.2f}**")
    return text


def chart(group: str, seconds: Seconds) -> str:
    left, length, line = 120, 440, 30
    means = {engine: geometric_mean(speeds(seconds, engine, "luajit-joff")) for engine in TITLES}
    height = line * (len(means) + 1) + 20
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="640" height="{height}" font-family="sans-serif" '
        'font-size="14">',
        '<rect width="100%" height="100%" fill="white"/>',
        f'<text x="10" y="24">Speed on the {len(seconds)} {group}, with LuaJIT\'s interpreter as 1</text>',
    ]
    for place, (engine, mean) in enumerate(sorted(means.items(), key=lambda item: item[1]), 1):
        top, width = line * place + 12, round(length * mean / max(means.values()))
        colour = "#c8651b" if engine.startswith("dog") else "#9aa5b1"
        parts += [
            f'<text x="{left - 10}" y="{top + 16}" text-anchor="end">{TITLES[engine]}</text>',
            f'<rect x="{left}" y="{top}" width="{width}" height="22" fill="{colour}"/>',
            f'<text x="{left + width + 8}" y="{top + 16}">{mean:.1f}</text>',
        ]
    return "\n".join([*parts, "</svg>\n"])


def publish(groups: dict[str, Seconds]) -> None:
    """The chart is of the first group, whose benchmarks have a twin for every engine."""
    page = DOCS / "performance.md"
    text = re.sub(r"^\| Benchmark \|.*\n(\|.*\n)+", lambda _: table(groups), page.read_text("utf-8"), 1, re.M)
    page.write_text(text, "utf-8")
    (DOCS / "speed.svg").write_text(chart(*next(iter(groups.items()))), "utf-8")
