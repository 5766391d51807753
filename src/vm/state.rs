//! Everything that a run changes. A checkpoint is a clone of it.

use super::code::Code;
use super::limits::Limits;
use super::report::RunError;
use crate::runtime::{Fault, Heap, Outcome, Runtime, Tag, Value};

/// Locals are counted against the heap a block at a time, so that a call rarely has to count.
const LOCALS_BLOCK: u32 = 256;
const LOCALS_BLOCK_BYTES: u64 = 16 * LOCALS_BLOCK as u64;
/// Cells kept past the stack's room, so that a window of fixed size fits wherever it starts.
const SPARE_CELLS: u32 = 256;

/// One running call.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct Frame {
    pub function: u32,
    /// The next instruction.
    pub pc: u32,
    /// The lowest cell of the stack that it can reach.
    pub floor: u32,
    /// The cell of its slot 0.
    pub locals: u32,
    /// The scope of its current class.
    pub scope: u32,
    /// Scopes from this one on are those that it entered, and end with it.
    pub first_scope: u32,
}

/// A class that was entered.
#[derive(Clone, Copy, Debug)]
pub struct Scope {
    pub class: u32,
    /// The scope that it was entered from.
    pub parent: u32,
    /// The attribute that `godown` named.
    pub name: Option<u32>,
}

/// Where the parts of [`State::cells`] lie: constants and globals, then locals, then the stack.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bounds {
    pub locals_start: u32,
    pub locals_top: u32,
    /// Locals may reach this far with no more memory and nothing more to count.
    pub locals_end: u32,
    pub stack_start: u32,
    pub stack_top: u32,
    /// The stack may reach this far with no more memory and within its limit.
    pub stack_end: u32,
    counted_blocks: u32,
}

#[derive(Debug, Default)]
pub struct State {
    pub runtime: Runtime,
    /// One array, so that the fused interpreter reads any operand the same way.
    pub cells: Vec<Value>,
    pub bounds: Bounds,
    pub frame: Frame,
    /// The calls that wait for `frame`, the top level first.
    pub callers: Vec<Frame>,
    /// Root first.
    pub scopes: Vec<Scope>,
    pub steps: u64,
    pub ended: bool,
    pub error: Option<RunError>,
    pub limits: Limits,
}

impl State {
    pub(super) fn new(code: &Code, mut heap: Heap, limits: Limits) -> Self {
        let root = heap.new_table(Tag::CLASS).map_or(0, Value::handle);
        let top_level = &code.functions[0];
        let locals = code.cells.len() as u32;
        let stack = locals + top_level.slots + 64;
        let counted_blocks = top_level.slots / LOCALS_BLOCK;
        heap.meter.bytes += u64::from(counted_blocks) * LOCALS_BLOCK_BYTES;
        let mut state = Self {
            runtime: Runtime { heap, ..Runtime::default() },
            cells: code.cells.clone(),
            bounds: Bounds {
                locals_start: locals,
                locals_top: locals + top_level.slots,
                stack_start: stack,
                stack_top: stack,
                counted_blocks,
                ..Bounds::default()
            },
            frame: Frame {
                pc: top_level.start,
                floor: stack,
                locals,
                first_scope: 1,
                ..Frame::default()
            },
            scopes: vec![Scope { class: root, parent: 0, name: None }],
            limits,
            ..Self::default()
        };
        state.cells.resize((stack + 64 + SPARE_CELLS) as usize, Value::NULL);
        state.update_ends();
        state
    }

    pub fn heap(&self) -> &Heap {
        &self.runtime.heap
    }

    /// Every call's values, bottom first.
    pub fn stack(&self) -> &[Value] {
        &self.cells[self.bounds.stack_start as usize..self.bounds.stack_top as usize]
    }

    #[inline(always)]
    pub fn current_class(&self) -> Value {
        Value::reference(Tag::CLASS, self.scopes[self.frame.scope as usize].class)
    }

    /// About how much memory a clone takes.
    pub fn bytes(&self) -> usize {
        size_of::<Self>()
            + self.heap().footprint()
            + size_of_val(&*self.cells)
            + size_of_val(&*self.callers)
            + size_of_val(&*self.scopes)
    }

    fn update_ends(&mut self) {
        let bounds = &mut self.bounds;
        let counted = (bounds.counted_blocks + 1) * LOCALS_BLOCK - 1;
        bounds.locals_end = bounds.stack_start.min(bounds.locals_start + counted);
        let limit = bounds.stack_start.saturating_add(self.limits.stack_values);
        bounds.stack_end = limit.min(self.cells.len() as u32 - SPARE_CELLS);
    }

    /// Makes room for the stack to reach the cell `top`.
    #[inline]
    pub fn reserve_stack(&mut self, top: u32) -> Outcome<()> {
        if top <= self.bounds.stack_end { Ok(()) } else { self.grow_stack(top) }
    }

    #[cold]
    fn grow_stack(&mut self, top: u32) -> Outcome<()> {
        let (start, limit) = (self.bounds.stack_start, self.limits.stack_values);
        if top - start > limit {
            return Err(self.limits.stack_passed());
        }
        let room = limit.min((top - start).saturating_mul(2));
        self.cells.resize((start + room + SPARE_CELLS) as usize, Value::NULL);
        self.update_ends();
        Ok(())
    }

    /// Makes room for so many more values, or as many as the limit allows.
    #[inline]
    pub fn reserve_headroom(&mut self, count: u32) {
        let wanted = self.limits.stack_values.min(self.stack().len() as u32 + count);
        _ = self.reserve_stack(self.bounds.stack_start + wanted);
    }

    /// Makes room for locals to reach the cell `top`. It may move the stack.
    #[cold]
    pub fn grow_locals(&mut self, top: u32) -> Outcome<()> {
        let used = top - self.bounds.locals_start;
        let blocks = (used / LOCALS_BLOCK).saturating_sub(self.bounds.counted_blocks);
        if blocks > 0 {
            self.runtime.heap.charge(u64::from(blocks) * LOCALS_BLOCK_BYTES)?;
            self.bounds.counted_blocks += blocks;
        }
        let old_start = self.bounds.stack_start;
        if top > old_start {
            let shift = top - old_start + used / 2;
            // A folded integer or a popped operand may lie above the top, so all of it moves.
            let old_length = self.cells.len();
            self.cells.try_reserve_exact(shift as usize).map_err(|_| Fault::HeapFull)?;
            self.cells.resize(old_length + shift as usize, Value::NULL);
            self.cells.copy_within(old_start as usize..old_length, (old_start + shift) as usize);
            self.bounds.stack_start += shift;
            self.bounds.stack_top += shift;
            self.frame.floor += shift;
            self.callers.iter_mut().for_each(|caller| caller.floor += shift);
        }
        self.update_ends();
        Ok(())
    }

    /// Collects, and gives the number of roots.
    pub fn collect(&mut self) -> usize {
        let bounds = &mut self.bounds;
        bounds.counted_blocks = (bounds.locals_top - bounds.locals_start) / LOCALS_BLOCK;
        let classes: Vec<Value> =
            self.scopes.iter().map(|scope| Value::reference(Tag::CLASS, scope.class)).collect();
        let roots = [
            &self.cells[..bounds.locals_top as usize],
            &self.cells[bounds.stack_start as usize..bounds.stack_top as usize],
            &classes,
        ];
        self.runtime.heap.collect(&roots, u64::from(bounds.counted_blocks) * LOCALS_BLOCK_BYTES);
        let root_count = roots.iter().map(|part| part.len()).sum();
        self.update_ends();
        root_count
    }
}

impl Clone for State {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.clone_from(self);
        copy
    }

    /// Reuses this state's buffers, which is several times quicker than touching fresh memory.
    fn clone_from(&mut self, source: &Self) {
        self.runtime.heap.clone_from(&source.runtime.heap);
        self.runtime.random = source.runtime.random;
        self.runtime.positions = source.runtime.positions;
        self.cells.clone_from(&source.cells);
        self.callers.clone_from(&source.callers);
        self.scopes.clone_from(&source.scopes);
        self.error.clone_from(&source.error);
        (self.bounds, self.frame, self.limits) = (source.bounds, source.frame, source.limits);
        (self.steps, self.ended) = (source.steps, source.ended);
    }
}
