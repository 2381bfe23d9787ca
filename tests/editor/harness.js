// What the editor tests share: the dog under test, which $DOG may name, and folders to work in.
"use strict";

const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");

const ROOT = path.resolve(__dirname, "../..");
const DOG = path.resolve(process.env.DOG ?? path.join(ROOT, "build/dog"));

// All that a test writes goes when its process ends, even by a failure or a signal.
const SCRATCH = fs.mkdtempDisposableSync(path.join(fs.realpathSync(os.tmpdir()), "dog-test-"));
process.on("exit", () => SCRATCH.remove());
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

// Its name has to be percent-encoded in a URI.
function scratchFolder() {
  return fs.mkdtempSync(path.join(SCRATCH.path, "狗 #%"));
}

// Gives the file's full path.
function save(folder, name, text) {
  const file = path.join(folder, name);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text);
  return file;
}

module.exports = { DOG, ROOT, save, scratchFolder };
