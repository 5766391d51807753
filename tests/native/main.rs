//! The integration tests, in one binary so that they link once.

mod assembler;
mod bytecode;
mod editor;
mod links;
