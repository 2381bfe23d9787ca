// The life cycle, and messages that no client library would send.
"use strict";

const assert = require("node:assert/strict");
const { spawnSync } = require("node:child_process");
const { test } = require("node:test");
const { DOG } = require("./harness");

const frame = (content) => `Content-Length: ${Buffer.byteLength(content)}\r\n\r\n${content}`;
const send = (method, id, params) => frame(JSON.stringify({ jsonrpc: "2.0", id, method, params }));
const START = send("initialize", "start", { capabilities: {} });
const END = send("shutdown", "end") + send("exit");
const textDocument = { uri: "untitled:1" };
const OPEN = send("textDocument/didOpen", undefined, { textDocument: { ...textDocument, version: 1, text: "let n = 1;" } });

// Gives the exit status, and each response as "ID CODE" or "ID ok".
function converse(...input) {
  const { status, stdout, stderr } = spawnSync(DOG, ["lsp"], { input: input.join(""), encoding: "utf8" });
  assert.equal(stderr, "");
  const messages = stdout.split(/Content-Length: \d+\r\n\r\n/).slice(1).map((text) => JSON.parse(text));
  const responses = messages.filter((message) => "id" in message);
  return { status, messages, answers: responses.map(({ id, error }) => `${id} ${error?.code ?? "ok"}`) };
}

function assertSurvives(input, ...expected) {
  const { status, answers } = converse(START, OPEN, input, END);
  assert.deepEqual({ status, answers }, { status: 0, answers: ["start ok", ...expected, "end ok"] }, input.slice(0, 200));
}

test("requests are refused before the start and after the end", () => {
  const { answers } = converse(send("shutdown", 1), OPEN, START, START, send("shutdown", 2), send("shutdown", 3));
  assert.deepEqual(answers, ["1 -32002", "start ok", "start -32600", "2 ok", "3 -32600"]);
});

test("the exit status is 0 only after a shutdown", () => {
  const endings = [END, send("exit"), "", "Content-Length: 99\r\n\r\n{"];
  assert.deepEqual(endings.map((ending) => converse(START, ending).status), [0, 1, 1, 1]);
});

test("a file on the command line is refused", () => {
  const { status, stderr } = spawnSync(DOG, ["lsp", "a.dog"], { encoding: "utf8" });
  assert.equal(status, 2);
  assert.match(stderr, /takes only options, not 'a.dog'/);
});

test("headers may vary", () => {
  const content = JSON.stringify({ id: 1, method: "unknown" });
  assertSurvives(`content-length:${content.length}\nContent-Type: application/vscode-jsonrpc\n\n${content}\r\n`, "1 -32601");
});

test("the server finds the next message after a bad frame", () => {
  for (const length of ["-1", "many", "9".repeat(30), "999999999999", "0", "1"]) {
    assertSurvives(`Content-Length: ${length}\r\n\r\n{}`, "null -32700");
  }
  assertSurvives(`${"x".repeat(200000)}\r\n\r\n`, "null -32700");
});

test("content that is not a request is refused", () => {
  for (const content of ["{", "nonsense", "[".repeat(100000)]) assertSurvives(frame(content), "null -32700");
  for (const content of ["[]", "7", "null", "{}", '{"id": {}, "method": "shutdown"}']) assertSurvives(frame(content), "null -32600");
  assertSurvives(frame('{"id": 1, "method": 2}'), "1 -32600");
  assertSurvives(frame('{"id": 1, "result": null}') + send("$/unknown"));
});

test("bad parameters get an error, or a line in the log", () => {
  const position = { line: 0, character: 0 };
  for (const params of [
    undefined, [], { textDocument }, { textDocument, position: { line: -1, character: "0" } },
    ...[7, "", "file:///%00", "file:///", "file:///no/such.dog"].map((uri) => ({ textDocument: { uri }, position })),
  ]) {
    assertSurvives(send("textDocument/hover", 1, params), "1 -32602");
    for (const method of ["didOpen", "didChange", "didClose"]) assertSurvives(send(`textDocument/${method}`, undefined, params));
  }
  const backwards = { range: { start: { line: 0, character: 5 }, end: position }, text: "" };
  const { messages } = converse(START, OPEN, send("textDocument/didChange", undefined, { textDocument, contentChanges: [backwards] }));
  assert.ok(messages.some(({ method, params }) => method === "window/logMessage" && /malformed/.test(params.message)));
});

test("a position past the end is the end", () => {
  const open = send("textDocument/didOpen", undefined, { textDocument: { ...textDocument, version: 1, text: "enum E { A } let e = E." } });
  for (const position of [{ line: 0, character: 2 ** 31 }, { line: 2 ** 31, character: 0 }]) {
    const { status, messages } = converse(START, open, send("textDocument/completion", 1, { textDocument, position }), END);
    const labels = messages.find(({ id }) => id === 1).result.map(({ label }) => label);
    assert.deepEqual([status, labels.sort()], [0, ["A", "values"]]);
  }
});
