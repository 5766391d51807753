// Holds compiled code to the interpreter.
import assert from "node:assert/strict";
import { Vm } from "cairn-vm";

export const PROGRAMS = Number(process.env.CAIRN_PROGRAMS ?? 400);
export const FIRST_SEED = Number(process.env.CAIRN_FIRST_SEED ?? 0);
const STEPS = 40_000;

/** Watches the modules that the engine makes, and can refuse them as a browser might. */
export const modules = { made: 0, invalid: [], refuse: false };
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

export function state(vm) {
  const views = [vm.snapshot({ stackCount: 1000, callCount: 40 }), vm.heapGraph({ maxNodes: 40, maxSlots: 12 })];
  return JSON.stringify([vm.status, vm.steps, ...views, vm.output()]);
}

/** Runs a compiled and an interpreted machine side by side, in random slices, and compares them at each pause. */
export function compare(name, source, random, { limits, input = "one\na second line\n", collectAlways = false } = {}) {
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
