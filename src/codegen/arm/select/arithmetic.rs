//! Operations on halves and on floats.

use super::shift_of;
use crate::codegen::arm::instruction::{self, FloatOpcode, Kind, Opcode, Shift, Source};
use crate::codegen::arm::register::{IP, PC};
use crate::codegen::arm::{Operation, Selector, immediate};
use crate::codegen::register::{Class, Register};
use crate::ir::{Binary, Halves, Op, Unary, Value};

impl Selector<'_> {
    pub(super) fn unary(&mut self, value: Value, unary: Unary, only: Value) {
        use instruction::Unary::{Clz, Rbit, Rev, SignedToFloat, SquareRoot};
        let (from, to) = (self.operand(only), self.register(value));
        let mut first = |unary| {
            let to = self.temporary(Class::Word);
            self.run(Kind::Unary { unary, to, from });
            to
        };
        let last = |unary, from| Kind::Unary { unary, to, from };
        let kind = match unary {
            Unary::HighestBit => Kind::compute(Opcode::Rsb, to, first(Clz), Source::Immediate(31)),
            Unary::LowestBit => last(Clz, first(Rbit)),
            Unary::SwapBytes => last(Rev, from),
            Unary::SquareRoot => last(SquareRoot, from),
            Unary::ToFloat => last(SignedToFloat, from),
            Unary::FloatBits => Kind::Part {
                low: to,
                high: IP,
                from,
            },
            _ => unreachable!("the splitting leaves no other"),
        };
        self.run(kind);
    }

    pub(super) fn halves(&mut self, value: Value, halves: Halves, operands: &[Value]) {
        let to = self.register(value);
        let kind = match (halves, operands) {
            (Halves::HighOfSum, _) => return self.carrying(to, Binary::Add, operands),
            (Halves::HighOfDifference, _) => return self.carrying(to, Binary::Subtract, operands),
            (Halves::Float, &[low, high]) => Kind::Join {
                to,
                low: self.register(low),
                high: self.register(high),
            },
            (Halves::HighBits, &[float]) => {
                let low = self.adopt_previous(|op| *op == Op::Unary(Unary::FloatBits, float));
                Kind::Part {
                    low: low.unwrap_or(IP),
                    high: to,
                    from: self.operand(float),
                }
            }
            _ => Kind::Unary {
                unary: instruction::Unary::UnsignedToFloat,
                to,
                from: self.register(operands[0]),
            },
        };
        self.run(kind);
    }

    /// `adds` and `adc`, or `subs` and `sbc`.
    fn carrying(&mut self, high: Register, binary: Binary, operands: &[Value]) {
        let ([left_low, left_high], [right_low, right_high]) =
            ([operands[0], operands[1]], [operands[2], operands[3]]);
        let (first, second) = match binary {
            Binary::Add => (Opcode::Add, Opcode::Adc),
            _ => (Opcode::Sub, Opcode::Sbc),
        };
        let is_low = |op: &Op| {
            *op == Op::Binary(binary, left_low, right_low)
                || (binary == Binary::Add && *op == Op::Binary(binary, right_low, left_low))
        };
        let low = self.adopt_previous(is_low);
        let low = low.unwrap_or_else(|| self.temporary(Class::Word));
        let first = self.computation(first, low, [left_low, right_low], true);
        let second = self.computation(second, high, [left_high, right_high], false);
        self.run(first.setting_flags());
        self.run(second);
    }

    /// Makes its operands, and gives the instruction. Only the right one can be a constant or shifted.
    pub(super) fn computation(
        &mut self,
        opcode: Opcode,
        to: Register,
        [left, right]: [Value; 2],
        sets_flags: bool,
    ) -> Kind {
        let folds = |value| match self.function.as_word(value) {
            Some(_) => 2,
            None => u8::from(self.shifted(value, 1 + u32::from(sets_flags)).is_some()),
        };
        let (opcode, left, right) = match opcode {
            _ if folds(left) <= folds(right) => (opcode, left, right),
            Opcode::Sub if to != PC => (Opcode::Rsb, right, left),
            _ if opcode.commutes() => (opcode, right, left),
            _ => (opcode, left, right),
        };
        let (opcode, right) = self.last_operand(opcode, right, sets_flags);
        Kind::compute(opcode, to, self.register(left), right)
    }

    pub(super) fn binary(&mut self, value: Value, binary: Binary, left: Value, right: Value) {
        use Binary::*;
        let to = self.register(value);
        if self.class(value) == Class::Float {
            let opcode = match binary {
                Add => FloatOpcode::Vadd,
                Subtract => FloatOpcode::Vsub,
                Multiply => FloatOpcode::Vmul,
                _ => FloatOpcode::Vdiv,
            };
            let (left, right) = (self.operand(left), self.operand(right));
            return self.run(Kind::Float {
                opcode,
                to,
                left,
                right,
            });
        }
        let constant = self.function.as_word(right).map(|word| word as u32);
        let plain = |this: &mut Self, opcode| this.computation(opcode, to, [left, right], false);
        let kind = match (binary, constant) {
            (Or, Some(0)) => {
                let (to, from) = (to.into(), self.source(left));
                return self.operate(Operation::Copy { to, from });
            }
            (Add | Subtract, None) if self.factors(right).is_some() => {
                self.accumulation(to, left, right, binary == Subtract)
            }
            (Add, None) if self.factors(left).is_some() => {
                self.accumulation(to, right, left, false)
            }
            (Add, _) => plain(self, Opcode::Add),
            (Subtract, _) => plain(self, Opcode::Sub),
            (And, Some(mask)) if mask.wrapping_add(1).is_power_of_two() && mask != 0 => {
                self.low_bits(to, left, mask.count_ones() as u8)
            }
            (And, _) => plain(self, Opcode::And),
            (Or, _) => plain(self, Opcode::Orr),
            (Xor, Some(u32::MAX)) => {
                let (opcode, source) = (Opcode::Orn, Source::Register(self.register(left)));
                Kind::compute(opcode, to, PC, source)
            }
            (Xor, _) => plain(self, Opcode::Eor),
            (Multiply, _) => self.product(to, left, right),
            (MultiplyHigh | UnsignedMultiplyHigh, _) => {
                let low = self.adopt_previous(|op| *op == Op::Binary(Multiply, left, right));
                Kind::MultiplyLong {
                    is_signed: binary == MultiplyHigh,
                    low: low.unwrap_or(IP),
                    high: to,
                    left: self.register(left),
                    right: self.register(right),
                }
            }
            _ => {
                let shift = shift_of(binary).expect("the splitting leaves no division");
                let left = self.register(left);
                match constant {
                    Some(count @ 1..32) => Kind::compute(
                        Opcode::Orr,
                        to,
                        PC,
                        Source::Shifted(left, shift, count as u8),
                    ),
                    _ => Kind::ShiftBy {
                        shift,
                        to,
                        left,
                        count: self.register(right),
                    },
                }
            }
        };
        self.run(kind);
    }

    fn low_bits(&mut self, to: Register, value: Value, width: u8) -> Kind {
        let (value, first) = match self.shifted(value, 1) {
            Some((only, Shift::Lsr | Shift::Asr, first)) if first + width <= 32 => (only, first),
            _ => (value, 0),
        };
        let from = self.register(value);
        let extend = |unary| Kind::Unary { unary, to, from };
        match (first, width) {
            (0, 8) => extend(instruction::Unary::Uxtb),
            (0, 16) => extend(instruction::Unary::Uxth),
            (0, _) if immediate::modified((1 << width) - 1).is_some() => {
                Kind::compute(Opcode::And, to, from, Source::Immediate((1 << width) - 1))
            }
            _ => Kind::Extract {
                to,
                from,
                first,
                width,
            },
        }
    }

    fn product(&mut self, to: Register, left: Value, right: Value) -> Kind {
        let factor = self.function.as_word(right).map_or(0, |word| word as u32);
        let left = self.register(left);
        let scaled = |power: u32| Source::Shifted(left, Shift::Lsl, power.ilog2() as u8);
        let is_power = |number: u32| number > 1 && number.is_power_of_two();
        match (factor.wrapping_sub(1), factor.wrapping_add(1)) {
            _ if is_power(factor) => Kind::compute(Opcode::Orr, to, PC, scaled(factor)),
            (below, _) if is_power(below) => Kind::compute(Opcode::Add, to, left, scaled(below)),
            (_, above) if is_power(above) => Kind::compute(Opcode::Rsb, to, left, scaled(above)),
            (_, 0) => Kind::compute(Opcode::Rsb, to, left, Source::Immediate(0)),
            _ => Kind::Multiply {
                to,
                left,
                right: self.register(right),
                addend: PC,
                subtracts: false,
            },
        }
    }

    /// Those of a product that its only user may as well work out.
    fn factors(&self, value: Value) -> Option<[Value; 2]> {
        match *self.function.op(value) {
            Op::Binary(Binary::Multiply, left, right) if self.is_private(value) => {
                Some([left, right])
            }
            _ => None,
        }
    }

    fn accumulation(
        &mut self,
        to: Register,
        addend: Value,
        product: Value,
        subtracts: bool,
    ) -> Kind {
        let factors = self.factors(product).expect("the caller has asked");
        let [left, right] = factors.map(|factor| self.register(factor));
        Kind::Multiply {
            to,
            left,
            right,
            addend: self.register(addend),
            subtracts,
        }
    }
}
