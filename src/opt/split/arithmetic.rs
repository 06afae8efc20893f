//! Operations on words as operations on their halves. No tidying follows, so constants fold here.

use super::function::{Pair, Splitter};
use crate::ir::Binary::{self, *};
use crate::ir::{Condition, Halves, Op, Type, Unary, Value};
use crate::opt::ranges::Interval;

impl Splitter<'_> {
    /// One that gives a word.
    pub fn unary(&mut self, unary: Unary, old: Value) -> Pair {
        let apply = |this: &mut Self, half| this.add(Op::Unary(unary, half), Type::Word);
        match unary {
            Unary::Truncate => self.emulate(|it| it.whole_part, &[old]),
            Unary::FloatBits => {
                let float = self.low(old);
                let low = apply(self, float);
                let high = self.add(Op::Halves(Halves::HighBits, vec![float]), Type::Word);
                Pair { low, high }
            }
            Unary::SwapBytes => {
                let only = self.pair(old);
                let (low, high) = (apply(self, only.high), apply(self, only.low));
                Pair { low, high }
            }
            Unary::HighestBit | Unary::LowestBit => {
                let (only, zero) = (self.pair(old), self.half(0));
                let mut position = apply(self, only.low);
                if only.high != zero {
                    let in_high = apply(self, only.high);
                    let in_high = self.by(Add, in_high, 32);
                    let is_high = match unary {
                        Unary::HighestBit => self.test(Condition::NotEqual, only.high, zero),
                        _ => self.test(Condition::Equal, only.low, zero),
                    };
                    position = self.select(is_high, in_high, position);
                }
                self.unsigned(position)
            }
            Unary::Guarded => self.pair(old),
            _ => unreachable!("a machine of halves has no vectors"),
        }
    }

    /// One that gives a float.
    pub fn unary_float(&mut self, unary: Unary, old: Value) -> Value {
        let low = self.low(old);
        let op = match unary {
            Unary::FloatFromBits => Op::Halves(Halves::Float, vec![low, self.pair(old).high]),
            Unary::ToFloat if !self.range(old).is_within(Interval::SIGNED_HALF) => {
                return self.wide_to_float(old);
            }
            _ => Op::Unary(unary, low),
        };
        self.add(op, Type::Float)
    }

    /// Both halves convert exactly, and so only their sum rounds.
    fn wide_to_float(&mut self, old: Value) -> Value {
        let Pair { low, high } = self.pair(old);
        let low = self.add(Op::Halves(Halves::UnsignedToFloat, vec![low]), Type::Float);
        if high == self.half(0) {
            return low;
        }
        let high = self.add(Op::Unary(Unary::ToFloat, high), Type::Float);
        let scale = self.function.float((1u64 << 32) as f64);
        let scaled = self.add(Op::Binary(Multiply, high, scale), Type::Float);
        self.add(Op::Binary(Add, scaled, low), Type::Float)
    }

    pub fn binary(&mut self, binary: Binary, old_left: Value, old_right: Value) -> Pair {
        let (left, right) = (self.pair(old_left), self.pair(old_right));
        let ranges = [old_left, old_right].map(|old| self.range(old));
        let both = |interval| ranges.iter().all(|range| range.is_within(interval));
        match binary {
            Add => self.sum(left, right),
            Subtract => self.difference(left, right),
            Multiply if both(Interval::SIGNED_HALF) && !both(Interval::UNSIGNED_HALF) => Pair {
                low: self.op(Multiply, left.low, right.low),
                high: self.op(MultiplyHigh, left.low, right.low),
            },
            Multiply => self.product(left, right),
            UnsignedMultiplyHigh => self.high_product(left, right),
            MultiplyHigh => {
                let unsigned = self.high_product(left, right);
                let corrected = self.subtract_if_negative(unsigned, left, right);
                self.subtract_if_negative(corrected, right, left)
            }
            Divide | Remainder | UnsignedDivide | UnsignedRemainder => {
                let is_signed = matches!(binary, Divide | Remainder);
                let quotient = match is_signed && !both(Interval::new(0, i64::MAX)) {
                    true => self.emulate(|it| it.quotient, &[old_left, old_right]),
                    false => self.emulate(|it| it.unsigned_quotient, &[old_left, old_right]),
                };
                if matches!(binary, Divide | UnsignedDivide) {
                    return quotient;
                }
                let whole = self.product(quotient, right);
                self.difference(left, whole)
            }
            And | Or | Xor => self.each_half(binary, left, right),
            ShiftLeft | ShiftRight | SignedShiftRight => {
                let shift = match binary {
                    SignedShiftRight if ranges[0].is_natural() => ShiftRight,
                    other => other,
                };
                match self.function.as_word(right.low) {
                    Some(count) => self.shift_by_constant(shift, left, count as i32 & 63),
                    None => self.shift(shift, left, right.low, ranges[1]),
                }
            }
        }
    }

    fn each_half(&mut self, binary: Binary, left: Pair, right: Pair) -> Pair {
        Pair {
            low: self.op(binary, left.low, right.low),
            high: self.op(binary, left.high, right.high),
        }
    }

    pub fn sum(&mut self, left: Pair, right: Pair) -> Pair {
        match self.function.op(left.low).is_constant() {
            true => self.carrying(Add, right, left),
            false => self.carrying(Add, left, right),
        }
    }

    fn difference(&mut self, left: Pair, right: Pair) -> Pair {
        self.carrying(Subtract, left, right)
    }

    fn carrying(&mut self, binary: Binary, left: Pair, right: Pair) -> Pair {
        let zero = self.half(0);
        if right.low == zero || (left.low == zero && binary == Add) {
            return self.each_half(binary, left, right);
        }
        let halves = match binary {
            Add => Halves::HighOfSum,
            _ => Halves::HighOfDifference,
        };
        let low = self.op(binary, left.low, right.low);
        let operands = vec![left.low, left.high, right.low, right.high];
        let high = self.add(Op::Halves(halves, operands), Type::Word);
        Pair { low, high }
    }

    /// The whole product of two halves, unsigned.
    fn long_product(&mut self, left: Value, right: Value) -> Pair {
        Pair {
            low: self.op(Multiply, left, right),
            high: self.op(UnsignedMultiplyHigh, left, right),
        }
    }

    fn product(&mut self, left: Pair, right: Pair) -> Pair {
        let Pair { low, mut high } = self.long_product(left.low, right.low);
        for (one, other) in [(left.low, right.high), (left.high, right.low)] {
            let cross = self.op(Multiply, one, other);
            high = self.op(Add, high, cross);
        }
        Pair { low, high }
    }

    /// Long multiplication. A product of halves has room for two more halves to be added.
    fn high_product(&mut self, left: Pair, right: Pair) -> Pair {
        let mut row = |one, other, carried: &[Value]| {
            let product = self.long_product(one, other);
            carried.iter().fold(product, |total, &half| {
                let half = self.unsigned(half);
                self.sum(total, half)
            })
        };
        let first = row(left.low, right.low, &[]);
        let second = row(left.high, right.low, &[first.high]);
        let third = row(left.low, right.high, &[second.low]);
        row(left.high, right.high, &[second.high, third.high])
    }

    fn subtract_if_negative(&mut self, total: Pair, tested: Pair, amount: Pair) -> Pair {
        let signs = self.by(SignedShiftRight, tested.high, 31);
        let (low, high) = (signs, signs);
        let amount = self.each_half(And, amount, Pair { low, high });
        self.difference(total, amount)
    }

    fn shift_by_constant(&mut self, shift: Binary, Pair { low, high }: Pair, count: i32) -> Pair {
        let (low, high) = match (shift, count) {
            (_, 0) => (low, high),
            (ShiftLeft, 32..) => (self.half(0), self.by(shift, low, count - 32)),
            (ShiftRight, 32..) => (self.by(shift, high, count - 32), self.half(0)),
            (_, 32..) => (self.by(shift, high, count - 32), self.by(shift, high, 31)),
            (ShiftLeft, _) => (
                self.by(shift, low, count),
                self.funnel(low, high, 32 - count),
            ),
            _ => (self.funnel(low, high, count), self.by(shift, high, count)),
        };
        Pair { low, high }
    }

    /// The 32 bits of a word from this one up, which is from 1 to 31.
    fn funnel(&mut self, low: Value, high: Value, first: i32) -> Value {
        let below = self.by(ShiftRight, low, first);
        let above = self.by(ShiftLeft, high, 32 - first);
        self.op(Or, below, above)
    }

    /// A half that is shifted by 32 or more, or by a small negative count, loses all its bits.
    fn shift(&mut self, shift: Binary, only: Pair, mut count: Value, range: Interval) -> Pair {
        if !range.is_within(Interval::new(0, 63)) {
            count = self.by(And, count, 63);
        }
        // Bits leave one half, and arrive in the other.
        let (leaving, arriving, onwards, back) = match shift {
            ShiftLeft => (only.low, only.high, ShiftLeft, ShiftRight),
            _ => (only.high, only.low, ShiftRight, ShiftLeft),
        };
        let width = self.half(32);
        let short_by = self.op(Subtract, width, count);
        let crossing = self.op(back, leaving, short_by);
        let staying = self.op(onwards, arriving, count);
        let mut arrived = self.op(Or, staying, crossing);
        if !range.is_within(Interval::new(0, 32)) {
            let beyond = self.by(Add, count, -32);
            let far = self.op(shift, leaving, beyond);
            arrived = match shift {
                SignedShiftRight => {
                    let is_near = self.test(Condition::Below, count, width);
                    self.select(is_near, arrived, far)
                }
                _ => self.op(Or, arrived, far),
            };
        }
        let left = self.op(shift, leaving, count);
        let (low, high) = match shift {
            ShiftLeft => (left, arrived),
            _ => (arrived, left),
        };
        Pair { low, high }
    }

    pub fn by(&mut self, binary: Binary, left: Value, right: i32) -> Value {
        let right = self.half(right);
        self.op(binary, left, right)
    }

    /// An operation on two halves, unless its result is at hand. A constant comes second if it may.
    pub fn op(&mut self, binary: Binary, mut left: Value, mut right: Value) -> Value {
        let is_shift = matches!(binary, ShiftLeft | ShiftRight | SignedShiftRight);
        if !is_shift && binary != Subtract && self.function.op(left).is_constant() {
            (left, right) = (right, left);
        }
        let constant = |value| self.function.as_word(value).map(|word| word as i32);
        match (binary, constant(left), constant(right)) {
            (_, Some(left), Some(right)) => self.half(fold(binary, left, right)),
            (_, Some(0), _) if is_shift => left,
            (Multiply | MultiplyHigh | UnsignedMultiplyHigh | And, _, Some(0))
            | (Or, _, Some(-1)) => right,
            (_, _, Some(0)) | (Multiply, _, Some(1)) | (And, _, Some(-1)) => left,
            (UnsignedMultiplyHigh, _, Some(1)) => self.half(0),
            (SignedShiftRight, _, Some(_)) if self.is_signs(left) => left,
            _ => self.add(Op::Binary(binary, left, right), Type::Word),
        }
    }

    /// Whether all its bits are alike.
    fn is_signs(&self, half: Value) -> bool {
        matches!(*self.function.op(half), Op::Binary(SignedShiftRight, _, count)
            if self.function.as_word(count) == Some(31))
    }
}

fn fold(binary: Binary, left: i32, right: i32) -> i32 {
    let (unsigned, count) = (|half: i32| u64::from(half as u32), (right as u8).min(32));
    match binary {
        Add => left.wrapping_add(right),
        Subtract => left.wrapping_sub(right),
        Multiply => left.wrapping_mul(right),
        MultiplyHigh => ((i64::from(left) * i64::from(right)) >> 32) as i32,
        UnsignedMultiplyHigh => ((unsigned(left) * unsigned(right)) >> 32) as i32,
        And => left & right,
        Or => left | right,
        Xor => left ^ right,
        ShiftLeft => (unsigned(left) << count) as i32,
        ShiftRight => (unsigned(left) >> count) as i32,
        SignedShiftRight => (i64::from(left) >> count) as i32,
        Divide | Remainder | UnsignedDivide | UnsignedRemainder => {
            unreachable!("halves are never divided")
        }
    }
}
