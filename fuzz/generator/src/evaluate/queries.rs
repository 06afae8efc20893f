//! The standard expressions: searching, slicing, splitting, joining, sorting and mathematics.

use std::ops::Range;

use super::arithmetic::are_equal;
use super::casts::cast;
use super::render::render;
use super::value::{MOST_BYTES, Value};
use super::{Machine, Run, Stop, json, order};
use crate::program::{Expression, Specifier, Type};
use crate::standard::{Packing, Part, Query};

impl Machine<'_> {
    pub fn query(&mut self, query: Query, operands: &[Expression]) -> Run<Value> {
        let values: Vec<_> = operands
            .iter()
            .map(|operand| self.value(operand))
            .collect::<Run<_>>()?;
        let result = match query {
            Query::ParsedAsJson => json::parse(&bytes(&values[0])?).unwrap_or_else(|| {
                self.fail_to_be_reported();
                Value::Nothing
            }),
            Query::FormattedAsJson => {
                Value::text(&json::format(&values[0])?.unwrap_or_else(|| {
                    self.fail_to_be_reported();
                    Vec::new()
                }))
            }
            _ => answer(query, &values)?.unwrap_or_else(|| {
                self.fail();
                Value::Number(0)
            }),
        };
        let length = result.length().unwrap_or(0);
        if length > MOST_BYTES {
            return Err(Stop::Open);
        }
        self.spend(length / 8)?;
        self.copy(&result)
    }
}

/// `None` is a quiet failure.
fn answer(query: Query, values: &[Value]) -> Run<Option<Value>> {
    let text = |index: usize| bytes(&values[index]);
    let texts = |pieces: Vec<&[u8]>| Value::list(pieces.into_iter().map(Value::text).collect());
    let bound = |otherwise| values.get(2).map_or(Ok(otherwise), whole);
    Ok(Some(match query {
        Query::Contains => Value::Boolean(match &values[0] {
            map @ Value::Map(_) => map
                .under(&values[1].key().ok_or(Stop::Open)?.bytes)
                .is_some(),
            subject => !matches(&values[1], subject)?.is_empty(),
        }),
        Query::StartsWith => Value::Boolean(text(0)?.starts_with(&text(1)?)),
        Query::EndsWith => Value::Boolean(text(0)?.ends_with(&text(1)?)),
        Query::ComesBefore => Value::Boolean(text(0)? < text(1)?),
        Query::ComesAfter => Value::Boolean(text(0)? > text(1)?),
        Query::Position => {
            let (found, earliest) = (matches(&values[0], &values[1])?, bound(1)?);
            let mut starts = found.iter().map(|found| found.start);
            Value::Number(starts.find(|&start| start >= earliest).unwrap_or(0))
        }
        Query::LastPosition => {
            let (found, limit) = (matches(&values[0], &values[1])?, bound(i64::MAX)?.max(1));
            let last = found.iter().rfind(|found| found.end <= limit);
            Value::Number(last.map_or(0, |found| found.start))
        }
        Query::Slice(part) => {
            let (subject, bounds) = values.split_last().ok_or(Stop::Open)?;
            let offsets = offsets(part, bounds, subject.length()?)?;
            match subject.bytes() {
                Some(bytes) => Value::text(&bytes[offsets]),
                None => Value::list(subject.items()?[offsets].to_vec()),
            }
        }
        Query::SplitBy => texts(split(&text(0)?, &text(1)?)),
        Query::Lines => texts(
            text(0)?
                .split_inclusive(|&byte| byte == b'\n')
                .map(without_ending)
                .collect(),
        ),
        Query::Words => texts(
            text(0)?
                .split(is_space)
                .filter(|word| !word.is_empty())
                .collect(),
        ),
        Query::Characters => texts(text(0)?.chunk_by(|_, next| next & 0xC0 == 0x80).collect()),
        Query::Joined => {
            let items = values[0].items()?;
            let printed: Vec<_> = items
                .iter()
                .map(|item| render(item, Specifier::default()))
                .collect();
            Value::text(&printed.join(&text(1)?[..]))
        }
        Query::Trimmed { start, end } => {
            let subject = text(0)?;
            let leading = subject
                .iter()
                .take_while(|byte| start && is_space(byte))
                .count();
            let rest = &subject[leading..];
            let trailing = rest
                .iter()
                .rev()
                .take_while(|byte| end && is_space(byte))
                .count();
            Value::text(&rest[..rest.len() - trailing])
        }
        Query::Replacing => Value::text(&split(&text(0)?, &text(1)?).join(&text(2)?[..])),
        Query::Uppercased => Value::text(&text(0)?.to_ascii_uppercase()),
        Query::Lowercased => Value::text(&text(0)?.to_ascii_lowercase()),
        Query::Unpacked { packing, signed } => {
            return Ok(unpack(packing, signed, whole(&values[0])?, &text(1)?).map(Value::Number));
        }
        Query::Reversed => Value::list(values[0].items()?.into_iter().rev().collect()),
        Query::Sorted { descending } => {
            let items = values[0].items()?;
            Value::list(order::sorted(&items, &items, descending))
        }
        Query::SquareRoot => Value::Float(amount(&values[0])?.sqrt()),
        Query::Floor => return Ok(rounded(&values[0], f64::floor)),
        Query::Ceiling => return Ok(rounded(&values[0], f64::ceil)),
        Query::Rounded => return Ok(rounded(&values[0], f64::round)),
        Query::Power => return Ok(power(whole(&values[0])?, whole(&values[1])?).map(Value::Number)),
        Query::Least => extreme(values, i64::min, f64::min)?,
        Query::Greatest => extreme(values, i64::max, f64::max)?,
        Query::ParsedAsJson | Query::FormattedAsJson => return Err(Stop::Open),
    }))
}

fn bytes(value: &Value) -> Run<Vec<u8>> {
    value.bytes().map(|bytes| bytes.to_vec()).ok_or(Stop::Open)
}

pub fn whole(value: &Value) -> Run<i64> {
    value.whole().ok_or(Stop::Open)
}

fn amount(value: &Value) -> Run<f64> {
    value.amount().ok_or(Stop::Open)
}

fn is_space(byte: &u8) -> bool {
    b" \t\n\x0B\x0C\r".contains(byte)
}

fn without_ending(line: &[u8]) -> &[u8] {
    line.strip_suffix(b"\r\n")
        .or(line.strip_suffix(b"\n"))
        .unwrap_or(line)
}

/// The positions, from 1, of each appearance of a part in a text or of an item in a list.
fn matches(part: &Value, subject: &Value) -> Run<Vec<Range<i64>>> {
    let positions = |offset: usize, length: usize| offset as i64 + 1..(offset + length) as i64 + 1;
    let Some(subject) = subject.bytes() else {
        let items = subject.items()?;
        let found = (0..items.len()).filter(|&offset| are_equal(part, &items[offset]));
        return Ok(found.map(|offset| positions(offset, 1)).collect());
    };
    let part = bytes(part)?;
    let found = (0..=subject.len()).filter(|&offset| subject[offset..].starts_with(&part));
    Ok(found.map(|offset| positions(offset, part.len())).collect())
}

/// The offsets of those of a part's positions that exist.
pub fn offsets(part: Part, bounds: &[Value], length: usize) -> Run<Range<usize>> {
    let (bound, length) = (i128::from(whole(&bounds[0])?), length as i128);
    let (first, last) = match part {
        Part::Between => (bound, whole(&bounds[1])?.into()),
        Part::Onward => (bound, length),
        Part::First => (1, bound),
        Part::Last => (length - bound + 1, length),
    };
    let start = (first - 1).clamp(0, length);
    Ok(start as usize..last.clamp(start, length) as usize)
}

fn split<'a>(mut rest: &'a [u8], separator: &[u8]) -> Vec<&'a [u8]> {
    let mut pieces = Vec::new();
    while !separator.is_empty()
        && let Some(offset) = rest
            .windows(separator.len())
            .position(|run| run == separator)
    {
        pieces.push(&rest[..offset]);
        rest = &rest[offset + separator.len()..];
    }
    pieces.push(rest);
    pieces
}

fn unpack(packing: Packing, signed: bool, position: i64, subject: &[u8]) -> Option<i64> {
    let offset = usize::try_from(position).ok()?.checked_sub(1)?;
    let mut bytes = subject.get(offset..)?.get(..packing.bytes)?.to_vec();
    if packing.big_endian {
        bytes.reverse();
    }
    let is_negative = signed && bytes[packing.bytes - 1] >= 0x80;
    bytes.resize(8, if is_negative { 0xFF } else { 0 });
    Some(i64::from_le_bytes(bytes.try_into().ok()?))
}

fn rounded(value: &Value, round: fn(f64) -> f64) -> Option<Value> {
    match *value {
        Value::Float(float) => cast(Value::Float(round(float)), &Type::Number).ok(),
        _ => value.whole().map(Value::Number),
    }
}

fn power(base: i64, exponent: i64) -> Option<i64> {
    match (base, exponent) {
        (0, ..0) => None,
        (..=-2 | 2.., ..0) => Some(0),
        _ => Some((0..64).rev().fold(1, |product: i64, bit| {
            let factor = if exponent >> bit & 1 == 1 { base } else { 1 };
            product.wrapping_mul(product).wrapping_mul(factor)
        })),
    }
}

fn extreme(
    values: &[Value],
    of_numbers: fn(i64, i64) -> i64,
    of_floats: fn(f64, f64) -> f64,
) -> Run<Value> {
    if let (Some(left), Some(right)) = (values[0].whole(), values[1].whole()) {
        return Ok(Value::Number(of_numbers(left, right)));
    }
    let (left, right) = (amount(&values[0])?, amount(&values[1])?);
    // Nothing says which of the two zeros is the lesser.
    if left == right && left.to_bits() != right.to_bits() {
        return Err(Stop::Open);
    }
    Ok(Value::Float(of_floats(left, right)))
}
