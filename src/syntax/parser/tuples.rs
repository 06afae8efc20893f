//! Tuples: their type, their literal, several results, and the `Set` that takes one apart.

use super::{Parsed, Parser};
use crate::source::Span;
use crate::syntax::ast::*;
use crate::syntax::limits::TUPLE_PARTS;

impl Parser<'_> {
    pub(super) fn is_tuple_type_at(&self, index: usize) -> bool {
        self.word_at(index).eq_ignore_ascii_case("tuple")
            && self.word_at(index + 1) == "of"
            && self.is_stated_type_at(index + 2)
    }

    /// An article and a noun.
    fn is_stated_type_at(&self, index: usize) -> bool {
        matches!(self.word_at(index), "a" | "an")
            && (self.type_word_at(index + 1).is_some() || self.is_name_at(index + 1))
    }

    /// `tuple of a number, a text and a float`.
    pub(super) fn tuple_type(&mut self) -> Type {
        let start = self.advance();
        let (mut parts, mut has_met_and) = (Vec::new(), false);
        while parts.is_empty() || self.is("and") || self.is(",") && !has_met_and {
            let joint = 1 + usize::from(self.is(",") && self.ahead_is(1, "and"));
            if !self.is_stated_type_at(self.at + joint) {
                break;
            }
            has_met_and |= self.ahead_is(joint - 1, "and");
            self.go_to(self.at + joint + 1);
            parts.push(self.take_noun());
        }
        let (span, kind) = (self.since(start), TypeKind::Tuple(parts));
        Type { span, kind }
    }

    /// The rest of `{3, "x"}`, from its first comma.
    pub(super) fn tuple(&mut self, open: Span, first: Expression) -> Parsed<ExpressionKind> {
        let mut parts = vec![first];
        while self.eat(",") {
            parts.push(self.value()?);
        }
        self.close(open, "}", "`,` or `}`")?;
        Ok(ExpressionKind::Tuple(parts))
    }

    /// Whether `a TYPE,` starts here, as it does before each result of a `Return`.
    pub(super) fn is_result_at(&self, index: usize) -> bool {
        self.is_stated_type_at(index) && self.word_at(index + 2) == ","
    }

    /// Adds any results that follow the first of a `Return`, and makes a tuple of them all.
    pub(super) fn results(&mut self, ty: Type, first: Expression) -> Parsed<(Type, Expression)> {
        let start = ty.span;
        let (mut types, mut values) = (vec![ty], vec![first]);
        loop {
            let comma = usize::from(self.is(","));
            let joint = comma + usize::from(self.ahead_is(comma, "and"));
            if joint == 0 || !self.is_result_at(self.at + joint) {
                break;
            }
            self.go_to(self.at + joint + 1);
            types.push(self.take_noun());
            self.advance();
            values.push(self.condition()?);
        }
        if types.len() == 1 {
            return Ok((types.remove(0), values.remove(0)));
        }
        let (span, kind) = (self.since(start), TypeKind::Tuple(types));
        let value = self.expression_since(values[0].span, ExpressionKind::Tuple(values));
        Ok((Type { span, kind }, value))
    }

    /// Whether more targets of a `Set` follow its first. Any other comma starts another action.
    pub(super) fn at_further_target(&self) -> bool {
        let rest = (self.at..self.tokens.len()).map(|index| (index, self.word_at(index)));
        let is_in_place = |&(index, word): &(usize, &str)| {
            self.starts_operand_at(index) && !matches!(word, "a" | "an")
                || matches!(word, "," | "'s" | "of" | "}" | "add" | "subtract")
        };
        let mut after = rest.take(16 * TUPLE_PARTS).skip_while(is_in_place);
        self.is("and")
            || self.is(",")
                && after
                    .next()
                    .is_some_and(|(index, word)| word == "and" && self.leads_to_value(index))
    }

    /// Whether a `to` comes before the action ends.
    fn leads_to_value(&self, from: usize) -> bool {
        let mut rest = (from + 1..self.tokens.len()).map(|index| self.word_at(index));
        rest.find(|word| matches!(*word, "to" | "and" | "," | ".")) == Some("to")
    }

    pub(super) fn unpacking(&mut self, first: Expression) -> Parsed<StatementKind> {
        let mut targets = vec![first];
        while self.eat(",") | self.eat("and") {
            targets.push(self.place()?);
        }
        self.expect("to", "Set NAME and NAME to VALUE")?;
        let value = Box::new(self.value()?);
        Ok(StatementKind::Unpack { targets, value })
    }

    /// Whether the name at `index` is one of several that a `Set` lists.
    pub(super) fn is_unpacked_at(&self, index: usize) -> bool {
        let is_joint = |index| matches!(self.word_at(index), "," | "and");
        let is_listed = |&index: &usize| self.is_name_at(index) || is_joint(index);
        (is_joint(index + 1) || index > 0 && is_joint(index - 1)) && {
            let start = (0..index)
                .rev()
                .take(2 * TUPLE_PARTS)
                .find(|it| !is_listed(it));
            let end = (index..).take(2 * TUPLE_PARTS).find(|it| !is_listed(it));
            start.is_some_and(|it| self.word_at(it) == "set")
                && end.is_some_and(|it| self.word_at(it) == "to" && self.word_at(it - 2) == "and")
        }
    }
}
