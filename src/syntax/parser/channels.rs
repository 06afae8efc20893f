//! The type of a channel, and the room that its declaration gives it.

use super::{Parsed, Parser};
use crate::syntax::ast::*;

impl Parser<'_> {
    pub(super) fn is_channel_type_at(&self, index: usize) -> bool {
        self.word_at(index).eq_ignore_ascii_case("channel")
            && self.word_at(index + 1) == "of"
            && (self.plural_type_at(index + 2).is_some() || self.is_name_at(index + 2))
            && !self.own_names.is_function(self.text_at(index))
    }

    fn plural_type_at(&self, index: usize) -> Option<TypeKind> {
        Some(match self.text_at(index).to_ascii_lowercase().as_str() {
            "numbers" => TypeKind::Number,
            "floats" => TypeKind::Float,
            "booleans" => TypeKind::Boolean,
            "texts" => TypeKind::Text,
            "buffers" => TypeKind::Buffer,
            "lists" => TypeKind::List,
            "maps" => TypeKind::Map,
            "files" => TypeKind::File,
            "times" => TypeKind::Time,
            "values" => TypeKind::Value,
            _ => return None,
        })
    }

    /// `channel of numbers`. The name of a thing stays in the plural, for the checker to find.
    pub(super) fn channel_type(&mut self) -> Type {
        let start = self.advance();
        self.advance();
        let item = match self.plural_type_at(self.at) {
            Some(kind) => Type {
                span: self.advance(),
                kind,
            },
            None if self.is("tuples") && self.ahead_is(1, "of") => self.tuple_type(),
            None => self.take_noun(),
        };
        let (span, kind) = (self.since(start), TypeKind::Channel(Box::new(item)));
        Type { span, kind }
    }

    /// What follows the `with` of `with room for 64`.
    pub(super) fn channel_room(&mut self) -> Parsed<Initial> {
        for word in ["room", "for"] {
            self.expect(word, "a channel of numbers called NAME with room for 64")?;
        }
        Ok(Initial::Capacity(self.sum()?))
    }
}
