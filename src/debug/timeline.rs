//! A machine that can be moved to any step of its run.

use std::rc::Rc;

use super::history::History;
use super::pace::Recording;
use super::plot::{Plot, Sampler};
use crate::program::Program;
use crate::vm::{Budget, Jit, Machine, Options, Status};

/// Stopping for a sample leaves compiled code, so the first samples are this far apart.
const FIRST_STRIDE: u64 = 8192;
/// A run of no more work than this is plotted by running it again, with samples as close as are wanted.
const SHORT_RUN_WORK: u64 = 1 << 20;
/// A seek leaves a bookmark this many steps short of its target, so that going back from there is quick.
const BOOKMARK_LEAD: u64 = 1024;
/// Up to this many steps, passing over traps is quicker than lifting them, which discards compiled code.
const SHORT_REPLAY: u64 = 2 * BOOKMARK_LEAD;

pub(super) struct Timeline {
    pub machine: Machine,

    options: Options,
    pub history: History,
    sampler: Sampler,
    /// Whether the run has been seen to end, which is then at the furthest step.
    pub complete: bool,
    /// The instructions that the machine stops before.
    traps: Vec<u32>,
}

fn machine_for(program: Rc<Program>, input: &str, options: Options) -> Machine {
    let mut machine = Machine::new(program, options);
    machine.feed_input(input);
    machine.close_input();
    machine
}

impl Timeline {
    pub fn new(program: Rc<Program>, input: &str, options: Options, recording: Recording) -> Self {
        let machine = machine_for(program, input, options);
        let (history, sampler) = (History::new(&machine, recording), Sampler::new(FIRST_STRIDE));
        let (complete, traps) = (false, Vec::new());
        Self { machine, options, history, sampler, complete, traps }
    }

    pub fn step(&self) -> u64 {
        self.machine.steps()
    }

    /// The step to seek in order to get here. A failed instruction is not counted, but has to be tried.
    pub fn position(&self) -> u64 {
        self.step() + u64::from(self.machine.status() == Status::Error)
    }

    pub fn has_ended(&self) -> bool {
        matches!(self.machine.status(), Status::Finished | Status::Error)
    }

    pub fn furthest(&self) -> u64 {
        self.sampler.furthest.step
    }

    pub fn history_bytes(&self) -> usize {
        self.history.bytes()
    }

    /// The step from which a seek to this one would replay.
    pub fn checkpoint_for(&self, step: u64) -> u64 {
        self.history.at_or_before(step).0
    }

    pub fn bookmark(&mut self) {
        if !self.has_ended() {
            self.history.bookmark(&self.machine);
        }
    }

    pub fn set_traps(&mut self, traps: &[u32]) {
        if self.traps != traps {
            traps.clone_into(&mut self.traps);
            self.machine.set_breakpoints(traps);
        }
    }

    /// Runs for at most so many steps, and takes the work done from `fuel`. It may pause earlier: at a trap,
    /// with fewer than `until_depth` calls left, or just to record.
    pub fn run(&mut self, steps: u64, until_depth: u32, fuel: &mut u64) {
        let (work_before, machine) = (self.machine.work(), &mut self.machine);
        // A budget of work is not exact, so compiled code can stop where it is quick to go on from.
        let work = (*fuel).clamp(1, self.sampler.due() - machine.steps());
        self.history.run(machine, Budget { steps, work, until_depth });
        *fuel = fuel.saturating_sub((machine.work() - work_before).max(1));
        self.sampler.observe(machine);
        self.complete |= self.has_ended();
    }

    /// Moves towards a step while the fuel lasts, and says whether it got there or to the run's end.
    pub fn seek(&mut self, target: u64, bookmarking: bool, fuel: &mut u64) -> bool {
        let (checkpoint, state) = self.history.at_or_before(target);
        let worth_a_copy = checkpoint > self.step() + state.bytes() as u64 / 8;
        if target < self.position() || worth_a_copy {
            self.machine.restore(state);
            *fuel = fuel.saturating_sub(state.bytes() as u64 / 8);
        }
        if target - self.step() > SHORT_REPLAY {
            self.set_traps(&[]);
        }
        let lead = if bookmarking { target.saturating_sub(BOOKMARK_LEAD) } else { 0 };
        while self.step() < target && !self.has_ended() {
            if *fuel == 0 {
                return false;
            }
            let stop = if self.step() < lead { lead } else { target };
            self.run(stop - self.step(), 0, fuel);
            if self.step() == lead {
                self.bookmark();
            }
        }
        true
    }

    pub fn plot(&self, points: usize) -> Plot {
        if self.sampler.furthest.work > SHORT_RUN_WORK {
            return self.sampler.plot(points);
        }
        let options = Options { jit: Jit::Off, collect_always: false, ..self.options };
        let Machine { code, console, .. } = &self.machine;
        let mut machine = machine_for(Rc::clone(&code.program), &console.input, options);
        let mut sampler = Sampler::new(self.furthest() / points.max(1) as u64);
        while machine.steps() < self.furthest() {
            let steps = sampler.due().min(self.furthest()) - machine.steps();
            machine.run(Budget::steps(steps));
            sampler.observe(&machine);
            if machine.status() != Status::Paused {
                break;
            }
        }
        sampler.plot(points)
    }
}
