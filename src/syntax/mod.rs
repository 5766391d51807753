//! What the two dialects' assembly has in common: tokens, literals and diagnostics.

mod literal;

pub use literal::{parse_number, write_string_literal};
