//! `see` of a source, `Offer`, and names that say which module they come from.

use std::mem::take;
use std::path::Path;

use super::{Parsed, Parser};
use crate::syntax::ast::{Name, Quoted};
use crate::syntax::lexer::{Kind, Token};

/// A `see` that the caller follows.
pub struct See {
    pub source: Source,
    /// What this file calls the module.
    pub name: Name,
}

pub enum Source {
    File(Quoted),
    Standard(Name),
}

impl Parser<'_> {
    /// Reads what may follow the source of a `see`.
    pub(super) fn see_source(&mut self, source: Source) -> Parsed<See> {
        let usual = match &source {
            Source::Standard(name) => name.clone(),
            Source::File(path) => {
                let stem = Path::new(&path.text).file_stem().unwrap_or_default();
                Name {
                    text: stem.to_string_lossy().into(),
                    span: path.span,
                }
            }
        };
        let name = self.module_name(usual)?;
        Ok(See { source, name })
    }

    /// The name after `as`, or else the usual one.
    pub(super) fn module_name(&mut self, usual: Name) -> Parsed<Name> {
        let name = match self.eat("as") {
            true => self.new_name()?,
            false => usual,
        };
        self.module_names.insert(name.text.clone());
        self.has_unjoined_names = true;
        Ok(name)
    }

    pub(super) fn is_offer_at(&self, index: usize) -> bool {
        let opens_sentence = || {
            index == 0
                || self.word_at(index - 1) == "."
                || self.token_at(index - 1).kind == Kind::BlankLine
        };
        self.token_at(index).kind == Kind::Word
            && self.word_at(index).eq_ignore_ascii_case("offer")
            && self.is_name_at(index + 1)
            && !self.token_at(index + 1).starts_line
            && opens_sentence()
    }

    /// Whether the file keeps to itself all that it does not offer.
    pub fn has_offer(&self) -> bool {
        (0..self.tokens.len()).any(|index| self.is_offer_at(index))
    }

    pub(super) fn offer(&mut self) -> Parsed<Vec<Name>> {
        self.advance();
        let mut names = vec![self.new_name()?];
        while self.eat(",") | self.eat("and") {
            names.push(self.new_name()?);
        }
        match self.is(".") || self.at_paragraph_end() {
            true => Ok(names),
            false => Err(self
                .expected("a comma, `and` or a period")
                .help("it is written `Offer parse, 'next row' and reader.`")),
        }
    }

    /// Makes one token of each `MODULE's NAME` that is yet to be read, so that it can stand wherever
    /// a name can. This waits for the seen files to be read, as their names bear on it.
    pub(super) fn join_qualified_names(&mut self) {
        if self.module_names.is_empty() {
            return;
        }
        let mut joined = self.tokens[..self.at].to_vec();
        let mut index = self.at;
        while let Some(&token) = self.tokens.get(index) {
            let is_qualifier = self.is_qualifier_at(index);
            joined.push(match is_qualifier {
                true => Token {
                    kind: Kind::Qualified,
                    span: token.span.to(self.tokens[index + 2].span),
                    ..token
                },
                false => token,
            });
            index += if is_qualifier { 3 } else { 1 };
        }
        self.tokens = joined;
        self.go_to(self.at);
    }

    pub(super) fn join_names_of_new_modules(&mut self) {
        if !self.is("see") && take(&mut self.has_unjoined_names) {
            self.join_qualified_names();
        }
    }

    /// A variable or function wins over a module of its name, and so does a thing in `a THING's MEMBER`.
    fn is_qualifier_at(&self, index: usize) -> bool {
        let [possessive, name] = [1, 2].map(|ahead| self.token_at(index + ahead));
        if possessive.kind != Kind::Possessive || !self.is_name_at(index) {
            return false;
        }
        let module = self.text_at(index);
        let before = index.checked_sub(1).map_or("", |it| self.word_at(it));
        let is_member = matches!(before, "a" | "an" | "the")
            && !matches!(self.word_at(index + 3), "called" | "'s" | ",");
        let yields = match self.own_names.is_thing(module) {
            true => is_member,
            false => self.own_names.has(module),
        };
        self.module_names.contains(module)
            && matches!(name.kind, Kind::Word | Kind::Quoted)
            && self.source(possessive.span.after().to(name.span.before())) == " "
            && before != "'s"
            && !yields
    }
}
