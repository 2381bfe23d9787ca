"""Dumps as a user meets them: dog run --dump and --record, and dog inspect."""

import os
import struct
import unittest

from harness import INTERRUPTED, LIMIT, REFUSED, ROOT, THROWN, USAGE, Case

FIXTURE = ROOT / "tests/dumps/version_1.dump"
FAILING = "fn main() { throw Failure(\"lost\"); }\n"
HEADER_SIZE = 28


def sealed(body: bytes) -> bytes:
    """Puts a header before records, working only from the manual."""
    total = HEADER_SIZE + len(body)
    for start in range(0, len(body) + 1, 8):
        total = (total ^ int.from_bytes(body[start:start + 8], "little")) * 0x9E3779B97F4A7C15 % 2**64
        total ^= total >> 32
    return b"\x89DMP\r\n\x1a\n" + struct.pack("<IQQ", 1, HEADER_SIZE + len(body), total) + body


def record(kind: int, *texts: bytes, place: int = 0, number: int = 0) -> bytes:
    """The kinds are numbered in docs/recorder.md."""
    head = struct.pack("<BBII", kind, len(texts), place, number)
    return head + b"".join(struct.pack("<H", len(text)) + text for text in texts)


class DumpCase(Case):
    def dump(self, source: str, *options: str, status: int = THROWN) -> None:
        script = self.write("a.dog", source)
        self.fails(self.dog("run", "--dump", "a.dump", *options, "a.dog"), status, "wrote the dump a.dump")
        script.unlink()

    def inspect(self, *options: str) -> str:
        return self.succeeds(self.dog("inspect", *options, "a.dump"))

    def story(self, source: str, *options: str, status: int = THROWN) -> str:
        self.dump(source, *options, status=status)
        return self.inspect()

    def history(self, name: str) -> list[str]:
        return [" ".join(line.split()) for line in self.inspect("--history", name).splitlines()[1:]]


class Taking(DumpCase):
    def test_no_file_is_written_unless_asked_for_and_needed(self) -> None:
        self.write("fails.dog", FAILING)
        self.write("catches.dog", 'import os; fn main() { try { throw Failure("x"); } catch e { os.exit(7); } }')
        self.assertEqual(self.dog("run", "--record", "fails.dog").returncode, THROWN)
        self.assertEqual(self.dog("run", "--dump", "a.dump", "catches.dog").returncode, 7)
        self.assertEqual(sorted(os.listdir(self.folder)), ["catches.dog", "fails.dog"])

    def test_a_bad_place_for_the_dump_is_found_before_the_run(self) -> None:
        script = self.write("a.dog", 'fn main() { print("ran"); }')
        for path, message in ("none/a.dump", "cannot write none/"), (".", "folder|directory"), ("a.dog", "script"):
            result = self.dog("run", "--dump", path, "a.dog")
            self.fails(result, USAGE, message)
            self.assertEqual(result.stdout, "")
        self.assertIn("ran", script.read_text())

    def test_it_is_taken_before_finally_blocks_run(self) -> None:
        story = self.story("""var stage = "working";
            fn inner(depth: int) { throw Failure("lost ${depth}"); }
            fn main() { try { inner(3); } finally { stage = "tidied"; } }""", "-O0")
        self.assertIn("a.dog:2: Failure: lost 3\n", story)
        self.assertIn("    depth: int = 3\n", story)
        self.assertIn('stage: string = "working"', story)
        self.assertEqual(story.count("throw Failure \""), 1)

    def test_a_catch_that_will_not_take_the_error_does_not_hide_it(self) -> None:
        thrower = 'fn inner() { throw BadValue("x"); }\n'
        for name, rest in {
            "another kind": "fn main() { try { inner(); } catch e: MissingKey {} }",
            "bypassed": "fn main() { bypass(BadValue); try { inner(); } catch e {} }",
            "in a callback": "fn main() { [2, 1].sort(fn(a: int, b: int) -> bool { inner(); return a < b; }); }",
            "around a yield": """fn worker() yields { interrupt poke { inner(); } wait(); }
                fn wait() yields { try { yield; } catch e {} }
                fn main() { let c = spawn worker(); c.resume(); c.interrupt("poke"); }""",
            "pending at a close": """fn worker() yields { try { try { yield; } finally { inner(); } } catch e {} }
                fn main() { let c = spawn worker(); c.resume(); c.close(); }""",
        }.items():
            with self.subTest(name):
                self.assertRegex(self.story(thrower + rest), r"^a.dog:1: BadValue: x\n\n.*\n  at inner ")

    def test_an_error_thrown_again_is_dumped_where_it_got_away(self) -> None:
        story = self.story('fn main() {\n try { throw BadValue("x"); } catch e {\n throw e; } }')
        self.assertIn("a.dog:3: BadValue: x\n", story)

    def test_each_limit_gives_a_dump(self) -> None:
        source = 'fn main() { let all: [string] = []; while true { all.push("x".repeat(999)); } }'
        for option, reason in ("--max-steps=500", "step budget"), ("--max-memory=2", "memory limit"):
            story = self.story(source, option, status=LIMIT)
            self.assertRegex(story, rf'^a.dog:1: the {reason} (?s:.*)all: \[string\] = \["xxx')

    def test_ctrl_c_gives_a_dump(self) -> None:
        self.write("a.dog", 'import io; fn main() { io.eprint("ready"); while true {} }')
        self.assertEqual(self.interrupted("run", "--dump", "a.dump", "a.dog").returncode, INTERRUPTED)
        self.assertIn("a.dog:1: stopped\n", self.inspect())

    def test_a_deep_stack_keeps_both_ends(self) -> None:
        story = self.story("fn dive(n: int) -> int { return dive(n + 1) + 1; }\nfn main() { print(dive(0)); }", "-O0")
        self.assertRegex(story, r"(?s)StackOverflow.*\.\.\. 199\d\d\d more calls.* n: int = 0\n  at main")


class Contents(DumpCase):
    def test_live_coroutines_show_and_abandoned_ones_do_not(self) -> None:
        self.dump("""fn count(id: int) yields { yield; if id == 0 { throw Failure("x"); } }
            fn abandon() { (spawn count(-1)).resume(); }
            fn main() {
                abandon();
                let all: [Coroutine] = [];
                for id in 0..15 { all.push(spawn count(id)); if id != 14 { all[id].resume(); } }
                all[0].resume();
            }""", "-O0")
        self.assertIn("(4 more coroutines not shown)", self.inspect())
        story = self.inspect("--all")
        self.assertEqual([story.count(f", {state}:") for state in ("running", "suspended", "not started")], [1, 13, 1])
        self.assertEqual([n for n in range(-1, 15) if f"id: int = {n}\n" in story], list(range(15)))

    def test_sets_are_found_through_data_and_closures(self) -> None:
        story = self.story("""props Box { id: int; }
            class Node { next: Node?; boxes: [string: Box]; }
            fn hold(box: Box) -> fn() -> int { return fn() -> int { return box.id; }; }
            fn main() {
                let node = Node(nil, ["a": Box(1)]);
                node.next = node;
                let held = hold(Box(2));
                node.boxes["a"]["extra"] = 2.5;
                throw Failure("x");
            }""", "-O0")
        self.assertRegex(story, r"Properties of Box#\d:\n    id: int = 1\n    extra: any = 2.5\n")
        self.assertRegex(story, r"Properties of Box#\d:\n    id: int = 2\n")
        self.assertIn('= Node(next: ..., boxes: ["a": Box(id: 1, extra: 2.5)])\n', story)

    def test_an_optimised_variable_is_right_or_is_said_to_be_gone(self) -> None:
        story = self.story("""import os;
            fn main() {
                let base = os.args().len() + 5;
                let doubled = base * 2;
                let label = "n${doubled}";
                let broken = doubled / (base - 5);
                print("${label} ${broken}");
            }""")
        self.assertRegex(story, r"base: int( = 5| \(optimised out\))\n")
        self.assertRegex(story, r"doubled: int( = 10| \(optimised out\))\n")
        self.assertIn('label: string = "n10"', story)

    def test_the_ring_keeps_the_latest_events_with_their_values(self) -> None:
        self.dump("""struct Point { x: int; y: double; }
            props Unit { hp: int; name: string; at: Point; table bag: [string: int]; }
            fn main() {
                let unit = Unit(0, "", Point(0, 0.0));
                watch(unit.hp, fn(old: int, now: int) {});
                watch(unit.name, fn(old: string, now: string) {});
                watch(unit.at, fn(old: Point, now: Point) {});
                watch(unit.bag, fn(key: string, old: int?, now: int?) {});
                for i in 1..=1000 { unit.hp = i; unit.name = "n${i}"; }
                unit.name = "x" + "é".repeat(20);
                unit.at.y = 1.5;
                unit.bag["bone"] = 2;
                unit.bag.remove("bone");
                throw Failure("x");
            }""")
        self.assertEqual(self.history("hp")[-1], "main (a.dog:9) Unit#1.hp: 999 -> 1000")
        self.assertLess(len(self.history("hp")), 100)
        self.assertEqual(self.history("name")[-1], f'main (a.dog:10) Unit#1.name: "n1000" -> "x{"é" * 11}"...')
        self.assertEqual(self.history("Unit.at"),
                         ["main (a.dog:11) Unit#1.at: Point(x: 0, y: 0.0) -> Point(x: 0, y: 1.5)"])
        self.assertEqual(self.history("Unit#1.bag"), ['main (a.dog:12) Unit#1.bag["bone"]: nil -> 2',
                                                      'main (a.dog:13) Unit#1.bag["bone"]: 2 -> nil'])

    def test_control_characters_are_spelled_out(self) -> None:
        source = 'fn main() { let s = "\\u{1b}[2J\\u{9b}\\u{202e}"; throw Failure(s + "\\r"); } // \x1b'
        story = self.story(source, "-O0")
        self.assertIn("Failure: <U+001B>[2J<U+009B><U+202E><U+000D>\n", story)
        self.assertTrue(story.replace("\n", "").isprintable())

    def test_native_code_gives_the_calls_the_sets_and_the_ring(self) -> None:
        story = self.story(FIXTURE.with_suffix(".dog").read_text(), "--native")
        self.assertRegex(story, r"(?s)at strike .*at main .*Properties of Fighter#1:.*Fighter#1.hp: 4 -> -2")


class History(DumpCase):
    SOURCE = """props Unit { hp: int = 9; xp: int = 0; on hp(old) { if hp < 0 { hp = 0; } } }
        fn twice(n: int) -> int { return n * 2; }
        fn main() {
            var total = 1;
            for i in 0..2 { total = twice(total); }
            try { total = total / (total - 4); } catch e {}
            var calls = 0;
            let note = fn() { calls += 1; };
            note();
            let unit = Unit();
            unit.xp += 5;
            unit.hp = -3;
            let bones = [2, 1];
            bones[0] = 3; bones.sort(); bones.pop();
            throw Failure("x");
        }"""

    def test_a_recording_has_each_change_and_who_made_it(self) -> None:
        self.dump(self.SOURCE, "--record")
        self.assertEqual(self.history("total"), ["main (a.dog:4) total = 1", "main (a.dog:5) total: 1 -> 2",
                                                 "main (a.dog:5) total: 2 -> 4"])
        self.assertEqual(self.history("twice.n"), ["twice (a.dog:2) n = 1", "twice (a.dog:2) n = 2"])
        self.assertIn("<closure> (a.dog:8) calls: 0 -> 1", self.history("calls"))
        self.assertEqual(self.history("xp"), ["main (a.dog:11) unit.xp: 0 -> 5"])
        self.assertEqual(self.history("hp"),
                         ["main (a.dog:12) unit.hp: 9 -> -3", "Unit.on hp (a.dog:1) self.hp: -3 -> 0"])
        self.assertEqual([line.partition(") ")[2] for line in self.history("bones")],
                         ["bones = [2, 1]", "bones[0]: 2 -> 3", "bones: [3, 1] -> [1, 3]", "bones[1]: 3 -> (removed)"])

    def test_without_one_only_events_have_a_history(self) -> None:
        self.dump(self.SOURCE)
        self.assertEqual(len(self.history("hp")), 2)
        self.fails(self.dog("inspect", "--history", "xp", "a.dump"), 1, "no change to 'xp'.*full recording")

    def test_the_size_bounds_the_recording(self) -> None:
        self.dump('fn main() { var n = 0; while n < 1000 { n += 1; } throw Failure("x"); }', "--record-size", "30")
        self.assertEqual(self.history("n")[-1], "main (a.dog:1) n: 999 -> 1000")
        self.assertLessEqual(len(self.history("n")), 30)
        self.fails(self.dog("run", "--record-size", "0", "a.dog"), USAGE, "whole number")


class Reading(DumpCase):
    def refuses(self, content: bytes, message: str) -> None:
        self.write("a.dump", content)
        result = self.dog("inspect", "a.dump")
        self.fails(result, REFUSED, f"cannot inspect a.dump: .*{message}")
        self.assertEqual(result.stdout, "")

    def test_version_1_still_tells_its_story(self) -> None:
        self.assertEqual(self.succeeds(self.dog("inspect", "--all", FIXTURE)), FIXTURE.with_suffix(".txt").read_text())

    def test_other_commands_point_to_inspect(self) -> None:
        for command in ("run", "list", "debug"):
            self.fails(self.dog(command, FIXTURE), USAGE, "is a dump, not a program; 'dog inspect' shows it")

    def test_damage_is_named(self) -> None:
        whole = FIXTURE.read_bytes()
        self.refuses(b"", "not a dump")
        self.refuses(FAILING.encode(), "not a dump")
        self.refuses(whole.replace(b"\r\n", b"\n"), "not a dump")
        self.refuses(whole[:12], "cut short")
        self.refuses(whole[:-1], f"has {len(whole) - 1} bytes, and should have {len(whole)}")
        self.refuses(whole[:-1] + b"\xff", "checksum")
        self.refuses(whole[:8] + b"\x02" + whole[9:], "version 2, and this release reads 1")

    def test_records_are_checked_behind_a_right_checksum(self) -> None:
        failure = record(2, b"Kind", b"why", number=1)
        self.write("a.dump", sealed(failure + record(1, b"f", b"\xff.dog", number=7) + record(3) + record(4, place=1)))
        self.assertEqual(self.inspect(), "<FF>.dog:7: Kind: why\n\nCalls:\n  at f (<FF>.dog:7)\n")
        self.refuses(sealed(b""), "runs past the end")
        self.refuses(sealed(failure[:-1]), "runs past the end")
        self.refuses(sealed(failure * 2), "out of order")
        self.refuses(sealed(failure + record(99)), "no known kind")
        self.refuses(sealed(failure + record(4)), "has no place")
        self.refuses(sealed(failure + record(4, place=1)), "has not been described")
        self.refuses(sealed(failure + record(3, number=4)), "no known state")
        self.refuses(sealed(failure + record(8, b"x" * 4097)), "too long")
        self.refuses(sealed(failure + record(8, *[b"x"] * 7)), "too many")


if __name__ == "__main__":
    unittest.main()
