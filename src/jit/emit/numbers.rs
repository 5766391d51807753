//! Fast paths on ints and floats.

use wasm_encoder::ValType;

use super::Emitter;
use crate::isa::Op;
use crate::jit::operand::Operand;
use crate::jit::types::{SMALL, SMALL_BITS, Seen};
use crate::runtime::Tag;

/// Every int up to this magnitude has an exact float.
const EXACT_INTS: i64 = 1 << 53;
/// Safely within the ints, whatever rounding a float on the way there has had.
const SAFE_MAGNITUDE: f64 = 9.2e18;

/// The width of the wider of two ints, if neither is negative.
fn wider(a: Operand, b: Operand) -> Option<u32> {
    a.width().zip(b.width()).map(|(a, b)| a.max(b))
}

impl Emitter<'_> {
    /// Each operand is an int, a float, or has been seen to be both.
    pub(super) fn number_path(
        &mut self,
        op: Op,
        [a, b]: [Operand; 2],
        seen: [Seen; 2],
    ) -> Option<Operand> {
        let is_unary = b == Operand::NULL;
        if matches!(op, Op::Sqrt | Op::ToFloat) || !seen[0].has(Tag::INT) {
            return self.float_path(op, a, b);
        }
        if a.is(Tag::INT) && (is_unary || b.is(Tag::INT)) {
            return self.int_path(op, a, b);
        }
        if !is_unary && !seen[1].has(Tag::INT) {
            return self.float_path(op, a, b);
        }
        let result = self.w.new_operand(match op {
            Op::Add | Op::Sub | Op::Mul | Op::Div | Op::Negate | Op::Abs => None,
            Op::CmpEq | Op::CmpNe | Op::CmpLt | Op::CmpLe | Op::CmpGt | Op::CmpGe => {
                return self.float_path(op, a, b);
            }
            _ => return None,
        });
        self.w.has_tag(a, Tag::INT).has_tag(if is_unary { a } else { b }, Tag::INT).i32_and().if_();
        let on_ints = self.int_path(op, a, b)?;
        self.w.copy(on_ints, result).else_();
        let on_floats = self.float_path(op, a, b)?;
        self.w.copy(on_floats, result).end();
        Some(result)
    }

    /// Pushes whether an int lies outside `-bound..=bound`.
    fn exceeds(&mut self, int: Operand, bound: i64) {
        self.w.bits(int).i64_const(bound).i64_add().i64_const(bound.wrapping_mul(2)).i64_gt_u();
    }

    /// A number as a float. Comparisons are by exact value, so for them it must not be rounded.
    fn as_float(&mut self, number: Operand, exactly: bool) -> Operand {
        if number.is(Tag::FLOAT) || number == Operand::NULL {
            return number;
        }
        if number.known().is_none() {
            self.w.has_tag(number, Tag::FLOAT).if_giving(Some(ValType::F64)).float(number).else_();
            self.w.has_tag(number, Tag::INT).i32_eqz();
            self.bail_if();
        }
        if exactly {
            self.exceeds(number, EXACT_INTS);
            self.bail_if();
        }
        self.w.bits(number).f64_convert_i64_s();
        if number.known().is_none() {
            self.w.end();
        }
        self.w.keep_float()
    }

    fn float_path(&mut self, op: Op, a: Operand, b: Operand) -> Option<Operand> {
        if matches!(op, Op::Min | Op::Max) && !(a.is(Tag::FLOAT) && b.is(Tag::FLOAT)) {
            return None;
        }
        let compares =
            matches!(op, Op::CmpEq | Op::CmpNe | Op::CmpLt | Op::CmpLe | Op::CmpGt | Op::CmpGe);
        let (a, b) = (self.as_float(a, compares), self.as_float(b, compares));
        if op == Op::Div {
            self.w.float(b).f64_const(0.0).f64_eq();
            self.bail_if();
        } else if matches!(op, Op::Floor | Op::ToInt) {
            self.w.float(a).f64_abs().f64_const(SAFE_MAGNITUDE).f64_lt().i32_eqz();
            self.bail_if();
        }
        let w = self.w.float(a);
        match op {
            Op::Add => w.float(b).f64_add(),
            Op::Sub => w.float(b).f64_sub(),
            Op::Mul => w.float(b).f64_mul(),
            Op::Div => w.float(b).f64_div(),
            Op::CmpEq => w.float(b).f64_eq(),
            Op::CmpNe => w.float(b).f64_ne(),
            Op::CmpLt => w.float(b).f64_lt(),
            Op::CmpLe => w.float(b).f64_le(),
            Op::CmpGt => w.float(b).f64_gt(),
            Op::CmpGe => w.float(b).f64_ge(),
            Op::Min => w.float(b).float(a).float(b).f64_gt().i32_eqz().select(),
            Op::Max => w.float(b).float(a).float(b).f64_lt().i32_eqz().select(),
            Op::Negate => w.f64_neg(),
            Op::Abs => w.f64_abs(),
            Op::Sqrt => w.f64_sqrt(),
            Op::ToFloat => w,
            Op::Floor => return Some(w.f64_floor().i64_trunc_sat_f64_s().keep_int()),
            Op::ToInt => return Some(w.i64_trunc_sat_f64_s().keep_int()),
            _ => return None,
        };
        Some(if compares { w.keep_truth() } else { w.keep_float() })
    }

    pub(super) fn int_path(&mut self, op: Op, a: Operand, b: Operand) -> Option<Operand> {
        match op {
            Op::Add | Op::Sub => return Some(self.sum(op == Op::Add, a, b)),
            Op::Div | Op::Mod => return Some(self.divide(op == Op::Div, a, b)),
            Op::BigShift => return Some(self.shift(a, b)),
            Op::Floor | Op::ToInt => return Some(a),
            Op::Mul => match a.width().zip(b.width()).map(|(a, b)| a + b) {
                Some(width @ ..64) => {
                    return Some(self.w.bits(a).bits(b).i64_mul().keep_natural(width));
                }
                _ => self.check_product(a, b),
            },
            Op::Negate | Op::Abs => {
                self.w.bits(a).i64_const(i64::MIN).i64_eq();
                self.bail_if();
            }
            _ => {}
        }
        let w = self.w.bits(a);
        Some(match op {
            Op::Mul | Op::WrappingMul => w.bits(b).i64_mul().keep_int(),
            Op::WrappingAdd => w.bits(b).i64_add().keep_int(),
            Op::BitAnd => w.bits(b).i64_and().keep_sized(b.width().or(a.width())),
            Op::BitOr => w.bits(b).i64_or().keep_sized(wider(a, b)),
            Op::BitXor => w.bits(b).i64_xor().keep_sized(wider(a, b)),
            Op::Negate => w.i64_const(-1).i64_mul().keep_int(),
            Op::Abs => {
                w.i64_const(0).bits(a).i64_sub().bits(a).i64_const(0).i64_ge_s().select().keep_int()
            }
            Op::Min => w.bits(b).bits(a).bits(b).i64_le_s().select().keep_int(),
            Op::Max => w.bits(b).bits(a).bits(b).i64_ge_s().select().keep_int(),
            Op::IntNot => w.i64_eqz().keep_truth(),
            Op::IntNor => w.bits(b).i64_or().i64_eqz().keep_truth(),
            Op::CmpEq => w.bits(b).i64_eq().keep_truth(),
            Op::CmpNe => w.bits(b).i64_ne().keep_truth(),
            Op::CmpLt => w.bits(b).i64_lt_s().keep_truth(),
            Op::CmpLe => w.bits(b).i64_le_s().keep_truth(),
            Op::CmpGt => w.bits(b).i64_gt_s().keep_truth(),
            Op::CmpGe => w.bits(b).i64_ge_s().keep_truth(),
            _ => return None,
        })
    }

    fn sum(&mut self, adds: bool, a: Operand, b: Operand) -> Operand {
        let (a, b) = if adds && a.width().is_some() { (b, a) } else { (a, b) };
        let w = self.w.bits(a).bits(b);
        let w = if adds { w.i64_add() } else { w.i64_sub() };
        if let Some(width @ ..63) = wider(a, b) {
            return w.keep_sized(adds.then_some(width + 1));
        }
        let result = w.keep_int();
        match b.width().map(|_| true).or(b.constant_int().map(|_| false)) {
            // With B's sign known, an overflow moves the result the wrong way.
            Some(is_natural) if is_natural == adds => self.w.bits(result).bits(a).i64_lt_s(),
            Some(_) => self.w.bits(result).bits(a).i64_gt_s(),
            None => {
                self.w.bits(a).bits(result).i64_xor().bits(if adds { result } else { a }).bits(b);
                self.w.i64_xor().i64_and().i64_const(0).i64_lt_s()
            }
        };
        self.bail_if();
        result
    }

    fn check_product(&mut self, a: Operand, b: Operand) {
        if let Some((other, factor)) =
            b.constant_int().map(|b| (a, b)).or(a.constant_int().map(|a| (b, a)))
        {
            self.exceeds(other, (i64::MAX as u64 / factor.unsigned_abs().max(1)) as i64);
            return self.bail_if();
        }
        let w = self.w.bits(a).i64_const(1 << 31).i64_add().bits(b).i64_const(1 << 31).i64_add();
        w.i64_or().i64_const(32).i64_shr_u().i64_const(0).i64_ne().if_();
        w.bits(a).f64_convert_i64_s().bits(b).f64_convert_i64_s().f64_mul().f64_abs();
        w.f64_const(SAFE_MAGNITUDE).f64_gt();
        self.bail_if();
        self.w.end();
    }

    /// By a positive divisor. A negative A is complemented, divided unsigned, and complemented back.
    fn divide(&mut self, quotient: bool, a: Operand, b: Operand) -> Operand {
        let width = if quotient { a.width() } else { b.width().or(Some(63)) };
        let divisor = b.constant_int().filter(|&b| b > 0);
        match divisor {
            Some(b) if b.count_ones() == 1 && quotient => {
                self.w.bits(a).i64_const(b.trailing_zeros().into()).i64_shr_s();
                return self.w.keep_sized(width);
            }
            Some(b) if b.count_ones() == 1 => {
                return self.w.bits(a).i64_const(b - 1).i64_and().keep_sized(width);
            }
            Some(_) => {}
            None => {
                self.w.bits(b).i64_const(0).i64_le_s();
                self.bail_if();
            }
        }
        let unproven: Vec<Operand> =
            [a, b].into_iter().filter(|it| it.narrowest() != Some(SMALL)).collect();
        if unproven.is_empty() {
            self.divide_small(quotient, a, b);
            return self.w.keep_sized(width);
        }
        let w = self.w.i64_const(0);
        unproven.iter().for_each(|&operand| _ = w.bits(operand).i64_or());
        w.i64_const(1 << SMALL_BITS).i64_lt_u();
        w.if_giving(Some(ValType::I64));
        self.divide_small(quotient, a, b);
        let w = self.w.else_().bits(a).i64_const(0).i64_ge_s().if_giving(Some(ValType::I64));
        if quotient {
            w.bits(a).bits(b).i64_div_u().else_();
            w.bits(a).i64_const(-1).i64_xor().bits(b).i64_div_u().i64_const(-1).i64_xor()
        } else {
            w.bits(a).bits(b).i64_rem_u().else_();
            w.bits(a).i64_const(-1).i64_xor().bits(b).i64_rem_u();
            w.i64_const(-1).i64_xor().bits(b).i64_add()
        };
        w.end().end().keep_sized(width)
    }

    /// Pushes the quotient or remainder of two small ints, which is much quicker to find.
    fn divide_small(&mut self, quotient: bool, a: Operand, b: Operand) {
        let Some(divisor @ 1..0x8000_0000) = b.constant_int() else {
            let w = self.w.handle(a).handle(b);
            if quotient { w.i32_div_u() } else { w.i32_rem_u() }.i64_extend_i32_u();
            return;
        };
        // A reciprocal with 31 bits more than the divisor, rounded up, errs by less than one step.
        let shift = 32 + divisor.ilog2();
        if !quotient {
            self.w.bits(a);
        }
        self.w.bits(a).i64_const((1_u64 << shift).div_ceil(divisor as u64) as i64).i64_mul();
        self.w.i64_const(shift.into()).i64_shr_u();
        if !quotient {
            self.w.bits(b).i64_mul().i64_sub();
        }
    }

    fn shift(&mut self, a: Operand, distance: Operand) -> Operand {
        match distance.constant_int() {
            Some(0..64) => self.w.bits(a).bits(distance).i64_shl(),
            Some(distance @ -63..0) => self.w.bits(a).i64_const(-distance).i64_shr_s(),
            _ => {
                self.exceeds(distance, 63);
                self.bail_if();
                self.w.bits(a).bits(distance).i64_shl();
                self.w.bits(a).i64_const(0).bits(distance).i64_sub().i64_shr_s();
                self.w.bits(distance).i64_const(0).i64_ge_s().select()
            }
        }
        .keep_int()
    }
}
