//! Which texts a cast reads as a number, so that a literal that is bound to fail can be refused.
//!
//! `runtime/numbers/casts.vox` does the reading. A test holds the two to the same answers.

use super::tree::{Expression, ExpressionKind, Type};

/// A text without the white space around it and its sign.
struct Numeral<'text> {
    is_negative: bool,
    unsigned: &'text str,
}

/// A mantissa's digits on either side of its point, and the power of ten after it.
struct Decimal<'text> {
    whole: &'text str,
    fraction: &'text str,
    exponent: i64,
}

/// Whether this is a text literal that is bound to fail a cast to this number or float.
pub fn is_no_number(expression: &Expression, ty: Type) -> bool {
    let ExpressionKind::Text(text) = &expression.kind else {
        return false;
    };
    match ty {
        Type::Number => !spells_number(text),
        Type::Float => !spells_float(text),
        Type::Boolean
        | Type::Text
        | Type::Buffer
        | Type::List
        | Type::Map
        | Type::File
        | Type::Time
        | Type::Timer
        | Type::Value
        | Type::Thing(_)
        | Type::Void => false,
    }
}

/// Whether `as a number` succeeds.
fn spells_number(text: &[u8]) -> bool {
    Numeral::new(text).is_some_and(|numeral| match numeral.prefixed_base() {
        Some(base) => spells_whole(text, base),
        None => Decimal::new(numeral.unsigned)
            .is_some_and(|decimal| numeral.fits(decimal.whole_digits(), 10)),
    })
}

/// Whether `as a float` succeeds.
fn spells_float(text: &[u8]) -> bool {
    let is_finite = |numeral: Numeral| {
        Decimal::new(numeral.unsigned).is_some()
            && numeral.unsigned.parse().is_ok_and(f64::is_finite)
    };
    Numeral::new(text).is_some_and(is_finite) || spells_number(text)
}

/// Whether `as a base N number` succeeds.
pub fn spells_whole(text: &[u8], base: u32) -> bool {
    Numeral::new(text).is_some_and(|numeral| {
        let prefix = if numeral.prefixed_base() == Some(base) {
            2
        } else {
            0
        };
        let digits = &numeral.unsigned[prefix..];
        !digits.is_empty() && numeral.fits(digits.chars(), base)
    })
}

impl<'text> Numeral<'text> {
    fn new(text: &'text [u8]) -> Option<Self> {
        let signed = str::from_utf8(text)
            .ok()?
            .trim_matches(|c| matches!(c, ' ' | '\t'..='\r'));
        Some(Numeral {
            is_negative: signed.starts_with('-'),
            unsigned: signed.strip_prefix(['+', '-']).unwrap_or(signed),
        })
    }

    fn prefixed_base(&self) -> Option<u32> {
        match self.unsigned.as_bytes() {
            [b'0', b'x' | b'X', ..] => Some(16),
            [b'0', b'o' | b'O', ..] => Some(8),
            [b'0', b'b' | b'B', ..] => Some(2),
            _ => None,
        }
    }

    /// Whether these are all digits, and make a number that fits with this sign.
    fn fits(&self, mut digits: impl Iterator<Item = char>, base: u32) -> bool {
        let magnitude = digits.try_fold(0u64, |sum, digit| {
            sum.checked_mul(base.into())?
                .checked_add(digit.to_digit(base)?.into())
        });
        magnitude
            .is_some_and(|magnitude| magnitude <= i64::MAX as u64 + u64::from(self.is_negative))
    }
}

impl<'text> Decimal<'text> {
    fn new(unsigned: &'text str) -> Option<Self> {
        let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let size = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
        let mut digits = [whole, fraction, size].into_iter().flat_map(str::bytes);
        if !digits.all(|digit| digit.is_ascii_digit())
            || size.is_empty()
            || whole.len() + fraction.len() == 0
        {
            return None;
        }
        let size = size.parse().unwrap_or(i64::MAX);
        let exponent = if exponent.starts_with('-') {
            -size
        } else {
            size
        };
        Some(Decimal {
            whole,
            fraction,
            exponent,
        })
    }

    /// The digits before the point once the exponent has moved it, as far as they can matter.
    fn whole_digits(&self) -> impl Iterator<Item = char> {
        const ZEROS_THAT_OVERFLOW: &str = "0000000000000000000";
        let count = self.exponent.saturating_add(self.whole.len() as i64);
        let digits = [self.whole, self.fraction, ZEROS_THAT_OVERFLOW]
            .into_iter()
            .flat_map(str::chars);
        digits.take(usize::try_from(count).unwrap_or(0))
    }
}
