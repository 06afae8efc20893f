//! A type error whose fix is braces: in `slurp of path split into lines`, the last words were meant
//! for the call's result, and bind to its argument.

use std::iter::successors;

use crate::check::infer::Checker;
use crate::check::infer::phrases::{cost, takes_subject};
use crate::check::tree::Type;
use crate::check::typed::Typed;
use crate::check::walk;
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::ast::{self, ExpressionKind as Source};

impl Checker<'_> {
    /// Reports that `value`, the last operand of `whole`, has the wrong type only for want of braces,
    /// and tells whether it did. `uses` pairs each type that would do with the result that it gives.
    pub fn report_regrouping(
        &mut self,
        whole: Span,
        operand: &ast::Expression,
        value: &Typed,
        uses: &[(Type, Type)],
    ) -> bool {
        if operand.postfix_subject().is_none()
            || uses
                .iter()
                .any(|&(wanted, _)| cost(value, wanted).is_some())
        {
            return false;
        }
        let regrouping =
            successors(Some(operand), |postfix| postfix.postfix_subject()).find_map(|postfix| {
                let subject = postfix.postfix_subject()?;
                let ty = type_within(value, subject.span)?;
                let suits =
                    |wanted: Type| wanted == ty || (ty, wanted) == (Type::Buffer, Type::Text);
                let &(wanted, _) = uses
                    .iter()
                    .find(|&&(wanted, result)| suits(wanted) && self.can_follow(postfix, result))?;
                Some((subject.span, wanted))
            });
        let Some((subject, wanted)) = regrouping else {
            return false;
        };
        let words = self.words();
        let group = words.quoted(Span {
            end: subject.end,
            ..whole
        });
        let rest = words.quoted(Span {
            start: subject.end,
            ..whole
        });
        let message = format!(
            "this must be {}, not {}",
            words.a(wanted),
            words.described(value)
        );
        let diagnostic = Diagnostic::error(operand.span, message)
            .label(format!(
                "what follows `{}` applies to that alone",
                words.quoted(subject)
            ))
            .help(format!(
                "to apply it to the result, add braces: `{{{group}}}{rest}`"
            ))
            .guess(whole.before(), "{")
            .guess(subject.after(), "}");
        self.report(diagnostic);
        true
    }

    /// Whether the last words of `postfix` would suit a subject of this type.
    fn can_follow(&self, postfix: &ast::Expression, ty: Type) -> bool {
        match &postfix.kind {
            Source::Possessive(it) => self.has_member(ty, &it.member.text, it.property),
            Source::Phrase(phrase) => takes_subject(phrase.phrase, ty),
            Source::Key { .. } => matches!(ty, Type::Map | Type::Value),
            _ => ty.is_scalar() || matches!(ty, Type::Buffer | Type::Value),
        }
    }
}

/// The type of the part of `value` that is written at `span`, before any conversion.
fn type_within(value: &Typed, span: Span) -> Option<Type> {
    let mut found = None;
    walk::subtree(&value.tree, &mut |part| {
        if part.span == span {
            found = Some(part.ty);
        }
    });
    found
}
