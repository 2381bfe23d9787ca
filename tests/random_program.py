"""Writes random programs that always compile and end, and that print all that they compute.

They crowd few names and objects together, so that aliases, events and errors meet often.
"""

import random
from collections.abc import Callable
from dataclasses import dataclass

PRELUDE = """\
import math;
struct Pair { a: int; b: int; fn swapped() -> Pair { return Pair(b, a); } fn sum() -> int { return a + b; } }
struct Nest { pair: Pair; real: double; }
interface Counter { fn bump(by: int) -> int; }
class Box: Counter {
    n: int; m: int = 2; pair: Pair; real: double; items: [int] = [1, 2, 3]; link: Box?;
    fn bump(by: int) -> int { n += by; return n; }
}
class Other: Counter { n: int; fn bump(by: int) -> int { quiet -= by; n = by; return quiet; } }
props Set { n: int; pair: Pair; table marks: [int: int];
    on n(old) { shared.n += 1; list[0] = old; }
    on pair(old) { print("pair", old, pair); }
    on marks[key](old) { quiet += 1; shared.m = key; }
}
let shared = Box();
let list = [4, 5, 6, 7];
let grid = [list, [1, 2, 3, 4], [0, 1, 0, 2]];
let set = Set();
let fixed = 3;
var quiet = 1;
var loud = 0;
var corner = Pair(1, 2);
on loud(old) { quiet += 1; shared.pair.a = old; }
fn positive(n: int) -> int? { if n <= 0 { return nil; } return n; }
fn between(n: int, low: int) -> bool { return n >= low && n < low + 3 || n == 9; }
fn twice(change: fn(int) -> int, n: int) -> int { return change(change(n)); }
fn halves(n: int) -> (low: int, high: int) { low = n / 2; high = n - low; if n == 5 { high = 1 / (n - 5); } }
fn counted(n: int) yields int { for i in 0..n % 4 { shared.n += 1; yield i + quiet; } }
"""

# In a pattern, <kind> stands for an expression of that kind, and <!kind> for a place to assign.
EXPRESSIONS = {
    "int": ["(<int> + <int>)", "(<int> - <int>)", "(<int> * <int> % 97)", "(<int> / <int>)", "(<int> % 5)",
            "(<int> & <int>)", "(<int> << 1)", "(<int> *% 1)", "min(<int>, <int>)", "<box>.n", "<box>.m", "<pair>.a",
            "<pair>.b", "<array>[<index>]", "<array>[<index>]", "<array>.len()", "(<bool> ? <int> : <int>)",
            "(<maybe> ?? <int>)", "<pair>.sum()", "<counter>.bump(<int>)", "<closure>(<int>)", "set.n",
            "twice(<closure>, <int>)", "<table>.get(<index>, 7)", "<table>.len()", "int(<real>)", "<call>", "<call>",
            "(<box>.link?.n ?? 1)", '"woof"[<index>]', "<maybe>!"],
    "index": ["0", "1", "2", "(<int> & 1)", "(<int> & 1)", "(<int> % 3)"],
    "bool": ["(<int> < <int>)", "(<int> == <int>)", "(<bool> && <bool>)", "(<bool> || <bool>)", "(!<bool>)",
             "between(<int>, <int>)", "(<maybe> == nil)", "(<box> == <box>)", "(<pair> == <pair>)",
             "(<real> <= <real>)", "<table>.has(<index>)"],
    "real": ["(<real> + <real>)", "(<real> * <real>)", "(<real> / 4.0)", "(<real> - 0.0)", "double(<int>)",
             "<box>.real", "<nest>.real", "math.floor(<real>)"],
    "pair": ["Pair(<int>, <int>)", "<pair>.swapped()", "<box>.pair", "<nest>.pair", "(<bool> ? <pair> : <pair>)",
             "set.pair", "[<pair>, <pair>][<index>]"],
    "nest": ["Nest(<pair>, <real>)"],
    "box": ["Box(<int>, <int>)", "(<box>.link ?? <box>)", "(<bool> ? <box> : <box>)"],
    "array": ["<box>.items", "grid[<index>]", "[<int>, <int>, <int>]"],
    "maybe": ["positive(<int>)", "<table>.get(<index>)", "(<bool> ? <int> : nil)"],
    "counter": ["<box>", "Other()"],
    "closure": ["(fn(x: int) => x + <int>)", "<box>.bump", "(fn(x: int) -> int { <!int> += x; return <int>; })"],
    "table": ["[1: <int>]"],
}
LEAVES = {
    "int": ["0", "1", "2", "3", "5", "9", "(-1)", "quiet", "loud", "fixed", "shared.n", "list[0]"],
    "index": ["0", "1"], "bool": ["true", "false"], "real": ["0.5", "(-0.0)", "2.0"], "pair": ["corner", "Pair(3, 4)"],
    "nest": ["Nest()"], "box": ["shared"], "array": ["list"], "maybe": ["positive(0)", "positive(2)"],
    "counter": ["shared"], "closure": ["shared.bump"], "table": ["set.marks"],
}
PLACES = {
    "int": ["<box>.n", "<box>.m", "<box>.pair.a", "<array>[<index>]", "<array>[<index>]", "quiet", "loud", "set.n",
            "<!pair>.a", "<!pair>.b", "<table>[<index>]"],
    "pair": ["<box>.pair", "corner", "set.pair"], "real": ["<box>.real"], "array": ["<box>.items"],
}
TYPES = {"int": "int", "bool": "bool", "real": "double", "pair": "Pair", "nest": "Nest", "box": "Box",
         "array": "[int]", "maybe": "int?", "counter": "Counter", "closure": "fn(int) -> int", "table": "[int: int]"}
STATEMENTS = ["<!int> = <int>;", "<!int> += <int>;", "<!int> += <int>;", "<!int>, <!int> = <int>, <int>;",
              "<!pair> = <pair>;", "<!real> += <real>;", "<!array> = <array>;", "<!int>, <!int> = halves(<int>);",
              "print(<int>, <int>);", "print(<pair>, <real>, <bool>, <maybe>);", "<box>.link = <box>;",
              "if <bool> { let a = <array>; if a.len() < 6 { a.push(<int>); } else { a.pop(); } }",
              "<array>.fill(<int>);", "<table>.remove(<index>);", 'if <int> == 9 { throw Failure("nine"); }']


@dataclass(frozen=True)
class Local:
    name: str
    kind: str
    is_assignable: bool


class Writer:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.locals: list[Local] = []
        self.name_count = 0
        self.function_count = 0
        self.calls_left = 0
        self.can_jump = False
        self.can_return = False

    def fill(self, pattern: str, depth: int) -> str:
        """Replaces each <kind> and <!kind>. A comparison's < has a space after it, and stays."""
        head, *pieces = pattern.split("<")
        for piece in pieces:
            kind, _, rest = piece.partition(">")
            if not kind.lstrip("!").isalpha():
                head += "<" + piece
            else:
                head += (self.place(kind[1:], depth) if kind[0] == "!" else self.expression(kind, depth)) + rest
        return head

    def expression(self, kind: str, depth: int) -> str:
        if kind == "call":
            return self.call(depth)
        if depth > 0 and self.random.random() < (0.6 if kind in ("int", "index", "bool") else 0.35):
            return self.fill(self.random.choice(EXPRESSIONS[kind]), depth - 1)
        names = [local.name for local in self.locals if local.kind == kind]
        return self.random.choice(names if names and self.random.random() < 0.75 else LEAVES[kind])

    def call(self, depth: int) -> str:
        if self.function_count == 0 or self.calls_left == 0:
            return "4"
        self.calls_left -= 1
        return self.fill(f"f{self.random.randrange(self.function_count)}(<int>, <box>, <pair>)", depth)

    def place(self, kind: str, depth: int) -> str:
        names = [local.name for local in self.locals if local.kind == kind and local.is_assignable]
        if names and self.random.random() < 0.6:
            return self.random.choice(names)
        return self.fill(self.random.choice(PLACES[kind]), min(depth, 1))

    def new_name(self) -> str:
        self.name_count += 1
        return f"v{self.name_count}"

    def declaration(self) -> str:
        kind = self.random.choice([*TYPES, "int", "int", "int", "pair", "box"])
        local = Local(self.new_name(), kind, self.random.random() < 0.5)
        value = self.fill(self.random.choice([f"<{kind}>", *EXPRESSIONS[kind]]), 1)
        self.locals.append(local)
        return f"{'var' if local.is_assignable else 'let'} {local.name}: {TYPES[kind]} = {value};"

    def block(self, depth: int, *declared: str, is_loop: bool = False, is_sealed: bool = False) -> str:
        """`declared` are the block's own ints. Nothing may jump out of a sealed block."""
        outside = len(self.locals), self.can_jump, self.can_return
        self.locals += [Local(name, "int", False) for name in declared]
        self.can_jump = (self.can_jump or is_loop) and not is_sealed
        self.can_return = self.can_return and not is_sealed
        text = "\n".join(self.statement(depth - 1) for _ in range(self.random.randint(1, 4)))
        count, self.can_jump, self.can_return = outside
        del self.locals[count:]
        return "{\n" + text + "\n}"

    def compound(self, depth: int) -> str:
        name = self.new_name()

        def head(pattern: str) -> str:
            return self.fill(pattern.replace("$", name), 2)

        forms: list[Callable[[], str]] = [
            lambda: head("if <bool> ") + self.block(depth),
            lambda: head("if <bool> ") + self.block(depth) + " else " + self.block(depth),
            lambda: head("if let $ = <maybe> ") + self.block(depth, name),
            lambda: head("for $ in 0..(<int> & 3) ") + self.block(depth, name, is_loop=True),
            lambda: head("for $ in 2..=0 by -1 ") + self.block(depth, name, is_loop=True),
            lambda: head("for $ in <array> ") + self.block(depth, name, is_loop=True),
            lambda: head("for $ in spawn counted(<int>) ") + self.block(depth, name, is_loop=True),
            lambda: head("var $ = 0; while $ < 3 && <bool> { $ += 1; ") + self.block(depth, name, is_loop=True) + "}",
            lambda: head("var $ = 0; while true { $ += 1; if $ > 2 { break; } ")
            + self.block(depth, is_loop=True) + "}",
            lambda: head("match <int> { 0, 2 => ") + self.block(depth) + " 1 => " + self.block(depth) + " _ => {} }",
            lambda: "try " + self.block(depth) + " catch e { print(e, e.trace); " + self.block(depth) + "}",
            lambda: "try " + self.block(depth) + " finally " + self.block(depth, is_sealed=True),
            lambda: (head("var $ = 0; if <bool> { goto $b; } $a: $ += 1; ") + self.block(depth, name) +
                     head(" $b: ") + self.block(depth, name) + head(" if $ < 2 { goto $a; }")),
        ]
        return self.random.choice(forms)()

    def statement(self, depth: int) -> str:
        roll = self.random.random()
        if roll < 0.25:
            return self.declaration()
        if roll < 0.55 and depth > 0:
            return self.compound(depth)
        exits = ["break;", "continue;"] * self.can_jump + ["return <int>;"] * self.can_return
        if roll > 0.92 and exits:
            return self.fill(f"if <bool> {{ {self.random.choice(exits)} }}", 2)
        return self.fill(self.random.choice(STATEMENTS), 2)

    def function(self) -> str:
        self.locals = [Local("n", "int", False), Local("box", "box", False), Local("pair", "pair", False),
                       Local("own", "int", True)]
        self.calls_left = 2
        self.can_return = True
        name = f"f{self.function_count}"
        body = f"var own = n;\nif n == 7 {{ own += {name}(n - 1, box, pair); }}\n"
        if self.random.random() < 0.15:
            extra = self.block(2, is_sealed=True)
            body += f"block extra {extra}\ngosub extra;\n{self.block(2)}\ngosub extra;\n"
        depth = self.random.randint(0, 3)
        body += "\n".join(self.statement(depth) for _ in range(self.random.randint(1, 6)))
        self.function_count += 1
        result = self.fill("own + <int>", 0)
        if self.random.random() < 0.3:
            return f"fn {name}(n: int, box: Box, pair: Pair) -> (out: int) {{ out = n;\n{body}\nout += {result}; }}\n"
        return f"fn {name}(n: int, box: Box, pair: Pair) -> int {{\n{body}\nreturn {result}; }}\n"


def write(seed: int, function_count: int = 8) -> str:
    writer = Writer(seed)
    functions = "".join(writer.function() for _ in range(function_count))
    calls = "".join(f"try {{ print(f{i}(n, n == 2 ? shared : Box(n), corner)); }} catch e {{ print(e, e.trace); }}\n"
                    "print(shared, list, grid, set, quiet, loud, corner);\n" for i in range(function_count))
    return f"{PRELUDE}{functions}fn main() {{ for n in [1, 2, 7] {{\n{calls}}} }}\n"
