//! `Try` and `or else`, which take a failure as soon as it arises.

use super::flag::{self, condition_can_fail};
use crate::check::fallible::{self, exposes, expression_can_fail};
use crate::check::paths::is_nested;
use crate::check::tree::{Expression, ExpressionKind, Statement};
use crate::check::walk;
use crate::ir::{Binary, Value};
use crate::lower::function::body::{BAD_CAST, Body, FLAG, HALTED};
use crate::lower::function::labels::Label;
use crate::lower::memory::ownership::{Hold, Nesting, Operand};
use crate::lower::statements::flushing::Flushing;
use crate::runtime::routine;

pub struct OpenTry {
    end: Label,
    /// How many loops were open as it started.
    loops: usize,
    /// On all the ways to its end so far.
    flushing: Flushing,
}

impl Body<'_, '_> {
    pub fn lower_try(&mut self, body: &[Statement]) {
        self.tries.push(OpenTry {
            end: Label::new(&self.changing_slots(body, &[])),
            loops: self.loops.len(),
            flushing: self.flushing,
        });
        self.block(body);
        self.leave_try();
        if let Some(OpenTry { end, flushing, .. }) = self.tries.pop() {
            self.flushing = flushing;
            self.code.place(end);
        }
    }

    /// Goes to the end of the innermost `Try`.
    pub fn leave_try(&mut self) {
        let Some(mut open) = self.tries.pop() else {
            return;
        };
        self.leave_rounds(open.loops);
        let held = self.loops[open.loops..]
            .iter()
            .filter_map(|it| it.held.clone());
        for collection in held.collect::<Vec<_>>() {
            self.discard(collection);
        }
        open.flushing = open.flushing.or(self.flushing);
        self.code.jump(&mut open.end, &[]);
        self.tries.push(open);
    }

    /// In a `Try`, leaves it if the flag is raised, and on that path lets go of `held`.
    pub fn stop_if_failed<'a>(&mut self, held: impl IntoIterator<Item = &'a Operand>) {
        if self.tries.is_empty() {
            return;
        }
        let (mut failed, mut goes_on) = (self.label(), self.label());
        self.code
            .branch(self.code.slots[FLAG], &mut failed, &mut goes_on);
        if self.code.place(failed).is_some() {
            self.code.mark_cold();
            held.into_iter().for_each(|it| self.discard(it.clone()));
            self.leave_try();
        }
        self.code.place(goes_on);
        self.code.slots[FLAG] = self.code.word(0);
    }

    /// Ends a sentence. In a `Try`, its failure stops that, unless its own handler is `next`.
    pub fn end_sentence(&mut self, last: &Statement, next: Option<&[Statement]>) {
        if !self.tries.is_empty()
            && fallible::is_simple(last)
            && !next.is_some_and(flag::is_handler)
        {
            self.stop_if_failed(None);
        }
    }

    /// Whether working it out may raise the flag, by itself or in a function that it calls.
    pub fn may_raise(&self, expression: &Expression) -> bool {
        condition_can_fail(expression, self.unit.summary) || self.hands_on_flag(expression)
    }

    fn hands_on_flag(&self, expression: &Expression) -> bool {
        exposes(
            expression,
            &|inner| matches!(inner.kind, ExpressionKind::Call { function, .. } if self.unit.threads_flag(function)),
        )
    }

    pub fn or_else(&mut self, attempt: &Expression, fallback: &Expression) -> Operand {
        // A plain fallback cannot ask why the attempt failed, and nor can anything after it.
        let is_asked = !is_plain(fallback) || self.hands_on_flag(attempt);
        let notes_reason = self.notes_reason;
        self.notes_reason &= is_asked;
        let earlier = self.save_failure();
        let (found, failed) = match self.hands_on_flag(attempt) {
            true => self.holding_failures(|body| {
                let outcome = body.attempt(attempt);
                body.support(routine!("take failures"), &[]);
                outcome
            }),
            false => self.attempt(attempt),
        };
        self.notes_reason = notes_reason;
        // If neither has a name, an element need be copied no sooner than it would without a fallback.
        let is_nameless = is_nested(fallback)
            || matches!(
                fallback.kind,
                ExpressionKind::List(_) | ExpressionKind::Map(_)
            );
        let is_element = found.nesting == Nesting::Element && is_nameless;
        let keep = |body: &mut Self, operand| match is_element {
            true => body.own(operand).words,
            false => body.name(operand),
        };
        let replace = |body: &mut Self| {
            body.discard(found.clone());
            let flag = body.code.slots[FLAG];
            let operand = body.perhaps(|body| body.expression(fallback));
            let words = keep(body, operand);
            // The fallback may read the reason. After it, only a failure of its own is the latest.
            let has_failed = body.code.binary(Binary::Xor, flag, body.code.slots[FLAG]);
            body.restore_failure(earlier, has_failed);
            words
        };
        let words = self.either(failed, replace, |body| {
            body.drop_failure(earlier);
            keep(body, found.clone())
        });
        Operand {
            nesting: if is_element {
                Nesting::Element
            } else {
                Nesting::Named
            },
            ..Operand::new(attempt.ty, words, Hold::Owned)
        }
    }

    /// Works something out as if it were a sentence of its own, and gives its flag too.
    fn attempt(&mut self, attempt: &Expression) -> (Operand, Value) {
        let slots = [FLAG, BAD_CAST, HALTED].map(|slot| self.code.slots[slot]);
        let outer = (
            self.tracks_flag,
            self.sentence_can_fail,
            self.halts_at_any_failure,
            self.reporting,
        );
        (
            self.tracks_flag,
            self.sentence_can_fail,
            self.halts_at_any_failure,
        ) = (true, true, true);
        self.reporting = self.reporting.ignoring();
        self.code.slots[FLAG] = self.code.word(0);
        let operand = self.expression(attempt);
        let failed = self.code.slots[FLAG];
        (
            self.tracks_flag,
            self.sentence_can_fail,
            self.halts_at_any_failure,
            self.reporting,
        ) = outer;
        for (slot, value) in [FLAG, BAD_CAST, HALTED].into_iter().zip(slots) {
            self.code.slots[slot] = value;
        }
        (operand, failed)
    }
}

/// Whether it calls nothing and cannot fail.
fn is_plain(expression: &Expression) -> bool {
    !walk::holds(expression, |inner| {
        matches!(
            inner.kind,
            ExpressionKind::Call { .. } | ExpressionKind::Routine { .. }
        )
    }) && !expression_can_fail(expression)
}
