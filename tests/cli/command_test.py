"""The dog command as a user meets it: usage, exit statuses, files and streams."""

import os
import pty
import subprocess
import unittest

from harness import COMPILE_ERROR, DOG, HELLO, LIMIT, REFUSED, ROOT, THROWN, USAGE, Case, Result, run

BROKEN = "fn main() { let x: int = true; }\n"


class Usage(Case):
    def test_the_version_has_three_numbers(self) -> None:
        self.assertRegex(self.succeeds(self.dog("--version")), r"^dog \d+\.\d+\.\d+\n$")

    def test_each_command_has_help(self) -> None:
        for command in self.commands():
            text = self.succeeds(self.dog(command, "--help"))
            self.assertRegex(text, rf"Usage: dog {command}\s")
            self.assertEqual([self.dog("help", command).stdout, self.dog(command, "-h").stdout], [text, text])

    def test_wrong_usage_is_named(self) -> None:
        self.write("a.dog", HELLO)
        for words, message in [
            ("biuld a.dog", "did you mean 'build'"),
            ("run", "needs FILE"),
            ("run --fast a.dog", "no option '--fast'"),
            ("run -x a.dog", "no option '-x'"),
            ("run --strip a.dog", "no option '--strip'"),
            ("run -O9 a.dog", "-O takes 0 or 1"),
            ("run --max-steps 0 a.dog", "whole number"),
            ("run --max-memory 1.5 a.dog", "whole number"),
            ("run --max-memory 99999999999999999 a.dog", "whole number"),
            ("build a.dog -o", "'-o' needs a value"),
            ("list a.dog a.dog", "one too many"),
        ]:
            with self.subTest(words):
                self.fails(self.dog(*words.split()), USAGE, message)

    def test_words_after_the_file_are_the_scripts(self) -> None:
        self.write("a.dog", "import os; fn main() { print(os.args()); }")
        for start in "run", "", "-O0":
            self.assertEqual(self.succeeds(self.dog(*start.split(), "a.dog", "--help", "b c")), '["--help", "b c"]\n')

    def test_bash_completes_commands_and_options(self) -> None:
        def complete(*words: str) -> str:
            script = ('source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _dog "$1" "${!#}";'
                      'echo "${COMPREPLY[@]}"')
            return self.succeeds(run("bash", "-c", script, ROOT / "cli/completions/dog.bash", DOG, *words))

        self.assertEqual(complete("bu"), "build\n")
        self.assertEqual(complete("run", "--max"), "--max-steps --max-memory\n")


class Statuses(Case):
    def script(self, source: str, *options: str) -> Result:
        self.write("game/a.dog", source)
        return self.dog("run", *options, "game/a.dog")

    def test_main_and_exit_set_the_status(self) -> None:
        self.assertEqual(self.script("fn main() -> int { return 263; }").returncode, 7)
        self.assertEqual(self.script("fn main() -> int { return -1; }").returncode, 255)
        result = self.script('import os; fn main() { write("bye"); os.exit(9); }')
        self.assertEqual((result.returncode, result.stdout, result.stderr), (9, "bye", ""))

    def test_an_uncaught_error_has_a_trace(self) -> None:
        result = self.script('fn f() {\nthrow Failure("no"); }\nfn main() { f(); }')
        self.fails(result, THROWN,
                   r"^game/a.dog:2: Failure: no\n  at f \(game/a.dog:2\)\n  at main \(game/a.dog:3\)\n$")

    def test_a_trace_counts_repeats_only_if_it_has_them_all(self) -> None:
        script = self.write("a.dog", "import os;\nfn dive(n: int) -> int { return 1 / n + dive(n - 1); }\n"
                            "fn main() { dive(os.args()[0].to_int()!); }")
        self.fails(self.dog(script, "5"), THROWN, r"the same 5 more times\n  at main")
        self.fails(self.dog(script, "-1"), THROWN,
                   r"\)\n  ... the same again\n  ... and more calls, which are not counted\n$")

    def test_a_mistake_or_a_missing_main_is_a_compile_error(self) -> None:
        self.fails(self.script(BROKEN), COMPILE_ERROR, r"^game/a.dog:1:\d+: error: ")
        self.fails(self.script("fn other() {}"), COMPILE_ERROR, "main")

    def test_an_extern_is_refused_but_can_be_listed(self) -> None:
        self.fails(self.script("extern fn bark(); fn main() { bark(); }"), REFUSED, "extern function 'bark'")
        self.assertIn("main", self.succeeds(self.dog("list", "--expanded", "game/a.dog")))

    def test_the_step_limit_says_where_it_struck(self) -> None:
        self.fails(self.script("fn main() { while true {} }", "--max-steps", "1000"), LIMIT, r"step.*\n  at main")

    def test_an_empty_loop_is_traced_to_its_own_line(self) -> None:
        for loop in "while true {}", "again: goto again;", "while true { let unused = 1; }":
            for level in "-O0", "-O1":
                with self.subTest(loop, level=level):
                    source = f"fn spin() {{\nprint(1);\n{loop} }}\nfn main() {{ spin(); }}"
                    self.fails(self.script(source, level, "--max-steps", "1000"), LIMIT,
                               r"\n  at spin \(game/a.dog:3\)\n  at main \(game/a.dog:4\)")

    def test_extending_a_string_costs_only_what_is_added(self) -> None:
        for statement in 's += "woof";', 's = s + "woo" + "f";', 's = "${s}woof";', 's = "${s}${1000}";':
            with self.subTest(statement):
                source = f'fn main() {{ var s = ""; for _ in 0..50_000 {{ {statement} }} print(s.len()); }}'
                self.assertEqual(self.succeeds(self.script(source, "--max-steps", "500000")), "200000\n")

    def test_the_memory_limit_collects_before_it_refuses(self) -> None:
        grow = "fn main() { var a: [int]; while true { a.push(1); } }"
        self.fails(self.script(grow, "--max-memory=2"), LIMIT, "memory limit")
        churn = "fn main() { var n = 0; for i in 0..2000 { n += [i; 10000].len(); } print(n); }"
        self.assertEqual(self.succeeds(self.script(churn, "--max-memory=2")), "20000000\n")


class Files(Case):
    def test_what_cannot_be_read_is_named(self) -> None:
        (self.folder / "folder.dog").mkdir()
        for command in "run", "build", "check", "list":
            self.fails(self.dog(command, "absent.dog"), USAGE, "(?i)cannot read absent.dog: no such file")
            self.fails(self.dog(command, "folder.dog"), USAGE, "cannot read folder.dog: .*(folder|directory)")

    def test_sources_run_however_they_were_saved(self) -> None:
        text = "// hello\nfn main() {\nprint(`a\nb`);\n}"
        for name, content in {
            "mark.dog": "\ufeff" + text,
            "crlf.dog": text.replace("\n", "\r\n"),
            "cr.dog": text.replace("\n", "\r"),
            "spaces.dog": text.replace("fn ", "fn\u00a0\u3000"),
            "script": "#!/usr/bin/env dog\n" + text,
            "小 狗.dog": text,
        }.items():
            with self.subTest(name):
                self.write(name, content)
                self.assertEqual(self.succeeds(self.dog(name)), "a\nb\n")

    def test_utf_16_is_named(self) -> None:
        self.write("a.dog", HELLO.encode("utf-16"))
        self.fails(self.dog("a.dog"), COMPILE_ERROR, "UTF-16")

    def test_imports_come_from_the_entry_folder_and_then_each_option(self) -> None:
        self.write("game/a.dog", "import ai.name; fn main() { print(name.NAME); }")
        self.fails(self.dog("game/a.dog"), COMPILE_ERROR, "ai")
        for folder in "second", "first", "game":
            self.write(f"{folder}/ai/name.dog", f'pub const NAME = "{folder}";')
            self.assertEqual(self.succeeds(self.dog("run", "-I", "first", "-Isecond/", "game/a.dog")), folder + "\n")

    def test_an_error_in_an_import_names_the_file_that_was_opened(self) -> None:
        self.write("a.dog", "import b; fn main() { b.fail(); }")
        self.write("lib/b.dog", 'pub fn fail() { throw Failure("no"); }')
        self.fails(self.dog("-I", "lib", "a.dog"), THROWN, "^lib/b.dog:1: Failure")

    def test_check_needs_no_main_and_reads_every_file_and_its_tests(self) -> None:
        self.write("good.dog", "pub fn f() {}")
        self.write("bad.dog", 'test "t" { missing(); }')
        self.assertEqual(self.succeeds(self.dog("check", "good.dog")), "")
        self.fails(self.dog("check", "bad.dog", "good.dog"), COMPILE_ERROR, "^bad.dog:1:")


class Modules(Case):
    def build(self, *options: str) -> bytes:
        self.write("a.dog", HELLO)
        self.succeeds(self.dog("build", "a.dog", *options))
        return (self.folder / "a.dogc").read_bytes()

    def test_a_module_runs_and_lists_without_its_source(self) -> None:
        self.build()
        listing = self.succeeds(self.dog("list", "a.dog"))
        (self.folder / "a.dog").unlink()
        self.assertEqual(self.succeeds(self.dog("a.dogc")), "woof\n")
        self.assertEqual(self.succeeds(self.dog("list", "a.dogc")), listing)

    def test_strip_leaves_the_source_out(self) -> None:
        self.assertIn(HELLO.encode(), self.build())
        self.assertNotIn(HELLO.encode(), self.build("--strip"))

    def test_the_bytes_do_not_depend_on_the_folder(self) -> None:
        self.succeeds(self.dog("build", self.write("far/a.dog", HELLO), "-o", "other"))
        self.assertEqual((self.folder / "other").read_bytes(), self.build())

    def test_damage_is_refused(self) -> None:
        whole = self.build()
        cuts = [whole[:length] for length in (0, 1, 4, 9, len(whole) // 2, len(whole) - 1)]
        places = [*range(16), len(whole) // 2, len(whole) - 1]
        flips = [whole[:at] + bytes([whole[at] ^ 0x40]) + whole[at + 1:] for at in places]
        for damaged in *cuts, *flips, whole + b"\n":
            self.write("a.dogc", damaged)
            self.fails(self.dog("run", "a.dogc"), REFUSED, r"cannot load a.dogc: \w")

    def test_a_library_has_nothing_to_run(self) -> None:
        self.write("a.dog", "pub fn f() {}")
        self.succeeds(self.dog("build", "a.dog"))
        self.fails(self.dog("run", "a.dogc"), COMPILE_ERROR, "no 'fn main")

    def test_a_failed_build_leaves_the_old_output(self) -> None:
        old = self.build()
        self.write("a.dog", BROKEN)
        self.fails(self.dog("build", "a.dog"), COMPILE_ERROR, "error")
        self.write("a.dog", HELLO + "//" * 5000)
        self.fails(run("sh", "-c", 'ulimit -f 1; "$0" build a.dog', DOG, cwd=self.folder), USAGE, "cannot write a.dogc")
        self.assertEqual((self.folder / "a.dogc").read_bytes(), old)
        self.assertEqual(sorted(os.listdir(self.folder)), ["a.dog", "a.dogc"])

    def test_a_build_never_replaces_a_source(self) -> None:
        self.write("a.dog", "import b;")
        imported = self.write("b.dog", HELLO)
        for output in "./a.dog", "b.dog":
            self.fails(self.dog("build", "a.dog", "-o", output), USAGE, "one of the sources")
        self.assertEqual(imported.read_text(), HELLO)


class Streams(Case):
    def shell(self, source: str, line: str) -> Result:
        self.write("a.dog", source)
        return run("sh", "-c", line, DOG, cwd=self.folder)

    def test_output_comes_before_the_error_that_follows_it(self) -> None:
        source = 'import io; fn main() { print(1); io.eprint(2); print(3); throw Failure("4"); }'
        self.assertRegex(self.shell(source, '"$0" a.dog 2>&1').stdout, "^1\n2\n3\na.dog:1: Failure: 4\n")

    def test_a_full_disk_is_an_error(self) -> None:
        self.write("b.dog", "fn main() {}")
        for command in "run", "list", "list --html", "diff b.dog", "fmt --check", "build -o /dev/stdout":
            with self.subTest(command):
                self.fails(self.shell(HELLO.replace("{", " {"), f'"$0" {command} a.dog >/dev/full'), USAGE,
                           "cannot write.*space")

    def test_an_output_that_cannot_be_made_is_named(self) -> None:
        self.write("a.dog", 'fn main() { throw Failure("no"); }')
        (self.folder / "folder").mkdir()
        for command in "build -o", "build --emit-c -o", "run --dump":
            for output, reason in ("folder", "Is a directory"), ("absent/x", "No such"), ("a.dog/x", "Not a directory"):
                with self.subTest(command, output=output):
                    self.fails(self.dog(*command.split(), output, "a.dog"), USAGE, f"cannot write {output}: {reason}")

    def test_a_closed_pipe_ends_the_script(self) -> None:
        result = self.shell('fn main() { while true { print("y"); } }', '"$0" a.dog | head -n 1')
        self.assertEqual(result.stdout, "y\n")
        self.assertRegex(result.stderr, "cannot write to standard output: .*pipe")

    def test_a_source_may_come_through_a_pipe(self) -> None:
        self.assertEqual(self.succeeds(self.shell(HELLO, 'cat a.dog | "$0" /dev/stdin')), "woof\n")

    def test_ctrl_c_says_where_the_script_was(self) -> None:
        self.ctrl_c_stops_a_loop()

    def test_colour_is_for_terminals_that_want_it(self) -> None:
        script = self.write("a.dog", BROKEN)

        def on_terminal(no_color: str) -> bytes:
            ours, theirs = pty.openpty()
            with open(ours, "rb", buffering=0) as terminal, open(theirs, "wb") as errors:
                subprocess.run([DOG, script], stderr=errors, env={"TERM": "xterm", "NO_COLOR": no_color})
                return terminal.read(4096)

        self.assertIn(b"\033[", on_terminal(""))
        self.assertNotIn(b"\033[", on_terminal("1"))
        self.assertNotIn("\033[", self.dog(script).stderr)


if __name__ == "__main__":
    unittest.main()
