//! Finds the sentences that change a variable while it holds a copy.

use super::Frame;
use super::aliases::Callees;
use crate::abi::Routine;
use crate::check::paths::{Path, lent};
use crate::check::tree::{
    Expression, ExpressionKind, Place, Statement, StatementKind, Type, Variable, VariableId,
};
use crate::check::walk;
use crate::source::Span;

/// How a variable came to hold a copy.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    Parameter,
    Loop(&'a Expression),
    Read(Span),
}

pub struct Change<'a> {
    pub statement: &'a Statement,
    /// An index into the frame's variables.
    pub variable: usize,
    /// The outermost field, if only that changes.
    pub field: Option<u32>,
    pub source: Source<'a>,
    /// Whether the sentence does nothing with the old value but make the new one from it.
    pub only_updates: bool,
}

pub fn to_copies<'a>(frame: Frame<'a>, callees: &mut Callees) -> Vec<Change<'a>> {
    let source = |(index, variable): (usize, &Variable)| {
        let is_copied = matches!(variable.ty, Type::Thing(_)) && !variable.is_changeable;
        (index < frame.function.parameters && is_copied).then_some(Source::Parameter)
    };
    let sources = frame.variables().iter().enumerate().map(source).collect();
    let mut search = Search {
        frame,
        sources,
        changes: Vec::new(),
    };
    search.block(&frame.function.body, callees);
    search.changes
}

/// A walk in the order of the source.
struct Search<'a> {
    frame: Frame<'a>,
    /// For each variable, the copy that it was last given.
    sources: Vec<Option<Source<'a>>>,
    changes: Vec<Change<'a>>,
}

impl<'a> Search<'a> {
    fn block(&mut self, block: &'a [Statement], callees: &mut Callees) {
        for statement in block {
            match &statement.kind {
                StatementKind::Declare { variable, value } => self.define(*variable, copied(value)),
                StatementKind::Assign { place, value } if place.fields.is_empty() => {
                    self.assignment(statement, place, value)
                }
                StatementKind::Each {
                    variable,
                    collection,
                    body,
                } => {
                    self.define(*variable, Some(Source::Loop(collection)));
                    self.block(body, callees);
                    self.define(*variable, None);
                }
                StatementKind::Range { variable, body, .. } => {
                    self.define(*variable, None);
                    self.block(body, callees);
                }
                StatementKind::Evaluate(Expression {
                    kind:
                        ExpressionKind::Call {
                            function,
                            arguments,
                        },
                    ..
                }) => {
                    for (index, argument) in arguments.iter().enumerate() {
                        // A copy that was made on purpose may be lent for what else the call does.
                        if let Some(place) = lent(argument).and_then(Path::of).map(|it| it.holder())
                            && let Some(Source::Parameter | Source::Loop(_)) = self.source(&place)
                        {
                            let readers = arguments.iter().filter(|it| reads(it, place.variable));
                            self.record(statement, &place, readers.count() == 1);
                            break;
                        }
                        if let ExpressionKind::Read(place) = &argument.unconverted().kind
                            && self.source(place).is_some()
                            && callees.only_changes(*function, index)
                        {
                            let readers = arguments.iter().filter(|it| reads(it, place.variable));
                            self.record(statement, place, readers.count() == 1);
                            break;
                        }
                    }
                }
                _ => match changed_place(statement) {
                    Some(place) if self.source(place).is_some() => {
                        self.record(statement, place, !calls(statement))
                    }
                    Some(_) => {}
                    None => walk::blocks(statement, &mut |inner| self.block(inner, callees)),
                },
            }
        }
    }

    /// A whole new value is a change if it updates the old one, or replaces one that was handed over.
    fn assignment(&mut self, statement: &'a Statement, place: &Place, value: &'a Expression) {
        let is_change = match self.source(place) {
            // A bare cast of the variable may be there only to see whether it fails.
            Some(_) if matches!(&value.unconverted().kind, ExpressionKind::Read(read) if read == place) =>
            {
                return;
            }
            Some(Source::Parameter | Source::Loop(_)) => true,
            Some(Source::Read(_)) => reads(value, place.variable),
            None => false,
        };
        match is_change {
            true => self.record(statement, place, !calls(statement)),
            false => self.define(place.variable, copied(value)),
        }
    }

    fn define(&mut self, variable: VariableId, source: Option<Source<'a>>) {
        if let Some(index) = self.frame.index(variable)
            && !self.frame.variables()[index].is_changeable
        {
            self.sources[index] = source;
        }
    }

    fn source(&self, place: &Place) -> Option<Source<'a>> {
        self.sources[self.frame.index(place.variable)?]
    }

    fn record(&mut self, statement: &'a Statement, place: &Place, only_updates: bool) {
        let (Some(variable), Some(source)) = (self.frame.index(place.variable), self.source(place))
        else {
            return;
        };
        let name = &self.frame.variables()[variable].name;
        if !name.is_empty() && !name.starts_with('_') {
            let field = place.fields.first().copied();
            self.changes.push(Change {
                statement,
                variable,
                field,
                source,
                only_updates,
            });
        }
    }
}

/// What a variable that is given this value is a copy of.
fn copied(value: &Expression) -> Option<Source<'_>> {
    let read = value.unconverted();
    let is_copy = match &read.kind {
        ExpressionKind::Read(place) => {
            !place.fields.is_empty() || matches!(value.ty, Type::Thing(_) | Type::Buffer)
        }
        ExpressionKind::Field { .. } => true,
        _ => read.is_lookup(),
    };
    is_copy.then_some(Source::Read(read.span))
}

/// The variable or field that a sentence changes a part of.
pub fn changed_place(statement: &Statement) -> Option<&Place> {
    let mut target = match &statement.kind {
        StatementKind::Assign { place, .. } => return (!place.fields.is_empty()).then_some(place),
        StatementKind::Fill { buffer: target, .. }
        | StatementKind::SetByte { buffer: target, .. }
        | StatementKind::Append { list: target, .. }
        | StatementKind::SetElement { list: target, .. }
        | StatementKind::SetKey { map: target, .. }
        | StatementKind::SetInThing { thing: target, .. } => target,
        StatementKind::Evaluate(Expression {
            kind: ExpressionKind::Routine { routine, arguments },
            ..
        }) => &arguments[changed_argument(routine)?],
        _ => return None,
    };
    loop {
        target = match &target.kind {
            ExpressionKind::Read(place) => return Some(place),
            ExpressionKind::Element { list: owner, .. }
            | ExpressionKind::Key { map: owner, .. }
            | ExpressionKind::Field { thing: owner, .. }
            | ExpressionKind::Last(owner)
            | ExpressionKind::Convert(owner) => owner,
            _ => return None,
        };
    }
}

fn reads(expression: &Expression, variable: VariableId) -> bool {
    walk::holds(
        expression,
        |it| matches!(&it.kind, ExpressionKind::Read(place) if place.variable == variable),
    )
}

/// Whether a sentence calls one of the program's functions.
pub fn calls(statement: &Statement) -> bool {
    let mut found = false;
    walk::operands(statement, &mut |operand| {
        found |= walk::holds(operand, |it| matches!(it.kind, ExpressionKind::Call { .. }));
    });
    found
}

/// The argument that a routine is called only in order to change. One that takes a file does more.
fn changed_argument(routine: &'static Routine) -> Option<usize> {
    let mut changed = routine.contract.changes.iter();
    let only = changed.next().filter(|_| changed.next().is_none());
    only.filter(|_| !routine.parameters.contains(&Type::File))
}
