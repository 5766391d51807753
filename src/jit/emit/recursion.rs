//! A compact function whose recursion is too deep for the native stack.
//!
//! Its calls of itself push the machine's own frames and jump to its start, and its returns pop
//! them and jump back, so that depth costs nothing extra. It is therefore always the outermost
//! compiled call, and keeps its stack in memory.

use std::mem::offset_of;

use super::{Emitter, Ended, Flow, slot_place};
use crate::jit::body::{Operand, Place, VALUE};
use crate::jit::context::Context;
use crate::jit::unit::Convention;
use crate::vm::state::Frame;

const FRAME: usize = size_of::<Frame>();

impl Emitter<'_> {
    /// The fields of a frame that are cells, with the locals that hold their addresses.
    fn frame_cells(&self) -> [(usize, Option<u32>); 2] {
        [
            (offset_of!(Frame, locals), Some(Convention::SLOTS)),
            (offset_of!(Frame, floor), self.convention.floor),
        ]
    }

    pub(super) fn recurse(&mut self) -> Flow {
        let (count, slots) = (self.layout.parameters as usize, self.layout.slots as usize);
        self.inspect(count)?;
        self.expect_small(count);
        self.flush(count);
        let top = self.field(offset_of!(Context, frames_top));
        let end = self.field(offset_of!(Context, frames_end));
        let room = self.field(offset_of!(Context, locals_room));
        let frame = self.w.i32_load(top).keep_place();
        self.w.address(frame).i32_load(end).i32_ge_u();
        self.w.local_get(Convention::SLOTS).size(2 * slots * VALUE).i32_add();
        self.w.i32_load(room).i32_gt_u().i32_or();
        self.exit_if();

        let (next, cells) = (self.frame.pc + 1, self.field(offset_of!(Context, cells)));
        let fixed = [
            (offset_of!(Frame, function), self.observed.function),
            (offset_of!(Frame, pc), next),
            (offset_of!(Frame, scope), 0),
            (offset_of!(Frame, first_scope), 1),
        ];
        for (field, number) in fixed {
            self.w.address(frame).size(number as usize).i32_store(frame.plus(field));
        }
        for (field, local) in self.frame_cells() {
            self.w.address(frame).address(Place(local, 0)).i32_load(cells).i32_sub();
            self.w.size(VALUE.ilog2() as usize).i32_shr_u().i32_store(frame.plus(field));
        }
        self.w.address(top).address(frame).size(FRAME).i32_add().i32_store(top);

        self.w.local_get(Convention::SLOTS).size(slots * VALUE).i32_add();
        self.w.local_set(Convention::SLOTS);
        let floor = self.memory_top(0);
        self.w.address(floor).local_set(self.convention.floor.ok_or(Ended)?);
        self.frame.slots = self.frame.stack.drain(..).map(Some).collect();
        self.frame.slots.resize(slots, Some(Operand::NULL));
        for (slot, &value) in (0..).zip(self.frame.slots.iter().flatten()) {
            self.w.store(slot_place(slot), value);
        }
        Err(self.jump(self.layout.start, next))
    }

    /// Goes back into the calling frame if that is a call of this function by itself. The stack is
    /// flushed.
    pub(super) fn return_to_itself(&mut self) {
        let top = self.field(offset_of!(Context, frames_top));
        let start = self.field(offset_of!(Context, frames_start));
        let cells = self.field(offset_of!(Context, cells));
        let frame = self.w.i32_load(top).size(FRAME).i32_sub().keep_place();
        self.w.address(frame).i32_load(start).i32_ge_u().if_();
        for pc in self.unit().returns_to.clone() {
            self.w.i32_load(frame.plus(offset_of!(Frame, pc))).size(pc as usize).i32_eq();
            self.aside(&mut |this| {
                this.w.address(top).address(frame).i32_store(top);
                for (field, local) in this.frame_cells() {
                    this.w.i32_load(frame.plus(field)).size(VALUE).i32_mul().i32_load(cells);
                    local.iter().for_each(|&local| _ = this.w.i32_add().local_set(local));
                }
                // The frame may be the interpreter's, so nothing is known of its slots.
                this.frame.slots.fill(None);
                this.jump(pc, this.frame.pc)
            });
        }
        self.w.end();
    }

    /// Before a native call: the bound on native depth counts from here.
    pub(super) fn rebase_native_depth(&mut self) {
        let end = self.field(offset_of!(Context, locals_end));
        let room = self.field(offset_of!(Context, locals_room));
        let depth = self.field(offset_of!(Context, native_bytes));
        let wanted = self.w.local_get(Convention::SLOTS).i32_load(depth).i32_add().keep_place();
        self.w.address(end).address(wanted).i32_load(room);
        self.w.address(wanted).i32_load(room).i32_lt_u().select().i32_store(end);
    }
}
