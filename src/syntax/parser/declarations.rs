//! Declarations, `Set` and `Create`, flags, and the names of types.

use super::failures::fail;
use super::own_names::Declared;
use super::{Parsed, Parser};
use crate::syntax::ast::*;
use crate::syntax::lexer::Kind;

impl Parser<'_> {
    /// The type that a reserved word names. `value` is not reserved.
    pub(super) fn type_word_at(&self, index: usize) -> Option<TypeKind> {
        Some(match self.word_at(index) {
            "number" | "int" => TypeKind::Number,
            "float" => TypeKind::Float,
            "boolean" => TypeKind::Boolean,
            "text" => TypeKind::Text,
            "buffer" => TypeKind::Buffer,
            "list" => TypeKind::List,
            "map" => TypeKind::Map,
            "file" => TypeKind::File,
            "time" => TypeKind::Time,
            "timer" => TypeKind::Timer,
            _ => return None,
        })
    }

    pub(super) fn take_type(&mut self) -> Type {
        match self.is_tuple_type_at(self.at) {
            true => self.tuple_type(),
            false if self.is_channel_type_at(self.at) => self.channel_type(),
            false => self.take_noun(),
        }
    }

    /// Reads the current word as a type.
    pub(super) fn take_noun(&mut self) -> Type {
        let kind = match self.type_word_at(self.at) {
            Some(kind) => kind,
            None if self.is("value") => TypeKind::Value,
            None => TypeKind::Named(self.text_at(self.at).into()),
        };
        Type {
            span: self.advance(),
            kind,
        }
    }

    /// Reads the type of `a TYPE called NAME`, in which both the type and `called` are optional.
    pub(super) fn declared_type(&mut self) -> Option<Type> {
        let next = self.token_at(self.at + 1);
        let is_type = match self.type_word_at(self.at) {
            Some(_) => !matches!(self.word_at(self.at + 1), "is" | "to" | "'s" | "."),
            None if !self.is_name_at(self.at) => false,
            None if self.ahead_is(1, "called") || self.is_tuple_type_at(self.at) => true,
            None if self.is_channel_type_at(self.at) => true,
            None => {
                let is_known = self.is("value") || self.own_names.is_thing(self.text_at(self.at));
                is_known && self.is_name_at(self.at + 1) && !next.starts_line
            }
        };
        is_type.then(|| self.take_type())
    }

    /// Reads the `a TYPE` of a type test or a retyping.
    pub(super) fn tested_type(&mut self) -> Option<Type> {
        let is_noun = self.type_word_at(self.at + 1).is_some() || self.is_name_at(self.at + 1);
        let is_value = self.ahead_is(2, "'s") || self.at_thing_literal();
        (is_noun && !is_value && self.eat_article()).then(|| self.take_type())
    }

    /// Steps over the `changeable` before a parameter's type or a loop's variable.
    pub(super) fn eat_changeable(&mut self) -> bool {
        let is_noun = self.is_name_at(self.at + 1) || self.type_word_at(self.at + 1).is_some();
        let is_type = || self.own_names.is_thing(self.word) && !self.ahead_is(2, "called");
        self.is("changeable") && is_noun && !is_type() && self.eat("changeable")
    }

    /// A sentence that starts with an article.
    pub(super) fn declaration(&mut self) -> Parsed<StatementKind> {
        self.advance();
        if self.is("flag") && !self.ahead_is(1, "is") {
            return self.flag();
        }
        if let Some(ty) = self.declared_type() {
            return Ok(StatementKind::Declare(Box::new(
                self.declaration_of(ty, false)?,
            )));
        }
        self.eat("called");
        let target = Box::new(self.place()?);
        if !self.eat("equal") {
            self.expect("is", "a TYPE called NAME is VALUE")?;
        }
        Ok(StatementKind::Assign {
            target,
            value: Box::new(self.value()?),
        })
    }

    /// `Set` and `Create` mean the same.
    pub(super) fn set(&mut self) -> Parsed<StatementKind> {
        self.advance();
        let _ = self.eat_article() || self.property_before_owner() == 0 && self.eat("the");
        if self.is("thing") && self.ahead_is(1, "called") {
            let help = "write `A thing called NAME has a number called FIELD, ...`";
            return fail(self.span(), "a thing is defined, not created", help);
        }
        if let Some(ty) = self.declared_type() {
            return Ok(StatementKind::Declare(Box::new(
                self.declaration_of(ty, true)?,
            )));
        }
        self.eat("called");
        let target = self.place()?;
        if self.at_further_target() {
            return self.unpacking(target);
        }
        if let ExpressionKind::Name(name) = &target.kind
            && self.at_end_of_action()
        {
            let ty = Type {
                span: name.span,
                kind: TypeKind::Number,
            };
            let (name, initial) = (name.clone(), Initial::Default);
            return Ok(StatementKind::Declare(Box::new(Declaration {
                ty,
                name,
                initial,
            })));
        }
        // `to` may be left out, but `Set my total to 1` has a name of two words.
        let is_second_word =
            self.is_stray_word() || self.is_name_at(self.at) && self.ahead_is(1, "to");
        if !(self.eat("is") || self.eat("equal") || self.starts_operand() && !is_second_word) {
            self.expect("to", "Set NAME to VALUE")?;
        }
        let (target, value) = (Box::new(target), Box::new(self.value()?));
        Ok(StatementKind::Assign { target, value })
    }

    /// What follows the type. Only after `Set` or `Create` does `to` give the value.
    pub(super) fn declaration_of(&mut self, ty: Type, after_set: bool) -> Parsed<Declaration> {
        if self.is("of") {
            let help = "a list or a map takes values of any type: `a list called NAME`";
            return Err(self.expected("`called`").help(help));
        }
        self.eat_called();
        let name = self.new_name()?;
        let is_buffer = ty.kind == TypeKind::Buffer;
        let initial = if is_buffer && (self.eat("with") || self.eat("of")) {
            if !self.eat("capacity") && !self.eat("length") {
                self.expect("size", "a buffer called NAME with size 64")?;
            }
            let size = self.sum()?;
            self.eat("bytes");
            Initial::Capacity(size)
        } else if matches!(ty.kind, TypeKind::Channel(_)) && self.eat("with") {
            self.channel_room()?
        } else if matches!(ty.kind, TypeKind::Named(_)) && self.is("with") {
            let literal = self.fields_given_to(ty.clone())?;
            Initial::Value(self.expression_since(ty.span, literal))
        } else if self.eat("is") || self.eat("equal") || after_set && self.eat("to") {
            let value = self.value()?;
            match is_buffer && self.eat_size_unit()? {
                true => Initial::Capacity(value),
                false => Initial::Value(value),
            }
        } else if self.is("to") && !self.token().starts_line {
            return Err(self
                .expected("`is`")
                .help("it is written `a TYPE called NAME is VALUE`"));
        } else if self.kind() == Kind::Word && !self.token().starts_line {
            let joined = format!("{} {}", name.text, self.text_at(self.at));
            let help = format!("a name of several words takes single quotes, as in `'{joined}'`");
            self.own_names.add(&joined, Declared::Variable);
            return Err(self.expected("`is`").help(help));
        } else {
            Initial::Default
        };
        Ok(Declaration { ty, name, initial })
    }

    fn eat_size_unit(&mut self) -> Parsed<bool> {
        let found = self.eat("bytes") || self.eat("byte");
        if found && self.eat("in") && !self.eat("length") {
            self.expect("size", "a buffer called NAME is 64 bytes in size")?;
        }
        Ok(found)
    }

    fn flag(&mut self) -> Parsed<StatementKind> {
        const USAGE: &str = "a flag called NAME is \"-v\" or \"--verbose\", it is a boolean";
        self.advance();
        self.eat("called");
        let name = self.new_name()?;
        if self.kind() != Kind::Text {
            self.expect("is", USAGE)?;
        }
        let mut spellings = Vec::new();
        while spellings.is_empty() || self.eat("or") || self.kind() == Kind::Text {
            spellings.push(self.quoted("a spelling such as \"-v\"")?);
        }
        for word in [",", "it", "is"] {
            self.eat(word);
        }
        self.eat_article();
        let takes = |kind| matches!(kind, TypeKind::Boolean | TypeKind::Number | TypeKind::Text);
        if !self.type_word_at(self.at).is_some_and(takes) {
            let failure = self.expected("`boolean`, `number` or `text`");
            return Err(failure.help(format!("it is written `{USAGE}`")));
        }
        let ty = self.take_type();
        let mut flag = Flag {
            name,
            spellings,
            ty,
            default: None,
            required: false,
        };
        loop {
            if self.eat("with") {
                self.expect("default", "with default VALUE")?;
                flag.default = Some(self.sum()?);
            } else if self.eat("and") {
                self.eat("is");
                self.expect("required", "and is required")?;
                flag.required = true;
            } else {
                return Ok(StatementKind::Flag(Box::new(flag)));
            }
        }
    }
}
