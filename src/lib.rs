//! Cairn: a stack virtual machine with two dialects.

pub mod analysis;
mod assemble;
pub mod bytecode;
mod compact;
pub mod debug;
pub mod editor;
pub mod error;
pub mod expect;
pub mod isa;
pub mod link;
mod object;
pub mod program;
pub mod report;
mod runtime;
pub mod syntax;
pub mod text;
mod trace;
mod vm;
#[cfg(target_arch = "wasm32")]
mod wasm;

pub use assemble::assemble;
pub use link::{Breakpoint, Link, LinkError};
pub use program::{Dialect, Place, Program};
pub use syntax::{Diagnostic, MAX_SOURCE_BYTES, Severity};
pub use text::{NotText, decode as decode_text};
pub use vm::{Budget, CallSite, Jit, Limits, Machine, Options, RunError, Status, Stop};
