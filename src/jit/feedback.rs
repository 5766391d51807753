//! What the interpreter saw: the guesses that compiled code is built on, and guards.

use super::types::{Seen, Type, type_of, widen};
use crate::isa::Op;
use crate::runtime::{Callable, Heap, Tag, Value};
use crate::vm::State;
use crate::vm::action::{Action, Linked, effect};
use crate::vm::code::Code;
use crate::vm::local_maps::LocalMaps;
use crate::vm::state::Frame;

/// Larger functions are left to the interpreter.
const MOST_INSTRUCTIONS: u32 = 20_000;
const MOST_SLOTS: u32 = 250;
/// The most of the stack that one compiled call keeps in its own locals.
pub const WINDOW: usize = 32;
const MOST_TARGETS: usize = 64;
/// The most calls in one turn of a recursion that are looked for.
const LONGEST_CYCLE: usize = 64;
const MOST_GLOBALS: usize = 48;
const MOST_PLACES: usize = 4;
/// After so many failures, a fast path gets a slow path beside it.
const BAILS_BEFORE_LENIENCE: u8 = 8;
/// Set in a call's target, beside its `init` function, when a class was called.
pub const MODULE: u32 = 1 << 31;

#[derive(Clone, Default)]
pub struct Site {
    pub ran: bool,
    /// From the top of the stack down.
    pub operands: [Seen; 4],
    /// The functions called, the indexes or counts computed, or the lengths scattered.
    pub targets: Vec<u32>,
    /// Where the attribute, or the constant key, was found.
    pub slots: Vec<u32>,
    /// A computed number was that of a variable that no instruction names.
    pub overflows: bool,
    /// At a `goroot`: the call had begun in another class than root.
    pub began_outside_root: bool,
    /// A call starts here, or a jump leads back here.
    is_entry: bool,
    bails: u8,
    /// It has learnt something since the last compilation, which may explain a failure.
    is_news: bool,
}

impl Site {
    pub fn is_lenient(&self) -> bool {
        self.bails >= BAILS_BEFORE_LENIENCE
    }

    /// It changes whenever the site learns something.
    fn knowledge(&self) -> impl PartialEq + use<> {
        let flags = [self.ran, self.overflows, self.began_outside_root];
        (flags, self.operands, self.targets.len(), self.slots.len())
    }

    /// Gives the key's value.
    fn note_slot(&mut self, heap: &Heap, table: Value, key: Value) -> Option<Value> {
        let slot = heap.locate(table, key)?;
        let entry = heap.table(table).slots()[slot];
        if entry.key.is(key) {
            remember(&mut self.slots, slot as u32, MOST_PLACES);
        }
        Some(entry.value)
    }
}

/// The states in which the interpreter reached an entry.
pub struct Arrival {
    pub pc: u32,
    pub variables: Vec<Type>,
    /// From the top down, as far as it was always there.
    pub stack: Vec<Type>,
    /// The height above the floor, if it was always the same.
    pub height: Option<u32>,
}

pub struct Observed {
    pub function: u32,
    /// One for each instruction, and the end.
    pub sites: Vec<Site>,
    pub arrivals: Vec<Arrival>,
    /// The cells of the globals that it holds in locals: the first that it names.
    pub globals: Vec<u32>,
    /// See `emit::recursion`.
    pub is_deep: bool,
}

#[derive(Default)]
pub struct Feedback {
    pub functions: Vec<Observed>,
    /// For each of the program's functions, its index in `functions`.
    pub indexes: Vec<Option<u32>>,
    /// Compiling again would give different code.
    pub changed: bool,
}

/// How many of the stack's values an instruction's speed depends on.
fn inspected(code: &Code, linked: Linked) -> usize {
    match linked.action {
        Action::Apply(op) => effect(op).0.saturating_sub(linked.folded.iter().len()),
        Action::Call(function) => code.functions[function as usize].parameters as usize,
        Action::CallValue { count, .. } => (count as usize).saturating_add(1),
        Action::Gather(count) => count as usize,
        Action::Computed(Op::Carr) => 4,
        Action::SetSlot(_)
        | Action::SetGlobal(_)
        | Action::Branch { .. }
        | Action::Computed(_)
        | Action::Scatter
        | Action::CallIf { .. }
        | Action::Enter(None) => 1,
        _ => 0,
    }
}

impl Observed {
    fn new(code: &Code, function: u32) -> Self {
        let layout = &code.functions[function as usize];
        let mut sites = vec![Site::default(); (layout.end - layout.start) as usize + 1];
        sites[0].is_entry = true;
        let mut globals = Vec::new();
        for pc in layout.start..layout.end {
            let action = code.linked[pc as usize].action;
            action.global().into_iter().for_each(|cell| remember(&mut globals, cell, MOST_GLOBALS));
            if let Some(target) = action.target().filter(|&to| to <= pc) {
                sites[(target - layout.start) as usize].is_entry = true;
            }
        }
        Self { function, sites, arrivals: Vec::new(), globals, is_deep: false }
    }

    /// The values of its slots, then of its globals, when it is the running call.
    pub fn variables(&self, state: &State) -> impl Iterator<Item = Value> {
        let slots = state.frame.locals..state.bounds.locals_top;
        slots.chain(self.globals.iter().copied()).map(|cell| state.cells[cell as usize])
    }

    fn arrive(&mut self, state: &State, stack: &[Value]) -> bool {
        let (pc, height) = (state.frame.pc, Some(stack.len() as u32));
        let variables: Vec<Type> = self.variables(state).map(type_of).collect();
        let top = stack.iter().rev().take(WINDOW).map(|&value| type_of(value));
        let Some(arrival) = self.arrivals.iter_mut().find(|arrival| arrival.pc == pc) else {
            self.arrivals.push(Arrival { pc, variables, stack: top.collect(), height });
            return true;
        };
        let moved = arrival.height.take_if(|known| Some(*known) != height).is_some();
        widen(&mut arrival.variables, variables) | widen(&mut arrival.stack, top) | moved
    }
}

impl Feedback {
    /// Notes the instruction that is about to run.
    pub fn observe(&mut self, code: &Code, state: &State) {
        let (function, pc) = (state.frame.function, state.frame.pc);
        let layout = &code.functions[function as usize];
        if layout.end - layout.start > MOST_INSTRUCTIONS
            || layout.slots > MOST_SLOTS
            || layout.parameters as usize > WINDOW
        {
            return;
        }
        self.indexes.resize(code.functions.len(), None);
        let index = *self.indexes[function as usize].get_or_insert_with(|| {
            self.functions.push(Observed::new(code, function));
            self.functions.len() as u32 - 1
        });
        let (observed, at) = (&mut self.functions[index as usize], (pc - layout.start) as usize);
        let stack = &state.cells[state.frame.floor as usize..state.bounds.stack_top as usize];
        if observed.sites[at].is_entry {
            self.changed |= observed.arrive(state, stack);
        }

        let (site, linked) = (&mut observed.sites[at], code.linked[pc as usize]);
        let before = site.knowledge();
        site.ran = true;
        let operands = stack.iter().rev().take(inspected(code, linked));
        for (seen, &value) in site.operands.iter_mut().zip(operands) {
            seen.note(state.heap(), value);
        }
        let target = note_target(site, code, state, linked.action, stack.last().copied());
        if let Some((table, key)) = constant_key(code, state, stack) {
            site.note_slot(state.heap(), table, key);
        }
        if before != site.knowledge() {
            (site.is_news, self.changed) = (true, true);
            if let (Action::Computed(op), Some(index)) = (linked.action, target)
                && let Ok(action) = code.resolve(function, op, index.into())
                && let Some(target) = action.target().filter(|&to| to <= pc)
            {
                observed.sites[(target - layout.start) as usize].is_entry = true;
            }
        }
    }

    /// Notes that a fast path did not cover its operands.
    pub fn bailed(&mut self, code: &Code, index: u32, pc: u32) {
        let observed = &mut self.functions[index as usize];
        let start = code.functions[observed.function as usize].start;
        let site = &mut observed.sites[(pc - start) as usize];
        if !site.is_news && !site.is_lenient() {
            site.bails += 1;
            self.changed |= site.is_lenient();
        }
    }

    /// Notes the functions of a recursion that has gone past a depth that native calls suit.
    pub fn went_deep(&mut self, callers: &[Frame], depth: usize) {
        // The last callers may only lie at the end of the recursion.
        for caller in callers.iter().rev().skip(depth / 4).take(LONGEST_CYCLE) {
            self.indexes[caller.function as usize].into_iter().for_each(|it| self.deepen(it));
        }
    }

    pub fn deepen(&mut self, index: u32) {
        self.changed |= !std::mem::replace(&mut self.functions[index as usize].is_deep, true);
    }

    /// Anything that is no function's number is not.
    pub fn is_deep(&self, function: u32) -> bool {
        let index = self.indexes.get(function as usize).copied().flatten();
        index.is_some_and(|index| self.functions[index as usize].is_deep)
    }

    pub fn compiled(&mut self) {
        self.changed = false;
        let sites = self.functions.iter_mut().flat_map(|observed| &mut observed.sites);
        sites.for_each(|site| site.is_news = false);
    }
}

fn note_target(
    site: &mut Site,
    code: &Code,
    state: &State,
    action: Action,
    top: Option<Value>,
) -> Option<u32> {
    let heap = state.heap();
    let mut attribute = |name| site.note_slot(heap, state.current_class(), code.name(name));
    let callee = |callee: Value| match callee.tag {
        Tag::FUNCTION => Some(callee.bits as u32),
        Tag::CLASS => heap
            .lookup(callee, Value::INIT)
            .and_then(|init| (init.tag == Tag::FUNCTION).then_some(init.bits as u32 | MODULE)),
        _ => None,
    };
    let target = match action {
        Action::Load(name) | Action::Save(name) | Action::Enter(Some(name)) => {
            attribute(name);
            return None;
        }
        Action::CallIf { name, .. } if top?.as_int()? == 1 => callee(attribute(name)?)?,
        Action::Leave { to_root: true, .. } => {
            let entered = LocalMaps::at(&code.program, state.frame.function, state.frame.pc).opened;
            let parent = |scope: u32, _| state.scopes[scope as usize].parent;
            site.began_outside_root |= entered.iter().fold(state.frame.scope, parent) != 0;
            return None;
        }
        Action::CallValue { .. } => callee(top?)?,
        Action::Computed(op) => {
            let index = u32::try_from(top?.as_int()?).ok()?;
            if let Ok(Action::Overflow { .. }) =
                code.resolve(state.frame.function, op, index.into())
            {
                site.overflows = true;
                return None;
            }
            (!matches!(op, Op::Carr | Op::Swpm) || index as usize <= WINDOW / 2).then_some(index)?
        }
        Action::Scatter if top?.tag == Tag::ARRAY => {
            Some(heap.array(top?).length).filter(|&length| length as usize <= WINDOW / 4)?
        }
        _ => return None,
    };
    remember(&mut site.targets, target, MOST_TARGETS);
    Some(target)
}

pub fn remember(known: &mut Vec<u32>, seen: u32, most: usize) {
    if known.len() < most && !known.contains(&seen) {
        known.push(seen);
    }
}

/// The table that the next instruction indexes, and the key, if that is a string written there.
fn constant_key(code: &Code, state: &State, stack: &[Value]) -> Option<(Value, Value)> {
    let (op, operands, before) = match code.linked[..=state.frame.pc as usize] {
        [.., key, Linked { action: Action::Apply(op), folded: None }] => (op, stack, key),
        [.., key, _, Linked { action: Action::CallValue { .. }, .. }] => {
            let (callee, operands) = stack.split_last()?;
            let Callable::Library(op) = callee.as_callable()? else { return None };
            (op, operands, key)
        }
        _ => return None,
    };
    let &[table, key] = operands.last_chunk()?;
    let is_keyed = matches!(table.tag, Tag::DICT | Tag::CLASS) && key.tag == Tag::STRING;
    let is_constant = matches!(before.action, Action::Constant(_));
    (is_keyed && is_constant && matches!(op, Op::GetIndex | Op::SetIndex)).then_some((table, key))
}
