//! The error flag.
//!
//! A sentence that can fail lowers the flag as it starts, and each failure raises it. The flag is a
//! slot like any other, passed into and out of the functions that touch it, so where no handler can
//! read it the optimiser drops it all.

use super::reports::Reporting;
use crate::abi::Routine;
use crate::check::tree::{
    Comparison, Expression, ExpressionKind, Operator, Statement, StatementKind, Type,
};
use crate::check::walk;
use crate::ir::{Binary, Condition, Value};
use crate::lower::analysis::handlers::Point;
use crate::lower::function::body::{BAD_CAST, Body, FLAG};
use crate::lower::function::builder::Words;
use crate::lower::function::labels::Label;
use crate::lower::memory::ownership::Operand;
use crate::runtime::{constant, state};

pub fn sentence_can_fail(statement: &Statement) -> bool {
    use StatementKind::*;
    let mut found = matches!(
        statement.kind,
        Fill { .. } | Append { .. } | SetElement { .. } | SetByte { .. } | ParseFlags(_)
    );
    walk::operands(statement, &mut |operand| {
        found = found || expression_can_fail(operand)
    });
    found
}

/// Each condition of such a statement is a sentence of its own.
pub fn has_conditions(statement: &Statement) -> bool {
    matches!(
        statement.kind,
        StatementKind::If { .. } | StatementKind::While { .. }
    )
}

pub fn expression_can_fail(expression: &Expression) -> bool {
    use ExpressionKind::*;
    walk::holds(expression, |inner| match &inner.kind {
        Element { .. } | Last(_) | Key { .. } | Byte { .. } | FixedBuffer(_) => true,
        Routine { routine, .. } => routine.contract.can_fail(),
        Arithmetic { steps, .. } => {
            let divides =
                |(operator, _): &(_, _)| matches!(operator, Operator::Divide | Operator::Modulo);
            inner.ty == Type::Value || inner.ty == Type::Number && steps.iter().any(divides)
        }
        Compare {
            comparison, left, ..
        } => {
            left.ty == Type::Value
                && !matches!(comparison, Comparison::Equal | Comparison::NotEqual)
        }
        _ => is_cast(inner),
    })
}

/// Whether it holds a cast that can fail.
pub fn holds_cast(expression: &Expression) -> bool {
    walk::holds(expression, is_cast)
}

pub fn is_cast(expression: &Expression) -> bool {
    match &expression.kind {
        ExpressionKind::Radix { .. } => true,
        ExpressionKind::Convert(from) => match (from.ty, expression.ty) {
            (Type::Value, to) => to != Type::Value,
            (Type::Float, to) => to == Type::Number,
            (from, to) => {
                matches!(from, Type::Text | Type::Buffer)
                    && matches!(to, Type::Number | Type::Float)
            }
        },
        _ => false,
    }
}

impl Body<'_, '_> {
    pub fn begin_sentence(&mut self, point: Point, can_fail: impl FnOnce() -> bool) {
        self.follow_plan(point);
        self.sentence_can_fail = self.tracks_flag && !self.is_routine() && can_fail();
        if self.sentence_can_fail {
            self.code.slots[FLAG] = self.code.word(0);
        }
    }

    /// Records a failure, unless `reason` is 0.
    pub fn note_failure(&mut self, reason: Value) {
        let flag = self.code.slots[FLAG];
        if self.is_routine() {
            self.code.slots[FLAG] = self.code.select(flag, flag, reason);
            return;
        }
        if self.tracks_flag {
            self.code.slots[FLAG] = self.code.binary(Binary::Or, flag, reason);
        }
        if self.unit.summary.asks_reason {
            let before = self.read_state(state!("latest failure"));
            let mut latest = self.code.select(reason, reason, before);
            if self.sentence_can_fail {
                // What goes wrong after a sentence's first failure only follows from it.
                latest = self.code.select(flag, before, latest);
            }
            self.write_state(state!("latest failure"), latest);
        }
    }

    /// Fails quietly for one of the runtime's reasons, on a path that is seldom taken.
    pub fn fail(&mut self, reason: i64) {
        self.code.mark_cold();
        let reason = self.code.word(reason | constant!("quiet failure"));
        self.note_failure(reason);
    }

    /// Lowers `work` if the condition holds. Otherwise fails, and gives what `instead` makes.
    pub fn guarded(
        &mut self,
        condition: Value,
        reason: i64,
        work: impl FnOnce(&mut Self) -> Words,
        instead: impl FnOnce(&mut Self) -> Words,
    ) -> Words {
        self.either(condition, work, |body| {
            body.fail(reason);
            instead(body)
        })
    }

    /// Lowers code whose failures are none of the sentence's.
    pub fn unfailing<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let (flag, bad_cast) = (self.code.slots[FLAG], self.code.slots[BAD_CAST]);
        let reporting = std::mem::replace(&mut self.reporting, Reporting::NONE);
        let lowered = lower(self);
        self.reporting = reporting;
        (self.code.slots[FLAG], self.code.slots[BAD_CAST]) = (flag, bad_cast);
        lowered
    }

    /// Calls a routine that casts, and notes why it failed, if it did.
    pub fn cast(&mut self, routine: &'static Routine, arguments: &[Value]) -> Value {
        let results = self.call_routine(routine, arguments);
        if let [_, reason] = results[..] {
            self.note_routine_failure(routine, reason);
            if self.watches_casts {
                let reason = self.bare_reason(reason);
                let bad = self.code.slots[BAD_CAST];
                // Of two reasons, keep the one that forbids every store.
                let forbids =
                    self.code
                        .compare_word(Condition::Equal, reason, constant!("not a number"));
                let worse = self.code.select(forbids, reason, bad);
                self.code.slots[BAD_CAST] = self.code.select(bad, worse, reason);
            }
        }
        results[0]
    }

    /// Works out what a sentence is to store, and whether it may: it may not if a cast failed.
    pub fn value_to_store(&mut self, value: &Expression) -> (Operand, Value) {
        let stores_cast = matches!(
            value.ty,
            Type::Number | Type::Float | Type::Boolean | Type::Value
        );
        self.watches_casts = stores_cast && !self.is_routine() && holds_cast(value);
        let operand = self.expression(value);
        self.watches_casts = false;
        let zero = self.code.word(0);
        let reason = std::mem::replace(&mut self.code.slots[BAD_CAST], zero);
        // A dynamic read of the wrong type gives the empty value instead, unless it is a retyping.
        let casts_hold = match value.ty {
            Type::Value => self.code.compare(Condition::Equal, reason, zero),
            _ => self
                .code
                .compare_word(Condition::NotEqual, reason, constant!("not a number")),
        };
        (operand, casts_hold)
    }

    pub fn on_error(&mut self, statement: &Statement, handler: &[Statement]) {
        let slots = self.changing_slots(handler, &[]);
        let mut after = Label::new(&slots);
        self.code.require(self.code.slots[FLAG], &mut after);
        self.code.mark_cold();
        self.take_failures(statement);
        self.perhaps(|body| body.block(handler));
        self.code.span = statement.span;
        self.follow_plan(Point::HandlerEnd(statement));
        self.code.jump(&mut after, &[]);
        self.code.place(after);
        self.code.slots[FLAG] = self.code.word(0);
    }
}
