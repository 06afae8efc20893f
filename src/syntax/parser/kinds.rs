//! The definition of a kind of function.

use super::{Parsed, Parser};
use crate::syntax::ast::*;

const USAGE: &str = "A kind of function called NAME takes a TYPE and a TYPE and gives a TYPE";

impl Parser<'_> {
    /// `index` is that of the article.
    pub(super) fn is_kind_at(&self, index: usize) -> bool {
        let mut words = (index..).zip(["a", "kind", "of", "function", "called"]);
        words.all(|(at, word)| self.word_at(at).eq_ignore_ascii_case(word))
    }

    pub(super) fn kind_of_function(&mut self) -> Parsed<Thing> {
        self.go_to(self.at + 5);
        let name = self.new_name()?;
        let start = self.at;
        let signature = self.signature().unwrap_or_else(|failure| {
            self.report(failure.help(format!("it is written `{USAGE}`, or `takes nothing`")));
            self.skip_action(start);
            Signature {
                parameters: Vec::new(),
                result: None,
                is_invalid: true,
            }
        });
        Ok(Thing {
            name,
            options: Vec::new(),
            signature: Some(signature),
            fields: Vec::new(),
            members: Vec::new(),
        })
    }

    fn signature(&mut self) -> Parsed<Signature> {
        self.expect("takes", USAGE)?;
        let mut parameters = Vec::new();
        if !self.eat("nothing") {
            parameters.push(self.type_with_article()?);
        }
        let mut result = None;
        while result.is_none() && self.eat(",") | self.eat("and") {
            // `returns` is a spelling of `return`.
            match self.eat("gives") || self.eat("return") {
                true if self.eat("nothing") => break,
                true => result = Some(self.type_with_article()?),
                false => parameters.push(self.type_with_article()?),
            }
        }
        match self.is(".") || self.at_paragraph_end() {
            true => Ok(Signature {
                parameters,
                result,
                is_invalid: false,
            }),
            false => Err(self.expected("`and` or a period")),
        }
    }

    fn type_with_article(&mut self) -> Parsed<Type> {
        let is_noun = self.type_word_at(self.at + 1).is_some() || self.is_name_at(self.at + 1);
        match is_noun && self.eat_article() {
            true => Ok(self.take_type()),
            false => Err(self.expected("a type, such as `a number`,")),
        }
    }
}
