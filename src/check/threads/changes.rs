//! Where each variable is changed: set, or changed in place under any of its names.
//!
//! A list, map or buffer gets another name by being assigned, passed or returned. This follows all of
//! those, whatever their order, so it may find a change that no run could make.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::check::tree::{
    Expression, ExpressionKind, FunctionId, Program, Statement, StatementKind, Type, VariableId,
};
use crate::check::walk;
use crate::source::Span;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Holder {
    Global(u32),
    /// Of the top level, if there is no function.
    Local(Option<FunctionId>, u32),
    Result(FunctionId),
}

#[derive(Clone, Copy)]
pub struct Change {
    pub span: Span,
    /// The last top-level statement during which it can happen.
    pub latest: usize,
    pub is_declaration: bool,
}

#[derive(Default)]
pub struct Changes {
    /// To whom each holder may give what it holds.
    gives: FxHashMap<Holder, Vec<Holder>>,
    sets: FxHashMap<Holder, Change>,
    in_place: FxHashMap<Holder, Change>,
    function: Option<FunctionId>,
    latest: usize,
}

impl Changes {
    /// `latest` has, for each function that can run, the last top-level statement that reaches it.
    pub fn new(program: &Program, latest: &[Option<usize>]) -> Self {
        let mut changes = Changes::default();
        for (index, statement) in program.main.body.iter().enumerate() {
            changes.latest = index;
            walk::statements(std::slice::from_ref(statement), &mut |it| {
                changes.statement(it)
            });
        }
        for (index, (function, latest)) in (0..).zip(program.functions.iter().zip(latest)) {
            if let &Some(latest) = latest {
                (changes.function, changes.latest) = (Some(FunctionId(index)), latest);
                walk::statements(&function.body, &mut |it| changes.statement(it));
            }
        }
        // Another module may do anything with what it is given.
        let everything = |span| Change {
            span,
            latest: usize::MAX,
            is_declaration: false,
        };
        for export in &program.exports {
            (changes.in_place).insert(Holder::Result(export.function), everything(export.span));
        }
        for import in &program.imports {
            let function = &program.functions[import.function.0 as usize];
            for index in 0..function.parameters as u32 {
                let parameter = Holder::Local(Some(import.function), index);
                changes
                    .in_place
                    .insert(parameter, everything(function.span));
            }
        }
        changes
    }

    /// A change to the variable, or to what it holds, from this top-level statement on.
    pub fn since(&self, variable: Holder, start: usize) -> Option<Change> {
        let is_late = |change: &&Change| change.latest >= start;
        let mut names = self.names_from(variable);
        if matches!(variable, Holder::Global(_)) {
            let others = self
                .gives
                .keys()
                .filter(|it| matches!(it, Holder::Global(_)));
            let theirs = others.map(|&it| self.names_from(it));
            theirs
                .filter(|it| it.contains(&variable))
                .for_each(|it| names.extend(it));
        }
        let in_place = names.iter().filter_map(|it| self.in_place.get(it));
        let all = self.sets.get(&variable).into_iter().chain(in_place);
        all.filter(is_late).min_by_key(|it| it.span.start).copied()
    }

    fn names_from(&self, first: Holder) -> FxHashSet<Holder> {
        let (mut found, mut pending) = (FxHashSet::default(), vec![first]);
        while let Some(holder) = pending.pop() {
            if found.insert(holder) {
                pending.extend(self.gives.get(&holder).into_iter().flatten());
            }
        }
        found
    }

    fn holder(&self, variable: VariableId) -> Holder {
        match variable {
            VariableId::Global(index) => Holder::Global(index),
            VariableId::Local(index) => Holder::Local(self.function, index),
        }
    }

    fn statement(&mut self, statement: &Statement) {
        use StatementKind::*;
        walk::own_targets(statement, &mut |variable| {
            let (holder, is_declaration) = (
                self.holder(variable),
                matches!(statement.kind, Declare { .. }),
            );
            note(
                &mut self.sets,
                holder,
                statement.span,
                self.latest,
                is_declaration,
            );
        });
        match &statement.kind {
            // A buffer that is declared is a copy.
            Declare { variable, value } if value.ty != Type::Buffer => {
                self.give(value, self.holder(*variable), false)
            }
            Assign { place, value } if place.fields.is_empty() => {
                self.give(value, self.holder(place.variable), false)
            }
            Return(Some(value)) if let Some(function) = self.function => {
                self.give(value, Holder::Result(function), false)
            }
            Fill { buffer: target, .. }
            | SetByte { buffer: target, .. }
            | Append { list: target, .. }
            | SetElement { list: target, .. }
            | SetKey { map: target, .. }
            | SetInThing { thing: target, .. } => self.change(target, statement.span),
            _ => {}
        }
        walk::expressions_of(statement, &mut |expression| match &expression.kind {
            ExpressionKind::Lend(lent) => self.change(lent, statement.span),
            ExpressionKind::Call {
                function,
                arguments,
            } => {
                for (index, argument) in (0..).zip(arguments) {
                    self.give(argument, Holder::Local(Some(*function), index), true);
                }
            }
            ExpressionKind::Routine { routine, arguments } => {
                for index in routine.contract.changes.iter() {
                    self.change(&arguments[index], statement.span);
                }
            }
            _ => {}
        });
    }

    /// Visits the holders whose very list, map or buffer this may be. A field is copied unless it is passed.
    fn holders(&self, value: &Expression, with_fields: bool, visit: &mut impl FnMut(Holder)) {
        if !matches!(
            value.ty,
            Type::List | Type::Map | Type::Buffer | Type::Value
        ) {
            return;
        }
        match &value.kind {
            ExpressionKind::Read(place) if with_fields || place.fields.is_empty() => {
                visit(self.holder(place.variable))
            }
            ExpressionKind::Call { function, .. } => visit(Holder::Result(*function)),
            ExpressionKind::Routine { routine, arguments } => {
                for index in routine.contract.keeps.iter() {
                    self.holders(&arguments[index], true, visit);
                }
            }
            ExpressionKind::Convert(_)
            | ExpressionKind::Lend(_)
            | ExpressionKind::Choose { .. }
            | ExpressionKind::OrElse { .. } => {
                walk::children(value, &mut |child| self.holders(child, with_fields, visit))
            }
            _ => {}
        }
    }

    fn give(&mut self, value: &Expression, receiver: Holder, with_fields: bool) {
        let mut givers = Vec::new();
        self.holders(value, with_fields, &mut |it| givers.push(it));
        for giver in givers {
            self.gives.entry(giver).or_default().push(receiver);
        }
    }

    fn change(&mut self, target: &Expression, span: Span) {
        let mut changed = Vec::new();
        match &target.kind {
            ExpressionKind::Element { list: owner, .. }
            | ExpressionKind::Key { map: owner, .. }
            | ExpressionKind::Field { thing: owner, .. }
            | ExpressionKind::Last(owner)
            | ExpressionKind::Convert(owner) => return self.change(owner, span),
            ExpressionKind::Read(place) => changed.push(self.holder(place.variable)),
            _ => self.holders(target, true, &mut |it| changed.push(it)),
        }
        for holder in changed {
            note(&mut self.in_place, holder, span, self.latest, false);
        }
    }
}

/// Keeps the change that can happen last.
fn note(
    changes: &mut FxHashMap<Holder, Change>,
    holder: Holder,
    span: Span,
    latest: usize,
    is_declaration: bool,
) {
    if changes
        .get(&holder)
        .is_none_or(|known| known.latest < latest)
    {
        changes.insert(
            holder,
            Change {
                span,
                latest,
                is_declaration,
            },
        );
    }
}
