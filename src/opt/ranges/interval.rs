//! Intervals of signed words, and what each operation makes of them.

use crate::ir::Binary;

/// Both ends are included, and `low` is never above `high`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    pub low: i64,
    pub high: i64,
}

impl Interval {
    pub const ANY: Interval = Interval::new(i64::MIN, i64::MAX);
    /// What 32 bits can hold.
    pub const UNSIGNED_HALF: Interval = Interval::new(0, u32::MAX as i64);
    pub const SIGNED_HALF: Interval = Interval::new(i32::MIN as i64, i32::MAX as i64);

    pub const fn new(low: i64, high: i64) -> Interval {
        Interval { low, high }
    }

    pub fn only(word: i64) -> Interval {
        Interval::new(word, word)
    }

    /// Gives nothing if either end is not a word.
    pub fn fitting(low: i128, high: i128) -> Option<Interval> {
        Some(Interval::new(low.try_into().ok()?, high.try_into().ok()?))
    }

    pub fn as_word(self) -> Option<i64> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn is_natural(self) -> bool {
        self.low >= 0
    }

    pub fn is_within(self, other: Interval) -> bool {
        other.hull(self) == other
    }

    pub fn hull(self, other: Interval) -> Interval {
        Interval::new(self.low.min(other.low), self.high.max(other.high))
    }

    pub fn meet(self, other: Interval) -> Option<Interval> {
        let met = Interval::new(self.low.max(other.low), self.high.min(other.high));
        (met.low <= met.high).then_some(met)
    }

    /// Gives nothing if a sum would wrap.
    pub fn shifted(self, by: i64) -> Option<Interval> {
        Some(Interval::new(
            self.low.checked_add(by)?,
            self.high.checked_add(by)?,
        ))
    }

    /// The result of an operation that only rises or only falls with each operand.
    fn at_corners(
        self,
        other: Interval,
        operation: impl Fn(i128, i128) -> i128,
    ) -> Option<Interval> {
        let pairs = [
            (self.low, other.low),
            (self.low, other.high),
            (self.high, other.low),
            (self.high, other.high),
        ];
        let corners = pairs.map(|(left, right)| operation(left.into(), right.into()));
        Interval::fitting(corners.into_iter().min()?, corners.into_iter().max()?)
    }

    /// Gives nothing where the result could be any word.
    pub fn binary(operation: Binary, left: Interval, right: Interval) -> Option<Interval> {
        use Binary::*;
        let are_natural = left.is_natural() && right.is_natural();
        let is_count = right.is_natural() && right.high < 64;
        match operation {
            Add => left.at_corners(right, |left, right| left + right),
            Subtract => left.at_corners(right, |left, right| left - right),
            Multiply => left.at_corners(right, |left, right| left * right),
            Divide if right.low > 0 => left.at_corners(right, |left, right| left / right),
            Divide | UnsignedDivide if are_natural => Some(Interval::new(0, left.high)),
            Remainder if right.is_natural() => {
                let most = (right.high - 1).max(0);
                Some(Interval::new(
                    left.low.clamp(-most, 0),
                    left.high.clamp(0, most),
                ))
            }
            Remainder if left.is_natural() => Some(Interval::new(0, left.high)),
            UnsignedRemainder if right.is_natural() => {
                Some(Interval::new(0, (right.high - 1).max(0)))
            }
            And if are_natural => Some(Interval::new(0, left.high.min(right.high))),
            And if left.is_natural() => Some(Interval::new(0, left.high)),
            And if right.is_natural() => Some(Interval::new(0, right.high)),
            Or | Xor if are_natural => {
                Some(Interval::new(0, low_bits_covering(left.high | right.high)))
            }
            ShiftLeft if is_count => left.at_corners(right, |left, count| left << count),
            SignedShiftRight if is_count => left.at_corners(right, |left, count| left >> count),
            ShiftRight if is_count && left.is_natural() => {
                left.at_corners(right, |left, count| left >> count)
            }
            ShiftRight if is_count && right.low > 0 => {
                Some(Interval::new(0, (u64::MAX >> right.low) as i64))
            }
            ShiftRight | UnsignedMultiplyHigh if left.is_natural() => {
                Some(Interval::new(0, left.high))
            }
            _ => None,
        }
    }
}

/// The least word of the form `2^n - 1` that is not below this one, which is not negative.
pub fn low_bits_covering(word: i64) -> i64 {
    u64::MAX.checked_shr(word.leading_zeros()).unwrap_or(0) as i64
}
