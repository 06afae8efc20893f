//! `Append` and `Copy`: adding to a list or a text, and filling a buffer.

use super::assignments::Target;
use crate::check::infer::conversions::with_destination;
use crate::check::infer::phrases::call_of;
use crate::check::infer::{Checker, Mode};
use crate::check::tree::{
    Block, Branch, Expression, ExpressionKind, Part, Specifier, Statement, StatementKind, Type,
};
use crate::check::typed::Typed;
use crate::diagnostic::Diagnostic;
use crate::runtime::routine;
use crate::syntax::ast;

fn byte_extension(buffer: Expression, byte: Expression) -> StatementKind {
    StatementKind::Evaluate(call_of(routine!("extend with byte"), vec![buffer, byte]))
}

impl Checker<'_> {
    /// What a buffer is filled with.
    pub fn contents(&mut self, value: Typed) -> Vec<Part> {
        if !value.tree.is_lookup() {
            return self.rendered(with_destination(value));
        }
        // Converted where it is read, an element that is absent gives no bytes.
        let bytes = match value.ty() == Type::Text {
            true => value.tree,
            false => value.tree.converted(Type::Buffer),
        };
        vec![Part::Hole(bytes, Specifier::default())]
    }

    pub fn append(
        &mut self,
        source: &ast::Expression,
        destination: &ast::Expression,
        block: &mut Block,
    ) -> Option<StatementKind> {
        let (value, target) = (self.value(source), self.value(destination));
        self.note_change(destination);
        let is_place = matches!(
            target.tree.kind,
            ExpressionKind::Read(_) | ExpressionKind::Field { .. }
        );
        if target.ty() == Type::Buffer && matches!(source.kind, ast::ExpressionKind::Byte { .. }) {
            return Some(byte_extension(target.tree, value.tree));
        }
        if target.ty() == Type::Buffer {
            return Some(self.fill(target.tree, value, true));
        }
        if target.ty() == Type::Text && is_place {
            if let Some(variable) = self.resolver.named_by(destination) {
                self.usage(variable).writes += 1;
            }
            return self.append_to_text(value, target, block);
        }
        let may_be_text = |ty| matches!(ty, Type::Text | Type::Buffer | Type::Value);
        if self.mode == Mode::Program
            && (is_place || target.tree.is_lookup())
            && may_be_text(target.ty())
            && may_be_text(value.ty())
            && !value.tree.is_nothing()
        {
            return self.append_to_possible_text(value, target, block);
        }
        self.append_to_list(value, target)
    }

    fn append_to_list(&mut self, value: Typed, target: Typed) -> Option<StatementKind> {
        let span = value.span.to(target.span);
        if target.ty() != Type::List && !target.is_dynamic() && !target.is_broken() {
            self.report(self.not_appendable(&target));
            return None;
        }
        let list = self.collection(target, Type::List, "elements");
        if list.is_broken() {
            return None;
        }
        let item = self.insert(value, list.node, span);
        Some(StatementKind::Append {
            item,
            list: list.tree,
        })
    }

    pub fn append_byte(
        &mut self,
        source: &ast::Expression,
        destination: &ast::Expression,
    ) -> StatementKind {
        let byte = self.operand(source, Type::Number, "a byte");
        let buffer = self.operand(destination, Type::Buffer, "what a byte is appended to");
        byte_extension(buffer, byte)
    }

    fn append_to_text(
        &mut self,
        value: Typed,
        mut text: Typed,
        block: &mut Block,
    ) -> Option<StatementKind> {
        self.spill_operands(&mut text.tree, text.span, block);
        let mut parts = vec![Part::Hole(text.tree.clone(), Specifier::default())];
        parts.extend(self.added_bytes(value, Type::Text)?);
        let joined = Typed::plain(ExpressionKind::Format(parts).of(Type::Text), text.span);
        self.write(
            Target {
                read: text,
                declared: None,
            },
            joined,
            block,
        )
    }

    /// Appends to an element, a key or a `value`, which only run time may show to hold a text.
    fn append_to_possible_text(
        &mut self,
        value: Typed,
        mut target: Typed,
        block: &mut Block,
    ) -> Option<StatementKind> {
        let span = value.span.to(target.span);
        self.spill_operands(&mut target.tree, span, block);
        let mut parts = vec![Part::Hole(
            target.tree.clone().converted(Type::Text),
            Specifier::default(),
        )];
        parts.extend(self.contents(value.clone()));
        let joined = Typed::plain(ExpressionKind::Format(parts).of(Type::Text), span);
        // A text replaces only a text, so this says nothing new of what the target may hold.
        let read = Typed {
            node: None,
            ..target.clone()
        };
        let extension = self.write(
            Target {
                read,
                declared: None,
            },
            joined.clone(),
            block,
        )?;
        let condition = target
            .tree
            .clone()
            .tagged()
            .holds(Type::Text)
            .at(target.span);
        let otherwise = match (target.ty(), &target.tree.kind) {
            (Type::Value, _) => self.append_to_list(value, target)?,
            // An absent key fails the sentence, and stays absent.
            (_, ExpressionKind::Key { .. }) => StatementKind::Evaluate(joined.tree),
            _ => return Some(extension),
        };
        let alone = |kind| vec![Statement { span, kind }];
        self.last_if_carries_on = true;
        Some(StatementKind::If {
            branches: vec![Branch {
                span,
                condition,
                body: alone(extension),
            }],
            otherwise: alone(otherwise),
        })
    }

    fn not_appendable(&self, target: &Typed) -> Diagnostic {
        let message = format!(
            "only a list, a buffer or a text variable can be appended to, not {}",
            self.words().a(target.ty())
        );
        let help = match target.ty() == Type::Map {
            true => format!(
                "give the item a key: `Set {}'s \"key\" to ...`",
                self.words().spelled(target)
            ),
            false => "declare a list to collect things in: `a list called items is [].`".into(),
        };
        Diagnostic::error(target.span, message)
            .label(self.words().this_is(target))
            .help(help)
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
                this.words().a(target),
                this.words().described(&value)
            );
            let rendered = this.words().in_a_hole(&value);
            let help = match (value.ty(), target) {
                (Type::Number, Type::Buffer) => format!(
                    "to add it as one byte, write `Append byte {} to ...`; as a text, it is {rendered}",
                    this.words().spelled(&value)
                ),
                _ => format!("render it first: {rendered}"),
            };
            Diagnostic::error(value.span, message)
                .label(this.words().this_is(&value))
                .help(help)
        };
        if !value.ty().is_bytes() && !value.is_broken() {
            if !value.is_inferred() {
                self.report(unsuitable(self));
                return None;
            }
            self.defer_misuse(&value, unsuitable);
        }
        Some(self.contents(value))
    }
}
