import { css, html, type TemplateResult } from "lit";
import { count, number } from "../components/format.js";
import { define, View } from "../components/session-element.js";
import { Panel } from "./panel.js";

const MOST_FUNCTIONS = 50;
const MOST_LINES = 10;

const percent = new Intl.NumberFormat("en", { style: "percent", maximumFractionDigits: 1 });

/** Where the steps went: by function and line here, and as heat in the editor's gutter. */
export class ProfilePanel extends Panel {
  static override styles = [
    Panel.styles,
    css`
      :is(td, th):nth-last-child(-n + 2) {
        padding-right: 6px;
        text-align: right;
        white-space: nowrap;
      }
      td:last-child {
        min-width: 5em;
        background: linear-gradient(light-dark(#f8c49c, #7a3f1b) 0 0) right / calc(var(--share) * 100%) 65% no-repeat;
      }
      td:first-child {
        width: 100%;
        max-width: 0;
        padding: 2px 8px 2px 0;
      }
      .line {
        display: flex;
        align-items: center;
        margin-left: -6px;
      }
      .line code {
        overflow: hidden;
        text-overflow: ellipsis;
        white-space: nowrap;
      }
    `,
  ];

  readonly #profile = new View(this, "profile");
  static readonly #noHeat = [];

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.editor().heat = undefined;
  }

  #line(line: number): TemplateResult {
    return html`<span class="line"
      >${this.lineButton(line)}<code>${this.editor().lineText(line).trim().slice(0, 80)}</code></span
    >`;
  }

  protected override content(): TemplateResult {
    const { snapshot, running } = this.session;
    const profile = this.#profile.ask();
    if (this.isConnected) this.editor().heat = profile?.lines ?? ProfilePanel.#noHeat;
    if (!snapshot) return this.waiting();
    if (!profile)
      return html`<p class="note">${running ? "The counts come when it pauses." : "Counting was stopped."}</p>`;
    if (profile.steps === 0) return html`<p class="note">Run or step the program to see how often each line runs.</p>`;
    const row = (name: TemplateResult, steps: number): TemplateResult =>
      html`<tr>
        <td>${name}</td>
        <td>${number(steps)}</td>
        <td .style=${`--share: ${steps / profile.steps}`}>${percent.format(steps / profile.steps)}</td>
      </tr>`;
    const hottest = profile.lines.toSorted((a, b) => b.count - a.count).slice(0, MOST_LINES);
    return html`<p class="note">Exact counts for the ${count(profile.steps, "step")} so far.</p>
      ${table(
        "Function",
        profile.functions
          .toSorted((a, b) => b.steps - a.steps)
          .slice(0, MOST_FUNCTIONS)
          .map(({ name, steps }) => row(html`<code>${name}</code>`, steps)),
      )}
      ${table(
        "Hottest lines",
        hottest.map(({ line, count }) => row(this.#line(line), count)),
      )}`;
  }
}

function table(subject: string, rows: TemplateResult[]): TemplateResult {
  return html`<table>
    <thead>
      <tr>
        <th>${subject}</th>
        <th>Steps</th>
        <th>Part</th>
      </tr>
    </thead>
    <tbody>
      ${rows}
    </tbody>
  </table>`;
}

define("cairn-profile", ProfilePanel);
