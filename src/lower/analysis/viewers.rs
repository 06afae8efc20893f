//! The lasting variables of an entry of `vox repl` that may share what they hold until the entry ends.
//!
//! A later entry can change any lasting variable, so each needs its own copy of what it takes from a
//! collection. A *viewer* is given only such elements, and only looks at them. It can make its one copy
//! as the entry ends, so that a loop which sets it costs no more than in a program.

use rustc_hash::FxHashSet;

use super::accesses::{self, Use, may_change_in_place};
use crate::check::paths::{is_nested, lent};
use crate::check::tree::{Program, Statement, StatementKind, VariableId};
use crate::check::walk;

pub fn find(program: &Program) -> FxHashSet<VariableId> {
    let (mut viewers, mut others) = (FxHashSet::default(), FxHashSet::default());
    if program.entry.is_none() {
        return viewers;
    }
    walk::statements(&program.main.body, &mut |statement| {
        walk::targets(statement, &mut |variable| {
            match takes_element(statement, variable) {
                true => viewers.insert(variable),
                false => others.insert(variable),
            };
        });
        accesses::each(statement, &mut |access| {
            let is_look = access.used == Use::Looks || !may_change_in_place(access.read.ty);
            others.extend((!is_look).then_some(access.place.variable));
        });
    });
    for function in &program.functions {
        walk::statements(&function.body, &mut |statement| {
            walk::targets(statement, &mut |variable| others.extend([variable]));
            accesses::each(statement, &mut |it| others.extend([it.place.variable]));
        });
    }
    viewers.retain(|&it| {
        let is_kept = program.lasting_variable(it).is_some_and(|it| it.is_kept);
        is_kept
            && !others.contains(&it)
            && may_change_in_place(program.variable(&program.main, it).ty)
    });
    viewers
}

fn takes_element(statement: &Statement, target: VariableId) -> bool {
    match &statement.kind {
        StatementKind::Declare { variable, value } => *variable == target && is_nested(value),
        StatementKind::Assign { place, value } => {
            place.variable == target && place.fields.is_empty() && is_nested(value)
        }
        StatementKind::Each {
            variable,
            collection,
            ..
        } => *variable == target && lent(collection).is_none(),
        _ => false,
    }
}
