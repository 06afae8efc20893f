//! Sentences: which part of the lowering each one goes to, and `If`.

pub mod assignment;
pub mod flags;
pub mod flushing;
pub mod loops;
pub mod rows;

use crate::check::tree::{
    Branch, Expression, ExpressionKind, Statement, StatementKind, Variable, VariableId,
};
use crate::check::walk;
use crate::lower::analysis::failures::writes_whole_file;
use crate::lower::analysis::handlers::Point;
use crate::lower::errors::flag;
use crate::lower::function::body::Body;
use crate::lower::function::labels::Label;
use crate::lower::memory::regions;
use loops::Stride;

/// Groups each statement with the declarations of its temporaries, which come before it, and with any
/// others that its sentence makes from them.
pub fn sentences<'tree>(
    block: &'tree [Statement],
    locals: &'tree [Variable],
) -> impl DoubleEndedIterator<Item = &'tree [Statement]> {
    let is_temporary = |variable| matches!(variable, VariableId::Local(index) if locals[index as usize].name.is_empty());
    let takes_from_temporary = move |statement: &Statement| {
        let mut found = false;
        walk::expressions_of(
            statement,
            &mut |it| {
                found |=
                    matches!(&it.kind, ExpressionKind::Read(place) if is_temporary(place.variable))
            },
        );
        found
    };
    block.chunk_by(move |earlier, later| {
        let declares = |it: &Statement| matches!(it.kind, StatementKind::Declare { variable, .. } if is_temporary(variable));
        declares(earlier) || earlier.span == later.span && (declares(later) || takes_from_temporary(later))
    })
}

impl Body<'_, '_> {
    pub fn block(&mut self, block: &[Statement]) {
        let summary = self.unit.summary;
        let mut sentences = sentences(block, &self.function.locals).peekable();
        while let Some(sentence) = sentences.next() {
            let last = &sentence[sentence.len() - 1];
            let mut own = sentence.iter().filter(|it| !flag::has_conditions(it));
            self.code.span = last.span;
            self.halts_at_any_failure = !self.tries.is_empty() && summary.failures.may_halt(last);
            self.halts_at_reported_failure = writes_whole_file(last);
            if !flag::is_handler(sentence) {
                self.begin_sentence(Point::Sentence(&sentence[0]), || {
                    own.any(|it| flag::sentence_can_fail(it, summary))
                });
            }
            for statement in sentence {
                if !self.code.is_reachable() {
                    return;
                }
                self.code.span = statement.span;
                if sentence.len() > 1 && flag::has_conditions(statement) {
                    // Its condition would lower the flag that a temporary has raised.
                    self.stop_if_failed(None);
                }
                self.drop_dead(statement);
                self.with_loans_of(statement, |body| body.statement(statement));
            }
            self.halts_at_reported_failure = false;
            self.end_sentence(last, sentences.peek().copied());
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
            Print { parts, newline }
                if self.unit.summary.failures.may_halt(statement) || self.prints_whole(parts) =>
            {
                self.print_unless_halted(parts, *newline)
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
                step,
                counts_down,
                body,
            } => {
                let [from, to] = [from, to].map(|bound| self.scalar(bound));
                let step = step.as_ref().map(|step| self.scalar(step));
                let stride = Stride {
                    step,
                    counts_down: *counts_down,
                };
                self.range(statement, *variable, [from, to], stride, body)
            }
            Each {
                variable,
                collection,
                body,
            } => self.each(statement, *variable, collection, body),
            Break => {
                self.end_round(self.loops.len().saturating_sub(1));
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
            Try(body) => self.lower_try(body),
            Fail(reason) => self.lower_fail(reason),
            PassOn(caught) => self.pass_on(caught),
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
        let summary = self.unit.summary;
        self.begin_sentence(Point::Condition(condition), || {
            flag::condition_can_fail(condition, summary)
        });
        self.halts_at_any_failure = !self.tries.is_empty();
        if !self.halts_at_any_failure || !self.may_raise(condition) {
            return self.condition(condition, yes, no);
        }
        let truth = self.perhaps(|body| body.scalar(condition));
        self.stop_if_failed(None);
        self.code.branch(truth, yes, no);
    }
}
