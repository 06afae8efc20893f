//! Whether a program from which sentences were taken is still one that must compile.

use crate::program::{Action, Expression, Form, Program, Sentence};

pub fn is_valid(program: &Program) -> bool {
    let declared = |sentence: &Sentence| match sentence.action {
        Action::Declare(variable) => Some(variable),
        _ => None,
    };
    let globals: Vec<usize> = program.main.iter().filter_map(declared).collect();
    let scope = |visible| Scope {
        program,
        visible,
        loops: 0,
        handlers: 0,
    };
    let functions_are_valid = program.functions.iter().all(|function| {
        let returns = |sentence: &Sentence| sentence.any(&|inner| inner.action == Action::Return);
        let mut before_the_end = function.body.iter().rev().skip(1);
        function.body.is_empty()
            || (function.result.is_none() || function.body.iter().any(returns))
                && before_the_end.all(|sentence| sentence.action != Action::Return)
                && scope([&globals[..], &function.parameters].concat()).block(&function.body)
    });
    functions_are_valid && scope(Vec::new()).block(&program.main)
}

struct Scope<'a> {
    program: &'a Program,
    visible: Vec<usize>,
    loops: usize,
    handlers: usize,
}

impl Scope<'_> {
    fn block(&mut self, block: &[Sentence]) -> bool {
        block.iter().all(|sentence| self.sentence(sentence))
    }

    fn sentence(&mut self, sentence: &Sentence) -> bool {
        let is_refused = |expression: &Expression| match expression.form {
            Form::Variable(variable) => !self.visible.contains(&variable),
            // A function with no body is not written at all.
            Form::Call(function) => {
                self.program.functions[function].body.is_empty()
                    || expression.has_overlapping_arguments()
            }
            _ => false,
        };
        if !sentence.has_a_place()
            || sentence
                .operands
                .iter()
                .any(|operand| operand.any(&is_refused))
        {
            return false;
        }
        match sentence.action {
            Action::Declare(variable)
            | Action::Range(variable)
            | Action::Stride {
                counter: variable, ..
            }
            | Action::Each(variable) => self.visible.push(variable),
            Action::Entries(variables) => self.visible.extend(variables),
            _ => {}
        }
        match sentence.action {
            Action::Break | Action::Continue => self.loops > 0,
            Action::PassOn => self.handlers > 0,
            action if action.is_loop() => {
                let body = &sentence.blocks[0];
                self.loops += 1;
                // A `Return` at a loop's own level would close the loop.
                let is_valid =
                    self.block(body) && body.iter().all(|inner| inner.action != Action::Return);
                self.loops -= 1;
                is_valid
            }
            action => sentence.blocks.iter().enumerate().all(|(index, block)| {
                let (before, handlers) = (self.visible.len(), self.handlers);
                self.handlers += usize::from(matches!(
                    (action, index),
                    (Action::OnError, _) | (Action::Try, 1)
                ));
                let is_valid = self.block(block);
                self.handlers = handlers;
                // What a `Try` declares outlasts it.
                if (action, index) != (Action::Try, 0) {
                    self.visible.truncate(before);
                }
                is_valid
            }),
        }
    }
}
