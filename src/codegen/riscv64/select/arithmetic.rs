//! Arithmetic, and the bit operations that RV64GC has no instruction for.

use super::{immediate, same};
use crate::codegen::register::{Class, Register};
use crate::codegen::riscv64::Selector;
use crate::codegen::riscv64::instruction::Basic;
use crate::codegen::riscv64::opcode::Opcode::{self, *};
use crate::codegen::riscv64::register::ZERO;
use crate::ir::{Binary, Op, Unary, Value};

fn shift(opcode: Opcode, subject: Register, count: u32) -> Basic {
    match count % 64 {
        0 => same(subject),
        count => Basic::immediate(opcode, subject, count as i32),
    }
}

impl Selector<'_> {
    pub(super) fn float_binary(&mut self, binary: Binary, left: Value, right: Value) -> Basic {
        let opcode = match binary {
            Binary::Add => Fadd,
            Binary::Subtract => Fsub,
            Binary::Multiply => Fmul,
            _ => Fdiv,
        };
        Basic::binary(opcode, self.register(left), self.register(right))
    }

    pub(super) fn binary(&mut self, binary: Binary, mut left: Value, mut right: Value) -> Basic {
        let opcode = match binary {
            Binary::Add => Add,
            Binary::Subtract => Sub,
            Binary::Multiply => Mul,
            Binary::Divide => Div,
            Binary::Remainder => Rem,
            Binary::UnsignedDivide => Divu,
            Binary::UnsignedRemainder => Remu,
            Binary::MultiplyHigh => Mulh,
            Binary::UnsignedMultiplyHigh => Mulhu,
            Binary::And => And,
            Binary::Or => Or,
            Binary::Xor => Xor,
            Binary::ShiftLeft => Sll,
            Binary::ShiftRight => Srl,
            Binary::SignedShiftRight => Sra,
        };
        if (opcode.commutes() || opcode == Mul) && self.function.as_word(left).is_some() {
            (left, right) = (right, left);
        }
        let constant = self.function.as_word(right);
        constant
            .and_then(|word| self.by_constant(opcode, left, right, word))
            .unwrap_or_else(|| {
                let left = if opcode == Add {
                    self.register(left)
                } else {
                    self.word(left)
                };
                Basic::binary(opcode, left, self.word(right))
            })
    }

    /// Pushes nothing unless it has a way that needs no register for the constant.
    fn by_constant(
        &mut self,
        opcode: Opcode,
        left: Value,
        right: Value,
        word: i64,
    ) -> Option<Basic> {
        let (opcode, small) = match opcode {
            Add => return self.sum(left, word),
            Sub => return self.sum(left, word.wrapping_neg()),
            Mul => return self.product(left, word),
            And if immediate(word).is_none() && self.hoisted(right, 0).is_none() => {
                return self.masked(left, word);
            }
            And => (Andi, immediate(word)?),
            Or => (Ori, immediate(word)?),
            Xor => (Xori, immediate(word)?),
            Sll => return Some(shift(Slli, self.register(left), word as u32)),
            Srl => return Some(shift(Srli, self.register(left), word as u32)),
            Sra => return Some(shift(Srai, self.register(left), word as u32)),
            _ => return None,
        };
        Some(Basic::immediate(opcode, self.register(left), small))
    }

    fn sum(&mut self, left: Value, word: i64) -> Option<Basic> {
        let small = immediate(word)?;
        if let Op::StackArea(_) = self.function.op(left)
            && let Some(&area) = self.source(left).memory()
        {
            return Some(Basic::immediate(Addi, area.base?, area.offset + small));
        }
        Some(Basic::immediate(Addi, self.register(left), small))
    }

    /// By a power of two, or by one more or one less.
    fn product(&mut self, left: Value, word: i64) -> Option<Basic> {
        let power = |word: i64| (word.count_ones() == 1).then(|| word.trailing_zeros());
        if let Some(count) = power(word) {
            return Some(shift(Slli, self.register(left), count));
        }
        let more = power(word.wrapping_sub(1)).map(|count| (Add, count));
        let (opcode, count) = more.or_else(|| Some((Sub, power(word.wrapping_add(1))?)))?;
        let left = self.register(left);
        let shifted = self.made(shift(Slli, left, count));
        Some(Basic::binary(opcode, shifted, left))
    }

    /// Two shifts clear the bits at either end.
    fn masked(&mut self, left: Value, mask: i64) -> Option<Basic> {
        let (first, second, count) = match mask.count_zeros() {
            zeros if zeros == mask.leading_zeros() => (Slli, Srli, zeros),
            zeros if zeros == mask.trailing_zeros() => (Srli, Slli, zeros),
            _ => return None,
        };
        let subject = self.register(left);
        if first == Slli && u32::from(self.values[left].bits) + count <= 64 {
            return Some(same(subject));
        }
        let shifted = self.made(shift(first, subject, count));
        Some(shift(second, shifted, count))
    }

    pub(super) fn unary(&mut self, unary: Unary, only: Value) -> Basic {
        let only = self.register(only);
        let opcode = match unary {
            Unary::SquareRoot => Fsqrt,
            Unary::ToFloat => ToFloat,
            Unary::Truncate => Truncate,
            Unary::FloatBits => FloatBits,
            Unary::FloatFromBits => FloatFromBits,
            Unary::HighestBit => return self.highest_bit(only),
            Unary::LowestBit => {
                let negated = self.both(Sub, ZERO, only);
                let lowest = self.both(And, negated, only);
                return self.highest_bit(lowest);
            }
            Unary::SwapBytes => return self.swap_bytes(only),
            Unary::Guarded => return same(only),
            Unary::Spread
            | Unary::SumLanes
            | Unary::LeastLane
            | Unary::GreatestLane
            | Unary::ZeroLanes => unreachable!("the target has no vectors"),
        };
        Basic::unary(opcode, only)
    }

    /// It is the exponent of the word as a float, when that is rounded down.
    fn highest_bit(&mut self, word: Register) -> Basic {
        let float = self.temporary(Class::Float);
        self.run(Basic::unary(UnsignedToFloat, word).to(float));
        let bits = self.made(Basic::unary(FloatBits, float));
        Basic::immediate(Addi, self.with(Srli, bits, 52), -1023)
    }

    /// Exchanges neighbouring bytes, then pairs, and then halves.
    fn swap_bytes(&mut self, mut word: Register) -> Basic {
        let pairs = self.constant(0x0000_FFFF_0000_FFFF);
        let moved = self.with(Slli, pairs, 8);
        let bytes = self.both(Xor, moved, pairs);
        for (mask, count) in [(bytes, 8), (pairs, 16)] {
            let (low, high) = (self.both(And, word, mask), self.with(Srli, word, count));
            let (low, high) = (self.with(Slli, low, count), self.both(And, high, mask));
            word = self.both(Or, low, high);
        }
        Basic::binary(Or, self.with(Slli, word, 32), self.with(Srli, word, 32))
    }
}
