// Compiled calls build no frames, and hold variables in locals. Neither may show.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Vm } from "cairn-vm";
import { FIRST_SEED, compare, state } from "./differential.mjs";
import { seededRandom } from "./support.mjs";

const descent = (name, next) => `func ${name}(n) {|push_arg n|dup|if_false done|get_global calls|add 1|set_global calls
  sub 1|call ${next}|get_local unset|not|push_arg n|dup|set_local unset|add|bit_xor|done:|}`;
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
  "through modules": `loado class|save it|load it|godown it|save it|loado func {|load down|call 1|loado 1|add|}|save init
    loado func {|load it|call 1|loado 1|add|}|save module
    ${objectDescent("loadl n|loado 63|and|swap|load module|loadg ternary|call 3|call 1")}|loado 0|load again|call 1`,
  "out of a class by a tail call": `loado func {|goroot|load down|call 1|}|save out|loado 1|save k
    ${objectDescent("loadl n|loado 900|equal|swap|load out|swap|loadg ternary|call 3|call 1|load k|add")}
    loado class|dup|save it|${["down", "more", "out", "again"].map((it) => `load ${it}|over|godown|save ${it}|goup`).join("|")}
    godown|loado 2|save k|loado 0|load again|call 1`,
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

const SHALLOW = {
  "a global that a callee's callee writes": `func bump() {|get_global n|add 1|set_global n|}|func relay() {|call bump|}
    push 0|set_global n|again:|get_global n|call relay|get_global n|add|print|jump again`,
  "an error after a tail call of itself has raised the floor": `loado func {|}|save stop|loado 100|saveg k
    loado func {|loado 1|over|loadg k|add|div|discard|loado 1|sub|dup|load inner|load stop|loadg ternary|call 3|call 1|}|save inner
    loado func {|loado 7|loado 9|loado 1|callif inner|discard|discard|loadg k|loado 1|sub|saveg k|load outer|call 0|}|save outer
    load outer|call 0`,
  "named variables reached by computed numbers": `push 0|set_local 5|push 0|again:|add 1|dup|dup|mod 9|set_local
    get_local 5|print|dup|mul 7|mod 11|get_local|print|jump again`,
};

for (const [name, source] of Object.entries(SHALLOW)) {
  test(name, () => {
    let steps = 0;
    for (let seed = 0; seed < 12; seed++) steps += compare(name, source.replaceAll("|", "\n"), seededRandom(seed));
    assert.ok(steps > 50_000, `${steps} steps`);
  });
}
