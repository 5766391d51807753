//! Turns a function's actions into operations, by running them on a stack of addresses.

use std::cell::Cell;

use super::operands::WINDOW;
use super::{
    Address, Attribute, Base, Binary, Distant, Edge, Entry, Fused, HEADROOM, LONGEST_RUN,
    MOST_PENDING, Operation, Orders, Resume, SCRATCH_CELLS, Site,
};
use crate::isa::Op;
use crate::runtime::{Callable, Value};
use crate::vm::action::{Action, Linked, effect};
use crate::vm::code::Code;
use crate::vm::probes::Probes;

/// With more scratch cells in use, the stack is written out, which may need one for each value.
const MOST_SCRATCH: u8 = 6;

struct Translator<'a> {
    fused: &'a mut Fused,
    code: &'a Code,
    probes: &'a Probes,
    start: u32,
    /// By instruction from `start`: at a label, the height that jumps to it have had so far.
    labels: Vec<Option<i32>>,
    /// Where the function's own window starts, and the constants in it.
    own: usize,
    constants: Vec<Value>,
    /// Where the top values of the stack are to be found. Those under them are in their cells.
    pending: Vec<Address>,
    /// The height of the first pending value.
    low: i32,
    scratch: u8,
    /// Operations from this one on lie after the latest entry, and may still be rewritten.
    rewritable: usize,
    /// The first instruction, operation and site of the open run.
    run: (u32, usize, usize),
    /// The latest entry, and the end of the instructions counted from it or from a branch.
    entry: u32,
    counted_to: u32,
    site: u32,
}

impl Fused {
    #[cold]
    pub(super) fn translate(&mut self, code: &Code, probes: &Probes, function: u32) {
        if self.entries.is_empty() {
            self.entries = vec![Entry::default(); code.linked.len()];
            self.operations.push(Operation::Stop);
            self.operation_sites.push(0);
        }
        let (layout, first_operation) = (&code.functions[function as usize], self.operations.len());
        let mut labels = vec![None; (layout.end - layout.start) as usize + 1];
        for &label in &code.program.functions[function as usize].labels {
            labels[(label - layout.start) as usize] = Some(0);
        }
        let mut translator = Translator {
            own: self.own_cells.len().saturating_sub(WINDOW),
            fused: self,
            code,
            probes,
            start: layout.start,
            labels,
            constants: Vec::new(),
            pending: Vec::new(),
            low: 0,
            scratch: 0,
            rewritable: 0,
            run: (0, 0, 0),
            entry: 0,
            counted_to: 0,
            site: 0,
        };
        let mut pc = layout.start;
        while pc <= layout.end {
            pc = translator.translate_run(pc);
        }
        let Translator { own, constants, .. } = translator;
        let blank = Cell::new(Value::NULL);
        self.own_cells.resize(own + usize::from(SCRATCH_CELLS), blank.clone());
        self.own_cells.extend(constants.into_iter().map(Cell::new));
        self.own_cells.resize(self.own_cells.len() + WINDOW, blank);

        for edge in self.operations[first_operation..].iter_mut().filter_map(Operation::edge_mut) {
            let site = &self.sites[edge.site as usize];
            // Until now `operation` was the entry that the jump comes after.
            let (source, target) =
                (self.entries[edge.operation as usize], self.entries[site.pc as usize]);
            (edge.operation, edge.lowest) = (target.operation, target.lowest);
            edge.fuel = (target.steps - site.refund) as i16;
            edge.base_shift = (site.height - target.height) as i8;
            edge.is_checked = edge.base_shift != 0 || target.lowest < source.lowest;
        }
    }
}

impl Translator<'_> {
    /// Gives the instruction after the run.
    fn translate_run(&mut self, start: u32) -> u32 {
        self.pending.clear();
        // Starting at the height of the jumps that lead here lets them keep their base.
        let height =
            self.labels[(start - self.start) as usize].filter(|it| it.abs() < HEADROOM / 2);
        (self.low, self.scratch) = (height.unwrap_or(0), 0);
        self.run = (start, self.fused.operations.len(), self.fused.sites.len());
        let mut pc = start;
        let (end, next) = loop {
            let linked = self.code.linked[pc as usize];
            if pc - start >= LONGEST_RUN || self.height().abs() > HEADROOM - 4 {
                self.jump(pc, pc);
                break (pc, pc);
            }
            let before = (pc > start).then(|| self.code.linked[pc as usize - 1].action);
            if self.is_label(pc) || matches!(before, None | Some(Action::CallIf { .. })) {
                self.open_entry(pc);
            }
            if self.probes.profiling() && (pc == self.entry || pc == self.counted_to) {
                self.count_ahead(pc);
            }
            if self.pending.len() > MOST_PENDING || self.scratch > MOST_SCRATCH {
                self.flush(0);
            }
            if self.probes.breaks_at(pc) || !self.is_translatable(linked) {
                self.flush(0);
                self.mark_site(pc);
                self.emit(Operation::Stop);
                break (pc, pc + 1);
            }
            if !self.translate(pc, linked) {
                break (pc + u32::from(linked.action != Action::End), pc + 1);
            }
            pc += 1;
        };
        self.close_run(end, pc);
        next
    }

    fn is_label(&self, pc: u32) -> bool {
        self.labels[(pc - self.start) as usize].is_some()
    }

    fn open_entry(&mut self, pc: u32) {
        self.flush(0);
        let (operation, height) = (self.fused.operations.len(), self.height());
        let entry = Entry {
            operation: operation as u32,
            own: self.own as u32,
            steps: 0,
            height,
            lowest: height,
        };
        self.fused.entries[pc as usize] = entry;
        (self.entry, self.rewritable) = (pc, operation);
    }

    /// Counts up to the next label, or just past the next instruction that may not fall through.
    fn count_ahead(&mut self, start: u32) {
        let mut end = start;
        while self.code.linked[end as usize].action != Action::End {
            end += 1;
            let falls_through = matches!(
                self.code.linked[end as usize - 1].action,
                Action::Constant(_) | Action::GetSlot(_) | Action::SetSlot(_) | Action::Apply(_)
            );
            if !falls_through || self.is_label(end) || end - self.run.0 >= LONGEST_RUN {
                break;
            }
        }
        self.counted_to = end;
        self.emit(Operation::Count { start, end });
    }

    /// Now that the run's length is known, completes what counts from its end.
    fn close_run(&mut self, end: u32, last: u32) {
        let (start, first_operation, first_site) = self.run;
        let mut lowest = i32::MAX;
        for pc in (start..=last).rev() {
            let entry = &mut self.fused.entries[pc as usize];
            if entry.operation != 0 {
                lowest = lowest.min(entry.lowest);
                (entry.steps, entry.lowest) = ((end - pc) as i32, lowest);
            }
        }
        self.fused.sites[first_site..].iter_mut().for_each(|site| site.refund += end as i32);
        for operation in &mut self.fused.operations[first_operation..] {
            if let Operation::CallIf { resume, .. } = operation {
                resume.refund = (end - resume.pc) as u8;
            }
        }
    }

    fn is_translatable(&self, linked: Linked) -> bool {
        match linked.action {
            Action::Apply(op) => op != Op::Halt,
            Action::Gather(count) | Action::Reverse(count) => count as usize <= MOST_PENDING,
            Action::Computed(op) => op == Op::Jump && linked.folded.is_none(),
            Action::Call(function) => self.code.functions[function as usize].parameters < 1 << 16,
            Action::CallValue { count, .. } => count < 1 << 16,
            Action::Overflow { .. }
            | Action::Scatter
            | Action::Instantiate(_)
            | Action::MissingLocal(_)
            | Action::Copy(_) => false,
            _ => true,
        }
    }

    fn height(&self) -> i32 {
        self.low + self.pending.len() as i32
    }

    /// Notes that the run reaches so many values down.
    fn reach(&mut self, count: u32) {
        let height = self.height() - count as i32;
        let entry = &mut self.fused.entries[self.entry as usize];
        entry.lowest = entry.lowest.min(height);
    }

    fn pop(&mut self) -> Address {
        self.reach(1);
        self.pending.pop().unwrap_or_else(|| {
            self.low -= 1;
            Address::stack(self.low)
        })
    }

    /// Pops up to three values, and gives them deepest first.
    fn operands(&mut self, count: usize) -> [Address; 3] {
        let mut operands = [Address::default(); 3];
        operands[..count].iter_mut().rev().for_each(|operand| *operand = self.pop());
        operands
    }

    fn new_scratch(&mut self) -> Address {
        self.scratch += 1;
        Address(Base::Own, self.scratch - 1)
    }

    /// Pushes a new value, in its own cell unless a pending value is still there.
    fn result(&mut self) -> Address {
        let own = Address::stack(self.height());
        let result = if self.pending.contains(&own) { self.new_scratch() } else { own };
        self.pending.push(result);
        result
    }

    fn emit(&mut self, operation: Operation) {
        self.fused.operations.push(operation);
        self.fused.operation_sites.push(self.site);
    }

    /// Moves what is pending at an address that is about to be overwritten.
    fn rescue(&mut self, from: Address) {
        if self.pending.contains(&from) {
            let result = self.new_scratch();
            self.emit(Operation::Move { from, result });
            self.rename(from, result);
        }
    }

    fn rename(&mut self, old: Address, new: Address) {
        self.pending.iter_mut().filter(|address| **address == old).for_each(|at| *at = new);
    }

    /// Writes the pending values to their cells, but for the top `kept`.
    fn flush(&mut self, kept: usize) {
        let count = self.pending.len().saturating_sub(kept);
        for index in 0..count {
            let result = Address::stack(self.low + index as i32);
            if self.pending[index] != result {
                self.rescue(result);
                let from = std::mem::replace(&mut self.pending[index], result);
                self.emit(Operation::Move { from, result });
            }
        }
        self.pending.drain(..count);
        self.low += count as i32;
        if self.pending.is_empty() {
            self.scratch = 0;
        }
    }

    /// Records the state before the instruction at `pc`, for the operations that follow.
    fn mark_site(&mut self, pc: u32) {
        self.site = self.new_site(pc, pc, self.counted_to.max(pc));
    }

    fn new_site(&mut self, pc: u32, charged_from: u32, counted_to: u32) -> u32 {
        let first = self.fused.pending.len() as u32;
        self.fused.pending.extend(&self.pending);
        let pending = first..self.fused.pending.len() as u32;
        let (height, refund) = (self.height(), -(charged_from as i32));
        self.fused.sites.push(Site { pc, height, refund, counted_to, pending });
        self.fused.sites.len() as u32 - 1
    }

    /// An edge to `target`, from before the instruction `next`. The stack is flushed.
    fn edge(&mut self, target: u32, next: u32) -> Edge {
        self.labels[(target - self.start) as usize] = Some(self.low);
        Edge { site: self.new_site(target, next, target), operation: self.entry, ..Edge::default() }
    }

    fn jump(&mut self, target: u32, next: u32) {
        self.flush(0);
        if self.counted_to > next {
            self.emit(Operation::Count { start: self.counted_to, end: next });
        }
        let edge = self.edge(target, next);
        self.emit(Operation::Jump { edge });
    }

    fn last_operation(&mut self) -> Option<&mut Operation> {
        self.fused.operations[self.rewritable..].last_mut()
    }

    fn constant(&mut self, cell: u32) -> Address {
        let value = self.code.cells[cell as usize];
        let index =
            self.constants.iter().position(|it| it.is(value)).unwrap_or(self.constants.len());
        let Ok(offset) = u8::try_from(usize::from(SCRATCH_CELLS) + index) else {
            let result = self.new_scratch();
            self.emit(Operation::Fetch { from: Distant { is_slot: false, index: cell }, result });
            return result;
        };
        self.constants.resize(self.constants.len().max(index + 1), value);
        Address(Base::Own, offset)
    }

    fn attribute(&mut self, name: u32) -> Attribute {
        Attribute { name: self.constant(name), slot: Cell::new(0) }
    }

    /// Pushes a variable, given its place in a window and its [`Distant`] index.
    fn get(&mut self, (base, offset): (Base, u32), index: u32) {
        if let Ok(offset) = offset.try_into() {
            return self.pending.push(Address(base, offset));
        }
        let (from, result) = (Distant { is_slot: base == Base::Slots, index }, self.result());
        self.emit(Operation::Fetch { from, result });
    }

    fn set(&mut self, (base, offset): (Base, u32), index: u32) {
        if let Ok(offset) = offset.try_into() {
            return self.assign(Address(base, offset));
        }
        let (from, to) = (self.pop(), Distant { is_slot: base == Base::Slots, index });
        self.emit(Operation::Put { from, to });
    }

    /// Pops into a variable, by having the operation that made the value write it there if it can.
    fn assign(&mut self, variable: Address) {
        let from = self.pop();
        if from == variable {
            return;
        }
        let can_retarget = from.is_temporary() && !self.pending.contains(&variable);
        match self.last_operation().and_then(Operation::result_mut) {
            Some(result) if can_retarget && *result == from => {
                *result = variable;
                self.rename(from, variable);
            }
            _ => {
                self.rescue(variable);
                self.emit(Operation::Move { from, result: variable });
            }
        }
    }

    /// The library function that a `call` with so many arguments is sure to reach.
    fn library_callee(&self, count: u32) -> Option<Op> {
        let &Address(Base::Own, offset) = self.pending.last()? else { return None };
        match self.constants.get(usize::from(offset.checked_sub(SCRATCH_CELLS)?))?.as_callable()? {
            Callable::Library(op) if op != Op::Halt && effect(op).0 == count as usize => Some(op),
            _ => None,
        }
    }

    /// Says whether the run goes on.
    fn translate(&mut self, pc: u32, Linked { action, folded }: Linked) -> bool {
        let library = match action {
            Action::CallValue { count, .. } => self.library_callee(count),
            _ => None,
        };
        match action {
            Action::Call(_) | Action::Gather(_) | Action::Leave { .. } => self.flush(0),
            Action::CallValue { .. } if library.is_some() => {}
            Action::Branch { .. }
            | Action::Computed(_)
            | Action::CallValue { .. }
            | Action::CallIf { .. } => self.flush(1),
            _ => {}
        }
        self.mark_site(pc);
        if let Some(cell) = folded {
            let folded = self.constant(cell);
            self.pending.push(folded);
        }
        if let Some(op) = library {
            self.pop();
            self.apply(op);
            return true;
        }
        self.translate_value(action) || self.translate_control(pc + 1, action)
    }

    /// Says whether the action is one that only moves or makes values.
    fn translate_value(&mut self, action: Action) -> bool {
        let global = |cell| (Base::Globals, cell - self.code.globals.start);
        match action {
            Action::Constant(cell) => {
                let constant = self.constant(cell);
                self.pending.push(constant);
            }
            Action::GetGlobal(cell) => self.get(global(cell), cell),
            Action::GetSlot(slot) => self.get((Base::Slots, slot), slot),
            Action::SetGlobal(cell) => self.set(global(cell), cell),
            Action::SetSlot(slot) => self.set((Base::Slots, slot), slot),
            Action::Shuffle(shuffle) => {
                let (pops, picture) = shuffle.picture();
                let taken = self.operands(pops);
                self.pending.extend(picture.iter().map(|&index| taken[index]));
            }
            Action::Reverse(count) => {
                let reversed: Vec<Address> = (0..count).map(|_| self.pop()).collect();
                self.pending.extend(reversed);
            }
            Action::Apply(op) => self.apply(op),
            Action::Gather(count) => {
                self.reach(count);
                self.low -= count as i32;
                let (first, result) = (Address::stack(self.low), self.result());
                self.emit(Operation::Gather { first, count: count as u8, result });
            }
            Action::LoadGlobal(index) => {
                let result = self.result();
                self.emit(Operation::Fetch { from: Distant { is_slot: false, index }, result });
            }
            Action::Load(name) => {
                let (attribute, result) = (self.attribute(name), self.result());
                self.emit(Operation::Load { attribute, result });
            }
            Action::Save(name) => {
                let (attribute, from) = (self.attribute(name), self.pop());
                self.emit(Operation::Save { attribute, from });
            }
            Action::Enter(name) => {
                if let Some(name) = name {
                    let (attribute, result) = (self.attribute(name), self.new_scratch());
                    self.emit(Operation::Load { attribute, result });
                    self.pending.push(result);
                }
                let class = self.pop();
                self.emit(Operation::Enter { class, name });
            }
            Action::Leave { to_root, first_slot, end_slot } => {
                self.emit(Operation::Leave { to_root, first_slot, end_slot });
            }
            _ => return false,
        }
        true
    }

    fn apply(&mut self, op: Op) {
        let (pops, pushes) = effect(op);
        let operands @ [a, b, c] = self.operands(pops);
        if pushes == 2 || op == Op::Sare {
            self.pending.push(a);
        }
        let result = match op {
            Op::Sare => return self.emit(Operation::Store { op, array: a, index: b, value: c }),
            Op::SetIndex => {
                return self.emit(Operation::Store { op, array: b, index: c, value: a });
            }
            _ if pushes == 0 => Address::UNUSED,
            _ => self.result(),
        };
        let binary = Binary { a, b, result };
        self.emit(match op {
            Op::Add => Operation::Add(binary),
            Op::Sub => Operation::Sub(binary),
            Op::Mul => Operation::Mul(binary),
            Op::Div => Operation::Div(binary),
            Op::Mod => Operation::Mod(binary),
            Op::BitAnd | Op::BitOr | Op::BitXor | Op::BigShift => Operation::Bits(op, binary),
            Op::GetIndex | Op::Gare => Operation::Index(op, binary),
            Op::CmpLt => Operation::Compare(op, Orders(0b001), binary),
            Op::CmpEq => Operation::Compare(op, Orders(0b010), binary),
            Op::CmpLe => Operation::Compare(op, Orders(0b011), binary),
            Op::CmpGt => Operation::Compare(op, Orders(0b100), binary),
            Op::CmpGe => Operation::Compare(op, Orders(0b110), binary),
            Op::CmpNe => Operation::Compare(op, Orders(0b101), binary),
            _ => Operation::Apply { op, operands, result },
        });
    }

    /// Says whether the run goes on, at `next`.
    fn translate_control(&mut self, next: u32, action: Action) -> bool {
        let resume = |height: i32| Resume { pc: next, height: height as i8, refund: 0 };
        let operation = match action {
            Action::Jump(target) => {
                self.jump(target, next);
                return false;
            }
            Action::Branch { when, target } => {
                let condition = self.pop();
                let edge = self.edge(target, next);
                if condition == Address::stack(self.low)
                    && let Some(last) = self.last_operation()
                    && let Operation::Compare(op, Orders(holds), Binary { a, b, result }) = *last
                    && result == condition
                {
                    let orders = Orders(if when { holds } else { !holds });
                    *last = Operation::If { op, orders, when, a, b, edge };
                } else {
                    self.emit(Operation::IfTrue { when, condition, edge });
                }
                return true;
            }
            Action::CallIf { name, tail } => {
                let (condition, callee) = (self.pop(), self.attribute(name));
                self.emit(Operation::CallIf { tail, condition, callee, resume: resume(self.low) });
                return true;
            }
            Action::Computed(_) => Operation::JumpToLabel { label: self.pop(), height: self.low },
            Action::Call(function) => {
                self.reach(self.code.functions[function as usize].parameters);
                Operation::Call { function, resume: resume(self.low) }
            }
            Action::CallValue { count, tail } => {
                let callee = self.pop();
                self.reach(count);
                Operation::CallValue { tail, callee, count, resume: resume(self.low) }
            }
            _ => {
                self.flush(0);
                Operation::Return { pc: next - 1, height: self.low }
            }
        };
        self.emit(operation);
        false
    }
}

impl Operation {
    fn edge_mut(&mut self) -> Option<&mut Edge> {
        match self {
            Self::If { edge, .. } | Self::IfTrue { edge, .. } | Self::Jump { edge } => Some(edge),
            _ => None,
        }
    }

    fn result_mut(&mut self) -> Option<&mut Address> {
        match self {
            Self::Add(binary)
            | Self::Sub(binary)
            | Self::Mul(binary)
            | Self::Div(binary)
            | Self::Mod(binary)
            | Self::Bits(_, binary)
            | Self::Index(_, binary)
            | Self::Compare(_, _, binary) => Some(&mut binary.result),
            Self::Apply { result, .. }
            | Self::Gather { result, .. }
            | Self::Fetch { result, .. }
            | Self::Load { result, .. } => Some(result),
            _ => None,
        }
    }
}
