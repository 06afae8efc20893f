//! Which expressions and statements can fail.

use super::tree::{
    Comparison, Expression, ExpressionKind, Operator, Statement, StatementKind, Type,
};
use super::walk;

/// Whether the expression, or any within it that no `or else` answers for, passes the test.
pub fn exposes(expression: &Expression, test: &impl Fn(&Expression) -> bool) -> bool {
    if let ExpressionKind::OrElse { fallback, .. } = &expression.kind {
        return exposes(fallback, test);
    }
    let mut found = test(expression);
    walk::children(expression, &mut |child| {
        found = found || exposes(child, test)
    });
    found
}

/// Calls to the program's functions do not count.
pub fn expression_can_fail(expression: &Expression) -> bool {
    use ExpressionKind::*;
    exposes(expression, &|inner| match &inner.kind {
        Element { .. } | Last(_) | Key { .. } | Byte { .. } | FixedBuffer(_) => true,
        Routine { routine, .. } => routine.contract.can_fail(),
        Arithmetic { steps, .. } => {
            let divides =
                |(operator, _): &(_, _)| matches!(operator, Operator::Divide | Operator::Modulo);
            inner.ty == Type::Value || inner.ty == Type::Number && steps.iter().any(divides)
        }
        Compare {
            comparison, left, ..
        } => {
            left.ty == Type::Value
                && !matches!(comparison, Comparison::Equal | Comparison::NotEqual)
        }
        _ => is_cast(inner),
    })
}

/// Calls to the program's functions do not count.
pub fn statement_can_fail(statement: &Statement) -> bool {
    use StatementKind::*;
    let mut found = matches!(
        statement.kind,
        Fill { .. } | Append { .. } | SetElement { .. } | SetByte { .. } | ParseFlags(_)
    ) || matches!(statement.kind, Try(_) | Fail(_) | PassOn(_));
    walk::operands(statement, &mut |operand| {
        found = found || expression_can_fail(operand)
    });
    found
}

/// Whether it is an action or a `Try`, after which control goes straight on, so that a handler there
/// is its own.
pub fn is_simple(statement: &Statement) -> bool {
    use StatementKind::*;
    let mut is_simple = !matches!(statement.kind, Return(_) | Exit(_) | Fail(_) | PassOn(_));
    walk::blocks(statement, &mut |_| {
        is_simple = matches!(statement.kind, Try(_))
    });
    is_simple
}

/// Whether it holds a cast that can fail.
pub fn holds_cast(expression: &Expression) -> bool {
    exposes(expression, &is_cast)
}

pub fn is_cast(expression: &Expression) -> bool {
    match &expression.kind {
        ExpressionKind::Radix { .. } => true,
        ExpressionKind::Convert(from) => match (from.ty, expression.ty) {
            (Type::Value, to) => to != Type::Value,
            (Type::Float, to) => to == Type::Number,
            (from, to) => {
                matches!(from, Type::Text | Type::Buffer)
                    && matches!(to, Type::Number | Type::Float | Type::Thing(_))
            }
        },
        _ => false,
    }
}
