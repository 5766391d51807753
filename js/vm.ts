import type {
  Breakpoint,
  StopState,
  Dialect,
  Entry,
  HeapGraph,
  Page,
  Plot,
  Profile,
  Progress,
  Report as Result,
  Session,
  Settings,
  Snapshot,
  Status,
} from "#wasm";
import * as check from "./arguments.js";
import { engine } from "./engine.js";
import { type VmOptions, checkBreakpoints, checkOptions, checkWatches } from "./options.js";
import { Residence } from "./residence.js";

export interface LoadOptions {
  /** What `read_line` reads. */
  input?: string;
  /** Says that the bytes are raw code of this dialect. Without it, they are a bytecode file or saved source. */
  dialect?: Dialect;
}

/** Somewhere to take the run. The first five stop at breakpoints and watches too. */
export type Goal =
  | { kind: "run"; maxSteps?: number }
  | { kind: "stepOver" }
  | { kind: "stepOut" }
  | { kind: "runToLine"; line: number }
  /** Back to the previous stop, or else to step 0. */
  | { kind: "runBack" }
  | { kind: "seek"; step: number }
  /** Back to the instruction that pushed the value at this index of the stack, just before it runs. */
  | { kind: "origin"; index: number }
  /** Counts what `profile()` reports, and ends at the step where it began. */
  | { kind: "profile" };

/** The parts of the state to report. Without a start, the last `count` are given. */
export interface Window {
  stackStart?: number;
  /** 100 by default. */
  stackCount?: number;
  outputStart?: number;
  /** 200 by default. */
  outputCount?: number;
  callStart?: number;
  /** 50 by default. */
  callCount?: number;
}

/** Names a value in the current state. It is opaque, and `path.join()` makes a good key. */
export type Path = number[];

interface Loaded {
  program: string | Uint8Array;
  dialect: Dialect | undefined;
  input: string;
  breakpoints: Breakpoint[];
  watches: string[];
  /** The goal being pursued, and where it began. */
  pursuit?: { kind: Goal["kind"]; argument: number | undefined; position: number };
}

const STATUSES = ["ready", "paused", "finished", "error"] as const;
const GOALS = ["run", "stepOver", "stepOut", "runToLine", "runBack", "seek", "origin", "profile"] as const;
const WINDOW = ["stackStart", "stackCount", "outputStart", "outputCount", "callStart", "callCount"] as const;

const index = (name: string, value: unknown): number => check.whole(name, value, check.MAX_UINT32);

function argumentOf(goal: Goal): number | undefined {
  switch (goal.kind) {
    case "run":
      return check.optionalWhole("maxSteps", goal.maxSteps);
    case "runToLine":
      return check.lineNumber(goal.line);
    case "seek":
      return check.whole("step", goal.step);
    case "origin":
      return index("index", goal.index);
    default:
      return undefined;
  }
}

/** A machine that runs one program at a time, forwards and backwards. */
export class Vm {
  readonly #settings: Settings;
  readonly #residence = new Residence();
  #loaded: Loaded | undefined;

  constructor(options: VmOptions = {}) {
    engine();
    this.#settings = checkOptions(options);
  }

  /**
   * Replaces the program, its breakpoints and its watches. If it does not assemble or decode, this throws an
   * Error with `.diagnostics`, and the earlier program stays.
   */
  load(program: string | Uint8Array | ArrayBuffer, options: LoadOptions = {}): void {
    const { input = "", dialect } = check.fields("the options", options, ["input", "dialect"]);
    const loaded = {
      program:
        typeof program === "string"
          ? check.text("the program", program)
          : new Uint8Array(check.bytes("the program", program, "a string or a Uint8Array")),
      dialect: check.optionalDialect(dialect),
      input: check.text("input", input),
      breakpoints: [],
      watches: [],
    };
    if (typeof program === "string" && dialect !== undefined) {
      throw new TypeError("dialect is for raw bytes: a source names its own with `.dialect`");
    }
    this.#open(loaded);
    this.#loaded = loaded;
  }

  get status(): Status {
    return STATUSES[this.#session().status()];
  }

  get steps(): number {
    return this.#session().steps();
  }

  /** The memory that checkpoints take now. */
  get historyBytes(): number {
    return this.#session().historyBytes();
  }

  /** Runs one instruction. */
  step(): Status {
    this.#program().pursuit = undefined;
    return STATUSES[this.#session().step()];
  }

  /** Undoes one instruction. */
  back(): Status {
    return this.seek(Math.max(this.steps - 1, 0));
  }

  /** Runs to the end. It pauses at a breakpoint or watch, or after `maxSteps` more steps. */
  run(options: { maxSteps?: number } = {}): Status {
    check.fields("the options", options, ["maxSteps"]);
    return this.go({ kind: "run", maxSteps: options.maxSteps }).status;
  }

  /** Goes to the state after exactly that many steps, or to the end if that comes first. */
  seek(step: number): Status {
    return this.go({ kind: "seek", step }).status;
  }

  /** Pursues a goal to its end. */
  go(goal: Goal): Progress {
    this.start(goal);
    return this.advance(Number.MAX_SAFE_INTEGER);
  }

  /** Sets a goal in place of any other. Nothing runs until `advance`. */
  start(goal: Goal): void {
    check.fields("the goal", goal, ["kind", "maxSteps", "line", "step", "index"]);
    const kind = check.oneOf("kind", goal.kind, GOALS);
    const argument = argumentOf(goal);
    const session = this.#session();
    const position = session.position();
    session.start(GOALS.indexOf(kind), argument);
    this.#program().pursuit = { kind, argument, position };
  }

  /** Works on the goal for about `work` units. A plain step costs one; a heavy one, such as a sort, many. */
  advance(work: number): Progress {
    check.whole("work", work, undefined, 1);
    const loaded = this.#program();
    if (!loaded.pursuit) throw new Error("there is no goal to advance: call `start` first");
    const progress = this.#session().advance(work);
    if (progress.done) loaded.pursuit = undefined;
    return progress;
  }

  /** Drops the goal. The machine stays at whichever step it has reached. */
  cancel(): void {
    this.#session().cancel();
    this.#program().pursuit = undefined;
  }

  /** Replaces the breakpoints. The answer says, in the same order, where each took hold or what is wrong with it. */
  setBreakpoints(breakpoints: readonly (number | Breakpoint)[]): StopState[] {
    const checked = checkBreakpoints(breakpoints);
    const states = this.#session().setBreakpoints(checked);
    this.#program().breakpoints = checked;
    return states;
  }

  /** Replaces the watches. Each names a variable, and stops a run just after a store changes it. */
  setWatches(variables: readonly string[]): StopState[] {
    const checked = checkWatches(variables);
    const states = this.#session().setWatches(checked);
    this.#program().watches = checked;
    return states;
  }

  result(): Result {
    return this.#session().result();
  }

  /** All that has been printed. */
  output(): string {
    return this.#session().output();
  }

  /** A window of the state. It is quick however large the state is. */
  snapshot(window: Window = {}): Snapshot {
    const given = check.fields("the window", window, WINDOW);
    const [stackStart, stackCount, outputStart, outputCount, callStart, callCount] = WINDOW.map((key) =>
      check.optionalWhole(key, given[key], check.MAX_UINT32),
    );
    const session = this.#session();
    return session.snapshot(stackStart, stackCount ?? 100, outputStart, outputCount ?? 200, callStart, callCount ?? 50);
  }

  /** Up to 1,000 of a container's entries, or of a long string's pieces. */
  children(path: Path, start = 0, count = 100): Page<Entry> {
    const positions = Uint32Array.from(check.list("path", path, (position) => index("a path's item", position)));
    return this.#session().children(positions, index("start", start), index("count", count));
  }

  /** Up to 1,000 lines of the output. A very long line counts as several. */
  outputLines(start: number, count: number): Page<string> {
    return this.#session().outputLines(index("start", start), index("count", count));
  }

  /** The containers that the stack and the variables lead to, nearest first. */
  heapGraph(options: { maxNodes?: number; maxSlots?: number } = {}): HeapGraph {
    const { maxNodes = 60, maxSlots = 12 } = check.fields("the options", options, ["maxNodes", "maxSlots"]);
    return this.#session().heapGraph(check.whole("maxNodes", maxNodes, 1000), check.whole("maxSlots", maxSlots, 100));
  }

  /** The depths of the stack and the calls over the run so far, in at most that many points. */
  plot(points = 400): Plot {
    return this.#session().plot(check.whole("points", points, 100_000, 2));
  }

  /** How often each line has run up to the current step. The goal `profile` does the counting in slices. */
  profile(): Profile {
    this.go({ kind: "profile" });
    return this.#session().profile();
  }

  /** Frees the program's memory now. Memory stays bounded without this. */
  dispose(): void {
    this.#residence.vacate();
    this.#loaded = undefined;
  }

  #program(): Loaded {
    if (!this.#loaded) throw new Error("the machine has no program: call `load` first");
    return this.#loaded;
  }

  #session(): Session {
    return this.#residence.session ?? this.#rebuild(this.#program());
  }

  #open({ program, dialect, input }: Loaded): Session {
    const { Session } = engine();
    const session =
      typeof program === "string"
        ? Session.fromSource(program, input, this.#settings)
        : Session.fromBytes(program, dialect, input, this.#settings);
    this.#residence.occupy(this, session);
    return session;
  }

  #rebuild(loaded: Loaded): Session {
    const { breakpoints, watches, pursuit } = loaded;
    const session = this.#open(loaded);
    session.start(GOALS.indexOf("seek"), pursuit?.position ?? this.#residence.position);
    session.advance(Number.MAX_SAFE_INTEGER);
    session.setBreakpoints(breakpoints);
    session.setWatches(watches);
    if (pursuit) session.start(GOALS.indexOf(pursuit.kind), pursuit.argument);
    return session;
  }
}
