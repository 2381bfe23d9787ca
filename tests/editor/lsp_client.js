// An editor for the tests of `dog lsp`, built on the protocol's reference client.
//
// In a source given to it, "‸" marks the cursor. JavaScript's strings count UTF-16 units, as the
// protocol does, so positions here owe nothing to the server's own arithmetic.
"use strict";

const { spawn } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const path = require("node:path");
const { fileURLToPath, pathToFileURL } = require("node:url");
const protocol = require("vscode-languageserver-protocol/node");
const { DOG, save, scratchFolder } = require("./harness");

const CURSOR = "‸";
const CAPABILITIES = {
  textDocument: {
    hover: { contentFormat: ["markdown"] },
    documentSymbol: { hierarchicalDocumentSymbolSupport: true },
    rename: { prepareSupport: true },
  },
};

function positionAt(text, offset) {
  const lines = text.slice(0, offset).split(/\r\n|\r|\n/);
  return { line: lines.length - 1, character: lines.at(-1).length };
}

function offsetAt(text, { line, character }) {
  const lines = text.split(/(?<=\n|\r(?!\n))/);
  return lines.slice(0, line).join("").length + character;
}

function applyEdits(text, edits) {
  return edits.reduceRight(
    (result, { range, newText }) =>
      result.slice(0, offsetAt(text, range.start)) + newText + result.slice(offsetAt(text, range.end)),
    text,
  );
}

class Editor {
  // Saves `files` in a new workspace, and starts a server.
  static async start(files = {}, { capabilities = CAPABILITIES, options = [] } = {}) {
    const editor = new Editor(options);
    for (const [name, text] of Object.entries(files)) editor.save(name, text);
    const rootUri = pathToFileURL(editor.folder).href;
    editor.greeting = await editor.request("initialize", { processId: null, rootUri, capabilities });
    await editor.notify("initialized", {});
    return editor;
  }

  constructor(options) {
    this.folder = scratchFolder();
    this.buffers = new Map();
    this.published = new Map();
    this.version = 0;
    this.position = { line: 0, character: 0 };
    this.greeting = undefined; // the answer to `initialize`
    this.onDiagnostics = undefined; // for a caller that must hear of them as they come
    this.process = spawn(DOG, ["lsp", ...options], { cwd: this.folder, stdio: ["pipe", "pipe", "inherit"] });
    this.exit = once(this.process, "exit");
    this.connection = protocol.createProtocolConnection(this.process.stdout, this.process.stdin);
    this.connection.onNotification(protocol.PublishDiagnosticsNotification.type, (params) => {
      this.published.set(params.uri, params.diagnostics);
      this.onDiagnostics?.(params);
    });
    this.connection.onClose(() => this.connection.dispose());
    this.connection.listen();
  }

  // Gives the server's exit status.
  async stop() {
    await this.connection.sendRequest(protocol.ShutdownRequest.type);
    await this.connection.sendNotification(protocol.ExitNotification.type);
    return (await this.exit)[0];
  }

  request(method, params) {
    return this.connection.sendRequest(method, params);
  }

  notify(method, params) {
    return this.connection.sendNotification(method, params);
  }

  uri(name) {
    return name.includes(":") ? name : pathToFileURL(path.join(this.folder, name)).href;
  }

  name(uri) {
    return path.relative(this.folder, fileURLToPath(uri));
  }

  text(name) {
    return this.buffers.get(name) ?? fs.readFileSync(path.join(this.folder, name), "utf8").replace(/^\uFEFF/, "");
  }

  save(name, text) {
    save(this.folder, name, text);
  }

  // Opens a buffer, or replaces its text, and puts the cursor in it.
  async open(name, marked = this.text(name)) {
    const text = marked.replace(CURSOR, "");
    const textDocument = { uri: this.uri(name), version: ++this.version };
    if (this.buffers.has(name)) {
      await this.notify("textDocument/didChange", { textDocument, contentChanges: [{ text }] });
    } else {
      await this.notify("textDocument/didOpen", { textDocument: { ...textDocument, languageId: "dog", text } });
    }
    this.buffers.set(name, text);
    this.current = name;
    this.position = positionAt(text, Math.max(marked.indexOf(CURSOR), 0));
  }

  // Replaces part of the current buffer, and leaves the cursor after the new text.
  edit(start, end, text) {
    const old = this.text(this.current);
    const range = { start: positionAt(old, start), end: positionAt(old, end) };
    this.buffers.set(this.current, old.slice(0, start) + text + old.slice(end));
    this.position = positionAt(this.text(this.current), start + text.length);
    return this.notify("textDocument/didChange", {
      textDocument: { uri: this.uri(this.current), version: ++this.version },
      contentChanges: [{ range, text }],
    });
  }

  close(name) {
    this.buffers.delete(name);
    return this.notify("textDocument/didClose", { textDocument: { uri: this.uri(name) } });
  }

  // Asks about the cursor.
  ask(method, more = {}) {
    const textDocument = { uri: this.uri(this.current) };
    return this.request(`textDocument/${method}`, { textDocument, position: this.position, ...more });
  }

  // The server publishes before it answers, so any answer shows that the diagnostics are in.
  async diagnostics(name = this.current) {
    await this.request("$/ping", {}).catch((error) => {
      if (error.code !== protocol.ErrorCodes.MethodNotFound) throw error;
    });
    return this.published.get(this.uri(name));
  }

  quote(name, { start, end }) {
    const text = this.text(name);
    return text.slice(offsetAt(text, start), offsetAt(text, end));
  }

  // "FILE:LINE:TEXT", with lines from 1.
  place({ uri, range }) {
    return `${this.name(uri)}:${range.start.line + 1}:${this.quote(this.name(uri), range)}`;
  }
}

// Starts an editor that lasts for one test, at the end of which the server must exit cleanly.
async function editorFor(test, files, settings) {
  const editor = await Editor.start(files, settings);
  test.after(async () => {
    const status = await editor.stop();
    if (status !== 0) throw new Error(`the server ended with status ${status}`);
  });
  return editor;
}

module.exports = { Editor, applyEdits, editorFor };
