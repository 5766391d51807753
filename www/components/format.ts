import { html, type TemplateResult } from "lit";

const grouped = new Intl.NumberFormat("en");

export function number(value: number): string {
  return grouped.format(value);
}

/** "1 step", "2,000 steps". */
export function count(value: number, noun: string): string {
  return `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** A quoted string, which is the program's own text, or else code between backticks. */
const QUOTED_OR_CODE = /("(?:[^"\\]|\\.)*"?|`[^`]+`)/;

/** The engine's text, in which backticks mark code. */
export function prose(text: string): (string | TemplateResult)[] {
  return text
    .split(QUOTED_OR_CODE)
    .map((part, i) => (i % 2 === 1 && part.startsWith("`") ? html`<code>${part.slice(1, -1)}</code>` : part));
}
