//! The compact dialect: one byte `wwffffff` for each instruction, then a folded integer of 0, 1, 2 or 4 bytes.

mod decode;
mod disassemble;
mod encode;
mod explain;
mod parse;
mod resolve;
mod symbols;

pub(crate) use decode::{decode_raw, decode_tables};
pub(crate) use disassemble::{disassemble, write_instruction};
pub(crate) use encode::{assemble, write_empty_tables};
pub(crate) use explain::explain;

/// How many bytes follow, for each value of the two width bits.
const FOLDED_BYTES: [usize; 4] = [0, 1, 2, 4];
const OPCODE_BITS: u32 = 6;
const OPCODE_MASK: u8 = (1 << OPCODE_BITS) - 1;

/// What a bytecode file puts before a number constant's eight bytes.
const INT_CONSTANT: u8 = 0;
const FLOAT_CONSTANT: u8 = 1;
