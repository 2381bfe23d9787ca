// The language server must not grow as a long file is edited.
"use strict";

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const path = require("node:path");
const { test } = require("node:test");

const BENCHMARK = path.resolve(__dirname, "../../bench/lsp.js");
const skip = process.platform !== "linux" || Boolean(process.env.DOG_SANITIZE); // a sanitiser holds freed memory back

test("memory stays flat over many edits", { skip }, () => {
  const report = execFileSync(process.execPath, [BENCHMARK, "10000", "300"], { encoding: "utf8" });
  const [early, , late] = Array.from(report.matchAll(/edits: ([\d.]+) MiB/g), (found) => Number(found[1]));
  assert.ok(late < early * 1.5, report);
});
