"""dog list: its text against the reviewed copies in tests/listings, and its other forms.

After a change that is meant, run `dog list -O0 NAME.dog > NAME.txt` there and read the difference.
"""

import json
import re
import unittest
from html.parser import HTMLParser
from pathlib import Path
from typing import Any

from harness import ROOT, USAGE, Case, files

PLACES = ROOT / "tests/listings/places.dog"
MARKUP = "</code><script>alert('&amp;')</script><img src=x>"
AWKWARD = f'// {MARKUP} \x1b \u202e\npub fn f() {{ print("{MARKUP}", "\\xff\\0\\"", `a\n<b>`); }}\n'


class Page(HTMLParser):
    def __init__(self, text: str) -> None:
        super().__init__()
        self.tags: set[str] = set()
        self.values: dict[str, list[str]] = {}
        self.text = ""
        self.feed(text)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.tags.add(tag)
        for name, value in attrs:
            self.values.setdefault(name, []).append(value or "")

    def handle_data(self, data: str) -> None:
        self.text += data


class Text(Case):
    maxDiff = None

    def test_a_source_and_its_module_list_as_reviewed(self) -> None:
        for source in files("tests/listings/*.dog"):
            with self.subTest(source.name):
                expected = source.with_suffix(".txt").read_text(encoding="utf-8")
                self.assertEqual(self.succeeds(self.dog("list", "-O0", source)), expected)
                self.succeeds(self.dog("build", "-O0", source, "-o", "built.dogc"))
                self.assertEqual(self.succeeds(self.dog("list", "built.dogc")), expected)

    def test_the_optimiser_keeps_each_first_level_sum(self) -> None:
        listing = self.succeeds(self.dog("list", PLACES))
        for number in "int", "double", "int128":
            for places in "rrr", "orr", "aaa":
                self.assertIn(f" add.{number}.{places} ", listing)


class Choosing(Case):
    def test_a_function_is_listed_alone_as_it_is_among_the_rest(self) -> None:
        alone = self.succeeds(self.dog("list", "--function", "doubles", PLACES))
        self.assertEqual(re.findall(r"fn ([\w.]+)\(", alone), ["doubles"])
        self.assertIn(alone, self.succeeds(self.dog("list", PLACES)))

    def test_a_name_may_have_its_type_and_its_module_or_not(self) -> None:
        for name in "twice", "Sums.twice", "places.Sums.twice":
            expanded = self.succeeds(self.dog("list", "--expanded", "--function", name, PLACES))
            self.assertEqual(re.findall(r"fn ([\w.]+)\(", expanded), ["Sums.twice"])

    def test_an_unknown_name_is_refused_with_a_suggestion(self) -> None:
        self.fails(self.dog("list", "--function", "double", PLACES), USAGE, "no function 'double'.*'doubles'")
        self.fails(self.dog("list", "--function", "wice", PLACES), USAGE, "no function 'wice'")

    def test_forms_that_do_not_combine_are_refused(self) -> None:
        self.fails(self.dog("list", "--html", "--json", PLACES), USAGE, "combine")


class Data(Case):
    def listed(self, *words: str | Path) -> Any:
        return json.loads(self.succeeds(self.dog("list", "-O0", "--json", *words)))

    def test_json_has_the_instructions_of_the_text(self) -> None:
        text = self.succeeds(self.dog("list", "-O0", PLACES))
        functions = self.listed(PLACES)["functions"]
        self.assertEqual([row["name"] for function in functions for row in function["instructions"]],
                         re.findall(r"^    \d+ +(\S+)", text, re.MULTILINE))
        self.assertEqual(self.listed("--function", "ints", PLACES)["functions"][0]["instructions"][0], {
            "index": 0, "label": None, "name": "add.int.rrr", "operation": "add", "type": "int", "places": "rrr",
            "level": 1, "operands": "R2, R0, R1", "meaning": "c = a + b", "handler": None, "bytes": 4,
            "file": 0, "line": 3, "inlined_from": None})

    def test_json_takes_any_bytes_in_strings_and_paths(self) -> None:
        self.write('a"\udcff.dog', AWKWARD)
        listing = self.listed('a"\udcff.dog')
        self.assertEqual(listing["files"], [{"name": 'a"\ufffd', "path": 'a"\ufffd.dog', "source": AWKWARD}])
        self.assertIn(r'"\xFF\x00\""', "".join(row["operands"] for row in listing["functions"][0]["instructions"]))

    def test_each_table_of_statistics_adds_up_to_the_listing(self) -> None:
        rows = [row for function in self.listed(PLACES)["functions"] for row in function["instructions"]]
        statistics = self.listed("--stats", PLACES)
        for table in [statistics], *statistics["by"].values():
            self.assertEqual(sum(row["instructions"] for row in table), len(rows))
            self.assertEqual(sum(row["compact_bytes"] for row in table), sum(row["bytes"] for row in rows))
        expanded = self.succeeds(self.dog("list", "-O0", "--expanded", PLACES))
        self.assertEqual(statistics["steps"], sum(map(int, re.findall(r"(\d+) steps;", expanded))))
        self.assertGreater(statistics["expanded_bytes"], statistics["compact_bytes"])

    def test_statistics_count_by_level_type_and_places(self) -> None:
        text = self.succeeds(self.dog("list", "-O0", "--stats", PLACES))
        for name, count in ("second", 1), ("int128", 3), ("aaa", 3), ("Sums.twice", 4):
            self.assertRegex(text, rf"\n    {name} +{count} ")

    def test_an_empty_file_has_every_form(self) -> None:
        self.write("empty.dog", "")
        self.assertEqual(self.listed("empty.dog")["functions"], [])
        self.assertEqual(self.listed("--stats", "empty.dog")["instructions"], 0)
        self.assertIn("</html>", self.succeeds(self.dog("list", "--html", "empty.dog")))


class Html(Case):
    def test_strings_comments_and_paths_stay_text(self) -> None:
        name = "<img src=\"x\" onerror='y'>.dog"
        self.write(name, AWKWARD)
        page = Page(self.succeeds(self.dog("list", "--html", name)))
        self.assertEqual(page.tags & {"script", "img", "link"}, set())
        self.assertEqual(set(page.values), {"class", "id", "href", "lang", "charset", "http-equiv", "name", "content"})
        self.assertIn(name, page.text)
        self.assertIn(f"// {MARKUP} \ufffd \ufffd", page.text)
        self.assertIn(f'print("{MARKUP}"', page.text)

    def test_every_link_leads_to_one_place_on_the_page(self) -> None:
        for source in files("examples/*.dog"):
            self.succeeds(self.dog("build", "--strip", source, "-o", "stripped.dogc"))
            for words in [str(source)], ["stripped.dogc"], ["--function", "main", str(source)]:
                with self.subTest(source=source.name, words=words):
                    page = Page(self.succeeds(self.dog("list", "--html", *words)))
                    places = {f"#{name}" for name in page.values["id"]}
                    self.assertEqual(len(places), len(page.values["id"]))
                    self.assertLessEqual(set(page.values["href"]), places)

    def test_a_line_and_its_instructions_link_to_each_other(self) -> None:
        page = self.succeeds(self.dog("list", "-O0", "--html", PLACES))
        instructions = re.findall(r'id="s0l4"[^>]*><a href="#(\w+)">4<', page)[0]
        self.assertRegex(page, rf'id="{instructions}"><a [^>]*href="#s0l4">line 4: return c \+ b;')


if __name__ == "__main__":
    unittest.main()
