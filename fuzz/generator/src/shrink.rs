//! Makes programs smaller: greedily, one edit at a time, until no edit is accepted.

use crate::program::{Action, Block, Expression, Form, Program, Sentence, Serial};

/// Takes a sentence out, keeping any name that it declares and any type that it returns.
pub fn neutralise(program: &mut Program, culprit: Serial) {
    edit_sentence(
        program,
        culprit,
        &mut |mut sentence| match sentence.action {
            Action::Declare(_) => {
                sentence.operands.clear();
                vec![sentence]
            }
            Action::Return => {
                let simplest = sentence
                    .operands
                    .first()
                    .and_then(|value| Expression::simplest(&value.ty));
                let with_value = |value| Sentence {
                    operands: vec![value],
                    ..sentence
                };
                simplest.map(with_value).into_iter().collect()
            }
            _ => Vec::new(),
        },
    );
}

pub fn minimise(mut program: Program, mut accept: impl FnMut(&Program) -> bool) {
    loop {
        let mut has_shrunk = false;
        let mut attempt = |program: &mut Program, edit: &dyn Fn(&mut Program)| {
            let mut candidate = program.clone();
            edit(&mut candidate);
            let is_accepted = accept(&candidate);
            if is_accepted {
                (*program, has_shrunk) = (candidate, true);
            }
            is_accepted
        };
        for index in 0..program.functions.len() {
            if !program.functions[index].body.is_empty() {
                attempt(&mut program, &|program| {
                    program.functions[index].body.clear()
                });
            }
        }
        for index in 0..program.things.len() {
            if program.things[index]
                .iter()
                .any(|field| field.default.is_some())
            {
                attempt(&mut program, &|program| {
                    program.things[index]
                        .iter_mut()
                        .for_each(|field| field.default = None)
                });
            }
        }
        for serial in serials(&program) {
            while let Some(sentence) = find(&mut program, serial) {
                let replace = |smaller: &Block| {
                    attempt(&mut program, &|program| {
                        edit_sentence(program, serial, &mut |_| smaller.clone())
                    })
                };
                if !smaller_sentences(&sentence).iter().any(replace) {
                    break;
                }
            }
        }
        if !has_shrunk {
            return;
        }
    }
}

/// From the last to the first, so that uses go before their declarations, and outer before inner.
fn serials(program: &Program) -> Vec<Serial> {
    fn collect(block: &Block, found: &mut Vec<Serial>) {
        for sentence in block.iter().rev() {
            found.push(sentence.serial);
            sentence
                .blocks
                .iter()
                .for_each(|inner| collect(inner, found));
        }
    }
    let mut found = Vec::new();
    collect(&program.main, &mut found);
    program
        .functions
        .iter()
        .rev()
        .for_each(|function| collect(&function.body, &mut found));
    found
}

fn find(program: &mut Program, serial: Serial) -> Option<Sentence> {
    let mut found = None;
    edit_sentence(program, serial, &mut |sentence| {
        found = Some(sentence.clone());
        vec![sentence]
    });
    found
}

fn edit_sentence(program: &mut Program, serial: Serial, edit: &mut dyn FnMut(Sentence) -> Block) {
    let bodies = program
        .functions
        .iter_mut()
        .map(|function| &mut function.body);
    let mut blocks: Vec<&mut Block> = bodies.chain([&mut program.main]).collect();
    while let Some(block) = blocks.pop() {
        if let Some(index) = block.iter().position(|sentence| sentence.serial == serial) {
            let replacement = edit(block.remove(index));
            block.splice(index..index, replacement);
            return;
        }
        blocks.extend(block.iter_mut().flat_map(|sentence| &mut sentence.blocks));
    }
}

/// What could stand in a sentence's place, the smallest first.
fn smaller_sentences(sentence: &Sentence) -> Vec<Block> {
    let mut smaller = vec![Vec::new()];
    smaller.extend(sentence.blocks.iter().cloned());
    let mut vary = |edit: &dyn Fn(&mut Sentence)| {
        let mut copy = sentence.clone();
        edit(&mut copy);
        smaller.push(vec![copy]);
    };
    if sentence.action == Action::If && sentence.blocks.len() > 1 {
        for branch in 0..sentence.blocks.len() {
            if branch > 0 || sentence.operands.len() > 1 {
                vary(&|copy| {
                    copy.blocks.remove(branch);
                    copy.operands
                        .drain(branch..copy.operands.len().min(branch + 1));
                });
            }
        }
    }
    for (index, operand) in sentence.operands.iter().enumerate() {
        for simpler in smaller_expressions(operand) {
            vary(&|copy| copy.operands[index] = simpler.clone());
        }
    }
    smaller
}

fn smaller_expressions(expression: &Expression) -> Vec<Expression> {
    let mut smaller = Vec::new();
    let operands = &expression.operands;
    if expression.form == Form::Lend {
        return smaller;
    }
    if !matches!(expression.form, Form::Hole(_)) {
        smaller
            .extend(Expression::simplest(&expression.ty).filter(|simplest| simplest != expression));
        let can_stand_in = |operand: &&Expression| {
            operand.ty == expression.ty
                && !matches!(operand.form, Form::Hole(_) | Form::Lend)
                && expression.form != Form::Cast { written: false }
        };
        smaller.extend(operands.iter().filter(can_stand_in).cloned());
    }
    let mut vary = |edit: &dyn Fn(&mut Vec<Expression>)| {
        let mut copy = expression.clone();
        edit(&mut copy.operands);
        smaller.push(copy);
    };
    let entry_length = match expression.form {
        Form::List | Form::Format => Some(1),
        Form::Map => Some(2),
        _ => None,
    };
    if let Some(length) = entry_length {
        for start in (0..operands.len()).step_by(length) {
            vary(&|operands| drop(operands.drain(start..start + length)));
        }
    }
    for (index, operand) in operands.iter().enumerate() {
        for simpler in smaller_expressions(operand) {
            vary(&|operands| operands[index] = simpler.clone());
        }
    }
    smaller
}
