//! Which functions leave the copying of their result to the caller.
//!
//! What is returned out of a collection or a field is a copy, but most callers only look at it. So a
//! function that returns nothing else with a name *lends* its result, and the caller copies it if it must.

use super::accesses::{self, Use};
use crate::check::paths::{is_nested, unwrapped};
use crate::check::tree::{
    Expression, ExpressionKind, Function, FunctionId, Program, StatementKind, Type, VariableId,
};
use crate::check::walk;

pub struct Results {
    loans: Vec<Option<Loan>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Loan {
    /// It may lie in a collection, which copies it before any change.
    Element,
    /// It may be a field, which could be changed in place.
    Field,
}

impl Results {
    pub fn new(program: &Program) -> Self {
        let mut loans: Vec<_> = program.functions.iter().map(loan_of).collect();
        for export in &program.exports {
            loans[export.function.0 as usize] = None;
        }
        Results { loans }
    }

    pub fn loan(&self, function: FunctionId) -> Option<Loan> {
        self.loans[function.0 as usize]
    }
}

fn loan_of(function: &Function) -> Option<Loan> {
    if !matches!(
        function.result,
        Type::List | Type::Map | Type::Value | Type::Thing(_)
    ) {
        return None;
    }
    let views = views(function);
    let (mut loan, mut may_have_name) = (None, false);
    walk::statements(&function.body, &mut |statement| {
        let StatementKind::Return(Some(value)) = &statement.kind else {
            return;
        };
        let value = unwrapped(value);
        match &value.kind {
            _ if !accesses::may_change_in_place(value.ty) => {}
            _ if is_nested(value) => loan = loan.max(Some(Loan::Element)),
            ExpressionKind::Read(place) if !place.fields.is_empty() => loan = Some(Loan::Field),
            ExpressionKind::Read(place) if is_view(&views, place.variable) => {
                loan = loan.max(Some(Loan::Element))
            }
            ExpressionKind::Thing(fields) if fields.iter().any(|it| is_shared_item(&it.1)) => {
                loan = loan.max(Some(Loan::Element))
            }
            ExpressionKind::List(_)
            | ExpressionKind::Map(_)
            | ExpressionKind::Thing(_)
            | ExpressionKind::Empty => {}
            _ => may_have_name = true,
        }
    });
    loan.filter(|_| !may_have_name)
}

fn is_shared_item(read: &Expression) -> bool {
    accesses::may_change_in_place(read.ty) && is_nested(read)
}

fn is_view(views: &[bool], variable: VariableId) -> bool {
    matches!(variable, VariableId::Local(index) if views[index as usize])
}

/// The locals that are given only what lies in a collection, and are only looked at or returned.
fn views(function: &Function) -> Vec<bool> {
    let mut views: Vec<_> = (0..function.locals.len())
        .map(|index| index >= function.parameters && !function.locals[index].is_changeable)
        .collect();
    let mut rule_out = |variable| {
        if let VariableId::Local(index) = variable {
            views[index as usize] = false;
        }
    };
    walk::statements(&function.body, &mut |statement| {
        let given: Option<(VariableId, &Expression)> = match &statement.kind {
            StatementKind::Declare { variable, value } => Some((*variable, value)),
            StatementKind::Assign { place, value } => Some((place.variable, value)),
            _ => None,
        };
        given
            .filter(|(_, value)| !is_nested(value))
            .into_iter()
            .for_each(|(variable, _)| rule_out(variable));
        accesses::each(statement, &mut |access| {
            if accesses::may_change_in_place(access.read.ty)
                && !matches!(access.used, Use::Looks | Use::Returns)
            {
                rule_out(access.place.variable);
            }
        });
    });
    views
}
