//! Breakpoints and watches. The machine only traps at instructions; whether a trap is a stop is decided here.
//!
//! Whether a step is a stop never depends on how it was reached, so going backwards meets the same ones.

use std::ops::Range;

use serde::Serialize;

use super::condition::Condition;
use super::goal::Reason;
use super::watch::{PendingChange, Watch, WatchChange};
use crate::link::Breakpoint;
use crate::program::Program;
use crate::vm::Machine;

/// Each one costs a look through the program, and a link can bring any number.
const MOST_STOPS: usize = 500;

/// What became of a breakpoint or a watch.
#[derive(Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct StopState {
    /// Where a breakpoint took hold: the first line with code, from the one asked for on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    /// Why it is inactive.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

/// Sets as many of those wanted as there may be.
fn set_each<T>(wanted: &[T], mut set: impl FnMut(&T) -> StopState) -> Vec<StopState> {
    let refused =
        || StopState { line: None, error: Some(format!("only the first {MOST_STOPS} are set")) };
    wanted
        .iter()
        .enumerate()
        .map(|(index, each)| if index < MOST_STOPS { set(each) } else { refused() })
        .collect()
}

pub(super) struct Hit {
    pub reason: Reason,
    pub watch: Option<WatchChange>,
}

impl From<Reason> for Hit {
    fn from(reason: Reason) -> Self {
        Self { reason, watch: None }
    }
}

struct Placed {
    pc: u32,
    condition: Option<Condition>,
    /// How many more arrivals it has to count, the one that stops included.
    hits_left: u32,
    /// The step of that arrival, once it is known.
    active_from: u64,
}

impl Placed {
    fn is_met(&self, machine: &Machine) -> bool {
        self.pc == machine.pc()
            && self.condition.as_ref().is_none_or(|condition| condition.holds(machine))
    }
}

#[derive(Default)]
pub(super) struct Stops {
    breakpoints: Vec<Placed>,
    watches: Vec<Watch>,
    /// Arrivals before this step have been counted.
    uncounted: u64,
    /// Once a watched variable has held a container, the instructions that change containers trap too.
    watching_containers: bool,
    /// The instructions to trap at, and the destination among them.
    traps: Option<(Vec<u32>, Option<u32>)>,
    /// For each line, the first instruction on or after it.
    line_starts: Vec<u32>,
}

impl Stops {
    pub fn is_empty(&self) -> bool {
        self.breakpoints.is_empty() && self.watches.is_empty()
    }

    pub fn locate(&mut self, program: &Program, line: u32) -> Result<u32, String> {
        if self.line_starts.is_empty() {
            self.line_starts = line_starts(program);
        }
        let start = self.line_starts.get(line as usize).copied();
        start.ok_or_else(|| format!("there is no instruction on or after line {line}"))
    }

    pub fn set_breakpoints(&mut self, program: &Program, wanted: &[Breakpoint]) -> Vec<StopState> {
        (self.breakpoints, self.uncounted, self.traps) = (Vec::new(), 0, None);
        let place = |breakpoint: &Breakpoint| {
            let pc = match self.locate(program, breakpoint.line) {
                Ok(pc) => pc,
                Err(error) => return StopState { line: None, error: Some(error) },
            };
            let text = breakpoint.condition.as_deref().filter(|text| !text.trim().is_empty());
            let condition = text.map(|text| {
                let function =
                    program.functions.partition_point(|function| function.range.end < pc);
                Condition::parse(text, program, function as u32)
            });
            let error = condition.transpose().map(|condition| {
                let hits_left = breakpoint.hit_count.filter(|&count| count > 1).unwrap_or(0);
                self.breakpoints.push(Placed { pc, condition, hits_left, active_from: 0 });
            });
            StopState { line: Some(program.places[pc as usize].line), error: error.err() }
        };
        set_each(wanted, place)
    }

    pub fn set_watches(&mut self, program: &Program, names: &[String]) -> Vec<StopState> {
        (self.watches, self.watching_containers, self.traps) = (Vec::new(), false, None);
        let add = |name: &String| {
            let error = Watch::new(program, name).map(|watch| self.watches.push(watch)).err();
            StopState { line: None, error }
        };
        set_each(names, add)
    }

    pub fn traps(&mut self, machine: &Machine, destination: Option<u32>) -> &[u32] {
        if !self.watching_containers
            && self.watches.iter().any(|watch| watch.holds_container(machine))
        {
            (self.watching_containers, self.traps) = (true, None);
        }
        self.traps.take_if(|(_, earlier)| *earlier != destination);
        let find = || {
            let (program, in_place) = (machine.program(), self.watching_containers);
            let mut traps: Vec<u32> = self.breakpoints.iter().map(|placed| placed.pc).collect();
            traps.extend(destination);
            for (index, function) in (0..).zip(&program.functions) {
                traps.extend(function.range.clone().filter(|&pc| {
                    self.watches.iter().any(|watch| {
                        watch.may_change_at(index, program.code[pc as usize], in_place)
                    })
                }));
            }
            (traps, destination)
        };
        &self.traps.get_or_insert_with(find).0
    }

    /// The step to count from, if hits before this one are still to be counted.
    pub fn uncounted_before(&self, step: u64) -> Option<u64> {
        let counting = self.breakpoints.iter().any(|breakpoint| breakpoint.hits_left > 0);
        (counting && self.uncounted < step).then_some(self.uncounted)
    }

    pub fn count_arrival(&mut self, machine: &Machine) {
        if machine.steps() != self.uncounted {
            return;
        }
        self.uncounted += 1;
        for breakpoint in &mut self.breakpoints {
            if breakpoint.hits_left > 0 && breakpoint.is_met(machine) {
                breakpoint.hits_left -= 1;
                breakpoint.active_from = machine.steps();
            }
        }
    }

    /// Notes that the machine ran these steps without meeting a trap.
    pub fn pass(&mut self, steps: Range<u64>) {
        if steps.contains(&self.uncounted) {
            self.uncounted = steps.end;
        }
    }

    pub fn breaks(&self, machine: &Machine) -> bool {
        self.breakpoints.iter().any(|breakpoint| {
            breakpoint.hits_left == 0
                && breakpoint.active_from <= machine.steps()
                && breakpoint.is_met(machine)
        })
    }

    /// The change to a watched variable that the next instruction is about to make.
    pub fn pending_change(&self, machine: &Machine) -> Option<PendingChange> {
        self.watches.iter().find_map(|watch| watch.pending_change(machine))
    }
}

fn line_starts(program: &Program) -> Vec<u32> {
    let mut starts: Vec<Option<u32>> = Vec::new();
    for pc in program.functions.iter().flat_map(|function| function.range.clone()) {
        let line = program.places[pc as usize].line as usize;
        starts.resize(starts.len().max(line + 1), None);
        starts[line].get_or_insert(pc);
    }
    let mut next = 0;
    let mut starts: Vec<u32> = starts
        .into_iter()
        .rev()
        .map(|start| {
            next = start.unwrap_or(next);
            next
        })
        .collect();
    starts.reverse();
    starts
}
