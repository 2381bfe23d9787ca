"""The patterns that programs are made from, for the types that every program has.

In a pattern, <T> is an expression whose own type is T, <=T> is one where a T is expected, so that it may convert,
and <!T> is a place to assign. A `<` that is an operator has a space after it. Change and Run stand for the types in
SPELLINGS, and `index` for an int that is usually a small position. In a jump, @ is a new label.
"""

SPELLINGS = {"Change": "(fn(int) -> int)", "Run": "Coroutine[int]"}
NUMBERS = ["int", "double", "int128"]
INT_VARIABLES = ["quiet", "loud", "shared.n", "list[0]", "gauge.n"]

LITERALS = {
    "int": ["0", "1", "1", "2", "3", "5", "9", "(-1)", "(-4)", "LIMIT", "1000"],
    "index": ["0", "1", "2"],
    "int128": ["int128(0)", "int128(1)", "int128(-3)", "int128(7)", "int128(4294967297)"],
    "double": ["0.5", "(-0.0)", "0.0", "1.0", "2.0", "(-3.25)", "0.1"],
    "bool": ["true", "false"],
    "string": ['""', '"a"', '"woof"', '"Dog é"', '"12"', '"a,b,c"'],
    "Color": ["Color.Red", "Color.Green", "Color.Blue"],
    "Box": ["shared", "shared", "Box()"],
    "Counter": ["counter_of(shared)"],
    "any": ["any_of(1)", "any_of(nil)", 'any_of("a")'],
    "Change": ["shared.bump", "negated"],
    "Run": ["started(spawn counted(3))"],
}

# Values at which checks, wrapping and folding go wrong.
EDGES = {
    "int": ["math.INT_MAX", "math.INT_MIN", "(math.INT_MAX - 1)", "(math.INT_MIN + 1)", "2147483647", "2147483648",
            "(-2147483649)", "4294967296", "3037000500", "4611686018427387904", "9007199254740993", "63", "64"],
    "int128": ["int128(170141183460469231731687303715884105727)", "int128(-170141183460469231731687303715884105728)",
               "int128(9223372036854775808)", "int128(-9223372036854775808)", "int128(18446744073709551615)",
               "int128(-1)", "int128(13043817825332782213)"],
    "double": ["math.NAN", "math.INF", "(-math.INF)", "1.7976931348623157e308", "5e-324", "9223372036854775808.0",
               "(-9223372036854775808.0)", "1.7014118346046923e38"],
    "index": ["(-1)", "4", "math.INT_MIN"],
}

COMPARISONS = ["==", "!=", "<", "<=", ">", ">="]


def integer_arithmetic(t: str) -> list[str]:
    return [
        *(f"(<{t}> {sign} <{t}>)" for sign in ["+", "+", "+", "-", "-", "*", "+%", "-%", "*%", "&", "|", "^"]),
        *(f"(<{t}> {sign} {right})" for sign in "/%" for right in [f"<{t}>", f"(<{t}> | 1)", "2", "8", "7", "(-1)"]),
        *(f"(<{t}> {sign} {count})" for sign in ["<<", ">>", ">>>"] for count in ["1", "<index>", "(<int> & 63)"]),
        f"(<{t}> * <{t}> % 97)", f"(<{t}> + 1)", f"(<{t}> - 1)", f"(<{t}> * 2)", f"(~<{t}>)",
    ]


def common_arithmetic(t: str) -> list[str]:
    return [f"(-(<{t}>))", f"abs(<{t}>)", f"min(<{t}>, <{t}>)", f"max(<{t}>, <{t}>)", f"clamp(<{t}>, <{t}>, <{t}>)",
            f"(<bool> ? <{t}> : <{t}>)", *(f"{t}(<{other}>)" for other in NUMBERS if other != t)]


# These neither call nor allocate, so a function of them alone is a tight numeric loop.
ARITHMETIC = {
    "int": [*integer_arithmetic("int"), *common_arithmetic("int"), *["<[int]>[<index>]"] * 5, "<[int]>.len()"],
    "int128": [*integer_arithmetic("int128"), *common_arithmetic("int128")],
    "double": [*(f"(<double> {sign} <double>)" for sign in "+++--***//%"), *common_arithmetic("double"),
               "math.sqrt(<double>)", "(<double> / 4.0)", "(<double> - 0.0)", "(<double> * 1.0)", "double(<int>)",
               *["<[double]>[<index>]"] * 3],
    "index": ["(<int> & 1)", "(<int> & 1)", "(<int> & 3)", "abs(<int> % 3)"],
    "bool": [*(f"(<{t}> {sign} <{t}>)" for t in ["int", *NUMBERS] for sign in COMPARISONS), "(<int> % 2 == 0)",
             *["(<bool> && <bool>)", "(<bool> || <bool>)", "(!<bool>)"] * 3],
}
ARITHMETIC_STATEMENTS = [
    *(f"<!int> {sign}= <int>;" for sign in ["", "", "", "+", "+", "+", "-", "*%", "+%", "^", "&", "|"]),
    *(f"<!double> {sign}= <double>;" for sign in ["", "", "", "+", "+", "-", "*", "/"]),
    *(f"<!int128> {sign}= <int128>;" for sign in ["", "+", "-%", "*%"]),
    "<!int> += 1;", "<!int> >>= <index>;", "<!int> %= 1000;", "<!int>, <!int> = <int>, <int>;",
    "<!double>, <!double> = <double>, <double>;", "<[int]>[<index>] = <int>;", "<[int]>[<index>] += <int>;",
    "<[double]>[<index>] = <double>;", "<[double]>[<index>] += <double> * <double>;",
]

EXPRESSIONS = {
    "int": ["<Counter>.bump(<int>)", "<Box>.bump(<int>)", "<Change>(<int>)", "twice(<Change>, <int>)", "fixed",
            "<string>.len()", "<string>[<index>]", "int(<Color>)", "math.floor_div(<int>, 3)", "dice.next_int(0, 9)",
            "math.floor_mod(<int>, <int>)", "math.popcount(<int>)", "started(<Run>).value()"],
    "double": ["math.floor(<double>)", "math.round(<double>)", "math.pow(<double>, 2.0)", "math.sin(<double>)"],
    "bool": [*(f"(<{t}> {sign} <{t}>)" for t in ["string", "Color"] for sign in COMPARISONS), "between(<int>, <int>)",
             "<string>.contains(<string>)", "<string>.starts_with(<string>)", "<Run>.resume()", "<Run>.done()",
             "<Run>.running()", '<Run>.interrupt("audit")', "(<any> == nil)", "math.is_nan(<double>)"],
    "string": ["clip(<string> + <string>)", "clip(<string> + <string> + <string>)", "<string>.upper()",
               'clip("<${<int>}|${<string>}>")', "<string>.slice(0, <index>)", 'clip(<string>.replace("o", "oo"))',
               'clip(format("%5d|%s", <int>, <any>))', 'clip(<string>.split(",").join(<string>))', "chr(65 + <index>)",
               "clip(json.encode(<any>))", "Odd(<string>).message"],
    "Color": ["Color(<index>)", "Color.values()[<index>]"],
    "Box": ["Box(<int>, <int>)", "Box(link: <=Box?>, n: <int>)"],
    "Counter": ["counter_of(<Box>)", "counter_of(gauge)", "counter_of(Gauge(<int>))"],
    "any": ['json.parse("[1, {\\"a\\": 2.5}]")', "(<any> ?? <any>)"],
    "Change": ["(fn(x: int) => spend() + x + <int>)", "(fn(x: int) => x *% 3)", "<Box>.bump", "<Counter>.bump",
               "(fn(x: int) -> int { spend(); <!int> += x; return <int>; })"],
    "Run": ["(spawn counted(<int>))", "(spawn (<bool> ? counted : counted)(<int>))"],
    "int?": ["positive(<int>)", "<string>.to_int()", "<string>.find(<string>)"],
    "Box?": ["(<Counter> as Box)"],
}

CONVERSIONS = {"Counter": ["<Box>", "Gauge()"], "int128": ["5"], "double": ["2"], "any": ["nil"]}

STATEMENTS = [
    "<!int>, <!int> = halves(<int>);", "_, <!int> = halves(<int>);", "print(<int>, <double>, <bool>);",
    '<!string> += "x";', "<Run>.resume();", "<Run>.close();", '<Run>.interrupt("audit");', "<Change>(<int>);",
    "if <int> == 9 { throw Odd(<string>); }", "assert(<int> != 5, <string>);", "print(Odd(<string>));",
    "bypass(Odd);", "bypass(OutOfRange);", "unbypass(Odd);", "dice.shuffle(<[int]>);", "<[int]>.sort();",
    "<[int]>.sort(fn(a, b) => spend() + a % 3 < <int>);", "<[double]>.sort();",
    "{ let text = Builder(); text.add(<string>); text.add_char(233); print(text.len(), text.text()); }",
]
