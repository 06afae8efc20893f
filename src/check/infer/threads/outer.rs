//! How the body of a parallel loop reaches outside itself: the variables that it names, and the ways out.

use std::rc::Rc;

use crate::check::infer::Checker;
use crate::check::symbols::BindingId;
use crate::check::tree::{Type, VariableId};
use crate::diagnostic::Diagnostic;
use crate::syntax::ast::{self, Name, Sequence};
use crate::syntax::visit;

/// The outer variables that a body names.
#[derive(Default)]
pub struct Outer {
    pub read: Vec<(Name, BindingId)>,
    pub appended_to: Vec<(Name, BindingId)>,
}

impl Checker<'_> {
    /// A function reads a top-level variable where it lies, so there one is captured only to be appended to.
    pub(super) fn outer_variables(&mut self, source: &ast::ForEach) -> Outer {
        let mut own = vec![source.variable.text.clone()];
        let (mut named, mut destinations) = (Vec::new(), Vec::new());
        visit::statements(&source.body, &mut |statement| {
            declared_by(statement, &mut own);
            visit::operands(statement, &mut |operand| names_in(operand, &mut named));
            if let ast::StatementKind::Append { destination, .. } = &statement.kind
                && let ast::ExpressionKind::Name(name) = &destination.kind
            {
                destinations.push(name);
            }
        });
        let mut outer = Outer::default();
        for (index, name) in destinations.iter().copied().chain(named).enumerate() {
            let Some(id) = self
                .resolver
                .visible(name)
                .filter(|_| !own.contains(&name.text))
            else {
                continue;
            };
            own.push(name.text.clone());
            let binding = self.binding(id);
            let is_local = matches!(binding.variable, VariableId::Local(_));
            if index < destinations.len() && binding.slot.ty == Type::List {
                self.usage(id).writes += 1;
                outer.appended_to.push((name.clone(), id));
            } else if is_local
                || self.resolver.current_function().is_none()
                    && !self.resolver.is_another_modules(name)
            {
                outer.read.push((name.clone(), id));
            }
        }
        outer
    }

    pub(super) fn refuse_ways_out(&mut self, body: &[ast::Statement]) {
        let mut inner_loops: Vec<&ast::Statement> = Vec::new();
        visit::statements(body, &mut |statement| {
            use ast::StatementKind::{Break, ForEach, Repeat, Return, While};
            let is_inner = inner_loops.iter().any(|&it| std::ptr::eq(it, statement));
            let word = match &statement.kind {
                While { body, .. } | Repeat { body, .. } => {
                    return visit::statements(body, &mut |it| inner_loops.push(it));
                }
                ForEach(each) => {
                    return visit::statements(&each.body, &mut |it| inner_loops.push(it));
                }
                Break if !is_inner => "Break",
                Return { .. } => "Return",
                _ => return,
            };
            let message =
                format!("`{word}` cannot leave a parallel loop, whose later rounds may have run");
            let help = "`Continue` ends one round, and `Fail with \"why\"` ends the loop";
            self.report(Diagnostic::error(statement.span, message).help(help));
        });
    }
}

fn declared_by(statement: &ast::Statement, names: &mut Vec<Rc<str>>) {
    match &statement.kind {
        ast::StatementKind::Declare(declaration) => names.push(declaration.name.text.clone()),
        ast::StatementKind::ForEach(each) => {
            names.push(each.variable.text.clone());
            if let Sequence::Entries { value, .. } = &each.sequence {
                names.push(value.text.clone());
            }
        }
        ast::StatementKind::Phrase(phrase) => {
            let filled = phrase.arguments.iter().filter_map(|it| match it {
                ast::Argument::Declared(name) => Some(name),
                ast::Argument::Value { .. } => None,
            });
            names.extend(filled.chain(&phrase.result).map(|it| it.text.clone()));
        }
        _ => {}
    }
}

/// Every name that could be a variable's: one that holds a function is called, and one that holds a key
/// follows `'s`.
fn names_in<'a>(expression: &'a ast::Expression, names: &mut Vec<&'a Name>) {
    match &expression.kind {
        ast::ExpressionKind::Name(name) => names.push(name),
        ast::ExpressionKind::Call(call) => names.push(&call.name),
        ast::ExpressionKind::Possessive(possessive) => names.push(&possessive.member),
        _ => {}
    }
    visit::children(expression, &mut |child| names_in(child, names));
}
