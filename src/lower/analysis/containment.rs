//! Which functions of the standard modules keep every failure to themselves.
//!
//! No quiet failure leaves such a function. If it also takes each of its other failures on the spot,
//! and never asks why anything failed, it is *contained*: to its callers it cannot fail at all, so
//! the flag is not passed to it, and the latest failure is neither recorded nor saved.

use crate::check::fallible;
use crate::check::tree::{Expression, ExpressionKind, Statement, StatementKind, Variable};
use crate::check::walk;
use crate::lower::errors::{flag, reports};
use crate::lower::statements::sentences;
use crate::runtime::routine;

/// Whether a function with this body is contained, given that all it calls are or cannot fail.
pub fn contains_failures(body: &[Statement], locals: &[Variable]) -> bool {
    let mut asks = false;
    walk::expressions(body, &mut |expression| asks |= asks_reason(expression));
    !asks && takes_all_at_once(body, locals)
}

pub fn asks_reason(expression: &Expression) -> bool {
    matches!(expression.kind, ExpressionKind::Routine { routine, .. }
        if routine == routine!("failure number") || routine == routine!("failure reason"))
}

fn takes_all_at_once(block: &[Statement], locals: &[Variable]) -> bool {
    let mut is_handled = false;
    sentences(block, locals).rev().all(|sentence| {
        let has_handler = std::mem::replace(&mut is_handled, flag::is_handler(sentence));
        let is_taken = has_handler && sentence.iter().all(fallible::is_simple);
        sentence.iter().all(|statement| {
            let mut holds = is_taken || !reports::statement_is_reported(statement);
            holds &= !matches!(statement.kind, StatementKind::Try(_));
            walk::blocks(statement, &mut |inner| {
                holds = holds && takes_all_at_once(inner, locals)
            });
            holds
        })
    })
}
