//! What the interpreter saw: the guesses that compiled code is built on, and guards.

use crate::isa::Op;
use crate::runtime::array::Element;
use crate::runtime::{Tag, Value};
use crate::vm::State;
use crate::vm::action::{Action, Linked, effect};
use crate::vm::code::Code;
use crate::vm::local_maps::LocalMaps;

/// Larger functions are left to the interpreter.
const MOST_INSTRUCTIONS: u32 = 20_000;
const MOST_SLOTS: u32 = 250;
/// The most of the stack that one compiled call keeps in its own locals.
pub const WINDOW: usize = 32;
const MOST_TARGETS: usize = 64;
/// After so many failures, a fast path gets a slow path beside it.
const BAILS_BEFORE_LENIENCE: u8 = 8;
/// Set in a call's target, beside its `init` function, when a class was called.
pub const MODULE: u32 = 1 << 31;

/// A tag that is known, or `None` for any.
pub type Type = Option<Tag>;

/// Stands in a [`Type`] for an int from 0 to below 2^31. Most ints are, and their sums and
/// products need no check for overflow.
pub const SMALL: Tag = Tag(15);
pub const SMALL_BITS: u32 = 31;

pub fn type_of(value: Value) -> Type {
    Some(if value.tag == Tag::INT && value.bits >> SMALL_BITS == 0 { SMALL } else { value.tag })
}

/// The narrowest type that covers both.
pub fn join(a: Type, b: Type) -> Type {
    match (a?, b?) {
        (SMALL, Tag::INT) | (Tag::INT, SMALL) => Some(Tag::INT),
        _ => a.filter(|_| a == b),
    }
}

/// Makes `known` cover `seen` too, and says whether that changed it.
pub fn widen(known: &mut [Type], seen: impl IntoIterator<Item = Type>) -> bool {
    let mut changed = false;
    for (known, seen) in known.iter_mut().zip(seen) {
        let joined = join(*known, seen);
        changed |= std::mem::replace(known, joined) != joined;
    }
    changed
}

/// The tags that an operand had, and above them the element types that it had as an array.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Seen(u32);

impl Seen {
    const TAGS: u32 = 0x1FF;
    /// Some value was no small int.
    const LARGE: u32 = 1 << 15;

    pub fn is_small(self) -> bool {
        self.has(Tag::INT) && self.0 & Self::LARGE == 0
    }

    pub fn with_tag(self, tag: Tag) -> Self {
        let unseen = if self.has(tag) { 0 } else { Self::LARGE };
        Self(self.0 & !Self::TAGS | 1 << tag.0 | unseen)
    }

    pub fn has(self, tag: Tag) -> bool {
        self.0 >> tag.0 & 1 != 0
    }

    pub fn only_tag(self) -> Type {
        let tags = self.0 & Self::TAGS;
        tags.is_power_of_two().then(|| Tag(tags.trailing_zeros().into()))
    }

    pub fn is_number(self) -> bool {
        let tags = self.0 & Self::TAGS;
        tags != 0 && tags & !(1 << Tag::INT.0 | 1 << Tag::FLOAT.0) == 0
    }

    pub fn has_element(self, element: Element) -> bool {
        self.0 >> (16 + element.0) & 1 != 0
    }

    pub fn has_tagged_elements(self) -> bool {
        self.0 >> (16 + Element::STRING.0) != 0
    }
}

#[derive(Clone, Default)]
pub struct Site {
    pub ran: bool,
    /// From the top of the stack down.
    pub operands: [Seen; 4],
    /// The functions called, the indexes or counts computed, or the lengths scattered.
    pub targets: Vec<u32>,
    /// Where the attribute was first found.
    pub slot: Option<u32>,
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
}

/// The states in which the interpreter reached an entry.
pub struct Arrival {
    pub pc: u32,
    pub slots: Vec<Type>,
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
    /// It calls itself to a depth that the native stack cannot hold.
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
        for pc in layout.start..layout.end {
            if let Some(target) = code.linked[pc as usize].action.target().filter(|&to| to <= pc) {
                sites[(target - layout.start) as usize].is_entry = true;
            }
        }
        Self { function, sites, arrivals: Vec::new(), is_deep: false }
    }

    fn arrive(&mut self, state: &State, stack: &[Value]) -> bool {
        let slots = &state.cells[state.frame.locals as usize..state.bounds.locals_top as usize];
        let (pc, height) = (state.frame.pc, Some(stack.len() as u32));
        let slots = slots.iter().map(|&value| type_of(value));
        let top = stack.iter().rev().take(WINDOW).map(|&value| type_of(value));
        let Some(arrival) = self.arrivals.iter_mut().find(|arrival| arrival.pc == pc) else {
            self.arrivals.push(Arrival {
                pc,
                slots: slots.collect(),
                stack: top.collect(),
                height,
            });
            return true;
        };
        let moved = arrival.height.take_if(|known| Some(*known) != height).is_some();
        widen(&mut arrival.slots, slots) | widen(&mut arrival.stack, top) | moved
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
        let before =
            (site.ran, site.operands, site.targets.len(), site.slot, site.began_outside_root);
        site.ran = true;
        let operands = stack.iter().rev().take(inspected(code, linked));
        for (seen, &value) in site.operands.iter_mut().zip(operands) {
            seen.0 |=
                1 << value.tag.0 | if type_of(value) == Some(SMALL) { 0 } else { Seen::LARGE };
            if value.tag == Tag::ARRAY {
                seen.0 |= 1 << (16 + state.heap().array(value).element.0);
            }
        }
        let target = note_target(site, code, state, linked.action, stack.last().copied());
        if before
            != (site.ran, site.operands, site.targets.len(), site.slot, site.began_outside_root)
        {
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

    /// Notes that the running call is deeper than native calls can go.
    pub fn went_deep(&mut self, code: &Code, state: &State) {
        let function = state.frame.function;
        // A few callers tell recursion from a function that only lies at the end of one.
        let is_recursive = state.callers.iter().rev().take(8).all(|it| it.function == function);
        if let Some(index) = self.indexes[function as usize]
            && is_recursive
            && code.linked[state.frame.pc as usize].action == Action::Call(function)
        {
            self.changed |= !std::mem::replace(&mut self.functions[index as usize].is_deep, true);
        }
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
    let mut attribute = |name| {
        let slot = heap.locate(state.current_class(), code.name(name))?;
        site.slot.get_or_insert(slot as u32);
        Some(heap.table(state.current_class()).slots()[slot].value)
    };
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
            (!matches!(op, Op::Carr | Op::Swpm) || index as usize <= WINDOW / 2).then_some(index)?
        }
        Action::Scatter if top?.tag == Tag::ARRAY => {
            Some(heap.array(top?).length).filter(|&length| length as usize <= WINDOW / 4)?
        }
        _ => return None,
    };
    if site.targets.len() < MOST_TARGETS && !site.targets.contains(&target) {
        site.targets.push(target);
    }
    Some(target)
}
