import { GutterMarker } from "@codemirror/view";

/** A span in a gutter. Its text is drawn from an attribute, so that copying code never copies it. */
export class Marker extends GutterMarker {
  readonly #look: { className: string; text?: string; title?: string; amount?: number };

  /** `amount` reaches the style sheet as `--amount`. */
  constructor(look: { className: string; text?: string; title?: string; amount?: number }) {
    super();
    this.#look = look;
  }

  override eq(other: Marker): boolean {
    return JSON.stringify(this.#look) === JSON.stringify(other.#look);
  }

  override toDOM(): HTMLElement {
    const { className, text = "", title = "", amount = 0 } = this.#look;
    const span = Object.assign(document.createElement("span"), { className, title });
    span.dataset.text = text;
    span.style.setProperty("--amount", String(amount));
    return span;
  }
}
