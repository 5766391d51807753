//! The instruction set: the one table that every tool reads.

mod op;

pub use op::Op;
