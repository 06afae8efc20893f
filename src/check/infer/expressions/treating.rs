//! Types `treating MATCH as REPLACEMENT`.

use crate::check::infer::Checker;
use crate::check::infer::conversions::storable;
use crate::check::infer::phrases::call_of;
use crate::check::tree::{Comparison, ExpressionKind, Type};
use crate::check::typed::{Destination, Typed};
use crate::diagnostic::Diagnostic;
use crate::runtime::routine;
use crate::source::Span;
use crate::syntax::ast;

impl Checker<'_> {
    /// The loop variable, or the replacement where it equals the match in both type and value.
    pub fn treating(&mut self, source: &ast::Treating, span: Span) -> Typed {
        let value = self.value(&source.value);
        let matching = storable(self.value(&source.matching));
        let replacement = storable(self.value(&source.replacement));
        if [&value, &matching, &replacement]
            .iter()
            .any(|part| part.is_broken())
            || !self.can_treat(&value, &matching, &replacement)
        {
            return Typed::broken(span);
        }
        let condition = if value.ty() == matching.ty() && value.ty() != Type::Value {
            self.equality(Comparison::Equal, value.clone(), matching)
        } else {
            let arguments = vec![self.boxed(value.clone()), self.boxed(matching)];
            call_of(routine!("values are identical"), arguments)
        };
        let slot = self.inferred_slot(source.replacement.span.to(source.matching.span));
        let role = Destination::Operand("a replacement");
        let kind = ExpressionKind::Choose {
            condition: Box::new(condition),
            yes: Box::new(self.store(replacement, slot, role)),
            no: Box::new(self.store(value, slot, role)),
        };
        slot.typed(kind, span)
    }

    fn can_treat(&mut self, value: &Typed, matching: &Typed, replacement: &Typed) -> bool {
        if matching.is_dynamic() {
            return true;
        }
        if !replacement.is_dynamic() && replacement.ty() != matching.ty() {
            let role = Destination::Operand("the replacement, like the match,");
            self.report(self.words().mismatch(replacement, matching.ty(), role));
            return false;
        }
        if value.ty() == matching.ty() || value.ty() == Type::Value {
            return true;
        }
        let never = |this: &Self| {
            let (items, wanted) = (
                this.words().noun(value.ty()),
                this.words().described(matching),
            );
            let message = format!("the loop gives only {items}s, so {wanted} can never match");
            Diagnostic::error(matching.span, message)
                .label(this.words().this_is(matching))
                .help(format!("match {} instead", this.words().a(value.ty())))
        };
        if value.is_inferred() {
            self.defer_misuse(value, never);
        } else {
            self.report(never(self));
        }
        value.is_inferred()
    }
}
