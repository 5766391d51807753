// WebAssembly memory is freed only by hand or by a finalizer, and no finalizer runs during a synchronous loop.
// So only some machines stay in memory. A run is a pure function of its program and input, which lets the least
// recently used one be freed, and rebuilt by replay if it turns out to be wanted after all.

import type { Session } from "#wasm";

const MEBIBYTE = 2 ** 20;

/** Room is made while more than `machines` are resident and they hold more than `bytes`. */
const CEILINGS = [
  { machines: 512, bytes: -1 },
  { machines: 32, bytes: 32 * MEBIBYTE },
  { machines: 1, bytes: 1024 * MEBIBYTE },
];

const residents = new Set<Residence>();
const abandoned = new FinalizationRegistry((residence: Residence) => residence.vacate());
let clock = 0;

/** A machine's place in memory. It holds no reference to its owner, so that the owner can be collected. */
export class Residence {
  /** The step to seek, once the session has been freed. */
  position = 0;
  #session: Session | undefined;
  #lastUse = 0;

  get session(): Session | undefined {
    this.#lastUse = ++clock;
    return this.#session;
  }

  occupy(owner: object, session: Session): void {
    this.vacate();
    Residence.#makeRoom();
    this.#session = session;
    this.#lastUse = ++clock;
    residents.add(this);
    abandoned.register(owner, this, this);
  }

  vacate(): void {
    if (!this.#session) return;
    this.position = this.#session.position();
    this.#session.free();
    this.#session = undefined;
    residents.delete(this);
    abandoned.unregister(this);
  }

  static #makeRoom(): void {
    let held = 0;
    for (const resident of residents) held += resident.#bytes();
    while (CEILINGS.some(({ machines, bytes }) => residents.size > machines && held > bytes)) {
      const oldest = [...residents].reduce((a, b) => (a.#lastUse < b.#lastUse ? a : b));
      held -= oldest.#bytes();
      oldest.vacate();
    }
  }

  #bytes(): number {
    return this.#session?.bytes() ?? 0;
  }
}
