//! A run-time error, with its place and the calls that led there.

use std::fmt;

use super::state::State;
use crate::error::ErrorKind;
use crate::program::{Place, Program};

/// Of a deep recursion, so many of the innermost calls and as many of the outermost are listed.
const CALLS_AT_EACH_END: usize = 10;

/// The error that a run ended in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RunError {
    /// Its kind.
    pub kind: ErrorKind,
    /// What was wanted and what was found.
    pub message: String,
    /// The instruction that failed.
    pub place: Place,
    /// The calls that led there, innermost first.
    pub calls: Vec<CallSite>,
    /// How many calls are left out of the middle of `calls`.
    pub omitted_calls: usize,
}

/// A call that has not returned.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CallSite {
    /// The function that was called.
    pub name: String,
    /// The instruction that called it.
    pub place: Place,
}

impl RunError {
    pub(super) fn new(kind: ErrorKind, message: String, program: &Program, state: &State) -> Self {
        let depth = state.callers.len();
        let omitted_calls = depth.saturating_sub(2 * CALLS_AT_EACH_END);
        let outer = 0..depth.min(CALLS_AT_EACH_END);
        let calls = outer.clone().chain(outer.end + omitted_calls..depth).rev().map(|index| {
            let callee = state.callers.get(index + 1).unwrap_or(&state.frame);
            let place = program.places[state.callers[index].pc as usize - 1];
            CallSite { name: function_name(program, callee.function), place }
        });
        let place = program.places[state.frame.pc as usize];
        Self { kind, message, place, calls: calls.collect(), omitted_calls }
    }
}

/// What to call a function other than the top level.
pub fn function_name(program: &Program, function: u32) -> String {
    let name = program.functions[function as usize].name.clone();
    name.unwrap_or_else(|| format!("function {}", function.saturating_sub(1)))
}

impl fmt::Display for RunError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Place { line, column } = self.place;
        write!(formatter, "{} error at {line}:{column}: {}", self.kind.name(), self.message)
    }
}

impl std::error::Error for RunError {}
