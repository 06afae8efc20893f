//! Conversions that the program asks for: `as a number`, `as a hex number`, `v is a text.`

use crate::check::infer::conversions::storable;
use crate::check::infer::{Checker, Mode};
use crate::check::numerals::{is_no_number, spells_whole};
use crate::check::tree::{ExpressionKind, Place, StatementKind, Type};
use crate::check::typed::{Trust, Typed};
use crate::check::wording::code;
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::ast::{self, Name};
use crate::syntax::spelling;

impl Checker<'_> {
    pub fn cast(&mut self, source: &ast::Expression, ty: &ast::Type, span: Span) -> Typed {
        let value = self.value(source);
        let Some(ty) = self.resolve_type(ty).filter(|_| !value.is_broken()) else {
            return Typed::broken(span);
        };
        if is_no_number(&value.tree, ty) {
            return self.not_a_number(&value, "a number is digits, such as \"12\" or \"-4.5\"");
        }
        if let Some(cast) = self.choice_cast(&value, ty, span) {
            return cast;
        }
        let (from, node) = (value.ty(), value.node);
        let tree = match (from, ty) {
            _ if from == ty => value.tree,
            (Type::Number, Type::Time) => value.tree.converted(ty),
            (Type::Boolean, Type::Text) if is_property(source, &value) => {
                value.tree.converted(Type::Number).converted(ty)
            }
            (Type::Time, _) if ty.is_scalar() => storable(value).tree.converted(ty),
            (_, Type::Value) => self.boxed(value),
            _ if (from.is_scalar() || from == Type::Buffer) && ty.is_scalar() => {
                value.tree.converted(ty)
            }
            _ if value.is_dynamic() && ty.has_tag() => value.tree.tagged().converted(ty),
            _ => {
                let message = format!(
                    "{} cannot be cast to {}",
                    self.words().a(from),
                    self.words().a(ty)
                );
                let diagnostic = Diagnostic::error(span, message);
                return self.refuse(diagnostic.help(self.words().conversion_help(&value, ty)));
            }
        };
        Typed {
            node: node.filter(|_| self.has_node(ty)),
            ..Typed::plain(tree, span)
        }
    }

    pub fn radix(&mut self, source: &ast::Expression, base: u32, span: Span) -> Typed {
        let value = self.value(source);
        if matches!(&value.tree.kind, ExpressionKind::Text(text) if !spells_whole(text, base)) {
            let last = char::from_digit(base - 1, base).unwrap_or_default();
            return self.not_a_number(&value, &format!("base {base} has the digits 0 to {last}"));
        }
        if value.ty().is_numeric() && value.trust == Trust::Stated {
            return Typed::plain(value.tree.converted(Type::Number), span);
        }
        let digits = Box::new(self.bytes(value, "digits"));
        Typed::plain(
            ExpressionKind::Radix { digits, base }.of(Type::Number),
            span,
        )
    }

    fn not_a_number(&mut self, value: &Typed, help: &str) -> Typed {
        let message = "this text is not a number, so the cast would always fail";
        self.refuse(Diagnostic::error(value.span, message).help(help))
    }

    /// `NAME is a TYPE.` converts a `value` in place.
    pub fn retype(&mut self, name: &Name, ty: &ast::Type) -> Option<StatementKind> {
        let (ty_span, ty) = (ty.span, self.resolve_type(ty)?);
        let Some(id) = self.resolver.visible(name) else {
            self.resolver.report_unknown(name);
            return None;
        };
        let value = self.read(id, name.span);
        let binding = self.binding(id);
        let (place, slot) = (Place::whole(binding.variable), binding.slot);
        if value.is_broken() {
            return None;
        }
        if !value.is_dynamic() {
            let (quoted, wanted) = (code(&name.text), self.words().a(ty));
            let message = format!(
                "{quoted} is {}, and only a `value` can change its type",
                self.words().a(slot.ty)
            );
            let spelled = spelling(&name.text);
            let diagnostic = Diagnostic::error(name.span, message)
                .related(binding.name.span, "its type is fixed here")
                .help(format!(
                    "convert a copy: `{wanted} called other is {spelled} as {wanted}.`"
                ));
            self.report(diagnostic);
            return None;
        }
        if !ty.is_scalar() {
            let message = format!("a `value` cannot be turned into {}", self.words().a(ty));
            let help = "it can become a number, a float, a text or a boolean";
            self.report(Diagnostic::error(ty_span, message).help(help));
            return None;
        }
        if let Some(node) = slot.node {
            self.graph.add(node, Type::Value);
        }
        let retyped = self.mode == Mode::Program;
        let usage = self.usage(id);
        usage.writes += 1;
        usage.retyped = retyped;
        usage.proof = None;
        let value = value.tree.converted(ty).converted(Type::Value);
        Some(StatementKind::Assign { place, value })
    }
}

/// A property that is true or false is cast to the text that it prints as, "1" or "0".
fn is_property(source: &ast::Expression, value: &Typed) -> bool {
    matches!(source.kind, ast::ExpressionKind::Possessive(_))
        && matches!(
            value.tree.kind,
            ExpressionKind::Compare { .. } | ExpressionKind::Routine { .. }
        )
}
