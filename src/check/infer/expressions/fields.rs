//! Types `THING's MEMBER`: a field, or a call with the thing as its first argument.

use crate::check::infer::Checker;
use crate::check::symbols::Member;
use crate::check::tree::{ExpressionKind, ThingId, Type};
use crate::check::typed::Typed;
use crate::check::wording::code;
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::{ast, spelling};

impl Checker<'_> {
    pub fn thing_member(
        &mut self,
        id: ThingId,
        owner: Typed,
        source: &ast::Possessive,
        span: Span,
    ) -> Typed {
        let name = &source.member;
        let diagnostic = match (self.resolver.member(id, name), source.arguments.first()) {
            (Some(Member::Field(index)), None) => {
                return self.read_field(id, owner, index, span);
            }
            (Some(Member::Field(index)), Some(_))
                if self
                    .resolver
                    .symbols
                    .kind(self.thing(id).fields[index as usize].slot.ty)
                    .is_some() =>
            {
                let held = self.read_field(id, owner, index, source.owner.span.to(name.span));
                return self.call_held(held, name, &source.arguments, span);
            }
            (Some(Member::Field(_)), Some(extra)) => {
                let message = format!("{} is a field, so it takes no arguments", code(&name.text));
                Some(
                    Diagnostic::error(extra.span, message)
                        .help("put braces round the field if these words belong to something else"),
                )
            }
            (Some(Member::Declared(Some(function)) | Member::Receiver(function)), _) => {
                let first = self.signature(function).parameters.first();
                if first.is_some_and(|(_, slot)| slot.ty == Type::Thing(id)) {
                    return self.call_function(function, span, Some(owner), &source.arguments);
                }
                let (thing, member) = (self.words().a(Type::Thing(id)), spelling(&name.text));
                let message = format!("`{member}` makes {thing}, and does not take one");
                let help = format!("call it on the type: `{thing}'s {member} with ...`");
                Some(Diagnostic::error(name.span, message).help(help))
            }
            (Some(Member::Option(_)), _) => {
                let (owner, option) = (self.words().spelled(&owner), spelling(&name.text));
                let message = format!("`{option}` is an option, not a field");
                Some(
                    Diagnostic::error(name.span, message)
                        .help(format!("write `{owner} is {option}`")),
                )
            }
            (Some(Member::Declared(None)) | None, _) => None,
        };
        self.errors.extend(diagnostic);
        self.check_arguments(&source.arguments);
        Typed::broken(span)
    }

    fn read_field(&mut self, id: ThingId, owner: Typed, field: u32, span: Span) -> Typed {
        let slot = match self.thing(id).is_tuple {
            true => self.part_slot(id, owner.node, field as usize),
            false => self.thing(id).fields[field as usize].slot,
        };
        let owner = owner.tree;
        let kind = match owner.kind {
            ExpressionKind::Read(mut place) => {
                place.fields.push(field);
                ExpressionKind::Read(place)
            }
            _ => {
                let thing = Box::new(owner);
                ExpressionKind::Field { thing, field }
            }
        };
        slot.typed(kind, span)
    }
}
