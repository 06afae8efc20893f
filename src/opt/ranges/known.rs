//! What is known about each word at the present point of a walk, and what follows from it.
//!
//! A word has an interval, and a list of bounds of the form `word <= limit + slack`. Bounds are about
//! whole numbers, not wrapping words, so `x + 1` is taken as one more than `x` only where the
//! interval of `x` shows that it does not wrap.

use super::interval::Interval;
use crate::ir::{Binary, Condition, Function, Instruction, Op, Table, Type, Value};
use crate::opt::edit::{as_binary_with_word, split_offset};

/// How far a proof may follow bounds, and how many of each word's it may try.
const PROOF_DEPTH: u32 = 2;
const PROOF_BREADTH: usize = 3;

#[derive(Clone, Copy)]
struct Range {
    interval: Interval,
    low_zeros: u32,
    latest_bound: Option<u32>,
}

#[derive(Clone, Copy)]
struct Bound {
    limit: Value,
    slack: i128,
    earlier: Option<u32>,
}

pub struct KnownRanges<'a> {
    function: &'a Function,
    ranges: Table<Value, Range>,
    bounds: Vec<Bound>,
    overwritten: Vec<(Value, Range)>,
}

/// A point to which [`KnownRanges::forget_since`] can go back.
#[derive(Clone, Copy)]
pub struct Mark(usize);

impl<'a> KnownRanges<'a> {
    pub fn new(function: &'a Function) -> Self {
        let range = |instruction: &Instruction| Range {
            interval: match instruction.op {
                Op::Word(word) => Interval::only(word),
                _ => Interval::ANY,
            },
            low_zeros: 0,
            latest_bound: None,
        };
        Self {
            function,
            ranges: function.values.values().map(range).collect(),
            bounds: Vec::new(),
            overwritten: Vec::with_capacity(64),
        }
    }

    pub fn mark(&self) -> Mark {
        Mark(self.overwritten.len())
    }

    pub fn forget_since(&mut self, mark: Mark) {
        for (value, range) in self.overwritten.drain(mark.0..).rev() {
            self.ranges[value] = range;
        }
    }

    fn change(&mut self, value: Value) -> &mut Range {
        self.overwritten.push((value, self.ranges[value]));
        &mut self.ranges[value]
    }

    /// Takes in what has been learnt about `x` since `x + 1` was made.
    pub fn interval(&self, value: Value) -> Interval {
        let own = self.ranges[value].interval;
        let Some((base, offset)) = as_binary_with_word(self.function, value, Binary::Add) else {
            return own;
        };
        let derived = self.ranges[base].interval.shifted(offset);
        derived.and_then(|derived| derived.meet(own)).unwrap_or(own)
    }

    pub fn low_zeros(&self, value: Value) -> u32 {
        self.ranges[value].low_zeros
    }

    /// For a value that has just been made.
    pub fn define(&mut self, value: Value, interval: Interval) {
        self.ranges[value].interval = interval;
    }

    /// A contradiction, which only a block that never runs can give, is ignored.
    pub fn confine(&mut self, value: Value, interval: Interval) {
        let Some(met) = self.interval(value).meet(interval) else {
            return;
        };
        self.change(value).interval = met;
        let (base, offset) = split_offset(self.function, value);
        if let Some(undone) = offset.checked_neg().and_then(|back| met.shifted(back))
            && let Some(met) = self.ranges[base].interval.meet(undone)
            && base != value
        {
            self.change(base).interval = met;
        }
    }

    /// A word as another plus a constant, without wrapping.
    fn split(&self, value: Value) -> (Value, i128) {
        let (base, offset) = split_offset(self.function, value);
        match self.ranges[base].interval.shifted(offset) {
            Some(_) => (base, offset.into()),
            None => (value, 0),
        }
    }

    /// Learns that `value <= limit + slack`.
    pub fn learn_at_most(&mut self, value: Value, limit: Value, slack: i64) {
        let most = self.interval(limit).high.saturating_add(slack);
        let least = self.interval(value).low.saturating_sub(slack);
        self.confine(value, Interval::new(i64::MIN, most));
        self.confine(limit, Interval::new(least, i64::MAX));
        if !self.function.op(value).is_constant() && !self.function.op(limit).is_constant() {
            let (base, offset) = self.split(value);
            let place = self.bounds.len() as u32;
            let earlier = self.change(base).latest_bound.replace(place);
            let slack = i128::from(slack) - offset;
            self.bounds.push(Bound {
                limit,
                slack,
                earlier,
            });
        }
    }

    /// Whether `value <= limit + slack` can be shown.
    pub fn is_at_most(&self, value: Value, limit: Value, slack: i64) -> bool {
        self.prove(value, limit, slack.into(), PROOF_DEPTH)
    }

    fn prove(&self, value: Value, limit: Value, slack: i128, depth: u32) -> bool {
        if i128::from(self.interval(value).high) <= i128::from(self.interval(limit).low) + slack {
            return true;
        }
        let ((base, offset), (limit_base, limit_offset)) = (self.split(value), self.split(limit));
        if base == limit_base {
            return offset <= limit_offset + slack;
        }
        let at = |place: Option<u32>| Some(self.bounds[place? as usize]);
        let bounds =
            std::iter::successors(
                at(self.ranges[base].latest_bound),
                |bound| at(bound.earlier),
            );
        let suffices =
            |bound: Bound| self.prove(bound.limit, limit, slack - offset - bound.slack, depth - 1);
        depth > 0 && bounds.take(PROOF_BREADTH).any(suffices)
    }

    /// Whether a branch on this word is sure to take its first edge, or its second.
    pub fn decide(&self, condition: Value) -> Option<bool> {
        match *self.function.op(condition) {
            Op::Compare(test, left, right) if self.function.ty(left) == Type::Word => {
                self.compare(test, left, right)
            }
            _ => match self.interval(condition).meet(Interval::only(0)) {
                None => Some(true),
                Some(_) => self.interval(condition).as_word().map(|_| false),
            },
        }
    }

    fn compare(&self, test: Condition, left: Value, right: Value) -> Option<bool> {
        use Condition::*;
        match test {
            Less if self.is_at_most(left, right, -1) => Some(true),
            Less => self.is_at_most(right, left, 0).then_some(false),
            Equal if self.is_at_most(left, right, -1) || self.is_at_most(right, left, -1) => {
                Some(false)
            }
            Equal => {
                (self.interval(left).as_word()? == self.interval(right).as_word()?).then_some(true)
            }
            Below if self.interval(left).is_natural() && self.interval(right).is_natural() => {
                self.compare(Less, left, right)
            }
            Below => self.misses_window(left, right, -1).then_some(false),
            BelowOrEqual if self.misses_window(left, right, 0) => Some(false),
            Above if self.misses_window(left, right, 0) => Some(true),
            Greater | Above => self.compare(test.swapped(), right, left),
            NotEqual | LessOrEqual | GreaterOrEqual | BelowOrEqual | AboveOrEqual => self
                .compare(test.negated(), left, right)
                .map(|holds| !holds),
        }
    }

    /// Whether `x + offset` is never from 0 to a constant plus `slack`, even if the sum wraps.
    fn misses_window(&self, sum: Value, constant: Value, slack: i64) -> bool {
        let (base, offset) = split_offset(self.function, sum);
        let end = self.function.as_word(constant).filter(|&end| end > 0);
        let window =
            end.and_then(|end| Interval::new(0, end + slack).shifted(offset.checked_neg()?));
        window.is_some_and(|window| self.interval(base).meet(window).is_none())
    }

    /// Learns that a branch on this word took its first edge, or its second.
    pub fn assume(&mut self, condition: Value, holds: bool) {
        match *self.function.op(condition) {
            Op::Compare(test, left, right) if self.function.ty(left) == Type::Word => {
                self.learn(if holds { test } else { test.negated() }, left, right);
            }
            _ if holds => self.exclude(condition, 0),
            _ => self.learn_word(condition, 0),
        }
    }

    fn learn(&mut self, test: Condition, left: Value, right: Value) {
        use Condition::*;
        match (test, self.function.as_word(right)) {
            (Greater | GreaterOrEqual | Above | AboveOrEqual, _) => {
                self.learn(test.swapped(), right, left)
            }
            (Less | LessOrEqual, _) => self.learn_at_most(left, right, -i64::from(test == Less)),
            (Below | BelowOrEqual, _) => {
                if self.interval(right).is_natural() {
                    self.confine(left, Interval::new(0, i64::MAX));
                    self.learn_at_most(left, right, -i64::from(test == Below));
                }
            }
            (Equal, Some(word)) => self.learn_word(left, word),
            (Equal, None) => {
                self.learn_at_most(left, right, 0);
                self.learn_at_most(right, left, 0);
            }
            (NotEqual, Some(word)) => self.exclude(left, word),
            (NotEqual, None) => {
                if self.is_at_most(left, right, 0) {
                    self.learn_at_most(left, right, -1);
                } else if self.is_at_most(right, left, 0) {
                    self.learn_at_most(right, left, -1);
                }
            }
        }
    }

    fn learn_word(&mut self, value: Value, word: i64) {
        self.confine(value, Interval::only(word));
        if let Some((masked, mask)) = as_binary_with_word(self.function, value, Binary::And)
            && word == 0
        {
            self.change(masked).low_zeros = self.low_zeros(masked).max(mask.trailing_ones());
        }
    }

    fn exclude(&mut self, value: Value, word: i64) {
        match self.interval(value) {
            Interval { low, high } if low == high => {}
            Interval { low, high } if low == word => {
                self.confine(value, Interval::new(low + 1, high))
            }
            Interval { low, high } if high == word => {
                self.confine(value, Interval::new(low, high - 1))
            }
            Interval { .. } => {}
        }
    }
}
