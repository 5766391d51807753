//! Fast paths on short strings and on ASCII. `runtime::string` describes the payload.

use std::mem::offset_of;

use wasm_encoder::ValType;

use super::Emitter;
use crate::isa::Op;
use crate::jit::body::{Body, Operand, Place};
use crate::jit::context::Context;
use crate::jit::feedback::SMALL;
use crate::runtime::Tag;
use crate::runtime::string::{Buffer, LENGTH_SHIFT, NOT_SHORT_ASCII, SHORT_BYTES};

const ONE_BYTE_LONG: i64 = 1 << LENGTH_SHIFT;
const STRING: Option<Tag> = Some(Tag::STRING);

impl Body {
    /// The length of a short string; that of a long one reads as 128 or more.
    fn short_length(&mut self, string: Operand) -> &mut Self {
        self.bits(string).i64_const(LENGTH_SHIFT.into()).i64_shr_u()
    }
}

impl Emitter<'_> {
    pub(super) fn string_path(&mut self, op: Op, a: Operand, b: Operand) -> Option<Operand> {
        match op {
            Op::Length => {
                let length = self.w.new_operand(Some(SMALL));
                self.by_storage(a, length, &|this, text| match text {
                    Some(_) => _ = this.w.handle(a).i64_extend_i32_u(),
                    None => _ = this.w.short_length(a),
                });
                Some(length)
            }
            Op::GetIndex if b.is(Tag::INT) && b.constant_int().is_none_or(|index| index >= 0) => {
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

    fn character_at(&mut self, string: Operand, text: Option<Place>, index: Operand) {
        match text {
            Some(_) => self.w.bits(index).handle(string).i64_extend_i32_u(),
            None => self.w.bits(index).short_length(string),
        }
        .i64_ge_u();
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
