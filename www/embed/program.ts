import type { Opening } from "../engine/document.js";
import { dedent, textOf } from "./text.js";

/** What an embed is to open. With a `link` or `file`, the engine finds the source, and `source` only stands in. */
export interface Program extends Opening {
  link?: string;
  file?: Uint8Array;
  /** The author's program, if this one is where the reader left off when the element was taken out of the page. */
  original?: Opening;
}

/** The attributes that `programOf` reads. */
export const PROGRAM_ATTRIBUTES = ["src", "link", "start-step", "input", "breakpoints"];

function wholeNumber(attribute: string, text: string): number {
  if (/^\s*\d{1,15}\s*$/.test(text)) return Number(text);
  throw new Error(`The ${attribute} attribute takes whole numbers, not "${text}".`);
}

/** The program that an element's text and attributes describe, short of fetching its `src`. */
export function programOf(element: Element): Program {
  const [link, step, input, lines] = ["link", "start-step", "input", "breakpoints"].map(
    (name) => element.getAttribute(name) ?? undefined,
  );
  return {
    source: dedent(textOf(element)),
    ...(link && { link }),
    ...(step && { step: wholeNumber("start-step", step) }),
    ...(input !== undefined && { input }),
    ...(lines && { breakpoints: lines.match(/[^\s,]+/g)?.map((line) => wholeNumber("breakpoints", line)) }),
  };
}

export async function fetchProgram(src: string): Promise<Pick<Program, "source" | "file">> {
  const response = await fetch(src).catch(() => {
    throw new Error(`Could not fetch ${src}. Check the connection, the site's connect-src policy, and CORS.`);
  });
  if (!response.ok) throw new Error(`Could not fetch ${src}: the server answered ${response.status}.`);
  const file = new Uint8Array(await response.arrayBuffer());
  return { source: new TextDecoder().decode(file).trimEnd(), file };
}
