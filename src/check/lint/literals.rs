//! Numbers written where they can have no useful effect.

use super::Linter;
use crate::diagnostic::Diagnostic;
use crate::syntax::ast::{Expression, ExpressionKind, Sequence};

impl Linter<'_> {
    /// `x is 2 or 3`.
    pub fn bare_alternatives(&mut self, parts: &[Expression]) {
        for pair in parts.windows(2) {
            let ExpressionKind::Number(_) = pair[1].kind else {
                continue;
            };
            let number = self.words.quoted(pair[1].span);
            let help = match &pair[0].kind {
                ExpressionKind::Compare { left, .. } => format!(
                    "name the subject again: `{} is {number}`",
                    self.words.quoted(left.span)
                ),
                ExpressionKind::Phrase(_) => format!("write the whole test again for {number}"),
                _ => continue,
            };
            let message = "this number is a condition of its own, and is compared with nothing";
            self.warn(Diagnostic::warning(pair[1].span, message).help(help));
        }
    }

    pub fn backward_range(&mut self, sequence: &Sequence) {
        if let Sequence::Range {
            from,
            to,
            counts_down,
            ..
        } = sequence
            && let (ExpressionKind::Number(first), ExpressionKind::Number(last)) =
                (&from.kind, &to.kind)
            && if *counts_down {
                first < last
            } else {
                first > last
            }
        {
            let (message, help) = match counts_down {
                true => (
                    "this range counts down, so the loop never runs",
                    format!("to count up, write `from {first} to {last}`"),
                ),
                false => (
                    "this range counts up, so the loop never runs",
                    format!("to count down, write `from {first} down to {last}`"),
                ),
            };
            self.warn(Diagnostic::warning(from.span.to(to.span), message).help(help));
        }
    }

    pub fn position_zero(&mut self, position: &Expression) {
        if let ExpressionKind::Number(0) = position.kind {
            let message = "positions count from 1, so this always fails";
            self.warn(
                Diagnostic::warning(position.span, message).help("the first is at position 1"),
            );
        }
    }
}
