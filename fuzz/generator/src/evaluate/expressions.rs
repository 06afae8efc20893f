//! Works out expressions, from left to right.

use std::mem::{replace, take};
use std::rc::Rc;

use super::arithmetic::{compare, test};
use super::casts::{cast, number_in};
use super::flag::Answer;
use super::render::render;
use super::value::{Buffer, MOST_BYTES, Value};
use super::{Machine, Run, Stop, order};
use crate::program::{Expression, Form, Property, Specifier, Type};

const MOST_CALLS: usize = 40;
const LARGEST_FIXED_BUFFER: i64 = 1 << 30;

impl Machine<'_> {
    /// A list, map or buffer comes back under the name that it has, unless it lay in a collection.
    pub fn value(&mut self, expression: &Expression) -> Run<Value> {
        self.spend(1)?;
        let (ty, operands) = (&expression.ty, &expression.operands[..]);
        let value = match &expression.form {
            Form::Number(number) => Value::Number(*number),
            Form::Float(float) => Value::Float(*float),
            Form::Boolean(truth) => Value::Boolean(*truth),
            Form::Text(text) => Value::Text(text.as_bytes().into()),
            Form::Nothing => Value::Nothing,
            Form::Format | Form::Hole(_) => Value::Text(self.printed(expression)?.into()),
            Form::List => Value::list(self.all_copied(operands)?),
            Form::Thing(named) => self.thing(ty, named, operands)?,
            Form::Tuple => Value::Tuple(self.all_copied(operands)?),
            Form::Option(option) => Value::Option(*option),
            Form::Lend => return Err(Stop::Open),
            Form::Map => self.map(operands)?,
            Form::FixedBuffer => self.fixed_buffer(&operands[0])?,
            Form::Variable(variable) => self.variable(*variable)?.clone(),
            Form::Field(index) => match self.value(&operands[0])? {
                Value::Thing(mut fields) => fields.swap_remove(*index),
                _ => return Err(Stop::Open),
            },
            Form::ArgumentCount => Value::Number(1),
            Form::Element
            | Form::First
            | Form::Last
            | Form::Extreme { .. }
            | Form::Key
            | Form::Byte => match self.look_up(expression)? {
                Some(item) if item.is_of(ty) => item,
                None if self.attempts.has_halted => return Err(Stop::Halt),
                None if *ty == Type::Number && !self.may_be_misjudged(expression) => {
                    Value::Number(0)
                }
                _ => return Err(Stop::Open),
            },
            Form::Property(property) => self.property(*property, &operands[0])?,
            Form::Arithmetic(operator) => {
                let operands = [self.value(&operands[0])?, self.value(&operands[1])?];
                self.arithmetic(*operator, operands)?
            }
            Form::Complement => Value::Number(!self.number(&operands[0])?),
            Form::Compare(comparison) => Value::Boolean(compare(
                *comparison,
                &self.value(&operands[0])?,
                &self.value(&operands[1])?,
            )),
            Form::Test(quality) => Value::Boolean(test(*quality, &self.value(&operands[0])?)?),
            Form::Holds(Some(asked)) => Value::Boolean(self.value(&operands[0])?.is_of(asked)),
            Form::Holds(None) => {
                Value::Boolean(matches!(self.value(&operands[0])?, Value::Nothing))
            }
            Form::Not => Value::Boolean(!self.truth(&operands[0])?),
            Form::And => Value::Boolean(self.truth(&operands[0])? && self.truth(&operands[1])?),
            Form::Or => Value::Boolean(self.truth(&operands[0])? || self.truth(&operands[1])?),
            Form::OrElse => self.or_else(&operands[0], &operands[1])?,
            Form::Cast { .. } => self.converted(&operands[0], ty)?,
            Form::Radix(base) => {
                let number = number_in(&String::from_utf8_lossy(&self.bytes(&operands[0])?), *base);
                self.settle(number.map(Value::Number), ty)?
            }
            Form::Call(function) => self.call(*function, operands)?,
            Form::Query(query) => self.query(*query, operands)?,
        };
        match self.attempts.has_halted {
            true => Err(Stop::Halt),
            false => Ok(value),
        }
    }

    pub fn number(&mut self, expression: &Expression) -> Run<i64> {
        self.value(expression)?.whole().ok_or(Stop::Open)
    }

    pub fn truth(&mut self, expression: &Expression) -> Run<bool> {
        Ok(self.number(expression)? != 0)
    }

    pub fn bytes(&mut self, expression: &Expression) -> Run<Rc<[u8]>> {
        self.value(expression)?.bytes().ok_or(Stop::Open)
    }

    pub fn key(&mut self, expression: &Expression) -> Run<super::value::Key> {
        self.value(expression)?.key().ok_or(Stop::Open)
    }

    /// What a collection or a field is to hold.
    pub fn copied(&mut self, expression: &Expression) -> Run<Value> {
        let value = self.value(expression)?;
        self.copy(&value)
    }

    /// What a variable is to hold, or a function to return.
    pub fn named(&mut self, expression: &Expression) -> Run<Value> {
        let value = self.value(expression)?;
        self.as_named(expression, value)
    }

    pub fn as_named(&mut self, expression: &Expression, value: Value) -> Run<Value> {
        match matches!(expression.form, Form::Field(_)) || expression.ty.is_thing() {
            true => self.copy(&value),
            false => Ok(value),
        }
    }

    pub fn printed(&mut self, expression: &Expression) -> Run<Vec<u8>> {
        let bytes = match expression.form {
            Form::Format => {
                let parts = expression.operands.iter().map(|part| self.printed(part));
                parts.collect::<Run<Vec<_>>>()?.concat()
            }
            Form::Hole(specifier) => {
                let value = self.value(&expression.operands[0])?;
                // Bytes that are no UTF-8 have no count of code points.
                if specifier.width > 0
                    && value
                        .bytes()
                        .is_some_and(|bytes| str::from_utf8(&bytes).is_err())
                {
                    return Err(Stop::Open);
                }
                render(&value, specifier)
            }
            _ => render(&self.value(expression)?, Specifier::default()),
        };
        self.spend(bytes.len() / 8)?;
        if bytes.len() > MOST_BYTES {
            return Err(Stop::Open);
        }
        Ok(bytes)
    }

    fn all_copied(&mut self, items: &[Expression]) -> Run<Vec<Value>> {
        items.iter().map(|item| self.copied(item)).collect()
    }

    fn thing(&mut self, ty: &Type, named: &[usize], values: &[Expression]) -> Run<Value> {
        let Value::Thing(mut fields) = self.default(ty)? else {
            return Err(Stop::Open);
        };
        for (&field, value) in named.iter().zip(self.all_copied(values)?) {
            fields[field] = value;
        }
        Ok(Value::Thing(fields))
    }

    fn map(&mut self, entries: &[Expression]) -> Run<Value> {
        let map = Value::Map(Rc::default());
        for entry in entries.chunks(2) {
            map.set_key(self.key(&entry[0])?, self.copied(&entry[1])?);
        }
        Ok(map)
    }

    fn fixed_buffer(&mut self, size: &Expression) -> Run<Value> {
        let mut size = self.number(size)?;
        if !(1..=LARGEST_FIXED_BUFFER).contains(&size) {
            self.fail();
            size = 0;
        } else if size > MOST_BYTES as i64 {
            return Err(Stop::Open);
        }
        Ok(Value::buffer(Buffer::fixed(size as usize)))
    }

    /// A copy of the element, entry or byte. If there is none, the read fails.
    fn look_up(&mut self, read: &Expression) -> Run<Option<Value>> {
        let operands = &read.operands;
        let found = match read.form {
            Form::Key => self
                .value(&operands[0])?
                .under(&self.key(&operands[1])?.bytes),
            Form::First => self.value(&operands[0])?.at(1),
            Form::Extreme { greatest } => {
                let items = self.value(&operands[0])?.items()?;
                order::sorted(&items, &items, greatest).into_iter().next()
            }
            Form::Last => {
                let list = self.value(&operands[0])?;
                list.at(list.length()? as i64)
            }
            _ => {
                let position = self.number(&operands[0])?;
                self.value(&operands[1])?.at(position)
            }
        };
        if found.is_none() {
            self.fail();
        }
        found.map(|item| self.copy(&item)).transpose()
    }

    pub fn converted(&mut self, from: &Expression, ty: &Type) -> Run<Value> {
        let found = if from.is_lookup() {
            self.look_up(from)?
        } else {
            Some(self.value(from)?)
        };
        match found {
            Some(value) => self.settle(cast(value, ty), ty),
            // The least of no numbers is 0 if they are proven numbers, and that is then cast.
            None if matches!(from.form, Form::Extreme { .. }) && from.ty != *ty => Err(Stop::Open),
            None => self.default(ty),
        }
    }

    /// A missing element has the default of the type that the list is proven to hold. One that is never
    /// given a number may be taken to hold what another does, if some `value` can name either.
    fn may_be_misjudged(&self, lookup: &Expression) -> bool {
        let has_values = self.program.variables.iter().any(|it| it.ty == Type::Value);
        has_values && !matches!(lookup.form, Form::Key | Form::Byte)
    }

    fn property(&mut self, property: Property, owner: &Expression) -> Run<Value> {
        let owner = self.value(owner)?;
        Ok(match (property, &owner) {
            (Property::Length, _) => Value::Number(owner.length()? as i64),
            (Property::Capacity, Value::Buffer(buffer)) => {
                Value::Number(buffer.borrow().capacity.ok_or(Stop::Open)? as i64)
            }
            (Property::Full, Value::Buffer(buffer)) => {
                Value::Boolean(buffer.borrow().capacity.ok_or(Stop::Open)? == owner.length()?)
            }
            (Property::Absolute, Value::Number(number)) => Value::Number(number.wrapping_abs()),
            (Property::Absolute, Value::Float(float)) => Value::Float(float.abs()),
            (Property::Sign, Value::Number(number)) => Value::Number(number.signum()),
            (Property::Keys, Value::Map(map)) => Value::list(
                map.borrow()
                    .iter()
                    .map(|(key, _)| key.form.clone())
                    .collect(),
            ),
            (Property::Values, Value::Map(map)) => Value::list(
                map.borrow()
                    .iter()
                    .map(|(_, item)| self.copy(item))
                    .collect::<Run<_>>()?,
            ),
            _ => return Err(Stop::Open),
        })
    }

    fn call(&mut self, function: usize, arguments: &[Expression]) -> Run<Value> {
        let function = &self.program.functions[function];
        let mut locals = vec![None; self.program.variables.len()];
        let (mut places, mut loans) = (Vec::new(), Vec::new());
        for (&parameter, argument) in function.parameters.iter().zip(arguments) {
            match argument.form {
                Form::Lend => places.push((parameter, self.locate(&argument.operands[0])?)),
                _ if argument.ty.is_thing() => locals[parameter] = Some(self.copied(argument)?),
                _ => locals[parameter] = Some(self.value(argument)?),
            }
        }
        for (parameter, place) in places {
            let (loan, value) = self.lend(place)?;
            locals[parameter] = Some(value);
            loans.extend(loan.map(|loan| (parameter, loan)));
        }
        if self.attempts.has_halted {
            return Err(Stop::Halt);
        }
        if self.calls == MOST_CALLS {
            return Err(Stop::Open);
        }
        let sentence = self.suspend_sentence()?;
        let caller = (replace(&mut self.locals, locals), take(&mut self.bad_casts));
        let attempts = take(&mut self.attempts);
        if function.can_fail() {
            self.is_flag_raised = Answer::No;
        }
        self.calls += 1;
        let result = match self.block(&function.body) {
            Ok(()) | Err(Stop::Fail) => None,
            Err(Stop::Return(result)) => result,
            Err(stop) => return Err(stop),
        };
        self.calls -= 1;
        let changed: Vec<_> = loans
            .iter()
            .map(|&(it, _)| self.locals[it].take())
            .collect();
        (self.locals, self.bad_casts) = caller;
        for ((_, loan), value) in loans.into_iter().zip(changed) {
            self.repay(loan, value.ok_or(Stop::Open)?)?;
        }
        self.attempts = attempts;
        self.attempts.has_halted = function.can_fail() && self.end_failing_function()?;
        self.resume_sentence(sentence);
        match (result, &function.result) {
            (Some(result), _) => Ok(result),
            (None, None | Some(Type::Value)) => Ok(Value::Number(0)),
            (None, Some(ty)) => self.default(ty),
        }
    }
}
