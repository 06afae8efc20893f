//! Calls, to the program's functions and to support routines.

use crate::abi::Routine;
use crate::abi::{Contract, Parameters};
use crate::check::tree::{Expression, ExpressionKind, FunctionId, Place, Type};
use crate::ir::{self, Value};
use crate::lower::analysis::results::Loan;
use crate::lower::function::body::{Body, FLAG};
use crate::lower::function::builder::Words;
use crate::lower::memory::ownership::{Hold, Nesting, Operand};
use crate::lower::memory::targets::Target;
use crate::runtime::routine;

enum Argument {
    Collection(Target),
    Other(Operand),
}

impl Body<'_, '_> {
    /// `replaced` is a place that the result is certain to be stored in.
    pub fn call(
        &mut self,
        function: FunctionId,
        arguments: &[Expression],
        result: Type,
        replaced: Option<&Place>,
    ) -> Operand {
        let passed = self.pass(function, arguments, replaced);
        let skipped = self.skip_if_halted(|body| {
            body.withdraw(passed.clone());
            body.empty(result).words
        });
        let mut words = passed.words.clone();
        let threads_flag = self.unit.threads_flag(function);
        words.extend(threads_flag.then_some(self.code.slots[FLAG]));

        self.flush_for_call(function);
        let stale = self.stale_during(function, arguments);
        self.count_loans(stale.iter().copied(), 1);
        let callee = self.unit.function(function);
        let call = |body: &mut Self| {
            body.lending(&passed.borrowed_things, |body| {
                body.call_function(callee, words)
            })
        };
        let mut results = self.telling_place(function, |body| match threads_flag {
            true => body.passing_flag(function, call),
            false => call(body),
        });
        let returned: Words = results.drain(self.unit.shapes.width(result)..).collect();
        self.take_back(function, passed, &returned);
        self.count_loans(stale, -1);
        let result = Operand::new(result, self.rejoin(skipped, results), Hold::Owned);
        let nesting = match self.unit.summary.results.loan(function) {
            Some(Loan::Element) => Nesting::Element,
            Some(Loan::Field) => Nesting::Field,
            None => {
                self.check_returned(&result);
                result.nesting
            }
        };
        Operand { nesting, ..result }
    }

    pub fn routine(&mut self, routine: &'static Routine, arguments: &[Expression]) -> Operand {
        if let Some(result) = self.routine_in_place(routine, arguments) {
            return result;
        }
        if let [
            Expression {
                kind: ExpressionKind::Text(bytes),
                ..
            },
        ] = arguments
            && routine == routine!("bytes of")
        {
            // Nothing needs the literal's header.
            let data = self
                .unit
                .constant("literal", Vec::new(), [bytes, &[0][..]].concat());
            return Operand::owned(Type::Number, self.code.address(data));
        }
        if routine == routine!("freeze") {
            return self.freeze(&arguments[0]);
        }
        if let Some(result) = self.keyed_routine(routine, arguments) {
            return result;
        }
        let Contract {
            mut changes,
            keeps,
            is_lasting,
            ..
        } = routine.contract;
        // What is kept may be changed later.
        changes |= keeps;
        let operands = if changes.is_empty() || self.is_routine() {
            self.expressions(arguments)
        } else {
            self.changeable_arguments(arguments, changes)
        };
        let words: Vec<Value> = operands
            .iter()
            .flat_map(|operand| operand.words.clone())
            .collect();
        let results = self.support_unless_halted(routine, &words);
        self.note_slice(routine, arguments, &words, &results);
        operands
            .into_iter()
            .for_each(|operand| self.discard(operand));
        Operand::new(
            routine.result,
            results,
            if is_lasting {
                Hold::Borrowed
            } else {
                Hold::Owned
            },
        )
    }

    /// A list, map or buffer that is changed is passed where it lies, even inside another.
    fn changeable_arguments(
        &mut self,
        arguments: &[Expression],
        changes: Parameters,
    ) -> Vec<Operand> {
        let all: Vec<&Expression> = arguments.iter().collect();
        let mut prepared = Vec::new();
        for (index, argument) in arguments.iter().enumerate() {
            let later = &all[index + 1..];
            prepared.push(match argument.ty {
                Type::List | Type::Map | Type::Buffer if changes.contains(index) => {
                    Argument::Collection(self.target(argument, later))
                }
                _ => Argument::Other(self.expression_before(argument, later.iter().copied())),
            });
        }
        let is_nested =
            |argument: &_| matches!(argument, Argument::Collection(target) if target.is_nested());
        let has_nested = prepared.iter().any(is_nested);
        for argument in &mut prepared {
            if let Argument::Other(other) = argument {
                // It may be stored in something that it holds, so it is copied before that is reached.
                *other = if has_nested {
                    self.unshare(other.clone())
                } else {
                    self.secure(other.clone())
                };
            }
        }
        let reach = |argument| match argument {
            Argument::Collection(target) => self.reach(target),
            Argument::Other(other) => other,
        };
        // Reaching a collection a second time leaves a copy in its place. The first argument is the
        // one that is changed, so it is reached last.
        let mut operands: Vec<_> = prepared.into_iter().rev().map(reach).collect();
        operands.reverse();
        operands
    }

    /// Calls a support routine with arguments that it borrows, and notes its failure.
    pub fn support(&mut self, routine: &'static Routine, arguments: &[Value]) -> Words {
        let mut results = self.call_routine(routine, arguments);
        if routine.contract.can_fail()
            && let Some(reason) = results.pop()
        {
            self.note_routine_failure(routine, reason);
        }
        results
    }

    pub fn support_word(&mut self, routine: &'static Routine, arguments: &[Value]) -> Value {
        self.support(routine, arguments)[0]
    }

    /// Gives the routine's results, and then its failure if it can fail.
    pub fn call_routine(&mut self, routine: &'static Routine, arguments: &[Value]) -> Words {
        if let Some(result) = self.formula(routine, arguments) {
            return result;
        }
        let callee = self.unit.routine(routine);
        self.call_function(callee, arguments.to_vec())
    }

    pub fn call_function(&mut self, callee: ir::FunctionId, arguments: Vec<Value>) -> Words {
        self.code.call(
            callee,
            arguments,
            &self.unit.module.functions[callee].results,
        )
    }
}
