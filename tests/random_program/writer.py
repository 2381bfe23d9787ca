"""Fills patterns in, and writes the statements that hold other statements."""

import random
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from random_program import patterns
from random_program.grammar import Grammar

HOLE = re.compile(r"<([!=]?)([A-Za-z\[][^<>]*)>")
FIXED_ARMS = {"int": ["0, 2", "1", "-1", "3, 4, 5", "1000"], "string": ['"a"', '"", "woof"'], "bool": ["true"],
              "Color": ["Color.Red", "Color.Blue"]}
CATCHES: list[list[str]] = [[""], [""], [": Overflow, Odd"], [": OutOfRange, MissingKey", ""], []]
RANGES = ["0..(<int> & 3)", "0..3", "2..=0 by -1", "<index>..=3", "0..5 by <index> + 1", "3..0 by -1 - <index>",
          "math.INT_MAX - 2..=math.INT_MAX", "math.INT_MIN + 3..=math.INT_MIN by -2", "0..<[int]>.len()"]


@dataclass(frozen=True)
class Local:
    name: str
    kind: str
    is_assignable: bool = False
    is_output: bool = False


@dataclass(frozen=True)
class Scope:
    """What may be written at some point of a function."""

    names: tuple[Local, ...] = ()
    exits: tuple[str, ...] = ()  # patterns of statements that cannot complete
    extras: tuple[str, ...] = ()  # patterns of jumps into out-of-line code, and of suspensions
    is_numeric: bool = False


class Writer:
    def __init__(self, chance: random.Random) -> None:
        self.chance = chance
        self.grammar = Grammar(chance)
        self.scope = Scope()
        self.name_count = 0
        self.edge_rate = chance.choice([0, 0.01, 0.03, 0.15])
        self.arithmetic_rate = chance.choice([0.2, 0.5, 0.8])
        self.probe_rate = chance.choice([0, 0.1, 0.4])
        self.guard_rate = chance.choice([0, 0.1, 0.5])

    def happens(self, rate: float) -> bool:
        return self.chance.random() < rate

    def new_name(self, prefix: str = "v") -> str:
        self.name_count += 1
        return f"{prefix}{self.name_count}"

    def declare(self, *names: Local) -> None:
        self.scope = replace(self.scope, names=self.scope.names + names)

    @contextmanager
    def inside(self, scope: Scope) -> Iterator[None]:
        outer, self.scope = self.scope, scope
        yield
        self.scope = outer

    def sealed_scope(self) -> Scope:
        """For code that nothing may leave, such as a `finally`."""
        return replace(self.scope, exits=(), extras=())

    def closure_scope(self) -> Scope:
        return Scope(tuple(local for local in self.scope.names if not local.is_output))

    def fill(self, pattern: str, depth: int = 2) -> str:
        """Replaces each hole with code, whose operators nest at most `depth` deep."""
        def fill_hole(hole: re.Match[str]) -> str:
            mark, kind = hole.groups()
            conversions = self.grammar.conversions[kind]
            if mark == "=" and conversions and not self.scope.is_numeric and self.happens(0.4):
                return self.fill(self.chance.choice(conversions), depth)
            return self.place(kind, depth) if mark == "!" else self.expression(kind, depth)

        if "fn(" not in pattern:
            return HOLE.sub(fill_hole, pattern)
        with self.inside(self.closure_scope()):
            return HOLE.sub(fill_hole, pattern)

    def expression(self, kind: str, depth: int) -> str:
        arithmetic = patterns.ARITHMETIC.get(kind)
        others = None if self.scope.is_numeric else self.grammar.expressions[kind]
        choices = arithmetic if arithmetic and (not others or self.happens(self.arithmetic_rate)) else others
        if choices and depth > 0 and self.happens(0.65 if arithmetic else 0.4):
            return self.fill(self.chance.choice(choices), depth - 1)
        return self.leaf(kind)

    def leaf(self, kind: str) -> str:
        if kind in patterns.EDGES and self.happens(self.edge_rate):
            return self.chance.choice(patterns.EDGES[kind])
        names = [local.name for local in self.scope.names if local.kind == kind]
        if names and self.happens(0.7):
            return self.chance.choice(names)
        variables = self.grammar.variables[kind]
        wants_variable = self.happens(0.3 if kind in patterns.NUMBERS else 0.7)
        return self.chance.choice(variables if variables and wants_variable else self.grammar.literals[kind])

    def place(self, kind: str, depth: int) -> str:
        names = [local.name for local in self.scope.names if local.kind == kind and local.is_assignable]
        if names and self.happens(0.95 if self.scope.is_numeric else 0.5):
            return self.chance.choice(names)
        return self.fill(self.chance.choice(self.grammar.places[kind] + self.grammar.variables[kind]), min(depth, 1))

    def pick_type(self) -> str:
        if self.scope.is_numeric:
            return self.chance.choice(["int", "int", "int", "double", "double", "int128", "bool"])
        return self.grammar.pick_type()

    def declaration(self, kind: str = "") -> str:
        local = Local(self.new_name(), kind or self.pick_type(), bool(kind) or self.happens(0.6))
        value = self.fill(f"<={local.kind}>")
        self.declare(local)
        if local.is_assignable and local.kind in self.grammar.defaulted and self.happens(0.05):
            return f"var {local.name}: {local.kind};"
        return f"{'var' if local.is_assignable else 'let'} {local.name}: {local.kind} = {value};"

    def statements(self, depth: int, most: int = 4) -> str:
        lines = [self.statement(depth) for _ in range(self.chance.randint(1, most))]
        if not self.scope.is_numeric and self.happens(self.probe_rate):
            probe = f"print({', '.join(self.chance.sample(self.grammar.probes, 7))});"
            lines = [probe, *(f"{line}\n{probe}" for line in lines)]
        return "\n".join(lines)

    def block(self, depth: int, *declared: Local, exits: tuple[str, ...] = (), scope: Scope | None = None) -> str:
        """Gives statements in braces. To put its own first, a caller cuts off the opening brace."""
        outer = scope or self.scope
        with self.inside(replace(outer, names=outer.names + declared, exits=outer.exits + exits)):
            return "{\n" + self.statements(depth - 1) + "\n}"

    def loop(self, head: str, depth: int, *declared: Local, first: str = "") -> str:
        label = self.new_name("again")
        body = self.block(depth, *declared, exits=("break;", "continue;", f"break {label};", f"continue {label};"))
        return f"{label + ': ' if label + ';' in body else ''}{head} {{{first}{body[1:]}"

    def range_loop(self, depth: int) -> str:
        name = self.new_name()
        if self.scope.is_numeric and self.happens(0.3):
            return self.loop(f"for {name} in 0..11", depth, Local(name, "int"))
        head = self.fill(f"for {name} in {self.chance.choice(RANGES)}", 1)
        return self.loop(head, depth, Local(name, "int"), Local(name, "index"))

    def while_loop(self, depth: int) -> str:
        name = self.new_name()
        head, check = self.chance.choice([(f"while {name} < 3 && <bool>", ""), (f"while {name} < 3", ""),
                                          ("while true", f" if {name} > 2 {{ break; }}"),
                                          (f"while let left = positive(3 - {name})", "")])
        return f"var {name} = 0;\n" + self.loop(self.fill(head), depth, Local(name, "int"),
                                                first=f" {name} += 1;{check}")

    def each_loop(self, depth: int) -> str:
        source, kinds = self.chance.choice(self.grammar.loops)
        declared = [Local(self.new_name(), kind) for kind in kinds]
        return self.loop(self.fill(f"for {', '.join(local.name for local in declared)} in {source}"), depth, *declared)

    def branch(self, depth: int) -> str:
        text = self.fill("if <bool> ") + self.block(depth)
        if self.happens(0.15):
            return f"{text} else {self.branch(depth)}"
        return f"{text} else {self.block(depth)}" if self.happens(0.5) else text

    def unwrapping(self, depth: int) -> str:
        kind = self.chance.choice([kind for kind in self.grammar.types if kind.endswith("?")])
        local, value = Local(self.new_name(), kind[:-1]), self.fill(f"<{kind}>")
        if self.scope.exits and self.happens(0.3):
            leave = self.fill(self.chance.choice(self.scope.exits))
            return f"{{ let {local.name} = {value} else {{ {leave} }}{self.block(depth, local)[1:]}"
        return f"if let {local.name} = {value} {self.block(depth, local)} else {self.block(depth)}"

    def match(self, depth: int) -> str:
        kind = self.chance.choice(["int", "int", *FIXED_ARMS])
        chosen = self.chance.sample(FIXED_ARMS[kind], self.chance.randint(1, len(FIXED_ARMS[kind])))
        arms = "".join(f"{arm} => {self.block(depth - 1)}\n" for arm in [*chosen, "_"])
        return self.fill(f"match <{kind}> ") + "{\n" + arms + "}"

    def attempt(self, depth: int) -> str:
        text = "try " + self.block(depth)
        kinds = self.chance.choice(CATCHES)
        for kind in kinds:
            text += f" catch e{kind} {{ report(e);{self.block(depth, exits=('throw e;',))[1:]}"
        if not kinds or self.happens(0.3):
            text += " finally " + self.block(depth, scope=self.sealed_scope())
        return text

    def tangle(self, depth: int) -> str:
        """A loop with two entries, made of gotos."""
        count, top, middle, end = self.new_name(), self.new_name("top"), self.new_name("middle"), self.new_name("end")
        first, second = (self.block(depth, Local(count, "int"), exits=(f"goto {to};",)) for to in (middle, end))
        return (f"var {count} = 0;\nif {self.fill('<bool>')} {{ goto {middle}; }}\n{top}: {count} += 1;\n{first}\n"
                f"{middle}: {second}\nif {count} < 2 {{ goto {top}; }}\n{end}: {{}}")

    def closure(self, depth: int) -> str:
        name, parameter = self.new_name(), Local(self.new_name(), "int")
        with self.inside(replace(self.closure_scope(), exits=("return <int>;",))):
            self.declare(parameter)
            body = f"{{ spend();\n{self.statements(depth - 1)}\n{self.fill('return <int>;')}\n}}"
        self.declare(Local(name, "Change"))
        if self.happens(0.5):
            return f"fn {name}({parameter.name}: int) -> int {body}"
        return f"let {name} = fn({parameter.name}: int) -> int {body};"

    def compound(self, depth: int) -> str:
        forms: list[Callable[[int], str]] = [self.branch, self.branch, self.range_loop, self.range_loop,
                                             self.while_loop, self.tangle, self.match]
        if self.scope.is_numeric:
            forms += [self.range_loop, self.range_loop, self.while_loop]
        else:
            forms += [self.each_loop, self.each_loop, self.unwrapping, self.attempt, self.attempt, self.closure]
        return self.chance.choice(forms)(depth)

    def statement(self, depth: int) -> str:
        if self.happens(0.2):
            return self.declaration()
        if depth > 0 and self.happens(0.4):
            return self.compound(depth)
        if self.scope.exits and self.happens(0.1):
            return self.fill(f"if <bool> {{ {self.chance.choice(self.scope.exits)} }}")
        if self.scope.extras and self.happens(0.35):
            return self.fill(self.chance.choice(self.scope.extras)).replace("@", self.new_name("after"))
        if self.scope.is_numeric or self.happens(self.arithmetic_rate / 2):
            return self.fill(self.chance.choice(patterns.ARITHMETIC_STATEMENTS), self.chance.randint(1, 3))
        text = self.fill(self.chance.choice(self.grammar.statements))
        return f"try {{ {text} }} catch e {{ report(e); }}" if self.happens(self.guard_rate) else text
