// Drives `dog dap` as an editor does.
"use strict";

const assert = require("node:assert/strict");
const path = require("node:path");
const { test } = require("node:test");
const { DebugClient } = require("@vscode/debugadapter-testsupport");
const { DOG, save, scratchFolder } = require("./harness");

const FIGHT = path.join(__dirname, "fight.dog");
const MAIN = { threadId: 1 };

class Editor extends DebugClient {
  output = { stdout: "", stderr: "", console: "" };

  constructor() {
    super(DOG, "dap", "dog");
    this.on("output", ({ body }) => (this.output[body.category] += body.output));
  }

  // The client's own wait leaves a timer behind, which would hold the process up.
  event(name) {
    return new Promise((resolve) => this.once(name, ({ body }) => resolve(body)));
  }

  async ask(command, args) {
    return (await this.customRequest(command, args)).body;
  }

  async open(launch, initialize = {}) {
    await this.ask("initialize", { adapterID: "dog", ...initialize });
    await Promise.all([this.event("initialized"), this.ask("launch", launch)]);
  }

  async until(event, command, args = MAIN) {
    return (await Promise.all([this.event(event), this.ask(command, args)]))[0];
  }

  async breakAt(file, ...breakpoints) {
    return (await this.ask("setBreakpoints", { source: { path: file }, breakpoints })).breakpoints;
  }

  async frames(threadId = 1) {
    return (await this.ask("stackTrace", { threadId })).stackFrames;
  }

  async places(threadId = 1) {
    return (await this.frames(threadId)).map((frame) => `${frame.name}:${frame.line}`);
  }

  // Makes a move, and gives the place where it ends.
  async move(command, args = {}) {
    await this.until("stopped", command, { ...MAIN, ...args });
    return (await this.places())[0];
  }

  async members(variablesReference, args = {}) {
    const { variables } = await this.ask("variables", { variablesReference, ...args });
    return Object.fromEntries(variables.map((variable) => [variable.name, variable]));
  }

  async scope(frame, index) {
    const { scopes } = await this.ask("scopes", { frameId: frame.id });
    return this.members(scopes[index].variablesReference);
  }

  async value(expression, frame) {
    return (await this.ask("evaluate", { expression, frameId: frame?.id })).result;
  }
}

// A test whose steps are given an editor, and a function that writes a file and gives its path.
function session(name, steps) {
  test(name, { timeout: 120_000 }, async (t) => {
    const folder = scratchFolder();
    const editor = new Editor();
    await editor.start();
    t.after(() => editor.stop());
    await steps(editor, (file, text) => save(folder, file, text));
  });
}

session("a program's output and status arrive as events, and its input is empty", async (editor) => {
  await editor.open({ program: FIGHT });
  const ended = editor.event("terminated");
  assert.equal((await editor.until("exited", "configurationDone")).exitCode, 3);
  await ended;
  assert.deepEqual(editor.output, { stdout: "1 9\n2 7\n3 4\n", stderr: "nil\n", console: "" });
});

session("a breakpoint moves to the next line with code, or says why it cannot", async (editor, write) => {
  await editor.open({ program: FIGHT });
  const [moved, past] = await editor.breakAt(FIGHT, { line: 25 }, { line: 90 });
  assert.deepEqual([moved.verified, moved.line, past.verified], [true, 26, false]);
  assert.match(past.message, /no code from line 90/);
  assert.equal((await editor.breakAt(write("other.dog", ""), { line: 1 }))[0].verified, false);
  const stop = await editor.until("stopped", "configurationDone");
  assert.deepEqual([stop.reason, stop.hitBreakpointIds], ["breakpoint", [moved.id]]);
  assert.equal((await editor.frames())[0].source.path, FIGHT);
  await editor.breakAt(FIGHT);
  await editor.until("terminated", "continue");
});

session("frames lead through a coroutine's resumer, and values expand", async (editor) => {
  await editor.open({ program: FIGHT });
  await editor.breakAt(FIGHT, { line: 9, condition: "damage == 2" });
  await editor.until("stopped", "configurationDone");
  assert.deepEqual(await editor.places(), ["Unit.hit:9", "poison:17", "main:26"]);
  const [hit, poison, main] = await editor.frames();
  const { self } = await editor.scope(hit, 0);
  const fields = await editor.members(self.variablesReference);
  assert.deepEqual([self.type, fields.name.value, fields.hp.value], ["Unit", '"英雄"', "9"]);
  assert.equal((await editor.members(fields.bag.variablesReference))['["rope"]'].value, "1");
  assert.equal((await editor.scope(main, 1)).round.value, "1");
  assert.equal(await editor.value("hp - damage", hit), "7");
  assert.equal(await editor.value("turn * 10 + round", poison), "21");
  await assert.rejects(editor.value("turn", main), /unknown name 'turn'/);
  await assert.rejects(editor.value('hero.bag["{axe}"]', main), /MissingKey.*\{axe\}/);
});

session("a long array is read in pages", async (editor) => {
  await editor.open({ program: FIGHT, stopOnEntry: true });
  assert.equal((await editor.until("stopped", "configurationDone")).reason, "entry");
  const array = await editor.ask("evaluate", { expression: "[7; 5000]" });
  assert.equal(array.indexedVariables, 5000);
  const page = await editor.members(array.variablesReference, { filter: "indexed", start: 4998, count: 9 });
  assert.deepEqual(Object.keys(page), ["[4998]", "[4999]"]);
  assert.deepEqual(await editor.members(array.variablesReference, { filter: "named" }), {});
});

session("steps go in, out, over and back", async (editor) => {
  await editor.open({ program: FIGHT });
  await editor.ask("setFunctionBreakpoints", { breakpoints: [{ name: "poison" }] });
  assert.equal((await editor.until("stopped", "configurationDone")).reason, "function breakpoint");
  assert.equal(await editor.move("next"), "poison:17");
  assert.equal(await editor.move("stepIn"), "Unit.hit:9");
  assert.equal(await editor.move("stepOut"), "poison:18");
  assert.equal(await editor.move("next"), "main:27");
  assert.equal(await editor.move("next"), "main:28");
  assert.equal(await editor.move("next", { granularity: "instruction" }), "main:28");
  assert.equal(await editor.value("round"), "1");
  await editor.move("stepBack");
  assert.equal(await editor.move("stepBack"), "main:27");
  assert.equal(await editor.value("round"), "0");
  assert.equal(await editor.move("reverseContinue"), "poison:16");
});

session("a suspended coroutine is a thread", async (editor) => {
  await editor.open({ program: FIGHT });
  await editor.breakAt(FIGHT, { line: 28, condition: "round == 2" });
  await editor.until("stopped", "configurationDone");
  const { threads } = await editor.ask("threads");
  assert.deepEqual(threads.map((thread) => thread.name), ["main", "coroutine in poison"]);
  assert.deepEqual(await editor.places(threads[1].id), ["poison:18"]);
  assert.equal(await editor.value("turn", (await editor.frames(threads[1].id))[0]), "2");
});

session("a property that is shown can be watched", async (editor) => {
  await editor.open({ program: FIGHT });
  await editor.breakAt(FIGHT, { line: 24 });
  await editor.until("stopped", "configurationDone");
  const { variablesReference } = (await editor.scope((await editor.frames())[0], 0)).hero;
  await editor.members(variablesReference);
  const { dataId } = await editor.ask("dataBreakpointInfo", { variablesReference, name: "hp" });
  await editor.ask("setDataBreakpoints", { breakpoints: [{ dataId }] });
  const stop = await editor.until("stopped", "continue");
  assert.equal(stop.reason, "data breakpoint");
  assert.match(stop.text, /hp changes from 10 to 9 at .*fight.dog:9/);
});

session("an uncaught error pauses before it unwinds", async (editor, write) => {
  const program = write("a.dog", `fn half(n: int) -> int { return 2 / n; }
    fn main() {
      try { half(0); } catch e {}
      half(0);
    }`);
  await editor.open({ program });
  await editor.ask("setExceptionBreakpoints", { filters: ["uncaught"] });
  const stop = await editor.until("stopped", "configurationDone");
  assert.deepEqual([stop.reason, await editor.places()], ["exception", ["half:1", "main:4"]]);
  assert.equal((await editor.until("exited", "continue")).exitCode, 1);
  assert.match(editor.output.stderr, /a.dog:1: DivideByZero/);
});

session("a running program can be paused and ended", async (editor, write) => {
  const program = write("a.dog", 'fn main() { print("go");\nwhile true {} }');
  await editor.open({ program });
  await editor.until("output", "configurationDone");
  await assert.rejects(editor.frames(), /not paused/);
  assert.equal((await editor.until("stopped", "pause")).reason, "pause");
  await editor.ask("continue", MAIN);
  await editor.until("terminated", "terminate");
});

session("a launch takes a folder, arguments and import paths, and lines may count from 0", async (editor, write) => {
  const helper = write("helper.dog", "pub fn shout(text: string) {\n    print(text.upper());\n}");
  const cwd = path.dirname(write("source/a.dog", "import os; import helper; fn main() { helper.shout(os.args()[1]); }"));
  await editor.open({ program: "a.dog", cwd, args: ["x", "y z"], importPaths: [".."] }, { linesStartAt1: false });
  await editor.breakAt(helper, { line: 1 });
  await editor.until("stopped", "configurationDone");
  const [frame] = await editor.frames();
  assert.deepEqual([frame.line, frame.source.path], [1, helper]);
  await editor.until("terminated", "continue");
  assert.equal(editor.output.stdout, "Y Z\n");
});

session("a launch that cannot work says why, and the adapter goes on", async (editor, write) => {
  await assert.rejects(editor.ask("launch", {}), /needs a 'program'/);
  await assert.rejects(editor.ask("next", MAIN), /no program is launched/);
  await assert.rejects(editor.ask("bark"), /does not support/);
  const program = write("a.dog", "fn main() { bark(); }");
  await assert.rejects(editor.ask("launch", { program }), /a.dog:1:13: error: unknown name 'bark'/);
});
