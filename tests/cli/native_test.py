"""--native and --emit-c: the compiler that they start, the cache, and what only native code has to get right."""

import os
import platform
import shlex
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import BUILD, CC, COMPILE_ERROR, DOG, HELLO, LIMIT, THROWN, USAGE, Case, Result, run


class NativeCase(Case):
    def setUp(self) -> None:
        super().setUp()
        self.cache = self.folder / "cache/dog"
        self.log = self.folder / "log"

    def native(self, *words: str | Path, compiler: str | Path = CC) -> Result:
        return run(DOG, "run", "--native", *words, cwd=self.folder,
                   env={"CC": str(compiler), "XDG_CACHE_HOME": str(self.cache.parent)})

    def program(self, name: str, commands: str) -> Path:
        path = self.write(name, f"#!/bin/sh\n{commands}\n")
        path.chmod(0o755)
        return path

    def counting_compiler(self) -> Path:
        return self.program("count", f'echo >> {shlex.quote(str(self.log))}; exec {CC} "$@"')

    def compilations(self) -> int:
        return len(self.log.read_text())

    def agrees(self, source: str, *options: str) -> Result:
        """Runs the source on both engines, which must say just the same."""
        script = self.write("a.dog", source)
        expected, result = self.dog(*options, script), self.native(*options, script)
        self.assertEqual((result.returncode, result.stdout, result.stderr),
                         (expected.returncode, expected.stdout, expected.stderr))
        return result


class Compiler(NativeCase):
    def test_a_missing_or_failing_compiler_is_named(self) -> None:
        script = self.write("a.dog", HELLO)
        self.fails(self.native(script, compiler="no-such-cc"), USAGE, "cannot run the C compiler 'no-such-cc'")
        self.fails(self.native(script, compiler="false"), USAGE, "'false' failed with status 1")
        self.fails(self.native(script, compiler="true"), USAGE, "'true' wrote no output")
        self.assertEqual(list(self.cache.iterdir()), [])

    def test_cc_may_have_words_or_be_a_path_with_spaces(self) -> None:
        script = self.write("a.dog", HELLO)
        for compiler in f" env  {CC} -g0", str(self.program("my tools/cc", f'echo chatter; exec {CC} "$@"')):
            self.assertEqual(self.succeeds(self.native(script, compiler=compiler)), "woof\n")

    def test_no_text_of_a_script_is_in_the_c(self) -> None:
        script = self.write('odd "name" */.dog', r'fn zebra() -> string { return "\"; }??/ */\0#error"; }'
                            "fn main() { let été = zebra(); print(été.len()); }")
        self.succeeds(self.dog("build", "--emit-c", "-O0", script, "-o", "2 odd-name.c"))
        text = (self.folder / "2 odd-name.c").read_text(encoding="ascii")
        self.assertNotIn("zebra", text)
        self.assertIn("const DogNative dog_compiled_2_odd_name =", text)
        self.assertEqual(self.succeeds(self.native(script)), "17\n")

    def test_the_default_name_never_replaces_a_hosts_own_c(self) -> None:
        script = self.write("game.dog", HELLO)
        for _ in range(2):
            self.succeeds(self.dog("build", "--emit-c", script))
        host = self.write("game.c", "int main(void) {}")
        self.fails(self.dog("build", "--emit-c", script), USAGE, "will not replace .*game.c")
        self.assertEqual(host.read_text(), "int main(void) {}")
        self.succeeds(self.dog("build", "--emit-c", script, "-o", host))

    def test_the_c_refuses_another_header_and_fast_maths(self) -> None:
        self.succeeds(self.dog("build", "--emit-c", self.write("a.dog", HELLO)))
        source = self.folder / "a.c"
        check: list[str | Path] = [CC, "-std=c23", "-Wall", "-Wextra", "-Werror", "-fsyntax-only", f"-I{BUILD}/include",
                                   source]
        self.succeeds(run(*check))
        self.fails(run(*check, "-ffast-math"), 1, "need IEEE 754")
        source.write_text(source.read_text().replace("DOG_NATIVE_STAMP != ", "DOG_NATIVE_STAMP != 1 + "))
        self.fails(run(*check), 1, "another build of Dog")

    @unittest.skipUnless(platform.machine() == "x86_64", "reads x86-64 assembly")
    def test_code_after_nested_loops_is_not_taken_for_cold(self) -> None:
        # Cold code is compiled for size, and there a division by a constant stays a division.
        nest = "for i in 0..n { for j in 0..n { sum += (a[i] * a[j] + a[i + j]) / 7; } a[i] = sum; }"
        script = self.write("a.dog", f"pub fn f(a: [int], n: int) -> (sum: int) {{ {nest * 5} }}")
        self.succeeds(self.dog("build", "--emit-c", script))
        assembly = self.succeeds(run(CC, "-std=gnu23", "-O2", f"-I{BUILD}/include", "-S", "-o-", self.folder / "a.c"))
        self.assertGreaterEqual(assembly.count("imul"), 5)
        self.assertEqual(assembly.count("idiv"), 0)

    def test_a_product_is_never_fused_with_a_sum(self) -> None:
        if platform.machine() != "x86_64" or " fma " not in Path("/proc/cpuinfo").read_text():
            self.skipTest("needs x86-64 with FMA")
        fusing = self.program("fuse", f'exec {CC} "$@" -mfma -ffp-contract=fast')
        script = self.write("a.dog", "import os; fn main() { let x = os.args()[0].to_double()!; print(x * 10 - 1); }")
        self.assertEqual(self.succeeds(self.native(script, "0.1", compiler=fusing)), "0.0\n")


class Cache(NativeCase):
    def test_only_a_change_compiles_again(self) -> None:
        compiler = self.counting_compiler()
        script = self.write("a.dog", "import b; fn main() { print(b.N); }")
        for number, compilations in (1, 1), (1, 1), (2, 2), (1, 2):
            self.write("b.dog", f"pub const N = {number};")
            self.assertEqual(self.succeeds(self.native(script, compiler=compiler)), f"{number}\n")
            self.assertEqual(self.compilations(), compilations)
        self.succeeds(self.native(script, compiler=f"{compiler} -g0"))
        self.assertEqual(self.compilations(), 3)

    def test_runs_may_race(self) -> None:
        script = self.write("a.dog", HELLO)
        with ThreadPoolExecutor(6) as pool:
            self.assertEqual(set(pool.map(lambda _: self.succeeds(self.native(script)), range(6))), {"woof\n"})
        self.assertEqual([path.suffix for path in self.cache.iterdir()], [".so"])
        self.assertEqual(self.cache.stat().st_mode & 0o077, 0)

    def test_a_damaged_entry_is_made_again(self) -> None:
        script = self.write("a.dog", HELLO)
        self.succeeds(self.native(script))
        entry = next(self.cache.iterdir())
        size = entry.stat().st_size
        os.truncate(entry, size // 2)
        self.assertEqual(self.succeeds(self.native(script)), "woof\n")
        self.assertEqual(entry.stat().st_size, size)

    def test_a_folder_that_others_may_write_to_is_not_used(self) -> None:
        self.cache.mkdir(parents=True)
        self.cache.chmod(0o777)
        self.assertEqual(self.succeeds(self.native(self.write("a.dog", HELLO))), "woof\n")
        self.assertEqual(list(self.cache.iterdir()), [])

    def test_the_oldest_entries_and_abandoned_work_are_dropped(self) -> None:
        self.cache.mkdir(parents=True, mode=0o700)
        old, newer = (self.write(f"cache/dog/{digit * 32}.so", "") for digit in "01")
        work, foreign = self.write("cache/dog/dog-work-abcdef/program.c", "").parent, self.write("cache/dog/notes", "")
        for entry in old, newer:
            os.truncate(entry, 100 * 2**20)
        for path in old, work, foreign:
            os.utime(path, (0, 0))
        self.succeeds(self.native(self.write("a.dog", HELLO)))
        self.assertEqual([path.exists() for path in (old, newer, work, foreign)], [False, True, False, True])


class Programs(NativeCase):
    def test_a_program_takes_arguments_and_gives_statuses(self) -> None:
        self.write("a.dog", "import os;\nfn main() -> int { print(os.args());\nreturn 14 / os.args().len(); }")
        self.succeeds(self.dog("build", "a.dog"))
        self.succeeds(self.dog("build", "--native", "a.dogc"))
        result = run(self.folder / "a", "--help", "two words")
        self.assertEqual((result.returncode, result.stdout), (7, '["--help", "two words"]\n'))
        self.fails(run(self.folder / "a"), THROWN, r"a.dog:3: DivideByZero")

    def test_a_failed_build_leaves_the_old_output(self) -> None:
        script, old = self.write("a.dog", HELLO), self.write("a", "old")
        self.fails(run(DOG, "build", "--native", script, env={"CC": "false"}), USAGE, "failed")
        self.fails(self.dog("build", "--native", "--emit-c", script), USAGE, "not both")
        self.fails(self.dog("build", "--native", script, "-o", script), USAGE, "one of the sources")
        self.fails(self.dog("build", "--native", self.write("b.dog", "fn f() {}"), "-o", old), COMPILE_ERROR, "main")
        self.assertEqual(old.read_text(), "old")


class Behaviour(NativeCase):
    def test_traces_cross_calls_without_frames_events_and_coroutines(self) -> None:
        source = """
            fn look(a: [int], depth: int) -> int { return depth == 0 ? a[9] : look(a, depth - 1) + 1; }
            fn make(depth: int) -> [int] { return [look([1], depth)]; }
            props P { n: int; on n(old) { make(n); } }
            fn work(p: P, depth: int) yields { yield; p.n = depth; }
            fn main() {
                for depth in [2, 60] {
                    let task = spawn work(P(), depth);
                    try { while task.resume() {} } catch e { print(e.trace); }
                }
                [2, 1].sort(fn(a, b) => look([a], b) < 0);
            }"""
        self.fails(self.agrees(source, "-O0"), THROWN, "OutOfRange")

    def test_recursion_is_as_deep_as_in_the_vm_and_then_throws(self) -> None:
        result = self.agrees("""
            fn plain(n: int) -> int { return n == 0 ? 0 : plain(n - 1) + 1; }
            fn framed(n: int) -> string { return n == 0 ? "" : (framed(n - 1) + "x").slice(0, 1); }
            fn main() {
                print(plain(190000), framed(190000));
                try { plain(-1); } catch e { print(e.kind); }
                try { framed(-1); } catch e { print(e.kind); }
            }""")
        self.assertEqual(result.stdout, "190000 x\nStackOverflow\nStackOverflow\n")

    def test_the_budget_ends_every_kind_of_endless_work(self) -> None:
        script = self.write("a.dog", """
            import os;
            props P { n: int; left: P?; on n(old) { if let p = left { p.n += 1; p.n += 1; } } }
            fn fork(n: int) -> int { return n == 0 ? 1 : fork(n - 1) +% fork(n - 1); }
            fn split(n: int) yields { if n > 0 { split(n - 1); split(n - 1); } }
            fn main() {
                match os.args()[0] {
                    "loop" => while true {}
                    "calls" => print(fork(99));
                    "yields" => (spawn split(99)).resume();
                    "catch" => while true { try { throw Failure(""); } catch _ {} }
                    _ => {
                        var p = P();
                        for _ in 0..90 { p = P(left: p); }
                        p.n = 1;
                    }
                }
            }""")
        for kind in "loop", "calls", "yields", "catch", "events":
            with self.subTest(kind):
                self.fails(self.native("--max-steps=100000", script, kind), LIMIT, "step")

    def test_ctrl_c_says_where_the_script_was(self) -> None:
        self.ctrl_c_stops_a_loop("--native")

    def test_huge_functions_stay_with_the_vm_and_mix_with_native_ones(self) -> None:
        padding = "".join(f"if n == {-i} {{ print({i}); }}" for i in range(1, 3000))
        source = f"""
            props P {{ n: int; on n(old) {{ {padding} print("heard", n); }} }}
            fn huge(n: int) -> int {{ {padding} return n == 0 ? 1 / n : small(n - 1); }}
            fn small(n: int) -> int {{ return huge(n) + 1; }}
            fn huge_task(n: int) yields int {{ {padding} yield n; small_task(n - 1); }}
            fn small_task(n: int) yields int {{ try {{ if n > 0 {{ huge_task(n); }} }} finally {{ print("left"); }} }}
            fn literal() -> [int] {{ return [{", ".join(map(str, range(20000)))}]; }}
            fn main() {{
                try {{ small(1000); }} catch e {{ print(e.trace); }}
                for n in spawn small_task(2) {{ print(n); }}
                let task = spawn small_task(2);
                task.resume();
                task.close();
                P().n = literal().len();
            }}"""
        self.assertIn("heard 20000", self.agrees(source, "-O0", "--gc-stress=incremental").stdout)
        self.succeeds(self.dog("build", "--emit-c", "-O0", "--strip", "a.dog"))
        self.assertLess((self.folder / "a.c").read_text().count(";"), 2000)


if __name__ == "__main__":
    unittest.main()
