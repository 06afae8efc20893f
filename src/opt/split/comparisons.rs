//! Comparisons and choices, on one half wherever the other cannot change the outcome.

use super::function::{Pair, Splitter};
use crate::ir::Condition::{self, *};
use crate::ir::{Binary, Halves, Op, Type, Value};
use crate::opt::ranges::Interval;

impl Splitter<'_> {
    pub fn compare(&mut self, condition: Condition, left: Value, right: Value) -> Value {
        let ranges = [left, right].map(|old| self.range(old));
        let both = |interval| ranges.iter().all(|range| range.is_within(interval));
        let on_low_halves = match self.is_float(left) || both(Interval::SIGNED_HALF) {
            true => Some(condition),
            false => both(Interval::UNSIGNED_HALF).then(|| unsigned(condition)),
        };
        if let Some(condition) = on_low_halves {
            let (left, right) = (self.low(left), self.low(right));
            return self.test(condition, left, right);
        }
        match ranges.map(Interval::as_word) {
            [_, Some(word)] => self.compare_with(condition, left, word),
            [Some(word), _] => self.compare_with(condition.swapped(), right, word),
            [None, None] => {
                let (left, right) = (self.pair(left), self.pair(right));
                self.test_pairs(condition, left, right)
            }
        }
    }

    /// A subtraction with a borrow says only whether a word is less, so `x > 5` becomes `x >= 6`.
    fn compare_with(&mut self, condition: Condition, old: Value, word: i64) -> Value {
        let greatest = if condition.is_unsigned() {
            -1
        } else {
            i64::MAX
        };
        let (condition, word) = match condition {
            _ if word == greatest => (condition, word),
            Greater => (GreaterOrEqual, word + 1),
            LessOrEqual => (Less, word + 1),
            Above => (AboveOrEqual, word.wrapping_add(1)),
            BelowOrEqual => (Below, word.wrapping_add(1)),
            _ => (condition, word),
        };
        let (left, right) = (self.pair(old), self.constant_pair(word));
        match condition {
            Equal | NotEqual if word == 0 => {
                let either = self.op(Binary::Or, left.low, left.high);
                self.test(condition, either, right.low)
            }
            Less | GreaterOrEqual | Below | AboveOrEqual if word as i32 == 0 => {
                self.test(condition, left.high, right.high)
            }
            _ => self.test_pairs(condition, left, right),
        }
    }

    fn test_pairs(&mut self, condition: Condition, left: Pair, right: Pair) -> Value {
        let operands = vec![left.low, left.high, right.low, right.high];
        self.add(Op::Halves(Halves::Compare(condition), operands), Type::Word)
    }

    /// Compares two halves, or two floats.
    pub fn test(&mut self, condition: Condition, left: Value, right: Value) -> Value {
        self.add(Op::Compare(condition, left, right), Type::Word)
    }

    /// A half that is 0 just if the old word is.
    pub fn truth(&mut self, old: Value) -> Value {
        if self.range(old).is_within(Interval::SIGNED_HALF) {
            return self.low(old);
        }
        let Pair { low, high } = self.pair(old);
        self.op(Binary::Or, low, high)
    }

    pub fn select(&mut self, condition: Value, yes: Value, no: Value) -> Value {
        match yes == no {
            true => yes,
            false => self.add(Op::Select { condition, yes, no }, self.function.ty(yes)),
        }
    }

    pub fn select_pair(&mut self, condition: Value, yes: Pair, no: Pair) -> Pair {
        Pair {
            low: self.select(condition, yes.low, no.low),
            high: self.select(condition, yes.high, no.high),
        }
    }
}

fn unsigned(condition: Condition) -> Condition {
    match condition {
        Less => Below,
        LessOrEqual => BelowOrEqual,
        Greater => Above,
        GreaterOrEqual => AboveOrEqual,
        Equal | NotEqual | Below | BelowOrEqual | Above | AboveOrEqual => condition,
    }
}
