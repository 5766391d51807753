import assert from "node:assert/strict";
import { test } from "node:test";
import * as cairn from "cairn-vm";

const { Vm, init } = cairn;

function machine() {
  const vm = new Vm();
  vm.load("push 2\nadd 3");
  return vm;
}

function assertUsable(vm) {
  vm.seek(0);
  assert.equal(vm.run(), "finished");
  assert.deepEqual(vm.result(), { status: "finished", steps: 2, stack: ["5"], output: "" });
}

test("calls before init say so, and a failed init can be tried again", async () => {
  for (const call of [() => new Vm(), () => cairn.encodeLink({ source: "" }), () => cairn.analyze("")]) {
    assert.throws(call, /await init\(\)/);
  }
  await assert.rejects(init(new Uint8Array([1, 2, 3])));
  await Promise.all([init(), init()]);
  assertUsable(machine());
});

test("calls before load, or after dispose, say so", () => {
  const vm = new Vm();
  for (let round = 0; round < 2; round++) {
    for (const method of ["step", "run", "back", "result", "snapshot", "plot", "profile", "cancel", "output"]) {
      assert.throws(() => vm[method](), /call `load` first/, method);
    }
    vm.load("push 2\nadd 3");
    assertUsable(vm);
    vm.dispose();
    vm.dispose();
  }
});

test("a step count must be a whole number that JavaScript holds exactly", () => {
  const vm = machine();
  for (const count of [-1, 0.5, NaN, Infinity, 2 ** 53, 1e300, "1", 1n, null, {}]) {
    assert.throws(() => vm.seek(count), /step must be a/);
    assert.throws(() => vm.run({ maxSteps: count }), /maxSteps must be a/);
    assert.throws(() => new Vm({ limits: { steps: count } }), /limits.steps must be a/);
    assert.equal(vm.steps, 0);
  }
  assert.equal(vm.seek(Number.MAX_SAFE_INTEGER), "finished");
  assertUsable(vm);
});

test("wrong types and misspelt options are refused by name", () => {
  const vm = machine();
  const misuses = [
    [() => vm.load(), /the program must be a string or a Uint8Array, but is undefined/],
    [() => vm.load([0x40, 2]), /but is an array/],
    [() => vm.load(new Uint8Array([0x40, 2])), /give its dialect/],
    [() => vm.load("", { input: 5 }), /input must be a string/],
    [() => vm.load("", "input"), /the options must be an object/],
    [() => vm.load(new Uint8Array(), { dialect: "forth" }), /dialect must be one of "compact", "object"/],
    [() => vm.load('push "\udc00"'), /the program has a lone surrogate/],
    [() => vm.load("", { input: "\ud800" }), /input has a lone surrogate/],
    [() => vm.run(100), /the options must be an object, but is 100/],
    [() => vm.run({ maxsteps: 1 }), /"maxSteps", but is "maxsteps"/],
    [() => vm.start({ kind: "fly" }), /kind must be one of/],
    [() => vm.start({ kind: "origin", index: 0 }), /no value at index 0/],
    [() => vm.start({ kind: "runToLine", line: 9 }), /no instruction on or after line 9/],
    [() => vm.advance(10), /call `start` first/],
    [() => vm.setBreakpoints(3), /must be an array/],
    [() => vm.setBreakpoints([{ line: 1, condition: 2 }]), /condition must be a string/],
    [() => vm.setWatches([1]), /a watch must be a string/],
    [() => vm.snapshot({ stackStart: -1 }), /stackStart/],
    [() => vm.children([9, 9, 9]), /leads to nothing/],
    [() => vm.children([]), /leads to nothing/],
    [() => new Vm({ jit: "no" }), /jit must be one of/],
    [() => new Vm({ limits: { heap: 1 } }), /"heapBytes"/],
    [() => cairn.hover("", -1), /offset/],
    [() => cairn.parseHex(5), /must be a string/],
  ];
  for (const [misuse, message] of misuses) assert.throws(misuse, message);
  assertUsable(vm);
});

test("a program that does not load throws its diagnostics, and the earlier one stays", () => {
  const vm = machine();
  assert.throws(
    () => vm.load('push "🪨"\npusj 1\nad 2'),
    (error) => {
      assert.ok(error instanceof Error);
      assert.match(error.message, /line 2.*pusj/);
      const places = error.diagnostics.map(({ kind, line, column, from, to }) => [kind, line, column, from, to]);
      assert.deepEqual(places, [
        ["syntax", 2, 1, 10, 14],
        ["syntax", 3, 1, 17, 19],
      ]);
      return true;
    },
  );
  assert.throws(
    () => vm.load(new Uint8Array([0x40]), { dialect: "compact" }),
    (error) => error.diagnostics[0].kind === "bytecode",
  );
  assertUsable(vm);
});

test("each limit can be set", () => {
  const programs = {
    steps: "top:\njump top",
    stackValues: "top:\npush 1\njump top",
    callEntries: "func f() {\ncall f\n}\ncall f",
    heapBytes: "cbar 1000",
  };
  for (const [limit, source] of Object.entries(programs)) {
    const vm = new Vm({ limits: { [limit]: 500 } });
    vm.load(source);
    assert.equal(vm.run({ maxSteps: 2000 }), "error", limit);
    assert.equal(vm.result().error.kind, "limit");
  }
  assert.deepEqual(cairn.defaultLimits(), { heapBytes: 2 ** 28, stackValues: 4e6, callEntries: 2e5 });
});
