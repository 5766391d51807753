import palette from "../components/palette.css?inline";
import frameStyle from "./frame.css?inline";
import { createProbe, hostIsDark } from "./host-theme.js";

const PANELS = ["input", "stack", "variables", "output", "status"] as const;
const CELLS = ["code", "input", "controls", "links", "stack", "status", "output", "variables"] as const;
export type CellName = (typeof CELLS)[number];

/** `started`: it runs by itself. `touched`: the reader has acted. `failed`: the program has. */
type State = "live" | "blocked" | "started" | "touched" | "failed";

/** Past this, the first line and the controls may not fit on the screen together. */
const TALL_LINES = 16;

// A constructed sheet needs no 'unsafe-inline'.
const sheet = new CSSStyleSheet();
sheet.replaceSync(palette + frameStyle);

function create(tag: string, name: string): HTMLElement {
  const element = document.createElement(tag);
  element.className = name;
  element.part.add(name);
  return element;
}

/** The box of an embed. It shows the source as plain text, and has an empty cell for each live part. */
export class Frame {
  readonly #cells = new Map(CELLS.map((name) => [name, create("div", name)]));
  readonly #box = create("div", "frame");
  readonly #text = document.createElement("pre");
  readonly #message = create("p", "message");
  readonly #probe = createProbe(() => this.followTheme());
  readonly #host: HTMLElement;

  constructor(host: HTMLElement) {
    this.#host = host;
    const grid = document.createElement("div");
    grid.className = "grid";
    grid.append(...this.#cells.values());
    this.cell("code").append(this.#text);
    this.#text.tabIndex = 0;
    this.#message.role = "alert";
    this.#box.append(grid, this.#message);
    const root = host.attachShadow({ mode: "open" });
    root.adoptedStyleSheets = [sheet];
    root.append(this.#probe, this.#box);
  }

  cell(name: CellName): HTMLElement {
    return this.#cells.get(name) as HTMLElement;
  }

  mark(state: State, on: boolean): void {
    this.#box.classList.toggle(state, on);
  }

  showSource(source: string): void {
    this.#text.textContent = source;
    const lines = source.split("\n").length;
    this.#box.style.setProperty("--_lines", String(lines));
    this.#box.classList.toggle("tall", lines > TALL_LINES);
  }

  showPanels(names: readonly string[]): void {
    for (const name of PANELS) this.cell(name).hidden = !names.includes(name);
  }

  /** Returns whether that is news. */
  say(message: string): boolean {
    if (this.#message.textContent === message) return false;
    this.#message.textContent = message;
    return true;
  }

  followTheme(): void {
    const chosen = this.#host.getAttribute("theme")?.toLowerCase();
    const dark = chosen === "dark" || (chosen !== "light" && hostIsDark(this.#probe));
    this.#box.style.colorScheme = dark ? "dark" : "light";
  }
}
