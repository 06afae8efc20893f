//! `Append` and `Copy`: adding to a list or a text, and filling a buffer.

use super::checker::Checker;
use super::tree::{Expression, ExpressionKind, Part, Specifier, StatementKind, Type};
use super::typed::{Trust, Typed};
use crate::diagnostic::Diagnostic;
use crate::syntax::ast;

impl Checker<'_> {
    /// What a buffer is filled with. The buffer gives an untyped result its type.
    pub fn contents(&mut self, mut value: Typed) -> Vec<Part> {
        if let Trust::Undeclared(_) = value.trust {
            value.trust = Trust::Inferred;
        }
        self.rendered(value)
    }

    pub fn append(
        &mut self,
        source: &ast::Expression,
        destination: &ast::Expression,
    ) -> Option<StatementKind> {
        let (value, target) = (self.value(source), self.value(destination));
        self.note_change(destination);
        if target.ty() == Type::Buffer {
            return Some(self.fill(target.tree, value, true));
        }
        if let (Type::Text, ExpressionKind::Read(place)) = (target.ty(), &target.tree.kind) {
            if let Some(variable) = self.named_by(destination) {
                self.facts(variable).writes += 1;
            }
            let place = place.clone();
            let mut parts = vec![Part::Hole(target.tree, Specifier::default())];
            parts.extend(self.added_bytes(value, Type::Text)?);
            let value = ExpressionKind::Format(parts).of(Type::Text);
            return Some(StatementKind::Assign { place, value });
        }
        if target.ty() != Type::List && !target.is_dynamic() && !target.is_broken() {
            let spelled = self.spelled(&target);
            let message = format!(
                "only a list, a buffer or a text variable can be appended to, not {}",
                self.a(target.ty())
            );
            self.report(
                Diagnostic::error(target.span, message)
                    .label(self.this_is(&target))
                    .help(match target.ty() {
                        Type::Map => {
                            format!("give the item a key: `Set {spelled}'s \"key\" to ...`")
                        }
                        _ => "declare a list to collect things in: `a list called items is [].`"
                            .into(),
                    }),
            );
            return None;
        }
        let list = self.collection(target, Type::List, "elements");
        if list.is_broken() {
            return None;
        }
        let item = self.insert(value, list.node, source.span.to(destination.span));
        Some(StatementKind::Append {
            item,
            list: list.tree,
        })
    }

    pub fn copy(
        &mut self,
        source: &ast::Expression,
        destination: &ast::Expression,
    ) -> StatementKind {
        let value = self.value(source);
        let buffer = self.operand(destination, Type::Buffer, "the destination of `Copy`");
        self.fill(buffer, value, false)
    }

    fn fill(&mut self, buffer: Expression, value: Typed, append: bool) -> StatementKind {
        match self.added_bytes(value, Type::Buffer) {
            Some(parts) => StatementKind::Fill {
                buffer,
                parts,
                append,
            },
            None => StatementKind::Evaluate(buffer),
        }
    }

    /// What is appended or copied to a buffer or a text, unless it is refused.
    fn added_bytes(&mut self, value: Typed, target: Type) -> Option<Vec<Part>> {
        let unsuitable = |this: &Self| {
            let message = format!(
                "{} takes a text or a buffer, not {}",
                this.a(target),
                this.described(&value)
            );
            let help = format!("render it first: {}", this.in_a_hole(&value));
            Diagnostic::error(value.span, message)
                .label(this.this_is(&value))
                .help(help)
        };
        if !value.ty().is_bytes() && !value.is_broken() {
            if !value.is_inferred() {
                self.report(unsuitable(self));
                return None;
            }
            self.doubt_element(&value, unsuitable);
        }
        Some(self.contents(value))
    }
}
