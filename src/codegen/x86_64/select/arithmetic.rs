//! Unary and binary operations.

use super::operand::Sum;
use crate::codegen::operand::Operand;
use crate::codegen::register::{Class, Register, RegisterSet};
use crate::codegen::x86_64::Selector;
use crate::codegen::x86_64::instruction::{Instruction, Mnemonic, Width};
use crate::codegen::x86_64::operation::Special;
use crate::codegen::x86_64::register::{RAX, RCX, RDX};
use crate::ir::{Binary, Op, Type, Unary, Value};

/// The operations on words that have every form: immediate, memory source and memory target.
pub fn simple_mnemonic(binary: Binary) -> Option<Mnemonic> {
    match binary {
        Binary::Add => Some(Mnemonic::Add),
        Binary::Subtract => Some(Mnemonic::Sub),
        Binary::And => Some(Mnemonic::And),
        Binary::Or => Some(Mnemonic::Or),
        Binary::Xor => Some(Mnemonic::Xor),
        _ => None,
    }
}

impl Selector<'_> {
    pub(super) fn unary(&mut self, value: Value, unary: Unary, only: Value) {
        let result = self.register(value);
        let mnemonic = match unary {
            Unary::HighestBit => Mnemonic::Bsr,
            Unary::LowestBit => Mnemonic::Bsf,
            Unary::ToFloat => Mnemonic::Cvtsi2sd,
            Unary::Truncate => Mnemonic::Cvttsd2si,
            Unary::SquareRoot => Mnemonic::Sqrtsd,
            Unary::FloatBits | Unary::FloatFromBits => Mnemonic::Movq,
            Unary::Guarded => Mnemonic::Mov,
            Unary::Spread => return self.spread(value, only),
            Unary::SumLanes => return self.sum_lanes(value, only),
            Unary::LeastLane => return self.extreme_lane(value, only, Mnemonic::Pminub),
            Unary::GreatestLane => return self.extreme_lane(value, only, Mnemonic::Pmaxub),
            Unary::ZeroLanes => return self.zero_lanes(value, only),
            Unary::SwapBytes => {
                let only = self.source(only);
                return self.update(result, Instruction::unary(Mnemonic::Bswap, only));
            }
        };
        let source = self.register_or_memory(only, Width::Qword);
        self.define(mnemonic, Width::Qword, result, source);
    }

    pub(super) fn binary(&mut self, value: Value, binary: Binary, left: Value, right: Value) {
        if let Type::Vector(lane) = self.function.ty(value) {
            return self.on_lanes(value, lane, binary, [left, right]);
        }
        if self.class(value) == Class::Float {
            let mnemonic = match binary {
                Binary::Add => Mnemonic::Addsd,
                Binary::Subtract => Mnemonic::Subsd,
                Binary::Multiply => Mnemonic::Mulsd,
                _ => Mnemonic::Divsd,
            };
            return self.two_address(value, mnemonic, left, right);
        }
        let (result, width) = (self.register(value), self.width(value));
        let constant = self.function.as_word(right);
        if matches!(binary, Binary::Or | Binary::Xor) {
            let bits = if width == Width::Dword { 32 } else { 64 };
            if let Some((source, count)) = self.rotation(left, right, bits) {
                let (source, count) = (self.source(source), i64::from(count));
                return self.update(
                    result,
                    Instruction::new(Mnemonic::Ror, width, source, count),
                );
            }
        }
        match binary {
            Binary::Add => self.add(value, left, right),
            Binary::Subtract if self.function.as_word(left) == Some(0) => {
                self.in_place(value, Mnemonic::Neg, right);
            }
            Binary::Subtract => self.two_address(value, Mnemonic::Sub, left, right),
            Binary::Multiply => self.multiply(value, left, right),
            Binary::And => match constant {
                Some(0xFF) => self.extend(result, left, Width::Byte),
                Some(0xFFFF) => self.extend(result, left, Width::Word),
                Some(0xFFFF_FFFF) if self.clears_upper_half(left) => {
                    self.registers[left] = Some(result)
                }
                Some(0xFFFF_FFFF) => self.extend(result, left, Width::Dword),
                _ => self.two_address(value, Mnemonic::And, left, right),
            },
            Binary::Or => self.two_address(value, Mnemonic::Or, left, right),
            Binary::Xor if constant == Some(-1) => self.in_place(value, Mnemonic::Not, left),
            Binary::Xor => self.two_address(value, Mnemonic::Xor, left, right),
            Binary::ShiftLeft => self.shift(result, Mnemonic::Shl, width, left, right),
            Binary::ShiftRight | Binary::SignedShiftRight => {
                let (mnemonic, width) = match self.values[left].bits {
                    ..=32 => (Mnemonic::Shr, Width::Dword),
                    _ if binary == Binary::ShiftRight => (Mnemonic::Shr, Width::Qword),
                    _ => (Mnemonic::Sar, Width::Qword),
                };
                self.shift(result, mnemonic, width, left, right);
            }
            Binary::MultiplyHigh => self.multiply_high(result, Mnemonic::Imul, left, right),
            Binary::UnsignedMultiplyHigh => self.multiply_high(result, Mnemonic::Mul, left, right),
            Binary::Divide => self.divide((result, RAX), true, left, right),
            Binary::Remainder => self.divide((result, RDX), true, left, right),
            Binary::UnsignedDivide => self.divide((result, RAX), false, left, right),
            Binary::UnsignedRemainder => self.divide((result, RDX), false, left, right),
        }
    }

    pub(super) fn two_address(
        &mut self,
        value: Value,
        mnemonic: Mnemonic,
        left: Value,
        right: Value,
    ) {
        let width = self.width(value);
        let folds = |value| self.function.op(value).is_constant() || self.can_fold(value, width);
        let (left, right) = match mnemonic.commuted().is_some() && folds(left) && !folds(right) {
            true => (right, left),
            false => (left, right),
        };
        let right = match mnemonic {
            Mnemonic::Imul => self.register_or_memory(right, width),
            _ => self.operand(right, width),
        };
        let (result, left) = (self.register(value), self.source(left));
        self.update(result, Instruction::new(mnemonic, width, left, right));
    }

    fn in_place(&mut self, value: Value, mnemonic: Mnemonic, only: Value) {
        let (result, only) = (self.register(value), self.source(only));
        let instruction = Instruction::new(mnemonic, self.width(value), only, Operand::None);
        self.update(result, instruction);
    }

    /// Whether a value that only a mask reads will be made by a 32-bit instruction. A test of the
    /// masked value may have asked for it too.
    fn clears_upper_half(&self, value: Value) -> bool {
        use Binary::{Add, Multiply, Or, Subtract, Xor};
        self.is_private(value)
            && self.registers[value].is_none()
            && matches!(
                self.function.op(value),
                Op::Binary(Add | Subtract | Multiply | Or | Xor, ..)
            )
    }

    fn extend(&mut self, result: Register, value: Value, from: Width) {
        let mnemonic = match from {
            Width::Byte | Width::Word => Mnemonic::Movzx(from),
            Width::Dword | Width::Qword => Mnemonic::Mov,
        };
        let source = self.register_or_memory(value, from);
        self.define(mnemonic, Width::Dword, result, source);
    }

    fn add(&mut self, value: Value, left: Value, right: Value) {
        let width = self.width(value);
        let sum = self.add_term(Sum::default(), left, 1, false);
        let sum = sum.and_then(|sum| self.add_term(sum, right, 1, false));
        let is_area = |value| matches!(self.function.op(value), Op::StackArea(_));
        let saves_a_step = |sum: &Sum| {
            let has_constant = sum.offset != 0 || sum.symbol.is_some();
            let loads = [sum.base, sum.index].into_iter().flatten();
            let loads = loads.filter(|&part| self.can_fold(part, width)).count();
            let is_rich = sum.shift > 0 || (sum.index.is_some() && has_constant && loads == 0);
            (is_rich && sum.base.is_some()) || is_area(left) || is_area(right)
        };
        match sum.filter(saves_a_step) {
            Some(sum) => self.lea(value, sum),
            None => self.two_address(value, Mnemonic::Add, left, right),
        }
    }

    fn lea(&mut self, value: Value, sum: Sum) {
        let (result, mode) = (self.register(value), self.mode(sum));
        self.define(Mnemonic::Lea, self.width(value), result, mode.into());
    }

    fn multiply(&mut self, value: Value, left: Value, right: Value) {
        let (result, width) = (self.register(value), self.width(value));
        let factor = self
            .function
            .as_word(right)
            .map(|factor| width.wrap(factor));
        match factor.and_then(|factor| i32::try_from(factor).ok()) {
            Some(factor @ (3 | 5 | 9)) => {
                let sum = Sum {
                    base: Some(left),
                    index: Some(left),
                    shift: factor.ilog2() as u8,
                    ..Sum::default()
                };
                self.lea(value, sum);
            }
            Some(factor) => {
                let source = self.register_or_memory(left, width);
                self.define(Mnemonic::ImulBy(factor), width, result, source);
            }
            None => self.two_address(value, Mnemonic::Imul, left, right),
        }
    }

    fn shift(
        &mut self,
        result: Register,
        mnemonic: Mnemonic,
        width: Width,
        left: Value,
        count: Value,
    ) {
        let Some(count) = self.function.as_word(count).map(|count| count & 63) else {
            let (shift, inputs) = (Special::Shift(mnemonic), [left, count]);
            let clobbers = RegisterSet::only(RAX);
            return self.special(
                shift,
                (&[RAX, RCX], &inputs),
                (result, RAX),
                clobbers,
                false,
            );
        };
        let left = self.source(left);
        let width = if count < 32 { width } else { Width::Qword };
        let instruction = match (mnemonic, count, left) {
            (Mnemonic::Shl, 1, Operand::Register(_)) => {
                Instruction::new(Mnemonic::Add, width, left, left)
            }
            _ => Instruction::new(mnemonic, width, left, count),
        };
        self.update(result, instruction);
    }

    fn multiply_high(&mut self, result: Register, mnemonic: Mnemonic, left: Value, right: Value) {
        // The right operand is the constant, if either is, and `rax` is lost anyway.
        let multiply = Special::Wide(mnemonic, Width::Qword);
        self.wide(multiply, [RAX, RDX], [right, left], (result, RDX));
    }

    fn divide(&mut self, output: (Register, Register), signed: bool, left: Value, right: Value) {
        let divide = match self.values[left].bits.max(self.values[right].bits) {
            ..=32 => Special::Wide(Mnemonic::Div, Width::Dword),
            64 if signed => Special::Wide(Mnemonic::Idiv, Width::Qword),
            _ => Special::Wide(Mnemonic::Div, Width::Qword),
        };
        self.wide(divide, [RAX, RCX], [left, right], output);
    }

    fn wide(
        &mut self,
        special: Special,
        places: [Register; 2],
        values: [Value; 2],
        output: (Register, Register),
    ) {
        let clobbers = RegisterSet::of(&[RAX, RDX]);
        self.special(special, (&places, &values), output, clobbers, true);
    }
}
