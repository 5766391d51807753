// The compiler cannot be observed. CAIRN_PROGRAMS=100000 runs more of the generated programs.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Worker } from "node:worker_threads";
import { once } from "node:events";
import { Vm, analyze } from "cairn-vm";
import { cases, loaded, programs, seededRandom } from "./support.mjs";

const PROGRAMS = Number(process.env.CAIRN_PROGRAMS ?? 400);
const FIRST_SEED = Number(process.env.CAIRN_FIRST_SEED ?? 0);
const STEPS = 40_000;
const BATCH = 500;

/** Watches the modules that the engine makes, and can refuse them as a browser might. */
const modules = { made: 0, invalid: [], refuse: false };
WebAssembly.Module = new Proxy(WebAssembly.Module, {
  construct(Module, [bytes]) {
    if (modules.refuse) throw new Error("refused");
    modules.made++;
    try {
      return new Module(bytes);
    } catch (error) {
      modules.invalid.push(error.message);
      throw error;
    }
  },
});

function* generated() {
  for (let first = FIRST_SEED; first < FIRST_SEED + PROGRAMS; first += BATCH) {
    const count = Math.min(BATCH, FIRST_SEED + PROGRAMS - first);
    const args = ["run", "--quiet", "--example", "generate", "--", `${first}`, `${count}`];
    const sources = execFileSync("cargo", args, { encoding: "utf8", maxBuffer: 1 << 30 }).split("\0");
    for (let index = 0; index < count; index++) yield [first + index, sources[index]];
  }
}

function state(vm) {
  const views = [vm.snapshot({ stackCount: 1000, callCount: 40 }), vm.heapGraph({ maxNodes: 40, maxSlots: 12 })];
  return JSON.stringify([vm.status, vm.steps, ...views, vm.output()]);
}

/** Runs a compiled and an interpreted machine side by side, in random slices, and compares them at each pause. */
function compare(name, source, random, { limits, input = "one\na second line\n", collectAlways = false } = {}) {
  const machines = [new Vm({ jit: "forced", limits, collectAlways }), new Vm({ jit: false, limits, collectAlways })];
  const agree = (read) => {
    const [compiled, interpreted] = machines.map(read);
    if (compiled !== interpreted) assert.deepEqual(JSON.parse(compiled), JSON.parse(interpreted), name);
  };
  for (const vm of machines) vm.load(source, { input });
  const lines = source.split("\n").length;
  // The second time round, everything has feedback and is compiled from the first step.
  for (let lap = 0; lap < 2; lap++) {
    const breakpoints = Array.from({ length: random(3) === 0 ? 3 : 0 }, () => 1 + random(lines));
    for (const vm of machines) {
      vm.seek(0);
      vm.setBreakpoints(breakpoints);
    }
    for (let pauses = 0; pauses < 12 && machines[0].steps < STEPS; pauses++) {
      const maxSteps = random(random(2) ? 3000 : STEPS / 2);
      for (const vm of machines) vm.run({ maxSteps });
      agree(state);
      if (machines[0].status !== "paused") break;
    }
  }
  if (random(3) === 0) agree((vm) => JSON.stringify(vm.profile()));
  agree((vm) => JSON.stringify(vm.result().error ?? null));
  const { steps } = machines[0];
  for (const vm of machines) vm.dispose();
  return steps;
}

test("generated programs are in the same state at every pause, compiled and interpreted", (t) => {
  let steps = 0;
  for (const [seed, source] of generated()) {
    const random = seededRandom(seed);
    const tight = { heapBytes: 3000 + random(30_000), stackValues: 20 + random(600), callEntries: 8 + random(300) };
    const options = [{ limits: tight }, { collectAlways: true }][random(6)];
    steps += compare(`seed ${seed}`, source, random, options);
  }
  t.diagnostic(`${PROGRAMS} programs, ${steps} steps, ${modules.made} modules`);
  assert.deepEqual(modules.invalid, []);
  assert.ok(modules.made > 2 * PROGRAMS && steps > 1000 * PROGRAMS);
});

test("so are the cases, the examples and the workloads", () => {
  const folder = new URL("../../benches/workloads/", import.meta.url);
  const names = Object.keys(JSON.parse(readFileSync(new URL("workloads.json", folder))));
  const workloads = names.map((name) => ({ name, source: readFileSync(new URL(`${name}.cairn`, folder), "utf8") }));
  for (const { name, source } of [...cases(), ...programs(), ...workloads]) {
    const { diagnostics, input } = analyze(source);
    if (diagnostics.every(({ severity }) => severity !== "error")) compare(name, source, seededRandom(1), { input });
  }
  assert.deepEqual(modules.invalid, []);
});

const VALUES = [
  ...["null", "0", "1", "-1", "2", "-7", "63", "64", "-64", "127", "128", "2147483648", "3037000500"],
  ...["9007199254740993", "9223372036854775807", "-9223372036854775808"],
  ...["0.0", "-0.0", "1.0", "-2.5", "9007199254740992.0", "9223372036854775808.0", "inf", "nan"],
  ...['""', '"a"', '"é"', '"seven77"', '"eight888"', '"long and é"'],
].map((literal) => `push ${literal}`);
VALUES.push("cbar 2", "push 5|push 1|carr 2", "push 1.0|carr 1", 'push "a"|carr 1', "push_set|carr 1");
VALUES.push("push_array|add 1|add null", "push_array", "push_set|add 1", "push_dict");

const UNARY = "not negate abs floor to_int to_float sqrt length garl ord chr array_pop assert darr".split(" ");
const BINARY = [
  ..."add sub mul div mod big_shift bit_and bit_or bit_xor wrapping_add wrapping_mul min max".split(" "),
  ..."cmp_eq cmp_ne cmp_lt cmp_le cmp_gt cmp_ge get_index gare".split(" "),
  ...["push 0|swap|sare", "push 7|sare", "over|set_index -1|push 0"],
];

test("each fast path agrees with the runtime on every pair of edge values", () => {
  const machines = ["forced", false].map((jit) => new Vm({ jit }));
  // An operand comes through an argument, or as a constant, which has fast paths of its own.
  const check = (body, operands) => {
    const call = `${operands.join("|")}|call f`;
    const source = `func f(${operands.map((_, at) => `p${at}`)}) {|${body}|}|${call}|${call}|${call}`;
    const [compiled, interpreted] = machines.map((vm) => {
      vm.load(source.replaceAll("|", "\n"));
      for (let lap = 0; lap < (vm === machines[0] ? 3 : 1); lap++) {
        vm.seek(0);
        vm.run();
      }
      return vm.result();
    });
    assert.deepEqual(compiled, interpreted, source);
  };
  const random = seededRandom(FIRST_SEED);
  for (const a of VALUES) {
    for (const op of UNARY) check(`push_arg p0|${op}`, [a]);
    for (const b of VALUES) {
      for (const op of BINARY.filter(() => random(5000) < PROGRAMS)) {
        check(`push_arg p0|push_arg p1|${op}`, [a, b]);
        check(`push_arg p0|${b}|${op}`, [a]);
      }
    }
  }
  assert.deepEqual(modules.invalid, []);
});

const descent = (name, next) => `func ${name}(n) {|push_arg n|dup|if_false done|get_global calls|add 1|set_global calls
  sub 1|call ${next}|push_arg n|bit_xor|done:|}`;
const rounds = "push 0|set_global calls|push 0|again:|dup|mul 37|call down|print|add 1|dup|cmp_lt 150|if_true again";
const objectDescent = (call) => `loado func {|savel n|loadl n|loado 1|sub|load down|${call}|loadl n|xor|}|save more
  loado func {|dup|loado 0|bigr|callif more|}|save down
  loado func {|dup|loado 37|mul|load down|call 1|loadg print|call 1|loado 1|add|dup|loado 150|less|callif again|}|save again`;
const RECURSIONS = {
  direct: `${descent("down", "down")}|${rounds}`,
  mutual: `${descent("down", "up")}|${descent("up", "down")}|${rounds}`,
  object: `${objectDescent("call 1")}|loado 0|load again|call 1`,
  "through classes": `loado class|save it|load it|godown it|save it|${objectDescent("godown it|call 1|goup")}
    loado 0|load again|call 1`,
};

test("deep recursion pauses and meets the call limit where the interpreter does", () => {
  for (const [name, source] of Object.entries(RECURSIONS)) {
    const random = seededRandom(FIRST_SEED);
    const machines = [true, false].map((jit) => new Vm({ jit, limits: { callEntries: 5000 } }));
    for (const vm of machines) vm.load(source.replaceAll("|", "\n"));
    while (machines[1].status !== "error") {
      const maxSteps = random(400_000);
      for (const vm of machines) vm.run({ maxSteps });
      assert.equal(state(machines[0]), state(machines[1]), name);
    }
    assert.equal(machines[0].result().error.kind, "limit", name);
    assert.ok(machines[0].steps > 1_000_000, name);
  }
});

const COUNTDOWN = "push 300000|again:|sub 1|dup|if_true again";

test("a small program is never compiled, and a hot loop is", () => {
  const before = modules.made;
  loaded("push 1000|again:|sub 1|dup|if_true again").run();
  assert.equal(modules.made, before);
  loaded(COUNTDOWN).run();
  assert.equal(modules.made, before + 1);
});

test("the interpreter carries on if the browser refuses a module", (t) => {
  modules.refuse = true;
  t.after(() => (modules.refuse = false));
  const vm = loaded(COUNTDOWN);
  vm.run();
  assert.deepEqual(vm.result(), { status: "finished", steps: 900_001, stack: ["0"], output: "" });
});

async function inWorker(script) {
  const source = `import { parentPort } from "node:worker_threads";
    import { Vm, init } from "${import.meta.resolve("cairn-vm")}";
    await init();
    parentPort.postMessage(await (${script})(Vm));`;
  // A browser's worker has about this much stack.
  const worker = new Worker(new URL(`data:text/javascript,${encodeURIComponent(source)}`), {
    resourceLimits: { stackSizeMb: 0.65 },
  });
  const [answer] = await once(worker, "message");
  return answer;
}

test("recursion reaches the call limit on a worker's small stack, with few locals or many", async () => {
  const results = await inWorker((Vm) =>
    [0, 60].map((count) => {
      const each = (text) => Array.from({ length: count }, (_, at) => text.replaceAll("N", at)).join("\n");
      const vm = new Vm({ limits: { heapBytes: 2 ** 29 } });
      vm.load(`func down(n) {
        ${each("push_arg n\nadd N\nset_local vN")}
        push_arg n\ndup\nif_false done\nsub 1\ncall down\n${each("get_local vN\nbit_xor")}\ndone:\n}
        push 199999\ncall down\npush 200000\ncall down`);
      vm.run();
      const { kind, omittedCalls, calls } = vm.result().error;
      return [kind, omittedCalls + calls.length];
    }),
  );
  assert.deepEqual(results, Array(2).fill(["limit", 200_000]));
});

test("a thousand loads leak neither table slots nor modules", async () => {
  const { grown, alive, made } = await inWorker(async (Vm) => {
    const { setFlagsFromString } = await import("node:v8");
    const { runInNewContext } = await import("node:vm");
    const { grow } = WebAssembly.Table.prototype;
    const instances = [];
    let grown = 0;
    WebAssembly.Table.prototype.grow = function (...args) {
      grown++;
      return grow.apply(this, args);
    };
    WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
      construct(Instance, args) {
        const instance = new Instance(...args);
        instances.push(new WeakRef(instance.exports.enter));
        return instance;
      },
    });
    const vm = new Vm({ jit: "forced" });
    for (let load = 0; load < 1000; load++) {
      vm.load(`push ${10 + load}\nagain:\nsub 1\ndup\nif_true again`);
      vm.run();
    }
    await new Promise((resolve) => setTimeout(resolve));
    setFlagsFromString("--expose-gc");
    runInNewContext("gc")();
    return { grown, made: instances.length, alive: instances.filter((instance) => instance.deref()).length };
  });
  assert.ok(made >= 1000 && grown <= 2 && alive <= 10, `${made} made, ${alive} alive, ${grown} slots`);
});
