//! Finds a row once, before an inner loop that reads or sets its elements.
//!
//! The optimiser cannot do this: a row that is set must first be made its table's own, which may store
//! a new row in the table. Done once, it leaves a loop over a plain list, whose bounds can be proven.
//!
//! It is done only in a loop that can neither replace a row nor take a reference to one. A row that
//! is not there is an empty list, so each use of it fails as it would have.

use smallvec::smallvec;

use crate::check::fallible::expression_can_fail;
use crate::check::paths::{Path, is_nested};
use crate::check::tree::{Expression, ExpressionKind, Statement, StatementKind, Type};
use crate::check::walk;
use crate::ir::Value;
use crate::lower::analysis::summary::changes_nested;
use crate::lower::function::body::Body;
use crate::lower::memory::ownership::{Hold, Operand};

/// Beyond so many, the rows would not stay in registers.
const MOST_ROWS: usize = 12;

/// The rows of the loop in hand, by each expression that names one.
#[derive(Default)]
pub struct Rows(Vec<(*const Expression, Value)>);

impl Body<'_, '_> {
    pub fn hoisted_row(&self, row: &Expression) -> Option<Operand> {
        let (_, block) = self
            .rows
            .0
            .iter()
            .find(|&&(known, _)| std::ptr::eq(known, row))?;
        Some(Operand::new(Type::List, &[*block][..], Hold::Borrowed))
    }

    /// Comes just before a loop.
    pub fn hoist_rows(&mut self, statement: &Statement, body: &[Statement]) {
        self.rows = Rows::default();
        let Some((set, read)) = self.rows_of(statement, body) else {
            return;
        };
        // A row may be both set and read, so those that are set are made the table's own first.
        let mut found: Vec<(&Expression, Path, Value)> = Vec::new();
        let each = set
            .iter()
            .map(|&row| (row, true))
            .chain(read.iter().map(|&row| (row, false)));
        for (row, is_set) in each {
            let Some(path) = Path::of(row) else { continue };
            let known = found.iter().find(|(_, other, _)| other.is_same(&path));
            let block = match known {
                Some(&(.., block)) => block,
                None => self.unfailing(|body| body.find_row(row, is_set)),
            };
            found.push((row, path, block));
        }
        self.rows.0 = found
            .into_iter()
            .map(|(row, _, block)| (row as _, block))
            .collect();
    }

    fn find_row(&mut self, row: &Expression, is_set: bool) -> Value {
        if !is_set {
            return self.glance(row).word();
        }
        let target = self.target(row, &[]);
        let missing = |body: &mut Self| smallvec![body.empty_collection()];
        self.with_slot(target, |body, slot| smallvec![body.enter(slot)], missing)[0]
    }

    /// The rows that the loop sets an element of, and those that it reads one of.
    fn rows_of<'tree>(
        &self,
        statement: &'tree Statement,
        body: &'tree [Statement],
    ) -> Option<(Vec<&'tree Expression>, Vec<&'tree Expression>)> {
        if self.is_routine() {
            return None;
        }
        let whole = std::slice::from_ref(statement);
        let (mut set, mut read, mut is_plain) = (Vec::new(), Vec::new(), true);
        walk::statements(body, &mut |inner| {
            is_plain = is_plain && self.leaves_rows_alone(inner);
            match &inner.kind {
                _ if !is_plain => {}
                StatementKind::SetElement { list, .. } if self.is_fixed_row(list, whole) => {
                    set.push(list)
                }
                StatementKind::SetInThing { thing, .. } => match &thing.kind {
                    ExpressionKind::Element { list, .. } if self.is_fixed_row(list, whole) => {
                        set.push(list)
                    }
                    ExpressionKind::Element { list, .. } => is_plain = !is_nested(list),
                    _ => is_plain = false,
                },
                _ => is_plain = !changes_nested(inner),
            }
        });
        if !is_plain {
            return None;
        }
        walk::expressions(body, &mut |inner| {
            if let ExpressionKind::Element { list, .. } = &inner.kind
                && read.len() < MOST_ROWS
                && self.is_fixed_row(list, whole)
            {
                read.push(&**list);
            }
        });
        let disturbs = |operand: &Expression| self.unit.summary.may_mutate(operand);
        walk::statements(whole, &mut |inner| {
            walk::operands(inner, &mut |operand| {
                is_plain = is_plain && !disturbs(operand)
            });
        });
        (is_plain && set.len() <= MOST_ROWS).then_some((set, read))
    }

    /// Whether it holds no loop, and stores nothing that is or holds a collection.
    fn leaves_rows_alone(&self, statement: &Statement) -> bool {
        use StatementKind::*;
        match &statement.kind {
            Declare { value, .. }
            | Assign { value, .. }
            | SetInThing { value, .. }
            | SetElement { item: value, .. }
            | Append { item: value, .. }
            | SetKey { item: value, .. } => !self.unit.shapes.is_changeable(value.ty),
            _ => walk::loop_body(statement).is_none(),
        }
    }

    /// Whether a missing thing would give the field something other than an empty list.
    fn has_own_default(&self, ty: Type, field: u32) -> bool {
        matches!(ty, Type::Thing(thing) if !matches!(
            self.unit.program.things[thing.0 as usize].fields[field as usize].default.kind,
            ExpressionKind::Empty
        ))
    }

    /// Whether it is a list, in a collection of lists, that is the same in every round of the loop.
    fn is_fixed_row(&self, row: &Expression, looping: &[Statement]) -> bool {
        let varies = |inner: &Expression| match &inner.kind {
            ExpressionKind::Read(place) => self.may_set(looping, place.variable),
            ExpressionKind::Last(_) => true,
            // A missing key would be reported as a missing position.
            ExpressionKind::Key { .. } if self.unit.summary.asks_reason => true,
            ExpressionKind::Field { thing, field } => self.has_own_default(thing.ty, *field),
            _ => inner.ty == Type::Value,
        };
        let is_sure =
            |path: Path| path.is_same(&path) && !path.selectors().any(expression_can_fail);
        row.ty == Type::List
            && is_nested(row)
            && Path::of(row).is_some_and(is_sure)
            && !walk::holds(row, varies)
    }
}
