import { html, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import { createElement, type IconNode } from "lucide";

/** A decorative icon; the text beside it, or the button's label, carries the meaning. */
export function icon(shape: IconNode): TemplateResult {
  return html`${guard([shape], () => createElement(shape, { class: "icon", "aria-hidden": "true" }))}`;
}
