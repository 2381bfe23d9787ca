"""One program's types, with the patterns that make and use each.

So that the patterns stay legible, a type in them has one letter: `t` for the type that is being added, `e` for its
elements, and `k` and `v` for its keys and values. A pattern that is listed twice is chosen twice as often.
"""

import random
from collections import defaultdict
from dataclasses import dataclass, field

from random_program import patterns

SCALARS = ["int", "int128", "double", "bool", "string", "Color"]


@dataclass
class Record:
    keyword: str
    name: str
    fields: dict[str, str]
    tables: dict[str, str] = field(default_factory=dict)
    members: list[str] = field(default_factory=list)


def optional(kind: str) -> str:
    return kind if kind == "any" or kind.endswith("?") else kind + "?"


class Grammar:
    def __init__(self, chance: random.Random) -> None:
        self.chance = chance
        self.types: list[str] = []
        self.literals = defaultdict(list, {kind: list(texts) for kind, texts in patterns.LITERALS.items()})
        self.expressions = defaultdict(list, {kind: list(texts) for kind, texts in patterns.EXPRESSIONS.items()})
        self.conversions = defaultdict(list, {kind: list(texts) for kind, texts in patterns.CONVERSIONS.items()})
        self.places: dict[str, list[str]] = defaultdict(list)
        self.variables: dict[str, list[str]] = defaultdict(list, int=list(patterns.INT_VARIABLES))
        # Reads that have no effect. Made again and again, they show a value that was wrongly kept.
        self.probes = [*patterns.INT_VARIABLES, "shared.m", "list.len()"]
        self.statements = list(patterns.STATEMENTS)
        self.loops: list[tuple[str, list[str]]] = [("<Run>", ["int"]), ("spawn counted(<int>)", ["int"])]
        self.declarations = ["fn any_of(value: any) -> any { return value; }",
                             "fn counter_of(value: Counter) -> Counter { return value; }"]
        self.records: list[Record] = []
        self.comparable = {*SCALARS, "Box", "Counter", "Run"}
        self.keys = {"int", "int128", "bool", "string", "Color", "Box"}
        self.defaulted = {*SCALARS, "any"}
        self.add_types()

    def add_types(self) -> None:
        """Adds the types that every program has, and then a few of this program's own."""
        for kind in [*SCALARS, "Box", "Counter", "any", "Change", "Run"]:
            self.add_type(kind)
        for kind in ["int", "double"]:
            self.add_array(kind)
        for kind in ["int", "Box"]:
            self.add_optional(kind)
        self.literals["[int]"] += ["list", "shared.items"]
        self.add_fields("Box", {"n": "int", "m": "int", "items": "[int]", "link": "Box?"}, is_struct=False)
        for _ in range(self.chance.randint(2, 7)):
            shape = self.chance.choice(["struct", "struct", "class", "props", "props", "array", "table", "optional"])
            if shape == "array":
                self.add_array(self.pick_type())
            elif shape == "table":
                self.add_table(self.pick_key(), self.pick_type())
            elif shape == "optional":
                self.add_optional(self.pick_type())
            else:
                self.add_record(shape)

    def pick_type(self) -> str:
        """Favours the numbers, and the types that this program made up."""
        return self.chance.choice(self.chance.choice([self.types, self.types[-4:], patterns.NUMBERS]))

    def pick_key(self) -> str:
        return self.chance.choice(["int", "string", self.chance.choice(sorted(self.keys))])

    def add_type(self, t: str) -> None:
        """Adds what every type has: a module variable, a function that prints it, and ways to store and pass it."""
        number = len(self.types)
        self.types.append(t)
        self.declarations += [f"var g{number}: {t} = {self.literals[t][0]};",
                              f"fn show{number}(value: {t}) -> {t} {{ print(value); return value; }}"]
        self.variables[t].append(f"g{number}")
        self.expressions[t] += [f"show{number}(<={t}>)", f"(<bool> ? <{t}> : <{t}>)"]
        self.statements += [f"<!{t}> = <={t}>;", f"<!{t}> = <={t}>;", f"print(<{t}>);", self.chance.choice([
            f"<!{t}>, <!{t}> = <{t}>, <{t}>;", f"provide <{t}>;", f"provide gift = <{t}>;",
            f"{{ inject gift: {optional(t)}; print(gift); }}", f"{{ inject gift: {t}; <!{t}> = gift; }}",
            f"watch(g{number}, fn(old, now) => print(old, now));"])]
        if t != "any":
            self.expressions["any"].append(f"any_of(<{t}>)")
            self.conversions["any"].append(f"<{t}>")
            self.expressions["string"].append(f"clip(str(<{t}>))")
        if t != optional(t):
            self.expressions[t].append(f"((<any> as {t}) ?? <{t}>)")
        if t in self.comparable:
            self.expressions["bool"].append(f"(<{t}> {self.chance.choice(['==', '!='])} <{t}>)")

    def add_optional(self, content: str) -> None:
        t = optional(content)
        if t in self.types:
            return
        self.literals[t] += [f"({flag} ? {self.literals[content][0]} : nil)" for flag in ["true", "false"]]
        self.expressions[t] += [f"(<bool> ? <{content}> : nil)", f"(<{t}> ?? <{t}>)", f"(<any> as {content})"]
        self.expressions[content] += [f"(<{t}> ?? <{content}>)", f"(<{t}> ?? <{content}>)", f"<{t}>!"]
        self.expressions["bool"] += [f"(<{t}> == nil)", f"(<{t}> != nil)"]
        self.conversions[t] += ["nil", f"<{content}>", f"<{content}>"]
        self.defaulted.add(t)
        if content in self.comparable:
            self.comparable.add(t)
            self.expressions["bool"].append(f"(<{t}> == <{content}>)")
        self.add_type(t)

    def add_array(self, e: str) -> None:
        t = f"[{e}]"
        if t in self.types:
            return
        self.literals[t].append(f"[{', '.join(self.chance.choices(self.literals[e], k=4))}]")
        self.expressions[t] += [f"[<{e}>, <{e}>, <{e}>]", f"[<{e}>; <index> + 2]", f"<{t}>.copy()",
                                f"<{t}>.map(fn(x) => spend() == 0 && <bool> ? x : <{e}>)",
                                f"<{t}>.filter(fn(x) => spend() == 0 && <bool>)"]
        self.expressions[e] += [f"<{t}>[<index>]", f"<{t}>[<index>]"]
        self.expressions["int"].append(f"<{t}>.len()")
        self.places[e] += [f"<{t}>[<index>]", f"<{t}>[<index>]"]
        self.statements += [
            *[f"{{ let a = <{t}>; if a.len() < 4 + <index> {{ a.push(<={e}>); print(a.len()); }} "
              "else { print(a.pop(), a.len()); } }"] * 2,
            f"{{ let a = <{t}>; a.insert(<index>, <={e}>); print(a.remove(<index>)); }}",
            self.chance.choice([f"<{t}>.fill(<={e}>);", f"<{t}>.reverse();", f"<{t}>.resize(<index> + 3, <={e}>);",
                                f"{{ let a = <{t}>; a.extend(<{t}>.slice(0, 2)); print(a.pop()); }}"])]
        self.loops += [(f"<{t}>", [e]), (f"<{t}>", ["int", e])]
        if e in self.comparable:
            self.expressions["bool"].append(f"<{t}>.contains(<{e}>)")
            self.expressions["int?"].append(f"<{t}>.find(<{e}>)")
        self.comparable.add(t)
        self.defaulted.add(t)
        self.add_type(t)
        self.probes.append(f"{self.variables[t][-1]}.len()")

    def add_table(self, k: str, v: str) -> str:
        t = f"[{k}: {v}]"
        if t in self.types:
            return t
        self.literals[t].append(f"[{', '.join(f'{key}: {self.literals[v][0]}' for key in self.literals[k])}]")
        self.expressions[t] += [f"[<{k}>: <{v}>, <{k}>: <{v}>]", f"<{t}>.copy()"]
        self.conversions[t].append("[:]")
        self.expressions[v] += [f"<{t}>[<{k}>]", f"<{t}>.get(<{k}>, <={v}>)", f"(<{t}>.get(<{k}>) ?? <{v}>)"]
        self.expressions["bool"] += [f"<{t}>.has(<{k}>)", f"<{t}>.remove(<{k}>)"]
        self.expressions["int"].append(f"<{t}>.len()")
        self.places[v] += [f"<{t}>[<{k}>]", f"<{t}>[<{k}>]"]
        self.statements += [f"<{t}>[<{k}>] = <={v}>;", f"<{t}>[<{k}>] = <={v}>;", f"<{t}>.remove(<{k}>);",
                            self.chance.choice([f"<{t}>.clear();", f"print(<{t}>.keys(), <{t}>.values());"])]
        self.loops += [(f"<{t}>", [k]), (f"<{t}>", [k, v])]
        self.comparable.add(t)
        self.defaulted.add(t)
        self.add_type(t)
        self.probes.append(f"{self.variables[t][-1]}.len()")
        return t

    def add_fields(self, t: str, fields: dict[str, str], is_struct: bool) -> None:
        for name, kind in fields.items():
            self.expressions[kind] += [f"<{t}>.{name}"] * 3
            self.places[kind] += [f"<!{t}>.{name}" if is_struct else f"<{t}>.{name}"] * 2
            if kind in SCALARS:
                self.probes.append(f"{self.variables[t][-1]}.{name}")
            if optional(t) in self.types:
                self.expressions[kind].append(f"(<{t}?>?.{name} ?? <{kind}>)")

    def add_record(self, keyword: str) -> None:
        t = f"{keyword.title()}{len(self.records)}"
        fields = {f"{t.lower()}_{i}": self.pick_type() for i in range(self.chance.choice([1, 2, 2, 3, 5]))}
        record = Record(keyword, t, fields)
        self.records.append(record)
        record.members += [f"{name}: {kind} = {self.literals[kind][0]};" for name, kind in fields.items()]
        self.literals[t] += [f"{t}()", f"{t}({', '.join(self.literals[kind][-1] for kind in fields.values())})"]
        named = [f"{name}: <={kind}>" for name, kind in reversed(fields.items())]
        self.expressions[t] += [f"{t}({', '.join(f'<={kind}>' for kind in fields.values())})",
                                f"{t}({', '.join(named[:2])})"]
        for group in [self.comparable, self.keys]:
            if keyword != "struct" or group.issuperset(fields.values()):
                group.add(t)
        if keyword == "struct":
            self.defaulted.add(t)
        self.add_type(t)
        if self.chance.random() < 0.3:
            self.add_optional(t)
        self.add_fields(t, fields, keyword == "struct")
        if keyword == "props":
            self.add_properties(record)

    def add_properties(self, record: Record) -> None:
        """Adds what only a property set has: run-time properties, watchers and perhaps a table."""
        t, name = record.name, self.chance.choice(list(record.fields))
        self.expressions["any"] += [f'<{t}>["extra"]', f'<{t}>["{name}"]']
        self.statements += [
            f'<{t}>["extra"] = <int>;', f'<{t}>["{name}"] = <{record.fields[name]}>;', f"print(properties(<{t}>));",
            f'watch(<{t}>["extra"], fn(old, now) => print(old, now));',
            f"watch(<{t}>.{name}, fn(was, now) {{ spend(); print(was, now); <!int> += 1; }});",
            f"{{ let w = watch(<{t}>.{name}, fn(old, now) => print(now)); <!int> += 1; w.cancel(); }}"]
        if self.chance.random() < 0.6:
            table, key = f"{t.lower()}_table", self.pick_key()
            kind = self.add_table(key, self.pick_type())
            record.tables[table] = key
            record.members.append(f"table {table}: {kind};")
            self.expressions[kind] += [f"<{t}>.{table}"] * 6
            self.statements += [f"<!{kind}> = <{t}>.{table};",
                                f"watch(<{t}>.{table}, fn(key, old, now) => print(key, old, now));"]
