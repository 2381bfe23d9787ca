// The two grammars in editors/, each run by its editor's own engine.
"use strict";

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const { test } = require("node:test");
const oniguruma = require("vscode-oniguruma");
const textmate = require("vscode-textmate");
const { ROOT, save, scratchFolder } = require("./harness");

const TOKENS = fs.readFileSync(path.join(ROOT, "lexer/token.h"), "utf8");

// The quoted words of one of the lexer's lists.
function wordsOf(list) {
  const words = TOKENS.match(new RegExp(`define ${list}[^]*?\n\n`))?.[0].match(/(?<=")\w+(?=")/g);
  assert.ok(words, `the lexer has no ${list}`);
  return words;
}

const RESERVED = wordsOf("DOG_RESERVED_WORDS");
const SOFT = wordsOf("DOG_SOFT_WORDS");

// Lines of one file, each with the kind of what follows its "‸".
const CASES = [
  ["#!/usr/bin/env ‸dog", "comment"],
  ...RESERVED.map((word) => [`‸${word} ;`, "keyword"]),
  ["‸props Hero {", "keyword"],
  ["‸table bag: [string: int];", "keyword"],
  ["‸on hp(old) {}", "keyword"],
  ["‸block work {}", "keyword"],
  ["‸error Timeout;", "keyword"],
  ['‸test "adds" {}', "keyword"],
  ['‸test"adds" {}', "keyword"],
  ["gosub a ‸then b;", "keyword"],
  ["for i in 9..0 ‸by -1 {}", "keyword"],
  ...SOFT.flatMap((word) => [[`let ‸${word} = 1;`, "plain"], [`let v = ‸${word} else {}`, "plain"]]),
  ["job.‸interrupt(name);", "plain"],
  ["job?.‸interrupt = 1;", "plain"],
  ["let 小‸if = 1;", "plain"],
  ["let x‸1 = 1;", "plain"],
  ["let 小‸1 = 1;", "plain"],
  ["for i in 0..‸1_000 {}", "number"],
  ["for i in ‸0..9 {}", "number"],
  ...["‸0", "1.5e-‸3", "1E‸3", "0.‸5", "0x‸F_F", "0b‸1_0", "0o‸17", "0xE+‸1"].map((text) => [`print(${text});`, "number"]),
  ...["‸017", "‸1__0", "‸1_", "‸1e", "‸0x", "‸0x_F", "‸0XF", "‸0b2", "‸0o8", "‸12px"].map((text) => [`print(${text});`, "mistake"]),
  ["let v = ‸1as int;", "number"],
  ["for i in 0..‸9by 3 {}", "number"],
  ...[..."nrt0\\\"'$", "x41", "u{1F436}"].map((text) => [`print("‸\\${text}");`, "escape"]),
  ...["q", "x4", "u{}"].map((text) => [`print("‸\\${text}");`, "mistake"]),
  ["print('‸\\'', 'a');", "escape"],
  ["print('‸a');", "string"],
  ['print("a \\" ‸// b");', "string"],
  ['print("${‸name}");', "plain"],
  ['print("\\${‸name}");', "string"],
  ['print("${f(fn() { g("}"); })} ‸b");', "string"],
  ['print("${a /* } ‸" */}");', "comment"],
  ["print('\"', ‸name);", "plain"],
  ['print("‸unclosed', "string"],
  ["‸name = 1; // if", "plain"],
  ["print(`raw \\ ${‸name}", "string"],
  ["‸if`);", "string"],
  ["/* /* ‸if", "comment"],
  ["*/ ‸name", "plain"],
];
const LINES = CASES.map(([line]) => line.replace("‸", ""));
const BEFORE_MARKS = CASES.map(([line]) => line.slice(0, line.indexOf("‸")));

function assertKinds(kinds) {
  assert.deepEqual(CASES.map(([line], i) => [line, kinds[i]]), CASES);
}

test("a case shows each soft keyword at work", () => {
  const shown = CASES.filter(([, kind]) => kind === "keyword").map(([line]) => line.match(/‸(\w+)/)?.[1]);
  assert.deepEqual(SOFT.filter((word) => !shown.includes(word)), []);
});

test("VS Code's grammar gives each case its kind", async () => {
  await oniguruma.loadWASM(fs.readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
  const file = path.join(ROOT, "editors/vscode/syntaxes/dog.tmLanguage.json");
  const grammar = await new textmate.Registry({
    onigLib: Promise.resolve(oniguruma),
    loadGrammar: async () => JSON.parse(fs.readFileSync(file, "utf8")),
  }).loadGrammar("source.dog");
  assert.ok(grammar);
  const kinds = {
    keyword: /^(keyword|storage)|\.language/, number: /numeric/, string: /^string/, escape: /^constant\.character/,
    comment: /^comment/, mistake: /^invalid/,
  };
  let state = textmate.INITIAL;
  assertKinds(LINES.map((line, i) => {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    state = ruleStack;
    const scope = tokens.find(({ endIndex }) => endIndex > BEFORE_MARKS[i].length)?.scopes.at(-1);
    assert.ok(scope);
    return Object.keys(kinds).find((kind) => kinds[kind].test(scope)) ?? "plain";
  }));
});

test("Vim's syntax gives each case its kind", () => {
  const folder = scratchFolder();
  save(folder, "cases.dog", LINES.join("\n"));
  const columns = BEFORE_MARKS.map((text) => Buffer.byteLength(text) + 1);
  execFileSync("vim", [
    "-Nes", "-u", "NONE", "-i", "NONE",
    "-c", "set encoding=utf-8 | let &runtimepath = $PLUGIN . ',' . $VIMRUNTIME",
    "-c", "filetype plugin on | syntax on | edit cases.dog",
    "-c", `call writefile(map([${columns}], 'synIDattr(synID(v:key + 1, v:val, 1), "name")'), 'groups')`,
    "-c", "quit",
  ], { cwd: folder, env: { ...process.env, PLUGIN: path.join(ROOT, "editors/vim") } });
  const kinds = {
    dogKeyword: "keyword", dogControl: "keyword", dogConstant: "keyword",
    dogNumber: "number", dogString: "string", dogCharacter: "string", dogEscape: "escape",
    dogComment: "comment", dogBadNumber: "mistake", dogBadEscape: "mistake",
  };
  assertKinds(fs.readFileSync(path.join(folder, "groups"), "utf8").split("\n").map((group) => kinds[group] ?? "plain"));
});
