import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

const wasm = readFileSync(new URL(import.meta.resolve("#wasm/cairn_vm_bg.wasm")));

test("the engine names no source file, and so no folder of the machine that built it", () => {
  assert.equal(wasm.toString("latin1").match(/[\w/.-]+\.rs\0/g), null);
});
