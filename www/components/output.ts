import { css, html, nothing, type TemplateResult } from "lit";
import { OUTPUT_PAGE } from "../engine/windows.js";
import { pager } from "./pager.js";
import { define, SessionElement } from "./session-element.js";
import { base, pane } from "./theme.js";

/** What the program has printed: a page of it, following the end unless the reader has moved away. */
export class Output extends SessionElement {
  static override styles = [
    base,
    pane,
    css`
      pre {
        flex: auto;
        min-height: calc(1.5em + 10px);
        padding: 0 14px 10px;
        overflow: auto;
        font-size: 0.95em;
        line-height: 1.5;
      }
      pre.silent::before {
        content: "Nothing printed yet";
        color: var(--_muted);
        font: 0.95em var(--_sans);
      }
    `,
  ];

  #following = true;
  #text = "";
  #grew = false;

  protected override willUpdate(): void {
    const page = this.session.snapshot?.output;
    const text = page?.items.join("\n") ?? "";
    this.#grew = text !== this.#text;
    this.#text = text;
    if (text === "") this.#following = true;
  }

  protected override updated(): void {
    const region = this.renderRoot.querySelector("pre");
    if (region && this.#grew && this.#following) region.scrollTop = region.scrollHeight;
  }

  protected override render(): TemplateResult {
    const { session } = this;
    const page = session.snapshot?.output;
    const go = (start: number, last: boolean): void => {
      this.#following = last;
      session.look({ outputStart: last ? undefined : start });
    };
    return html`<div class="bar" part="heading">
        <span class="title" aria-hidden="true">Output</span>
        ${page && page.total > OUTPUT_PAGE ? pager("lines", page, OUTPUT_PAGE, go) : nothing}
      </div>
      <pre
        class=${page?.total ? "" : "silent"}
        part="output"
        role="region"
        aria-label="Output"
        tabindex="0"
        .textContent=${this.#text}
        @scroll=${this.#scrolled}
      ></pre>`;
  }

  readonly #scrolled = (event: Event): void => {
    const { scrollTop, scrollHeight, clientHeight } = event.target as HTMLElement;
    this.#following = scrollHeight - scrollTop - clientHeight < 8;
  };
}

define("cairn-output", Output);
