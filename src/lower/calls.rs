//! Calls, to the program's functions and to support routines.

use super::body::{Body, FLAG};
use super::builder::Words;
use super::ownership::{Hold, Nesting, Operand};
use super::targets::Target;
use crate::check::tree::{Expression, FunctionId, Type, VariableId};
use crate::ir::{self, Binary, Value};
use crate::runtime::{can_fail, is_lasting};

enum Argument {
    Collection(Target),
    Other(Operand),
}

impl Body<'_, '_> {
    pub fn call(
        &mut self,
        function: FunctionId,
        arguments: &[Expression],
        result: Type,
    ) -> Operand {
        let operands = self.expressions(arguments);
        let operands = self.for_callee(function, operands);
        let mut words: Vec<Value> = operands
            .iter()
            .flat_map(|operand| operand.words.clone())
            .collect();
        let threads_flag = self.unit.threads_flag(function);
        words.extend(threads_flag.then_some(self.code.slots[FLAG]));

        self.pace_call(function);
        let callee = self.unit.function(function);
        let mut results = self.call_function(callee, words);
        if threads_flag && let Some(mut flag) = results.pop() {
            // The callee cannot take back a failure of this sentence.
            if self.sentence_can_fail {
                flag = self.code.binary(Binary::Or, self.code.slots[FLAG], flag);
            }
            self.code.slots[FLAG] = flag;
        }
        operands
            .into_iter()
            .for_each(|operand| self.discard(operand));
        Operand::new(result, results, Hold::Owned)
    }

    /// Makes the arguments safe for the callee to borrow.
    fn for_callee(&mut self, function: FunctionId, operands: Vec<Operand>) -> Vec<Operand> {
        let survey = self.unit.survey;
        let disturbs = survey.function(function).disturbs;
        let is_thing = |operand: &Operand| matches!(operand.ty, Type::Thing(_));
        // Through a field passed beside it, the callee could change a thing that it only borrows.
        let passes_field = operands.iter().any(|operand| {
            operand.nesting == Nesting::Field
                && !is_thing(operand)
                && self.unit.shapes.is_changeable(operand.ty)
        });
        let prepare = |(index, mut operand): (u32, Operand)| {
            if is_thing(&operand) {
                if passes_field && operand.hold == Hold::Borrowed {
                    operand.hold = Hold::Volatile;
                }
            } else if !survey
                .sharing
                .only_looks(Some(function), VariableId::Local(index))
            {
                operand = self.changeable(operand);
            }
            if disturbs {
                self.secure(operand)
            } else {
                operand
            }
        };
        (0..).zip(operands).map(prepare).collect()
    }

    pub fn routine(
        &mut self,
        name: &'static str,
        arguments: &[Expression],
        result: Type,
    ) -> Operand {
        // Only a routine with no result changes what a program passes it.
        let operands = match result {
            Type::Void if !self.is_routine() => self.changeable_arguments(arguments),
            _ => self.expressions(arguments),
        };
        let words: Vec<Value> = operands
            .iter()
            .flat_map(|operand| operand.words.clone())
            .collect();
        let results = self.support(name, &words);
        operands
            .into_iter()
            .for_each(|operand| self.discard(operand));
        Operand::new(
            result,
            results,
            if is_lasting(name) {
                Hold::Borrowed
            } else {
                Hold::Owned
            },
        )
    }

    /// A list, map or buffer is passed where it lies, even inside another.
    fn changeable_arguments(&mut self, arguments: &[Expression]) -> Vec<Operand> {
        let all: Vec<&Expression> = arguments.iter().collect();
        let mut prepared = Vec::new();
        for (index, argument) in arguments.iter().enumerate() {
            let later = &all[index + 1..];
            prepared.push(match argument.ty {
                Type::List | Type::Map | Type::Buffer => {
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
        prepared.into_iter().map(reach).collect()
    }

    /// Calls a support routine with arguments that it borrows, and notes its failure.
    pub fn support(&mut self, name: &'static str, arguments: &[Value]) -> Words {
        let mut results = self.call_routine(name, arguments);
        if can_fail(name)
            && let Some(reason) = results.pop()
        {
            self.note_failure(reason);
        }
        results
    }

    pub fn support_word(&mut self, name: &'static str, arguments: &[Value]) -> Value {
        self.support(name, arguments)[0]
    }

    /// Gives the routine's results, and then its failure if it can fail.
    pub fn call_routine(&mut self, name: &'static str, arguments: &[Value]) -> Words {
        if let Some(result) = self.formula(name, arguments) {
            return result;
        }
        let routine = self.unit.routine(name);
        self.call_function(routine, arguments.to_vec())
    }

    pub fn call_function(&mut self, callee: ir::FunctionId, arguments: Vec<Value>) -> Words {
        self.code.call(
            callee,
            arguments,
            &self.unit.module.functions[callee].results,
        )
    }
}
