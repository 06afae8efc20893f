//! Division by a constant, as a multiplication or as shifts (Granlund and Montgomery, 1994).
//!
//! Where it is not hot, a real divide is shorter and stays. The range analysis uses [`expand_all`] too,
//! for dividends that it knows more about.

use crate::ir::{Binary, Function, Op, Value};
use crate::opt::edit::{Builder, Replacements};
use crate::opt::{Change, Context};

/// What is known of a dividend.
#[derive(Clone, Copy, Debug, Default)]
pub struct Dividend {
    /// It lies between 0 and this.
    pub most: Option<i64>,
    /// So many of its lowest bits are 0.
    pub low_zeros: u32,
}

pub fn run(function: &mut Function, context: &Context) -> Change {
    expand_all(function, context, |_| Some(Dividend::default()))
}

/// Expands each division for which `dividend_of` gives something.
pub fn expand_all(
    function: &mut Function,
    context: &Context,
    dividend_of: impl Fn(Value) -> Option<Dividend>,
) -> Change {
    let mut replacements = Replacements::default();
    for &block in context.cfg.order() {
        let divides = |&value: &Value| constant_divisor(function, value).is_some();
        if !function.blocks[block].body.iter().any(divides) {
            continue;
        }
        let is_hot = context.is_hot(function, block);
        let mut body = Vec::new();
        for value in std::mem::take(&mut function.blocks[block].body) {
            let span = function.values[value].span;
            let expanded =
                constant_divisor(function, value).and_then(|(operation, dividend, divisor)| {
                    let known = dividend_of(value)?;
                    let is_emulated = context.module.emulation.is_some();
                    let is_short =
                        divisor.count_ones() == 1 && (known.most.is_some() || is_emulated);
                    let is_quicker = context.options.has_high_product
                        || !needs_high_product(divisor.unsigned_abs(), known);
                    let build = &mut Builder {
                        function,
                        body: &mut body,
                        span,
                    };
                    (is_short || (is_hot && is_quicker))
                        .then(|| expand(build, operation, dividend, divisor, known))
                });
            match expanded {
                Some(result) => replacements.set(value, result),
                None => body.push(value),
            }
        }
        function.blocks[block].body = body;
    }
    replacements.apply(function, context.cfg.order());
    Change::Instructions.only_if(!replacements.is_empty())
}

/// The parts of a division by a constant other than 0, 1, -1 and the lowest word.
pub fn constant_divisor(function: &Function, value: Value) -> Option<(Binary, Value, i64)> {
    use Binary::{Divide, Remainder, UnsignedDivide, UnsignedRemainder};
    let Op::Binary(operation, dividend, divisor) = *function.op(value) else {
        return None;
    };
    let divisor = function.as_word(divisor)?;
    let suits = match operation {
        Divide | Remainder => divisor.checked_abs()? > 1,
        UnsignedDivide | UnsignedRemainder => divisor > 1,
        _ => false,
    };
    suits.then_some((operation, dividend, divisor))
}

fn expand(
    build: &mut Builder,
    operation: Binary,
    dividend: Value,
    divisor: i64,
    known: Dividend,
) -> Value {
    let is_signed = matches!(operation, Binary::Divide | Binary::Remainder);
    let is_remainder = matches!(operation, Binary::Remainder | Binary::UnsignedRemainder);
    let size = divisor.unsigned_abs();
    let power = size.is_power_of_two().then_some(size.trailing_zeros());
    let quotient = match (power, known.most) {
        (Some(power), _) if is_signed && power <= known.low_zeros => {
            build.with_word(Binary::SignedShiftRight, dividend, power.into())
        }
        (Some(power), None) if is_signed => signed_shift(build, dividend, power),
        (Some(_), _) if is_remainder => {
            return build.with_word(Binary::And, dividend, size as i64 - 1);
        }
        (Some(power), _) => build.with_word(Binary::ShiftRight, dividend, power.into()),
        (None, Some(most)) => bounded_quotient(build, dividend, size, most as u64),
        (None, None) if is_signed => signed_quotient(build, dividend, size),
        (None, None) => unsigned_quotient(build, dividend, size),
    };
    if is_remainder {
        let whole = build.with_word(Binary::Multiply, quotient, size as i64);
        build.binary(Binary::Subtract, dividend, whole)
    } else if divisor < 0 {
        let zero = build.function.word(0);
        build.binary(Binary::Subtract, zero, quotient)
    } else {
        quotient
    }
}

/// Rounds towards zero by first adding `2^power - 1` to a negative dividend.
fn signed_shift(build: &mut Builder, dividend: Value, power: u32) -> Value {
    let signs = match power {
        1 => dividend,
        _ => build.with_word(Binary::SignedShiftRight, dividend, 63),
    };
    let bias = build.with_word(Binary::ShiftRight, signs, (64 - power).into());
    let biased = build.binary(Binary::Add, dividend, bias);
    build.with_word(Binary::SignedShiftRight, biased, power.into())
}

/// The least `shift` from `least_shift` up, with its `factor`, such that `n * factor >> shift` is
/// `n / divisor` for every `n` up to `most`. The factor needs at most one bit more than `most`.
fn reciprocal(divisor: u64, most: u64, least_shift: u32) -> (u128, u32) {
    let divisor = u128::from(divisor);
    let mut shift = least_shift;
    loop {
        let factor = (1_u128 << shift).div_ceil(divisor);
        let excess = factor * divisor - (1 << shift);
        if excess * u128::from(most) < 1 << shift {
            return (factor, shift);
        }
        shift += 1;
    }
}

fn shifted(build: &mut Builder, shift: Binary, value: Value, count: u32) -> Value {
    match count {
        0 => value,
        _ => build.with_word(shift, value, count.into()),
    }
}

/// The [`reciprocal`], if its product with every dividend fits in a word.
fn short_reciprocal(divisor: u64, most: u64) -> Option<(u128, u32)> {
    let (factor, shift) = reciprocal(divisor, most, 0);
    (shift < 64 && factor.saturating_mul(most.into()) <= u64::MAX.into()).then_some((factor, shift))
}

fn needs_high_product(divisor: u64, known: Dividend) -> bool {
    let is_short = |most: i64| short_reciprocal(divisor, most as u64).is_some();
    !divisor.is_power_of_two() && !known.most.is_some_and(is_short)
}

fn bounded_quotient(build: &mut Builder, dividend: Value, divisor: u64, most: u64) -> Value {
    if let Some((factor, shift)) = short_reciprocal(divisor, most) {
        let product = build.with_word(Binary::Multiply, dividend, factor as i64);
        return shifted(build, Binary::ShiftRight, product, shift);
    }
    let (factor, shift) = reciprocal(divisor, most, 64);
    let high = build.with_word(Binary::UnsignedMultiplyHigh, dividend, factor as i64);
    shifted(build, Binary::ShiftRight, high, shift - 64)
}

fn unsigned_quotient(build: &mut Builder, dividend: Value, divisor: u64) -> Value {
    let (factor, shift) = reciprocal(divisor, u64::MAX, 64);
    let high = build.with_word(Binary::UnsignedMultiplyHigh, dividend, factor as i64);
    if factor <= u64::MAX.into() {
        return shifted(build, Binary::ShiftRight, high, shift - 64);
    }
    // The factor's 65th bit adds the dividend; halving first keeps the sum within a word.
    let difference = build.binary(Binary::Subtract, dividend, high);
    let half = build.with_word(Binary::ShiftRight, difference, 1);
    let mean = build.binary(Binary::Add, half, high);
    shifted(build, Binary::ShiftRight, mean, shift - 65)
}

/// The product rounds down, so a negative dividend's quotient needs 1 added.
fn signed_quotient(build: &mut Builder, dividend: Value, divisor: u64) -> Value {
    let (factor, shift) = reciprocal(divisor, 1 << 63, 64);
    let mut high = build.with_word(Binary::MultiplyHigh, dividend, factor as i64);
    if (factor as i64) < 0 {
        high = build.binary(Binary::Add, high, dividend);
    }
    let floor = shifted(build, Binary::SignedShiftRight, high, shift - 64);
    let sign = build.with_word(Binary::SignedShiftRight, dividend, 63);
    build.binary(Binary::Subtract, floor, sign)
}
