//! The error flag, in a logic of three values: whether a sentence can fail may depend on what a
//! compiler proves of a loop's variable, and then so does the flag.
//!
//! Data that does not parse is also reported, once the flag is lowered with no handler having run.

use super::attempts::Origin;
use super::{Machine, Run, Stop};
use crate::program::{Expression, Form, Operator, Site, Type};
use crate::standard::Query;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Answer {
    No,
    Perhaps,
    Yes,
}

/// One that is to be reported, unless a handler takes it.
pub struct Failure {
    site: Site,
    /// The flag may have been lowered since.
    is_in_doubt: bool,
    /// Nothing has failed since, nor before it in its sentence, so it gives the reason.
    is_latest: bool,
}

/// What a sentence that makes a call needs back after it.
pub struct Suspended {
    site: Site,
    can_fail: Answer,
    was_raised: Answer,
    held: usize,
}

impl Machine<'_> {
    pub fn begin_sentence(&mut self, action_can_fail: bool, operands: &[Expression]) {
        self.attempts.has_halted = false;
        let operands = operands
            .iter()
            .map(|it| self.can_fail(it).max(self.may_halt(it)));
        let action = if action_can_fail {
            Answer::Yes
        } else {
            Answer::No
        };
        self.sentence_can_fail = operands.fold(action, Answer::max);
        match self.sentence_can_fail {
            Answer::Yes => self.lower_flag(),
            Answer::Perhaps => {
                self.is_flag_raised = self.is_flag_raised.min(Answer::Perhaps);
                for failure in &mut self.unhandled[self.held..] {
                    failure.is_in_doubt = true;
                }
            }
            Answer::No => {}
        }
    }

    pub fn fail(&mut self) {
        self.is_flag_raised = Answer::Yes;
        self.attempts.note_failure();
        for failure in &mut self.unhandled {
            failure.is_latest = false;
        }
    }

    pub fn fail_to_be_reported(&mut self) {
        let is_latest = self.is_flag_raised == Answer::No;
        self.fail();
        self.unhandled.push(Failure {
            is_latest,
            site: self.site,
            is_in_doubt: false,
        });
    }

    pub fn lower_flag(&mut self) {
        self.is_flag_raised = Answer::No;
        self.report_unhandled();
    }

    pub fn report_unhandled(&mut self) {
        for failure in self.unhandled.drain(self.held..) {
            if !self.reported.contains(&failure.site) {
                self.reported.push(failure.site);
            }
        }
    }

    /// Of the failure that a handler would take now.
    pub fn origin(&self) -> Origin {
        match &self.unhandled[self.held..] {
            [] => Origin::Quiet,
            [only] if only.is_latest => Origin::Known(only.site),
            _ => Origin::Unclear,
        }
    }

    /// Ends a function that can `Fail`, and says whether its call has failed. Quiet failures stay within it.
    pub fn end_failing_function(&mut self) -> Run<bool> {
        let own = &self.unhandled[self.held..];
        if own.iter().any(|failure| failure.is_in_doubt) {
            return Err(Stop::Open);
        }
        self.is_flag_raised = if own.is_empty() {
            Answer::No
        } else {
            Answer::Yes
        };
        Ok(!own.is_empty())
    }

    /// Whether a handler is to run. If so, it has taken the failures.
    pub fn take_failures(&mut self) -> Run<bool> {
        let mut taken = self.unhandled.drain(self.held..);
        if self.is_flag_raised == Answer::Perhaps || taken.any(|failure| failure.is_in_doubt) {
            return Err(Stop::Open);
        }
        Ok(self.is_flag_raised == Answer::Yes)
    }

    /// A callee can neither lower nor take a failure of the sentence that calls it.
    pub fn suspend_sentence(&mut self) -> Run<Suspended> {
        let suspended = Suspended {
            site: self.site,
            can_fail: self.sentence_can_fail,
            was_raised: self.is_flag_raised,
            held: self.held,
        };
        match self.sentence_can_fail {
            Answer::Yes => self.held = self.unhandled.len(),
            Answer::Perhaps if self.held < self.unhandled.len() => return Err(Stop::Open),
            Answer::Perhaps | Answer::No => {}
        }
        Ok(suspended)
    }

    pub fn resume_sentence(&mut self, sentence: Suspended) {
        (self.site, self.held) = (sentence.site, sentence.held);
        self.sentence_can_fail = sentence.can_fail;
        self.is_flag_raised = self
            .is_flag_raised
            .max(sentence.was_raised.min(sentence.can_fail));
    }

    pub fn can_fail(&self, expression: &Expression) -> Answer {
        if let (Form::OrElse, [attempt, fallback]) = (&expression.form, &expression.operands[..]) {
            // What is inferred may be a `value`, and then be cast.
            let least = if attempt.is_lookup() {
                Answer::Perhaps
            } else {
                Answer::No
            };
            return self.can_fail(fallback).max(least);
        }
        let itself = match expression.form {
            Form::Byte | Form::FixedBuffer | Form::Radix(_) => Answer::Yes,
            _ if expression.is_lookup() => Answer::Yes,
            Form::Arithmetic(Operator::Divide | Operator::Modulo)
                if expression.ty == Type::Number =>
            {
                Answer::Yes
            }
            Form::Query(
                Query::Unpacked { .. }
                | Query::Power
                | Query::ParsedAsJson
                | Query::FormattedAsJson,
            ) => Answer::Yes,
            Form::Query(Query::Floor | Query::Ceiling | Query::Rounded)
                if expression.operands[0].ty == Type::Float =>
            {
                Answer::Yes
            }
            Form::Variable(variable) if self.program.variables[variable].is_inferred => {
                Answer::Perhaps
            }
            Form::Cast { .. } => match (&expression.operands[0].ty, &expression.ty) {
                // What is only inferred to be a value may be proven to be something else.
                (Type::Value, _) if self.can_fail(&expression.operands[0]) == Answer::Perhaps => {
                    Answer::Perhaps
                }
                (Type::Value, _)
                | (Type::Float, Type::Number)
                | (Type::Text | Type::Buffer, Type::Number | Type::Float) => Answer::Yes,
                _ => Answer::No,
            },
            _ => Answer::No,
        };
        expression
            .operands
            .iter()
            .map(|operand| self.can_fail(operand))
            .fold(itself, Answer::max)
    }
}
