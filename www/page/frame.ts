import { css, html, nothing, type TemplateResult } from "lit";
import { ExternalLink } from "lucide";
import { handleShortcut } from "../components/actions.js";
import "../components/controls.js";
import "../components/editor.js";
import { messageOf } from "../components/format.js";
import { icon } from "../components/icon.js";
import "../components/input.js";
import "../components/output.js";
import { define, SessionElement } from "../components/session-element.js";
import "../components/stack.js";
import "../components/status.js";
import { base } from "../components/theme.js";
import type { Engine } from "../engine/engine.js";
import { Session } from "../engine/session.js";
import { applyTheme } from "./preferences.js";
import { playgroundAddress } from "./snippets.js";

/** The page inside an iframe (`?embed#LINK`): one program, with no menus. It reads and stores no drafts. */
export class Frame extends SessionElement {
  static override properties = { problem: { state: true } };
  declare problem: string | undefined;

  static override styles = [
    base,
    css`
      main {
        display: grid;
        grid-template:
          "controls controls" auto
          "editor stack" minmax(0, 3fr)
          "editor output" minmax(0, 1.4fr)
          "status status" auto / minmax(0, 3fr) minmax(0, 2fr);
        gap: 1px;
        height: 100dvh;
        background: var(--_line);
      }
      main > * {
        background: var(--_surface);
      }
      .controls {
        grid-area: controls;
        padding: 8px;
      }
      cairn-controls {
        flex: 1 1 280px;
      }
      cairn-editor {
        grid-area: editor;
      }
      cairn-stack {
        grid-area: stack;
      }
      cairn-output {
        grid-area: output;
      }
      .status {
        grid-area: status;
      }
      cairn-status {
        min-height: 60px;
      }
      @media (max-width: 560px) {
        main {
          grid-template:
            "controls" auto "editor" minmax(110px, 3fr) "status" auto "stack" minmax(130px, 2fr)
            "output" minmax(70px, 1fr) / minmax(0, 1fr);
        }
      }
    `,
  ];

  constructor(engine: Engine) {
    super();
    this.session = new Session(engine, { source: "" });
    applyTheme(new URLSearchParams(location.search).get("theme"));
    addEventListener("keydown", (event) => handleShortcut(event, this.session), { capture: true });
    addEventListener("hashchange", () => void this.#openLink());
    void this.#openLink();
  }

  protected override render(): TemplateResult {
    const { session } = this;
    return html`<main>
      <h1 class="unseen">Cairn</h1>
      <div class="controls row">
        <cairn-controls .session=${session}></cairn-controls>
        <button class="quiet" @click=${this.#openInPlayground}>${icon(ExternalLink)}Open in playground</button>
        ${this.problem ? html`<p class="problem" role="alert">${this.problem}</p>` : nothing}
      </div>
      <cairn-editor .session=${session}></cairn-editor>
      <cairn-stack .session=${session}></cairn-stack>
      <cairn-output .session=${session}></cairn-output>
      <div class="status">
        <cairn-input
          .session=${session}
          ?hidden=${!session.frame?.input && session.document.input === undefined}
        ></cairn-input>
        <cairn-status .session=${session}></cairn-status>
      </div>
    </main>`;
  }

  async #openLink(): Promise<void> {
    await this.#attempt(async () => this.session.load(await this.session.engine.call("decodeLink", location.hash)));
  }

  readonly #openInPlayground = (): Promise<void> =>
    this.#attempt(async () => void open(`${playgroundAddress()}#${await this.session.link()}`, "_blank", "noopener"));

  async #attempt(work: () => Promise<void>): Promise<void> {
    this.problem = await work().then(() => undefined, messageOf);
  }
}

define("cairn-frame", Frame);
