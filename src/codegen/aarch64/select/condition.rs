//! Conditions: comparisons are made again wherever a branch or a choice wants the flags.

use crate::codegen::aarch64::instruction::{Condition, Detail, Flag, Instruction, Shift, Width};
use crate::codegen::aarch64::opcode::Opcode;
use crate::codegen::aarch64::register::ZERO;
use crate::codegen::aarch64::{Selector, immediate};
use crate::codegen::register::{Class, Register};
use crate::ir::{Binary, Condition as Test, Op, Value};

impl Selector<'_> {
    /// A test of one register against 0, or of one bit, needs no flags.
    pub(in crate::codegen::aarch64) fn branch_condition(&mut self, value: Value) -> Condition {
        let (tested, bit, is_zero) = match self.against_zero(value) {
            Some((_, tested)) if self.as_chain(tested).is_some() => {
                return Condition::Flag(self.flag(value));
            }
            Some((Test::Less, tested)) => (tested, Some(63), false),
            Some((Test::GreaterOrEqual, tested)) => (tested, Some(63), true),
            Some((test @ (Test::Equal | Test::NotEqual), tested)) => {
                match self.single_bit(tested) {
                    Some((tested, bit)) => (tested, Some(bit), test == Test::Equal),
                    None => (tested, None, test == Test::Equal),
                }
            }
            _ => return Condition::Flag(self.flag(value)),
        };
        let register = self.register(tested);
        match bit {
            Some(bit) => Condition::Bit {
                register,
                bit,
                is_zero,
            },
            None => Condition::Zero { register, is_zero },
        }
    }

    /// The condition as a test of some word against 0.
    fn against_zero(&self, value: Value) -> Option<(Test, Value)> {
        let Op::Compare(test, left, right) = *self.function.op(value) else {
            return Some((Test::NotEqual, value));
        };
        match (test, self.function.as_word(right)?) {
            (_, 0) => Some((test, left)),
            (Test::Greater, -1) => Some((Test::GreaterOrEqual, left)),
            (Test::LessOrEqual, -1) => Some((Test::Less, left)),
            _ => None,
        }
    }

    /// The word, and the bit of it that alone decides whether the value is 0.
    fn single_bit(&self, value: Value) -> Option<(Value, u8)> {
        let Op::Binary(Binary::And, masked, mask) = *self.function.op(value) else {
            return None;
        };
        let mask = self.function.as_word(mask)?;
        let bit = (mask.count_ones() == 1).then_some(mask.trailing_zeros() as u8)?;
        match self.folds_as_shift(masked, Width::X) {
            Some((source, Shift::Lsr | Shift::Asr, count)) if bit + count < 64 => {
                Some((source, bit + count))
            }
            _ => Some((masked, bit)),
        }
    }

    /// Sets the flags, and says which of them holds unless the value is 0.
    pub(super) fn flag(&mut self, value: Value) -> Flag {
        if let Some((test @ (Test::Equal | Test::NotEqual), tested)) = self.against_zero(value) {
            let flag = self.test(tested);
            return if test == Test::Equal {
                flag.negated()
            } else {
                flag
            };
        }
        let Op::Compare(test, left, right) = *self.function.op(value) else {
            unreachable!("anything else is a test against 0");
        };
        let (test, left, right) = match self.ordered(left, right, Width::X) {
            (first, _) if first == left => (test, left, right),
            _ => (test.swapped(), right, left),
        };
        if self.class(left) == Class::Float {
            return self.compare_floats(test, left, right);
        }
        let left = self.register(left);
        let fits = |word: &i64| word.checked_abs().and_then(immediate::arithmetic).is_some();
        match self.function.as_word(right).filter(fits) {
            Some(word @ 0..) => self.set_flags(Opcode::Cmp, &[left], Detail::Immediate(word)),
            Some(word) => self.set_flags(Opcode::Cmn, &[left], Detail::Immediate(-word)),
            None => {
                let (right, detail) = self.shifted(right, Width::X);
                self.set_flags(Opcode::Cmp, &[left, right], detail);
            }
        }
        word_flag(test)
    }

    fn set_flags(&mut self, opcode: Opcode, sources: &[Register], detail: Detail) {
        self.run(Instruction::compute(opcode, Width::X, None, sources).with(detail));
    }

    /// The `And` or `Or` of a truth and a comparison of words, with those two.
    fn as_chain(&self, value: Value) -> Option<(Binary, Value, (Test, Value, Value))> {
        let joined = |binary| Some((binary, self.folded(value, binary)?));
        let (binary, (left, right)) = joined(Binary::And).or_else(|| joined(Binary::Or))?;
        let ending_in = |first: Value, last| match *self.function.op(last) {
            Op::Compare(test, left, right)
                if self.values[first].bits <= 1
                    && self.is_private(last)
                    && self.class(left) == Class::Word =>
            {
                Some((binary, first, (test, left, right)))
            }
            _ => None,
        };
        ending_in(left, right).or_else(|| ending_in(right, left))
    }

    /// As [`flag`](Self::flag), for a word that is no comparison.
    fn test(&mut self, value: Value) -> Flag {
        let Some((binary, first, (test, left, right))) = self.as_chain(value) else {
            self.set_zero_flag(value);
            return Flag::Ne;
        };
        let small = self
            .function
            .as_word(right)
            .filter(|word| (0..32).contains(word));
        let immediate = small.map(|word| word as u8);
        let sources = [Some(left), immediate.is_none().then_some(right)]
            .into_iter()
            .flatten();
        let sources: Vec<_> = sources.map(|it| self.input(it)).collect();
        let (first, last) = (self.flag(first), word_flag(test));
        let (when, otherwise) = match binary {
            Binary::And => (first, last.negated()),
            _ => (first.negated(), last),
        };
        self.set_flags(
            Opcode::Ccmp,
            &sources,
            Detail::Chained {
                immediate,
                when,
                otherwise,
            },
        );
        last
    }

    fn set_zero_flag(&mut self, value: Value) {
        let Some((left, right)) = self.folded(value, Binary::And) else {
            let value = self.register(value);
            return self.set_flags(Opcode::Cmp, &[value], Detail::Immediate(0));
        };
        let (left, mask) = (self.input(left), self.function.as_word(right));
        match mask.filter(|&mask| immediate::bitmask(mask, Width::X).is_some()) {
            Some(mask) => self.set_flags(Opcode::Tst, &[left], Detail::Immediate(mask)),
            None => {
                let right = self.input(right);
                self.set_flags(Opcode::Tst, &[left, right], Detail::None);
            }
        }
    }

    /// Against NaN, `lt` and `le` would hold.
    fn compare_floats(&mut self, test: Test, left: Value, right: Value) -> Flag {
        let left = self.register(left);
        if *self.function.op(right) == Op::Float(0) {
            self.set_flags(Opcode::FcmpZero, &[left], Detail::None);
        } else {
            let right = self.register(right);
            self.set_flags(Opcode::Fcmp, &[left, right], Detail::None);
        }
        match test {
            Test::Less => Flag::Mi,
            Test::LessOrEqual => Flag::Ls,
            _ => word_flag(test),
        }
    }

    pub(super) fn choice(&mut self, value: Value, condition: Value, yes: Value, no: Value) {
        let (opcode, kept, changed, is_negated) = match (self.as_change(no), self.as_change(yes)) {
            _ if self.class(value) == Class::Float => (Opcode::Fcsel, yes, Some(no), false),
            (Some((opcode, source)), _) => (opcode, yes, source, false),
            (_, Some((opcode, source))) => (opcode, no, source, true),
            (None, None) => (Opcode::Csel, yes, Some(no), false),
        };
        let sources = [self.input(kept), changed.map_or(ZERO, |it| self.input(it))];
        let flag = self.flag(condition);
        let flag = if is_negated { flag.negated() } else { flag };
        self.define(value, opcode, Width::X, &sources, Detail::Flag(flag));
    }

    /// The choice that makes the value from its second operand, and that operand, unless it is 0.
    fn as_change(&self, value: Value) -> Option<(Opcode, Option<Value>)> {
        let is = |value, word| self.function.as_word(value) == Some(word);
        let stepped = self
            .folded(value, Binary::Add)
            .filter(|&(_, step)| is(step, 1));
        let negated = self
            .folded(value, Binary::Subtract)
            .filter(|&(from, _)| is(from, 0));
        match (stepped, negated) {
            (Some((source, _)), _) => Some((Opcode::Csinc, Some(source))),
            (_, Some((_, source))) => Some((Opcode::Csneg, Some(source))),
            _ if is(value, 1) => Some((Opcode::Csinc, None)),
            _ if is(value, -1) => Some((Opcode::Csinv, None)),
            _ => self
                .inverse(value)
                .map(|source| (Opcode::Csinv, Some(source))),
        }
    }
}

fn word_flag(test: Test) -> Flag {
    match test {
        Test::Equal => Flag::Eq,
        Test::NotEqual => Flag::Ne,
        Test::Less => Flag::Lt,
        Test::LessOrEqual => Flag::Le,
        Test::Greater => Flag::Gt,
        Test::GreaterOrEqual => Flag::Ge,
        Test::Below => Flag::Lo,
        Test::BelowOrEqual => Flag::Ls,
        Test::Above => Flag::Hi,
        Test::AboveOrEqual => Flag::Hs,
    }
}
