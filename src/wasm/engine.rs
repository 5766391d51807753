//! The library again, as WebAssembly alone. Cargo leaves out link-time optimisation for a target that is also
//! an rlib, and that optimisation takes a tenth off the download.

pub use cairn_vm::*;
