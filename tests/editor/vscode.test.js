// The extension in editors/vscode, with stand-ins for VS Code and for its language client.
"use strict";

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const { test } = require("node:test");
const { compileFunction } = require("node:vm");
const { DOG, ROOT } = require("./harness");

const read = (name) => fs.readFileSync(path.join(ROOT, name), "utf8");
const MANIFEST = JSON.parse(read("editors/vscode/package.json"));
const [DEBUGGER] = MANIFEST.contributes.debuggers;

// Gives the extension, the language clients that it makes, and the hooks that it hands to VS Code.
async function activated(workspaceFolders, settings) {
  const clients = [];
  const hooks = {};
  class LanguageClient {
    state = "stopped";
    constructor(id, name, server) {
      this.server = server;
      clients.push(this);
    }
    async start() {
      this.state = "starting";
      await new Promise(setImmediate);
      this.state = "running";
    }
    async stop() {
      this.state = "stopped";
    }
    isRunning() {
      return this.state === "running";
    }
  }
  const vscode = {
    workspace: {
      workspaceFolders,
      getConfiguration: () => ({ get: (name, fallback) => settings[name] ?? fallback }),
      createFileSystemWatcher: () => ({}),
      onDidChangeConfiguration: (listener) => (hooks.changeSettings = () => listener({ affectsConfiguration: () => true })),
    },
    debug: {
      registerDebugConfigurationProvider: (type, provider) => Object.assign(hooks, provider),
      registerDebugAdapterDescriptorFactory: () => {},
    },
  };
  const modules = { "node:path": path, vscode, "vscode-languageclient/node": { LanguageClient } };
  const extension = {};
  compileFunction(read("editors/vscode/extension.js"), ["require", "module"])((name) => modules[name], extension);
  await extension.exports.activate({ subscriptions: [] });
  return { extension: extension.exports, clients, hooks };
}

const GAME = { uri: { fsPath: "/game" } };
const SETTINGS = { path: "/opt/dog", importPaths: ["lib", "/mods"] };

test("the settings give the server's command", async () => {
  const { clients } = await activated([GAME], SETTINGS);
  assert.deepEqual(clients.map(({ server }) => server), [{ command: "/opt/dog", args: ["lsp", "-I", "/game/lib", "-I", "/mods"] }]);
});

test("the server starts in a window with no folder", async () => {
  for (const folders of [undefined, []]) {
    const { clients } = await activated(folders, SETTINGS);
    assert.deepEqual(clients.map(({ state }) => state), ["running"]);
  }
});

test("settings that change while a server starts leave one server, and deactivating leaves none", async () => {
  const { extension, clients, hooks } = await activated([GAME], SETTINGS);
  await Promise.all([hooks.changeSettings(), hooks.changeSettings()]);
  assert.deepEqual(clients.map(({ state }) => state), ["stopped", "stopped", "running"]);
  await Promise.all([hooks.changeSettings(), extension.deactivate()]);
  assert.deepEqual(clients.filter(({ state }) => state !== "stopped"), []);
});

test("F5 runs the file on show, unless launch.json says otherwise", async () => {
  const { hooks } = await activated([GAME], SETTINGS);
  const defaults = { ...DEBUGGER.initialConfigurations[0], cwd: "/game", importPaths: ["/game/lib", "/mods"] };
  assert.deepEqual(hooks.resolveDebugConfiguration(GAME, {}), defaults);
  const own = { program: "a.dog", importPaths: [] };
  assert.deepEqual(hooks.resolveDebugConfiguration(GAME, own), { ...defaults, ...own });
});

test("the manifest has Dog's version, and the manual has each of its settings", () => {
  assert.equal(execFileSync(DOG, ["--version"], { encoding: "utf8" }), `dog ${MANIFEST.version}\n`);
  const names = Object.keys({ ...MANIFEST.contributes.configuration.properties, ...DEBUGGER.configurationAttributes.launch.properties });
  assert.deepEqual(names.filter((name) => !read("docs/editors.md").includes(`\`${name}\``)), []);
});
