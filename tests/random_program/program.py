"""Writes a program's functions, methods and handlers, and the `main` that calls them.

A function names only earlier ones. Those that do, and all closures and handlers, spend fuel: see prelude.dog.
"""

import random
import re
from dataclasses import replace
from pathlib import Path

from random_program import patterns
from random_program.grammar import Record
from random_program.writer import Local, Scope, Writer

PRELUDE = Path(__file__).with_name("prelude.dog").read_text(encoding="utf-8")
NAMES_A_FUNCTION = re.compile(r"\bf\d+\(")


def members_of(record: Record | None) -> tuple[Local, ...]:
    if record is None:
        return ()
    fields = (Local(name, kind, record.keyword != "struct") for name, kind in record.fields.items())
    return (Local("self", record.name), *fields)


def listed(names: list[Local]) -> str:
    return ", ".join(f"{local.name}: {local.kind}" for local in names)


def expected(names: list[Local]) -> str:
    return ", ".join(f"<={local.kind}>" for local in names)


class ProgramWriter(Writer):
    def __init__(self, chance: random.Random) -> None:
        super().__init__(chance)
        self.functions: list[str] = []
        self.trials: list[str] = []  # a pattern that calls each function
        self.suspensions = ["yield <int>;", "yield <int>;", "counted(<int>);"]

    def out_of_line_code(self, suspensions: tuple[str, ...]) -> tuple[str, tuple[str, ...]]:
        """Gives some units, and the jumps that enter them. Each unit may enter those before it."""
        text, jumps, safe_jumps = "", list[str](), list[str]()
        names = ["audit", self.new_name("work"), self.new_name("work")]
        for name in self.chance.sample(names, self.chance.randint(1, 3)):
            is_interrupt = name == "audit" or self.happens(0.2)
            jump, leave = ("interrupt_into", "interrupt_ret;") if is_interrupt else ("gosub", "ret_far;")
            extras = tuple(safe_jumps) if is_interrupt else (*jumps, *suspensions)
            body = self.block(2, scope=replace(self.scope, exits=(leave,), extras=extras))
            if name != "audit" and self.happens(0.4):
                text += f"archived {{ {name}: {body} {leave} }}\n"
            else:
                text += f"{'interrupt' if is_interrupt else 'block'} {name} {body}\n"
            entries = [f"{jump} {name};", f"{jump} {name};", f"{jump} {name} then @; print(0); @: {{}}"]
            jumps += entries
            if is_interrupt or not suspensions:
                safe_jumps += entries
        return text, tuple(jumps)

    def body(self, ending: str, can_yield: bool) -> str:
        """Gives a function's variables, statements and out-of-line code. `ending` is the pattern of its return."""
        kinds = ["int", "int", "double", "double", "int128"] if self.scope.is_numeric else ["int", "", ""]
        text = "".join(self.declaration(kind) + "\n" for kind in kinds)
        own = [local.name for local in self.scope.names[-len(kinds):]]
        units, jumps, suspensions = "", tuple[str, ...](), tuple(self.suspensions) if can_yield else ()
        if self.happens(0.6 if can_yield else 0.2):
            units, jumps = self.out_of_line_code(suspensions)
        if units and self.happens(0.3):
            units += f"archived {{ aside: {self.block(1)} goto back; }}\n"
            text += self.fill("if <bool> { goto aside; }\nback: {}\n")
        self.scope = replace(self.scope, exits=(ending,), extras=jumps + suspensions)
        text += self.statements(self.chance.randint(1, 3), 6)
        if self.happens(0.7):
            text += f"\nprint({', '.join(own)});"
        return f"{text}\n{self.fill(ending)}\n{units}"

    def small_body(self, ending: str) -> str:
        """One that the optimiser will want to inline."""
        self.scope = replace(self.scope, exits=(ending,))
        if self.happens(0.5):
            first = self.statement(self.chance.randint(0, 1))
        else:
            first = self.fill(self.chance.choice(["", f"if <bool> {{ {ending} }}"]), 1)
        return f"{first}\n{self.fill(ending)}\n"

    def offer(self, call: str, results: list[Local], can_yield: bool) -> None:
        """Lets later code use a function."""
        grammar = self.grammar
        targets = ", ".join(f"<!{local.kind}>" for local in results)
        statement = f"{targets} = {call};" if results else f"{call};"
        if can_yield:
            self.suspensions += [statement] * 2
            grammar.expressions["Run"] += [f"(spawn {call})", f"started(spawn {call})"] * 2
            grammar.loops.append((f"spawn {call}", ["int"]))
            grammar.statements += [f"<!Run> = started(spawn {call});"] * 3
            self.trials.append(f"let run = spawn {call}; <!Run> = run; for value in run {{ print(value); "
                               'if <bool> { run.interrupt("audit"); } if <int> == 2 { run.close(); } }')
            return
        grammar.statements += [statement] * 6
        if len(results) == 1:
            grammar.expressions[results[0].kind] += [call] * 6
        names = ", ".join(local.name for local in results)
        self.trials.append(f"let {names} = {call}; print({names});" if results else statement)

    def function(self, is_small: bool) -> None:
        """Adds a function, or a method of one of the records."""
        record = self.chance.choice(self.grammar.records) if self.grammar.records and self.happens(0.4) else None
        self.scope = Scope(members_of(record), is_numeric=self.happens(0.3))
        name, can_yield = self.new_name("f"), not is_small and self.happens(0.25)
        kinds = [self.pick_type() for _ in range(self.chance.randint(0, 3))]
        kinds += ["[int]", "[double]"] if self.scope.is_numeric and not is_small else []
        parameters = [Local(self.new_name(), kind) for kind in kinds]
        results = [Local(self.new_name(), self.pick_type(), True, True)
                   for _ in range(self.chance.choice([0, 1, 1, 1, 2]))]
        self.declare(*parameters)
        ending, outputs = f"return {expected(results)};", ", ".join(local.kind for local in results)
        if self.happens(0.3) and all(local.kind in self.grammar.defaulted for local in results):
            self.declare(*results)
            ending, outputs = self.chance.choice([ending, "return;"]), listed(results)
        body = self.small_body(ending) if is_small else self.body(ending, can_yield)
        (record.members if record else self.functions).append(
            f"fn {name}({listed(parameters)}){' yields int' * can_yield}{f' -> ({outputs})' if results else ''} {{"
            f"{' spend();' if NAMES_A_FUNCTION.search(body) else ''}\n{body}}}")
        self.offer(f"{f'<{record.name}>.' if record else ''}{name}({expected(parameters)})", results, can_yield)

    def handler(self, head: str, *names: Local) -> str:
        body = self.block(2, scope=Scope(names, ("return;",)))
        return f"on {head} {{ spend(); quiet += 1; print(old, now);{body[1:]}"

    def handlers(self) -> None:
        for record in (record for record in self.grammar.records if record.keyword == "props"):
            own = members_of(record)
            record.members += [self.handler(f"{name}(old, now)", *own, Local("old", kind))
                               for name, kind in record.fields.items() if self.happens(0.4)]
            record.members += [self.handler(f"{name}[key](old, now)", *own, Local("key", kind))
                               for name, kind in record.tables.items() if self.happens(0.7)]
        self.functions += [self.handler(f"g{number}(old, now)", Local("old", kind))
                           for number, kind in enumerate(self.grammar.types) if self.happens(0.06)]

    def main(self) -> str:
        self.scope = Scope((Local("round", "int"),))
        trials = "".join(f"try {{ fuel = 80; {self.fill(trial, 1)} }} catch e {{ report(e); }}\n"
                         for trial in self.trials)
        state = "".join(f"print(g{number});\n" for number in range(len(self.grammar.types)))
        return f"fn main() {{\nfor round in 0..3 {{\n{trials}print(shared, list, quiet);\n{state}}}\n}}\n"


def write(seed: int, function_count: int = 8) -> str:
    """A seed always gives the same program, so that a failure can be found again from its number."""
    writer = ProgramWriter(random.Random(seed))
    for number in range(function_count):
        writer.function(is_small=writer.happens(0.7 if number < function_count / 2 else 0.1))
    writer.handlers()
    records = ["\n".join([f"{record.keyword} {record.name} {{", *record.members, "}"])
               for record in writer.grammar.records]
    text = "\n".join([*records, *writer.grammar.declarations, *writer.functions, writer.main()])
    for name, spelling in patterns.SPELLINGS.items():
        text = re.sub(rf"\b{name}\b", spelling, text)
    return PRELUDE + text
