//! Expressions without braces that many readers would group otherwise than Vox does.

use std::iter::{once, successors};

use super::Linter;
use crate::check::infer::takes_subject;
use crate::check::symbols::Symbol;
use crate::check::tree::{Operator, Type};
use crate::check::wording::code;
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::ast::{Expression, ExpressionKind, Name, Step};
use crate::syntax::phrases::Phrase;

/// How tightly a bit operator binds in C, where arithmetic binds tighter than any. In Vox they all
/// bind alike, and tighter than arithmetic.
fn rank_in_c(operator: Operator) -> Option<u8> {
    match operator {
        Operator::Or => Some(0),
        Operator::Xor => Some(1),
        Operator::And => Some(2),
        Operator::ShiftLeft | Operator::ShiftRight => Some(3),
        Operator::Add
        | Operator::Subtract
        | Operator::Multiply
        | Operator::Divide
        | Operator::Modulo => None,
    }
}

impl Linter<'_> {
    /// Warns once of a chain of operators of one level.
    pub fn bit_operators(&mut self, first: &Expression, steps: &[Step]) {
        let operand = |index: usize| {
            index
                .checked_sub(1)
                .map_or(first, |step| &steps[step].operand)
        };
        let c_grouping = |step: usize| operand(step).span.to(steps[step].operand.span);
        if steps
            .first()
            .is_some_and(|step| rank_in_c(step.operator).is_some())
        {
            let rises = |pair: &[Step]| rank_in_c(pair[0].operator) < rank_in_c(pair[1].operator);
            if let Some(index) = steps.windows(2).position(rises) {
                let in_vox = first.span.to(steps[index].operand.span);
                self.unlike_c(
                    [steps[index].span, steps[index + 1].span],
                    in_vox,
                    c_grouping(index + 1),
                );
            }
            return;
        }
        for (index, part) in once(first)
            .chain(steps.iter().map(|step| &step.operand))
            .enumerate()
        {
            let Some((inner_first, inner @ [head, ..])) = part.unbraced_arithmetic() else {
                continue;
            };
            if rank_in_c(head.operator).is_none() {
                continue;
            }
            let tail = &inner[inner.len() - 1];
            return match index.checked_sub(1) {
                Some(before) => self.unlike_c(
                    [head.span, steps[before].span],
                    part.span,
                    first.span.to(inner_first.span),
                ),
                None => self.unlike_c(
                    [tail.span, steps[0].span],
                    part.span,
                    tail.operand.span.to(steps[0].operand.span),
                ),
            };
        }
    }

    /// `earlier` is the operator that Vox applies first.
    fn unlike_c(&mut self, [earlier, later]: [Span; 2], in_vox: Span, in_c: Span) {
        let [earlier, later, ours, theirs] =
            [earlier, later, in_vox, in_c].map(|span| self.words.quoted(span));
        let message = format!("`{earlier}` is applied before `{later}` here, and in C after it");
        let help = format!(
            "say which you mean with braces: `{{{ours}}}` as it is now, or `{{{theirs}}}` as in C"
        );
        self.warn(Diagnostic::warning(in_vox.to(in_c), message).help(help));
    }

    /// Warns of an `or else` that takes in a whole sum, and reads as if it were one term of it.
    pub fn loose_fallback(&mut self, attempt: &Expression, fallback: &Expression) {
        let adds = |step: &&Step| matches!(step.operator, Operator::Add | Operator::Subtract);
        let last_term = attempt
            .unbraced_arithmetic()
            .and_then(|(_, steps)| steps.last());
        let (whole, what, near) = match (last_term.filter(adds), fallback.unbraced_arithmetic()) {
            (Some(last), _) => (
                attempt,
                "is replaced if any of it fails",
                last.operand.span.to(fallback.span),
            ),
            (None, Some((first, _))) => (fallback, "is the fallback", attempt.span.to(first.span)),
            (None, None) => return,
        };
        let [ours, theirs] = [whole.span, near].map(|span| self.words.quoted(span));
        let help =
            format!("say which you mean with braces: `{{{ours}}}` as it is now, or `{{{theirs}}}`");
        self.warn(Diagnostic::warning(whole.span, format!("all of this {what}")).help(help));
    }

    /// Warns of a last argument that takes in words which could as well apply to the call's result.
    pub fn greedy_argument(&mut self, call: Span, name: &Name, arguments: &[Expression]) {
        let Some(last) = arguments.last().filter(|_| self.is_sound) else {
            return;
        };
        let Some((kept, what)) = swallowed(name, last) else {
            return;
        };
        // A support routine's callees are not in the table.
        let callee = self.names.modules.find(name, Symbol::function);
        let result = callee.map_or(Type::Value, |id| self.names.symbols.function(id).result.ty);
        let is_plausible = match what {
            Swallowed::Call => result.is_numeric() || result == Type::Value,
            Swallowed::Suffix(row) => takes_subject(row, result),
        };
        if !is_plausible {
            return;
        }
        let braces = u32::from(call.end > last.span.end);
        let head = Span {
            start: call.start + braces,
            end: kept.end,
        };
        let rest = Span {
            start: kept.end,
            ..last.span
        };
        let [argument, head, rest] = [last.span, head, rest].map(|span| self.words.quoted(span));
        let message = format!("all of this is the last argument of {}", code(&name.text));
        let help = format!(
            "to use the call's result, write `{{{head}}}{rest}`; to keep it as it is, `{{{argument}}}`"
        );
        self.warn(Diagnostic::warning(last.span, message).help(help));
    }
}

enum Swallowed {
    Call,
    Suffix(&'static Phrase),
}

/// What an argument swallows, and the part of the argument before that.
fn swallowed(callee: &Name, argument: &Expression) -> Option<(Span, Swallowed)> {
    if let Some((first, steps)) = argument.unbraced_arithmetic() {
        let index = steps
            .iter()
            .position(|step| has_rival_call(callee, &step.operand));
        let Some(index) = index else {
            return swallowed(callee, first).filter(|(_, what)| matches!(what, Swallowed::Call));
        };
        let before = steps[..index].last().map_or(first, |step| &step.operand);
        return Some((first.span.to(before.span), Swallowed::Call));
    }
    let suffixes =
        successors(Some(argument), |it| it.postfix_subject()).filter_map(|postfix| match &postfix
            .kind
        {
            ExpressionKind::Phrase(suffix) => Some((
                postfix.postfix_subject()?.span,
                Swallowed::Suffix(suffix.phrase),
            )),
            _ => None,
        });
    suffixes.last()
}

/// Whether an operand is, or is arithmetic on, a call that looks like the outer call's equal: one
/// with no braces, or one to the same function.
fn has_rival_call(outer: &Name, operand: &Expression) -> bool {
    if let Some((first, steps)) = operand.unbraced_arithmetic() {
        return has_rival_call(outer, first)
            || steps
                .iter()
                .any(|step| has_rival_call(outer, &step.operand));
    }
    let (name, arguments) = match &operand.kind {
        ExpressionKind::Call(call) => (&call.name, &call.arguments),
        ExpressionKind::Possessive(call) => (&call.member, &call.arguments),
        _ => return false,
    };
    arguments
        .last()
        .is_some_and(|last| last.span.end == operand.span.end || name.text == outer.text)
}
