// Hover, definition, completion, signature help, the outline and formatting.
"use strict";

const assert = require("node:assert/strict");
const { test } = require("node:test");
const { applyEdits, editorFor } = require("./lsp_client");

const GAME = `import math;
import ai.path as nav;
const LIMIT = 4 * 256;
enum Mood { Calm, Wild }
var turn = 0;
// Someone who fights.
// And rests.
props Hero {
    hp: int = 100; // Health, 0 to 100.
    table bag: [string: int];
    /* Hurts the hero. */
    fn hit(damage: int, loud: bool) -> (dead: bool) { hp -= damage; dead = hp <= 0; }
    on hp(old) {}
}
`;
const FILES = { "ai/path.dog": "// Finds a way.\npub fn find(from: int, to: int) -> [int] { return []; }\nfn hidden() {}\n" };

// The code stands in `main` after emoji and Chinese text on its line.
function inMain(code) {
  return `${GAME}fn main() {\n    let hero = Hero(); let 名字 = "🐕狗🦴"; ${code}\n    print(hero);\n}\n`;
}

function markedAt(needle) {
  return GAME.replace(needle.replace("‸", ""), needle);
}

async function asker(t, method, settings) {
  const editor = await editorFor(t, FILES, settings);
  const ask = async (source) => {
    await editor.open("game.dog", source);
    return editor.ask(method);
  };
  return { editor, ask };
}

test("a hover gives the type, the comment and the slot", async (t) => {
  const { editor, ask } = await asker(t, "hover");
  for (const [source, declaration, ...rest] of [
    [inMain("print(名‸字);"), "let 名字: string", "Slot: register"],
    [inMain("hero.hp‸ = 1;"), "hp: int", "Health, 0 to 100.", "Slot: property of Hero"],
    [inMain("hero.‸hit(1, true);"), "fn hit(damage: int, loud: bool) -> (dead: bool)", "Hurts the hero."],
    [inMain("He‸ro();"), "props Hero", "Someone who fights.\nAnd rests."],
    [inMain("tu‸rn += 1;"), "var turn: int", "Slot: property of the module"],
    [inMain("print(\"${LIM‸IT}\");"), "const LIMIT: int = 1024"],
    [inMain("print(Mood.Wi‸ld);"), "Mood.Wild"],
    [inMain("nav.fi‸nd(1, 2);"), "fn find(from: int, to: int) -> [int]", "Finds a way."],
    [inMain("na‸v.find(1, 2);"), "import ai.path"],
    [inMain("[1].pu‸sh(2);"), "fn push(value: T)", "Appends the value."],
    [markedAt("de‸ad = hp"), "dead: bool", "Slot: output, written to the caller's frame"],
    [markedAt("-= dam‸age"), "damage: int", "Slot: register (a parameter)"],
    ["class A { fn f() { print(se‸lf); } }", "self: A", "Slot: register"],
  ]) {
    const { contents, range } = await ask(source);
    assert.equal(contents.value, [`\`\`\`dog\n${declaration}\n\`\`\``, ...rest].join("\n\n"));
    assert.equal(editor.quote("game.dog", range), source.match(/[\p{L}]*‸[\p{L}]*/u)?.[0].replace("‸", ""));
  }
  assert.equal(await ask(inMain("print( ‸ 1);")), null);
});

test("a definition is found here and in imports", async (t) => {
  const { editor, ask } = await asker(t, "definition");
  for (const [source, place] of [
    [inMain("print(名字‸);"), "game.dog:16:名字"],
    [inMain("Hero(h‸p: 1);"), "game.dog:9:hp"],
    [markedAt("on h‸p"), "game.dog:9:hp"],
    [inMain("nav.fi‸nd(1, 2);"), "ai/path.dog:2:find"],
    [inMain("na‸v.find(1, 2);"), "ai/path.dog:1:"],
    ["fn f() { gosub wo‸rk;\n block work {} }", "game.dog:2:work"],
    ["let a = la‸ter;\nlet later = 1;", "game.dog:2:later"],
  ]) {
    assert.equal(editor.place(await ask(source)), place);
  }
  assert.equal(await ask(inMain("pri‸nt(1);")), null);
});

test("members are completed in unfinished code", async (t) => {
  const { ask } = await asker(t, "completion");
  const hero = ["bag", "hit", "hp"];
  /** @type {[string, string[]][]} */
  const cases = [
    [inMain("hero.‸"), hero],
    [inMain("print(hero.‸"), hero],
    [inMain("if hero.h‸"), hero],
    [inMain("print(hero.‸ return;"), hero],
    [inMain("if true { print(\"${hero.‸ let later = 1; }"), hero],
    ["props A { hp: int; on ‸\n}", ["hp"]],
    [inMain("let x = [hero][0].‸"), hero],
    [inMain("print(\"🐕 ${hero.‸}\");"), hero],
    [inMain("let maybe: Hero? = nil; maybe?.‸"), hero],
    [inMain("[hero].map(fn(h) => h.‸"), hero],
    [inMain("match 1 { 1 => hero.‸ }"), hero],
    [`${GAME}let first = Hero().‸`, hero],
    [markedAt("{ ‸hp -=").replace("‸", "self.‸; "), hero],
    [markedAt("on ‸hp"), ["bag", "hp"]],
    [inMain("nav.‸"), ["find"]],
    [inMain("let m = Mood.‸"), ["Calm", "Wild", "values"]],
    [inMain("try {} catch e { e.‸ }"), ["kind", "message", "trace"]],
    ["fn f() { gosub ‸\n block work {} }", ["work"]],
    ["import ‸", ["io", "json", "math", "os", "random"]],
    [inMain("// hero.‸"), []],
    [inMain("print(\"hero.‸\");"), []],
    [inMain("print(1.‸"), []],
    [inMain("let ‸"), []],
  ];
  for (const [source, expected] of cases) {
    assert.deepEqual((await ask(source)).map(({ label }) => label).sort(), expected, source.replace(GAME, ""));
  }
});

test("completion offers what is in scope, and nothing else", async (t) => {
  const { ask } = await asker(t, "completion");
  /** @type {[string, string[], string[]][]} */
  const cases = [
    [inMain("{ let inner = 1; } ‸ let later = 2;"), ["hero", "名字", "Hero", "nav", "print", "while"], ["inner", "later", "hp"]],
    [inMain("for i in 0..3 { print(i, in‸"), ["i", "int"], []],
    [inMain("for i in 0..‸"), ["hero", "LIMIT"], ["i"]],
    [markedAt("-= ‸damage"), ["damage", "dead", "hp", "turn"], ["hero"]],
    [`${inMain("let co = spawn ‸")}fn walk() yields {}`, ["hero", "walk"], []],
    ["fn f() {\n    let x: [‸\n}\nclass Later {}", ["int", "Later"], ["print"]],
    [inMain("match Mood.Calm { Mood.‸ }"), ["Calm"], []],
    [inMain("let x = true ? ‸"), ["hero"], []],
    [inMain("let x: ‸"), ["Hero", "int", "nav"], ["hero", "print", "while"]],
    [`${GAME}fn f(a: ‸`, ["Hero", "string"], ["turn"]],
    [inMain("Hero(‸"), ["hp:", "hero"], ["bag:"]],
    [inMain("math.‸"), ["sqrt", "PI"], ["print"]],
    [inMain("名字.‸"), ["len", "split"], ["push"]],
    [inMain("[1].‸"), ["push", "sort"], ["join"]],
    [`${GAME}‸`, ["fn", "props"], []],
  ];
  for (const [source, present, absent] of cases) {
    const labels = (await ask(source)).map(({ label }) => label);
    assert.deepEqual(present.filter((label) => !labels.includes(label)), [], source.replace(GAME, ""));
    assert.deepEqual(absent.filter((label) => labels.includes(label)), [], source.replace(GAME, ""));
  }
  const shadows = (await ask(inMain("{ let hero = 1.5; he‸ }"))).filter(({ label }) => label === "hero");
  assert.deepEqual(shadows.map(({ detail }) => detail), ["let hero: double"]);
});

test("signature help follows the cursor through a call", async (t) => {
  const { ask } = await asker(t, "signatureHelp");
  const hit = "fn hit(damage: int, loud: bool) -> (dead: bool)";
  for (const [code, label, parameter] of [
    ["hero.hit(‸", hit, "damage: int"],
    ["hero.hit(max(1, 2), ‸", hit, "loud: bool"],
    ["hero.hit([1, ‸2][0], true);", hit, "damage: int"],
    ["hero.hit(\"a, ‸b\".len(), true);", hit, "damage: int"],
    ["hero.hit(nav.find(1, ‸", "fn find(from: int, to: int) -> [int]", "to: int"],
    ["Hero(hp: ‸", "Hero(hp: int)", "hp: int"],
    ["print(1, 2, ‸", "fn print(values: ...)", "values: ..."],
    ["assert(true, ‸", "fn assert(ok: bool, message: string)", "message: string"],
    ["hero.bag.get(‸)", "fn get(key: K) -> V?", "key: K"],
    ["let f = fn(a: int) => a; f(‸", "f(int) -> int", "int"],
    ["throw Failure(‸", "Failure(message: string)", "message: string"],
  ]) {
    const help = await ask(inMain(code));
    const signature = help?.signatures[help.activeSignature];
    assert.deepEqual([signature?.label, signature?.parameters[help.activeParameter].label], [label, parameter], code);
  }
  assert.equal(await ask(inMain("hero.hit(1, true)‸;")), null);
});

test("the outline nests members", async (t) => {
  const { editor, ask } = await asker(t, "documentSymbol");
  const names = (symbols) => symbols.map(({ name, children }) => (children.length > 0 ? [name, names(children)] : name));
  const symbols = await ask(`${GAME}test "hits" {}`);
  assert.deepEqual(names(symbols), [
    "LIMIT", ["Mood", ["Calm", "Wild"]], "turn", ["Hero", ["hp", "bag", "hit", "on hp"]], 'test "hits"',
  ]);
  assert.equal(editor.quote("game.dog", symbols[1].range), "enum Mood { Calm, Wild }");
  assert.equal(editor.quote("game.dog", symbols[1].selectionRange), "Mood");
});

test("a client with no capabilities gets plain text and a flat outline", async (t) => {
  const { editor, ask } = await asker(t, "documentSymbol", { capabilities: {} });
  const symbols = await ask("enum Mo‸od { Calm }");
  assert.deepEqual(symbols.map(({ name, containerName }) => [name, containerName]), [["Mood", undefined], ["Calm", "Mood"]]);
  assert.equal(editor.place(symbols[1].location), "game.dog:1:Calm");
  assert.deepEqual((await editor.ask("hover")).contents, { kind: "plaintext", value: "enum Mood" });
  assert.equal(editor.greeting.capabilities.renameProvider, true);
});

test("formatting edits a sound buffer and leaves a broken one", async (t) => {
  const { ask } = await asker(t, "formatting");
  const untidy = "fn main(){\nprint( 1 );\n} // 🐕";
  const tidy = "fn main() {\n    print(1);\n} // 🐕\n";
  assert.equal(applyEdits(untidy, await ask(untidy)), tidy);
  assert.deepEqual(await ask(tidy), []);
  assert.equal(await ask("fn main( {"), null);
});
