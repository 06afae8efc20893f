//! Instruction selection: immediates, shifted operands, addressing modes and conditions.

mod arithmetic;
mod condition;
mod memory;
mod unary;

use super::instruction::{Condition, Detail, Direction, Flag, Instruction, Shift, Transfer, Width};
use super::opcode::Opcode;
use super::register::ZERO;
use super::{Operation, Selector, immediate};
use crate::codegen::label::Label;
use crate::codegen::machine::Step;
use crate::codegen::operand::{Memory, Operand};
use crate::codegen::register::{Class, Register};
use crate::ir::{Binary, Op, Value};

impl Selector<'_> {
    pub(super) fn operation(&mut self, value: Value) {
        match *self.function.op(value) {
            Op::Unary(unary, only) => self.unary(value, unary, only),
            Op::Binary(binary, left, right) => self.binary(value, binary, left, right),
            Op::Compare(..) => {
                let flag = self.flag(value);
                self.define(value, Opcode::Cset, Width::X, &[], Detail::Flag(flag));
            }
            Op::Select { condition, yes, no } => self.choice(value, condition, yes, no),
            Op::Load { .. } | Op::ReadGlobal(_) => self.load(value),
            Op::Store { value: stored, .. } | Op::WriteGlobal(_, stored) => {
                self.store(value, stored)
            }
            _ => unreachable!("the rest is selected by shared code"),
        }
    }

    pub(super) fn switch_through(&mut self, index: Value, cases: i64, table: Label) {
        let bits = self.values[index].bits;
        let index = self.register(index);
        if bits >= 32 || 1 << bits > cases {
            let compare =
                |sources: &[_]| Instruction::compute(Opcode::Cmp, Width::X, None, sources);
            let compare = match immediate::arithmetic(cases) {
                Some(_) => compare(&[index]).with(Detail::Immediate(cases)),
                None => compare(&[index, self.copied(cases.into())]),
            };
            self.run(compare);
            self.push(Step::Guard(Condition::Flag(Flag::Hs)));
        }
        let (start, mut target) = (
            self.copied(Operand::label(table)),
            self.temporary(Class::Word),
        );
        let entry = Memory {
            index: Some(index),
            shift: 2,
            ..Memory::at(start, 0)
        };
        self.run(Instruction::Transfer(Transfer::new(
            Direction::LoadSigned,
            4,
            target,
            entry,
        )));
        if self.position_independent {
            target = self.intermediate(Opcode::Add, Class::Word, &[start, target], Detail::None);
        }
        self.run(Instruction::JumpTo(target));
    }

    /// Nothing is gained by 32 bits unless the upper half is of no use, or must be cleared.
    fn width(&self, value: Value) -> Width {
        match self.values[value].low_only {
            true => Width::W,
            false => Width::X,
        }
    }

    fn run(&mut self, instruction: Instruction) {
        self.operate(Operation::Run(instruction));
    }

    fn define(
        &mut self,
        value: Value,
        opcode: Opcode,
        width: Width,
        sources: &[Register],
        detail: Detail,
    ) {
        let result = self.register(value);
        self.run(Instruction::compute(opcode, width, result, sources).with(detail));
    }

    /// One instruction on the registers of some values.
    fn apply<const N: usize>(
        &mut self,
        value: Value,
        opcode: Opcode,
        width: Width,
        operands: [Value; N],
    ) {
        let sources = operands.map(|operand| self.input(operand));
        self.define(value, opcode, width, &sources, Detail::None);
    }

    /// A new register that holds the result of an instruction.
    fn intermediate(
        &mut self,
        opcode: Opcode,
        class: Class,
        sources: &[Register],
        detail: Detail,
    ) -> Register {
        let result = self.temporary(class);
        self.run(Instruction::compute(opcode, Width::X, result, sources).with(detail));
        result
    }

    fn copied(&mut self, from: Operand) -> Register {
        let to = self.temporary(Class::Word);
        self.operate(Operation::Copy {
            to: to.into(),
            from,
        });
        to
    }

    /// Not for a base, nor beside an arithmetic immediate: there the zero register's code means `sp`.
    fn input(&mut self, value: Value) -> Register {
        match self.function.as_word(value) {
            Some(0) => ZERO,
            _ => self.register(value),
        }
    }

    /// The operands of an operation on words that its only user may as well do.
    fn folded(&self, value: Value, wanted: Binary) -> Option<(Value, Value)> {
        match *self.function.op(value) {
            Op::Binary(binary, left, right) if binary == wanted && self.is_private(value) => {
                Some((left, right))
            }
            _ => None,
        }
    }

    /// The value as another that is shifted by a constant, if that is exact in this width.
    fn as_shift(&self, value: Value, width: Width) -> Option<(Value, Shift, u8)> {
        let Op::Binary(binary, source, count) = *self.function.op(value) else {
            return None;
        };
        let (count, bits) = (self.function.as_word(count)?, self.values[source].bits);
        let (shift, count) = match binary {
            Binary::ShiftLeft => (Shift::Lsl, count as u8 & 63),
            Binary::Multiply if count > 0 && count.count_ones() == 1 => {
                (Shift::Lsl, count.ilog2() as u8)
            }
            _ if bits > width as u8 => return None,
            Binary::SignedShiftRight if bits == 64 => (Shift::Asr, count as u8 & 63),
            Binary::SignedShiftRight | Binary::ShiftRight => (Shift::Lsr, count as u8 & 63),
            _ => return None,
        };
        (count < width as u8).then_some((source, shift, count))
    }

    fn folds_as_shift(&self, value: Value, width: Width) -> Option<(Value, Shift, u8)> {
        self.as_shift(value, width)
            .filter(|_| self.is_private(value))
    }

    /// The value as the last operand of an addition, a logical operation or a comparison.
    fn shifted(&mut self, value: Value, width: Width) -> (Register, Detail) {
        match self.folds_as_shift(value, width) {
            Some((source, shift, count)) => (self.input(source), Detail::Shifted(shift, count)),
            None => (self.input(value), Detail::None),
        }
    }

    /// The operands of a commutative operation, with last the one that an instruction can hold.
    fn ordered(&self, left: Value, right: Value, width: Width) -> (Value, Value) {
        let rank = |value| {
            let is_word = self.function.as_word(value).is_some();
            (is_word, self.folds_as_shift(value, width).is_some())
        };
        match rank(left) > rank(right) {
            true => (right, left),
            false => (left, right),
        }
    }
}
