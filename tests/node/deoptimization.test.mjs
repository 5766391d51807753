// Node 20's V8 aborts if a function is deoptimised during an inlined call of an export that returns one reference.
// It inlines no export that returns several values, as one that can throw does.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";

const SCRIPT = `import { Vm, init } from "cairn-vm";
await init();
const vm = new Vm();
vm.load('print "é"');
vm.run();
const read = () => vm.output();
%PrepareFunctionForOptimization(read);
for (let round = 0; round < 100; round++) read();
%OptimizeFunctionOnNextCall(read);
read();
// The engine calls this while it makes the string.
const { decode } = TextDecoder.prototype;
TextDecoder.prototype.decode = function (bytes) {
  %DeoptimizeFunction(read);
  return decode.call(this, bytes);
};
process.stdout.write(read());`;

test("a caller survives being deoptimised while the engine runs", () => {
  const flags = ["--allow-natives-syntax", "--input-type=module", "--eval"];
  assert.equal(execFileSync(process.execPath, [...flags, SCRIPT], { encoding: "utf8" }), "é\n");
});

test("no export returns a lone reference", () => {
  const exports = readFileSync(new URL(import.meta.resolve("#wasm/cairn_vm_bg.wasm.d.ts")), "utf8");
  assert.match(exports, /=> number;/);
  assert.deepEqual(exports.match(/\w+: .* => any;/g), null);
});
