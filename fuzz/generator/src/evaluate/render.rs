//! The printed form of every value, with Rust's formatting doing the digits.

use super::value::Value;
use crate::program::{Specifier, Style};

/// The fewest places, from 1 to 15, that read back the same, or else rounded to 15. A float that
/// would then be all zeros shows its first 15 digits instead.
pub fn spell_float(float: f64) -> String {
    if !float.is_finite() || float == 0.0 {
        return with_places(float, 1);
    }
    let mut spellings = (1..15).map(|places| with_places(float, places));
    let exact = spellings.find(|spelling| spelling.parse() == Ok(float));
    let mut spelling = exact.unwrap_or_else(|| with_places(float, 15));
    if spelling.parse() == Ok(0.0) {
        let scientific = format!("{float:.30e}");
        let exponent = scientific
            .rsplit('-')
            .next()
            .and_then(|digits| digits.parse().ok());
        spelling = with_places(float, 14 + exponent.unwrap_or(0));
    }
    while spelling.ends_with('0') && !spelling.ends_with(".0") {
        spelling.pop();
    }
    spelling
}

fn with_places(float: f64, places: usize) -> String {
    // Adding zero drops the sign of a negative zero.
    format!("{:.places$}", float + 0.0).to_lowercase()
}

pub fn render(value: &Value, specifier: Specifier) -> Vec<u8> {
    let Specifier { width, style, .. } = specifier;
    let (prefix, digits) = match (value, value.whole(), style) {
        (_, Some(number), Style::Plain | Style::Places(0)) => ("", number.to_string()),
        (_, Some(number), Style::Places(places)) => {
            ("", format!("{number}.{}", "0".repeat(places)))
        }
        (_, Some(number), Style::LowerHex) => ("0x", format!("{number:x}")),
        (_, Some(number), Style::UpperHex) => ("0x", format!("{number:X}")),
        (_, Some(number), Style::Octal) => ("0o", format!("{number:o}")),
        (_, Some(number), Style::Binary) => ("", format!("{number:b}")),
        (&Value::Float(float), _, Style::Places(places)) => ("", with_places(float, places)),
        (&Value::Float(float), _, _) => ("", spell_float(float)),
        (Value::Text(_) | Value::Buffer(_), _, _) => {
            let bytes = value.bytes().unwrap_or_default();
            let code_points = bytes.iter().filter(|&&byte| byte & 0xC0 != 0x80).count();
            return [
                " ".repeat(width.saturating_sub(code_points)).as_bytes(),
                &bytes,
            ]
            .concat();
        }
        _ => return nested(value),
    };
    let padded = if specifier.zero_padded && value.amount().is_some_and(f64::is_finite) {
        let (sign, rest) = digits.split_at(digits.starts_with('-').into());
        format!(
            "{sign}{}{rest}",
            "0".repeat(width.saturating_sub(digits.len()))
        )
    } else {
        format!("{digits:>width$}")
    };
    format!("{prefix}{padded}").into_bytes()
}

/// As it appears inside a collection or a thing.
fn nested(value: &Value) -> Vec<u8> {
    let enclosed = |open: &[u8], items: Vec<Vec<u8>>, close: &[u8]| {
        [open, &items.join(&b", "[..]), close].concat()
    };
    match value {
        Value::Number(_) | Value::Float(_) | Value::Boolean(_) => {
            render(value, Specifier::default())
        }
        Value::Text(_) | Value::Buffer(_) => {
            [b"\"", &*value.bytes().unwrap_or_default(), b"\""].concat()
        }
        Value::Nothing => b"nothing".to_vec(),
        Value::List(list) => enclosed(b"[", list.borrow().items.iter().map(nested).collect(), b"]"),
        Value::Map(map) => {
            let map = map.borrow();
            let entries = map
                .iter()
                .map(|(key, item)| [nested(&key.form), nested(item)].join(&b": "[..]));
            enclosed(b"{", entries.collect(), b"}")
        }
        Value::Option(option) => format!("option{option}").into_bytes(),
        Value::Tuple(parts) => enclosed(b"(", parts.iter().map(nested).collect(), b")"),
        Value::Thing(fields) => {
            let field =
                |(index, field)| [format!("part{index}: ").into_bytes(), nested(field)].concat();
            enclosed(b"{", fields.iter().enumerate().map(field).collect(), b"}")
        }
    }
}
