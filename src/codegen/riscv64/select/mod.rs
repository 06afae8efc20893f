//! Instruction selection.
//!
//! A method that chooses how to make a value pushes all its steps but the last, and gives that one with
//! no result yet. Its caller then says where the result goes. Every register holds its whole value.

mod arithmetic;
mod condition;

use super::Selector;
use super::emit::access;
use super::instruction::{Basic, Instruction, Relation, Test, fits};
use super::opcode::Opcode;
use super::register::ZERO;
use crate::codegen::label::Label;
use crate::codegen::load_store::{Operation, Place};
use crate::codegen::machine::Step;
use crate::codegen::operand::{Memory, Operand};
use crate::codegen::register::{Class, Register};
use crate::ir::{Op, Type, Value};

impl Selector<'_> {
    pub(super) fn operation(&mut self, value: Value) {
        let last = match *self.function.op(value) {
            Op::Unary(unary, only) => self.unary(unary, only),
            Op::Binary(binary, left, right) if self.class(value) == Class::Float => {
                self.float_binary(binary, left, right)
            }
            Op::Binary(binary, left, right) => self.binary(binary, left, right),
            Op::Compare(condition, left, right) => self.comparison(condition, left, right),
            Op::Select { condition, yes, no } => self.choice(condition, yes, no),
            Op::Load { width, .. } => return self.load(value, width),
            Op::ReadGlobal(_) => return self.load(value, 8),
            Op::Store {
                width,
                value: stored,
                ..
            } => return self.store(value, width, stored),
            Op::WriteGlobal(_, stored) => return self.store(value, 8, stored),
            _ => unreachable!("the rest is selected by shared code"),
        };
        let result = self.register(value);
        match last.is_move() && last.left.virtual_index().is_some() {
            true => self.copy(result, last.left.into()),
            false => self.run(last.to(result)),
        }
    }

    fn load(&mut self, value: Value, width: u8) {
        let opcode = match (self.function.ty(value), width) {
            (Type::Float, _) => Opcode::Fld,
            (_, 1) => Opcode::Lbu,
            (_, 2) => Opcode::Lhu,
            (_, 4) => Opcode::Lwu,
            _ => Opcode::Ld,
        };
        let (place, result) = (self.place(value), self.register(value));
        self.run(access(opcode, result, place));
    }

    fn store(&mut self, value: Value, width: u8, stored: Value) {
        let (opcode, source) = match (self.function.op(stored), width) {
            (Op::Float(0), _) => (Opcode::Sd, ZERO),
            _ if self.class(stored) == Class::Float => (Opcode::Fsd, self.register(stored)),
            (_, 1) => (Opcode::Sb, self.word(stored)),
            (_, 2) => (Opcode::Sh, self.word(stored)),
            (_, 4) => (Opcode::Sw, self.word(stored)),
            _ => (Opcode::Sd, self.word(stored)),
        };
        let place = self.place(value);
        self.run(access(opcode, source, place));
    }

    fn place(&mut self, value: Value) -> Memory {
        match self.access(value) {
            Place::Fixed(place) => place,
            Place::Based(base, offset) => Memory::at(self.register(base), offset),
        }
    }

    pub(super) fn switch(&mut self, index: Value, cases: i64, table: Label) {
        let bits = self.values[index].bits;
        let index = self.register(index);
        if bits >= 32 || 1 << bits > cases {
            let cases = self.constant(cases);
            self.push(Step::Guard(Test::new(Relation::AboveOrEqual, index, cases)));
        }
        let start = self.temporary(Class::Word);
        self.copy(start, Operand::label(table));
        let offset = self.with(Opcode::Slli, index, 2);
        let entry = self.both(Opcode::Add, offset, start);
        let mut target = self.with(Opcode::Lw, entry, 0);
        if self.position_independent {
            target = self.both(Opcode::Add, target, start);
        }
        self.run(Instruction::jump_to(target));
    }

    /// A register to read a word from. Even a small constant is hoisted, where no call is in its way.
    fn word(&mut self, value: Value) -> Register {
        match self.function.as_word(value) {
            Some(0) => ZERO,
            Some(_) if self.is_in_leaf_loop() => {
                (self.hoisted(value, 0)).unwrap_or_else(|| self.register(value))
            }
            _ => self.register(value),
        }
    }

    fn constant(&mut self, word: i64) -> Register {
        if word == 0 {
            return ZERO;
        }
        let register = self.temporary(Class::Word);
        self.copy(register, word.into());
        register
    }

    /// The value, if it is a constant that an instruction can hold.
    fn small(&self, value: Value) -> Option<i32> {
        immediate(self.function.as_word(value)?)
    }

    /// Runs it into a new register for a word.
    fn made(&mut self, basic: Basic) -> Register {
        if basic.is_move() && basic.left.virtual_index().is_some() {
            return basic.left;
        }
        let result = self.temporary(Class::Word);
        self.run(basic.to(result));
        result
    }

    fn both(&mut self, opcode: Opcode, left: Register, right: Register) -> Register {
        self.made(Basic::binary(opcode, left, right))
    }

    fn with(&mut self, opcode: Opcode, left: Register, immediate: i32) -> Register {
        self.made(Basic::immediate(opcode, left, immediate))
    }

    fn copy(&mut self, to: Register, from: Operand) {
        let to = to.into();
        self.operate(Operation::Copy { to, from });
    }

    fn run(&mut self, instruction: impl Into<Instruction>) {
        self.operate(Operation::Run(instruction.into()));
    }
}

fn immediate(word: i64) -> Option<i32> {
    fits(word, 12).then_some(word as i32)
}

/// What gives a register's own value.
fn same(register: Register) -> Basic {
    Basic::unary(Opcode::Addi, register)
}
