// References and renaming, across the files of a workspace.
"use strict";

const assert = require("node:assert/strict");
const { test } = require("node:test");
const { applyEdits, editorFor } = require("./lsp_client");

const FILES = {
  "lib/shapes.dog": "pub interface Shape { fn area() -> int; }\npub fn unit() -> int { return 1; }\n",
  "lib/square.dog":
    "import lib.shapes;\npub class Square: shapes.Shape { side: int; fn area() -> int { return side * shapes.unit(); } }\n",
  "main.dog": 'import lib.square;\r\nfn main() { print("🐕", square.Square(side: 2).area()); }\r\n',
  "other.dog": "fn unit() {}\nclass Field { fn area() { unit(); } }\n",
};

// Gives the new text of each file that the rename changes.
async function rename(editor, newName) {
  const { changes } = await editor.ask("rename", { newName });
  const texts = Object.entries(changes).map(([uri, edits]) => [editor.name(uri), applyEdits(editor.text(editor.name(uri)), edits)]);
  return Object.fromEntries(texts);
}

function replaced(names, old, name) {
  return Object.fromEntries(names.map((file) => [file, FILES[file].replaceAll(old, name)]));
}

test("references are found in closed importers, and not in namesakes", async (t) => {
  const editor = await editorFor(t, FILES);
  await editor.open("lib/shapes.dog", FILES["lib/shapes.dog"].replace("unit", "un‸it"));
  const places = async (includeDeclaration) =>
    (await editor.ask("references", { context: { includeDeclaration } })).map((each) => editor.place(each));
  assert.deepEqual(await places(true), ["lib/shapes.dog:2:unit", "lib/square.dog:2:unit"]);
  assert.deepEqual(await places(false), ["lib/square.dog:2:unit"]);
});

test("a field is renamed in named arguments too", async (t) => {
  const editor = await editorFor(t, FILES);
  await editor.open("main.dog", FILES["main.dog"].replace("side", "si‸de"));
  assert.equal(editor.quote("main.dog", await editor.ask("prepareRename")), "side");
  assert.deepEqual(await rename(editor, "边长"), replaced(["lib/square.dog", "main.dog"], "side", "边长"));
});

test("a method is renamed with its interface and the other implementations", async (t) => {
  const editor = await editorFor(t, FILES);
  for (const name of ["main.dog", "lib/shapes.dog"]) {
    await editor.open(name, FILES[name].replace("area", "ar‸ea"));
    assert.deepEqual(await rename(editor, "size"), replaced(["lib/shapes.dog", "lib/square.dog", "main.dog"], "area", "size"));
  }
});

test("a rename follows the language's scopes", async (t) => {
  const editor = await editorFor(t, FILES);
  for (const [source, expected] of [
    ['fn f(‸a: int) { var a = a; print("a ${a}"); }', 'fn f(z: int) { var a = z; print("a ${a}"); }'],
    ['fn f() { let ‸a = 1; fn g() { print("a ${a}"); } }', 'fn f() { let z = 1; fn g() { print("a ${z}"); } }'],
    ['var ‸a = 1; on a(old) {} test "a" { a += 1; }', 'var z = 1; on z(old) {} test "a" { z += 1; }'],
    ["fn f() { ‸a: while true { continue a; } }", "fn f() { z: while true { continue z; } }"],
    ["import math as ‸a; let x = a.PI;", "import math as z; let x = z.PI;"],
    ["class A { fn ‸f() { self.f(); f(); } }", "class A { fn z() { self.z(); z(); } }"],
  ]) {
    await editor.open("a.dog", source);
    assert.deepEqual(await rename(editor, "z"), { "a.dog": expected });
  }
});

test("a rename refuses a bad name, a clash, and what it cannot change", async (t) => {
  const editor = await editorFor(t, FILES);
  const local = "var total = 0; fn f() { let ‸a = 1; let b = 2; print(a, b, total); }";
  for (const [source, newName, message] of [
    ...["", "_", "1st", "while", "two words", " a", "a.b", "a\0", "🐕"].map((name) => [local, name, /cannot be a name/]),
    [local, "b", /would clash with another 'b'/],
    [local, "total", /would clash with another 'total'/],
    [local, "print", /cannot rename 'a' to 'print'/],
    ["var ‸a = 0; fn f(b: int) { print(a); }", "b", /would clash/],
    ["import lib.square; let s = square.Square().si‸de;", "area", /would clash .* in .*square.dog/],
    ["fn f() { pri‸nt(1); }", "z", /built in/],
    ["import ma‸th;", "z", /names a module/],
    ["extern fn pl‸ay();", "z", /the host/],
    ["fn f() { inject ‸a: int; }", "z", /'inject'/],
    ["fn ma‸in() {}", "z", /starts there/],
    ["fn f() { let ‸a = 1; ) ] = = a a ; }", "z", /syntax error/],
  ]) {
    await editor.open("a.dog", source);
    await assert.rejects(editor.ask("rename", { newName }), { code: -32803, message }, `${source} to ${newName}`);
  }
});
