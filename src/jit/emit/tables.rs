//! Fast paths on sets, dicts and classes, with an int or a string for the key.

use std::mem::offset_of;

use super::{Emitter, Slab};
use crate::isa::Op;
use crate::jit::body::{Operand, Place};
use crate::jit::context::Helper;
use crate::jit::feedback::SMALL_BITS;
use crate::runtime::Tag;
use crate::runtime::table::{Entry, Table};

impl Emitter<'_> {
    pub(super) fn table(&mut self, table: Operand) -> Place {
        self.object(Slab::Tables, table, size_of::<Table>())
    }

    /// `value` is what `set_index` stores.
    pub(super) fn table_path(
        &mut self,
        op: Op,
        table: Operand,
        key: Operand,
        value: Operand,
    ) -> Option<Operand> {
        if op == Op::Length {
            let length = self.table(table).plus(offset_of!(Table, length));
            return Some(self.w.i64_load32_u(length).keep_natural(SMALL_BITS));
        }
        let is_key = |&tag: &Tag| tag == Tag::STRING || tag == Tag::INT && !table.is(Tag::CLASS);
        let tag = key.known().filter(is_key)?;
        let helper = match (op, table.is(Tag::SET)) {
            (Op::CmpGe | Op::CmpLt, _) | (Op::GetIndex, false) => Helper::Locate,
            (Op::Add, true) | (Op::SetIndex, false) => Helper::Insert,
            (Op::Sub, true) | (Op::DelIndex, _) => Helper::Remove,
            _ => return None,
        };
        if helper == Helper::Insert {
            let place = self.exchange(0);
            self.w.store(place, value);
        }
        self.w.size(self.environment.context).tag_const(tag).bits(table).bits(key);
        let answer = self.w.call(helper as u32).keep_place();
        match op {
            Op::CmpGe => return Some(self.w.address(answer).i32_const(0).i32_ne().keep_truth()),
            Op::CmpLt => return Some(self.w.address(answer).i32_eqz().keep_truth()),
            Op::Sub => return Some(Operand::NULL),
            _ => self.w.address(answer).i32_eqz(),
        };
        self.bail_if();
        if op != Op::GetIndex {
            return Some(Operand::NULL);
        }
        let entries = self.table(table).plus(offset_of!(Table, address));
        self.w.address(answer).i32_const(1).i32_sub().size(size_of::<Entry>()).i32_mul();
        let entry = self.w.i32_load(entries).i32_add().keep_place();
        Some(self.w.load_value(entry.plus(offset_of!(Entry, value)), None))
    }
}
