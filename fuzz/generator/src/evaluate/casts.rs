//! Casts, with Rust's parsers reading the digits.

use super::render::render;
use super::value::Value;
use super::{Machine, Run};
use crate::program::{Specifier, Type};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BadCast {
    /// A text that spells no number, or a float that fits none.
    NoNumber,
    /// There is no cast between the two types.
    WrongType,
}

impl Machine<'_> {
    /// What a cast gives: its result, or else the type's default.
    pub fn settle(&mut self, result: Result<Value, BadCast>, ty: &Type) -> Run<Value> {
        result.or_else(|reason| {
            self.fail();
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
            Type::Number => literal_number(whole_part(&text).unwrap_or(&text)).map(Value::Number),
            Type::Float if whole_part(&text).is_some() => {
                text.parse().map(Value::Float).or(Err(BadCast::NoNumber))
            }
            Type::Float => literal_number(&text).map(|number| Value::Float(number as f64)),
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

/// What stands before the point, if the text is a float literal.
fn whole_part(text: &str) -> Option<&str> {
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let (whole, fraction) = text.split_once('.')?;
    (is_digits(whole.strip_prefix('-').unwrap_or(whole)) && is_digits(fraction)).then_some(whole)
}

fn literal_number(text: &str) -> Result<i64, BadCast> {
    number_in(
        text,
        prefixed_base(text.trim_start_matches('-')).unwrap_or(10),
    )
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
    let (sign, mut digits) = text.split_at(text.starts_with('-').into());
    if prefixed_base(digits) == Some(base) {
        digits = &digits[2..];
    }
    if digits.starts_with(['+', '-']) {
        return Err(BadCast::NoNumber);
    }
    i64::from_str_radix(&format!("{sign}{digits}"), base).or(Err(BadCast::NoNumber))
}
