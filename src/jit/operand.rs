//! The machine's values, as compiled code holds them.

use wasm_encoder::ValType;

use super::types::{SMALL, SMALL_BITS, Type};
use crate::runtime::{Tag, Value};

/// Where one of the machine's values is, in compiled code. The numbers are locals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    Constant(Tag, u64),
    /// The int 0 or 1, as an i32.
    Truth(u32),
    /// An int that is 0 or more, and needs at most `width` bits.
    Natural {
        local: u32,
        width: u32,
    },
    Float(u32),
    Bits(Tag, u32),
    Tagged {
        tag: u32,
        bits: u32,
    },
}

impl Operand {
    pub const NULL: Self = Self::Constant(Tag::NULL, 0);

    pub fn constant(value: Value) -> Self {
        Self::Constant(value.tag, value.bits)
    }

    pub fn known(self) -> Type {
        match self {
            Self::Constant(tag, _) | Self::Bits(tag, _) => Some(tag),
            Self::Truth(_) | Self::Natural { .. } => Some(Tag::INT),
            Self::Float(_) => Some(Tag::FLOAT),
            Self::Tagged { .. } => None,
        }
    }

    /// As [`Self::known`], but telling small ints apart.
    pub fn narrowest(self) -> Type {
        if self.width().is_some_and(|width| width <= SMALL_BITS) {
            Some(SMALL)
        } else {
            self.known()
        }
    }

    pub fn is(self, tag: Tag) -> bool {
        self.known() == Some(tag)
    }

    pub fn constant_int(self) -> Option<i64> {
        match self {
            Self::Constant(Tag::INT, bits) => Some(bits as i64),
            _ => None,
        }
    }

    /// The bits that an int needs, if it is known not to be negative.
    pub fn width(self) -> Option<u32> {
        match self {
            Self::Constant(Tag::INT, bits) if bits as i64 >= 0 => Some(64 - bits.leading_zeros()),
            Self::Truth(_) => Some(1),
            Self::Natural { width, .. } => Some(width),
            _ => None,
        }
    }

    pub fn locals(self) -> [Option<u32>; 2] {
        match self {
            Self::Constant(..) => [None, None],
            Self::Truth(local)
            | Self::Natural { local, .. }
            | Self::Float(local)
            | Self::Bits(_, local) => [Some(local), None],
            Self::Tagged { tag, bits } => [Some(tag), Some(bits)],
        }
    }
}

/// The WebAssembly values that carry a value of a type.
pub fn carriers(known: Type) -> &'static [ValType] {
    match known {
        Some(Tag::NULL) => &[],
        Some(Tag::FLOAT) => &[ValType::F64],
        Some(_) => &[ValType::I64],
        None => &[ValType::I32, ValType::I64],
    }
}

/// An operand of a type, in the locals that `local` gives for its carriers, in order.
pub fn held_in(known: Type, local: &mut dyn FnMut(ValType) -> u32) -> Operand {
    match known {
        Some(Tag::NULL) => Operand::NULL,
        Some(Tag::FLOAT) => Operand::Float(local(ValType::F64)),
        Some(SMALL) => Operand::Natural { local: local(ValType::I64), width: SMALL_BITS },
        Some(tag) => Operand::Bits(tag, local(ValType::I64)),
        None => Operand::Tagged { tag: local(ValType::I32), bits: local(ValType::I64) },
    }
}
