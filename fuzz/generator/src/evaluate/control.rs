//! Runs sentences: branches, loops and handlers here, and the rest in `changes`.

use super::flag::Answer;
use super::value::Value;
use super::{Machine, Run, Stop, edits};
use crate::program::{Action, Expression, Form, Sentence, Site, Type};

impl Machine<'_> {
    pub fn sentence(&mut self, sentence: &Sentence) -> Run<()> {
        let (operands, blocks) = (&sentence.operands[..], &sentence.blocks);
        self.site = Site {
            serial: sentence.serial,
            branch: 0,
        };
        match sentence.action {
            // Each condition is a sentence of its own.
            Action::If | Action::While => {}
            // A key is written whether or not it is there.
            Action::Set if operands[0].form == Form::Key => {
                self.begin_sentence(false, &[&operands[0].operands, &operands[1..]].concat());
            }
            Action::Set => self.begin_sentence(operands[0].ty == Type::Buffer, operands),
            Action::Append | Action::Copy | Action::Resize | Action::Free => {
                self.begin_sentence(true, operands)
            }
            Action::Try | Action::Fail | Action::PassOn | Action::SortByField { .. } => {
                self.begin_sentence(true, operands)
            }
            Action::Stride { .. } => {
                let has_unknown_step = operands.get(2).is_some_and(|step| !step.is_literal());
                self.begin_sentence(has_unknown_step, operands)
            }
            Action::Edit(edit) => self.begin_sentence(edits::can_fail(edit), operands),
            _ => self.begin_sentence(false, operands),
        }
        match sentence.action {
            Action::Declare(variable) => self.declare(variable, operands.first()),
            Action::Set => self.set(&operands[0], &operands[1]),
            Action::Unpack => self.unpack(&operands[0], &operands[1..]),
            Action::Step(amount) => self.step(&operands[0], amount),
            Action::Retype => self.retype(&operands[0]),
            Action::Print { newline } => self.print(&operands[0], newline),
            Action::Append => self.append(&operands[0], &operands[1]),
            Action::Copy => self.fill(&operands[1], &operands[0], false),
            Action::Clear => self.clear(&operands[0]),
            Action::Resize => self.resize(&operands[0], &operands[1]),
            Action::Free => self.free(&operands[0]),
            Action::Remove => self.remove(&operands[0]),
            Action::Edit(edit) => self.edit(edit, operands),
            Action::Perform if matches!(operands[0].form, Form::Call(_)) => {
                self.value(&operands[0]).map(drop)
            }
            Action::Perform => Err(Stop::Open),
            Action::If => self.conditional(sentence),
            Action::Depending { case_of, .. } => match self.heading(&operands[0])? {
                Value::Option(option) => self.block(&blocks[case_of[option]]),
                _ => Err(Stop::Open),
            },
            Action::While => {
                while self.condition(sentence, 0)? && self.round(&blocks[0])? {}
                Ok(())
            }
            Action::Repeat => self.repeat(&operands[0], &blocks[0]),
            Action::Range(variable) => self.range(variable, false, operands, &blocks[0]),
            Action::Stride {
                counter,
                counts_down,
            } => self.range(counter, counts_down, operands, &blocks[0]),
            Action::Entries(variables) => self.entries(variables, &operands[0], &blocks[0]),
            Action::SortByField { field, descending } => {
                self.sort_by_field(&operands[0], field, descending)
            }
            Action::Each(variable) if operands[0].form == Form::Lend => {
                self.each_lent(variable, &operands[0].operands[0], &blocks[0])
            }
            Action::Each(variable) => self.each(variable, &operands[0], &blocks[0]),
            Action::Break => Err(Stop::Break),
            Action::Continue => Err(Stop::Continue),
            Action::Return => Err(Stop::Return(
                operands
                    .first()
                    .map(|result| {
                        self.heading(result)
                            .and_then(|value| self.as_named(result, value))
                    })
                    .transpose()?,
            )),
            Action::Exit => Err(u8::try_from(self.header_number(&operands[0])?)
                .map_or(Stop::Open, |code| Stop::Exit(code.into()))),
            Action::OnError => self.handle(&blocks[0]),
            Action::Try => self.attempt(&blocks[0], &blocks[1]),
            Action::Fail => self.fail_with(&operands[0]),
            Action::PassOn => self.pass_on(),
        }
    }

    fn header_number(&mut self, expression: &Expression) -> Run<i64> {
        self.heading(expression)?.whole().ok_or(Stop::Open)
    }

    /// Each part goes out before the next is worked out, unless the sentence may be cut short.
    fn print(&mut self, value: &Expression, newline: bool) -> Run<()> {
        let has_call = value.any(&|inner| matches!(inner.form, Form::Call(_)));
        let parts = match self.may_halt(value) {
            Answer::Perhaps if has_call => return Err(Stop::Open),
            Answer::No if value.form == Form::Format => &value.operands,
            _ => std::slice::from_ref(value),
        };
        for part in parts {
            let bytes = self.printed(part)?;
            self.output.extend(bytes);
        }
        self.output.extend(newline.then_some(b'\n'));
        Ok(())
    }

    fn condition(&mut self, sentence: &Sentence, branch: usize) -> Run<bool> {
        self.site = Site {
            serial: sentence.serial,
            branch,
        };
        self.begin_sentence(false, &sentence.operands[branch..=branch]);
        Ok(self.header_number(&sentence.operands[branch])? != 0)
    }

    fn conditional(&mut self, sentence: &Sentence) -> Run<()> {
        for (branch, block) in sentence.blocks.iter().enumerate() {
            if branch == sentence.operands.len() || self.condition(sentence, branch)? {
                return self.block(block);
            }
        }
        Ok(())
    }

    pub fn handle(&mut self, handler: &[Sentence]) -> Run<()> {
        let origin = self.origin();
        if self.take_failures()? {
            if self.attempts.is_in_try {
                self.lower_flag();
            }
            self.attempts.caught.push(origin);
            let outcome = self.block(handler);
            self.attempts.caught.pop();
            outcome?;
        }
        self.lower_flag();
        Ok(())
    }

    /// Runs a loop's body, and says whether the loop may go on.
    pub fn round(&mut self, body: &[Sentence]) -> Run<bool> {
        self.spend(1)?;
        match self.block(body) {
            Ok(()) | Err(Stop::Continue) => Ok(true),
            Err(Stop::Break) => Ok(false),
            Err(stop) => Err(stop),
        }
    }

    fn repeat(&mut self, count: &Expression, body: &[Sentence]) -> Run<()> {
        for _ in 0..self.header_number(count)? {
            if !self.round(body)? {
                break;
            }
        }
        Ok(())
    }

    fn each(&mut self, variable: usize, collection: &Expression, body: &[Sentence]) -> Run<()> {
        let mut collection = self.heading(collection)?;
        if let Value::Text(text) = &collection {
            let characters = text.chunk_by(|_, next| next & 0xC0 == 0x80);
            collection = Value::list(characters.map(Value::text).collect());
        }
        for position in 1..=collection.length()? {
            let Some(item) = collection.at(position as i64) else {
                break;
            };
            if !item.is_of(&self.program.variables[variable].ty) {
                return Err(Stop::Open);
            }
            *self.variable(variable)? = self.copy(&item)?;
            if !self.round(body)? {
                break;
            }
        }
        Ok(())
    }
}
