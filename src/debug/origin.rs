//! Which step pushed each value on the stack.

use crate::isa::Op;
use crate::program::Operand;
use crate::vm::Machine;

/// Above every index of the stack, so that one number can say either.
const STEP: u64 = 1 << 32;

/// Follows the stack through a stretch of steps. A value that is only moved or looked at keeps its origin.
#[derive(Default)]
pub(super) struct Origins {
    /// For each value: its index when the stretch began, or `STEP` plus the step that pushed it.
    slots: Option<Vec<u64>>,
}

impl Origins {
    /// Takes the next instruction's operands off, and returns the origin of whatever it will push.
    pub fn before_step(&mut self, machine: &Machine) -> u64 {
        let slots =
            self.slots.get_or_insert_with(|| (0..machine.state.stack().len() as u64).collect());
        let (next, origin) = (machine.next(), STEP + machine.steps());
        let first = slots.len().saturating_sub(next.popped);
        if let Operand::Folded(_) = next.instruction.operand {
            slots.push(origin);
        }
        match next.op {
            Op::Dup | Op::Over => {}
            Op::Swap | Op::Rot => slots[first..].rotate_left(1),
            Op::Swpm => {
                slots.pop();
                slots[first..].reverse();
            }
            Op::Gare | Op::Garl | Op::Gart | Op::CopyAttribute => slots.truncate(first + 1),
            _ => slots.truncate(first),
        }
        origin
    }

    pub fn after_step(&mut self, machine: &Machine, origin: u64) {
        if let Some(slots) = &mut self.slots {
            slots.resize(machine.state.stack().len(), origin);
        }
    }

    /// The step that pushed the value at an index, or else its index when the stretch began.
    pub fn of(&self, index: usize) -> Result<u64, usize> {
        let slot = self.slots.as_ref().map_or(index as u64, |slots| slots[index]);
        slot.checked_sub(STEP).ok_or(slot as usize)
    }
}
