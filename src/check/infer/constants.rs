//! Numbers that the compiler can work out, and the error for one that lies outside its bounds.

use super::deferred::Premise;
use crate::check::infer::{Checker, Mode};
use crate::check::tree::Operator;
use crate::check::usage::Constant;
use crate::diagnostic::Diagnostic;
use crate::syntax::ast;
use crate::syntax::phrases::Bounds;

/// A constant that rests on more names than this is not followed, to keep checking linear.
const MOST_NAMES: usize = 8;

impl Checker<'_> {
    pub fn defer_bounds(&mut self, source: &ast::Expression, bounds: Bounds) {
        let Bounds {
            noun,
            least,
            greatest,
        } = bounds;
        let outside = |constant: &Constant| !(least..=greatest).contains(&constant.value);
        let Some(Constant { value, names }) = self.constant(source).filter(outside) else {
            return;
        };
        let mut diagnostic =
            Diagnostic::error(source.span, format!("{value} is not a valid {noun}"))
                .help(format!("use a number from {least} to {greatest}"));
        if let Some(&id) = names.last() {
            let span = self.binding(id).name.span;
            diagnostic = diagnostic.related(span, "nothing changes this after it is declared");
        }
        self.defer(names, Premise::Constant, diagnostic);
    }

    /// The number that an expression always is, so long as its names are never changed.
    pub fn constant(&self, source: &ast::Expression) -> Option<Constant> {
        match &source.kind {
            _ if self.mode == Mode::Support => None,
            &ast::ExpressionKind::Number(value) => {
                let names = Vec::new();
                Some(Constant { value, names })
            }
            ast::ExpressionKind::Name(name) => {
                let id = self.resolver.visible(name)?;
                let mut constant = self.binding(id).usage.constant.clone()?;
                constant.names.push(id);
                (constant.names.len() <= MOST_NAMES).then_some(constant)
            }
            ast::ExpressionKind::Negate(inner) => {
                let Constant { value, names } = self.constant(inner)?;
                let value = value.wrapping_neg();
                Some(Constant { value, names })
            }
            ast::ExpressionKind::Arithmetic { first, steps } => {
                steps
                    .iter()
                    .try_fold(self.constant(first)?, |mut left, step| {
                        let right = self.constant(&step.operand)?;
                        left.value = fold(left.value, step.operator, right.value)?;
                        left.names.extend(right.names);
                        (left.names.len() <= MOST_NAMES).then_some(left)
                    })
            }
            _ => None,
        }
    }
}

fn fold(left: i64, operator: Operator, right: i64) -> Option<i64> {
    let places = || u32::try_from(right).ok();
    match operator {
        Operator::Add => Some(left.wrapping_add(right)),
        Operator::Subtract => Some(left.wrapping_sub(right)),
        Operator::Multiply => Some(left.wrapping_mul(right)),
        Operator::Divide => left.checked_div(right),
        Operator::Modulo => left.checked_rem(right),
        Operator::And => Some(left & right),
        Operator::Or => Some(left | right),
        Operator::Xor => Some(left ^ right),
        Operator::ShiftLeft => left.checked_shl(places()?),
        Operator::ShiftRight => Some((left as u64).checked_shr(places()?)? as i64),
    }
}
