//! Leaving a function: letting go of what it holds, and returning or exiting.
//!
//! Each way out releases the variables itself, which is fastest, since it skips those that hold
//! nothing yet. But that is quadratic in a function with many variables and many ways out. So after
//! a budget of releases is spent, the remaining ways out jump to one epilogue that they share.

use super::body::{Body, FLAG, Origin};
use super::builder::Words;
use super::labels::Label;
use super::variables::whole;
use crate::check::tree::{Expression, ExpressionKind, Statement, Type, VariableId};
use crate::ir::{Terminator, Value};
use crate::lower::memory::ownership::{Hold, Operand};
use crate::lower::module::unit::Role;
use crate::runtime::routine;

/// How many releases a function may spend on epilogues that are not shared.
const BUDGET: usize = 256;
/// Releasing so few variables takes no more room than jumping with them.
const FEW: usize = 2;

#[derive(Default)]
pub struct Epilogues {
    /// The variables that must be released, once a way out has needed them.
    owners: Option<Vec<VariableId>>,
    spent: usize,
    /// One for each [`Ending`].
    shared: [Option<Label>; 2],
}

#[derive(Clone, Copy)]
enum Ending {
    Return,
    /// From the top level, with the checking allocator.
    CheckedExit,
}

impl Body<'_, '_> {
    pub fn lower_return(&mut self, value: Option<&Expression>) {
        let (words, moved) = match value {
            Some(value) => self.result(value),
            None if self.function.result == Type::Value => {
                let zero = self.code.word(0);
                ([self.tag(Type::Number), zero].into(), None)
            }
            None => (self.empty(self.function.result).words, None),
        };
        self.stop_if_failed(Some(&Operand::new(
            self.function.result,
            words.clone(),
            Hold::Owned,
        )));
        self.leave(Ending::Return, &words, moved);
    }

    pub fn exit(&mut self, status: &Expression) {
        let status = self.scalar(status);
        self.stop_if_failed(None);
        if self.unit.role == Role::Prompt {
            self.support(routine!("announce exit"), &[]);
        }
        self.exit_with(status);
    }

    pub fn exit_with(&mut self, status: Value) {
        // Inside a function, its callers still hold what they hold, so leaks cannot be told.
        let is_checked = !self.ends_with_process() && self.unit.role != Role::Prompt;
        if self.origin == Origin::Program(None) && is_checked {
            return self.leave(Ending::CheckedExit, &[status], None);
        }
        self.support(routine!("exit with"), &[status]);
        self.code.terminate(Terminator::Unreachable);
    }

    /// Ends the function's body, and writes the epilogues that are shared.
    pub fn finish(&mut self) {
        self.code.span = self.function.span;
        if self.code.is_reachable() {
            self.lower_return(None);
        }
        for ending in [Ending::Return, Ending::CheckedExit] {
            let shared = self.epilogues.shared[ending as usize].take();
            if let Some(words) = shared.and_then(|label| self.code.place(label)) {
                self.release_variables(None);
                self.end(ending, &words);
            }
        }
    }

    /// What a `Return` hands over, and the variable that gave it up, if one did.
    fn result(&mut self, value: &Expression) -> (Words, Option<VariableId>) {
        let operand = self.expression(value);
        match &value.kind {
            ExpressionKind::Read(place)
                if place.fields.is_empty() && self.variables.is_owned_local(place.variable) =>
            {
                let given_up = Operand {
                    hold: Hold::Owned,
                    ..operand
                };
                (self.handed_over(given_up), Some(place.variable))
            }
            _ => (self.handed_over(operand), None),
        }
    }

    /// A function that lends its result leaves any copying to its caller.
    fn handed_over(&mut self, operand: Operand) -> Words {
        match self.origin {
            Origin::Program(Some(function))
                if self.unit.summary.results.loan(function).is_some() =>
            {
                self.own(operand).words
            }
            Origin::Program(_) | Origin::Routine => self.name(operand),
        }
    }

    /// The kernel takes everything back at the end, so only the heap check needs it released. A
    /// library's variables last until then.
    fn ends_with_process(&self) -> bool {
        let is_kept = !self.unit.options.checked_heap || self.unit.role == Role::Library;
        self.origin == Origin::Program(None) && is_kept && self.unit.role != Role::Prompt
    }

    /// Whether nothing that this sentence holds need be released.
    pub fn is_last_of_program(&self, statement: &Statement) -> bool {
        let last = self.function.body.last();
        self.ends_with_process() && last.is_some_and(|last| std::ptr::eq(last, statement))
    }

    /// Lets go of all that the function holds, but for a variable that has been `moved`, and ends.
    fn leave(&mut self, ending: Ending, words: &[Value], moved: Option<VariableId>) {
        if self.ends_with_process() {
            return self.end(ending, words);
        }
        self.leave_rounds(0);
        let held = self.loops.iter().filter_map(|open| open.held.clone());
        for collection in held.collect::<Vec<_>>() {
            self.discard(collection);
        }
        let words = &[words, &self.returned_loans()].concat();
        self.mark_released(true);
        let count = self.owners().len();
        if count > FEW && self.epilogues.spent >= BUDGET {
            return self.jump_to_epilogue(ending, words, moved);
        }
        self.epilogues.spent += count;
        self.release_variables(moved);
        self.end(ending, words);
    }

    fn jump_to_epilogue(&mut self, ending: Ending, words: &[Value], moved: Option<VariableId>) {
        let shared = self.epilogues.shared[ending as usize].take();
        let mut label = shared.unwrap_or_else(|| {
            let owners = self.owners().to_vec();
            let slots = owners.into_iter().flat_map(|id| self.slots_of(id, &[]));
            Label::new(&[FLAG].into_iter().chain(slots).collect())
        });
        // On this edge alone, a variable that has been moved holds zeros, which are safe to release.
        let moved = moved.map(|id| (whole(id), self.read(&whole(id)).words));
        if let Some((place, held)) = &moved {
            let zero = |&word: &Value| self.code.zero(self.code.function.ty(word));
            let zeros: Words = held.iter().map(zero).collect();
            self.write(place, &zeros);
        }
        self.code.jump(&mut label, words);
        if let Some((place, held)) = &moved {
            self.write(place, held);
        }
        self.epilogues.shared[ending as usize] = Some(label);
    }

    fn owners(&mut self) -> &[VariableId] {
        let is_counted = |ty| self.unit.shapes.is_counted(ty);
        let owners = &mut self.epilogues.owners;
        owners.get_or_insert_with(|| self.variables.owners(is_counted))
    }

    fn release_variables(&mut self, except: Option<VariableId>) {
        for id in self.owners().to_vec() {
            if Some(id) != except {
                let held = self.read(&whole(id));
                self.release(held.ty, &held.words);
            }
        }
    }

    fn end(&mut self, ending: Ending, words: &[Value]) {
        let terminator = match ending {
            Ending::Return => {
                let threads_flag = words.len() < self.code.function.results.len();
                let flag = threads_flag.then(|| self.returned_flag());
                Terminator::Return(words.iter().copied().chain(flag).collect())
            }
            Ending::CheckedExit => {
                self.support(routine!("check for leaks"), &[]);
                self.support(routine!("exit with"), words);
                Terminator::Unreachable
            }
        };
        self.code.terminate(terminator);
    }
}
