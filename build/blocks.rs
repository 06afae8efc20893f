//! Holds each use of a block's field to the block's layout.
//!
//! A text, buffer, list, map, file or timer has its type's layout. A bare address has one only in a
//! variable that is declared as a block, as in `a 'list block' called header`. Any number may be put in
//! such a variable, but no block of another kind.

use std::collections::HashMap;

use crate::abi::{Field, Intrinsic, Layout};
use crate::check::tree::{
    Expression, ExpressionKind, Function, Statement, StatementKind, VariableId,
};
use crate::check::walk;
use crate::definitions::RoutineSource;
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::{ast, visit};

pub fn check(sources: &[RoutineSource], trees: &[Function]) -> Vec<Diagnostic> {
    let locals = |(source, tree): (&RoutineSource, _)| local_layouts(&source.source, tree);
    let layouts: Vec<_> = sources.iter().zip(trees).map(locals).collect();
    let mut errors = Vec::new();
    for (tree, locals) in trees.iter().zip(&layouts) {
        walk::statements(&tree.body, &mut |statement| {
            let mut checker = Checker {
                routines: &layouts,
                locals,
                span: statement.span,
                errors: &mut errors,
            };
            checker.statement(statement);
        });
    }
    errors
}

/// The layout that each local is declared with.
fn local_layouts(source: &ast::Function, tree: &Function) -> Vec<Option<Layout>> {
    let mut declared = HashMap::new();
    let mut declare = |name: &ast::Name, ty: &ast::Type| {
        if let ast::TypeKind::Named(noun) = &ty.kind {
            declared.insert(name.span, Layout::named(noun));
        }
    };
    for parameter in &source.parameters {
        parameter
            .ty
            .iter()
            .for_each(|ty| declare(&parameter.name, ty));
    }
    visit::statements(&source.body, &mut |statement| {
        if let ast::StatementKind::Declare(declaration) = &statement.kind {
            declare(&declaration.name, &declaration.ty);
        }
    });
    let locals = tree.locals.iter();
    locals
        .map(|local| declared.get(&local.span).copied().flatten())
        .collect()
}

struct Checker<'a> {
    /// The layouts of each routine's locals.
    routines: &'a [Vec<Option<Layout>>],
    locals: &'a [Option<Layout>],
    span: Span,
    errors: &'a mut Vec<Diagnostic>,
}

impl Checker<'_> {
    fn statement(&mut self, statement: &Statement) {
        match &statement.kind {
            StatementKind::SetField { block, field, .. } => self.require_field(block, *field),
            StatementKind::Declare { variable, value } => {
                self.require(self.local(*variable), value)
            }
            StatementKind::Assign { place, value } => {
                self.require(self.local(place.variable), value)
            }
            _ => {}
        }
        walk::operands(statement, &mut |operand| {
            walk::subtree(operand, &mut |inner| self.expression(inner));
        });
    }

    fn expression(&mut self, expression: &Expression) {
        match &expression.kind {
            ExpressionKind::BlockField { block, field } => self.require_field(block, *field),
            ExpressionKind::Routine { routine, arguments } => {
                for (&wanted, argument) in self.routines[routine.id].iter().zip(arguments) {
                    self.require(wanted, argument);
                }
            }
            ExpressionKind::Intrinsic {
                intrinsic: Intrinsic::Borrow(ty) | Intrinsic::Adopt(ty),
                arguments,
            } => self.require(Layout::of(*ty), &arguments[0]),
            _ => {}
        }
    }

    fn local(&self, variable: VariableId) -> Option<Layout> {
        match variable {
            VariableId::Local(index) => self.locals[index as usize],
            VariableId::Global(_) => None,
        }
    }

    fn layout(&self, block: &Expression) -> Option<Layout> {
        Layout::of(block.ty).or_else(|| match &block.kind {
            ExpressionKind::Read(place) => self.local(place.variable),
            ExpressionKind::Intrinsic {
                intrinsic: Intrinsic::Address | Intrinsic::KeptAddress,
                arguments,
            } => self.layout(&arguments[0]),
            _ => None,
        })
    }

    fn require_field(&mut self, block: &Expression, field: Field) {
        let message = match self.layout(block) {
            Some(layout) if layout.fields().contains(&field) => return,
            Some(layout) => format!("a {} has no `{}`", layout.name(), field.name),
            None => format!(
                "a bare number has no `{}`; declare it as a block",
                field.name
            ),
        };
        self.errors.push(Diagnostic::error(self.span, message));
    }

    fn require(&mut self, wanted: Option<Layout>, given: &Expression) {
        if let (Some(wanted), Some(given)) = (wanted, self.layout(given))
            && !wanted.admits(given)
        {
            let message = format!(
                "a {} is given where a {} is wanted",
                given.name(),
                wanted.name()
            );
            self.errors.push(Diagnostic::error(self.span, message));
        }
    }
}
