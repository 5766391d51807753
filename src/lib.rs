//! Cairn: a stack virtual machine with two dialects.

pub mod error;
pub mod isa;
pub mod program;
