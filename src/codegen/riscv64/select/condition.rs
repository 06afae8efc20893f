//! Comparisons, for a branch or as a word, and choices. There are no flags and no conditional move, so a
//! choice is made with a mask: the optimiser leaves one where a branch would be hard to predict.

use super::{immediate, same};
use crate::codegen::register::{Class, Register};
use crate::codegen::riscv64::Selector;
use crate::codegen::riscv64::instruction::{Basic, Relation, Test, fits};
use crate::codegen::riscv64::opcode::Opcode::*;
use crate::codegen::riscv64::register::ZERO;
use crate::ir::{Condition, Op, Value};

/// What makes a 1 or a 0, and whether that says the opposite of what was asked.
type Truth = (Basic, bool);

impl Selector<'_> {
    /// A test that holds unless the value is 0.
    pub fn test(&mut self, value: Value) -> Test {
        match *self.function.op(value) {
            Op::Compare(condition, left, right)
                if self.class(left) == Class::Word && self.is_near(value) =>
            {
                self.word_test(condition, left, right)
            }
            _ => {
                let (truth, is_opposite) = self.unless_zero(value);
                let relation = if is_opposite {
                    Relation::Equal
                } else {
                    Relation::NotEqual
                };
                Test::new(relation, truth, ZERO)
            }
        }
    }

    /// A register that is 0 just when the value is, or else just when it is not.
    fn unless_zero(&mut self, value: Value) -> (Register, bool) {
        match *self.function.op(value) {
            Op::Compare(condition, left, right) if self.is_private(value) => {
                let (truth, is_opposite) = self.truth(condition, left, right);
                (self.made(truth), is_opposite)
            }
            _ => (self.register(value), false),
        }
    }

    fn constant_last(
        &self,
        condition: Condition,
        left: Value,
        right: Value,
    ) -> (Condition, Value, Value) {
        match self.function.as_word(left) {
            Some(_) => (condition.swapped(), right, left),
            None => (condition, left, right),
        }
    }

    fn word_test(&mut self, condition: Condition, left: Value, right: Value) -> Test {
        use Condition::*;
        let (condition, left, right) = self.constant_last(condition, left, right);
        let (condition, right) = match (condition, self.function.as_word(right)) {
            (Less, Some(1)) => (LessOrEqual, ZERO),
            (GreaterOrEqual, Some(1)) => (Greater, ZERO),
            (Greater, Some(-1)) => (GreaterOrEqual, ZERO),
            (LessOrEqual, Some(-1)) => (Less, ZERO),
            (Below, Some(1)) | (BelowOrEqual, Some(0)) => (Equal, ZERO),
            (AboveOrEqual, Some(1)) | (Above, Some(0)) => (NotEqual, ZERO),
            _ => (condition, self.word(right)),
        };
        let left = self.register(left);
        match condition {
            Equal => Test::new(Relation::Equal, left, right),
            NotEqual => Test::new(Relation::NotEqual, left, right),
            Less => Test::new(Relation::Less, left, right),
            Greater => Test::new(Relation::Less, right, left),
            GreaterOrEqual => Test::new(Relation::GreaterOrEqual, left, right),
            LessOrEqual => Test::new(Relation::GreaterOrEqual, right, left),
            Below => Test::new(Relation::Below, left, right),
            Above => Test::new(Relation::Below, right, left),
            AboveOrEqual => Test::new(Relation::AboveOrEqual, left, right),
            BelowOrEqual => Test::new(Relation::AboveOrEqual, right, left),
        }
    }

    pub(super) fn comparison(&mut self, condition: Condition, left: Value, right: Value) -> Basic {
        match self.truth(condition, left, right) {
            (truth, true) => Basic::immediate(Xori, self.made(truth), 1),
            (truth, false) => truth,
        }
    }

    fn truth(&mut self, condition: Condition, left: Value, right: Value) -> Truth {
        use Condition::*;
        if self.class(left) == Class::Float {
            let (left, right) = (self.register(left), self.register(right));
            let truth = match condition {
                Less => Basic::binary(Flt, left, right),
                Greater => Basic::binary(Flt, right, left),
                LessOrEqual => Basic::binary(Fle, left, right),
                GreaterOrEqual => Basic::binary(Fle, right, left),
                _ => Basic::binary(Feq, left, right),
            };
            return (truth, condition == NotEqual);
        }
        let (condition, left, right) = self.constant_last(condition, left, right);
        if let Equal | NotEqual = condition {
            if self.values[left].bits <= 1 && self.function.as_word(right) == Some(0) {
                return (same(self.register(left)), condition == Equal);
            }
            let difference = self.difference(left, right);
            return match condition {
                Equal => (Basic::immediate(Sltiu, difference, 1), false),
                _ => (Basic::binary(Sltu, ZERO, difference), false),
            };
        }
        let (by_register, by_immediate) = match condition.is_unsigned() {
            true => (Sltu, Sltiu),
            false => (Slt, Slti),
        };
        // The least word that lies on the upper side.
        let bound = match (condition, self.function.as_word(right)) {
            (Less | GreaterOrEqual | Below | AboveOrEqual, word) => word,
            (Above | BelowOrEqual, Some(-1)) | (Greater | Above, Some(0)) => None,
            (_, word) => word.and_then(|word| word.checked_add(1)),
        };
        let left = self.register(left);
        if let Some(bound) = bound.and_then(immediate) {
            let is_upper = matches!(condition, Greater | GreaterOrEqual | Above | AboveOrEqual);
            return (Basic::immediate(by_immediate, left, bound), is_upper);
        }
        let right = self.word(right);
        match condition {
            Less | Below => (Basic::binary(by_register, left, right), false),
            Greater | Above => (Basic::binary(by_register, right, left), false),
            GreaterOrEqual | AboveOrEqual => (Basic::binary(by_register, left, right), true),
            _ => (Basic::binary(by_register, right, left), true),
        }
    }

    /// A register that is 0 if the two are equal.
    fn difference(&mut self, left: Value, right: Value) -> Register {
        let left = self.register(left);
        match self.small(right).filter(|&word| word != -2048) {
            Some(word) => self.with(Addi, left, -word),
            None => {
                let right = self.word(right);
                self.both(Xor, left, right)
            }
        }
    }

    pub(super) fn choice(&mut self, condition: Value, yes: Value, no: Value) -> Basic {
        let (mut truth, is_opposite) = self.unless_zero(condition);
        if self.values[condition].bits > 1 {
            truth = self.both(Sltu, ZERO, truth);
        }
        let (yes, no) = if is_opposite { (no, yes) } else { (yes, no) };
        if self.class(yes) == Class::Float {
            let [yes, no] = [yes, no].map(|float| {
                let float = self.register(float);
                self.made(Basic::unary(FloatBits, float))
            });
            let chosen = self.blend(truth, yes, no);
            return Basic::unary(FloatFromBits, self.made(chosen));
        }
        match [yes, no].map(|value| self.function.as_word(value)) {
            [_, Some(0)] => Basic::binary(And, self.both(Sub, ZERO, truth), self.word(yes)),
            [Some(0), _] => Basic::binary(And, self.with(Addi, truth, -1), self.word(no)),
            [Some(one), Some(other)] if fits(one.wrapping_sub(other), 12) && fits(other, 12) => {
                let steps = match one.wrapping_sub(other) as i32 {
                    1 => same(truth),
                    -1 => Basic::binary(Sub, ZERO, truth),
                    step => Basic::immediate(Andi, self.both(Sub, ZERO, truth), step),
                };
                Basic::immediate(Addi, self.made(steps), other as i32)
            }
            _ => {
                let (yes, no) = (self.register(yes), self.register(no));
                self.blend(truth, yes, no)
            }
        }
    }

    fn blend(&mut self, truth: Register, yes: Register, no: Register) -> Basic {
        let (difference, mask) = (self.both(Xor, yes, no), self.both(Sub, ZERO, truth));
        Basic::binary(Xor, no, self.both(And, difference, mask))
    }
}
