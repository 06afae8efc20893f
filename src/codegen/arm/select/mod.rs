//! Instruction selection: shifted operands, addressing modes, and both halves of a result at once.
//!
//! The splitting puts an operation's low half directly before its high half. The walk meets the high
//! one first, which then makes both.

mod arithmetic;
mod condition;

use super::instruction::{Condition, Flag, Instruction, Kind, Opcode, Shift, Source, Transfer};
use super::register::{IP, PC};
use super::{Operation, Selector, immediate};
use crate::codegen::label::Label;
use crate::codegen::load_store::Place;
use crate::codegen::machine::Step;
use crate::codegen::operand::{Memory, Operand};
use crate::codegen::register::{Class, Register};
use crate::ir::{Binary, Halves, Op, Regions, Value};

fn shift_of(binary: Binary) -> Option<Shift> {
    match binary {
        Binary::ShiftLeft => Some(Shift::Lsl),
        Binary::ShiftRight => Some(Shift::Lsr),
        Binary::SignedShiftRight => Some(Shift::Asr),
        _ => None,
    }
}

impl Selector<'_> {
    pub(super) fn operation(&mut self, value: Value) {
        match *self.function.op(value) {
            Op::Compare(..) | Op::Halves(Halves::Compare(_), _) => self.truth(value),
            Op::Unary(unary, only) => self.unary(value, unary, only),
            Op::Binary(binary, left, right) => self.binary(value, binary, left, right),
            Op::Halves(halves, ref operands) => self.halves(value, halves, operands),
            Op::Select { condition, .. } => self.choices(value, condition),
            _ => self.load_or_store(value),
        }
    }

    pub(super) fn switch(&mut self, index: Value, cases: i64, table: Label) {
        let index = self.register(index);
        let (opcode, limit) = self.constant_operand(Opcode::Sub, cases as u32, true);
        self.run(Kind::compute(opcode, PC, index, limit));
        self.push(Step::Guard(Condition::Flag(Flag::Hs)));
        let (start, from) = (self.holding(Operand::label(table)), IP);
        let entry = Memory {
            index: Some(index),
            shift: 2,
            ..Memory::at(start, 0)
        };
        self.run(Kind::transfer(true, IP, entry));
        if self.position_independent {
            self.run(Kind::compute(Opcode::Add, IP, IP, Source::Register(start)));
        }
        self.run(Kind::Move { to: PC, from });
    }

    fn load_or_store(&mut self, value: Value) {
        let access = self.function.op(value).access();
        let access = access.expect("the rest is selected by shared code, and globals are packed");
        let memory = match self.access(value) {
            Place::Fixed(memory) => memory,
            Place::Based(base, 0) if access.width < 8 => self.indexed(base),
            Place::Based(base, offset) => Memory::at(self.register(base), offset),
        };
        let register = self.operand(access.stored.unwrap_or(value));
        self.run(Kind::Transfer(Transfer {
            is_load: access.stored.is_none(),
            width: access.width,
            register,
            memory,
            is_aligned: !access.regions.meets(Regions::UNALIGNED),
        }));
    }

    /// A sum of two registers, of which one may be scaled, needs no step of its own.
    fn indexed(&mut self, address: Value) -> Memory {
        let (base, index) = match *self.function.op(address) {
            Op::Binary(Binary::Add, left, right)
                if self.is_private(address) && self.function.as_word(right).is_none() =>
            {
                match self.shifted(left, 1) {
                    Some(_) => (right, left),
                    None => (left, right),
                }
            }
            _ => return Memory::at(self.register(address), 0),
        };
        let (index, shift) = match self.shifted(index, 1) {
            Some((index, Shift::Lsl, shift @ ..4)) => (index, shift),
            _ => (index, 0),
        };
        Memory {
            index: Some(self.register(index)),
            shift,
            ..Memory::at(self.register(base), 0)
        }
    }

    /// The parts of a shift by a constant that may as well be done by its users, if those are so many.
    fn shifted(&self, value: Value, users: u32) -> Option<(Value, Shift, u8)> {
        let Op::Binary(binary, only, count) = *self.function.op(value) else {
            return None;
        };
        let count = self
            .function
            .as_word(count)
            .filter(|count| (1..32).contains(count));
        let folds = self.values[value].uses <= users && self.is_near(value);
        folds.then_some((only, shift_of(binary)?, count? as u8))
    }

    /// The last operand of an operation, and the opcode that goes with it.
    fn last_operand(&mut self, opcode: Opcode, value: Value, sets_flags: bool) -> (Opcode, Source) {
        if let Some(word) = self.function.as_word(value) {
            let fitting = immediate::fitting(opcode, word as u32, sets_flags);
            if let Some((opcode, constant)) = fitting {
                return (opcode, Source::Immediate(constant));
            }
        }
        match self.shifted(value, 1 + u32::from(sets_flags)) {
            Some((only, shift, count)) => {
                (opcode, Source::Shifted(self.register(only), shift, count))
            }
            None => (opcode, Source::Register(self.register(value))),
        }
    }

    fn constant_operand(
        &mut self,
        opcode: Opcode,
        value: u32,
        sets_flags: bool,
    ) -> (Opcode, Source) {
        match immediate::fitting(opcode, value, sets_flags) {
            Some((opcode, constant)) => (opcode, Source::Immediate(constant)),
            None => (
                opcode,
                Source::Register(self.holding(i64::from(value).into())),
            ),
        }
    }

    /// As [`register`](Self::register), but some floats need no load.
    fn operand(&mut self, value: Value) -> Register {
        match *self.function.op(value) {
            Op::Float(bits) if immediate::float(bits).is_some() => {
                let to = self.temporary(Class::Float);
                self.run(Kind::FloatConstant { to, bits });
                to
            }
            _ => self.register(value),
        }
    }

    fn holding(&mut self, from: Operand) -> Register {
        let to = self.temporary(Class::Word);
        self.operate(Operation::Copy {
            to: to.into(),
            from,
        });
        to
    }

    /// The register of the instruction before, if that is this operation, which the caller must then do.
    fn adopt_previous(&mut self, is_wanted: impl Fn(&Op) -> bool) -> Option<Register> {
        let previous = self
            .previous
            .filter(|&it| is_wanted(self.function.op(it)))?;
        self.registers[previous].take()
    }

    fn run(&mut self, instruction: impl Into<Instruction>) {
        self.operate(Operation::Run(instruction.into()));
    }
}
