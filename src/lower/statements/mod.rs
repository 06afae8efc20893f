//! Sentences: which part of the lowering each one goes to, and `If`.

pub mod assignment;
pub mod flags;
pub mod flushing;
pub mod loops;
pub mod rows;

use crate::check::tree::{Branch, Expression, Statement, StatementKind, Variable, VariableId};
use crate::lower::analysis::handlers::Point;
use crate::lower::errors::flag;
use crate::lower::function::body::Body;
use crate::lower::function::labels::Label;
use crate::lower::memory::regions;

/// Groups each statement with the declarations of its temporaries, which come before it.
pub fn sentences<'tree>(
    block: &'tree [Statement],
    locals: &'tree [Variable],
) -> impl DoubleEndedIterator<Item = &'tree [Statement]> {
    block.chunk_by(|earlier, _| {
        matches!(earlier.kind, StatementKind::Declare { variable: VariableId::Local(index), .. }
            if locals[index as usize].name.is_empty())
    })
}

impl Body<'_, '_> {
    pub fn block(&mut self, block: &[Statement]) {
        for sentence in sentences(block, &self.function.locals) {
            let mut own = sentence.iter().filter(|it| !flag::has_conditions(it));
            self.code.span = sentence[sentence.len() - 1].span;
            if !matches!(sentence[0].kind, StatementKind::OnError(_)) {
                self.begin_sentence(Point::Sentence(&sentence[0]), || {
                    own.any(flag::sentence_can_fail)
                });
            }
            for statement in sentence {
                if !self.code.is_reachable() {
                    return;
                }
                self.code.span = statement.span;
                self.drop_dead(statement);
                self.statement(statement);
            }
        }
    }

    fn statement(&mut self, statement: &Statement) {
        use StatementKind::*;
        match &statement.kind {
            Declare { variable, value } => self.declare(statement, *variable, value),
            Assign { place, value } => self.assign(statement, place, value),
            Evaluate(expression) => {
                let result = self.expression(expression);
                self.discard(result);
            }
            Print { parts, newline } => self.print(parts, *newline),
            Fill {
                buffer,
                parts,
                append,
            } => self.fill(buffer, parts, *append),
            Append { item, list } => self.append(item, list),
            SetElement { index, list, item } => self.set_element(index, list, item),
            SetKey { map, key, item } => self.set_key(map, key, item),
            SetInThing {
                thing,
                fields,
                value,
            } => self.set_in_thing(thing, fields, value),
            SetByte {
                index,
                buffer,
                byte,
            } => self.set_byte(index, buffer, byte),
            If {
                branches,
                otherwise,
            } => self.lower_if(statement, branches, otherwise),
            While { condition, body } => self.lower_while(statement, condition, body),
            Repeat { count, body } => self.repeat(statement, count, body),
            Range {
                variable,
                from,
                to,
                body,
            } => self.range(statement, *variable, from, to, body),
            Each {
                variable,
                collection,
                body,
            } => self.each(statement, *variable, collection, body),
            Break => {
                if let Some(open) = self.loops.last_mut() {
                    self.code.jump(&mut open.exit, &[]);
                }
            }
            Continue => {
                if let Some(open) = self.loops.last_mut() {
                    self.code.jump(&mut open.next, &[]);
                }
            }
            Return(value) => self.lower_return(value.as_ref()),
            Exit(status) => self.exit(status),
            OnError(handler) => self.on_error(statement, handler),
            ParseFlags(flags) => self.parse_flags(statement, flags),
            SetState { state, value } => {
                let value = self.scalar(value);
                self.write_state(state, value);
            }
            SetField {
                block,
                field,
                value,
            } => {
                let block = self.expression(block);
                let value = self.scalar(value);
                self.code.store(
                    field.width,
                    regions::of_field(*field),
                    block.word(),
                    field.offset,
                    value,
                );
                self.discard(block);
            }
        }
    }

    fn lower_if(&mut self, statement: &Statement, branches: &[Branch], otherwise: &[Statement]) {
        let slots = self.changing_slots(std::slice::from_ref(statement), &[]);
        let mut after = Label::new(&slots);
        let mut flushing = self.flushing;
        for Branch {
            span,
            condition,
            body,
        } in branches
        {
            if !self.code.is_reachable() {
                break;
            }
            self.code.span = *span;
            // The next condition must see again whatever this branch changes.
            let (mut yes, mut no) = (self.label(), Label::new(&self.changing_slots(body, &[])));
            self.test(condition, &mut yes, &mut no);
            let untaken = self.flushing;
            if self.code.place(yes).is_some() {
                self.block(body);
                self.code.jump(&mut after, &[]);
            }
            flushing = flushing.or(std::mem::replace(&mut self.flushing, untaken));
            self.code.place(no);
        }
        self.block(otherwise);
        self.flushing = self.flushing.or(flushing);
        self.code.jump(&mut after, &[]);
        self.code.place(after);
    }

    /// Branches on a condition that is a sentence of its own.
    pub fn test(&mut self, condition: &Expression, yes: &mut Label, no: &mut Label) {
        self.begin_sentence(Point::Condition(condition), || {
            flag::expression_can_fail(condition)
        });
        self.condition(condition, yes, no);
    }
}
