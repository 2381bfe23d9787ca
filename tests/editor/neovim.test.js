// The plugin in editors/vim, in a real Neovim.
"use strict";

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const path = require("node:path");
const { test } = require("node:test");
const { DOG, ROOT, save, scratchFolder } = require("./harness");

const waitFor = (condition) => `lua vim.wait(60000, function() return ${condition} end)`;
const CLIENT = "select(2, next(vim.lsp.buf_get_clients()))";

// Gives what the commands write to standard output.
function neovim(folder, ...commands) {
  const start = ["--headless", "--clean", "-n", "--cmd", "let &runtimepath .= ',' . $PLUGIN"];
  save(folder, "commands.vim", commands.join("\n"));
  return execFileSync("nvim", [...start, "-S", "commands.vim", "-c", "quitall!"], {
    cwd: folder,
    encoding: "utf8",
    env: { HOME: folder, PLUGIN: path.join(ROOT, "editors/vim"), PATH: path.dirname(DOG) + path.delimiter + process.env.PATH },
  });
}

test("Neovim attaches the server, and underlines an error typed after emoji", () => {
  const folder = scratchFolder();
  save(folder, "a.dog", 'fn main() { print("🐕好", 1); }\n');
  const underlined = neovim(
    folder, "edit a.dog", waitFor(`${CLIENT} ~= nil`), "substitute/1/骨头/", waitFor("#vim.diagnostic.get(0) > 0"),
    "lua local fault = vim.diagnostic.get(0)[1]; io.stdout:write(vim.fn.getline(1):sub(fault.col + 1, fault.end_col))",
  );
  assert.equal(underlined, "骨头");
});

test("each repository is a workspace with one server", () => {
  const folder = scratchFolder();
  const sources = ["game/ai/a.dog", "game/mod/ai/b.dog", "game/c.dog"];
  for (const name of [...sources, "game/.git/HEAD", "game/mod/.git"]) save(folder, name, "");
  const report = `lua local client = ${CLIENT}; io.stdout:write(client.id, " ", client.config.root_dir, "\\n")`;
  const output = neovim(folder, ...sources.flatMap((name) => [`edit ${name}`, waitFor(`${CLIENT} ~= nil`), report]));
  assert.equal(output, `1 ${folder}/game\n2 ${folder}/game/mod\n1 ${folder}/game\n`);
});
