//! Watches: which instructions can change a variable, and whether the next one does.

use serde::Serialize;

use super::variable::{Scope, Variable};
use crate::isa::Op;
use crate::program::{Instruction, Operand, Program};
use crate::runtime::Value;
use crate::vm::Machine;

/// A container is often changed by a function that it was handed to, so this many calls are looked through.
const CALLS_SEARCHED: usize = 16;

/// A change to a watched variable.
#[derive(Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct WatchChange {
    /// The watch, as it was given.
    pub name: String,
    /// The earlier value's text, unless the variable is new.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<String>,
    /// The new value's text.
    pub after: String,
}

pub(super) struct PendingChange {
    name: String,
    before: Option<String>,
    value: Value,
    /// For `add` and `sub`, which may leave a container as it is.
    length_before: Option<usize>,
}

impl PendingChange {
    /// The change, once the instruction has run. No collection has followed it, so the value is still there.
    pub fn confirm(self, machine: &Machine) -> Option<WatchChange> {
        let Self { name, before, value, length_before } = self;
        let changed = length_before.is_none() || length_before != machine.length(value);
        changed.then(|| WatchChange { name, before, after: machine.text(value) })
    }
}

pub(super) struct Watch {
    name: String,
    variables: Vec<Variable>,
}

/// Which operand, from the deepest, an operation changes in place.
fn changed_operand(op: Op) -> Option<usize> {
    match op {
        Op::Add | Op::Sub | Op::Sare | Op::Rarr | Op::ArrayPop | Op::DelIndex | Op::Sort => Some(0),
        Op::SetIndex => Some(1),
        _ => None,
    }
}

impl Watch {
    pub fn new(program: &Program, name: &str) -> Result<Self, String> {
        let variables = Variable::named(program, name.trim());
        if variables.is_empty() {
            return Err(format!("the program has no variable `{}`", name.trim()));
        }
        Ok(Self { name: name.into(), variables })
    }

    pub fn may_change_at(&self, function: u32, instruction: Instruction, in_place: bool) -> bool {
        let Instruction { op, operand } = instruction;
        let stores_in = |variable: &Variable| match operand {
            _ if !variable.belongs_to(function) => false,
            Operand::Folded(number) => number as u32 == variable.number,
            Operand::Name(number) => number == variable.number,
            _ => true,
        };
        if let Some(scope) = Scope::written_by(op) {
            return self
                .variables
                .iter()
                .any(|variable| variable.scope == scope && stores_in(variable));
        }
        let may_edit = match (op, operand) {
            (Op::Builtin, Operand::Folded(number)) => {
                Op::builtin(number.into()).and_then(changed_operand).is_some()
            }
            (Op::Builtin | Op::CallValue | Op::CallIf, _) => true,
            _ => changed_operand(op).is_some(),
        };
        in_place && may_edit
    }

    fn holds(&self, machine: &Machine, test: &dyn Fn(Value) -> bool) -> bool {
        (0..=machine.call_depth() as usize).rev().take(CALLS_SEARCHED).any(|call| {
            self.variables.iter().any(|variable| variable.read_in(machine, call).is_some_and(test))
        })
    }

    pub fn holds_container(&self, machine: &Machine) -> bool {
        self.holds(machine, &Value::is_container)
    }

    pub fn pending_change(&self, machine: &Machine) -> Option<PendingChange> {
        let (before, value, length_before) = match self.pending_store(machine) {
            Some((before, value)) => (before, value, None),
            None => {
                let (next, stack) = (machine.next(), machine.state.stack());
                let container =
                    *stack.get(stack.len() - next.popped + changed_operand(next.op)?)?;
                if !container.is_container() || !self.holds(machine, &|held| held.is(container)) {
                    return None;
                }
                let length =
                    machine.length(container).filter(|_| matches!(next.op, Op::Add | Op::Sub));
                (Some(container), container, length)
            }
        };
        let before = before.map(|before| machine.text(before));
        Some(PendingChange { name: self.name.clone(), before, value, length_before })
    }

    /// The old value and the new, if the next instruction stores a different one.
    fn pending_store(&self, machine: &Machine) -> Option<(Option<Value>, Value)> {
        let Instruction { op, operand } = machine.program().code[machine.pc() as usize];
        let scope = Scope::written_by(op)?;
        let (number, value) = match operand {
            Operand::Name(name) => (name.into(), machine.operand(0)?),
            _ => (machine.operand(0)?.as_int()?, machine.operand(1)?),
        };
        let variable = self.variables.iter().find(|variable| {
            (variable.scope, i64::from(variable.number)) == (scope, number)
                && variable.belongs_to(machine.state.frame.function)
        })?;
        let before = variable.read(machine);
        let same = before.is_some_and(|before| {
            before.is(value)
                || (before.tag == value.tag && machine.heap().equal_keys(before, value))
        });
        (!same || (op == Op::CopyAttribute && value.is_container())).then_some((before, value))
    }
}
