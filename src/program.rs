//! What both dialects lower to: decoded instructions, constants and a source map.

use std::ops::Range;

use crate::isa::Op;

/// One of the two ways to write a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// Six-bit opcodes with a folded integer; labels and numbered functions.
    Compact,
    /// Tagged operands; classes, named variables and functions as values.
    Object,
}

/// A program that is ready to run. It is always made by decoding bytes.
#[derive(Clone, Debug)]
pub struct Program {
    pub(crate) dialect: Dialect,
    /// Every function's instructions. Each function is contiguous and ends in [`Op::End`].
    pub(crate) code: Vec<Instruction>,
    /// Where each entry of `code` was written; `End` has its function's closing line.
    pub(crate) places: Vec<Place>,
    /// The top level comes first, so the compact dialect's function n is `functions[n + 1]`.
    pub(crate) functions: Vec<Function>,
    /// Compact: the string constants. Object: the distinct names that operands use.
    pub(crate) strings: Vec<String>,
    /// Compact: the number constants.
    pub(crate) numbers: Vec<Number>,
    /// Object: the operands of `loado`.
    pub(crate) literals: Vec<Literal>,
    /// Compact: the globals that the source names, by number.
    pub(crate) global_names: Vec<(u16, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction {
    pub op: Op,
    pub operand: Operand,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    None,
    /// Compact: the integer that is pushed before the operation runs.
    Folded(i32),
    /// Object: an index into [`Program::strings`].
    Name(u32),
    /// Object: the argument count of `call`, saturated.
    Count(u32),
    /// Object: an index into [`Program::literals`].
    Literal(u32),
}

#[derive(Clone, Debug, Default)]
pub struct Function {
    /// The name in the source. A function literal takes that of the `save`, `saveg` or `savel` after it.
    pub name: Option<String>,
    /// Its instructions in [`Program::code`]; `code[range.end]` is its [`Op::End`].
    pub range: Range<u32>,
    /// Compact: how many values a call takes.
    pub parameter_count: u32,
    /// Compact: the parameters' names, if the source is known.
    pub parameter_names: Vec<String>,
    /// Compact: the locals that the source names, by number.
    pub local_names: Vec<(u16, String)>,
    /// Compact: each label's index in [`Program::code`], from `range.start` to `range.end` inclusive.
    pub labels: Vec<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Int(i64),
    Float(f64),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    Null,
    Number(Number),
    String(String),
    Class,
    List(Vec<Literal>),
    /// The pairs as written, repeated keys included.
    Dict(Vec<(Literal, Literal)>),
    /// An index into [`Program::functions`].
    Function(u32),
}

/// A position in the source, or in the disassembly where there is no source. Both count from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    /// The line.
    pub line: u32,
    /// The column, in code points.
    pub column: u32,
}
