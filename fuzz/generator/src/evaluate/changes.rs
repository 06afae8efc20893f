//! Sentences that change a variable, a collection or a buffer.

use std::cell::RefCell;
use std::rc::Rc;

use super::casts::BadCast;
use super::value::{Buffer, MOST_BYTES, Value};
use super::{Machine, Run, Stop};
use crate::program::{Expression, Form, Type};

/// A collection to be changed, which may lie inside others. It is reached only once the sentence
/// has worked out everything else.
pub struct Target {
    pub outermost: Value,
    /// Positions and keys.
    pub path: Vec<Value>,
}

impl Machine<'_> {
    pub fn declare(&mut self, variable: usize, value: Option<&Expression>) -> Run<()> {
        let ty = &self.program.variables[variable].ty;
        self.bad_casts.clear();
        let first = match value.map(|value| self.first_value(ty, value)).transpose() {
            Err(Stop::Halt) => None,
            other => other?,
        };
        let first = match (first, value) {
            (Some(first), Some(value)) if self.may_store(value, ty)? => first,
            _ => {
                self.attempts.has_halted = false;
                self.default(ty)?
            }
        };
        *self.slot(variable) = Some(first);
        Ok(())
    }

    pub fn first_value(&mut self, ty: &Type, value: &Expression) -> Run<Value> {
        match (ty, &value.form) {
            (Type::Buffer, Form::FixedBuffer | Form::Call(_)) if value.ty == Type::Buffer => {
                self.copied(value)
            }
            (Type::Buffer, _) => {
                let mut buffer = Buffer::dynamic();
                buffer.append(&self.printed(value)?)?;
                Ok(Value::buffer(buffer))
            }
            _ => self.named(value),
        }
    }

    /// A failed cast keeps an amount from being stored. Where there is no cast at all, a typed
    /// destination takes its default.
    fn may_store(&self, value: &Expression, destination: &Type) -> Run<bool> {
        let is_amount = matches!(value.ty, Type::Number | Type::Float | Type::Boolean);
        let is_whole_cast = matches!(value.form, Form::Cast { .. }) && *destination != Type::Value;
        match self.bad_casts[..] {
            [] => Ok(true),
            [BadCast::Misspelt | BadCast::NoNumber, ..] if is_amount => Ok(false),
            [BadCast::WrongType] if is_whole_cast && value.operands[0].ty == Type::Value => {
                Ok(true)
            }
            _ => Err(Stop::Open),
        }
    }

    fn what_to_store(&mut self, value: &Expression, place: &Expression) -> Run<Option<Value>> {
        self.bad_casts.clear();
        let stored = match place.form {
            Form::Variable(_) => self.named(value)?,
            _ => self.copied(value)?,
        };
        let destination = if place.is_lookup() {
            &Type::Value
        } else {
            &place.ty
        };
        Ok(self.may_store(value, destination)?.then_some(stored))
    }

    pub fn set(&mut self, place: &Expression, value: &Expression) -> Run<()> {
        match (&place.form, &place.operands[..]) {
            _ if place.ty == Type::Buffer => self.fill(place, value, false)?,
            (Form::Key, [map, key]) => {
                let (map, key) = (self.target(map)?, self.key(key)?);
                let item = self.what_to_store(value, place)?;
                if let (Some(map), Some(item)) = (self.reach(map)?, item) {
                    map.set_key(key, item);
                }
            }
            (Form::Element | Form::Byte, [position, owner]) => {
                let (position, owner) = (self.number(position)?, self.target(owner)?);
                let item = self.what_to_store(value, place)?;
                if let (Some(owner), Some(item)) = (self.reach(owner)?, item)
                    && !set_at(&owner, position, item)?
                {
                    self.fail();
                }
            }
            _ => {
                if let Some(stored) = self.what_to_store(value, place)? {
                    *self.place(place)? = stored;
                }
            }
        }
        Ok(())
    }

    pub fn unpack(&mut self, tuple: &Expression, places: &[Expression]) -> Run<()> {
        self.bad_casts.clear();
        let (Value::Tuple(parts), []) = (self.copied(tuple)?, &self.bad_casts[..]) else {
            return Err(Stop::Open);
        };
        for (place, part) in places.iter().zip(parts) {
            *self.place(place)? = part;
        }
        Ok(())
    }

    pub fn place(&mut self, place: &Expression) -> Run<&mut Value> {
        match place.form {
            Form::Variable(variable) => self.variable(variable),
            Form::Field(index) => match self.place(&place.operands[0])? {
                Value::Thing(fields) => Ok(&mut fields[index]),
                _ => Err(Stop::Open),
            },
            _ => Err(Stop::Open),
        }
    }

    pub fn target(&mut self, target: &Expression) -> Run<Target> {
        let (mut outer, step) = match (&target.form, &target.operands[..]) {
            (Form::Element, [position, list]) => {
                let position = self.value(position)?;
                (self.target(list)?, position)
            }
            (Form::Key, [map, key]) => (self.target(map)?, Value::Text(self.key(key)?.bytes)),
            _ => {
                return Ok(Target {
                    outermost: self.place(target)?.clone(),
                    path: Vec::new(),
                });
            }
        };
        outer.path.push(step);
        Ok(outer)
    }

    pub fn reach(&mut self, target: Target) -> Run<Option<Value>> {
        let inner = |outer: Value, step| outer.inner(step);
        match target.path.iter().try_fold(target.outermost, inner) {
            found @ Some(Value::List(_) | Value::Map(_) | Value::Buffer(_)) => return Ok(found),
            Some(_) => return Err(Stop::Open),
            None => self.fail(),
        }
        Ok(None)
    }

    pub fn step(&mut self, place: &Expression, amount: i64) -> Run<()> {
        let place = self.place(place)?;
        *place = Value::Number(place.whole().ok_or(Stop::Open)?.wrapping_add(amount));
        Ok(())
    }

    pub fn retype(&mut self, cast: &Expression) -> Run<()> {
        self.bad_casts.clear();
        let converted = self.value(cast)?;
        if self.bad_casts.is_empty() {
            *self.place(cast.operands.first().ok_or(Stop::Open)?)? = converted;
        }
        Ok(())
    }

    pub fn append(&mut self, item: &Expression, destination: &Expression) -> Run<()> {
        if destination.ty == Type::Buffer {
            return self.fill(destination, item, true);
        }
        let (item, list) = (self.copied(item)?, self.target(destination)?);
        match self.reach(list)? {
            Some(Value::List(list)) if !list.borrow().is_freed => {
                list.borrow_mut().items.push(item)
            }
            _ => self.fail(),
        }
        Ok(())
    }

    pub fn remove(&mut self, element: &Expression) -> Run<()> {
        let (Form::Element, [position, list]) = (&element.form, &element.operands[..]) else {
            return Err(Stop::Open);
        };
        let (position, list) = (self.number(position)?, self.target(list)?);
        match self.reach(list)?.filter(|list| list.at(position).is_some()) {
            Some(Value::List(list)) => drop(list.borrow_mut().items.remove(position as usize - 1)),
            _ => self.fail(),
        }
        Ok(())
    }

    fn buffer(&mut self, place: &Expression) -> Run<Rc<RefCell<Buffer>>> {
        match self.place(place)? {
            Value::Buffer(buffer) => Ok(buffer.clone()),
            _ => Err(Stop::Open),
        }
    }

    pub fn fill(
        &mut self,
        place: &Expression,
        source: &Expression,
        keeps_contents: bool,
    ) -> Run<()> {
        let (bytes, buffer) = (self.printed(source)?, self.buffer(place)?);
        if !keeps_contents {
            buffer.borrow_mut().bytes.clear();
        }
        if !buffer.borrow_mut().append(&bytes)? {
            self.fail();
        }
        Ok(())
    }

    pub fn clear(&mut self, place: &Expression) -> Run<()> {
        self.buffer(place)?.borrow_mut().bytes.clear();
        Ok(())
    }

    pub fn resize(&mut self, place: &Expression, size: &Expression) -> Run<()> {
        let (buffer, size) = (self.buffer(place)?, self.number(size)?);
        let mut buffer = buffer.borrow_mut();
        match usize::try_from(size) {
            Ok(size) if size > MOST_BYTES => return Err(Stop::Open),
            Ok(size) if !buffer.is_freed => {
                buffer.bytes.truncate(size);
                buffer.capacity = Some(size);
            }
            _ => self.fail(),
        }
        Ok(())
    }

    pub fn free(&mut self, place: &Expression) -> Run<()> {
        let was_freed = match self.place(place)? {
            Value::List(list) => {
                list.borrow_mut().items.clear();
                std::mem::replace(&mut list.borrow_mut().is_freed, true)
            }
            Value::Buffer(buffer) => {
                buffer
                    .replace(Buffer {
                        is_freed: true,
                        ..Buffer::fixed(0)
                    })
                    .is_freed
            }
            _ => return Err(Stop::Open),
        };
        if was_freed {
            self.fail();
        }
        Ok(())
    }
}

/// Sets an element or a byte, and says whether there was room for it.
pub fn set_at(owner: &Value, position: i64, item: Value) -> Run<bool> {
    let Ok(position @ 1..) = usize::try_from(position) else {
        return Ok(false);
    };
    match owner {
        Value::List(list) => Ok(list
            .borrow_mut()
            .items
            .get_mut(position - 1)
            .map(|old| *old = item)
            .is_some()),
        Value::Buffer(buffer) => {
            let mut buffer = buffer.borrow_mut();
            let fits = buffer.make_room(position)? == position;
            if fits {
                let size = buffer.bytes.len().max(position);
                buffer.bytes.resize(size, 0);
                buffer.bytes[position - 1] = item.whole().ok_or(Stop::Open)? as u8;
            }
            Ok(fits)
        }
        _ => Err(Stop::Open),
    }
}
