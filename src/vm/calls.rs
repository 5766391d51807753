//! Calls, returns and the class path.

use super::code::{Code, Layout};
use super::state::{Scope, State};
use crate::error::ErrorKind;
use crate::runtime::{Fault, Outcome, Value};

/// How a call of the object dialect begins.
#[derive(Clone, Copy)]
pub struct Opening {
    /// How many values on top become the callee's stack; `None` shares the caller's.
    pub arguments: Option<u32>,
    /// It replaces the running call.
    pub tail: bool,
    /// The class whose `init` is called.
    pub module: Option<u32>,
}

impl State {
    /// Classes entered and functions called; root and the top level are not counted.
    #[inline]
    pub fn call_entries(&self) -> u32 {
        (self.callers.len() + self.scopes.len() - 1) as u32
    }

    #[inline]
    fn admit_entries(&self, added: u32) -> Outcome<()> {
        if self.call_entries() + added > self.limits.call_entries {
            return Err(self.limits.calls_passed());
        }
        Ok(())
    }

    #[inline]
    fn reserve_locals(&mut self, first: u32, layout: &Layout) -> Outcome<()> {
        let top = first.saturating_add(layout.slots);
        if top <= self.bounds.locals_end { Ok(()) } else { self.grow_locals(top) }
    }

    /// Makes `function` the running call, leaving its slots as they are. The caller's `pc` is
    /// already past the call.
    #[inline]
    pub fn open_frame(&mut self, function: u32, layout: &Layout, floor: u32, tail: bool) {
        if !tail {
            self.callers.push(self.frame);
            self.frame.locals = self.bounds.locals_top;
            self.frame.first_scope = self.scopes.len() as u32;
        }
        (self.frame.function, self.frame.pc, self.frame.floor) = (function, layout.start, floor);
        self.bounds.locals_top = self.frame.locals + layout.slots;
    }

    /// A compact call, whose arguments are on the stack.
    #[inline(always)]
    pub fn call(&mut self, code: &Code, function: u32) -> Outcome<()> {
        let layout = &code.functions[function as usize];
        self.admit_entries(1)?;
        self.reserve_locals(self.bounds.locals_top, layout)?;
        self.bounds.stack_top -= layout.parameters;
        self.open_frame(function, layout, self.bounds.stack_top, false);
        let (below, stack) = self.cells.split_at_mut(self.bounds.stack_top as usize);
        let slots = &mut below[self.frame.locals as usize..self.bounds.locals_top as usize];
        let mut arguments = stack[..layout.parameters as usize].iter();
        slots.iter_mut().for_each(|slot| *slot = arguments.next().copied().unwrap_or(Value::NULL));
        Ok(())
    }

    /// An object-dialect call of bytecode, whose function value is already popped.
    #[inline(always)]
    pub fn call_literal(&mut self, code: &Code, function: u32, opening: Opening) -> Outcome<()> {
        let layout = &code.functions[function as usize];
        let Opening { arguments, tail, module } = opening;
        self.admit_entries(u32::from(!tail) + u32::from(module.is_some()))?;
        self.reserve_locals(if tail { self.frame.locals } else { self.bounds.locals_top }, layout)?;
        let floor = arguments.map_or(self.frame.floor, |count| self.bounds.stack_top - count);
        self.open_frame(function, layout, floor, tail);
        self.clear_slots(0, layout.slots);
        if let Some(class) = module {
            self.open_scope(class, None);
        }
        Ok(())
    }

    #[inline]
    fn clear_slots(&mut self, first: u32, end: u32) {
        let slots = (self.frame.locals + first) as usize..(self.frame.locals + end) as usize;
        self.cells[slots].fill(Value::NULL);
    }

    /// Ends the running call; at the top level, the program.
    #[inline]
    pub fn finish_call(&mut self) {
        match self.callers.pop() {
            Some(caller) => {
                self.scopes.truncate(self.frame.first_scope as usize);
                self.bounds.locals_top = self.frame.locals;
                self.frame = caller;
            }
            None => self.ended = true,
        }
    }

    #[inline]
    pub fn open_scope(&mut self, class: u32, name: Option<u32>) {
        self.scopes.push(Scope { class, parent: self.frame.scope, name });
        self.frame.scope = self.scopes.len() as u32 - 1;
    }

    #[inline]
    pub fn enter(&mut self, class: Value, name: Option<u32>) -> Outcome<()> {
        self.heap().expect(class, crate::runtime::Tag::CLASS, "a class")?;
        self.admit_entries(1)?;
        self.open_scope(class.handle(), name);
        Ok(())
    }

    #[inline]
    pub fn leave(&mut self, to_root: bool, first_slot: u32, end_slot: u32) -> Outcome<()> {
        let left = self.frame.scope;
        if left == 0 && !to_root {
            return Err(Fault::wants(ErrorKind::Scope, "a class to leave", "the program in root"));
        }
        self.frame.scope = if to_root { 0 } else { self.scopes[left as usize].parent };
        // A caller's scopes stay, since it comes back to them.
        let kept = self.frame.first_scope.max(if to_root { 0 } else { left });
        self.scopes.truncate(kept as usize);
        self.clear_slots(first_slot, end_slot);
        Ok(())
    }
}
