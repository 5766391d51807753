//! Fast paths on sets, dicts and classes, with an int or a string for the key.

use std::mem::offset_of;

use wasm_encoder::ValType;

use super::{Emitter, Slab};
use crate::isa::Op;
use crate::jit::body::{Label, PAYLOAD, Place};
use crate::jit::context::Helper;
use crate::jit::operand::Operand;
use crate::jit::types::{SMALL, SMALL_BITS};
use crate::runtime::Tag;
use crate::runtime::index::Hash;
use crate::runtime::table::{Entry, Table};

const ENTRIES: usize = offset_of!(Table, address);
const WORD_BYTES: usize = size_of::<u32>();
const LINK_BYTES: usize = 2 * WORD_BYTES;
const KEY: usize = offset_of!(Entry, key);
const VALUE: usize = offset_of!(Entry, value);

impl Emitter<'_> {
    fn table(&mut self, table: Operand) -> Place {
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
        (key.is(Tag::STRING) || key.is(Tag::INT) && !table.is(Tag::CLASS)).then_some(())?;
        // While its key stays where it was seen, the code has no call in it.
        let is_settled = !self.site().slots.is_empty() && !self.site().is_lenient();
        match (op, table.is(Tag::SET)) {
            (Op::CmpGe | Op::CmpLt, _) => {
                let entry = self.find(table, key);
                self.w.address(entry).i32_eqz();
                if op == Op::CmpGe {
                    self.w.i32_eqz();
                }
                return Some(self.w.keep_truth());
            }
            (Op::GetIndex, false) if is_settled => {
                let entry = self.find_settled(table, key);
                return Some(self.w.load_value(entry.plus(VALUE), None));
            }
            (Op::GetIndex, false) => {
                let entry = self.find(table, key);
                self.w.address(entry).i32_eqz();
                self.bail_if();
                return Some(self.w.load_value(entry.plus(VALUE), None));
            }
            (Op::SetIndex, false) if is_settled => {
                let entry = self.find_settled(table, key);
                self.w.store(entry.plus(VALUE), value);
            }
            (Op::Add, true) | (Op::SetIndex, false) => {
                let (entry, exchange) = (self.find(table, key), self.exchange(0));
                self.w.address(entry).if_().store(entry.plus(VALUE), value).else_();
                self.w.store(exchange, value);
                self.keyed_helper(Helper::InsertNew, table, key);
                self.w.i32_eqz();
                self.bail_if();
                self.w.end();
            }
            (Op::Sub, true) => {
                self.keyed_helper(Helper::Remove, table, key);
                self.w.drop();
            }
            (Op::DelIndex, _) => {
                self.keyed_helper(Helper::Remove, table, key);
                self.w.i32_eqz();
                self.bail_if();
            }
            _ => return None,
        }
        Some(Operand::NULL)
    }

    /// Sets a key, whose type is known, in a dict or class.
    pub(super) fn set_key(&mut self, table: Operand, key: Operand, value: Operand) {
        let fast = |this: &mut Self| this.table_path(Op::SetIndex, table, key, value);
        let helper = (Helper::Insert, key.known().map_or(0, |tag| tag.0 as u32));
        self.fast_or_helper(helper, &[table, key, value], Some(Tag::NULL), &fast);
    }

    /// The value of a key in a dict, or null.
    pub(super) fn lookup_or_null(&mut self, dict: Operand, key: Operand) -> Operand {
        let (entry, value) = (self.find(dict, key), self.w.new_operand(None));
        self.w.address(entry).if_().load(entry.plus(VALUE), None).pop_into(value);
        self.w.else_().copy(Operand::NULL, value).end();
        value
    }

    fn keyed_helper(&mut self, helper: Helper, table: Operand, key: Operand) {
        self.w.size(self.environment.context).tag(key).bits(table).bits(key).call(helper as u32);
    }

    /// The place of the key's entry, or 0.
    fn find(&mut self, table: Operand, key: Operand) -> Place {
        let (header, entry) = self.look_where_seen(table, key, Label::Unsure);
        self.w.block(Label::Unsure);
        self.probe(header, entry, table, key);
        self.w.end();
        self.keyed_helper(Helper::Locate, table, key);
        self.w.local_set(entry).end();
        Place(Some(entry), 0)
    }

    /// The place of the key's entry. It bails unless that is where it has been seen.
    fn find_settled(&mut self, table: Operand, key: Operand) -> Place {
        let (_, entry) = self.look_where_seen(table, key, Label::Slow);
        self.w.end();
        Place(Some(entry), 0)
    }

    /// Opens [`Label::Found`], and tries the slots where the key has been seen. After the last it
    /// bails or goes on. Gives the table's header, and the local for the entry's address.
    fn look_where_seen(&mut self, table: Operand, key: Operand, last: Label) -> (Place, u32) {
        let (header, entry) = (self.table(table), self.w.temporary(ValType::I32));
        self.w.block(Label::Found);
        let slots = &self.site().slots;
        for (position, &slot) in (1..).zip(slots) {
            let missed = if position == slots.len() { last } else { Label::Unsure };
            let w = self.w.block(Label::Unsure);
            w.i32_load(header.plus(offset_of!(Table, slot_count))).size(slot as usize).i32_le_u();
            self.miss_if(missed);
            let w = self.w.i32_load(header.plus(ENTRIES));
            w.size(slot as usize * size_of::<Entry>()).i32_add().local_set(entry);
            self.expect_key(Place(Some(entry), 0), table, key, missed);
            self.w.br(Label::Found).end();
        }
        (header, entry)
    }

    /// Goes to `missed` unless the entry has this very key.
    fn expect_key(&mut self, entry: Place, table: Operand, key: Operand, missed: Label) {
        self.w.i64_load(entry.plus(KEY + PAYLOAD)).bits(key).i64_ne();
        self.miss_if(missed);
        if !table.is(Tag::CLASS) {
            self.w.i32_load(entry.plus(KEY)).tag(key).i32_ne();
            self.miss_if(missed);
        }
    }

    fn miss_if(&mut self, missed: Label) {
        match missed {
            Label::Slow => self.bail_if(),
            _ => _ = self.w.br_if(missed),
        }
    }

    /// Follows the key's chain in the index, as `runtime::index` does. It sets `entry` and goes to
    /// [`Label::Found`], or goes to [`Label::Unsure`].
    fn probe(&mut self, header: Place, entry: u32, table: Operand, key: Operand) {
        let bits = self.w.i32_load(header.plus(offset_of!(Table, index.bits))).keep_place();
        self.w.address(bits).i32_eqz().br_if(Label::Unsure);
        let hash = self.hash(key);
        let w = &mut self.w;
        let words = w.i32_load(header.plus(offset_of!(Table, index.address))).keep_place();
        w.address(hash).address(bits).i32_shr_u().i32_const(Hash::SHORT_SPREAD as i32).i32_mul();
        w.address(bits).i32_rotl().address(hash).i32_add();
        w.i32_const(1).address(bits).i32_shl().i32_const(1).i32_sub().i32_and();
        let word = w.size(WORD_BYTES).i32_mul().address(words).i32_add().keep(ValType::I32);

        w.block(Label::Chain).i32_load(Place(Some(word), 0)).local_tee(entry);
        w.i32_eqz().br_if(Label::Found);
        let slot = w.local_get(entry).i32_const(1).i32_sub().keep_place();
        w.size(WORD_BYTES).address(bits).i32_shl().address(words).i32_add();
        let link = w.address(slot).size(LINK_BYTES).i32_mul().i32_add().keep_place();
        w.i32_load(link).address(hash).i32_ne().if_();
        w.address(link).size(WORD_BYTES).i32_add().local_set(word).br(Label::Chain).end().end();

        w.address(slot).size(size_of::<Entry>()).i32_mul().i32_load(header.plus(ENTRIES));
        w.i32_add().local_set(entry);
        // A small int's hash is exact.
        if key.narrowest() != Some(SMALL) {
            self.expect_key(Place(Some(entry), 0), table, key, Label::Unsure);
        }
        self.w.br(Label::Found);
    }

    /// Goes to [`Label::Unsure`] for a long string, whose hash is of its text.
    fn hash(&mut self, key: Operand) -> Place {
        let w = &mut self.w;
        if key.is(Tag::STRING) {
            w.bits(key).i64_const(0).i64_lt_s().br_if(Label::Unsure);
        } else {
            w.handle(key).i32_const(Hash::EXACT as i32).i32_or();
        }
        if key.narrowest() != Some(SMALL) {
            w.bits(key).bits(key).i64_const(32).i64_shr_u().i64_xor();
            w.i64_const(Hash::SPREAD as i64).i64_mul().i64_const(33).i64_shr_u().i32_wrap_i64();
            if key.is(Tag::INT) {
                w.bits(key).i64_const(Hash::EXACT.into()).i64_lt_u().select();
            }
        }
        w.keep_place()
    }
}
