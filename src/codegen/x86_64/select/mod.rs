//! Instruction selection: two-operand forms, addressing modes, folded loads and the flags.

mod arithmetic;
mod condition;
mod operand;
mod vector;

use super::Selector;
use super::instruction::{Flag, Instruction, Mnemonic, Width};
use super::operation::Operation;
use crate::codegen::label::Label;
use crate::codegen::machine::Step;
use crate::codegen::operand::{Memory, Operand};
use crate::codegen::register::{Class, Register};
use crate::ir::{Binary, Edge, Op, Value};

#[derive(Default)]
pub struct Selection {
    /// The register from which the stores just selected, and those just before them, take zero.
    zero: Option<Register>,
}

impl Selector<'_> {
    pub(super) fn operation(&mut self, value: Value) {
        match *self.function.op(value) {
            Op::Unary(unary, only) => self.unary(value, unary, only),
            Op::Binary(binary, left, right) => self.binary(value, binary, left, right),
            Op::Compare(condition, left, right) => {
                let flag = self.compare(condition, left, right);
                let result = self.register(value);
                self.define(Mnemonic::Set(flag), Width::Byte, result, Operand::None);
            }
            Op::Select { condition, yes, no } => self.choice(value, condition, yes, no),
            Op::Load { .. } | Op::ReadGlobal(_) => self.load(value),
            Op::Store { value: stored, .. } | Op::WriteGlobal(_, stored) => {
                self.store(value, stored);
            }
            _ => unreachable!("the rest is selected by shared code"),
        }
    }

    /// A loop that tests its counter's old value steps it after the test, and so needs no copy.
    pub(super) fn step_after_test(&mut self, condition: Value, edges: &[Edge]) {
        let Op::Compare(_, tested, _) = *self.function.op(condition) else {
            return;
        };
        for &next in edges.iter().flat_map(|edge| &edge.arguments) {
            let info = self.values[next];
            if let Op::Binary(Binary::Add, counter, step) = *self.function.op(next)
                && counter == tested
                && info.uses == 1
                && info.block == self.block
                && let Some(Ok(step)) = self.function.as_word(step).map(i32::try_from)
                && let Some(result) = self.registers[next].take()
            {
                let sum = Memory::at(self.register(counter), step);
                self.define(Mnemonic::Lea, self.width(next), result, sum.into());
            }
        }
    }

    pub(super) fn switch(&mut self, index: Value, cases: i64, table: Label) {
        let bits = self.values[index].bits;
        let index = self.register(index);
        if bits >= 32 || 1 << bits > cases {
            let width = if bits <= 32 {
                Width::Dword
            } else {
                Width::Qword
            };
            self.effect(Mnemonic::Cmp, width, index.into(), cases.into());
            self.push(Step::Guard(Flag::AboveOrEqual));
        }
        let mut entry = Memory {
            index: Some(index),
            shift: 2,
            ..Memory::default()
        };
        let [start, distance, target] = [(); 3].map(|()| self.temporary(Class::Word));
        if self.position_independent {
            entry.base = Some(start);
            self.define(Mnemonic::Mov, Width::Qword, start, Operand::label(table));
            self.define(Mnemonic::Movsxd, Width::Qword, distance, entry.into());
            let sum = Instruction::new(Mnemonic::Add, Width::Qword, distance, start);
            self.update(target, sum);
        } else {
            entry.label = Some(table);
            self.define(Mnemonic::Mov, Width::Dword, target, entry.into());
        }
        self.effect(Mnemonic::Jmp, Width::Qword, target.into(), Operand::None);
    }

    fn width(&self, value: Value) -> Width {
        match self.values[value].is_narrow() {
            true => Width::Dword,
            false => Width::Qword,
        }
    }

    #[inline]
    fn define(&mut self, mnemonic: Mnemonic, width: Width, result: Register, source: Operand) {
        let instruction = Instruction::new(mnemonic, width, result, source);
        self.operate(Operation::Define(instruction));
    }

    #[inline]
    fn update(&mut self, result: Register, instruction: Instruction) {
        self.operate(Operation::Update {
            result,
            instruction,
        });
    }

    #[inline]
    fn effect(&mut self, mnemonic: Mnemonic, width: Width, left: Operand, right: Operand) {
        let instruction = Instruction::new(mnemonic, width, left, right);
        self.operate(Operation::Effect(instruction));
    }
}
