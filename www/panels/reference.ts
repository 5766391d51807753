import type { ReferenceEntry } from "../../js/index.js";
import { css, html, nothing, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import { count, prose } from "../components/format.js";
import { define } from "../components/session-element.js";
import { Panel } from "./panel.js";

/** Every instruction and library function of a dialect, each with an example to load. */
export class ReferencePanel extends Panel {
  static override properties = { entries: { state: true }, search: { state: true }, dialect: { state: true } };
  declare entries: ReferenceEntry[] | undefined;
  declare search: string | undefined;
  /** The open program's, until the user picks one. */
  declare dialect: string | undefined;

  static override styles = [
    Panel.styles,
    css`
      .body {
        gap: 8px;
        padding-top: 0;
      }
      search {
        position: sticky;
        top: 0;
        display: flex;
        gap: 6px;
        padding: 3px 0 6px;
        background: var(--_surface);
      }
      input {
        flex: 1;
      }
      li {
        padding: 7px 0 9px;
        border-top: 1px solid var(--_line);
      }
      .name {
        margin-right: 0.6em;
        font-weight: 650;
      }
      .operand {
        color: var(--_muted);
        font-weight: 400;
      }
      .effect {
        color: var(--_number);
        font-size: 0.86em;
      }
      li button {
        flex: none;
      }
    `,
  ];

  override connectedCallback(): void {
    super.connectedCallback();
    this.session.engine.call("reference").then(
      (entries) => (this.entries = entries),
      () => (this.entries = []),
    );
  }

  protected override content(): TemplateResult {
    const dialect = this.dialect ?? this.session.frame?.dialect ?? "compact";
    const value = (event: Event): string => (event.target as HTMLInputElement).value;
    return html`<search>
        <input
          type="search"
          aria-label="Search the reference"
          placeholder="Search"
          @input=${(event: Event) => (this.search = value(event))}
        />
        <select aria-label="Dialect" @change=${(event: Event) => (this.dialect = value(event))}>
          ${["compact", "object"].map((name) => html`<option .selected=${name === dialect}>${name}</option>`)}
        </select>
      </search>
      ${guard([this.entries, this.search, dialect], () => this.#list(dialect))}`;
  }

  #list(dialect: string): TemplateResult | typeof nothing {
    if (!this.entries) return nothing;
    const search = this.search?.trim().toLowerCase() ?? "";
    const words = search.split(/\s+/);
    const rank = ({ name }: ReferenceEntry): number => Number(name === search) + Number(name.includes(search));
    const found = this.entries
      .filter((entry) => entry.dialect === dialect)
      .filter(({ name, group, doc }) => words.every((word) => `${name} ${group} ${doc}`.toLowerCase().includes(word)))
      .sort((a, b) => rank(b) - rank(a));
    return html`<p class="note" role="status">${count(found.length, "result")}</p>
      <ul>
        ${found.map((entry) => this.#entry(entry))}
      </ul>`;
  }

  #entry({ name, effect, doc, example, code, operand }: ReferenceEntry): TemplateResult {
    return html`<li>
      <div class="spread">
        <span
          ><code class="name" title=${code}>${name} <span class="operand">${operand}</span></code>
          <code class="effect">${effect}</code></span
        >
        <button
          class="small"
          aria-label="Try ${name}"
          title=${example}
          @click=${() => this.workspace.open({ source: example })}
        >
          Try
        </button>
      </div>
      <p class="note">${prose(doc)}</p>
    </li>`;
  }
}

define("cairn-reference", ReferencePanel);
