//! Cairn: a stack virtual machine with two dialects.

pub mod error;
pub mod isa;
pub mod link;
pub mod program;
pub mod text;

pub use link::{Breakpoint, Link, LinkError};
pub use text::{NotText, decode as decode_text};
pub mod syntax;
