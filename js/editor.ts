// What an editor asks about a source, which need not assemble. Offsets are in UTF-16 units.

import type { Analysis, Completions, Definition, Hover, Mismatch, ReferenceEntry } from "#wasm";
import { MAX_UINT32, draft, fields, lineNumber, text, whole } from "./arguments.js";
import { engine } from "./engine.js";
import { type VmOptions, checkOptions } from "./options.js";

const position = (offset: unknown): number => whole("an offset", offset, MAX_UINT32);

/** The errors or warnings, the stack depth after each line, and each function's effect. */
export function analyze(source: string): Analysis {
  return engine().analyze(draft("source", source));
}

/** Runs a source and holds it to its `; expect` comments. The answer is empty if it passes. */
export function checkExpectations(source: string, options: VmOptions = {}): Mismatch[] {
  return engine().checkExpectations(text("source", source), checkOptions(options));
}

/** The names of the kinds that `highlight` gives by number. */
export function tokenKinds(): string[] {
  return engine().tokenKinds();
}

/** The tokens that touch a range, or all of them, as triples of start, end and kind. */
export function highlight(source: string, range: { from?: number; to?: number } = {}): Uint32Array {
  const { from = 0, to = MAX_UINT32 } = fields("the range", range, ["from", "to"]);
  return engine().highlight(draft("source", source), position(from), position(to));
}

/** The mnemonics, builtins or names that could be written at an offset. */
export function complete(source: string, offset: number): Completions | undefined {
  return engine().complete(draft("source", source), position(offset));
}

/** What the word at an offset is, with its stack effect and bytes. */
export function hover(source: string, offset: number): Hover | undefined {
  return engine().hover(draft("source", source), position(offset));
}

/** Where the name at an offset is defined. */
export function definition(source: string, offset: number): Definition | undefined {
  return engine().definition(draft("source", source), position(offset));
}

/** How many spaces a line should start with. */
export function indentation(source: string, line: number): number {
  return engine().indentation(draft("source", source), lineNumber(line));
}

/** Every instruction and library function of both dialects, each with an example. */
export function reference(): ReferenceEntry[] {
  return engine().reference();
}
