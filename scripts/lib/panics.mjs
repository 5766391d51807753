// In the engine a panic is a bare trap: its message and its place in the source are worked out, and then shown to no
// one. Stable Rust cannot leave that work out, so it is blanked here, in place, for wasm-opt to sweep away.

const SECTION = { custom: 0, code: 10 };
const FUNCTION_NAMES = 1;
const OPCODE = { unreachable: 0x00, end: 0x0b };

/** The standard library's functions that serve only panics. One that is missed here only costs bytes. */
const PANICKING = [
  /^core::panicking::/,
  /^core::cell::panic_already_/,
  /^core::(option|result)::(unwrap|expect)_failed$/,
  /^core::(slice|str)::.*(_fail|::panic_on_ord_violation)$/,
  /^<?alloc::.*::(assert_failed|capacity_overflow|handle_error|handle_alloc_error)$/,
  // Only a panic's message would show a value in these ways.
  /^<char>::escape_debug_ext$/,
  /^<core::fmt::(builders::|Formatter>::debug_)/,
  /^<.*Error as core::fmt::Debug>::fmt$/,
];

class Reader {
  constructor(bytes) {
    this.rest = bytes;
  }

  take(count) {
    const taken = this.rest.subarray(0, count);
    this.rest = this.rest.subarray(count);
    return taken;
  }

  /** In LEB128, and not negative. */
  number() {
    const digits = this.take(this.rest.findIndex((byte) => byte < 0x80) + 1);
    return digits.reduceRight((high, low) => high * 0x80 + (low & 0x7f), 0);
  }

  sized() {
    return this.take(this.number());
  }

  list(readItem) {
    return Array.from({ length: this.number() }, () => readItem(this));
  }

  /** The contents of the remaining sections, or subsections, that have this id. */
  sections(id) {
    const found = [];
    while (this.rest.length > 0) {
      const [own, content] = [this.number(), this.sized()];
      if (own === id) found.push(new Reader(content));
    }
    return found;
  }
}

function sectionsOf(wasm, id) {
  return new Reader(wasm.subarray("\0asm".length + 4)).sections(id);
}

/** Changes `wasm`, a Buffer with a module that still has its functions' names. Every check stays, and still traps. */
export function blankPanics(wasm) {
  const imported = WebAssembly.Module.imports(new WebAssembly.Module(wasm)).filter(({ kind }) => kind === "function");
  const bodies = sectionsOf(wasm, SECTION.code)[0].list((code) => code.sized());
  const names = sectionsOf(wasm, SECTION.custom).find((section) => section.sized().toString() === "name");
  for (const [index, name] of names?.sections(FUNCTION_NAMES)[0].list((it) => [it.number(), it.sized()]) ?? []) {
    const path = name.toString().replace(/\[\w+\]|::h[0-9a-f]{16}$/g, "");
    if (!PANICKING.some((pattern) => pattern.test(path))) continue;
    const body = bodies[index - imported.length];
    // The first zero says that the function has no locals.
    body.fill(OPCODE.unreachable).fill(OPCODE.end, body.length - 1);
  }
  return wasm;
}
