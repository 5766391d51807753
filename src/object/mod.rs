//! The object dialect: an opcode byte for each instruction, then for some a tagged operand.

mod assemble;
mod decode;
mod disassemble;
mod explain;
mod operand;

pub(crate) use assemble::assemble;
pub(crate) use decode::decode;
pub(crate) use disassemble::{disassemble, write_instruction};
pub(crate) use explain::explain;

/// How deep lists and dicts nest, counted through function literals.
const MAX_LITERAL_DEPTH: u32 = 100;
const LITERALS_TOO_DEEP: &str =
    "lists and dicts nest past the fixed limit of 100; build deeper data with `add`";

/// How deep function literals nest. Each level doubles the bytes.
const MAX_FUNCTION_DEPTH: u32 = 8;
const FUNCTIONS_TOO_DEEP: &str = "function literals nest past the fixed limit of 8; save the inner ones as attributes further out";

const BAD_KEY: &str = "a dict literal's key is null, a string, or a number other than NaN";
