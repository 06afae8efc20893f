//! Operations on one word, float or vector.

use crate::codegen::aarch64::Selector;
use crate::codegen::aarch64::instruction::{Detail, Instruction, Width};
use crate::codegen::aarch64::opcode::Opcode;
use crate::codegen::machine::Virtual;
use crate::codegen::register::Class;
use crate::ir::{Binary, Lane, Op, Type, Unary, Value};

impl Selector<'_> {
    pub(super) fn unary(&mut self, value: Value, unary: Unary, only: Value) {
        use Opcode::*;
        if unary == Unary::FloatFromBits
            && let Some((opcode, float)) = self.change_of_sign(only)
        {
            return self.apply(value, opcode, Width::X, [float]);
        }
        let (first, last) = match unary {
            Unary::HighestBit => (Some(Clz), Eor),
            Unary::LowestBit => (Some(Rbit), Clz),
            Unary::SwapBytes => (None, Rev),
            Unary::SquareRoot => (None, Fsqrt),
            Unary::ToFloat => (None, Scvtf),
            Unary::Truncate => (None, Fcvtzs),
            Unary::FloatBits => (None, FmovToWord),
            Unary::FloatFromBits => (None, FmovToFloat),
            Unary::Guarded => (None, Mov),
            Unary::Spread => (None, Spread),
            Unary::SumLanes if self.function.ty(only) == Type::Vector(Lane::Byte) => {
                (Some(SumBytes), FmovToWord)
            }
            Unary::SumLanes => (Some(SumWords), FmovToWord),
            Unary::LeastLane => (Some(LeastByte), FmovToWord),
            Unary::GreatestLane => (Some(GreatestByte), FmovToWord),
            Unary::ZeroLanes => (Some(MarkZeroBytes), NegateBytes),
        };
        let mut source = self.input(only);
        if let Some(first) = first {
            let between = match self.class(only) {
                Class::Word => self.temporary(Class::Word),
                Class::Float => self.add_virtual(Virtual::VECTOR),
            };
            self.run(Instruction::compute(first, Width::X, between, &[source]));
            source = between;
        }
        let detail = match unary {
            Unary::HighestBit => Detail::Immediate(63),
            _ => Detail::None,
        };
        self.define(value, last, Width::X, &[source], detail);
    }

    /// The instruction and the float, if the word is a float's bits with the sign cleared or turned.
    fn change_of_sign(&self, word: Value) -> Option<(Opcode, Value)> {
        let Op::Binary(binary, bits, mask) = *self.function.op(word) else {
            return None;
        };
        match (binary, self.function.op(bits), self.function.as_word(mask)?) {
            (Binary::And, &Op::Unary(Unary::FloatBits, float), i64::MAX) => {
                Some((Opcode::Fabs, float))
            }
            (Binary::Xor, &Op::Unary(Unary::FloatBits, float), i64::MIN) => {
                Some((Opcode::Fneg, float))
            }
            _ => None,
        }
    }
}
