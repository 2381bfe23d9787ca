// Usage: [DOG=PATH] node bench/lsp.js [LINES [EDITS]]
//
// Types in the middle of a long file, and times `dog lsp` as an editor would see it: from sending
// an edit to holding its diagnostics, and from asking for completions to holding them. It reads the
// server's memory and processor time from /proc, so it needs Linux.
"use strict";

const assert = require("node:assert/strict");
const fs = require("node:fs");
const { Editor } = require("../tests/editor/lsp_client");

function section(n) {
  return `// Unit ${n} of the army.
props Unit${n} {
    hp: int = ${n};
    table bag: [string: int];
    fn hit(damage: int) -> (dead: bool) {
        hp = max(hp - damage, 0);
        dead = hp == 0;
    }
    on hp(old) { print("hp \${old} -> \${hp}"); }
}

fn fight${n}(unit: Unit${n}, blows: [int]) -> int {
    var total = 0;
    for i, blow in blows.filter(fn(b) => b > 0) {
        if unit.hit(blow * 2 + i) { break; }
        total += unit.bag.get("gold", 0) + blow;
    }

    return total;
}
`;
}

function residentMebibytes(pid) {
  const found = fs.readFileSync(`/proc/${pid}/status`, "utf8").match(/VmRSS:\s*(\d+)/);
  assert.ok(found);
  return (Number(found[1]) / 1024).toFixed(1);
}

function processorMilliseconds(pid) {
  return Number(fs.readFileSync(`/proc/${pid}/schedstat`, "utf8").split(" ")[0]) / 1e6;
}

async function timed(editor, times, work) {
  const used = processorMilliseconds(editor.process.pid);
  const start = performance.now();
  const result = await work();
  times.push({ waited: performance.now() - start, used: processorMilliseconds(editor.process.pid) - used });
  return result;
}

async function main(lines = 10000, edits = 1000) {
  const sectionLines = section(0).split("\n").length - 1;
  const text = Array.from({ length: Math.ceil(lines / sectionLines) }, (_, n) => section(n)).join("");
  const editor = await Editor.start();
  await editor.open("army.dog", text);
  assert.deepEqual(await editor.diagnostics(), []);

  const textDocument = { uri: editor.uri("army.dog") };
  const line = Math.floor(lines / sectionLines / 2) * sectionLines + sectionLines - 3;
  let typed = "";
  // Replaces what was typed on an empty line, and waits for the diagnostics.
  const type = (replacement) => new Promise((resolve) => {
    const range = { start: { line, character: 0 }, end: { line, character: typed.length } };
    typed = replacement;
    editor.onDiagnostics = resolve;
    editor.position = { line, character: typed.length };
    editor.notify("textDocument/didChange", { textDocument, contentChanges: [{ range, text: typed }] });
  });

  /** @type {Record<string, { waited: number, used: number }[]>} */
  const times = { diagnostics: [], "completion of members": [], "completion of all names": [] };
  for (let edit = 1; edit <= edits; edit++) {
    const isMember = edit % 2 === 0;
    await timed(editor, times.diagnostics, () => type(isMember ? "print(unit." : "print(to"));
    const items = await timed(editor, times[`completion of ${isMember ? "members" : "all names"}`], () => editor.ask("completion"));
    assert.ok(items.some(({ label }) => label === (isMember ? "hit" : "total")));
    if (edit === 10 || edit === 100 || edit === edits) {
      console.log(`memory after ${edit} edits: ${residentMebibytes(editor.process.pid)} MiB`);
    }
  }
  for (const [name, list] of Object.entries(times)) {
    const at = (field, share) => list.map((time) => time[field]).sort((a, b) => a - b)[Math.floor(list.length * share)].toFixed(1);
    console.log(`${name}: median ${at("waited", 0.5)} ms, 95th percentile ${at("waited", 0.95)} ms;`,
      `the server's median processor time ${at("used", 0.5)} ms`);
  }
  await editor.stop();
}

main(...process.argv.slice(2).map(Number));
