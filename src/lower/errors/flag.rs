//! The error flag.
//!
//! A sentence that can fail lowers the flag as it starts, and each failure raises it. The flag is a
//! slot like any other, passed into and out of the functions that touch it, so where no handler can
//! read it the optimiser drops it all.

use super::reports::Reporting;
use crate::abi::Routine;
use crate::check::fallible::{expression_can_fail, holds_cast, statement_can_fail};
use crate::check::tree::{Expression, ExpressionKind, Statement, StatementKind, Type};
use crate::ir::{Binary, Condition, Value};
use crate::lower::analysis::failures::passes_on;
use crate::lower::analysis::handlers::Point;
use crate::lower::analysis::summary::Summary;
use crate::lower::function::body::{BAD_CAST, Body, FLAG, HALTED};
use crate::lower::function::builder::Words;
use crate::lower::function::labels::Label;
use crate::lower::memory::ownership::Operand;
use crate::runtime::{constant, state};

/// Whether it lowers the flag as it starts.
pub fn sentence_can_fail(statement: &Statement, summary: &Summary) -> bool {
    statement_can_fail(statement) || summary.failures.may_halt(statement)
}

pub fn condition_can_fail(condition: &Expression, summary: &Summary) -> bool {
    expression_can_fail(condition) || summary.failures.holds_failing_call(condition)
}

/// Each condition of such a statement is a sentence of its own.
pub fn has_conditions(statement: &Statement) -> bool {
    matches!(
        statement.kind,
        StatementKind::If { .. } | StatementKind::While { .. }
    )
}

pub fn is_handler(sentence: &[Statement]) -> bool {
    matches!(sentence[0].kind, StatementKind::OnError(_))
}

impl Body<'_, '_> {
    pub fn begin_sentence(&mut self, point: Point, can_fail: impl FnOnce() -> bool) {
        self.follow_plan(point);
        self.sentence_can_fail = self.tracks_flag && !self.is_routine() && can_fail();
        // In a `Try` the flag is lowered already, and this lets the next test of it fold away.
        if self.sentence_can_fail || !self.tries.is_empty() {
            self.code.slots[FLAG] = self.code.word(0);
        }
        self.clear_halt();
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
        if self.halts_at_any_failure {
            self.code.slots[HALTED] = self
                .code
                .binary(Binary::Or, self.code.slots[HALTED], reason);
        }
        if self.notes_reason {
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
        let zero = self.code.word(0);
        let halted = std::mem::replace(&mut self.code.slots[HALTED], zero);
        let lowered = lower(self);
        self.code.slots[HALTED] = halted;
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

    /// Works out what a sentence is to store, and whether it may: not if it halted or a cast failed.
    pub fn value_to_store(&mut self, value: &Expression) -> (Operand, Value) {
        let stores_cast = match value.ty {
            Type::Thing(_) => matches!(value.kind, ExpressionKind::Convert(_)),
            ty => matches!(ty, Type::Number | Type::Float | Type::Boolean | Type::Value),
        };
        self.watches_casts = stores_cast && !self.is_routine() && holds_cast(value);
        let operand = self.expression(value);
        self.watches_casts = false;
        let zero = self.code.word(0);
        let reason = std::mem::replace(&mut self.code.slots[BAD_CAST], zero);
        // A dynamic read of the wrong type gives the empty value instead, unless it is a retyping.
        let casts_hold = match value.ty {
            Type::Value | Type::Thing(_) => self.code.compare(Condition::Equal, reason, zero),
            _ => self
                .code
                .compare_word(Condition::NotEqual, reason, constant!("not a number")),
        };
        (operand, self.and_not_halted(casts_hold))
    }

    pub fn on_error(&mut self, statement: &Statement, handler: &[Statement]) {
        let slots = self.changing_slots(handler, &[]);
        let mut after = Label::new(&slots);
        self.code.require(self.code.slots[FLAG], &mut after);
        self.code.mark_cold();
        if !passes_on(handler) {
            self.take_failures(statement);
        }
        if self.unit.summary.has_sealed {
            // If the handler leaves, the flag stays raised, but it makes no sealed function fail.
            let (flag, kept) = (self.code.slots[FLAG], !constant!("loud failure"));
            self.code.slots[FLAG] = self.code.binary_word(Binary::And, flag, kept);
        }
        self.perhaps(|body| body.block(handler));
        self.code.span = statement.span;
        self.follow_plan(Point::HandlerEnd(statement));
        self.code.jump(&mut after, &[]);
        self.code.place(after);
        self.code.slots[FLAG] = self.code.word(0);
    }
}
