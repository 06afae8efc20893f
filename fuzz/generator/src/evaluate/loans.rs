//! Changeable parameters and loop variables: each takes what its place holds, and gives it back at the end.

use std::rc::Rc;

use super::changes::{Target, set_at};
use super::value::Value;
use super::{Machine, Run, Stop};
use crate::program::{Expression, Form, Sentence};

pub struct Loan<'e> {
    place: &'e Expression,
    /// The collection and the position or key, unless the place is a variable or a field.
    within: Option<(Value, Value)>,
}

impl Machine<'_> {
    /// Works out the position or key, if the place has one.
    pub fn locate<'e>(&mut self, place: &'e Expression) -> Run<(&'e Expression, Option<Target>)> {
        let target = place.is_lookup().then(|| self.target(place));
        Ok((place, target.transpose()?))
    }

    pub fn lend<'e>(
        &mut self,
        (place, target): (&'e Expression, Option<Target>),
    ) -> Run<(Option<Loan<'e>>, Value)> {
        let Some(Target { outermost, path }) = target else {
            let within = None;
            return Ok((Some(Loan { place, within }), self.place(place)?.clone()));
        };
        let [step] = &path[..] else {
            return Err(Stop::Open);
        };
        match outermost.inner(step) {
            Some(item) if item.is_of(&place.ty) => {
                let within = Some((outermost, step.clone()));
                Ok((Some(Loan { place, within }), self.copy(&item)?))
            }
            Some(_) => Err(Stop::Open),
            None => {
                self.fail();
                Ok((None, self.default(&place.ty)?))
            }
        }
    }

    pub fn repay(&mut self, loan: Loan, value: Value) -> Run<()> {
        match loan.within {
            Some((collection, step)) if collection.inner(&step).is_none() => {}
            Some((list, Value::Number(position))) => {
                set_at(&list, position, self.copy(&value)?)?;
            }
            Some((map, key)) => map.set_key(key.key().ok_or(Stop::Open)?, self.copy(&value)?),
            None => {
                *self.place(loan.place)? = value;
                // Whether they stay names for the field depends on what else the callee could have done.
                if matches!(loan.place.form, Form::Field(_))
                    && has_other_names(self.place(loan.place)?)
                {
                    return Err(Stop::Open);
                }
            }
        }
        Ok(())
    }

    pub fn each_lent(&mut self, variable: usize, place: &Expression, body: &[Sentence]) -> Run<()> {
        let list = self.heading(place)?;
        for position in 1..=list.length()? as i64 {
            let Some(item) = list.at(position) else {
                break;
            };
            if !item.is_of(&self.program.variables[variable].ty) {
                return Err(Stop::Open);
            }
            *self.variable(variable)? = self.copy(&item)?;
            let goes_on = self.round(body);
            let within = Some((list.clone(), Value::Number(position)));
            let changed = self.variable(variable)?.clone();
            self.repay(Loan { place, within }, changed)?;
            if !goes_on? {
                break;
            }
        }
        Ok(())
    }
}

fn has_other_names(value: &Value) -> bool {
    match value {
        Value::List(list) => Rc::strong_count(list) > 1,
        Value::Map(map) => Rc::strong_count(map) > 1,
        Value::Buffer(buffer) => Rc::strong_count(buffer) > 1,
        _ => false,
    }
}
