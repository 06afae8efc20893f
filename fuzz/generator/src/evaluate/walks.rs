//! Ranges, loops over a map's entries, and sorting by a field.

use super::value::Value;
use super::{Machine, Run, Stop, order};
use crate::program::{Expression, Sentence};

impl Machine<'_> {
    pub fn range(
        &mut self,
        counter: usize,
        counts_down: bool,
        header: &[Expression],
        body: &[Sentence],
    ) -> Run<()> {
        // What an ordinary function leaves in the flag stops a `Try` only after the whole header.
        let mut numbers = Vec::new();
        for operand in header {
            numbers.push(self.number(operand).map_err(|stop| self.cut_short(stop))?);
        }
        let (first, last, step) = (numbers[0], numbers[1], numbers.get(2).copied().unwrap_or(1));
        if step <= 0 {
            self.fail();
        }
        self.stop_if_failed()?;
        *self.variable(counter)? = Value::Number(first);
        let sign = if counts_down { -1 } else { 1 };
        let is_within = |next: i128| (i128::from(last) - next) * sign >= 0;
        let mut has_more = step > 0 && is_within(first.into());
        while has_more && self.round(body)? {
            let counter = self.variable(counter)?;
            let next = i128::from(counter.whole().ok_or(Stop::Open)?) + sign * i128::from(step);
            *counter = Value::Number(next as i64);
            has_more = is_within(next);
        }
        Ok(())
    }

    pub fn entries(
        &mut self,
        variables: [usize; 2],
        map: &Expression,
        body: &[Sentence],
    ) -> Run<()> {
        let Value::Map(first) = self.heading(map)? else {
            return Err(Stop::Open);
        };
        let keys: Vec<_> = first.borrow().iter().map(|entry| entry.0.clone()).collect();
        for key in keys {
            *self.variable(variables[0])? = key.form;
            let Some(item) = self.value(map)?.under(&key.bytes) else {
                continue;
            };
            if !item.is_of(&self.program.variables[variables[1]].ty) {
                return Err(Stop::Open);
            }
            self.lower_flag();
            *self.variable(variables[1])? = self.copy(&item)?;
            if !self.round(body)? {
                break;
            }
        }
        Ok(())
    }

    pub fn sort_by_field(&mut self, list: &Expression, field: usize, descending: bool) -> Run<()> {
        let Value::List(list) = self.value(list)? else {
            return Err(Stop::Open);
        };
        let items = &mut list.borrow_mut().items;
        let rank = |item: &Value| match item {
            Value::Thing(fields) => Ok(fields[field].clone()),
            _ => Err(Stop::Open),
        };
        let ranks = items.iter().map(rank).collect::<Run<Vec<_>>>()?;
        *items = order::sorted(items, &ranks, descending);
        Ok(())
    }
}
