//! The error flag, in a logic of three values: whether a sentence can fail may depend on what a
//! compiler proves of a loop's variable, and then so does the flag.

use super::{Machine, Run, Stop};
use crate::program::{Expression, Form, Operator, Type};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Answer {
    No,
    Perhaps,
    Yes,
}

impl Machine<'_> {
    pub fn begin_sentence(&mut self, action_can_fail: bool, operands: &[Expression]) {
        let operands = operands.iter().map(|operand| self.can_fail(operand));
        let action = if action_can_fail {
            Answer::Yes
        } else {
            Answer::No
        };
        self.sentence_can_fail = operands.fold(action, Answer::max);
        self.is_flag_raised = match self.sentence_can_fail {
            Answer::Yes => Answer::No,
            Answer::Perhaps => self.is_flag_raised.min(Answer::Perhaps),
            Answer::No => self.is_flag_raised,
        };
    }

    pub fn fail(&mut self) {
        self.is_flag_raised = Answer::Yes;
    }

    /// A callee cannot lower a failure of the sentence that calls it.
    pub fn resume_sentence(&mut self, can_fail: Answer, was_raised: Answer) {
        self.sentence_can_fail = can_fail;
        self.is_flag_raised = self.is_flag_raised.max(was_raised.min(can_fail));
    }

    pub fn has_failed(&self) -> Run<bool> {
        match self.is_flag_raised {
            Answer::Perhaps => Err(Stop::Open),
            answer => Ok(answer == Answer::Yes),
        }
    }

    fn can_fail(&self, expression: &Expression) -> Answer {
        let itself = match expression.form {
            Form::Byte | Form::FixedBuffer | Form::Radix(_) => Answer::Yes,
            _ if expression.is_lookup() => Answer::Yes,
            Form::Arithmetic(Operator::Divide | Operator::Modulo)
                if expression.ty == Type::Number =>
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
