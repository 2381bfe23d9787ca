// Keeping documents in step, and what is published about them.
"use strict";

const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { test } = require("node:test");
const { ROOT } = require("./harness");
const { editorFor } = require("./lsp_client");

const TRICKS = "pub fn sit() -> int { return 1; }\n";
const MAIN = "import tricks;\nfn main() { print(tricks.sit() + 1); }\n";

async function faults(editor, name = editor.current) {
  return (await editor.diagnostics(name)).map(({ range }) => editor.quote(name, range));
}

test("an error is placed in UTF-16 units, whatever ends the lines", async (t) => {
  const editor = await editorFor(t);
  for (const [start, end] of [["", "\n"], ["", "\r\n"], ["", "\r"], ["\uFEFF", " "]]) {
    await editor.open("a.dog", `${start}fn main() {${end}  print("汪汪 🐕🦴", 骨头);${end}}`);
    assert.deepEqual(await faults(editor), ["骨头"]);
  }
});

test("a warning stands beside an error, and notes become related information", async (t) => {
  const editor = await editorFor(t);
  await editor.open("a.dog", "fn main() {\n let spare = 1;\n let n = 1;\n n = n + 1;\n}");
  const [warning, error] = await editor.diagnostics();
  assert.deepEqual([warning.severity, warning.message], [2, "the variable 'spare' is never used"]);
  assert.equal(error.severity, 1);
  assert.match(error.message, /^cannot assign to 'n'.*\ndeclare it with 'var'/);
  assert.equal(editor.place(error.relatedInformation[0].location), "a.dog:3:n");
});

test("edits land in the right place after emoji, and after half of one", async (t) => {
  const editor = await editorFor(t);
  for (const text of ["🐕🐕好", "\uD83D", "\uDC15", "\0", "\\\\uD83D"]) {
    const source = `fn main() { print("${text}", oops); }`;
    await editor.open("a.dog", source);
    await editor.edit(source.indexOf("oops"), source.indexOf("oops") + 4, "1, 错");
    assert.equal((await faults(editor)).at(-1), "错");
  }
});

test("an unsaved buffer wins over its file until it is closed", async (t) => {
  const editor = await editorFor(t, { "tricks.dog": TRICKS, "main.dog": MAIN });
  await editor.open("main.dog");
  assert.deepEqual(await faults(editor), []);
  await editor.open("tricks.dog", TRICKS.replace("sit", "stay"));
  assert.deepEqual(await faults(editor, "main.dog"), ["sit"]);
  await editor.close("tricks.dog");
  assert.deepEqual(await faults(editor, "main.dog"), []);
});

test("a buffer that was never saved can be imported", async (t) => {
  const editor = await editorFor(t);
  await editor.open("main.dog", MAIN);
  assert.deepEqual(await faults(editor), ["tricks"]);
  await editor.open("tricks.dog", TRICKS);
  assert.deepEqual(await faults(editor, "main.dog"), []);
});

test("a buffer is found whichever link or spelling names it", async (t) => {
  const editor = await editorFor(t, { "real/tricks.dog": TRICKS, "real/main.dog": MAIN });
  fs.symlinkSync("real", path.join(editor.folder, "link"));
  await editor.open("real/main.dog");
  await editor.open(editor.uri("link/tricks.dog").replace("tricks", "%74ric%6bs"), "");
  assert.deepEqual(await faults(editor, "real/main.dog"), ["sit"]);
});

test("errors in a closed import come and go", async (t) => {
  const broken = `\uFEFF${TRICKS.replace("1", "nothing")}`;
  const editor = await editorFor(t, { "tricks.dog": broken, "main.dog": MAIN });
  await editor.open("main.dog");
  assert.deepEqual(await faults(editor, "tricks.dog"), ["nothing"]);
  for (const [text, expected] of [[TRICKS, []], [broken, ["nothing"]]]) {
    editor.save("tricks.dog", text);
    await editor.notify("workspace/didChangeWatchedFiles", { changes: [{ uri: editor.uri("tricks.dog"), type: 2 }] });
    assert.deepEqual(await faults(editor, "tricks.dog"), expected);
  }
  await editor.close("main.dog");
  assert.deepEqual(await faults(editor, "tricks.dog"), []);
});

test("a module imports from the folders above it, and a program does not", async (t) => {
  const editor = await editorFor(t, { "ai/grid.dog": TRICKS });
  await editor.open("ai/path.dog", "import ai.grid;\npub fn find() { grid.sit(); }");
  assert.deepEqual(await faults(editor), []);
  await editor.open("ai/path.dog", "import ai.grid;\nfn main() { grid.sit(); }");
  assert.deepEqual(await faults(editor), ["ai.grid"]);
});

test("-I adds a folder for imports", async (t) => {
  const editor = await editorFor(t, { "lib/tricks.dog": TRICKS }, { options: ["-I", "lib"] });
  await editor.open("main.dog", MAIN);
  assert.deepEqual(await faults(editor), []);
});

test("a document that is no file is checked too", async (t) => {
  const editor = await editorFor(t);
  await editor.open("untitled:Untitled-1", "import math; import none; fn main() { print(math.TAU); }");
  assert.deepEqual(await faults(editor), ["none", "TAU"]);
});

test("every prefix of an example can be asked about as it is typed", async (t) => {
  const editor = await editorFor(t);
  const example = `// 小狗 🐕\n${fs.readFileSync(path.join(ROOT, "examples/combat.dog"), "utf8")}`;
  const inTurn = ["hover", "signatureHelp", "definition", "references", "documentSymbol", "formatting"];
  let membersOffered = 0;
  await editor.open("typed.dog", "");
  for (const character of example) {
    const { length } = editor.text("typed.dog");
    await editor.edit(length, length, character);
    const methods = ["completion", inTurn[length % inTurn.length]];
    const [items] = await Promise.all(methods.map((method) => editor.ask(method, { context: {} })));
    const typed = editor.text("typed.dog");
    if (/^[^"/\n]*[a-z]\.$/.test(typed.split("\n").at(-1)) && example[typed.length] !== ".") {
      const member = example.slice(typed.length).match(/^\w+/)?.[0];
      assert.ok(items.some(({ label }) => label === member), `no ${member} after ${typed.slice(-40)}`);
      membersOffered++;
    }
    for (const { range } of await editor.diagnostics()) {
      assert.ok(range.start.line <= range.end.line && range.end.line <= editor.position.line);
    }
  }
  assert.ok(membersOffered > 0);
  assert.deepEqual(await editor.diagnostics(), []);
});
