"""dog fmt: the reviewed layouts in tests/formatter, its promises over all our programs, and its files.

After a change that is meant, run `dog fmt < NAME.input > NAME.dog` there and read the difference.
"""

import os
import random
import re
import subprocess
import unittest
from collections.abc import Callable, Iterator
from pathlib import Path

from harness import COMPILE_ERROR, DOG, ROOT, TIMEOUT_SECONDS, USAGE, Case, files, run_conformance

UNTIDY, TIDY = "fn main(){print( 1 );}", "fn main() { print(1); }\n"
TOKEN = re.compile(r"""//[^\r\n]* | \#![^\r\n]* | /\*.*?\*/ | `[^`]*` | '(?:\\.|[^'])*'
                     | \d\w*(?:\.\d\w*)?(?:(?<=[eE])[-+]\d\w*)? | \.\.=? | \?[.?]? | [-=]> | && | \|\|
                     | (?:[-+*]% | << | >>>? | [-+*/%&^|<>=!])=? | [\w\x80-\U0010ffff]+ | \s+ | .""",
                   re.VERBOSE | re.DOTALL | re.ASCII)
STRING_PART = re.compile(r'(?:\\.|\$(?!\{)|[^"$\\])*("|\$\{)')


def tokens_of(text: str) -> Iterator[tuple[str, bool]]:
    """Cuts a valid source into tokens and white space, each with whether a string is open after it."""
    at = 0
    is_insertion: list[bool] = []
    while at < len(text):
        closes_insertion = text[at] == "}" and is_insertion.pop()
        if text[at] == "{":
            is_insertion.append(False)
        is_string = text[at] == '"' or closes_insertion
        match = STRING_PART.match(text, at + 1) if is_string else TOKEN.match(text, at)
        assert match is not None
        if is_string and match[1] == "${":
            is_insertion.append(True)
        yield text[at:match.end()], any(is_insertion)
        at = match.end()


def respace(text: str, chance: random.Random) -> str:
    """Changes the spacing within lines, and nothing else."""
    def gap() -> str:
        return chance.choice([" ", " ", "   ", "\t", " \t "])

    pieces = []
    for token, _ in tokens_of(text):
        if token.isspace():
            pieces.append(re.sub(r"[ \t]+|(?<=\n)", lambda _: gap(), token))
        else:
            pieces.append(token if token.startswith(("//", "#!", "\ufeff")) else token + chance.choice(["", gap()]))
    return "".join(pieces)


def scatter(text: str, chance: random.Random) -> str:
    """Lengthens names, joins some lines, and puts line ends and comments between tokens at random."""
    litter = ["\n", "\n", "\n\n", " /* inline */ ", " // trailing\n", "\n// own\n", " /* last */\n",
              "\n/* first */ ", " /* two\n * lines */ "]
    rate = chance.choice([0.0, 0.02, 0.2])
    growth = chance.choice([1, 20, 60])
    pieces = [""]
    for token, is_in_string in tokens_of(text):
        if re.fullmatch("[a-z]|[A-Z][a-z]+|print|len", token):
            token += "_" * chance.randrange(growth)
        may_join = token.isspace() and not pieces[-1].startswith(("//", "#!"))
        pieces.append(" " if may_join and chance.random() < 0.5 else token)
        if not is_in_string and not token.startswith(("//", "#!", "\ufeff")) and chance.random() < rate:
            pieces.append(chance.choice(litter))
    return "".join(pieces)


def read(path: Path) -> str:
    return path.read_bytes().decode(errors="surrogateescape")


def pipe(source: bytes, *options: str) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run([DOG, "fmt", *options], input=source, capture_output=True, timeout=TIMEOUT_SECONDS)


def formatted(source: str) -> str:
    result = pipe(source.encode())
    assert result.returncode == 0, result.stderr.decode()
    return result.stdout.decode()


class Layout(Case):
    maxDiff = None

    def test_each_input_comes_out_as_reviewed_and_then_stays(self) -> None:
        for source in files("tests/formatter/*.input"):
            with self.subTest(source.name):
                expected = read(source.with_suffix(".dog"))
                self.assertEqual(formatted(read(source)), expected)
                self.assertEqual(formatted(expected), expected)

    def test_a_line_may_be_100_columns_and_no_more(self) -> None:
        fits = f"let x = f({'a' * 88});\n"
        self.assertEqual(formatted(fits), fits)
        self.assertEqual(formatted(f"let x = f({'a' * 89});"), f"let x = f(\n    {'a' * 89}\n);\n")

    def test_a_file_keeps_its_mark_and_its_kind_of_line_end(self) -> None:
        self.assertEqual(formatted("\ufeff#!/bin/dog \r\nlet s=`a \nb`; // c\r\n"),
                         "\ufeff#!/bin/dog\r\nlet s = `a \r\nb`; // c\r\n")
        self.assertEqual(formatted("let a=1;\rlet\u3000s=`a\r\nb`;"), "let a = 1;\nlet s = `a\nb`;\n")
        self.assertEqual(formatted("// a\0b\r\nlet a=1;"), "// a\0b\r\nlet a = 1;\r\n")

    def test_a_file_with_no_code_stays_so(self) -> None:
        self.assertEqual([formatted(text) for text in ("", " \n\n", "\n// a  ")], ["", "", "// a\n"])

    def test_spaces_that_end_an_expected_line_stay(self) -> None:
        source = 'fn main() { print("a "); } // prints: a \n'
        self.assertEqual(formatted(source), source)

    def test_sources_at_the_limits_of_the_language_settle(self) -> None:
        for value in ("f(" * 190 + ")" * 190, " + ".join(["x"] * 10_000), "x" + ".next" * 10_000,
                      str(list(range(100_000)))):
            once = formatted(f"let v = {value};")
            self.assertEqual(formatted(once), once)
            self.assertLessEqual(max(len(line.lstrip()) for line in once.splitlines()), 100)


class Promises(Case):
    def programs(self) -> dict[str, str]:
        """Gives each of the project's programs that parses, by its path."""
        folders = "tests/conformance", "tests/formatter", "bench", "examples"
        paths = [path for folder in folders for path in files(f"{folder}/**/*.dog")]
        errors = self.dog("fmt", "--check", *paths).stderr
        texts = {str(path.relative_to(ROOT)): read(path) for path in paths if f"{path}:" not in errors}
        self.assertNotIn("formatting would", errors)
        self.assertGreater(len(texts), len(paths) // 2)
        return texts

    def format_copies(self, folder: str, programs: dict[str, str], change: Callable[[str], str] = str) -> None:
        """Saves a changed copy of each program in the folder, and formats it. One run must be enough."""
        for name, text in programs.items():
            self.write(f"{folder}/{name}", change(text))
        self.succeeds(self.dog("fmt", folder))
        self.succeeds(self.dog("fmt", "--check", folder))  # which names what a second run would change

    def test_programs_keep_their_instructions(self) -> None:
        programs = self.programs()
        self.format_copies("tidy", programs)
        for name in programs:
            result = self.dog("diff", "-O0", ROOT / name, f"tidy/{name}")
            if result.returncode != 0:
                self.assertEqual(self.dog("check", ROOT / name).returncode, COMPILE_ERROR, result)

    def test_cases_still_print_and_throw_where_they_say(self) -> None:
        cases = {name: text for name, text in self.programs().items() if "conformance" in name}
        self.format_copies("tidy", cases)
        for name, text in cases.items():
            depends_on_lines = "// error" in text or ".trace" in text
            if depends_on_lines and "/lib/" not in name:
                (self.folder / "tidy" / name).unlink()
        self.succeeds(run_conformance(self.folder / "tidy/tests/conformance"))

    def test_spacing_within_lines_changes_nothing(self) -> None:
        programs = self.programs()
        self.format_copies("tidy", programs)
        for seed in range(3):
            chance = random.Random(seed)
            self.format_copies("respaced", programs, lambda text: respace(text, chance))
            for name in programs:
                self.assertEqual(read(self.folder / "respaced" / name), read(self.folder / "tidy" / name), name)

    def test_comments_and_line_ends_anywhere_settle_in_one_run(self) -> None:
        programs = self.programs()
        for seed in range(5):
            chance = random.Random(seed)
            self.format_copies(f"seed{seed}", programs, lambda text: scatter(text, chance))


class Files(Case):
    def test_a_folder_means_its_visible_sources(self) -> None:
        changed = [self.write(name, UNTIDY) for name in ("game/a.dog", "game/deep/b.dog")]
        kept = [self.write(name, UNTIDY) for name in ("game/notes.txt", "game/.cache/c.dog", "other/d.dog")]
        (self.folder / "game/link").symlink_to("../other")
        self.assertEqual(self.succeeds(self.dog("fmt", "game")), "")
        self.assertEqual([read(path) for path in changed + kept], [TIDY] * 2 + [UNTIDY] * 3)

    def test_check_names_the_files_and_writes_nothing(self) -> None:
        untidy = self.write("b.dog", UNTIDY)
        self.write("a.dog", TIDY)
        result = self.dog("fmt", "--check", ".")
        self.assertEqual((result.returncode, result.stdout, read(untidy)), (1, "./b.dog\n", UNTIDY))
        self.succeeds(self.dog("fmt", "--check", "a.dog"))
        self.assertEqual([pipe(text.encode(), "--check", "-").returncode for text in (TIDY, UNTIDY)], [0, 1])

    def test_a_file_with_errors_is_untouched_and_the_rest_are_formatted(self) -> None:
        broken, good = self.write("a.dog", "fn  main( {"), self.write("b.dog", UNTIDY)
        self.fails(self.dog("fmt", "a.dog", "b.dog"), COMPILE_ERROR, r"^a\.dog:1:\d+: error: ")
        self.assertEqual((read(broken), read(good)), ("fn  main( {", TIDY))

    def test_bad_standard_input_gives_no_output(self) -> None:
        for source in b"fn (", b'let s = "\xff";', TIDY.encode("utf-16"):
            result = pipe(source)
            self.assertEqual((result.returncode, result.stdout), (COMPILE_ERROR, b""))
            self.assertRegex(result.stderr, rb"^<stdin>:1:")

    def test_a_missing_file_is_named(self) -> None:
        self.fails(self.dog("fmt", "absent.dog"), USAGE, "cannot read absent.dog")

    def test_a_script_keeps_its_mode_and_a_link_stays_one(self) -> None:
        script = self.write("script", UNTIDY)
        script.chmod(0o750)
        (self.folder / "link.dog").symlink_to("script")
        self.succeeds(self.dog("fmt", "link.dog"))
        self.assertEqual((read(script), script.stat().st_mode & 0o777), (TIDY, 0o750))
        self.assertTrue((self.folder / "link.dog").is_symlink())

    def test_a_formatted_file_is_not_written_again(self) -> None:
        path = self.write("a.dog", TIDY)
        os.utime(path, (1, 1))
        self.succeeds(self.dog("fmt", path))
        self.assertEqual(path.stat().st_mtime, 1)


if __name__ == "__main__":
    unittest.main()
