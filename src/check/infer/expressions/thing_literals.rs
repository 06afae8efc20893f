//! Types `a point with x 3 and y 4`.

use crate::check::infer::Checker;
use crate::check::infer::conversions::with_destination;
use crate::check::symbols::Member;
use crate::check::tree::{ExpressionKind, ThingId, Type};
use crate::check::typed::Typed;
use crate::check::wording::code;
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::ast::{Name, ThingLiteral};

impl Checker<'_> {
    pub fn thing_literal(&mut self, source: &ThingLiteral, span: Span) -> Typed {
        let thing = match self.resolve_type(&source.ty) {
            Some(Type::Thing(id)) if self.thing(id).has_named_fields() => Some(id),
            Some(ty) => {
                let message = format!("{} has no fields", self.words().a(ty));
                let help = "only a thing is written with its fields; write what it is to hold";
                self.report(Diagnostic::error(source.ty.span, message).help(help));
                None
            }
            None => None,
        };
        let mut given = vec![None; thing.map_or(0, |id| self.thing(id).fields.len())];
        let mut fields = Vec::new();
        for (name, value) in &source.fields {
            let index = thing.and_then(|id| self.field_to_give(id, name, &mut given));
            let value = with_destination(self.value(value));
            if let Some((id, index)) = thing.zip(index) {
                let slot = self.thing(id).fields[index as usize].slot;
                fields.push((index, self.initial_value(value, slot, name)));
            }
        }
        match thing {
            Some(id) => Typed::plain(ExpressionKind::Thing(fields).of(Type::Thing(id)), span),
            None => Typed::broken(span),
        }
    }

    /// `given` has the place at which each field has been named so far.
    fn field_to_give(
        &mut self,
        id: ThingId,
        name: &Name,
        given: &mut [Option<Span>],
    ) -> Option<u32> {
        let quoted = code(&name.text);
        let diagnostic = match self.resolver.member(id, name)? {
            Member::Field(index) => match given[index as usize].replace(name.span) {
                None => return Some(index),
                Some(first) => Diagnostic::error(name.span, format!("{quoted} is given twice"))
                    .related(first, "it is first given here")
                    .help("remove one; a literal inside another takes braces"),
            },
            Member::Option(_) | Member::Declared(_) | Member::Receiver(_) => {
                Diagnostic::error(name.span, format!("{quoted} is a function, not a field"))
                    .help("a literal gives only fields")
            }
        };
        self.report(diagnostic);
        None
    }
}
