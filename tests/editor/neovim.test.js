// The plugin in editors/vim, in a real Neovim.
"use strict";

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { test } = require("node:test");
const { DOG, ROOT } = require("./lsp_client");

test("Neovim attaches the server, and underlines an error typed after emoji", (t) => {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "dog 狗"));
  t.after(() => fs.rmSync(folder, { recursive: true }));
  fs.writeFileSync(path.join(folder, "a.dog"), 'fn main() { print("🐕好", 1); }\n');
  const output = execFileSync("nvim", [
    "--headless", "--clean", "-n", "--cmd", "let &runtimepath .= ',' . $PLUGIN", "a.dog",
    "-c", "lua vim.wait(60000, function() return vim.lsp.buf_get_clients()[1] ~= nil end)",
    "-c", "substitute/1/骨头/",
    "-c", "lua vim.wait(60000, function() return #vim.diagnostic.get(0) > 0 end)",
    "-c", "lua local d = vim.diagnostic.get(0)[1]; io.stdout:write(vim.fn.getline(1):sub(d.col + 1, d.end_col))",
    "-c", "quit!",
  ], {
    cwd: folder,
    encoding: "utf8",
    env: { HOME: folder, PLUGIN: path.join(ROOT, "editors/vim"), PATH: path.dirname(DOG) + path.delimiter + process.env.PATH },
  });
  assert.equal(output, "骨头");
});
