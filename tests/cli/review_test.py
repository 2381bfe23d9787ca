"""dog list's other forms, and dog diff."""

import json
import random
import re
import unittest
from html.parser import HTMLParser
from typing import Any

from harness import ROOT, Case

PLACES = ROOT / "tests/listings/places.dog"
MARKUP = "</code><script>alert('&amp;')</script><img src=x>"
AWKWARD = f'// {MARKUP} \x1b \u202e\npub fn f() {{ print("{MARKUP}", "\\xff\\0\\"", `a\n<b>`); }}\n'
LOOP = """pub fn total(items: [int]) -> (sum: int) {
    for item in items {
        if item < 0 { break; }
        sum += item;
    }
}
"""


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
        self.fails(self.dog("list", "--function", "double", PLACES), 2, "no function 'double'.*'doubles'")
        self.fails(self.dog("list", "--function", "wice", PLACES), 2, "no function 'wice'")

    def test_forms_that_do_not_combine_are_refused(self) -> None:
        self.fails(self.dog("list", "--html", "--json", PLACES), 2, "combine")


class Data(Case):
    def listed(self, *words: str) -> Any:
        return json.loads(self.succeeds(self.dog("list", "-O0", "--json", *words)))

    def test_json_has_the_instructions_of_the_text(self) -> None:
        text = self.succeeds(self.dog("list", "-O0", PLACES))
        functions = self.listed(str(PLACES))["functions"]
        self.assertEqual([row["name"] for function in functions for row in function["instructions"]],
                         re.findall(r"^    \d+ +(\S+)", text, re.MULTILINE))
        self.assertEqual(self.listed("--function", "ints", str(PLACES))["functions"][0]["instructions"][0], {
            "index": 0, "label": None, "name": "add.int.rrr", "operation": "add", "type": "int", "places": "rrr",
            "level": 1, "operands": "R2, R0, R1", "meaning": "c = a + b", "handler": None, "bytes": 4,
            "file": 0, "line": 3, "inlined_from": None})

    def test_json_takes_any_bytes_in_strings_and_paths(self) -> None:
        self.write('a"\udcff.dog', AWKWARD)
        listing = self.listed('a"\udcff.dog')
        self.assertEqual(listing["files"], [{"name": 'a"\ufffd', "path": 'a"\ufffd.dog', "source": AWKWARD}])
        self.assertIn(r'"\xFF\x00\""', "".join(row["operands"] for row in listing["functions"][0]["instructions"]))

    def test_each_table_of_statistics_adds_up_to_the_listing(self) -> None:
        rows = [row for function in self.listed(str(PLACES))["functions"] for row in function["instructions"]]
        statistics = self.listed("--stats", str(PLACES))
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
        for source in sorted((ROOT / "examples").glob("*.dog")):
            self.succeeds(self.dog("build", "--strip", source, "-o", "stripped.dogc"))
            for words in [str(source)], ["stripped.dogc"], ["--function", "main", str(source)]:
                with self.subTest(source=source.name, words=words):
                    page = Page(self.succeeds(self.dog("list", "--html", *words)))
                    places = {f"#{name}" for name in page.values["id"]}
                    self.assertEqual(len(places), len(page.values["id"]))
                    self.assertLessEqual(set(page.values["href"]), places)

    def test_a_line_and_its_instructions_link_to_each_other(self) -> None:
        page = self.succeeds(self.dog("list", "-O0", "--html", self.write("loop.dog", LOOP)))
        run = re.findall(r'id="s0l4"[^>]*><a href="#(\w+)">4<', page)[0]
        self.assertRegex(page, rf'id="{run}"><a [^>]*href="#s0l4">line 4: sum \+= item;')


class Differences(Case):
    def diff(self, old: str, new: str, *options: str) -> str:
        result = self.dog("diff", *options, self.write("old.dog", old), self.write("new.dog", new))
        self.assertEqual(result.returncode, 1 if result.stdout else 0, result.stderr)
        return result.stdout

    def changes(self, old: str, new: str) -> list[str]:
        """The sign and the code of each instruction that differs."""
        rows = re.findall(r"^([-+]) +\d+ +([^;\n]*)", self.diff(old, new, "-O0"), re.MULTILINE)
        return [f"{sign}{code.strip()}" for sign, code in rows]

    def test_a_source_equals_its_module_and_a_renamed_copy(self) -> None:
        for source in sorted((ROOT / "examples").glob("*.dog")):
            with self.subTest(source.name):
                copy = self.write("copy.dog", "\n\n" + source.read_text(encoding="utf-8"))
                self.succeeds(self.dog("build", "--strip", copy))
                self.assertEqual(self.succeeds(self.dog("diff", source, "copy.dogc")), "")

    def test_the_order_of_functions_and_the_names_of_variables_do_not_count(self) -> None:
        first, second = (f"pub fn {name}() -> fn() -> int {{ return fn() => {n}; }}\n" for n, name in enumerate("ab"))
        self.assertEqual(self.diff(first + LOOP + second, second + LOOP.replace("item ", "each ").replace(
            "item;", "each;") + first), "")

    def test_an_insertion_does_not_disturb_the_jumps_after_it(self) -> None:
        longer = LOOP.replace("    for", "    if items.len() > 9 { print(1); }\n    for")
        self.assertEqual({change[0] for change in self.changes(LOOP, longer)}, {"+"})

    def test_a_jump_that_leads_elsewhere_is_a_change(self) -> None:
        self.assertRegex(self.diff(LOOP, LOOP.replace("break", "continue"), "-O0"), r"\n-.* L\d.*\n(.*\n)*\+.* L\d")

    def test_a_call_that_leaves_a_try_is_a_change(self) -> None:
        old = "pub fn f(g: fn()) { g(); try { g(); } catch e { print(1); } }"
        new = "pub fn f(g: fn()) { try { g(); g(); } catch e { print(1); } }"
        self.assertRegex(self.diff(old, new, "-O0"), r"\n\+.*errors go to")

    def test_what_a_listing_shortens_or_leaves_out_still_counts(self) -> None:
        for pattern in ('pub fn f() { print("' + "x" * 500 + '@"); }',
                        "pub fn f() yields { yield; interrupt @ { print(1); } }",
                        "pub enum Way { North, @ }", "pub props P { @: int; }", "pub var @ = 1;", "extern fn @();"):
            with self.subTest(pattern[:40]):
                self.assertNotEqual(self.diff(pattern.replace("@", "a"), pattern.replace("@", "b")), "")

    def test_added_removed_and_retyped_functions_are_named(self) -> None:
        text = self.diff("pub fn gone() {} pub fn kept(a: int) {}", "pub fn kept(a: bool) {} pub fn fresh() {}")
        self.assertEqual(re.findall(r"^ *[a-z].*", text, re.MULTILINE), [
            "removed pub fn gone()", "changed pub fn kept(a: bool)", "    was pub fn kept(a: int)",
            "added pub fn fresh()"])

    def test_a_file_that_cannot_be_compared_is_not_a_difference(self) -> None:
        self.fails(self.dog("diff", PLACES, "absent.dog"), 2, "cannot read absent.dog")
        self.fails(self.dog("diff", self.write("bad.dog", "fn ("), PLACES), 3, "error")

    def printing(self, old: list[int], new: list[int]) -> list[str]:
        def program(numbers: list[int]) -> str:
            return "pub fn f() {\n" + "".join(f"print({number});\n" for number in numbers) + "}"
        return self.changes(program(old), program(new))

    def test_a_small_difference_is_the_shortest(self) -> None:
        chance = random.Random(1)
        for _ in range(40):
            old, new = (chance.choices(range(3), k=chance.randrange(20)) for _ in range(2))
            common = [0] * (len(new) + 1)
            for item in old:
                above = common[:]
                for at, other in enumerate(new):
                    common[at + 1] = above[at] + 1 if item == other else max(above[at + 1], common[at])
            self.assertEqual(len(self.printing(old, new)), len(old) + len(new) - 2 * common[-1], (old, new))

    def test_large_functions_keep_in_step(self) -> None:
        old = list(range(20_000))
        new = old[:5_000] + [-1] * 2_000 + [number for number in old[5_000:] if number % 10]
        self.assertEqual(len(self.printing(old, new)), 2_000 + 1_500)
        repeating = [number % 7 for number in old]
        self.assertEqual(len(self.printing(repeating, [n for at, n in enumerate(repeating) if at % 20])), 1_000)


if __name__ == "__main__":
    unittest.main()
