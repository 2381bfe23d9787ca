// The two grammars in editors/, each run by its editor's own engine.
"use strict";

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { test } = require("node:test");
const oniguruma = require("vscode-oniguruma");
const textmate = require("vscode-textmate");
const { ROOT } = require("./lsp_client");

const TOKENS = fs.readFileSync(path.join(ROOT, "lexer/token.h"), "utf8");
const RESERVED = [...TOKENS.match(/define DOG_RESERVED_WORDS[^]*?\n\n/)[0].matchAll(/"(\w+)"/g)].map((found) => found[1]);

// Lines of one file, each with the kind of what follows its "‸".
const CASES = [
  ...RESERVED.map((word) => [`‸${word} ;`, "keyword"]),
  ["‸props Hero {", "keyword"],
  ["‸table bag: [string: int];", "keyword"],
  ["‸on hp(old) {}", "keyword"],
  ["‸block work {}", "keyword"],
  ["‸error Timeout;", "keyword"],
  ['‸test "adds" {}', "keyword"],
  ["gosub a ‸then b;", "keyword"],
  ["for i in 9..0 ‸by -1 {}", "keyword"],
  ["let ‸table = 1;", "plain"],
  ["let ‸by = 1;", "plain"],
  ["let 小‸if = 1;", "plain"],
  ["let x‸1 = 1;", "plain"],
  ["for i in 0..‸1_000 {}", "number"],
  ["print(1.5e-‸3);", "number"],
  ["print(0x‸FF);", "number"],
  ['print("a \\" ‸// b");', "string"],
  ['print("${‸name}");', "plain"],
  ['print("\\${‸name}");', "string"],
  ['print("${f(fn() { g("}"); })} ‸b");', "string"],
  ["print('\"', ‸name);", "plain"],
  ['print("‸unclosed', "string"],
  ["‸name = 1; // if", "plain"],
  ["print(`raw \\ ${‸name}", "string"],
  ["‸if`);", "string"],
  ["/* /* ‸if", "comment"],
  ["*/ ‸name", "plain"],
];
const LINES = CASES.map(([line]) => line.replace("‸", ""));
const before = ([line]) => line.slice(0, line.indexOf("‸"));

function assertKinds(kinds) {
  assert.deepEqual(CASES.map(([line], i) => [line, kinds[i]]), CASES);
}

test("VS Code's grammar", async () => {
  await oniguruma.loadWASM(fs.readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
  const file = path.join(ROOT, "editors/vscode/syntaxes/dog.tmLanguage.json");
  const grammar = await new textmate.Registry({
    onigLib: Promise.resolve(oniguruma),
    loadGrammar: async () => JSON.parse(fs.readFileSync(file, "utf8")),
  }).loadGrammar("source.dog");
  const kinds = { keyword: /^(keyword|storage)|\.language/, number: /numeric/, string: /^string/, comment: /^comment/ };
  let state = textmate.INITIAL;
  assertKinds(LINES.map((line, i) => {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    state = ruleStack;
    const scope = tokens.find(({ endIndex }) => endIndex > before(CASES[i]).length).scopes.at(-1);
    return Object.keys(kinds).find((kind) => kinds[kind].test(scope)) ?? "plain";
  }));
});

test("Vim's syntax", (t) => {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "dog"));
  t.after(() => fs.rmSync(folder, { recursive: true }));
  fs.writeFileSync(path.join(folder, "cases.dog"), LINES.join("\n"));
  const columns = CASES.map((each) => Buffer.byteLength(before(each)) + 1);
  execFileSync("vim", [
    "-Nes", "-u", "NONE", "-i", "NONE",
    "-c", "set encoding=utf-8 | let &runtimepath = $PLUGIN . ',' . $VIMRUNTIME",
    "-c", "filetype plugin on | syntax on | edit cases.dog",
    "-c", `call writefile(map([${columns}], 'synIDattr(synID(v:key + 1, v:val, 1), "name")'), 'groups')`,
    "-c", "quit",
  ], { cwd: folder, env: { ...process.env, PLUGIN: path.join(ROOT, "editors/vim") } });
  const kinds = {
    dogKeyword: "keyword", dogControl: "keyword", dogConstant: "keyword",
    dogNumber: "number", dogString: "string", dogComment: "comment",
  };
  assertKinds(fs.readFileSync(path.join(folder, "groups"), "utf8").split("\n").map((group) => kinds[group] ?? "plain"));
});
