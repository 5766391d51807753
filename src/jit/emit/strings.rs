//! Fast paths on short strings and on ASCII. `runtime::string` describes the payload.

use std::mem::offset_of;

use wasm_encoder::ValType;

use super::Emitter;
use crate::isa::Op;
use crate::jit::body::{Body, Place};
use crate::jit::context::Context;
use crate::jit::operand::Operand;
use crate::jit::types::SMALL;
use crate::runtime::Tag;
use crate::runtime::string::{Buffer, LENGTH_SHIFT, NOT_SHORT_ASCII, SHORT_BYTES};

const ONE_BYTE_LONG: i64 = 1 << LENGTH_SHIFT;
const STRING: Option<Tag> = Some(Tag::STRING);

impl Body {
    /// The length of a short string; that of a long one reads as 128 or more.
    fn short_length(&mut self, string: Operand) -> &mut Self {
        self.bits(string).i64_const(LENGTH_SHIFT.into()).i64_shr_u()
    }

    /// `text` is the place of a long string's text.
    fn ascii_length(&mut self, string: Operand, text: Option<Place>) -> &mut Self {
        match text {
            Some(_) => self.handle(string).i64_extend_i32_u(),
            None => self.short_length(string),
        }
    }
}

impl Emitter<'_> {
    pub(super) fn string_path(&mut self, op: Op, [a, b, c]: [Operand; 3]) -> Option<Operand> {
        match op {
            Op::Length => {
                let length = self.w.new_operand(Some(SMALL));
                self.by_storage(a, length, &|this, text| _ = this.w.ascii_length(a, text));
                Some(length)
            }
            Op::GetIndex if b.is(Tag::INT) => {
                let character = self.w.new_operand(STRING);
                self.by_storage(a, character, &|this, text| this.character_at(a, text, b));
                Some(character)
            }
            Op::Add if b.is(Tag::STRING) => {
                let length = self.w.short_length(a).short_length(b).i64_add().keep_int();
                self.w.bits(length).i64_const(SHORT_BYTES as i64).i64_gt_u();
                self.bail_if();
                self.expect_bails();
                let w = self.w.bits(b).i64_const(ONE_BYTE_LONG - 1).i64_and();
                w.short_length(a).i64_const(3).i64_shl().i64_shl().bits(a).i64_add();
                Some(w.bits(b).i64_const(-ONE_BYTE_LONG).i64_and().i64_add().keep_value(STRING))
            }
            Op::Slice if b.is(Tag::INT) && c.is(Tag::INT) => {
                let part = self.w.new_operand(STRING);
                self.by_storage(a, part, &|this, text| this.short_part(a, text, b, c));
                self.expect_bails();
                Some(part)
            }
            Op::CmpLt | Op::CmpLe | Op::CmpGt | Op::CmpGe if b.is(Tag::STRING) => {
                self.w.bits(a).bits(b).i64_or().i64_const(0).i64_lt_s();
                self.bail_if();
                // Short strings are ordered by their first byte that differs, the length being last.
                let w = self.w.bits(a).bits(b).i64_xor().i64_ctz().i64_const(56).i64_and();
                let shift = w.keep_int();
                let [a, b] = [a, b].map(|it| {
                    w.bits(it).bits(shift).i64_shr_u().i64_const(0xFF).i64_and().keep_int()
                });
                self.int_path(op, a, b)
            }
            Op::Ord => {
                let code = self.w.bits(a).i64_const(ONE_BYTE_LONG).i64_sub().keep_int();
                self.bail_unless_ascii(code);
                Some(code)
            }
            Op::Chr if a.is(Tag::INT) => {
                self.bail_unless_ascii(a);
                Some(self.w.bits(a).i64_const(ONE_BYTE_LONG).i64_or().keep_value(STRING))
            }
            _ => None,
        }
    }

    fn bail_unless_ascii(&mut self, code: Operand) {
        self.w.bits(code).i64_const(0x7F).i64_gt_u();
        self.bail_if();
    }

    /// Sets `result` to what `push` gives for an ASCII string: a long one, with the place of its
    /// text, or a short one.
    fn by_storage(
        &mut self,
        string: Operand,
        result: Operand,
        push: &dyn Fn(&mut Self, Option<Place>),
    ) {
        let buffers = self.field(offset_of!(Context, runtime.heap.buffers.address));
        let w = self.w.bits(string).i64_const(0).i64_lt_s().if_giving(Some(ValType::I64));
        w.bits(string).i64_const(32).i64_shr_u().i32_wrap_i64().i32_const(i32::MAX).i32_and();
        let buffer = w.size(size_of::<Buffer>()).i32_mul().i32_load(buffers).i32_add().keep_place();
        let text = w.i32_load(buffer.plus(offset_of!(Buffer, ascii_address))).keep_place();
        w.address(text).i32_eqz();
        self.bail_if();
        push(self, Some(text));
        self.w
            .else_()
            .bits(string)
            .i64_const(NOT_SHORT_ASCII as i64)
            .i64_and()
            .i64_const(0)
            .i64_ne();
        self.bail_if();
        push(self, None);
        self.w.end().pop_into(result);
    }

    /// A slice that is a short string, with both ends within the whole.
    fn short_part(&mut self, string: Operand, text: Option<Place>, start: Operand, end: Operand) {
        let w = &mut self.w;
        let length = w.bits(end).bits(start).i64_sub().keep_int();
        w.bits(end).ascii_length(string, text).i64_gt_u().bits(start).bits(end).i64_gt_u().i32_or();
        w.bits(length).i64_const(SHORT_BYTES as i64).i64_gt_u().i32_or();
        self.bail_if();
        let w = &mut self.w;
        if let Some(text) = text {
            // The word that ends where the part does, or else the first: both lie within the text.
            w.bits(end).i64_const(8).i64_sub().i64_const(0).bits(end).i64_const(8).i64_gt_u();
            let first = w.select().keep_int();
            let word = w.address(text).handle(first).i32_add().keep_place();
            w.i64_load(word).bits(start).bits(first).i64_sub();
        } else {
            w.bits(string).bits(start);
        }
        w.i64_const(3).i64_shl().i64_shr_u();
        w.i64_const(1).bits(length).i64_const(3).i64_shl().i64_shl().i64_const(1).i64_sub();
        w.i64_and().bits(length).i64_const(LENGTH_SHIFT.into()).i64_shl().i64_or();
    }

    fn character_at(&mut self, string: Operand, text: Option<Place>, index: Operand) {
        let index = match index.constant_int() {
            Some(..0) => self.w.ascii_length(string, text).bits(index).i64_add().keep_int(),
            _ => index,
        };
        self.w.bits(index).ascii_length(string, text).i64_ge_u();
        self.bail_if();
        match text {
            Some(text) => {
                let byte = self.w.address(text).handle(index).i32_add().keep_place();
                self.w.i64_load8_u(byte)
            }
            None => {
                self.w.bits(string).bits(index).i64_const(3).i64_shl().i64_shr_u();
                self.w.i64_const(0xFF).i64_and()
            }
        }
        .i64_const(ONE_BYTE_LONG)
        .i64_or();
    }
}
