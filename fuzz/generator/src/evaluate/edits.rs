//! The standard sentences that change a list, a map or a buffer.

use super::changes::set_at;
use super::queries::{offsets, whole};
use super::value::{List, Value};
use super::{Machine, Run, Stop, order};
use crate::program::Expression;
use crate::standard::{Edit, Packing};

pub fn can_fail(edit: Edit) -> bool {
    !matches!(edit, Edit::RemovePart(_) | Edit::Clear | Edit::Reverse)
}

impl Machine<'_> {
    pub fn edit(&mut self, edit: Edit, operands: &[Expression]) -> Run<()> {
        let (before, rest) = operands.split_at(edit.subject());
        let mut values: Vec<_> = before
            .iter()
            .map(|operand| self.copied(operand))
            .collect::<Run<_>>()?;
        let target = self.target(&rest[0])?;
        for operand in &rest[1..] {
            values.push(self.copied(operand)?);
        }
        let Some(subject) = self.reach(target)? else {
            return Ok(());
        };
        self.spend(subject.length()? / 8)?;
        let succeeded = match &subject {
            Value::List(list) => edit_list(edit, &mut list.borrow_mut(), &values)?,
            Value::Map(map) => {
                let (length, mut entries) = (subject.length()?, map.borrow_mut());
                let key = values.first().and_then(Value::key);
                entries.retain(|entry| key.as_ref().is_some_and(|key| key.bytes != entry.0.bytes));
                edit == Edit::Clear || entries.len() < length
            }
            _ => edit_buffer(edit, &subject, &values)?,
        };
        if !succeeded {
            self.fail();
        }
        Ok(())
    }
}

/// These two say whether they could.
fn edit_list(edit: Edit, list: &mut List, values: &[Value]) -> Run<bool> {
    let items = &mut list.items;
    match edit {
        Edit::Insert => match usize::try_from(whole(&values[1])?) {
            Ok(position) if !list.is_freed && (1..=items.len() + 1).contains(&position) => {
                items.insert(position - 1, values[0].clone())
            }
            _ => return Ok(false),
        },
        Edit::RemoveFirst | Edit::RemoveLast if items.is_empty() => return Ok(false),
        Edit::RemoveFirst => drop(items.remove(0)),
        Edit::RemoveLast => drop(items.pop()),
        Edit::RemovePart(part) => drop(items.drain(offsets(part, values, items.len())?)),
        Edit::Clear => items.clear(),
        Edit::Reverse => items.reverse(),
        Edit::Sort { descending } => {
            let ranks = values.first().map_or(Ok(items.clone()), Value::items)?;
            if ranks.len() != items.len() {
                return Ok(false);
            }
            *items = order::sorted(items, &ranks, descending);
        }
        Edit::RemoveKey | Edit::Pack(_) | Edit::Extend(_) => return Err(Stop::Open),
    }
    Ok(true)
}

fn edit_buffer(edit: Edit, subject: &Value, values: &[Value]) -> Run<bool> {
    let (Value::Buffer(buffer), length) = (subject, subject.length()?) else {
        return Err(Stop::Open);
    };
    match edit {
        Edit::RemovePart(part) => drop(
            buffer
                .borrow_mut()
                .bytes
                .drain(offsets(part, values, length)?),
        ),
        Edit::Reverse => buffer.borrow_mut().bytes.reverse(),
        Edit::Pack(packing) => {
            return pack(packing, subject, whole(&values[0])?, whole(&values[1])?);
        }
        Edit::Extend(packing) => {
            return pack(packing, subject, length as i64 + 1, whole(&values[0])?);
        }
        _ => return Err(Stop::Open),
    }
    Ok(true)
}

/// The last byte is set first, so that none is if it does not fit.
fn pack(packing: Packing, buffer: &Value, position: i64, number: i64) -> Run<bool> {
    let mut bytes = number.to_le_bytes()[..packing.bytes].to_vec();
    if packing.big_endian {
        bytes.reverse();
    }
    for (offset, &byte) in bytes.iter().enumerate().rev() {
        let place = position.wrapping_add(offset as i64);
        if position < 1 || !set_at(buffer, place, Value::Number(byte.into()))? {
            return Ok(false);
        }
    }
    Ok(true)
}
