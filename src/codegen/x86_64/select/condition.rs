//! Conditions: comparisons are made again wherever a branch or a choice wants the flags.

use crate::codegen::operand::Operand;
use crate::codegen::register::Class;
use crate::codegen::target::Condition as _;
use crate::codegen::x86_64::Selector;
use crate::codegen::x86_64::instruction::{Flag, Instruction, Mnemonic, Width};
use crate::ir::{Binary, Condition, Op, Value};

impl Selector<'_> {
    /// Sets the flags, and says which of them holds unless the value is 0.
    pub fn condition(&mut self, value: Value) -> Flag {
        match *self.function.op(value) {
            Op::Compare(condition, left, right) => self.compare(condition, left, right),
            _ => {
                self.test(value);
                Flag::NotEqual
            }
        }
    }

    /// Sets the zero flag if the value is 0.
    fn test(&mut self, value: Value) {
        let width = match self.values[value].bits {
            ..=32 => Width::Dword,
            _ => Width::Qword,
        };
        if let Op::Binary(Binary::And, left, right) = *self.function.op(value)
            && (self.is_private(value) || self.function.as_word(right).is_some())
        {
            let width = match self.function.as_word(right) {
                Some(0..=0xFF) => Width::Byte,
                _ => width,
            };
            let right = self.register_or_immediate(right, width);
            let left = self.register_or_memory(left, width);
            return self.effect(Mnemonic::Test, width, left, right);
        }
        match self.foldable_width(value) {
            Some(width) if width != Width::Word => {
                let memory = self.memory(value);
                self.effect(Mnemonic::Cmp, width, memory.into(), 0.into());
            }
            _ => {
                let register = self.register(value);
                self.effect(Mnemonic::Cmp, width, register.into(), 0.into());
            }
        }
    }

    pub(super) fn compare(&mut self, condition: Condition, left: Value, right: Value) -> Flag {
        if self.class(left) == Class::Float {
            return self.compare_floats(condition, left, right);
        }
        let (condition, left, right) = match self.function.op(left).is_constant() {
            true => (condition.swapped(), right, left),
            false => (condition, left, right),
        };
        let constant = self.function.as_word(right);
        if constant == Some(0) && matches!(condition, Condition::Equal | Condition::NotEqual) {
            self.test(left);
            return flag(condition, false);
        }
        let bits = self.values[left].bits.max(self.values[right].bits);
        let width = match bits {
            ..=8 if constant.is_some() && self.foldable_width(left) == Some(Width::Byte) => {
                Width::Byte
            }
            ..=32 => Width::Dword,
            _ => Width::Qword,
        };
        let right = self.operand(right, width);
        let left = match right.is_memory() {
            true => self.register(left).into(),
            false => self.register_or_memory(left, width),
        };
        self.effect(Mnemonic::Cmp, width, left, right);
        match (flag(condition, width < Width::Qword), constant) {
            (Flag::Less, Some(0)) => Flag::Sign,
            (Flag::GreaterOrEqual, Some(0)) => Flag::NoSign,
            (flag, _) => flag,
        }
    }

    /// `ucomisd` calls NaN both below and equal, so only "above" can be read from one flag.
    fn compare_floats(&mut self, condition: Condition, left: Value, right: Value) -> Flag {
        let (condition, left, right) = match condition {
            Condition::Less | Condition::LessOrEqual => (condition.swapped(), right, left),
            _ => (condition, left, right),
        };
        let left = self.register(left);
        let right = self.register_or_memory(right, Width::Qword);
        if !matches!(condition, Condition::Equal | Condition::NotEqual) {
            self.effect(Mnemonic::Ucomisd, Width::Qword, left.into(), right);
            return flag(condition, true);
        }
        let (mask, word) = (self.temporary(Class::Float), self.temporary(Class::Word));
        self.update(
            mask,
            Instruction::new(Mnemonic::Cmpeqsd, Width::Qword, left, right),
        );
        self.define(Mnemonic::Movq, Width::Dword, word, mask.into());
        self.effect(
            Mnemonic::Cmp,
            Width::Dword,
            word.into(),
            Operand::Immediate(0),
        );
        flag(condition, false).negated()
    }

    pub(super) fn choice(&mut self, value: Value, condition: Value, yes: Value, no: Value) {
        if let Some(mnemonic) = self.float_extreme(condition, yes, no) {
            return self.two_address(value, mnemonic, yes, no);
        }
        // Only the operand that is copied first can be a constant.
        let exchanged = self.function.op(yes).is_constant();
        let (first, second) = if exchanged { (yes, no) } else { (no, yes) };
        let (first, second) = (self.source(first), self.register(second));
        let flag = self.condition(condition);
        let mnemonic = Mnemonic::Cmov(if exchanged { flag.negated() } else { flag });
        let result = self.register(value);
        self.update(
            result,
            Instruction::new(mnemonic, self.width(value), first, second),
        );
    }

    /// `minsd` and `maxsd` give their second operand unless the first is strictly beyond it.
    fn float_extreme(&self, condition: Value, yes: Value, no: Value) -> Option<Mnemonic> {
        let Op::Compare(condition, left, right) = *self.function.op(condition) else {
            return None;
        };
        let condition = match self.class(yes) {
            Class::Float if (left, right) == (yes, no) => condition,
            Class::Float if (left, right) == (no, yes) => condition.swapped(),
            Class::Float | Class::Word => return None,
        };
        match condition {
            Condition::Less => Some(Mnemonic::Minsd),
            Condition::Greater => Some(Mnemonic::Maxsd),
            _ => None,
        }
    }
}

fn flag(condition: Condition, unsigned: bool) -> Flag {
    match (condition, unsigned) {
        (Condition::Equal, _) => Flag::Equal,
        (Condition::NotEqual, _) => Flag::NotEqual,
        (Condition::Less, false) => Flag::Less,
        (Condition::LessOrEqual, false) => Flag::LessOrEqual,
        (Condition::Greater, false) => Flag::Greater,
        (Condition::GreaterOrEqual, false) => Flag::GreaterOrEqual,
        (Condition::Less, true) | (Condition::Below, _) => Flag::Below,
        (Condition::LessOrEqual, true) | (Condition::BelowOrEqual, _) => Flag::BelowOrEqual,
        (Condition::Greater, true) | (Condition::Above, _) => Flag::Above,
        (Condition::GreaterOrEqual, true) | (Condition::AboveOrEqual, _) => Flag::AboveOrEqual,
    }
}
