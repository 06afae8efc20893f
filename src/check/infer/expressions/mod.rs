//! Sends each kind of expression to the rule that types it.

mod arithmetic;
mod calls;
mod casts;
mod collections;
mod comparisons;
mod fields;
pub mod keys;
mod layouts;
pub mod properties;
mod regrouping;
mod rendering;
mod thing_literals;
mod treating;
mod variables;

pub use collections::clash;

use crate::check::infer::Checker;
use crate::check::tree::{Expression, ExpressionKind, Type};
use crate::check::typed::Typed;
use crate::diagnostic::Diagnostic;
use crate::syntax::ast::{self, ExpressionKind as Source};

impl Checker<'_> {
    /// Checks an expression whose result is used.
    pub fn value(&mut self, source: &ast::Expression) -> Typed {
        let value = self.expression(source);
        self.require_result(value)
    }

    pub fn require_result(&mut self, value: Typed) -> Typed {
        if value.ty() != Type::Void || value.is_broken() {
            return value;
        }
        if let Some(held) = self
            .bare_call(&value)
            .and_then(|id| self.function_value(id, value.span))
        {
            return held;
        }
        let diagnostic = match value.tree.kind {
            ExpressionKind::Call { function, .. } => self.no_result(function, value.span),
            ExpressionKind::Routine { .. } | ExpressionKind::Intrinsic { .. } => {
                Diagnostic::error(value.span, "this gives no result to use here")
                    .help("write it as a sentence of its own")
            }
            // What is left of an expression whose error has been reported.
            _ => return Typed::broken(value.span),
        };
        self.refuse(diagnostic)
    }

    pub fn expression(&mut self, source: &ast::Expression) -> Typed {
        let mut value = self.expression_by_kind(source);
        value.tree.span = source.span;
        self.note_type(&value);
        value
    }

    pub fn note_type(&mut self, value: &Typed) {
        if let Some(types) = &mut self.types
            && !value.is_broken()
            && value.ty() != Type::Void
        {
            types.push((value.tree.span, value.ty()));
        }
    }

    fn expression_by_kind(&mut self, source: &ast::Expression) -> Typed {
        let span = source.span;
        let plain = |tree| Typed::plain(tree, span);
        match &source.kind {
            &Source::Number(number) => plain(Expression::number(number)),
            &Source::Float(float) => plain(ExpressionKind::Float(float).of(Type::Float)),
            &Source::Boolean(truth) => plain(Expression::boolean(truth)),
            Source::Nothing => plain(ExpressionKind::Empty.of(Type::Value)),
            Source::Text(text) => plain(Expression::text(text.clone())),
            Source::Format(parts) => {
                plain(ExpressionKind::Format(self.parts(parts)).of(Type::Text))
            }
            Source::List(items) => self.list_literal(items, span),
            Source::Map(entries) => self.map_literal(entries, span),
            Source::Thing(literal) => self.thing_literal(literal, span),
            Source::Tuple(parts) => self.tuple_literal(parts, span),
            Source::Name(name) => self.name(name),
            Source::Call(call) => self.call(call, span),
            Source::Maker { thing, call } => self.maker(thing, call, span),
            Source::Possessive(possessive) => self.possessive(possessive, span),
            Source::Key { map, key } => {
                let (owner, key) = (self.value(map), self.key(key));
                self.read_key(map, owner, key, span)
            }
            Source::Element { index, list } => {
                let index = self.operand(index, Type::Number, "an index");
                let owner = self.value(list);
                if self.report_regrouping(span, list, &owner, &[(Type::List, Type::Value)]) {
                    return Typed::broken(span);
                }
                self.read_element(list, owner, Some(index), span)
            }
            Source::Byte { index, bytes } => self.byte(index, bytes, span),
            Source::Arithmetic { first, steps } => self.arithmetic(first, steps, span),
            Source::Negate(inner) => self.negate(inner, span),
            Source::Complement(inner) => self.complement(inner, span),
            Source::Compare {
                comparison,
                left,
                right,
            } => plain(self.comparison(*comparison, left, right)),
            Source::Test { value, quality } => {
                let owner = self.value(value);
                self.inspect(value);
                self.test(owner, *quality, span)
            }
            Source::Holds { value, ty } => plain(self.holds(value, ty)),
            Source::Not(inner) => plain(self.condition(inner).negated()),
            Source::All(parts) => {
                plain(ExpressionKind::All(self.conditions(parts)).of(Type::Boolean))
            }
            Source::Any(parts) => {
                plain(ExpressionKind::Any(self.conditions(parts)).of(Type::Boolean))
            }
            Source::OrElse { attempt, fallback } => self.or_else(attempt, fallback, span),
            Source::Cast { value, ty } => self.cast(value, ty, span),
            Source::Radix { digits, base } => self.radix(digits, *base, span),
            Source::Treating(treating) => self.treating(treating, span),
            Source::Phrase(phrase) => self.phrase(phrase, span, &mut Vec::new()),
            Source::Invalid => Typed::broken(span),
        }
    }

    fn conditions(&mut self, parts: &[ast::Expression]) -> Vec<Expression> {
        parts.iter().map(|part| self.condition(part)).collect()
    }
}
