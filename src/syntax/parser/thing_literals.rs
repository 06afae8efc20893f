//! A thing written with its fields: `a point with x 3 and y 4`.
//!
//! No other expression has a value directly after a name. So `and NAME VALUE` continues the literal,
//! any other `and` is left to what lies around it, and the parser need not know the thing's fields.

use super::{Parsed, Parser, Stops};
use crate::syntax::ast::*;
use crate::syntax::phrases::{Position, property_starting, rows_starting};

impl Parser<'_> {
    pub(super) fn at_thing_literal(&self) -> bool {
        matches!(self.word, "a" | "an")
            && self.is_name_at(self.at + 1)
            && self.ahead_is(2, "with")
            && !self.at_misused_word()
    }

    pub(super) fn thing_literal(&mut self) -> Parsed<ExpressionKind> {
        self.advance();
        let ty = self.take_type();
        self.fields_given_to(ty)
    }

    /// The part of a literal from `with` on.
    pub(super) fn fields_given_to(&mut self, ty: Type) -> Parsed<ExpressionKind> {
        const HELP: &str = "give each field's name and then its value: `a point with x 3 and y 4`";
        let mut fields = Vec::new();
        while fields.is_empty() || self.at_next_field() {
            self.advance();
            let name = if self.is_name_at(self.at) || self.at_misused_word() {
                self.take_name()
            } else if self.is_property_at(self.at) {
                self.take_keyword_as_name()
            } else {
                return Err(self.expected("a field's name").help(HELP));
            };
            if !self.starts_operand() {
                return Err(self.expected("the field's value").help(HELP));
            }
            fields.push((name, self.stopping_at(Stops::FIELD, Self::sum)?));
        }
        Ok(ExpressionKind::Thing(Box::new(ThingLiteral { ty, fields })))
    }

    /// Whether the `and` here is awaited by a literal around the expression being read.
    pub(super) fn ends_field(&self) -> bool {
        self.stops.0 & Stops::FIELD.0 != 0 && self.at_next_field()
    }

    fn at_next_field(&self) -> bool {
        let value = self.at + 2;
        let is_about_name = || {
            let starts = |position| rows_starting(position, self.word_at(value)).is_some();
            self.is_name_at(value)
                && !self.own_names.has(self.text_at(value))
                && (starts(Position::Suffix) || starts(Position::Condition))
        };
        self.is("and")
            && (self.is_name_at(self.at + 1) || self.is_property_at(self.at + 1))
            && self.starts_operand_at(value)
            && !self.token_at(value).starts_line
            && !self.starts_value_phrase(self.at + 1)
            && !is_about_name()
    }

    /// A field that is named as a property is, such as `year`, needs no quotes here or after `'s`.
    fn is_property_at(&self, index: usize) -> bool {
        property_starting(&[self.word_at(index)]).is_some()
    }

    /// Whether a name that the program does not declare opens a phrase, as in `fork the process`.
    fn starts_value_phrase(&self, index: usize) -> bool {
        !self.own_names.has(self.text_at(index))
            && rows_starting(Position::Value, self.word_at(index)).is_some()
    }
}
