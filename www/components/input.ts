import { css, html, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import { count } from "./format.js";
import { define, SessionElement } from "./session-element.js";
import { base } from "./theme.js";

/** The text that `read_line` reads. */
export class Input extends SessionElement {
  static override styles = [
    base,
    css`
      :host {
        display: flex;
        align-items: start;
        column-gap: 12px;
        padding: 8px 14px;
      }
      label,
      .note {
        line-height: 30px;
      }
      textarea {
        flex: 1;
        line-height: 20px;
        padding-block: 4px;
        border-color: var(--_line);
        font-size: 0.93em;
        white-space: pre;
        resize: vertical;
      }
      ::placeholder {
        font-family: var(--_sans);
      }
    `,
  ];

  protected override render(): TemplateResult {
    const { session } = this;
    const text = session.document.input ?? session.frame?.input ?? "";
    const read = session.snapshot?.inputLines ?? 0;
    return html`<label class="title" for="input">Input</label>
      <textarea
        id="input"
        part="input"
        rows=${text.trimEnd().split("\n", 4).length}
        placeholder=${session.frame?.input || "Lines for read_line"}
        spellcheck="false"
        autocapitalize="off"
        .value=${live(text)}
        @input=${(event: Event) => session.edit({ input: (event.target as HTMLTextAreaElement).value })}
      ></textarea>
      <span class="note" ?hidden=${text === ""}>${count(read, "line")} read</span>`;
  }
}

define("cairn-input", Input);
