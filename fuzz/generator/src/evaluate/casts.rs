//! Casts, with Rust's parsers reading the digits.

use super::render::render;
use super::value::Value;
use super::{Machine, Run};
use crate::program::{Specifier, Type};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BadCast {
    /// A text that spells no number. Only this is reported.
    Misspelt,
    /// A blank text, or a float that fits no number.
    NoNumber,
    /// There is no cast between the two types.
    WrongType,
}

impl Machine<'_> {
    /// What a cast gives: its result, or else the type's default.
    pub fn settle(&mut self, result: Result<Value, BadCast>, ty: &Type) -> Run<Value> {
        result.or_else(|reason| {
            match reason {
                BadCast::Misspelt => self.fail_to_be_reported(),
                BadCast::NoNumber | BadCast::WrongType => self.fail(),
            }
            self.bad_casts.push(reason);
            self.default(ty)
        })
    }
}

pub fn cast(value: Value, ty: &Type) -> Result<Value, BadCast> {
    if value.is_of(ty) {
        return Ok(value);
    }
    if let Some(bytes) = value.bytes() {
        let text = String::from_utf8_lossy(&bytes);
        return match ty {
            Type::Text => Ok(Value::Text(bytes.clone())),
            Type::Boolean => Ok(Value::Boolean(text.eq_ignore_ascii_case("true"))),
            Type::Number => number_of(&text).map(Value::Number),
            Type::Float => float_of(&text).map(Value::Float),
            _ => Err(BadCast::WrongType),
        };
    }
    let amount = value.amount().ok_or(BadCast::WrongType)?;
    match (ty, &value) {
        (Type::Text, Value::Boolean(truth)) => Ok(Value::Text(truth.to_string().as_bytes().into())),
        (Type::Text, _) => Ok(Value::Text(render(&value, Specifier::default()).into())),
        (Type::Boolean, _) => Ok(Value::Boolean(amount != 0.0)),
        (Type::Float, _) => Ok(Value::Float(amount)),
        (Type::Number, _) if amount.is_nan() => Err(BadCast::NoNumber),
        (Type::Number, _) => i64::try_from(amount as i128)
            .map(Value::Number)
            .or(Err(BadCast::NoNumber)),
        _ => Err(BadCast::WrongType),
    }
}

/// A text's sign and what follows it, without the white space around them.
fn signed(text: &str) -> (&str, &str) {
    let text = text.trim_matches([' ', '\t', '\n', '\x0B', '\x0C', '\r']);
    text.split_at(text.starts_with(['+', '-']).into())
}

/// The amount of a text that is digits, with perhaps a point and an exponent.
fn decimal(text: &str) -> Option<f64> {
    let (sign, unsigned) = signed(text);
    // Rust also reads "inf" and "nan".
    let has_digits = unsigned.starts_with(|first: char| first.is_ascii_digit() || first == '.');
    format!("{sign}{unsigned}")
        .parse()
        .ok()
        .filter(|_| has_digits)
}

pub fn float_of(text: &str) -> Result<f64, BadCast> {
    match decimal(text) {
        Some(amount) if amount.is_finite() => Ok(amount),
        _ => number_of(text).map(|number| number as f64),
    }
}

pub fn number_of(text: &str) -> Result<i64, BadCast> {
    let (sign, unsigned) = signed(text);
    let Some(amount) = decimal(text) else {
        return number_in(text, prefixed_base(unsigned).unwrap_or(10));
    };
    if amount.abs() < 0.5 {
        return Ok(0);
    }
    if amount.abs() > 1e19 {
        return Err(BadCast::Misspelt);
    }
    // A float has too few digits, so the point is moved in the text.
    let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let exponent: isize = exponent.parse().or(Err(BadCast::Misspelt))?;
    let point = mantissa.find('.').unwrap_or(mantissa.len());
    let places = point.saturating_add_signed(exponent);
    let digits = mantissa.replace('.', "");
    number_in(&format!("{sign}0{digits:0<places$.places$}"), 10)
}

fn prefixed_base(digits: &str) -> Option<u32> {
    match &*digits.get(..2)?.to_ascii_lowercase() {
        "0x" => Some(16),
        "0o" => Some(8),
        "0b" => Some(2),
        _ => None,
    }
}

pub fn number_in(text: &str, base: u32) -> Result<i64, BadCast> {
    let (sign, mut digits) = signed(text);
    if sign.is_empty() && digits.is_empty() {
        return Err(BadCast::NoNumber);
    }
    if prefixed_base(digits) == Some(base) {
        digits = &digits[2..];
    }
    if digits.starts_with(['+', '-']) {
        return Err(BadCast::Misspelt);
    }
    i64::from_str_radix(&format!("{sign}{digits}"), base).or(Err(BadCast::Misspelt))
}
