// WebAssembly's allocator gives nothing back, so holes and spare room that cost little natively add up here.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { test } from "node:test";

const SCRIPT = `import { readFileSync } from "node:fs";
import { Vm, init } from "cairn-vm";
await init();
const vm = new Vm();
vm.load(readFileSync(process.argv[1], "utf8"));
vm.run();
vm.result();
console.log(process.resourceUsage().maxRSS * 1024);`;

for (const name of readdirSync("tests/heavy")) {
  test(`${name} takes under 1.5 GB, with history on`, () => {
    const args = ["--input-type=module", "--eval", SCRIPT, `tests/heavy/${name}`];
    const bytes = Number(execFileSync(process.execPath, args));
    assert.ok(bytes < 1.5e9, `${bytes} bytes`);
  });
}
