import assert from "node:assert/strict";
import { test } from "node:test";
import instantiate from "#wasm";
import { counter, loaded } from "./support.mjs";

const { memory } = await instantiate();
const MEBIBYTE = 2 ** 20;

/** How much the engine's memory grows over many machines, once a few have warmed it up. No finalizer can run. */
function growth(count, use) {
  for (let index = 0; index < 1000; index++) use();
  const before = memory.buffer.byteLength;
  for (let index = 0; index < count; index++) use();
  return memory.buffer.byteLength - before;
}

function used(options) {
  const vm = loaded("cbar 2000|push 0|push 7|sare", options);
  vm.run();
  return vm;
}

test("10,000 disposed machines do not grow memory", () => {
  assert.ok(growth(10_000, () => used().dispose()) < MEBIBYTE);
});

test("10,000 dropped machines do not grow memory", () => {
  assert.ok(growth(10_000, used) < 4 * MEBIBYTE);
});

test("reloading one machine, with and without errors, does not grow memory", () => {
  const vm = used({ jit: "forced" });
  const reload = () => {
    assert.throws(() => vm.load("oops"));
    vm.load("push 2\nadd 3");
    vm.run();
  };
  assert.ok(growth(2000, reload) < MEBIBYTE);
});

test("a machine that made way for others carries on where it was", () => {
  const paused = loaded(counter(100));
  paused.setBreakpoints([{ line: 5, hitCount: 10 }]);
  paused.run();
  const failed = loaded("read_line|print|add", {}, "line");
  failed.run();
  const busy = loaded(counter(100));
  busy.start({ kind: "run", maxSteps: 500 });
  busy.advance(100);
  const before = [paused.result(), failed.result()];

  for (let index = 0; index < 1000; index++) used();

  assert.deepEqual([paused.result(), failed.result()], before);
  paused.run();
  assert.deepEqual(paused.result().stack, ["10"]);
  assert.equal(busy.advance(1e6).steps, 500);
});
