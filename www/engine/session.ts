import type { Breakpoint, Limits, Result, Snapshot } from "../../js/index.js";
import { messageOf } from "../components/format.js";
import type { Command, Frame, Motion } from "../worker/protocol.js";
import type { Query } from "../worker/views.js";
import { documentOf, linkOf, type Opening, type ProgramDocument } from "./document.js";
import { EngineLost, type Engine } from "./engine.js";
import { Windows, type Starts } from "./windows.js";

/** How long Stop waits for one long step before it ends the worker. */
const STOP_GRACE_MS = 750;
/** A motion that has had no answer for this long counts as running, so that it can be stopped. */
const OVERDUE_MS = 150;
const PLAY_TICKS_A_SECOND = 50;
const STEP: Motion = { kind: "run", maxSteps: 1 };

/** A standing question, answered with every frame. */
export interface Subscription {
  readonly query: Query | undefined;
  receive(query: Query, answer: unknown): void;
}

let sessions = 0;

/**
 * One program and its run. It fires "change" when anything shown changes, and before that "edit" when the user
 * changed the document. One exchange with the worker is in flight at a time, and commands gather behind it.
 */
export class Session extends EventTarget {
  readonly engine: Engine;
  document: ProgramDocument;
  /** The latest frame. After an edit it has no snapshot until the new source is loaded. */
  frame: Frame | undefined;
  limits: Partial<Limits>;
  /** What went wrong with the engine, as opposed to the program. */
  notice: string | undefined;
  playing = false;
  /** Play's steps a second. */
  speed = 2;
  /** Whether the user moved the machine since the last load, so that where it came to is worth announcing. */
  moved = false;
  /** Where the editor's cursor is, for "run to cursor". */
  cursorLine = 1;
  readonly subscriptions = new Set<Subscription>();

  readonly #id = ++sessions;
  readonly #stopListening: () => void;
  #windows = new Windows();
  #queue: Command[] = [];
  /** The commands of the exchange in flight. */
  #sent: Command[] | undefined;
  #stale = false;
  #overdue = false;
  #overdueTimer: ReturnType<typeof setTimeout> | undefined;
  #loaded = false;
  #losses = 0;
  #disposed = false;
  #stopTimer: ReturnType<typeof setTimeout> | undefined;
  #playTimer: ReturnType<typeof setTimeout> | undefined;
  #waiters: (() => void)[] = [];

  constructor(engine: Engine, opening: Opening, limits: Partial<Limits> = {}) {
    super();
    this.limits = limits;
    this.engine = engine;
    this.document = documentOf(opening);
    this.#stopListening = engine.onLost((error) => {
      this.#recover(error);
    });
    this.#reload(opening.step);
  }

  get snapshot(): Snapshot | undefined {
    return this.frame?.snapshot;
  }

  /** Whether there is anything for Stop to stop. */
  get running(): boolean {
    return this.playing || this.#overdue || this.frame?.activity !== undefined;
  }

  /** Whether the worker has yet to carry out a command. */
  get pending(): boolean {
    return this.#queue.length > 0 || this.frame?.activity !== undefined;
  }

  get ended(): boolean {
    return !this.running && (this.snapshot?.status === "finished" || this.snapshot?.status === "error");
  }

  /** The step to seek in order to see this state again. An error shows only on trying the step that fails. */
  get position(): number {
    return (this.snapshot?.steps ?? 0) + (this.snapshot?.status === "error" ? 1 : 0);
  }

  /** Opens another document. */
  load(opening: Opening): void {
    this.document = documentOf(opening);
    this.#restart(opening.step);
  }

  edit(change: Partial<ProgramDocument>): void {
    this.document = { ...this.document, ...change };
    this.dispatchEvent(new Event("edit"));
    if ("source" in change || "input" in change) this.#restart();
    else this.#sendStops();
  }

  setBreakpoints(breakpoints: readonly Breakpoint[]): void {
    this.edit({ breakpoints: [...breakpoints].sort((a, b) => a.line - b.line) });
  }

  toggleBreakpoint(line: number): void {
    const { breakpoints } = this.document;
    const others = breakpoints.filter((each) => each.line !== line);
    this.setBreakpoints(others.length < breakpoints.length ? others : [...others, { line }]);
  }

  setWatches(watches: readonly string[]): void {
    this.edit({ watches: [...new Set(watches)] });
  }

  setLimits(limits: Partial<Limits>): void {
    this.limits = limits;
    this.#restart(this.running ? 0 : this.snapshot?.steps);
  }

  step(): void {
    this.move(STEP);
  }

  back(): void {
    this.move({ kind: "back" });
  }

  /** Runs on from here, or afresh if the program has ended. */
  run(): void {
    if (this.ended) this.seek(0);
    this.move({ kind: "run" });
    // Shown at once, so that Stop is there even if the very first step is a long one.
    this.#amend({ activity: { kind: "run", fraction: undefined } });
  }

  seek(step: number): void {
    this.move({ kind: "seek", step });
  }

  reset(): void {
    this.stop();
    this.seek(0);
  }

  move(motion: Motion): void {
    this.#pause();
    this.#move(motion);
  }

  play(): void {
    if (this.ended) this.seek(0);
    else if (this.running) this.stop();
    this.playing = true;
    this.#tick();
  }

  setSpeed(stepsASecond: number): void {
    this.speed = stepsASecond;
    this.#changed();
  }

  stop(): void {
    this.#pause();
    this.#interrupt();
    this.#queue = this.#queue.filter(({ kind }) => kind !== "move");
    if (this.#loaded) this.#send({ kind: "stop" });
    this.#amend({ activity: undefined });
  }

  /** Moves a window on the state. An undefined start follows the end. */
  look(starts: Starts): void {
    this.#windows.move(starts);
    this.refresh();
  }

  /** Asks for a frame, because a view wants something else. */
  refresh(): void {
    if (!this.#loaded) return;
    this.#stale = true;
    queueMicrotask(() => void this.#pump());
  }

  /** Resolves when every command so far is carried out and the machine is at rest. */
  async settled(): Promise<void> {
    if (this.#sent ?? this.#stale) await new Promise<void>((resolve) => this.#waiters.push(resolve));
  }

  /** The text after "#" that opens this document at this step. */
  async link(): Promise<string> {
    const input = this.document.input || this.frame?.input;
    return this.engine.call("encodeLink", linkOf({ ...this.document, input }, this.position));
  }

  /** The whole state as text, as the JavaScript API gives it. */
  async result(): Promise<Result> {
    return this.engine.call("result", this.#id);
  }

  /** All of the output, of which a frame holds one page. */
  async output(): Promise<string> {
    return this.engine.call("output", this.#id);
  }

  dispose(): void {
    this.#pause();
    this.#stopListening();
    this.#disposed = true;
    this.#queue = [];
    if (!this.#sent) this.#release();
  }

  #release(): void {
    // A worker that is gone has nothing to release.
    if (this.#loaded) this.engine.call("release", this.#id).catch(() => undefined);
    this.#loaded = false;
  }

  #restart(step?: number): void {
    this.#pause();
    this.#interrupt();
    this.#losses = 0;
    this.#windows = new Windows();
    this.notice = undefined;
    this.moved = false;
    this.#reload(step);
    this.#amend({ snapshot: undefined, activity: undefined, arrival: undefined });
  }

  #reload(step = 0): void {
    const { source, input } = this.document;
    this.#loaded = true;
    this.#queue = [{ kind: "load", source, input, limits: this.limits }];
    this.#sendStops();
    if (step > 0) this.#send({ kind: "move", motions: [{ kind: "seek", step }] });
  }

  #sendStops(): void {
    const { breakpoints, watches } = this.document;
    if (this.#loaded) this.#send({ kind: "stops", breakpoints, watches });
    this.#changed();
  }

  #move(motion: Motion): void {
    this.#losses = 0;
    this.notice = undefined;
    this.moved = true;
    if (!this.#loaded) this.#reload(this.position);
    // Dragging the timeline seeks faster than a large state can follow, and only the last place matters.
    if (motion.kind === "seek") this.#queue = this.#queue.filter(({ kind }) => kind !== "move");
    this.#send({ kind: "move", motions: [motion] });
  }

  #tick(): void {
    const ticks = Math.min(this.speed, PLAY_TICKS_A_SECOND);
    if (!this.#sent) this.#move({ kind: "run", maxSteps: Math.round(this.speed / ticks) });
    this.#playTimer = setTimeout(() => {
      this.#tick();
    }, 1000 / ticks);
  }

  #pause(): void {
    this.playing = false;
    clearTimeout(this.#playTimer);
  }

  /** Whether the exchange in flight began a motion, or follows one. */
  get #moving(): boolean {
    if (!this.#sent) return false;
    return this.frame?.activity !== undefined || this.#sent.some(({ kind }) => kind === "move");
  }

  /** Halts the motion under way. A worker inside one long step hears nothing, so it is ended if it stays silent. */
  #interrupt(): void {
    this.#setOverdue(false);
    if (!this.#moving) return;
    // Its loss is handled where the exchange in flight fails.
    this.engine.call("halt", this.#id).catch(() => undefined);
    this.#stopTimer ??= setTimeout(() => {
      if (this.engine.started) this.engine.replace("One step was taking too long to stop, so the machine was ended.");
    }, STOP_GRACE_MS);
  }

  #setOverdue(overdue: boolean): void {
    clearTimeout(this.#overdueTimer);
    this.#overdue = overdue;
    if (overdue) this.#changed();
  }

  #send(command: Command): void {
    this.#queue.push(command);
    this.refresh();
  }

  async #pump(): Promise<void> {
    if (this.#sent) return;
    while (this.#stale && this.#loaded && !this.#disposed) {
      this.#stale = false;
      this.#sent = this.#queue.splice(0);
      try {
        await this.#exchange(this.#sent);
      } catch (error) {
        // The loss of a working engine reaches every session through `onLost`.
        if (!(error instanceof EngineLost && error.started)) this.#giveUp(messageOf(error));
      }
      clearTimeout(this.#stopTimer);
      this.#sent = this.#stopTimer = undefined;
    }
    if (this.#disposed) this.#release();
    for (const resolve of this.#waiters.splice(0)) resolve();
  }

  async #exchange(commands: Command[]): Promise<void> {
    const asked = [...this.subscriptions].flatMap((view) => (view.query ? [{ view, query: view.query }] : []));
    const queries = asked.map(({ query }) => query);
    const window = this.#windows.request(this.frame?.activity !== undefined);
    if (this.#moving) this.#overdueTimer = setTimeout(() => this.#setOverdue(true), OVERDUE_MS);
    const answer = this.engine.call("exchange", this.#id, commands, window, queries);
    const frame = await answer.finally(() => this.#setOverdue(false));
    // A state is never shown against a source that it is not of.
    if (this.#queue.some(({ kind }) => kind === "load")) return;
    if (this.#queue.some(({ kind }) => kind === "stop")) frame.activity = undefined;
    if (this.#windows.outdated(frame.snapshot) || frame.activity) this.#stale = true;
    if (frame.refusal) this.notice = frame.refusal;
    const arrival = this.#moving ? frame.arrival : undefined;
    if (frame.problem ?? (arrival && arrival.reason !== "goal")) this.#pause();
    this.frame = frame;
    asked.forEach(({ view, query }, i) => {
      view.receive(query, frame.answers[i]);
    });
    this.#changed();
  }

  /** Replays to the last step seen; if that too is fatal, loads afresh; after that, waits for the user. */
  #recover(error: EngineLost): void {
    if (!this.#loaded) return;
    if (!error.started || ++this.#losses > 2) {
      this.#giveUp(error.message);
      return;
    }
    const unsent = this.#queue.filter(({ kind }) => kind === "move");
    this.#pause();
    this.notice = `${error.message} It has been restarted, and your program is safe.`;
    this.#amend({ activity: undefined });
    this.#reload(this.#losses === 1 ? this.position : 0);
    this.#queue.push(...unsent);
  }

  #giveUp(notice: string): void {
    this.#pause();
    this.#loaded = this.#stale = false;
    this.#queue = [];
    this.notice = notice;
    this.#amend({ activity: undefined });
  }

  #amend(change: Partial<Frame>): void {
    this.frame &&= { ...this.frame, ...change };
    this.#changed();
  }

  #changed(): void {
    this.dispatchEvent(new Event("change"));
  }
}
