//! From source to program, by way of the bytes.

use crate::program::{Dialect, Program};
use crate::syntax::{Diagnostic, Parser, detect_dialect};
use crate::{compact, object};

/// Assembles a source of either dialect.
///
/// # Errors
///
/// All of the source's errors, in order.
///
/// ```
/// let program = cairn_vm::assemble("push 2\nadd 3").unwrap();
/// assert_eq!(program.raw_code(), [0x40, 0x02, 0x51, 0x03]);
///
/// let errors = cairn_vm::assemble("push 2\npritn").unwrap_err();
/// assert_eq!(errors[0].message, "unknown instruction `pritn`; did you mean `print`?");
/// ```
pub fn assemble(source: &str) -> Result<Program, Vec<Diagnostic>> {
    Diagnostic::check_size("source", source.len()).map_err(|error| vec![error])?;
    let dialect = detect_dialect(source);
    let parser = Parser::new(source, dialect);
    match dialect {
        Dialect::Compact => compact::assemble(parser),
        Dialect::Object => object::assemble(parser),
    }
}
