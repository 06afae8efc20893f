//! `Fail`, `Try`, `or else`, and the sentences that a failure cuts short.

use std::mem::{replace, take};

use super::flag::Answer;
use super::value::Value;
use super::{Machine, Run, Stop};
use crate::program::{Action, Expression, Form, Sentence, Site, Type};

/// Each call has its own.
#[derive(Default)]
pub struct Attempts {
    pub is_in_try: bool,
    is_in_attempt: bool,
    /// Something has failed that cuts the sentence short, once the operation in hand is over.
    pub has_halted: bool,
    /// Where the failure of each open handler is reported, if it is passed on.
    pub caught: Vec<Origin>,
}

#[derive(Clone, Copy)]
pub enum Origin {
    Known(Site),
    /// It was quiet, so it is reported where it is passed on.
    Quiet,
    /// Several things have failed.
    Unclear,
}

impl Attempts {
    pub fn note_failure(&mut self) {
        self.has_halted |= self.is_in_try || self.is_in_attempt;
    }
}

impl Machine<'_> {
    pub fn end_sentence(
        &mut self,
        sentence: &Sentence,
        next: Option<&Sentence>,
        outcome: Run<()>,
    ) -> Run<()> {
        self.attempts.has_halted = false;
        match outcome {
            Ok(()) if !sentence.blocks.is_empty() => Ok(()),
            Ok(()) | Err(Stop::Halt) if next.is_some_and(|next| next.action == Action::OnError) => {
                Ok(())
            }
            Ok(()) | Err(Stop::Halt) => self.stop_if_failed(),
            Err(stop) => Err(stop),
        }
    }

    pub fn stop_if_failed(&self) -> Run<()> {
        match self.is_flag_raised {
            Answer::Yes if self.attempts.is_in_try => Err(Stop::Fail),
            Answer::Perhaps if self.attempts.is_in_try => Err(Stop::Open),
            _ => Ok(()),
        }
    }

    /// Works out a condition, a loop's header or a result. Outside a `Try`, those go on after a failed call.
    pub fn heading(&mut self, expression: &Expression) -> Run<Value> {
        let is_call = matches!(expression.form, Form::Call(_)) && expression.ty != Type::Value;
        let value = match self.value(expression) {
            Err(Stop::Halt) if is_call => self.default(&expression.ty)?,
            other => other.map_err(|stop| self.cut_short(stop))?,
        };
        self.stop_if_failed()?;
        Ok(value)
    }

    /// What a header that has halted comes to is not followed here, unless it stops a `Try`.
    pub fn cut_short(&self, stop: Stop) -> Stop {
        match stop {
            Stop::Halt if self.attempts.is_in_try => Stop::Fail,
            Stop::Halt => Stop::Open,
            other => other,
        }
    }

    /// Whether a failure may cut short a sentence with this operand.
    pub fn may_halt(&self, operand: &Expression) -> Answer {
        let functions = &self.program.functions;
        let can_fail =
            |it: &Expression| matches!(it.form, Form::Call(index) if functions[index].can_fail());
        match (operand.exposes(&can_fail), self.attempts.is_in_try) {
            (true, _) => Answer::Yes,
            (false, true) => self.can_fail(operand),
            (false, false) => Answer::No,
        }
    }

    pub fn attempt(&mut self, body: &[Sentence], handler: &[Sentence]) -> Run<()> {
        let was_in_try = replace(&mut self.attempts.is_in_try, true);
        let outcome = self.block(body);
        self.attempts.is_in_try = was_in_try;
        match outcome {
            Ok(()) | Err(Stop::Fail) => self.handle(handler),
            Err(stop) => Err(stop),
        }
    }

    pub fn fail_with(&mut self, reason: &Expression) -> Run<()> {
        self.value(reason)?;
        self.fail_to_be_reported();
        Err(Stop::Fail)
    }

    pub fn pass_on(&mut self) -> Run<()> {
        match self.attempts.caught.last() {
            Some(&Origin::Known(site)) => self.site = site,
            Some(Origin::Quiet) => {}
            Some(Origin::Unclear) | None => return Err(Stop::Open),
        }
        self.fail_to_be_reported();
        Err(Stop::Fail)
    }

    pub fn or_else(&mut self, attempt: &Expression, fallback: &Expression) -> Run<Value> {
        let outer = (
            replace(&mut self.is_flag_raised, Answer::No),
            replace(&mut self.sentence_can_fail, Answer::Yes),
            replace(&mut self.held, self.unhandled.len()),
            take(&mut self.bad_casts),
            replace(&mut self.attempts.is_in_attempt, true),
        );
        let outcome = match attempt.is_lookup() {
            true => self.converted(attempt, &attempt.ty),
            false => self.named(attempt),
        };
        let has_failed = self.is_flag_raised;
        self.unhandled.truncate(self.held);
        self.attempts.has_halted = false;
        (
            self.is_flag_raised,
            self.sentence_can_fail,
            self.held,
            self.bad_casts,
            self.attempts.is_in_attempt,
        ) = outer;
        match (outcome, has_failed) {
            (Ok(_), Answer::Perhaps) => Err(Stop::Open),
            (Ok(_) | Err(Stop::Halt), Answer::Yes) => self.named(fallback),
            (other, _) => other,
        }
    }
}
