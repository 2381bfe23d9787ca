// Connects VS Code to `dog lsp` and `dog dap`. All the work is done by the dog command.
"use strict";

const path = require("node:path");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;
/** @type {vscode.FileSystemWatcher} */
let sourceWatcher;
let lastTurn = Promise.resolve();

/** @returns {string} */
function dogCommand() {
  return vscode.workspace.getConfiguration("dog").get("path", "dog");
}

function importPaths() {
  const root = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? "";
  /** @type {string[]} */
  const folders = vscode.workspace.getConfiguration("dog").get("importPaths", []);
  return folders.map((folder) => path.resolve(root, folder));
}

/**
 * A client cannot be stopped while it starts, so each start and stop waits for the one before.
 * @param {() => Promise<void>} step
 */
function inTurn(step) {
  lastTurn = lastTurn.then(step, step);
  return lastTurn;
}

async function stopServer() {
  const stopping = client;
  client = undefined;
  if (stopping?.isRunning()) await stopping.stop();
}

async function restartServer() {
  await stopServer();
  const command = dogCommand();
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

/**
 * F5 with no launch.json gives an empty configuration, which stands for the file on show.
 * @param {vscode.WorkspaceFolder | undefined} folder
 * @param {vscode.DebugConfiguration} configuration
 */
function resolveDebugConfiguration(folder, configuration) {
  const defaults = { type: "dog", request: "launch", name: "Run this file", program: "${file}" };
  return { ...defaults, cwd: folder?.uri.fsPath, importPaths: importPaths(), ...configuration };
}

function createDebugAdapterDescriptor() {
  return new vscode.DebugAdapterExecutable(dogCommand(), ["dap"]);
}

/** @param {vscode.ExtensionContext} context */
function activate(context) {
  sourceWatcher = vscode.workspace.createFileSystemWatcher("**/*.dog");
  context.subscriptions.push(
    sourceWatcher,
    vscode.debug.registerDebugConfigurationProvider("dog", { resolveDebugConfiguration }),
    vscode.debug.registerDebugAdapterDescriptorFactory("dog", { createDebugAdapterDescriptor }),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("dog") && inTurn(restartServer)),
  );
  return inTurn(restartServer);
}

function deactivate() {
  return inTurn(stopServer);
}

module.exports = { activate, deactivate };
