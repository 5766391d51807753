import type { Snapshot, Window } from "../../js/index.js";

export const STACK_PAGE = 40;
export const OUTPUT_PAGE = 200;
export const CALL_PAGE = 20;
/** Fewer lines are drawn while they rush past. */
const OUTPUT_GLIMPSE = 30;

/** An undefined start follows the end. */
export type Starts = Pick<Window, "stackStart" | "outputStart" | "callStart">;

/** Which pages of the stack, the output and the calls are on screen. */
export class Windows {
  #starts: Starts = {};
  #glimpsing = false;

  move(starts: Starts): void {
    this.#starts = { ...this.#starts, ...starts };
  }

  request(running: boolean): Window {
    this.#glimpsing = running && this.#starts.outputStart === undefined;
    const outputCount = this.#glimpsing ? OUTPUT_GLIMPSE : OUTPUT_PAGE;
    return { stackCount: STACK_PAGE, outputCount, callCount: CALL_PAGE, ...this.#starts };
  }

  /** Whether a snapshot shows less than it should. A window that a shrinking list has come down to follows its end. */
  outdated(snapshot: Snapshot | undefined): boolean {
    if (!snapshot) return false;
    const lastStarts = {
      stackStart: snapshot.stack.total - STACK_PAGE,
      outputStart: snapshot.output.total - OUTPUT_PAGE,
      callStart: (snapshot.object?.callStack ?? snapshot.calls).total - CALL_PAGE,
    };
    const keys = Object.keys(lastStarts) as (keyof Starts)[];
    const passed = keys.filter((key) => (this.#starts[key] ?? -Infinity) >= lastStarts[key]);
    for (const key of passed) this.#starts[key] = undefined;
    return passed.length > 0 || (this.#glimpsing && snapshot.output.total > OUTPUT_GLIMPSE);
  }
}
