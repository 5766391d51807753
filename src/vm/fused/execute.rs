//! The fused interpreter's loop.

use super::{Address, Attribute, Binary, Fused, HEADROOM, LONGEST_RUN, Operation, Orders, Resume};
use crate::isa::Op;
use crate::runtime::{Callable, Console, Heap, Runtime, Tag, Value, number};
use crate::vm::calls::Opening;
use crate::vm::code::Code;
use crate::vm::probes::Probes;
use crate::vm::{State, Stretch};

impl Orders {
    /// Whether two ints or two floats are in one of these orders.
    #[inline(always)]
    fn test(self, a: Value, b: Value) -> Option<bool> {
        let order = if a.tag == Tag::INT && b.tag == Tag::INT {
            let (a, b) = (a.bits as i64, b.bits as i64);
            u8::from(a >= b) + u8::from(a > b)
        } else if a.tag == Tag::FLOAT && b.tag == Tag::FLOAT {
            let order = f64::from_bits(a.bits).partial_cmp(&f64::from_bits(b.bits));
            order.map_or(3, |order| (order as i8 + 1) as u8)
        } else {
            return None;
        };
        Some(self.0 >> order & 1 != 0)
    }
}

impl Attribute {
    #[inline(always)]
    fn locate(&self, code: &Code, heap: &Heap, class: Value) -> Option<(usize, Value)> {
        let (slot, name) = (self.slot.get() as usize, code.name(self.name));
        match heap.table(class).slots().get(slot) {
            Some(entry) if entry.key.is(name) => Some((slot, entry.value)),
            _ => {
                let slot = heap.locate(class, name)?;
                self.slot.set(slot as u32);
                Some((slot, heap.table(class).slots()[slot].value))
            }
        }
    }
}

/// The runtime's own rule, for whatever is not the common case. `None` leaves it to the stepper.
#[inline(never)]
fn apply(
    runtime: &mut Runtime,
    console: &mut Console,
    heap_work: u64,
    op: Op,
    operands: &[Value; 3],
) -> Option<Value> {
    if runtime.heap.meter.work > heap_work {
        return None;
    }
    runtime.apply(console, op, operands).ok()
}

impl Fused {
    /// Runs from the state's next instruction, which has an entry, for as long as it can.
    pub(super) fn execute(
        &self,
        code: &Code,
        state: &mut State,
        console: &mut Console,
        probes: &mut Probes,
        stretch: Stretch,
    ) {
        state.reserve_headroom(2 * HEADROOM as u32);
        let operations = &self.operations[..];
        let allowed = stretch.steps.min(stretch.soft_steps + LONGEST_RUN) as i32;
        let mut fuel = allowed;
        let mut bases = [0; 4];

        // Each turn enters a run from the state: at the start, and after a call or a return.
        let stopped_at = 'enter: loop {
            let entry = self.entries[state.frame.pc as usize];
            let (floor, ceiling) = (state.frame.floor as i32, state.bounds.stack_end as i32);
            let base = state.bounds.stack_top as i32 - entry.height;
            let fits =
                |base: i32, lowest: i32| base + lowest >= floor && base + HEADROOM <= ceiling;
            if entry.operation == 0 || fuel < entry.steps || !fits(base, entry.lowest) {
                break None;
            }
            fuel -= entry.steps;
            bases[Address::SLOTS] = state.frame.locals;
            bases[Address::STACK] = base as u32;
            let mut next = entry.operation as usize;
            let mut cells = &mut state.cells[..];

            macro_rules! cell {
                ($address:expr) => {
                    cells[$address.resolve(&bases)]
                };
            }
            macro_rules! stop {
                () => {
                    break 'enter Some(self.operation_sites[next - 1])
                };
            }
            macro_rules! or_stop {
                ($option:expr) => {
                    match $option {
                        Some(value) => value,
                        None => stop!(),
                    }
                };
            }
            macro_rules! apply {
                ($op:expr, $operands:expr) => {
                    or_stop!(apply(&mut state.runtime, console, stretch.heap_work, $op, &$operands))
                };
            }
            macro_rules! arithmetic {
                ($op:expr, $binary:expr, $on_ints:expr, $on_floats:expr) => {{
                    let (a, b) = (cell!($binary.a), cell!($binary.b));
                    cell!($binary.result) = if a.tag == Tag::INT && b.tag == Tag::INT {
                        Value::int(or_stop!($on_ints(a.bits as i64, b.bits as i64)))
                    } else if let Some((a, b)) = a.as_float().zip(b.as_float()) {
                        Value::float(or_stop!($on_floats(a, b)))
                    } else {
                        apply!($op, [a, b, Value::NULL])
                    };
                }};
            }
            macro_rules! follow {
                ($edge:expr) => {{
                    let edge = &self.edges[$edge as usize];
                    let base = bases[Address::STACK] as i32 + edge.base_shift;
                    if fuel < edge.fuel || !fits(base, edge.lowest) {
                        break 'enter Some(edge.site);
                    }
                    fuel -= edge.fuel;
                    bases[Address::STACK] = base as u32;
                    next = edge.operation as usize;
                }};
            }
            macro_rules! set_top {
                ($height:expr) => {
                    state.bounds.stack_top = bases[Address::STACK].wrapping_add_signed($height)
                };
            }
            macro_rules! call {
                ($resume:expr, $call:expr) => {{
                    let Resume { pc, height, refund } = $resume;
                    state.frame.pc = pc;
                    set_top!(height.into());
                    or_stop!($call.ok());
                    fuel += i32::from(refund);
                    continue 'enter;
                }};
            }
            macro_rules! locate {
                ($attribute:expr) => {{
                    let class = state.scopes[state.frame.scope as usize].class;
                    let class = Value::reference(Tag::CLASS, class);
                    (class, or_stop!($attribute.locate(code, &state.runtime.heap, class)))
                }};
            }

            loop {
                next += 1;
                match operations[next - 1] {
                    Operation::Move { from, result } => cell!(result) = cell!(from),
                    Operation::Add(ref binary) => {
                        arithmetic!(Op::Add, binary, i64::checked_add, |a, b| Some(a + b));
                    }
                    Operation::Sub(ref binary) => {
                        arithmetic!(Op::Sub, binary, i64::checked_sub, |a, b| Some(a - b));
                    }
                    Operation::Mul(ref binary) => {
                        arithmetic!(Op::Mul, binary, number::multiply, |a, b| Some(a * b));
                    }
                    Operation::Div(ref binary) => {
                        arithmetic!(Op::Div, binary, number::floor_divide, number::float_divide);
                    }
                    Operation::Mod(ref binary) => {
                        arithmetic!(Op::Mod, binary, number::modulo, number::float_modulo);
                    }
                    Operation::Bits(op, Binary { a, b, result }) => {
                        let (a, b) = or_stop!(cell!(a).as_int().zip(cell!(b).as_int()));
                        cell!(result) = Value::int(match op {
                            Op::BitAnd => a & b,
                            Op::BitOr => a | b,
                            Op::BitXor => a ^ b,
                            _ => number::shift(a, b),
                        });
                    }
                    Operation::Index(op, Binary { a, b, result }) => {
                        let (a, b) = (cell!(a), cell!(b));
                        cell!(result) = if a.tag == Tag::ARRAY
                            && b.tag == Tag::INT
                            && let array = state.runtime.heap.array(a)
                            && b.bits < array.length.into()
                        {
                            array.get(b.bits as usize)
                        } else {
                            apply!(op, [a, b, Value::NULL])
                        };
                    }
                    Operation::Store { op, array, index, value } => {
                        let (target, index, value) = (cell!(array), cell!(index), cell!(value));
                        if target.tag == Tag::ARRAY
                            && index.tag == Tag::INT
                            && let array = state.runtime.heap.array_mut(target)
                            && index.bits < array.length.into()
                            && array.element.takes_as_it_is(value)
                        {
                            array.set(index.bits as usize, value);
                        } else if op == Op::Sare {
                            apply!(op, [target, index, value]);
                        } else {
                            apply!(op, [value, target, index]);
                        }
                    }
                    Operation::Compare(op, orders, Binary { a, b, result }) => {
                        let (a, b) = (cell!(a), cell!(b));
                        cell!(result) = match orders.test(a, b) {
                            Some(holds) => Value::truth(holds),
                            None => apply!(op, [a, b, Value::NULL]),
                        };
                    }
                    Operation::Apply { op, operands: [a, b, c], result } => {
                        cell!(result) = apply!(op, [cell!(a), cell!(b), cell!(c)]);
                    }
                    Operation::Gather { first, count, result } => {
                        let values = &cells[first.resolve(&bases)..][..count as usize];
                        cell!(result) = or_stop!(state.runtime.heap.gather(values).ok());
                    }
                    Operation::If { op, orders, when, a, b, edge } => {
                        let (a, b) = (cell!(a), cell!(b));
                        let taken = match orders.test(a, b) {
                            Some(taken) => taken,
                            None => (apply!(op, [a, b, Value::NULL]).bits != 0) == when,
                        };
                        if taken {
                            follow!(edge);
                        }
                    }
                    Operation::IfTrue { when, condition, edge } => {
                        if cell!(condition).is_true() == when {
                            follow!(edge);
                        }
                    }
                    Operation::Jump { edge } => follow!(edge),
                    Operation::JumpToLabel { label, height } => {
                        let labels = &code.program.functions[state.frame.function as usize].labels;
                        let label = cell!(label).as_int().and_then(|at| usize::try_from(at).ok());
                        state.frame.pc = *or_stop!(label.and_then(|label| labels.get(label)));
                        set_top!(height);
                        continue 'enter;
                    }
                    Operation::Call { function, resume } => {
                        call!(resume, state.call(code, function))
                    }
                    Operation::CallValue { tail, callee, count, resume } => {
                        let Some(Callable::Bytecode(function)) = cell!(callee).as_callable() else {
                            stop!()
                        };
                        let opening = Opening { arguments: Some(count), tail, module: None };
                        call!(resume, state.call_literal(code, function, opening));
                    }
                    Operation::CallIf { tail, condition, ref callee, resume } => {
                        if or_stop!(cell!(condition).as_int()) == 1 {
                            let (_, (_, callee)) = locate!(callee);
                            let Some(Callable::Bytecode(function)) = callee.as_callable() else {
                                stop!()
                            };
                            let opening = Opening { arguments: None, tail, module: None };
                            call!(resume, state.call_literal(code, function, opening));
                        }
                    }
                    Operation::Return { height } => {
                        set_top!(height);
                        let is_last = state.callers.len() as u32 <= stretch.until_depth;
                        if state.callers.is_empty() {
                            state.frame.pc = self.sites[self.operation_sites[next - 1] as usize].pc;
                        }
                        state.finish_call();
                        if is_last {
                            break 'enter None;
                        }
                        continue 'enter;
                    }
                    Operation::LoadGlobal { from, result } => match cell!(from) {
                        Value { tag: Tag::ABSENT, .. } => stop!(),
                        value => cell!(result) = value,
                    },
                    Operation::Load { ref attribute, result } => {
                        let (_, (_, value)) = locate!(attribute);
                        cell!(result) = value;
                    }
                    Operation::Save { ref attribute, from } => {
                        let (class, (slot, _)) = locate!(attribute);
                        state.runtime.heap.tables[class.handle()].replace(slot, cell!(from));
                    }
                    Operation::Enter { class, name } => {
                        let class = cell!(class);
                        or_stop!(state.enter(class, name).ok());
                        cells = &mut state.cells[..];
                    }
                    Operation::Leave { to_root, first_slot, end_slot } => {
                        or_stop!(state.leave(to_root, first_slot, end_slot).ok());
                        cells = &mut state.cells[..];
                    }
                    Operation::Count { start, end } => probes.count(start, end),
                    Operation::Stop => stop!(),
                }
            }
        };
        if let Some(site) = stopped_at {
            fuel += self.write_back(site, &bases, state, probes);
        }
        state.steps += (allowed - fuel) as u64;
    }

    /// Puts the machine as it was at a site, and gives the steps that did not happen.
    #[inline(never)]
    fn write_back(
        &self,
        site: u32,
        bases: &[u32; 4],
        state: &mut State,
        probes: &mut Probes,
    ) -> i32 {
        let site = &self.sites[site as usize];
        let pending = &self.pending[site.pending.start as usize..site.pending.end as usize];
        // One pending value may lie in another's cell, so all are read before any is written.
        let mut values = [Value::NULL; HEADROOM as usize];
        for (value, address) in values.iter_mut().zip(pending) {
            *value = state.cells[address.resolve(bases)];
        }
        let top = Address::stack(site.height).resolve(bases);
        state.cells[top - pending.len()..top].copy_from_slice(&values[..pending.len()]);
        (state.bounds.stack_top, state.frame.pc) = (top as u32, site.pc);
        probes.count(site.counted_to, site.pc);
        site.refund
    }
}
