//! Sentences: which part of the lowering each one goes to, and `If`.

use super::body::{Body, Origin};
use super::builder::Label;
use super::{failures, regions};
use crate::check::tree::{Branch, Expression, Statement, StatementKind, VariableId};
use crate::ir::Terminator;

impl Body<'_, '_> {
    pub fn block(&mut self, block: &[Statement]) {
        let locals = &self.function.locals;
        let declares_temporary = |statement: &Statement| {
            matches!(statement.kind, StatementKind::Declare { variable: VariableId::Local(index), .. }
                if locals[index as usize].name.is_empty())
        };
        for sentence in block.chunk_by(|earlier, _| declares_temporary(earlier)) {
            // Each condition is a sentence of its own.
            if !matches!(
                sentence[0].kind,
                StatementKind::If { .. } | StatementKind::While { .. }
            ) {
                self.begin_sentence(|| sentence.iter().any(failures::sentence_can_fail));
            }
            for statement in sentence {
                if !self.code.is_reachable() {
                    return;
                }
                self.code.span = statement.span;
                self.statement(statement);
            }
        }
    }

    fn statement(&mut self, statement: &Statement) {
        use StatementKind::*;
        match &statement.kind {
            Declare { variable, value } => self.declare(*variable, value),
            Assign { place, value } => self.assign(place, value),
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
            OnError(handler) => self.on_error(handler),
            ParseFlags(flags) => self.parse_flags(statement, flags),
            SetState { name, value } => {
                let value = self.scalar(value);
                self.write_state(name, value);
            }
            SetField {
                block,
                field,
                value,
            } => {
                let block = self.expression(block);
                let value = self.scalar(value);
                self.code.store(
                    8,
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
        let mut pace = self.pace;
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
            let untaken = self.pace;
            if self.code.place(yes).is_some() {
                self.block(body);
                self.code.jump(&mut after, &[]);
            }
            pace = pace.or(std::mem::replace(&mut self.pace, untaken));
            self.code.place(no);
        }
        self.block(otherwise);
        self.pace = self.pace.or(pace);
        self.code.jump(&mut after, &[]);
        self.code.place(after);
    }

    /// Branches on a condition that is a sentence of its own.
    pub fn test(&mut self, condition: &Expression, yes: &mut Label, no: &mut Label) {
        self.begin_sentence(|| failures::expression_can_fail(condition));
        self.condition(condition, yes, no);
    }

    fn exit(&mut self, status: &Expression) {
        let status = self.scalar(status);
        // Inside a function, its callers still hold what they hold, so leaks cannot be told.
        if self.origin == Origin::Program(None) && self.unit.options.checked_heap {
            self.release_everything(None);
            self.support("check for leaks", &[]);
        }
        self.support("exit with", &[status]);
        self.code.terminate(Terminator::Unreachable);
    }
}
