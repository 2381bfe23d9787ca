// Connects VS Code to `dog lsp` and `dog dap`. All the work is done by the dog command.
"use strict";

const path = require("node:path");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;
let sourceWatcher;

function setting(name) {
  return vscode.workspace.getConfiguration("dog").get(name);
}

function importPaths() {
  const root = vscode.workspace.workspaceFolders?.[0].uri.fsPath ?? "";
  return setting("importPaths").map((folder) => path.resolve(root, folder));
}

async function stopServer() {
  const stopping = client;
  client = undefined;
  if (stopping?.isRunning()) await stopping.stop();
}

async function startServer() {
  await stopServer();
  const command = setting("path");
  const args = ["lsp", ...importPaths().flatMap((folder) => ["-I", folder])];
  client = new LanguageClient("dog", "Dog", { command, args }, {
    documentSelector: ["file", "untitled"].map((scheme) => ({ scheme, language: "dog" })),
    synchronize: { fileEvents: sourceWatcher },
  });
  try {
    await client.start();
  } catch {
    vscode.window.showErrorMessage(`Cannot start '${command} lsp'. Install Dog, or set dog.path to the dog command.`);
  }
}

// F5 with no launch.json gives an empty configuration, which stands for the file on show.
function resolveDebugConfiguration(folder, configuration) {
  const defaults = { type: "dog", request: "launch", name: "Run this file", program: "${file}" };
  return { ...defaults, cwd: folder?.uri.fsPath, importPaths: importPaths(), ...configuration };
}

function createDebugAdapterDescriptor() {
  return new vscode.DebugAdapterExecutable(setting("path"), ["dap"]);
}

function activate(context) {
  sourceWatcher = vscode.workspace.createFileSystemWatcher("**/*.dog");
  context.subscriptions.push(
    sourceWatcher,
    vscode.debug.registerDebugConfigurationProvider("dog", { resolveDebugConfiguration }),
    vscode.debug.registerDebugAdapterDescriptorFactory("dog", { createDebugAdapterDescriptor }),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("dog") && startServer()),
  );
  return startServer();
}

module.exports = { activate, deactivate: stopServer };
