import { LitElement, type PropertyDeclarations, type PropertyValues, type ReactiveController } from "lit";
import type { Session, Subscription } from "../engine/session.js";
import type { Query, ViewAnswer, ViewArguments, ViewName } from "../worker/views.js";

/** An element that draws a session, and draws again whenever it changes. */
export class SessionElement extends LitElement {
  static override properties: PropertyDeclarations = { session: { attribute: false } };
  declare session: Session;

  #listening: AbortController | undefined;

  override connectedCallback(): void {
    super.connectedCallback();
    if (this.hasUpdated) this.#listen();
    this.requestUpdate();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#listening?.abort();
  }

  protected override shouldUpdate(): boolean {
    return (this.session as Session | undefined) !== undefined;
  }

  protected override update(changed: PropertyValues): void {
    if (changed.has("session") || !this.hasUpdated) this.#listen();
    super.update(changed);
  }

  #listen(): void {
    this.#listening?.abort();
    this.#listening = new AbortController();
    const redraw = (): void => {
      this.requestUpdate();
    };
    this.session.addEventListener("change", redraw, { signal: this.#listening.signal });
  }
}

/** Keeps one question standing while its element is on the page. */
export class View<Name extends ViewName> implements ReactiveController, Subscription {
  query: Query | undefined;
  readonly #host: SessionElement;
  readonly #name: Name;
  #answer: ViewAnswer<Name> | undefined;

  constructor(host: SessionElement, name: Name) {
    this.#host = host;
    this.#name = name;
    host.addController(this);
  }

  /** The latest answer. There is none while the session has no state to ask about. */
  ask(...args: ViewArguments<Name>): ViewAnswer<Name> | undefined {
    const { session } = this.#host;
    if (this.#host.isConnected && JSON.stringify(args) !== JSON.stringify(this.query?.args)) {
      this.query = { name: this.#name, args };
      session.subscriptions.add(this);
      session.refresh();
    }
    return session.snapshot && this.#answer;
  }

  receive(query: Query, answer: unknown): void {
    if (query === this.query) this.#answer = answer as ViewAnswer<Name> | undefined;
  }

  hostDisconnected(): void {
    if (this.query) this.#host.session.subscriptions.delete(this);
    this.query = this.#answer = undefined;
  }
}

/** A page may load the components twice, as two copies of the embed would. */
export function define(name: string, element: CustomElementConstructor): void {
  if (!customElements.get(name)) customElements.define(name, element);
}
