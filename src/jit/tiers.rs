//! When to interpret, when to observe, and when to compile. Costs are in interpreted steps.

use super::context::Context;
use super::emit::Environment;
use super::exit::Cause;
use super::feedback::Feedback;
use super::instance::Instance;
use super::module::compile;
use super::run::Linked;
use super::warm_up::{LAP_STEPS, WarmUp};
use crate::vm::code::Code;
use crate::vm::fused::Fused;
use crate::vm::probes::Probes;
use crate::vm::{Core, Jit, Stretch};

/// What these cost: an observed step, a trip into compiled code and back, and each call that is
/// rebuilt on the way back, with the steps that it is then trusted for.
const OBSERVING: i32 = 10;
const ENTERING: i32 = 40;
const UNWINDING: i32 = 50;
/// About the steps that a rebuilt call takes to reach an entry or its end.
const TRUSTED_PER_CALL: u32 = 12;
/// What may be spent on those without compiled code repaying it, before a rest.
const CREDIT: i32 = 2500 * OBSERVING;
/// The steps that the fused interpreter then takes undisturbed; it doubles while nothing helps.
const SHORTEST_REST: u32 = 4000;
const LONGEST_REST: u32 = 4_000_000;
/// What compiling again costs, at least and for each byte of the module.
const COMPILING: u64 = 20_000;
const COMPILING_PER_BYTE: u64 = 8;
/// A browser optimises a module in the background, and a running call only gets the better code by
/// leaving and entering again. So stays in a new module are short, and then lengthen.
const SHORTEST_STAY: u32 = 200_000;

/// Returns through more of the machine's frames than this may be why entering does not pay.
const COSTLY_DEPTH: usize = 64;

/// Under force, native calls go no deeper than this, so that short tests reach what lies beyond.
const FORCED_NATIVE_SLOTS: u32 = 40;

pub struct Tiers {
    forced: bool,
    warm_up: Option<WarmUp>,
    feedback: Feedback,
    context: Option<Box<Context>>,
    linked: Option<Linked>,
    /// The breakpoints and profiling that the module has built in.
    probes: (Vec<bool>, bool),
    /// Steps left of the present rest; `None` for good once compiling is off or has failed.
    resting: Option<u32>,
    rest: u32,
    credit: i32,
    /// What has been lost outside compiled code, and how much makes compiling again worthwhile.
    waste: u64,
    tolerance: u64,
    compilations: u32,
    stay: u32,
    /// Steps that need no observing, since compiled code left them only for want of fuel.
    trusted: u32,
}

impl Tiers {
    pub fn new(jit: Jit) -> Self {
        Self {
            forced: jit == Jit::Forced,
            warm_up: (jit == Jit::On).then(WarmUp::default),
            feedback: Feedback::default(),
            context: None,
            linked: None,
            probes: Default::default(),
            resting: (jit != Jit::Off).then_some(if jit == Jit::On { LAP_STEPS } else { 0 }),
            rest: SHORTEST_REST,
            credit: CREDIT,
            waste: 0,
            tolerance: CREDIT as u64,
            compilations: 0,
            stay: SHORTEST_STAY,
            trusted: 0,
        }
    }

    /// Compiled code that stops at a breakpoint that is gone is only slow, so it is kept for now.
    pub fn probes_changed(&mut self, probes: &Probes) {
        let (built_in, profiling) = &self.probes;
        let is_new = |(pc, &set): (usize, &bool)| set && built_in.get(pc) != Some(&true);
        if *profiling != probes.profiling() || probes.breakpoints.iter().enumerate().any(is_new) {
            self.linked = None;
        }
        self.feedback.changed = true;
        self.compilations = 0;
    }

    /// Runs some of the stretch, or none to have the machine take one step.
    #[inline]
    pub fn run(&mut self, core: &mut Core<'_>, fused: &mut Fused, stretch: Stretch) {
        let slack = self.linked.as_ref().map_or(0, |linked| linked.compiled.slack);
        match &mut self.resting {
            Some(0) if stretch.steps > slack => self.observe_or_enter(core, stretch),
            Some(resting @ 1..) => {
                let before = core.state.steps;
                let soft_steps = stretch.soft_steps.min(*resting);
                fused.run(core, Stretch { soft_steps, ..stretch });
                let steps = (core.state.steps - before).max(1);
                *resting = resting.saturating_sub(steps as u32);
                match &mut self.warm_up {
                    None => self.waste += steps,
                    Some(_) if *resting > 0 => {}
                    Some(warm_up) => match warm_up.finish_lap() {
                        true => self.warm_up = None,
                        false => *resting = LAP_STEPS,
                    },
                }
            }
            _ => fused.run(core, stretch),
        }
    }

    fn observe_or_enter(&mut self, core: &mut Core<'_>, stretch: Stretch) {
        let before = core.state.steps;
        self.enter(core, stretch);
        if core.state.steps == before {
            match self.trusted.checked_sub(1) {
                Some(left) => self.trusted = left,
                None => {
                    self.feedback.observe(core.code, core.state);
                    self.spend(OBSERVING);
                }
            }
        }
        if self.feedback.changed && (self.waste >= self.tolerance || self.is_forced_now()) {
            self.compile(core.code, core.probes, core.state.scopes[0].class);
            // Under force, the instruction that was just observed runs compiled if it can.
            if self.forced && core.state.steps == before && self.linked.is_some() {
                self.observe_or_enter(core, stretch);
            }
        } else if self.credit < 0 && !self.forced {
            if !self.feedback.changed && core.state.callers.len() > COSTLY_DEPTH {
                self.feedback.went_deep(&core.state.callers, COSTLY_DEPTH);
            }
            (self.resting, self.credit) = (Some(self.rest), CREDIT / 4);
            self.rest = LONGEST_REST.min(2 * self.rest);
        }
    }

    /// Runs compiled code, if it has an entry here, and learns from how that ends.
    fn enter(&mut self, core: &mut Core<'_>, stretch: Stretch) {
        let (Some(linked), Some(context)) = (&self.linked, &mut self.context) else { return };
        let entry = linked.entry(&self.feedback, core.state);
        let Some(entry) = entry.filter(|_| stretch.steps > linked.compiled.slack) else { return };
        let before = core.state.steps;
        let stretch = Stretch { soft_steps: stretch.soft_steps.min(self.stay), ..stretch };
        let cause = linked.run(entry, context, core, stretch);

        let (records, state) = (&context.records, &*core.state);
        if let Some(innermost) = records.first() {
            if cause == Some(Cause::Bail) {
                self.feedback.bailed(core.code, innermost.function, state.frame.pc);
            } else if cause == Some(Cause::DeepCallee) {
                records.iter().for_each(|record| self.feedback.deepen(record.function));
            }
            let slots = core.code.functions[state.frame.function as usize].slots;
            let native_depth = (linked.compiled.native_slots / slots) as usize;
            if state.callers.len() > native_depth {
                self.feedback.went_deep(&state.callers, native_depth);
            }
            let was_out_of_fuel = innermost.fuel < 0;
            self.trusted = u32::from(was_out_of_fuel) * TRUSTED_PER_CALL * records.len() as u32;
        }
        let steps = (state.steps - before) as u32;
        self.stay = (self.stay + steps / 16).min(1 << 26);
        self.credit = self.credit.saturating_add(steps as i32);
        let unwound = records.len() as i32;
        self.spend(ENTERING + UNWINDING * unwound);
        if steps > CREDIT as u32 && self.credit > CREDIT / 2 {
            self.rest = SHORTEST_REST;
        }
    }

    /// Under force the tolerance grows from nothing, so that code is compiled at every stage of
    /// knowing about it.
    fn is_forced_now(&self) -> bool {
        self.forced && self.waste >= u64::from(self.compilations).pow(2) * OBSERVING as u64
    }

    fn spend(&mut self, cost: i32) {
        self.credit = self.credit.saturating_sub(cost).clamp(-1, CREDIT);
        self.waste += cost as u64;
    }

    #[cold]
    fn compile(&mut self, code: &Code, probes: &Probes, root: u32) {
        let context = self.context.get_or_insert_with(|| Context::new(&code.program));
        let context = &raw mut **context as usize;
        let earlier = self.linked.take().map(|linked| linked.instance);
        let environment = Environment { code, feedback: &self.feedback, probes, context, root };
        let mut size = 0;
        self.linked = compile(&environment).and_then(|(bytes, mut compiled)| {
            if self.forced {
                compiled.native_slots = compiled.native_slots.min(FORCED_NATIVE_SLOTS);
            }
            size = bytes.len() as u64;
            // Feedback often changes no code, and the browser has optimised what it has.
            let same = earlier.filter(|instance| instance.bytes == bytes);
            Some(Linked { compiled, instance: same.or_else(|| Instance::new(bytes))? })
        });
        if self.linked.is_none() {
            self.resting = None;
        }
        self.feedback.compiled();
        self.probes = (probes.breakpoints.clone(), probes.profiling());
        self.compilations += 1;
        let backoff = 1 + u64::from(self.compilations).pow(2) / 16;
        self.tolerance = (COMPILING + COMPILING_PER_BYTE * size) * backoff;
        (self.waste, self.credit) = (0, CREDIT);
        (self.rest, self.stay) = (SHORTEST_REST, SHORTEST_STAY);
    }
}
